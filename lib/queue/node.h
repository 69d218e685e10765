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
 * node->due is a time too, but in PAUSED it counts from the moment of the pause.
 */
#ifndef SCHED_NODE_H
#define SCHED_NODE_H

#include "queue/nest.h"
#include "queue/owned.h"

/* The bits of link.flags. */
enum {
	/* How it waits. */
	BY_TICKS = 2,
	REPEATS = 4, /* period and runs mean nothing without it */
	OWN_PAUSE = 8,
	WITH_CLOCK = 1 << 5,   /* while its clock is stopped, it is in PAUSED */
	PAUSES_OWNER = 1 << 6, /* it is counted in owner->pausing_nodes */

	/* What it has done since it was armed. */
	HAS_RUN = 16,	       /* due is valid */
	SPAN_IS_LATE = 1 << 7, /* span is its lateness, and a repeater's wait is one period long */
	RESUMED_BY_LOAD = 1 << 8, /* paused_at then says how long it had been paused */
	CANCELLED = 1 << 9,	  /* for a running script, which is idle anyway */

	/* Facts about its queue, which may be gone once the node is idle. */
	IN_FIXED = SCHED_FIXED,
	ON_ROOT = 1 << 10,
	ON_WALL_TIME = 1 << 11, /* under the real clock, or standalone with a source */
	QUEUE_FLAGS = IN_FIXED | ON_ROOT | ON_WALL_TIME,

	/* Its settings. */
	HAS_CAP = 1 << 12,
	POLICY_SHIFT = 13,
	POLICY = 3 << POLICY_SHIFT, /* 0 for the default, or 1 more than a sched_late_policy */
	SETTINGS = HAS_CAP | POLICY,

	/* For a moment, inside one call. */
	MARKED = 1 << 15,
};

static inline int flags_of_queue(const struct sched_queue *queue)
{
	bool is_wall_time =
		queue->kind == SCHED_ALONE_ ? !!queue->as.own.source : queue->is_real_time;

	return queue->phase | (queue->kind == SCHED_ROOT_ ? ON_ROOT : 0) |
	       (is_wall_time ? ON_WALL_TIME : 0);
}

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

/* The same for an owner.  A byte copy's nodes belong to the original, and junk has no zero. */
static inline int owner_error(const struct sched_owner *owner)
{
	if (!owner)
		return -EINVAL;
	if (owner->first &&
	    (owner->zero || !is_pending(owner->first) || owner_of(owner->first) != owner))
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

/* Game time loses no beat, and wall time skips. */
static inline enum sched_late_policy policy_of(const struct sched_node *node)
{
	int own = (node->link.flags & POLICY) >> POLICY_SHIFT;

	if (own)
		return (enum sched_late_policy)(own - 1);
	return node->link.flags & ON_WALL_TIME ? SCHED_LATE_SKIP : SCHED_LATE_CATCH_UP;
}

/* The whole of the wait that a pending node is in. */
static inline int64_t span_of(const struct sched_node *node)
{
	return node->link.flags & SPAN_IS_LATE ? node->period : node->span;
}

static inline bool has_past(const struct sched_node *node)
{
	return (node->link.flags & (HAS_RUN | BY_TICKS)) == HAS_RUN;
}

/* Whether another wait can follow on from its last run. */
static inline bool was_due(const struct sched_node *node)
{
	return has_past(node) && node->due != SCHED_NEVER;
}

/* Whether a node is the C++ header's, which gives its callbacks names of this form. */
static inline bool is_from_cxx(const struct sched_node *node)
{
	const char *name = node->fn_name, *prefix = "gamesched::";

	for (; name && *prefix && *name == *prefix; name++)
		prefix++;
	return !*prefix;
}

/* The nodes that pause an owner stop only for its other pauses, or none of them would end. */
static HOT_INLINE bool owner_is_paused(const struct sched_node *node)
{
	const struct sched_owner *owner;

	if (!has_owner(node))
		return false;
	owner = owner_of(node);
	return owner->pauses || (owner->pausing_nodes && !(node->link.flags & PAUSES_OWNER));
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

/* Whether a node belongs in PAUSED. */
static inline bool wants_pause(const struct sched_node *node)
{
	return is_paused(node) || (stops_with_clock(node) && node->queue->motion == STANDING);
}

static HOT_INLINE void count_in(struct sched_node *node, struct sched_queue *queue,
				struct sched_runner_ *runner)
{
	node->queue = queue;
	queue->count++;
	runner->tags ^= node->link.address_tag;
	if (unlikely(++runner->pending > runner->peak))
		runner->peak = runner->pending;
}

static HOT_INLINE void count_out(const struct sched_node *node, struct sched_runner_ *runner)
{
	node->queue->count--;
	runner->tags ^= node->link.address_tag;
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
	count_out(node, runner);
	node->link.address_tag = 0;
	leave_owner(node);
}

/* sched__put_in() for a node that waits for a time or for ticks. */
static HOT_INLINE void put_in_lane(struct sched_node *node, enum place lane)
{
	struct sched_queue *queue = node->queue;
	/* Nodes that run in every pass stay in one ring, however many they are. */
	bool keeps_ring =
		lane == TICKS && (node->link.flags & REPEATS) && !is_split(&queue->order[lane].top);

	ASSERT(is_pending(node) && place_of(node) == lane);
	order_insert(&queue->order[lane], &node->link, keeps_ring ? NULL : queue->calendar,
		     queue->count);
	if (queue->parent && queue->order[lane].first == &node->link)
		sched__nest_refresh(queue, lane);
}

/* Puts a loose node at its place, by the key that it has. */
void sched__put_in(struct sched_node *node);

/* Makes a loose node the last in arming order. */
static inline void send_to_back(struct sched_node *node)
{
	set_seq(&node->link, root_of(node->queue)->seq++);
}

/*
 * A place in arming order means nothing under another root.  Loose nodes that come from one are
 * gathered in a tree, and then put in at the back, in the order that they had among themselves.
 * Meanwhile they are MARKED.
 */
void sched__add_newcomer(struct sched_link_ **newcomers, struct sched_node *node);
void sched__put_in_newcomers(struct sched_link_ *newcomers);

/* Cancels a pending node.  If it pauses its owner, the caller must end that pause. */
void sched__make_idle(struct sched_node *node);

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
