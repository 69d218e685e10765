/* Stand-ins for what a program gives the library: callbacks, a source, a writer. */
#ifndef TESTS_PROPS_H
#define TESTS_PROPS_H

#include <gamesched.h>

/* A callback that arms its node again with no delay. */
void arm_again(struct sched_node *node);

/* A callback that arms its node again for the end that it had. */
void arm_in_place(struct sched_node *node);

/* The alive() of an owner that is dead. */
bool never_alive(struct sched_owner *owner);

/* A node on the heap, so that valgrind sees any use of it after it is freed. */
struct sched_node *heap_node(sched_fn *fn);
void heap_node_free(struct sched_node *node);

/* A source that reads whatever was put in it. */
struct dial {
	struct sched_source source;
	sched_time now;
};

struct dial dial_at(sched_time now);

/* Collects what is written to it.  Call number fail_at, counted from 1, returns result instead. */
struct sink {
	char bytes[16384];
	size_t size;
	int calls, fail_at, result;
};

int sink_write(void *text, const char *bytes, size_t size);

#endif
