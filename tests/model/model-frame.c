/* The model: how passes make up a frame, and how a broken one is finished. */
#include "model.h"

static void take_steps(int64_t steps)
{
	m.loop.stepped += steps * m.loop.step;
	m.loop.now[GAME] = clamp(most(m.loop.now[GAME], m.loop.stepped));
}

static bool quiet_for(struct m_offer offer[ROOTS][2], int64_t steps)
{
	wide then[ROOTS] = { most(m.loop.now[GAME], m.loop.stepped + (wide)steps * m.loop.step),
			     m.loop.now[REAL] };

	for (int root = 0; root < ROOTS && !m.loop.disabled; root++)
		if ((offer[root][true].node && offer[root][true].key <= steps) ||
		    (offer[root][false].node && offer[root][false].key <= then[root]))
			return false;
	return true;
}

/* The model's one short cut: a frame may span 10^14 steps.  Short frames go step by step. */
static void leap_over_quiet_steps(void)
{
	int64_t steps = (m_frame_time() - m.loop.stepped) / m.loop.step - 1;
	const struct m_queue *fixed = m_queue_of(m.clock, SCHED_FIXED);
	struct m_offer offer[ROOTS][2];

	if (m.sourced || steps < 16 || fixed->runner->leftovers)
		return;
	m_offers(fixed, offer);
	while (steps && !quiet_for(offer, steps))
		steps /= 2;
	if (!steps)
		return;
	take_steps(steps);
	m_count_passes(fixed->runner, steps);
	m_cover(fixed);
}

static int64_t time_owed(void)
{
	return m.sourced ? 0 : m_frame_time() - m.loop.stepped;
}

static bool step_due(void)
{
	return time_owed() >= m.loop.step;
}

static bool is_unfinished(void)
{
	return m_loop_broken() || m.loop.stepping;
}

/* What will be owed once a broken frame has taken its own steps. */
int64_t m_owed_to_caller(void)
{
	if (m.sourced || !is_unfinished() || m_loop_busy())
		return time_owed();
	return after(m.loop.stepping ? time_owed() % m.loop.step : time_owed(),
		     m_later_frame_time() - m_frame_time());
}

/* Steps that a record owes count as taken, if they are more than one frame could ask for. */
static void drop_loaded_debt(void)
{
	const struct m_pace *pace = &m.clock[GAME].pace;
	int64_t debt = clamp(least(m.loaded_debt, time_owed()));
	wide scaled_cap = m.loaded_in_frame ? (wide)m_frame_cap() * SCHED_SCALE_LIMIT
					    : (wide)m_frame_cap() * pace->num / pace->den;

	m.loaded_debt = 0;
	if (debt - m.loop.step > most(m_frame_cap(), scaled_cap))
		m.loop.stepped += debt - debt % m.loop.step;
}

/* What the game gains of some time. */
static int64_t capped(int64_t elapsed, int64_t cap)
{
	if (m.sourced)
		return 0;
	m.loop.lost = clamp(m.loop.lost + most((wide)elapsed - cap, 0));
	return clamp(least(elapsed, cap));
}

static void add_time(int64_t real, int64_t game)
{
	m.loop.now[REAL] = m.loop.pass_at[REAL] = after(m.loop.now[REAL], real);
	m.loop.input = after(m.loop.input, m.sourced ? 0 : game);
}

void m_add_later_time(void)
{
	if (is_unfinished() || m_loop_in_pass())
		return;
	add_time(m.loop.later[REAL], m.loop.later[GAME]);
	m.loop.later[REAL] = m.loop.later[GAME] = 0;
}

static void add_waiting_time(void)
{
	bool shares_cap = m.loop.stepping && m.stalled && m_frame_cap() != NEVER;
	wide used = shares_cap ? most((wide)m.loop.input - m.began, 0) : 0;

	m.stalled |= m.loop.stepping && m.waiting;
	add_time(m.waiting, capped(m.waiting, not_negative(m_frame_cap() - used)));
	m.waiting = 0;
}

static void set_single(bool single)
{
	if (m.single == single)
		return;
	m.single = single;
	m_match_clocks();
}

static void begin_update(struct m_call *call)
{
	m.loop.stepping = false;
	m.loop.now[GAME] = m_frame_time();
	m_begin_pass(call, m_queue_of(m.clock, SCHED_UPDATE));
}

static void begin_fixed(struct m_call *call)
{
	if (step_due())
		take_steps(1);
	else if (!m.clock[GAME].pace.rate.num)
		return;
	m_begin_pass(call, m_queue_of(m.clock, SCHED_FIXED));
}

static void begin_own_work(struct m_call *call)
{
	struct m_rate *rate = &m.clock[GAME].pace.rate;
	enum m_work work = call->work;

	call->work = NO_WORK;
	if (work != TICK) {
		m_add_later_time();
		set_single(work == SINGLE_STEP);
	}
	if (work == TICK) {
		call->top->ticked = call->time;
		call->top->now = clamp(most(call->top->now, call->time));
		m_begin_pass(call, call->top);
	} else if (work == FRAME) {
		m.began = m.loop.input;
		m.stalled = false;
		add_waiting_time();
		m.loop.stepping = true;
		if (!m.runner[ALONE + SCHED_FIXED].stats.pending)
			m.runner[ALONE + SCHED_FIXED].root[REAL].until = m.loop.now[REAL];
	} else if (work == SINGLE_STEP) {
		m.began = m.loop.input;
		m.stalled = false;
		rate->local_at = clamp((wide)rate->local_at + m.loop.step);
		m.loop.stepping = true;
	} else {
		if (work == FIXED_PASS)
			m.loaded_debt = not_negative((wide)m.loaded_debt - m.loop.step);
		if (m.sourced && (work == UPDATE_PASS || rate->num))
			m.loop.stepped = m.loop.now[GAME];
		(work == FIXED_PASS ? begin_fixed : begin_update)(call);
	}
}

static struct m_queue *broken_pass(struct m_queue *top)
{
	if (top->clock && !top->runner->broken)
		top = m_queue_of(m.clock, SCHED_FIXED);
	return top->runner->broken ? top : NULL;
}

static bool find_pass(struct m_call *call)
{
	while (call->top && !call->pass && !(call->pass = broken_pass(call->top))) {
		if (call->top->clock && m.loop.stepping) {
			drop_loaded_debt();
			leap_over_quiet_steps();
			(step_due() ? begin_fixed : begin_update)(call);
		} else if (call->work) {
			begin_own_work(call);
		} else {
			if (call->top->clock)
				set_single(false);
			call->top = NULL;
		}
	}
	return call->pass;
}

struct m_node *m_next(struct m_call *call)
{
	struct m_node *n = call->immediate;

	call->immediate = NULL;
	while (!n && find_pass(call)) {
		n = m_next_in_pass(call);
		if (n)
			break;
		m_end_pass(call->pass->runner);
		call->pass = NULL;
	}
	if (!n && call->nests && call->nests->immediate)
		call->nests->immediate--;
	if (!n && call->cooldown.node)
		call->result = m_start_cooldown(call->cooldown.node, call->cooldown.queue,
						call->cooldown.delay);
	return n;
}

int m_tick_refusal(const struct m_queue *q, int64_t now)
{
	if (q->clock || now == BAD)
		return -EINVAL;
	if (m_busy(q))
		return -EBUSY;
	return now < q->ticked ? -ERANGE : 0;
}

struct m_call m_tick(struct m_queue *q, int64_t now)
{
	int error = m_tick_refusal(q, now);

	if (error)
		return returning(error);
	m_end_taking(q);
	return (struct m_call){ .top = q, .work = TICK, .time = now };
}

static int time_refusal(int64_t elapsed)
{
	if (elapsed == BAD)
		return -EINVAL;
	if (m_loop_busy())
		return -EBUSY;
	return elapsed < 0 ? -ERANGE : 0;
}

int m_advance(int64_t elapsed)
{
	int error = time_refusal(elapsed);

	if (error)
		return error;
	m_end_taking(M_LOOP);
	m.loop.later[REAL] = after(m.loop.later[REAL], elapsed);
	m.loop.later[GAME] = after(m.loop.later[GAME], capped(elapsed, m_frame_cap()));
	m_add_later_time();
	return 0;
}

static struct m_call on_loop(enum m_work work)
{
	if (m_loop_busy())
		return returning(-EBUSY);
	m_end_taking(M_LOOP);
	return (struct m_call){ .top = M_LOOP, .work = work };
}

struct m_call m_frame(int64_t elapsed)
{
	int error = m.sourced ? -EINVAL : time_refusal(elapsed);

	if (error)
		return returning(error);
	m.waiting = elapsed;
	return on_loop(FRAME);
}

struct m_call m_run(enum sched_phase phase)
{
	return on_loop(phase == SCHED_FIXED ? FIXED_PASS : UPDATE_PASS);
}

struct m_call m_single_step(void)
{
	return m.sourced ? returning(-EINVAL) : on_loop(SINGLE_STEP);
}

void m_break(struct m_runner *r)
{
	r->broken |= r->busy;
	r->busy = false;
	r->immediate = 0;
	if (r->stopped)
		m_end_pass(r);
}

void m_recover(const struct m_queue *q)
{
	if (!q->clock) {
		m_break(q->runner);
		return;
	}
	m_break(&m.runner[ALONE]);
	m_break(&m.runner[ALONE + 1]);
	set_single(false);
	add_waiting_time();
	m_add_later_time();
}

/* Forgets what a broken frame has left to do. */
void m_give_up(void)
{
	m_end_taking(M_LOOP);
	m_end_pass(&m.runner[ALONE]);
	m_end_pass(&m.runner[ALONE + 1]);
	m.loop.stepping = m.stalled = m.single = false;
	m_add_later_time();
}

void m_loop_fini(void)
{
	m_clock_fini(&m.clock[REAL]);
	m_clock_fini(&m.clock[GAME]);
	if (!m_loop_busy())
		m_give_up();
}
