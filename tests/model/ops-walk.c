/* Steps that walk over pending nodes. */
#include "driver.h"

struct walk {
	const struct m_queue *only; /* NULL in a walk of the loop */
	const struct step *step;
	struct m_node last; /* as it was when visited */
	bool entered[MAX_QUEUES];
	size_t visits, stop_at;
	bool cancels;
	bool fails; /* stops by longjmp() */
};

static jmp_buf out_of_walk;

/* A visitor that ends a stun thaws other nodes, but does not change the order of their queue. */
static struct m_node as_entered[MAX_NODES];

/* Siblings may come in any order, so a queue is judged by those that it must not follow. */
static void enter_queue(struct walk *walk, const struct m_queue *q)
{
	for (const struct m_queue *old = m.queue; old < m.queue + m.queues; old++) {
		bool too_late;

		if (!walk->entered[old - m.queue])
			continue;
		if (old->clock == q->clock)
			too_late = old->phase == SCHED_UPDATE || q->phase == SCHED_FIXED;
		else
			too_late = m_under(old->clock, q->clock) ||
				   (m_under(old->clock, &m.clock[GAME]) &&
				    m_under(q->clock, &m.clock[REAL]));
		agree("a walk reaches a queue too late", too_late, false);
	}
	walk->entered[q - m.queue] = true;
	EACH_NODE(n)
		if (n->queue == q)
			as_entered[n - m.node] = *n;
}

static int visited(struct walk *walk)
{
	if (++walk->visits != walk->stop_at)
		return 0;
	if (walk->fails)
		longjmp(out_of_walk, 1);
	return 7;
}

static int visit(struct sched_node *node, void *context)
{
	struct walk *walk = context;
	struct step s = { .node = (int)id_of(node) };
	const struct m_node *n = M_NODE(&s);

	agree("a walk visits a node that it should",
	      n->pending && (walk->only ? n->queue == walk->only : n->queue->clock != NULL), true);
	if (n->queue == walk->last.queue)
		agree("a walk keeps the order", m_walks_before(&walk->last, &as_entered[s.node]),
		      true);
	else
		enter_queue(walk, n->queue);
	walk->last = as_entered[s.node];
	if (walk->cancels && walk->visits % 3 != 1)
		do_free_node(&s);
	return visited(walk);
}

static int visit_owned(struct sched_node *node, void *context)
{
	static void (*const edits[])(const struct step *) = {
		do_ask_node, do_free_node, do_pause,	 do_resume,  do_after,
		do_duration, do_stretch,   do_set_queue, do_priority
	};
	struct walk *walk = context;
	struct step s = *walk->step;

	s.node = (int)id_of(node);
	agree("an owner's walk visits each of its nodes once", M_NODE(&s)->marked, true);
	M_NODE(&s)->marked = false;
	edits[((size_t)s.other + walk->visits) % (sizeof(edits) / sizeof(edits[0]))](&s);
	return visited(walk);
}

static int walk_queues(struct walk *walk)
{
	if (walk->only)
		return sched_queue_walk(QUEUE(walk->step), visit, walk);
	return sched_loop_walk(w.loop, visit, walk);
}

static int walk_owner(struct walk *walk)
{
	return sched_owner_walk(OWNER(walk->step), visit_owned, walk);
}

static int try_walk(int (*start)(struct walk *), struct walk *walk)
{
	if (!setjmp(out_of_walk))
		return start(walk);
	recover(target_of(walk->only));
	return 7;
}

static void compare_walk(int (*start)(struct walk *), struct walk *walk, size_t count)
{
	const struct step *s = walk->step;
	bool stops;

	walk->stop_at = s->other % 3 ? 0 : (size_t)s->x;
	walk->fails = s->other % 5 < 2;
	stops = walk->stop_at && walk->stop_at <= count;
	SAME(try_walk(start, walk), stops ? 7 : 0);
	agree("visits in a walk", (int64_t)walk->visits, (int64_t)(stops ? walk->stop_at : count));
}

void do_walk(const struct step *s)
{
	struct walk walk = { .only = s->other % 2 ? M_QUEUE(s) : NULL,
			     .step = s,
			     .cancels = s->other % 13 == 12 };

	compare_walk(walk_queues, &walk, walk.only ? m_count(walk.only) : m_loop_count());
}

void do_owner_walk(const struct step *s)
{
	struct walk walk = { .step = s };

	EACH_NODE(n)
		n->marked = n->pending && n->owner == M_OWNER(s);
	compare_walk(walk_owner, &walk, m_owner_count(M_OWNER(s)));
}
