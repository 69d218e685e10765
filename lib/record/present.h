/*
 * What the objects hold when a load comes to them, and how that makes way.
 *
 * They may hold live parts, zeros, or "stale" bytes that the program has copied back.  A stale part
 * claims a place that it no longer has, and may have been written over one that had a place.
 */
#ifndef SCHED_PRESENT_H
#define SCHED_PRESENT_H

#include "record/plan.h"

/* Marks every node and clock, and returns the error.  One of the next two must follow. */
int sched__survey_present(struct plan *plan);
void sched__unmark(const struct objects *objects);
/* Leaves idle the nodes that the load will set, unless plan->forgets, when they hold rubbish. */
void sched__make_way(struct plan *plan);

static inline void forget_nodes_of(struct sched_owner *owner)
{
	owner->first = NULL;
	owner->pausing_nodes = 0;
}

#endif
