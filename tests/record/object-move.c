/* sched_object_move(3): moving and ending all the parts of an object. */
#include "hero.h"

#include <stdlib.h>

static void relocate(struct hero *to, struct hero *from)
{
	*to = *from;
	OK(sched_object_move(to, from, hero_parts));
}

static struct hero *on_heap(struct hero *from)
{
	struct hero *to = malloc(sizeof(*to));

	relocate(to, from);
	return to;
}

static void expect_ended(struct hero *hero)
{
	NO(sched_node_pending(&hero->cast));
	NO(sched_node_pending(&hero->cooldown[0]));
	NO(sched_node_pending(&hero->cooldown[1]));
	EQ(sched_owner_count(&hero->life), 0);
	EQ_PTR(sched_clock_parent(&hero->time), NULL);
	EQ_PTR(sched_clock_parent(&hero->pet), NULL);
}

TEST(a_move_keeps_every_tie_and_leaves_nothing_behind)
{
	struct hero *from = hero_busy(0), *to = hero_blank(1);
	struct saved before = save_hero(from);
	uint64_t digest = loop_digest(LOOP);

	relocate(to, from);
	expect_ended(from);
	memset(from, 0xa5, sizeof(*from));
	EQ(loop_digest(LOOP), digest);
	EQ_MEM(save_hero(to).bytes, before.bytes, before.size);
	EQ_PTR(sched_clock_parent(&to->pet), &to->time);
	EQ_PTR(sched_node_queue(&to->cooldown[0]), &to->pet.fixed);
	EQ(sched_owner_count(&to->life), 3);
	FRAME(160 * MS - 1, "yz");
	FRAME(1, "x");
}

TEST(an_idle_node_is_armed_under_its_moved_owner)
{
	struct hero *from = on_heap(hero_born(0, GAME)), *to;

	OK(sched_owner_pause(&from->life));
	to = on_heap(from);
	free(from);
	EQ_PTR(sched_node_owner(&to->cooldown[1]), &to->life);
	OK(sched_node_after(&to->cooldown[1], &to->time.update, MS));
	FRAME(MS, "");
	OK(sched_owner_resume(&to->life));
	FRAME(MS, "z");
	OK(sched_object_fini(to, hero_parts));
	free(to);
}

TEST(a_sequence_goes_on_from_the_moved_clock)
{
	struct hero *from = hero_born(0, GAME), *to = hero_blank(1);

	OK(sched_node_after(&from->cast, &from->pet.fixed, 10));
	OK(sched_node_after(&from->cooldown[0], &GAME->update, 10));
	FRAME(STEP, "xy");
	relocate(to, from);
	OK(sched_node_then(&to->cast, 2 * STEP));
	OK(sched_node_then(&to->cooldown[0], 2 * STEP));
	EQ_PTR(sched_node_queue(&to->cast), &to->pet.fixed);
	EQ_PTR(sched_node_queue(&to->cooldown[0]), &GAME->update);
	EQ(sched_node_remaining(&to->cast), STEP + 10);
}

TEST(an_endless_repeater_is_loaded_as_long_after_its_run_as_it_was_saved)
{
	struct hero *hero = hero_born(0, GAME);
	struct saved saved;

	OK(sched_node_every(&hero->cast, &GAME->update, 10, SCHED_NEVER));
	FRAME(25, "x");
	saved = save_hero(hero);
	FRAME(100, "");
	EQ(sched_object_load(hero, hero_parts, LOOP, saved.bytes, saved.size), saved.size);
	OK(sched_node_then(&hero->cast, 40));
	EQ(sched_node_remaining(&hero->cast), 25);
}

TEST(what_hangs_on_an_object_follows_it_and_what_it_hangs_on_stays)
{
	struct hero *from, *to = hero_blank(1);

	world_nest(ZONE, GAME, 1);
	from = hero_born(0, ZONE);
	world_nest(PET, &from->pet, 1);
	OK(sched_node_after(A, &from->time.update, 10));
	OK(sched_owner_after(OWNER, &from->cast, &GAME->update, 10));
	OK(sched_owner_after(&from->life, B, &PET->update, 10));
	OK(sched_node_set_owner(&from->cooldown[0], RIVAL));
	relocate(to, from);
	EQ_PTR(sched_clock_parent(&to->time), ZONE);
	EQ_PTR(sched_clock_parent(PET), &to->pet);
	EQ_PTR(sched_node_clock(A), &to->time);
	EQ_PTR(sched_node_owner(B), &to->life);
	EQ_PTR(sched_node_owner(&to->cast), OWNER);
	EQ_PTR(sched_node_owner(&to->cooldown[0]), RIVAL);
	FRAME(10, "AxB");
}

TEST(parts_that_were_never_used_move_and_end)
{
	struct hero *from = hero_blank(0), *to = hero_blank(1);

	relocate(to, from);
	OK(sched_object_fini(to, hero_parts));
	expect_ended(to);
	OK(sched_node_after(&to->cast, QUEUE, 1));
	TICK(1, "x");
}

TEST(a_detached_clock_keeps_its_time_in_a_move)
{
	struct hero *from = hero_busy(0), *to = hero_blank(1);

	OK(sched_object_fini(from, hero_parts));
	relocate(to, from);
	OK(sched_clock_set_parent(&to->pet, &SPARE->game));
	EQ(sched_clock_now(&to->pet), 60 * MS);
}

static void line_up(struct hero *row, const char *letters)
{
	for (int i = 0; letters[i]; i++) {
		relocate(&row[i], hero_born(0, GAME));
		sched_node_set_name(&row[i].cast, &letters[i]);
		OK(sched_node_after(&row[i].cast, &row[i].pet.update, 10));
	}
}

TEST(swap_and_pop)
{
	static struct hero row[4];

	line_up(row, "abcd");
	OK(sched_object_fini(&row[1], hero_parts));
	relocate(&row[1], &row[3]);
	OK(sched_object_move(&row[2], &row[2], hero_parts));
	FRAME(10, "acd");
}

TEST(shifting_down_and_up_an_array)
{
	static struct hero row[5];

	line_up(row, "abcde");
	OK(sched_object_fini(&row[0], hero_parts));
	for (int i = 0; i < 4; i++)
		relocate(&row[i], &row[i + 1]);
	for (int i = 4; i > 1; i--)
		relocate(&row[i], &row[i - 1]);
	line_up(&row[1], "f");
	FRAME(10, "bcdef");
}

TEST(growing_an_array_whose_objects_hang_on_each_other)
{
	struct hero *small = malloc(3 * sizeof(*small)), *large = malloc(6 * sizeof(*large));

	line_up(small, "abc");
	OK(sched_clock_set_parent(&small[0].time, &small[2].pet));
	OK(sched_clock_set_parent(&small[2].time, &small[1].time));
	OK(sched_node_set_owner(&small[1].cast, &small[0].life));
	memcpy(large, small, 3 * sizeof(*small));
	for (int i = 0; i < 3; i++)
		OK(sched_object_move(&large[i], &small[i], hero_parts));
	free(small);
	EQ_PTR(sched_clock_parent(&large[0].time), &large[2].pet);
	EQ(sched_owner_count(&large[0].life), 2);
	FRAME(10, "abc");
	sched_loop_fini(LOOP);
	free(large);
}

static struct hero *wanderer;

static void wander(struct sched_node *node)
{
	struct hero *from = wanderer;

	log_letter('w');
	EQ_PTR(node, &from->cast);
	wanderer = on_heap(from);
	free(from);
}

TEST(an_object_moves_inside_its_own_callback)
{
	wanderer = on_heap(hero_born(0, GAME));
	sched_node_init(&wanderer->cast, wander);
	OK(sched_node_set_late_policy(&wanderer->cast, SCHED_LATE_CATCH_UP));
	OK(sched_node_every_n(&wanderer->cast, &wanderer->pet.update, 10, 10, 3));
	OK(sched_node_after(&wanderer->cooldown[0], &wanderer->pet.update, 10));
	OK(sched_node_after(&wanderer->cooldown[1], &wanderer->time.update, 25));
	FRAME(30, "wywzw");
	OK(sched_node_each_tick(&wanderer->cast, &wanderer->time.update));
	OK(sched_node_each_tick(&wanderer->cooldown[0], &wanderer->time.update));
	FRAME(1, "wy");
	FRAME(1, "wy");
	OK(sched_object_fini(wanderer, hero_parts));
	free(wanderer);
}

static void perish(struct sched_node *node)
{
	struct hero *hero = sched_container_of(node, struct hero, cast);

	log_letter('p');
	OK(sched_object_fini(hero, hero_parts));
	free(hero);
}

TEST(an_object_ends_inside_its_own_callback)
{
	struct hero *hero = on_heap(hero_born(0, GAME));

	sched_node_init(&hero->cast, perish);
	OK(sched_node_every(&hero->cast, &hero->pet.update, 10, 10));
	OK(sched_node_after(&hero->cooldown[0], &hero->pet.update, 10));
	OK(sched_node_after(A, &GAME->update, 10));
	FRAME(30, "pA");
	EQ(sched_loop_count(LOOP), 0);
}

TEST(ending_takes_along_what_hangs_on_the_object)
{
	struct hero *hero = hero_busy(0);

	world_nest(PET, &hero->pet, 1);
	OK(sched_node_after(A, &PET->update, 1));
	OK(sched_owner_after(&hero->life, B, QUEUE, 1));
	OK(sched_owner_after(OWNER, &hero->cast, QUEUE, 1));
	OK(sched_owner_after(OWNER, C, &GAME->update, 1));
	OK(sched_object_fini(hero, hero_parts));
	OK(sched_object_fini(hero, hero_parts));
	expect_ended(hero);
	EQ_PTR(sched_clock_parent(PET), NULL);
	TICK(1, "");
	FRAME(1, "C");
}

struct town {
	char first[4];
	struct sched_clock clock;
	struct sched_calendar calendar[2];
	struct sched_owner owner;
	struct sched_node node[100];
	char last[8];
};

static const struct sched_part town_parts[] = {
	SCHED_PART_ARRAY(struct town, node, 1),
	SCHED_PART(struct town, owner, 2),
	SCHED_PART(struct town, clock, 3),
	SCHED_PARTS_END,
};

TEST(names_inside_the_object_follow_it)
{
	static struct town town[3];

	OK(sched_clock_init(&town[0].clock, GAME));
	sched_clock_set_name(&town[0].clock, town[0].first);
	sched_owner_set_name(&town[0].owner, &town[0].last[7]);
	sched_node_set_name(&town[0].node[0], town[0].last);
	sched_node_set_name(&town[0].node[1], town[1].first);
	sched_node_init_named(&town[0].node[2], NULL, town[0].last);
	town[2] = town[0];
	OK(sched_object_move(&town[2], &town[0], town_parts));
	EQ_PTR(sched_clock_name(&town[2].clock), town[2].first);
	EQ_PTR(sched_owner_name(&town[2].owner), &town[2].last[7]);
	EQ_PTR(sched_node_name(&town[2].node[0]), town[2].last);
	EQ_PTR(sched_node_name(&town[2].node[1]), town[1].first);
	EQ_PTR(sched_node_fn_name(&town[2].node[2]), town[2].last);
}

static struct town *move_town(struct town *from)
{
	struct town *to = malloc(sizeof(*to));

	*to = *from;
	OK(sched_object_move(to, from, town_parts));
	free(from);
	return to;
}

TEST(calendars_inside_the_object_follow_it)
{
	struct town *town = calloc(1, sizeof(*town));
	struct sched_queue *queues[] = { &town->clock.update, &town->clock.fixed };
	uint64_t digest;

	OK(sched_clock_init(&town->clock, GAME));
	OK(sched_queue_set_calendar(queues[0], &town->calendar[0]));
	OK(sched_queue_set_calendar(queues[1], &town->calendar[1]));
	for (int i = 0; i < 100; i++)
		OK(sched_node_after(&town->node[i], queues[i % 2], (i * 37 % 100 + 1) * MS));
	digest = loop_digest(LOOP);
	town = move_town(town);
	EQ(loop_digest(LOOP), digest);
	YES(sched_loop_uses_range(LOOP, &town->calendar[0], sizeof(town->calendar[0])));
	YES(sched_loop_uses_range(LOOP, &town->calendar[1], sizeof(town->calendar[1])));
	GIVES(sched_loop_frame(LOOP, 50 * MS), 50);
	town = move_town(town);
	GIVES(sched_loop_frame(LOOP, 50 * MS), 50);
	OK(sched_object_fini(town, town_parts));
	free(town);
}

TEST(a_calendar_outside_the_object_stays)
{
	static struct sched_calendar calendar;
	struct hero *from = hero_busy(0), *to = hero_blank(1);

	OK(sched_queue_set_calendar(&from->time.update, &calendar));
	relocate(to, from);
	YES(sched_loop_uses_range(LOOP, &calendar, sizeof(calendar)));
	FRAME(160 * MS, "yzx");
}

TEST(a_move_needs_two_places_that_do_not_overlap)
{
	static struct hero row[3];
	char *middle = (char *)&row[1];

	line_up(&row[1], "a");
	REFUSED(sched_object_move(NULL, middle, hero_parts), EINVAL);
	REFUSED(sched_object_move(row, NULL, hero_parts), EINVAL);
	REFUSED(sched_object_move(middle + sizeof(row[0]) - 8, middle, hero_parts), EINVAL);
	REFUSED(sched_object_move(middle - sizeof(row[0]) + 8, middle, hero_parts), EINVAL);
	FRAME(10, "a");
}

TEST(a_clock_that_was_never_initialised_moves_over_whatever_was_there)
{
	static const struct sched_clock blank;
	struct hero *from = hero_blank(0), *to = hero_blank(1);

	memset(to, 0xa5, sizeof(*to));
	OK(sched_object_move(to, from, hero_parts));
	EQ_MEM(&to->pet, &blank, sizeof(blank));
}
