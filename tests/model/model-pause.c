/* The model: all that freezes a node.  A stun is the node of sched_owner_pause_for(). */
#include "model.h"

bool m_owner_holds(const struct m_node *n)
{
	return n->owner && (n->owner->pauses || (n->owner->stuns && !n->stuns));
}

bool m_is_paused(const struct m_node *n)
{
	return n->own_pause || m_owner_holds(n);
}

/* A stopped clock stops a wait for a time by itself.  These would run on it all the same. */
static bool waits_for_clock(const struct m_node *n)
{
	return n->woken || (n->by_ticks && !n->each_tick);
}

bool m_must_freeze(const struct m_node *n)
{
	return m_is_paused(n) || (waits_for_clock(n) && m_is_stopped(n->queue));
}

void m_match_pauses(struct m_node *n)
{
	if (n->pending)
		m_change_wait(n, m_left(n));
}

/* A woken node that is due stays so until a pass comes to it. */
void m_match_clocks(void)
{
	EACH_NODE(n)
		if (waits_for_clock(n) && (n->by_ticks || n->frozen))
			m_match_pauses(n);
}

static void match_owned(const struct m_owner *o)
{
	EACH_NODE(n)
		if (n->owner == o)
			m_match_pauses(n);
}

int m_pause(struct m_node *n, bool paused)
{
	n->own_pause = paused && n->pending;
	m_match_pauses(n);
	return 0;
}

int m_owner_pause(struct m_owner *o, bool more)
{
	bool was_paused = o->pauses;

	o->pauses = more ? o->pauses + 1 : o->pauses - was_paused;
	if (was_paused != (o->pauses > 0))
		match_owned(o);
	return 0;
}

static void begin_stun(struct m_node *n)
{
	n->stuns = n->owner->was_stunned = true;
	if (n->owner->stuns++)
		m_match_pauses(n);
	else
		match_owned(n->owner);
}

/* As if the node had thawed when the stun fell due.  A wait that began later gains nothing. */
static void thaw_as_of(struct m_node *n, const struct m_node *stun)
{
	int64_t then = m_time_when(n->queue, stun->queue, stun->due);
	int64_t gain =
		not_negative(m_now(n->queue) - (n->has_run ? then : most(then, n->frozen_at)));

	n->due = shifted(n->due, -gain);
	m_start_wait(n, n->queue, shifted(n->end, -gain));
}

void m_end_stun(struct m_node *stun, bool fell_due)
{
	struct m_owner *o = stun->owner;

	stun->stuns = false;
	if (--o->stuns || o->pauses)
		return;
	EACH_NODE(n) {
		if (!n->pending || n->owner != o || n == stun)
			continue;
		if (fell_due && !n->by_ticks && !m_must_freeze(n))
			thaw_as_of(n, stun);
		else
			m_match_pauses(n);
	}
}

/* A stun goes on to pause its new owner. */
int m_set_owner(struct m_node *n, struct m_owner *o)
{
	bool stuns = n->stuns;

	if (stuns && o == n->owner)
		return 0;
	if (stuns)
		m_end_stun(n, false);
	n->owner = o;
	if (stuns && o)
		begin_stun(n);
	m_match_pauses(n);
	return 0;
}

int m_pause_for(struct m_owner *o, struct m_node *n, struct m_queue *q, int64_t delay)
{
	int error = delay == BAD ? -EINVAL : m_refusal(n, q, true);

	if (error)
		return error;
	if (n->pending && (n->queue != q || n->by_ticks || n->period))
		return -EINVAL;
	m_set_owner(n, o);
	m_after_if(n, q, delay, true);
	if (!n->stuns)
		begin_stun(n);
	return 0;
}
