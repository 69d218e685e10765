/* Finding what the entries of a record refer to, and whether the result would stand. */
#include "record/plan.h"

#include "queue/walk.h"

static void *plan_fails(struct plan *plan, int err)
{
	if (!plan->err)
		plan->err = err;
	return NULL;
}

static void *find_outside(struct plan *plan, enum sched_kind kind, uint64_t id)
{
	struct sched_directory *directory = plan->directory;
	void *thing = directory && directory->find ? directory->find(directory, kind, id) : NULL;

	return thing ? thing : plan_fails(plan, -ENXIO);
}

static int wrong_loop(const struct plan *plan)
{
	return plan->loop ? -EXDEV : -EINVAL;
}

static struct sched_clock *outside_clock(struct plan *plan, uint64_t id)
{
	struct sched_clock *clock = find_outside(plan, SCHED_KIND_CLOCK, id);

	if (clock && clock_error(clock))
		return plan_fails(plan, clock_error(clock));
	return clock && clock->loop != plan->loop ? plan_fails(plan, wrong_loop(plan)) : clock;
}

/* What hung on a clock that the object no longer has goes to that clock's parent. */
static struct sched_clock *look_up_clock(struct plan *plan, struct ref ref)
{
	for (int level = 0; ref.type == REF_PART && level <= SCHED_CLOCK_DEPTH; level++) {
		const uint8_t *entry =
			sched__body_entry(&plan->body, SCHED_KIND_CLOCK, label_in(ref));
		struct sched_clock *clock =
			sched__labelled(plan->object, SCHED_KIND_CLOCK, label_in(ref));

		if (!entry || clock)
			return entry ? clock : plan_fails(plan, -EDOM);
		ref = take_ref(&entry);
	}
	if (ref.type == REF_OUTSIDE)
		return outside_clock(plan, ref.id);
	if ((ref.type != REF_GAME && ref.type != REF_REAL) || ref.id)
		return plan_fails(plan, -EDOM);
	if (!plan->loop)
		return plan_fails(plan, -EINVAL);
	return ref.type == REF_GAME ? &plan->loop->game : &plan->loop->real;
}

static bool remembers(const struct memo *memo, struct ref ref)
{
	return memo->thing && memo->ref.type == ref.type && memo->ref.id == ref.id;
}

static HOT_INLINE struct sched_clock *find_clock(struct plan *plan, struct ref ref)
{
	if (!remembers(&plan->clock, ref))
		plan->clock = (struct memo){ ref, look_up_clock(plan, ref) };
	return plan->clock.thing;
}

static bool is_none(struct ref ref)
{
	return ref.type == REF_NONE && !ref.id;
}

struct sched_clock *sched__plan_parent(struct plan *plan, const uint8_t *entry)
{
	struct ref ref = take_ref(&entry);

	return is_none(ref) ? NULL : find_clock(plan, ref);
}

/* The entry that a clock or an owner of the object will be loaded from, or NULL. */
static const uint8_t *entry_for(const struct plan *plan, int kind, const void *thing)
{
	struct label label;

	if (!sched__label_of(plan->object, kind, thing, &label))
		return NULL;
	return sched__body_entry(&plan->body, kind, label);
}

/* An owner that is new since the save stays as it was initialised, and so keeps its nodes. */
static struct sched_owner *new_owner_of(const struct plan *plan, const struct sched_node *node)
{
	struct label label;

	if (!node->owner || !sched__label_of(plan->object, SCHED_KIND_OWNER, node->owner, &label))
		return NULL;
	return sched__body_entry(&plan->body, SCHED_KIND_OWNER, label) ? NULL : node->owner;
}

static struct sched_owner *look_up_owner(struct plan *plan, struct ref ref)
{
	struct sched_owner *owner;

	if (ref.type == REF_PART && sched__body_entry(&plan->body, SCHED_KIND_OWNER, label_in(ref)))
		return sched__labelled(plan->object, SCHED_KIND_OWNER, label_in(ref));
	if (ref.type != REF_OUTSIDE)
		return is_none(ref) ? NULL : plan_fails(plan, -EDOM);
	owner = find_outside(plan, SCHED_KIND_OWNER, ref.id);
	return owner && owner_error(owner) ? plan_fails(plan, -EFAULT) : owner;
}

static struct sched_owner *find_owner(struct plan *plan, struct ref ref,
				      const struct sched_node *node)
{
	if (!remembers(&plan->owner, ref))
		plan->owner = (struct memo){ ref, look_up_owner(plan, ref) };
	return plan->owner.thing ? plan->owner.thing : new_owner_of(plan, node);
}

static struct sched_queue *outside_queue(struct plan *plan, uint64_t id)
{
	struct sched_queue *queue = find_outside(plan, SCHED_KIND_QUEUE, id);

	if (queue && !stands_alone(queue))
		return plan_fails(plan, -EINVAL);
	return queue && sched__is_ticking(queue) ? plan_fails(plan, -EBUSY) : queue;
}

static void find_queue(struct plan *plan, struct ref ref, struct node_plan *node)
{
	enum sched_phase phase = node->fields.flags & IN_FIXED ? SCHED_FIXED : SCHED_UPDATE;

	if (ref.type == REF_QUEUE && phase == SCHED_UPDATE)
		node->queue = outside_queue(plan, ref.id);
	else if ((node->clock = find_clock(plan, ref)))
		node->queue = queue_in(node->clock, phase);
}

void sched__plan_node(struct plan *plan, const struct entry *entry, struct node_plan *node)
{
	const uint8_t *at = entry->bytes;
	struct ref on = take_ref(&at), owner = take_ref(&at);

	take_fields(&at, &node->fields, 2);
	node->counter = take(&at, 8);
	node->queue = NULL;
	node->clock = NULL;
	if (!entry->element) /* what a dropped node hung on may be gone too */
		return;
	if (node->fields.flags)
		find_queue(plan, on, node);
	else if (!is_none(on))
		plan_fails(plan, -EDOM);
	node->owner = find_owner(plan, owner, entry->element);
}

/* How far below a root a clock would be. */
static int planned_level(struct plan *plan, const struct sched_clock *clock)
{
	int level = 0;

	for (; clock && clock->update.kind != SCHED_ROOT_ && level <= SCHED_CLOCK_DEPTH; level++) {
		const uint8_t *entry = entry_for(plan, SCHED_KIND_CLOCK, clock);

		clock = entry ? sched__plan_parent(plan, entry) : parent_of(clock);
	}
	if (!clock)
		plan_fails(plan, -EDOM); /* something would hang on a detached clock */
	return level;
}

/* Whether a clock, and those that would stay under it, are within the limit at a level. */
static bool would_fit(const struct plan *plan, const struct sched_clock *clock, int level)
{
	for (const struct sched_clock *child = clock->children; child; child = child->next)
		if (!entry_for(plan, SCHED_KIND_CLOCK, child) && !would_fit(plan, child, level + 1))
			return false;
	return level <= SCHED_CLOCK_DEPTH;
}

static int is_stranger(struct sched_node *node, void *plan)
{
	return !entry_for(plan, SCHED_KIND_NODE, node);
}

/* Whether anything that the load leaves alone hangs on a clock. */
static bool has_strangers(struct plan *plan, struct sched_clock *clock)
{
	for (const struct sched_clock *child = clock->children; child; child = child->next)
		if (!entry_for(plan, SCHED_KIND_CLOCK, child))
			return true;
	return sched__sweep(&clock->update, is_stranger, plan) ||
	       sched__sweep(&clock->fixed, is_stranger, plan);
}

/* Returns whether the clock would be under a root. */
static bool check_clock_entry(struct plan *plan, const struct entry *entry)
{
	struct sched_clock *clock = entry->element, *parent;
	const uint8_t *at = entry->bytes + REF_SIZE;
	struct sched_pace_ pace;

	if (!sched__take_clock(&at, &pace, 0))
		plan_fails(plan, -EDOM);
	if (!clock)
		return false;
	plan->occupied |= is_nested(clock);
	if (clock->loop && clock->loop != plan->loop)
		plan_fails(plan, wrong_loop(plan));
	parent = sched__plan_parent(plan, entry->bytes);
	if (parent && !would_fit(plan, clock, planned_level(plan, parent) + 1))
		plan_fails(plan, -ELOOP);
	if (!parent && has_strangers(plan, clock))
		plan_fails(plan, -EDOM);
	return parent;
}

static void check_owner_entry(struct plan *plan, const struct sched_owner *owner)
{
	for (const struct sched_node *node = owner ? owner->first : NULL; node;
	     node = node->owner_next)
		if (sched__is_ticking(node->queue))
			plan_fails(plan, -EBUSY);
}

/* checked is the last clock that was seen to be under a root. */
static void check_node_entry(struct plan *plan, const struct entry *entry,
			     const struct sched_clock **checked)
{
	const struct sched_node *node = entry->element;
	struct node_plan saved;

	sched__plan_node(plan, entry, &saved);
	if (!sched__are_possible(&saved.fields) || !is_sound_seq(saved.counter) ||
	    (saved.fields.flags ? saved.fields.seq >= saved.counter : saved.counter))
		plan_fails(plan, -EDOM);
	if (is_pending(node) && sched__is_ticking(node->queue))
		plan_fails(plan, -EBUSY);
	plan->occupied |= is_pending(node);
	if (saved.clock && saved.clock != *checked)
		planned_level(plan, *checked = saved.clock);
}

int sched__plan_check(struct plan *plan)
{
	const struct sched_clock *checked = NULL;

	FOR_EACH_ENTRY(entry, plan, NODES | OWNERS | CLOCKS) {
		if (entry.row.kind == SCHED_KIND_NODE)
			check_node_entry(plan, &entry, &checked);
		else if (entry.row.kind == SCHED_KIND_OWNER)
			check_owner_entry(plan, entry.element);
		else if (check_clock_entry(plan, &entry))
			checked = entry.element;
	}
	return plan->err;
}
