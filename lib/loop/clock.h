/* The tree of clocks.  A clock's parent is the one that holds its queues' parents. */
#ifndef SCHED_CLOCK_H
#define SCHED_CLOCK_H

#include "queue/node.h"

#include <gamesched/loop.h>

static inline struct sched_queue *queue_in(const struct sched_clock *clock, enum sched_phase phase)
{
	return writable(phase == SCHED_FIXED ? &clock->fixed : &clock->update);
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
	if (clock->update.kind == SCHED_NESTED_)
		return is_copied_queue(&clock->update) ? -EFAULT : 0;
	return clock == &clock->loop->game || clock == &clock->loop->real ? 0 : -EFAULT;
}

/* The same for a change to its time. */
static inline int pace_error(const struct sched_clock *clock)
{
	bool is_real_root = clock && clock->update.is_real_time && !is_nested(clock);

	return is_real_root ? -EINVAL : clock_error(clock);
}

static inline struct sched_clock *parent_of(const struct sched_clock *clock)
{
	return is_nested(clock) ? clock_of(clock->update.parent) : NULL;
}

static inline void set_root_time(struct sched_clock *root, sched_time now)
{
	root->update.now = root->update.seen = now;
	root->fixed.now = root->fixed.seen = now;
}

/* The clock after this one in a walk of top and all under it, parents first; or NULL. */
struct sched_clock *sched__clock_next(const struct sched_clock *clock,
				      const struct sched_clock *top);

#define FOR_EACH_CLOCK(clock, top)                                                                 \
	for (struct sched_clock *clock = writable(top); clock;                                     \
	     clock = sched__clock_next(clock, top))

/* Brings the proxies up to date after a change of pace or parent, and keeps the count of steps. */
void sched__clock_refresh(struct sched_clock *clock, int64_t steps);

/* Gives a clock empty queues for a loop.  With no loop they refuse every node. */
void sched__clock_reset(struct sched_clock *clock, struct sched_loop *loop);

/* Takes a nested clock from its parent.  Until it is attached, it stands still like a root. */
void sched__clock_leave(struct sched_clock *clock, enum moment moment);

static inline void note_attached(struct sched_clock *clock)
{
	clock->update.attached_at = root_of(&clock->update)->oldest + 1;
}

/* Hangs a clock, whose pace is anchored on the parent's time, under that parent. */
void sched__clock_attach(struct sched_clock *clock, struct sched_clock *parent);

#endif
