/*
 * Entities in a packed array change address when it grows and when a swap-remove fills a hole.
 * Their nodes, owners and clocks follow, even from inside a callback.
 */
#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>

#define ENTITIES 6

struct entity {
	int id, pulses;
	struct sched_clock clock;
	struct sched_owner owner;
	struct sched_node pulse, expire;
};

static const struct sched_part entity_parts[] = {
	SCHED_PART(struct entity, clock, 1),
	SCHED_PART(struct entity, owner, 2),
	SCHED_PART(struct entity, pulse, 3),
	SCHED_PART(struct entity, expire, 4),
	SCHED_PARTS_END,
};

static struct sched_loop loop = SCHED_LOOP_INIT(loop);
static struct entity *entities;
static size_t count, capacity;
static int full_lives;

/* `to` is raw storage.  `from` is left with nothing pending, and may be freed or overwritten. */
static void entity_move(struct entity *to, struct entity *from)
{
	*to = *from;
	sched_object_move(to, from, entity_parts);
}

/* Not realloc(): a move reads the old storage, so that has to be freed last. */
static bool grow(void)
{
	size_t larger = capacity ? 2 * capacity : 2;
	struct entity *array = malloc(larger * sizeof(*array));

	if (!array)
		return false;
	for (size_t i = 0; i < count; i++)
		entity_move(&array[i], &entities[i]);
	free(entities);
	entities = array;
	capacity = larger;
	printf("room for %zu, %zu moved\n", capacity, count);
	return true;
}

static void swap_remove(struct entity *entity)
{
	struct entity *last = &entities[--count];

	sched_object_fini(entity, entity_parts);
	if (entity != last)
		entity_move(entity, last);
}

static void entity_pulse(struct sched_node *node)
{
	sched_container_of(node, struct entity, pulse)->pulses++;
}

static void entity_expire(struct sched_node *node)
{
	struct entity *entity = sched_container_of(node, struct entity, expire);

	printf("%4lld ms: entity %d leaves slot %d after %d pulses\n",
	       (long long)(sched_clock_now(&loop.game) / SCHED_MS), entity->id,
	       (int)(entity - entities), entity->pulses);
	full_lives += entity->pulses == 4;
	swap_remove(entity);
}

/* Each lives for one second of its own time.  Those with an even id run at half speed. */
static bool spawn(int id)
{
	struct entity *entity;

	if (count == capacity && !grow())
		return false;
	entity = &entities[count++];
	*entity = (struct entity){ .id = id };
	sched_clock_init(&entity->clock, &loop.game);
	sched_clock_set_scale(&entity->clock, id % 2 ? 1.0 : 0.5);
	sched_owner_init(&entity->owner, NULL);
	sched_node_init(&entity->pulse, entity_pulse);
	sched_node_init(&entity->expire, entity_expire);
	sched_node_set_owner(&entity->pulse, &entity->owner);
	sched_node_every(&entity->pulse, &entity->clock.update, 100 * SCHED_MS, 250 * SCHED_MS);
	sched_owner_after(&entity->owner, &entity->expire, &entity->clock.update, SCHED_SECOND);
	return true;
}

int main(void)
{
	struct sched_fault fault;

	for (int frame = 0; frame < 30; frame++) {
		if (frame < ENTITIES && !spawn(frame + 1))
			return EXIT_FAILURE;
		sched_loop_frame(&loop, 100 * SCHED_MS);
		if (sched_loop_check(&loop, &fault) < 0) {
			fprintf(stderr, "packed: %s\n", fault.what);
			return EXIT_FAILURE;
		}
	}
	free(entities);
	return full_lives == ENTITIES && sched_loop_count(&loop) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
