/* Every way of arming a node.  Each checks all that can fail before it changes anything. */
#include "chain.h"

int sched__refuse(struct sched_runner_ *runner)
{
	runner->refusals++;
	return runner->disabled ? -EPERM : -ENOSPC;
}

static HOT_INLINE bool is_at_limit(const struct sched_runner_ *runner)
{
	return unlikely(runner->limit) && runner->pending >= runner->limit;
}

static int admit(const struct sched_node *node, struct sched_queue *queue, sched_time t)
{
	struct sched_runner_ *runner;

	if (!node || !queue || t == SCHED_BAD_TIME)
		return -EINVAL;
	if (is_copy(node) || is_copied_queue(queue))
		return -EFAULT;
	if (!queue->ready)
		return -EINVAL;
	runner = runner_of(queue);
	if (runner->disabled)
		return sched__refuse(runner);
	if (is_at_limit(runner) && !(node->link.self && runner_of(node->queue) == runner))
		return sched__refuse(runner);
	return 0;
}

/* Makes a loose node the last in arming order, and forgets its last arming. */
static HOT_INLINE void stamp(struct sched_node *node, struct sched_runner_ *runner, int flags,
			     int64_t span)
{
	node->link.seq = runner->seq++;
	node->span = span;
	node->link.flags = (uint8_t)((node->link.flags & POLICY) | flags);
}

/* Leaves an admitted node loose on a queue. */
static void begin(struct sched_node *node, struct sched_queue *queue, int kind, int64_t span)
{
	if (node->link.self) {
		take_out(node);
		delist(node);
	}
	enlist(node, queue);
	stamp(node, runner_of(queue), queue->phase | kind, span);
}

/* Queues a loose node for a time.  One that did not reach its last end may well not reach this. */
static HOT_INLINE void queue_for(struct sched_node *node, struct sched_queue *queue, sched_time now,
				 sched_time end, uint8_t depth)
{
	bool was_cut_short = node->link.end > now;

	node->link.end = end;
	node->link.place = TIMED;
	node->link.depth = depth;
	if (!was_cut_short || !try_to_park(queue, node, now))
		put_in_newest(node, queue);
}

static void arm_timed(struct sched_node *node, struct sched_queue *queue, int kind, sched_time now,
		      sched_time end, sched_time span)
{
	begin(node, queue, kind, span);
	if (wants_pause(node))
		sched__start_wait(node, span);
	else
		queue_for(node, queue, now, end, chain_depth(queue, now, end));
	trace(runner_of(queue), SCHED_EVENT_ARM, node);
}

static void arm_after(struct sched_node *node, struct sched_queue *queue, int kind,
		      sched_time delay)
{
	sched_time now = queue_time(queue);

	delay = max_of(delay, 0);
	arm_timed(node, queue, kind, now, time_add(now, delay), delay);
}

static OUT_OF_LINE int arm_once(struct sched_node *node, struct sched_queue *queue,
				sched_time delay)
{
	int err = admit(node, queue, delay);

	if (!err)
		arm_after(node, queue, 0, delay);
	return err;
}

/* Whether arming needs none of the rules about clocks, sources, tracing, chains or saturation. */
static HOT_INLINE bool is_plain(const struct sched_queue *queue, sched_time delay)
{
	const struct sched_runner_ *runner = runner_of(queue);
	uintptr_t extras =
		(uintptr_t)queue->parent | (uintptr_t)queue->source | (uintptr_t)runner->tracer;

	return !extras && !(((uint64_t)queue->seen | ((uint64_t)delay - 1)) >> 61) &&
	       queue->ready && !runner->disabled;
}

/*
 * arm_once() with the common cases taken apart.  They save no registers, and are short enough for
 * the cache misses of several armings in a row to overlap.
 */
int sched_node_after(struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	struct sched_runner_ *runner;

	if (unlikely(!node || !queue || !is_plain(queue, delay) || owner_holds(node)))
		return arm_once(node, queue, delay);
	runner = runner_of(queue);
	if (!node->link.self && !is_at_limit(runner))
		enlist(node, queue);
	else if (is_pending(node) && node->link.gap == FOLLOWER && node->queue == queue)
		ring_remove(&node->link);
	else
		return arm_once(node, queue, delay);
	stamp(node, runner, queue->phase, delay);
	queue_for(node, queue, queue->seen, queue->seen + delay, 0);
	return 0;
}

int sched_node_at(struct sched_node *node, struct sched_queue *queue, sched_time end)
{
	int err = admit(node, queue, end);
	sched_time now;

	if (err)
		return err;
	now = queue_time(queue);
	arm_timed(node, queue, 0, now, end, time_left(now, end));
	return 0;
}

int sched_owner_after(struct sched_owner *owner, struct sched_node *node, struct sched_queue *queue,
		      sched_time delay)
{
	int err = owner ? admit(node, queue, delay) : -EINVAL;

	if (!err && node->owner != owner)
		err = sched_node_set_owner(node, owner);
	return err ? err : sched_node_after(node, queue, delay);
}

static int arm_if(struct sched_node *node, struct sched_queue *queue, sched_time delay, bool later)
{
	int err = admit(node, queue, delay);

	if (err)
		return err;
	if (node->link.self) {
		sched_time now, end, wanted;

		if (node->queue != queue || (node->link.flags & BY_TICKS))
			return -EINVAL;
		now = queue_time(queue);
		end = node->link.place == PAUSED ? time_add(now, node->link.end) : node->link.end;
		wanted = time_add(now, max_of(delay, 0));
		if (later ? wanted <= end : wanted >= end)
			return 0;
	}
	sched_node_after(node, queue, delay);
	return 1;
}

int sched_node_after_if_earlier(struct sched_node *node, struct sched_queue *queue,
				sched_time delay)
{
	return arm_if(node, queue, delay, false);
}

int sched_node_after_if_later(struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	return arm_if(node, queue, delay, true);
}

/* A count of 0 runs means no end. */
static int arm_periodic(struct sched_node *node, struct sched_queue *queue, sched_time first,
			sched_time period, uint32_t runs)
{
	int err = period > 0 ? admit(node, queue, first) : -EINVAL;

	if (err)
		return err;
	node->period = period;
	node->runs = runs;
	arm_after(node, queue, REPEATS, first);
	return 0;
}

int sched_node_every(struct sched_node *node, struct sched_queue *queue, sched_time first,
		     sched_time period)
{
	return arm_periodic(node, queue, first, period, 0);
}

int sched_node_every_n(struct sched_node *node, struct sched_queue *queue, sched_time first,
		       sched_time period, uint32_t runs)
{
	return runs ? arm_periodic(node, queue, first, period, runs) : -EINVAL;
}

static int arm_ticks(struct sched_node *node, struct sched_queue *queue, int kind, int64_t ticks)
{
	int err = ticks > 0 ? admit(node, queue, 0) : -EINVAL;

	if (err)
		return err;
	begin(node, queue, kind, ticks);
	sched__start_wait(node, ticks);
	trace(runner_of(queue), SCHED_EVENT_ARM, node);
	return 0;
}

int sched_node_each_tick(struct sched_node *node, struct sched_queue *queue)
{
	return arm_ticks(node, queue, BY_TICKS | REPEATS, 1);
}

int sched_node_next_tick(struct sched_node *node, struct sched_queue *queue)
{
	return arm_ticks(node, queue, BY_TICKS, 1);
}

int sched_node_after_ticks(struct sched_node *node, struct sched_queue *queue, int64_t ticks)
{
	return arm_ticks(node, queue, BY_TICKS, ticks);
}

int sched_node_set_remaining(struct sched_node *node, sched_time remaining)
{
	int err = remaining == SCHED_BAD_TIME ? -EINVAL : node_error(node);
	struct sched_runner_ *runner;

	if (err)
		return err;
	if (!node->link.self)
		return -ENOENT;
	if (node->link.flags & BY_TICKS)
		return -EINVAL;
	runner = runner_of(node->queue);
	if (runner->disabled)
		return sched__refuse(runner);
	take_out(node);
	node->link.seq = runner->seq++;
	sched__start_wait(node, max_of(remaining, 0));
	trace(runner, SCHED_EVENT_ARM, node);
	return 0;
}
