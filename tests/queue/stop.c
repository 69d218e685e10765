/* Ending a pass early. */
#include "harness.h"

static void stop(struct sched_node *node)
{
	OK(sched_queue_stop(sched_node_queue(node)));
}

TEST_EVERYWHERE(what_is_still_due_runs_late_in_the_next_pass)
{
	probe_arm_row(HERE, 4, 10, 0);
	probe_calls(B, stop);
	PASS(10, "AB");
	EQ(stage_stats().backlog, 2);
	EQ(stage_stats().overruns, 0);
	OK(sched_node_after(E, HERE, 0));
	PASS(13, "CDE");
	EQ(probe_of(C)->late, 3);
}

TEST_EVERYWHERE(a_tick_node_may_stop_the_other_tick_nodes)
{
	OK(sched_node_next_tick(A, HERE));
	OK(sched_node_next_tick(B, HERE));
	OK(sched_node_after(C, HERE, 0));
	probe_calls(A, stop);
	PASS(0, "A");
	PASS(0, "BC");
}

static void stop_twice_and_arm(struct sched_node *node)
{
	stop(node);
	stop(node);
	OK(sched_node_after(B, HERE, 0));
	REFUSED(stage_pass(0), EBUSY);
}

TEST_EVERYWHERE(a_stopped_pass_lasts_until_the_callback_returns)
{
	OK(sched_node_after(A, HERE, 0));
	probe_calls(A, stop_twice_and_arm);
	PASS(0, "A");
	PASS(0, "B");
}

TEST_EVERYWHERE(what_was_cut_comes_back_after_a_stop)
{
	stage_set_chain_limit(2);
	probe_arm_row(HERE, 3, 5, 1);
	probe_calls(A, arm_in_place);
	probe_calls(B, stop);
	PASS(10, "AAB");
	PASS(10, "AAC");
}

static void stop_hero(struct sched_node *node)
{
	(void)node;
	REFUSED(sched_queue_stop(&HERO->update), ENOENT);
	REFUSED(sched_queue_stop(QUEUE), ENOENT);
	OK(sched_queue_stop(&HERO->fixed));
}

TEST(any_clocks_queue_ends_the_pass_and_the_frame_goes_on)
{
	world_nest(HERO, GAME, 1);
	probe_arm_row(&REAL->fixed, 2, 0, 0);
	OK(sched_node_after(C, &GAME->fixed, 1));
	OK(sched_node_after(D, &GAME->update, 1));
	probe_calls(A, stop_hero);
	probe_calls(B, stop_hero);
	FRAME(2 * STEP, "ABD");
	FRAME(STEP, "C");
	EQ(probe_of(C)->now, 3 * STEP);
}

static void find_no_pass(struct sched_node *node)
{
	REFUSED(sched_queue_stop(sched_node_queue(node)), ENOENT);
}

TEST_EVERYWHERE(an_immediate_run_is_no_pass)
{
	probe_arm_row(HERE, 2, 10, 0);
	find_no_pass(A);
	probe_calls(A, find_no_pass);
	RUNS(sched_node_run(A), "A");
	PASS(10, "B");
}

TEST(a_bad_queue_is_refused)
{
	struct sched_queue blank = { 0 };
	struct sched_clock copy;

	world_nest(ZONE, GAME, 1);
	copy = *ZONE;
	REFUSED(sched_queue_stop(NULL), EINVAL);
	REFUSED(sched_queue_stop(&blank), EINVAL);
	REFUSED(sched_queue_stop(&copy.update), EFAULT);
	sched_clock_fini(ZONE);
	REFUSED(sched_queue_stop(&ZONE->update), EINVAL);
}
