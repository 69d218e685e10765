/* Steps on nodes and owners. */
#include "driver.h"

#include <string.h>

void do_after(const struct step *s)
{
	SAME(sched_node_after(NODE(s), QUEUE(s), s->x), m_after(M_NODE(s), M_QUEUE(s), s->x));
}

/* At x itself, or x before or after the queue's time or the node's last end. */
void do_at(const struct step *s)
{
	wide base = s->other % 3 ? m_now(M_QUEUE(s)) : m_end(M_NODE(s));
	int64_t end = s->other % 5 ? clamp(s->other % 2 ? base + s->x : base - s->x) : s->x;

	SAME(sched_node_at(NODE(s), QUEUE(s), end), m_at(M_NODE(s), M_QUEUE(s), end));
}

/* Mostly the node's own queue, since any other is refused. */
static long usual_queue(const struct step *s)
{
	return M_NODE(s)->pending && s->other % 8 ? M_NODE(s)->queue - m.queue : s->queue;
}

void do_if_earlier(const struct step *s)
{
	long q = usual_queue(s);

	SAME(sched_node_after_if_earlier(NODE(s), queue_at(q), s->x),
	     m_after_if(M_NODE(s), &m.queue[q], s->x, false));
}

void do_if_later(const struct step *s)
{
	long q = usual_queue(s);

	SAME(sched_node_after_if_later(NODE(s), queue_at(q), s->x),
	     m_after_if(M_NODE(s), &m.queue[q], s->x, true));
}

void do_pause_for(const struct step *s)
{
	long q = usual_queue(s);

	SAME(sched_owner_pause_for(OWNER(s), NODE(s), queue_at(q), s->x),
	     m_pause_for(M_OWNER(s), M_NODE(s), &m.queue[q], s->x));
}

/* Mostly on the queue of its last wait, from which the new one may follow on. */
void do_cooldown(const struct step *s)
{
	const struct m_queue *own = M_NODE(s)->queue;
	volatile long q = own && s->other % 8 ? own - m.queue : s->queue;

	SAME_RUNS(s, target_of(own), sched_node_cooldown(NODE(s), queue_at(q), s->x),
		  m_cooldown(M_NODE(s), &m.queue[q], s->x));
}

void do_wake(const struct step *s)
{
	SAME(sched_node_wake(NODE(s)), m_wake(M_NODE(s)));
}

/* A node with no callback never repeats without end: nothing could stop it in a long frame. */
void do_every(const struct step *s)
{
	if (!M_NODE(s)->silent)
		SAME(sched_node_every(NODE(s), QUEUE(s), s->x, s->y),
		     m_every(M_NODE(s), M_QUEUE(s), s->x, s->y, SCHED_RUNS_UNLIMITED));
}

void do_repeat(const struct step *s)
{
	uint32_t runs = s->other % 40 || M_NODE(s)->silent
				? (uint32_t)s->other % 7
				: UINT32_MAX - (uint32_t)s->other / 40 % 2;

	SAME(sched_node_every_n(NODE(s), QUEUE(s), s->x, s->y, runs),
	     m_every(M_NODE(s), M_QUEUE(s), s->x, s->y, runs));
}

void do_each_tick(const struct step *s)
{
	if (!M_NODE(s)->silent)
		SAME(sched_node_each_tick(NODE(s), QUEUE(s)),
		     m_after_ticks(M_NODE(s), M_QUEUE(s), 1, true));
}

void do_next_tick(const struct step *s)
{
	SAME(sched_node_next_tick(NODE(s), QUEUE(s)),
	     m_after_ticks(M_NODE(s), M_QUEUE(s), 1, false));
}

/* Where a queue's count of passes starts is left open, and with it where a sum saturates. */
void do_after_ticks(const struct step *s)
{
	int64_t ticks = s->x > NEVER / 2 ? NEVER : s->x;

	SAME(sched_node_after_ticks(NODE(s), QUEUE(s), ticks),
	     m_after_ticks(M_NODE(s), M_QUEUE(s), ticks, false));
}

void do_remaining(const struct step *s)
{
	SAME(sched_node_set_remaining(NODE(s), s->x), m_set_remaining(M_NODE(s), s->x));
}

void do_policy(const struct step *s)
{
	enum sched_late_policy policy = (enum sched_late_policy)(s->other % 4);
	bool valid = policy <= SCHED_LATE_RESTART;

	SAME(sched_node_set_late_policy(NODE(s), policy), valid ? 0 : -EINVAL);
	if (!valid)
		return;
	M_NODE(s)->has_policy = true;
	M_NODE(s)->policy = policy;
}

void do_catch_up_cap(const struct step *s)
{
	uint32_t cap = (uint32_t)s->x;

	SAME(sched_node_set_catch_up_cap(NODE(s), cap), cap ? 0 : -EINVAL);
	if (cap)
		M_NODE(s)->cap = cap;
}

void do_cancel(const struct step *s)
{
	SAME(sched_node_cancel(NODE(s)), m_cancel(M_NODE(s)));
}

void do_pause(const struct step *s)
{
	SAME(sched_node_pause(NODE(s)), m_pause(M_NODE(s), true));
}

void do_resume(const struct step *s)
{
	SAME(sched_node_resume(NODE(s)), m_pause(M_NODE(s), false));
}

void do_free_node(const struct step *s)
{
	bool silent = s->other % 6 == 5;

	do_cancel(s);
	free_node(NODE(s));
	make_node(s->node, silent);
	m_node_init(M_NODE(s), silent);
}

void do_move_node(const struct step *s)
{
	struct sched_node *from = NODE(s), *to = raw_node(s->node);

	if (s->other % 2)
		memcpy(to, from, sizeof(*to));
	SAME(sched_node_move(from, from), 0);
	SAME(sched_node_move(to, from), 0);
	SAME(sched_node_pending(from), false);
	SAME(sched_node_owner(from) == sched_node_owner(to), true);
	free_node(from);
	NODE(s) = to;
}

/* Nothing that is done to a copy may reach the original, which the model leaves alone. */
void do_byte_copy(const struct step *s)
{
	struct sched_node *copy;

	if (!M_NODE(s)->pending || s->x == BAD)
		return;
	copy = memcpy(raw_node(s->node), NODE(s), sizeof(*copy));
	SAME(sched_node_pending(copy), false);
	SAME(sched_node_cancel(copy), false);
	SAME(sched_node_after(copy, QUEUE(s), s->x), -EFAULT);
	SAME(sched_node_at(copy, QUEUE(s), s->x), -EFAULT);
	SAME(sched_node_each_tick(copy, QUEUE(s)), -EFAULT);
	SAME(sched_node_set_remaining(copy, s->x), -EFAULT);
	SAME(sched_node_set_duration(copy, s->x), -EFAULT);
	SAME(sched_node_stretch(copy, 2), -EFAULT);
	SAME(sched_node_set_period(copy, 1), -EFAULT);
	SAME(sched_node_set_runs_left(copy, 1), -EFAULT);
	SAME(sched_node_set_queue(copy, QUEUE(s)), -EFAULT);
	SAME(sched_node_set_priority(copy, 1), -EFAULT);
	SAME(sched_node_set_fn(copy, NULL, NULL), -EFAULT);
	SAME(sched_node_then(copy, s->x), -EFAULT);
	SAME(sched_node_run(copy), -EFAULT);
	SAME(sched_node_wake(copy), -EFAULT);
	SAME(sched_node_cooldown(copy, QUEUE(s), 1), -EFAULT);
	SAME(sched_owner_pause_for(OWNER(s), copy, QUEUE(s), s->x), -EFAULT);
	SAME(sched_node_remaining_on(copy, CLOCK(s)), BAD);
	SAME(sched_node_pause(copy), -EFAULT);
	SAME(sched_node_resume(copy), -EFAULT);
	SAME(sched_node_set_owner(copy, OWNER(s)), -EFAULT);
	SAME(sched_schedule(w.loop, copy, 0), -EFAULT);
	free_node(copy);
}

void do_set_owner(const struct step *s)
{
	bool bind = s->other % 5;

	SAME(sched_node_set_owner(NODE(s), bind ? OWNER(s) : NULL),
	     m_set_owner(M_NODE(s), bind ? M_OWNER(s) : NULL));
}

void do_owner_after(const struct step *s)
{
	struct m_node *n = M_NODE(s);
	int error = s->x == BAD ? -EINVAL : m_refusal(n, M_QUEUE(s), true);

	if (!error) {
		m_set_owner(n, M_OWNER(s));
		m_after(n, M_QUEUE(s), s->x);
	}
	SAME(sched_owner_after(OWNER(s), NODE(s), QUEUE(s), s->x), error);
}

void do_owner_cancel(const struct step *s)
{
	SAME(sched_owner_cancel(OWNER(s)), m_owner_cancel(M_OWNER(s)));
}

void do_owner_pause(const struct step *s)
{
	SAME(sched_owner_pause(OWNER(s)), m_owner_pause(M_OWNER(s), true));
}

void do_owner_resume(const struct step *s)
{
	SAME(sched_owner_resume(OWNER(s)), m_owner_pause(M_OWNER(s), false));
}

void do_owner_dies(const struct step *s)
{
	M_OWNER(s)->dead = M_OWNER(s) != m.owner && !M_OWNER(s)->dead;
	do_ask_owner(s);
}

/* Idle nodes are listed nowhere, so they still point at the owner's old storage. */
static void rebind_idle_nodes(const struct step *s, bool keep)
{
	EACH_NODE(n)
		if (n->owner == M_OWNER(s) && !n->pending)
			SAME(sched_node_set_owner(w.node[n - m.node], keep ? OWNER(s) : NULL),
			     m_set_owner(n, keep ? n->owner : NULL));
}

void do_free_owner(const struct step *s)
{
	do_owner_cancel(s);
	free_owner(OWNER(s));
	make_owner(s->other % OWNERS);
	*M_OWNER(s) = (struct m_owner){ 0 };
	rebind_idle_nodes(s, false);
}

void do_move_owner(const struct step *s)
{
	struct sched_owner *from = OWNER(s), *to = raw_owner(s->other % OWNERS);

	if (s->node % 2)
		memcpy(to, from, sizeof(*to));
	SAME(sched_owner_move(to, from), 0);
	SAME(sched_owner_count(from), 0);
	SAME(sched_owner_paused(from), false);
	free_owner(from);
	OWNER(s) = to;
	rebind_idle_nodes(s, true);
}
