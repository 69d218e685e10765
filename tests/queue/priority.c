/* The order of nodes that end together. */
#include "harness.h"

static void rank(int count, const int *priorities)
{
	for (int i = 0; i < count; i++)
		OK(sched_node_set_priority(NODE(i), priorities[i]));
}

TEST_EVERYWHERE(the_lower_runs_first_and_then_arming_order)
{
	rank(6, (const int[]){ 127, 1, 0, -1, -128, 0 });
	for (sched_time round = 1; round <= 2; round++) {
		probe_arm_row(HERE, 6, 10, 0);
		PASS(10 * round, "EDCFBA");
	}
	EQ(sched_node_priority(A), 127);
	EQ(sched_node_priority(E), -128);
}

TEST_EVERYWHERE(no_node_passes_one_that_fell_due_earlier)
{
	rank(2, (const int[]){ 127, -128 });
	probe_arm_row(HERE, 2, 10, 1);
	PASS(20, "AB");
}

TEST_EVERYWHERE(a_pending_node_keeps_its_wait_and_place)
{
	probe_arm_row(HERE, 5, 10, 0);
	PASS(4, "");
	OK(sched_node_pause(E));
	rank(5, (const int[]){ 1, 1, 0, -1, -1 });
	OK(sched_node_set_priority(B, 0));
	YES(sched_node_paused(E));
	OK(sched_node_resume(E));
	WAITS(A, 10, 6);
	PASS(10, "DEBCA");
}

TEST_EVERYWHERE(tick_nodes_have_priorities_and_stay_ahead_of_timed_ones)
{
	OK(sched_node_each_tick(A, HERE));
	OK(sched_node_each_tick(B, HERE));
	OK(sched_node_after_ticks(C, HERE, 2));
	OK(sched_node_after(D, HERE, 0));
	rank(4, (const int[]){ 1, 0, -1, -128 });
	PASS(0, "BAD");
	PASS(0, "CBA");
}

static void reorder(struct sched_node *node)
{
	OK(sched_node_set_priority(node, 5));
	OK(sched_node_set_priority(C, -1));
}

TEST_EVERYWHERE(a_callback_may_reorder_what_is_due_and_itself)
{
	stage_set_chain_limit(0);
	for (int i = 0; i < 3; i++)
		OK(sched_node_every(NODE(i), HERE, 10, 10));
	probe_calls(A, reorder);
	PASS(10, "ACB");
	PASS(20, "CBA");
}

static void arm_across_clocks(void)
{
	world_nest(ZONE, GAME, 2);
	world_nest(HERO, ZONE, 3);
	world_nest(PET, GAME, 0.5);
	OK(sched_node_after(A, &GAME->update, 10));
	OK(sched_node_after(B, &ZONE->update, 20));
	OK(sched_node_after(C, &PET->update, 5));
	OK(sched_node_after(D, &HERO->update, 60));
}

TEST(priorities_hold_across_clocks)
{
	rank(4, (const int[]){ 1, 0, -1, -2 });
	arm_across_clocks();
	FRAME(10, "DCBA");
}

TEST(a_new_priority_reaches_the_root)
{
	arm_across_clocks();
	rank(4, (const int[]){ 0, 1, 0, -1 });
	FRAME(10, "DACB");
}

TEST(priorities_order_the_tick_nodes_of_all_clocks_under_a_root)
{
	world_tower(2, 0.5);
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_each_tick(B, &ZONE->fixed));
	OK(sched_node_each_tick(C, &HERO->fixed));
	OK(sched_node_each_tick(D, &REAL->fixed));
	rank(4, (const int[]){ 0, 1, -1, 127 });
	FRAME(2 * STEP, "DCABDCAB");
}

TEST(a_fast_clock_keeps_the_order_of_its_own_ends)
{
	world_nest(ZONE, GAME, 10);
	rank(2, (const int[]){ 1, -1 });
	probe_arm_row(&ZONE->update, 2, 9, 1);
	FRAME(1, "AB");
}

TEST(a_priority_survives_a_move_and_not_an_init)
{
	struct sched_node moved;

	OK(sched_node_set_priority(A, 3));
	OK(sched_node_after(A, QUEUE, 1));
	OK(sched_node_move(&moved, A));
	EQ(sched_node_priority(&moved), 3);
	YES(sched_node_cancel(&moved));
	EQ(sched_node_priority(&moved), 3);
	sched_node_init(&moved, NULL);
	EQ(sched_node_priority(&moved), 0);
}

TEST(a_bad_priority_is_refused)
{
	struct sched_node copy;

	OK(sched_node_after(A, QUEUE, 1));
	copy = *A;
	REFUSED(sched_node_set_priority(A, 128), EINVAL);
	REFUSED(sched_node_set_priority(A, -129), EINVAL);
	REFUSED(sched_node_set_priority(NULL, 0), EINVAL);
	REFUSED(sched_node_set_priority(&copy, 1), EFAULT);
	EQ(sched_node_priority(NULL), 0);
}
