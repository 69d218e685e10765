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

static void load_a_debt(int steps)
{
	uint8_t record[SCHED_RECORD_MAX];

	world_uncap();
	OK(sched_loop_advance(LOOP, steps * STEP));
	GT(sched_loop_save(LOOP, record, sizeof(record)), 0);
	GT(sched_loop_load(LOOP, record, sizeof(record)), 0);
	OK(sched_node_each_tick(A, &GAME->fixed));
}

TEST(a_debt_that_a_frame_has_paid_does_not_count_against_later_time)
{
	load_a_debt(4);
	FRAME(0, "AAAA");
	OK(sched_loop_advance(LOOP, 4 * STEP));
	OK(sched_loop_set_frame_cap(LOOP, STEP));
	FRAME(0, "AAAA");
}

TEST(nor_does_one_that_was_paid_step_by_step)
{
	load_a_debt(4);
	for (int i = 0; i < 3; i++)
		RUNS(sched_loop_run(LOOP, SCHED_FIXED), "A");
	OK(sched_loop_advance(LOOP, 4 * STEP));
	OK(sched_loop_set_frame_cap(LOOP, STEP));
	FRAME(0, "AAAAA");
}

static void recover_and_advance(struct sched_node *node)
{
	(void)node;
	OK(sched_loop_recover(LOOP));
	OK(sched_loop_advance(LOOP, 5));
}

TEST(time_that_a_callback_adds_after_a_recovery_comes_with_the_end_of_its_frame)
{
	probe_calls(A, recover_and_advance);
	OK(sched_node_after(A, &GAME->update, 1));
	OK(sched_node_after(B, &GAME->update, 7));
	FRAME(1, "A");
	EQ(sched_clock_now(REAL), 6);
	FRAME(1, "B");
}

TEST(an_advance_that_ends_the_take_of_a_broken_pass_adds_the_time_that_waited)
{
	struct sched_node *node;

	break_a_frame(&GAME->update, 10);
	OK(sched_loop_advance(LOOP, 5));
	GIVES(sched_loop_take(LOOP, SCHED_UPDATE, &node), 1);
	OK(sched_loop_advance(LOOP, 2));
	EQ(sched_clock_now(REAL), 17);
}

static uint8_t stopped[SCHED_RECORD_MAX];

static void stop_save_and_fail(struct sched_node *node)
{
	OK(sched_queue_stop(&GAME->update));
	GT(sched_loop_save(LOOP, stopped, sizeof(stopped)), 0);
	escape(node);
}

TEST(a_broken_pass_that_is_stopped_is_over_after_a_recovery_or_a_load)
{
	struct sched_node *node;

	break_a_frame(&GAME->update, 10);
	OK(sched_loop_advance(LOOP, 5));
	probe_calls(B, stop_save_and_fail);
	ESCAPES(sched_loop_run(LOOP, SCHED_UPDATE), "B");
	OK(sched_loop_recover(LOOP));
	EQ(sched_clock_now(REAL), 15);
	GT(sched_loop_load(LOOP, stopped, sizeof(stopped)), 0);
	GIVES(sched_loop_take(LOOP, SCHED_UPDATE, &node), 0);
	EQ(sched_clock_now(GAME), 15);
}
