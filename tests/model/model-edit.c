/* The model: changing a timer that is running. */
#include "model.h"

static void forget_lateness_unless_in_step(struct m_node *n)
{
	if (n->span == n->period)
		return;
	n->in_step = false;
	n->late = 0;
}

static int edited(struct m_node *n, int64_t left, int64_t span)
{
	n->span = span;
	forget_lateness_unless_in_step(n);
	m_change_wait(n, left);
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
	elapsed = not_negative((wide)n->span - m_left(n));
	return edited(n, shifted(duration, -elapsed), duration);
}

enum rounding { DOWN, TO_NEAREST };

static int64_t times(wide time, double factor, enum rounding rounding)
{
	int64_t num, den;

	if (time == NEVER || !time)
		return clamp(time);
	if (factor > 1024)
		return times(clamp(time * 1024), factor / 1024, rounding);
	if (factor > 0 && factor < 0x1p-20)
		return times(time / 1024, factor * 1024, rounding);
	m_to_fraction(factor, &num, &den);
	return clamp((2 * time * num + (rounding == TO_NEAREST ? den : 0)) / (2 * (wide)den));
}

int m_stretch(struct m_node *n, double factor)
{
	int error = edit_refusal(n, factor >= 0);
	int64_t period, left;

	if (error)
		return error;
	if (n->period && factor == 0)
		return -EINVAL;
	left = m_left(n);
	period = n->period ? clamp(most(times(n->period, factor, DOWN), 1)) : 0;
	if (left > 0) {
		left = times(left, factor, TO_NEAREST);
	} else if (period) {
		wide rest = least(times(-left % n->period, factor, TO_NEAREST), period - 1);

		left = -clamp((wide)-left / n->period * period + rest);
	}
	n->period = period;
	return edited(n, left, n->in_step ? period : times(n->span, factor, TO_NEAREST));
}

int m_set_period(struct m_node *n, int64_t period)
{
	int error = edit_refusal(n, period > 0);

	if (error)
		return error;
	if (!n->period) {
		n->runs = SCHED_RUNS_UNLIMITED;
		n->in_a_row = 0;
	}
	n->period = period;
	forget_lateness_unless_in_step(n);
	return 0;
}

int m_set_runs_left(struct m_node *n, uint32_t runs)
{
	int error = edit_refusal(n, true);

	if (!runs && m_cancel(n))
		return 0;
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
	struct m_runner *from;

	if (error)
		return error;
	from = n->queue->runner;
	if (q != n->queue)
		m_start_wait(n, q, m_left(n));
	m_match_pauses(n);
	from->stats.pending--;
	m_join(n, q);
	n->seq = m_root_of(q)->seq++;
	m_trace(q, SCHED_EVENT_ARM, n);
	return 0;
}

int m_owner_delay(const struct m_owner *o, int64_t delay)
{
	if (delay == BAD)
		return -EINVAL;
	EACH_NODE(n)
		if (n->pending && n->owner == o && !n->by_ticks && !n->stuns && delay > 0)
			edited(n, after(m_left(n), delay), after(n->span, delay));
	return 0;
}
