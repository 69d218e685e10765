/* sched_object_save(3): a save loads into a struct that a patch has changed. */
#include "hero.h"

#include <stdio.h>

/* A hero with its members in another order, a longer array, and a new part of each kind. */
struct sequel {
	struct sched_node cooldown[3], taunt;
	struct sched_owner guild;
	struct sched_clock pet, mount, time;
	struct sched_node cast;
	struct sched_owner life;
};

#define ONE(member, number) SCHED_PART(struct sequel, member, number)
#define COOLDOWNS	    SCHED_PART_ARRAY(struct sequel, cooldown, 4)

static const struct sched_part sequel_parts[] = {
	ONE(taunt, 8), COOLDOWNS,    ONE(pet, 5),  ONE(guild, 6),   ONE(mount, 7),
	ONE(cast, 3),  ONE(life, 2), ONE(time, 1), SCHED_PARTS_END,
};

static struct sequel *new_sequel(void)
{
	static struct sequel sequel;

	memset(&sequel, 0, sizeof(sequel));
	log_nodes(&sequel.cast, "c");
	log_nodes(&sequel.taunt, "t");
	log_nodes(sequel.cooldown, "012");
	return &sequel;
}

/* In any order. */
static void expect_dropped(const char *words)
{
	char word[32];

	EQ(strlen(book.dropped), strlen(words));
	for (size_t size; *words; words += size) {
		size = strcspn(words, " ") + 1;
		snprintf(word, size + 1, "%s", words);
		if (!strstr(book.dropped, word))
			FAIL("%sis not among the dropped: %s", word, book.dropped);
	}
}

TEST(members_may_be_reordered_and_added)
{
	struct saved saved = save_hero(hero_busy(0));
	struct sequel *s = new_sequel();

	OK(sched_clock_init(&s->mount, &SPARE->real));
	OK(sched_clock_set_scale(&s->mount, 2));
	OK(sched_owner_pause(&s->guild));
	OK(sched_owner_after(&s->guild, &s->taunt, &s->mount.update, 5));
	OK(sched_node_after(&s->cooldown[2], &s->mount.update, 200 * MS));
	load_parts(s, sequel_parts, SPARE, saved);
	EQ_STR(book.dropped, "");
	EQ_PTR(sched_clock_parent(&s->pet), &s->time);
	EQ_PTR(sched_clock_parent(&s->mount), &SPARE->real);
	EQ_PTR(sched_node_owner(&s->cooldown[1]), &s->life);
	EQ_PTR(sched_node_owner(&s->cooldown[2]), NULL);
	YES(sched_node_paused(&s->taunt));
	RUNS(sched_loop_frame(SPARE, 100 * MS), "012");
	RUNS(sched_loop_frame(SPARE, 60 * MS), "c");
}

TEST(a_new_part_on_a_loaded_clock_keeps_its_remaining_time)
{
	struct saved saved = save_hero(hero_busy(0));
	struct sequel *s = new_sequel();

	OK(sched_clock_init(&s->time, &SPARE->game));
	OK(sched_clock_init(&s->mount, &s->time));
	OK(sched_node_after(&s->taunt, &s->time.update, 5));
	load_parts(s, sequel_parts, SPARE, saved);
	EQ(sched_clock_now(&s->mount), 0);
	RUNS(sched_loop_frame(SPARE, 9), "");
	RUNS(sched_loop_frame(SPARE, 1), "t");
}

TEST(a_new_owner_keeps_the_nodes_that_were_saved_without_one)
{
	struct hero *hero = hero_busy(0);
	struct sequel *s = new_sequel();

	OK(sched_node_set_owner(&hero->cast, NULL));
	OK(sched_node_set_owner(&hero->cooldown[0], NULL));
	OK(sched_node_set_owner(&s->cast, &s->guild));
	OK(sched_node_set_owner(&s->cooldown[0], &s->life));
	OK(sched_node_set_owner(&s->cooldown[1], &s->guild));
	OK(sched_owner_pause(&s->guild));
	load_parts(s, sequel_parts, SPARE, save_hero(hero));
	EQ_PTR(sched_node_owner(&s->cast), &s->guild);
	YES(sched_node_paused(&s->cast));
	EQ_PTR(sched_node_owner(&s->cooldown[0]), NULL);
	EQ_PTR(sched_node_owner(&s->cooldown[1]), &s->life);

	OK(sched_node_set_owner(&s->cast, RIVAL));
	load_parts(s, sequel_parts, SPARE, save_hero(hero));
	EQ_PTR(sched_node_owner(&s->cast), NULL);
}

TEST(the_caller_hears_of_each_part_without_a_home)
{
	struct sequel *s = new_sequel();
	struct hero *hero = hero_blank(0);
	struct saved saved;

	OK(sched_clock_init(&s->time, GAME));
	OK(sched_clock_init(&s->mount, &s->time));
	OK(sched_clock_init(&s->pet, &s->mount));
	OK(sched_owner_after(&s->guild, &s->cast, &s->mount.fixed, 7));
	OK(sched_owner_after(OWNER, &s->taunt, QUEUE, 7));
	OK(sched_node_after(&s->cooldown[2], &GAME->update, 7));
	OK(sched_owner_pause(&s->guild));
	saved = save_parts(s, sequel_parts);

	/* What only a dropped part hung on need not be found. */
	book_enter(OWNER_ID, SCHED_KIND_OWNER, NULL);
	book_enter(QUEUE_ID, SCHED_KIND_QUEUE, NULL);
	load_hero(hero, SPARE, saved);
	expect_dropped("n8.0 n4.2 o6.0 c7.0 ");
	EQ_PTR(sched_clock_parent(&hero->pet), &hero->time);
	EQ_PTR(sched_node_queue(&hero->cast), &hero->time.fixed);
	EQ_PTR(sched_node_owner(&hero->cast), NULL);
	EQ(sched_node_remaining(&hero->cast), 7);
	RUNS(sched_loop_frame(SPARE, STEP), "x");

	book.directory.dropped = NULL;
	load_hero(hero, SPARE, saved);
	GIVES(sched_object_load(hero, hero_parts, SPARE, saved.bytes, saved.size), saved.size);
}

TEST(a_node_of_a_dropped_clock_cannot_go_up_to_one_that_the_load_detaches)
{
	static const struct sched_part timeless[] = { SCHED_PART(struct hero, cast, 3),
						      SCHED_PART(struct hero, pet, 5),
						      SCHED_PARTS_END };
	struct hero *hero;
	struct saved saved;

	world_nest(ZONE, GAME, 1);
	hero = hero_born(0, ZONE);
	sched_clock_fini(&hero->pet);
	OK(sched_node_after(&hero->cast, &hero->time.update, 7));
	saved = save_hero(hero);
	OK(sched_clock_set_parent(&hero->pet, GAME));
	book_enter(ZONE_ID, SCHED_KIND_CLOCK, &hero->pet);
	REFUSED(sched_object_load_with(hero, timeless, LOOP, saved.bytes, saved.size,
				       &book.directory),
		EDOM);
	FRAME(7, "x");
}

TEST(what_hung_on_dropped_clocks_goes_up_as_far_as_it_must)
{
	static const struct sched_part timeless[] = { ONE(cast, 3), COOLDOWNS, SCHED_PARTS_END };
	struct hero *hero = hero_busy(0);
	struct sequel *s = new_sequel();

	load_parts(s, timeless, SPARE, save_hero(hero));
	expect_dropped("c1.0 o2.0 c5.0 ");
	EQ_PTR(sched_node_queue(&s->cooldown[0]), &SPARE->game.fixed);
	EQ(sched_node_remaining(&s->cooldown[0]), 80 * MS);

	world_nest(ZONE, GAME, 1);
	OK(sched_clock_set_parent(&hero->time, ZONE));
	load_parts(s, timeless, LOOP, save_hero(hero));
	EQ_PTR(sched_node_queue(&s->cast), &ZONE->update);
	EQ_PTR(sched_node_queue(&s->cooldown[0]), &ZONE->fixed);
}

TEST(a_number_that_changed_its_kind_is_another_part)
{
	static const struct sched_part mixed[] = { ONE(cast, 1), ONE(time, 2), ONE(life, 3),
						   SCHED_PARTS_END };
	struct saved saved = save_hero(hero_busy(0));
	struct sequel *s = new_sequel();

	OK(sched_node_after(&s->cast, QUEUE, 5));
	load_parts(s, mixed, SPARE, saved);
	expect_dropped("c1.0 o2.0 n3.0 n4.0 n4.1 c5.0 ");
	EQ(sched_loop_count(SPARE), 0);
	TICK(5, "c");
}

TEST(a_member_may_become_an_array_and_an_array_a_member)
{
	static const struct sched_part swapped[] = { SCHED_PART_ARRAY(struct sequel, cooldown, 3),
						     ONE(cast, 4), SCHED_PARTS_END };
	struct saved saved = save_hero(hero_busy(0));
	struct sequel *s = new_sequel();

	load_parts(s, swapped, SPARE, saved);
	expect_dropped("c1.0 o2.0 n4.1 c5.0 ");
	RUNS(sched_loop_frame(SPARE, 100 * MS), "c0");
}

struct herd {
	struct sched_clock clock[3];
	struct sched_owner owner[3];
	struct sched_node node[3];
};

struct pair {
	struct sched_node node[3];
	struct sched_owner owner[2];
	struct sched_clock clock[2];
};

#define ARRAYS(type)                                                                               \
	SCHED_PART_ARRAY(type, node, 0), SCHED_PART_ARRAY(type, clock, UINT32_MAX),                \
		SCHED_PART_ARRAY(type, owner, 256), SCHED_PARTS_END

TEST(arrays_of_clocks_and_owners_may_shrink)
{
	static const struct sched_part herd_parts[] = { ARRAYS(struct herd) };
	static const struct sched_part pair_parts[] = { ARRAYS(struct pair) };
	static struct herd herd;
	static struct pair pair;

	hero_blank(0);
	for (int i = 0; i < 3; i++) {
		OK(sched_clock_init(&herd.clock[i], i ? &herd.clock[i - 1] : GAME));
		OK(sched_owner_after(&herd.owner[i], &herd.node[i], &herd.clock[i].update, i + 1));
	}
	load_parts(&pair, pair_parts, SPARE, save_parts(&herd, herd_parts));
	expect_dropped("c4294967295.2 o256.2 ");
	for (int i = 0; i < 3; i++) {
		EQ_PTR(sched_node_clock(&pair.node[i]), &pair.clock[i > 0]);
		EQ_PTR(sched_node_owner(&pair.node[i]), i < 2 ? &pair.owner[i] : NULL);
		EQ(sched_node_remaining(&pair.node[i]), i + 1);
	}
}

TEST(a_whole_tower_of_clocks_may_be_dropped)
{
	static struct tower {
		struct sched_clock clock[SCHED_CLOCK_DEPTH];
		struct sched_node node;
	} tower;
	static const struct sched_part parts[] = { SCHED_PART_ARRAY(struct tower, clock, 9),
						   SCHED_PART(struct tower, node, 3),
						   SCHED_PARTS_END };
	struct hero *hero = hero_blank(0);
	uint8_t bytes[2048];
	long size;

	for (int i = 0; i < SCHED_CLOCK_DEPTH; i++)
		OK(sched_clock_init(&tower.clock[i], i ? &tower.clock[i - 1] : REAL));
	OK(sched_node_after(&tower.node, &tower.clock[SCHED_CLOCK_DEPTH - 1].update, 5));
	size = sched_object_save(&tower, parts, bytes, sizeof(bytes));
	GIVES(sched_object_load(&tower, parts, LOOP, bytes, sizeof(bytes)), size);
	GIVES(sched_object_load(hero, hero_parts, SPARE, bytes, sizeof(bytes)), size);
	EQ_PTR(sched_node_clock(&hero->cast), &SPARE->real);
}
