/* Carrying a wait to another queue. */
#include "harness.h"

TEST_EVERYWHERE(a_wait_leaves_and_returns_with_its_progress)
{
	EQ(sched_queue_tick(OTHER, 1000), 0);
	OK(sched_node_every(A, HERE, 100, 7));
	OK(sched_node_set_owner(A, OWNER));
	PASS(40, "");
	OK(sched_node_set_queue(A, OTHER));
	EQ_PTR(sched_node_queue(A), OTHER);
	EQ(sched_node_end(A), 1060);
	WAITS(A, 100, 60);
	PASS(500, "");
	RUNS(sched_queue_tick(OTHER, 1010), "");
	OK(sched_node_set_queue(A, HERE));
	EQ(sched_queue_count(OTHER), 0);
	EQ(sched_owner_count(OWNER), 1);
	WAITS(A, 100, 50);
	PASS(549, "");
	PASS(550, "A");
	WAITS(A, 7, 7);
}

TEST_EVERYWHERE(a_carried_node_goes_to_the_back)
{
	OK(sched_node_after(D, OTHER, 10));
	probe_arm_row(HERE, 3, 10, 0);
	OK(sched_node_set_queue(D, HERE));
	OK(sched_node_set_queue(A, HERE));
	PASS(10, "BCDA");
}

TEST_EVERYWHERE(lateness_and_owed_periods_are_carried)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_CATCH_UP));
	OK(sched_node_every(A, OTHER, 100, 10));
	RUNS(sched_queue_tick(OTHER, 50), "");
	OK(sched_node_set_duration(A, 27));
	PASS(200, "");
	OK(sched_node_set_queue(A, HERE));
	EQ(sched_node_end(A), 177);
	PASS(200, "AAA");
	WAITS(A, 10, 7);
}

TEST_EVERYWHERE(a_paused_node_arrives_paused)
{
	OK(sched_node_after(A, OTHER, 10));
	RUNS(sched_queue_tick(OTHER, 4), "");
	OK(sched_node_pause(A));
	OK(sched_node_set_queue(A, HERE));
	PASS(100, "");
	WAITS(A, 10, 6);
	OK(sched_node_resume(A));
	PASS(105, "");
	PASS(106, "A");
}

TEST_EVERYWHERE(a_tick_node_keeps_its_ticks_left)
{
	OK(sched_node_after_ticks(A, OTHER, 4));
	OK(sched_node_after_ticks(B, OTHER, 4));
	OK(sched_node_each_tick(C, OTHER));
	RUNS(sched_queue_tick(OTHER, 0), "C");
	RUNS(sched_queue_tick(OTHER, 0), "C");
	OK(sched_node_pause(B));
	PASS(0, "");
	for (int i = 0; i < 3; i++)
		OK(sched_node_set_queue(NODE(i), HERE));
	EQ(sched_node_ticks_left(A), 2);
	EQ_REAL(sched_node_progress(A), 0.5);
	PASS(0, "C");
	OK(sched_node_resume(B));
	PASS(0, "AC");
	PASS(0, "BC");
}

TEST(a_carried_end_saturates)
{
	sched_queue_init(OTHER, 10);
	OK(sched_node_after(A, QUEUE, NEVER - 11));
	OK(sched_node_after(B, QUEUE, NEVER - 9));
	OK(sched_node_after(C, OTHER, NEVER));
	OK(sched_node_at(D, OTHER, BAD + 1));
	OK(sched_node_set_queue(A, OTHER));
	OK(sched_node_set_queue(B, OTHER));
	OK(sched_node_set_queue(C, QUEUE));
	OK(sched_node_set_queue(D, QUEUE));
	EQ(sched_node_end(A), NEVER - 1);
	EQ(sched_node_end(B), NEVER);
	EQ(sched_node_end(C), NEVER);
	EQ(sched_node_end(D), BAD + 1);
}

TEST(a_wait_goes_to_any_clock_phase_or_loop)
{
	world_nest(HERO, REAL, 2);
	OK(sched_node_after(A, &GAME->fixed, 100));
	OK(sched_node_set_queue(A, &HERO->update));
	EQ(world_loop_stats(SCHED_FIXED).pending, 0);
	EQ(world_loop_stats(SCHED_UPDATE).pending, 1);
	FRAME(10, "");
	OK(sched_node_set_queue(A, &SPARE->game.update));
	EQ(sched_loop_count(LOOP), 0);
	RUNS(sched_loop_frame(SPARE, 79), "");
	RUNS(sched_loop_frame(SPARE, 1), "A");
}

static void leave(struct sched_node *node)
{
	OK(sched_node_set_queue(node, OTHER));
	OK(sched_node_set_queue(B, OTHER));
}

TEST_EVERYWHERE(a_callback_may_carry_off_itself_and_what_is_due)
{
	OK(sched_node_every(A, HERE, 10, 10));
	OK(sched_node_after(B, HERE, 11));
	OK(sched_node_after(C, HERE, 11));
	probe_calls(A, leave);
	PASS(13, "AC");
	EQ(sched_node_end(A), 7);
	RUNS(sched_queue_tick(OTHER, 0), "B");
	EQ(probe_of(B)->late, 2);
}

static void fetch_b(struct sched_node *node)
{
	OK(sched_node_set_queue(B, sched_node_queue(node)));
}

TEST_EVERYWHERE(a_node_that_arrives_due_counts_in_a_chain)
{
	probe_calls(A, fetch_b);
	OK(sched_node_after(A, HERE, 0));
	OK(sched_node_after(B, OTHER, 0));
	PASS(0, "AB");
	stage_set_chain_limit(0);
	OK(sched_node_after(A, HERE, 0));
	OK(sched_node_after(B, OTHER, 0));
	PASS(0, "A");
	PASS(0, "B");
}

TEST(a_queue_that_cannot_be_armed_on_is_refused)
{
	struct sched_queue blank = { 0 };
	struct sched_clock clock_copy;
	struct sched_node copy;

	world_nest(ZONE, GAME, 1);
	clock_copy = *ZONE;
	OK(sched_node_after(A, QUEUE, 10));
	copy = *A;
	REFUSED(sched_node_set_queue(NULL, QUEUE), EINVAL);
	REFUSED(sched_node_set_queue(B, NULL), EINVAL);
	REFUSED(sched_node_set_queue(&copy, QUEUE), EFAULT);
	REFUSED(sched_node_set_queue(B, &blank), ENOENT);
	REFUSED(sched_node_set_queue(A, &blank), EINVAL);
	REFUSED(sched_node_set_queue(A, &clock_copy.update), EFAULT);
	sched_clock_fini(ZONE);
	REFUSED(sched_node_set_queue(A, &ZONE->update), EINVAL);
}

TEST(a_loop_that_is_full_or_disabled_takes_nothing_in)
{
	OK(sched_node_after(A, QUEUE, 10));
	OK(sched_node_after(B, &GAME->update, 10));
	OK(sched_loop_set_limit(LOOP, 1));
	REFUSED(sched_node_set_queue(A, &GAME->update), ENOSPC);
	OK(sched_node_set_queue(B, &REAL->update));
	sched_loop_set_enabled(LOOP, false);
	REFUSED(sched_node_set_queue(A, &GAME->fixed), EPERM);
	REFUSED(sched_node_set_queue(B, &GAME->update), EPERM);
	OK(sched_node_set_queue(B, QUEUE));
}
