/* libuv: a binary heap of pointers, keyed by time and sequence. */
#define _POSIX_C_SOURCE 200809L
#include <uv.h>

typedef uv_timer_t timer;
#include "workload.h"

static uv_loop_t loop;

static void expired(uv_timer_t *node)
{
	fired(object_of(node));
}

static void queue_open(void)
{
	virtual_now = 0;
	if (uv_loop_init(&loop) || uv_now(&loop))
		die("libuv is not on the virtual clock");
}

static void queue_close(void)
{
	for (uint32_t i = 0; i < run.count; i++)
		uv_close((uv_handle_t *)&run.objects[i].node, NULL);
	uv_run(&loop, UV_RUN_NOWAIT);
	uv_loop_close(&loop);
}

static void queue_tick(sched_time to)
{
	virtual_now = to;
	uv_run(&loop, UV_RUN_NOWAIT);
}

static void timer_init(struct object *object)
{
	uv_timer_init(&loop, &object->node);
}

static void timer_start(struct object *object, sched_time delay)
{
	uv_timer_start(&object->node, expired, (uint64_t)delay / SCHED_MS, 0);
}

static void timer_restart(struct object *object, sched_time delay)
{
	timer_start(object, delay);
}

static void timer_repeat(struct object *object, sched_time period)
{
	uint64_t ms = (uint64_t)period / SCHED_MS;

	uv_timer_start(&object->node, expired, ms, ms);
}

static void timer_stop(struct object *object)
{
	uv_timer_stop(&object->node);
}

const struct contender on_libuv = { "libuv", true, true, open_run, play, close_run };
