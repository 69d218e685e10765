/* Periodic nodes, and what they do when they are late. */
#ifndef SCHED_REPEAT_H
#define SCHED_REPEAT_H

#include "node.h"

/* The end that follows the one that a periodic node is now running for. */
sched_time sched__next_end(const struct sched_node *node, sched_time now);

#endif
