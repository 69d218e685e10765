/* The model: which node runs next, in a pass or at once. */
#include "model.h"

#include <string.h>

struct model m;

void m_queue_init(struct m_queue *q, int64_t start)
{
	*q = (struct m_queue){ .runner = &m.runner[q - m.queue], .ticked = start, .now = start };
	*q->runner =
		(struct m_runner){ .chain_limit = SCHED_CHAIN_DEFAULT, .root[GAME].until = start };
}

void m_init(int nodes, int clocks)
{
	memset(&m, 0, offsetof(struct model, node));
	m.nodes = nodes;
	m.clocks = clocks;
	m.queues = ALONE + 2 * clocks;
	m.loop.step = SCHED_SECOND / 60;
	m.loop.cap = SCHED_SECOND / 4;
	m.runner[ALONE].chain_limit = m.runner[ALONE + 1].chain_limit = SCHED_CHAIN_DEFAULT;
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
	if (!best->node || key < best->key || (key == best->key && m_wins_tie(n, best->node)))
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
	return q->clock ? m_clock_at(q->clock, m.loop.pass_at) : q->ticked;
}

void m_count_passes(const struct m_runner *r, int64_t passes)
{
	for (struct m_runner *other = m.runner; other < m.runner + RUNNERS && passes; other++)
		if (other == r || (r >= m.runner + ALONE && other >= m.runner + ALONE))
			other->root[GAME].restoring = other->root[REAL].restoring = false;
	for (struct m_queue *q = m.queue; q < m.queue + m.queues; q++)
		if (q->runner == r && !(q->clock && m_detached(q->clock)) && !m_stands_still(q))
			q->passes += passes;
}

/* A pass in which game time stood still does not end the stretch that the last one covered. */
void m_cover(const struct m_queue *top)
{
	for (int id = 0; id < (top->clock ? ROOTS : 1); id++) {
		struct m_root *root = &top->runner->root[id];
		int64_t now = top->clock ? m.loop.now[id] : top->ticked;

		if (now != root->until || !top->clock || id == REAL || top->runner->leftovers)
			root->since = root->until;
		root->until = now;
	}
	if (top->clock)
		m.loop.last_phase = top->phase;
}

void m_begin_pass(struct m_call *call, struct m_queue *root)
{
	struct m_runner *r = root->runner;

	call->pass = root;
	if (root->clock)
		memcpy(m.loop.pass_at, m.loop.now, sizeof(m.loop.pass_at));
	m_count_passes(r, 1);
	m_cover(root);
	r->busy = true;
	for (int id = 0; id < ROOTS; id++) {
		r->root[id].overrun = false;
		r->root[id].spent = 0;
		r->root[id].front = BAD;
	}
}

void m_end_pass(struct m_runner *r)
{
	EACH_NODE(n)
		if (n->aside && n->queue->runner == r)
			n->aside = false;
	r->busy = r->broken = r->stopped = r->leftovers = false;
}

int m_stop(const struct m_queue *q)
{
	if (q->clock && m_detached(q->clock))
		return -EINVAL;
	if (!q->runner->busy)
		return -ENOENT;
	q->runner->stopped = true;
	return 0;
}

/* Real before game, and ticks before times.  But first comes what the last pass left. */
static struct m_node *pick(const struct m_queue *top, bool only_leftovers)
{
	struct m_runner *r = top->runner;
	struct m_offer offer[ROOTS][2];

	if (r->stopped || (top->clock && m.loop.disabled))
		return NULL;
	m_offers(top, offer);
	for (int id = REAL; id >= GAME; id--) {
		const struct m_offer *timed = &offer[id][false], *tick = &offer[id][true];
		bool by_ticks = tick->node && tick->key <= (only_leftovers ? -1 : 0);
		wide by = top->clock ? m.loop.pass_at[id] : top->ticked;

		if (only_leftovers)
			by = least(by, r->root[id].since);
		if (!by_ticks && (r->root[id].overrun || !timed->node || timed->key > by))
			continue;
		r->running.root = id;
		r->running.by_ticks = by_ticks;
		r->running.due = (int64_t)timed->key;
		return by_ticks ? tick->node : timed->node;
	}
	return only_leftovers ? pick(top, false) : NULL;
}

/* Its clock, its root's budget or the limit on chains may keep back a node that is due. */
static bool may_run(struct m_node *n)
{
	struct m_runner *r = n->queue->runner;
	struct m_root *root = m_root_of(n->queue);

	m_match_pauses(n);
	if (n->frozen)
		return false;
	n->woken = false;
	if (r->budget && root->spent >= r->budget) {
		r->stats.overruns += !r->root[GAME].overrun && !r->root[REAL].overrun;
		root->overrun = true;
		return false;
	}
	if (n->depth && (size_t)n->depth >= r->chain_limit) {
		n->aside = true;
		n->depth = 0;
		r->stats.cuts++;
		return false;
	}
	return true;
}

static void take_tick_node(struct m_node *n)
{
	n->end = n->each_tick ? n->queue->passes + 1 : pass_time(n->queue);
	if (!n->each_tick)
		m_leave(n);
}

/* Counts a run.  Returns whether there are more to come. */
static bool goes_on(struct m_node *n)
{
	if (m_runs_left(n) == SCHED_RUNS_UNLIMITED)
		return true;
	return n->period && --n->runs;
}

/* With no cap, a repeater has so many runs in one pass, and the rest in the next. */
static void count_in_a_row(struct m_node *n, int64_t now)
{
	n->in_a_row = m_is_due(n, now) ? n->in_a_row + 1 : 0;
	if (n->in_a_row < SCHED_CATCH_UP_CAP)
		return;
	n->in_a_row = n->depth = 0;
	n->aside = true;
	m.held_back++;
}

static void take_timed_node(struct m_node *n)
{
	struct m_runner *r = n->queue->runner;
	struct m_root *root = m_root_of(n->queue);
	int64_t now = pass_time(n->queue);

	r->running.depth = n->depth;
	root->front = clamp(most(root->front, r->running.due));
	n->late = clamp((wide)now - n->end);
	n->due = n->end;
	n->has_run = n->in_step = true;
	if (!goes_on(n)) {
		m_leave(n);
		return;
	}
	if (m_policy(n) == SCHED_LATE_RESTART)
		n->end = clamp((wide)now + n->period);
	else
		n->end = clamp(n->end + (m_missed(n, (wide)now - n->end) + 1) * n->period);
	if (n->period == NEVER)
		n->end = NEVER;
	n->span = n->period;
	n->seq = root->seq++;
	if (!n->cap)
		count_in_a_row(n, now);
}

/* Tests the owner, and counts the run.  Returns whether the driver is to hear of the node. */
static bool start_run(struct m_call *call, struct m_node *n)
{
	struct m_queue *q = n->queue;
	struct sched_stats *stats = &q->runner->stats;

	if (n->stuns && !n->pending)
		m_end_stun(n, m_has_past(n) && n->due != NEVER);
	call->fails = n->owner && n->owner->fails;
	if (n->owner && n->owner->dead && !call->fails) {
		m_cancel(n);
		stats->skips++;
		return false;
	}
	call->result++;
	m_root_of(q)->spent += call->pass && !n->by_ticks;
	stats->runs++;
	if (call->fails)
		return true;
	stats->worst_late = clamp(most(stats->worst_late, n->late));
	m_trace(q, SCHED_EVENT_RUN, n);
	return !n->silent || call->takes;
}

struct m_node *m_next_in_pass(struct m_call *call)
{
	struct m_runner *r = call->pass->runner;
	struct m_node *n;

	if (!r->busy && !r->broken)
		return NULL;
	r->busy = true;
	r->broken = false;
	while ((n = pick(call->pass, r->leftovers))) {
		if (!n->by_ticks && !may_run(n))
			continue;
		(n->by_ticks ? take_tick_node : take_timed_node)(n);
		if (start_run(call, n))
			break;
	}
	return n;
}

static struct m_call start_at_once(struct m_node *n)
{
	struct m_call call = { 0 };

	n->late = 0;
	if (!start_run(&call, n))
		return call;
	call.immediate = n;
	call.nests = n->queue->runner;
	call.nests->immediate++;
	return call;
}

struct m_call m_node_run(struct m_node *n)
{
	int error = n->pending ? m_refusal(n, n->queue, false) : -ENOENT;

	if (error)
		return returning(error);
	if (n->queue->runner->immediate >= 100)
		return returning(-ELOOP);
	if (goes_on(n))
		return start_at_once(n);
	if (!m_is_due(n, m_now(n->queue)))
		n->end = m_now(n->queue);
	n->due = n->end;
	n->has_run = true;
	m_leave(n);
	return start_at_once(n);
}

static struct m_call run_at_once(struct m_node *n, struct m_queue *q)
{
	int error;

	if (m_owner_holds(n))
		return returning(m_after(n, q, 0));
	error = m_refusal(n, q, false);
	if (error)
		return returning(error);
	if (m.runner[ALONE].immediate + m.runner[ALONE + 1].immediate >= 100)
		return returning(-ELOOP);
	m_cancel(n);
	n->queue = q;
	n->queue_gone = n->wall = n->end_is_open = false;
	n->due = n->end = m_now(q);
	n->period = 0;
	n->by_ticks = false;
	n->has_run = true;
	return start_at_once(n);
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
