/* Counting pending nodes by callback, in bounded memory. */
#ifndef SCHED_SUMMARY_H
#define SCHED_SUMMARY_H

#include <gamesched/loop.h>

enum { SUMMARY_SIZE = 32 };

/* What is being dumped: one of the two is NULL. */
struct subject {
	struct sched_loop *loop;
	struct sched_queue *queue;
};

static inline int walk_subject(struct subject subject, sched_visit_fn *visit, void *context)
{
	return subject.loop ? sched_loop_walk(subject.loop, visit, context)
			    : sched_queue_walk(subject.queue, visit, context);
}

struct group {
	const struct sched_node *sample;
	size_t count;
};

struct summary {
	struct group group[SUMMARY_SIZE];
	size_t size;
};

/* Finds the commonest callbacks, largest count first. */
void sched__summarise(struct subject subject, struct summary *top);

#endif
