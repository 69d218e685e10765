/*
 * The version 2 records in fixtures/v2, which every later release must load.  Each scene is played
 * up to a save, or is loaded from the fixtures, and then has the same future.
 */
#include "hero.h"

static void expect_fixture(const char *name, struct saved saved)
{
	struct saved kept = read_fixture(2, name);

	EQ(saved.size, kept.size);
	EQ_MEM(saved.bytes, kept.bytes, kept.size);
}

static void load_node(struct sched_node *node, const char *name)
{
	struct saved kept = read_fixture(2, name);

	GIVES(sched_node_load(node, QUEUE, kept.bytes, kept.size), kept.size);
}

static void expect_tick_fixtures(void)
{
	expect_fixture("queue-in-tick", save_queue(QUEUE));
	expect_fixture("node-aside", save_node(A));
	expect_fixture("node-deep", save_node(B));
	expect_fixture("node-priority", save_node(C));
	expect_fixture("node-idle", save_node(D));
}

static void spin(struct sched_node *node)
{
	sched_node_at(node, QUEUE, sched_node_end(node));
	if (node == B && probe_of(B)->runs == 260)
		expect_tick_fixtures();
}

static void expect_tick_future(void)
{
	probe_of(B)->runs = 300;
	GIVES(sched_node_cancel(A) && sched_node_cancel(B), true);
	OK(sched_node_after(E, QUEUE, 40));
	OK(sched_node_after(D, QUEUE, 40));
	TICK(50, "DEC");
}

TEST(a_tick_of_two_long_chains_gives_the_fixtures)
{
	OK(sched_queue_set_chain_limit(QUEUE, 300));
	OK(sched_queue_set_budget(QUEUE, 1000));
	probe_calls(A, spin);
	probe_calls(B, spin);
	OK(sched_node_set_priority(C, 7));
	OK(sched_node_set_priority(D, -9));
	probe_arm_row(QUEUE, 2, 3, 1);
	OK(sched_node_after(C, QUEUE, 50));
	GIVES(sched_queue_tick(QUEUE, 10), 600);
	EQ(probe_of(B)->runs, 300);
	GIVES(sched_queue_tick(QUEUE, 10), 600);
	expect_tick_future();
}

TEST(the_loaded_tick_goes_on)
{
	restore_queue(QUEUE, read_fixture(2, "queue-in-tick"));
	load_node(D, "node-idle");
	load_node(C, "node-priority");
	load_node(B, "node-deep");
	load_node(A, "node-aside");
	expect_tick_fixtures();
	probe_calls(A, spin);
	probe_calls(B, spin);
	probe_of(B)->runs = 260;
	GIVES(sched_queue_tick(QUEUE, 10), 40 + 600);
	EQ(probe_of(A)->runs, 300);
	expect_tick_future();
}

static struct hero *hero, *sleeper;

static void expect_frame_fixtures(struct sched_node *node)
{
	(void)node;
	expect_fixture("loop-in-step", save_loop(LOOP));
	expect_fixture("object-busy", save_hero(hero));
	expect_fixture("object-asleep", save_hero(sleeper));
}

static void expect_update_fixture(struct sched_node *node)
{
	(void)node;
	expect_fixture("loop-in-update", save_loop(LOOP));
}

/* The save is made in the second step, at 20 ms, of a frame that ends at 35 ms. */
static void play_frame(void)
{
	OK(sched_loop_set_step(LOOP, 10 * MS));
	OK(sched_loop_set_chain_limit(LOOP, SCHED_CHAIN_UNLIMITED));
	world_nest(ZONE, GAME, 1);
	hero = hero_born(0, ZONE);
	sleeper = hero_born(1, GAME);
	OK(sched_clock_set_scale(&hero->time, 2));
	OK(sched_clock_pause(&hero->pet));
	OK(sched_node_set_priority(&hero->cast, 1));
	OK(sched_node_every(&hero->cast, &hero->time.fixed, 40 * MS, 20 * MS));
	OK(sched_owner_after(OWNER, &hero->cooldown[0], QUEUE, 5 * MS));
	OK(sched_node_after(&hero->cooldown[1], &REAL->update, 30 * MS));

	log_nodes(&sleeper->cast, "s");
	sched_clock_fini(&sleeper->pet);
	OK(sched_owner_after(&sleeper->life, &sleeper->cast, &GAME->update, 4 * MS));
	OK(sched_owner_pause(&sleeper->life));
	OK(sched_owner_pause(&sleeper->life));

	probe_calls(A, expect_frame_fixtures);
	OK(sched_node_after(A, &GAME->fixed, 20 * MS));
	FRAME(35 * MS, "Axxz");
}

static void expect_frame_future(void)
{
	OK(sched_owner_resume(&sleeper->life));
	YES(sched_node_paused(&sleeper->cast));
	OK(sched_owner_resume(&sleeper->life));
	FRAME(4 * MS - 1, "");
	FRAME(MS + 1, "xs");
	EQ(sched_clock_now(&hero->time), 80 * MS);
	EQ(sched_clock_now(&hero->pet), 0);
	EQ(sched_owner_count(OWNER), 1);
	TICK(5 * MS - 1, "");
	TICK(5 * MS, "y");
}

TEST(a_frame_gives_the_fixtures)
{
	play_frame();
	expect_frame_future();
}

TEST(the_loaded_frame_goes_on)
{
	restore_loop(LOOP, read_fixture(2, "loop-in-step"));
	world_nest(ZONE, GAME, 1);
	hero = hero_blank(0);
	sleeper = hero_blank(1);
	log_nodes(&sleeper->cast, "s");
	load_hero(sleeper, LOOP, read_fixture(2, "object-asleep"));
	load_hero(hero, LOOP, read_fixture(2, "object-busy"));
	expect_fixture("loop-in-step", save_loop(LOOP));
	expect_fixture("object-asleep", save_hero(sleeper));
	FRAME(0, "xxz");
	expect_frame_future();
}

TEST(an_update_pass_gives_the_fixture_and_goes_on)
{
	OK(sched_loop_set_budget(LOOP, 3));
	probe_calls(B, expect_update_fixture);
	OK(sched_node_after(A, &REAL->update, 2 * MS));
	OK(sched_node_after(B, &GAME->update, 3 * MS));
	FRAME(5 * MS, "AB");

	restore_loop(LOOP, read_fixture(2, "loop-in-update"));
	expect_update_fixture(NULL);
	OK(sched_node_after(C, &GAME->update, 0));
	OK(sched_node_after(D, &GAME->update, 0));
	FRAME(MS, "CD");
	EQ(probe_of(C)->now, 5 * MS);
	EQ(probe_of(D)->now, 6 * MS);
}
