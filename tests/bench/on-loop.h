/* gamesched, through a loop's game clock. */
#ifndef BENCH_ON_LOOP_H
#define BENCH_ON_LOOP_H

#include <gamesched.h>

static struct sched_loop loop;
#define QUEUE (&loop.game.update)
#include "on-nodes.h"

static void queue_open(void)
{
	sched_loop_init(&loop);
	sched_loop_set_frame_cap(&loop, SCHED_NEVER);
	/* A unit finer than flicks must not multiply the fixed steps. */
	if (run.plan.second > SCHED_SECOND)
		sched_loop_set_step(&loop, run.plan.second / 60);
}

static void queue_close(void)
{
	sched_loop_fini(&loop);
}

static void queue_tick(sched_time elapsed)
{
	sched_loop_frame(&loop, elapsed);
}

static sched_time queue_next(void)
{
	return sched_loop_timeout(&loop);
}

#endif
