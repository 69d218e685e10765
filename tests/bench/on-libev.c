/* libev: a 4-ary heap in an array that it allocates.  Equal end times run in no set order. */
#include <ev.h>

typedef ev_timer timer;
#include "workload.h"

static struct ev_loop *loop;

static void expired(struct ev_loop *on, ev_timer *node, int events)
{
	(void)on;
	(void)events;
	fired(object_of(node));
}

static ev_tstamp seconds(sched_time t)
{
	return (ev_tstamp)t * (1.0 / SCHED_SECOND);
}

/* libev runs a timer only once its time is past.  This makes it run in the same frame as ours. */
static ev_tstamp just_under(sched_time delay)
{
	return seconds(delay) - 1e-7;
}

static void queue_open(void)
{
	virtual_now = 0;
	loop = ev_loop_new(EVBACKEND_EPOLL);
	if (!loop)
		die("libev has no epoll");
}

static void queue_close(void)
{
	ev_loop_destroy(loop);
}

static void queue_tick(sched_time to)
{
	virtual_now = to;
	ev_run(loop, EVRUN_NOWAIT);
}

static void timer_init(struct object *object)
{
	object->node = (ev_timer){ .cb = expired };
}

static void timer_start(struct object *object, sched_time delay)
{
	ev_timer_set(&object->node, just_under(delay), 0);
	ev_timer_start(loop, &object->node);
}

static void timer_restart(struct object *object, sched_time delay)
{
	object->node.repeat = just_under(delay);
	ev_timer_again(loop, &object->node);
	object->node.repeat = 0;
}

static void timer_repeat(struct object *object, sched_time period)
{
	ev_timer_set(&object->node, just_under(period), seconds(period));
	ev_timer_start(loop, &object->node);
}

static void timer_stop(struct object *object)
{
	ev_timer_stop(loop, &object->node);
}

const struct contender on_libev = { "libev", false, true, open_run, play, close_run };
