/* Props for the suites that move, save, check and inspect. */
#ifndef TESTS_STAGE_H
#define TESTS_STAGE_H

#include "suite.h"

#include <string.h>

#define STAGE_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define stage_ok(call)		 ck_assert_int_eq(call, 0)
#define stage_sound_queue(queue) stage_ok(sched_queue_check(queue, NULL))
#define stage_sound_loop(loop)	 stage_ok(sched_loop_check(loop, NULL))
#define stage_expect(letters)	 ck_assert_str_eq(stage_ran(), letters)

/* A callback that logs the first letter of its node's name. */
void stage_note(struct sched_node *node);

/* Initialises one such node for each letter, and empties the log. */
void stage_nodes(struct sched_node *nodes, const char *letters);

/* Returns the log, and empties it. */
const char *stage_ran(void);

/* A callback that arms its node again with no delay. */
void stage_again(struct sched_node *node);

/* The alive() of an owner that is dead. */
bool stage_dead(struct sched_owner *owner);

/* Ticks a queue at its present time, and calls act(context) while a node is set aside by a cut. */
void stage_during_cut(struct sched_queue *queue, struct sched_node *held, void (*act)(void *),
		      void *context);

/* Calls act(context) from a callback on one of a loop's queues, in a frame of one step. */
void stage_during_frame(struct sched_loop *loop, struct sched_queue *queue, void (*act)(void *),
			void *context);

/* A source that reads whatever was put in it. */
struct stage_dial {
	struct sched_source source;
	sched_time now;
};

struct stage_dial stage_dial(sched_time now);

/* Collects what is written to it.  Call number fail_at, counted from 1, returns result instead. */
struct stage_text {
	char bytes[16384];
	size_t size;
	int calls, fail_at, result;
};

int stage_write(void *text, const char *bytes, size_t size);

/* A loop with nodes in every state, on clocks of every kind. */
enum { STAGE_CLOCKS = 4, STAGE_OWNERS = 2, STAGE_NODES = 48 };

struct stage_cast {
	struct sched_clock clock[STAGE_CLOCKS];
	struct sched_owner owner[STAGE_OWNERS];
	struct sched_node node[STAGE_NODES];
};

struct stage_world {
	struct sched_loop loop;
	struct stage_cast cast;
};

/* What a program does before it loads: clocks attached, and nodes idle and unbound. */
void stage_blank(struct stage_world *world);
void stage_populate(struct stage_world *world);

/* Where a node of the cast belongs. */
struct sched_queue *stage_queue_of(struct stage_world *world, size_t node);
struct sched_owner *stage_owner_of(struct stage_cast *cast, size_t node);

/* Plays on, lifting every pause on the way.  Returns a hash of what ran and when. */
uint64_t stage_future(struct sched_loop *loop, struct stage_cast *cast);

/* Puts 0 to count - 1 in an order that depends on the seed. */
void stage_shuffle(size_t *order, size_t count, uint32_t seed);

#endif
