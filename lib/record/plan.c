/* Judging a record, finding what its entries refer to, and whether the result would stand. */
#include "record/plan.h"

#include "queue/walk.h"
#include "record/old.h"

static int wrong_loop(const struct plan *plan)
{
	return plan->loop ? -EXDEV : -EINVAL;
}

static void *find_outside(struct plan *plan, enum sched_kind kind, uint64_t id)
{
	struct sched_directory *directory = plan->directory;
	void *thing = directory && directory->find ? directory->find(directory, kind, id) : NULL;

	return thing ? thing : plan_fails(plan, -ENXIO);
}

static struct sched_clock *outside_clock(struct plan *plan, uint64_t id)
{
	struct sched_clock *clock = find_outside(plan, SCHED_KIND_CLOCK, id);

	if (!clock)
		return NULL;
	if (clock_error(clock) || is_stale_clock(plan, clock))
		return plan_fails(plan, clock->loop ? -EFAULT : -EINVAL);
	return clock->loop == plan->loop ? clock : plan_fails(plan, wrong_loop(plan));
}

struct sched_clock *sched__plan_clock(struct plan *plan, struct ref ref, struct label object)
{
	while (ref.type == REF_PART) {
		struct clock_state state = { 0 };
		struct sched_clock *clock;

		object = label_in(ref, object);
		clock = sched__labelled(&plan->objects, SCHED_KIND_CLOCK, object);
		if (clock)
			return clock;
		sched__clock_labelled(&plan->body, object, &state);
		ref = state.parent;
	}
	if (ref.type == REF_NONE)
		return NULL;
	if (ref.type == REF_OUTSIDE)
		return outside_clock(plan, ref.number);
	if (!plan->loop)
		return plan_fails(plan, -EINVAL);
	return ref.type == REF_GAME ? &plan->loop->game : &plan->loop->real;
}

struct sched_owner *sched__plan_owner(struct plan *plan, struct ref ref, struct label object)
{
	if (ref.type == REF_PART)
		return sched__labelled(&plan->objects, SCHED_KIND_OWNER, label_in(ref, object));
	return ref.type == REF_OUTSIDE ? find_outside(plan, SCHED_KIND_OWNER, ref.number) : NULL;
}

static bool is_standalone(const struct plan *plan, struct ref ref)
{
	return ref.type == REF_QUEUE || (ref.type == REF_GAME && plan->body.has_queue);
}

struct sched_queue *sched__plan_queue(struct plan *plan, struct ref ref, struct label object)
{
	struct sched_clock *clock;

	if (is_standalone(plan, ref))
		return plan->world ? plan->queue : find_outside(plan, SCHED_KIND_QUEUE, ref.number);
	clock = sched__plan_clock(plan, ref, object);
	return clock ? &clock->update : NULL;
}

bool sched__is_loaded(struct plan *plan, int kind, const void *thing, struct label *label)
{
	return sched__label_of(&plan->objects, kind, thing, label) &&
	       sched__body_has(&plan->body, kind, *label);
}

const struct sched_callback *sched__plan_callback(const struct plan *plan, uint64_t callback)
{
	static const struct sched_callback none;
	const struct sched_callback *each = plan->world->callbacks;

	if (!callback)
		return &none;
	while (each && each->fn && each->number + UINT64_C(1) != callback)
		each++;
	return each && each->fn ? each : NULL;
}

/* Whether a ref that is to no part has one of these types, and nothing that the type has not. */
static bool is_one_of(const struct plan *plan, struct ref ref, unsigned types)
{
	if (plan->body.is_world)
		types &= ~(1U << REF_OUTSIDE | 1U << REF_QUEUE |
			   (plan->body.has_queue ? 1U << REF_REAL : 0));
	return ref.type <= REF_QUEUE && (types >> ref.type & 1) &&
	       (ref.type > REF_PART || !ref.number);
}

enum { CLOCK_TYPES = 1 << REF_GAME | 1 << REF_REAL | 1 << REF_OUTSIDE };

/* Follows a ref up the record's clocks, from so many levels down. */
static void climb(struct plan *plan, struct ref ref, struct label object, int level)
{
	for (; ref.type == REF_PART && !plan->err; level++) {
		struct clock_state state;

		object = label_in(ref, object);
		if (sched__clock_labelled(&plan->body, object, &state) == UNSOUND)
			plan_fails(plan, -EDOM);
		else if (level == SCHED_CLOCK_DEPTH)
			plan_fails(plan, -ELOOP);
		else
			ref = state.parent;
	}
	if (!is_one_of(plan, ref, CLOCK_TYPES) || plan->body.has_queue)
		plan_fails(plan, -EDOM);
}

/* How far below a root a clock would be. */
static int planned_level(struct plan *plan, const struct sched_clock *clock)
{
	int level = 0;

	for (; clock && clock->update.kind != SCHED_ROOT_ && level <= SCHED_CLOCK_DEPTH; level++) {
		struct clock_state state;
		struct label label;

		if (sched__is_loaded(plan, SCHED_KIND_CLOCK, clock, &label)) {
			sched__clock_labelled(&plan->body, label, &state);
			clock = sched__plan_clock(plan, state.parent, label);
		} else {
			clock = parent_of(clock);
		}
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
		if (!sched__is_loaded(plan, SCHED_KIND_CLOCK, child, &label) &&
		    !would_fit(plan, child, level + 1))
			return false;
	return level <= SCHED_CLOCK_DEPTH;
}

static int is_left_alone(struct sched_node *node, void *context)
{
	struct plan *plan = context;
	struct label label;

	/* All of a world's nodes make way, and finding a scattered one would take a search. */
	return !(node->link.flags & MARKED) ||
	       (plan->lacks_parts && !plan->world &&
		!sched__is_loaded(plan, SCHED_KIND_NODE, node, &label));
}

/* Whether anything that the load leaves alone hangs on a clock. */
static bool is_still_needed(struct plan *plan, struct sched_clock *clock)
{
	struct label label;

	for (const struct sched_clock *child = clock->children; child; child = child->next)
		if (!sched__is_loaded(plan, SCHED_KIND_CLOCK, child, &label))
			return true;
	return sched__sweep(&clock->update, is_left_alone, plan) ||
	       sched__sweep(&clock->fixed, is_left_alone, plan);
}

/* The parent of a clock that the objects have.  Every chain in the record has been climbed. */
static void check_parent(struct plan *plan, struct sched_clock *clock, struct ref ref,
			 struct label label)
{
	struct sched_clock *parent = sched__plan_clock(plan, ref, label);
	bool keeps_others = clock->loop && !is_stale_clock(plan, clock) &&
			    (!plan->world || clock->update.is_real_time);
	int level;

	if (keeps_others && clock->loop != plan->loop)
		plan_fails(plan, wrong_loop(plan));
	if (!parent && keeps_others && is_still_needed(plan, clock))
		plan_fails(plan, -EDOM);
	if (!parent || (plan->world && !keeps_others))
		return;
	level = planned_level(plan, parent) + 1;
	if (keeps_others ? !would_fit(plan, clock, level) : level > SCHED_CLOCK_DEPTH)
		plan_fails(plan, -ELOOP);
}

static void check_clocks(struct plan *plan, const struct section *section)
{
	struct saved_run saved =
		before_saved_runs(section, NULL, SCHED_KIND_CLOCK, section->clocks);
	const uint8_t *offset = section->offsets;

	FOR_EACH_SAVED(saved, section, NULL, SCHED_KIND_CLOCK) {
		bool is_in_place =
			section->version == 2 ||
			take(&offset, OFFSET_SIZE) == (uint64_t)(saved.at - section->clocks);
		struct clock_state state;
		uint32_t pieces = read_clock(section, &saved.at, &state);

		if (!is_in_place || pieces == UNSOUND || !is_possible_clock(pieces, &state)) {
			plan_fails(plan, -EDOM);
			return;
		}
		if (unlikely(state.parent.type > (plan->body.has_queue ? REF_NONE : REF_GAME) ||
			     state.parent.number))
			climb(plan, state.parent, label_of_saved(section, &saved), 1);
		plan->parent_types |= 1U << state.parent.type % 8;
	}
}

static void check_parents(struct plan *plan, const struct section *section)
{
	const struct sched_group *group = sched__group_numbered(&plan->objects, section->number);
	struct saved_run saved =
		before_saved_runs(section, group, SCHED_KIND_CLOCK, section->clocks);
	struct clock_state state;

	FOR_EACH_SAVED(saved, section, group, SCHED_KIND_CLOCK) {
		read_clock(section, &saved.at, &state);
		if (target_of(&saved))
			check_parent(plan, target_of(&saved), state.parent,
				     label_of_saved(section, &saved));
	}
}

enum { SURE_OF_IDLE = 4 };

/* A lane's context, and how much of it has been judged. */
struct judged_lane {
	struct context context;
	size_t waits_for; /* the objects in which a node can wait on context.on */
	size_t own_clock; /* 1 more than its place, if that may be detached in some objects */
	bool knows_past;  /* a node can have run there */
	/* They have been found, which a node that is gone does not need. */
	bool has_queue, has_owner;
	unsigned bad_flags; /* IN_FIXED, on a standalone queue */
	unsigned sure_of;   /* which nodes need no more: WAITING, HAS_PAST, SURE_OF_IDLE */
	bool lacks_callback, needs_own_callback;
};

static OUT_OF_LINE void check_context(struct plan *plan, struct judged_lane *lane, uint32_t pieces,
				      struct label object)
{
	const struct context *context = &lane->context;

	if (context->policy > SCHED_LATE_RESTART + 1 || !is_sound_seq(context->count))
		plan_fails(plan, -EDOM);
	if (pieces & (NEW_QUEUE | NEW_OWNER | NEW_CALLBACK))
		lane->sure_of = 0;
	if (pieces & NEW_QUEUE) {
		lane->waits_for = FOR_NO_OBJECT;
		lane->knows_past = lane->has_queue = false;
		lane->bad_flags = is_standalone(plan, context->on) ? IN_FIXED : 0;
	}
	if (pieces & NEW_OWNER) {
		lane->has_owner = context->owner.type != REF_OUTSIDE;
		if (context->owner.type == REF_PART
			    ? !sched__body_has(&plan->body, SCHED_KIND_OWNER,
					       label_in(context->owner, object))
			    : !is_one_of(plan, context->owner, 1 << REF_NONE | 1 << REF_OUTSIDE))
			plan_fails(plan, -EDOM);
	}
	if (pieces & NEW_CALLBACK) {
		lane->lacks_callback =
			sets_callbacks(plan) && !sched__plan_callback(plan, context->callback);
		lane->needs_own_callback = !sets_callbacks(plan) && context->callback;
	}
}

static OUT_OF_LINE void check_outside_owner(struct plan *plan, struct judged_lane *lane)
{
	struct sched_owner *owner =
		sched__plan_owner(plan, lane->context.owner, (struct label){ 0 });

	lane->has_owner = true;
	if (owner && is_copied_owner(owner) && !plan->is_fresh)
		plan_fails(plan, -EFAULT);
}

static OUT_OF_LINE void check_past(struct plan *plan, struct judged_lane *lane, struct label object)
{
	struct ref on = lane->context.on;

	lane->knows_past = true;
	if (on.type == REF_PART
		    ? !sched__body_has(&plan->body, SCHED_KIND_CLOCK, label_in(on, object))
		    : !is_one_of(plan, on, 1 << REF_GAME | 1 << REF_REAL))
		plan_fails(plan, -EDOM);
}

static OUT_OF_LINE void check_queue(struct plan *plan, const struct section *section,
				    struct judged_lane *lane, struct label object, bool is_wanted)
{
	struct ref on = lane->context.on;
	bool is_own = on.type == REF_PART && on.object == SAME_OBJECT;
	struct sched_queue *queue;

	if (!is_standalone(plan, on))
		climb(plan, on, object, 0);
	else if (!is_one_of(plan, on, 1 << REF_GAME | 1 << REF_QUEUE))
		plan_fails(plan, -EDOM);
	lane->waits_for = FOR_EVERY_OBJECT;
	lane->own_clock = 0;
	if (is_own && !plan->err) {
		if (section->version < 4 || (is_wanted && is_dropped(plan, on, object)))
			lane->waits_for = object.object + (size_t)1;
		else if (plan->parent_types & 1 << REF_NONE)
			lane->own_clock = 1 + sched__place_of_clock(section, label_in(on, object));
	}
	lane->has_queue = is_wanted;
	if (plan->err || !is_wanted || !(queue = sched__plan_queue(plan, on, object)))
		return;
	if (on.type == REF_OUTSIDE || is_dropped(plan, on, object))
		planned_level(plan, clock_with(queue, SCHED_UPDATE));
	else if (on.type == REF_QUEUE && (!stands_alone(queue) || is_copied_queue(queue)))
		plan_fails(plan, stands_alone(queue) ? -EFAULT : -EINVAL);
	else if (on.type == REF_QUEUE && is_in_callback(queue))
		plan_fails(plan, -EBUSY);
	else if (on.type == REF_QUEUE)
		meet_source(plan, queue); /* as any question may, and before any node is placed */
}

static bool serves_every_wait(const struct plan *plan, const struct judged_lane *lane)
{
	return lane->waits_for == FOR_EVERY_OBJECT && (lane->has_queue || !plan->objects.count) &&
	       !lane->lacks_callback;
}

/* What is left to judge of a node when its lane is not sure of everything. */
static OUT_OF_LINE void check_refs(struct plan *plan, const struct section *section, size_t place,
				   const struct sched_node *node, struct judged_lane *lane,
				   uint32_t pieces)
{
	struct label object = { section->number, (uint32_t)place, 0, 0 };

	if (!lane->has_owner && node)
		check_outside_owner(plan, lane);
	if ((pieces & HAS_PAST) && !lane->knows_past)
		check_past(plan, lane, object);
	if ((pieces & WAITING) && (!serves(lane->waits_for, place) || (!lane->has_queue && node)))
		check_queue(plan, section, lane, object, node);
	if ((pieces & WAITING) && node && lane->lacks_callback)
		plan_fails(plan, -ENXIO);
	if (lane->has_owner)
		lane->sure_of = SURE_OF_IDLE | (lane->knows_past ? HAS_PAST : 0) |
				(serves_every_wait(plan, lane) ? WAITING : 0);
}

/* Returns whether all is well. */
static HOT_INLINE bool check_node(struct plan *plan, const struct section *section, size_t object,
				  const struct sched_node *node, struct judged_lane *lane,
				  uint32_t pieces, const struct node_state *state)
{
	unsigned kind = pieces & (WAITING | HAS_PAST);

	if (unlikely(!is_possible_node(pieces, state) || (state->flags & lane->bad_flags)))
		return plan_fails(plan, -EDOM);
	if (unlikely(!(lane->sure_of & (kind ? kind : SURE_OF_IDLE)))) {
		check_refs(plan, section, object, node, lane, pieces);
		if (plan->err)
			return false;
	}
	if (!(pieces & WAITING))
		return true;
	if (unlikely(state->age - 1 >= lane->context.count) ||
	    (lane->own_clock &&
	     !is_saved_attached(section, object * section->elements[SCHED_KIND_CLOCK] +
						 lane->own_clock - 1)))
		return plan_fails(plan, -EDOM);
	if (lane->needs_own_callback && node && !node->fn)
		return plan_fails(plan, -ENXIO);
	return true;
}

/* Returns where the next entry starts, or NULL. */
static OUT_OF_LINE const uint8_t *check_any_node(struct plan *plan, const struct section *section,
						 size_t object, const struct sched_node *node,
						 struct judged_lane *lane, const uint8_t *at)
{
	struct node_state state;
	uint32_t pieces = sched__read_node(section, &at, &lane->context, &state);

	if (pieces == UNSOUND)
		return plan_fails(plan, -EDOM);
	check_context(plan, lane, pieces,
		      (struct label){ section->number, (uint32_t)object, 0, 0 });
	return !plan->err && check_node(plan, section, object, node, lane, pieces, &state) ? at
											   : NULL;
}

static OUT_OF_LINE void check_nodes(struct plan *plan, const struct section *section,
				    const uint8_t *first)
{
	const struct sched_group *group = sched__group_numbered(&plan->objects, section->number);
	struct saved_run saved = before_saved_runs(section, group, SCHED_KIND_NODE, first);
	const struct section copy = *section; /* which no call can change */
	struct judged_lane lanes[LANES];

	lanes[0] = (struct judged_lane){ .has_owner = true };
	FOR_EACH_SAVED_RUN(saved, &copy, group, SCHED_KIND_NODE) {
		struct judged_lane *lane = LANE_OF(lanes, saved.run);

		for (; saved.run.left; step_run(&saved.run)) {
			const struct sched_node *node = target_of(&saved);
			size_t object = saved.run.object;
			bool is_sound;

#define CHECK_PLAIN(pieces, state)                                                                 \
	is_sound = check_node(plan, section, object, node, lane, pieces, state)
			TAKE_PLAIN_NODE(&copy, saved.at, CHECK_PLAIN,
					is_sound =
						(saved.at = check_any_node(plan, section, object,
									   node, lane, saved.at)));
			if (unlikely(!is_sound))
				return;
		}
	}
	while (section->version == 3 && saved.at < section->end && !*saved.at)
		saved.at++; /* its padding */
	if (section->version > 2 && saved.at != section->end)
		plan_fails(plan, -EDOM);
}

int sched__plan_check(struct plan *plan)
{
	FOR_EACH_SECTION(section, &plan->body)
		check_clocks(plan, &section);
	/* A world's clocks have nothing outside it to fit in with, unless some are real. */
	FOR_EACH_SECTION(section, &plan->body)
		if (plan->objects.count && !plan->forgets && !plan->err)
			check_parents(plan, &section);
	FOR_EACH_SECTION(section, &plan->body) {
		const uint8_t *first = plan->err ? NULL : sched__first_node(&section);

		if (first)
			check_nodes(plan, &section, first);
		else
			plan_fails(plan, -EDOM);
	}
	return plan->err;
}

/* How many elements of one object the record has too. */
static size_t count_matches(const struct section *section, const struct sched_part *parts)
{
	size_t matches = 0;

	for (const uint8_t *at = section->table; at < section->table_end;) {
		struct row row = take_row(&at);
		const struct sched_part *part = part_numbered(parts, row.kind, row.number);

		matches += !part ? 0 : part->count < row.count ? part->count : row.count;
	}
	return matches;
}

int sched__plan_open(struct plan *plan, const void *buf, size_t size, bool is_world)
{
	size_t rows = SPARE_ROWS, unmatched = 0;
	int err = sched__body_open(&plan->body, buf, size, is_world);

	if (!err && is_world)
		err = sched__read_world_time(&plan->body, &plan->time);
	if (!err && plan->world && plan->body.has_queue != !plan->loop)
		err = -ENOMSG;
	FOR_EACH_GROUP(group, &plan->objects) {
		rows += is_world;
		for (const struct sched_part *part = group->parts; part->kind; part++, rows++)
			unmatched += group->count ? part->count : 0;
	}
	if (err || (err = sched__sections_error(&plan->body, rows)))
		return err;
	FOR_EACH_SECTION(section, &plan->body) {
		const struct sched_group *group =
			sched__group_numbered(&plan->objects, section.number);

		if (group && group->count != section.objects)
			return -ERANGE;
		unmatched -= group && group->count ? count_matches(&section, group->parts) : 0;
	}
	plan->lacks_parts = unmatched;
	return 0;
}

long sched_record_check(const void *buf, size_t size)
{
	int letter = buf ? record_kind(buf, size) : 0, err;
	struct plan plan = { 0 };
	struct single single;

	if (!buf)
		return -EINVAL;
	if (letter == 'N' || letter == 'O' || letter == 'C') {
		err = sched__read_single(letter, buf, size, &single);
	} else if (letter == 'L' || letter == 'Q') {
		err = sched__read_time(letter, buf, size, &plan.time);
	} else { /* which also tells a damaged record from one of an unknown kind */
		err = sched__plan_open(&plan, buf, size, letter == 'W');
		return err || (err = sched__plan_check(&plan)) ? err : (long)plan.body.record_size;
	}
	return err ? err : record_size(buf);
}
