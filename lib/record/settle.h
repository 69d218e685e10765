/* What a load does to the game around it: to its open takes and its pauses. */
#ifndef SCHED_SETTLE_H
#define SCHED_SETTLE_H

#include "record/plan.h"

/* A load ends the pass that a take has left open, unless that is the pass being restored. */
void sched__end_take_for_load(struct sched_queue *queue);

/*
 * Pauses or resumes a node to match what is around it.  One that is paused only because its owner
 * has yet to be loaded must keep its lateness.
 */
void sched__settle_loaded(struct sched_node *node);

/* The same for an owner's nodes.  Where one is to change, it ends a take and reads the source. */
void sched__settle_owned(struct plan *plan, const struct sched_owner *owner);

/* The same for all that the load has reached. */
void sched__settle_objects(struct plan *plan, bool begins_stun);

#endif
