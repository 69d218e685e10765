/* Making the entry of any node or clock, and the refs to what it hangs on. */
#include "record/scan.h"

static void fail(struct scan *scan, int err)
{
	if (!scan->err)
		scan->err = err;
}

/* Returns false if the thing is no part.  It is not read. */
static bool ref_to_part(struct scan *scan, uintptr_t start, int kind, const void *thing,
			struct ref *ref)
{
	struct label label = { 0 };
	bool is_own = sched__label_within(start, scan->group->parts, kind, thing, &label);

	if (!is_own && !sched__label_of(&scan->objects, kind, thing, &label))
		return false;
	*ref = (struct ref){ REF_PART, label.group, label.number, label.index,
			     is_own ? SAME_OBJECT : label.object + 1 };
	return true;
}

static struct ref ref_to(struct scan *scan, uintptr_t start, enum sched_kind kind,
			 const void *thing)
{
	struct sched_directory *directory = scan->directory;
	struct ref ref = { .type = REF_NONE };

	if (!thing ||
	    (kind != SCHED_KIND_QUEUE && ref_to_part(scan, start, (int)kind, thing, &ref)))
		return ref;
	ref.type = kind == SCHED_KIND_QUEUE ? REF_QUEUE : REF_OUTSIDE;
	if (!directory || !directory->name || !directory->name(directory, kind, thing, &ref.number))
		fail(scan, -ENXIO);
	return ref;
}

struct ref sched__ref_to_queue(struct scan *scan, uintptr_t start, const struct sched_queue *queue)
{
	const struct sched_clock *clock = clock_of(queue);

	if (scan->world && queue == scan->world->queue)
		return (struct ref){ .type = REF_GAME };
	if (!clock)
		return ref_to(scan, start, SCHED_KIND_QUEUE, queue);
	if (scan->loop != clock->loop && (scan->loop || scan->world))
		fail(scan, -EXDEV);
	else
		scan->loop = clock->loop;
	if (!is_nested(clock))
		return (struct ref){ .type = queue->is_real_time ? REF_REAL : REF_GAME };
	return ref_to(scan, start, SCHED_KIND_CLOCK, clock);
}

/* A node's standalone queue, or its clock. */
static uintptr_t hanger_of(const struct sched_node *node)
{
	return (uintptr_t)node->queue -
	       (node->link.flags & IN_FIXED) * offsetof(struct sched_clock, fixed);
}

/*
 * An idle node's queue may be gone, so only its address and the node's flags tell what it was.
 * Returns false if they do not.  A world keeps nothing of the real clock itself.
 */
static bool ref_to_past(struct scan *scan, uintptr_t start, const struct sched_node *node,
			struct ref *ref)
{
	const struct sched_world *world = scan->world;
	uintptr_t hanger = hanger_of(node);

	*ref = (struct ref){ .type = REF_GAME };
	if (world && hanger == (world->loop ? (uintptr_t)world->loop : (uintptr_t)world->queue))
		return world->loop || !(node->link.flags & IN_FIXED);
	if (!(node->link.flags & ON_ROOT))
		return ref_to_part(scan, start, SCHED_KIND_CLOCK, (const void *)hanger, ref);
	ref->type = node->link.flags & ON_WALL_TIME ? REF_REAL : REF_GAME;
	return !world;
}

/* That of a node which hangs on lane->on. */
static struct address queue_address(const struct lane *lane, const struct sched_node *node)
{
	return (struct address){ lane->on.offset + (uintptr_t)node->queue - hanger_of(node),
				 lane->on.mask };
}

/* Returns NEW_QUEUE if the node's queue needs another ref than the lane has. */
static unsigned enter_queue(struct scan *scan, struct lane *lane, uintptr_t start,
			    const struct sched_node *node, bool *is_known)
{
	uintptr_t hanger = hanger_of(node);
	bool is_same = hanger == address_in(lane->on, start), is_new;
	struct ref ref = lane->context.on;

	*is_known = true;
	if (!node->link.address_tag)
		*is_known = ref_to_past(scan, start, node, &ref);
	else if (!is_same || ref.type < REF_PART)
		ref = sched__ref_to_queue(scan, start, node->queue);
	/* Something else may lie where the root was that an idle node ran on. */
	is_new = *is_known && (!is_same || ref.type != lane->context.on.type);
	if (is_new) {
		lane->context.on = ref;
		lane->on = address_of(ref, start, hanger);
	}
	if ((node->link.flags ^ lane->flags) & QUEUE_FLAGS || is_new)
		lane->waits_on = lane->ran_on = (struct address){ 0 };
	lane->flags = node->link.flags & (SETTINGS | QUEUE_FLAGS);
	lane->in_game_time = !(scan->loop && (node->link.flags & ON_WALL_TIME));
	if (!node->link.address_tag) {
		lane->forgets_past = !*is_known;
		lane->ran_on = *is_known ? queue_address(lane, node)
					 : (struct address){ (uintptr_t)node->queue, 0 };
	}
	return is_new ? NEW_QUEUE : 0;
}

static uint64_t number_of_callback(struct scan *scan, sched_fn *fn)
{
	const struct sched_world *world = scan->world;

	if (!fn || !world || (world->flags & SCHED_OWN_CALLBACKS_))
		return fn != NULL;
	for (const struct sched_callback *each = world->callbacks; each && each->fn; each++)
		if (each->fn == fn)
			return each->number + UINT64_C(1);
	fail(scan, -ENXIO);
	return 0;
}

/* All but the queue and the count.  Returns the pieces that have changed. */
static unsigned enter_context(struct scan *scan, struct lane *lane, uintptr_t start,
			      const struct sched_node *node)
{
	struct context *context = &lane->context, was = *context;
	const struct sched_owner *owner = owner_of(node);
	unsigned pieces = 0;

	if ((uintptr_t)owner != address_in(lane->owner, start)) {
		context->owner = ref_to(scan, start, SCHED_KIND_OWNER, owner);
		lane->owner = address_of(context->owner, start, (uintptr_t)owner);
		pieces |= NEW_OWNER;
	}
	if (node->fn != lane->fn)
		context->callback = number_of_callback(scan, node->fn);
	context->policy = (node->link.flags & POLICY) >> POLICY_SHIFT;
	context->priority = (uint8_t)priority_of(&node->link);
	context->cap = lane->cap = node->link.flags & HAS_CAP ? node->cap : 0;
	lane->fn = node->fn;
	lane->flags = (uint16_t)((lane->flags & ~SETTINGS) | (node->link.flags & SETTINGS));
	lane->rank = (node->link.rank & -SEQ_LIMIT) | (lane->rank & (SEQ_LIMIT - 1));
	if (context->policy != was.policy || context->priority != was.priority ||
	    context->cap != was.cap)
		pieces |= NEW_SETTINGS;
	return pieces | (context->callback != was.callback ? NEW_CALLBACK : 0);
}

/* A count of ticks that only its clock has stopped is saved as running: a load sees to that. */
static unsigned scan_end(const struct sched_node *node, sched_time base, struct node_state *state)
{
	int64_t end = node->link.end;

	state->end = (uint64_t)end;
	if (place_of(node) == PAUSED)
		return (node->link.flags & BY_TICKS) && !is_paused(node) ? 0 : FROZEN;
	if (place_of(node) == TICKS) {
		state->end = (uint64_t)time_until(sched__nest_ticks(node->queue), end);
		return 0;
	}
	if (time_plus(base, time_until(base, end)) != end)
		return FAR_END;
	state->end = (uint64_t)time_until(base, end);
	return 0;
}

static unsigned scan_gap(const struct sched_node *node, sched_time base, struct node_state *state)
{
	if (node->link.flags & HAS_RUN) {
		bool is_endless = node->link.end == SCHED_NEVER && place_of(node) != PAUSED;

		state->gap = (uint64_t)node->link.end -
			     (uint64_t)(is_endless ? time_until(base, node->due) : node->due);
		return state->gap == (uint64_t)node->period ? 0 : HAS_GAP;
	}
	if (place_of(node) != PAUSED || (node->link.flags & BY_TICKS))
		return 0;
	state->gap = (uint64_t)time_between(node->paused_at, seen_on(node->queue));
	return HAS_GAP;
}

static unsigned scan_wait(struct lane *lane, const struct sched_node *node,
			  struct node_state *state)
{
	const struct sched_root_ *root = root_of(node->queue);
	sched_time base = lane->context.on.type == REF_PART ? 0 : seen_on(node->queue);
	unsigned pieces = scan_period(node, WAITING, state) | scan_end(node, base, state) |
			  scan_gap(node, base, state);

	if (place_of(node) == ASIDE && has_pass_to_finish(node->queue->runner))
		pieces |= SET_ASIDE;
	state->flags = (uint8_t)node->link.flags;
	state->age = root->seq - seq_of(&node->link);
	state->depth = depth_of(node);
	state->runs_behind = is_periodic(node) && !lane->cap ? node->runs_behind : 0;
	pieces |= state->depth || state->runs_behind ? IN_A_ROW : 0;
	pieces |= lane->context.count != armings_of(root) ? NEW_COUNT : 0;
	lane->context.count = armings_of(root);
	lane->rank = (lane->rank & -SEQ_LIMIT) | (int64_t)root->seq;
	lane->base = (uint64_t)base;
	/* So near the end of time, a short wait might be for ever. */
	lane->waits_on = base > SCHED_NEVER / 2 ? (struct address){ 0 } : queue_address(lane, node);
	return pieces;
}

unsigned sched__scan_node(struct scan *scan, struct lane *lane, uintptr_t start,
			  const struct sched_node *node, struct node_state *state)
{
	bool had_failed = scan->err, is_known = false;
	unsigned pieces = enter_context(scan, lane, start, node);

	if (node->link.address_tag || has_past(node))
		pieces |= enter_queue(scan, lane, start, node, &is_known);
	if (is_known)
		pieces |= node->link.address_tag ? scan_wait(lane, node, state)
						 : scan_past(node, state);
	if (scan->err && !had_failed)
		scan->culprit = node;
	return pieces;
}

int sched__scan_parts_error(const struct objects *objects)
{
	const struct sched_owner *owner;
	const struct sched_clock *clock;

	FOR_EACH_ELEMENT(clock, objects, SCHED_KIND_CLOCK)
		if (clock_part_error(clock))
			return clock_part_error(clock);
	FOR_EACH_ELEMENT(owner, objects, SCHED_KIND_OWNER)
		if (owner_error(owner))
			return -EFAULT;
	return 0;
}
