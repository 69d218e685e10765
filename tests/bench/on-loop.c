/* gamesched, through a loop, with an owner in each object. */
#include <gamesched.h>

typedef struct {
	struct sched_node node;
	struct sched_owner owner;
} timer;
#include "workload.h"

static struct sched_loop loop;

static void expired(struct sched_node *owned)
{
	fired(object_of(owned));
}

static void queue_open(void)
{
	sched_loop_init(&loop);
}

static void queue_close(void)
{
	sched_loop_fini(&loop);
}

static void queue_tick(sched_time to)
{
	sched_loop_frame(&loop, to - (run.now - FRAME));
}

static void timer_init(struct object *object)
{
	sched_node_init(&object->node.node, expired);
	sched_owner_init(&object->node.owner, NULL);
	sched_node_set_owner(&object->node.node, &object->node.owner);
}

static void timer_start(struct object *object, sched_time delay)
{
	sched_node_after(&object->node.node, &loop.game.update, delay);
}

static void timer_restart(struct object *object, sched_time delay)
{
	timer_start(object, delay);
}

static void timer_repeat(struct object *object, sched_time period)
{
	sched_node_every(&object->node.node, &loop.game.update, period, period);
}

static void timer_stop(struct object *object)
{
	sched_node_cancel(&object->node.node);
}

const struct contender on_loop = { "loop+owners", true, false, open_run, play, close_run };
