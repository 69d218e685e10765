/* Periodic nodes, and their policies for lateness. */
#include "harness.h"

static void start(enum sched_late_policy policy, sched_time first, sched_time period)
{
	OK(sched_node_set_late_policy(A, policy));
	OK(sched_node_every(A, QUEUE, first, period));
}

#define RAN(late_by, skipped, next_end)                                                            \
	(EQ(probe_of(A)->late, late_by), EQ(probe_of(A)->missed, skipped),                         \
	 EQ(sched_node_end(A), next_end))

TEST(a_late_node_that_skips_runs_once_and_keeps_its_phase)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	OK(sched_node_every(A, QUEUE, 5, 10));
	EQ(sched_node_period(A), 10);
	NO(sched_node_late(A) || sched_node_missed(A));
	TICK(4, "");
	TICK(14, "A");
	RAN(9, 0, 15);
	TICK(25, "A");
	RAN(10, 1, 35);
	TICK(35, "A");
	RAN(0, 0, 45);
	TICK(84, "A");
	RAN(39, 3, 85);
	EQ(sched_node_missed(A), 3);
	EQ(sched_node_runs_left(A), SCHED_RUNS_UNLIMITED);
}

TEST(a_first_delay_is_not_measured_as_lateness)
{
	TICK(7, "");
	OK(sched_node_every(A, QUEUE, 100, 1));
	OK(sched_node_every(B, QUEUE, -3, 10));
	EQ(sched_node_missed(A), 0);
	EQ(sched_node_end(B), 7);
}

TEST(restart_counts_from_the_late_run)
{
	start(SCHED_LATE_RESTART, 10, 10);
	TICK(13, "A");
	RAN(3, 0, 23);
	TICK(50, "A");
	RAN(27, 2, 60);
}

TEST(catch_up_runs_each_period_in_order_with_other_nodes)
{
	start(SCHED_LATE_CATCH_UP, 10, 10);
	OK(sched_node_at(B, QUEUE, 20));
	OK(sched_node_at(C, QUEUE, 35));
	TICK(45, "ABAACA");
	RAN(5, 0, 50);
}

static void expect_first_run_drops(struct sched_node *node)
{
	EQ(sched_node_missed(node), probe_of(node)->delay);
	probe_of(node)->delay = 0;
}

TEST(catch_up_drops_the_oldest_periods_beyond_its_cap)
{
	OK(sched_node_set_catch_up_cap(A, 3));
	start(SCHED_LATE_CATCH_UP, 10, 10);
	probe_calls(A, expect_first_run_drops);
	TICK(39, "AAA");
	probe_of(A)->delay = 1;
	TICK(70, "AAA");
	probe_of(A)->delay = 90;
	TICK(1000, "AAA");
	EQ(sched_node_end(A), 1010);
	OK(sched_node_set_catch_up_cap(A, 1));
	probe_of(A)->delay = 4;
	TICK(1050, "A");
}

TEST(a_cap_that_equals_the_default_limit_still_drops_the_excess)
{
	OK(sched_node_set_catch_up_cap(A, SCHED_CATCH_UP_CAP));
	start(SCHED_LATE_CATCH_UP, MS, MS);
	probe_calls(A, expect_first_run_drops);
	GIVES(sched_queue_tick(QUEUE, 250 * MS), 250);
	probe_of(A)->delay = 1;
	GIVES(sched_queue_tick(QUEUE, 1251 * MS), SCHED_CATCH_UP_CAP);
	EQ(world_queue_stats().cuts, 0);
}

TEST(catch_up_on_a_fast_clock_is_no_chain)
{
	world_nest(ZONE, GAME, 1000);
	OK(sched_node_set_late_policy(A, SCHED_LATE_CATCH_UP));
	OK(sched_node_every(A, &ZONE->update, 2, 2));
	GIVES(sched_loop_frame(LOOP, 1), 500);
}

TEST(arming_keeps_the_policy_and_the_cap_and_clears_the_rest)
{
	OK(sched_node_set_catch_up_cap(A, 2));
	OK(sched_node_set_late_policy(A, SCHED_LATE_RESTART));
	OK(sched_node_set_late_policy(A, SCHED_LATE_CATCH_UP));
	OK(sched_node_every_n(A, QUEUE, 10, 10, 3));
	TICK(105, "AA");
	OK(sched_node_after(A, QUEUE, 15));
	NO(sched_node_period(A) || sched_node_late(A));
	EQ(sched_node_runs_left(A), 1);
	TICK(200, "A");
	NO(sched_node_pending(A) || sched_node_missed(A));
	OK(sched_node_every(A, QUEUE, 10, 10));
	TICK(300, "AA");
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	TICK(405, "A");
	RAN(95, 9, 410);
}

static void expect_runs_left(struct sched_node *node)
{
	long left = 3 - probe_of(node)->runs;

	EQ(sched_node_runs_left(node), left);
	EQ(sched_node_pending(node), left > 0);
	EQ(sched_node_period(node), left ? 10 : 0);
}

TEST(a_run_count_is_used_up_by_runs_and_not_by_missed_periods)
{
	probe_calls(A, expect_runs_left);
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	OK(sched_node_every_n(A, QUEUE, 10, 10, 3));
	expect_runs_left(A);
	TICK(100, "A");
	TICK(110, "A");
	TICK(145, "A");
	RAN(25, 2, 120);
	TICK(1000, "");
}

TEST(a_run_count_may_be_one_or_the_largest)
{
	OK(sched_node_every_n(A, QUEUE, 10, 10, 1));
	OK(sched_node_every_n(B, QUEUE, 10, 10, UINT32_MAX - 1));
	TICK(10, "AB");
	TICK(20, "B");
	EQ(sched_node_runs_left(B), UINT32_MAX - 3);
	GIVES(sched_node_cancel(B), true);
	NO(sched_node_runs_left(B) || sched_node_period(B));
}

TEST(a_periodic_node_may_cancel_or_rearm_itself)
{
	OK(sched_node_every(A, QUEUE, 10, 10));
	OK(sched_node_every(B, QUEUE, 10, 10));
	probe_cancels(A, A);
	probe_arms(B, B, QUEUE, 25);
	TICK(10, "AB");
	probe_calls(B, NULL);
	TICK(34, "");
	TICK(35, "B");
	EQ(sched_queue_count(QUEUE), 0);
}

TEST(a_periodic_node_is_queued_again_before_its_callback)
{
	OK(sched_node_every(A, QUEUE, 10, 10));
	OK(sched_node_at(B, QUEUE, 20));
	probe_arms(A, C, QUEUE, 10);
	TICK(10, "A");
	probe_calls(A, NULL);
	TICK(20, "BAC");
}

TEST(the_next_end_saturates_under_every_policy)
{
	for (int policy = SCHED_LATE_SKIP; policy <= SCHED_LATE_RESTART; policy++) {
		world_reset();
		start((enum sched_late_policy)policy, 10, NEVER - 5);
		OK(sched_node_every(B, QUEUE, NEVER / 2, NEVER / 3));
		TICK(NEVER - 1, "ABB");
		EQ(sched_node_end(A), NEVER);
		EQ(sched_node_end(B), NEVER);
		TICK(NEVER, "");
	}
}

TEST(a_period_of_one_flick_may_miss_almost_all_time)
{
	start(SCHED_LATE_SKIP, 0, 1);
	TICK(NEVER - 2, "A");
	RAN(NEVER - 2, NEVER - 2, NEVER - 1);
	TICK(NEVER, "A");
	RAN(1, 1, NEVER);
}

TEST(bad_periods_counts_and_policies_are_refused)
{
	static const sched_time periods[] = { 0, -1, BAD };

	start(SCHED_LATE_RESTART, 10, 10);
	for (int i = 0; i < 3; i++) {
		REFUSED(sched_node_every(A, QUEUE, 1, periods[i]), EINVAL);
		REFUSED(sched_node_every_n(A, QUEUE, 1, periods[i], 1), EINVAL);
	}
	REFUSED(sched_node_every(A, QUEUE, BAD, 1), EINVAL);
	REFUSED(sched_node_every_n(A, QUEUE, BAD, 1, 1), EINVAL);
	REFUSED(sched_node_every_n(A, QUEUE, 1, 0, 0), EINVAL);

	REFUSED(sched_node_set_late_policy(NULL, SCHED_LATE_SKIP), EINVAL);
	REFUSED(sched_node_set_late_policy(A, (enum sched_late_policy)3), EINVAL);
	REFUSED(sched_node_set_late_policy(A, (enum sched_late_policy)INT32_MIN), EINVAL);
	REFUSED(sched_node_set_catch_up_cap(NULL, 1), EINVAL);
	REFUSED(sched_node_set_catch_up_cap(A, 0), EINVAL);
}
