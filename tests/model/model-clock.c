/* The model: what time it is on each clock. */
#include "model.h"

#include <math.h>

#define ONE  ((wide)1 << 32)
#define TERM INT32_MAX

int64_t m_from_seconds(double seconds)
{
	int exponent;
	wide flicks;

	if (isnan(seconds))
		return BAD;
	if (seconds == 0)
		return 0;
	if (fabs(seconds) > 1e11)
		return seconds > 0 ? NEVER : -NEVER;
	if (fabs(seconds) < 1e-10)
		return seconds > 0 ? 1 : -1;
	flicks = (wide)ldexp(frexp(fabs(seconds), &exponent), 53) * SCHED_SECOND;
	flicks = most(((flicks >> (52 - exponent)) + 1) / 2, 1);
	return clamp(seconds > 0 ? flicks : -flicks);
}

/* How far a clock has come since its anchor, in flicks / (den * 2^32). */
static wide travelled(const struct m_rate *rate, int64_t parent_now)
{
	return (wide)rate->fraction * rate->den +
	       not_negative(parent_now - rate->parent_at) * ONE * rate->num;
}

static int64_t reading(const struct m_rate *rate, int64_t parent_now)
{
	return clamp(rate->local_at + (travelled(rate, parent_now) >> 32) / rate->den);
}

/* The first parent time at which a rate reads an end that lies beyond its anchor. */
int64_t m_earliest(const struct m_rate *rate, int64_t end)
{
	wide way = (((wide)end - rate->local_at) * ONE - rate->fraction) * rate->den;

	if (!rate->num || end == NEVER)
		return NEVER;
	way = divide_up(way, rate->num * ONE);
	return way >= NEVER ? NEVER : clamp(rate->parent_at + way);
}

int64_t m_to_parent(const struct m_clock *c, int64_t end)
{
	const struct m_pace *pace = &c->pace;

	if (end == NEVER || end > pace->rate.local_at)
		return m_earliest(&pace->rate, end);
	if (end <= pace->before.local_at)
		return clamp(pace->before.parent_at);
	return clamp(least(m_earliest(&pace->before, end), pace->rate.parent_at));
}

int64_t m_frame_time(void)
{
	return reading(&m.clock[GAME].pace.rate, m.loop.input);
}

int64_t m_later_frame_time(void)
{
	return reading(&m.clock[GAME].pace.rate, after(m.loop.input, m.loop.later[GAME]));
}

int64_t m_clock_at(const struct m_clock *c, const int64_t root_time[ROOTS])
{
	if (m_is_root(c))
		return root_time[c - m.clock];
	if (!c->parent)
		return c->pace.rate.local_at;
	return reading(&c->pace.rate, m_clock_at(c->parent, root_time));
}

int64_t m_clock_now(const struct m_clock *c)
{
	return m_clock_at(c, m.loop.now);
}

int64_t m_now(const struct m_queue *q)
{
	return q->clock ? m_clock_now(q->clock) : q->now;
}

bool m_under(const struct m_clock *c, const struct m_clock *top)
{
	while (c && c != top)
		c = c->parent;
	return c;
}

static int depth(const struct m_clock *c)
{
	return c->parent ? depth(c->parent) + 1 : 0;
}

/* Whether a queue is left out of its phase's passes. */
bool m_stands_still(const struct m_queue *q)
{
	if (q->phase == SCHED_FIXED)
		for (const struct m_clock *c = q->clock; c->parent; c = c->parent)
			if (!c->pace.rate.num)
				return true;
	return false;
}

/* Whether the passes of a queue go on while its time does not. */
bool m_is_stopped(const struct m_queue *q)
{
	if (q->phase == SCHED_UPDATE)
		for (const struct m_clock *c = q->clock; c; c = c->parent)
			if (!c->pace.rate.num && !(c == &m.clock[GAME] && m.single))
				return true;
	return false;
}

static int64_t time_when(const struct m_clock *c, const struct m_clock *other, int64_t time)
{
	if (!m_under(other, c)) {
		time = c->parent ? time_when(c->parent, other, time) : NEVER;
		return time == NEVER ? NEVER : reading(&c->pace.rate, time);
	}
	for (; other != c; other = other->parent)
		time = m_to_parent(other, time);
	return time;
}

/* What a queue read when another read some time, or never if they have no root in common. */
int64_t m_time_when(const struct m_queue *q, const struct m_queue *other, int64_t time)
{
	if (!q->clock || !other->clock)
		return q == other ? time : NEVER;
	return time_when(q->clock, other->clock, time);
}

/* A clock remembers two rates.  It has not run through a time that it skipped. */
static bool ran_through(const struct m_pace *pace, int64_t time)
{
	return time > pace->rate.local_at ||
	       (time > pace->before.local_at &&
		m_earliest(&pace->before, time) <= pace->rate.parent_at);
}

/* Whether a queue reached a time in the pass under way or, between passes, in the last. */
bool m_in_last_pass(const struct m_queue *q, int64_t time)
{
	const struct m_clock *c = q->clock;

	if (time > m_now(q))
		return false;
	for (; c && c->parent; c = c->parent) {
		if (!ran_through(&c->pace, time))
			return false;
		time = m_to_parent(c, time);
		if (time == NEVER)
			return false;
	}
	return time > m_root_of(c ? m_queue_of(c, m.loop.last_phase) : q)->since;
}

static void anchor(struct m_clock *c)
{
	struct m_rate *rate = &c->pace.rate;
	int64_t at = c->parent ? m_clock_now(c->parent) : m.loop.input;
	wide left_over = travelled(rate, at) % (rate->den * ONE);

	if (at > rate->parent_at)
		c->pace.before = *rate;
	rate->local_at = reading(rate, at);
	rate->parent_at = at;
	rate->fraction = (int64_t)least(divide_up(left_over, rate->den), ONE - 1);
	if (rate->local_at == NEVER)
		rate->fraction = 0;
}

static void hang(struct m_clock *c, struct m_clock *parent)
{
	c->parent = parent;
	c->pace.rate.parent_at = m_clock_now(parent);
	c->pace.before = c->pace.rate;
}

int m_clock_init(struct m_clock *c, struct m_clock *parent)
{
	if (m_detached(parent))
		return -EINVAL;
	if (depth(parent) >= 16)
		return -ELOOP;
	*c = (struct m_clock){ .pace = { .rate = { .num = 1, .den = 1 }, .num = 1, .den = 1 } };
	hang(c, parent);
	return 0;
}

size_t m_clock_fini(struct m_clock *c)
{
	size_t count = m_clear(m_queue_of(c, SCHED_UPDATE)) + m_clear(m_queue_of(c, SCHED_FIXED));

	EACH_NESTED(child)
		if (child->parent == c)
			count += m_clock_fini(child);
	if (c->parent)
		anchor(c);
	for (int i = 0; i < 2 && m_is_root(c); i++)
		m_empty_root(&m.runner[ALONE + i].root[c - m.clock]);
	c->parent = NULL;
	m_queue_of(c, SCHED_UPDATE)->lent = m_queue_of(c, SCHED_FIXED)->lent = false;
	return count;
}

/* A place in arming order means nothing under another root. */
static void change_root(const struct m_clock *top)
{
	static struct m_node *moved[MAX_NODES];
	int count = 0;

	EACH_NODE(n)
		if (n->pending && m_under(n->queue->clock, top))
			moved[count++] = n;
	m_send_to_back(moved, count);
}

int m_set_parent(struct m_clock *c, struct m_clock *parent)
{
	int root = m_root_id(c);

	if (m_is_root(c) || m_detached(parent))
		return -EINVAL;
	if (c->parent == parent)
		return 0;
	if (m_under(parent, c))
		return -ELOOP;
	EACH_NESTED(below)
		if (m_under(below, c) && depth(parent) + 1 + depth(below) - depth(c) > 16)
			return -ELOOP;
	if (c->parent)
		anchor(c);
	hang(c, parent);
	if (m_root_id(c) != root)
		change_root(c);
	m_match_clocks();
	return 0;
}

int m_clock_remove(struct m_clock *c)
{
	if (m_is_root(c))
		return -EINVAL;
	EACH_NESTED(child)
		if (child->parent == c)
			m_set_parent(child, c->parent);
	m_clock_fini(c);
	return 0;
}

/* No step is owed for the jump, and no pass covers it. */
void m_game_jumps(int64_t time)
{
	struct m_root *update = m.runner[ALONE].root, *fixed = m.runner[ALONE + 1].root;
	int64_t *times[] = { &m.clock[GAME].pace.rate.local_at,
			     &m.loop.now[GAME],
			     &m.loop.pass_at[GAME],
			     &m.loop.stepped,
			     &update->since,
			     &update->until,
			     &fixed->since,
			     &fixed->until };

	for (size_t i = 0; i < sizeof(times) / sizeof(times[0]); i++)
		*times[i] = after(*times[i], time);
}

static void jump(struct m_clock *c, int64_t time)
{
	if (!c->parent) {
		m_game_jumps(time);
		return;
	}
	anchor(c);
	c->pace.rate.local_at = after(c->pace.rate.local_at, time);
}

int m_clock_skip(struct m_clock *c, int64_t time)
{
	int64_t was[MAX_CLOCKS];

	if (c == &m.clock[REAL] || m_detached(c) || time == BAD)
		return -EINVAL;
	if (time <= 0)
		return time ? -ERANGE : 0;
	for (int i = 0; i < m.clocks; i++)
		was[i] = m_clock_at(&m.clock[i], m.loop.pass_at);
	jump(c, time);
	EACH_NODE(n) {
		const struct m_queue *q = n->queue;

		if (m_counts_down(n) && q->clock && (q->runner->busy || q->runner->broken) &&
		    n->end > was[q->clock - m.clock] &&
		    n->end <= m_clock_at(q->clock, m.loop.pass_at)) {
			n->aside = true;
			n->depth = 0;
		}
	}
	return 0;
}

void m_apply_pace(struct m_clock *c)
{
	struct m_pace *pace = &c->pace;
	int64_t num = pace->paused || pace->holds ? 0 : pace->num;

	if (num * pace->rate.den == pace->rate.num * pace->den)
		return;
	anchor(c);
	pace->rate.num = num;
	pace->rate.den = pace->den;
	m_match_clocks();
}

/* The last convergent of the scale's continued fraction that has small enough terms. */
void m_to_fraction(double scale, int64_t *numerator, int64_t *denominator)
{
	wide top = (wide)ldexp(scale, 53), bottom = (wide)1 << 53;
	wide num[2] = { 0, 1 }, den[2] = { 1, 0 };

	while (bottom) {
		wide whole = top / bottom, rest = top % bottom;
		wide next_num = whole * num[1] + num[0], next_den = whole * den[1] + den[0];

		if (next_num > TERM || next_den > TERM)
			break;
		num[0] = num[1], num[1] = next_num;
		den[0] = den[1], den[1] = next_den;
		top = bottom, bottom = rest;
	}
	if (scale > 0 && !num[1])
		num[1] = 1, den[1] = TERM;
	*numerator = (int64_t)num[1];
	*denominator = (int64_t)den[1];
}

int m_set_scale(struct m_clock *c, double scale)
{
	if (c == &m.clock[REAL] || m_detached(c) || !(scale >= 0 && scale <= 1000))
		return -EINVAL;
	m_to_fraction(scale, &c->pace.num, &c->pace.den);
	m_apply_pace(c);
	return 0;
}

int m_clock_pause(struct m_clock *c, bool paused)
{
	if (c == &m.clock[REAL] || m_detached(c))
		return -EINVAL;
	c->pace.paused = paused;
	m_apply_pace(c);
	return 0;
}

int m_clock_hold(struct m_clock *c, bool more)
{
	if (c == &m.clock[REAL] || m_detached(c))
		return -EINVAL;
	c->pace.holds = (uint32_t)most((wide)c->pace.holds + (more ? 1 : -1), 0);
	m_apply_pace(c);
	return 0;
}

double m_effective_scale(const struct m_clock *c)
{
	double own = m_detached(c) ? 0 : (double)c->pace.rate.num / (double)c->pace.rate.den;

	return c->parent ? own * m_effective_scale(c->parent) : own;
}
