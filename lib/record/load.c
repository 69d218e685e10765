/*
 * The one loader, which follows a plan that has been checked.  What is in the way goes first.  Then
 * come a world's time, the clocks, the owners and the nodes, and last the pauses that they imply.
 */
#include "record/present.h"
#include "record/restore.h"

struct loading {
	struct plan *plan;
	sched_time jump;	       /* of a world's standalone queue, to meet its source */
	struct sched_link_ *newcomers; /* the nodes that come from another game */
	bool needs_settling, is_traced;
};

/* Returns the parent that it is to have. */
static struct sched_clock *load_clock(struct plan *plan, struct sched_clock *clock, uint32_t pieces,
				      const struct clock_state *state, struct label label)
{
	struct sched_clock *parent = sched__plan_clock(plan, state->parent, label);
	bool is_attached = clock->loop && !plan->forgets;

	clock->pace.is_marked = false;
	if (is_attached)
		sched__clock_leave(clock, AT_SEEN);
	else
		clock->children = NULL;
	if (!parent)
		return NULL;
	if (!is_attached)
		sched__clock_reset(clock, plan->loop);
	restore_pace(clock, pieces, state);
	return parent;
}

/* Its children have all left it by now. */
static void detach(struct sched_clock *clock, uint32_t pieces, const struct clock_state *state)
{
	if (!pieces) {
		*clock = (struct sched_clock){ .name = clock->name };
		return;
	}
	set_pace(&clock->pace, pieces, state, 0);
	clock->pace.rate = sched__pace_rebase(&clock->pace, 0);
	sched__clock_reset(clock, NULL);
}

/*
 * All leave their parents before any is attached, so that no order of parents and children makes a
 * cycle.  Meanwhile they stand still in a list, each with its parent in place of its prev.
 */
static void load_clocks(struct plan *plan)
{
	struct sched_clock *first = NULL, **last = &first, *clock, *parent;
	struct clock_state state;

	for (int detaching = 0; detaching <= plan->has_detached; detaching++)
		FOR_EACH_SECTION(section, &plan->body) {
			const struct sched_group *group =
				sched__group_numbered(&plan->objects, section.number);
			struct saved_run saved = before_saved_runs(
				&section, group, SCHED_KIND_CLOCK, section.clocks);

			FOR_EACH_SAVED(saved, &section, group, SCHED_KIND_CLOCK) {
				uint32_t pieces = sched__read_clock(&section, &saved.at, &state);

				if (!(clock = target_of(&saved)))
					continue;
				if (detaching && state.parent.type == REF_NONE)
					detach(clock, pieces, &state);
				if (detaching ||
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
		attach_restored(clock, outer(clock->prev, struct sched_clock, children));
	}
	plan->objects.is_indexed = false; /* their buckets are gone */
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

/* A lane's context, and what it has led to. */
struct loaded_lane {
	struct context context;
	const struct sched_callback *callback; /* NULL if a node keeps its own */
	struct address owner, on;
	size_t on_for;	   /* the objects that on serves */
	bool has_owner;	   /* owner has been found */
	bool is_absolute;  /* ends are times on that clock */
	sched_time origin; /* if not, what they count from */
};

static OUT_OF_LINE void find_owner(struct plan *plan, struct loaded_lane *lane, struct label object,
				   uintptr_t start)
{
	struct sched_owner *owner = sched__plan_owner(plan, lane->context.owner, object);

	lane->has_owner = true;
	lane->owner = owner ? address_of(lane->context.owner, start, (uintptr_t)owner)
			    : (struct address){ 0 };
	if (lane->context.owner.type == REF_OUTSIDE && is_stale_owner(owner))
		forget_nodes_of(owner);
}

/* An owner that is new since the save keeps the nodes that were saved with none. */
static OUT_OF_LINE struct sched_owner *new_owner_of(struct plan *plan,
						    const struct sched_node *node)
{
	struct sched_owner *owner = owner_of(node);
	struct label label;

	if (!owner || !sched__label_of(&plan->objects, SCHED_KIND_OWNER, owner, &label))
		return NULL;
	return sched__body_has(&plan->body, SCHED_KIND_OWNER, label) ? NULL : owner;
}

static bool is_dropped(const struct plan *plan, struct ref on, struct label object)
{
	return on.type == REF_PART &&
	       !sched__labelled(&plan->objects, SCHED_KIND_CLOCK, label_in(on, object));
}

static OUT_OF_LINE void find_queue(struct loading *loading, struct loaded_lane *lane,
				   struct label object, uintptr_t start)
{
	struct plan *plan = loading->plan;
	struct ref on = lane->context.on;
	struct sched_queue *queue = sched__plan_queue(plan, on, object);
	bool is_gone = is_dropped(plan, on, object);
	struct clock_state clock;
	struct sched_pace_ pace;

	lane->on = address_of(is_gone ? (struct ref){ 0 } : on, start, (uintptr_t)queue);
	lane->on_for = is_gone ? object.object + (size_t)1 : FOR_EVERY_OBJECT;
	lane->is_absolute = on.type == REF_PART && plan->body.version > 3 && !is_gone;
	lane->origin = 0;
	if (is_gone && plan->body.version > 3) {
		set_pace(&pace, sched__clock_labelled(&plan->body, label_in(on, object), &clock),
			 &clock, 0);
		lane->origin = pace_time(&pace, 0);
	}
	if (on.type == REF_QUEUE) {
		make_home(queue);
		sched__end_take_for_load(queue);
	}
}

/* When a node was last due means something only on a clock whose time was loaded too. */
static OUT_OF_LINE bool finds_past(struct loading *loading, struct loaded_lane *lane,
				   struct label object, uintptr_t start)
{
	struct plan *plan = loading->plan;
	struct ref on = lane->context.on;

	if (on.type == REF_PART ? is_dropped(plan, on, object) : !plan->world && !plan->loop)
		return false;
	find_queue(loading, lane, object, start);
	return true;
}

static HOT_INLINE struct sched_queue *queue_of_lane(const struct loaded_lane *lane, uintptr_t start,
						    const struct node_state *state)
{
	return (struct sched_queue *)(address_in(lane->on, start) +
				      (state->flags & IN_FIXED) *
					      offsetof(struct sched_clock, fixed));
}

static HOT_INLINE void load_past(struct loading *loading, struct loaded_lane *lane,
				 struct label object, uintptr_t start, struct sched_node *node,
				 const struct node_state *state)
{
	bool is_found = likely(lane->on_for == FOR_EVERY_OBJECT) ||
			finds_past(loading, lane, object, start);
	struct sched_queue *queue = queue_of_lane(lane, start, state);

	if (is_found && (loading->plan->world || lane->is_absolute || restored_root(queue)))
		restore_past(node, queue, state, loading->jump);
	else
		restore_idle(node);
}

/* A saved place in arming order means something only in the game that is being restored. */
static HOT_INLINE void put_in_order(struct loading *loading, const struct loaded_lane *lane,
				    struct sched_node *node, uint64_t age)
{
	struct sched_queue *queue = node->queue;
	const struct sched_root_ *root = root_with(queue, queue->runner);
	uint64_t count = lane->context.count;

	if (loading->plan->world ? unlikely(queue->is_real_time || armings_of(root) != count)
				 : !is_being_restored(queue, count)) {
		set_seq(&node->link, count - age);
		sched__add_newcomer(&loading->newcomers, node);
		return;
	}
	set_seq(&node->link, root->oldest + count - age);
	if (likely(place_of(node) == TIMED && (lane->is_absolute || !queue->parent)))
		order_insert(&queue->order[TIMED], &node->link, queue->calendar, queue->count);
	else
		sched__put_in(node);
}

static HOT_INLINE void load_node(struct loading *loading, const struct section *section,
				 const struct saved_run *saved, struct loaded_lane *lane,
				 uint32_t pieces, const struct node_state *state)
{
	struct label object = { section->number, (uint32_t)saved->run.object, 0, 0 };
	struct sched_node *node = target_of(saved);
	uintptr_t start = saved->run.start;
	struct plan *plan = loading->plan;
	int64_t end = (int64_t)state->end;
	struct sched_owner *owner;
	struct sched_queue *queue;

	if (unlikely(!node))
		return;
	if (unlikely(!lane->has_owner))
		find_owner(plan, lane, object, start);
	owner = (struct sched_owner *)address_in(lane->owner, start);
	if (unlikely(plan->lacks_parts) && !owner)
		owner = new_owner_of(plan, node);
	bind_idle(node, owner);
	if (lane->callback) {
		node->fn = lane->callback->fn;
		node->fn_name = lane->callback->name;
	}
	if (likely(!(plan->flags & SCHED_LOAD_KEEP_SETTINGS)))
		restore_settings(node, &lane->context);
	if (pieces & HAS_PAST) {
		load_past(loading, lane, object, start, node, state);
		return;
	}
	if (!(pieces & WAITING)) {
		restore_idle(node);
		return;
	}
	if (unlikely(!serves(lane->on_for, object.object)))
		find_queue(loading, lane, object, start);
	queue = queue_of_lane(lane, start, state);
	if (ends_at_a_time(pieces, state) && !(pieces & FAR_END) && !lane->is_absolute)
		end = time_plus(seen_on(queue),
				unlikely(lane->origin) ? time_until(lane->origin, end) : end);
	restore_wait(node, queue, pieces, state, end);
	if (unlikely(state->flags & PAUSES_OWNER) && owner)
		owner->pausing_nodes++;
	else if (unlikely(state->flags & PAUSES_OWNER))
		change_flags(node, PAUSES_OWNER, 0);
	loading->needs_settling |= (pieces & FROZEN) ||
				   (state->flags & (WITH_CLOCK | PAUSES_OWNER)) ||
				   (owner && (owner->pauses | owner->pausing_nodes));
	loading->is_traced |= queue->runner->tracer != NULL;
	put_in_order(loading, lane, node, state->age);
}

static OUT_OF_LINE const uint8_t *load_any_node(struct loading *loading,
						const struct section *section,
						struct saved_run saved, struct loaded_lane *lane)
{
	struct node_state state;
	uint32_t pieces = sched__read_node(section, &saved.at, &lane->context, &state);

	lane->has_owner &= !(pieces & NEW_OWNER);
	lane->on_for = pieces & NEW_QUEUE ? FOR_NO_OBJECT : lane->on_for;
	if ((pieces & NEW_CALLBACK) && sets_callbacks(loading->plan))
		lane->callback = sched__plan_callback(loading->plan, lane->context.callback);
	load_node(loading, section, &saved, lane, pieces, &state);
	return saved.at;
}

static OUT_OF_LINE void load_nodes(struct loading *loading, const struct section *section,
				   const struct sched_group *group, const uint8_t *first)
{
	struct saved_run saved = before_saved_runs(section, group, SCHED_KIND_NODE, first);
	struct loaded_lane lanes[LANES];

	lanes[0] =
		(struct loaded_lane){ .callback = sets_callbacks(loading->plan)
							  ? sched__plan_callback(loading->plan, 0)
							  : NULL };
	FOR_EACH_SAVED_RUN(saved, section, group, SCHED_KIND_NODE) {
		struct loaded_lane *lane = LANE_OF(lanes, saved.run);

		for (; saved.run.left; step_run(&saved.run)) {
#define LOAD_PLAIN(pieces, state) load_node(loading, section, &saved, lane, pieces, state)
			TAKE_PLAIN_NODE(section, saved.at, LOAD_PLAIN,
					saved.at = load_any_node(loading, section, saved, lane));
		}
	}
}

static void settle_owned(const struct sched_owner *owner)
{
	FOR_EACH_OWNED(node, owner) {
		sched__end_take_for_load(node->queue);
		settle_loaded(node);
	}
}

static void settle(const struct objects *objects)
{
	const struct sched_owner *owner, *last = NULL;
	struct sched_node *node;

	FOR_EACH_ELEMENT(owner, objects, SCHED_KIND_OWNER)
		settle_owned(owner);
	FOR_EACH_ELEMENT(node, objects, SCHED_KIND_NODE) {
		if (!node->link.address_tag)
			continue;
		if ((node->link.flags & PAUSES_OWNER) && owner_of(node) != last)
			settle_owned(last = owner_of(node));
		else if (has_owner(node) || place_of(node) == PAUSED || stops_with_clock(node))
			settle_loaded(node);
	}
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
			load_nodes(&loading, &section, group,
				   load_owners(&loading, &section, group));
	}
	/* put_in_order() has left their proxies for now. */
	FOR_EACH_ELEMENT(clock, &plan->objects, SCHED_KIND_CLOCK) {
		if (clock->update.order[TIMED].first)
			sched__nest_refresh(&clock->update, TIMED);
		if (clock->fixed.order[TIMED].first)
			sched__nest_refresh(&clock->fixed, TIMED);
	}
	sched__put_in_newcomers(loading.newcomers);
	if (loading.needs_settling)
		settle(&plan->objects);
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
		sched__unmark(&plan->objects);
		return plan->err;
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
