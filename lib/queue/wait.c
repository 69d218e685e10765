/*
 * Where a wait puts a node, and how deep in a chain of callbacks that leaves it.
 *
 * A node that is armed, resumed, or given a new remaining time or queue has a depth of 0, unless it
 * is already due and a pass of its phase is under way.  With a chain limit of 0 it is then set
 * aside, and otherwise chain_depth() decides.  A repeater keeps its depth from period to period.
 *
 * A node that comes up with a depth that has reached the limit is set aside until the pass ends.
 * It keeps its end and its place in arming order, its depth returns to 0, and the cut is counted.
 */
#include "queue/wait.h"

/*
 * The depth of a node that a callback arms for an end that is already due.  It tells a chain of
 * callbacks that moves on in time from one that would never end:
 *
 *  - Due no later than the running node: one more than that node's depth.
 *  - Due later than everything that this pass has run: 0.
 *  - In between: the same depth.  If that cleared the count, two nodes that arm each other for two
 *    times in the past would run for ever.
 */
static OUT_OF_LINE unsigned chain_depth(const struct sched_runner_ *runner,
					const struct sched_queue *queue, sched_time end)
{
	if (runner->due == NOT_TIMED || chain_limit(runner) > SCHED_CHAIN_MAX)
		return 0;
	for (; queue->parent; queue = queue->parent)
		end = sched__pace_due(pace_of(queue), end);
	/* Game time and real time cannot be compared, so a change between them is no progress. */
	if (queue->is_real_time != runner->is_real_time)
		return runner->depth + 1U;
	if (end > root_of(queue)->front)
		return 0;
	return runner->depth + (unsigned)(end <= runner->due);
}

void sched__wait_until(struct sched_node *node, sched_time now, sched_time end)
{
	const struct sched_runner_ *runner = runner_of(node->queue);

	node->link.end = end;
	if (end > now || end == SCHED_NEVER || runner->state == RESTING)
		set_place(node, TIMED, 0);
	else if (chain_limit(runner))
		set_place(node, TIMED,
			  (unsigned)min_of(chain_depth(runner, node->queue, end), SCHED_CHAIN_MAX));
	else
		set_place(node, ASIDE, 0);
	sched__put_in(node);
}

/* Such a node is still owed its beats after a pause.  Any other is then simply due. */
static bool loses_no_beat(const struct sched_node *node)
{
	return is_periodic(node) && policy_of(node) == SCHED_LATE_CATCH_UP &&
	       !(node->link.flags & HAS_CAP);
}

void sched__start_wait(struct sched_node *node, int64_t left, enum moment moment)
{
	bool by_ticks = node->link.flags & BY_TICKS;

	if (!by_ticks && (left > 0 || !is_in_loop(node->queue)))
		change_flags(node, WITH_CLOCK, 0); /* it was woken, and has since been changed */
	if (unlikely(wants_pause(node))) {
		node->link.end = loses_no_beat(node) ? left : max_of(left, by_ticks);
		if (!by_ticks && !(node->link.flags & HAS_RUN))
			node->paused_at = time_at(node->queue, moment);
		change_flags(node, RESUMED_BY_LOAD, 0);
		set_place(node, PAUSED, 0);
		sched__put_in(node);
	} else if (by_ticks) {
		node->link.end = time_plus(sched__nest_ticks(node->queue), max_of(left, 1));
		set_place(node, TICKS, 0);
		sched__put_in(node);
	} else {
		sched_time now = time_at(node->queue, moment);

		sched__wait_until(node, now, time_plus(now, left));
	}
}

/* The time that a node's due counts from, where it is. */
static sched_time origin_of_due(const struct sched_node *node)
{
	return place_of(node) == PAUSED ? 0 : seen_on(node->queue);
}

struct wait sched__lift(struct sched_node *node, enum moment moment)
{
	int64_t left = wait_until_end(node, moment);
	sched_time due =
		node->link.flags & HAS_RUN ? time_until(origin_of_due(node), node->due) : 0;

	sched__take_out(node);
	return (struct wait){ left, due, left, node->queue };
}

FLATTENED void sched__lay(struct sched_node *node, struct wait wait, enum moment moment)
{
	bool was_paused_here = place_of(node) == PAUSED && node->queue == wait.queue_before;
	sched_time paused_at = node->paused_at;

	if (wait.left == wait.left_before && node->queue == wait.queue_before &&
	    wants_pause(node) == (place_of(node) == PAUSED)) {
		sched__put_in(node);
		return;
	}
	sched__start_wait(node, wait.left, moment);
	if (node->link.flags & HAS_RUN)
		node->due = time_plus(origin_of_due(node), wait.due);
	else if (was_paused_here)
		node->paused_at = paused_at;
}

FLATTENED void sched__settle_pause(struct sched_node *node, enum moment moment)
{
	if (wants_pause(node) != (place_of(node) == PAUSED))
		sched__lay(node, sched__lift(node, moment), moment);
}
