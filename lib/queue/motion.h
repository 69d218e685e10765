/*
 * Tick nodes that count only the passes in which their clock runs.  While it stands they wait in
 * PAUSED, where no frame looks.
 *
 * Invariant: an Update queue that has had such a node is watched, and so is every queue above it.
 * Between calls, a watched queue's motion says whether its clock, or one above that, is stopped.
 */
#ifndef SCHED_MOTION_H
#define SCHED_MOTION_H

#include "queue/node.h"

/* Starts to watch a queue, or brings it and those under it up to date.  Any queue will do. */
void sched__watch(struct sched_queue *queue);

/* To be called after a change to a clock's pace or parent. */
static inline void refresh_motion(struct sched_clock *clock)
{
	if (unlikely(clock->update.motion != UNWATCHED))
		sched__watch(&clock->update);
}

#endif
