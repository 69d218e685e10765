/* Rollback in C: one game of nodes and clocks, and four ways to take a snapshot of it. */
#include "rollback-game.h"

#include <gamesched.h>
#include <stdlib.h>
#include <string.h>

#define STEP (SCHED_SECOND / 60)

struct character {
	struct sched_clock time;
	struct sched_node timer[TIMERS];
};

struct projectile {
	struct sched_node expire;
};

static const struct sched_part character_parts[] = {
	SCHED_PART(struct character, time, 1),
	SCHED_PART_ARRAY(struct character, timer, 2),
	SCHED_PARTS_END,
};

static const struct sched_part projectile_parts[] = {
	SCHED_PART(struct projectile, expire, 1),
	SCHED_PARTS_END,
};

/* These follow each other in one block, so that one copy takes them all. */
static struct sched_loop *loop;
static struct character *characters;
static struct projectile *projectiles;

static void on_timer(struct sched_node *node)
{
	uint32_t i = (uint32_t)((size_t)((char *)node - (char *)characters) / sizeof(*characters));
	uint32_t timer = (uint32_t)(node - characters[i].timer), steps = note_run(i, timer);

	if (timer == THINK)
		arm(i, THINK, steps);
}

static void on_expiry(struct sched_node *node)
{
	note_expiry((uint32_t)(sched_container_of(node, struct projectile, expire) - projectiles));
}

static size_t begin_block(void)
{
	size_t bytes = sizeof(*loop) + match.characters * sizeof(*characters) +
		       match.projectiles * sizeof(*projectiles);

	loop = allocate(1, bytes);
	characters = (struct character *)(loop + 1);
	projectiles = (struct projectile *)(characters + match.characters);
	sched_loop_init(loop);
	for (uint32_t i = 0; i < match.characters; i++)
		for (uint32_t timer = 0; timer < TIMERS; timer++)
			sched_node_init(&characters[i].timer[timer], on_timer);
	for (uint32_t i = 0; i < match.projectiles; i++)
		sched_node_init(&projectiles[i].expire, on_expiry);
	return bytes;
}

static void end(void)
{
	sched_loop_fini(loop);
	free(loop);
}

static void run_timers(void)
{
	sched_loop_frame(loop, STEP);
}

static bool is_alive(uint32_t character)
{
	return sched_clock_parent(&characters[character].time);
}

static void spawn(uint32_t character, uint32_t steps_to_heal)
{
	struct character *c = &characters[character];

	sched_clock_init(&c->time, &loop->game);
	sched_node_every(&c->timer[HEAL], &c->time.fixed, steps_to_heal * STEP, HEAL_STEPS * STEP);
}

static void despawn(uint32_t character)
{
	sched_clock_fini(&characters[character].time);
}

static void set_speed(uint32_t character, uint32_t quarters)
{
	struct sched_clock *time = &characters[character].time;

	if (sched_clock_holds(time))
		sched_clock_release(time);
	if (quarters)
		sched_clock_set_scale(time, (double)quarters / FULL_SPEED);
	else
		sched_clock_hold(time);
}

static void arm(uint32_t character, uint32_t timer, uint32_t steps)
{
	struct character *c = &characters[character];

	sched_node_after(&c->timer[timer], &c->time.fixed, steps * STEP);
}

static void cancel(uint32_t character, uint32_t timer)
{
	sched_node_cancel(&characters[character].timer[timer]);
}

static void shoot(uint32_t projectile, uint32_t steps)
{
	sched_node_after(&projectiles[projectile].expire, &loop->game.fixed, steps * STEP);
}

static void hit(uint32_t projectile)
{
	sched_node_cancel(&projectiles[projectile].expire);
}

static size_t pending(void)
{
	return sched_loop_count(loop);
}

static const struct sched_callback callbacks[] = {
	SCHED_CALLBACK(on_timer, 1),
	SCHED_CALLBACK(on_expiry, 2),
	SCHED_CALLBACKS_END,
};

static struct sched_group groups[2];
static struct sched_world world;

static size_t begin_copy(void)
{
	size_t bytes = begin_block();

	groups[0] = (struct sched_group){ 1, character_parts, characters, match.characters, NULL };
	groups[1] =
		(struct sched_group){ 2, projectile_parts, projectiles, match.projectiles, NULL };
	world = (struct sched_world){
		.loop = loop, .groups = groups, .group_count = COUNT(groups), .callbacks = callbacks
	};
	return bytes;
}

static size_t save_copy(char *snapshot, size_t room)
{
	memcpy(snapshot, loop, room);
	return room;
}

static void restore_copy(const char *snapshot, size_t size)
{
	memcpy(loop, snapshot, size);
}

static uint64_t digest_world(void)
{
	uint64_t digest;

	used(sched_world_digest(&world, &digest));
	return digest;
}

const struct route by_copy = {
	"copy", begin_copy, play_step, save_copy, restore_copy, digest_world, pending, end,
};

static size_t begin_world(void)
{
	begin_copy();
	return used(sched_world_save(&world, NULL, 0));
}

static size_t save_world(char *snapshot, size_t room)
{
	return used(sched_world_save(&world, snapshot, room));
}

static void restore_world(const char *snapshot, size_t size)
{
	used(sched_world_restore(&world, snapshot, size));
}

const struct route by_world = {
	"world", begin_world, play_step, save_world, restore_world, digest_world, pending, end,
};

/* The same objects, reached through a table of pointers in no order. */
static void *object_in_table(const struct sched_group *group, size_t index)
{
	return ((void **)group->objects)[index];
}

static void scatter(struct sched_group *group, size_t size)
{
	void **table = allocate(group->count, sizeof(*table));
	uint64_t dice = 1;

	for (uint32_t i = 0; i < group->count; i++) {
		uint32_t other = random_below(&dice, i + 1);

		table[i] = table[other];
		table[other] = (char *)group->objects + i * size;
	}
	group->objects = table;
	group->at = object_in_table;
}

static size_t begin_scattered(void)
{
	size_t room = begin_world();

	scatter(&groups[0], sizeof(*characters));
	scatter(&groups[1], sizeof(*projectiles));
	return room;
}

static void end_scattered(void)
{
	free(groups[0].objects);
	free(groups[1].objects);
	end();
}

const struct route by_scattered = {
	"scattered",   begin_scattered, play_step, save_world,
	restore_world, digest_world,	pending,   end_scattered,
};

/* A record for each pool. */

static size_t save_pools(char *to, size_t room)
{
	size_t at = used(
		sched_array_save(characters, match.characters, character_parts, to, room, NULL));

	return at + used(sched_array_save(projectiles, match.projectiles, projectile_parts,
					  to ? to + at : NULL, to ? room - at : 0, NULL));
}

static size_t begin_arrays(void)
{
	begin_block();
	return SCHED_RECORD_MAX + save_pools(NULL, 0);
}

static size_t save_arrays(char *snapshot, size_t room)
{
	size_t at = used(sched_loop_save(loop, snapshot, room));

	return at + save_pools(snapshot + at, room - at);
}

static void restore_arrays(const char *snapshot, size_t size)
{
	size_t at;

	sched_clock_fini(&loop->game);
	at = used(sched_loop_load(loop, snapshot, size));
	at += used(sched_array_load(characters, match.characters, character_parts, loop,
				    snapshot + at, size - at, NULL, 0));
	used(sched_array_load(projectiles, match.projectiles, projectile_parts, loop, snapshot + at,
			      size - at, NULL, 0));
}

static uint64_t digest_arrays(void)
{
	uint64_t first, second;

	used(sched_array_digest(characters, match.characters, character_parts, NULL, &first));
	used(sched_array_digest(projectiles, match.projectiles, projectile_parts, NULL, &second));
	return fold(first, second);
}

const struct route by_arrays = {
	"arrays", begin_arrays, play_step, save_arrays, restore_arrays, digest_arrays, pending, end,
};
