/* The order from inside, against a flat array: its slots, its calendar and its tree. */
#include "links.h"

TEST(a_short_ring_and_links_in_order_need_no_tree)
{
	start(false);
	EQ(order_first_end(&order), SCHED_NEVER);
	for (int i = 0; i < SHORT_RING; i++)
		add(i * 7 % SHORT_RING);
	for (int i = 0; i < 100; i++)
		add(SHORT_RING + i / 3);
	EQ(count_in_tree(), 0);
	add(-3);
	EQ(count_in_tree(), 1);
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
			YES(is_in_slot(order.first));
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

/* Splits a ring into one link in each of the first 20 slots, and the rest in the last. */
static struct sched_rung_ *split_ring(int count)
{
	start(true);
	for (int i = 0; i < count; i++)
		add((i < 20 ? i : 63) << 20);
	add(62 << 20);
	return order.top.to.rung;
}

static size_t largest_unsorted_slot(void)
{
	size_t most = 0;

	for (struct sched_slot_ *slot = calendar_first(&order.top); slot;
	     slot = sched__calendar_next(slot))
		if (slot->state == UNSORTED && slot->count > most)
			most = slot->count;
	return most;
}

TEST(no_slot_that_needs_sorting_grows_far_past_the_threshold)
{
	static const int spreads[] = { 1, 3, 100, 100000 };

	for (size_t i = 0; i < COUNT_OF(spreads); i++) {
		uint64_t seed = i;

		start(true);
		add(INT64_C(1) << 30);
		for (size_t n = 1; n < MOST; n++)
			add_at(n, draw_below(&seed, spreads[i]), draw_below(&seed, 2));
		GE(3 * CROWDING_CHECK_INTERVAL, largest_unsorted_slot());
		drain();
	}
}

TEST(ties_crowd_a_slot_without_splitting_it)
{
	start(true);
	open_rung();
	for (int i = 0; i < 17 * CROWDING_CHECK_INTERVAL; i++)
		add(17 << 20);
	EQ(storage.count, 1);
	add((17 << 20) + 1); /* too many to split, but still in order */
	EQ(count_in_tree(), 0);
	EQ(storage.count, 1);
	add(17 << 20);
	EQ(count_in_tree(), 1);
	drain();
}

TEST(when_the_rungs_run_out_the_tree_takes_over)
{
	start(true);
	for (int64_t i = 0; i < MOST; i++)
		add((i % 15 << 50) + (i * 7919 % 1000));
	GT(count_in_tree(), 0);
	LT(storage.count, RUNGS);
	drain();
}

TEST(a_slot_that_cannot_be_split_is_sorted_once_and_then_kept_so)
{
	start(true);
	for (int i = 0; i < 100; i++)
		add_at(used, 7, i * 37 % 100);
	drop(order.first);
	EQ(slot_of(order.first)->state, APPEND_ONLY);
	add_at(used, 7, 100);
	EQ(count_in_tree(), 0);
	add_at(used, 7, 50);
	EQ(count_in_tree(), 1);
	drain();
}

TEST(a_ring_too_long_to_split_at_once_stays_as_it_is)
{
	start(false);
	for (int i = 0; i <= 2 * CROWDING_CHECK_INTERVAL; i++)
		add(i);
	calendar = &storage;
	add(0);
	EQ(storage.count, 0);
	sched__order_refile(&order, 5, calendar, 0);
	EQ(order_first_end(&order), 5);
	EQ(count_in_tree(), 0);
	drain();
}

TEST(a_peek_gives_the_earliest_links_up_to_a_time_and_a_number)
{
	const struct sched_link_ *got[8] = { NULL };

	split_ring(30);
	EQ(sched__order_peek(&order, -1, got, 8), 0);
	EQ(sched__order_peek(&order, 2 << 20, got, 8), 3);
	EQ(sched__order_peek(&order, SCHED_NEVER, got, 7), 7);
	for (int i = 0; i < 8; i++)
		EQ_PTR(got[i], i < 7 ? &links[i] : NULL);
}

/* Ends are drawn from a window that moves on, at one scale or at all. */
static void shuffle(uint64_t seed, int count, int ends, int scales)
{
	used = (size_t)count;
	for (int step = 0; step < 8 * count + 500; step++) {
		struct sched_link_ *link = &links[draw_below(&seed, count)];
		struct sched_link_ *spare = &links[draw_below(&seed, count)];
		int64_t end = (draw_below(&seed, ends) - ends / 2 + step / 16) *
			      (INT64_C(1) << draw_below(&seed, scales));

		if (!link->address_tag) {
			seq -= step % 64 == 0 && seq; /* a whole key may come twice */
			add_at((size_t)(link - links), end,
			       step % 5 ? 0 : draw_below(&seed, 256) - 128);
		} else if (!spare->address_tag) {
			move(spare, link);
		} else {
			drop(step % 2 ? link : order.first);
		}
		if (step % (3 * count) == 3 * count - 1) {
			expect_unsorted_walk(&order);
			expect_count_until(&order, end);
			expect_sorted_walk(&order);
		}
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

static void bag_and_verify(struct sched_link_ *link, int64_t end)
{
	struct audit audit = { .vouch = count_link };

	if (link->address_tag) {
		bag_remove(&order, link);
		memset(link, 0, sizeof(*link));
	} else {
		*link = (struct sched_link_){ .end = end,
					      .rank = (int64_t)seq++,
					      .address_tag = 1 };
		bag_insert(&order, link);
	}
	seen = 0;
	YES(sched__audit_order(&audit, &order, NULL, true));
	EQ(seen, count_in(&order));
	EQ(order.first != NULL, seen > 0);
}

TEST(a_bag_takes_links_in_any_order_and_only_a_cursor_sorts_them)
{
	uint64_t seed = 1;

	start(false);
	used = 41;
	for (int i = 0; i < 40; i++)
		bag_and_verify(&links[i], 40 - i);
	EQ_PTR(slot_first(&order.top), &links[0]);
	EQ(order.top.count, 40);
	move(&links[40], order.first);
	EQ_PTR(order.first, &links[40]);
	expect_unsorted_walk(&order);
	expect_sorted_walk(&order);
	EQ_PTR(slot_first(&order.top), &links[40]);
	for (int step = 0; step < 400; step++) {
		bag_and_verify(&links[draw_below(&seed, 41)], draw_below(&seed, 9));
		if (step % 7 == 0)
			expect_sorted_walk(&order);
	}
	while (order.first)
		bag_and_verify(order.first, 0);
	EQ(count_in(&order), 0);
}

TEST(an_order_with_a_ring_and_a_tree_can_move_to_new_storage)
{
	start(false);
	for (int i = 0; i < 2 * SHORT_RING; i++)
		add(i * 7 % 20);
	GT(count_in_tree(), 0);
	move_to_other();
	drain();
}

static void expect_fault(const char *what)
{
	struct audit audit = { .vouch = count_link };

	NO(sched__audit_order(&audit, &order, calendar, false));
	EQ_STR(audit.what, what);
}

TEST(an_audit_finds_a_count_in_an_empty_slot_and_a_first_link_that_is_not_the_least)
{
	start(false);
	order.top.count = 1;
	expect_fault("the count of pending nodes is wrong");
	start(false);
	add(1);
	order.first = add(2);
	expect_fault("a queue has lost track of its first node");
	start(false);
	for (int i = 0; i < SHORT_RING; i++)
		add(10);
	NO(is_in_slot(add(5)));
	order.first = &links[0];
	expect_fault("a queue has lost track of its first node");
}

TEST(an_order_is_sound_with_links_only_in_its_tree)
{
	start(false);
	for (int i = 0; i < SHORT_RING; i++)
		add(10);
	NO(is_in_slot(add(5)));
	for (int i = 0; i < SHORT_RING; i++)
		drop(&links[i]);
	EQ(order_first_end(&order), 5);
	drain();
}

TEST(a_link_that_lacks_a_neighbour_does_not_look_linked)
{
	for (int side = PREV; side <= NEXT; side++) {
		start(false);
		YES(sched__looks_linked(add(1), NULL));
		links[0].side[side] = NULL;
		NO(sched__looks_linked(&links[0], NULL));
	}
}

TEST(a_link_that_its_parent_has_lost_does_not_look_linked)
{
	struct sched_link_ parent = { 0 }, child = { .up = (uintptr_t)&parent };

	NO(sched__looks_linked(&child, &parent));
	parent.side[LEFT] = &child;
	YES(sched__looks_linked(&child, &parent));
}

TEST(the_first_link_of_a_calendar_can_be_given_a_far_end)
{
	struct sched_link_ *link;

	start(true);
	open_rung();
	link = order.first;
	order_renew_first(&order, INT64_MAX - 1, calendar, 0);
	EQ(link->end, INT64_MAX - 1);
	drain();
}
