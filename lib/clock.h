/* The tree of clocks.  A clock's parent is the one that holds its queues' parents. */
#ifndef SCHED_CLOCK_H
#define SCHED_CLOCK_H

#include "queue.h"

#include <gamesched/loop.h>

static inline struct sched_queue *queue_in(const struct sched_clock *clock, enum sched_phase phase)
{
	return writable(phase == SCHED_FIXED ? &clock->fixed : &clock->update);
}

/* NULL for a standalone queue. */
static inline struct sched_clock *clock_of(const struct sched_queue *queue)
{
	return queue->pace ? outer(queue->pace, struct sched_clock, pace) : NULL;
}

static inline bool is_nested(const struct sched_clock *clock)
{
	return clock && clock->update.parent;
}

/* The error for a clock that no call may change.  The queues of a byte copy are not its own. */
static inline int clock_error(const struct sched_clock *clock)
{
	if (!clock || !clock->loop)
		return -EINVAL;
	return clock_of(&clock->update) == clock ? 0 : -EFAULT;
}

/* The clock after this one in a walk of top and all under it, parents first; or NULL. */
struct sched_clock *sched__clock_next(const struct sched_clock *clock,
				      const struct sched_clock *top);

/* Brings the proxies up to date after a change of pace or parent, and keeps the count of steps. */
void sched__clock_refresh(struct sched_clock *clock, int64_t steps);

/* Gives a clock empty queues for a loop.  With no loop they refuse every node. */
void sched__clock_reset(struct sched_clock *clock, struct sched_loop *loop);

#endif
