/* Kinds of fault that other timer libraries have shipped, each cut down to a small input. */
#include "harness.h"

#include <math.h>

static long frames_until_a_runs(double seconds, int hz)
{
	long frames = 0;

	world_reset();
	OK(sched_schedule(LOOP, A, seconds));
	for (; !probe_of(A)->runs && frames < 20000; frames++)
		YES(sched_loop_frame(LOOP, sched_time_from_seconds(1.0 / hz)) >= 0);
	return frames;
}

static long runs_in_ticks_of_20_ms(int ticks)
{
	long runs = 0;

	for (int i = 1; i <= ticks; i++)
		runs += sched_queue_tick(QUEUE, 20 * MS * i);
	EQ(probe_of(A)->runs, runs);
	return runs;
}

static void expect_a_at(sched_time end)
{
	TICK(end - 1, "");
	TICK(end, "A");
}

TEST(rounding_does_not_fire_a_frame_late)
{
	static const int rates[] = { 10, 30, 60, 144 };

	for (int i = 0; i < 4; i++)
		EQ(frames_until_a_runs(1, rates[i]), rates[i]);
}

TEST(frames_do_not_run_slow)
{
	EQ(frames_until_a_runs(300, 60), 18000);
}

TEST(a_node_does_not_fire_early)
{
	TICK(9 * MS / 10, "");
	OK(sched_node_after(A, QUEUE, MS));
	TICK(18 * MS / 10, "");
	expect_a_at(19 * MS / 10);
}

TEST(a_huge_delay_does_not_wrap)
{
	TICK(5 * SECOND, "");
	OK(sched_node_after(B, QUEUE, sched_time_from_seconds(1.8e16)));
	OK(sched_node_after(C, QUEUE, sched_time_from_seconds(INFINITY)));
	OK(sched_node_after(D, QUEUE, INT64_MAX));
	OK(sched_node_after(A, QUEUE, SECOND));
	expect_a_at(6 * SECOND);
	TICK(NEVER, "");
}

TEST(nan_is_not_accepted)
{
	OK(sched_schedule(LOOP, A, 0.1));
	REFUSED(sched_schedule(LOOP, A, NAN), EINVAL);
	REFUSED(sched_node_after(A, &GAME->update, sched_time_from_seconds(NAN)), EINVAL);
	REFUSED(sched_loop_frame(LOOP, sched_time_from_seconds(NAN)), EINVAL);
	REFUSED(sched_clock_set_scale(GAME, NAN), EINVAL);
	FRAME(100 * MS - 1, "");
	FRAME(1, "A");
}

TEST(a_clock_that_steps_back_is_refused)
{
	TICK(10 * SECOND, "");
	OK(sched_node_after(A, QUEUE, SECOND));
	REFUSED(sched_queue_tick(QUEUE, 9900 * MS), ERANGE);
	expect_a_at(11 * SECOND);
}

TEST(the_time_base_is_not_stale)
{
	sched_queue_init(QUEUE, 10 * SECOND);
	OK(sched_node_after(A, QUEUE, 250 * MS));
	TICK(10 * SECOND, "");
	expect_a_at(10250 * MS);
}

TEST(ties_are_not_reversed)
{
	probe_arm_row(QUEUE, 3, SECOND, 0);
	OK(sched_node_after(A, QUEUE, SECOND));
	TICK(SECOND, "BCA");
}

TEST(a_zero_delay_does_not_starve_the_loop)
{
	probe_arms(A, A, QUEUE, 0);
	OK(sched_node_after(A, QUEUE, 0));
	for (int i = 1; i <= 3; i++) {
		OK(sched_node_at(B, QUEUE, i * SECOND));
		GIVES(sched_queue_tick(QUEUE, i * SECOND), 102);
		EQ(probe_of(B)->runs, i);
	}
}

TEST(chained_waits_do_not_collapse)
{
	probe_arms(A, A, QUEUE, 50 * MS);
	OK(sched_node_after(A, QUEUE, 50 * MS));
	TICK(SECOND, "A");
	EQ(sched_queue_next(QUEUE), 1050 * MS);
}

TEST(a_freed_node_is_not_used)
{
	OK(sched_node_after(A, QUEUE, SECOND));
	OK(sched_node_after(heap_node(heap_node_free), QUEUE, SECOND));
	OK(sched_node_after(C, QUEUE, SECOND));
	GIVES(sched_queue_tick(QUEUE, SECOND), 3);
	LOGGED("AC");
}

static struct sched_node nine[9];

static void cancel_nine(struct sched_node *node)
{
	(void)node;
	for (int i = 0; i < 9; i++)
		GIVES(sched_node_cancel(&nine[i]), true);
}

TEST(cancel_does_not_miss_a_due_batch)
{
	probe_calls(A, cancel_nine);
	OK(sched_node_after(A, QUEUE, SECOND));
	for (int i = 0; i < 9; i++)
		OK(sched_node_after(&nine[i], QUEUE, SECOND));
	TICK(SECOND, "A");
	EQ(sched_queue_count(QUEUE), 0);
}

static void tick_own_queue(struct sched_node *node)
{
	REFUSED(sched_queue_tick(sched_node_queue(node), 2 * SECOND), EBUSY);
}

TEST(reentry_is_refused)
{
	probe_calls(A, tick_own_queue);
	probe_arm_row(QUEUE, 2, SECOND, 0);
	TICK(SECOND, "AB");
}

TEST(arming_twice_runs_once)
{
	OK(sched_node_after(A, QUEUE, SECOND));
	OK(sched_node_after(A, QUEUE, 3 * SECOND));
	EQ(sched_queue_count(QUEUE), 1);
	expect_a_at(3 * SECOND);
	TICK(NEVER, "");
}

TEST(there_is_no_stale_handle)
{
	OK(sched_node_after(A, QUEUE, SECOND));
	GIVES(sched_node_cancel(A), true);
	OK(sched_node_after(B, QUEUE, SECOND));
	GIVES(sched_node_cancel(A), false);
	TICK(SECOND, "B");
}

TEST(a_period_does_not_drift)
{
	OK(sched_node_every(A, QUEUE, 125 * MS, 125 * MS));
	EQ(runs_in_ticks_of_20_ms(500), 80);
}

TEST(a_period_may_be_shorter_than_a_frame)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_CATCH_UP));
	OK(sched_node_every_n(A, QUEUE, MS, MS, 500));
	EQ(runs_in_ticks_of_20_ms(30), 500);
}

TEST(no_storm_follows_a_stall_in_wall_time)
{
	OK(sched_queue_set_source(QUEUE, ENGINE));
	OK(sched_node_every(A, QUEUE, SECOND, SECOND));
	TICK(3600500 * MS, "A");
	EQ(probe_of(A)->missed, 3599);
	expect_a_at(3601 * SECOND);
}

TEST(a_zero_period_does_not_hang)
{
	REFUSED(sched_node_every(A, QUEUE, SECOND, 0), EINVAL);
	TICK(SECOND, "");
}

TEST(pausing_twice_is_pausing_once)
{
	OK(sched_node_after(A, QUEUE, 10 * SECOND));
	for (int second = 3; second <= 4; second++) {
		TICK(second * SECOND, "");
		OK(sched_node_pause(A));
		EQ(sched_node_remaining(A), 7 * SECOND);
	}
	for (int second = 8; second <= 9; second++) {
		TICK(second * SECOND, "");
		OK(sched_node_resume(A));
	}
	expect_a_at(15 * SECOND);
}

TEST(the_init_of_a_pending_node_is_reported)
{
	struct sched_fault fault;

	probe_arm_row(QUEUE, 3, SECOND, SECOND);
	sched_node_init(B, NULL);
	EQ(sched_queue_check(QUEUE, &fault), -EFAULT);
	YES(fault.what && fault.queue == QUEUE);
	YES(fault.node == B);
	world_reset();
}

TEST(a_node_that_leaves_scope_is_cancelled)
{
	{
		SCHED_SCOPED_NODE(local, NULL);

		OK(sched_node_after(&local, QUEUE, SECOND));
		EQ(sched_queue_count(QUEUE), 1);
	}
	EQ(sched_queue_count(QUEUE), 0);
	TICK(SECOND, "");
}

TEST(a_byte_copy_of_a_queue_cannot_reach_the_original)
{
	struct sched_queue *copy = OTHER;
	struct sched_node *node;
	struct sched_queue spare = *copy;

	probe_arm_row(QUEUE, 2, 10, 0);
	*copy = *QUEUE;
	REFUSED(sched_queue_tick(copy, 10), EFAULT);
	REFUSED(sched_queue_take(copy, 10, &node), EFAULT);
	REFUSED(sched_queue_walk(copy, probe_visit, NULL), EFAULT);
	REFUSED(sched_queue_set_source(copy, ENGINE), EFAULT);
	REFUSED(sched_node_after(C, copy, 1), EFAULT);
	REFUSED(sched_node_each_tick(C, copy), EFAULT);
	REFUSED(sched_node_cooldown(C, copy, 1), EFAULT);
	REFUSED(sched_node_set_queue(A, copy), EFAULT);
	EQ(sched_queue_clear(copy), 0);
	EQ(sched_queue_cancel_range(copy, A, sizeof(*A)), 0);
	*copy = spare;
	TICK(10, "AB");
}
