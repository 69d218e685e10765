/* Queues and loops that follow an engine's own time. */
#include "harness.h"

static void engine_says(sched_time now)
{
	test_world.engine.now = now;
}

#define PASS_AT(now, phase, letters) (engine_says(now), RUNS(sched_loop_run(LOOP, phase), letters))

TEST(a_delay_counts_from_what_the_source_says)
{
	OK(sched_queue_set_source(QUEUE, ENGINE));
	engine_says(100);
	OK(sched_node_after(A, QUEUE, 10));
	engine_says(104);
	EQ(sched_queue_now(QUEUE), 104);
	EQ(sched_node_remaining(A), 6);
	TICK(109, "");
	EQ(sched_queue_now(QUEUE), 109);
	TICK(110, "A");
}

TEST(a_source_that_goes_back_or_fails_stands_still)
{
	OK(sched_queue_set_source(QUEUE, ENGINE));
	engine_says(100);
	EQ(sched_queue_now(QUEUE), 100);
	engine_says(99);
	OK(sched_node_after(A, QUEUE, 10));
	engine_says(BAD);
	OK(sched_node_after(B, QUEUE, 10));
	TICK(109, "");
	TICK(110, "AB");
}

TEST(a_tick_may_lag_behind_the_source)
{
	OK(sched_queue_set_source(QUEUE, ENGINE));
	probe_arm_row(QUEUE, 2, 50, 1);
	probe_arms(A, C, QUEUE, 0);
	engine_says(100);
	EQ(sched_queue_now(QUEUE), 100);
	TICK(50, "A");
	EQ(probe_of(A)->late, 0);
	REFUSED(sched_queue_tick(QUEUE, 49), ERANGE);
	TICK(99, "B");
	TICK(100, "C");
}

TEST(a_queue_stops_asking_a_source_that_is_removed)
{
	engine_says(100);
	OK(sched_queue_set_source(QUEUE, ENGINE));
	TICK(100, "");
	OK(sched_queue_set_source(QUEUE, NULL));
	engine_says(500);
	EQ(sched_queue_now(QUEUE), 100);
}

static void change_the_source(struct sched_node *node)
{
	REFUSED(sched_queue_set_source(sched_node_queue(node), ENGINE), EBUSY);
}

TEST(bad_sources_are_refused)
{
	struct sched_source mute = { NULL };

	REFUSED(sched_queue_set_source(NULL, ENGINE), EINVAL);
	REFUSED(sched_queue_set_source(QUEUE, &mute), EINVAL);
	REFUSED(sched_queue_set_source(&GAME->update, ENGINE), EINVAL);
	REFUSED(sched_loop_set_source(NULL, ENGINE), EINVAL);
	REFUSED(sched_loop_set_source(LOOP, &mute), EINVAL);
	probe_calls(A, change_the_source);
	OK(sched_node_after(A, QUEUE, 0));
	TICK(0, "A");
}

TEST(an_engine_drives_each_phase_at_its_own_time)
{
	engine_says(1000);
	OK(sched_loop_set_source(LOOP, ENGINE));
	engine_says(1010);
	OK(sched_node_after(A, &GAME->update, 10));
	OK(sched_node_after(B, &GAME->fixed, 10));
	PASS_AT(1019, SCHED_FIXED, "");
	PASS_AT(1020, SCHED_UPDATE, "A");
	PASS_AT(1020, SCHED_FIXED, "B");
	OK(sched_node_each_tick(B, &GAME->fixed));
	PASS_AT(60 * SECOND, SCHED_FIXED, "B");
	EQ(probe_of(B)->now, 60 * SECOND);
	EQ(sched_loop_lost(LOOP), 0);
}

TEST(with_an_engine_a_loop_makes_no_steps_of_its_own)
{
	FRAME(STEP / 2, "");
	OK(sched_loop_set_source(LOOP, ENGINE));
	REFUSED(sched_loop_frame(LOOP, 1), EINVAL);
	REFUSED(sched_loop_single_step(LOOP), EINVAL);
	OK(sched_node_after(A, &REAL->update, SECOND));
	OK(sched_loop_advance(LOOP, SECOND));
	EQ(sched_clock_now(GAME), STEP / 2);
	EQ(sched_loop_lost(LOOP), 0);
	PASS_AT(5 * STEP, SCHED_UPDATE, "A");
	NO(sched_loop_step_due(LOOP));
	EQ_REAL(sched_loop_alpha(LOOP), 0);
}

TEST(game_time_remembers_the_latest_reading)
{
	world_nest(ZONE, GAME, 2);
	OK(sched_loop_set_source(LOOP, ENGINE));
	engine_says(100);
	EQ(sched_clock_now(ZONE), 200);
	engine_says(99);
	EQ(sched_clock_now(GAME), 100);
	PASS_AT(BAD, SCHED_UPDATE, "");
	EQ(sched_queue_now(&GAME->fixed), 100);
}

TEST(a_scale_and_a_pause_apply_on_top_of_the_engine)
{
	OK(sched_loop_set_source(LOOP, ENGINE));
	OK(sched_node_each_tick(A, &GAME->fixed));
	engine_says(100);
	OK(sched_clock_set_scale(GAME, 0.5));
	engine_says(200);
	OK(sched_clock_pause(GAME));
	PASS_AT(900, SCHED_FIXED, "");
	engine_says(1000);
	OK(sched_clock_resume(GAME));
	PASS_AT(1010, SCHED_FIXED, "A");
	EQ(probe_of(A)->now, 155);
}

TEST(a_new_engine_takes_over_from_the_frame_time)
{
	OK(sched_clock_set_scale(GAME, 0.5));
	FRAME(201, "");
	engine_says(40);
	OK(sched_loop_set_source(LOOP, ENGINE));
	EQ(sched_clock_now(GAME), 100);
	PASS_AT(101, SCHED_UPDATE, "");
	EQ(sched_clock_now(GAME), 130);
	engine_says(102);
	EQ(sched_clock_now(GAME), 131);
	engine_says(5000);
	OK(sched_loop_set_source(LOOP, ENGINE));
	EQ(sched_clock_now(GAME), 5000);
}

TEST(a_loop_goes_on_from_where_its_engine_left_it)
{
	OK(sched_loop_set_source(LOOP, ENGINE));
	OK(sched_node_each_tick(A, &GAME->fixed));
	PASS_AT(SECOND + 7, SCHED_UPDATE, "");
	OK(sched_loop_set_source(LOOP, NULL));
	engine_says(9 * SECOND);
	EQ(sched_clock_now(GAME), SECOND + 7);
	FRAME(STEP - 1, "");
	FRAME(1, "A");
	EQ(probe_of(A)->now, SECOND + 7 + STEP);
}

static void let_time_pass(struct sched_node *node)
{
	engine_says(test_world.engine.now + 50);
	OK(sched_node_after(node, sched_node_queue(node), 0));
}

TEST(time_that_passes_in_a_callback_does_not_prolong_the_pass)
{
	world_nest(ZONE, GAME, 1);
	OK(sched_loop_set_source(LOOP, ENGINE));
	probe_calls(A, let_time_pass);
	OK(sched_node_after(A, &ZONE->update, 10));
	OK(sched_node_after(B, &GAME->update, 20));
	PASS_AT(10, SCHED_UPDATE, "A");
	PASS_AT(60, SCHED_UPDATE, "BA");
}

TEST(game_time_stays_where_a_source_put_it_though_nobody_asked)
{
	engine_says(5 * SECOND);
	OK(sched_loop_set_source(LOOP, ENGINE));
	OK(sched_loop_set_source(LOOP, NULL));
	EQ(sched_clock_now(GAME), 5 * SECOND);
}

static void spend_time(struct sched_node *node)
{
	(void)node;
	test_world.engine.now += 7;
	EQ(sched_clock_now(ZONE), test_world.engine.now);
}

TEST(lateness_on_a_clock_is_as_of_the_start_of_the_pass)
{
	OK(sched_loop_set_source(LOOP, ENGINE));
	world_nest(ZONE, GAME, 1);
	probe_arm_row(&ZONE->update, 2, 10, 0);
	probe_calls(A, spend_time);
	test_world.engine.now = 12;
	RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "AB");
	EQ(probe_of(B)->late, 2);
}
