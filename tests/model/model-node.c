/* The model: arming and cancelling. */
#include "model.h"

void m_trace(const struct m_queue *q, enum sched_event event, const struct m_node *n)
{
	if (q->runner->traced)
		m.trace += m_event(event, n ? n - m.node : -1);
}

void m_node_init(struct m_node *n, bool silent)
{
	*n = (struct m_node){ .silent = silent };
}

void m_leave(struct m_node *n)
{
	if (n->pending) {
		n->queue->runner->stats.pending--;
		n->wall = m_is_wall_time(n->queue);
	}
	n->pending = n->aside = n->frozen = n->own_pause = n->woken = n->end_is_open = false;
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

enum wait { FOR_TIME, FOR_TICKS, EACH_TICK };

static void arm(struct m_node *n, struct m_queue *q, int64_t end, int64_t span, enum wait wait)
{
	m_leave(n);
	m_join(n, q);
	n->by_ticks = wait != FOR_TIME;
	n->each_tick = wait == EACH_TICK;
	n->has_run = n->in_step = false;
	n->span = span;
	n->period = n->late = n->frozen_for = 0;
	n->frozen = m_must_freeze(n);
	n->frozen_at = m_now(q);
	n->end = n->frozen ? span : end;
	n->seq = m_root_of(q)->seq++;
	m_enter_chain(n);
	m_trace(q, SCHED_EVENT_ARM, n);
}

static int try_arm(struct m_node *n, struct m_queue *q, int64_t end, int64_t span, enum wait wait)
{
	int error = m_refusal(n, q, true);

	if (!error)
		arm(n, q, end, span, wait);
	return error;
}

int m_after(struct m_node *n, struct m_queue *q, int64_t delay)
{
	if (delay == BAD)
		return -EINVAL;
	return try_arm(n, q, after(m_now(q), delay), not_negative(delay), FOR_TIME);
}

int m_at(struct m_node *n, struct m_queue *q, int64_t end)
{
	int64_t span = end == NEVER ? NEVER : not_negative((wide)end - m_now(q));

	return end == BAD ? -EINVAL : try_arm(n, q, end, span, FOR_TIME);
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
	int error = period <= 0 || first == BAD ? -EINVAL : m_refusal(n, q, true);

	if (error)
		return error;
	if (!runs) {
		m_cancel(n);
		return 0;
	}
	m_after(n, q, first);
	n->period = period;
	n->runs = runs;
	n->in_a_row = 0;
	return 0;
}

int m_after_ticks(struct m_node *n, struct m_queue *q, int64_t ticks, bool each)
{
	if (ticks < 1)
		return -EINVAL;
	return try_arm(n, q, after(q->passes, ticks), ticks, each ? EACH_TICK : FOR_TICKS);
}

int m_then(struct m_node *n, int64_t delay)
{
	if (delay == BAD || (n->pending && n->by_ticks))
		return -EINVAL;
	if (!m_has_past(n) || m_last_due(n) == NEVER)
		return -ENOENT;
	return try_arm(n, n->queue, after(m_last_due(n), delay), not_negative(delay), FOR_TIME);
}

struct m_call m_cooldown(struct m_node *n, struct m_queue *q, int64_t delay)
{
	int error = delay > 0 ? m_refusal(n, q, true) : -EINVAL;
	struct m_call call;

	if (error || !n->pending)
		return returning(error ? error : m_start_cooldown(n, q, delay));
	if (n->period || m_must_freeze(n) || !m_is_due(n, m_now(n->queue)))
		return returning(0);
	call = m_node_run(n);
	if (call.result >= 0) {
		call.cooldown.node = n;
		call.cooldown.queue = q;
		call.cooldown.delay = delay;
	}
	return call;
}

/* Wall time skips, so there a wait that would be over already counts from now. */
int m_start_cooldown(struct m_node *n, struct m_queue *q, int64_t delay)
{
	bool follows_on = m_has_past(n) && n->due != NEVER && n->queue == q && !n->queue_gone &&
			  m_in_last_pass(q, n->due) &&
			  !(m_is_wall_time(q) && (wide)m_now(q) - n->due >= delay);
	int error;

	if (n->pending) /* its callback has armed it */
		return 0;
	error = follows_on ? m_then(n, delay) : m_after(n, q, delay);
	return error ? error : 1;
}

static void restart(struct m_node *n, int64_t left)
{
	n->seq = m_root_of(n->queue)->seq++;
	n->frozen_for = 0;
	m_start_wait(n, n->queue, left);
}

int m_wake(struct m_node *n)
{
	if (!n->pending || n->each_tick)
		return n->pending;
	n->woken = n->queue->clock;
	if (n->by_ticks || m_left(n) > 0) {
		n->span = n->by_ticks ? 0 : n->span;
		n->by_ticks = false;
		restart(n, 0);
	}
	m_match_pauses(n);
	m_trace(n->queue, SCHED_EVENT_ARM, n);
	return 1;
}

int m_set_remaining(struct m_node *n, int64_t remaining)
{
	int error;

	if (remaining == BAD)
		return -EINVAL;
	if (!n->pending)
		return -ENOENT;
	error = n->by_ticks ? -EINVAL : m_refusal(n, n->queue, false);
	if (error)
		return error;
	restart(n, not_negative(remaining));
	m_trace(n->queue, SCHED_EVENT_ARM, n);
	return 0;
}

/* A stun may thaw a node just before one call cancels both, so the end that it shows is open. */
bool m_cancel(struct m_node *n)
{
	if (!n->pending)
		return false;
	m_trace(n->queue, SCHED_EVENT_CANCEL, n);
	if (n->frozen || n->by_ticks)
		n->end = NEVER;
	n->due = m_last_due(n);
	m_leave(n);
	n->end_is_open = n->owner && n->owner->was_stunned;
	if (n->stuns)
		m_end_stun(n, false);
	return true;
}

size_t m_clear(const struct m_queue *q)
{
	size_t count = 0;

	EACH_NODE(n)
		count += n->queue == q && m_cancel(n);
	if (!q->clock)
		m_empty_root(m_root_of(q));
	return count;
}

size_t m_owner_cancel(const struct m_owner *o)
{
	size_t count = 0;

	EACH_NODE(n)
		count += n->owner == o && m_cancel(n);
	return count;
}
