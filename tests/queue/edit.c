/* What all the edits of a pending node have in common. */
#include "harness.h"

/* Each is an edit that leaves a wait of 10, with a period of 10 and 3 runs, as it is. */
static int set_duration(struct sched_node *node)
{
	return sched_node_set_duration(node, 10);
}

static int stretch(struct sched_node *node)
{
	return sched_node_stretch(node, 1);
}

static int set_period(struct sched_node *node)
{
	return sched_node_set_period(node, 10);
}

static int set_runs_left(struct sched_node *node)
{
	return sched_node_set_runs_left(node, 3);
}

static int (*const edits[])(struct sched_node *) = { set_duration, stretch, set_period,
						     set_runs_left };

/* These make real changes, and then undo them. */
static void edit_in_every_way(struct sched_node *node)
{
	OK(sched_node_set_duration(node, 30));
	OK(sched_node_stretch(node, 2));
	OK(sched_node_stretch(node, 0.5));
	OK(sched_owner_delay(OWNER, 5));
	OK(sched_node_set_period(node, 7));
	OK(sched_node_set_runs_left(node, 9));
	for (size_t i = 0; i < COUNT_OF(edits); i++)
		OK(edits[i](node));
}

static void arm_between_two(struct sched_queue *queue)
{
	for (int i = 0; i < 3; i++) {
		OK(sched_node_set_priority(NODE(i), -5));
		OK(sched_node_every_n(NODE(i), queue, 10, 10, 3));
	}
	OK(sched_node_set_owner(B, OWNER));
}

TEST_EVERYWHERE(an_edit_keeps_the_owner_priority_and_place)
{
	arm_between_two(HERE);
	PASS(4, "");
	edit_in_every_way(B);
	WAITS(B, 10, 6);
	EQ_PTR(sched_node_owner(B), OWNER);
	EQ(sched_owner_count(OWNER), 1);
	EQ(sched_node_priority(B), -5);
	PASS(10, "ABC");
}

TEST_EVERYWHERE(an_edit_keeps_both_kinds_of_pause)
{
	arm_between_two(HERE);
	OK(sched_node_pause(B));
	OK(sched_owner_pause(OWNER));
	edit_in_every_way(B);
	OK(sched_owner_resume(OWNER));
	YES(sched_node_paused(B));
	OK(sched_owner_pause(OWNER));
	OK(sched_node_resume(B));
	edit_in_every_way(B);
	YES(sched_node_paused(B));
	OK(sched_owner_resume(OWNER));
	PASS(10, "ABC");
}

TEST_EVERYWHERE(an_edit_keeps_the_runs_left)
{
	OK(sched_node_every_n(A, HERE, 10, 10, 3));
	OK(sched_node_set_owner(A, OWNER));
	OK(sched_node_set_duration(A, 30));
	OK(sched_node_stretch(A, 2));
	OK(sched_owner_delay(OWNER, 1));
	OK(sched_node_set_queue(A, OTHER));
	EQ(sched_node_runs_left(A), 3);
	EQ(sched_node_period(A), 20);
}

static void edit_b(struct sched_node *node)
{
	(void)node;
	edit_in_every_way(B);
}

TEST_EVERYWHERE(a_callback_may_edit_a_node_that_is_due_after_it)
{
	arm_between_two(HERE);
	probe_calls(A, edit_b);
	PASS(10, "ABC");
}

TEST(edits_work_in_a_loop_that_is_disabled_or_full)
{
	arm_between_two(&GAME->update);
	OK(sched_loop_set_limit(LOOP, 1));
	edit_in_every_way(B);
	sched_loop_set_enabled(LOOP, false);
	edit_in_every_way(B);
	OK(sched_node_set_priority(C, -6));
	EQ(world_loop_stats(SCHED_UPDATE).refusals, 0);
	sched_loop_set_enabled(LOOP, true);
	FRAME(10, "CAB");
}

TEST(an_edit_counts_from_the_reading_of_a_source)
{
	OK(sched_queue_set_source(QUEUE, ENGINE));
	probe_arm_row(QUEUE, 4, 100, 0);
	test_world.engine.now = 40;
	OK(sched_node_stretch(A, 0.5));
	EQ(sched_node_end(A), 70);
	test_world.engine.now = 50;
	OK(sched_node_set_queue(B, OTHER));
	EQ(sched_node_end(B), 50);
	test_world.engine.now = 60;
	OK(sched_node_set_queue(B, QUEUE));
	EQ(sched_node_end(B), 110);
	test_world.engine.now = 70;
	RUNS(sched_node_run(C), "C");
	EQ(sched_node_end(C), 70);
	test_world.engine.now = 0;
	OK(sched_node_stretch(D, 2));
	EQ(sched_node_end(D), 130);
}

TEST_EVERYWHERE(a_new_wait_is_traced_as_an_arming)
{
	arm_between_two(HERE);
	watch_world();
	OK(sched_node_set_duration(A, 20));
	OK(sched_node_stretch(C, 2));
	OK(sched_owner_delay(OWNER, 1));
	OK(sched_node_set_queue(A, &GAME->fixed));
	TRACED("+A+C+B+A");
	OK(sched_node_set_period(B, 5));
	OK(sched_node_set_runs_left(B, 5));
	OK(sched_node_set_priority(B, 5));
	REFUSED(sched_node_set_duration(B, BAD), EINVAL);
	TRACED("");
}

static void end_next_wait(struct sched_node *node)
{
	OK(sched_node_set_duration(node, 0));
}

TEST_EVERYWHERE(an_edit_that_makes_a_node_due_counts_in_a_chain)
{
	stage_set_chain_limit(3);
	OK(sched_node_every(A, HERE, 10, 10));
	probe_calls(A, end_next_wait);
	PASS(10, "AAA");
	EQ(stage_stats().cuts, 1);
	stage_set_chain_limit(0);
	PASS(10, "A");
}

static void touch_b(struct sched_node *node)
{
	(void)node;
	for (size_t i = 0; i < COUNT_OF(edits); i++)
		OK(edits[i](B));
	OK(sched_owner_delay(OWNER, 0));
}

TEST_EVERYWHERE(an_edit_that_leaves_the_remaining_time_starts_no_chain)
{
	stage_set_chain_limit(0);
	arm_between_two(HERE);
	probe_calls(A, touch_b);
	PASS(10, "ABC");
}

static void expect_refusals(struct sched_node *node, int error)
{
	for (size_t i = 0; i < COUNT_OF(edits); i++)
		REFUSED(edits[i](node), error);
}

static void expect_idle(struct sched_node *node)
{
	expect_refusals(node, ENOENT);
	REFUSED(sched_node_set_queue(node, OTHER), ENOENT);
	REFUSED(sched_node_run(node), ENOENT);
}

TEST_EVERYWHERE(an_idle_node_has_no_wait_to_edit)
{
	expect_idle(A);
	OK(sched_node_after(A, HERE, 1));
	probe_calls(A, expect_idle);
	PASS(1, "A");
	OK(sched_node_each_tick(A, HERE));
	YES(sched_node_cancel(A));
	expect_idle(A);
}

TEST(null_a_copy_and_a_tick_node_are_refused)
{
	struct sched_node copy;

	OK(sched_node_every(A, QUEUE, 10, 10));
	copy = *A;
	expect_refusals(NULL, EINVAL);
	expect_refusals(&copy, EFAULT);
	REFUSED(sched_node_set_duration(&copy, BAD), EINVAL);
	EQ(sched_node_duration(&copy), 0);
	OK(sched_node_each_tick(A, QUEUE));
	expect_refusals(A, EINVAL);
	OK(sched_node_after_ticks(A, QUEUE, 3));
	expect_refusals(A, EINVAL);
	OK(sched_node_pause(A));
	expect_refusals(A, EINVAL);
	REFUSED(sched_node_set_runs_left(A, 1), EINVAL);
}
