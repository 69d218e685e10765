/*
 * A stopped clock stops a wait for a time by itself.  A count of passes, or a node that was woken,
 * has the flag WITH_CLOCK, and meanwhile waits in PAUSED, where no frame looks.  A woken node that
 * is due already goes there only when a pass comes to it.
 *
 * Invariant: an Update queue that has had such a node is watched, and so is every queue above it.
 * Between calls, a watched queue's motion says whether its clock, or one above that, is stopped.
 */
#ifndef SCHED_MOTION_H
#define SCHED_MOTION_H

#include "queue/node.h"

/* Starts to watch a queue, or brings it and those under it up to date.  Any queue will do. */
void sched__watch(struct sched_queue *queue);

/* To be called before a queue gets a node with WITH_CLOCK. */
static inline void watch(struct sched_queue *queue)
{
	if (queue->motion == UNWATCHED)
		sched__watch(queue);
}

/* To be called after a change to a clock's pace or parent. */
static inline void refresh_motion(struct sched_clock *clock)
{
	if (unlikely(clock->update.motion != UNWATCHED))
		sched__watch(&clock->update);
}

#endif
