/* The length of the wait under way, for a node and for an owner. */
#include "harness.h"

TEST_EVERYWHERE(the_duration_is_that_of_the_wait_under_way)
{
	EQ(sched_node_duration(NULL), 0);
	EQ(sched_node_duration(A), 0);
	OK(sched_node_after(A, HERE, 7));
	OK(sched_node_every(B, HERE, 3, 20));
	OK(sched_node_after_ticks(C, HERE, 9));
	WAITS(A, 7, 7);
	WAITS(B, 3, 3);
	EQ(sched_node_duration(C), 0);
	PASS(10, "BA");
	EQ(sched_node_duration(A), 0);
	WAITS(B, 20, 13);
	OK(sched_node_at(A, HERE, 25));
	WAITS(A, 15, 15);
	OK(sched_node_at(A, HERE, 9));
	WAITS(A, 0, 0);
	OK(sched_node_after(A, HERE, NEVER));
	WAITS(A, NEVER, NEVER);
}

TEST_EVERYWHERE(a_new_duration_counts_from_the_old_start)
{
	PASS(10, "");
	probe_arm_row(HERE, 2, 100, 0);
	PASS(50, "");
	OK(sched_node_set_duration(A, 101));
	OK(sched_node_set_duration(B, 41));
	WAITS(A, 101, 61);
	WAITS(B, 41, 1);
	PASS(50, "");
	PASS(51, "B");
	PASS(110, "");
	PASS(111, "A");
}

TEST_EVERYWHERE(a_duration_that_is_over_is_late_by_the_difference)
{
	probe_arm_row(HERE, 4, 100, 0);
	PASS(40, "");
	OK(sched_node_set_duration(A, 40));
	OK(sched_node_set_duration(B, 39));
	OK(sched_node_set_duration(C, 0));
	OK(sched_node_set_duration(D, -1));
	WAITS(B, 39, 0);
	WAITS(D, 0, 0);
	PASS(40, "CDBA");
	EQ(probe_of(A)->late, 0);
	EQ(probe_of(B)->late, 1);
	EQ(probe_of(C)->late, 40);
	EQ(probe_of(D)->late, 40);
}

TEST_EVERYWHERE(an_overdue_node_keeps_its_start_too)
{
	OK(sched_node_after(A, HERE, 100));
	PASS(40, "");
	OK(sched_node_set_duration(A, 10));
	OK(sched_node_set_duration(A, 100));
	WAITS(A, 100, 60);
}

TEST_EVERYWHERE(a_paused_node_keeps_what_had_elapsed)
{
	probe_arm_row(HERE, 2, 100, 0);
	PASS(40, "");
	OK(sched_node_pause(A));
	OK(sched_node_pause(B));
	PASS(500, "");
	OK(sched_node_set_duration(A, 41));
	OK(sched_node_set_duration(B, 10));
	WAITS(A, 41, 1);
	WAITS(B, 10, 0);
	PASS(600, "");
	OK(sched_node_resume(A));
	OK(sched_node_resume(B));
	PASS(600, "B");
	EQ(probe_of(B)->late, 0);
	PASS(601, "A");
}

TEST_EVERYWHERE(a_wait_with_no_known_start_starts_now)
{
	OK(sched_node_after(A, HERE, NEVER));
	OK(sched_node_after(B, HERE, 50));
	OK(sched_node_after(C, HERE, 50));
	OK(sched_node_after(D, HERE, NEVER));
	PASS(40, "");
	OK(sched_node_set_remaining(B, 51));
	OK(sched_node_set_remaining(C, 49));
	OK(sched_node_pause(D));
	for (int i = 0; i < 4; i++)
		OK(sched_node_set_duration(NODE(i), 20));
	WAITS(A, 20, 20);
	WAITS(B, 20, 20);
	WAITS(C, 20, 19);
	WAITS(D, 20, 20);
}

TEST_EVERYWHERE(a_long_duration_saturates)
{
	PASS(10, "");
	probe_arm_row(HERE, 4, 100, 0);
	PASS(20, "");
	OK(sched_node_set_duration(A, NEVER - 11));
	OK(sched_node_set_duration(B, NEVER - 9));
	OK(sched_node_set_duration(C, NEVER));
	OK(sched_node_pause(D));
	OK(sched_node_set_duration(D, NEVER));
	EQ(sched_node_end(A), NEVER - 1);
	EQ(sched_node_end(B), NEVER);
	WAITS(C, NEVER, NEVER);
	WAITS(D, NEVER, NEVER);
}

TEST(a_wait_that_began_before_time_0_can_be_made_endless)
{
	sched_queue_init(QUEUE, -100);
	OK(sched_node_after(A, QUEUE, 50));
	OK(sched_node_set_duration(A, NEVER));
	EQ(sched_node_end(A), NEVER);
}

static void shorten_own_wait(struct sched_node *node)
{
	probe_calls(node, NULL);
	OK(sched_node_set_duration(node, 4));
}

TEST_EVERYWHERE(in_its_callback_a_repeater_edits_its_next_wait)
{
	OK(sched_node_every(A, HERE, 10, 10));
	probe_calls(A, shorten_own_wait);
	PASS(12, "A");
	WAITS(A, 4, 2);
	PASS(14, "A");
	WAITS(A, 10, 10);
}

TEST_EVERYWHERE(a_wait_that_differs_from_the_period_forgets_the_lateness)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	OK(sched_node_every(A, HERE, 10, 10));
	PASS(25, "A");
	OK(sched_node_set_duration(A, 10));
	EQ(sched_node_late(A), 15);
	EQ(sched_node_missed(A), 1);
	OK(sched_node_set_duration(A, 11));
	EQ(sched_node_late(A), 0);
	EQ(sched_node_missed(A), 0);
	PASS(33, "A");
	EQ(sched_node_late(A), 2);
}

TEST_EVERYWHERE(an_owner_delays_each_timed_wait_that_it_has_now)
{
	for (int i = 0; i < 5; i++)
		OK(sched_node_set_owner(NODE(i), OWNER));
	OK(sched_node_after(A, HERE, 10));
	OK(sched_node_every(B, HERE, 10, 20));
	OK(sched_node_after(C, OTHER, 10));
	OK(sched_node_pause(C));
	OK(sched_node_after_ticks(D, HERE, 9));
	OK(sched_node_after(F, HERE, 15));
	PASS(4, "");
	OK(sched_owner_delay(OWNER, 5));
	WAITS(A, 15, 11);
	WAITS(B, 15, 11);
	WAITS(C, 15, 15);
	YES(sched_node_paused(C));
	EQ(sched_node_ticks_left(D), 8);
	OK(sched_node_after(E, HERE, 10));
	PASS(14, "E");
	PASS(15, "ABF");
	WAITS(B, 20, 20);
}

TEST_EVERYWHERE(an_owners_delay_is_never_negative_and_saturates)
{
	OK(sched_owner_delay(OWNER, 5));
	OK(sched_owner_after(OWNER, A, HERE, 10));
	OK(sched_owner_after(OWNER, B, HERE, NEVER));
	OK(sched_owner_delay(OWNER, -1));
	WAITS(A, 10, 10);
	OK(sched_owner_delay(OWNER, NEVER - 11));
	WAITS(A, NEVER - 1, NEVER - 1);
	WAITS(B, NEVER, NEVER);
	OK(sched_owner_delay(OWNER, 2));
	WAITS(A, NEVER, NEVER);
}

TEST_EVERYWHERE(an_owners_delay_adds_to_a_remaining_time_that_was_set)
{
	OK(sched_owner_after(OWNER, A, HERE, 10));
	OK(sched_node_set_remaining(A, 50));
	OK(sched_owner_pause(OWNER));
	OK(sched_owner_delay(OWNER, 5));
	WAITS(A, 15, 55);
	YES(sched_node_paused(A));
}

static void delay_owner(struct sched_node *node)
{
	OK(sched_owner_delay(sched_node_owner(node), 5));
}

TEST_EVERYWHERE(a_callback_may_delay_its_own_owner_and_what_is_due)
{
	OK(sched_owner_after(OWNER, A, HERE, 10));
	OK(sched_owner_after(OWNER, B, HERE, 10));
	probe_calls(A, delay_owner);
	PASS(10, "A");
	NO(sched_node_pending(A));
	WAITS(B, 15, 5);
}

TEST(a_bad_delay_is_refused)
{
	struct sched_owner copy;

	OK(sched_owner_after(OWNER, A, QUEUE, 10));
	copy = *OWNER;
	REFUSED(sched_owner_delay(NULL, 1), EINVAL);
	REFUSED(sched_owner_delay(OWNER, BAD), EINVAL);
	REFUSED(sched_owner_delay(&copy, BAD), EINVAL);
	REFUSED(sched_owner_delay(&copy, 1), EFAULT);
}
