/* The model: starting a wait, and changing one that is under way. */
#include "model.h"

#include <stdlib.h>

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
	if (due > r->root[root].front)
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

/* In time or in passes.  Below 0 if the node is overdue. */
int64_t m_left(const struct m_node *n)
{
	if (n->frozen)
		return n->end;
	return shifted(n->end, -(wide)(n->by_ticks ? n->queue->passes : m_now(n->queue)));
}

/* A pause does not count. */
int64_t m_last_due(const struct m_node *n)
{
	return n->frozen ? shifted(n->due, m_now(n->queue)) : n->due;
}

/* Such a node is still owed its beats after a pause. */
static bool loses_no_beat(const struct m_node *n)
{
	return n->period && !n->cap && m_policy(n) == SCHED_LATE_CATCH_UP;
}

/* The node stays as long after its last run as it was. */
void m_start_wait(struct m_node *n, struct m_queue *q, int64_t left)
{
	int64_t due = n->frozen ? n->due : shifted(n->due, -(wide)m_now(n->queue));

	n->queue = q;
	n->woken &= left <= 0 && q->clock;
	n->frozen = m_must_freeze(n);
	n->frozen_at = m_now(q);
	if (n->frozen)
		n->frozen_for = 0;
	n->due = n->frozen ? due : shifted(due, m_now(q));
	if ((n->frozen && !loses_no_beat(n)) || n->by_ticks)
		left = clamp(most(left, n->by_ticks));
	n->end = n->frozen ? left : shifted(left, n->by_ticks ? q->passes : m_now(q));
	m_enter_chain(n);
}

void m_change_wait(struct m_node *n, int64_t left)
{
	const struct m_node was = *n;

	if (left != m_left(n) || n->frozen != m_must_freeze(n))
		m_start_wait(n, n->queue, left);
	if (was.frozen) /* it is still the same wait */
		n->frozen_at = was.frozen_at;
}

/* Keeps what each node has left while its queue's time jumps. */
void m_carry_waits(const struct m_queue *q, wide jump)
{
	EACH_NODE(n) {
		if (!n->pending || n->queue != q || n->by_ticks)
			continue;
		n->frozen_at = shifted(n->frozen_at, jump);
		if (n->frozen)
			continue;
		n->end = shifted(n->end, jump);
		n->due = shifted(n->due, jump);
	}
}

static int by_turn(const void *left, const void *right)
{
	const struct m_node *a = *(struct m_node *const *)left, *b = *(struct m_node *const *)right;

	return (a->seq > b->seq) - (a->seq < b->seq);
}

/* Of the arming order, where they keep the order that they had among themselves. */
void m_send_to_back(struct m_node **nodes, int count)
{
	qsort((void *)nodes, (size_t)count, sizeof(struct m_node *), by_turn);
	for (int i = 0; i < count; i++)
		nodes[i]->seq = m_root_of(nodes[i]->queue)->seq++;
}
