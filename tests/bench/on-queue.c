/* gamesched, as a standalone queue.  Also built as a module, against the shared library. */
#include <gamesched.h>

typedef struct sched_node timer;
#include "workload.h"

static struct sched_queue queue;

static void expired(struct sched_node *node)
{
	fired(object_of(node));
}

static void queue_open(void)
{
	sched_queue_init(&queue, 0);
}

static void queue_close(void)
{
	sched_queue_clear(&queue);
}

static void queue_tick(sched_time to)
{
	sched_queue_tick(&queue, to);
}

static void timer_init(struct object *object)
{
	sched_node_init(&object->node, expired);
}

static void timer_start(struct object *object, sched_time delay)
{
	sched_node_after(&object->node, &queue, delay);
}

static void timer_restart(struct object *object, sched_time delay)
{
	timer_start(object, delay);
}

static void timer_repeat(struct object *object, sched_time period)
{
	if (run.workload == EACH_TICK)
		sched_node_each_tick(&object->node, &queue);
	else
		sched_node_every(&object->node, &queue, period, period);
}

static void timer_stop(struct object *object)
{
	sched_node_cancel(&object->node);
}

const struct contender on_queue = { "gamesched", true, false, open_run, play, close_run };
