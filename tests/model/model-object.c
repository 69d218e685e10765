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

/* An idle node's last run is kept if that was on a root, or on a clock of the record. */
static struct m_entry node_entry(const struct m_crew *crew, const struct m_node *n)
{
	struct m_entry entry = { .saved = m_save_node(n) };

	if (n->owner)
		entry.owner = ref_to(crew, SCHED_KIND_OWNER, n->owner - m.owner);
	if (!n->pending && (!m_has_past(n) || n->queue_gone))
		return entry;
	entry.on = n->queue->clock ? ref_to(crew, SCHED_KIND_CLOCK, n->queue->clock - m.clock)
				   : ref_to(crew, SCHED_KIND_QUEUE, n->queue - m.queue);
	if (!n->pending && entry.on.to == TO_OUTSIDE)
		entry.on.to = TO_NOTHING;
	return entry;
}

bool m_saves_past(const struct m_crew *crew, const struct m_node *n)
{
	return node_entry(crew, n).on.to != TO_NOTHING;
}

static struct m_entry clock_entry(const struct m_crew *crew, const struct m_clock *c)
{
	struct m_entry entry = { .clock = m_save_clock(c) };

	if (c->parent)
		entry.on = ref_to(crew, SCHED_KIND_CLOCK, c->parent - m.clock);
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
		return c ? m_queue_of(c, entry->saved.node.queue->phase) : NULL;
	}
	id = look_up(load, entry->on);
	if (id == ALONE)
		refuse(load, -EINVAL);
	return id == NOBODY || id == ALONE ? NULL : &m.queue[id];
}

/* A last run means something only on a clock whose time was loaded too. */
static struct m_queue *find_past(const struct m_load *load, const struct m_entry *entry)
{
	int id = entry->on.to == TO_PART ? m_member(&load->crew, entry->on.id) : entry->on.id;
	struct m_queue *q;

	if (entry->on.to == TO_NOTHING || id == NOBODY)
		return NULL;
	q = m_queue_of(&m.clock[id], entry->saved.node.queue->phase);
	return entry->on.to == TO_PART || (!load->without_loop && m_root_of(q)->restoring) ? q
											   : NULL;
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

/* Whether the objects have the node or its owner, in the record or not. */
static bool is_concerned(const struct m_load *load, const struct m_node *n)
{
	return place_of(&load->crew, SCHED_KIND_NODE, n - m.node) != NOBODY ||
	       (n->owner && place_of(&load->crew, SCHED_KIND_OWNER, n->owner - m.owner) != NOBODY);
}

static void plan_nodes(struct m_load *load)
{
	EACH_NODE(n) {
		const struct m_clock *c = n->pending ? n->queue->clock : NULL;

		if (c && !m_is_root(c) && !load->parent[c - m.clock] &&
		    !is_loaded(load, SCHED_KIND_NODE, n - m.node))
			refuse(load, -EDOM);
		if (n->pending && is_concerned(load, n) && m_busy(n->queue))
			refuse(load, -EBUSY);
	}
	EACH_TARGET(id, place, load, SCHED_KIND_NODE)
	{
		const struct m_entry *entry = &load->record->entry[place];
		struct m_queue *q = entry->saved.node.pending ? find_queue(load, entry) : NULL;

		if (entry->saved.node.pending && !entry->saved.node.silent && m.node[id].silent)
			refuse(load, -ENXIO);
		load->queue[place] = entry->saved.node.pending ? q : find_past(load, entry);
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

static int planned_root(const struct m_load *load, const struct m_clock *c)
{
	while (c && load->parent[c - m.clock])
		c = load->parent[c - m.clock];
	return m_root_id(c && m_is_root(c) ? c : NULL);
}

static const struct m_root *root_at(const struct m_load *load, int place)
{
	const struct m_queue *q = load->queue[place];

	return &q->runner->root[planned_root(load, q->clock)];
}

static bool keeps_its_turn(const struct m_load *load, int place)
{
	const struct m_root *root = root_at(load, place);

	return root->restoring && load->record->entry[place].saved.counter == root->loaded_seq;
}

static bool shares_its_turn(const struct m_load *load, int place)
{
	uint64_t seq = load->record->entry[place].saved.node.seq;

	EACH_TARGET(id, other, load, SCHED_KIND_NODE)
	{
		const struct m_node *saved = &load->record->entry[other].saved.node;

		if (other != place && saved->pending && saved->seq == seq &&
		    root_at(load, other) == root_at(load, place))
			return true;
	}
	EACH_NODE(n)
		if (n->pending && n->seq == seq && keeps_its_turn(load, place) &&
		    m_root_of(n->queue) == root_at(load, place) &&
		    !is_loaded(load, SCHED_KIND_NODE, n - m.node))
			return true;
	return false;
}

static bool has_open_take(const struct m_queue *q)
{
	return q->clock ? m.runner[ALONE].open || m.runner[ALONE + 1].open : q->runner->open;
}

/* What a load does to a node that is not in it, beyond pausing or resuming it, is left open. */
static bool disturbs(const struct m_load *load, const struct m_node *n)
{
	bool roots_change = false, hangs_on_part = false;

	if (n->owner && has_open_take(n->queue) &&
	    !load->touched[n->queue->clock ? ALONE : n->queue - m.queue])
		return true;
	EACH_TARGET(id, place, load, SCHED_KIND_CLOCK)
	{
		roots_change |= planned_root(load, &m.clock[id]) != m_root_id(&m.clock[id]);
		hangs_on_part |= m_under(n->queue->clock, &m.clock[id]);
	}
	/* A woken node may thaw while its clock is loaded, and freezes when a pass comes to it. */
	return (roots_change || (n->woken && n->frozen)) && hangs_on_part;
}

/*
 * The order of two nodes with one place in arming order is left open, and so is a lateness that
 * saturates.  Nothing could stop a node with no callback that repeats.
 */
bool m_can_follow(const struct m_load *load)
{
	EACH_TARGET(id, place, load, SCHED_KIND_NODE)
	{
		const struct m_node *saved = &load->record->entry[place].saved.node;

		if (saved->pending &&
		    ((m.node[id].silent && saved->period) || shares_its_turn(load, place) ||
		     (wide)saved->end - load->record->entry[place].saved.then < -NEVER))
			return false;
	}
	EACH_NODE(n)
		if (n->pending && !is_loaded(load, SCHED_KIND_NODE, n - m.node) &&
		    disturbs(load, n))
			return false;
	return true;
}

static void load_clocks(const struct m_load *load)
{
	const struct m_saved_clock *saved[MAX_CLOCKS] = { 0 };

	EACH_TARGET(id, place, load, SCHED_KIND_CLOCK)
	saved[id] = &load->record->entry[place].clock;
	m_load_clocks(saved, load->parent);
}

static void load_nodes(struct m_load *load)
{
	struct m_node *late[MAX_PLACES];

	EACH_TARGET(id, place, load, SCHED_KIND_NODE)
	{
		m_load_node(&m.node[id], &load->record->entry[place].saved, load->queue[place],
			    load->owner[place], load->keeps_settings);
		if (m.node[id].pending && keeps_its_turn(load, place))
			load->kept_turns++;
		else if (m.node[id].pending)
			late[load->new_turns++] = &m.node[id];
	}
	m_send_to_back(late, load->new_turns);
}

/* A pass that a take has left open ends, unless it is the one that is being restored. */
void m_carry_out(struct m_load *load)
{
	for (int i = 0; i <= ALONE; i++)
		if (load->touched[i] && !m_root_of(&m.queue[i])->restoring)
			m_end_taking(&m.queue[i]);
	EACH_TARGET(id, place, load, SCHED_KIND_NODE)
	m_cancel_for_load(&m.node[id]);
	load_clocks(load);
	EACH_TARGET(id, place, load, SCHED_KIND_OWNER)
	m.owner[id].pauses = load->record->entry[place].pauses;
	load_nodes(load);
	EACH_NODE(n)
		m_settle_loaded(n);
}
