/* Running a pending node ahead of its time. */
#include "harness.h"

static void expect_idle(struct sched_node *node)
{
	NO(sched_node_pending(node));
}

TEST_EVERYWHERE(a_one_shot_is_idle_and_has_fallen_due_now)
{
	OK(sched_owner_after(OWNER, A, HERE, 100));
	probe_calls(A, expect_idle);
	PASS(40, "");
	watch_world();
	RUNS(sched_node_run(A), "A");
	TRACED("(A)");
	EQ(probe_of(A)->late, 0);
	EQ(sched_node_end(A), 40);
	EQ(sched_owner_count(OWNER), 0);
	EQ(stage_stats().runs, 1);
	OK(sched_node_then(A, 5));
	WAITS(A, 5, 5);
}

TEST_EVERYWHERE(an_overdue_node_keeps_its_end_and_is_not_late)
{
	PASS(40, "");
	OK(sched_node_at(A, HERE, 39));
	RUNS(sched_node_run(A), "A");
	EQ(probe_of(A)->late, 0);
	EQ(stage_stats().worst_late, 0);
	OK(sched_node_then(A, 5));
	WAITS(A, 5, 4);
}

TEST_EVERYWHERE(a_paused_one_shot_runs_too)
{
	OK(sched_node_after(A, HERE, 10));
	OK(sched_node_pause(A));
	PASS(40, "");
	RUNS(sched_node_run(A), "A");
	OK(sched_node_then(A, 5));
	PASS(44, "");
	PASS(45, "A");
}

TEST_EVERYWHERE(a_repeater_keeps_its_wait_and_place_and_spends_a_run)
{
	OK(sched_node_every_n(A, HERE, 30, 10, 4));
	OK(sched_node_after(B, HERE, 30));
	PASS(12, "");
	RUNS(sched_node_run(A), "A");
	WAITS(A, 30, 18);
	EQ(sched_node_runs_left(A), 3);
	PASS(33, "AB");
	RUNS(sched_node_run(A), "A");
	EQ(probe_of(A)->late, 0);
	WAITS(A, 10, 7);
	probe_calls(A, expect_idle);
	RUNS(sched_node_run(A), "A");
	EQ(sched_node_end(A), 33);
	PASS(100, "");
}

TEST_EVERYWHERE(a_repeater_keeps_its_pauses)
{
	OK(sched_node_every(A, HERE, 10, 10));
	OK(sched_node_set_owner(A, OWNER));
	OK(sched_owner_pause(OWNER));
	OK(sched_node_pause(A));
	RUNS(sched_node_run(A), "A");
	EQ(sched_node_runs_left(A), SCHED_RUNS_UNLIMITED);
	OK(sched_owner_resume(OWNER));
	PASS(100, "");
	WAITS(A, 10, 10);
}

TEST_EVERYWHERE(a_count_of_ticks_ends_and_each_tick_goes_on)
{
	OK(sched_node_after_ticks(A, HERE, 2));
	OK(sched_node_each_tick(B, HERE));
	OK(sched_node_each_tick(C, HERE));
	probe_calls(A, expect_idle);
	RUNS(sched_node_run(A), "A");
	RUNS(sched_node_run(B), "B");
	REFUSED(sched_node_then(A, 1), ENOENT);
	PASS(0, "BC");
	PASS(0, "BC");
}

TEST_EVERYWHERE(a_dead_owners_node_is_cancelled)
{
	sched_owner_init(OWNER, never_alive);
	OK(sched_owner_after(OWNER, A, HERE, 10));
	OK(sched_node_every(B, HERE, 10, 10));
	OK(sched_node_set_owner(B, OWNER));
	watch_world();
	RUNS(sched_node_run(B), "");
	TRACED("-B");
	RUNS(sched_node_run(A), "");
	EQ(sched_owner_count(OWNER), 0);
	EQ(stage_stats().skips, 2);
	EQ(stage_stats().runs, 0);
}

static void run_c(struct sched_node *node)
{
	(void)node;
	GIVES(sched_node_run(C), 1);
}

TEST_EVERYWHERE(a_run_inside_a_pass_costs_no_budget)
{
	stage_set_budget(2);
	probe_arm_row(HERE, 4, 10, 0);
	probe_calls(A, run_c);
	watch_world();
	EQ(stage_pass(10), 2);
	TRACED("(A(C))(B)");
	EQ(stage_stats().runs, 3);
	PASS(10, "D");
}

TEST_EVERYWHERE(a_callback_may_free_its_node_or_be_missing)
{
	struct sched_node *node = heap_node(heap_node_free);

	OK(sched_node_every(node, HERE, 10, 10));
	GIVES(sched_node_run(node), 1);
	sched_node_init(A, NULL);
	OK(sched_node_after(A, HERE, 10));
	GIVES(sched_node_run(A), 1);
	PASS(10, "");
}

static void recurse(struct sched_node *node)
{
	if (probe_of(node)->runs % 100)
		EQ(sched_node_run(node), 1);
	else
		REFUSED(sched_node_run(node), ELOOP);
}

TEST_EVERYWHERE(runs_nest_100_deep)
{
	OK(sched_node_every(A, HERE, 10, 10));
	probe_calls(A, recurse);
	EQ(sched_node_run(A), 1);
	EQ(probe_of(A)->runs, 100);
	EQ(sched_node_run(A), 1);
	EQ(probe_of(A)->runs, 200);
}

TEST(null_a_copy_and_a_disabled_loop_are_refused)
{
	struct sched_node copy;

	probe_arm_row(&GAME->update, 2, 10, 0);
	copy = *A;
	REFUSED(sched_node_run(NULL), EINVAL);
	REFUSED(sched_node_run(&copy), EFAULT);
	OK(sched_loop_set_limit(LOOP, 1));
	RUNS(sched_node_run(B), "B");
	sched_loop_set_enabled(LOOP, false);
	REFUSED(sched_node_run(A), EPERM);
	REFUSED(sched_node_run(B), ENOENT);
}
