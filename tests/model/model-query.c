/* The model: questions that change nothing. */
#include "model.h"

int64_t m_end(const struct m_node *n)
{
	if (n->frozen)
		return NEVER;
	return n->pending && n->by_ticks ? m_now(n->queue) : n->end;
}

int64_t m_remaining(const struct m_node *n)
{
	if (!n->pending || n->by_ticks)
		return 0;
	if (n->frozen || n->end == NEVER)
		return not_negative(n->end);
	return not_negative((wide)n->end - m_now(n->queue));
}

int64_t m_remaining_on(const struct m_node *n, const struct m_clock *top)
{
	int64_t end = n->end;

	if (!n->pending)
		return 0;
	if (n->by_ticks || !m_under(n->queue->clock, top))
		return BAD;
	if (n->frozen)
		return NEVER;
	for (const struct m_clock *c = n->queue->clock; c != top; c = c->parent)
		end = c->pace.rate.num ? m_to_parent(c, end) : NEVER;
	return end == NEVER ? NEVER : not_negative((wide)end - m_clock_now(top));
}

int64_t m_ticks_left(const struct m_node *n)
{
	if (!n->pending || !n->by_ticks)
		return 0;
	if (n->frozen || n->end == NEVER)
		return n->end;
	return clamp(most((wide)n->end - n->queue->passes, 1));
}

int64_t m_elapsed(const struct m_node *n)
{
	return n->pending && !n->by_ticks ? not_negative((wide)n->span - m_remaining(n)) : 0;
}

double m_progress(const struct m_node *n)
{
	if (!n->pending)
		return 1;
	if (n->by_ticks)
		return (double)not_negative(n->span - m_ticks_left(n)) / (double)n->span;
	if (!m_remaining(n))
		return 1;
	return n->span ? (double)m_elapsed(n) / (double)n->span : 0;
}

/* Game time loses no beat, and wall time skips. */
enum sched_late_policy m_policy(const struct m_node *n)
{
	if (n->has_policy)
		return n->policy;
	return (n->pending ? m_is_wall_time(n->queue) : n->wall) ? SCHED_LATE_SKIP
								 : SCHED_LATE_CATCH_UP;
}

uint32_t m_runs_left(const struct m_node *n)
{
	if (!n->pending)
		return 0;
	if (n->each_tick)
		return SCHED_RUNS_UNLIMITED;
	return n->period ? n->runs : 1;
}

wide m_missed(const struct m_node *n, wide late)
{
	wide behind = n->period ? late / n->period : 0;

	if (m_policy(n) != SCHED_LATE_CATCH_UP)
		return behind;
	return n->cap ? most(behind - (n->cap - 1), 0) : 0;
}

size_t m_count(const struct m_queue *q)
{
	size_t count = 0;

	EACH_NODE(n)
		count += n->pending && n->queue == q;
	return count;
}

size_t m_owner_count(const struct m_owner *o)
{
	size_t count = 0;

	EACH_NODE(n)
		count += n->pending && n->owner == o;
	return count;
}

int64_t m_queue_next(const struct m_queue *q)
{
	int64_t next = NEVER;

	EACH_NODE(n) {
		if (!n->pending || n->frozen || n->queue != q)
			continue;
		if (n->by_ticks)
			return m_now(q);
		next = clamp(least(next, n->end));
	}
	return next;
}

struct sched_stats m_stats(const struct m_runner *r)
{
	struct sched_stats stats = r->stats;

	EACH_NODE(n)
		stats.backlog +=
			n->pending && n->queue->runner == r && m_is_due(n, m_now(n->queue));
	return stats;
}

static int walk_group(const struct m_node *n)
{
	if (n->frozen)
		return 3;
	return n->by_ticks ? 0 : 2 - n->aside;
}

/* For two nodes of one queue. */
bool m_walks_before(const struct m_node *a, const struct m_node *b)
{
	if (walk_group(a) != walk_group(b))
		return walk_group(a) < walk_group(b);
	return a->end != b->end ? a->end < b->end : m_wins_tie(a, b);
}

static wide wait_for_real(wide time)
{
	return most(time - m.loop.now[REAL], 0);
}

static wide wait_for_game(wide time)
{
	int64_t input;

	if (time <= m_frame_time())
		return 0;
	input = m_earliest(&m.clock[GAME].pace.rate, clamp(time));
	if (input == NEVER)
		return NEVER;
	return least(input - m.loop.input, m.sourced ? NEVER : m_frame_cap());
}

static wide wait_for_steps(wide steps)
{
	return wait_for_game(m.loop.stepped + most(steps, 1) * m.loop.step);
}

static wide wait_for_pass(struct m_offer offer[ROOTS][2])
{
	wide wait = NEVER;

	if (offer[GAME][true].node || offer[REAL][true].node)
		return 0;
	if (offer[REAL][false].node)
		wait = wait_for_real(offer[REAL][false].key);
	if (offer[GAME][false].node)
		wait = least(wait, wait_for_game(offer[GAME][false].key));
	return wait;
}

static wide wait_for_fixed(struct m_offer offer[ROOTS][2])
{
	const struct m_offer *game = &offer[GAME][false], *real = &offer[REAL][false];
	wide wait = NEVER;

	if (m.sourced)
		return m.clock[GAME].pace.rate.num ? wait_for_pass(offer) : NEVER;
	for (int root = 0; root < ROOTS; root++)
		if (offer[root][true].node)
			wait = least(wait, wait_for_steps(offer[root][true].key));
	if (game->node && game->key <= m.loop.now[GAME])
		wait = least(wait, wait_for_steps(1));
	else if (game->node)
		wait = least(wait,
			     wait_for_steps(divide_up(game->key - m.loop.stepped, m.loop.step)));
	if (real->node)
		wait = least(wait, most(wait_for_real(real->key), wait_for_steps(1)));
	return wait;
}

int64_t m_timeout(void)
{
	struct m_offer update[ROOTS][2], fixed[ROOTS][2];

	if (m.loop.disabled)
		return NEVER;
	if (m_loop_broken())
		return 0;
	EACH_NODE(n)
		if (n->aside && n->queue->clock)
			return 0;
	m_offers(m_queue_of(m.clock, SCHED_UPDATE), update);
	m_offers(m_queue_of(m.clock, SCHED_FIXED), fixed);
	return clamp(least(wait_for_pass(update), wait_for_fixed(fixed)));
}
