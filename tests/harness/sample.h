/* A loop with nodes in every state, on clocks of every kind. */
#ifndef TESTS_SAMPLE_H
#define TESTS_SAMPLE_H

#include <gamesched.h>

enum { SAMPLE_CLOCKS = 4, SAMPLE_OWNERS = 2, SAMPLE_NODES = 48 };

struct sample_cast {
	struct sched_clock clock[SAMPLE_CLOCKS];
	struct sched_owner owner[SAMPLE_OWNERS];
	struct sched_node node[SAMPLE_NODES];
};

struct sample {
	struct sched_loop loop;
	struct sample_cast cast;
};

/* What a program does before it loads: clocks attached, and nodes idle and unbound. */
void sample_blank(struct sample *world);
void sample_populate(struct sample *world);

/* Where a node of the cast belongs. */
struct sched_queue *sample_queue_of(struct sample *world, size_t node);
struct sched_owner *sample_owner_of(struct sample_cast *cast, size_t node);

/* Plays on, lifting every pause on the way.  Returns a hash of what ran and when. */
uint64_t sample_future(struct sched_loop *loop, struct sample_cast *cast);

/* Puts 0 to count - 1 in an order that depends on the seed. */
void sample_shuffle(size_t *order, size_t count, uint32_t seed);

#endif
