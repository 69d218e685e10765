/* Telling a chain of callbacks that moves on in time from one that would never end. */
#ifndef SCHED_CHAIN_H
#define SCHED_CHAIN_H

#include "node.h"

/* Stands in runner->due while the running node is one that waited for ticks. */
#define NOT_TIMED SCHED_BAD_TIME

uint8_t sched__chain_depth(const struct sched_queue *queue, sched_time end);

/* How many links without progress lead to a node that is being queued. */
static inline uint8_t chain_depth(const struct sched_queue *queue, sched_time now, sched_time end)
{
	return unlikely(end <= now) ? sched__chain_depth(queue, end) : 0;
}

/* Sets aside the node at which a chain is cut, so that the other due nodes can run. */
void sched__chain_cut(struct sched_runner_ *runner, struct sched_node *node);

/* Puts back what was set aside, once the pass is over. */
void sched__chain_release(struct sched_runner_ *runner);

#endif
