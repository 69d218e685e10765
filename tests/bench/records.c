/* Saving and loading. */
#include "bench.h"

#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>

enum { NODES = 10000, TIMERS = 4, ENTITY_ROOM = 512 };

static size_t used(long result)
{
	if (result < 0)
		die("a record was refused");
	return (size_t)result;
}

static void bench_nodes(void)
{
	struct sched_node *nodes = allocate(NODES, sizeof(*nodes));
	char *file = allocate(NODES, SCHED_RECORD_MAX), *at = file;
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	double save[ROUNDS], load[ROUNDS], start;
	uint64_t random_state = 1, digest;

	for (int i = 0; i < NODES; i++)
		sched_node_after(&nodes[i], &queue, random_below(&random_state, 10000) * SCHED_MS);
	digest = sched_queue_digest(&queue);
	for (int round = 0; round < ROUNDS; round++) {
		at = file;
		start = real_ns();
		for (int i = 0; i < NODES; i++)
			at += used(sched_node_save(&nodes[i], at, SCHED_RECORD_MAX));
		save[round] = (real_ns() - start) / NODES;
		sched_queue_clear(&queue);
		at = file;
		start = real_ns();
		for (int i = 0; i < NODES; i++)
			at += used(sched_node_load(&nodes[i], &queue, at, SCHED_RECORD_MAX));
		load[round] = (real_ns() - start) / NODES;
	}
	if (sched_queue_digest(&queue) != digest)
		die("loading did not give back what was saved");
	printf("\nrecords of %d nodes, each: save %.0f ns, load %.0f ns, %td bytes\n", NODES,
	       lower_quartile(save, ROUNDS), lower_quartile(load, ROUNDS), (at - file) / NODES);
	sched_queue_clear(&queue);
	free(file);
	free(nodes);
}

struct entity {
	struct sched_clock time;
	struct sched_owner life;
	struct sched_node timer[TIMERS];
};

static const struct sched_part entity_parts[] = {
	SCHED_PART(struct entity, time, 1),
	SCHED_PART(struct entity, life, 2),
	SCHED_PART_ARRAY(struct entity, timer, 3),
	SCHED_PARTS_END,
};

struct crowd {
	struct sched_loop loop;
	struct entity *entities;
	char *file;
	size_t count;
	uint64_t digest;
	double save[2][ROUNDS], load[2][ROUNDS]; /* by parts, and as objects */
};

static char *save_parts(const struct entity *e, char *at)
{
	at += used(sched_clock_save(&e->time, at, SCHED_RECORD_MAX));
	at += used(sched_owner_save(&e->life, at, SCHED_RECORD_MAX));
	for (int i = 0; i < TIMERS; i++)
		at += used(sched_node_save(&e->timer[i], at, SCHED_RECORD_MAX));
	return at;
}

/* The nodes are still bound to their owner, which spares these calls some work. */
static char *load_parts(struct entity *e, struct sched_loop *loop, char *at)
{
	used(sched_clock_set_parent(&e->time, &loop->game));
	at += used(sched_clock_load(&e->time, at, SCHED_RECORD_MAX));
	at += used(sched_owner_load(&e->life, at, SCHED_RECORD_MAX));
	for (int i = 0; i < TIMERS; i++)
		at += used(sched_node_load(&e->timer[i], &e->time.update, at, SCHED_RECORD_MAX));
	return at;
}

static void gather(struct crowd *c, size_t count)
{
	uint64_t random_state = 1;

	c->count = count;
	c->entities = allocate(count, sizeof(*c->entities));
	c->file = allocate(count + 1, ENTITY_ROOM);
	sched_loop_init(&c->loop);
	for (struct entity *e = c->entities; e < c->entities + count; e++) {
		used(sched_clock_init(&e->time, &c->loop.game));
		for (int i = 0; i < TIMERS; i++)
			used(sched_owner_after(&e->life, &e->timer[i], &e->time.update,
					       (100 + random_below(&random_state, 10000)) *
						       SCHED_MS));
	}
	used(sched_loop_frame(&c->loop, FRAME));
	c->digest = sched_loop_digest(&c->loop);
}

/* Emptying the loop is the same either way, and is not timed. */
static void save_and_load(struct crowd *c, bool objects, int round)
{
	struct entity *end = c->entities + c->count;
	double start = cpu_ns();
	char *at = c->file + used(sched_loop_save(&c->loop, c->file, SCHED_RECORD_MAX));

	for (struct entity *e = c->entities; e < end; e++)
		at = objects ? at + used(sched_object_save(e, entity_parts, at, ENTITY_ROOM))
			     : save_parts(e, at);
	c->save[objects][round] = cpu_ns() - start;
	sched_clock_fini(&c->loop.game);
	start = cpu_ns();
	at = c->file + used(sched_loop_load(&c->loop, c->file, SCHED_RECORD_MAX));
	for (struct entity *e = c->entities; e < end; e++)
		at = objects ? at + used(sched_object_load(e, entity_parts, &c->loop, at,
							   ENTITY_ROOM))
			     : load_parts(e, &c->loop, at);
	c->load[objects][round] = cpu_ns() - start;
	if (sched_loop_digest(&c->loop) != c->digest)
		die("loading did not give back the entities that were saved");
}

/* Prints a row, and returns the time of the object calls. */
static double report(struct crowd *c)
{
	double total[2];

	printf("%8zu", c->count);
	for (int objects = 0; objects < 2; objects++) {
		double save = lower_quartile(c->save[objects], ROUNDS);
		double load = lower_quartile(c->load[objects], ROUNDS);

		printf(" %11.0f %7.0f", save / 1000, load / 1000);
		total[objects] = save + load;
	}
	printf(" %7.2f\n", total[1] / total[0]);
	return total[1];
}

static void bench_entities(void)
{
	static struct crowd crowds[2];
	double few, many;

	gather(&crowds[0], 1000);
	gather(&crowds[1], 10000);
	for (int round = 0; round < ROUNDS; round++)
		for (int turn = 0; turn < 4; turn++)
			save_and_load(&crowds[turn / 2], (turn + round) % 2, round);
	printf("\nentities of a clock, an owner and %d nodes, in us\n", TIMERS);
	printf("entities parts: save    load whole: save    load   ratio (target: at most 0.5)\n");
	few = report(&crowds[0]);
	many = report(&crowds[1]);
	printf("ten times as many take %.1f times as long (target: at most about 12)\n",
	       many / few);
	for (struct crowd *c = crowds; c < crowds + 2; c++) {
		sched_loop_fini(&c->loop);
		free(c->file);
		free(c->entities);
	}
}

void bench_records(void)
{
	bench_nodes();
	bench_entities();
}
