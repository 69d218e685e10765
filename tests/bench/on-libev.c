/* libev: a 4-ary heap in an array that it allocates.  Equal end times run in no set order. */
#include <ev.h>

typedef ev_timer timer;
#include "play.h"

static struct ev_loop *loop;
static double unit; /* in seconds */

static void callback(struct ev_loop *on, ev_timer *node, int events)
{
	(void)on;
	(void)events;
	expired(node);
}

/* libev runs a timer only once its time is past.  This makes it run in the same frame as ours. */
static ev_tstamp just_under(sched_time delay)
{
	return (ev_tstamp)delay * unit - 1e-8;
}

static void queue_open(void)
{
	virtual_ns = 0;
	unit = 1 / (double)run.plan.second;
	loop = ev_loop_new(EVBACKEND_EPOLL);
	if (!loop)
		die("libev has no epoll");
}

static void queue_close(void)
{
	ev_loop_destroy(loop);
}

static void queue_tick(sched_time elapsed)
{
	(void)elapsed;
	virtual_ns = (int64_t)((double)run.now * unit * 1e9);
	ev_run(loop, EVRUN_NOWAIT);
}

/* libev has no call for this, and is excused. */
static sched_time queue_next(void)
{
	return 0;
}

static void timer_init(timer *node)
{
	*node = (ev_timer){ .cb = callback };
}

static void timer_start(timer *node, sched_time delay)
{
	ev_timer_set(node, just_under(delay), 0);
	ev_timer_start(loop, node);
}

static void timer_restart(timer *node, sched_time delay)
{
	node->repeat = just_under(delay);
	ev_timer_again(loop, node);
	node->repeat = 0;
}

static void timer_repeat(timer *node, sched_time first, sched_time period)
{
	ev_timer_set(node, just_under(first), (ev_tstamp)period * unit);
	ev_timer_start(loop, node);
}

static void timer_stop(timer *node)
{
	ev_timer_stop(loop, node);
}

const struct contender on_libev = { "libev", false, false, NULL, open_run, play, close_run };
