/*
 * The version 3 records in fixtures/v3, which every later release must load.  Each scene is played
 * up to where it was saved, and is then loaded.  Both must have the same state and future.
 */
#include "party.h"
#include "state.h"

#define POWER(n) (INT64_C(1) << (n))

static struct saved sound_fixture(const char *name)
{
	struct saved saved = read_fixture(3, name);

	EQ(check_saved(saved), saved.size);
	return saved;
}

static struct state state_of(const struct hero *heroes, int count)
{
	struct state state = { 0 };

	note_loop(&state, LOOP);
	note_alpha(&state, LOOP);
	note_queue(&state, QUEUE);
	for (int i = 0; i < count; i++)
		note_hero(&state, &heroes[i]);
	return state;
}

static void expect_heroes(const struct hero *heroes, int count, const struct state *played)
{
	struct state loaded = state_of(heroes, count);

	expect_state(&loaded, played);
}

static void expect_held_future(struct hero *hero)
{
	FRAME(70 * MS, "z");
	OK(sched_clock_release(GAME));
	OK(sched_clock_release(ZONE));
	FRAME(160 * MS, "x");
	EQ(sched_clock_now(ZONE), 30 * MS);
	OK(sched_clock_release(ZONE));
	OK(sched_clock_release(&hero->pet));
	FRAME(50 * MS, "");
	FRAME(STEP, "y");
	EQ(sched_clock_now(ZONE), 30 * MS + 3 * (50 * MS + STEP));
}

TEST(holds_go_on)
{
	struct saved clock = sound_fixture("clock-held");
	struct hero *hero = hero_busy(0);
	struct state played, zone = { 0 }, loaded_zone = { 0 };

	use_old_defaults_in(hero);
	world_nest(ZONE, REAL, 3);
	OK(sched_clock_hold(&hero->pet));
	OK(sched_clock_hold(GAME));
	FRAME(10 * MS, "");
	OK(sched_clock_hold(ZONE));
	OK(sched_clock_hold(ZONE));
	played = state_of(hero, 1);
	note_clock(&zone, ZONE);
	expect_held_future(hero);

	world_reset();
	hero = hero_blank(0);
	restore_loop(LOOP, sound_fixture("loop-held"));
	world_nest(ZONE, REAL, 1);
	GIVES(sched_clock_load(ZONE, clock.bytes, clock.size), clock.size);
	load_hero(hero, LOOP, sound_fixture("object-held"));
	expect_heroes(hero, 1, &played);
	note_clock(&loaded_zone, ZONE);
	expect_state(&loaded_zone, &zone);
	expect_held_future(hero);
}

TEST(a_party_goes_on)
{
	struct state played;
	struct saved time;

	party_busy();
	for (int i = 0; i < PARTY; i++)
		use_old_defaults_in(&party[i]);
	time = save_loop(LOOP);
	played = state_of(party, PARTY);
	expect_the_busy_future(LOOP);

	restore_loop(LOOP, time);
	party_blank();
	load_party(LOOP, sound_fixture("array-party"));
	expect_heroes(party, PARTY, &played);
	expect_the_busy_future(LOOP);
}

/* QUEUE is inside a tick after 2^40 armings, and ZONE is old. */
static void set_up_an_old_world(void)
{
	struct saved queue = read_fixture(2, "queue-in-tick");

	forge_put(queue.bytes + 22, 8, POWER(40));
	seal(queue.bytes, queue.size);
	restore_queue(QUEUE, queue);
	world_nest(ZONE, GAME, 1);
	OK(sched_clock_skip(ZONE, POWER(52)));
	party_blank();
}

static void expect_long_future(void)
{
	EQ(sched_clock_now(&party[0].time), POWER(48) + POWER(50));
	TICK(10, "ab");
	FRAME(1, "d");
	OK(sched_clock_skip(ZONE, POWER(40) - 3));
	FRAME(0, "e");
	for (int i = 0; i < 256; i++) {
		YES(sched_node_paused(&party[0].cooldown[1]));
		EQ(sched_clock_holds(&party[0].time), 255 - i);
		EQ(sched_owner_resume(&party[0].life), 0);
		EQ(sched_clock_release(&party[0].time), 0);
	}
	OK(sched_clock_skip(ZONE, POWER(40) - 1 + POWER(41)));
	FRAME(0, "cc");
}

static void play_large_numbers(void)
{
	struct saved deep = read_fixture(2, "node-deep"), aside = read_fixture(2, "node-aside");
	struct sched_node *slow = &party[0].cooldown[1];

	set_up_an_old_world();
	use_old_defaults_in(&party[0]);
	use_old_defaults_in(&party[1]);
	GIVES(sched_node_load(&party[0].cast, QUEUE, deep.bytes, deep.size), deep.size);
	GIVES(sched_node_load(&party[0].cooldown[0], QUEUE, aside.bytes, aside.size), aside.size);

	OK(sched_clock_init(&party[0].time, ZONE));
	OK(sched_clock_skip(&party[0].time, POWER(48)));
	OK(sched_clock_skip(ZONE, POWER(50)));
	for (int i = 0; i < 255; i++)
		EQ(sched_clock_hold(&party[0].time), 0);
	OK(sched_clock_skip(ZONE, POWER(49)));

	OK(sched_node_set_late_policy(slow, SCHED_LATE_CATCH_UP));
	OK(sched_node_set_catch_up_cap(slow, 9));
	OK(sched_node_set_owner(slow, &party[0].life));
	OK(sched_node_every(slow, &party[0].time.update, POWER(40) - 1, POWER(41)));
	for (int i = 0; i < 256; i++)
		EQ(sched_owner_pause(&party[0].life), 0);
	OK(sched_node_at(&party[1].cast, &ZONE->update, -INT64_MAX));
	OK(sched_owner_after(OWNER, &party[1].cooldown[0], &ZONE->update, POWER(40) - 2));
}

TEST(large_numbers_go_on)
{
	struct saved saved = sound_fixture("array-long");
	struct state played;

	play_large_numbers();
	played = state_of(party, 2);
	expect_long_future();

	world_reset();
	set_up_an_old_world();
	EQ(try_party(2, hero_parts, LOOP, saved, 0), saved.size);
	expect_heroes(party, 2, &played);
	expect_long_future();
}

TEST(the_number_of_objects_has_a_long_form)
{
	static const struct sched_part none[] = { SCHED_PARTS_END };
	struct saved saved = sound_fixture("array-no-parts");

	EQ(try_party(255, none, NULL, saved, 0), saved.size);
	EQ(try_party(254, none, NULL, saved, 0), -ERANGE);
}
