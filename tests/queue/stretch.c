/* Haste and slowness: multiplying a wait. */
#include "harness.h"

#include <math.h>

TEST_EVERYWHERE(duration_remaining_time_and_period_are_multiplied)
{
	OK(sched_node_after(A, HERE, 100));
	OK(sched_node_every(B, HERE, 100, 30));
	PASS(40, "");
	OK(sched_node_stretch(A, 0.25));
	OK(sched_node_stretch(B, 3));
	WAITS(A, 25, 15);
	WAITS(B, 300, 180);
	EQ(sched_node_period(A), 0);
	EQ(sched_node_period(B), 90);
	EQ_REAL(sched_node_progress(A), 0.4);
	PASS(54, "");
	PASS(55, "A");
	PASS(219, "");
	PASS(220, "B");
	OK(sched_node_stretch(B, 0.5));
	WAITS(B, 45, 45);
}

TEST_EVERYWHERE(a_paused_node_is_stretched_where_it_stands)
{
	OK(sched_node_every(A, HERE, 100, 100));
	PASS(40, "");
	OK(sched_node_pause(A));
	PASS(1000, "");
	OK(sched_node_stretch(A, 0.5));
	WAITS(A, 50, 30);
	OK(sched_node_resume(A));
	PASS(1029, "");
	PASS(1030, "A");
	WAITS(A, 50, 50);
}

TEST(a_product_is_rounded_to_the_nearest_flick_and_saturates)
{
	static const struct {
		sched_time from;
		double factor;
		sched_time to;
	} rows[] = {
		{ 5, 0.5, 3 },
		{ 1, 0.5, 1 },
		{ 1, 0.49, 0 },
		{ 4, 1.0 / 3, 1 },
		{ 5, 1.0 / 3, 2 },
		{ 14, 0.1, 1 },
		{ 15, 0.1, 2 },
		{ 7, 0, 0 },
		{ 7, -0.0, 0 },
		{ 7, 1001, 7007 },
		{ 7, 1e9, INT64_C(7000000000) },
		{ 0, 1e9, 0 },
		{ 1 << 19, 0x1p-20, 1 },
		{ (1 << 19) - 1, 0x1p-20, 0 },
		{ INT64_C(7) << 40, 0x1p-40, 7 },
		{ INT64_C(3000000000000000003), 1.0 / 3, INT64_C(1000000000000000001) },
		{ 7, 1e-300, 0 },
		{ 7, 1e12, INT64_C(7000000000000) },
		{ NEVER - 1, 1, NEVER - 1 },
		{ NEVER / 2, 2, NEVER - 1 },
		{ NEVER / 2 + 1, 2, NEVER },
		{ NEVER / 3 * 2 + 1, 1.5, NEVER },
		{ NEVER - 1, 1000, NEVER },
		{ 60 * SECOND, INFINITY, NEVER },
		{ NEVER, 0.5, NEVER },
		{ NEVER, 0, NEVER },
	};

	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		OK(sched_node_after(A, QUEUE, rows[i].from));
		OK(sched_node_stretch(A, rows[i].factor));
		WAITS(A, rows[i].to, rows[i].to);
	}
}

TEST(a_period_stays_between_1_and_never)
{
	OK(sched_node_every(A, QUEUE, 100, 4));
	OK(sched_node_stretch(A, 0.1));
	EQ(sched_node_period(A), 1);
	OK(sched_node_every(A, QUEUE, 100, NEVER / 2 + 1));
	OK(sched_node_stretch(A, 2));
	EQ(sched_node_period(A), NEVER);
	OK(sched_node_stretch(A, 0.5));
	EQ(sched_node_period(A), NEVER);
}

TEST_EVERYWHERE(a_one_shot_that_is_due_keeps_its_end)
{
	OK(sched_node_after(A, HERE, 100));
	PASS(40, "");
	OK(sched_node_set_duration(A, 30));
	OK(sched_node_stretch(A, 2));
	WAITS(A, 60, 0);
	PASS(40, "A");
	EQ(probe_of(A)->late, 10);
}

/* Leaves A, whose period is 10, that late at the time 100. */
static void fall_behind(sched_time late)
{
	OK(sched_node_every(A, HERE, 200, 10));
	PASS(100, "");
	OK(sched_node_set_duration(A, 100 - late));
}

TEST_EVERYWHERE(an_overdue_repeater_stays_as_many_periods_behind)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_CATCH_UP));
	fall_behind(23);
	OK(sched_node_stretch(A, 2));
	EQ(sched_node_end(A), 100 - 2 * 20 - 6);
	PASS(100, "AAA");
	WAITS(A, 20, 14);
}

TEST_EVERYWHERE(the_rest_of_the_lateness_stays_under_the_new_period)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	fall_behind(29);
	OK(sched_node_stretch(A, 0.2));
	EQ(sched_node_end(A), 100 - 2 * 2 - 1);
	PASS(100, "A");
	EQ(probe_of(A)->missed, 2);
}

TEST(a_lateness_that_overflows_stays_a_time)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	OK(sched_node_every(A, QUEUE, NEVER - 1, 10));
	TICK(NEVER / 2, "");
	OK(sched_node_set_duration(A, 0));
	OK(sched_node_stretch(A, 1000));
	LT(sched_node_end(A), 0);
	NE(sched_node_end(A), BAD);
	TICK(NEVER / 2, "A");
	GT(sched_node_end(A), NEVER / 2);
}

static void speed_up(struct sched_node *node)
{
	OK(sched_node_stretch(node, 0.5));
}

TEST_EVERYWHERE(a_repeater_may_hasten_itself_at_each_run)
{
	OK(sched_node_every(A, HERE, 80, 80));
	probe_calls(A, speed_up);
	PASS(80, "A");
	WAITS(A, 40, 40);
	PASS(124, "A");
	WAITS(A, 20, 18);
	EQ(sched_node_late(A), 4);
}

TEST(a_bad_factor_is_refused)
{
	OK(sched_node_every(A, QUEUE, 10, 10));
	REFUSED(sched_node_stretch(A, NAN), EINVAL);
	REFUSED(sched_node_stretch(A, -1e-300), EINVAL);
	REFUSED(sched_node_stretch(A, -INFINITY), EINVAL);
	REFUSED(sched_node_stretch(A, 0), EINVAL);
	REFUSED(sched_node_stretch(B, -1), EINVAL);
	REFUSED(sched_node_stretch(B, 0), ENOENT);
	OK(sched_node_stretch(A, 1e-300));
}
