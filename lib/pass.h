/* Running what is due. */
#ifndef SCHED_PASS_H
#define SCHED_PASS_H

#include "node.h"

/* One pass over the two roots of a phase, at the times and counts that they hold. */
long sched__pass(struct sched_queue *real, struct sched_queue *game);

/* Asks the owner, and calls back.  Returns whether the node ran; it may be gone by then. */
static HOT_INLINE bool run_node(struct sched_runner_ *runner, struct sched_node *node,
				sched_time late)
{
	struct sched_owner *owner = node->owner;

	if (owner && owner->alive && !owner->alive(owner)) {
		runner->skips++;
		sched_node_cancel(node);
		return false;
	}
	runner->runs++;
	if (unlikely(late > runner->worst_late))
		runner->worst_late = late;
	trace(runner, SCHED_EVENT_RUN, node);
	if (node->fn)
		node->fn(node);
	trace(runner, SCHED_EVENT_DONE, NULL);
	return true;
}

#endif
