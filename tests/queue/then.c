/* Sequences: arming from the end that a node ran for. */
#include "harness.h"

TEST_EVERYWHERE(the_lateness_has_already_elapsed)
{
	OK(sched_node_after(A, HERE, 10));
	PASS(13, "A");
	OK(sched_node_after(B, HERE, 7));
	watch_world();
	OK(sched_node_then(A, 10));
	TRACED("+A");
	WAITS(A, 10, 7);
	EQ(sched_node_late(A), 0);
	PASS(19, "");
	PASS(20, "BA");
}

static void go_on(struct sched_node *node)
{
	OK(sched_node_then(node, probe_of(node)->delay));
}

TEST_EVERYWHERE(a_sequence_that_is_behind_catches_up_in_order)
{
	probe_calls(A, go_on);
	probe_of(A)->delay = 10;
	probe_arm_row(HERE, 2, 10, 15);
	PASS(39, "AABA");
	WAITS(A, 10, 1);
	EQ(stage_pass(2000), 197);
	EQ(stage_stats().cuts, 0);
}

TEST_EVERYWHERE(a_negative_delay_counts_as_0_and_its_chain_is_cut)
{
	probe_calls(A, go_on);
	probe_of(A)->delay = -1;
	OK(sched_node_after(A, HERE, 10));
	EQ(stage_pass(15), SCHED_CHAIN_DEFAULT);
	EQ(sched_node_end(A), 10);
	WAITS(A, 0, 0);
}

TEST_EVERYWHERE(a_repeater_goes_on_from_its_last_run_as_a_one_shot)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	OK(sched_node_set_late_policy(B, SCHED_LATE_CATCH_UP));
	OK(sched_node_set_late_policy(C, SCHED_LATE_RESTART));
	for (int i = 0; i < 3; i++)
		OK(sched_node_every_n(NODE(i), HERE, 10, 10, 9));
	OK(sched_node_every_n(D, HERE, 10, 10, 1));
	PASS(35, "ABCDBB");
	for (int i = 0; i < 4; i++) {
		OK(sched_node_then(NODE(i), 100));
		EQ(sched_node_end(NODE(i)), NODE(i) == B ? 130 : 110);
		EQ(sched_node_period(NODE(i)), 0);
		EQ(sched_node_runs_left(NODE(i)), 1);
	}
	PASS(500, "ACDB");
	PASS(900, "");
}

TEST_EVERYWHERE(a_repeater_may_go_on_from_its_own_callback)
{
	probe_calls(A, go_on);
	probe_of(A)->delay = 100;
	OK(sched_node_every(A, HERE, 3, 10));
	PASS(27, "A");
	WAITS(A, 100, 76);
}

TEST_EVERYWHERE(a_repeater_that_was_paused_goes_on_unpaused)
{
	OK(sched_node_every(A, HERE, 10, 10));
	PASS(13, "A");
	OK(sched_node_pause(A));
	OK(sched_node_then(A, 100));
	NO(sched_node_paused(A));
	WAITS(A, 100, 97);
}

TEST_EVERYWHERE(under_a_paused_owner_the_whole_delay_is_to_come)
{
	OK(sched_owner_after(OWNER, A, HERE, 10));
	PASS(13, "A");
	OK(sched_owner_pause(OWNER));
	OK(sched_node_then(A, 10));
	YES(sched_node_paused(A));
	WAITS(A, 10, 10);
}

TEST_EVERYWHERE(the_new_end_saturates)
{
	probe_arm_row(HERE, 3, 10, 0);
	PASS(13, "ABC");
	OK(sched_node_then(A, NEVER - 11));
	OK(sched_node_then(B, NEVER - 9));
	OK(sched_node_then(C, NEVER));
	EQ(sched_node_end(A), NEVER - 1);
	EQ(sched_node_end(B), NEVER);
	EQ(sched_node_end(C), NEVER);
}

TEST_EVERYWHERE(a_node_must_have_run_since_it_was_armed)
{
	REFUSED(sched_node_then(A, 1), ENOENT);
	OK(sched_node_after(A, HERE, 10));
	OK(sched_node_every(B, HERE, 10, NEVER));
	REFUSED(sched_node_then(A, 1), ENOENT);
	REFUSED(sched_node_then(B, 1), ENOENT);
	PASS(10, "AB");
	OK(sched_node_then(B, 1));
	EQ(sched_node_end(B), 11);
	OK(sched_node_then(A, 1));
	REFUSED(sched_node_then(A, 1), ENOENT);
	YES(sched_node_cancel(A));
	REFUSED(sched_node_then(A, 1), ENOENT);
}

TEST(a_wait_for_ever_does_not_end_however_early_the_last_end_was)
{
	OK(sched_node_at(A, QUEUE, -INT64_MAX + 100));
	TICK(0, "A");
	OK(sched_node_then(A, NEVER));
	EQ(sched_node_end(A), NEVER);
}

TEST(a_node_that_has_moved_away_has_no_last_run)
{
	OK(sched_node_every(A, QUEUE, 1, 10));
	TICK(1, "A");
	OK(sched_node_move(B, A));
	REFUSED(sched_node_then(A, 1), ENOENT);
	REFUSED(sched_node_then(A, BAD), EINVAL);
}

TEST(bad_arguments_and_tick_nodes_are_refused)
{
	struct sched_node copy;

	OK(sched_node_every(A, QUEUE, 1, 1));
	OK(sched_node_each_tick(B, QUEUE));
	OK(sched_node_next_tick(C, QUEUE));
	TICK(1, "BCA");
	copy = *A;
	REFUSED(sched_node_then(NULL, 1), EINVAL);
	REFUSED(sched_node_then(A, BAD), EINVAL);
	REFUSED(sched_node_then(&copy, BAD), EINVAL);
	REFUSED(sched_node_then(&copy, 1), EFAULT);
	REFUSED(sched_node_then(B, 1), EINVAL);
	REFUSED(sched_node_then(C, 1), ENOENT);
}

TEST(the_errors_of_arming_apply)
{
	world_nest(ZONE, GAME, 1);
	probe_arm_row(&ZONE->update, 2, 1, 5);
	FRAME(1, "A");
	OK(sched_loop_set_limit(LOOP, 1));
	REFUSED(sched_node_then(A, 1), ENOSPC);
	sched_loop_set_enabled(LOOP, false);
	REFUSED(sched_node_then(A, 1), EPERM);
	sched_clock_fini(ZONE);
	REFUSED(sched_node_then(A, 1), EINVAL);
}
