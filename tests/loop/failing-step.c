/* A game that goes on although a callback fails in every fixed step. */
#include "harness.h"

/* Returns how many steps the call ran. */
static long play_frame(sched_time elapsed)
{
	long before = probe_of(A)->runs;

	if (setjmp(escape_handler))
		EQ(sched_loop_recover(LOOP), 0);
	else
		GE(sched_loop_frame(LOOP, elapsed), 0);
	log_forget();
	return probe_of(A)->runs - before;
}

/* A fails in each step.  B counts Updates, and C is a real timer. */
static void start_failing(long steps_in_cap)
{
	OK(sched_loop_set_frame_cap(LOOP, steps_in_cap * STEP));
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_each_tick(B, &GAME->update));
	OK(sched_node_every(C, &REAL->update, 1, 1));
	probe_calls(A, escape);
}

static void expect_turns(long steps_in_cap, long steps_in_frame)
{
	long bound = steps_in_cap > 2 * steps_in_frame ? steps_in_cap : 2 * steps_in_frame;
	long since_update = 0, updates = 0;
	sched_time given = 0;

	world_reset();
	start_failing(steps_in_cap);
	for (int frame = 0; frame < 300; frame++) {
		sched_time elapsed = (frame == 5 ? 2 : steps_in_frame) * STEP;
		long steps = play_frame(elapsed);

		given += elapsed;
		since_update = steps + (probe_of(B)->runs > updates ? 0 : since_update);
		updates = probe_of(B)->runs;
		GE(bound, since_update);
		EQ(probe_of(C)->runs, updates);
		EQ(sched_clock_now(REAL), given);
	}
	probe_calls(A, NULL);
	GE(2 * steps_in_cap, play_frame(0));
	EQ(sched_clock_now(GAME) + sched_loop_lost(LOOP), given);
	EQ(play_frame(STEP), 1);
}

TEST(update_and_real_timers_get_their_turns_and_no_steps_pile_up)
{
	for (long steps_in_frame = 1; steps_in_frame <= 4; steps_in_frame++) {
		expect_turns(4, steps_in_frame);
		expect_turns(15, steps_in_frame);
	}
}

TEST(two_failures_in_a_frames_steps_lose_no_time)
{
	start_failing(4);
	play_frame(4 * STEP);
	play_frame(4 * STEP);
	EQ(sched_loop_lost(LOOP), 0);
	play_frame(3 * STEP);
	EQ(sched_loop_lost(LOOP), 3 * STEP);
}

TEST(the_frames_before_a_failing_one_do_not_count_against_its_cap)
{
	start_failing(15);
	probe_calls(A, NULL);
	play_frame(15 * STEP);
	probe_calls(A, escape);
	play_frame(4 * STEP);
	play_frame(4 * STEP);
	play_frame(3 * STEP);
	EQ(sched_loop_lost(LOOP), 0);
}

TEST(nor_do_they_if_that_one_follows_a_change_of_settings)
{
	start_failing(15);
	probe_calls(A, NULL);
	play_frame(15 * STEP);
	probe_calls(A, escape);
	OK(sched_loop_set_step(LOOP, STEP));
	play_frame(4 * STEP);
	play_frame(4 * STEP);
	play_frame(3 * STEP);
	EQ(sched_loop_lost(LOOP), 0);
}

TEST(nor_does_the_frame_before_a_failing_single_step)
{
	start_failing(4);
	OK(sched_node_each_tick(D, &GAME->fixed));
	OK(sched_node_each_tick(E, &GAME->fixed));
	probe_calls(A, NULL);
	play_frame(4 * STEP);
	probe_calls(A, escape);
	probe_calls(D, escape);
	probe_calls(E, escape);
	ESCAPES(sched_loop_single_step(LOOP), "A");
	OK(sched_loop_recover(LOOP));
	play_frame(STEP);
	play_frame(STEP);
	EQ(sched_loop_lost(LOOP), 0);
}

TEST(failures_in_update_lose_no_time)
{
	OK(sched_loop_set_frame_cap(LOOP, STEP));
	probe_arm_row(&GAME->update, 5, 0, 0);
	for (int i = 0; i < 5; i++) {
		probe_calls(NODE(i), escape);
		play_frame(STEP);
	}
	FRAME(0, "");
	EQ(sched_clock_now(GAME), 5 * STEP);
}

TEST(a_loaded_loop_forgets_the_failures_before_the_load)
{
	unsigned char bytes[SCHED_RECORD_MAX];
	int size = sched_loop_save(LOOP, bytes, sizeof(bytes));

	start_failing(4);
	for (int frame = 0; frame < 3; frame++)
		play_frame(4 * STEP);
	GT(sched_loop_lost(LOOP), 0);
	sched_queue_clear(&GAME->fixed);
	sched_queue_clear(&GAME->update);
	sched_queue_clear(&REAL->update);
	GIVES(sched_loop_load(LOOP, bytes, (size_t)size), size);
	start_failing(4);
	play_frame(4 * STEP);
	play_frame(4 * STEP);
	EQ(sched_loop_lost(LOOP), 0);
}
