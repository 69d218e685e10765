/* Pending nodes, in the order in which they will run.  See sched_queue_init(3). */
#ifndef GAMESCHED_QUEUE_H
#define GAMESCHED_QUEUE_H

#include <gamesched/node.h>

SCHED_BEGIN_

/* A queue stands alone and is ticked by hand, or is part of a clock.  All fields are private. */
struct sched_queue {
	sched_time now;		      /* of the last tick; unused under a parent */
	struct sched_runner_ *runner; /* the loop's, or NULL for its own */
	struct sched_pace_ *pace;     /* the clock's, or NULL when standalone */
	struct sched_queue *parent;
	struct sched_source *source;
	sched_time seen; /* the latest time that a tick or the source gave */
	int64_t ticks;	 /* passes so far; under a parent that it follows, the difference */
	size_t count;
	uint8_t phase;
	uint8_t root;		      /* 1 for the real clock's queues */
	bool ready;		      /* not if zero-filled, detached, or started at a bad time */
	struct sched_order_ order[3]; /* by time, by ticks, paused */
	struct sched_intake_ intake;
	union sched_role_ as;
};

/* clang-format off */
#define SCHED_QUEUE_INIT_(start, runner, pace, phase, root)                                        \
	{ (start), (runner), (pace), SCHED_NULL_, SCHED_NULL_, (start), 0, 0, (phase), (root),     \
	  (start) != SCHED_BAD_TIME, { SCHED_PAIR_, SCHED_PAIR_, SCHED_PAIR_ },                    \
	  { SCHED_PAIR_, 0, 0, 0, 0 }, { { 0 } } }
/* clang-format on */
#define SCHED_QUEUE_INIT(start) SCHED_QUEUE_INIT_(start, SCHED_NULL_, SCHED_NULL_, SCHED_UPDATE, 0)

/*
 * Visits a node in a walk; anything but 0 ends the walk and is its result.  It may cancel, and
 * then free, the node that it was given.  It must not arm, cancel, pause or move any other.
 */
typedef int sched_visit_fn(struct sched_node *node, void *context);

SCHED_API_ void sched_queue_init(struct sched_queue *queue, sched_time start);
SCHED_API_ long sched_queue_tick(struct sched_queue *queue, sched_time now);
SCHED_API_ size_t sched_queue_clear(struct sched_queue *queue);
SCHED_API_ size_t sched_queue_count(const struct sched_queue *queue);
SCHED_API_ sched_time sched_queue_now(const struct sched_queue *queue);
SCHED_API_ sched_time sched_queue_next(struct sched_queue *queue);
SCHED_API_ int sched_queue_set_source(struct sched_queue *queue, struct sched_source *source);
SCHED_API_ int sched_queue_set_budget(struct sched_queue *queue, size_t runs_per_tick);

SCHED_API_ int sched_queue_walk(struct sched_queue *queue, sched_visit_fn *visit, void *context);
SCHED_API_ size_t sched_queue_cancel_range(struct sched_queue *queue, const void *start,
					   size_t size);
SCHED_API_ bool sched_queue_uses_range(struct sched_queue *queue, const void *start, size_t size);

SCHED_END_

#endif
