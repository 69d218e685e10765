/*
 * Queues under queues.
 *
 * A queue waits in two lanes: for a time, and for a count of passes.  In each lane a nested queue
 * offers its parent one proxy, keyed by when its first node falls due there and by that node's
 * priority and seq.  So the root sees the next node of the whole tree in O(1), however many queues
 * are idle.
 *
 * Invariant: the proxies are exact between calls.  Whatever changes the head of a lane, or how a
 * queue's time follows from its parent's, calls sched__nest_refresh().
 *
 * Each standalone queue, and each root in each phase, has one arming order.  Tick nodes merge by
 * the pass in which they are due.  The nodes of one queue keep the order of their own ends, even
 * when several fall within one flick of the root.
 */
#ifndef SCHED_NEST_H
#define SCHED_NEST_H

#include "order/cursor.h"
#include "queue/pace.h"
#include "queue/runner.h"

#include <gamesched/loop.h>

/* Where a node is.  The first two are the lanes, and the first three index queue->order. */
enum place { TIMED, TICKS, PAUSED, ASIDE };

/* In link.address_tag of a proxy that is in its parent's order.  No node's tag is even. */
enum { PROXY = 2 };

static inline struct sched_clock *clock_with(const struct sched_queue *queue, unsigned phase)
{
	return phase == SCHED_FIXED ? outer(queue, struct sched_clock, fixed)
				    : outer(queue, struct sched_clock, update);
}

/* NULL for a queue that is not part of a clock. */
static inline struct sched_clock *clock_of(const struct sched_queue *queue)
{
	return queue->kind < SCHED_ROOT_ ? NULL : clock_with(queue, queue->phase);
}

static inline struct sched_pace_ *pace_of(const struct sched_queue *queue)
{
	return &clock_with(queue, queue->phase)->pace;
}

static inline bool is_copied_queue(const struct sched_queue *queue)
{
	if (queue->kind == SCHED_ALONE_)
		return queue->count && !is_at_home(queue);
	return queue->parent && queue->address_tag != sched_tag_(queue);
}

/* For a queue of the real clock, or under it. */
static inline struct sched_root_ *real_root_of(const struct sched_queue *queue)
{
	return &clock_with(queue, queue->phase)->loop->real_root[queue->phase];
}

static HOT_INLINE struct sched_root_ *root_with(const struct sched_queue *queue,
						struct sched_runner_ *runner)
{
	return unlikely(queue->is_real_time) ? real_root_of(queue) : &runner->root;
}

static inline struct sched_root_ *root_of(const struct sched_queue *queue)
{
	return root_with(queue, runner_of(queue));
}

/* Whether a queue's clock runs: see motion.h. */
enum motion { UNWATCHED, MOVING, STANDING };

/* The count of armings that a record has. */
static inline uint64_t armings_of(const struct sched_root_ *root)
{
	return root->seq - root->oldest;
}

/*
 * Gives a root that has no nodes a count of armings.  Its seqs go on from where they were, so that
 * a load can tell the bytes of a node from before this call, if the program copies those back.
 * Each call uses up a whole count, so they go round in a circle of 2^54.
 */
static inline void renew_root(struct sched_root_ *root, uint64_t armings)
{
	root->oldest = (root->seq + 1) % (SEQ_LIMIT / 4);
	root->seq = root->oldest + armings;
}

static inline struct sched_node *node_of(const struct sched_link_ *link)
{
	return outer(link, struct sched_node, link);
}

static inline struct sched_queue *proxy_queue(const struct sched_link_ *proxy, enum place lane)
{
	return outer(outer(proxy, struct sched_nest_, proxy) - lane, struct sched_queue, as.nest);
}

/* The first link in a lane of a loop's queue: a node of its own, or a proxy. */
static HOT_INLINE struct sched_link_ *nest_head(const struct sched_queue *queue, enum place lane)
{
	return earlier_link(queue->order[lane].first, queue->as.nest[lane].children.first);
}

static inline int64_t nest_first_end(const struct sched_queue *queue, enum place lane)
{
	return min_of(order_first_end(&queue->order[lane]),
		      order_first_end(&queue->as.nest[lane].children));
}

/* Which time of the root to start from. */
enum moment {
	AT_PASS, /* that of the last pass */
	AT_SEEN, /* the latest that is known */
	AT_LIVE, /* the same, after asking the source */
};

sched_time sched__nest_time(const struct sched_queue *queue, enum moment moment);

/* The same with no call for a root or a clock just under one.  It cannot be AT_LIVE. */
static HOT_INLINE sched_time known_time(const struct sched_queue *queue, enum moment moment)
{
	const struct sched_queue *parent = queue->parent;

	ASSERT(moment != AT_LIVE);
	if (!parent)
		return moment == AT_PASS ? queue->now : queue->seen;
	if (unlikely(parent->parent))
		return sched__nest_time(queue, moment);
	return pace_time(pace_of(queue), moment == AT_PASS ? parent->now : parent->seen);
}

static HOT_INLINE sched_time seen_on(const struct sched_queue *queue)
{
	return known_time(queue, AT_SEEN);
}

/* The time that a delay counts from. */
static inline sched_time queue_time(const struct sched_queue *queue)
{
	return queue->parent || runner_of(queue)->source ? sched__nest_time(queue, AT_LIVE)
							 : queue->seen;
}

/* sched__nest_time() for a pending node's queue, with no call for a root that has no source. */
static HOT_INLINE sched_time time_at(const struct sched_queue *queue, enum moment moment)
{
	ASSERT(moment != AT_PASS);
	if (likely(!queue->parent && (moment == AT_SEEN || !queue->runner->source)))
		return queue->seen;
	return sched__nest_time(queue, moment);
}

/* How many passes a queue has had, and a way to keep that across a change of pace or parent. */
int64_t sched__nest_ticks(const struct sched_queue *queue);
void sched__nest_set_ticks(struct sched_queue *queue, int64_t ticks);

/* The end that a nested queue's proxy has if head is its first link: never means no proxy. */
int64_t sched__nest_key(const struct sched_queue *queue, enum place lane,
			const struct sched_link_ *head);

/* Files a queue's proxy anew, and those above it while a parent's head may have changed. */
void sched__nest_refresh(struct sched_queue *queue, enum place lane);

/* Takes a nested queue's proxies out of its parent. */
void sched__nest_withdraw(struct sched_queue *queue);

#endif
