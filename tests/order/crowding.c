/* Which slots get the rungs, and are prefetched, in a calendar that has many links. */
#include "links.h"

enum { CLUSTER = CROWDING_CHECK_INTERVAL };

static void fill_out_of_order(int digit, int count)
{
	for (int i = 0; i < count; i++)
		add((digit << 20) + i * 389 % 1024 * 1000);
}

/* As when a queue is filled in about the order of time, and each slot in turn is crowded. */
static void spend_the_rungs_for_crowded_slots(void)
{
	start(true);
	open_rung();
	for (int digit = 1; digit <= 25; digit++)
		fill_out_of_order(digit, CLUSTER + 1);
	EQ(storage.count, RUNGS - 8);
}

TEST(a_slot_that_would_refuse_links_still_gets_a_rung)
{
	spend_the_rungs_for_crowded_slots();
	fill_out_of_order(40, 6 * CLUSTER);
	EQ(count_in_tree(), 0);
	drain();
}

TEST(the_top_can_still_be_widened)
{
	spend_the_rungs_for_crowded_slots();
	add(200 << 20);
	EQ(count_in_tree(), 0);
	drain();
}

TEST(timers_of_a_second_length_can_go_among_those_that_came_in_order)
{
	start(true);
	open_rung();
	for (int length = 0; length < 2; length++)
		for (int i = 0; i < 20 * CLUSTER; i++)
			add((17 << 20) + i * 200);
	EQ(count_in_tree(), 0);
	drain();
}

TEST(the_next_slots_are_prefetched_only_if_there_are_many_links)
{
	for (int many = 0; many < 2; many++) {
		const struct sched_rung_ *rung;

		start(true);
		total_links = many ? 100000 : 0;
		rung = open_rung();
		for (int digit = 1; digit <= 10; digit++)
			fill_out_of_order(digit, digit % 2 ? 1 : 5);
		drop_until(&order, 1);
		YES(many ? rung->fetched > 2 && rung->fetched < 10 : rung->fetched == RUNG_SLOTS);
		drain();
	}
}

TEST(prefetching_stops_at_a_slot_that_is_split)
{
	const struct sched_rung_ *rung;

	start(true);
	total_links = 5000;
	rung = open_rung();
	fill_out_of_order(2, 3 * CLUSTER);
	EQ(rung->slot[2].state, SPLIT);
	add(1 << 20);
	drop_until(&order, 1);
	EQ(rung->fetched, rung->slot[1].index);
	drain();
}

/* Ties, which no split can part. */
static void fill_with_ties(int digit, int count)
{
	while (count--)
		add(digit << 20);
}

TEST(one_call_prefetches_only_so_many_links)
{
	for (int second = 0; second < 2; second++) {
		const struct sched_rung_ *rung;

		start(true);
		total_links = 1000000;
		rung = open_rung();
		fill_with_ties(10, second ? 6400 : 12800);
		fill_with_ties(11, second ? 6400 : 1);
		drop_until(&order, 1);
		EQ(rung->fetched, rung->slot[10].index);
		drain();
	}
}

TEST(the_top_is_not_widened_with_the_last_rungs)
{
	spend_the_rungs_for_crowded_slots();
	NO(is_in_slot(add(INT64_MAX - 1)));
	EQ(storage.count, RUNGS - 5);
	drain();
}

enum { LARGE = 17 * CLUSTER };

/* A slot that is in order, and too large to be split in one call. */
static const struct sched_slot_ *fill_a_large_slot(void)
{
	const struct sched_rung_ *rung;

	start(true);
	rung = open_rung();
	total_links = 16 * (size_t)(LARGE - 2);
	for (int i = 0; i < LARGE; i++)
		add((17 << 20) + i * 200);
	EQ(rung->slot[17].state, APPEND_ONLY);
	return &rung->slot[17];
}

TEST(a_large_slot_is_split_for_a_link_out_of_order_if_that_can_be_gradual)
{
	const struct sched_slot_ *slot = fill_a_large_slot();

	YES(is_in_slot(add((17 << 20) + 1)));
	EQ(slot->count, LARGE - 1);
	drain();
}

TEST(the_link_goes_to_the_tree_if_that_slot_is_first_or_holds_most_links)
{
	for (int is_first = 0; is_first < 2; is_first++) {
		const struct sched_slot_ *slot = fill_a_large_slot();

		if (is_first)
			drop_until(&order, 1);
		else
			total_links = LARGE;
		NO(is_in_slot(add((17 << 20) + 1)));
		EQ(slot->state, APPEND_ONLY);
		drain();
	}
}
