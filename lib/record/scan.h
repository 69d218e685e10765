/*
 * Going over live objects and making their entries, for a save or a digest.
 *
 * A game that rolls back does this to every node many times a frame.  Most nodes are plain: they
 * have no settings, and the owner and queue of the node before.  Those are dealt with inline, by
 * is_plainly_idle() and scan_plain_wait(), and sched__scan_node() does the same for any node.
 */
#ifndef SCHED_SCAN_H
#define SCHED_SCAN_H

#include "record/entry.h"

/* The last ref that was made.  One to a part of the object at hand moves on to the next object. */
struct last_ref {
	uintptr_t thing;
	struct ref ref;
};

/* How the waits at one place on one queue are written. */
struct lane {
	uintptr_t queue;
	uint32_t marks; /* of a plain node there; see marks_of() */
	unsigned flags; /* what the place adds to a record's flags */
	int64_t now;	/* in time or in passes: what the ends count from */
};

struct scan {
	struct objects objects;
	struct census census;
	struct sched_directory *directory;
	const struct sched_loop *loop; /* of the first clock that was met */
	size_t object, page_end;       /* the one at hand, and the first that is not beside it */
	uintptr_t start;
	const struct sched_part *parts; /* the list, or whole_page */
	struct sched_part whole_page[2];
	struct last_ref on, owner, parent;
	bool refers_to_parts; /* one of those has done so */
	struct lane lane;
	uint64_t counter;
	int err;
};

/* Forgets the last refs, and finds the first object.  These two return whether there is one. */
bool sched__scan_begin(struct scan *scan);
bool sched__scan_page(struct scan *scan);

/* A part of the object at hand is always SAME_OBJECT, so that one state has one digest. */
static HOT_INLINE void carry_ref(const struct scan *scan, struct last_ref *last, uintptr_t step)
{
	if (last->ref.type != REF_PART)
		return;
	if (last->ref.object == SAME_OBJECT)
		last->thing += step;
	else if (last->ref.object == scan->object + 1)
		last->thing = UINTPTR_MAX; /* which matches nothing */
}

/* Objects that have one node and no other part are taken a page at a time, as one array. */
static HOT_INLINE bool is_by_pages(const struct scan *scan)
{
	return scan->parts == scan->whole_page;
}

static HOT_INLINE bool next_object(struct scan *scan)
{
	uintptr_t before = scan->start;

	scan->start += scan->objects.parts->object_size;
	if (unlikely(++scan->object == scan->page_end || is_by_pages(scan)) &&
	    !sched__scan_page(scan))
		return false;
	if (scan->refers_to_parts) {
		carry_ref(scan, &scan->on, scan->start - before);
		carry_ref(scan, &scan->owner, scan->start - before);
		carry_ref(scan, &scan->parent, scan->start - before);
		scan->lane.queue = 0;
	}
	return true;
}

#define FOR_EACH_PART(part, scan)                                                                  \
	for (bool more_ = sched__scan_begin(scan); more_; more_ = next_object(scan))               \
		for (const struct sched_part *part = (scan)->parts; part->kind; part++)

/* The elements of a part, in the object at hand. */
#define FOR_EACH_IN_PART(type, element, scan, part)                                                \
	for (size_t left_ = (part)->count, stride_ = (part)->stride; left_;)                       \
		for (const type *element = element_of((scan)->start, part, 0); left_;              \
		     left_--, element = (const type *)((uintptr_t)element + stride_))

_Static_assert(!offsetof(struct sched_clock, update), "a clock is known by its Update queue");

/* What a pending node hangs on: a standalone queue, or a clock's Update queue. */
static HOT_INLINE uintptr_t hanger_of(const struct sched_node *node)
{
	return (uintptr_t)node->queue -
	       (node->link.flags & IN_FIXED) * offsetof(struct sched_clock, fixed);
}

/* The queue is a standalone or an Update one.  Sets scan->err if there is no ref. */
struct ref sched__ref_to_queue(struct scan *scan, const struct sched_queue *queue);

static HOT_INLINE void scan_parent(struct scan *scan, const struct sched_clock *clock)
{
	const struct sched_queue *parent = clock->update.parent;

	if (parent && (uintptr_t)parent != scan->parent.thing)
		scan->parent =
			(struct last_ref){ (uintptr_t)parent, sched__ref_to_queue(scan, parent) };
}

/* Brings both refs up to date for a node.  Returns those that changed, as pieces. */
unsigned sched__scan_refs(struct scan *scan, const struct sched_node *node);

void sched__scan_node(struct scan *scan, const struct sched_node *node, struct node_entry *entry);

static HOT_INLINE uint32_t marks_of(const struct sched_node *node)
{
	return (uint32_t)(uint8_t)priority_of(&node->link) |
	       (uint32_t)(uint8_t)node->link.flags << 8 |
	       (uint32_t)node->link.place_and_depth << 16;
}

static HOT_INLINE bool is_plainly_idle(const struct scan *scan, const struct sched_node *node)
{
	return likely(!((marks_of(node) & (UINT8_MAX | POLICY << 8)) | node->cap)) &&
	       likely((uintptr_t)node->owner == scan->owner.thing);
}

/* Whether a pending node is in the lane, with no depth and no settings. */
static HOT_INLINE bool is_in_lane(const struct scan *scan, const struct sched_node *node)
{
	return likely((uintptr_t)node->queue == scan->lane.queue) &&
	       likely(!(((marks_of(node) & ~((uint32_t)STORED << 8)) ^ scan->lane.marks) |
			node->cap));
}

/* Moves to a pending node's lane. */
void sched__enter_lane(struct scan *scan, const struct sched_node *node);

/* The same, unless its entry would have to say so.  Returns is_in_lane(). */
bool sched__scan_lane(struct scan *scan, const struct sched_node *node);

/* All that there is to say of a plain node, but for its period. */
struct plain_wait {
	uint64_t flags, left, span, since;
};

/* Returns false unless a pending node's wait is plain too, with numbers that are short. */
static HOT_INLINE bool scan_plain_wait(struct scan *scan, const struct sched_node *node,
				       struct plain_wait *wait)
{
	if (unlikely((uintptr_t)node->owner != scan->owner.thing) ||
	    (!is_in_lane(scan, node) && !sched__scan_lane(scan, node)))
		return false;
	wait->flags = (node->link.flags & STORED) | scan->lane.flags;
	wait->left = (uint64_t)node->link.end - (uint64_t)scan->lane.now;
	wait->span = (uint64_t)node->span;
	wait->since = scan->counter - seq_of(&node->link);
	return !((wait->left | wait->span) >> (8 * WAIT_BYTES - 1));
}

/* Puts the time left in place of an end.  Returns false if the end could not be told from it. */
static inline bool make_relative(int64_t *end, sched_time now)
{
	int64_t left = time_until(now, *end);

	if (time_plus(now, left) != *end)
		return false;
	*end = left;
	return true;
}

static HOT_INLINE void scan_clock(struct scan *scan, const struct sched_clock *clock,
				  struct clock_entry *entry)
{
	const struct sched_queue *parent = clock->update.parent;
	const struct sched_pace_ *from = &clock->pace;
	struct sched_pace_ *pace = &entry->pace;
	sched_time now = parent ? seen_on(parent) : from->rate.parent_at;

	scan_parent(scan, clock);
	entry->parent = parent ? scan->parent.ref : (struct ref){ .type = REF_NONE };
	set_pace(pace, from);
	pace->before = *(parent ? &from->before : &from->rate);
	pace->rate.parent_at = -time_between(pace->rate.parent_at, now);
	pace->before.parent_at = -time_between(pace->before.parent_at, now);
}

#endif
