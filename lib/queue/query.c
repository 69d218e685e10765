/* Questions about a node. */
#include "queue/wait.h"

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
	if (node_error(node) || (node->link.address_tag && place_of(node) == PAUSED))
		return SCHED_NEVER;
	if (node->link.address_tag && place_of(node) == TICKS)
		return queue_time(node->queue);
	return node->link.end;
}

static bool waits_for_time(const struct sched_node *node)
{
	return is_pending(node) && !(node->link.flags & BY_TICKS);
}

sched_time sched_node_remaining(const struct sched_node *node)
{
	return waits_for_time(node) ? wait_left(node, AT_LIVE) : 0;
}

int64_t sched_node_ticks_left(const struct sched_node *node)
{
	return is_pending(node) && (node->link.flags & BY_TICKS) ? wait_left(node, AT_LIVE) : 0;
}

sched_time sched_node_duration(const struct sched_node *node)
{
	return waits_for_time(node) ? span_of(node) : 0;
}

sched_time sched_node_elapsed(const struct sched_node *node)
{
	return waits_for_time(node) ? time_between(wait_left(node, AT_LIVE), span_of(node)) : 0;
}

double sched_node_progress(const struct sched_node *node)
{
	int64_t left, span;

	if (!is_pending(node))
		return 1;
	left = wait_left(node, AT_LIVE);
	span = span_of(node);
	if (!left)
		return 1;
	return left < span ? (double)(span - left) / (double)span : 0;
}

sched_time sched_node_remaining_on(const struct sched_node *node, const struct sched_clock *clock)
{
	const struct sched_queue *queue;
	sched_time end;
	bool stopped;

	if (!clock || node_error(node))
		return SCHED_BAD_TIME;
	if (!node->link.address_tag)
		return 0;
	stopped = place_of(node) == PAUSED;
	end = node->link.end;
	for (queue = node->queue; queue->parent && clock_of(queue) != clock;
	     queue = queue->parent) {
		stopped |= pace_stands(pace_of(queue));
		end = sched__pace_due(pace_of(queue), end);
	}
	if (clock_of(queue) != clock || !waits_for_time(node))
		return SCHED_BAD_TIME;
	return stopped ? SCHED_NEVER : time_left(queue_time(queue), end);
}

int sched_node_priority(const struct sched_node *node)
{
	return node ? priority_of(&node->link) : 0;
}

struct sched_clock *sched_node_clock(const struct sched_node *node)
{
	return is_pending(node) ? clock_of(node->queue) : NULL;
}
