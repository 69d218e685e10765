/*
 * A runner holds what a pass needs: that of a standalone queue, or of one phase of a loop.
 *
 *	           a pass begins           sched_queue_stop
 *	RESTING  --------------->  RUNNING  ------------>  STOPPING
 *	         <---------------   |   ^
 *	            it ends         |   | the next tick or frame
 *	                    recover v   |
 *	                            BROKEN   <-- a load of what was saved in a pass
 */
#ifndef SCHED_RUNNER_H
#define SCHED_RUNNER_H

#include "base/base.h"

#include <gamesched/trace.h>

enum runner_state { RESTING, BROKEN, RUNNING, STOPPING };

/*
 * From one take to the next, the pass is open: it is RUNNING, but the library is not on the stack.
 * TAKING_OWN is the pass that the caller asked for, and TAKING_BROKEN an earlier, broken one that
 * must be finished first.
 */
enum taking { NOT_TAKING, TAKING_OWN, TAKING_BROKEN };

/* After a load, that is.  A callback that saves does not go on, but a caller that takes does. */
static inline bool has_pass_to_finish(const struct sched_runner_ *runner)
{
	return runner->taking || (runner->state != RESTING && runner->state != STOPPING);
}

/* Stands in runner->due while the running node is one that waited for ticks. */
#define NOT_TIMED SCHED_BAD_TIME

/* How deep immediate runs may nest. */
enum { IMMEDIATE_LIMIT = 100 };

static inline bool is_in_loop(const struct sched_queue *queue)
{
	return queue->kind == SCHED_ROOT_ || queue->kind == SCHED_NESTED_;
}

static inline struct sched_runner_ *runner_of(const struct sched_queue *queue)
{
	return is_in_loop(queue) ? queue->runner : writable(&queue->as.own);
}

/*
 * A standalone queue may move while it is empty, and its static initialiser cannot know where it
 * is.  So it points at its own runner before each use, and a copy with nodes points at another.
 */
static HOT_INLINE bool is_at_home(const struct sched_queue *queue)
{
	return queue->runner == &queue->as.own;
}

static inline void make_home(struct sched_queue *queue)
{
	queue->runner = runner_of(queue);
}

/* Whether a queue is ticked by hand.  A clock's queues take their settings from the loop. */
static inline bool stands_alone(const struct sched_queue *queue)
{
	return queue && queue->kind == SCHED_ALONE_;
}

static inline bool is_busy(const struct sched_runner_ *runner)
{
	return runner->state >= RUNNING;
}

/* Not 0 if a pass is under way, open or broken. */
static inline unsigned is_unsettled(const struct sched_runner_ *runner)
{
	return runner->state | runner->taking;
}

/* Whether a pass is under way that cannot be ended from here. */
static inline bool is_calling_back(const struct sched_runner_ *runner)
{
	return is_busy(runner) && !runner->taking;
}

/* To be called after a change to any of these settings.  One flag then stands for several. */
static inline void update_needs_checks(struct sched_runner_ *runner, size_t limit)
{
	runner->needs_checks = runner->disabled || runner->tracer || runner->source || limit;
	runner->has_watchers =
		runner->disabled || runner->tracer || runner->budget || runner->root.overrun;
}

/* The depth at which a chain is cut.  No limit is SCHED_CHAIN_MAX + 1, which no depth reaches. */
static inline unsigned chain_limit(const struct sched_runner_ *runner)
{
	return (unsigned)(SCHED_CHAIN_DEFAULT + runner->chain_extra);
}

static inline size_t get_chain_limit(const struct sched_runner_ *runner)
{
	return chain_limit(runner) > SCHED_CHAIN_MAX ? SCHED_CHAIN_UNLIMITED : chain_limit(runner);
}

static inline int set_chain_limit(struct sched_runner_ *runner, size_t runs)
{
	if (runs == SCHED_CHAIN_UNLIMITED)
		runs = SCHED_CHAIN_MAX + 1;
	else if (runs > SCHED_CHAIN_MAX)
		return -ERANGE;
	runner->chain_extra = (int16_t)((int)runs - SCHED_CHAIN_DEFAULT);
	return 0;
}

/* The error for arming on a runner that is disabled or at its limit. */
static inline int refuse(struct sched_runner_ *runner)
{
	runner->refusals++;
	return runner->disabled ? -EPERM : -ENOSPC;
}

static inline void trace(const struct sched_runner_ *runner, enum sched_event event,
			 const struct sched_node *node)
{
	if (unlikely(runner->tracer))
		runner->tracer->event(runner->tracer, event, node);
}

#endif
