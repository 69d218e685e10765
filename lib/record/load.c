/*
 * Loading objects, by a plan that has been checked.
 *
 * Their clocks first all leave their parents, so that no order of parents and children makes a
 * cycle.  They stand still at their saved times while the nodes are loaded, and are attached last.
 */
#include "queue/aside.h"
#include "record/plan.h"
#include "record/verify.h"

static void make_way(struct plan *plan)
{
	struct reader nodes = before_entries(&plan->body, SCHED_KIND_NODE);
	struct reader clocks = before_entries(&plan->body, SCHED_KIND_CLOCK);
	struct sched_clock *clock;
	struct sched_node *node;

	FOR_EACH_TARGET(node, nodes, plan, SCHED_KIND_NODE)
		if (is_pending(node))
			sched_node_cancel(node);
	FOR_EACH_TARGET(clock, clocks, plan, SCHED_KIND_CLOCK)
		if (is_nested(clock))
			sched__clock_leave(clock, AT_SEEN);
}

/* Whatever else hangs on a clock keeps the time that it has left. */
static void carry_nodes(struct sched_queue *queue, sched_time jump)
{
	struct sched_link_ *aside = NULL;

	if (!queue->count)
		return;
	for (struct sched_node *node; (node = sched__aside_first(queue));
	     push_link(&aside, &node->link))
		sched__take_out(node);
	for (struct sched_link_ *link; (link = aside); sched__put_in(node_of(link))) {
		aside = link->side[NEXT];
		link->end = time_shift(link->end, jump);
	}
	sched__order_refile(&queue->order[TIMED], jump, queue->calendar, queue->count);
}

/* Gives a clock that has left its parent its saved pace, as if under one that reads 0. */
static void set_time(struct plan *plan, struct sched_clock *clock, const struct clock_entry *entry)
{
	sched_time now, was = clock->update.seen;

	if (!entry->pace.den) {
		*clock = (struct sched_clock){ .name = clock->name };
		return;
	}
	set_pace(&clock->pace, &entry->pace);
	if (entry->parent.type == REF_NONE) {
		clock->pace.rate = sched__pace_rebase(&clock->pace, 0);
		sched__clock_reset(clock, NULL);
		return;
	}
	now = pace_time(&clock->pace, 0);
	if (!clock->loop)
		sched__clock_reset(clock, plan->loop);
	set_root_time(clock, now);
	carry_nodes(&clock->update, now - was);
	carry_nodes(&clock->fixed, now - was);
	sched__carry_children(clock, was);
}

static void load_clocks(struct plan *plan)
{
	struct reader reader = before_entries(&plan->body, SCHED_KIND_CLOCK);
	struct sched_clock *clock;

	FOR_EACH_TARGET(clock, reader, plan, SCHED_KIND_CLOCK) {
		struct clock_entry entry;

		take_clock_entry(&reader.at, &entry, plan->body.version);
		if (clock)
			set_time(plan, clock, &entry);
	}
}

static void attach_clocks(struct plan *plan)
{
	struct reader reader = before_parents(&plan->body);
	struct sched_clock *clock, *parent;

	FOR_EACH_TARGET(clock, reader, plan, SCHED_KIND_CLOCK) {
		struct ref ref = take_parent(&plan->body, &reader);
		sched_time now;

		if (!clock || !(parent = sched__plan_parent(plan, ref, reader.object)))
			continue;
		now = seen_on(&parent->update);
		clock->pace.rate.parent_at += now;
		clock->pace.before.parent_at += now;
		sched__clock_attach(clock, parent);
	}
}

static void load_owners(struct plan *plan)
{
	struct reader reader = before_entries(&plan->body, SCHED_KIND_OWNER);
	struct sched_owner *owner;

	FOR_EACH_TARGET(owner, reader, plan, SCHED_KIND_OWNER) {
		uint32_t pauses = (uint32_t)take_owner_entry(&reader.at, plan->body.version);

		if (!owner)
			continue;
		owner->pauses = pauses;
		for (struct sched_node *node = owner->first; node; node = node->owner_next)
			sched__settle_pause(node, AT_SEEN);
	}
}

/* Whether a queue, or its loop, is as a record of the same moment left it, with no pass since. */
static HOT_INLINE bool is_as_saved(const struct plan *plan, const struct sched_queue *queue,
				   uint64_t counter)
{
	if (runner_of(queue)->loaded_seq != counter)
		return false;
	if (!queue->runner)
		return !queue->ticks;
	return !plan->loop->game.update.ticks && !plan->loop->game.fixed.ticks;
}

static bool armed_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return seq_of(a) < seq_of(b);
}

/* What is carried from node to node. */
struct loading {
	struct node_entry entry;
	struct found found;
	struct sched_link_ *newcomers; /* a tree of those from another game, by their seq there */
	bool traced;
};

static HOT_INLINE void load_node(struct plan *plan, struct loading *loading, size_t object,
				 struct sched_node *node, struct node_entry *entry)
{
	const struct node_entry *carried = &loading->entry;
	struct found *found = &loading->found;
	struct node_fields *f = &entry->fields;
	struct sched_queue *queue;

	if (unlikely(!is_valid_for(found->owner_for, object)))
		sched__plan_owner(plan, carried->owner, object, found);
	if (found->owner || node->owner)
		node->owner = found->owner ? found->owner : sched__plan_new_owner(plan, node);
	if (likely(!(plan->flags & SCHED_LOAD_KEEP_SETTINGS)))
		restore_settings(node, f);
	if (!f->flags) {
		restore_idle(node);
		return;
	}
	if (!is_valid_for(found->queue_for, object))
		sched__plan_queue(plan, carried->on, object, found);
	queue = f->flags & IN_FIXED ? &found->clock->fixed : found->queue;
	if (has_end_time(f) && !(entry->pieces & FAR_END))
		f->end = time_plus(seen_on(queue), f->end);
	restore_wait(node, queue, f);
	loading->traced |= runner_of(queue)->tracer != NULL;
	if (likely(is_as_saved(plan, queue, entry->counter)))
		finish_node(node);
	else
		rb_add(&loading->newcomers, &node->link, armed_before);
}

/* Returns where the next entry starts.  The node is NULL if it is gone. */
static OUT_OF_LINE const uint8_t *load_any_entry(struct plan *plan, struct loading *loading,
						 size_t object, struct sched_node *node,
						 const uint8_t *at)
{
	take_node_entry(&at, &loading->entry, plan->body.version);
	forget_changed(&loading->found, &loading->entry);
	if (node)
		load_node(plan, loading, object, node, &loading->entry);
	return at;
}

/* The same, sooner for the usual pieces. */
static HOT_INLINE const uint8_t *load_entry(struct plan *plan, struct loading *loading,
					    size_t object, struct sched_node *node,
					    const uint8_t *at)
{
	struct node_entry entry = { .counter = loading->entry.counter };

	if (unlikely(plan->body.version == 2 || (*at & ~HAS_WAIT) || !node))
		return load_any_entry(plan, loading, object, node, at);
	if (take(&at, 1)) {
		take_pieces(&at, &entry, HAS_WAIT);
		load_node(plan, loading, object, node, &entry);
	} else {
		take_pieces(&at, &entry, 0);
		load_node(plan, loading, object, node, &entry);
	}
	return at;
}

/*
 * A saved place in arming order means something only in the game that was saved.  In any other, the
 * nodes go to the back, in the order that they had among themselves.
 */
static void add_newcomers(struct sched_link_ *newcomers)
{
	for (struct sched_link_ *link = rb_least(newcomers), *next; link; link = next) {
		next = sched__rb_pop(&newcomers, link);
		set_seq(link, runner_of(node_of(link)->queue)->seq++);
		finish_node(node_of(link));
	}
}

/* Returns whether any is traced. */
static OUT_OF_LINE bool load_nodes(struct plan *plan)
{
	struct reader reader = before_entries(&plan->body, SCHED_KIND_NODE);
	struct loading loading = { .found = nothing_found() };
	struct sched_node *node;

	FOR_EACH_TARGET(node, reader, plan, SCHED_KIND_NODE)
		reader.at = load_entry(plan, &loading, reader.object, node, reader.at);
	add_newcomers(loading.newcomers);
	return loading.traced;
}

static void report_armings(struct plan *plan)
{
	struct reader reader = before_entries(&plan->body, SCHED_KIND_NODE);
	const struct sched_node *node;

	FOR_EACH_TARGET(node, reader, plan, SCHED_KIND_NODE)
		if (is_pending(node))
			trace_arming(node);
}

/* Every object lacks the same, so it is told once. */
static void report_dropped(const struct plan *plan)
{
	for (const uint8_t *at = plan->body.table; at < plan->body.table_end;) {
		struct row row = take_row(&at);
		const struct sched_part *part =
			part_numbered(plan->objects.parts, row.kind, row.number);

		for (size_t index = part ? part->count : 0; index < row.count; index++)
			plan->directory->dropped(plan->directory, (enum sched_kind)row.kind,
						 row.number, index);
	}
}

static void carry_out(struct plan *plan)
{
	bool traced;

	if (plan->loop)
		sched__loop_end_taking(plan->loop);
	if (plan->met_open_pass) {
		plan->ends_passes = true;
		sched__plan_check(plan);
	}
	if (plan->occupied)
		make_way(plan);
	load_clocks(plan);
	load_owners(plan);
	traced = load_nodes(plan);
	attach_clocks(plan);
	/* A tracer and a directory may ask questions, so they hear only when all is in place. */
	if (traced)
		report_armings(plan);
	if (plan->directory && plan->directory->dropped && plan->objects.count)
		report_dropped(plan);
}

static long load_objects(struct objects objects, struct sched_loop *loop, const void *buf,
			 size_t size, struct sched_directory *directory, unsigned flags)
{
	struct plan plan;
	int err;

	if (!buf || (loop && !is_loop(loop)) || (flags & ~(unsigned)SCHED_LOAD_KEEP_SETTINGS))
		return -EINVAL;
	plan = (struct plan){
		.objects = objects, .loop = loop, .directory = directory, .flags = flags
	};
	err = sched__objects_error(&plan.objects, &plan.census);
	if (err)
		return err;
	if (loop && loop_is_calling_back(loop))
		return -EBUSY;
	err = sched__body_verify(&plan.body, buf, size, plan.census.parts + SPARE_ROWS);
	if (err)
		return err;
	err = plan.body.objects == objects.count ? sched__plan_check(&plan) : -ERANGE;
	if (err)
		return err;
	carry_out(&plan);
	return (long)plan.body.record_size;
}

long sched_array_load(void *array, size_t count, const struct sched_part *parts,
		      struct sched_loop *loop, const void *buf, size_t size,
		      struct sched_directory *directory, unsigned flags)
{
	return load_objects(objects_in_array(array, count, parts), loop, buf, size, directory,
			    flags);
}

long sched_range_load_(struct sched_range_ *range, const struct sched_part *parts,
		       struct sched_loop *loop, const void *buf, size_t size,
		       struct sched_directory *directory, unsigned flags)
{
	return load_objects(objects_in_range(range, parts), loop, buf, size, directory, flags);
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
