/*
 * A node's life.
 *
 *	          enlist               put_in
 *	idle  ------------>  loose  ----------->  TIMED, TICKS, PAUSED or ASIDE
 *	      <------------         <-----------
 *	          delist              take_out
 *
 * A node is loose only inside a call: counted and on its owner's list, but in no order.  link.end
 * is a time (TIMED, ASIDE), a count of passes (TICKS), or what remains of either (PAUSED).
 *
 * An owner lists only its pending nodes, so an idle node can be freed without telling it.
 */
#ifndef SCHED_NODE_H
#define SCHED_NODE_H

#include "queue/nest.h"

#include <gamesched/owner.h>

/* The bits of link.flags.  Arming clears all but the late policy. */
enum {
	IN_FIXED = SCHED_FIXED, /* kept here, since an idle node's queue may be gone */
	BY_TICKS = 2,
	REPEATS = 4, /* period and runs mean nothing without it */
	OWN_PAUSE = 8,
	HAS_RUN = 16, /* span is then its lateness; see span_of() for the length of its wait */
	POLICY_SHIFT = 5,
	POLICY = 3 << POLICY_SHIFT,
	WITH_CLOCK = 128,	    /* it counts only passes in which its clock runs */
	LOADED_WITHOUT_OWNER = 256, /* it was saved under a paused owner, and loaded without one */
};

/*
 * link.place_and_depth has the place, and above it the depth: how many runs in a row, each arming
 * the next with no progress in time, led to this arming.  See chain_depth() in wait.c.
 */
enum { PLACE_BITS = 2 };

static inline enum place place_of(const struct sched_node *node)
{
	return (enum place)(node->link.place_and_depth & ((1 << PLACE_BITS) - 1));
}

static inline unsigned depth_of(const struct sched_node *node)
{
	return node->link.place_and_depth >> PLACE_BITS;
}

static inline void set_place(struct sched_node *node, enum place place, unsigned depth)
{
	node->link.place_and_depth = (uint16_t)(depth << PLACE_BITS | place);
}

static inline void change_flags(struct sched_node *node, int clear, int set)
{
	node->link.flags = (uint16_t)((node->link.flags & ~clear) | set);
}

static inline bool is_pending(const struct sched_node *node)
{
	return node && node->link.address_tag == sched_tag_(node);
}

/* Whether a node is a byte copy of a pending one, and so carries the tag of another address. */
static inline bool is_copy(const struct sched_node *node)
{
	return node->link.address_tag && node->link.address_tag != sched_tag_(node);
}

/* The error for a node that no call may change. */
static inline int node_error(const struct sched_node *node)
{
	if (!node)
		return -EINVAL;
	return is_copy(node) ? -EFAULT : 0;
}

/* The same for an owner.  A byte copy's nodes belong to the original. */
static inline int owner_error(const struct sched_owner *owner)
{
	if (!owner)
		return -EINVAL;
	if (owner->first && (!is_pending(owner->first) || owner->first->owner != owner))
		return -EFAULT;
	return 0;
}

/* The same for a queue that is to take a node. */
static inline int queue_error(const struct sched_queue *queue)
{
	if (!queue || queue->kind == SCHED_UNUSABLE_ || queue->kind == SCHED_DETACHED_)
		return -EINVAL;
	return is_copied_queue(queue) ? -EFAULT : 0;
}

static inline bool is_periodic(const struct sched_node *node)
{
	return (node->link.flags & (REPEATS | BY_TICKS)) == REPEATS;
}

static inline enum sched_late_policy policy_of(const struct sched_node *node)
{
	return (enum sched_late_policy)((node->link.flags & POLICY) >> POLICY_SHIFT);
}

static inline uint32_t cap_of(const struct sched_node *node)
{
	return node->cap ? node->cap : SCHED_CATCH_UP_CAP;
}

/* The whole of the wait that a pending node is in. */
static inline int64_t span_of(const struct sched_node *node)
{
	return node->link.flags & HAS_RUN ? node->period : node->span;
}

/* Whether a node is the C++ header's.  Its callback is then named as in gamesched/cxx/name.hpp. */
static inline bool is_from_cxx(const struct sched_node *node)
{
	const char *name = node->fn_name, *prefix = "gamesched::";

	for (; name && *prefix && *name == *prefix; name++)
		prefix++;
	return !*prefix;
}

static inline bool owner_is_paused(const struct sched_node *node)
{
	return unlikely(node->owner) && node->owner->pauses;
}

/* Paused as a caller means it: by itself or by its owner. */
static inline bool is_paused(const struct sched_node *node)
{
	return (node->link.flags & OWN_PAUSE) || owner_is_paused(node);
}

static inline bool stops_with_clock(const struct sched_node *node)
{
	return node->link.flags & WITH_CLOCK;
}

/* Whether a node belongs in PAUSED.  The usual node gets by with one test of its flags. */
static inline bool wants_pause(const struct sched_node *node)
{
	if (likely(!(node->link.flags & (OWN_PAUSE | WITH_CLOCK))))
		return owner_is_paused(node);
	return is_paused(node) || (stops_with_clock(node) && node->queue->motion == STANDING);
}

static inline void join_owner(struct sched_node *node)
{
	struct sched_owner *owner = node->owner;

	if (likely(!owner))
		return;
	node->owner_next = owner->first;
	node->owner_prev = &owner->first;
	if (owner->first)
		owner->first->owner_prev = &node->owner_next;
	owner->first = node;
}

static inline void leave_owner(const struct sched_node *node)
{
	if (likely(!node->owner))
		return;
	*node->owner_prev = node->owner_next;
	if (node->owner_next)
		node->owner_next->owner_prev = node->owner_prev;
}

static HOT_INLINE void count_in(struct sched_node *node, struct sched_queue *queue,
				struct sched_runner_ *runner)
{
	node->queue = queue;
	queue->count++;
	if (unlikely(++runner->pending > runner->peak))
		runner->peak = runner->pending;
}

static HOT_INLINE void count_out(struct sched_queue *queue, struct sched_runner_ *runner)
{
	queue->count--;
	runner->pending--;
}

static HOT_INLINE void enlist(struct sched_node *node, struct sched_queue *queue,
			      struct sched_runner_ *runner)
{
	node->link.address_tag = sched_tag_(node);
	count_in(node, queue, runner);
	join_owner(node);
}

static HOT_INLINE void delist(struct sched_node *node, struct sched_runner_ *runner)
{
	node->link.address_tag = 0;
	count_out(node->queue, runner);
	leave_owner(node);
}

/* sched__put_in() for a node that waits for a time or for ticks. */
static HOT_INLINE void put_in_lane(struct sched_node *node, enum place lane)
{
	struct sched_queue *queue = node->queue;

	ASSERT(is_pending(node) && place_of(node) == lane);
	order_insert(&queue->order[lane], &node->link, queue->calendar, queue->count);
	if (queue->parent && queue->order[lane].first == &node->link)
		sched__nest_refresh(queue, lane);
}

/* Puts a loose node at its place, by the key that it has. */
void sched__put_in(struct sched_node *node);

/* Leaves a pending node loose. */
void sched__take_out(struct sched_node *node);

static inline void trace_arming(const struct sched_node *node)
{
	trace(runner_of(node->queue), SCHED_EVENT_ARM, node);
}

/* Sets a due node aside, where the pass under way does not look.  bring_back() undoes that. */
static inline void set_aside(struct sched_node *node)
{
	sched__take_out(node);
	set_place(node, ASIDE, 0);
	sched__put_in(node);
}

static inline void bring_back(struct sched_node *node)
{
	sched__take_out(node);
	set_place(node, TIMED, 0);
	sched__put_in(node);
}

#endif
