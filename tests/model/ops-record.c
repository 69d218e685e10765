/* Steps that save and load: one object, or the whole world. */
#include "driver.h"

#include <stdlib.h>

#define BUFFER(slot) (slot)->bytes, sizeof((slot)->bytes)
#define RECORD(slot) (slot)->bytes, (size_t)(slot)->size

static void saved(struct slot *slot, int size, struct m_record record)
{
	SAME(size > 0 && size <= SCHED_RECORD_MAX, true);
	slot->size = size;
	slot->model = record;
}

static void save(struct slot *slot, enum m_kind kind, const struct step *s)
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

static int load(const struct slot *slot, enum m_kind kind, const struct step *s)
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
		return m_loop_load(record);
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
		save(&w.slot[s->other % SLOTS], kind_in(s), s);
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
	SAME(load(slot, kind, s), error ? error : slot->size);
}

struct item {
	enum m_kind kind;
	struct step which;
	struct slot slot;
};

/* Containers come first.  Returns how many items there are in all. */
static int save_world(struct item *item)
{
	int count = 0;

	item[count++] = (struct item){ .kind = LOOP_RECORD };
	for (int i = 0; i < ALONE; i++)
		item[count++] = (struct item){ .kind = QUEUE_RECORD, .which.queue = i };
	for (int i = 0; i < OWNERS; i++)
		item[count++] = (struct item){ .kind = OWNER_RECORD, .which.other = i };
	for (int i = ROOTS; i < m.clocks; i++)
		if (m.clock[i].parent)
			item[count++] =
				(struct item){ .kind = CLOCK_RECORD, .which.queue = ALONE + 2 * i };
	EACH_NODE(n)
		item[count++] = (struct item){
			.kind = NODE_RECORD,
			.which = { .node = (int)(n - m.node),
				   .queue = n->pending ? (int)(n->queue - m.queue) : 0 }
		};
	for (int i = 0; i < count; i++)
		save(&item[i].slot, item[i].kind, &item[i].which);
	return count;
}

static void remake_clocks_under(int parent)
{
	for (int i = ROOTS; i < m.clocks; i++) {
		if (m.clock[i].parent != &m.clock[parent])
			continue;
		free_clock(w.clock[i]);
		w.clock[i] = raw_clock(i);
		SAME(sched_clock_init(w.clock[i], w.clock[parent]), 0);
		remake_clocks_under(i);
	}
}

/* A detached clock has no record, so it is the one thing that stays. */
static void remake_world(void)
{
	sched_loop_set_tracer(w.loop, NULL);
	sched_loop_fini(w.loop);
	free(w.loop);
	for (int i = 0; i < ALONE; i++)
		free(w.alone[i]);
	make_loop();
	remake_clocks_under(GAME);
	remake_clocks_under(REAL);
	for (int i = 0; i < OWNERS; i++) {
		free_owner(w.owner[i]);
		make_owner(i);
	}
	for (int i = 0; i < m.nodes; i++) {
		free_node(w.node[i]);
		make_node(i, m.node[i].silent);
	}
}

static void bind_owner(const struct step *s)
{
	if (M_NODE(s)->owner)
		SAME(sched_node_set_owner(NODE(s), w.owner[M_NODE(s)->owner - m.owner]), 0);
}

static void load_shuffled(struct item *item, int count, struct dice *dice)
{
	for (; count; count--) {
		struct item *next = &item[roll(dice, (uint64_t)count)];
		const struct m_node *n = M_NODE(&next->which);
		/* Unbound, a frozen node thaws for a moment, and so its end could saturate. */
		bool bind_first = roll(dice, 2) ||
				  (n->frozen && (wide)n->end + most(m_now(n->queue), 0) >= NEVER);

		if (next->kind == NODE_RECORD && bind_first)
			bind_owner(&next->which);
		SAME(load(&next->slot, next->kind, &next->which), next->slot.size);
		if (next->kind == NODE_RECORD && !bind_first)
			bind_owner(&next->which);
		*next = item[count - 1];
	}
}

/* The model loads nothing here: it goes on as it was, and the new world must keep up with it. */
void do_rebuild(const struct step *s)
{
	struct dice dice = { .seed = (uint64_t)s->x + (uint64_t)s->other };
	uint64_t digest[ALONE + 1];
	struct item *item;
	int count;

	if (w.call)
		return;
	drop_sources();
	for (int i = 0; i < ALONE; i++)
		digest[i] = sched_queue_digest(w.alone[i]);
	digest[ALONE] = sched_loop_digest(w.loop);
	item = allocate(sizeof(*item) * (size_t)(1 + ALONE + OWNERS + m.clocks + m.nodes));
	count = save_world(item);
	remake_world();
	load_shuffled(item, count - m.nodes, &dice);
	load_shuffled(item + count - m.nodes, m.nodes, &dice);
	free(item);
	m_forget_unsaved();
	for (int i = 0; i < ALONE; i++)
		SAME(sched_queue_digest(w.alone[i]), digest[i]);
	SAME(sched_loop_digest(w.loop), digest[ALONE]);
}
