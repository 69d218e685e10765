/* Questions about a node. */
#include "node.h"

bool sched_node_pending(const struct sched_node *node)
{
	return is_pending(node);
}

struct sched_queue *sched_node_queue(const struct sched_node *node)
{
	return node ? node->queue : NULL;
}

enum sched_phase sched_node_phase(const struct sched_node *node)
{
	return node && (node->link.flags & IN_FIXED) ? SCHED_FIXED : SCHED_UPDATE;
}

sched_time sched_node_end(const struct sched_node *node)
{
	if (node_error(node) || sched_node_paused(node))
		return SCHED_NEVER;
	if (node->link.self && node->link.place == TICKS)
		return queue_time(node->queue);
	return node->link.end;
}

static bool waits_for_time(const struct sched_node *node)
{
	return is_pending(node) && !(node->link.flags & BY_TICKS);
}

sched_time sched_node_remaining(const struct sched_node *node)
{
	return waits_for_time(node) ? sched__wait_left(node) : 0;
}

int64_t sched_node_ticks_left(const struct sched_node *node)
{
	return is_pending(node) && (node->link.flags & BY_TICKS) ? sched__wait_left(node) : 0;
}

/* The whole of the wait that a pending node is in. */
static int64_t span_of(const struct sched_node *node)
{
	return node->link.flags & HAS_RUN ? node->period : node->span;
}

sched_time sched_node_elapsed(const struct sched_node *node)
{
	return waits_for_time(node) ? time_between(sched__wait_left(node), span_of(node)) : 0;
}

double sched_node_progress(const struct sched_node *node)
{
	int64_t left, span;

	if (!is_pending(node))
		return 1;
	left = sched__wait_left(node);
	span = span_of(node);
	if (!left)
		return 1;
	return left < span ? (double)(span - left) / (double)span : 0;
}

sched_time sched_node_late(const struct sched_node *node)
{
	return node && (node->link.flags & HAS_RUN) ? node->span : 0;
}
