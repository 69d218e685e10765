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
struct sched_clock *sched__plan_parent(struct plan *plan, struct ref ref, size_t object)
{
	while (ref.type == REF_PART) {
		struct label label = label_in(ref, object);
		struct sched_clock *clock = labelled(&plan->objects, SCHED_KIND_CLOCK, label);

		if (clock)
			return clock;
		ref = parent_in(sched__body_clock(&plan->body, label), plan->body.version);
		object = label.object;
	}
	if (ref.type == REF_NONE)
		return NULL;
	if (ref.type == REF_OUTSIDE)
		return outside_clock(plan, ref.id);
	if (!plan->loop)
		return plan_fails(plan, -EINVAL);
	return ref.type == REF_GAME ? &plan->loop->game : &plan->loop->real;
}

/* Whether the load gives something a state, and if so from which entry. */
static bool is_loaded(struct plan *plan, int kind, const void *thing, struct label *label)
{
	return sched__label_of(&plan->objects, kind, thing, label) &&
	       sched__body_has(&plan->body, kind, *label);
}

/* An owner that is new since the save stays as it was initialised, and so keeps its nodes. */
struct sched_owner *sched__plan_new_owner(struct plan *plan, const struct sched_node *node)
{
	struct label label;

	if (!sched__label_of(&plan->objects, SCHED_KIND_OWNER, node->owner, &label))
		return NULL;
	return sched__body_has(&plan->body, SCHED_KIND_OWNER, label) ? NULL : node->owner;
}

static size_t reach_of(struct ref ref, size_t object)
{
	return ref.type == REF_PART && ref.object == SAME_OBJECT ? object : FOR_EVERY_OBJECT;
}

void sched__plan_owner(struct plan *plan, struct ref ref, size_t object, struct found *found)
{
	found->owner_for = reach_of(ref, object);
	found->owner = NULL;
	if (ref.type == REF_PART)
		found->owner = labelled(&plan->objects, SCHED_KIND_OWNER, label_in(ref, object));
	else if (ref.type == REF_OUTSIDE)
		found->owner = find_outside(plan, SCHED_KIND_OWNER, ref.id);
}

void sched__plan_queue(struct plan *plan, struct ref ref, size_t object, struct found *found)
{
	found->queue_for = reach_of(ref, object);
	found->clock = ref.type == REF_QUEUE ? NULL : sched__plan_parent(plan, ref, object);
	if (ref.type == REF_QUEUE)
		found->queue = find_outside(plan, SCHED_KIND_QUEUE, ref.id);
	else
		found->queue = found->clock ? &found->clock->update : NULL;
}

/* How far below a root a clock would be. */
static int planned_level(struct plan *plan, const struct sched_clock *clock)
{
	int level = 0;

	for (; clock && clock->update.kind != SCHED_ROOT_ && level <= SCHED_CLOCK_DEPTH; level++) {
		struct label label;

		if (is_loaded(plan, SCHED_KIND_CLOCK, clock, &label))
			clock = sched__plan_parent(plan,
						   parent_in(sched__body_clock(&plan->body, label),
							     plan->body.version),
						   label.object);
		else
			clock = parent_of(clock);
	}
	if (!clock)
		plan_fails(plan, -EDOM); /* something would hang on a detached clock */
	return level;
}

/* Whether a clock, and those that would stay under it, are within the limit at a level. */
static bool would_fit(struct plan *plan, const struct sched_clock *clock, int level)
{
	struct label label;

	for (const struct sched_clock *child = clock->children; child; child = child->next)
		if (!is_loaded(plan, SCHED_KIND_CLOCK, child, &label) &&
		    !would_fit(plan, child, level + 1))
			return false;
	return level <= SCHED_CLOCK_DEPTH;
}

static int is_left_alone(struct sched_node *node, void *plan)
{
	struct label label;

	return !is_loaded(plan, SCHED_KIND_NODE, node, &label);
}

/* Whether anything that the load leaves alone hangs on a clock. */
static bool is_still_needed(struct plan *plan, struct sched_clock *clock)
{
	struct label label;

	for (const struct sched_clock *child = clock->children; child; child = child->next)
		if (!is_loaded(plan, SCHED_KIND_CLOCK, child, &label))
			return true;
	return sched__sweep(&clock->update, is_left_alone, plan) ||
	       sched__sweep(&clock->fixed, is_left_alone, plan);
}

/* For a queue that the load would change. */
static void check_pass(struct plan *plan, struct sched_queue *queue)
{
	if (sched__is_ticking(queue))
		plan_fails(plan, -EBUSY);
	else if (plan->ends_passes)
		sched__end_taking_on(queue);
	else
		plan->met_open_pass |= queue->runner ? clock_of(queue)->loop != plan->loop
						     : queue->as.own.taking != NOT_TAKING;
}

static void check_clocks(struct plan *plan)
{
	struct reader reader = before_parents(&plan->body);
	struct sched_clock *clock, *parent;

	FOR_EACH_TARGET(clock, reader, plan, SCHED_KIND_CLOCK) {
		struct ref ref = take_parent(&plan->body, &reader);

		if (!clock)
			continue;
		plan->occupied |= is_nested(clock);
		if (clock->loop && clock->loop != plan->loop)
			plan_fails(plan, wrong_loop(plan));
		parent = sched__plan_parent(plan, ref, reader.object);
		if (parent && !would_fit(plan, clock, planned_level(plan, parent) + 1))
			plan_fails(plan, -ELOOP);
		if (!parent && is_still_needed(plan, clock))
			plan_fails(plan, -EDOM);
	}
}

static void check_owners(struct plan *plan)
{
	struct reader reader = before_entries(&plan->body, SCHED_KIND_OWNER);
	const struct sched_owner *owner;

	FOR_EACH_TARGET(owner, reader, plan, SCHED_KIND_OWNER)
		for (const struct sched_node *node = owner ? owner->first : NULL; node;
		     node = node->owner_next)
			check_pass(plan, node->queue);
}

/* What the nodes are doing now. */
static void check_nodes(struct plan *plan)
{
	struct reader reader = before_entries(&plan->body, SCHED_KIND_NODE);
	const struct sched_node *node;

	FOR_EACH_TARGET(node, reader, plan, SCHED_KIND_NODE) {
		if (!node || !node->link.address_tag)
			continue;
		plan->occupied = true;
		check_pass(plan, node->queue);
	}
}

static void check_queue(struct plan *plan, struct ref ref, const struct found *found)
{
	if (found->clock)
		planned_level(plan, found->clock);
	else if (ref.type == REF_QUEUE && found->queue && !stands_alone(found->queue))
		plan_fails(plan, -EINVAL);
	else if (found->queue)
		check_pass(plan, found->queue);
}

/* What they would hang on.  What a node that is gone hung on may be gone too. */
static void check_refs_of_nodes(struct plan *plan)
{
	struct reader reader = before_entries(&plan->body, SCHED_KIND_NODE);
	struct found found = nothing_found();
	struct node_entry entry = { 0 };
	const struct sched_node *node;

	FOR_EACH_TARGET(node, reader, plan, SCHED_KIND_NODE) {
		take_node_entry(&reader.at, &entry, plan->body.version);
		forget_changed(&found, &entry);
		if (node && entry.fields.flags && !is_valid_for(found.queue_for, reader.object)) {
			sched__plan_queue(plan, entry.on, reader.object, &found);
			check_queue(plan, entry.on, &found);
		}
		if (node && !is_valid_for(found.owner_for, reader.object)) {
			sched__plan_owner(plan, entry.owner, reader.object, &found);
			if (found.owner && owner_error(found.owner))
				plan_fails(plan, -EFAULT);
		}
	}
}

int sched__plan_check(struct plan *plan)
{
	if (plan->body.elements[SCHED_KIND_CLOCK])
		check_clocks(plan);
	if (plan->body.elements[SCHED_KIND_OWNER])
		check_owners(plan);
	if (plan->census.has_pending)
		check_nodes(plan);
	/* Refs to parts were judged with the record, so most loads can spare themselves this. */
	if (plan->body.has_outside_refs || (plan->body.has_root_refs && !plan->loop))
		check_refs_of_nodes(plan);
	return plan->err;
}
