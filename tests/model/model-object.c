/* The model: saving and loading the parts of objects, by the rules of sched_object_save(3). */
#include "model.h"

#define EACH_PLACE(place, crew) for (int place = 0; place < (crew)->count * ROLES; place++)

int m_supply(enum sched_kind kind)
{
	if (kind == SCHED_KIND_CLOCK)
		return m.clocks - ROOTS;
	return kind == SCHED_KIND_OWNER ? OWNERS : m.nodes;
}

int m_roles_of_kind(unsigned roles, enum sched_kind kind)
{
	int count = 0;

	for (int role = 0; role < ROLES; role++)
		count += (roles >> role & 1) && m_kind_at(role) == kind;
	return count;
}

int m_member(const struct m_crew *crew, int place)
{
	enum sched_kind kind = m_kind_at(place);
	unsigned role = 1U << place % ROLES;
	int rank;

	if (!(crew->roles & role))
		return NOBODY;
	rank = place / ROLES * m_roles_of_kind(crew->roles, kind) +
	       m_roles_of_kind(crew->roles & (role - 1), kind);
	return (kind == SCHED_KIND_CLOCK ? ROOTS : 0) + (crew->first[kind] + rank) % m_supply(kind);
}

static int place_of(const struct m_crew *crew, enum sched_kind kind, long id)
{
	EACH_PLACE(place, crew)
	if (m_kind_at(place) == kind && m_member(crew, place) == id)
		return place;
	return NOBODY;
}

int m_find(const struct m_directory *directory, enum sched_kind kind, int id)
{
	if (!m_knows(directory, kind))
		return NOBODY;
	id += directory->shift;
	if (kind == SCHED_KIND_QUEUE) /* now and then a clock's */
		return id % (ALONE + 1);
	return id % (kind == SCHED_KIND_CLOCK ? m.clocks : OWNERS);
}

static struct m_ref ref_to(const struct m_crew *crew, enum sched_kind kind, long id)
{
	int place = place_of(crew, kind, id);

	if (kind == SCHED_KIND_CLOCK && id < ROOTS)
		return (struct m_ref){ TO_ROOT, kind, (int)id };
	if (place == NOBODY)
		return (struct m_ref){ TO_OUTSIDE, kind, (int)id };
	return (struct m_ref){ TO_PART, kind, place };
}

static struct m_entry node_entry(const struct m_crew *crew, const struct m_node *n)
{
	struct m_entry entry = { .node = *n };

	if (n->owner)
		entry.owner = ref_to(crew, SCHED_KIND_OWNER, n->owner - m.owner);
	if (!n->pending)
		return entry;
	entry.on = n->queue->clock ? ref_to(crew, SCHED_KIND_CLOCK, n->queue->clock - m.clock)
				   : ref_to(crew, SCHED_KIND_QUEUE, n->queue - m.queue);
	entry.then = n->by_ticks ? n->queue->passes : m_now(n->queue);
	entry.counter = n->queue->runner->seq;
	return entry;
}

static struct m_entry clock_entry(const struct m_crew *crew, const struct m_clock *c)
{
	struct m_entry entry = { .pace = c->pace, .time = m_clock_now(c) };

	if (c->parent) {
		entry.on = ref_to(crew, SCHED_KIND_CLOCK, c->parent - m.clock);
		entry.then = m_clock_now(c->parent);
	}
	return entry;
}

static bool lacks_name(const struct m_directory *directory, struct m_ref ref)
{
	return ref.to == TO_OUTSIDE && !m_knows(directory, ref.kind);
}

int m_objects_save(const struct m_crew *crew, const struct m_directory *directory,
		   struct m_objects *record)
{
	record->crew = *crew;
	EACH_PLACE(place, crew)
	{
		struct m_entry *entry = &record->entry[place];
		int id = m_member(crew, place);

		if (id == NOBODY)
			continue;
		if (m_kind_at(place) == SCHED_KIND_NODE)
			*entry = node_entry(crew, &m.node[id]);
		else if (m_kind_at(place) == SCHED_KIND_CLOCK)
			*entry = clock_entry(crew, &m.clock[id]);
		else
			*entry = (struct m_entry){ .pauses = m.owner[id].pauses };
		if (lacks_name(directory, entry->on) || lacks_name(directory, entry->owner))
			return -ENXIO;
	}
	return 0;
}

/* Which part a load gives the state that was saved at a place, if it is one of that kind. */
static int target(const struct m_load *load, enum sched_kind kind, int place)
{
	if (m_kind_at(place) != kind || m_member(&load->record->crew, place) == NOBODY)
		return NOBODY;
	return m_member(&load->crew, place);
}

#define EACH_TARGET(id, place, load, kind)                                                         \
	for (int place = 0, id; place < (load)->crew.count * ROLES; place++)                       \
		if ((id = target(load, kind, place)) != NOBODY)

static bool is_loaded(const struct m_load *load, enum sched_kind kind, long id)
{
	int place = place_of(&load->crew, kind, id);

	return place != NOBODY && target(load, kind, place) != NOBODY;
}

bool m_may_give(const struct m_load *load, long error)
{
	for (int i = 0; i < load->errors; i++)
		if (load->error[i] == error)
			return true;
	return false;
}

static void refuse(struct m_load *load, int error)
{
	if (!m_may_give(load, error))
		load->error[load->errors++] = error;
}

/* The manual does not say which of the two. */
static void need_loop(struct m_load *load)
{
	if (!load->without_loop)
		return;
	refuse(load, -EINVAL);
	refuse(load, -EXDEV);
}

static int look_up(struct m_load *load, struct m_ref ref)
{
	int id = m_find(&load->directory, ref.kind, ref.id);

	if (id == NOBODY)
		refuse(load, -ENXIO);
	return id;
}

/* What hung on a dropped clock goes to its parent. */
static struct m_clock *find_clock(struct m_load *load, struct m_ref ref)
{
	int id;

	while (ref.to == TO_PART && m_member(&load->crew, ref.id) == NOBODY)
		ref = load->record->entry[ref.id].on;
	if (ref.to == TO_NOTHING)
		return NULL;
	if (ref.to == TO_PART)
		return &m.clock[m_member(&load->crew, ref.id)];
	need_loop(load);
	id = ref.to == TO_ROOT ? ref.id : look_up(load, ref);
	if (id == NOBODY)
		return NULL;
	if (m_detached(&m.clock[id]))
		refuse(load, -EINVAL);
	return &m.clock[id];
}

static struct m_queue *find_queue(struct m_load *load, const struct m_entry *entry)
{
	const struct m_clock *c;
	int id;

	if (entry->on.kind == SCHED_KIND_CLOCK) {
		c = find_clock(load, entry->on);
		return c ? m_queue_of(c, entry->node.queue->phase) : NULL;
	}
	id = look_up(load, entry->on);
	if (id == ALONE)
		refuse(load, -EINVAL);
	return id == NOBODY || id == ALONE ? NULL : &m.queue[id];
}

/* An owner that the record lacks keeps the nodes that were saved without one. */
static struct m_owner *find_owner(struct m_load *load, struct m_ref ref, const struct m_node *n)
{
	int id = NOBODY;

	if (ref.to != TO_NOTHING)
		id = ref.to == TO_PART ? m_member(&load->crew, ref.id) : look_up(load, ref);
	if (id != NOBODY)
		return &m.owner[id];
	if (n->owner && place_of(&load->crew, SCHED_KIND_OWNER, n->owner - m.owner) != NOBODY &&
	    !is_loaded(load, SCHED_KIND_OWNER, n->owner - m.owner))
		return n->owner;
	return NULL;
}

static void touch(struct m_load *load, const struct m_queue *q)
{
	if (m_busy(q))
		refuse(load, -EBUSY);
	load->touched[q->clock ? ALONE : q - m.queue] = true;
}

/* For a clock that something would hang on, so many levels below it. */
static void judge_support(struct m_load *load, const struct m_clock *c, int levels)
{
	for (; c && !m_is_root(c) && levels <= m.clocks; levels++)
		c = load->parent[c - m.clock];
	if (!c)
		refuse(load, -EDOM);
	if (levels > 16 || (c && !m_is_root(c)))
		refuse(load, -ELOOP);
}

static void plan_clocks(struct m_load *load)
{
	for (int id = 0; id < m.clocks; id++)
		load->parent[id] = m.clock[id].parent;
	EACH_TARGET(id, place, load, SCHED_KIND_CLOCK)
	{
		if (m.clock[id].parent)
			need_loop(load);
		load->parent[id] = find_clock(load, load->record->entry[place].on);
	}
	for (int id = ROOTS; id < m.clocks; id++)
		if (load->parent[id])
			judge_support(load, load->parent[id], 1);
}

static void plan_nodes(struct m_load *load)
{
	EACH_NODE(n) {
		const struct m_clock *c = n->pending ? n->queue->clock : NULL;

		if (c && !m_is_root(c) && !load->parent[c - m.clock] &&
		    !is_loaded(load, SCHED_KIND_NODE, n - m.node))
			refuse(load, -EDOM);
		if (n->pending && n->owner && is_loaded(load, SCHED_KIND_OWNER, n->owner - m.owner))
			touch(load, n->queue);
	}
	EACH_TARGET(id, place, load, SCHED_KIND_NODE)
	{
		const struct m_entry *entry = &load->record->entry[place];
		struct m_queue *q = entry->node.pending ? find_queue(load, entry) : NULL;

		load->queue[place] = q;
		load->owner[place] = find_owner(load, entry->owner, &m.node[id]);
		if (m.node[id].pending)
			touch(load, m.node[id].queue);
		if (q && q->clock)
			judge_support(load, q->clock, 0);
		if (q)
			touch(load, q);
	}
}

void m_plan_load(struct m_load *load)
{
	if (!load->without_loop)
		touch(load, M_LOOP);
	if (load->crew.count != load->record->crew.count) {
		refuse(load, -ERANGE);
		return;
	}
	plan_clocks(load);
	plan_nodes(load);
}

static bool keeps_its_turn(const struct m_load *load, int place)
{
	return load->record->entry[place].counter == load->queue[place]->runner->loaded_seq;
}

/*
 * The order of two nodes with one place in arming order is left open, and nothing could stop a node
 * with no callback that repeats.
 */
bool m_can_follow(const struct m_load *load)
{
	EACH_TARGET(id, place, load, SCHED_KIND_NODE)
	{
		const struct m_node *saved = &load->record->entry[place].node;

		if (!saved->pending)
			continue;
		if (m.node[id].silent && (saved->period || saved->each_tick))
			return false;
		if (!keeps_its_turn(load, place))
			continue;
		EACH_NODE(n)
			if (n->pending && n->queue->runner == load->queue[place]->runner &&
			    n->seq == saved->seq && !is_loaded(load, SCHED_KIND_NODE, n - m.node))
				return false;
	}
	return true;
}

/* Each loaded clock reads what it read in the save.  All else keeps its time, or its time left. */
static void load_clocks(const struct m_load *load)
{
	int64_t was[MAX_CLOCKS] = { 0 }, now[MAX_CLOCKS] = { 0 }, parent_was[MAX_CLOCKS] = { 0 };

	for (int id = 0; id < m.clocks; id++)
		was[id] = now[id] = m_clock_now(&m.clock[id]);
	for (int id = 0; id < m.clocks; id++)
		parent_was[id] = m.clock[id].parent ? was[m.clock[id].parent - m.clock] : 0;
	EACH_TARGET(id, place, load, SCHED_KIND_CLOCK)
	{
		const struct m_entry *entry = &load->record->entry[place];
		struct m_clock *c = &m.clock[id];

		c->pace = entry->pace;
		c->parent = load->parent[id];
		now[id] = entry->time;
		parent_was[id] = entry->then;
		if (!c->parent)
			m_queue_of(c, SCHED_UPDATE)->lent = m_queue_of(c, SCHED_FIXED)->lent =
				false;
	}
	EACH_NESTED(c)
		if (c->parent)
			m_shift(&c->pace, parent_was[c - m.clock], now[c->parent - m.clock]);
	EACH_NODE(n) {
		long id = m_counts_down(n) && n->queue->clock ? n->queue->clock - m.clock : GAME;

		if (now[id] != was[id])
			n->end = clamp((wide)n->end + now[id] - was[id]);
	}
}

static void load_wait(struct m_node *n, struct m_queue *q, const struct m_entry *entry)
{
	wide left = (wide)entry->node.end - entry->then;

	*n = entry->node;
	/* A time left that has no room in a record gives way to the end itself. */
	if (!n->frozen && n->end != NEVER && (n->by_ticks || (left >= -NEVER && left < NEVER)))
		n->end = clamp(left + (n->by_ticks ? q->passes : m_now(q)));
	n->aside &= q->runner->broken;
	m_join(n, q);
}

static void load_node(const struct m_load *load, int place, struct m_node *n)
{
	const struct m_entry *entry = &load->record->entry[place];
	const struct m_node was = *n, *settings = load->keeps_settings ? &was : &entry->node;

	if (entry->node.pending) {
		load_wait(n, load->queue[place], entry);
		m_trace(n->queue, SCHED_EVENT_ARM, n);
	} else {
		n->late = 0;
		n->has_run = n->by_ticks = false;
	}
	n->silent = was.silent;
	n->priority = settings->priority;
	n->policy = settings->policy;
	n->cap = settings->cap;
	m_set_owner(n, load->owner[place]);
}

/* Those that do not keep their turns go to the back, in the order that they had. */
static void give_turns(struct m_load *load)
{
	struct m_node *late[MAX_PLACES];
	int count = 0;

	EACH_TARGET(id, place, load, SCHED_KIND_NODE)
	{
		if (!m.node[id].pending)
			continue;
		if (keeps_its_turn(load, place))
			load->kept_turns++;
		else
			late[count++] = &m.node[id];
	}
	for (load->new_turns = count; count; count--) {
		int first = 0;

		for (int i = 1; i < count; i++)
			first = late[i]->seq < late[first]->seq ? i : first;
		late[first]->seq = late[first]->queue->runner->seq++;
		late[first] = late[count - 1];
	}
}

void m_carry_out(struct m_load *load)
{
	for (int i = 0; i <= ALONE; i++)
		if (load->touched[i])
			m_end_taking(&m.queue[i]);
	EACH_TARGET(id, place, load, SCHED_KIND_NODE)
	m_cancel(&m.node[id]);
	load_clocks(load);
	EACH_TARGET(id, place, load, SCHED_KIND_OWNER)
	m_set_pauses(&m.owner[id], load->record->entry[place].pauses);
	EACH_TARGET(id, place, load, SCHED_KIND_NODE)
	load_node(load, place, &m.node[id]);
	give_turns(load);
}
