/* Every way of arming a node.  Each checks all that can fail before it changes anything. */
#include "queue/arm.h"

#include "queue/motion.h"
#include "queue/repeat.h"

/* sched__admit(), inline.  A node that is already pending on the runner needs no more room. */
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
	    !(node->link.address_tag && runner_of(node->queue) == runner))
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
	set_seq(&node->link, runner->seq++);
	node->span = span;
	change_flags(node, ~POLICY, flags);
}

/* Leaves an admitted node loose on a queue. */
static HOT_INLINE void begin(struct sched_node *node, struct sched_queue *queue, int kind,
			     int64_t span)
{
	if (node->link.address_tag) {
		sched__take_out(node);
		delist(node, runner_of(node->queue));
	}
	enlist(node, queue, runner_of(queue));
	stamp(node, runner_of(queue), queue->phase | kind, span);
}

static void arm_timed(struct sched_node *node, struct sched_queue *queue, int kind, sched_time now,
		      sched_time end, sched_time span)
{
	begin(node, queue, kind, span);
	if (is_paused(node))
		sched__start_wait(node, span, AT_SEEN);
	else
		sched__wait_until(node, now, end);
	trace_arming(node);
}

/* The end that a node last ran for. */
static sched_time last_end(const struct sched_node *node, sched_time now)
{
	if (!node->link.address_tag)
		return node->link.end;
	return sched__last_end(node, time_plus(now, sched__wait_until_end(node, AT_SEEN)));
}

/* The three ways to give a one-shot its end. */
enum arming { AFTER, AT, THEN };

static int then_error(const struct sched_node *node, sched_time delay)
{
	int err = delay == SCHED_BAD_TIME ? -EINVAL : node_error(node);

	if (err || (node->link.flags & BY_TICKS))
		return err ? err : -EINVAL;
	return !(node->link.flags & HAS_RUN) || node->link.end == SCHED_NEVER ? -ENOENT : 0;
}

/* Arms a one-shot in any state, with every check.  The quick paths below fall back on this. */
static OUT_OF_LINE int arm_any(struct sched_node *node, struct sched_queue *queue, sched_time t,
			       enum arming how)
{
	int err = how == THEN ? then_error(node, t) : 0;
	sched_time now, delay = max_of(t, 0);

	if (err || (err = admit(node, queue, t)))
		return err;
	now = queue_time(queue);
	if (how == AT)
		arm_timed(node, queue, 0, now, t, time_left(now, t));
	else
		arm_timed(node, queue, 0, now,
			  time_add(how == THEN ? last_end(node, now) : now, delay), delay);
	return 0;
}

/*
 * What follows is arm_any() for the usual case: an end in the future, for a node that is not
 * paused, on a runner with no source, tracer or limit.  Each step ends in a jump to the next, so
 * that none has registers to save, and the cache misses of several armings in a row overlap.
 */

static OUT_OF_LINE int insert_slowly(struct sched_node *node, struct sched_queue *queue)
{
	sched__order_insert(&queue->order[TIMED], &node->link, queue->calendar, queue->count);
	return 0;
}

static OUT_OF_LINE int insert_in_calendar(struct sched_node *node, struct sched_queue *queue)
{
	return likely(order_try_calendar(&queue->order[TIMED], &node->link))
		       ? 0
		       : insert_slowly(node, queue);
}

static OUT_OF_LINE int insert_in_ring(struct sched_node *node, struct sched_queue *queue)
{
	return likely(order_try_ring(&queue->order[TIMED], &node->link))
		       ? 0
		       : insert_slowly(node, queue);
}

static HOT_INLINE int insert_at_root(struct sched_node *node, struct sched_queue *queue)
{
	return is_split(&queue->order[TIMED].top) ? insert_in_calendar(node, queue)
						  : insert_in_ring(node, queue);
}

static OUT_OF_LINE int rearm_slowly(struct sched_node *node, struct sched_queue *queue,
				    sched_time end, sched_time span)
{
	begin(node, queue, 0, span);
	set_place(node, TIMED, 0);
	node->link.end = end;
	sched__put_in(node);
	return 0;
}

static OUT_OF_LINE int rearm(struct sched_node *node, struct sched_queue *queue, sched_time end,
			     sched_time span)
{
	if (unlikely(is_copy(node)))
		return -EFAULT;
	if (unlikely(node->link.place_and_depth != TIMED || node->queue != queue) ||
	    !order_try_to_remove(&queue->order[TIMED], &node->link))
		return rearm_slowly(node, queue, end, span);
	node->link.end = end;
	stamp(node, runner_of(queue), queue->phase, span);
	if (!queue->parent)
		return insert_at_root(node, queue);
	sched__put_in(node);
	return 0;
}

/* kind is queue->kind as a constant, so that each kind of queue gets code of its own. */
static HOT_INLINE int arm_usual(struct sched_node *node, struct sched_queue *queue, sched_time t,
				enum arming how, int kind)
{
	struct sched_runner_ *runner = kind == SCHED_ALONE_ ? &queue->as.own : queue->runner;
	uint64_t now = (uint64_t)(kind == SCHED_NESTED_ ? seen_on(queue) : queue->seen);
	uint64_t end = (how == AFTER  ? now
			: how == THEN ? (uint64_t)node->link.end
				      : 0) +
		       (uint64_t)t;
	uint64_t span = how == AT ? end - now : (uint64_t)t;

	/*
	 * One shift tests that the time, the wait less 1, and the delay of a THEN all lie from 0 to
	 * 2^61.  If so, the end is in the future, is not never, and has not wrapped.
	 */
	if (unlikely((now | (end - now - 1) | (how == THEN ? span : 0)) >> 61) ||
	    unlikely(runner->needs_checks) || owner_is_paused(node))
		return arm_any(node, queue, t, how);
	if (how != THEN && unlikely(node->link.address_tag))
		return rearm(node, queue, (sched_time)end, (sched_time)span);
	node->link.end = (sched_time)end;
	stamp(node, runner, kind == SCHED_ALONE_ ? 0 : queue->phase, (sched_time)span);
	set_place(node, TIMED, 0);
	enlist(node, queue, runner);
	if (kind != SCHED_NESTED_)
		return insert_at_root(node, queue);
	put_in_lane(node, TIMED);
	return 0;
}

static OUT_OF_LINE int arm_on_clock(struct sched_node *node, struct sched_queue *queue,
				    sched_time t, enum arming how)
{
	if (unlikely(queue->kind != SCHED_NESTED_ || is_copied_queue(queue)))
		return arm_any(node, queue, t, how);
	return arm_usual(node, queue, t, how, SCHED_NESTED_);
}

static HOT_INLINE int arm(struct sched_node *node, struct sched_queue *queue, sched_time t,
			  enum arming how)
{
	if (unlikely(!node) || unlikely(!queue))
		return -EINVAL;
	if (queue->kind == SCHED_ALONE_)
		return arm_usual(node, queue, t, how, SCHED_ALONE_);
	if (queue->kind == SCHED_ROOT_)
		return arm_usual(node, queue, t, how, SCHED_ROOT_);
	return arm_on_clock(node, queue, t, how);
}

int sched_node_after(struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	return arm(node, queue, delay, AFTER);
}

int sched_node_at(struct sched_node *node, struct sched_queue *queue, sched_time end)
{
	return arm(node, queue, end, AT);
}

int sched_node_then(struct sched_node *node, sched_time delay)
{
	if (unlikely(!node))
		return -EINVAL;
	if (unlikely(node->link.address_tag ||
		     (node->link.flags & (HAS_RUN | BY_TICKS)) != HAS_RUN || !node->queue))
		return arm_any(node, node->queue, delay, THEN);
	return arm(node, node->queue, delay, THEN);
}

static int arm_if(struct sched_node *node, struct sched_queue *queue, sched_time delay, bool later)
{
	int err = sched__admit(node, queue, delay);

	if (err)
		return err;
	if (node->link.address_tag) {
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
	sched_time now;

	if (err)
		return err;
	node->period = period;
	node->runs = runs;
	now = queue_time(queue);
	first = max_of(first, 0);
	arm_timed(node, queue, REPEATS, now, time_add(now, first), first);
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

int sched_node_running_ticks_(struct sched_node *node, struct sched_queue *queue, int64_t ticks,
			      bool each)
{
	int err = each || ticks > 0 ? sched__admit(node, queue, 0) : -EINVAL;

	if (err)
		return err;
	sched__watch(queue);
	return arm_ticks(node, queue, BY_TICKS | WITH_CLOCK | (each ? REPEATS : 0),
			 each ? 1 : ticks);
}
