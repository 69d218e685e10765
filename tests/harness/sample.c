#include "sample.h"

#include "log.h"

#include <string.h>

void sample_blank(struct sample *world)
{
	struct sched_clock *clock = world->cast.clock;

	memset(world, 0, sizeof(*world));
	sched_loop_init(&world->loop);
	sched_clock_init(&clock[0], &world->loop.game);
	sched_clock_init(&clock[1], &clock[0]);
	sched_clock_init(&clock[2], &clock[0]);
	sched_clock_init(&clock[3], &world->loop.real);
	log_nodes(world->cast.node, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUV");
}

struct sched_queue *sample_queue_of(struct sample *world, size_t node)
{
	size_t which = node % (SAMPLE_CLOCKS + 2);
	struct sched_clock *root = which % 2 ? &world->loop.real : &world->loop.game;
	struct sched_clock *clock = which < SAMPLE_CLOCKS ? &world->cast.clock[which] : root;

	return node / 6 % 2 ? &clock->fixed : &clock->update;
}

struct sched_owner *sample_owner_of(struct sample_cast *cast, size_t node)
{
	return node % 5 < SAMPLE_OWNERS ? &cast->owner[node % 5] : NULL;
}

/* Few distinct delays, so that many nodes tie. */
static void arm(struct sched_node *node, struct sched_queue *queue, size_t i)
{
	sched_node_set_late_policy(node, (enum sched_late_policy)(i / 7 % 3));
	sched_node_set_catch_up_cap(node, 2 + i % 2);
	if (i % 7 == 0)
		sched_node_every(node, queue, SCHED_MS, 3 * SCHED_MS);
	else if (i % 7 == 1)
		sched_node_every_n(node, queue, 5 * SCHED_MS, 30 * SCHED_MS, 6);
	else if (i % 7 == 2)
		sched_node_each_tick(node, queue);
	else if (i % 7 == 3)
		sched_node_after_ticks(node, queue, 9);
	else
		sched_node_after(node, queue, i == 4 ? 0 : 100 * SCHED_MS);
}

void sample_populate(struct sample *world)
{
	struct sample_cast *cast = &world->cast;

	sample_blank(world);
	sched_loop_set_step(&world->loop, 7 * SCHED_MS);
	sched_clock_set_scale(&world->loop.game, 12.0 / 13);
	sched_clock_set_scale(&cast->clock[0], 10.0 / 11);
	sched_clock_set_scale(&cast->clock[3], 1.0 / 3);
	sched_loop_frame(&world->loop, 20 * SCHED_MS + 1);
	for (size_t i = 0; i < SAMPLE_NODES; i++) {
		sched_node_set_owner(&cast->node[i], sample_owner_of(cast, i));
		arm(&cast->node[i], sample_queue_of(world, i), i);
	}
	sched_loop_frame(&world->loop, 17 * SCHED_MS + 1);
	sched_clock_set_scale(&world->loop.game, 16.0 / 17);
	sched_clock_set_scale(&cast->clock[0], 18.0 / 19);
	sched_clock_pause(&cast->clock[2]);
	sched_owner_pause(&cast->owner[1]);
	sched_owner_pause(&cast->owner[1]);
	for (size_t i = 1; i < SAMPLE_NODES; i += 11)
		sched_node_pause(&cast->node[i]);
	sched_loop_frame(&world->loop, 9 * SCHED_MS + 1);
}

uint64_t sample_future(struct sched_loop *loop, struct sample_cast *cast)
{
	log_take_trail();
	for (size_t frame = 0; frame < 20; frame++) {
		if (frame == 2 || frame == 4)
			sched_owner_resume(&cast->owner[1]);
		if (frame == 3)
			sched_clock_resume(&cast->clock[2]);
		if (frame < 5)
			sched_node_resume(&cast->node[1 + 11 * frame]);
		log_add_to_trail(sched_loop_frame(loop, 16 * SCHED_MS + 1));
	}
	log_forget();
	return log_take_trail();
}

void sample_shuffle(size_t *order, size_t count, uint32_t seed)
{
	for (size_t i = 0; i < count; i++) {
		size_t other;

		seed = seed * 1664525 + 1013904223;
		other = (seed >> 16) % (i + 1);
		order[i] = i;
		order[i] = order[other];
		order[other] = i;
	}
}
