/* Keeping what each wait has left, when the time under it jumps. */
#ifndef SCHED_CARRY_H
#define SCHED_CARRY_H

#include "queue/node.h"

/* Shifts a time that has come, even if that is the last. */
static inline sched_time carried(sched_time anchor, sched_time jump)
{
	return anchor == SCHED_NEVER && jump < 0 ? anchor + jump : time_shift(anchor, jump);
}

/* For a queue's own nodes.  It also brings their QUEUE_FLAGS up to date. */
void sched__carry_waits(struct sched_queue *queue, sched_time jump);

/* For those of a clock that has no parent, and for the clocks under it, which keep their time. */
void sched__carry_clock(struct sched_clock *clock, sched_time jump);

/* Makes a standalone queue's time that of its source, if it has one that is ahead. */
void sched__catch_up_with_source(struct sched_queue *queue);

#endif
