/* Every way of arming a node.  Each checks all that can fail before it changes anything. */
#include "chain.h"

int sched__refuse(struct sched_runner_ *runner)
{
	if (runner->invalid)
		return -EINVAL;
	runner->refusals++;
	return runner->disabled ? -EPERM : -ENOSPC;
}

static HOT_INLINE bool is_full(const struct sched_runner_ *runner, const struct sched_node *node)
{
	return unlikely(runner->limit) && runner->pending >= runner->limit &&
	       !(node->link.self && runner_of(node->queue) == runner);
}

static HOT_INLINE int admit(const struct sched_node *node, struct sched_queue *queue, sched_time t)
{
	struct sched_runner_ *runner;

	if (unlikely(!node || !queue || t == SCHED_BAD_TIME))
		return -EINVAL;
	if (unlikely(is_copy(node)))
		return -EFAULT;
	runner = runner_of(queue);
	if (unlikely(runner->invalid || runner->disabled || is_full(runner, node)))
		return sched__refuse(runner);
	return 0;
}

/* Leaves an admitted node loose on a queue, last in arming order. */
static HOT_INLINE void begin(struct sched_node *node, struct sched_queue *queue, int kind,
			     int64_t span)
{
	if (!node->link.self) {
		enlist(node, queue);
	} else {
		take_out(node);
		if (unlikely(node->queue != queue)) {
			delist(node);
			enlist(node, queue);
		}
	}
	node->link.seq = runner_of(queue)->seq++;
	node->link.flags = (uint8_t)((node->link.flags & POLICY) | queue->phase | kind);
	node->span = span;
}

static HOT_INLINE void arm_timed(struct sched_node *node, struct sched_queue *queue, int kind,
				 sched_time now, sched_time end, sched_time span)
{
	begin(node, queue, kind, span);
	if (unlikely(node->owner && node->owner->pauses)) {
		sched__start_wait(node, span);
	} else {
		node->link.end = end;
		node->link.depth = chain_depth(queue, now, end);
		put_in_newest(node, queue);
	}
	trace(runner_of(queue), SCHED_EVENT_ARM, node);
}

static HOT_INLINE void arm_after(struct sched_node *node, struct sched_queue *queue, int kind,
				 sched_time delay)
{
	sched_time now = queue_time(queue);

	delay = max_of(delay, 0);
	arm_timed(node, queue, kind, now, time_add(now, delay), delay);
}

int sched_node_after(struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	int err = admit(node, queue, delay);

	if (!err)
		arm_after(node, queue, 0, delay);
	return err;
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

	if (err)
		return err;
	if (node->owner != owner)
		sched_node_set_owner(node, owner);
	return sched_node_after(node, queue, delay);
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

int sched_node_repeat(struct sched_node *node, struct sched_queue *queue, sched_time first,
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
