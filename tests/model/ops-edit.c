/* Steps that change a timer that is running, or run it out of turn. */
#include "driver.h"

#include <math.h>

void do_duration(const struct step *s)
{
	SAME(sched_node_set_duration(NODE(s), s->x), m_set_duration(M_NODE(s), s->x));
}

void do_stretch(const struct step *s)
{
	static const double odd[] = { NAN, INFINITY, -0.0, -1, 1e-300, 1e300 };
	double factor = s->other < 6 ? odd[s->other] : ratio(s);

	SAME(sched_node_stretch(NODE(s), factor), m_stretch(M_NODE(s), factor));
}

/* As in do_every(), a node with no callback is kept from repeating without end. */
void do_period(const struct step *s)
{
	if (!M_NODE(s)->silent || M_NODE(s)->period)
		SAME(sched_node_set_period(NODE(s), s->x), m_set_period(M_NODE(s), s->x));
}

void do_runs_left(const struct step *s)
{
	uint32_t runs = M_NODE(s)->silent ? (uint32_t)s->x % 6 : (uint32_t)s->x;

	SAME(sched_node_set_runs_left(NODE(s), runs), m_set_runs_left(M_NODE(s), runs));
}

void do_set_fn(const struct step *s)
{
	struct m_node *n = M_NODE(s);

	n->silent = s->other % 2 && !(n->pending && (n->period || n->each_tick));
	set_fn(s->node, n->silent);
}

void do_set_queue(const struct step *s)
{
	SAME(sched_node_set_queue(NODE(s), QUEUE(s)), m_set_queue(M_NODE(s), M_QUEUE(s)));
}

void do_owner_delay(const struct step *s)
{
	SAME(sched_owner_delay(OWNER(s), s->x), m_owner_delay(M_OWNER(s), s->x));
}

void do_then(const struct step *s)
{
	if (!M_NODE(s)->queue_gone)
		SAME(sched_node_then(NODE(s), s->x), m_then(M_NODE(s), s->x));
}

void do_run_node(const struct step *s)
{
	SAME_RUNS(s, target_of(M_NODE(s)->queue), sched_node_run(NODE(s)), m_node_run(M_NODE(s)));
}

void do_priority(const struct step *s)
{
	static const int edges[] = { -129, -128, 127, 128 };
	int priority = s->other < 24 ? edges[s->other % 4] : (int)(s->x % 200) - 2;
	bool valid = priority >= -128 && priority <= 127;

	SAME(sched_node_set_priority(NODE(s), priority), valid ? 0 : -EINVAL);
	if (!valid)
		return;
	M_NODE(s)->priority = priority;
	m_match_pauses(M_NODE(s));
}
