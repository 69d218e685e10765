/* Loading an object, by a plan that has been checked: its clocks, its owners, then its nodes. */
#include "queue/held.h"
#include "record/plan.h"

static struct sched_pace_ pace_in(const struct entry *entry, sched_time parent)
{
	const uint8_t *at = entry->bytes + REF_SIZE;
	struct sched_pace_ pace = { .paused = false };

	sched__take_clock(&at, &pace, parent);
	return pace;
}

/* Whatever else hangs on a clock keeps the time that it has left. */
static void carry_nodes(struct sched_queue *queue, sched_time jump)
{
	struct sched_link_ *held = NULL;

	for (struct sched_node *node; (node = sched__held_first(queue));
	     push_link(&held, &node->link))
		sched__take_out(node);
	for (struct sched_link_ *link; (link = held); sched__put_in(node_of(link))) {
		held = link->side[NEXT];
		link->end = time_shift(link->end, jump);
	}
	if (jump && queue->order[TIMED].first)
		sched__order_refile(&queue->order[TIMED], jump, queue->calendar, queue->count);
}

/* Gives a clock that has left its parent its saved time. */
static void set_time(struct plan *plan, const struct entry *entry)
{
	struct sched_clock *clock = entry->element;
	struct sched_pace_ pace = pace_in(entry, 0);
	sched_time now = sched__pace_time(&pace, 0), was = clock->update.seen;

	if (!sched__plan_parent(plan, entry->bytes)) {
		clock->pace = pace;
		clock->pace.rate = sched__pace_rebase(&pace, 0);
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

/* All leave before any is attached, so that no order of parents and children makes a cycle. */
static void load_clocks(struct plan *plan)
{
	FOR_EACH_ENTRY(entry, plan, SCHED_KIND_CLOCK)
		if (is_nested(entry.element))
			sched__clock_leave(entry.element, AT_SEEN);
	FOR_EACH_ENTRY(entry, plan, SCHED_KIND_CLOCK)
		if (entry.element)
			set_time(plan, &entry);
	FOR_EACH_ENTRY(entry, plan, SCHED_KIND_CLOCK) {
		struct sched_clock *clock = entry.element;
		struct sched_clock *parent = clock ? sched__plan_parent(plan, entry.bytes) : NULL;

		if (!parent)
			continue;
		clock->pace = pace_in(&entry, seen_on(&parent->update));
		sched__clock_attach(clock, parent);
	}
}

static void load_owner(struct sched_owner *owner, const uint8_t *at)
{
	owner->pauses = (uint32_t)take(&at, 4);
	for (struct sched_node *node = owner->first; node; node = node->owner_next)
		sched__settle_pause(node, AT_SEEN);
}

/* Whether a node's queue is as a record of the same moment left it, with no pass since. */
static bool is_as_saved(const struct node_plan *node)
{
	const struct sched_queue *root = node->queue;

	if (runner_of(root)->loaded_seq != node->counter)
		return false;
	while (root->parent)
		root = root->parent;
	if (stands_alone(root))
		return !root->ticks;
	return !clock_of(root)->update.ticks && !clock_of(root)->fixed.ticks;
}

static bool armed_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return a->seq < b->seq;
}

/*
 * A saved place in arming order means something only in the game that was saved.  In any other, the
 * nodes go to the back, in the order that they had among themselves.
 */
static void load_nodes(struct plan *plan)
{
	struct sched_link_ *strangers = NULL;

	FOR_EACH_ENTRY(entry, plan, SCHED_KIND_NODE) {
		struct sched_node *node = entry.element;
		struct node_plan saved = sched__plan_node(plan, &entry);

		if (!node)
			continue;
		if (saved.queue && has_end_time(&saved.fields))
			saved.fields.end = time_plus(seen_on(saved.queue), saved.fields.end);
		node->owner = saved.owner;
		sched__restore_node(node, saved.queue, &saved.fields);
		if (saved.queue && is_as_saved(&saved))
			sched__finish_node(node);
		else if (saved.queue)
			rb_add(&strangers, &node->link, armed_before);
	}
	for (struct sched_link_ *link = rb_least(strangers), *next; link; link = next) {
		next = sched__rb_pop(&strangers, link);
		link->seq = runner_of(node_of(link)->queue)->seq++;
		sched__finish_node(node_of(link));
	}
	/* Only now is every node in its place, for a tracer to ask about. */
	FOR_EACH_ENTRY(entry, plan, SCHED_KIND_NODE)
		if (is_pending(entry.element))
			trace_arming(entry.element);
}

static void tell_of_dropped(const struct plan *plan, struct sched_directory *directory)
{
	for (int kind = SCHED_KIND_NODE; kind <= SCHED_KIND_CLOCK; kind++)
		FOR_EACH_ENTRY(entry, plan, kind)
			if (!entry.element)
				directory->dropped(directory, (enum sched_kind)kind,
						   entry.row.number, entry.index);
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
	FOR_EACH_ENTRY(entry, &plan, SCHED_KIND_NODE)
		sched_node_cancel(entry.element);
	load_clocks(&plan);
	FOR_EACH_ENTRY(entry, &plan, SCHED_KIND_OWNER)
		if (entry.element)
			load_owner(entry.element, entry.bytes);
	load_nodes(&plan);
	if (directory && directory->dropped)
		tell_of_dropped(&plan, directory);
	return (long)plan.body.record_size;
}

long sched_object_load(void *object, const struct sched_part *parts, struct sched_loop *loop,
		       const void *buf, size_t size)
{
	return sched_object_load_with(object, parts, loop, buf, size, NULL);
}
