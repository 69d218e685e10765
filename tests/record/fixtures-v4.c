/*
 * The version 4 records in fixtures/v4, which every later release must load.  While that version is
 * the newest, the same game must also be written as the same bytes.
 */
#include "party.h"

static void note_run(struct sched_node *node)
{
	log_letter(*sched_node_name(node));
}

static const struct sched_callback callbacks[] = { SCHED_CALLBACK(note_run, 7),
						   SCHED_CALLBACKS_END };
static const struct sched_group group = {
	.number = 3, .parts = hero_parts, .objects = party, .count = 2
};
static const struct sched_world world = {
	.loop = LOOP, .groups = &group, .group_count = 1, .callbacks = callbacks
};

static void set_up(void)
{
	world_reset();
	party_blank();
	for (int i = 0; i < 2; i++)
		party[i].cast.fn = party[i].cooldown[0].fn = party[i].cooldown[1].fn = note_run;
}

/* Ends at 40 ms.  The second hero has no clocks, and is stunned by d until 70 ms. */
static void play(void)
{
	set_up();
	OK(sched_loop_set_step(LOOP, 10 * MS));
	OK(sched_clock_init(&party[0].time, GAME));
	OK(sched_clock_init(&party[0].pet, &party[0].time));
	OK(sched_clock_hold(&party[0].pet));
	OK(sched_node_every_n(&party[0].cast, &party[0].time.update, 30 * MS, 30 * MS, 3));
	OK(sched_node_after_ticks(&party[0].cooldown[0], &party[0].pet.fixed, 2));
	OK(sched_node_after(&party[0].cooldown[1], &party[0].time.update, 35 * MS));
	OK(sched_owner_after(&party[1].life, &party[1].cooldown[0], &GAME->update, 15 * MS));
	OK(sched_owner_pause_for(&party[1].life, &party[1].cast, &GAME->update, 70 * MS));
	OK(sched_node_set_priority(&party[1].cooldown[1], -2));
	OK(sched_node_after(&party[1].cooldown[1], &REAL->update, 1000 * SECOND * 3600));
	FRAME(40 * MS, "ac");
	OK(sched_clock_set_scale(&party[0].time, 2));
}

static void expect_future(void)
{
	EQ(sched_node_remaining(&party[1].cooldown[1]), 1000 * SECOND * 3600 - 40 * MS);
	OK(sched_node_then(&party[0].cooldown[1], 10 * MS));
	FRAME(10 * MS, "ca");
	FRAME(20 * MS, "ad");
	OK(sched_clock_release(&party[0].pet));
	FRAME(15 * MS - 1, "");
	FRAME(1, "e");
	FRAME(5 * MS, "b");
}

TEST(a_queue_has_the_bytes_and_the_state_that_it_had)
{
	OK(sched_queue_set_budget(QUEUE, 3));
	OK(sched_node_after(A, QUEUE, 1));
	TICK(7 * MS, "A");
	SAME_BYTES(save_queue(QUEUE), read_fixture(4, "queue"));
	restore_queue(OTHER, read_fixture(4, "queue"));
	EQ(sched_queue_now(OTHER), 7 * MS);
	EQ(sched_queue_budget(OTHER), 3);
}

TEST(a_loop_and_an_array_have_the_bytes_and_the_future_that_they_had)
{
	struct saved loop = read_fixture(4, "loop"), array = read_fixture(4, "array");

	play();
	SAME_BYTES(save_loop(LOOP), loop);
	SAME_BYTES(save_array(party, 2, hero_parts), array);
	expect_future();

	set_up();
	restore_loop(LOOP, loop);
	EQ(try_party(2, hero_parts, LOOP, array, 0), array.size);
	expect_future();
}

TEST(a_world_has_the_bytes_and_the_future_that_it_had)
{
	struct saved kept = read_fixture(4, "world"), saved = { .size = kept.size };

	play();
	EQ(sched_world_save(&world, saved.bytes, sizeof(saved.bytes)), kept.size);
	SAME_BYTES(saved, kept);

	set_up();
	OK(sched_loop_set_step(LOOP, 10 * MS));
	party[0].cast.fn = NULL;
	GIVES(sched_world_restore(&world, kept.bytes, kept.size), kept.size);
	expect_future();
}

/* Peers compare them, so they cannot depend on the machine or the compiler. */
TEST(a_world_and_an_array_have_the_digests_that_they_had)
{
	uint64_t digest;

	play();
	OK(sched_world_digest(&world, &digest));
	EQ(digest, UINT64_C(0x54a613f2aceb0a45));
	EQ(digest_array(party, 2, hero_parts), UINT64_C(0xd79143987f41eda1));
}
