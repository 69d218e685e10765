/* Every way of arming a node.  Each checks all that can fail before it changes anything. */
#include "queue/arm.h"

#include "queue/motion.h"
#include "queue/repeat.h"

static HOT_INLINE bool is_full(const struct sched_loop *loop, const struct sched_runner_ *runner)
{
	return loop->limit && runner->pending >= loop->limit;
}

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
	if (is_in_loop(queue) && is_full(clock_of(queue)->loop, runner) &&
	    !(node->link.address_tag && runner_of(node->queue) == runner))
		return refuse(runner);
	return 0;
}

int sched__admit(const struct sched_node *node, struct sched_queue *queue, sched_time t)
{
	return admit(node, queue, t);
}

/* Makes a loose node the last in arming order, and forgets its last arming. */
static HOT_INLINE void stamp(struct sched_node *node, struct sched_root_ *root, int flags,
			     int64_t span)
{
	set_seq(&node->link, root->seq++);
	node->span = span;
	change_flags(node, ~(SETTINGS | PAUSES_OWNER), flags);
}

/* Leaves an admitted node loose on a queue. */
static HOT_INLINE void begin(struct sched_node *node, struct sched_queue *queue, int kind,
			     int64_t span)
{
	make_home(queue);
	if (node->link.address_tag) { /* it keeps its place in its owner's ring, as in rearm() */
		sched__take_out(node);
		count_out(node, node->queue->runner);
		count_in(node, queue, queue->runner);
	} else {
		enlist(node, queue, queue->runner);
	}
	stamp(node, root_with(queue, queue->runner), flags_of_queue(queue) | kind, span);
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

/* The three ways to give a one-shot its end.  FROM is for a wait that began at a given start. */
enum arming { AFTER, AT, FROM };

/* Arms a one-shot in any state, with every check.  The quick paths below fall back on this. */
static OUT_OF_LINE int arm_any(struct sched_node *node, struct sched_queue *queue, sched_time t,
			       enum arming how, sched_time start)
{
	int err = how == FROM && start == SCHED_NEVER && t != SCHED_BAD_TIME
			  ? -ENOENT
			  : admit(node, queue, t);
	sched_time now, delay = max_of(t, 0);

	if (err)
		return err;
	now = queue_time(queue);
	if (how == AT)
		arm_timed(node, queue, 0, now, t, time_left(now, t));
	else
		arm_timed(node, queue, 0, now, time_add(how == FROM ? start : now, delay), delay);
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
	stamp(node, root_with(queue, queue->runner), node->link.flags & QUEUE_FLAGS, span);
	if (!queue->parent)
		return insert_at_root(node, queue);
	sched__put_in(node);
	return 0;
}

static HOT_INLINE bool owner_needs_care(const struct sched_node *node)
{
	return has_owner(node) && (is_copy(node) || owner_is_paused(node));
}

/* kind is queue->kind as a constant, so that each kind of queue gets code of its own. */
static HOT_INLINE int arm_usual(struct sched_node *node, struct sched_queue *queue, sched_time t,
				enum arming how, sched_time start, int kind)
{
	struct sched_runner_ *runner = kind == SCHED_ALONE_ ? &queue->as.own : queue->runner;
	uint64_t now = (uint64_t)(kind == SCHED_NESTED_ ? seen_on(queue) : queue->seen);
	uint64_t end = (how == AFTER ? now : how == FROM ? (uint64_t)start : 0) + (uint64_t)t;
	uint64_t span = how == AT ? end - now : (uint64_t)t;
	int flags = kind == SCHED_ALONE_ ? 0 : queue->phase | (kind == SCHED_ROOT_ ? ON_ROOT : 0);

	/*
	 * One shift tests that the time, the wait less 1, and the delay of a FROM all lie from 0 to
	 * 2^61.  If so, the end is in the future, is not never, and has not wrapped.
	 */
	if (unlikely((now | (end - now - 1) | (how == FROM ? span : 0)) >> 61) ||
	    unlikely(runner->needs_checks) || owner_needs_care(node))
		return arm_any(node, queue, t, how, start);
	if (unlikely(node->link.address_tag))
		return rearm(node, queue, (sched_time)end, (sched_time)span);
	node->link.end = (sched_time)end;
	if (kind != SCHED_ALONE_ && unlikely(queue->is_real_time))
		stamp(node, real_root_of(queue), flags | ON_WALL_TIME, (sched_time)span);
	else
		stamp(node, &runner->root, flags, (sched_time)span);
	set_place(node, TIMED, 0);
	enlist(node, queue, runner);
	if (kind != SCHED_NESTED_)
		return insert_at_root(node, queue);
	put_in_lane(node, TIMED);
	return 0;
}

static OUT_OF_LINE int arm_on_clock(struct sched_node *node, struct sched_queue *queue,
				    sched_time t, enum arming how, sched_time start)
{
	if (unlikely(queue->kind != SCHED_NESTED_ || is_copied_queue(queue)))
		return arm_any(node, queue, t, how, start);
	return arm_usual(node, queue, t, how, start, SCHED_NESTED_);
}

static HOT_INLINE int arm(struct sched_node *node, struct sched_queue *queue, sched_time t,
			  enum arming how, sched_time start)
{
	if (unlikely(!node) || unlikely(!queue))
		return -EINVAL;
	if (is_at_home(queue))
		return arm_usual(node, queue, t, how, start, SCHED_ALONE_);
	if (queue->kind == SCHED_ROOT_)
		return arm_usual(node, queue, t, how, start, SCHED_ROOT_);
	return arm_on_clock(node, queue, t, how, start);
}

int sched_node_after(struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	return arm(node, queue, delay, AFTER, 0);
}

int sched_node_at(struct sched_node *node, struct sched_queue *queue, sched_time end)
{
	return arm(node, queue, end, AT, 0);
}

static OUT_OF_LINE int then_with_care(struct sched_node *node, sched_time delay)
{
	int err = delay == SCHED_BAD_TIME ? -EINVAL : node_error(node);

	if (err || (node->link.address_tag && (node->link.flags & BY_TICKS)))
		return err ? err : -EINVAL;
	return was_due(node) ? arm_any(node, node->queue, delay, FROM, last_due(node)) : -ENOENT;
}

int sched_node_then(struct sched_node *node, sched_time delay)
{
	if (unlikely(!node || node->link.address_tag || !has_past(node)))
		return then_with_care(node, delay);
	return arm(node, node->queue, delay, FROM, node->due);
}

int sched_node_wait_from_(struct sched_node *node, struct sched_queue *queue, sched_time start,
			  sched_time delay)
{
	if (queue && unlikely(flags_of_queue(queue) & ON_WALL_TIME) && !queue_error(queue) &&
	    delay > 0 && time_between(start, queue_time(queue)) >= delay)
		return sched_node_after(node, queue, delay);
	return arm(node, queue, delay, FROM, start);
}

int sched__compare_error(const struct sched_node *node, struct sched_queue *queue, sched_time delay)
{
	int err = sched__admit(node, queue, delay);

	if (err || !node->link.address_tag)
		return err;
	return node->queue != queue || (node->link.flags & BY_TICKS) ? -EINVAL : 0;
}

static int arm_if(struct sched_node *node, struct sched_queue *queue, sched_time delay, bool later)
{
	int err = sched__compare_error(node, queue, delay);

	if (err)
		return err;
	if (node->link.address_tag) {
		sched_time now = queue_time(queue), wanted = time_add(now, max_of(delay, 0));
		sched_time end = node->link.end;

		if (place_of(node) == PAUSED)
			end = time_add(now, max_of(end, 0));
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

static OUT_OF_LINE int every_with_care(struct sched_node *node, struct sched_queue *queue,
				       sched_time first, sched_time period, uint32_t runs)
{
	int err = period > 0 ? sched__admit(node, queue, first) : -EINVAL;
	sched_time now;

	if (err)
		return err;
	if (!runs) {
		sched_node_cancel(node);
		return 0;
	}
	begin_repeating(node, period, runs);
	now = queue_time(queue);
	first = max_of(first, 0);
	arm_timed(node, queue, REPEATS, now, time_add(now, first), first);
	return 0;
}

/* Unless a tracer would see it in between, a repeater can begin as a one-shot. */
int sched_node_every_n(struct sched_node *node, struct sched_queue *queue, sched_time first,
		       sched_time period, uint32_t runs)
{
	int err;

	if (unlikely(!queue || period <= 0 || !runs || runner_of(queue)->tracer))
		return every_with_care(node, queue, first, period, runs);
	err = sched_node_after(node, queue, first);
	if (likely(!err))
		begin_repeating(node, period, runs);
	return err;
}

int sched_node_every(struct sched_node *node, struct sched_queue *queue, sched_time first,
		     sched_time period)
{
	return sched_node_every_n(node, queue, first, period, SCHED_RUNS_UNLIMITED);
}

static OUT_OF_LINE int arm_any_ticks(struct sched_node *node, struct sched_queue *queue, int kind,
				     int64_t ticks)
{
	int err = ticks > 0 ? admit(node, queue, 0) : -EINVAL;

	if (err)
		return err;
	if (kind & WITH_CLOCK)
		watch(queue);
	begin(node, queue, BY_TICKS | kind, ticks);
	sched__start_wait(node, ticks, AT_SEEN);
	trace_arming(node);
	return 0;
}

static HOT_INLINE bool may_stand(const struct sched_queue *queue, int kind)
{
	return queue->motion != MOVING && (kind & WITH_CLOCK) && queue->phase == SCHED_UPDATE;
}

/* arm_any_ticks() for an idle node that is not paused, on a game root that runs. */
static int arm_ticks(struct sched_node *node, struct sched_queue *queue, int kind, int64_t ticks)
{
	struct sched_slot_ *ring;

	if (unlikely(!node || !queue || queue->kind != SCHED_ROOT_ || queue->is_real_time) ||
	    unlikely(may_stand(queue, kind) || queue->runner->needs_checks) ||
	    unlikely(node->link.address_tag || owner_needs_care(node) ||
		     ((uint64_t)ticks - 1) >> 61))
		return arm_any_ticks(node, queue, kind, ticks);
	ring = &queue->order[TICKS].top;
	node->link.end = queue->ticks + ticks;
	stamp(node, &queue->runner->root, queue->phase | ON_ROOT | BY_TICKS | kind, ticks);
	set_place(node, TICKS, 0);
	enlist(node, queue, queue->runner);
	/* Any number of nodes that wait for the next frame over and over stay in one ring. */
	if (likely(ring->state == SORTED && ring->to.last &&
		   mostly_after(&node->link, ring->to.last)))
		slot_add_last(ring, &node->link);
	else
		put_in_lane(node, TICKS);
	return 0;
}

int sched_node_each_tick(struct sched_node *node, struct sched_queue *queue)
{
	return arm_ticks(node, queue, REPEATS, 1);
}

int sched_node_poll_(struct sched_node *node, struct sched_queue *queue)
{
	return arm_ticks(node, queue, REPEATS | WITH_CLOCK, 1);
}

int sched_node_after_ticks(struct sched_node *node, struct sched_queue *queue, int64_t ticks)
{
	return arm_ticks(node, queue, WITH_CLOCK, ticks);
}

int sched_node_next_tick(struct sched_node *node, struct sched_queue *queue)
{
	return sched_node_after_ticks(node, queue, 1);
}
