/* The model: changing a timer that is running. */
#include "model.h"

/* Below 0 if the node is overdue. */
static wide time_left(const struct m_node *n)
{
	return n->frozen || n->end == NEVER ? n->end : clamp((wide)n->end - m_now(n->queue));
}

static bool is_endless(const struct m_node *n)
{
	return n->end == NEVER;
}

static int64_t end_after(const struct m_node *n, wide left)
{
	if (left == time_left(n))
		return n->end;
	return n->frozen ? not_negative(left) : clamp(m_now(n->queue) + left);
}

static void forget_run_unless_in_step(struct m_node *n)
{
	if (n->span == n->period)
		return;
	n->has_run = false;
	n->late = 0;
}

static int edited(struct m_node *n, int64_t end, int64_t span)
{
	bool moves = end != n->end;

	n->end = end;
	n->span = span;
	forget_run_unless_in_step(n);
	if (moves)
		m_enter_chain(n);
	m_trace(n->queue, SCHED_EVENT_ARM, n);
	return 0;
}

static int edit_refusal(const struct m_node *n, bool valid)
{
	if (!valid)
		return -EINVAL;
	if (!n->pending)
		return -ENOENT;
	return n->by_ticks ? -EINVAL : 0;
}

int m_set_duration(struct m_node *n, int64_t duration)
{
	int error = edit_refusal(n, duration != BAD);
	wide elapsed;

	if (error)
		return error;
	duration = not_negative(duration);
	elapsed = is_endless(n) ? 0 : not_negative(n->span - time_left(n));
	return edited(n, duration == NEVER ? NEVER : end_after(n, duration - elapsed), duration);
}

static int64_t times(wide time, double factor)
{
	int64_t num, den;

	if (time == NEVER || !time)
		return clamp(time);
	if (factor > 1024)
		return times(clamp(time * 1024), factor / 1024);
	if (factor > 0 && factor < 0x1p-20)
		return times(time / 1024, factor * 1024);
	m_to_fraction(factor, &num, &den);
	return clamp((2 * time * num + den) / (2 * (wide)den));
}

int m_stretch(struct m_node *n, double factor)
{
	int error = edit_refusal(n, factor >= 0);
	int64_t period, end = n->end;
	wide left;

	if (error)
		return error;
	if (n->period && factor == 0)
		return -EINVAL;
	left = time_left(n);
	period = n->period ? clamp(most(times(n->period, factor), 1)) : 0;
	if (left > 0 && left != NEVER) {
		left = times(left, factor);
		end = left == NEVER ? NEVER : end_after(n, left);
	} else if (left < 0 && period) {
		wide rest = least(times(-left % n->period, factor), period - 1);

		end = end_after(n, -clamp(-left / n->period * period + rest));
	}
	n->period = period;
	return edited(n, end, n->has_run ? period : times(n->span, factor));
}

int m_set_period(struct m_node *n, int64_t period)
{
	int error = edit_refusal(n, period > 0);

	if (error)
		return error;
	n->period = period;
	forget_run_unless_in_step(n);
	return 0;
}

int m_set_runs_left(struct m_node *n, uint32_t runs)
{
	int error = edit_refusal(n, true);

	if (error)
		return error;
	if (!n->period)
		return runs == 1 ? 0 : -EINVAL;
	n->runs = runs;
	return 0;
}

int m_set_queue(struct m_node *n, struct m_queue *q)
{
	int error = n->pending ? m_refusal(n, q, true) : -ENOENT;
	bool moves = q != n->queue;

	if (error)
		return error;
	if (moves && !n->frozen && !is_endless(n))
		n->end = n->by_ticks ? after(q->passes, m_ticks_left(n))
				     : clamp(m_now(q) + time_left(n));
	n->queue->runner->stats.pending--;
	m_join(n, q);
	n->seq = q->runner->seq++;
	if (moves)
		m_enter_chain(n);
	m_trace(q, SCHED_EVENT_ARM, n);
	return 0;
}

static int64_t delayed_end(const struct m_node *n, int64_t delay)
{
	int64_t left = clamp(time_left(n));

	if (left == NEVER)
		return n->end;
	left = after(left, delay);
	return left == NEVER ? NEVER : end_after(n, left);
}

int m_owner_delay(const struct m_owner *o, int64_t delay)
{
	if (delay == BAD)
		return -EINVAL;
	EACH_NODE(n)
		if (n->pending && n->owner == o && !n->by_ticks && delay > 0)
			edited(n, delayed_end(n, delay), after(n->span, delay));
	return 0;
}
