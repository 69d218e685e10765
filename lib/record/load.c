/*
 * The one loader, which follows a plan that has been checked.  What is in the way goes first.  Then
 * come a world's time, the clocks, the owners and the nodes, and last the pauses that they imply.
 *
 * A load changes nothing until it is sure to succeed: present.c tells live parts from stale bytes,
 * and plan.c judges the record against them.  An object is an array of one, and an array is a
 * world's group without its time.
 */
#include "queue/carry.h"
#include "record/nodes.h"
#include "record/present.h"
#include "record/settle.h"

/* Whatever hangs on it is the record's too, and is loaded as well. */
static OUT_OF_LINE void detach(struct sched_clock *clock, uint32_t pieces, struct clock_state state)
{
	while (clock->children)
		sched__clock_leave(clock->children, AT_SEEN);
	if (!pieces) {
		*clock = (struct sched_clock){ .name = clock->name };
		return;
	}
	set_pace(&clock->pace, pieces, &state, 0);
	clock->pace.rate = sched__pace_rebase(&clock->pace, 0);
	sched__clock_reset(clock, NULL);
}

/* Returns the parent that it is to have.  Whatever hangs on it keeps the time that it has left. */
static HOT_INLINE struct sched_clock *load_clock(struct plan *plan, struct sched_clock *clock,
						 uint32_t pieces, const struct clock_state *state,
						 struct label label)
{
	bool is_in_use = clock->loop && !plan->forgets;
	sched_time was;

	clock->pace.is_marked = false;
	if (!is_in_use)
		clock->children = NULL;
	else if (is_nested(clock))
		sched__clock_leave(clock, AT_SEEN);
	if (state->parent.type == REF_NONE) {
		detach(clock, pieces, *state);
		return NULL;
	}
	if (!is_in_use)
		sched__clock_reset(clock, plan->loop);
	was = clock->update.seen;
	set_pace(&clock->pace, pieces, state, 0);
	set_root_time(clock, pace_time(&clock->pace, 0));
	if (is_in_use)
		sched__carry_clock(clock, clock->update.seen - was);
	return state->parent.type == REF_GAME ? &plan->loop->game
					      : sched__plan_clock(plan, state->parent, label);
}

/*
 * All leave their parents before any is attached, so that no order of parents and children makes a
 * cycle.  Meanwhile they stand still in a list, each with its parent in place of its prev.
 */
static OUT_OF_LINE void load_clocks(struct plan *plan)
{
	struct sched_clock *first = NULL, **last = &first, *clock, *parent;

	FOR_EACH_SECTION(section, &plan->body) {
		const struct sched_group *group =
			sched__group_numbered(&plan->objects, section.number);
		struct saved_run saved =
			before_saved_runs(&section, group, SCHED_KIND_CLOCK, section.clocks);

		FOR_EACH_SAVED(saved, &section, group, SCHED_KIND_CLOCK) {
			struct clock_state state;
			uint32_t pieces = read_clock(&section, &saved.at, &state);

			if (!(clock = target_of(&saved)) ||
			    !(parent = load_clock(plan, clock, pieces, &state,
						  label_of_saved(&section, &saved))))
				continue;
			clock->prev = &parent->children;
			*last = clock;
			last = &clock->next;
		}
	}
	for (*last = NULL; (clock = first);) {
		first = clock->next;
		parent = outer(clock->prev, struct sched_clock, children);
		clock->pace.rate.parent_at += seen_on(&parent->update);
		clock->pace.before.parent_at += seen_on(&parent->update);
		sched__clock_attach(clock, parent);
	}
}

/* A world's clocks that are new since the save, but not in an object whose others are detached. */
static void start_new_clocks(const struct plan *plan, const struct sched_group *group,
			     size_t object)
{
	uintptr_t start = object_at(group, object);
	bool has_saved = false, is_alive = false;

	FOR_EACH_IN_LIST(part, index, group->parts) {
		const struct sched_clock *clock = element_of(start, part, index);

		if (part->kind == SCHED_KIND_CLOCK && !clock->pace.is_marked) {
			has_saved = true;
			is_alive |= clock->loop != NULL;
		}
	}
	FOR_EACH_IN_LIST(part, index, group->parts) {
		struct sched_clock *clock = element_of(start, part, index);
		const char *name;

		if (part->kind != SCHED_KIND_CLOCK || !clock->pace.is_marked)
			continue;
		clock->pace.is_marked = false;
		name = clock->name;
		if (plan->loop && !clock->loop && (is_alive || !has_saved))
			sched_clock_init(clock, &plan->loop->game);
		clock->name = name;
	}
}

/* Returns where the nodes start. */
static const uint8_t *load_owners(struct loading *loading, const struct section *section,
				  const struct sched_group *group)
{
	struct saved_run saved =
		before_saved_runs(section, group, SCHED_KIND_OWNER, sched__first_owner(section));
	struct sched_owner *owner;
	struct owner_state state;

	FOR_EACH_SAVED(saved, section, group, SCHED_KIND_OWNER) {
		sched__read_owner(section, &saved.at, &state);
		if (!(owner = target_of(&saved)))
			continue;
		loading->needs_settling |= owner->pauses != state.pauses || state.pauses;
		owner->pauses = (uint32_t)state.pauses;
	}
	return next_kind(section, &saved);
}

/* A tracer and a directory may ask questions, so they hear only when all is in place. */
static void report_load(const struct plan *plan, const struct section *section, bool is_traced)
{
	const struct sched_group *group = sched__group_numbered(&plan->objects, section->number);
	struct saved_run saved =
		before_saved_runs(section, group, SCHED_KIND_NODE, section->clocks);

	if (is_traced)
		FOR_EACH_SAVED(saved, section, group, SCHED_KIND_NODE)
			if (is_pending(target_of(&saved)))
				trace_arming(target_of(&saved));
	if (!plan->directory || !plan->directory->dropped || !section->objects)
		return;
	/* Every object lacks the same, so it is told once. */
	for (const uint8_t *at = section->table; at < section->table_end;) {
		struct row row = take_row(&at);
		const struct sched_part *part = part_numbered(group->parts, row.kind, row.number);

		for (size_t index = part ? part->count : 0; index < row.count; index++)
			plan->directory->dropped(plan->directory, (enum sched_kind)row.kind,
						 row.number, index);
	}
}

static void carry_out(struct plan *plan)
{
	struct loading loading = { .plan = plan };
	struct sched_owner *owner;
	struct sched_clock *clock;

	if (plan->loop)
		sched__end_take_for_load(&plan->loop->game.update);
	if (plan->loop && !plan->world)
		read_source_for_load(&plan->loop->game.update);
	sched__make_way(plan);
	if (plan->world && plan->loop)
		sched__restore_loop(plan->loop, &plan->time, GAME_TIME);
	else if (plan->world)
		loading.jump = sched__restore_queue(plan->queue, &plan->time, QUEUE_TIME);
	load_clocks(plan);
	FOR_EACH_GROUP(group, &plan->objects)
		for (size_t object = 0; plan->world && plan->lacks_parts && object < group->count;
		     object++)
			start_new_clocks(plan, group, object);
	if (plan->forgets)
		FOR_EACH_ELEMENT(owner, &plan->objects, SCHED_KIND_OWNER)
			forget_nodes_of(owner);
	FOR_EACH_SECTION(section, &plan->body) {
		const struct sched_group *group =
			sched__group_numbered(&plan->objects, section.number);

		if (group)
			sched__load_nodes(&loading, &section, group,
					  load_owners(&loading, &section, group));
	}
	/* sched__load_nodes() has left their proxies for now. */
	FOR_EACH_ELEMENT(clock, &plan->objects, SCHED_KIND_CLOCK) {
		if (clock->update.order[TIMED].first)
			sched__nest_refresh(&clock->update, TIMED);
		if (clock->fixed.order[TIMED].first)
			sched__nest_refresh(&clock->fixed, TIMED);
	}
	sched__put_in_newcomers(loading.newcomers);
	if (loading.needs_settling)
		sched__settle_objects(plan, loading.begins_stun);
	FOR_EACH_SECTION(section, &plan->body)
		report_load(plan, &section, loading.is_traced);
}

static long load(struct plan *plan, const void *buf, size_t size)
{
	int err;

	if (plan->loop ? loop_is_calling_back(plan->loop)
		       : plan->queue && is_in_callback(plan->queue))
		return -EBUSY;
	err = sched__plan_open(plan, buf, size, plan->world);
	if (err)
		return err;
	if (sched__survey_present(plan) || sched__plan_check(plan)) {
		long own = sched_record_check(buf, size); /* it comes before a fault of the game */

		sched__unmark(&plan->objects);
		return own == -EDOM || own == -ELOOP ? own : plan->err;
	}
	carry_out(plan);
	return (long)plan->body.record_size;
}

long sched_world_restore(const struct sched_world *world, const void *buf, size_t size)
{
	struct scan scan;
	int err = buf ? sched__world_error(world, &scan) : -EINVAL;

	if (err)
		return err;
	return load(&(struct plan){ .objects = scan.objects,
				    .world = world,
				    .loop = world->loop,
				    .queue = world->queue,
				    .flags = world->flags },
		    buf, size);
}

long sched_group_load_(const struct sched_group *group, struct sched_loop *loop, const void *buf,
		       size_t size, struct sched_directory *directory, unsigned flags)
{
	struct plan plan = {
		.objects = { group, 1, false }, .loop = loop, .directory = directory, .flags = flags
	};
	int err = !buf || (loop && !is_loop(loop)) || (flags & ~SCHED_LOAD_KEEP_SETTINGS)
			  ? -EINVAL
			  : sched__groups_error(&plan.objects);

	return err ? err : load(&plan, buf, size);
}

long sched_array_load(void *array, size_t count, const struct sched_part *parts,
		      struct sched_loop *loop, const void *buf, size_t size,
		      struct sched_directory *directory, unsigned flags)
{
	struct sched_group group = array_as_group(array, count, parts);

	return sched_group_load_(&group, loop, buf, size, directory, flags);
}

long sched_object_load_with(void *object, const struct sched_part *parts, struct sched_loop *loop,
			    const void *buf, size_t size, struct sched_directory *directory)
{
	return sched_array_load(object, 1, parts, loop, buf, size, directory, 0);
}

long sched_object_load(void *object, const struct sched_part *parts, struct sched_loop *loop,
		       const void *buf, size_t size)
{
	return sched_array_load(object, 1, parts, loop, buf, size, NULL, 0);
}
