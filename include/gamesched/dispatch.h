/*
 * Private: a frame, a tick or an immediate run, taken apart so that the C++ header can make the
 * callbacks itself.  An exception from one then crosses no C frame.
 *
 *	if (sched_dispatch_frame_(loop, elapsed, &dispatch) > 0)
 *		while (dispatch.next_pass(&dispatch))
 *			while ((node = dispatch.next_node(&dispatch)))
 *				call the node back;
 *
 * That is exactly sched_loop_frame().  Unlike after a public take, the library counts as calling
 * back, so the caller must go on to the end, or recover.
 */
#ifndef GAMESCHED_DISPATCH_H
#define GAMESCHED_DISPATCH_H

#include <gamesched/loop.h>

SCHED_BEGIN_

/* What the call would have kept on its stack.  The library fills it in. */
struct sched_dispatch_ {
	bool (*next_pass)(struct sched_dispatch_ *dispatch);
	struct sched_node *(*next_node)(struct sched_dispatch_ *dispatch);
	/* Runs and counts all the nodes of the pass.  NULL unless built with -fexceptions. */
	int64_t (*run_nodes)(struct sched_dispatch_ *dispatch);
	struct sched_loop *loop;
	/* The roots of the pass.  A standalone queue is the second. */
	struct sched_queue *real, *game;
	struct sched_runner_ *runner;
	size_t fetched;
	sched_time now;		/* that a tick is to move on to */
	unsigned call, stage;	/* what was asked for, and how far it has come */
	enum sched_phase phase; /* of the pass */
	bool outer_run; /* no node has been given, and a traced run around the pass is open */
};

/* These return the public call's error, or 0 if that is all, or 1 if passes may follow. */
SCHED_API_ int sched_dispatch_frame_(struct sched_loop *loop, sched_time elapsed,
				     struct sched_dispatch_ *dispatch);
SCHED_API_ int sched_dispatch_run_(struct sched_loop *loop, enum sched_phase phase,
				   struct sched_dispatch_ *dispatch);
SCHED_API_ int sched_dispatch_single_step_(struct sched_loop *loop,
					   struct sched_dispatch_ *dispatch);
SCHED_API_ int sched_dispatch_tick_(struct sched_queue *queue, sched_time now,
				    struct sched_dispatch_ *dispatch);

/*
 * sched_node_run() up to the callback.  After 1, call the node back and then, however that ends,
 * give the runner to sched_dispatch_done_().
 */
SCHED_API_ int sched_dispatch_node_(struct sched_node *node, struct sched_runner_ **runner);
SCHED_API_ void sched_dispatch_done_(struct sched_runner_ *runner);

/* The error of sched_node_cooldown(), or else whether that would run the node first. */
SCHED_API_ int sched_node_cooldown_due_(struct sched_node *node, struct sched_queue *queue,
					sched_time delay);

SCHED_END_

#endif
