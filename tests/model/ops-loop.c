/* Steps that move time on, and settings. */
#include "driver.h"

#include <limits.h>

/* Now and then a clock's queue, which is refused. */
static int queue_to_tick(const struct step *s)
{
	return s->other % 60 == 59 ? s->queue : s->queue % ALONE;
}

static int64_t time_to_tick(int id, int64_t later)
{
	return later == BAD ? BAD : clamp((wide)m.queue[id].ticked + later);
}

void do_tick(const struct step *s)
{
	volatile int id = queue_to_tick(s);
	volatile int64_t now = time_to_tick(id, s->x);

	SAME_RUNS(s, target_of(&m.queue[id]), sched_queue_tick(queue_at(id), now),
		  m_tick(&m.queue[id], now));
}

void do_frame(const struct step *s)
{
	SAME_RUNS(s, ALONE, sched_loop_frame(w.loop, s->x), m_frame(s->x));
}

void do_advance(const struct step *s)
{
	SAME(sched_loop_advance(w.loop, s->x), m_advance(s->x));
}

static enum sched_phase phase_in(const struct step *s)
{
	return s->other / 4 % 2 ? SCHED_FIXED : SCHED_UPDATE;
}

void do_run(const struct step *s)
{
	if (m_loop_broken())
		have_source_read(ALONE);
	SAME(sched_loop_step_due(w.loop), m_owed_to_caller() >= m.loop.step);
	SAME_RUNS(s, ALONE, sched_loop_run(w.loop, phase_in(s)), m_run(phase_in(s)));
}

enum { THE_LOOP = -1 };

/* Returns NULL at the end of the pass, after an error, or if a liveness test has failed. */
static struct sched_node *take_one(const struct step *s, int id, int64_t now)
{
	static struct sched_node untouched;
	struct sched_node *node = &untouched;
	struct attempt attempt;
	const struct m_node *n;
	int got;

	if (id == THE_LOOP && m_loop_broken())
		have_source_read(ALONE);
	attempt.model = id == THE_LOOP ? m_loop_take(phase_in(s)) : m_queue_take(&m.queue[id], now);
	begin_call(&attempt, s, id == THE_LOOP ? ALONE : target_of(&m.queue[id]));
	if (setjmp(attempt.handler)) {
		caught(s);
		return NULL;
	}
	got = id == THE_LOOP ? sched_loop_take(w.loop, phase_in(s), &node)
			     : sched_queue_take(queue_at(id), now, &node);
	w.call = attempt.outer;
	/* The end of an immediate run and that of a take within it may come in either order. */
	for (const struct attempt *outer = w.call; outer; outer = outer->outer)
		w.retraced |= outer->target == attempt.target;
	n = m_take_next(&attempt.model);
	SAME(got, n ? 1 : least(attempt.model.result, 0));
	agree("a take without a liveness test", n && attempt.model.fails, false);
	agree("a take sets the node unless it fails", node == &untouched, got < 0);
	if (got < 0)
		return NULL;
	agree("the node that is taken", node ? id_of(node) : -1, n ? n - m.node : -1);
	tally.inherited += n && n->queue->runner->inherited;
	return node;
}

/* Half the time it stops after a few.  A habit that takes acts on none, or it would never end. */
static void take_some(const struct step *s, int id, int64_t now)
{
	long left = s->other / 8 % 2 ? 1 + s->other % 3 : LONG_MAX;

	for (struct sched_node *node; left && (node = take_one(s, id, now)); left--)
		act_as_callback(node, s->place != HABIT);
}

/* Often at the time of the last pass, so as to go on with one that is open. */
void do_take(const struct step *s)
{
	int id = queue_to_tick(s);

	take_some(s, id, time_to_tick(id, s->other % 5 < 2 ? 0 : s->x));
}

void do_loop_take(const struct step *s)
{
	if (s->other % 5 < 2)
		do_advance(s);
	take_some(s, THE_LOOP, 0);
}

void do_single_step(const struct step *s)
{
	SAME_RUNS(s, ALONE, sched_loop_single_step(w.loop), m_single_step());
}

void do_schedule(const struct step *s)
{
	bool each = s->other % 16 == 15 && !M_NODE(s)->silent && m.nodes < 100;
	double seconds = each ? -1 : sched_time_to_seconds(s->x);
	struct sched_loop *loop = s->other % 3 ? w.loop : NULL;

	if (seconds == -1 && !each)
		return;
	if (!loop)
		sched_loop_set_default(w.loop);
	SAME_RUNS(s, ALONE,
		  (phase_in(s) ? sched_schedule_fixed : sched_schedule)(loop, NODE(s), seconds),
		  m_schedule(M_NODE(s), phase_in(s), seconds));
}

/*
 * Which calls read a source is left open.  So before a source goes back or goes away, the driver
 * has it read, and the model can take it that every value was seen.
 */
void have_source_read(int id)
{
	SAME(sched_queue_now(queue_at(id)), m_now(&m.queue[id]));
}

void have_sources_read(void)
{
	for (int id = 0; id < SOURCES; id++)
		if (id < ALONE ? m.queue[id].sourced : m.sourced)
			have_source_read(id);
}

static void model_reads_source(int id)
{
	if (id == ALONE && m.sourced)
		m_loop_reads(w.source[id].time);
	else if (id < ALONE && m.queue[id].sourced)
		m.queue[id].now = clamp(most(m.queue[id].now, w.source[id].time));
}

static void set_source(int id, bool sourced)
{
	struct sched_source *source = sourced ? &w.source[id].source : NULL;

	have_source_read(id);
	if (id == ALONE) {
		SAME(sched_loop_set_source(w.loop, source),
		     m_loop_set_source(sourced, w.source[id].time));
		return;
	}
	SAME(sched_queue_set_source(w.alone[id], source),
	     m_queue_set_source(&m.queue[id], sourced, w.source[id].time));
	model_reads_source(id);
}

/* Returns false if a pass keeps one in place. */
bool drop_sources(void)
{
	bool kept = false;

	for (int id = 0; id < SOURCES; id++) {
		set_source(id, false);
		kept |= id < ALONE ? m.queue[id].sourced : m.sourced;
	}
	return !kept;
}

void do_set_source(const struct step *s)
{
	set_source(s->queue < ALONE ? s->queue : ALONE, s->other % 2);
}

void do_follow(const struct step *s)
{
	have_source_read(ALONE);
	SAME(sched_loop_follow(w.loop, &w.source[ALONE].source),
	     m_loop_follow(w.source[ALONE].time));
	do_ask_clock(s);
}

void do_source_moves(const struct step *s)
{
	int id = s->queue < ALONE ? s->queue : ALONE;
	int64_t *time = &w.source[id].time;
	wide base = *time == BAD || s->other % 2 ? m_now(&m.queue[id]) : *time;
	int64_t next = s->x == BAD ? BAD : clamp(s->other % 7 ? base + s->x : base - s->x);
	bool was_aligned = m.aligned || !m.sourced;

	if (next < *time)
		have_source_read(id);
	*time = next;
	model_reads_source(id);
	if (m.loop.stepping || !was_aligned)
		have_source_read(id);
}

void do_set_step(const struct step *s)
{
	bool valid = s->x >= SCHED_MS / 10;

	SAME(sched_loop_set_step(w.loop, s->x), valid ? 0 : -EINVAL);
	if (valid)
		m.loop.step = s->x;
}

void do_frame_cap(const struct step *s)
{
	int64_t cap = s->other % 3 ? s->x : NEVER;

	SAME(sched_loop_set_frame_cap(w.loop, cap), cap > 0 ? 0 : -EINVAL);
	if (cap > 0)
		m.loop.cap = cap;
}

void do_limit(const struct step *s)
{
	m.loop.limit = s->other % 2 ? (size_t)s->x * (size_t)(1 + m.nodes / 8) : 0;
	SAME(sched_loop_set_limit(w.loop, m.loop.limit), 0);
}

void do_budget(const struct step *s)
{
	size_t budget = s->other % 3 ? (size_t)s->x * (size_t)(1 + m.nodes / 50) : 0;
	bool looped = M_QUEUE(s)->clock;

	SAME(sched_queue_set_budget(QUEUE(s), budget), looped ? -EINVAL : 0);
	M_QUEUE(s)->runner->budget = budget;
	if (!looped)
		return;
	SAME(sched_loop_set_budget(w.loop, budget), 0);
	m.runner[ALONE].budget = m.runner[ALONE + 1].budget = budget;
}

static size_t links_in(const struct step *s)
{
	static const size_t limits[] = { 0,
					 0,
					 0,
					 255,
					 256,
					 300,
					 SCHED_CHAIN_DEFAULT,
					 SCHED_CHAIN_MAX,
					 SCHED_CHAIN_MAX + 1,
					 SCHED_CHAIN_UNLIMITED };

	return s->other % 16 < 10 ? limits[s->other % 16] : (size_t)s->x;
}

void do_chain_limit(const struct step *s)
{
	size_t links = links_in(s);
	int error = links > SCHED_CHAIN_MAX && links != SCHED_CHAIN_UNLIMITED ? -ERANGE : 0;
	bool looped = M_QUEUE(s)->clock;

	SAME(sched_queue_set_chain_limit(QUEUE(s), links), looped ? -EINVAL : error);
	if (looped)
		SAME(sched_loop_set_chain_limit(w.loop, links), error);
	if (error)
		return;
	M_QUEUE(s)->runner->chain_limit = links;
	if (looped)
		m.runner[ALONE].chain_limit = m.runner[ALONE + 1].chain_limit = links;
}

void do_stop(const struct step *s)
{
	SAME(sched_queue_stop(QUEUE(s)), m_stop(M_QUEUE(s)));
}

void do_enable(const struct step *s)
{
	m.loop.disabled = s->other % 4 == 3 && !m.loop.disabled;
	sched_loop_set_enabled(w.loop, !m.loop.disabled);
	SAME(sched_loop_enabled(w.loop), !m.loop.disabled);
}

void do_tracer(const struct step *s)
{
	struct sched_tracer *tracer = s->other % 4 ? &w.tracer : NULL;
	bool looped = M_QUEUE(s)->clock;

	w.retraced = true;
	SAME(sched_queue_set_tracer(QUEUE(s), tracer), looped ? -EINVAL : 0);
	M_QUEUE(s)->runner->traced = tracer;
	if (!looped)
		return;
	SAME(sched_loop_set_tracer(w.loop, tracer), 0);
	m.runner[ALONE].traced = m.runner[ALONE + 1].traced = tracer;
}

void do_reset_stats(const struct step *s)
{
	bool looped = M_QUEUE(s)->clock;

	SAME(sched_queue_reset_stats(QUEUE(s)), looped ? -EINVAL : 0);
	m_reset_stats(M_QUEUE(s)->runner);
	if (!looped)
		return;
	SAME(sched_loop_reset_stats(w.loop), 0);
	m_reset_stats(&m.runner[ALONE]);
	m_reset_stats(&m.runner[ALONE + 1]);
}
