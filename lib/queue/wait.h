/* Starting a wait, and the one way to change a wait that is under way. */
#ifndef SCHED_WAIT_H
#define SCHED_WAIT_H

#include "queue/node.h"

/* Queues a loose, timed node for an end.  now is its queue's time. */
void sched__wait_until(struct sched_node *node, sched_time now, sched_time end);

/* Starts the wait of a loose node, or pauses it with that much to come.  Below 0 is overdue. */
void sched__start_wait(struct sched_node *node, int64_t left, enum moment moment);

/* What is left of a pending node's wait, in time or in passes.  Below 0 is overdue. */
static HOT_INLINE int64_t wait_until_end(const struct sched_node *node, enum moment moment)
{
	if (place_of(node) == PAUSED)
		return node->link.end;
	if (place_of(node) == TICKS)
		return time_until(sched__nest_ticks(node->queue), node->link.end);
	return time_until(time_at(node->queue, moment), node->link.end);
}

/* The same as a caller sees it: no time below 0, and no count of passes below 1. */
static inline int64_t wait_left(const struct sched_node *node, enum moment moment)
{
	return max_of(wait_until_end(node, moment), !!(node->link.flags & BY_TICKS));
}

/* When a pending node that has run was last due.  A pause does not count. */
static inline sched_time last_due(const struct sched_node *node)
{
	ASSERT(is_pending(node));
	return place_of(node) == PAUSED ? time_plus(queue_time(node->queue), node->due) : node->due;
}

/*
 * To edit a pending node, lift it, change its fields and wait.left, and lay it down again.  If its
 * time left, queue and pause are then as they were, so is its end, place and depth.
 */
struct wait {
	int64_t left;
	sched_time due; /* when it was last due, from now */
	int64_t left_before;
	const struct sched_queue *queue_before; /* NULL to start the wait afresh */
};

struct wait sched__lift(struct sched_node *node, enum moment moment);
void sched__lay(struct sched_node *node, struct wait wait, enum moment moment);

/* Pauses or resumes a pending node, if its own flag, its owner or its clock asks for a change. */
void sched__settle_pause(struct sched_node *node, enum moment moment);

#endif
