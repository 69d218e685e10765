/* Changing a timer that is running.  See wait.h for sched__lift() and sched__lay(). */
#include "queue/arm.h"
#include "queue/motion.h"
#include "queue/repeat.h"

/* The error for editing a node, or a node's wait for a time. */
static int edit_error(const struct sched_node *node, bool good_argument, bool timed)
{
	int err = good_argument ? node_error(node) : -EINVAL;

	if (err)
		return err;
	if (!node->link.address_tag)
		return -ENOENT;
	return timed && (node->link.flags & BY_TICKS) ? -EINVAL : 0;
}

/* The source was read when the node was lifted.  A second reading would shift the end. */
static int finish_edit(struct sched_node *node, struct wait wait)
{
	sched__lay(node, wait, AT_SEEN);
	trace_arming(node);
	return 0;
}

/*
 * After a run, node->span is the lateness, and the wait is taken to be one period long.  A wait of
 * any other length needs that field, so the lateness is forgotten.
 */
static void set_lengths(struct sched_node *node, sched_time span, sched_time period)
{
	node->period = period;
	if ((node->link.flags & SPAN_IS_LATE) && span == period)
		return;
	change_flags(node, SPAN_IS_LATE, 0);
	node->span = span;
}

/* Starts a lifted node's wait again, at the back of the arming order. */
static void restart(struct sched_node *node, struct wait wait, sched_time left)
{
	wait.left = left;
	wait.queue_before = NULL;
	change_flags(node, RESUMED_BY_LOAD, 0);
	send_to_back(node);
	finish_edit(node, wait);
}

/* The source must be read even if the node is paused. */
static struct wait lift_now(struct sched_node *node)
{
	queue_time(node->queue);
	return sched__lift(node, AT_SEEN);
}

int sched_node_set_remaining(struct sched_node *node, sched_time remaining)
{
	int err = edit_error(node, remaining != SCHED_BAD_TIME, true);
	struct sched_runner_ *runner;

	if (err)
		return err;
	runner = runner_of(node->queue);
	if (runner->disabled)
		return refuse(runner);
	restart(node, lift_now(node), max_of(remaining, 0));
	return 0;
}

int sched_node_wake(struct sched_node *node)
{
	int err = node_error(node);
	struct wait wait;

	if (err || !node->link.address_tag)
		return err;
	if ((node->link.flags & (BY_TICKS | REPEATS)) == (BY_TICKS | REPEATS))
		return 1; /* it is due in every pass */
	watch(node->queue);
	wait = lift_now(node);
	if (node->link.flags & BY_TICKS) {
		node->span = 0;
		wait.left = 1;
	}
	change_flags(node, BY_TICKS, is_in_loop(node->queue) ? WITH_CLOCK : 0);
	if (wait.left > 0)
		restart(node, wait, 0);
	else
		finish_edit(node, wait);
	return 1;
}

int sched_node_set_period(struct sched_node *node, sched_time period)
{
	int err = edit_error(node, period > 0, true);

	if (err)
		return err;
	if (!is_periodic(node))
		begin_repeating(node, period, SCHED_RUNS_UNLIMITED);
	set_lengths(node, span_of(node), period);
	return 0;
}

int sched_node_set_runs_left(struct sched_node *node, uint32_t runs)
{
	int err = edit_error(node, true, runs != 0);

	if (err)
		return err;
	if (!runs)
		sched_node_cancel(node);
	else if (is_periodic(node))
		set_runs(node, runs);
	else if (runs != 1)
		return -EINVAL;
	return 0;
}

int sched_node_set_duration(struct sched_node *node, sched_time duration)
{
	int err = edit_error(node, duration != SCHED_BAD_TIME, true);
	struct wait wait;
	sched_time elapsed;

	if (err)
		return err;
	duration = max_of(duration, 0);
	wait = sched__lift(node, AT_LIVE);
	elapsed = time_between(wait.left, span_of(node));
	wait.left = time_until(elapsed, duration);
	set_lengths(node, duration, node->period);
	return finish_edit(node, wait);
}

/* An overdue repeater stays as many whole periods behind as it was. */
static sched_time stretch_lateness(sched_time late, sched_time period, sched_time stretched,
				   struct factor factor)
{
	sched_time owed = late / period;

	if (owed > SCHED_NEVER / stretched)
		return SCHED_NEVER;
	return time_add(
		owed * stretched,
		min_of(sched__time_times(late % period, factor, TO_NEAREST), stretched - 1));
}

int sched_node_stretch(struct sched_node *node, double by)
{
	int err = edit_error(node, !is_nan(by) && by >= 0, true);
	struct factor factor;
	sched_time period;
	struct wait wait;

	if (err || (by == 0 && is_periodic(node)))
		return err ? err : -EINVAL;
	factor = sched__factor_of(by);
	/* Rounded down, so that no beat slips past an end that was stretched with it. */
	period = is_periodic(node) ? max_of(sched__time_times(node->period, factor, DOWN), 1) : 0;
	wait = sched__lift(node, AT_LIVE);
	if (wait.left > 0)
		wait.left = sched__time_times(wait.left, factor, TO_NEAREST);
	else if (period)
		wait.left = -stretch_lateness(-wait.left, node->period, period, factor);
	set_lengths(node,
		    node->link.flags & SPAN_IS_LATE
			    ? period
			    : sched__time_times(node->span, factor, TO_NEAREST),
		    period);
	return finish_edit(node, wait);
}

int sched_node_set_queue(struct sched_node *node, struct sched_queue *queue)
{
	int err = edit_error(node, queue, false);
	struct wait wait;

	if (err || (err = sched__admit(node, queue, 0)))
		return err;
	if (stops_with_clock(node))
		watch(queue);
	wait = sched__lift(node, AT_LIVE);
	if (queue != node->queue)
		queue_time(queue); /* its source may be another */
	make_home(queue);
	count_out(node, node->queue->runner);
	count_in(node, queue, queue->runner);
	send_to_back(node);
	change_flags(node, QUEUE_FLAGS, flags_of_queue(queue));
	return finish_edit(node, wait);
}

int sched_node_set_priority(struct sched_node *node, int priority)
{
	int err = priority >= INT8_MIN && priority <= INT8_MAX ? node_error(node) : -EINVAL;
	struct wait wait;

	if (err)
		return err;
	if (!node->link.address_tag) {
		set_priority(&node->link, priority);
		return 0;
	}
	wait = sched__lift(node, AT_SEEN);
	set_priority(&node->link, priority);
	sched__lay(node, wait, AT_SEEN);
	return 0;
}

int sched_owner_delay(struct sched_owner *owner, sched_time delay)
{
	int err = delay == SCHED_BAD_TIME ? -EINVAL : owner_error(owner);

	if (err || delay <= 0)
		return err;
	FOR_EACH_OWNED(node, owner) {
		struct wait wait;

		if (node->link.flags &
		    (BY_TICKS | PAUSES_OWNER)) /* a longer stun would count twice */
			continue;
		wait = sched__lift(node, AT_LIVE);
		wait.left = time_add(wait.left, delay);
		set_lengths(node, time_add(span_of(node), delay), node->period);
		finish_edit(node, wait);
	}
	return 0;
}
