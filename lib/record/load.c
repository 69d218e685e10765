/*
 * Loading an object, by a plan that has been checked.
 *
 * Its clocks first all leave their parents, so that no order of parents and children makes a cycle.
 * They stand still at their saved times while the nodes are loaded, and are attached last.
 */
#include "queue/held.h"
#include "record/plan.h"

/* Whatever else hangs on a clock keeps the time that it has left. */
static void carry_nodes(struct sched_queue *queue, sched_time jump)
{
	struct sched_link_ *held = NULL;

	if (!queue->count)
		return;
	for (struct sched_node *node; (node = sched__held_first(queue));
	     push_link(&held, &node->link))
		sched__take_out(node);
	for (struct sched_link_ *link; (link = held); sched__put_in(node_of(link))) {
		held = link->side[NEXT];
		link->end = time_shift(link->end, jump);
	}
	sched__order_refile(&queue->order[TIMED], jump, queue->calendar, queue->count);
}

/* Gives a clock that has left its parent its saved pace, as if under one that reads 0. */
static void set_time(struct plan *plan, const struct entry *entry)
{
	struct sched_clock *clock = entry->element;
	const uint8_t *at = entry->bytes + REF_SIZE;
	sched_time now, was = clock->update.seen;

	sched__take_clock(&at, &clock->pace, 0);
	now = pace_time(&clock->pace, 0);
	if (!sched__plan_parent(plan, entry->bytes)) {
		clock->pace.rate = sched__pace_rebase(&clock->pace, 0);
		sched__clock_reset(clock, NULL);
		return;
	}
	if (!clock->loop)
		sched__clock_reset(clock, plan->loop);
	set_root_time(clock, now);
	carry_nodes(&clock->update, now - was);
	carry_nodes(&clock->fixed, now - was);
	sched__carry_children(clock, was);
}

static void attach_clock(struct plan *plan, const struct entry *entry)
{
	struct sched_clock *clock = entry->element,
			   *parent = sched__plan_parent(plan, entry->bytes);
	sched_time now;

	if (!parent)
		return;
	now = seen_on(&parent->update);
	clock->pace.rate.parent_at += now;
	clock->pace.before.parent_at += now;
	sched__clock_attach(clock, parent);
}

static void load_owner(struct sched_owner *owner, const uint8_t *at)
{
	owner->pauses = (uint32_t)take(&at, 4);
	for (struct sched_node *node = owner->first; node; node = node->owner_next)
		sched__settle_pause(node, AT_SEEN);
}

/* Whether a node's loop or queue is as a record of the same moment left it, with no pass since. */
static bool is_as_saved(const struct plan *plan, const struct node_plan *node)
{
	if (runner_of(node->queue)->loaded_seq != node->counter)
		return false;
	if (!node->clock)
		return !node->queue->ticks;
	return !plan->loop->game.update.ticks && !plan->loop->game.fixed.ticks;
}

static bool armed_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return a->seq < b->seq;
}

/*
 * A saved place in arming order means something only in the game that was saved.  In any other, the
 * nodes go to the back, in the order that they had among themselves.  Returns whether any is
 * traced.
 */
static bool load_nodes(struct plan *plan)
{
	struct sched_link_ *strangers = NULL;
	bool traced = false;

	FOR_EACH_ENTRY(entry, plan, NODES) {
		struct sched_node *node = entry.element;
		struct node_plan saved;

		if (!node)
			continue;
		sched__plan_node(plan, &entry, &saved);
		if (saved.queue && has_end_time(&saved.fields))
			saved.fields.end = time_plus(seen_on(saved.queue), saved.fields.end);
		node->owner = saved.owner;
		sched__restore_node(node, saved.queue, &saved.fields);
		if (!saved.queue)
			continue;
		traced |= runner_of(saved.queue)->tracer != NULL;
		if (is_as_saved(plan, &saved))
			sched__finish_node(node);
		else
			rb_add(&strangers, &node->link, armed_before);
	}
	for (struct sched_link_ *link = rb_least(strangers), *next; link; link = next) {
		next = sched__rb_pop(&strangers, link);
		link->seq = runner_of(node_of(link)->queue)->seq++;
		sched__finish_node(node_of(link));
	}
	return traced;
}

/* A tracer and a directory may ask questions, so they hear only when all is in place. */
static void report_load(const struct plan *plan)
{
	struct sched_directory *directory = plan->directory;

	FOR_EACH_ENTRY(entry, plan, NODES | OWNERS | CLOCKS) {
		if (entry.row.kind == SCHED_KIND_NODE && is_pending(entry.element))
			trace_arming(entry.element);
		else if (!entry.element && directory && directory->dropped)
			directory->dropped(directory, (enum sched_kind)entry.row.kind,
					   entry.row.number, entry.index);
	}
}

static void make_way(const struct plan *plan)
{
	FOR_EACH_ENTRY(entry, plan, NODES)
		if (is_pending(entry.element))
			sched_node_cancel(entry.element);
	FOR_EACH_ENTRY(entry, plan, CLOCKS)
		if (is_nested(entry.element))
			sched__clock_leave(entry.element, AT_SEEN);
}

static void carry_out(struct plan *plan)
{
	bool traced;

	if (plan->occupied)
		make_way(plan);
	FOR_EACH_ENTRY(entry, plan, CLOCKS | OWNERS) {
		if (entry.element && entry.row.kind == SCHED_KIND_CLOCK)
			set_time(plan, &entry);
		else if (entry.element)
			load_owner(entry.element, entry.bytes);
	}
	traced = load_nodes(plan);
	FOR_EACH_ENTRY(entry, plan, CLOCKS)
		if (entry.element)
			attach_clock(plan, &entry);
	if (traced || plan->directory)
		report_load(plan);
}

long sched_object_load_with(void *object, const struct sched_part *parts, struct sched_loop *loop,
			    const void *buf, size_t size, struct sched_directory *directory)
{
	struct plan plan = { .object = { (uintptr_t)object, parts },
			     .loop = loop,
			     .directory = directory };
	int err = buf && (!loop || is_loop(loop)) ? sched__object_error(plan.object) : -EINVAL;

	if (!err && loop && loop_is_busy(loop))
		err = -EBUSY;
	if (err || (err = sched__body_open(&plan.body, buf, size)) ||
	    (err = sched__plan_check(&plan)))
		return err;
	carry_out(&plan);
	return (long)plan.body.record_size;
}

long sched_object_load(void *object, const struct sched_part *parts, struct sched_loop *loop,
		       const void *buf, size_t size)
{
	return sched_object_load_with(object, parts, loop, buf, size, NULL);
}
