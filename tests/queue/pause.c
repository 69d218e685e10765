/* Pausing nodes and owners. */
#include "harness.h"

TEST(a_pause_freezes_the_remaining_time)
{
	OK(sched_node_after(A, QUEUE, 100));
	TICK(25, "");
	OK(sched_node_pause(A));
	TICK(1000, "");
	YES(sched_node_pending(A) && sched_node_paused(A));
	EQ(sched_node_remaining(A), 75);
	EQ(sched_node_elapsed(A), 25);
	EQ(sched_node_end(A), NEVER);
	EQ(sched_queue_count(QUEUE), 1);
	EQ(sched_queue_next(QUEUE), NEVER);
	OK(sched_node_resume(A));
	NO(sched_node_paused(A));
	TICK(1074, "");
	TICK(1075, "A");
}

TEST(pausing_an_idle_node_or_resuming_a_running_one_does_nothing)
{
	OK(sched_node_pause(A));
	NO(sched_node_paused(A) || sched_node_pending(A));
	OK(sched_node_resume(A));
	NO(sched_node_pending(A));
	OK(sched_node_at(A, QUEUE, -5));
	OK(sched_node_resume(A));
	EQ(sched_node_end(A), -5);
	REFUSED(sched_node_pause(NULL), EINVAL);
	REFUSED(sched_node_resume(NULL), EINVAL);
}

TEST(a_pause_keeps_the_arming_order)
{
	probe_arm_row(QUEUE, 3, 10, 0);
	OK(sched_node_pause(B));
	OK(sched_node_pause(A));
	WALKS(QUEUE, "CAB");
	OK(sched_node_resume(B));
	OK(sched_node_resume(A));
	TICK(10, "ABC");
}

TEST(a_pause_clamps_an_overdue_wait_and_keeps_an_endless_one)
{
	TICK(50, "");
	OK(sched_node_at(A, QUEUE, 20));
	OK(sched_node_at(B, QUEUE, NEVER));
	OK(sched_node_at(C, QUEUE, NEVER - 1));
	for (int i = 0; i < 3; i++)
		OK(sched_node_set_owner(NODE(i), OWNER));
	OK(sched_owner_pause(OWNER));
	EQ(sched_node_remaining(A), 0);
	EQ(sched_node_remaining(B), NEVER);
	TICK(60, "");
	OK(sched_owner_resume(OWNER));
	EQ(sched_node_end(A), 60);
	TICK(NEVER, "A");
}

TEST(cancel_and_arming_end_a_pause)
{
	probe_arm_row(QUEUE, 2, 10, 0);
	OK(sched_node_pause(A));
	OK(sched_node_pause(B));
	GIVES(sched_node_cancel(A), true);
	NO(sched_node_paused(A));
	EQ(sched_node_end(A), NEVER);
	probe_arm_row(QUEUE, 2, 20, 0);
	TICK(20, "AB");
}

TEST(a_pause_freezes_the_ticks_left)
{
	OK(sched_node_each_tick(A, QUEUE));
	OK(sched_node_after_ticks(B, QUEUE, 3));
	OK(sched_node_each_tick(C, QUEUE));
	TICK(10, "AC");
	OK(sched_node_pause(A));
	OK(sched_node_pause(B));
	for (int i = 0; i < 3; i++)
		TICK(20, "C");
	EQ(sched_node_ticks_left(B), 2);
	NO(sched_node_remaining(B) || sched_node_elapsed(B));
	EQ(sched_node_end(B), NEVER);
	OK(sched_node_resume(B));
	OK(sched_node_resume(A));
	TICK(30, "AC");
	TICK(30, "ABC");
}

static void blink_b(struct sched_node *node)
{
	NO(sched_node_pending(node));
	OK(sched_node_pause(B));
	EQ(sched_node_ticks_left(B), 1);
	OK(sched_node_resume(B));
}

TEST(a_tick_node_resumed_in_a_tick_waits_for_the_next)
{
	probe_calls(A, blink_b);
	OK(sched_node_next_tick(A, QUEUE));
	OK(sched_node_each_tick(B, QUEUE));
	TICK(1, "A");
	TICK(2, "B");
}

static void pause_self(struct sched_node *node)
{
	OK(sched_node_pause(node));
}

TEST(a_periodic_node_may_pause_itself)
{
	probe_calls(A, pause_self);
	OK(sched_node_every(A, QUEUE, 10, 100));
	TICK(30, "A");
	TICK(1000, "");
	EQ(sched_node_period(A), 100);
	EQ(sched_node_late(A), 20);
	OK(sched_node_resume(A));
	TICK(1079, "");
	TICK(1080, "A");
}

TEST(the_pauses_of_an_owner_are_counted)
{
	OK(sched_owner_after(OWNER, A, QUEUE, 10));
	OK(sched_owner_resume(OWNER));
	NO(sched_owner_paused(OWNER));
	OK(sched_owner_pause(OWNER));
	TICK(5, "");
	OK(sched_owner_pause(OWNER));
	OK(sched_owner_resume(OWNER));
	YES(sched_owner_paused(OWNER) && sched_node_paused(A));
	TICK(100, "");
	OK(sched_owner_resume(OWNER));
	NO(sched_owner_paused(OWNER) || sched_node_paused(A));
	TICK(109, "");
	TICK(110, "A");
}

TEST(the_count_of_pauses_does_not_wrap)
{
	OWNER->pauses = UINT32_MAX - 1; /* four billion calls would take too long */
	OK(sched_owner_pause(OWNER));
	REFUSED(sched_owner_pause(OWNER), ERANGE);
}

TEST(the_pauses_of_a_node_and_of_its_owner_are_independent)
{
	for (int i = 0; i < 3; i++)
		OK(sched_owner_after(OWNER, NODE(i), QUEUE, 10));
	OK(sched_node_pause(A));
	OK(sched_node_pause(C));
	TICK(3, "");
	OK(sched_owner_pause(OWNER));
	OK(sched_node_pause(B));
	OK(sched_node_resume(C));
	TICK(100, "");
	OK(sched_owner_resume(OWNER));
	TICK(109, "");
	TICK(110, "C");
	EQ(sched_node_remaining(A), 10);
	EQ(sched_node_remaining(B), 7);
}

TEST(a_node_armed_under_a_paused_owner_starts_paused)
{
	TICK(50, "");
	OK(sched_owner_pause(OWNER));
	GIVES(sched_owner_cancel(OWNER), 0);
	for (int i = 0; i < 4; i++)
		OK(sched_node_set_owner(NODE(i), OWNER));
	NO(sched_node_paused(A));
	OK(sched_node_after(A, QUEUE, 10));
	OK(sched_node_at(B, QUEUE, 55));
	OK(sched_node_at(C, QUEUE, 0));
	OK(sched_node_after_ticks(D, QUEUE, 2));
	TICK(100, "");
	OK(sched_owner_resume(OWNER));
	TICK(104, "C");
	TICK(109, "DB");
	TICK(110, "A");
}

TEST(a_node_follows_the_pause_of_its_new_owner)
{
	probe_arm_row(QUEUE, 2, 10, 0);
	OK(sched_owner_pause(OWNER));
	OK(sched_node_pause(B));
	for (int i = 0; i < 2; i++)
		OK(sched_node_set_owner(NODE(i), OWNER));
	TICK(100, "");
	for (int i = 0; i < 2; i++)
		OK(sched_node_set_owner(NODE(i), RIVAL));
	TICK(109, "");
	TICK(110, "A");
	YES(sched_node_paused(B));
}

TEST(a_pause_freezes_the_time_of_the_clock_of_the_node)
{
	world_nest(ZONE, GAME, 0.5);
	OK(sched_node_after(A, &ZONE->update, 100));
	FRAME(50, "");
	sched_loop_set_enabled(LOOP, false);
	OK(sched_node_pause(A));
	FRAME(1000, "");
	OK(sched_node_resume(A));
	sched_loop_set_enabled(LOOP, true);
	FRAME(149, "");
	FRAME(1, "A");
}
