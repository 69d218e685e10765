/* All that depends on a context is worked out once for its lane, so that a plain node is quick. */
#include "record/nodes.h"

#include "queue/carry.h"
#include "record/present.h"
#include "record/settle.h"

/* Where a node is to wait, or has run. */
struct home {
	struct address queue;
	struct sched_runner_ *runner;
	size_t serves;	   /* which objects */
	int flags;	   /* its QUEUE_FLAGS */
	bool is_absolute;  /* an end is a time on it */
	bool is_same_game; /* as was saved, so that a place in arming order means something */
	bool is_known;	   /* for a past, which means nothing unless that time was loaded too */
	sched_time origin, now; /* a wait counts from the one, and is to count from the other */
	uint64_t next_seq;	/* when it was saved */
};

/* A lane's context, and what it has led to. */
struct loaded_lane {
	struct context context;
	const struct sched_callback *callback; /* NULL if a node keeps its own */
	struct address owner;
	bool has_owner; /* owner has been found */
	int settings;
	int64_t rank;
	struct home waits, past;
};

static void set_settings(struct loaded_lane *lane)
{
	const struct context *context = &lane->context;

	lane->settings = (int)(context->policy << POLICY_SHIFT) | (context->cap ? HAS_CAP : 0);
	lane->rank = ((int64_t)(context->priority ^ 0x80) - 0x80) * SEQ_LIMIT;
}

static HOT_INLINE void restore_settings(struct sched_node *node, const struct loaded_lane *lane)
{
	change_flags(node, SETTINGS, lane->settings);
	node->link.rank = lane->rank;
	node->cap = (uint32_t)lane->context.cap;
}

/* It goes on telling the queue of its last arming. */
static HOT_INLINE void restore_idle(struct sched_node *node)
{
	change_flags(node, ~(SETTINGS | QUEUE_FLAGS), 0);
	node->link.address_tag = 0;
}

static HOT_INLINE void restore_lengths(struct sched_node *node, const struct home *home,
				       const struct node_state *state)
{
	change_flags(node, ~SETTINGS, (int)state->flags | home->flags);
	node->span = (int64_t)state->span;
	node->period = (int64_t)state->period;
}

static HOT_INLINE sched_time time_at_home(const struct home *home, sched_time saved)
{
	if (home->is_absolute)
		return saved;
	return time_plus(home->now,
			 unlikely(home->origin) ? time_until(home->origin, saved) : saved);
}

/* Leaves a node loose. */
static HOT_INLINE void restore_wait(struct sched_node *node, struct sched_queue *queue,
				    const struct home *home, uint32_t pieces,
				    const struct node_state *state)
{
	enum place place = pieces & FROZEN		       ? PAUSED
			   : unlikely(state->flags & BY_TICKS) ? TICKS
							       : TIMED;
	int64_t end = (int64_t)state->end;

	if (place == TICKS)
		end = time_plus(sched__nest_ticks(queue), end);
	else if (place == TIMED && !(pieces & FAR_END))
		end = time_at_home(home, end);
	/* It stays aside only if the pass that put it there is still to be finished. */
	if ((pieces & SET_ASIDE) && home->runner->state != RESTING)
		place = ASIDE;
	restore_lengths(node, home, state);
	set_place(node, place, (unsigned)state->depth);
	set_seq(&node->link, home->next_seq - state->age);
	node->link.end = end;
	node->runs = (uint32_t)state->runs;
	if ((pieces & HAS_PERIOD) && !(node->link.flags & HAS_CAP))
		node->runs_behind = (uint32_t)state->runs_behind;
	if (place == PAUSED && !(state->flags & HAS_RUN))
		node->paused_at = carried(seen_on(queue), -(int64_t)(state->gap & INT64_MAX));
	else
		node->due =
			(int64_t)((uint64_t)end - (pieces & HAS_GAP ? state->gap : state->period));
	if (unlikely(state->end == SCHED_NEVER) && place != PAUSED) /* an end that did not move */
		node->due = time_at_home(home, node->due);
	enlist(node, queue, home->runner);
}

void sched__load_single_node(struct sched_node *node, struct sched_queue *queue,
			     const struct single *saved)
{
	struct loaded_lane lane = { .context = saved->context };
	struct sched_root_ *root;

	set_settings(&lane);
	restore_settings(node, &lane);
	restore_idle(node);
	if (!queue)
		return;
	make_home(queue);
	read_source_for_load(queue);
	root = root_of(queue);
	lane.waits = (struct home){ .runner = queue->runner,
				    .flags = flags_of_queue(queue),
				    .next_seq = root->oldest + saved->context.count };
	if (root->seq < lane.waits.next_seq) /* a new arming must come after it */
		root->seq = lane.waits.next_seq;
	restore_wait(node, queue, &lane.waits, saved->pieces, &saved->node);
	sched__put_in(node);
	sched__settle_loaded(node);
	trace_arming(node);
}

/* The object at hand. */
struct object {
	uint32_t group;
	size_t place;
	uintptr_t start;
};

static struct label label_of_object(struct object object)
{
	return (struct label){ object.group, (uint32_t)object.place, 0, 0 };
}

/* A newcomer may have joined the owner already, and cannot yet be judged by its seq. */
static bool is_still_stale(const struct sched_owner *owner)
{
	if (is_pending(owner->first) && (owner->first->link.flags & MARKED))
		return owner_error(owner);
	return is_stale_owner(owner);
}

static OUT_OF_LINE void find_owner(struct plan *plan, struct loaded_lane *lane,
				   struct object object)
{
	struct ref ref = lane->context.owner;
	struct sched_owner *owner = sched__plan_owner(plan, ref, label_of_object(object));

	lane->has_owner = true;
	lane->owner =
		owner ? address_of(ref, object.start, (uintptr_t)owner) : (struct address){ 0 };
	if (owner && ref.type == REF_OUTSIDE && is_still_stale(owner))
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

static struct sched_queue *find_home(struct plan *plan, struct home *home, struct ref on,
				     struct object object, unsigned phase)
{
	struct sched_queue *queue = sched__plan_queue(plan, on, label_of_object(object));
	bool is_gone = is_dropped(plan, on, label_of_object(object));

	if (phase == SCHED_FIXED)
		queue = &outer(queue, struct sched_clock, update)->fixed;
	*home = (struct home){
		.queue = address_of(is_gone ? (struct ref){ 0 } : on, object.start,
				    (uintptr_t)queue),
		.serves = FOR_EVERY_OBJECT,
		.flags = flags_of_queue(queue) | (int)phase,
		.is_absolute = on.type == REF_PART && plan->body.version > 3 && !is_gone,
	};
	if (on.type == REF_PART &&
	    (!home->is_absolute || (plan->parent_types & (1 << REF_REAL | 1 << REF_OUTSIDE))))
		home->serves = object.place + 1;
	return queue;
}

static OUT_OF_LINE void find_past(struct plan *plan, struct loaded_lane *lane, struct object object,
				  unsigned phase)
{
	struct ref on = lane->context.on;
	const struct sched_queue *queue;

	lane->past = (struct home){ .serves = FOR_EVERY_OBJECT, .flags = (int)phase };
	if (on.type == REF_PART ? is_dropped(plan, on, label_of_object(object))
				: !plan->world && !plan->loop)
		return;
	queue = find_home(plan, &lane->past, on, object, phase);
	lane->past.is_known = plan->world || on.type == REF_PART || restored_root(queue);
}

static OUT_OF_LINE void find_wait(struct loading *loading, struct loaded_lane *lane,
				  struct object object, unsigned phase)
{
	struct plan *plan = loading->plan;
	struct home *home = &lane->waits;
	struct ref on = lane->context.on;
	struct sched_queue *queue = find_home(plan, home, on, object, phase);
	uint64_t count = lane->context.count;
	struct sched_pace_ pace;

	make_home(queue);
	if (on.type == REF_QUEUE)
		sched__end_take_for_load(queue);
	if (on.type == REF_PART && plan->body.version > 3 && !home->is_absolute) {
		sched__pace_labelled(&plan->body, label_in(on, label_of_object(object)), &pace);
		home->origin = pace_time(&pace, 0);
	}
	home->runner = queue->runner;
	home->now = seen_on(queue);
	home->is_same_game = plan->world
				     ? !queue->is_real_time && armings_of(root_of(queue)) == count
				     : is_being_restored(queue, count);
	home->next_seq = root_of(queue)->oldest + count;
	loading->is_traced |= queue->runner->tracer != NULL;
}

static HOT_INLINE bool is_home_of(const struct home *home, struct object object,
				  const struct node_state *state)
{
	return serves(home->serves, object.place) &&
	       likely(!((state->flags ^ (unsigned)home->flags) & IN_FIXED));
}

static HOT_INLINE void load_past(struct loading *loading, struct loaded_lane *lane,
				 struct object object, struct sched_node *node,
				 const struct node_state *state)
{
	int64_t due = (int64_t)state->end;

	if (!is_home_of(&lane->past, object, state))
		find_past(loading->plan, lane, object, state->flags & IN_FIXED);
	if (unlikely(!lane->past.is_known))
		return;
	restore_lengths(node, &lane->past, state);
	node->queue = (struct sched_queue *)address_in(lane->past.queue, object.start);
	if (unlikely(loading->jump)) /* by halves, since it may be too long for a sched_time */
		due = time_shift(time_shift(due, (sched_time)(loading->jump / 2)),
				 (sched_time)(loading->jump - loading->jump / 2));
	node->link.end = node->due = due;
}

static OUT_OF_LINE void note_pauses(struct loading *loading, struct sched_node *node)
{
	loading->needs_settling = true;
	if (!has_owner(node))
		change_flags(node, PAUSES_OWNER, 0);
	else if (node->link.flags & PAUSES_OWNER)
		loading->begins_stun |= !owner_of(node)->pausing_nodes++;
}

static HOT_INLINE void load_wait(struct loading *loading, struct loaded_lane *lane,
				 struct object object, struct sched_node *node, uint32_t pieces,
				 const struct node_state *state)
{
	const struct home *home = &lane->waits;
	struct sched_queue *queue;

	if (!is_home_of(home, object, state))
		find_wait(loading, lane, object, state->flags & IN_FIXED);
	queue = (struct sched_queue *)address_in(home->queue, object.start);
	restore_wait(node, queue, home, pieces, state);
	if ((pieces & FROZEN) || unlikely(state->flags & (WITH_CLOCK | PAUSES_OWNER)) ||
	    owner_is_paused(node))
		note_pauses(loading, node);
	if (unlikely(!home->is_same_game))
		sched__add_newcomer(&loading->newcomers, node);
	else if (likely(place_of(node) == TIMED && (home->is_absolute || !queue->parent)))
		order_insert(&queue->order[TIMED], &node->link, queue->calendar, queue->count);
	else
		sched__put_in(node);
}

static HOT_INLINE void load_node(struct loading *loading, struct loaded_lane *lane,
				 struct object object, struct sched_node *node, uint32_t pieces,
				 const struct node_state *state)
{
	struct sched_owner *owner;

	if (unlikely(!lane->has_owner))
		find_owner(loading->plan, lane, object);
	owner = (struct sched_owner *)address_in(lane->owner, object.start);
	if (unlikely(loading->plan->lacks_parts) && !owner)
		owner = new_owner_of(loading->plan, node);
	bind_idle(node, owner);
	if (lane->callback) {
		node->fn = lane->callback->fn;
		node->fn_name = lane->callback->name;
	}
	if (likely(!(loading->plan->flags & SCHED_LOAD_KEEP_SETTINGS)))
		restore_settings(node, lane);
	if (pieces & WAITING)
		load_wait(loading, lane, object, node, pieces, state);
	else
		restore_idle(node);
	if (pieces & HAS_PAST)
		load_past(loading, lane, object, node, state);
}

/* Returns where the next entry starts.  The node is NULL if it is gone. */
static OUT_OF_LINE const uint8_t *load_any_node(struct loading *loading,
						const struct section *section,
						struct loaded_lane *lane, struct object object,
						struct sched_node *node, const uint8_t *at)
{
	struct node_state state;
	uint32_t pieces = sched__read_node(section, &at, &lane->context, &state);

	lane->has_owner &= !(pieces & NEW_OWNER);
	if (pieces & (NEW_QUEUE | NEW_COUNT))
		lane->waits.serves = lane->past.serves = FOR_NO_OBJECT;
	if ((pieces & NEW_CALLBACK) && sets_callbacks(loading->plan))
		lane->callback = sched__plan_callback(loading->plan, lane->context.callback);
	set_settings(lane);
	if (node)
		load_node(loading, lane, object, node, pieces, &state);
	return at;
}

void sched__load_nodes(struct loading *loading, const struct section *section,
		       const struct sched_group *group, const uint8_t *first)
{
	struct saved_run saved = before_saved_runs(section, group, SCHED_KIND_NODE, first);
	const struct section copy = *section; /* which no store can change */
	struct loaded_lane lanes[LANES];

	lanes[0] = (struct loaded_lane){ 0 };
	if (sets_callbacks(loading->plan))
		lanes[0].callback = sched__plan_callback(loading->plan, 0);
	FOR_EACH_SAVED_RUN(saved, &copy, group, SCHED_KIND_NODE) {
		struct loaded_lane *lane = LANE_OF(lanes, saved.run);

		for (; saved.run.left; step_run(&saved.run)) {
			struct object object = { copy.number, saved.run.object, saved.run.start };
			struct sched_node *node = target_of(&saved);

#define LOAD_PLAIN(pieces, state)                                                                  \
	(likely(node) ? load_node(loading, lane, object, node, pieces, state) : (void)0)
			TAKE_PLAIN_NODE(&copy, saved.at, LOAD_PLAIN,
					saved.at = load_any_node(loading, section, lane, object,
								 node, saved.at));
		}
	}
}
