/* Pending nodes, in the order in which they will run.  See sched_queue_init(3). */
#ifndef GAMESCHED_QUEUE_H
#define GAMESCHED_QUEUE_H

#include <gamesched/node.h>

SCHED_BEGIN_

#define SCHED_CHAIN_DEFAULT   100
#define SCHED_CHAIN_MAX	      16383
#define SCHED_CHAIN_UNLIMITED SIZE_MAX

/* Room in which a crowded queue sorts less.  See sched_queue_set_calendar(3).  All is private. */
struct sched_calendar {
	uint32_t taken;	     /* a bit for each rung */
	uint32_t count;	     /* of those bits */
	uint32_t unfinished; /* a bit for each rung with a backlog */
	bool is_crowded;     /* when last asked, its links were too many for the cache */
	struct sched_rung_ rung[32];
};

/* A queue stands alone and is ticked by hand, or is part of a clock.  All fields are private. */
struct sched_queue {
	union {
		sched_time now;		     /* of the last pass, if it has no parent */
		uint64_t attached_at;	     /* in a nested Update queue: above its root's oldest */
		struct sched_bucket_ bucket; /* in a nested fixed queue */
	};
	sched_time seen;		 /* the latest time that a pass or the source gave */
	struct sched_calendar *calendar; /* or NULL */
	struct sched_runner_ *runner;	 /* the loop's; a standalone queue's own, once it is used */
	uint8_t kind, phase;
	bool is_real_time; /* it is the real clock's, or under that */
	uint8_t motion;	   /* for a clock's Update queue: whether that clock runs */
	union {
		uint32_t address_tag; /* under a parent, a tag as in a pending node */
		uint32_t restored; /* otherwise, a mark of the count of armings that was loaded */
	};
	SCHED_GROUP_ struct {
		struct sched_queue *parent;
		int64_t ticks; /* passes so far; under a parent that it follows, the difference */
		uint32_t count;
		uint32_t clears; /* by which a running script can tell that it was cancelled */
		struct sched_order_ order[3]; /* by time, by ticks, paused */
		union sched_role_ as;
	};
};

/* clang-format off */
#define SCHED_QUEUE_INIT_(start, calendar, runner, kind, phase, real)                              \
	{ { (start) }, (start), (calendar), (runner), (uint8_t)(kind), (phase), (real), 0, { 0 },  \
	  SCHED_ZERO_ }
/* clang-format on */
#define SCHED_QUEUE_INIT(start)                                                                    \
	SCHED_QUEUE_INIT_(SCHED_FLICKS_(start), SCHED_NULL_, SCHED_NULL_,                          \
			  (sched_time)(start) == SCHED_BAD_TIME ? SCHED_UNUSABLE_ : SCHED_ALONE_,  \
			  SCHED_UPDATE, 0)

SCHED_API_ void sched_queue_init(struct sched_queue *queue, sched_time start);
SCHED_API_ long sched_queue_tick(struct sched_queue *queue, sched_time now);
SCHED_API_ int sched_queue_take(struct sched_queue *queue, sched_time now,
				struct sched_node **node);
SCHED_API_ int sched_queue_stop(struct sched_queue *queue);
SCHED_API_ int sched_queue_recover(struct sched_queue *queue);
SCHED_API_ size_t sched_queue_clear(struct sched_queue *queue);
SCHED_API_ size_t sched_queue_count(const struct sched_queue *queue);
SCHED_API_ sched_time sched_queue_now(const struct sched_queue *queue);
SCHED_API_ sched_time sched_queue_next(struct sched_queue *queue);

SCHED_API_ int sched_queue_set_calendar(struct sched_queue *queue, struct sched_calendar *calendar);
SCHED_API_ int sched_queue_set_source(struct sched_queue *queue, struct sched_source *source);
SCHED_API_ int sched_queue_set_budget(struct sched_queue *queue, size_t runs_per_tick);
SCHED_API_ size_t sched_queue_budget(const struct sched_queue *queue);
SCHED_API_ int sched_queue_set_chain_limit(struct sched_queue *queue, size_t runs);
SCHED_API_ size_t sched_queue_chain_limit(const struct sched_queue *queue);

SCHED_API_ int sched_queue_walk(struct sched_queue *queue, sched_visit_fn *visit, void *context);
SCHED_API_ size_t sched_queue_cancel_range(struct sched_queue *queue, const void *start,
					   size_t size);
SCHED_API_ bool sched_queue_uses_range(struct sched_queue *queue, const void *start, size_t size);

SCHED_END_

#endif
