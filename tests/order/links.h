/* Two orders on one calendar, and a flat array of their links to judge them by. */
#ifndef TESTS_LINKS_H
#define TESTS_LINKS_H

#include "order/audit.h"
#include "order/cursor.h"

#include "trees.h"

enum { MOST = 13000 };

static struct sched_order_ order, other, *filling; /* add() uses the last */
static struct sched_calendar storage, *calendar;
static struct sched_link_ links[MOST]; /* zeros when not in an order; flags is 1 in other */
static size_t used, seen;
static size_t total_links; /* what an order is told that it holds: at 0, it splits slots soonest */
static uint64_t seq;

static inline struct sched_order_ *order_of(const struct sched_link_ *link)
{
	if (!link->address_tag)
		return NULL;
	return link->flags ? &other : &order;
}

static inline bool count_link(struct audit *audit, const struct sched_link_ *link)
{
	seen++;
	return link->address_tag || fault_at(audit, "a link that was removed is still there", link);
}

static inline size_t count_in(const struct sched_order_ *which)
{
	size_t count = 0;

	for (size_t i = 0; i < used; i++)
		count += order_of(&links[i]) == which;
	return count;
}

static inline size_t count_in_tree(void)
{
	size_t count = 0;

	for (size_t i = 0; i < used; i++)
		count += links[i].address_tag && !is_in_slot(&links[i]);
	return count;
}

static inline bool sorts_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	if (a->end != b->end)
		return a->end < b->end;
	return priority_of(a) != priority_of(b) ? priority_of(a) < priority_of(b)
						: seq_of(a) < seq_of(b);
}

static inline void verify_one(const struct sched_order_ *which)
{
	struct audit audit = { .vouch = count_link };

	seen = 0;
	if (!sched__audit_order(&audit, which, calendar, false))
		FAIL("%s", audit.what);
	EQ(seen, count_in(which));
}

static inline void verify(void)
{
	verify_one(&order);
	verify_one(&other);
	for (size_t i = 0; i < used; i++)
		if (links[i].address_tag && sorts_before(&links[i], order_of(&links[i])->first))
			FAIL("link %zu is before the first", i);
	EQ(__builtin_popcount(storage.taken), storage.count);
	EQ(storage.unfinished & ~storage.taken, 0);
}

static inline void start(bool with_calendar)
{
	order = other = (struct sched_order_){ .first = NULL };
	filling = &order;
	memset(links, 0, used * sizeof(*links));
	memset(&storage, 0xa5, sizeof(storage));
	calendar_clear(&storage);
	calendar = with_calendar ? &storage : NULL;
	used = total_links = 0;
}

static inline struct sched_link_ *add_at(size_t i, int64_t end, int priority)
{
	if (i >= MOST)
		FAIL("the test has run out of links");
	links[i] = (struct sched_link_){ .end = end, .rank = (int64_t)seq++, .address_tag = 1 };
	set_priority(&links[i], priority);
	links[i].flags = filling == &other;
	order_insert(filling, &links[i], calendar, total_links);
	used = i < used ? used : i + 1;
	return &links[i];
}

static inline struct sched_link_ *add(int64_t end)
{
	return add_at(used, end, 0);
}

static inline void drop(struct sched_link_ *link)
{
	if (link == order_of(link)->first)
		order_pop(order_of(link));
	else
		order_remove(order_of(link), link);
	memset(link, 0, sizeof(*link));
}

static inline void drop_until(struct sched_order_ *which, int64_t end)
{
	while (order_first_end(which) < end)
		drop(which->first);
}

static inline void move(struct sched_link_ *to, struct sched_link_ *from)
{
	*to = *from;
	sched__order_move_link(order_of(to), to, from);
	memset(from, 0, sizeof(*from));
}

/* Moves a whole order whose links are all still in it. */
static inline void move_to_other(void)
{
	other = order;
	sched__order_moved(&other);
	order = (struct sched_order_){ .first = NULL };
	for (size_t i = 0; i < used; i++)
		links[i].flags = 1;
}

static inline void drain_one(struct sched_order_ *which)
{
	struct sched_link_ last = { .end = INT64_MIN };
	size_t count = count_in(which);

	for (; which->first; count--) {
		if (sorts_before(which->first, &last))
			FAIL("link %td came out late", which->first - links);
		last = *which->first;
		drop(which->first);
	}
	EQ(count, 0);
	verify();
}

/* Everything comes out in order, and every rung comes back. */
static inline void drain(void)
{
	verify();
	drain_one(&order);
	drain_one(&other);
	EQ(storage.taken, 0);
}

/* Gives the top a rung whose slots are 1 << 20 wide, with links in the first and the last. */
static inline struct sched_rung_ *open_rung(void)
{
	for (int i = 0; i <= SHORT_RING; i++)
		add(i % 2 * 63 << 20);
	return filling->top.to.rung;
}

static inline void expect_count_until(struct sched_order_ *which, int64_t end)
{
	size_t count = 0;

	for (size_t i = 0; i < used; i++)
		count += order_of(&links[i]) == which && links[i].end <= end;
	EQ(sched__order_count_until(which, end), count);
}

static inline void expect_unsorted_walk(struct sched_order_ *which)
{
	struct cursor cursor = sched__order_unsorted(which);
	const struct sched_link_ *link, *last = NULL;
	bool given[MOST] = { false };
	size_t count = 0;

	for (; (link = sched__cursor_next(&cursor)); last = link, count++) {
		if (given[link - links] || order_of(link) != which)
			FAIL("link %td was given twice, or is not in the order", link - links);
		given[link - links] = true;
	}
	EQ(count, count_in(which));
	EQ_PTR(last, which->first);
}

static inline void expect_sorted_walk(struct sched_order_ *which)
{
	struct cursor cursor = sched__order_sorted(which);
	const struct sched_link_ *link, *last = NULL;
	size_t count = 0;

	for (; (link = sched__cursor_next(&cursor)); last = link, count++)
		if (last && sorts_before(link, last))
			FAIL("link %td was given late", link - links);
	EQ(count, count_in(which));
}

#endif
