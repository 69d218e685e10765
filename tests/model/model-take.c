/* The model: a take is a tick or a run that is put off after each node. */
#include "model.h"

static struct m_queue *open_pass(const struct m_queue *q)
{
	struct m_queue *root = q->clock ? M_LOOP : &m.queue[q - m.queue];

	if (q->clock && !root->runner->open)
		root = m_queue_of(m.clock, SCHED_FIXED);
	return root->runner->open ? root : NULL;
}

/* A pass that was recovered meanwhile stays broken. */
static void close_pass(struct m_runner *r)
{
	bool early = !r->stopped;

	r->open = false;
	if (!r->busy)
		return;
	m_end_pass(r);
	r->leftovers = early;
}

void m_end_taking(const struct m_queue *q)
{
	const struct m_queue *root = open_pass(q);

	if (root)
		close_pass(root->runner);
	if (q->clock)
		m_add_later_time();
}

static struct m_call go_on(struct m_queue *top, enum m_work work, int64_t now)
{
	struct m_call call = {
		.top = top, .pass = open_pass(top), .work = work, .time = now, .takes = true
	};

	if (!call.pass)
		return call;
	call.pass->runner->open = false;
	if (!call.pass->runner->inherited)
		call.work = NO_WORK;
	return call;
}

struct m_call m_queue_take(struct m_queue *q, int64_t now)
{
	int error = m_tick_refusal(q, now);

	if (error)
		return returning(error);
	if (now > q->ticked && !q->runner->inherited)
		m_end_taking(q);
	return go_on(q, TICK, now);
}

struct m_call m_loop_take(enum sched_phase phase)
{
	enum m_work work = phase == SCHED_FIXED ? FIXED_PASS : UPDATE_PASS;

	if (m_loop_busy())
		return returning(-EBUSY);
	if (work != m.loop.taken)
		m_end_taking(M_LOOP);
	m.loop.taken = work;
	return go_on(M_LOOP, work, 0);
}

struct m_node *m_take_next(struct m_call *call)
{
	struct m_node *n = m_next(call);

	if (n) {
		call->pass->runner->open = true;
		call->pass->runner->inherited = call->work != NO_WORK;
	}
	return n;
}
