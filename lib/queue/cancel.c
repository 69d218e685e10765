/* Making a node idle without running it. */
#include "queue/pause.h"

/* A running script's node is idle, and its next wait looks at this flag. */
static OUT_OF_LINE bool cancel_idle(struct sched_node *node)
{
	if (node && !node->link.address_tag && node->queue)
		node->link.flags |= CANCELLED;
	return false;
}

void sched__make_idle(struct sched_node *node)
{
	trace(node->queue->runner, SCHED_EVENT_CANCEL, node);
	if (node->link.flags & HAS_RUN)
		node->due = last_due(node);
	sched__take_out(node);
	delist(node, node->queue->runner);
	if (place_of(node) == TICKS || place_of(node) == PAUSED)
		node->link.end = SCHED_NEVER; /* it was ticks or a remainder, not an end */
}

static OUT_OF_LINE bool cancel_pending(struct sched_node *node)
{
	sched__make_idle(node);
	if (node->link.flags & PAUSES_OWNER)
		sched__end_owner_pause(node, false);
	return true;
}

static OUT_OF_LINE bool cancel_slowly(struct sched_node *node)
{
	sched__order_remove(&node->queue->order[TIMED], &node->link);
	return true;
}

/* The common case makes no call, so the cache misses of several cancels in a row overlap. */
bool sched_node_cancel(struct sched_node *node)
{
	struct sched_runner_ *runner;

	if (unlikely(!is_pending(node)))
		return cancel_idle(node);
	runner = node->queue->runner;
	node->link.flags |= CANCELLED;
	if (unlikely(node->link.place_and_depth != TIMED) || unlikely(runner->tracer) ||
	    unlikely(node->queue->parent) || unlikely(node->link.flags & PAUSES_OWNER))
		return cancel_pending(node);
	delist(node, runner);
	if (likely(order_try_to_remove(&node->queue->order[TIMED], &node->link)))
		return true;
	return cancel_slowly(node);
}
