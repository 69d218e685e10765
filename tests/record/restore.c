/* Restoring into a program that runs on: an engine's clock, and a menu's timers. */
#include "hero.h"
#include "records.h"

static void engine_reads(sched_time now)
{
	test_world.engine.now = now;
}

#define UPDATE_AT(now, letters)                                                                    \
	(engine_reads(now), RUNS(sched_loop_run(LOOP, SCHED_UPDATE), letters))

/* Saves at engine time 600 s with 5 s left, and loads where the engine reads something else. */
static void reload_at(sched_time reading, double scale, sched_time wait)
{
	struct saved loop, saved;
	struct hero *hero;

	world_reset();
	OK(sched_loop_set_source(LOOP, ENGINE));
	OK(sched_clock_set_scale(GAME, scale));
	hero = hero_born(0, GAME);
	UPDATE_AT(600 * SECOND, "");
	OK(sched_node_after(&hero->cast, &hero->time.update, 5 * SECOND));
	loop = save_loop(LOOP);
	saved = save_hero(hero);

	engine_reads(reading);
	sched_clock_fini(GAME);
	GIVES(sched_loop_load_game(LOOP, loop.bytes, loop.size), loop.size);
	OK(sched_loop_follow(LOOP, ENGINE));
	load_hero(hero, LOOP, saved);
	EQ(sched_node_remaining(&hero->cast), 5 * SECOND);
	EQ(sched_clock_now(GAME), (sched_time)(scale * 600) * SECOND);
	UPDATE_AT(reading + wait - 1, "");
	UPDATE_AT(reading + wait, "x");
}

TEST(a_loaded_game_goes_on_from_whatever_the_engine_reads)
{
	reload_at(2 * SECOND, 1, 5 * SECOND);
	reload_at(1200 * SECOND, 1, 5 * SECOND);
	reload_at(-7 * SECOND, 1, 5 * SECOND);
	reload_at(600 * SECOND, 0.5, 10 * SECOND);
}

TEST(a_source_may_be_given_after_all_the_records)
{
	struct saved loop, node;

	OK(sched_clock_set_scale(GAME, 0.5));
	OK(sched_loop_set_source(LOOP, ENGINE));
	UPDATE_AT(600 * SECOND, "");
	OK(sched_node_after(A, &GAME->update, 5 * SECOND));
	loop = save_loop(LOOP);
	node = save_node(A);
	world_reset();
	restore_loop(LOOP, loop);
	load_node(B, node);
	engine_reads(600 * SECOND);
	OK(sched_loop_follow(LOOP, ENGINE));
	EQ(sched_node_remaining(B), 5 * SECOND);
	engine_reads(602 * SECOND);
	EQ(sched_node_remaining(B), 4 * SECOND);
}

TEST(following_neither_jumps_nor_waits_and_setting_a_source_does_again)
{
	FRAME(100, "");
	OK(sched_node_after(A, &GAME->update, 10));
	engine_reads(5000);
	OK(sched_loop_follow(LOOP, ENGINE));
	UPDATE_AT(5009, "");
	EQ(sched_clock_now(GAME), 109);
	REFUSED(sched_loop_frame(LOOP, 1), EINVAL);
	OK(sched_loop_follow(LOOP, NULL));
	FRAME(1, "A");
	OK(sched_loop_set_source(LOOP, ENGINE));
	EQ(sched_clock_now(GAME), 5009);
}

static void follow_in_vain(void *context)
{
	(void)context;
	REFUSED(sched_loop_follow(LOOP, ENGINE), EBUSY);
}

TEST(following_is_refused)
{
	struct sched_source mute = { NULL };

	REFUSED(sched_loop_follow(NULL, ENGINE), EINVAL);
	REFUSED(sched_loop_follow(LOOP, &mute), EINVAL);
	during_frame(LOOP, &GAME->fixed, follow_in_vain, NULL);
	engine_reads(BAD);
	REFUSED(sched_loop_follow(LOOP, ENGINE), EINVAL);
}

/* In version 1, a node whose owner was paused with so much left. */
static struct record frozen_node(sched_time left)
{
	enum { FLAGS = 6, END = 17, SPAN = 25, PENDING = 32, FROZEN = 64 };
	struct record record = record_with(record_sample('N'), FLAGS, 1, PENDING | FROZEN);

	return record_with(record_with(record, END, 8, left), SPAN, 8, left);
}

static int readings;

static sched_time restless(struct sched_source *source)
{
	(void)source;
	return ++readings * MS;
}

TEST(a_node_paused_by_its_owner_loses_nothing_to_a_moving_source)
{
	static struct sched_source source = { restless };
	struct record saved = frozen_node(SECOND);

	OK(sched_queue_set_source(QUEUE, &source));
	OK(sched_owner_pause(OWNER));
	OK(sched_owner_after(OWNER, A, QUEUE, SECOND));
	OK(sched_node_set_owner(B, OWNER));
	GT(sched_node_load(B, QUEUE, saved.bytes, saved.size), 0);
	load_node(D, save_node(A));
	EQ(sched_node_remaining(B), 1000 * MS);
	EQ(sched_node_remaining(D), 1000 * MS);
}

TEST(objects_are_saved_and_restored_without_reading_a_source)
{
	static struct sched_source source = { restless };
	struct hero *hero = hero_busy(0);
	struct saved loop, saved;
	int before;

	world_nest(PET, &hero->pet, 1);
	OK(sched_loop_follow(LOOP, &source));
	OK(sched_owner_pause(&hero->life));
	OK(sched_node_set_owner(&hero->cast, NULL));
	OK(sched_owner_after(&hero->life, A, &hero->time.update, SECOND));
	OK(sched_node_after(B, &hero->time.update, SECOND));
	before = readings;
	loop = save_loop(LOOP);
	saved = save_hero(hero);
	EQ(readings, before);
	OK(sched_owner_resume(&hero->life));
	restore_loop(LOOP, loop);
	OK(sched_owner_after(&hero->life, A, &GAME->update, SECOND));
	before = readings;
	GT(sched_object_load(hero, hero_parts, LOOP, saved.bytes, saved.size), 0);
	EQ(readings, before);
}

TEST(a_menus_timers_carry_on_through_a_load)
{
	struct hero *hero = hero_busy(0);
	struct saved loop = save_loop(LOOP), saved = save_hero(hero);
	uint64_t digest = clock_digest(GAME);

	FRAME(250 * MS, "yzx");
	OK(sched_clock_pause(GAME));
	world_nest(ZONE, REAL, 2);
	OK(sched_node_after(A, &REAL->update, 30 * MS));
	OK(sched_node_after(B, &ZONE->update, 100 * MS));
	OK(sched_node_after_ticks(C, &REAL->fixed, 4));
	FRAME(10 * MS, "");
	sched_clock_fini(GAME);
	REFUSED(sched_loop_load(LOOP, loop.bytes, loop.size), ENOTEMPTY);
	GIVES(sched_loop_load_game(LOOP, loop.bytes, loop.size), loop.size);
	load_hero(hero, LOOP, saved);
	YES(sched_clock_paused(GAME));
	OK(sched_clock_resume(GAME));
	EQ(clock_digest(GAME), digest);
	EQ(sched_clock_now(GAME), 40 * MS);
	EQ(sched_clock_now(REAL), 300 * MS);
	EQ(sched_clock_now(ZONE), 20 * MS);
	FRAME(20 * MS - 1, "");
	FRAME(1, "A");
	FRAME(20 * MS, "B");
	FRAME(20 * MS, "Cy");
	FRAME(20 * MS, "z");
}

TEST(a_menus_timer_still_runs_before_one_that_is_armed_after_the_load)
{
	struct saved loop = save_loop(LOOP);

	probe_arm_row(&REAL->update, 2, 5, 0);
	GIVES(sched_loop_load_game(LOOP, loop.bytes, loop.size), loop.size);
	OK(sched_node_after(C, &REAL->update, 5));
	FRAME(5, "ABC");
}

TEST(ties_are_kept_though_the_menu_has_armed_more_since)
{
	struct hero *first = hero_born(0, GAME), *second = hero_born(1, GAME);
	struct saved loop, saved[2];

	OK(sched_node_after(&first->cast, &GAME->update, 5));
	OK(sched_node_after(&second->cooldown[0], &GAME->update, 5));
	OK(sched_node_after(&first->cooldown[1], &GAME->update, 5));
	loop = save_loop(LOOP);
	saved[0] = save_hero(first);
	saved[1] = save_hero(second);
	probe_arm_row(&REAL->update, 3, SECOND, 0);
	sched_clock_fini(GAME);
	GIVES(sched_loop_load_game(LOOP, loop.bytes, loop.size), loop.size);
	load_hero(second, LOOP, saved[1]);
	load_hero(first, LOOP, saved[0]);
	FRAME(5, "xyz");
}

static void load_game_in_vain(void *loop)
{
	REFUSED(sched_loop_load_game(LOOP, loop, SCHED_RECORD_MAX), EBUSY);
}

TEST(loading_game_time_is_refused)
{
	struct saved loop = save_loop(LOOP);
	struct sched_queue *queues[] = { &GAME->update, &GAME->fixed, &HERO->update, &PET->fixed };

	world_tower(2, 1);
	world_nest(PET, GAME, 1);
	REFUSED(sched_loop_load_game(NULL, loop.bytes, loop.size), EINVAL);
	REFUSED(sched_loop_load_game(LOOP, NULL, loop.size), EINVAL);
	REFUSED(sched_loop_load_game(LOOP, loop.bytes, loop.size - 1), EMSGSIZE);
	REFUSED(sched_loop_load_game(LOOP, save_node(A).bytes, loop.size), ENOMSG);
	during_frame(LOOP, &REAL->update, load_game_in_vain, loop.bytes);
	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		OK(sched_node_after(A, queues[i], 1));
		OK(sched_node_pause(A));
		REFUSED(sched_loop_load_game(LOOP, loop.bytes, loop.size), ENOTEMPTY);
	}
	OK(sched_node_after(A, &REAL->fixed, 1));
	GIVES(sched_loop_load_game(LOOP, loop.bytes, loop.size), loop.size);
	EQ(sched_clock_now(HERO), STEP);
}

TEST(arming_goes_on_from_the_save_though_the_menu_has_armed_less)
{
	struct saved loop, node;

	probe_arm_row(&SPARE->game.update, 3, 5, 0);
	loop = save_loop(SPARE);
	node = save_node(C);
	OK(sched_node_after(A, &REAL->update, SECOND));
	GIVES(sched_loop_load_game(LOOP, loop.bytes, loop.size), loop.size);
	OK(sched_node_after(B, &GAME->update, 5));
	load_node(C, node);
	FRAME(5, "CB");
}

TEST(a_node_that_was_saved_frozen_and_loaded_without_its_owner_runs_until_it_gets_one)
{
	struct record saved = frozen_node(100);

	OK(sched_queue_set_source(QUEUE, ENGINE));
	OK(sched_owner_pause(OWNER));
	GIVES(sched_node_load(B, QUEUE, saved.bytes, saved.size), saved.size);
	engine_reads(30);
	OK(sched_node_set_owner(B, OWNER));
	WAITS(B, 100, 70);
}

TEST(the_record_of_a_single_part_counts_from_what_the_source_reads)
{
	struct record node = frozen_node(100), clock = record_sample('C');
	sched_time time;

	OK(sched_loop_set_source(LOOP, ENGINE));
	world_nest(ZONE, GAME, 1);
	GIVES(sched_clock_load(ZONE, clock.bytes, clock.size), clock.size);
	time = sched_clock_now(ZONE);
	engine_reads(30);
	GIVES(sched_clock_load(ZONE, clock.bytes, clock.size), clock.size);
	EQ(sched_clock_now(ZONE), time);
	engine_reads(60);
	GIVES(sched_node_load(A, &GAME->update, node.bytes, node.size), node.size);
	EQ(sched_node_remaining(A), 100);
}

TEST(a_loaded_game_clock_has_no_earlier_rate)
{
	OK(sched_clock_set_scale(GAME, 0.75));
	FRAME(STEP, "");
	restore_loop(SPARE, save_loop(LOOP));
	EQ(SPARE->game.pace.before.num, SPARE->game.pace.rate.num);
	EQ(SPARE->game.pace.before.den, SPARE->game.pace.rate.den);
}

static uint32_t fraction_when_stopped_by(sched_time last_frame)
{
	world_reset();
	world_uncap();
	OK(sched_loop_set_step(LOOP, NEVER / 2));
	world_nest(ZONE, GAME, 4);
	FRAME(NEVER / 5, "");
	OK(sched_clock_set_scale(ZONE, 1.5));
	FRAME(last_frame, "");
	EQ(sched_clock_now(ZONE), NEVER);
	OK(sched_clock_set_scale(ZONE, 1));
	return ZONE->pace.rate.fraction;
}

TEST(a_clock_at_the_end_of_time_keeps_no_part_of_a_flick)
{
	for (int odd = 0; odd < 2; odd++)
		EQ(fraction_when_stopped_by(NEVER / 4 + odd), 0);
}

/* Their ages differ by a flick, until both are too great to count. */
TEST(two_rates_that_a_record_cannot_tell_apart_are_saved_as_one)
{
	enum { RATE_AT = 7, BEFORE_AT = 35, RATE_SIZE = 28 };
	struct record clock = record_sample('C');
	struct hero *hero = hero_born(0, GAME);
	struct saved saved;

	memcpy(clock.bytes + BEFORE_AT, clock.bytes + RATE_AT, RATE_SIZE);
	record_patch(&clock, BEFORE_AT, 8, forge_get(clock.bytes + RATE_AT, 8) + 1);
	GIVES(sched_clock_load(&hero->time, clock.bytes, clock.size), clock.size);
	OK(sched_clock_skip(GAME, NEVER));
	saved = save_hero(hero);
	load_hero(hero, LOOP, saved);
	EQ_MEM(save_hero(hero).bytes, saved.bytes, saved.size);
}

TEST(a_loaded_loop_has_the_time_of_its_last_pass)
{
	struct saved saved;

	OK(sched_loop_set_source(LOOP, ENGINE));
	test_world.engine.now = 10;
	RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "");
	test_world.engine.now = 15;
	EQ(sched_clock_now(GAME), 15);
	saved = save_loop(LOOP);
	restore_loop(SPARE, saved);
	EQ_MEM(save_loop(SPARE).bytes, saved.bytes, saved.size);
}

/* A ran long ago, so its cooldown counts from now.  So many passes come between load and poll. */
static void polls_after_a_load(enum sched_phase phase, int passes)
{
	world_reset();
	OK(sched_node_after(A, &REAL->update, 1));
	FRAME(STEP, "A");
	FRAME(STEP, "");
	FRAME(STEP, "");
	OK(sched_loop_advance(LOOP, STEP));
	RUNS(sched_loop_run(LOOP, phase), "");
	restore_loop(LOOP, save_loop(LOOP));
	for (int i = 0; i < passes; i++) {
		OK(sched_loop_advance(LOOP, STEP));
		RUNS(sched_loop_run(LOOP, phase), "");
	}
	EQ(sched_node_cooldown(A, &REAL->update, SECOND), 1);
	WAITS(A, SECOND, SECOND);
}

TEST(a_loaded_loop_knows_which_real_times_its_last_pass_reached)
{
	for (int passes = 0; passes <= 1; passes++) {
		polls_after_a_load(SCHED_UPDATE, passes);
		polls_after_a_load(SCHED_FIXED, passes);
	}
}
