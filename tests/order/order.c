/* The order from inside, against a flat array: its slots, its calendar and its tree. */
#include "inspect/audit.h"
#include "order/cursor.h"

#include "trees.h"

enum { MOST = 12000, SHARE = 256 /* of a slot, when the crowd is given as 0 */ };

static struct sched_order_ order;
static struct sched_calendar storage, *calendar;
static struct sched_link_ links[MOST]; /* zeros when not in the order */
static size_t used, seen;
static size_t crowd; /* what the order is told that it holds */
static uint64_t seq;

static bool count_link(struct audit *audit, const struct sched_link_ *link)
{
	seen++;
	return link->self || fault_at(audit, "a link that was removed is still there", link);
}

static size_t count_where(bool in_tree)
{
	size_t count = 0;

	for (size_t i = 0; i < used; i++)
		count += links[i].self && is_listed(&links[i]) != in_tree;
	return count;
}

static bool sorts_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	if (a->end != b->end)
		return a->end < b->end;
	return a->priority != b->priority ? a->priority < b->priority : a->seq < b->seq;
}

static void verify(void)
{
	struct audit audit = { .vouch = count_link };

	seen = 0;
	if (!sched__audit_order(&audit, &order, calendar))
		FAIL("%s", audit.what);
	EQ(seen, count_where(false) + count_where(true));
	for (size_t i = 0; i < used; i++)
		if (links[i].self && sorts_before(&links[i], order.first))
			FAIL("link %zu is before the first", i);
	EQ(__builtin_popcount(storage.taken), storage.count);
}

static void start(bool with_calendar)
{
	memset(&order, 0, sizeof(order));
	memset(links, 0, sizeof(links));
	memset(&storage, 0xa5, sizeof(storage));
	calendar_clear(&storage);
	calendar = with_calendar ? &storage : NULL;
	used = crowd = 0;
}

static void add_at(size_t i, int64_t end, int priority)
{
	links[i] = (struct sched_link_){ .end = end, .seq = seq++, .self = 1 };
	links[i].priority = (int8_t)priority;
	order_insert(&order, &links[i], calendar, crowd);
	used = i < used ? used : i + 1;
}

static void add(int64_t end)
{
	add_at(used, end, 0);
}

static void drop(struct sched_link_ *link)
{
	if (link == order.first)
		order_pop(&order);
	else
		order_remove(&order, link);
	memset(link, 0, sizeof(*link));
}

/* Everything comes out in order, and every rung comes back. */
static void drain(void)
{
	struct sched_link_ last = { .end = INT64_MIN };
	size_t count = count_where(false) + count_where(true);

	verify();
	for (; order.first; count--) {
		NO(sorts_before(order.first, &last));
		last = *order.first;
		drop(order.first);
	}
	EQ(count, 0);
	EQ(storage.taken, 0);
	verify();
}

TEST(a_short_ring_and_links_in_order_need_no_tree)
{
	start(false);
	EQ(order_first_end(&order), SCHED_NEVER);
	for (int i = 0; i < SHORT_RING; i++)
		add(i * 7 % SHORT_RING);
	for (int i = 0; i < 100; i++)
		add(SHORT_RING + i / 3);
	EQ(count_where(true), 0);
	add(-3);
	EQ(count_where(true), 1);
	EQ(order_first_end(&order), -3);
	drain();
}

TEST(a_calendar_needs_no_tree_at_any_scale_or_sign)
{
	for (int shift = 0; shift <= 50; shift += 5) {
		start(true);
		for (int64_t i = 0; i < 2000; i++)
			add((i * 7919 % 2000 - (shift % 2 ? 2001 : 0)) * (INT64_C(1) << shift));
		while (order.first) {
			YES(is_listed(order.first));
			drop(order.first);
		}
		drain();
	}
}

TEST(the_top_rung_is_the_finest_that_spans_the_links)
{
	start(true);
	for (int i = 0; i <= SHORT_RING; i++)
		add(1024 + i % SHORT_RING * 8);
	EQ(order.top.to.rung->shift, 1);
	EQ(order.top.count, 0);
	add(INT64_C(1) << 18);
	EQ(storage.count, 3);
	add(SCHED_NEVER);
	EQ(storage.count, 3);
	drop(&links[SHORT_RING + 1]);
	EQ(storage.count, 1);
	drain();
}

/* Gives the top a rung whose slots are 1 << 20 wide, with links in the first and the last. */
static struct sched_rung_ *open_rung(void)
{
	for (int i = 0; i <= SHORT_RING; i++)
		add(i % 2 * 63 << 20);
	return order.top.to.rung;
}

TEST(a_rungs_share_follows_the_crowd_at_each_roll_call)
{
	struct sched_rung_ *rung;

	start(true);
	crowd = 160;
	rung = open_rung();
	EQ(rung->share, SHARE + 10);
	crowd = 16000;
	for (int i = 0; i < ROLL_CALL; i++)
		add((17 << 20) + i);
	EQ(rung->share, SHARE + 1000);
	EQ(storage.count, 1);
	drain();
}

/* Deals out a ring with one link in each of the first 20 slots, and the rest in the last. */
static struct sched_rung_ *deal_out(int count)
{
	start(true);
	for (int i = 0; i < count; i++)
		add((i < 20 ? i : 63) << 20);
	add(62 << 20);
	return order.top.to.rung;
}

TEST(only_a_long_ring_is_fetched_again_after_it_is_dealt_out)
{
	EQ(deal_out(ROLL_CALL - 2)->fetched, RUNG_SLOTS);
	EQ(deal_out(ROLL_CALL - 1)->fetched, 0);
}

TEST(slots_are_fetched_six_at_a_time_as_their_turn_comes)
{
	const struct sched_rung_ *rung = deal_out(ROLL_CALL);

	for (int i = 0; i < 18; i++) {
		drop(order.first);
		EQ(rung->fetched, 7 + i / 6 * 6);
	}
	drain();
}

TEST(fetching_stops_short_of_a_split_slot_and_of_a_share_of_links)
{
	const struct sched_rung_ *rung = deal_out(ROLL_CALL);

	for (int i = 0; i < ROLL_CALL; i++)
		add((3 << 20) + i);
	EQ(rung->slot[3].state, SPLIT);
	drop(order.first);
	EQ(rung->fetched, 3);

	rung = deal_out(ROLL_CALL);
	for (int i = 0; i < 300; i++)
		add((2 + i % 3) << 20);
	drop(order.first);
	EQ(rung->fetched, 4);
}

static size_t largest_mixed_slot(void)
{
	size_t most = 0;

	for (struct sched_slot_ *slot = calendar_first(&order.top); slot;
	     slot = sched__calendar_next(slot))
		if (slot->state == MIXED && slot->count > most)
			most = slot->count;
	return most;
}

TEST(no_slot_that_needs_sorting_outgrows_its_share)
{
	static const int spreads[] = { 1, 3, 100, 100000 };

	for (size_t i = 0; i < COUNT_OF(spreads); i++) {
		uint64_t seed = i;

		start(true);
		add(INT64_C(1) << 30);
		for (size_t n = 1; n < MOST; n++)
			add_at(n, draw_below(&seed, spreads[i]), draw_below(&seed, 2));
		GE(3 * SHARE, largest_mixed_slot());
		drain();
	}
}

TEST(ties_crowd_a_slot_without_splitting_it)
{
	start(true);
	open_rung();
	for (int i = 0; i < 3 * SHARE; i++)
		add(17 << 20);
	EQ(storage.count, 1);
	add((17 << 20) + 1); /* too many to deal out, but still in order */
	EQ(count_where(true), 0);
	EQ(storage.count, 1);
	add(17 << 20);
	EQ(count_where(true), 1);
	drain();
}

TEST(when_the_rungs_run_out_the_tree_takes_over)
{
	start(true);
	for (int64_t i = 0; i < MOST; i++)
		add((i % 15 << 50) + (i * 7919 % 1000));
	GT(count_where(true), 0);
	LT(storage.count, RUNGS);
	drain();
}

static size_t postpone_all(int64_t by)
{
	size_t stayed = 0;

	for (size_t i = 0; i < used; i++) {
		if (!links[i].self || !order_try_to_postpone(&order, &links[i]))
			continue;
		links[i].end += by;
		links[i].seq = seq++;
		stayed++;
	}
	verify();
	return stayed;
}

TEST(strays_stay_behind_one_link_and_leave_with_it)
{
	start(true);
	for (int i = 0; i < 200; i++)
		add((i % 2 * 63 << 20) + i);
	add(30 << 20);
	/* Not the first, the last of the other slot, or one in a small slot. */
	EQ(postpone_all(1 << 20), 198);
	EQ(postpone_all(1 << 20), 198);
	EQ(sched__order_count_until(&order, 3 << 20), 100);
	drop(&links[197]);
	EQ(slot_of(&links[199])->strays, 98);
	sched__order_remove(&order, &links[195]);
	memset(&links[195], 0, sizeof(*links));
	EQ(slot_of(&links[199])->strays, 97);
	drop(&links[199]);
	NO(links[1].up & STRAY);
	YES(links[2].up & STRAY);
	drop(&links[0]);
	EQ_PTR(order.first, &links[2]);
	drain();
}

TEST(strays_that_outlast_every_other_link_start_the_order_afresh)
{
	start(true);
	add(63 << 20);
	for (int i = 0; i < 40; i++)
		add(i);
	drop(&links[0]);
	EQ(postpone_all(1 << 20), 39);
	drop(&links[1]);
	EQ_PTR(order.first, &links[2]);
	EQ(count_where(true), 0);
	drain();
}

TEST(a_slot_with_strays_does_not_become_strict)
{
	struct sched_link_ *stray = &links[100];
	const struct sched_slot_ *slot;

	start(true);
	slot = &open_rung()->slot[17];
	for (int i = 1; i < 3 * SHARE; i++)
		add(17 << 20);
	YES(order_try_to_postpone(&order, stray));
	stray->end = 18 << 20;
	add(17 << 20);
	EQ(slot->state, SORTED);
	EQ(count_where(true), 1);
	drain();
}

TEST(the_strays_of_a_slot_that_splits_do_not_split_the_next)
{
	const struct sched_rung_ *rung;

	start(true);
	rung = open_rung();
	for (int i = 1; i < ROLL_CALL; i++) {
		add((17 << 20) + i);
		add((18 << 20) + i);
	}
	for (size_t i = used - 2; i > used - 20; i -= 4) {
		YES(order_try_to_postpone(&order, &links[i]));
		links[i].end += (1 << 20) + ROLL_CALL;
	}
	add(17 << 20);
	EQ(rung->slot[17].state, SPLIT);
	EQ(rung->slot[18].count, ROLL_CALL + 4);
	drain();
}

TEST(settling_keeps_the_share_of_a_crowd)
{
	const struct sched_rung_ *rung;

	start(true);
	crowd = 16000;
	rung = open_rung();
	for (int i = 0; i < 300; i++)
		add((17 << 20) + i);
	EQ(postpone_all(1 << 20), 299);
	sched__order_settle(&order);
	EQ(rung->slot[18].count, 299);
	EQ(rung->share, SHARE + 1000);
	drain();
}

TEST(settling_widens_the_top_for_strays_beyond_it)
{
	start(true);
	open_rung();
	for (int i = 0; i < 100; i++)
		add(17 << 20);
	EQ(postpone_all(1 << 30), 99);
	sched__order_settle(&order);
	EQ(storage.count, 2);
	EQ(count_where(true), 0);
	drain();
}

TEST(refiling_shifts_each_stray_once)
{
	start(true);
	open_rung();
	for (int i = 0; i < 100; i++)
		add(17 << 20);
	for (size_t i = used - 99; i < used; i++) { /* the link that they stay behind comes first */
		YES(order_try_to_postpone(&order, &links[i]));
		links[i].end += 1 << 20;
	}
	sched__order_refile(&order, 5, calendar, 0);
	for (size_t i = 0; i < used; i++)
		EQ(links[i].end % (1 << 20), links[i].self ? 5 : 0);
	drain();
}

TEST(the_top_ring_has_no_strays)
{
	start(true);
	for (int i = 0; i < 100; i++)
		add(i);
	EQ(postpone_all(1), 0);
	drain();
}

TEST(a_slot_has_no_more_strays_than_it_can_count)
{
	static struct sched_link_ many[UINT16_MAX + 9];
	size_t stayed = 0;

	start(true);
	open_rung();
	for (size_t i = 0; i < COUNT_OF(many); i++) {
		many[i] = (struct sched_link_){ .end = 17 << 20, .seq = seq++ };
		order_insert(&order, &many[i], calendar, 32 * COUNT_OF(many));
	}
	for (size_t i = 0; i < COUNT_OF(many); i++)
		stayed += order_try_to_postpone(&order, &many[i]);
	EQ(stayed, UINT16_MAX);
	EQ(slot_of(many)->strays, UINT16_MAX);
}

TEST(a_slot_that_cannot_be_split_is_sorted_once_and_then_kept_so)
{
	start(true);
	for (int i = 0; i < 100; i++)
		add_at(used, 7, i * 37 % 100);
	drop(order.first);
	EQ(slot_of(order.first)->state, STRICT);
	EQ(postpone_all(1), 0);
	add_at(used, 7, 100);
	EQ(count_where(true), 0);
	add_at(used, 7, 50);
	EQ(count_where(true), 1);
	drain();
}

TEST(a_ring_too_long_to_deal_out_stays_as_it_is)
{
	start(false);
	for (int i = 0; i <= SHARE; i++)
		add(i);
	calendar = &storage;
	add(0);
	EQ(storage.count, 0);
	sched__order_refile(&order, 5, calendar, 0);
	EQ(order_first_end(&order), 5);
	EQ(count_where(true), 0);
	drain();
}

TEST(a_peek_gives_the_earliest_links_up_to_a_time_and_a_number)
{
	const struct sched_link_ *got[8] = { NULL };

	deal_out(30);
	EQ(sched__order_peek(&order, -1, got, 8), 0);
	EQ(sched__order_peek(&order, 2 << 20, got, 8), 3);
	EQ(sched__order_peek(&order, SCHED_NEVER, got, 7), 7);
	for (int i = 0; i < 8; i++)
		EQ_PTR(got[i], i < 7 ? &links[i] : NULL);
}

static void expect_cursors(int64_t end)
{
	size_t count = count_where(false) + count_where(true), until = 0, given = 0;
	struct cursor cursor = sched__order_unsorted(&order);
	const struct sched_link_ *link, *last = NULL;

	for (; (link = sched__cursor_next(&cursor)); last = link, given++)
		until += link->end <= end;
	EQ(given, count);
	EQ_PTR(last, order.first);
	EQ(sched__order_count_until(&order, end), until);
	sched__order_settle(&order);
	cursor = sched__order_sorted(&order);
	for (last = NULL; (link = sched__cursor_next(&cursor)); last = link, given--)
		NO(last && sorts_before(link, last));
	EQ(given, 0);
}

static void move(struct sched_link_ *to, struct sched_link_ *from)
{
	*to = *from;
	sched__order_move_link(&order, to, from);
	memset(from, 0, sizeof(*from));
}

/* Ends are drawn from a window that moves on, at one scale or at all. */
static void shuffle(uint64_t seed, int count, int ends, int scales)
{
	used = (size_t)count;
	for (int step = 0; step < 8 * count + 500; step++) {
		struct sched_link_ *link = &links[draw_below(&seed, count)];
		struct sched_link_ *other = &links[draw_below(&seed, count)];
		int64_t end = (draw_below(&seed, ends) - ends / 2 + step / 16) *
			      (INT64_C(1) << draw_below(&seed, scales));

		if (!link->self) {
			seq -= step % 64 == 0 && seq; /* a whole key may come twice */
			add_at((size_t)(link - links), end,
			       step % 5 ? 0 : draw_below(&seed, 256) - 128);
		} else if (!other->self) {
			move(other, link);
		} else if (step % 3 && end >= link->end && order_try_to_postpone(&order, link)) {
			link->end = end;
			link->seq = seq++;
		} else {
			drop(step % 2 ? link : order.first);
		}
		if (step % (3 * count) == 3 * count - 1)
			expect_cursors(end);
		if (step % (count / 8 + 1) == 0)
			verify();
	}
	drain();
}

TEST(random_insertion_removal_moves_and_walks)
{
	static const int counts[] = { 3, 24, 200, 3000 }, ends[] = { 1, 9, 1000, 1 << 20 };

	for (int i = 0; i < 64; i++) {
		start(i & 16);
		shuffle((uint64_t)i, counts[i % 4], ends[i / 4 % 4], i & 32 ? 43 : 1);
	}
}
