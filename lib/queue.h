/* Queues that stand alone. */
#ifndef SCHED_QUEUE_H
#define SCHED_QUEUE_H

#include "node.h"

/* Whether a queue is ticked by hand.  A clock's queues take their settings from the loop. */
static inline bool stands_alone(const struct sched_queue *queue)
{
	return queue && !queue->pace && queue->ready;
}

#endif
