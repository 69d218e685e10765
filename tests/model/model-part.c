/* The model: what a save keeps of one node or clock, in a world or in an array. */
#include "model.h"

bool m_has_past(const struct m_node *n)
{
	return n->has_run && !n->by_ticks;
}

struct m_saved_node m_save_node(const struct m_node *n)
{
	struct m_saved_node saved = { .node = *n };

	if (!n->pending)
		return saved;
	saved.then = n->by_ticks ? n->queue->passes : m_now(n->queue);
	saved.counter = m_root_of(n->queue)->seq;
	saved.node.frozen_for = 0;
	if (n->frozen_at > m_now(n->queue))
		saved.node.frozen_at = m_now(n->queue);
	if (n->cap)
		saved.node.in_a_row = 0;
	if (n->queue->runner->stopped && !n->queue->runner->open) /* that pass is as good as over */
		saved.node.aside = false;
	return saved;
}

struct m_saved_clock m_save_clock(const struct m_clock *c)
{
	return (struct m_saved_clock){ c->pace, m_clock_now(c),
				       c->parent ? m_clock_now(c->parent) : 0 };
}

/* Each loaded clock reads what it read in the save.  All else keeps its time, or its time left. */
void m_load_clocks(const struct m_saved_clock *const saved[], struct m_clock *const parent[])
{
	int64_t was[MAX_CLOCKS] = { 0 }, now[MAX_CLOCKS] = { 0 }, parent_was[MAX_CLOCKS] = { 0 };

	for (int id = 0; id < m.clocks; id++)
		was[id] = now[id] = m_clock_now(&m.clock[id]);
	EACH_NESTED(c) {
		long id = c - m.clock;
		struct m_queue *update = m_queue_of(c, SCHED_UPDATE),
			       *fixed = m_queue_of(c, SCHED_FIXED);

		parent_was[id] = c->parent ? was[c->parent - m.clock] : 0;
		if (!saved[id])
			continue;
		c->pace = saved[id]->pace;
		c->parent = parent[id];
		now[id] = saved[id]->time;
		parent_was[id] = saved[id]->then;
		m_carry_waits(update, (wide)now[id] - was[id]);
		m_carry_waits(fixed, (wide)now[id] - was[id]);
		if (!c->parent)
			update->lent = fixed->lent = false;
	}
	EACH_NESTED(c)
		if (c->parent &&
		    (saved[c - m.clock] || parent_was[c - m.clock] != now[c->parent - m.clock]))
			m_shift(&c->pace, parent_was[c - m.clock], now[c->parent - m.clock]);
	m_match_clocks();
}

void m_forget_past(struct m_node *n)
{
	n->late = 0;
	n->has_run = n->by_ticks = false;
}

/* A time left that has no room in a record gives way to the end itself, which no load moves. */
bool m_has_far_end(const struct m_saved_node *saved)
{
	const struct m_node *n = &saved->node;
	wide left = (wide)n->end - saved->then;

	return !n->frozen && !n->by_ticks && n->end != NEVER && (left < -NEVER || left >= NEVER);
}

static void load_wait(struct m_node *n, struct m_queue *q, const struct m_saved_node *saved)
{
	wide jump = (wide)(saved->node.by_ticks ? q->passes : m_now(q)) - saved->then;

	*n = saved->node;
	n->frozen_at = clamp(m_now(q) - (wide)not_negative((wide)saved->then - n->frozen_at));
	if (!n->frozen && n->end != NEVER && !m_has_far_end(saved)) {
		n->end = shifted(n->end, jump);
		n->due = shifted(n->due, (wide)n->end - saved->node.end);
	} else if (!n->frozen && n->end == NEVER) {
		n->due = shifted(clamp((wide)n->due - saved->then), m_now(q));
	}
	n->aside &= q->runner->broken || q->runner->busy;
	m_join(n, q);
	m_trace(q, SCHED_EVENT_ARM, n);
}

static void load_past(struct m_node *n, struct m_queue *q, const struct m_node *saved)
{
	*n = *saved;
	n->queue = q;
	n->end = n->due;
	n->end_is_open = false;
	n->wall = m_is_wall_time(q);
}

/* Into an idle node.  One that was saved idle has a queue only if it is to keep its last run. */
void m_load_node(struct m_node *n, const struct m_saved_node *saved, struct m_queue *q,
		 struct m_owner *o, bool keeps_settings)
{
	const struct m_node was = *n, *settings = keeps_settings ? &was : &saved->node;

	if (saved->node.pending)
		load_wait(n, q, saved);
	else if (q)
		load_past(n, q, &saved->node);
	else
		m_forget_past(n);
	n->silent = was.silent;
	n->priority = settings->priority;
	n->has_policy = settings->has_policy;
	n->policy = settings->policy;
	n->cap = settings->cap;
	n->owner = o;
	n->stuns &= o != NULL;
	if (n->stuns) {
		o->stuns++;
		o->was_stunned = true;
	}
}

/* A later load may undo what this one does, so a node stays overdue, and remembers its pause. */
void m_settle_loaded(struct m_node *n)
{
	const struct m_node was = *n;
	int64_t left;

	if (!n->pending || (!n->frozen && !n->by_ticks && !m_is_paused(n)))
		return;
	left = m_left(n);
	m_match_pauses(n);
	if (n->by_ticks)
		return;
	if (n->frozen)
		n->end = left;
	if (was.frozen && !n->frozen)
		n->frozen_for = not_negative((wide)m_now(n->queue) - was.frozen_at);
	if (n->frozen && !was.frozen)
		n->frozen_at = clamp((wide)n->frozen_at - was.frozen_for);
}

void m_cancel_for_load(struct m_node *n)
{
	bool stuns = n->stuns;

	n->stuns = false;
	m_cancel(n);
	if (!stuns || --n->owner->stuns)
		return;
	EACH_NODE(other)
		if (other->owner == n->owner)
			m_settle_loaded(other);
}
