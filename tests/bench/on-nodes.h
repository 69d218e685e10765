/* gamesched's timers.  The includer defines QUEUE, on which they are armed. */
#ifndef BENCH_ON_NODES_H
#define BENCH_ON_NODES_H

#include <gamesched.h>

typedef struct sched_node timer;
#include "play.h"

static void timer_init(timer *node)
{
	sched_node_init(node, expired);
}

static void timer_start(timer *node, sched_time delay)
{
	sched_node_after(node, QUEUE, delay);
}

static void timer_restart(timer *node, sched_time delay)
{
	timer_start(node, delay);
}

static void timer_repeat(timer *node, sched_time first, sched_time period)
{
	if (run.plan.is.repeat == EACH_TICK)
		sched_node_each_tick(node, QUEUE);
	else
		sched_node_every(node, QUEUE, first, period);
}

static void timer_stop(timer *node)
{
	sched_node_cancel(node);
}

#endif
