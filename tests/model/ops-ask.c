/* Steps that ask questions. */
#include "driver.h"

#include <limits.h>

void do_ask_node(const struct step *s)
{
	const struct sched_node *node = NODE(s);
	const struct m_node *n = M_NODE(s);
	const struct m_clock *c = n->pending ? n->queue->clock : NULL;

	SAME(sched_node_pending(node), n->pending);
	SAME(sched_node_paused(node), n->frozen && m_is_paused(n));
	if (!n->end_is_open)
		SAME(sched_node_end(node), m_end(n));
	SAME(sched_node_remaining(node), m_remaining(n));
	SAME(sched_node_elapsed(node), m_elapsed(n));
	SAME(sched_node_duration(node), n->pending && !n->by_ticks ? n->span : 0);
	SAME(sched_node_priority(node), n->priority);
	SAME(sched_node_fn(node) == (n->silent ? NULL : on_run), true);
	SAME(sched_node_late_policy(node), m_policy(n));
	SAME(sched_node_catch_up_cap(node), n->cap ? n->cap : SCHED_CATCH_UP_CAP);
	SAME(sched_node_ticks_left(node), m_ticks_left(n));
	SAME(sched_node_period(node), n->pending ? n->period : 0);
	SAME(sched_node_runs_left(node), m_runs_left(n));
	SAME(sched_node_late(node), n->late);
	SAME(sched_node_missed(node), m_missed(n, n->late));
	SAME(sched_node_phase(node), n->queue ? n->queue->phase : SCHED_UPDATE);
	SAME(sched_node_owner(node) == (n->owner ? w.owner[n->owner - m.owner] : NULL), true);
	SAME(sched_node_clock(node) == (c ? w.clock[c - m.clock] : NULL), true);
	SAME_DOUBLE(sched_node_progress(node), m_progress(n));
	if (!n->queue_gone)
		SAME(sched_node_queue(node) == (n->queue ? queue_at(n->queue - m.queue) : NULL),
		     true);
}

/* Mostly on the node's own clock or one above it, since any other is refused. */
void do_remaining_on(const struct step *s)
{
	const struct m_node *n = M_NODE(s);
	const struct m_clock *c =
		n->pending && n->queue->clock && s->other % 8 ? n->queue->clock : M_CLOCK(s);

	for (int up = s->other % 5; up && c->parent; up--)
		c = c->parent;
	SAME(sched_node_remaining_on(NODE(s), w.clock[c - m.clock]), m_remaining_on(n, c));
}

void do_ask_queue(const struct step *s)
{
	SAME(sched_queue_count(QUEUE(s)), m_count(M_QUEUE(s)));
	SAME(sched_queue_now(QUEUE(s)), m_now(M_QUEUE(s)));
	SAME(sched_queue_next(QUEUE(s)), m_queue_next(M_QUEUE(s)));
	if (M_QUEUE(s)->clock && m_detached(M_QUEUE(s)->clock))
		return;
	SAME(sched_queue_budget(QUEUE(s)), M_QUEUE(s)->runner->budget);
	SAME(sched_queue_chain_limit(QUEUE(s)), M_QUEUE(s)->runner->chain_limit);
}

void do_ask_owner(const struct step *s)
{
	SAME(sched_owner_count(OWNER(s)), m_owner_count(M_OWNER(s)));
	SAME(sched_owner_paused(OWNER(s)), M_OWNER(s)->pauses || M_OWNER(s)->stuns);
}

void do_ask_clock(const struct step *s)
{
	const struct m_clock *c = M_CLOCK(s);

	SAME(sched_clock_now(CLOCK(s)), m_clock_now(c));
	SAME(sched_clock_paused(CLOCK(s)), c->pace.paused);
	SAME(sched_clock_holds(CLOCK(s)), c->pace.holds);
	SAME(sched_clock_parent(CLOCK(s)) == (c->parent ? w.clock[c->parent - m.clock] : NULL),
	     true);
	SAME_DOUBLE(sched_clock_scale(CLOCK(s)), (double)c->pace.num / (double)c->pace.den);
	SAME_DOUBLE(sched_clock_effective_scale(CLOCK(s)), m_effective_scale(c));
}

void do_ask_loop(const struct step *s)
{
	wide ahead = least(m_owed_to_caller(), m.loop.step);

	(void)s;
	SAME(sched_loop_count(w.loop), m_loop_count());
	SAME(sched_loop_enabled(w.loop), !m.loop.disabled);
	SAME(sched_loop_step_size(w.loop), m.loop.step);
	SAME(sched_loop_frame_cap(w.loop), m.loop.cap);
	SAME(sched_loop_limit(w.loop), m.loop.limit);
	SAME(sched_loop_budget(w.loop), m.runner[ALONE].budget);
	SAME(sched_loop_chain_limit(w.loop), m.runner[ALONE].chain_limit);
	SAME(sched_loop_step_due(w.loop), ahead == m.loop.step);
	SAME(sched_loop_lost(w.loop), m.loop.lost);
	SAME_DOUBLE(sched_loop_alpha(w.loop), (double)ahead / (double)m.loop.step);
}

void do_timeout(const struct step *s)
{
	(void)s;
	SAME(sched_loop_timeout(w.loop), m_timeout());
}

#define SAME_FIELD(field) agree("stats." #field, (int64_t)got.field, (int64_t)want.field)

void do_stats(const struct step *s)
{
	const struct m_queue *q = M_QUEUE(s);
	struct sched_stats got, want = m_stats(q->runner);

	SAME(sched_queue_stats(QUEUE(s), &got), q->clock ? -EINVAL : 0);
	if (q->clock)
		SAME(sched_loop_stats(w.loop, q->phase, &got), 0);
	SAME_FIELD(pending);
	SAME_FIELD(peak);
	SAME_FIELD(backlog);
	SAME_FIELD(runs);
	SAME_FIELD(skips);
	SAME_FIELD(cuts);
	SAME_FIELD(refusals);
	SAME_FIELD(overruns);
	SAME_FIELD(worst_late);
}

void do_check(const struct step *s)
{
	struct sched_fault fault = { 0 };
	int error = sched_queue_check(QUEUE(s), &fault);

	if (!error && M_QUEUE(s)->clock)
		error = sched_loop_check(w.loop, &fault);
	tally.calls++;
	agree(fault.what ? fault.what : "the consistency check", error, 0);
}

static int64_t rescale(int64_t value, int64_t num, int64_t den)
{
	wide size = value < 0 ? -(wide)value : value;

	if (value == NEVER || value == BAD || !value)
		return value;
	size = most((2 * size * num + den) / (2 * (wide)den), 1);
	return clamp(value < 0 ? -size : size);
}

void do_convert(const struct step *s)
{
	wide ms = least(divide_up(not_negative(s->x), SCHED_MS), INT_MAX);

	SAME(sched_time_from_seconds(ratio(s)), m_from_seconds(ratio(s)));
	SAME(sched_time_from_ns(s->x), rescale(s->x, SCHED_SECOND, 1000000000));
	SAME(sched_time_to_ns(s->x), rescale(s->x, 1000000000, SCHED_SECOND));
	if (s->x == NEVER || s->x == BAD) {
		SAME(sched_time_to_poll(s->x), s->x == NEVER ? -1 : -EINVAL);
		return;
	}
	SAME(sched_time_to_poll(s->x), ms);
	SAME_DOUBLE(sched_time_to_seconds(s->x), (double)s->x / SCHED_SECOND);
}
