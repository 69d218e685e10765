/* The model: saving and restoring a whole game, by the rules of sched_world_save(3). */
#include "model.h"

bool m_lists(const struct m_world *world, const struct m_node *n)
{
	int group = world->group[n - m.node];

	return group == OLD_GROUP || (group == NEW_GROUP && world->has_new_group);
}

bool m_in_game(const struct m_world *world, const struct m_queue *q)
{
	return world->top->clock ? m_under(q->clock, &m.clock[GAME]) : q == world->top;
}

static bool is_within(const struct m_world *world, const struct m_queue *q)
{
	return world->top->clock ? q->clock != NULL : q == world->top;
}

/* Nothing is lost in silence. */
bool m_spoils_save(const struct m_world *world, const struct m_node *n)
{
	if (!m_lists(world, n))
		return n->pending && m_in_game(world, n->queue) && !world->excuses;
	return (n->pending && !is_within(world, n->queue)) || (!n->silent && !world->has_callbacks);
}

int m_world_refusal(const struct m_world *world)
{
	EACH_NODE(n)
		if (m_spoils_save(world, n))
			return -ENXIO;
	return 0;
}

/* A world has nothing of the real clock itself. */
static bool keeps_past(const struct m_world *world, const struct m_node *n)
{
	return m_has_past(n) && !n->queue_gone && is_within(world, n->queue) &&
	       n->queue->clock != &m.clock[REAL];
}

void m_world_save(const struct m_world *world, struct m_world_record *record)
{
	record->world = *world;
	record->time = world->top->clock ? m_loop_save() : m_queue_save(world->top);
	record->time.of_world = true;
	EACH_NESTED(c) {
		record->clock[c - m.clock] = m_save_clock(c);
		record->parent[c - m.clock] = c->parent;
	}
	for (int id = 0; id < OWNERS; id++)
		record->pauses[id] = m.owner[id].pauses;
	EACH_NODE(n) {
		record->node[n - m.node] = m_save_node(n);
		if (!n->pending && !keeps_past(world, n))
			record->node[n - m.node].node.queue = NULL;
	}
}

int m_restore_refusal(const struct m_world *world, const struct m_world_record *record)
{
	if (m_busy(world->top))
		return -EBUSY;
	if (!world->top->clock != !record->world.top->clock)
		return -ENOMSG;
	EACH_NODE(n) {
		const struct m_node *saved = &record->node[n - m.node].node;

		if (m_lists(world, n) && m_lists(&record->world, n) && saved->pending &&
		    !saved->silent && !world->has_callbacks)
			return -ENXIO;
	}
	return 0;
}

static void end_game(const struct m_world *world)
{
	if (!m_root_of(world->top)->restoring)
		m_end_taking(world->top);
	if (world->top->clock)
		m_clock_fini(&m.clock[GAME]);
	else
		m_clear(world->top);
	EACH_NODE(n) {
		if (!m_lists(world, n))
			continue;
		m_cancel_for_load(n);
		m_forget_past(n);
		n->end_is_open = true;
	}
}

static void restore_loop(const struct m_world_record *record)
{
	const struct m_saved_clock *saved[MAX_CLOCKS] = { 0 };

	m_loop_load(&record->time, true);
	for (int id = ROOTS; id < m.clocks; id++)
		saved[id] = &record->clock[id];
	m_load_clocks(saved, record->parent);
}

/* Timers in game time keep their turns.  Real ones go behind those that the restore leaves alone.
 */
static void restore_nodes(const struct m_world *world, const struct m_world_record *record)
{
	static struct m_node *real[MAX_NODES];
	int count = 0;

	EACH_NODE(n) {
		const struct m_saved_node *saved = &record->node[n - m.node];
		struct m_queue *q = saved->node.queue;

		if (!m_lists(world, n) || !m_lists(&record->world, n))
			continue;
		m_load_node(n, saved, q && !q->clock ? world->top : q, saved->node.owner,
			    world->keeps_settings);
		if (saved->node.silent || world->has_callbacks)
			n->silent = saved->node.silent;
		if (n->pending && !m_in_game(world, n->queue))
			real[count++] = n;
	}
	m_send_to_back(real, count);
}

/* The reading is that of the source, if the loop or the queue has one. */
void m_world_restore(const struct m_world *world, const struct m_world_record *record,
		     int64_t reading)
{
	wide jump;

	end_game(world);
	if (world->top->clock)
		restore_loop(record);
	else
		m_queue_load(world->top, &record->time);
	for (int id = 0; id < OWNERS; id++)
		m.owner[id].pauses = record->pauses[id];
	restore_nodes(world, record);
	EACH_NODE(n)
		m_settle_loaded(n);
	if (world->top->clock) {
		if (m.sourced)
			m_loop_reads(reading);
		return;
	}
	jump = m_queue_meets(world->top, reading);
	EACH_NODE(n) {
		const struct m_saved_node *saved = &record->node[n - m.node];

		if (!m_lists(world, n))
			continue;
		if (!n->pending && m_has_past(n)) {
			n->end = n->due = shifted(n->due, jump);
		} else if (n->pending && !n->frozen && m_has_far_end(saved)) {
			n->end = saved->node.end;
			n->due = saved->node.due;
		}
	}
}
