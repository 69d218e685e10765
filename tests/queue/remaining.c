/* Remaining time, progress, and the calls that adjust a wait. */
#include "harness.h"

#define BAR(node, remaining, elapsed, progress)                                                    \
	(EQ(sched_node_remaining(node), remaining), EQ(sched_node_elapsed(node), elapsed),         \
	 EQ_REAL(sched_node_progress(node), progress))

TEST(progress_runs_from_zero_to_one)
{
	TICK(1000, "");
	OK(sched_node_after(A, QUEUE, 100));
	OK(sched_node_at(B, QUEUE, 1200));
	BAR(A, 100, 0, 0);
	TICK(1025, "");
	BAR(A, 75, 25, 0.25);
	BAR(B, 175, 25, 0.125);
	TICK(1100, "A");
	BAR(A, 0, 0, 1);
}

TEST(an_empty_wait_is_complete_and_an_endless_one_has_not_begun)
{
	TICK(10, "");
	OK(sched_node_after(A, QUEUE, -5));
	OK(sched_node_at(B, QUEUE, 3));
	OK(sched_node_after(C, QUEUE, NEVER - 5));
	BAR(A, 0, 0, 1);
	BAR(B, 0, 0, 1);
	TICK(1000, "BA");
	BAR(C, NEVER, 0, 0);
}

TEST(an_overdue_node_has_nothing_remaining)
{
	OK(sched_node_after(A, &REAL->update, 100));
	OK(sched_loop_advance(LOOP, 150));
	BAR(A, 0, 100, 1);
}

TEST(a_periodic_bar_spans_the_first_delay_and_then_the_period)
{
	OK(sched_node_every(A, QUEUE, 40, 100));
	TICK(10, "");
	BAR(A, 30, 10, 0.25);
	TICK(90, "A");
	BAR(A, 50, 50, 0.5);
}

TEST(set_remaining_moves_the_end_and_keeps_the_span)
{
	OK(sched_node_after(A, QUEUE, 100));
	TICK(10, "");
	OK(sched_node_set_remaining(A, 25));
	BAR(A, 25, 75, 0.75);
	OK(sched_node_set_remaining(A, NEVER));
	BAR(A, NEVER, 0, 0);
	OK(sched_node_set_remaining(A, 101));
	BAR(A, 101, 0, 0);
	TICK(110, "");
	TICK(111, "A");
}

TEST(set_remaining_gives_a_new_place_and_takes_negative_as_zero)
{
	probe_arm_row(QUEUE, 3, 10, 0);
	TICK(5, "");
	OK(sched_node_set_remaining(A, 5));
	OK(sched_node_set_remaining(C, -1));
	EQ(sched_node_end(C), 5);
	TICK(10, "CBA");
}

TEST(set_remaining_keeps_the_period_and_the_run_count)
{
	OK(sched_node_every_n(A, QUEUE, 10, 100, 3));
	TICK(12, "A");
	OK(sched_node_set_remaining(A, 25));
	BAR(A, 25, 75, 0.75);
	EQ(sched_node_runs_left(A), 2);
	TICK(37, "A");
	EQ(sched_node_end(A), 137);
}

TEST(set_remaining_keeps_a_pause)
{
	probe_arm_row(QUEUE, 2, 100, 0);
	OK(sched_node_pause(A));
	OK(sched_node_pause(B));
	TICK(50, "");
	OK(sched_node_set_remaining(A, 25));
	OK(sched_node_set_remaining(B, -1));
	TICK(500, "");
	BAR(A, 25, 75, 0.75);
	BAR(B, 0, 100, 1);
	OK(sched_node_resume(A));
	EQ(sched_node_end(A), 525);
}

TEST(set_remaining_needs_a_pending_timed_node)
{
	OK(sched_node_after(A, &GAME->update, 10));
	OK(sched_node_each_tick(B, &GAME->update));
	sched_loop_set_enabled(LOOP, false);
	REFUSED(sched_node_set_remaining(NULL, 1), EINVAL);
	REFUSED(sched_node_set_remaining(C, BAD), EINVAL);
	REFUSED(sched_node_set_remaining(C, 1), ENOENT);
	REFUSED(sched_node_set_remaining(B, 1), EINVAL);
	REFUSED(sched_node_set_remaining(A, 1), EPERM);
}

TEST(a_conditional_arming_arms_an_idle_node)
{
	GIVES(sched_node_after_if_earlier(A, QUEUE, 20), 1);
	GIVES(sched_node_after_if_later(B, QUEUE, -1), 1);
	TICK(19, "B");
	TICK(20, "A");
}

TEST(a_conditional_arming_keeps_an_equal_end_and_its_place)
{
	probe_arm_row(QUEUE, 2, 100, 0);
	TICK(40, "");
	GIVES(sched_node_after_if_earlier(A, QUEUE, 60), 0);
	GIVES(sched_node_after_if_earlier(A, QUEUE, 61), 0);
	GIVES(sched_node_after_if_later(A, QUEUE, 60), 0);
	GIVES(sched_node_after_if_later(A, QUEUE, 59), 0);
	TICK(99, "");
	TICK(100, "AB");
}

TEST(a_conditional_arming_makes_a_one_shot)
{
	OK(sched_node_every(A, QUEUE, 100, 5));
	OK(sched_node_every(B, QUEUE, 100, 5));
	TICK(40, "");
	GIVES(sched_node_after_if_earlier(A, QUEUE, 59), 1);
	GIVES(sched_node_after_if_later(B, QUEUE, 61), 1);
	TICK(100, "A");
	TICK(101, "B");
	EQ(sched_queue_count(QUEUE), 0);
}

TEST(a_conditional_arming_compares_with_what_a_pause_froze)
{
	OK(sched_node_after(A, QUEUE, 100));
	OK(sched_node_pause(A));
	TICK(500, "");
	GIVES(sched_node_after_if_earlier(A, QUEUE, 100), 0);
	GIVES(sched_node_after_if_later(A, QUEUE, 100), 0);
	YES(sched_node_paused(A));
	GIVES(sched_node_after_if_earlier(A, QUEUE, 99), 1);
	EQ(sched_node_end(A), 599);
}

TEST(a_conditional_arming_compares_ends_and_not_delays)
{
	TICK(10, "");
	OK(sched_node_at(A, QUEUE, 5));
	OK(sched_node_at(B, QUEUE, NEVER));
	GIVES(sched_node_after_if_earlier(A, QUEUE, -100), 0);
	GIVES(sched_node_after_if_later(A, QUEUE, -100), 1);
	GIVES(sched_node_after_if_earlier(B, QUEUE, NEVER - 10), 0);
	GIVES(sched_node_after_if_earlier(B, QUEUE, NEVER - 11), 1);
}

TEST(a_conditional_arming_refuses_what_it_cannot_compare)
{
	OK(sched_node_after(A, OTHER, 10));
	OK(sched_node_next_tick(B, QUEUE));
	for (int i = 0; i < 2; i++) {
		REFUSED(sched_node_after_if_earlier(NODE(i), QUEUE, 1), EINVAL);
		REFUSED(sched_node_after_if_later(NODE(i), QUEUE, 99), EINVAL);
	}
}

TEST(the_new_time_counts_from_a_fresh_reading_of_the_source)
{
	OK(sched_queue_set_source(QUEUE, ENGINE));
	OK(sched_node_after(A, QUEUE, 100));
	test_world.engine.now = 30;
	OK(sched_node_set_remaining(A, 50));
	EQ(sched_node_end(A), 80);
}

static void leave_b_no_time(struct sched_node *node)
{
	(void)node;
	OK(sched_node_set_remaining(B, 0));
}

TEST(it_is_a_link_in_a_chain_even_if_the_time_left_stays_the_same)
{
	OK(sched_queue_set_chain_limit(QUEUE, 0));
	probe_arm_row(QUEUE, 2, 10, 0);
	probe_calls(A, leave_b_no_time);
	TICK(10, "A");
	TICK(10, "B");
}
