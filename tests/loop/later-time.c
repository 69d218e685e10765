/* Time that is added while a frame is broken, and steps that a record owes. */
#include "harness.h"

static void break_a_frame(struct sched_queue *queue, sched_time elapsed)
{
	probe_calls(A, escape_once);
	probe_arm_row(queue, 2, 1, 0);
	ESCAPES(sched_loop_frame(LOOP, elapsed), "A");
	OK(sched_loop_recover(LOOP));
}

TEST(an_advance_waits_until_the_broken_pass_has_ended)
{
	break_a_frame(&GAME->update, STEP / 2);
	OK(sched_node_after(C, &REAL->update, 5));
	NO(sched_loop_step_due(LOOP));
	OK(sched_loop_advance(LOOP, STEP / 4));
	EQ_REAL(sched_loop_alpha(LOOP), 0.75);
	OK(sched_loop_advance(LOOP, STEP / 4));
	YES(sched_loop_step_due(LOOP));
	EQ(sched_clock_now(REAL), STEP / 2);
	RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "BC");
	EQ(probe_of(B)->now, STEP / 2);
	EQ(probe_of(C)->now, STEP);
}

static void expect_a_step_due(struct sched_node *node)
{
	(void)node;
	YES(sched_loop_step_due(LOOP));
}

TEST(the_steps_of_a_broken_frame_are_not_due_to_the_caller)
{
	break_a_frame(&GAME->fixed, 3 * STEP + STEP / 4);
	probe_calls(B, expect_a_step_due);
	NO(sched_loop_step_due(LOOP));
	EQ_REAL(sched_loop_alpha(LOOP), 0.25);
	FRAME(0, "B");
	EQ_REAL(sched_loop_alpha(LOOP), 0.25);
}

/* The steps that a frame runs, under a cap of 10, after a load of a record that owes so many. */
static long steps_after_a_load(int64_t owed, double scale)
{
	uint8_t record[SCHED_RECORD_MAX];

	world_reset();
	world_uncap();
	OK(sched_loop_advance(LOOP, owed * STEP + STEP / 2));
	OK(sched_clock_set_scale(GAME, scale));
	GT(sched_loop_save(LOOP, record, sizeof(record)), 0);
	GT(sched_loop_load(LOOP, record, sizeof(record)), 0);
	OK(sched_loop_set_frame_cap(LOOP, 10 * STEP));
	OK(sched_node_each_tick(A, &GAME->fixed));
	GE(sched_loop_frame(LOOP, 0), 0);
	EQ_REAL(sched_loop_alpha(LOOP), 0.5);
	return probe_of(A)->runs;
}

TEST(a_record_owes_no_more_steps_than_a_frame_could)
{
	EQ(steps_after_a_load(10, 1), 10);
	EQ(steps_after_a_load(11, 1), 0);
	EQ(steps_after_a_load(10, 0.5), 10);
	EQ(steps_after_a_load(30, 3), 30);
	EQ(steps_after_a_load(31, 3), 0);
	EQ(steps_after_a_load(INT64_C(60) * 3600 * 24 * 365, 1), 0);
}
