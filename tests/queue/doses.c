/* A repeater gives the count of runs that was asked for: none for zero, and no fewer if stretched.
 */
#include "harness.h"

TEST_EVERYWHERE(taking_the_last_dose_away_leaves_none)
{
	OK(sched_node_every_n(A, HERE, 10, 10, 3));
	PASS(10, "A");
	PASS(20, "A");
	OK(sched_node_set_runs_left(A, sched_node_runs_left(A) - 1));
	NO(sched_node_pending(A));
	EQ(sched_node_runs_left(A), 0);
	PASS(100, "");
}

TEST_EVERYWHERE(zero_runs_end_any_kind_of_wait)
{
	OK(sched_node_after(A, HERE, 10));
	OK(sched_node_each_tick(B, HERE));
	OK(sched_node_every(C, HERE, 10, 10));
	OK(sched_node_set_runs_left(A, 0));
	OK(sched_node_set_runs_left(B, 0));
	OK(sched_node_every_n(C, HERE, 10, 10, 0));
	OK(sched_node_every_n(D, HERE, 10, 10, 0));
	PASS(100, "");
	REFUSED(sched_node_set_runs_left(A, 0), ENOENT);
}

TEST_EVERYWHERE(an_unlimited_count_is_never_used_up_and_can_be_handed_on)
{
	EQ(SCHED_RUNS_UNLIMITED, UINT32_MAX);
	OK(sched_node_every(A, HERE, 10, 10));
	OK(sched_node_every_n(B, HERE, 10, 10, sched_node_runs_left(A)));
	PASS(10, "AB");
	EQ(sched_node_runs_left(A), SCHED_RUNS_UNLIMITED);
	EQ(sched_node_runs_left(B), SCHED_RUNS_UNLIMITED);
}

/* An effect of 6 s beats each 0.5 s, and its end has a later priority. */
static long beats_of_effect(sched_time hasted_at, double factor)
{
	world_reset();
	probe_cancels(B, A);
	OK(sched_node_set_priority(B, 1));
	OK(sched_node_every(A, QUEUE, 500 * MS, 500 * MS));
	OK(sched_node_after(B, QUEUE, 6 * SECOND));
	GE(sched_queue_tick(QUEUE, hasted_at), 0);
	OK(sched_node_stretch(A, factor));
	OK(sched_node_stretch(B, factor));
	GT(sched_queue_tick(QUEUE, 60 * SECOND), 0);
	return probe_of(A)->runs;
}

TEST(a_stretch_keeps_the_count_of_beats)
{
	for (int percent = 101; percent <= 200; percent++) {
		EQ(beats_of_effect(0, 100.0 / percent), 12);
		EQ(beats_of_effect(0, percent / 99.0), 12);
		EQ(beats_of_effect(27 * MS * percent + 1, 100.0 / percent), 12);
	}
}

TEST(a_stretched_period_rounds_down_but_not_to_zero)
{
	OK(sched_node_every(A, QUEUE, 10, 10));
	OK(sched_node_stretch(A, 0.79));
	EQ(sched_node_period(A), 7);
	EQ(sched_node_remaining(A), 8);
	OK(sched_node_stretch(A, 0.01));
	EQ(sched_node_period(A), 1);
}
