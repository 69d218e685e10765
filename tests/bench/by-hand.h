/*
 * A timer queue as one would write it on a container.  The includer defines `timer` with the fields
 * end, period and fn, and the operations on the container.  A timer goes behind its equals.
 */
#ifndef BENCH_BY_HAND_H
#define BENCH_BY_HAND_H

#include "play.h"

static timer *set_due(sched_time now); /* the first timer, if it is due */
static void set_insert(timer *node, sched_time end);
static void set_move(timer *node, sched_time end);
static void set_erase(timer *node);

static void queue_tick(sched_time elapsed)
{
	(void)elapsed;
	for (timer *node; (node = set_due(run.now));) {
		if (node->period)
			set_move(node, node->end + node->period);
		else
			set_erase(node);
		node->fn(node);
	}
}

static void timer_init(timer *node)
{
	node->period = 0;
	node->fn = expired;
}

static void timer_start(timer *node, sched_time delay)
{
	set_insert(node, run.now + delay);
}

static void timer_restart(timer *node, sched_time delay)
{
	set_move(node, run.now + delay);
}

static void timer_repeat(timer *node, sched_time first, sched_time period)
{
	node->period = period;
	timer_start(node, first);
}

static void timer_stop(timer *node)
{
	set_erase(node);
}

#endif
