/* How far a load looks for stale bytes, and what it leaves of those that it finds. */
#include "party.h"

/* A load checks the whole of a loop with up to so many timers for each of its parts. */
enum { CHECKED = 64 };

static void crowd_the_loop(size_t count)
{
	static struct sched_node crowd[4 * CHECKED];

	for (size_t i = 0; i < count; i++) {
		sched_node_init(&crowd[i], NULL);
		EQ(sched_node_after(&crowd[i], &GAME->fixed, SECOND), 0);
	}
}

/* The first hero is overwritten, and is put right afterwards. */
static void is_refused_over(const struct hero *bytes, const struct sched_part *parts,
			    struct saved saved)
{
	struct hero live = party[0];

	memcpy(party, bytes, sizeof(*bytes));
	EQ(sched_array_load(party, 1, parts, LOOP, saved.bytes, saved.size, &book.directory, 0),
	   -EFAULT);
	EQ_MEM(party, bytes, sizeof(*bytes));
	party[0] = live;
	EQ(try_party(1, parts, LOOP, saved, 0), saved.size);
}

static void use_part(const struct sched_part *part)
{
	OK(part->kind == SCHED_KIND_CLOCK ? sched_clock_init(&party[0].time, GAME)
	   : part->kind == SCHED_KIND_NODE
		   ? sched_node_after(&party[0].cast, &GAME->update, 1)
		   : sched_owner_after(&party[0].life, A, &GAME->update, 1));
}

static const struct sched_part lists[][2] = { { ONE(cast, 1), SCHED_PARTS_END },
					      { ONE(time, 1), SCHED_PARTS_END },
					      { ONE(life, 1), SCHED_PARTS_END } };

TEST(a_live_node_or_clock_that_was_wiped_is_noticed_in_a_small_loop)
{
	for (size_t i = 0; i < 2; i++) {
		struct hero blank;

		world_reset();
		party_blank();
		blank = party[0];
		crowd_the_loop(CHECKED);
		use_part(lists[i]);
		is_refused_over(&blank, lists[i], save_array(party, 1, lists[i]));
	}
}

TEST(a_live_part_under_bytes_of_an_ended_game_is_noticed_in_a_loop_of_any_size)
{
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		struct hero old;

		world_reset();
		party_blank();
		use_part(lists[i]);
		old = party[0];
		sched_clock_fini(GAME);
		crowd_the_loop((size_t)4 * CHECKED);
		if (lists[i]->kind == SCHED_KIND_OWNER)
			OK(sched_owner_after(&party[0].life, B, &GAME->update, 1));
		else
			use_part(lists[i]);
		is_refused_over(&old, lists[i], save_array(party, 1, lists[i]));
	}
}

TEST(a_wiped_node_is_noticed_on_the_standalone_queue_of_another)
{
	const struct sched_part *parts = LIST(COOLDOWNS(1));
	struct hero wiped;

	party_blank();
	OK(sched_node_after(&party[0].cooldown[0], QUEUE, 1));
	OK(sched_node_after_ticks(&party[0].cooldown[1], QUEUE, 1));
	wiped = party[0];
	log_nodes(&wiped.cooldown[1], "c");
	is_refused_over(&wiped, parts, save_array(party, 1, parts));
}

static void arm_for_owner(int count)
{
	sched_clock_fini(GAME);
	for (int i = 0; i < count; i++)
		OK(sched_owner_after(&party[0].life, NODE(i), &GAME->update, 1));
}

TEST(an_owner_with_old_bytes_over_any_of_its_nodes_is_refused)
{
	const struct sched_part *parts = LIST(ONE(life, 1));
	struct saved saved;

	party_blank();
	saved = save_array(party, 1, parts);
	for (int i = 0; i < 3; i++)
		for (int had = i + 1; had <= 3; had++) {
			struct sched_node old, live;

			arm_for_owner(had);
			old = *NODE(i);
			arm_for_owner(3);
			live = *NODE(i);
			*NODE(i) = old;
			EQ(sched_array_load(party, 1, parts, LOOP, saved.bytes, saved.size, NULL,
					    0),
			   -EFAULT);
			*NODE(i) = live;
		}
}

TEST(once_the_game_is_ended_the_bytes_may_come_from_another_address)
{
	struct saved saved;

	party_born();
	OK(sched_owner_after(&party[0].life, &party[0].cast, &party[0].pet.update, STEP));
	saved = save_array(party, 1, hero_parts);
	sched_clock_fini(GAME);
	OK(sched_clock_init(&party[1].time, &SPARE->game));
	OK(sched_owner_after(&party[1].life, &party[1].cast, &party[1].time.update, 1));
	party[0] = party[1];
	sched_node_set_name(&party[0].cast, "a");
	EQ(try_party(1, hero_parts, LOOP, saved, 0), saved.size);
	FRAME(STEP, "a");
	RUNS(sched_loop_frame(SPARE, 1), "d");
}

/* Each restore uses up as many seqs as there have been armings, so they soon come round. */
TEST(stale_bytes_are_known_after_any_number_of_restores)
{
	const struct sched_group heroes = { 1, hero_parts, party, 1, NULL };
	const struct sched_callback callbacks[] = { { log_note, 1, "note" }, { 0 } };
	const struct sched_world game = {
		.loop = LOOP, .groups = &heroes, .group_count = 1, .callbacks = callbacks
	};
	struct saved loop, array, whole;
	struct hero first, last;

	restore_loop_with_armings(save_loop(LOOP), INT64_C(1) << 51);
	party_born();
	OK(sched_owner_after(&party[0].life, &party[0].cast, &party[0].pet.update, 1));
	OK(sched_node_after(&party[0].cooldown[0], &GAME->update, 2));
	for (size_t i = 1; i < COUNT_OF(party); i++)
		sched_object_fini(&party[i], hero_parts);
	loop = save_loop(LOOP);
	array = save_array(party, 1, hero_parts);
	whole.size = (size_t)sched_world_save(&game, whole.bytes, sizeof(whole.bytes));
	first = party[0];
	for (int round = 0; round < 40; round++) {
		last = party[0];
		FRAME(2, "ab");
		if (round % 3) {
			restore_loop(LOOP, loop);
			party[0] = last;
			EQ(try_party(1, hero_parts, LOOP, array, 0), array.size);
		} else {
			sched_clock_fini(GAME);
			party[0] = round % 2 ? first : last;
			GIVES(sched_world_restore(&game, whole.bytes, whole.size), whole.size);
		}
	}
}

TEST(an_outside_owner_forgets_its_stale_nodes)
{
	const struct sched_part *parts = LIST(ONE(cast, 1));
	struct saved saved;

	party_blank();
	OK(sched_owner_after(OWNER, &party[0].cast, &GAME->update, STEP));
	saved = save_array(party, 1, parts);
	sched_clock_fini(GAME);
	OK(sched_owner_after(&party[1].life, A, QUEUE, 1));
	*OWNER = party[1].life;
	EQ(try_party(1, parts, LOOP, saved, 0), saved.size);
	EQ(sched_owner_count(OWNER), 1);
	EQ_PTR(sched_node_owner(A), &party[1].life);
	FRAME(STEP, "a");
}

TEST(nothing_is_hung_on_a_stale_clock_or_a_copied_queue)
{
	const struct sched_part *parts = LIST(ONE(cast, 1));
	struct saved on_clock, on_queue;
	struct sched_clock old;
	struct sched_queue copy;

	party_blank();
	world_nest(ZONE, GAME, 1);
	OK(sched_node_after(&party[0].cast, &ZONE->update, 1));
	on_clock = save_array(party, 1, parts);
	OK(sched_node_after(&party[0].cast, QUEUE, 1));
	on_queue = save_array(party, 1, parts);
	old = *ZONE;
	sched_clock_fini(GAME);
	*ZONE = old;
	EQ(try_party(1, parts, LOOP, on_clock, 0), -EFAULT);
	copy = *QUEUE;
	book_enter(QUEUE_ID, SCHED_KIND_QUEUE, &copy);
	EQ(try_party(1, parts, LOOP, on_queue, 0), -EFAULT);
}

TEST(stale_parts_that_the_record_lacks_keep_nothing_of_the_old_game)
{
	struct hero *hero = party, old;
	struct saved saved;

	party_blank();
	OK(sched_clock_init(&hero->pet, GAME));
	saved = save_array(party, 1, LIST(ONE(pet, 5)));
	OK(sched_clock_init(&hero->time, GAME));
	OK(sched_clock_set_parent(&hero->pet, &hero->time));
	OK(sched_node_set_owner(&hero->cast, OWNER));
	OK(sched_node_every(&hero->cast, &GAME->update, 1, STEP));
	FRAME(1, "a");
	old = *hero;
	sched_clock_fini(GAME);
	*hero = old;
	EQ(try_party(1, hero_parts, LOOP, saved, 0), saved.size);
	EQ_PTR(sched_node_owner(&hero->cast), NULL);
	EQ(sched_node_then(&hero->cast, 1), -ENOENT);
	OK(sched_clock_remove(&hero->time));
	EQ_PTR(sched_clock_parent(&hero->pet), GAME);
}
