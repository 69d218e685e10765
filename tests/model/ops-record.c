/* Steps that save and load one object. */
#include "driver.h"

#define BUFFER(slot) (slot)->bytes, sizeof((slot)->bytes)
#define RECORD(slot) (slot)->bytes, (size_t)(slot)->size

static void saved(struct slot *slot, int size, struct m_record record)
{
	SAME(size > 0 && size <= SCHED_RECORD_MAX, true);
	slot->size = size;
	slot->model = record;
}

void save_record(struct slot *slot, enum m_kind kind, const struct step *s)
{
	if (kind == NODE_RECORD)
		saved(slot, sched_node_save(NODE(s), BUFFER(slot)), m_node_save(M_NODE(s)));
	else if (kind == OWNER_RECORD)
		saved(slot, sched_owner_save(OWNER(s), BUFFER(slot)),
		      (struct m_record){ .kind = kind, .pauses = M_OWNER(s)->pauses });
	else if (kind == QUEUE_RECORD && M_QUEUE(s)->clock)
		SAME(sched_queue_save(QUEUE(s), BUFFER(slot)), -EINVAL);
	else if (kind == QUEUE_RECORD)
		saved(slot, sched_queue_save(QUEUE(s), BUFFER(slot)), m_queue_save(M_QUEUE(s)));
	else if (kind == CLOCK_RECORD && !M_CLOCK(s)->parent)
		SAME(sched_clock_save(CLOCK(s), BUFFER(slot)), -EINVAL);
	else if (kind == CLOCK_RECORD)
		saved(slot, sched_clock_save(CLOCK(s), BUFFER(slot)), m_clock_save(M_CLOCK(s)));
	else
		saved(slot, sched_loop_save(w.loop, BUFFER(slot)), m_loop_save());
}

int load_record(const struct slot *slot, enum m_kind kind, const struct step *s)
{
	switch (kind) {
	case NODE_RECORD:
		return sched_node_load(NODE(s), QUEUE(s), RECORD(slot));
	case OWNER_RECORD:
		return sched_owner_load(OWNER(s), RECORD(slot));
	case QUEUE_RECORD:
		return sched_queue_load(QUEUE(s), RECORD(slot));
	case CLOCK_RECORD:
		return sched_clock_load(CLOCK(s), RECORD(slot));
	default:
		return sched_loop_load(w.loop, RECORD(slot));
	}
}

static int model_load(const struct m_record *record, enum m_kind kind, const struct step *s)
{
	switch (kind) {
	case NODE_RECORD:
		return m_node_load(M_NODE(s), M_QUEUE(s), record);
	case OWNER_RECORD:
		return m_owner_load(M_OWNER(s), record);
	case QUEUE_RECORD:
		return m_queue_load(M_QUEUE(s), record);
	case CLOCK_RECORD:
		return m_clock_load(M_CLOCK(s), record);
	default:
		return m_loop_load(record, false);
	}
}

static enum m_kind kind_in(const struct step *s)
{
	int choice = s->other / SLOTS % 10;

	return choice < 4 ? (enum m_kind)(OWNER_RECORD + choice) : NODE_RECORD;
}

/* A source is not saved, and what it adds to a record's times is left open. */
static bool has_source(enum m_kind kind, const struct step *s)
{
	return kind == QUEUE_RECORD ? M_QUEUE(s)->sourced : kind == LOOP_RECORD && m.sourced;
}

void do_save(const struct step *s)
{
	have_source_read(ALONE);
	if (!has_source(kind_in(s), s))
		save_record(&w.slot[s->other % SLOTS], kind_in(s), s);
}

/* The order of two nodes with one place in arming order is left open, so none may share one. */
static bool may_load_node(const struct m_node *saved_node, const struct step *s)
{
	const struct m_runner *r = M_QUEUE(s)->runner;

	if (!saved_node->pending)
		return true;
	if (M_NODE(s)->silent && (saved_node->period || saved_node->each_tick))
		return false;
	EACH_NODE(n)
		if (n != M_NODE(s) && n->pending && n->queue->runner == r &&
		    n->seq == saved_node->seq)
			return false;
	return saved_node->seq < r->seq;
}

void do_load(const struct step *s)
{
	const struct slot *slot = &w.slot[s->other % SLOTS];
	enum m_kind kind = s->other % 11 == 10 ? kind_in(s) : slot->model.kind;
	int error;

	if (!slot->size || has_source(kind, s) ||
	    (kind == NODE_RECORD && !may_load_node(&slot->model.node, s)))
		return;
	have_source_read(ALONE);
	error = model_load(&slot->model, kind, s);
	SAME(load_record(slot, kind, s), error ? error : slot->size);
}

/* Any slot that holds a loop will do.  Mostly the game's timers are cancelled first, as is due. */
void do_load_game(const struct step *s)
{
	const struct slot *slot = &w.slot[s->other % SLOTS];
	int error;

	for (int i = 0; i < SLOTS && s->other % 11; i++)
		if (w.slot[i].model.kind == LOOP_RECORD)
			slot = &w.slot[i];
	if (m.sourced)
		return;
	if (!slot->size) {
		save_record(&w.slot[s->other % SLOTS], LOOP_RECORD, s);
		return;
	}
	for (struct step each = { .queue = ALONE }; each.queue < m.queues && s->other % 3;
	     each.queue++)
		if (m_under(M_CLOCK(&each), &m.clock[GAME]))
			do_clear(&each);
	error = m_loop_load(&slot->model, true);
	SAME(sched_loop_load_game(w.loop, RECORD(slot)), error ? error : slot->size);
}
