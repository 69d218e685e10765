/* sched_object_save(3): what a load gives back, in the same game and in another. */
#include "hero.h"

TEST(the_length_for_no_buffer_depends_on_the_list_alone_and_is_enough)
{
	static const struct sched_part none[] = { SCHED_PARTS_END };
	uint8_t bytes[1024] = { 0 };
	struct hero *hero = hero_busy(0);
	long enough = sched_object_save(hero_born(1, REAL), hero_parts, NULL, 0);
	size_t size = save_hero(hero).size;
	struct saved empty = save_parts(hero, none);

	EQ(sched_object_save(hero, hero_parts, NULL, 5), enough);
	GE(enough, size);
	bytes[size + 1] = 0xa5;
	EQ(sched_object_save(hero, hero_parts, bytes + 1, size), size);
	EQ(bytes[size + 1], 0xa5);
	GIVES(sched_object_load(hero, hero_parts, LOOP, bytes + 1, size + 8), size);
	load_parts(hero, hero_parts, NULL, empty);
	EQ(sched_loop_count(LOOP), 3);
}

static void expect_busy(struct hero *hero, struct sched_loop *loop)
{
	EQ_PTR(sched_clock_parent(&hero->time), &loop->game);
	EQ_PTR(sched_clock_parent(&hero->pet), &hero->time);
	EQ(sched_clock_now(&hero->time), 20 * MS);
	EQ(sched_clock_now(&hero->pet), 60 * MS);
	EQ_REAL(sched_clock_effective_scale(&hero->pet), 1.5);
	EQ_PTR(sched_node_queue(&hero->cast), &hero->time.update);
	EQ_PTR(sched_node_queue(&hero->cooldown[0]), &hero->pet.fixed);
	EQ_PTR(sched_node_queue(&hero->cooldown[1]), &loop->real.update);
	EQ(sched_node_remaining(&hero->cast), 80 * MS);
	EQ(sched_node_remaining(&hero->cooldown[0]), 80 * MS);
	EQ(sched_node_remaining(&hero->cooldown[1]), 80 * MS);
	EQ(sched_node_duration(&hero->cooldown[0]), 140 * MS);
	EQ(sched_node_period(&hero->cooldown[0]), SECOND);
	EQ(sched_node_runs_left(&hero->cooldown[0]), 2);
	EQ(sched_owner_count(&hero->life), 3);
}

TEST(in_an_older_or_a_younger_game_nothing_has_elapsed)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = save_hero(hero);

	FRAME(250 * MS, "yzx");
	load_hero(hero, LOOP, saved);
	expect_busy(hero, LOOP);
	FRAME(160 * MS - 1, "yz");
	FRAME(1, "x");
	OK(sched_object_fini(hero, hero_parts));
	load_hero(hero, SPARE, saved);
	expect_busy(hero, SPARE);
	RUNS(sched_loop_frame(SPARE, 160 * MS - 1), "yz");
	RUNS(sched_loop_frame(SPARE, 1), "x");
}

TEST(after_its_loop_an_object_has_the_same_bytes_and_digest)
{
	struct hero *hero = hero_busy(0);
	struct saved loop = save_loop(LOOP), saved = save_hero(hero);
	uint64_t digest = loop_digest(LOOP);

	restore_loop(SPARE, loop);
	hero = hero_blank(1);
	load_hero(hero, SPARE, saved);
	expect_busy(hero, SPARE);
	EQ(loop_digest(SPARE), digest);
	EQ_MEM(save_hero(hero).bytes, saved.bytes, saved.size);
	EQ_MEM(save_loop(SPARE).bytes, loop.bytes, loop.size);
}

TEST(a_load_replaces_whatever_the_parts_were_doing)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = save_hero(hero);

	OK(sched_clock_set_parent(&hero->pet, REAL));
	OK(sched_clock_set_parent(&hero->time, &hero->pet));
	OK(sched_clock_pause(&hero->time));
	OK(sched_owner_pause(&hero->life));
	OK(sched_owner_after(OWNER, &hero->cast, QUEUE, 1));
	OK(sched_node_each_tick(&hero->cooldown[0], &SPARE->game.update));
	OK(sched_node_set_priority(&hero->cooldown[1], 4));
	sched_clock_set_name(&hero->time, "time");
	load_hero(hero, LOOP, saved);
	expect_busy(hero, LOOP);
	NO(sched_owner_paused(&hero->life));
	EQ(sched_node_priority(&hero->cooldown[1]), 0);
	EQ(sched_owner_count(OWNER) + sched_queue_count(QUEUE) + sched_loop_count(SPARE), 0);
	EQ_STR(sched_clock_name(&hero->time), "time");
	FRAME(160 * MS, "yzx");
}

TEST(an_idle_node_gets_its_owner_and_its_settings)
{
	struct hero *hero = hero_born(0, GAME), *other = hero_busy(1);

	OK(sched_node_set_priority(&hero->cast, -128));
	OK(sched_node_set_late_policy(&hero->cast, SCHED_LATE_CATCH_UP));
	OK(sched_node_set_catch_up_cap(&hero->cast, 2));
	OK(sched_node_set_owner(&hero->cooldown[0], OWNER));
	OK(sched_node_set_owner(&hero->cooldown[1], NULL));
	load_hero(other, LOOP, save_hero(hero));
	EQ(sched_loop_count(LOOP), 0);
	EQ_PTR(sched_node_owner(&other->cast), &other->life);
	EQ_PTR(sched_node_owner(&other->cooldown[0]), OWNER);
	EQ_PTR(sched_node_owner(&other->cooldown[1]), NULL);
	EQ(sched_node_priority(&other->cast), -128);
	REFUSED(sched_node_then(&other->cast, 1), ENOENT);
	OK(sched_node_every(&other->cast, QUEUE, 1, 1));
	TICK(9, "xx");
}

TEST(pauses_ticks_and_waits_without_end_come_back)
{
	struct hero *hero = hero_born(0, GAME), *other = hero_blank(1);

	OK(sched_node_after(&hero->cast, &GAME->update, 30));
	OK(sched_node_after_ticks(&hero->cooldown[0], &hero->pet.update, 3));
	OK(sched_owner_after(OWNER, &hero->cooldown[1], &GAME->update, NEVER));
	FRAME(10, "");
	OK(sched_node_pause(&hero->cast));
	OK(sched_owner_pause(&hero->life));
	OK(sched_owner_pause(&hero->life));
	OK(sched_clock_pause(&hero->pet));
	load_hero(other, SPARE, save_hero(hero));
	YES(sched_clock_paused(&other->pet));
	EQ(sched_node_end(&other->cooldown[1]), NEVER);
	OK(sched_owner_resume(&other->life));
	YES(sched_node_paused(&other->cooldown[0]));
	OK(sched_owner_resume(&other->life));
	RUNS(sched_loop_frame(SPARE, 50), "");
	OK(sched_clock_resume(&other->pet));
	RUNS(sched_loop_frame(SPARE, 50), "");
	RUNS(sched_loop_frame(SPARE, 50), "y");
	OK(sched_node_resume(&other->cast));
	EQ(sched_node_remaining(&other->cast), 20);
}

TEST(an_overdue_node_keeps_its_lateness)
{
	struct hero *hero = hero_born(0, GAME), *other = hero_blank(1);
	struct saved saved;

	FRAME(55, "");
	OK(sched_node_at(&hero->cooldown[0], &REAL->update, 48));
	OK(sched_node_at(&hero->cooldown[1], QUEUE, -9));
	saved = save_hero(hero);
	GIVES(sched_queue_tick(OTHER, 1000), 0);
	book_enter(QUEUE_ID, SCHED_KIND_QUEUE, OTHER);
	load_hero(other, SPARE, saved);
	RUNS(sched_loop_frame(SPARE, 0), "y");
	EQ(sched_node_late(&other->cooldown[0]), 7);
	RUNS(sched_queue_tick(OTHER, 1000), "z");
	EQ(sched_node_late(&other->cooldown[1]), 9);
}

TEST(times_saturate_on_a_queue_that_is_far_away)
{
	struct hero *hero = hero_born(0, GAME);
	struct saved saved;

	OK(sched_node_at(&hero->cast, QUEUE, NEVER - 5));
	OK(sched_node_at(&hero->cooldown[0], QUEUE, -NEVER + 5));
	saved = save_hero(hero);
	book_enter(QUEUE_ID, SCHED_KIND_QUEUE, OTHER);
	sched_queue_init(OTHER, 10);
	load_hero(hero, LOOP, saved);
	EQ(sched_node_end(&hero->cast), NEVER);
	sched_queue_clear(OTHER);
	sched_queue_init(OTHER, -10);
	load_hero(hero, LOOP, saved);
	EQ(sched_node_end(&hero->cast), NEVER - 15);
	EQ(sched_node_end(&hero->cooldown[0]), -NEVER);
}

TEST(a_detached_clock_loads_detached_and_needs_no_loop)
{
	struct hero *hero = hero_busy(0), *other = hero_blank(1);

	OK(sched_object_fini(hero, hero_parts));
	OK(sched_node_after(&hero->cast, QUEUE, 5));
	load_hero(other, NULL, save_hero(hero));
	EQ_PTR(sched_clock_parent(&other->pet), NULL);
	EQ(sched_clock_now(&other->pet), 60 * MS);
	TICK(5, "xx");
	OK(sched_clock_set_parent(&other->pet, GAME));
	FRAME(10 * MS, "");
	EQ(sched_clock_now(&other->pet), 90 * MS);
	load_hero(other, LOOP, save_hero(hero));
	EQ_PTR(sched_clock_parent(&other->pet), NULL);
	EQ(sched_clock_now(&other->pet), 60 * MS);
}

TEST(strangers_on_a_loaded_clock_keep_their_remaining_time)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = save_hero(hero);

	FRAME(250 * MS, "yzx");
	world_nest(PET, &hero->time, 2);
	FRAME(10 * MS, "");
	OK(sched_node_after(A, &hero->time.update, 7 * MS));
	OK(sched_node_after(B, &PET->update, 12 * MS));
	OK(sched_node_after(C, &hero->pet.fixed, 9 * MS));
	OK(sched_node_after(D, &hero->time.update, NEVER));
	OK(sched_node_after(E, &hero->time.update, 3));
	OK(sched_node_pause(E));
	OK(sched_node_after_ticks(F, &hero->time.update, 2));
	load_hero(hero, LOOP, saved);
	expect_busy(hero, LOOP);
	EQ(sched_clock_now(PET), 10 * MS);
	EQ(sched_node_remaining(A), 7 * MS);
	EQ(sched_node_remaining(B), 12 * MS);
	EQ(sched_node_remaining(C), 9 * MS);
	EQ(sched_node_remaining(D), NEVER);
	EQ(sched_node_remaining(E), 3);
	FRAME(STEP, "CBA");
	FRAME(0, "F");
}

TEST(strangers_of_a_loaded_owner_are_paused_or_resumed_to_match)
{
	struct hero *hero = hero_born(0, GAME);
	struct saved free_to_act = save_hero(hero), stunned;

	OK(sched_owner_pause(&hero->life));
	stunned = save_hero(hero);
	OK(sched_owner_after(&hero->life, A, QUEUE, 10));
	OK(sched_owner_after(&hero->life, B, QUEUE, 10));
	OK(sched_node_pause(B));
	load_hero(hero, LOOP, free_to_act);
	TICK(4, "");
	load_hero(hero, LOOP, stunned);
	load_hero(hero, LOOP, stunned);
	TICK(100, "");
	load_hero(hero, LOOP, free_to_act);
	TICK(105, "");
	TICK(106, "A");
	YES(sched_node_paused(B));
}

TEST(a_load_ignores_the_limit_and_a_disabled_loop)
{
	struct saved saved = save_hero(hero_busy(0));
	struct hero *hero = hero_blank(1);

	OK(sched_loop_set_limit(SPARE, 1));
	sched_loop_set_enabled(SPARE, false);
	load_hero(hero, SPARE, saved);
	expect_busy(hero, SPARE);
}

/* Armed as z, A, x, y, all for one moment. */
static struct hero *tied_hero(struct sched_queue *queue)
{
	struct hero *hero = hero_born(0, GAME);

	OK(sched_node_after(&hero->cooldown[1], queue, STEP));
	OK(sched_node_after(A, queue, STEP));
	OK(sched_node_after(&hero->cast, queue, STEP));
	OK(sched_node_after(&hero->cooldown[0], queue, STEP));
	return hero;
}

TEST(ties_with_other_objects_last_only_straight_after_the_loops_record)
{
	struct hero *hero = tied_hero(&GAME->fixed);
	struct saved loop = save_loop(LOOP), saved = save_hero(hero), a = save_node(A);

	load_hero(hero, LOOP, saved);
	OK(sched_node_after(B, &GAME->fixed, STEP));
	FRAME(STEP, "AzxyB");

	restore_loop(LOOP, loop);
	load_node(A, a);
	OK(sched_node_after(B, &GAME->fixed, STEP));
	load_hero(hero, LOOP, saved);
	FRAME(STEP, "zAxyB");

	restore_loop(LOOP, loop);
	load_node(A, a);
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "");
	load_hero(hero, LOOP, saved);
	FRAME(STEP, "Azxy");
}

static void loads_after_a(int64_t saved_at, int64_t restored_at, const char *order)
{
	struct saved loop, saved;
	struct hero *hero;

	world_reset();
	loop = save_loop(LOOP);
	restore_loop_with_armings(loop, saved_at - 4);
	hero = tied_hero(&GAME->update);
	saved = save_hero(hero);
	restore_loop_with_armings(loop, restored_at);
	OK(sched_node_after(A, &GAME->update, STEP));
	load_hero(hero, LOOP, saved);
	FRAME(STEP, order);
}

TEST(a_load_knows_its_own_moment_after_any_number_of_armings)
{
	for (int64_t wrap = INT64_C(1) << 30; wrap <= INT64_C(1) << 33; wrap *= 2) {
		for (int64_t count = wrap - 2; count <= wrap + 1; count++) {
			loads_after_a(count, count, "zxyA");
			loads_after_a(9, 9 + count, "Azxy");
			loads_after_a(9 + count, 9, "Azxy");
		}
	}
}

TEST(emptying_a_root_ends_the_restoring_whatever_is_armed_next)
{
	struct sched_queue *queues[] = { &GAME->update, QUEUE };

	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		struct hero *hero = tied_hero(queues[i]);
		struct saved loop = save_loop(LOOP), queue = save_queue(QUEUE);
		struct saved saved = save_hero(hero);

		restore_loop(LOOP, loop);
		restore_queue(QUEUE, queue);
		sched_clock_fini(GAME);
		sched_queue_clear(QUEUE);
		for (int armings = 0; armings < 5; armings++)
			OK(sched_node_after(A, queues[i], STEP));
		load_hero(hero, LOOP, saved);
		RUNS(i ? sched_queue_tick(QUEUE, STEP) : sched_loop_frame(LOOP, STEP), "Azxy");
		world_reset();
	}
}

TEST(a_pass_of_the_other_phase_also_ends_the_restoring)
{
	struct hero *hero = tied_hero(&GAME->fixed);
	struct saved loop = save_loop(LOOP), saved = save_hero(hero), a = save_node(A);

	restore_loop(LOOP, loop);
	load_node(A, a);
	FRAME(0, "");
	load_hero(hero, LOOP, saved);
	FRAME(STEP, "Azxy");
}

TEST(a_queues_record_takes_the_place_of_the_loops)
{
	struct hero *hero = tied_hero(QUEUE);
	struct saved queue = save_queue(QUEUE), saved = save_hero(hero), a = save_node(A);

	restore_queue(QUEUE, queue);
	load_hero(hero, LOOP, saved);
	load_node(A, a);
	TICK(STEP, "zAxy");

	restore_queue(QUEUE, queue);
	load_node(A, a);
	TICK(0, "");
	load_hero(hero, LOOP, saved);
	TICK(STEP, "Azxy");
}

struct mob {
	struct sched_node bite;
	struct sched_clock time;
	struct sched_node roar;
	int64_t rank;
};

static const struct sched_part mob_parts[] = {
	SCHED_PART(struct mob, bite, 1),
	SCHED_PART(struct mob, time, 2),
	SCHED_PART(struct mob, roar, 3),
	SCHED_PARTS_END,
};

enum { MOBS = 100 };

static int64_t heard[2 * MOBS];
static size_t hearings;

static void roar(struct sched_node *node)
{
	heard[hearings++] = 2 * sched_container_of(node, struct mob, roar)->rank;
}

static void bite(struct sched_node *node)
{
	heard[hearings++] = 2 * sched_container_of(node, struct mob, bite)->rank + 1;
}

/* Loads one record into a hundred mobs, at addresses that the seed shuffles, and runs them. */
static void spawn_mobs(uint32_t seed, bool after_loop)
{
	static struct mob mobs[MOBS];
	size_t order[MOBS];
	struct saved saved;

	world_reset();
	memset(mobs, 0, sizeof(mobs));
	OK(sched_clock_init(&mobs->time, GAME));
	OK(sched_node_after(&mobs->roar, &mobs->time.update, 10));
	OK(sched_node_after(&mobs->bite, &GAME->update, 10));
	saved = save_parts(mobs, mob_parts);
	OK(sched_object_fini(mobs, mob_parts));
	if (after_loop)
		restore_loop(LOOP, save_loop(LOOP));
	sample_shuffle(order, MOBS, seed);
	for (int i = 0; i < MOBS; i++) {
		struct mob *mob = &mobs[order[i]];

		mob->rank = i;
		sched_node_init(&mob->bite, bite);
		sched_node_init(&mob->roar, roar);
		load_parts(mob, mob_parts, LOOP, saved);
	}
	hearings = 0;
	GIVES(sched_loop_frame(LOOP, 10), 2 * MOBS);
}

TEST(a_hundred_objects_from_one_record_tie_in_the_order_of_loading)
{
	for (uint32_t seed = 1; seed <= 3; seed++) {
		spawn_mobs(seed, false);
		for (int i = 0; i < 2 * MOBS; i++)
			EQ(heard[i], i);
	}
}

TEST(straight_after_the_loops_record_their_ties_still_ignore_addresses)
{
	int64_t first[2 * MOBS];

	spawn_mobs(1, true);
	memcpy(first, heard, sizeof(first));
	for (uint32_t seed = 2; seed <= 4; seed++) {
		spawn_mobs(seed, true);
		EQ_MEM(heard, first, sizeof(first));
	}
}

static void hear(struct sched_tracer *tracer, enum sched_event event, const struct sched_node *node)
{
	(void)tracer;
	if (event != SCHED_EVENT_ARM)
		return;
	log_letter(*sched_node_name(node));
	EQ(sched_node_remaining(node), 80 * MS);
	SOUND_LOOP(SPARE);
}

TEST(a_tracer_hears_of_each_pending_node_once_all_are_in_place)
{
	static struct sched_tracer tracer = { hear };
	struct hero *hero = hero_busy(0), *other = hero_blank(1);

	GIVES(sched_node_cancel(&hero->cooldown[0]), true);
	OK(sched_loop_set_tracer(SPARE, &tracer));
	load_hero(other, SPARE, save_hero(hero));
	LOGGED("xz");
}

TEST(a_tracer_hears_without_a_directory_too)
{
	static const struct sched_part fewer[] = { SCHED_PART(struct hero, time, 1),
						   SCHED_PART(struct hero, cast, 3),
						   SCHED_PARTS_END };
	static struct sched_tracer tracer = { hear };
	struct saved saved = save_hero(hero_busy(0));

	OK(sched_loop_set_tracer(SPARE, &tracer));
	GIVES(sched_object_load(hero_blank(1), fewer, SPARE, saved.bytes, saved.size), saved.size);
	LOGGED("x");
}

TEST(a_detached_clock_is_saved_without_its_earlier_rate)
{
	static const struct sched_part pet[] = { SCHED_PART(struct hero, pet, 5), SCHED_PARTS_END };
	struct hero *hero = hero_busy(0), *plain = hero_born(1, GAME);

	OK(sched_clock_set_scale(&hero->pet, 2));
	FRAME(MS, "");
	sched_clock_fini(&hero->pet);
	sched_clock_fini(&plain->pet);
	EQ(save_parts(hero, pet).size, save_parts(plain, pet).size);
}

TEST(a_node_that_is_loaded_idle_forgets_its_last_run)
{
	struct hero *hero = hero_born(0, GAME);
	struct saved saved = save_hero(hero);

	OK(sched_node_after(&hero->cast, &GAME->fixed, 1));
	FRAME(STEP, "x");
	load_hero(hero, LOOP, saved);
	REFUSED(sched_node_then(&hero->cast, 1), ENOENT);
}

TEST(a_clock_that_loads_detached_stands_at_its_saved_time)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = forged_ref(old_busy_hero(), COOLDOWN_AT, REF_GAME, 0);

	load_hero(hero, LOOP, forged_ref(saved, PET_AT, REF_NONE, 0));
	EQ(sched_clock_now(&hero->pet), 60 * MS);
	load_hero(hero, LOOP, save_hero(hero));
	OK(sched_clock_set_parent(&hero->pet, GAME));
	FRAME(MS, "");
	EQ(sched_clock_now(&hero->pet), 63 * MS);
}

TEST(an_overdue_node_keeps_its_place_across_a_change_of_scale)
{
	struct hero *hero = hero_born(0, GAME);
	struct saved loop, saved;

	OK(sched_node_after(&hero->cast, &hero->time.fixed, 80));
	OK(sched_node_after(&hero->cooldown[0], &GAME->fixed, 79));
	OK(sched_node_after(&hero->cooldown[1], &GAME->fixed, 81));
	FRAME(100, "");
	OK(sched_clock_set_scale(&hero->time, 10));
	loop = save_loop(LOOP);
	saved = save_hero(hero);
	restore_loop(SPARE, loop);
	load_hero(hero_blank(1), SPARE, saved);
	RUNS(sched_loop_frame(SPARE, STEP), "yxz");
}
