/*
 * A timer queue as one would write it on a sorted container.  The includer defines `timer` with
 * the fields end, period and pending, and the three operations on the container.
 */
#ifndef BENCH_BY_HAND_H
#define BENCH_BY_HAND_H

#include "workload.h"

static timer *set_first(void);
static void set_insert(timer *node); /* behind those with the same end */
static void set_erase(timer *node);

static void queue_open(void)
{
	if (set_first())
		die("a container was not left empty");
}

static void queue_close(void)
{
	queue_open();
}

static void queue_tick(sched_time to)
{
	for (timer *node; (node = set_first()) && node->end <= to;) {
		set_erase(node);
		node->pending = node->period;
		if (node->period) {
			node->end += node->period;
			set_insert(node);
		}
		fired(object_of(node));
	}
}

static void timer_init(struct object *object)
{
	object->node.period = 0;
	object->node.pending = false;
}

static void timer_start(struct object *object, sched_time delay)
{
	object->node.end = run.now + delay;
	object->node.pending = true;
	set_insert(&object->node);
}

static void timer_stop(struct object *object)
{
	if (object->node.pending)
		set_erase(&object->node);
	object->node.pending = false;
}

static void timer_restart(struct object *object, sched_time delay)
{
	timer_stop(object);
	timer_start(object, delay);
}

static void timer_repeat(struct object *object, sched_time period)
{
	object->node.period = period;
	timer_start(object, period);
}

#endif
