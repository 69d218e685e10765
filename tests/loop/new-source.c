/* A source changes no wait: setting one, or loading under one, keeps what each timer has left. */
#include "harness.h"

TEST(a_timer_of_30_seconds_keeps_them_on_a_standalone_queue)
{
	OK(sched_node_after(A, QUEUE, 30 * SECOND));
	test_world.engine.now = 100 * SECOND;
	OK(sched_queue_set_source(QUEUE, ENGINE));
	WAITS(A, 30 * SECOND, 30 * SECOND);
	TICK(130 * SECOND - 1, "");
	TICK(130 * SECOND, "A");
}

TEST(every_clock_of_a_loop_keeps_its_waits_whatever_the_source_reads)
{
	struct sched_queue *queues[] = { &GAME->update, &GAME->fixed, &ZONE->update, &HERO->fixed,
					 &REAL->update };
	static const sched_time readings[] = { 100 * SECOND, MS, -SECOND };

	for (size_t r = 0; r < COUNT_OF(readings); r++) {
		world_reset();
		world_nest(ZONE, GAME, 2);
		world_nest(HERO, ZONE, 0.5);
		FRAME(100 * MS, "");
		for (int i = 0; i < 5; i++)
			OK(sched_node_after(NODE(i), queues[i], 30 * SECOND));
		test_world.engine.now = readings[r];
		OK(sched_loop_set_source(LOOP, ENGINE));
		for (int i = 0; i < 5; i++)
			WAITS(NODE(i), 30 * SECOND, 30 * SECOND);
		test_world.engine.now += 30 * SECOND - 1;
		RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "C");
		RUNS(sched_loop_run(LOOP, SCHED_FIXED), "");
		test_world.engine.now++;
		RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "A");
		RUNS(sched_loop_run(LOOP, SCHED_FIXED), "BD");
	}
}

TEST(pauses_stuns_endless_waits_and_last_runs_come_along)
{
	OK(sched_node_every(A, QUEUE, 10, 100));
	OK(sched_node_every(B, QUEUE, 10, 100));
	OK(sched_node_after(E, QUEUE, NEVER));
	TICK(13, "AB");
	OK(sched_node_pause(B));
	OK(sched_owner_after(OWNER, C, QUEUE, 20));
	OK(sched_owner_pause_for(OWNER, D, QUEUE, 30));
	test_world.engine.now = 1013;
	OK(sched_queue_set_source(QUEUE, ENGINE));
	OK(sched_node_then(A, 10));
	OK(sched_node_then(B, 11));
	EQ(sched_node_end(A), 1020);
	EQ(sched_node_end(B), 1021);
	EQ(sched_node_end(E), NEVER);
	TICK(1050, "ABD");
	EQ(sched_node_end(C), 1063);
}

static void set_aside_and_follow(sched_time reading)
{
	OK(sched_queue_set_chain_limit(QUEUE, 0));
	probe_arms(A, C, QUEUE, 0);
	probe_calls(B, escape);
	probe_arm_row(QUEUE, 2, 10, 0);
	ESCAPES(sched_queue_tick(QUEUE, 10), "AB");
	OK(sched_queue_recover(QUEUE));
	test_world.engine.now = reading;
	OK(sched_queue_set_source(QUEUE, ENGINE));
}

TEST(a_node_that_a_broken_pass_has_set_aside_comes_along)
{
	set_aside_and_follow(1000);
	TICK(1000, "C");
	EQ(probe_of(C)->late, 0);
}

TEST(a_node_that_was_set_aside_is_no_backlog_at_the_end_of_time)
{
	set_aside_and_follow(NEVER);
	EQ(world_queue_stats().backlog, 0);
	TICK(NEVER, "");
}

TEST(following_needs_a_loop_and_a_reading_and_no_source_ends_it)
{
	test_world.engine.now = BAD;
	REFUSED(sched_loop_follow(NULL, ENGINE), EINVAL);
	REFUSED(sched_loop_follow(LOOP, ENGINE), EINVAL);
	test_world.engine.now = 1000;
	OK(sched_node_after(A, &GAME->update, 30));
	OK(sched_loop_follow(LOOP, ENGINE));
	EQ(sched_node_end(A), 30);
	OK(sched_loop_follow(LOOP, NULL));
	FRAME(30, "A");
}

TEST(a_restore_under_a_source_keeps_what_was_left)
{
	static const struct sched_callback callbacks[] = { SCHED_CALLBACK(probe_run, 1),
							   SCHED_CALLBACKS_END };
	const struct sched_group group = {
		.number = 1, .parts = lone_node, .objects = A, .count = 1
	};
	uint8_t record[1024];

	for (int i = 0; i < 2; i++) {
		struct sched_world world = { .loop = i ? LOOP : NULL,
					     .queue = i ? NULL : QUEUE,
					     .groups = &group,
					     .group_count = 1,
					     .callbacks = callbacks };

		world_reset();
		OK(i ? sched_loop_set_source(LOOP, ENGINE) : sched_queue_set_source(QUEUE, ENGINE));
		OK(sched_node_after(A, i ? &GAME->update : QUEUE, 30));
		test_world.engine.now = 10;
		RUNS(i ? sched_loop_run(LOOP, SCHED_UPDATE) : sched_queue_tick(QUEUE, 10), "");
		GT(sched_world_save(&world, record, sizeof(record)), 0);
		test_world.engine.now = 5000;
		GT(sched_world_restore(&world, record, sizeof(record)), 0);
		WAITS(A, 30, 20);
		test_world.engine.now = 5005;
		WAITS(A, 30, 15);
	}
}

TEST(what_the_old_source_has_gained_counts_even_if_nobody_asked)
{
	static struct dial behind;

	behind = dial_at(0);
	OK(sched_loop_set_source(LOOP, ENGINE));
	OK(sched_node_after(A, &GAME->update, 100));
	test_world.engine.now += 30;
	OK(sched_loop_set_source(LOOP, &behind.source));
	WAITS(A, 100, 70);
}

TEST(a_new_source_starts_on_a_whole_flick)
{
	OK(sched_clock_set_scale(GAME, 0.5));
	FRAME(1, "");
	OK(sched_clock_set_scale(GAME, 0.25));
	test_world.engine.now = 100;
	OK(sched_loop_set_source(LOOP, ENGINE));
	test_world.engine.now = 103;
	EQ(sched_clock_now(GAME), 100);
}

TEST(time_goes_on_from_the_moment_of_a_load)
{
	uint8_t record[SCHED_RECORD_MAX];

	FRAME(10, "");
	GT(sched_loop_save(LOOP, record, sizeof(record)), 0);
	test_world.engine.now = 100;
	OK(sched_loop_set_source(LOOP, ENGINE));
	GT(sched_loop_load(LOOP, record, sizeof(record)), 0);
	test_world.engine.now = 103;
	EQ(sched_clock_now(GAME), 13);
}

TEST(what_a_queues_old_source_has_gained_counts_too)
{
	OK(sched_queue_set_source(QUEUE, ENGINE));
	OK(sched_node_after(A, QUEUE, 100));
	test_world.engine.now += 30;
	OK(sched_queue_set_source(QUEUE, NULL));
	WAITS(A, 100, 70);
}

TEST(a_cooldown_that_was_ready_before_the_last_tick_counts_from_now_under_a_new_source)
{
	OK(sched_node_every(A, QUEUE, 50, 1000));
	TICK(50, "A");
	TICK(60, "");
	test_world.engine.now = 1000;
	OK(sched_queue_set_source(QUEUE, ENGINE));
	YES(sched_node_cancel(A));
	GIVES(sched_node_cooldown(A, QUEUE, 100), 1);
	WAITS(A, 100, 100);
}

TEST(a_clock_that_began_at_the_end_of_time_runs_after_a_load_of_an_earlier_loop)
{
	uint8_t record[SCHED_RECORD_MAX];

	GT(sched_loop_save(LOOP, record, sizeof(record)), 0);
	OK(sched_clock_skip(GAME, NEVER));
	world_nest(ZONE, GAME, 1);
	GT(sched_loop_load(LOOP, record, sizeof(record)), 0);
	FRAME(10, "");
	EQ(sched_clock_now(ZONE), 10);
}

TEST(a_source_may_be_further_ahead_than_the_longest_wait)
{
	sched_queue_init(QUEUE, -NEVER);
	OK(sched_node_after(A, QUEUE, 30));
	test_world.engine.now = SECOND;
	OK(sched_queue_set_source(QUEUE, ENGINE));
	EQ(sched_queue_now(QUEUE), SECOND);
	EQ(sched_node_end(A), SECOND + 30);
}

TEST(a_last_run_comes_along_to_a_source_that_is_further_ahead_than_the_longest_wait)
{
	const struct sched_group group = {
		.number = 1, .parts = lone_node, .objects = A, .count = 1
	};
	const struct sched_world world = { .queue = QUEUE, .groups = &group, .group_count = 1 };
	uint8_t record[1024];

	sched_queue_init(QUEUE, -NEVER);
	sched_node_init(A, NULL);
	OK(sched_node_after(A, QUEUE, 10));
	GIVES(sched_queue_tick(QUEUE, -NEVER + 30), 1);
	GT(sched_world_save(&world, record, sizeof(record)), 0);
	test_world.engine.now = SECOND;
	OK(sched_queue_set_source(QUEUE, ENGINE));
	GT(sched_world_restore(&world, record, sizeof(record)), 0);
	OK(sched_node_then(A, 100));
	EQ(sched_node_end(A), SECOND + 80);
}
