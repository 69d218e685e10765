/* The step that saves the whole world, throws it away, and goes on in a loaded one. */
#include "driver.h"

#include <stdlib.h>

struct item {
	enum m_kind kind;
	struct step which;
	struct slot slot;
};

struct save {
	struct dice dice;
	uint64_t digest[ALONE + 1];
	int count;
	struct item item[];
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
		save_record(&item[i].slot, item[i].kind, &item[i].which);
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
	sched_loop_recover(w.loop);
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
		SAME(load_record(&next->slot, next->kind, &next->which), next->slot.size);
		if (next->kind == NODE_RECORD && !bind_first)
			bind_owner(&next->which);
		*next = item[count - 1];
	}
}

static uint64_t digest_of(int target)
{
	return target < ALONE ? sched_queue_digest(w.alone[target]) : sched_loop_digest(w.loop);
}

/* The model loads nothing here: it goes on as it was, and the new world must keep up with it. */
void load_world(void)
{
	struct save *save = w.save;
	bool stopped = false; /* a pass that is over once loaded, and so sets nothing aside */

	for (int i = 0; i < RUNNERS; i++)
		stopped |= m.runner[i].stopped;
	remake_world();
	load_shuffled(save->item, save->count - m.nodes, &save->dice);
	load_shuffled(save->item + save->count - m.nodes, m.nodes, &save->dice);
	m_forget_unsaved();
	free_unlent_calendars();
	for (int target = 0; target <= ALONE && !stopped; target++)
		SAME(digest_of(target), save->digest[target]);
	tally.loaded_passes += m_loop_broken();
	free(save);
	w.save = NULL;
	w.left = 0;
	w.retraced = true;
}

/* A callback that saves is then left for good, and the loaded world finishes its pass. */
void do_rebuild(const struct step *s)
{
	size_t items = 1 + ALONE + OWNERS + (size_t)m.clocks + (size_t)m.nodes;

	if (!drop_sources())
		return;
	w.save = allocate(sizeof(*w.save) + sizeof(struct item) * items);
	w.save->dice = (struct dice){ .seed = (uint64_t)s->x + (uint64_t)s->other };
	for (int target = 0; target <= ALONE; target++)
		w.save->digest[target] = digest_of(target);
	w.save->count = save_world(w.save->item);
	if (w.call) {
		tally.applied[s->op][true]++;
		fail(true);
	}
	load_world();
}
