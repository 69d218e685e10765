/* The model: the record of a loop or queue is a copy of the state that it is said to carry. */
#include "model.h"

static bool counts_passes(const struct m_node *n)
{
	return n->pending && n->by_ticks && !n->frozen && n->end != NEVER;
}

static int refusal(bool busy, const struct m_record *record, enum m_kind kind, size_t pending)
{
	if (busy)
		return -EBUSY;
	if (record->kind != kind)
		return -ENOMSG;
	return pending ? -ENOTEMPTY : 0;
}

struct m_record m_queue_save(const struct m_queue *q)
{
	return (struct m_record){ .kind = QUEUE_RECORD,
				  .runner = { *q->runner },
				  .time = q->now,
				  .loop.input = q->ticked };
}

/* A callback that saves does not go on after a load, but a caller that takes does. */
static void take_up_pass(struct m_runner *r)
{
	bool leftovers = r->leftovers;

	if (r->open)
		return;
	r->broken |= r->busy;
	r->busy = false;
	if (r->stopped)
		m_end_pass(r);
	r->leftovers = leftovers;
	r->running.by_ticks = true;
}

static void begin_restoring(struct m_root *root)
{
	root->restoring = true;
	root->loaded_seq = root->seq;
}

static void load_runner(struct m_runner *r, const struct m_runner *saved, bool with_settings)
{
	const struct m_runner was = *r;

	*r = *saved;
	r->stats = was.stats;
	r->traced = was.traced;
	r->immediate = was.immediate;
	if (!with_settings) {
		r->budget = was.budget;
		r->chain_limit = was.chain_limit;
	}
	take_up_pass(r);
	begin_restoring(&r->root[GAME]);
}

int m_queue_load(struct m_queue *q, const struct m_record *record)
{
	int error = q->clock ? -EINVAL : refusal(m_busy(q), record, QUEUE_RECORD, m_count(q));

	if (error)
		return error;
	m_end_taking(q);
	q->now = record->time;
	q->ticked = record->loop.input;
	load_runner(q->runner, record->runner, !record->of_world);
	return 0;
}

/* Keeps a clock's time as it is while its parent's time jumps. */
void m_shift(struct m_pace *pace, int64_t was, wide now)
{
	pace->rate.parent_at = now - clamp(was - pace->rate.parent_at);
	pace->before.parent_at = now - clamp(was - pace->before.parent_at);
}

static void shift_children(const struct m_clock *parent, int64_t was)
{
	EACH_NESTED(c)
		if (c->parent == parent)
			m_shift(&c->pace, was, m_clock_now(parent));
}

struct m_record m_loop_save(void)
{
	return (struct m_record){ .kind = LOOP_RECORD,
				  .pace = m.clock[GAME].pace,
				  .loop = m.loop,
				  .runner = { m.runner[ALONE], m.runner[ALONE + 1] } };
}

static size_t count_under(const struct m_clock *top)
{
	size_t count = 0;

	EACH_NODE(n)
		count += n->pending && m_under(n->queue->clock, top);
	return count;
}

/* A record has one real time, and one stretch of it for both phases. */
static void load_real_time(void)
{
	struct m_root *update = &m.runner[ALONE].root[REAL],
		      *fixed = &m.runner[ALONE + 1].root[REAL];

	m.loop.now[REAL] = m.loop.pass_at[REAL] = after(m.loop.now[REAL], m.loop.later[REAL]);
	m.loop.later[REAL] = 0;
	fixed->since = update->since;
	fixed->until = update->until;
	begin_restoring(update);
	begin_restoring(fixed);
}

/* The real clock goes on, but for its share in a pass that the record has to finish. */
static void keep_real_root(struct m_root *root, struct m_root was, bool has_share)
{
	was.spent = has_share ? root->spent : 0;
	was.overrun = has_share && root->overrun;
	was.front = has_share ? root->front : 0;
	was.restoring = false;
	*root = was;
}

static void keep_outside_game(const struct m_loop *was, const struct m_pace *pace)
{
	m.loop.now[REAL] = m.loop.pass_at[REAL] = was->now[REAL];
	m.loop.later[REAL] = 0;
	m.runner[ALONE + m.loop.last_phase].root[REAL].since =
		m.runner[ALONE + was->last_phase].root[REAL].since;
	m.loop.step = was->step;
	m.loop.cap = was->cap;
	m.loop.limit = was->limit;
	m.loop.disabled = was->disabled;
	m.clock[GAME].pace.paused = pace->paused;
	m.clock[GAME].pace.holds = pace->holds;
	m_apply_pace(&m.clock[GAME]);
}

static void begin_loaded_frame(void)
{
	m.began = m.loop.input;
	m.stalled = false;
	m.loaded_in_frame = m.loop.stepping;
	m.loaded_debt = m_later_frame_time() - m.loop.stepped;
}

int m_loop_load(const struct m_record *record, bool game_alone)
{
	size_t pending = game_alone ? count_under(&m.clock[GAME]) : m_loop_count();
	int error = refusal(m_loop_busy(), record, LOOP_RECORD, pending);
	struct m_pace pace = m.clock[GAME].pace;
	struct m_loop was;

	if (error)
		return error;
	m_give_up();
	was = m.loop;
	m.loop = record->loop;
	m.clock[GAME].pace = record->pace;
	for (int i = 0; i < 2; i++) {
		struct m_runner *r = &m.runner[ALONE + i];
		struct m_root real = r->root[REAL];

		load_runner(r, &record->runner[i], !game_alone);
		if (game_alone)
			keep_real_root(&r->root[REAL], real, !record->of_world);
	}
	if (game_alone)
		keep_outside_game(&was, &pace);
	else
		load_real_time();
	for (int i = 0; i < ROOTS; i++)
		shift_children(&m.clock[i], was.now[i]);
	begin_loaded_frame();
	m.aligned = false;
	return 0;
}

/* All that a game may lose by being saved, rebuilt and loaded.  A marked node keeps its past. */
void m_forget_unsaved(void)
{
	int64_t real = m.loop.now[REAL];

	EACH_NODE(n) {
		struct m_saved_node saved = m_save_node(n);

		if (counts_passes(n))
			n->end -= n->queue->passes;
		n->frozen_at = saved.node.frozen_at;
		n->frozen_for = 0;
		if (n->pending)
			continue;
		m_node_init(n, n->silent);
		m_load_node(n, &saved, saved.node.marked ? saved.node.queue : NULL,
			    saved.node.owner, false);
	}
	for (struct m_queue *q = m.queue; q < m.queue + m.queues; q++)
		q->passes = q->lent = 0;
	for (struct m_runner *r = m.runner; r < m.runner + RUNNERS; r++) {
		m_reset_stats(r);
		take_up_pass(r);
		begin_restoring(&r->root[GAME]);
		r->traced = false;
		r->immediate = 0;
	}
	load_real_time();
	shift_children(&m.clock[REAL], real);
	for (int id = 0; id < m.clocks; id++) /* the age of an anchor saturates */
		shift_children(&m.clock[id], m_clock_now(&m.clock[id]));
	m_carry_waits(m_queue_of(&m.clock[REAL], SCHED_UPDATE), m.loop.now[REAL] - real);
	m_carry_waits(m_queue_of(&m.clock[REAL], SCHED_FIXED), m.loop.now[REAL] - real);
	begin_loaded_frame();
	m.waiting = 0;
	m.single = false;
	m_match_clocks();
}
