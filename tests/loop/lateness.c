/* By default game time loses no beat, and wall time skips. */
#include "harness.h"

#define HOUR (3600 * SECOND)

static int step;

static void loops_on_10_ms(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		for (;;)
			SCHED_WAIT(1, 10 * MS);
	}
}

static long runs_in_frames(int frames, sched_time elapsed)
{
	long runs = 0;

	while (frames--)
		runs += sched_loop_frame(LOOP, elapsed);
	SOUND_LOOP(LOOP);
	return runs;
}

TEST(a_beat_of_10_ms_runs_1000_times_in_10_seconds_at_any_rate)
{
	static const int rates[] = { 144, 60, 30, 10 };
	struct sched_queue *queues[] = { &GAME->update, &GAME->fixed, &ZONE->update, &ZONE->fixed };

	for (size_t i = 0; i < COUNT_OF(rates) * COUNT_OF(queues); i++) {
		world_reset();
		world_nest(ZONE, GAME, 1);
		sched_node_init(A, NULL);
		OK(sched_node_every(A, queues[i / 4], 10 * MS, 10 * MS));
		EQ(runs_in_frames(10 * rates[i % 4], SECOND / rates[i % 4]), 1000);
	}
}

TEST(a_skip_of_8_hours_gives_every_beat_1000_to_a_pass)
{
	OK(sched_node_every(A, &GAME->update, 10 * SECOND, 10 * SECOND));
	OK(sched_clock_skip(GAME, 8 * HOUR));
	GIVES(sched_loop_frame(LOOP, STEP), 1000);
	EQ(sched_loop_timeout(LOOP), 0);
	GIVES(sched_loop_frame(LOOP, STEP), 1000);
	GIVES(sched_loop_frame(LOOP, STEP), 880);
	FRAME(STEP, "");
	EQ(sched_node_missed(A), 0);
	EQ(sched_node_end(A), 8 * HOUR + 10 * SECOND);
}

TEST_EVERYWHERE(the_limit_of_a_pass_holds_up_no_other_node)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_CATCH_UP));
	OK(sched_node_every(A, HERE, 1, 1));
	OK(sched_node_after(B, HERE, 1200));
	GIVES(stage_pass(1500), 1001);
	EQ(probe_of(B)->runs, 1);
	GIVES(stage_pass(1500), 500);
	EQ(stage_stats().cuts, 0);
}

TEST(each_backlog_has_the_whole_limit)
{
	sched_node_init(A, NULL);
	OK(sched_node_every(A, QUEUE, 1, 1));
	GIVES(sched_queue_tick(QUEUE, 600), 600);
	GIVES(sched_queue_tick(QUEUE, 1600), 1000);
	GIVES(sched_queue_tick(QUEUE, 2601), 1000);
	GIVES(sched_queue_tick(QUEUE, 2601), 1);
	OK(sched_queue_set_budget(QUEUE, 300));
	GIVES(sched_queue_tick(QUEUE, 4000), 300);
	OK(sched_queue_set_budget(QUEUE, 0));
	OK(sched_node_every(A, QUEUE, 1, 1));
	GIVES(sched_queue_tick(QUEUE, 6000), 1000);
}

static void stun_for_100_ms(struct sched_node *node)
{
	(void)node;
	OK(sched_owner_pause_for(OWNER, C, &GAME->update, 100 * MS));
}

TEST(a_stun_from_a_step_or_a_callback_takes_no_beat_that_was_owed)
{
	static const int rates[] = { 10, 30, 60, 240 };

	for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
		world_reset();
		probe_calls(B, stun_for_100_ms);
		OK(sched_node_set_owner(A, OWNER));
		OK(sched_node_every(A, &GAME->update, 10 * MS, 10 * MS));
		OK(sched_node_after(B, i % 2 ? &GAME->update : &GAME->fixed, 310 * MS));
		runs_in_frames(rates[i / 2], SECOND / rates[i / 2]);
		EQ(probe_of(A)->runs, 90);
	}
}

TEST(a_pause_and_a_save_keep_a_backlog)
{
	uint8_t record[256];

	OK(sched_node_every(A, &GAME->update, 10 * SECOND, 10 * SECOND));
	OK(sched_clock_skip(GAME, 8 * HOUR));
	EQ(runs_in_frames(1, STEP), 1000);
	OK(sched_node_pause(A));
	WAITS(A, 10 * SECOND, 0);
	GT(sched_object_save(A, lone_node, record, sizeof(record)), 0);
	GT(sched_object_load(B, lone_node, LOOP, record, sizeof(record)), 0);
	EQ(runs_in_frames(5, STEP), 0);
	for (int i = 0; i < 2; i++) {
		OK(sched_node_resume(NODE(i)));
		EQ(runs_in_frames(5, STEP), 1880);
	}
}

TEST(a_cap_that_the_program_sets_drops_the_excess)
{
	OK(sched_node_set_catch_up_cap(A, 1500));
	OK(sched_node_every(A, QUEUE, 1, 1));
	GIVES(sched_queue_tick(QUEUE, 5000), 1500);
	TICK(5000, "");
}

TEST_EVERYWHERE(the_default_policy_is_that_of_the_kind_of_time)
{
	bool skips = stage_is_wall_time();

	OK(sched_node_every(A, HERE, 10, 10));
	EQ(sched_node_late_policy(A), skips ? SCHED_LATE_SKIP : SCHED_LATE_CATCH_UP);
	PASS(35, skips ? "A" : "AAA");
	EQ(probe_of(A)->missed, skips ? 2 : 0);
	EQ(sched_node_end(A), 40);
}

TEST(the_default_follows_a_node_or_a_clock_that_moves_and_a_setting_stays)
{
	world_tower(2, 1);
	OK(sched_node_set_late_policy(B, SCHED_LATE_CATCH_UP));
	OK(sched_node_every(A, &HERO->update, 10, 10));
	OK(sched_node_every(B, &HERO->update, 10, 10));
	OK(sched_clock_set_parent(ZONE, REAL));
	FRAME(30, "ABBB");
	YES(sched_node_cancel(B));
	OK(sched_clock_set_parent(ZONE, GAME));
	FRAME(30, "AAA");
	OK(sched_node_set_queue(A, &REAL->update));
	FRAME(30, "A");
	OK(sched_node_set_queue(A, QUEUE));
	TICK(30, "AAA");
}

TEST(the_default_follows_the_source_of_a_standalone_queue)
{
	OK(sched_node_every(A, QUEUE, 10, 10));
	OK(sched_queue_set_source(QUEUE, ENGINE));
	TICK(30, "A");
	OK(sched_queue_set_source(QUEUE, NULL));
	TICK(60, "AAA");
}

TEST(a_script_in_wall_time_runs_once_after_a_frame_of_8_hours)
{
	struct sched_queue *queues[] = { &REAL->update, &ZONE->update };

	world_nest(ZONE, REAL, 1);
	sched_node_init(A, loops_on_10_ms);
	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		step = 0;
		OK(sched_node_after(A, queues[i], 10 * MS));
		GIVES(sched_loop_frame(LOOP, 8 * HOUR), 1);
		WAITS(A, 10 * MS, 10 * MS);
	}
}

static void waits_for_nothing(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		SCHED_WAIT(1, 0);
	}
}

TEST(a_wait_of_zero_in_wall_time_keeps_its_place_in_time)
{
	step = 0;
	OK(sched_node_set_fn(A, waits_for_nothing, NULL));
	OK(sched_node_after(A, &REAL->update, 10));
	GIVES(sched_loop_frame(LOOP, 50), 2);
	EQ(sched_node_late(A), 40);
}

TEST(a_script_in_wall_time_keeps_its_beat_until_it_is_a_whole_wait_behind)
{
	step = 0;
	sched_node_init(A, loops_on_10_ms);
	OK(sched_node_after(A, &REAL->update, 0));
	GIVES(sched_loop_frame(LOOP, 10 * MS - 1), 1);
	WAITS(A, 10 * MS, 1);
	GIVES(sched_loop_frame(LOOP, 10 * MS + 1), 1);
	WAITS(A, 10 * MS, 10 * MS);
}
