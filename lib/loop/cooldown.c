/* A timer that is polled, and keeps its rate at any frame rate. */
#include "loop/loop.h"
#include "queue/arm.h"

#include <gamesched/dispatch.h>

/* Whether a queue reached a time in the pass under way or, between passes, in the last. */
static bool is_in_last_pass(const struct sched_queue *queue, sched_time t)
{
	const struct sched_loop *loop;

	if (t > queue_time(queue)) /* its clock has been started afresh */
		return false;
	if (!is_in_loop(queue))
		return t > queue->as.own.root.since;
	loop = clock_of(queue)->loop;
	for (; queue->parent && t != SCHED_BAD_TIME; queue = queue->parent)
		t = sched__pace_passed(pace_of(queue), t);
	if (queue->is_real_time)
		return t > loop->real_root[loop->last_phase].since;
	return t > loop->runner[loop->last_phase].root.since;
}

/* It is polled in every frame, and mostly finds this. */
static HOT_INLINE bool simply_waits(const struct sched_node *node, const struct sched_queue *queue,
				    sched_time delay)
{
	return is_pending(node) && node->queue == queue && delay > 0 &&
	       !queue->runner->needs_checks && node->link.end > seen_on(queue);
}

static OUT_OF_LINE int is_due_with_care(struct sched_node *node, struct sched_queue *queue,
					sched_time delay)
{
	int err = delay > 0 ? sched__admit(node, queue, delay) : -EINVAL;

	if (err || !node->link.address_tag)
		return err;
	return !(node->link.flags & (BY_TICKS | REPEATS)) && place_of(node) != PAUSED &&
	       !wants_pause(node) && !wait_left(node, AT_LIVE);
}

int sched_node_cooldown_due_(struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	return simply_waits(node, queue, delay) ? 0 : is_due_with_care(node, queue, delay);
}

static OUT_OF_LINE int try_to_fire(struct sched_node *node, struct sched_queue *queue,
				   sched_time delay)
{
	int result = is_due_with_care(node, queue, delay);

	if (result > 0)
		result = sched_node_run(node);
	if (result < 0 || node->link.address_tag)
		return result < 0 ? result : 0;
	if (was_due(node) && node->queue == queue && is_in_last_pass(queue, node->due))
		result = sched_node_wait_from_(node, queue, node->due, delay);
	else
		result = sched_node_after(node, queue, delay);
	return result ? result : 1;
}

int sched_node_cooldown(struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	return simply_waits(node, queue, delay) ? 0 : try_to_fire(node, queue, delay);
}
