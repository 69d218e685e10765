/* The model: the record of a loop or queue is a copy of the state that it is said to carry. */
#include "model.h"

static bool counts_passes(const struct m_node *n)
{
	return n->pending && n->by_ticks && !n->frozen && n->end != NEVER;
}

static int refusal(bool busy, const struct m_record *record, enum m_kind kind, size_t pending)
{
	if (busy)
		return -EBUSY;
	if (record->kind != kind)
		return -ENOMSG;
	return pending ? -ENOTEMPTY : 0;
}

struct m_record m_queue_save(const struct m_queue *q)
{
	return (struct m_record){ .kind = QUEUE_RECORD,
				  .runner = { *q->runner },
				  .time = q->now,
				  .loop.input = q->ticked };
}

static void load_runner(struct m_runner *r, const struct m_runner *saved)
{
	r->seq = r->loaded_seq = saved->seq;
	r->budget = saved->budget;
	r->chain_limit = saved->chain_limit;
	m_end_pass(r);
	r->broken = (saved->busy || saved->broken) && !saved->stopped;
	r->overrun = saved->overrun;
	r->running.by_ticks = true;
	r->spent = saved->spent;
	r->front[GAME] = saved->front[GAME];
	r->front[REAL] = saved->front[REAL];
}

int m_queue_load(struct m_queue *q, const struct m_record *record)
{
	int error = q->clock ? -EINVAL : refusal(m_busy(q), record, QUEUE_RECORD, m_count(q));

	if (error)
		return error;
	m_end_taking(q);
	q->now = record->time;
	q->ticked = record->loop.input;
	load_runner(q->runner, record->runner);
	return 0;
}

/* Keeps a clock's time as it is while its parent's time jumps. */
void m_shift(struct m_pace *pace, int64_t was, wide now)
{
	pace->rate.parent_at = now - clamp(was - pace->rate.parent_at);
	pace->before.parent_at = now - clamp(was - pace->before.parent_at);
}

static void shift_children(const struct m_clock *parent, int64_t was)
{
	EACH_NESTED(c)
		if (c->parent == parent)
			m_shift(&c->pace, was, m_clock_now(parent));
}

struct m_record m_loop_save(void)
{
	return (struct m_record){ .kind = LOOP_RECORD,
				  .pace = m.clock[GAME].pace,
				  .loop = m.loop,
				  .runner = { m.runner[ALONE], m.runner[ALONE + 1] } };
}

static size_t count_under(const struct m_clock *top)
{
	size_t count = 0;

	EACH_NODE(n)
		count += n->pending && m_under(n->queue->clock, top);
	return count;
}

int m_loop_load(const struct m_record *record, bool game_alone)
{
	size_t pending = game_alone ? count_under(&m.clock[GAME]) : m_loop_count();
	int error = refusal(m_loop_busy(), record, LOOP_RECORD, pending);
	struct m_loop was = m.loop;

	if (error)
		return error;
	m_end_taking(M_LOOP);
	m.loop = record->loop;
	m.began = m.loop.input;
	m.stalled = false;
	m.clock[GAME].pace = record->pace;
	if (game_alone)
		m.loop.now[REAL] = m.loop.pass_at[REAL] = was.now[REAL];
	for (int i = 0; i < 2; i++) {
		struct m_runner *r = &m.runner[ALONE + i];
		uint64_t seq = r->seq;

		load_runner(r, &record->runner[i]);
		if (r->stats.pending && seq > r->seq)
			r->seq = seq;
		shift_children(&m.clock[i], was.now[i]);
	}
	return 0;
}

/* All that a world may lose by being saved, rebuilt and loaded. */
void m_forget_unsaved(void)
{
	EACH_NODE(n) {
		if (counts_passes(n))
			n->end -= n->queue->passes;
		if (!n->pending)
			*n = (struct m_node){ .silent = n->silent,
					      .owner = n->owner,
					      .policy = n->policy,
					      .priority = n->priority,
					      .cap = n->cap };
	}
	for (struct m_queue *q = m.queue; q < m.queue + m.queues; q++)
		q->passes = q->lent = 0;
	for (struct m_runner *r = m.runner; r < m.runner + RUNNERS; r++) {
		m_reset_stats(r);
		m_break(r);
		r->loaded_seq = r->seq;
		r->traced = r->open = false;
		r->running.by_ticks = true;
	}
	m.waiting = 0;
	m.began = m.loop.input;
	m.stalled = false;
}
