/* gamesched, as a standalone queue.  The includer defines queue_open(). */
#ifndef BENCH_ON_QUEUE_H
#define BENCH_ON_QUEUE_H

#include <gamesched.h>

static struct sched_queue queue;
#define QUEUE (&queue)
#include "on-nodes.h"

static void queue_close(void)
{
	sched_queue_clear(&queue);
}

static void queue_tick(sched_time elapsed)
{
	(void)elapsed;
	sched_queue_tick(&queue, run.now);
}

static sched_time queue_next(void)
{
	return sched_queue_next(&queue);
}

#endif
