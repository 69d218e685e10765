/* A new period, or a new count of runs, for a node that is pending. */
#include "harness.h"

TEST_EVERYWHERE(a_new_period_leaves_the_wait_under_way)
{
	OK(sched_node_every_n(A, HERE, 5, 10, 4));
	PASS(8, "A");
	OK(sched_node_set_period(A, 1));
	WAITS(A, 10, 7);
	EQ(sched_node_period(A), 1);
	EQ(sched_node_runs_left(A), 3);
	PASS(14, "");
	PASS(15, "A");
	WAITS(A, 1, 1);
	OK(sched_node_set_period(A, NEVER));
	PASS(16, "A");
	EQ(sched_node_end(A), NEVER);
}

TEST_EVERYWHERE(a_period_makes_a_one_shot_repeat_without_end)
{
	OK(sched_node_every_n(A, HERE, 1, 1, 2));
	OK(sched_node_after(A, HERE, 10));
	OK(sched_node_set_period(A, 3));
	EQ(sched_node_runs_left(A), SCHED_RUNS_UNLIMITED);
	WAITS(A, 10, 10);
	for (int i = 0; i < 4; i++)
		PASS(10 + 3 * i, "A");
}

TEST_EVERYWHERE(only_another_period_forgets_the_lateness)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	OK(sched_node_every(A, HERE, 10, 10));
	PASS(25, "A");
	OK(sched_node_set_period(A, 10));
	EQ(sched_node_late(A), 15);
	OK(sched_node_set_period(A, 9));
	EQ(sched_node_late(A), 0);
	EQ(sched_node_missed(A), 0);
	OK(sched_node_then(A, 1));
	EQ(sched_node_end(A), 11);
}

static void back_off(struct sched_node *node)
{
	OK(sched_node_set_period(node, 2 * sched_node_period(node)));
}

TEST_EVERYWHERE(a_period_set_in_the_callback_follows_the_next_wait)
{
	OK(sched_node_every(A, HERE, 10, 10));
	probe_calls(A, back_off);
	PASS(10, "A");
	WAITS(A, 10, 10);
	PASS(20, "A");
	WAITS(A, 20, 20);
}

TEST_EVERYWHERE(runs_can_be_limited_and_unlimited)
{
	OK(sched_node_every(A, HERE, 10, 10));
	OK(sched_node_every_n(B, HERE, 10, 10, 1));
	OK(sched_node_set_runs_left(A, UINT32_MAX - 1));
	EQ(sched_node_runs_left(A), UINT32_MAX - 1);
	OK(sched_node_set_runs_left(A, 2));
	OK(sched_node_set_runs_left(B, SCHED_RUNS_UNLIMITED));
	EQ(sched_node_runs_left(B), SCHED_RUNS_UNLIMITED);
	PASS(10, "AB");
	EQ(sched_node_runs_left(A), 1);
	PASS(20, "AB");
	PASS(30, "B");
}

static void run_once_more(struct sched_node *node)
{
	if (probe_of(node)->runs == 1)
		OK(sched_node_set_runs_left(node, 1));
	else
		REFUSED(sched_node_set_runs_left(node, 1), ENOENT);
}

TEST_EVERYWHERE(the_run_under_way_is_not_among_those_left)
{
	OK(sched_node_every(A, HERE, 10, 10));
	probe_calls(A, run_once_more);
	PASS(10, "A");
	PASS(20, "A");
	PASS(30, "");
}

TEST(a_one_shot_has_one_run)
{
	OK(sched_node_after(A, QUEUE, 10));
	REFUSED(sched_node_set_runs_left(A, SCHED_RUNS_UNLIMITED), EINVAL);
	REFUSED(sched_node_set_runs_left(A, 2), EINVAL);
	OK(sched_node_set_runs_left(A, 1));
	EQ(sched_node_runs_left(A), 1);
	TICK(10, "A");
	NO(sched_node_pending(A));
}

TEST(a_bad_period_is_refused)
{
	OK(sched_node_every(A, QUEUE, 10, 10));
	REFUSED(sched_node_set_period(A, 0), EINVAL);
	REFUSED(sched_node_set_period(A, -1), EINVAL);
	REFUSED(sched_node_set_period(A, BAD), EINVAL);
	REFUSED(sched_node_set_period(B, 0), EINVAL);
}
