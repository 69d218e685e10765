/* Every way of arming a node.  Each checks all that can fail before it changes anything. */
#include "queue/arm.h"

#include "queue/repeat.h"

static HOT_INLINE int admit(const struct sched_node *node, struct sched_queue *queue, sched_time t)
{
	struct sched_runner_ *runner;
	int err = queue && t != SCHED_BAD_TIME ? node_error(node) : -EINVAL;

	if (err || (err = queue_error(queue)))
		return err;
	runner = runner_of(queue);
	if (runner->disabled)
		return refuse(runner);
	if (runner->limit && runner->pending >= runner->limit &&
	    !(node->link.self && runner_of(node->queue) == runner))
		return refuse(runner);
	return 0;
}

int sched__admit(const struct sched_node *node, struct sched_queue *queue, sched_time t)
{
	return admit(node, queue, t);
}

/* Makes a loose node the last in arming order, and forgets its last arming. */
static HOT_INLINE void stamp(struct sched_node *node, struct sched_runner_ *runner, int flags,
			     int64_t span)
{
	node->link.seq = runner->seq++;
	node->span = span;
	change_flags(node, ~POLICY, flags);
}

/* Leaves an admitted node loose on a queue. */
static HOT_INLINE void begin(struct sched_node *node, struct sched_queue *queue, int kind,
			     int64_t span)
{
	if (node->link.self) {
		sched__take_out(node);
		delist(node, runner_of(node->queue));
	}
	enlist(node, queue, runner_of(queue));
	stamp(node, runner_of(queue), queue->phase | kind, span);
}

static HOT_INLINE void arm_timed(struct sched_node *node, struct sched_queue *queue, int kind,
				 sched_time now, sched_time end, sched_time span)
{
	begin(node, queue, kind, span);
	if (wants_pause(node))
		sched__start_wait(node, span, AT_SEEN);
	else
		sched__wait_until(node, now, end);
	trace_arming(node);
}

static HOT_INLINE void arm_after(struct sched_node *node, struct sched_queue *queue, int kind,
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

/* Whether a time and a delay give an end that is later, and far from never. */
static HOT_INLINE bool add_plainly(sched_time now, sched_time delay)
{
	return !(((uint64_t)now | ((uint64_t)delay - 1)) >> 61);
}

/* Whether arming needs none of the rules about clocks, sources, tracing, limits or chains. */
static HOT_INLINE bool is_plain(const struct sched_queue *queue, sched_time delay)
{
	return likely(queue->kind == SCHED_ALONE_ || queue->kind == SCHED_ROOT_) &&
	       likely(!runner_of(queue)->fussy) && likely(add_plainly(queue->seen, delay));
}

static HOT_INLINE void stamp_plainly(struct sched_node *node, struct sched_queue *queue,
				     sched_time delay)
{
	node->link.end = queue->seen + delay;
	stamp(node, runner_of(queue), queue->phase, delay);
}

static OUT_OF_LINE int put_in_slowly(struct sched_node *node, struct sched_queue *queue)
{
	if (queue->calendar)
		sched__order_insert(&queue->order[TIMED], &node->link, queue->calendar,
				    queue->count);
	else
		sched__order_insert_bare(&queue->order[TIMED], &node->link);
	return 0;
}

static HOT_INLINE int put_in_newest(struct sched_node *node, struct sched_queue *queue)
{
	return likely(order_try_to_insert(&queue->order[TIMED], &node->link, true))
		       ? 0
		       : put_in_slowly(node, queue);
}

static OUT_OF_LINE int rearm_slowly(struct sched_node *node, struct sched_queue *queue,
				    sched_time delay)
{
	sched__order_remove(&queue->order[TIMED], &node->link);
	stamp_plainly(node, queue, delay);
	return put_in_newest(node, queue);
}

/*
 * A timeout that is pushed back early in its wait, where few waits run out, will probably be pushed
 * back again.  Then it need not move, and touches nothing but itself.
 */
static HOT_INLINE bool seems_a_watchdog(const struct sched_node *node, struct sched_queue *queue,
					sched_time delay)
{
	const struct sched_runner_ *runner = runner_of(queue);
	uint64_t later_by = (uint64_t)(queue->seen + delay) - (uint64_t)node->link.end;

	return later_by <= (uint64_t)delay / 2 &&
	       4 * runner->runs + runner->pending * 3 / 2 < runner->seq;
}

static OUT_OF_LINE int rearm(struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	struct sched_order_ *order = &queue->order[TIMED];

	if (unlikely(!is_pending(node) || node->link.spot != TIMED || node->queue != queue))
		return arm_once(node, queue, delay);
	if (is_split(&order->top) && seems_a_watchdog(node, queue, delay) &&
	    order_try_to_postpone(order, &node->link)) {
		stamp_plainly(node, queue, delay);
		return 0;
	}
	if (!order_try_to_remove(order, &node->link))
		return rearm_slowly(node, queue, delay);
	stamp_plainly(node, queue, delay);
	return put_in_newest(node, queue);
}

/*
 * arm_once() with the common cases taken apart.  Each step ends in a jump to the next, so none has
 * registers to save, and the cache misses of several armings in a row overlap.
 */
int sched_node_after(struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	if (unlikely(!node) || unlikely(!queue) || !is_plain(queue, delay) || owner_holds(node))
		return arm_once(node, queue, delay);
	if (unlikely(node->link.self))
		return rearm(node, queue, delay);
	stamp_plainly(node, queue, delay);
	set_spot(node, TIMED, 0);
	enlist(node, queue, runner_of(queue));
	return put_in_newest(node, queue);
}

/* The end that a node last ran for. */
static sched_time last_end(const struct sched_node *node, sched_time now)
{
	if (!node->link.self)
		return node->link.end;
	return sched__last_end(node, time_plus(now, sched__wait_until_end(node, AT_SEEN)));
}

int sched_node_then(struct sched_node *node, sched_time delay)
{
	int err = delay == SCHED_BAD_TIME ? -EINVAL : node_error(node);
	sched_time now;

	if (err || (node->link.flags & BY_TICKS))
		return err ? err : -EINVAL;
	if (!(node->link.flags & HAS_RUN) || node->link.end == SCHED_NEVER)
		return -ENOENT;
	err = sched__admit(node, node->queue, delay);
	if (err)
		return err;
	now = queue_time(node->queue);
	delay = max_of(delay, 0);
	arm_timed(node, node->queue, 0, now, time_add(last_end(node, now), delay), delay);
	return 0;
}

int sched_node_at(struct sched_node *node, struct sched_queue *queue, sched_time end)
{
	int err = sched__admit(node, queue, end);
	sched_time now;

	if (err)
		return err;
	now = queue_time(queue);
	arm_timed(node, queue, 0, now, end, time_left(now, end));
	return 0;
}

static int arm_if(struct sched_node *node, struct sched_queue *queue, sched_time delay, bool later)
{
	int err = sched__admit(node, queue, delay);

	if (err)
		return err;
	if (node->link.self) {
		sched_time now, end, wanted;

		if (node->queue != queue || (node->link.flags & BY_TICKS))
			return -EINVAL;
		now = queue_time(queue);
		end = place_of(node) == PAUSED ? time_add(now, node->link.end) : node->link.end;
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
	int err = period > 0 ? sched__admit(node, queue, first) : -EINVAL;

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
	int err = ticks > 0 ? sched__admit(node, queue, 0) : -EINVAL;

	if (err)
		return err;
	begin(node, queue, kind, ticks);
	sched__start_wait(node, ticks, AT_SEEN);
	trace_arming(node);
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
