/*
 * A node's life.
 *
 *	          enlist               put_in
 *	idle  ------------>  loose  ----------->  TIMED, TICKS, PAUSED or HELD
 *	      <------------         <-----------
 *	          delist              take_out
 *
 * A node is loose only inside a call: counted and on its owner's list, but in no order.  link.end
 * is a time (TIMED, HELD), a count of passes (TICKS), or what remains of either (PAUSED).
 */
#ifndef SCHED_NODE_H
#define SCHED_NODE_H

#include "intake.h"
#include "nest.h"

#include <gamesched/owner.h>
#include <gamesched/trace.h>

/* link.flags.  Arming keeps only the policy. */
enum {
	IN_FIXED = SCHED_FIXED, /* kept here, since an idle node's queue may be gone */
	BY_TICKS = 2,
	REPEATS = 4, /* period and runs mean nothing without it */
	OWN_PAUSE = 8,
	HAS_RUN = 16,
	POLICY_SHIFT = 5,
	POLICY = 3 << POLICY_SHIFT,
};

enum { CHAIN_LIMIT = 100 };

static inline struct sched_node *node_of(const struct sched_link_ *link)
{
	return outer(link, struct sched_node, link);
}

static inline bool is_pending(const struct sched_node *node)
{
	return node && node->link.self == sched_tag_(node);
}

static inline bool is_copy(const struct sched_node *node)
{
	return node->link.self && node->link.self != sched_tag_(node);
}

/* The error for a node that no call may change. */
static inline int node_error(const struct sched_node *node)
{
	if (!node)
		return -EINVAL;
	return is_copy(node) ? -EFAULT : 0;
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

static inline bool owner_holds(const struct sched_node *node)
{
	return node->owner && node->owner->pauses;
}

static inline bool wants_pause(const struct sched_node *node)
{
	return (node->link.flags & OWN_PAUSE) || owner_holds(node);
}

static inline struct sched_order_ *order_of(const struct sched_node *node)
{
	if (unlikely(node->link.place == HELD))
		return &runner_of(node->queue)->held;
	return &node->queue->order[node->link.place];
}

static inline void trace(const struct sched_runner_ *runner, enum sched_event event,
			 const struct sched_node *node)
{
	if (unlikely(runner->tracer))
		runner->tracer->event(runner->tracer, event, node);
}

static inline void join_owner(struct sched_node *node)
{
	struct sched_owner *owner = node->owner;

	if (!owner)
		return;
	node->owner_next = owner->first;
	node->owner_prev = &owner->first;
	if (owner->first)
		owner->first->owner_prev = &node->owner_next;
	owner->first = node;
}

static inline void leave_owner(const struct sched_node *node)
{
	if (!node->owner)
		return;
	*node->owner_prev = node->owner_next;
	if (node->owner_next)
		node->owner_next->owner_prev = node->owner_prev;
}

static HOT_INLINE void enlist(struct sched_node *node, struct sched_queue *queue)
{
	struct sched_runner_ *runner = runner_of(queue);

	node->queue = queue;
	node->link.self = sched_tag_(node);
	queue->count++;
	if (unlikely(++runner->pending > runner->peak))
		runner->peak = runner->pending;
	join_owner(node);
}

static HOT_INLINE void delist(struct sched_node *node)
{
	struct sched_queue *queue = node->queue;

	node->link.self = 0;
	queue->count--;
	runner_of(queue)->pending--;
	leave_owner(node);
}

/* Puts a loose node in a place, by the end and seq that it has. */
void sched__put_in(struct sched_node *node, enum place place);

void sched__put_in_newest(struct sched_node *node, struct sched_queue *queue);

/* Faster, for a TIMED node that was just given a new seq. */
static HOT_INLINE void put_in_newest(struct sched_node *node, struct sched_queue *queue)
{
	if (queue->parent || queue->count >= BATCH_FROM || queue->intake.ring[BATCH])
		sched__put_in_newest(node, queue);
	else
		sched__order_insert_newest(&queue->order[TIMED], &node->link, SMALL_SLACK);
}

void sched__take_out(struct sched_node *node);

/* A follower is never first, so nothing but its two neighbours needs to know that it has gone. */
static HOT_INLINE void take_out(struct sched_node *node)
{
	if (node->link.gap == FOLLOWER)
		ring_remove(&node->link);
	else
		sched__take_out(node);
}

/* Starts the wait of a loose node, or pauses it with the whole wait to come. */
void sched__start_wait(struct sched_node *node, int64_t wait);

/* What is left of a pending node's wait, in time or in passes. */
int64_t sched__wait_left(const struct sched_node *node);

/* Pauses or resumes a pending node, if its own flag or its owner asks for a change. */
void sched__settle_pause(struct sched_node *node);

/* The error for arming on a runner that is disabled or at its limit. */
int sched__refuse(struct sched_runner_ *runner);

#endif
