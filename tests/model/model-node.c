/* The model: arming, cancelling and pausing. */
#include "model.h"

void m_trace(const struct m_queue *q, enum sched_event event, const struct m_node *n)
{
	if (q->runner->traced)
		m.trace += m_event(event, n ? n - m.node : -1);
}

void m_node_init(struct m_node *n, bool silent)
{
	*n = (struct m_node){ .silent = silent, .cap = 1000 };
}

/* How many links that made no progress in time led to this node. */
static int chain_depth(const struct m_node *n)
{
	const struct m_runner *r = n->queue->runner;
	const struct m_clock *c = n->queue->clock;
	int64_t due = n->end;
	int root;

	if (r->chain_limit == SCHED_CHAIN_UNLIMITED || r->running.by_ticks)
		return 0;
	for (; c && c->parent; c = c->parent)
		due = m_to_parent(c, due);
	root = c ? (int)(c - m.clock) : GAME;
	if (root != r->running.root)
		return r->running.depth + 1;
	if (due > r->front[root])
		return 0;
	return r->running.depth + (due <= r->running.due);
}

void m_enter_chain(struct m_node *n)
{
	const struct m_runner *r = n->queue->runner;
	bool links = (r->busy || r->broken) && m_is_due(n, m_now(n->queue));

	n->aside = links && !r->chain_limit;
	n->depth = links && !n->aside ? (int)least(chain_depth(n), SCHED_CHAIN_MAX) : 0;
}

void m_leave(struct m_node *n)
{
	if (n->pending)
		n->queue->runner->stats.pending--;
	n->pending = n->aside = n->frozen = n->own_pause = false;
}

void m_join(struct m_node *n, struct m_queue *q)
{
	struct sched_stats *stats = &q->runner->stats;

	n->pending = true;
	n->queue = q;
	n->queue_gone = false;
	if (++stats->pending > stats->peak)
		stats->peak = stats->pending;
}

static bool is_held(const struct m_node *n)
{
	return n->own_pause || (n->owner && n->owner->pauses);
}

void m_match_pauses(struct m_node *n)
{
	bool frozen = is_held(n);

	if (!n->pending || frozen == n->frozen)
		return;
	if (frozen)
		n->end = n->by_ticks ? m_ticks_left(n) : m_remaining(n);
	else
		n->end = after(n->by_ticks ? n->queue->passes : m_now(n->queue), n->end);
	n->frozen = frozen;
	m_enter_chain(n);
}

int m_refusal(const struct m_node *n, struct m_queue *q, bool limited)
{
	struct m_runner *r = q->runner;
	bool counted = n->pending && n->queue->runner == r;
	bool full = m.loop.limit && r->stats.pending >= m.loop.limit;

	if (!q->clock)
		return 0;
	if (m_detached(q->clock))
		return -EINVAL;
	if (!m.loop.disabled && !(limited && full && !counted))
		return 0;
	r->stats.refusals++;
	return m.loop.disabled ? -EPERM : -ENOSPC;
}

static void take_place(struct m_node *n, int64_t end, int64_t wait)
{
	n->frozen = is_held(n);
	n->end = n->frozen ? wait : end;
	n->seq = n->queue->runner->seq++;
	m_enter_chain(n);
	m_trace(n->queue, SCHED_EVENT_ARM, n);
}

static void arm(struct m_node *n, struct m_queue *q, int64_t end, int64_t span, bool by_ticks)
{
	m_leave(n);
	m_join(n, q);
	n->by_ticks = by_ticks;
	n->each_tick = n->has_run = false;
	n->span = span;
	n->period = n->late = n->runs = 0;
	take_place(n, end, span);
}

static int try_arm(struct m_node *n, struct m_queue *q, int64_t end, int64_t span, bool by_ticks)
{
	int error = m_refusal(n, q, true);

	if (!error)
		arm(n, q, end, span, by_ticks);
	return error;
}

int m_after(struct m_node *n, struct m_queue *q, int64_t delay)
{
	if (delay == BAD)
		return -EINVAL;
	return try_arm(n, q, after(m_now(q), delay), not_negative(delay), false);
}

int m_at(struct m_node *n, struct m_queue *q, int64_t end)
{
	int64_t span = end == NEVER ? NEVER : not_negative((wide)end - m_now(q));

	return end == BAD ? -EINVAL : try_arm(n, q, end, span, false);
}

int m_after_if(struct m_node *n, struct m_queue *q, int64_t delay, bool later)
{
	int error = delay == BAD ? -EINVAL : m_refusal(n, q, true);

	if (error)
		return error;
	if (n->pending) {
		int64_t wanted = after(m_now(q), delay);
		int64_t end = n->frozen ? after(m_now(q), n->end) : n->end;

		if (n->queue != q || n->by_ticks)
			return -EINVAL;
		if (later ? wanted <= end : wanted >= end)
			return 0;
	}
	m_after(n, q, delay);
	return 1;
}

int m_every(struct m_node *n, struct m_queue *q, int64_t first, int64_t period, uint32_t runs)
{
	int error = period <= 0 ? -EINVAL : m_after(n, q, first);

	if (!error) {
		n->period = period;
		n->runs = runs;
	}
	return error;
}

int m_after_ticks(struct m_node *n, struct m_queue *q, int64_t ticks, bool each)
{
	int error = ticks < 1 ? -EINVAL : try_arm(n, q, after(q->passes, ticks), ticks, true);

	if (!error)
		n->each_tick = each;
	return error;
}

static wide end_last_run_for(const struct m_node *n)
{
	wide end = n->frozen ? after(m_now(n->queue), n->end) : n->end;

	if (!n->pending || end == NEVER)
		return end;
	if (n->policy == SCHED_LATE_RESTART)
		return end - n->period - n->late;
	return end - (m_missed(n, n->late) + 1) * n->period;
}

int m_then(struct m_node *n, int64_t delay)
{
	if (delay == BAD || n->by_ticks)
		return -EINVAL;
	if (!n->has_run || n->end == NEVER)
		return -ENOENT;
	return try_arm(n, n->queue, after(clamp(end_last_run_for(n)), delay), not_negative(delay),
		       false);
}

int m_set_remaining(struct m_node *n, int64_t remaining)
{
	int error;

	if (remaining == BAD)
		return -EINVAL;
	if (!n->pending)
		return -ENOENT;
	error = n->by_ticks ? -EINVAL : m_refusal(n, n->queue, false);
	if (!error)
		take_place(n, after(m_now(n->queue), remaining), not_negative(remaining));
	return error;
}

bool m_cancel(struct m_node *n)
{
	if (!n->pending)
		return false;
	m_trace(n->queue, SCHED_EVENT_CANCEL, n);
	if (n->frozen || n->by_ticks)
		n->end = NEVER;
	m_leave(n);
	return true;
}

size_t m_clear(const struct m_queue *q)
{
	size_t count = 0;

	EACH_NODE(n)
		count += n->queue == q && m_cancel(n);
	return count;
}

int m_pause(struct m_node *n, bool paused)
{
	n->own_pause = paused && n->pending;
	m_match_pauses(n);
	return 0;
}

int m_set_owner(struct m_node *n, struct m_owner *o)
{
	n->owner = o;
	m_match_pauses(n);
	return 0;
}

void m_set_pauses(struct m_owner *o, uint32_t pauses)
{
	o->pauses = pauses;
	EACH_NODE(n)
		if (n->owner == o)
			m_match_pauses(n);
}

int m_owner_pause(struct m_owner *o, bool more)
{
	m_set_pauses(o, more ? o->pauses + 1 : o->pauses - (o->pauses > 0));
	return 0;
}

size_t m_owner_cancel(const struct m_owner *o)
{
	size_t count = 0;

	EACH_NODE(n)
		count += n->owner == o && m_cancel(n);
	return count;
}
