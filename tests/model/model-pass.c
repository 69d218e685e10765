/* The model: which node runs next, and how passes make up a frame. */
#include "model.h"

#include <string.h>

struct model m;

void m_queue_init(struct m_queue *q, int64_t start)
{
	*q = (struct m_queue){ .runner = &m.runner[q - m.queue], .ticked = start, .now = start };
	*q->runner = (struct m_runner){ 0 };
}

void m_init(int nodes, int clocks)
{
	memset(&m, 0, offsetof(struct model, node));
	m.nodes = nodes;
	m.clocks = clocks;
	m.queues = ALONE + 2 * clocks;
	m.loop.step = SCHED_SECOND / 60;
	m.loop.cap = SCHED_SECOND / 4;
	for (int i = 0; i < ALONE; i++)
		m_queue_init(&m.queue[i], 0);
	for (int i = 0; i < 2 * clocks; i++)
		m.queue[ALONE + i] =
			(struct m_queue){ .runner = &m.runner[ALONE + i % 2],
					  .clock = &m.clock[i / 2],
					  .phase = i % 2 ? SCHED_FIXED : SCHED_UPDATE };
	for (int i = 0; i < ROOTS; i++)
		m.clock[i].pace =
			(struct m_pace){ .rate = { .num = 1, .den = 1 }, .num = 1, .den = 1 };
}

static void consider(struct m_offer *best, struct m_node *n, wide key)
{
	if (!best->node || key < best->key || (key == best->key && n->seq < best->node->seq))
		*best = (struct m_offer){ n, key };
}

/* Each clock under a queue offers it one timed node and one tick node. */
static void gather(const struct m_queue *q, struct m_offer best[][2])
{
	struct m_offer *own = best[q - m.queue];

	EACH_NESTED(c) {
		const struct m_queue *child = m_queue_of(c, q->phase);
		const struct m_offer *offer = best[child - m.queue];

		if (!q->clock || c->parent != q->clock || m_stands_still(child))
			continue;
		gather(child, best);
		if (offer[false].node)
			consider(&own[false], offer[false].node,
				 m_to_parent(c, (int64_t)offer[false].key));
		if (offer[true].node)
			consider(&own[true], offer[true].node, offer[true].key);
	}
}

/* Fills offer[root][by_ticks].  A tick node's key is the number of passes until it is due. */
void m_offers(const struct m_queue *root, struct m_offer offer[ROOTS][2])
{
	struct m_offer best[MAX_QUEUES][2];

	memset(best, 0, sizeof(best[0]) * (size_t)m.queues);
	EACH_NODE(n)
		if (n->pending && !n->frozen && !n->aside && n->end != NEVER &&
		    n->queue->runner == root->runner)
			consider(&best[n->queue - m.queue][n->by_ticks], n,
				 n->by_ticks ? (wide)n->end - n->queue->passes : n->end);
	memset(offer, 0, sizeof(best[0]) * ROOTS);
	for (int i = 0; i < (root->clock ? ROOTS : 1); i++) {
		const struct m_queue *q = root->clock ? m_queue_of(&m.clock[i], root->phase) : root;

		gather(q, best);
		memcpy(offer[i], best[q - m.queue], sizeof(best[0]));
		if (offer[i][false].key == NEVER)
			offer[i][false].node = NULL;
	}
}

static int64_t pass_time(const struct m_queue *q)
{
	return q->clock ? m_clock_at(q->clock, m.pass_at) : q->ticked;
}

static void count_passes(const struct m_runner *r, int64_t passes)
{
	for (struct m_queue *q = m.queue; q < m.queue + m.queues; q++)
		if (q->runner == r && !(q->clock && m_detached(q->clock)) && !m_stands_still(q))
			q->passes += passes;
}

static void begin_pass(struct m_call *call, struct m_queue *root)
{
	struct m_runner *r = root->runner;

	call->pass = root;
	if (root->clock)
		memcpy(m.pass_at, m.loop.now, sizeof(m.pass_at));
	count_passes(r, 1);
	r->busy = true;
	r->overrun = false;
	r->spent = 0;
	r->front[GAME] = r->front[REAL] = BAD;
}

static void end_pass(struct m_call *call)
{
	struct m_runner *r = call->pass->runner;

	EACH_NODE(n)
		if (n->aside && n->queue->runner == r)
			n->aside = false;
	r->busy = false;
	call->pass = NULL;
}

/* The first node that is due and within the budget. */
static struct m_node *pick(const struct m_queue *top)
{
	struct m_runner *r = top->runner;
	struct m_offer offer[ROOTS][2];

	if (top->clock && m.loop.disabled)
		return NULL;
	m_offers(top, offer);
	for (int root = REAL; root >= GAME; root--) {
		const struct m_offer *timed = &offer[root][false], *tick = &offer[root][true];

		r->running.root = root;
		r->running.by_ticks = tick->node && tick->key <= 0;
		if (r->running.by_ticks)
			return tick->node;
		if (r->overrun || !timed->node ||
		    timed->key > (top->clock ? m.pass_at[root] : top->ticked))
			continue;
		if (!r->budget || r->spent < r->budget) {
			r->running.due = (int64_t)timed->key;
			return timed->node;
		}
		r->overrun = true;
		r->stats.overruns++;
	}
	return NULL;
}

static void take_tick_node(struct m_node *n)
{
	n->end = n->each_tick ? n->queue->passes + 1 : pass_time(n->queue);
	if (!n->each_tick)
		m_leave(n);
}

static void take_timed_node(struct m_node *n)
{
	struct m_runner *r = n->queue->runner;
	int64_t now = pass_time(n->queue);

	r->running.depth = n->depth;
	r->front[r->running.root] = clamp(most(r->front[r->running.root], r->running.due));
	n->late = clamp((wide)now - n->end);
	if (!n->period || n->runs == 1) {
		m_leave(n);
		return;
	}
	if (n->runs)
		n->runs--;
	if (n->policy == SCHED_LATE_RESTART)
		n->end = clamp((wide)now + n->period);
	else
		n->end = clamp(n->end + (m_missed(n, (wide)now - n->end) + 1) * n->period);
	if (n->period == NEVER)
		n->end = NEVER;
	n->span = n->period;
	n->seq = r->seq++;
}

/* Counts a run and returns true, unless the node's owner is dead. */
static bool start_run(struct m_node *n, struct m_queue *q)
{
	struct sched_stats *stats = &q->runner->stats;

	if (n->owner && n->owner->dead) {
		m_cancel(n);
		stats->skips++;
		return false;
	}
	stats->runs++;
	stats->worst_late = clamp(most(stats->worst_late, n->late));
	m_trace(q, SCHED_EVENT_RUN, n);
	return true;
}

static struct m_node *next_in_pass(struct m_call *call)
{
	struct m_runner *r = call->pass->runner;
	struct m_node *n;

	while ((n = pick(call->pass))) {
		if (!n->by_ticks && n->depth >= 100) {
			n->aside = true;
			n->depth = 0;
			r->stats.cuts++;
			continue;
		}
		(n->by_ticks ? take_tick_node : take_timed_node)(n);
		if (!start_run(n, n->queue))
			continue;
		r->spent += !n->by_ticks;
		call->result++;
		if (!n->silent)
			break;
	}
	return n;
}

static void take_steps(int64_t steps)
{
	m.loop.stepped += steps * m.loop.step;
	m.loop.now[GAME] = clamp(most(m.loop.now[GAME], m.loop.stepped));
}

static bool quiet_for(struct m_offer offer[ROOTS][2], int64_t steps)
{
	wide then[ROOTS] = { most(m.loop.now[GAME], m.loop.stepped + (wide)steps * m.loop.step),
			     m.loop.now[REAL] };

	for (int root = 0; root < ROOTS && !m.loop.disabled; root++)
		if ((offer[root][true].node && offer[root][true].key <= steps) ||
		    (offer[root][false].node && offer[root][false].key <= then[root]))
			return false;
	return true;
}

/* The model's one short cut: a frame may span 10^14 steps.  Short frames go step by step. */
static void leap_over_quiet_steps(void)
{
	int64_t steps = (m_frame_time() - m.loop.stepped) / m.loop.step;
	struct m_offer offer[ROOTS][2];

	if (steps < 16)
		return;
	m_offers(m_queue_of(m.clock, SCHED_FIXED), offer);
	while (steps && !quiet_for(offer, steps))
		steps /= 2;
	take_steps(steps);
	count_passes(&m.runner[ALONE + SCHED_FIXED], steps);
}

bool m_step_due(void)
{
	return !m.sourced && m_frame_time() - m.loop.stepped >= m.loop.step;
}

static bool begin_next_pass(struct m_call *call)
{
	if (call->steps)
		leap_over_quiet_steps();
	if (call->steps && m_step_due()) {
		take_steps(1);
		begin_pass(call, m_queue_of(m.clock, SCHED_FIXED));
	} else if (call->update) {
		call->steps = call->update = false;
		m.loop.now[GAME] = m_frame_time();
		begin_pass(call, m_queue_of(m.clock, SCHED_UPDATE));
	}
	return call->pass;
}

struct m_node *m_next(struct m_call *call)
{
	struct m_node *n = call->immediate;

	call->immediate = NULL;
	while (!n && (call->pass || begin_next_pass(call))) {
		n = next_in_pass(call);
		if (!n)
			end_pass(call);
	}
	return n;
}

static struct m_call returning(long result)
{
	return (struct m_call){ .result = result };
}

struct m_call m_tick(struct m_queue *q, int64_t now)
{
	struct m_call call = { 0 };

	if (q->clock || now == BAD)
		return returning(-EINVAL);
	if (m_busy(q))
		return returning(-EBUSY);
	if (now < q->ticked)
		return returning(-ERANGE);
	q->ticked = now;
	q->now = clamp(most(q->now, now));
	begin_pass(&call, q);
	return call;
}

int m_advance(int64_t elapsed)
{
	struct m_loop *loop = &m.loop;

	if (elapsed == BAD)
		return -EINVAL;
	if (m_loop_busy())
		return -EBUSY;
	if (elapsed < 0)
		return -ERANGE;
	loop->now[REAL] = clamp((wide)loop->now[REAL] + elapsed);
	if (!m.sourced) {
		loop->input = clamp(loop->input + least(elapsed, loop->cap));
		loop->lost = clamp(loop->lost + most((wide)elapsed - loop->cap, 0));
	}
	return 0;
}

struct m_call m_frame(int64_t elapsed)
{
	int error = m.sourced ? -EINVAL : m_advance(elapsed);

	return (struct m_call){ .result = error, .steps = !error, .update = !error };
}

struct m_call m_run(enum sched_phase phase)
{
	struct m_call call = { .update = phase == SCHED_UPDATE };

	if (m_loop_busy())
		return returning(-EBUSY);
	if (call.update)
		return call;
	if (m_step_due())
		take_steps(1);
	else if (!m.clock[GAME].pace.rate.num)
		return call;
	begin_pass(&call, m_queue_of(m.clock, SCHED_FIXED));
	return call;
}

struct m_call m_single_step(void)
{
	struct m_rate *rate = &m.clock[GAME].pace.rate;

	if (m.sourced || m_loop_busy())
		return returning(m.sourced ? -EINVAL : -EBUSY);
	rate->local_at = clamp((wide)rate->local_at + m.loop.step);
	return (struct m_call){ .steps = true, .update = true };
}

static struct m_call run_at_once(struct m_node *n, struct m_queue *q)
{
	int error;

	if (n->owner && n->owner->pauses)
		return returning(m_after(n, q, 0));
	error = m_refusal(n, q, false);
	if (error)
		return returning(error);
	if (m.immediate >= 100)
		return returning(-ELOOP);
	m_cancel(n);
	n->queue = q;
	n->queue_gone = false;
	n->end = m_now(q);
	n->period = n->late = 0;
	if (!start_run(n, q))
		return returning(0);
	return (struct m_call){ .result = 1, .immediate = n->silent ? NULL : n };
}

struct m_call m_schedule(struct m_node *n, enum sched_phase phase, double seconds)
{
	struct m_queue *q = m_queue_of(&m.clock[GAME], phase);

	if (seconds > 0)
		return returning(m_after(n, q, m_from_seconds(seconds)));
	if (seconds == -1)
		return returning(m_after_ticks(n, q, 1, true));
	return seconds == 0 ? run_at_once(n, q) : returning(-EINVAL);
}

void m_loop_reads(int64_t reading)
{
	m.loop.input = clamp(most(m.loop.input, reading));
	m.loop.now[GAME] = m_frame_time();
}

int m_loop_set_source(bool sourced, int64_t reading)
{
	struct m_rate *rate = &m.clock[GAME].pace.rate;

	if (m_loop_busy())
		return -EBUSY;
	if (sourced) {
		m.loop.input = clamp(most(m_frame_time(), reading));
		rate->parent_at = rate->local_at = m.loop.now[GAME] = m.loop.input;
		rate->fraction = 0;
	} else if (m.sourced) {
		m.loop.stepped = m.loop.now[GAME];
	}
	m.sourced = sourced;
	return 0;
}
