/* The consistency check.  See sched_loop_check(3). */
#ifndef GAMESCHED_CHECK_H
#define GAMESCHED_CHECK_H

#include <gamesched/loop.h>

SCHED_BEGIN_

/* The first thing that a check found wrong. */
struct sched_fault {
	const char *what;		 /* a sentence in static storage */
	const struct sched_node *node;	 /* NULL if no node is to blame; may be freed memory */
	const struct sched_queue *queue; /* where it was found, or NULL */
};

/* Says whether memory is still allocated, as a memory checker knows. */
typedef bool sched_probe_fn(const void *start, size_t size);

SCHED_API_ int sched_queue_check(const struct sched_queue *queue, struct sched_fault *fault);
SCHED_API_ int sched_loop_check(const struct sched_loop *loop, struct sched_fault *fault);
SCHED_API_ int sched_queue_probe(const struct sched_queue *queue, sched_probe_fn *probe,
				 struct sched_fault *fault);
SCHED_API_ int sched_loop_probe(const struct sched_loop *loop, sched_probe_fn *probe,
				struct sched_fault *fault);

SCHED_END_

#endif
