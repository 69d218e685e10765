/* Periodic nodes, and what they do when they are late. */
#ifndef SCHED_REPEAT_H
#define SCHED_REPEAT_H

#include "queue/node.h"

/* Inside a node, 0 runs mean no limit. */
static inline void set_runs(struct sched_node *node, uint32_t runs)
{
	node->runs = runs == SCHED_RUNS_UNLIMITED ? 0 : runs;
}

static inline void begin_repeating(struct sched_node *node, sched_time period, uint32_t runs)
{
	node->link.flags |= REPEATS;
	node->period = period;
	set_runs(node, runs);
	if (!(node->link.flags & HAS_CAP))
		node->runs_behind = 0;
}

/* Counts a run of a periodic node.  Returns whether it was the last. */
static inline bool spend_last_run(struct sched_node *node)
{
	return node->runs && !--node->runs;
}

/* Whether a periodic node that is running simply goes on a period.  Its span is its lateness. */
static HOT_INLINE bool is_on_its_beat(const struct sched_node *node)
{
	return likely(node->span < node->period && !node->runs_behind &&
		      (node->link.flags & POLICY) != (SCHED_LATE_RESTART + 1) << POLICY_SHIFT);
}

/* Gives any other its next end.  Returns whether it has had all the runs that one pass allows. */
bool sched__move_to_next_beat(struct sched_node *node, sched_time now);

#endif
