/* The model: following a source.  Setting one changes no wait. */
#include "model.h"

/* Brings a queue up to a reading, with every wait.  Returns how far that was. */
wide m_queue_meets(struct m_queue *q, int64_t reading)
{
	wide jump = q->sourced ? most((wide)reading - q->now, 0) : 0;

	q->now = shifted(q->now, jump);
	m_root_of(q)->since = shifted(m_root_of(q)->since, jump);
	m_carry_waits(q, jump);
	return jump;
}

int m_queue_set_source(struct m_queue *q, bool sourced, int64_t reading)
{
	if (q->runner->busy)
		return -EBUSY;
	q->sourced = sourced;
	m_queue_meets(q, reading);
	return 0;
}

void m_loop_reads(int64_t reading)
{
	if (reading != BAD) {
		if (!m.aligned)
			m.offset = shifted(m.loop.input, -reading);
		m.aligned = true;
		m.loop.input = clamp(most(m.loop.input, shifted(reading, m.offset)));
	}
	m.loop.now[GAME] = m_frame_time();
}

static void game_meets(int64_t reading)
{
	struct m_rate *rate = &m.clock[GAME].pace.rate;
	int64_t jump = not_negative((wide)reading - m_frame_time());

	m_game_jumps(jump);
	m_carry_waits(m_queue_of(m.clock, SCHED_UPDATE), jump);
	m_carry_waits(m_queue_of(m.clock, SCHED_FIXED), jump);
	EACH_NESTED(c) {
		if (c->parent != m.clock)
			continue;
		c->pace.rate.parent_at = least(c->pace.rate.parent_at + jump, NEVER);
		c->pace.before.parent_at = least(c->pace.before.parent_at + jump, NEVER);
	}
	m.loop.input = m_frame_time();
	rate->parent_at = rate->local_at = m.loop.input;
	rate->fraction = 0;
}

int m_loop_set_source(bool sourced, int64_t reading)
{
	if (m_loop_in_pass())
		return -EBUSY;
	if (sourced)
		game_meets(reading);
	if (sourced || m.sourced)
		m.loop.stepped = m.loop.pass_at[GAME] = m.loop.now[GAME] = m_frame_time();
	m.sourced = sourced;
	m.aligned = false;
	if (sourced)
		m_loop_reads(reading);
	return 0;
}

int m_loop_follow(int64_t reading)
{
	if (m_loop_in_pass())
		return -EBUSY;
	if (reading == BAD)
		return -EINVAL;
	m.sourced = true;
	m.aligned = false;
	m_loop_reads(reading);
	return 0;
}
