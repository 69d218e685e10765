/* Steps on clocks, and those that empty whole queues. */
#include "driver.h"

#include <string.h>

#define NOWHERE ((struct sched_queue *)4096)

void do_scale(const struct step *s)
{
	SAME(sched_clock_set_scale(CLOCK(s), ratio(s)), m_set_scale(M_CLOCK(s), ratio(s)));
}

void do_clock_pause(const struct step *s)
{
	SAME(sched_clock_pause(CLOCK(s)), m_clock_pause(M_CLOCK(s), true));
}

void do_clock_resume(const struct step *s)
{
	SAME(sched_clock_resume(CLOCK(s)), m_clock_pause(M_CLOCK(s), false));
}

void do_clock_hold(const struct step *s)
{
	SAME(sched_clock_hold(CLOCK(s)), m_clock_hold(M_CLOCK(s), true));
}

void do_clock_release(const struct step *s)
{
	SAME(sched_clock_release(CLOCK(s)), m_clock_hold(M_CLOCK(s), false));
}

void do_set_parent(const struct step *s)
{
	int parent = s->other % m.clocks;

	SAME(sched_clock_set_parent(CLOCK(s), w.clock[parent]),
	     m_set_parent(M_CLOCK(s), &m.clock[parent]));
}

void do_clock_fini(const struct step *s)
{
	sched_clock_fini(CLOCK(s));
	m_clock_fini(M_CLOCK(s));
	free_unlent_calendars();
	do_ask_clock(s);
}

void do_clock_remove(const struct step *s)
{
	SAME(sched_clock_remove(CLOCK(s)), m_clock_remove(M_CLOCK(s)));
	free_unlent_calendars();
}

void do_skip(const struct step *s)
{
	SAME(sched_clock_skip(CLOCK(s), s->x), m_clock_skip(M_CLOCK(s), s->x));
}

/* Lends a new calendar in place of any other, or takes one back. */
void do_calendar(const struct step *s)
{
	struct sched_calendar *calendar = s->other % 4 ? allocate(sizeof(*calendar)) : NULL;
	bool refused = M_QUEUE(s)->clock && m_detached(M_QUEUE(s)->clock);

	SAME(sched_queue_set_calendar(QUEUE(s), calendar), refused ? -EINVAL : 0);
	free_calendar(w.calendar[s->queue]);
	w.calendar[s->queue] = calendar;
	M_QUEUE(s)->lent = calendar && !refused;
	free_unlent_calendars();
}

/* An idle node's queue may be gone.  The model could not tell if malloc() used its address again.
 */
static void replace_storage(const struct step *s, struct sched_clock *clock)
{
	free_clock(CLOCK(s));
	CLOCK(s) = clock;
	EACH_NODE(n) {
		if (n->pending || !n->queue || n->queue->clock != M_CLOCK(s))
			continue;
		n->queue_gone = true;
		w.node[n - m.node]->queue = NOWHERE;
	}
}

void do_free_clock(const struct step *s)
{
	int parent = s->other % m.clocks, error;

	if (m_is_root(M_CLOCK(s)) || parent == CLOCK_ID(s))
		return;
	do_clock_fini(s);
	replace_storage(s, raw_clock(CLOCK_ID(s)));
	error = m_clock_init(M_CLOCK(s), &m.clock[parent]);
	SAME(sched_clock_init(CLOCK(s), w.clock[parent]), error);
	if (error)
		SAME(sched_clock_init(CLOCK(s), w.clock[GAME]), m_clock_init(M_CLOCK(s), m.clock));
}

void do_move_clock(const struct step *s)
{
	struct sched_clock *to = raw_clock(CLOCK_ID(s));
	bool root = m_is_root(M_CLOCK(s));

	if (s->other % 2)
		memcpy(to, CLOCK(s), sizeof(*to));
	SAME(sched_clock_move(to, CLOCK(s)), root ? -EINVAL : 0);
	if (root) {
		free_clock(to);
		return;
	}
	SAME(sched_clock_parent(CLOCK(s)) == NULL, true);
	SAME(sched_queue_count(&CLOCK(s)->update) + sched_queue_count(&CLOCK(s)->fixed), 0);
	replace_storage(s, to);
}

void do_clear(const struct step *s)
{
	SAME(sched_queue_clear(QUEUE(s)), m_clear(M_QUEUE(s)));
}

void do_queue_init(const struct step *s)
{
	struct step alone = { .queue = s->queue % ALONE };
	int64_t start = clamp(s->other % 2 ? s->x : -(wide)s->x);

	for (const struct attempt *attempt = w.call; attempt; attempt = attempt->outer)
		if (attempt->target == alone.queue)
			return;
	if (w.left & 1U << alone.queue)
		recover(alone.queue);
	do_clear(&alone);
	w.retraced |= M_QUEUE(&alone)->runner->open;
	sched_queue_init(QUEUE(&alone), start);
	m_queue_init(M_QUEUE(&alone), start);
	free_unlent_calendars();
}

/* Most clocks are attached again, or the rest of the program would only be refused. */
void do_loop_fini(const struct step *s)
{
	if (w.left & 1U << ALONE)
		return;
	sched_loop_fini(w.loop);
	m_loop_fini();
	free_unlent_calendars();
	do_ask_loop(s);
	for (int i = ROOTS; i < m.clocks && s->other % 8; i++)
		SAME(sched_clock_set_parent(w.clock[i], w.clock[s->other % i]),
		     m_set_parent(&m.clock[i], &m.clock[s->other % i]));
}

struct range {
	const char *start;
	size_t size;
};

/* A byte or none, at or just past either end of one object.  Marks the object if it is hit. */
static struct range aim(const void *object, size_t size, bool *marked, int variant)
{
	const long offsets[] = { -1, 0, (long)size - 1, (long)size, 1 };
	struct range range = { (const char *)object + offsets[variant % 5], variant % 5 != 4 };

	*marked = variant % 5 == 1 || variant % 5 == 2;
	return range;
}

static struct range mark_range(const struct step *s)
{
	bool all = s->other % 48 == 47;

	EACH_NODE(n)
		n->marked = all;
	EACH_NESTED(c)
		c->marked = all;
	for (int i = 0; i < OWNERS; i++)
		m.owner[i].marked = all;
	for (int i = 0; i < m.queues; i++)
		m.queue[i].marked = all;
	if (all)
		return (struct range){ (const char *)1, SIZE_MAX - 1 };
	if (s->other % 3 == 2 && M_QUEUE(s)->lent)
		return aim(w.calendar[s->queue], sizeof(struct sched_calendar), &M_QUEUE(s)->marked,
			   s->other);
	if (s->other % 3 == 0)
		return aim(OWNER(s), sizeof(struct sched_owner), &M_OWNER(s)->marked, s->other);
	if (s->other % 3 == 1 && !m_is_root(M_CLOCK(s)))
		return aim(CLOCK(s), sizeof(struct sched_clock), &M_CLOCK(s)->marked, s->other);
	return aim(NODE(s), sizeof(struct sched_node), &M_NODE(s)->marked, s->other);
}

static bool end_marked_loans(const struct m_queue *only)
{
	bool any = false;

	for (struct m_queue *q = m.queue; q < m.queue + m.queues; q++) {
		if (q->lent && q->marked && (only ? q == only : q->clock != NULL)) {
			q->lent = false;
			any = true;
		}
	}
	return any;
}

void do_cancel_range(const struct step *s)
{
	struct range range = mark_range(s);
	bool whole_loop = s->other / 60 % 2;
	bool detaches = end_marked_loans(whole_loop ? NULL : M_QUEUE(s));
	size_t count = 0;

	EACH_NODE(n)
		if (n->pending && (whole_loop ? n->queue->clock != NULL : n->queue == M_QUEUE(s)) &&
		    (n->marked || (n->owner && n->owner->marked)))
			count += m_cancel(n);
	if (!whole_loop) {
		SAME(sched_queue_uses_range(QUEUE(s), range.start, range.size), count || detaches);
		SAME(sched_queue_cancel_range(QUEUE(s), range.start, range.size), count);
		free_unlent_calendars();
		return;
	}
	EACH_NESTED(c) {
		if (c->marked && c->parent) {
			detaches = true;
			count += m_clock_fini(c);
		}
	}
	SAME(sched_loop_uses_range(w.loop, range.start, range.size), count || detaches);
	SAME(sched_loop_cancel_range(w.loop, range.start, range.size), count);
	free_unlent_calendars();
}
