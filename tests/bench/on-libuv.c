/* libuv: a binary heap of pointers, keyed by time and sequence. */
#define _POSIX_C_SOURCE 200809L
#include <uv.h>

typedef uv_timer_t timer;
#include "play.h"

static uv_loop_t loop;

static void queue_open(void)
{
	virtual_ns = 0;
	if (uv_loop_init(&loop) || uv_now(&loop))
		die("libuv is not on the virtual clock");
}

static void queue_close(void)
{
	for (uint32_t i = 0; i < run.plan.is.pending; i++)
		uv_close((uv_handle_t *)&run.objects[i].node, NULL);
	uv_run(&loop, UV_RUN_NOWAIT);
	uv_loop_close(&loop);
}

static void queue_tick(sched_time elapsed)
{
	(void)elapsed;
	virtual_ns = run.now * 1000000;
	uv_run(&loop, UV_RUN_NOWAIT);
}

static sched_time queue_next(void)
{
	return run.now + uv_backend_timeout(&loop);
}

static void timer_init(timer *node)
{
	uv_timer_init(&loop, node);
}

static void timer_repeat(timer *node, sched_time first, sched_time period)
{
	uv_timer_start(node, expired, (uint64_t)first, (uint64_t)period);
}

static void timer_start(timer *node, sched_time delay)
{
	timer_repeat(node, delay, 0);
}

static void timer_restart(timer *node, sched_time delay)
{
	timer_start(node, delay);
}

static void timer_stop(timer *node)
{
	uv_timer_stop(node);
}

/* It counts in milliseconds, and its repeats drift. */
static bool can_play(const struct workload *workload)
{
	return workload->unit == MILLISECONDS && workload->repeat == BY_CALLBACK;
}

const struct contender on_libuv = { "libuv", true, true, can_play, open_run, play, close_run };
