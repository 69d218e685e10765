/* What every way of putting a node on a queue must ask first. */
#ifndef SCHED_ARM_H
#define SCHED_ARM_H

#include "queue/wait.h"

/* The error for arming a node on a queue with a time or a delay. */
int sched__admit(const struct sched_node *node, struct sched_queue *queue, sched_time t);

/* The same for a call that compares the node's end with a new one. */
int sched__compare_error(const struct sched_node *node, struct sched_queue *queue,
			 sched_time delay);

#endif
