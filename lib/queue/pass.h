/* Running what is due. */
#ifndef SCHED_PASS_H
#define SCHED_PASS_H

#include "queue/node.h"

#include <gamesched/dispatch.h>
#include <limits.h>

/* A count of runs as a call returns it, where a long may be only 32 bits. */
static inline long result_of(int64_t ran)
{
	return (long)min_of(ran, LONG_MAX);
}

/* Whether a pass would find a link due in one of a root's lanes. */
static HOT_INLINE bool is_due(const struct sched_link_ *link, int64_t reached)
{
	if (!link || link->end > reached)
		return false;
	keep_loaded(reached); /* or the compiler makes the rare test first */
	if (likely(reached != SCHED_NEVER))
		return true;
	keep_loaded(link); /* or it makes both tests, to save a branch */
	return link->end != SCHED_NEVER;
}

/* Whether anything waits under a root.  Most of a loop's have nothing, most of the time. */
static HOT_INLINE bool has_any(const struct sched_queue *root)
{
	return (uintptr_t)root->order[TIMED].first | (uintptr_t)root->order[TICKS].first |
	       (uintptr_t)root->as.nest[TIMED].children.first |
	       (uintptr_t)root->as.nest[TICKS].children.first;
}

/* One pass over the two roots of a phase, or the rest of a broken one, at the times they hold. */
long sched__pass(struct sched_queue *real, struct sched_queue *game);

/* The next node of such a pass, which it begins unless one is open, or NULL when that has ended. */
struct sched_node *sched__take(struct sched_queue *real, struct sched_queue *game,
			       enum taking taking, uint8_t *fetched);

/* Begins such a pass, whose nodes dispatch->next_node() then gives.  Returns true. */
bool sched__dispatch_pass(struct sched_queue *real, struct sched_queue *game,
			  struct sched_dispatch_ *dispatch);

/* Ends the pass that a take has left open, if any.  One that has been recovered stays broken. */
void sched__end_taking(struct sched_runner_ *runner);

/* Ends a pass, or gives up a broken one. */
void sched__end_pass(struct sched_runner_ *runner);

/* Closes what a failed callback has left open.  Returns whether a walk has nodes to resume. */
bool sched__recover(struct sched_runner_ *runner);

/* Asks the owner and calls back, outside the order of a pass.  Returns whether the node ran. */
bool sched__run_now(struct sched_runner_ *runner, struct sched_node *node);

/* The same up to the callback.  If the node is to run, sched_dispatch_done_() must follow. */
bool sched__dispatch_now(struct sched_runner_ *runner, struct sched_node *node);

#endif
