/* The pause that a node of sched_owner_pause_for() keeps on its owner. */
#ifndef SCHED_PAUSE_H
#define SCHED_PAUSE_H

#include "queue/wait.h"

/* Pauses or resumes the nodes of an order that have some flags, after a change to a whole queue. */
void sched__settle_order(struct sched_order_ *order, int flags);

/* For a pending node with an owner. */
void sched__begin_owner_pause(struct sched_node *node);

/* If the node has fallen due, the owner's others go on from that moment, and not from now. */
void sched__end_owner_pause(struct sched_node *node, bool fell_due);

#endif
