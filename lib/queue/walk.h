/* Visiting a queue's nodes when their order does not matter. */
#ifndef SCHED_WALK_H
#define SCHED_WALK_H

#include "queue/node.h"

/* Like sched_queue_walk(), but it sorts nothing. */
int sched__sweep(struct sched_queue *queue, sched_visit_fn *visit, void *context);

#endif
