/* The library's side of the comparison: its objects, and the hooks that it calls. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>

struct world w;

/* Dirty, so that nothing can lean on fresh memory being zero. */
void *allocate(size_t size)
{
	void *memory = malloc(size);

	if (!memory) {
		perror("model");
		abort();
	}
	return memset(memory, 0xa5, size);
}

#define DEFINE_STORAGE(kind)                                                                       \
	struct sched_##kind *raw_##kind(int id)                                                    \
	{                                                                                          \
		struct kind##_box *box = allocate(sizeof(*box));                                   \
                                                                                                   \
		box->id = id;                                                                      \
		return &box->kind;                                                                 \
	}                                                                                          \
                                                                                                   \
	void free_##kind(struct sched_##kind *kind)                                                \
	{                                                                                          \
		struct kind##_box *box = sched_container_of(kind, struct kind##_box, kind);        \
                                                                                                   \
		scribble(box, 0x5a, sizeof(*box));                                                 \
		free(box);                                                                         \
	}

/* Makes stale use show without a memory checker.  The compiler would drop a plain memset(). */
static void *(*volatile scribble)(void *, int, size_t) = memset;

DEFINE_STORAGE(node)
DEFINE_STORAGE(owner)
DEFINE_STORAGE(clock)

void free_calendar(struct sched_calendar *calendar)
{
	if (calendar)
		scribble(calendar, 0x5a, sizeof(*calendar));
	free(calendar);
}

void free_unlent_calendars(void)
{
	for (int i = 0; i < m.queues; i++) {
		if (m.queue[i].lent)
			continue;
		free_calendar(w.calendar[i]);
		w.calendar[i] = NULL;
	}
}

static bool is_alive(struct sched_owner *owner)
{
	struct m_owner *o = &m.owner[sched_container_of(owner, struct owner_box, owner)->id];
	const struct m_node *n;

	if (!o->fails)
		return !o->dead;
	agree("a liveness test outside any call that runs nodes", !w.call, false);
	n = m_next(&w.call->model);
	agree("the owner that is tested next", n && n->owner == o && w.call->model.fails, true);
	o->fails = false;
	tally.failed_tests++;
	fail(false);
}

static sched_time read_source(struct sched_source *source)
{
	return sched_container_of(source, struct source_box, source)->time;
}

static void on_event(struct sched_tracer *tracer, enum sched_event event,
		     const struct sched_node *node)
{
	agree("the tracer passed to its hook", tracer == &w.tracer, true);
	agree("only DONE comes without a node", !node, event == SCHED_EVENT_DONE);
	w.open_runs += (event == SCHED_EVENT_RUN) - (event == SCHED_EVENT_DONE);
	agree("DONE closes an open run", w.retraced || w.open_runs >= 0, true);
	if (!node)
		return;
	if (event != SCHED_EVENT_RUN)
		agree("pending at ARM and at CANCEL", sched_node_pending(node), true);
	w.trace += m_event(event, id_of(node));
}

void set_fn(int id, bool silent)
{
	SAME(sched_node_set_fn(w.node[id], silent ? NULL : on_run, silent ? NULL : "on_run"), 0);
}

void make_node(int id, bool silent)
{
	w.node[id] = raw_node(id);
	sched_node_init_named(w.node[id], silent ? NULL : on_run, silent ? NULL : "on_run");
}

/* The first owner has no alive(), and so cannot die. */
void make_owner(int id)
{
	w.owner[id] = raw_owner(id);
	sched_owner_init(w.owner[id], id ? is_alive : NULL);
}

void make_loop(void)
{
	w.loop = allocate(sizeof(*w.loop));
	sched_loop_init(w.loop);
	w.clock[GAME] = &w.loop->game;
	w.clock[REAL] = &w.loop->real;
	for (int i = 0; i < ALONE; i++) {
		w.alone[i] = allocate(sizeof(*w.alone[i]));
		sched_queue_init(w.alone[i], 0);
	}
}

/* A few clocks start as a bush, more as a chain as deep as is allowed, and the most side by side.
 */
static int first_parent(int id)
{
	if (m.clocks > DEEP_CLOCKS)
		return id > ROOTS && m.clocks % 2 ? ROOTS : GAME;
	if (m.clocks == DEEP_CLOCKS)
		return id == ROOTS || id >= ROOTS + 16 ? GAME : id - 1;
	return id % 2 ? id - 1 : (id - ROOTS) / 2;
}

void world_create(int nodes, int clocks)
{
	m_init(nodes, clocks);
	memset(&w, 0, offsetof(struct world, node));
	w.tracer.event = on_event;
	make_loop();
	for (int i = 0; i < SOURCES; i++)
		w.source[i].source.now = read_source;
	for (int i = 0; i < OWNERS; i++)
		make_owner(i);
	for (int i = ROOTS; i < clocks; i++) {
		w.clock[i] = raw_clock(i);
		SAME(sched_clock_init(w.clock[i], w.clock[first_parent(i)]),
		     m_clock_init(&m.clock[i], &m.clock[first_parent(i)]));
	}
	for (int i = 0; i < nodes; i++) {
		make_node(i, false);
		m_node_init(&m.node[i], false);
	}
}

void world_destroy(void)
{
	sched_loop_fini(w.loop);
	for (int i = 0; i < ALONE; i++) {
		SAME(sched_queue_clear(w.alone[i]), m_count(&m.queue[i]));
		free(w.alone[i]);
	}
	for (int i = 0; i < m.nodes; i++) {
		SAME(sched_node_pending(w.node[i]), false);
		free_node(w.node[i]);
	}
	for (int i = 0; i < OWNERS; i++)
		free_owner(w.owner[i]);
	for (int i = ROOTS; i < m.clocks; i++)
		free_clock(w.clock[i]);
	for (int i = 0; i < m.queues; i++)
		free(w.calendar[i]);
	for (int i = 0; i < SNAPSHOTS; i++)
		free(w.snapshot[i].record.start);
	free_saved_world(w.saved_world);
	free(w.loop);
}

struct sched_queue *queue_at(long id)
{
	struct sched_clock *clock;

	if (id < ALONE)
		return w.alone[id];
	clock = w.clock[(id - ALONE) / 2];
	return (id - ALONE) % 2 ? &clock->fixed : &clock->update;
}
