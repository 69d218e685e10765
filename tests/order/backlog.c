/* Rungs that are still being filled from their backlogs.  Numbers cite calendar.h's invariants. */
#include "links.h"

/* A slot is split as this link comes.  That one and one other go to the rung's slots. */
enum { CLUSTER = CROWDING_CHECK_INTERVAL, BACKLOG = CLUSTER - 2 };

/* As total_links, this lets a slot grow to four clusters before it is crowded. */
enum { MANY = 16 * 4 * CLUSTER };

/* An end in a slot of open_rung().  Up to 1,024 differ, and all are above the slot's start. */
static int64_t end_in(int digit, int i)
{
	return (digit << 20) + 1000 + i * 389 % 1024 * 1000;
}

static struct sched_slot_ *fill(int digit, int count)
{
	for (int i = 0; i < count; i++)
		add(end_in(digit, i));
	return &filling->top.to.rung->slot[digit];
}

static bool is_unfinished(const struct sched_slot_ *slot)
{
	return slot->state == SPLIT && slot->count;
}

static struct sched_slot_ *start_with_backlog(void)
{
	struct sched_slot_ *slot;

	start(true);
	open_rung();
	slot = fill(17, CLUSTER);
	YES(is_unfinished(slot));
	EQ(slot->count, BACKLOG);
	verify();
	return slot;
}

static struct sched_link_ *in_backlog(const struct sched_slot_ *slot, int side)
{
	return slot->to.rung->backlog.side[side];
}

static struct sched_link_ *in_a_slot_under(const struct sched_slot_ *slot)
{
	return slot_first(&slot->to.rung->slot[lowest_bit(slot->to.rung->used)]);
}

/* Like open_rung(), but the first link is in the tree, with an end in slot 17. */
static void open_rung_behind_the_tree(void)
{
	calendar = NULL;
	for (int i = 0; i < SHORT_RING; i++)
		add(i % 2 * 63 << 20);
	add((17 << 20) + 500);
	calendar = &storage;
	add(62 << 20);
	drop_until(filling, 1);
	NO(is_in_slot(filling->first));
}

TEST(each_insertion_moves_two_links_out_of_a_backlog)
{
	const struct sched_slot_ *slot = start_with_backlog();

	for (int left = BACKLOG - 2; left >= 0; left -= 2) {
		add(40 << 20);
		EQ(slot->count, left);
		EQ(storage.unfinished != 0, left > 0);
	}
	EQ(count_in_tree(), 0);
	drain();
}

TEST(links_leave_a_backlog_from_either_end_or_the_middle_until_it_is_gone)
{
	const struct sched_slot_ *slot = start_with_backlog();

	for (uint32_t left = BACKLOG; left; left--) {
		struct sched_link_ *link = in_backlog(slot, left % 2 == 1);

		EQ(slot->count, left);
		drop(left % 3 ? link : link->side[left % 2 == 1]);
		verify();
	}
	EQ(storage.unfinished, 0);
	EQ(storage.count, 2);
	drain();
}

TEST(a_rung_whose_slots_run_empty_takes_a_link_from_its_backlog) /* (2) */
{
	const struct sched_slot_ *slot = start_with_backlog();

	drop(in_a_slot_under(slot));
	for (int left = BACKLOG; left >= 0; left--) {
		EQ(slot->count, left);
		drop(in_a_slot_under(slot));
		verify();
	}
	EQ(slot->state, SORTED);
	EQ(storage.count, 1);
	drain();
}

TEST(a_link_in_a_backlog_can_move_to_new_storage)
{
	const struct sched_slot_ *slot = start_with_backlog();

	for (int lone = 0; lone < 2; lone++) {
		for (int side = PREV; side <= NEXT; side++) {
			struct sched_link_ *to = &links[used++];

			move(to, in_backlog(slot, side));
			EQ_PTR(in_backlog(slot, side), to);
			verify();
		}
		while (slot->count > 1)
			drop(in_backlog(slot, PREV));
	}
	drain();
}

TEST(an_order_with_a_backlog_can_move_to_new_storage)
{
	const struct sched_slot_ *slot = start_with_backlog();

	move_to_other();
	EQ(slot->count, BACKLOG);
	drain();
}

TEST(cursors_and_counts_finish_the_rungs_that_they_reach)
{
	const struct sched_slot_ *slot = start_with_backlog();
	const struct sched_link_ *got[CLUSTER];

	expect_unsorted_walk(&order);
	EQ(slot->count, 0);
	start_with_backlog();
	expect_sorted_walk(&order);
	start_with_backlog();
	expect_count_until(&order, end_in(17, 1));
	start_with_backlog();
	EQ(sched__order_peek(&order, 18 << 20, got, CLUSTER), CLUSTER);
	drain();
}

TEST(an_order_with_a_backlog_can_leave_its_calendar)
{
	start_with_backlog();
	calendar = NULL;
	sched__order_refile(&order, 3, NULL, 0);
	EQ(storage.taken | storage.unfinished, 0);
	EQ(order_first_end(&order), 3);
	drain();
}

TEST(an_order_that_is_forgotten_gives_back_every_rung_clean)
{
	start_with_backlog();
	sched__order_forget(&order);
	EQ(storage.taken | storage.unfinished | storage.count, 0);
	memset(links, 0, used * sizeof(*links));
	open_rung();
	fill(17, CLUSTER);
	drain();
}

TEST(no_slot_of_an_unfinished_rung_is_split_or_made_append_only) /* (3) */
{
	for (int in_order = 0; in_order < 2; in_order++) {
		const struct sched_slot_ *slot;

		start(true);
		open_rung();
		total_links = MANY;
		slot = fill(17, 5 * CLUSTER);
		total_links = 0;
		for (int i = 0; i < 2 * CLUSTER; i++)
			add((18 << 20) - 2000 + (in_order ? i : i * 37 % 512));
		YES(is_unfinished(slot));
		GE(slot->to.rung->slot[RUNG_SLOTS - 1].count, 2 * CLUSTER);
		EQ(storage.count, 2);
		drain();
	}
}

TEST(a_rung_is_finished_when_the_links_before_it_have_gone) /* (4) */
{
	const struct sched_slot_ *slot = start_with_backlog();

	drop_until(&order, 1);
	EQ(slot->count, 0);
	EQ(order_first_end(&order), end_in(17, 0));
	drain();
}

TEST(a_slot_that_holds_the_first_link_is_split_at_once) /* (4) */
{
	const struct sched_slot_ *slot;

	start(true);
	open_rung();
	slot = fill(0, CLUSTER);
	EQ(slot->state, SPLIT);
	EQ(storage.unfinished, 0);
	drain();
}

/* Only a first link in the tree can have an end that lies in an unfinished rung. */
TEST(a_new_first_link_finishes_the_rung_that_it_lands_in) /* (4) */
{
	for (int by_removal = 0; by_removal < 2; by_removal++) {
		const struct sched_slot_ *slot;

		start(true);
		open_rung_behind_the_tree();
		slot = fill(17, CLUSTER);
		EQ(slot->count, BACKLOG);
		if (by_removal)
			drop(order.first);
		else
			add(17 << 20);
		EQ(slot->count, 0);
		EQ(order_first_end(&order), by_removal ? end_in(17, 0) : 17 << 20);
		drain();
	}
}

TEST(a_new_first_link_elsewhere_leaves_a_backlog_to_shrink_slowly)
{
	const struct sched_slot_ *slot = start_with_backlog();

	add(-1);
	EQ(order_first_end(&order), -1);
	EQ(slot->count, BACKLOG - 2);
	drain();
}

TEST(the_top_rung_stays_while_its_only_slot_has_a_backlog)
{
	const struct sched_slot_ *slot;

	start(true);
	open_rung_behind_the_tree();
	slot = fill(17, CLUSTER);
	for (size_t i = 0; i < used; i++)
		if (links[i].end >= 62 << 20)
			drop(&links[i]);
	EQ(slot->count, BACKLOG);
	EQ(storage.count, 2);
	drain();
}

TEST(a_large_slot_begins_to_split_while_the_one_before_it_runs)
{
	for (int size = 2 * CLUSTER; size <= 2 * CLUSTER + 1; size++) {
		const struct sched_slot_ *next;

		start(true);
		open_rung();
		total_links = MANY;
		fill(1, 2 * CLUSTER / 3);
		next = fill(2, size);
		drop_until(&order, 1);
		EQ(is_unfinished(next), size > 2 * CLUSTER);
		if (is_unfinished(next)) {
			uint32_t before = next->count;

			GT(before, size - FEW_LINKS - 2);
			drop_until(&order, (1 << 20) + (1 << 19));
			YES(is_unfinished(next));
			LT(next->count, before); /* although links have only left */
		}
		drain();
	}
}

TEST(splitting_ahead_goes_down_through_finished_rungs)
{
	const struct sched_slot_ *next;

	start(true);
	open_rung();
	fill(1, 100);
	next = fill(2, CLUSTER);
	total_links = MANY;
	for (int i = 0; i < 3 * CLUSTER; i++)
		add((2 << 20) + i * 37 % 1000);
	EQ(next->state, SPLIT);
	next = &next->to.rung->slot[0];
	EQ(next->state, UNSORTED);
	drop_until(&order, 1);
	YES(is_unfinished(next));
	drain();
}

TEST(two_orders_in_one_calendar_work_off_each_others_backlogs)
{
	const struct sched_slot_ *slot;

	start(true);
	filling = &other;
	open_rung();
	filling = &order;
	open_rung();
	slot = fill(17, CLUSTER);
	filling = &other;
	fill(17, 10);
	EQ(slot->count, BACKLOG - 20);
	EQ(count_in(&other), SHORT_RING + 11);
	drain_one(&other);
	EQ(storage.count, 2);
	YES(is_unfinished(slot));
	drain();
}

/* What the random test has done to an unfinished rung. */
enum {
	LEFT_A_BACKLOG,
	ENDED_A_BACKLOG,
	EMPTIED_THE_SLOTS,
	MOVED,
	WALKED,
	CAME_FIRST,
	SPLIT_AHEAD,
	IN_BOTH_ORDERS,
	CASES
};

static int reached[CASES];

/* The split slot above some unfinished rung, or NULL. */
static struct sched_slot_ *any_unfinished(uint64_t *seed)
{
	uint32_t bits = storage.unfinished;

	while (bits & (bits - 1) && draw_below(seed, 2))
		bits &= bits - 1;
	return bits ? storage.rung[lowest_bit(bits)].parent : NULL;
}

static void add_under(const struct sched_slot_ *slot, uint64_t *seed)
{
	const struct sched_link_ *near = in_a_slot_under(slot), *link;

	filling = order_of(near);
	link = add_at(used, draw_below(seed, 8) ? near->end : near->end >> 20 << 20,
		      draw_below(seed, 3) - 1);
	reached[CAME_FIRST] += link == filling->first && is_in_slot(link);
}

static void drop_first(struct sched_order_ *which)
{
	uint32_t before = storage.unfinished;

	if (which->first)
		drop(which->first);
	reached[SPLIT_AHEAD] += (storage.unfinished & ~before) != 0;
}

static void disturb(const struct sched_slot_ *slot, int how, uint64_t *seed)
{
	struct sched_link_ *waiting = in_backlog(slot, draw_below(seed, 2));
	struct sched_order_ *which = order_of(waiting);
	uint32_t before = slot->count;

	reached[IN_BOTH_ORDERS] += order_of(in_backlog(any_unfinished(seed), NEXT)) != which;
	if (how == 0) {
		reached[before > 1 ? LEFT_A_BACKLOG : ENDED_A_BACKLOG]++;
		drop(waiting);
	} else if (how == 1) {
		drop(in_a_slot_under(slot));
		reached[EMPTIED_THE_SLOTS] += slot->count == before - 1;
	} else if (how == 2) {
		reached[MOVED]++;
		move(&links[used++], draw_below(seed, 2) ? waiting : in_a_slot_under(slot));
	} else if (how == 3) {
		add_under(slot, seed);
	} else if (draw_below(seed, 40)) {
		drop_first(which);
	} else {
		reached[WALKED]++;
		expect_count_until(which, waiting->end);
		(draw_below(seed, 2) ? expect_sorted_walk : expect_unsorted_walk)(which);
	}
}

/* Adds links to one slot of each order in turn, spread over all of it or over a few ends. */
static void add_clusters(uint64_t *seed)
{
	int digit = draw_below(seed, 4) ? 17 : 19, spread = 1 << (2 + 6 * draw_below(seed, 4));

	for (int i = 0; i < 6 * CLUSTER && __builtin_popcount(storage.unfinished) < 2; i++) {
		filling = i % 2 ? &other : &order;
		add((digit << 20) + 1000 + draw_below(seed, spread - spread / 8));
	}
}

/* Each round has a favourite step, or it would never come to the end of a backlog. */
static void play_round(uint64_t seed)
{
	int favourite = (int)(seed % 5);

	start(true);
	total_links = seed % 3 ? 0 : MANY;
	for (int i = 0; i < 2; i++) {
		filling = i ? &other : &order;
		if (draw_below(&seed, 2))
			open_rung_behind_the_tree();
		else
			open_rung();
		if (total_links)
			fill(16, 30);
	}
	add_clusters(&seed);
	for (int step = 0; step < 600; step++) {
		const struct sched_slot_ *slot = any_unfinished(&seed);

		if (slot)
			disturb(slot, draw_below(&seed, 16) ? favourite : draw_below(&seed, 5),
				&seed);
		else
			drop_first(step % 2 ? &other : &order);
		if (slot && step % 32 == 0)
			verify();
	}
	drain();
}

TEST(random_steps_while_rungs_are_unfinished)
{
	for (uint64_t seed = 0; seed < 60; seed++)
		play_round(seed);
	for (int i = 0; i < CASES; i++)
		if (reached[i] < 3)
			FAIL("case %d was reached %d times", i, reached[i]);
}
