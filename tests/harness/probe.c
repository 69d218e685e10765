#include "probe.h"

#include "world.h"

struct probe *probe_of(struct sched_node *node)
{
	return sched_container_of(node, struct probe, node);
}

int probe_visit(struct sched_node *node, void *context)
{
	(void)context;
	log_letter((char)('A' + (probe_of(node) - test_world.probe)));
	return 0;
}

void probe_run(struct sched_node *node)
{
	struct probe *probe = probe_of(node);

	probe_visit(node, NULL);
	probe->runs++;
	probe->now = sched_queue_now(sched_node_queue(node));
	probe->late = sched_node_late(node);
	probe->missed = sched_node_missed(node);
	world_check("in a callback");
	if (probe->then)
		probe->then(node);
}

void probe_calls(struct sched_node *node, sched_fn *then)
{
	probe_of(node)->then = then;
}

static void arm_target(struct sched_node *node)
{
	struct probe *probe = probe_of(node);

	OK(sched_node_after(probe->target, probe->queue, probe->delay));
}

void probe_arms(struct sched_node *node, struct sched_node *target, struct sched_queue *queue,
		sched_time delay)
{
	struct probe *probe = probe_of(node);

	probe->then = arm_target;
	probe->target = target;
	probe->queue = queue;
	probe->delay = delay;
}

static void cancel_target(struct sched_node *node)
{
	GIVES(sched_node_cancel(probe_of(node)->target), true);
}

void probe_cancels(struct sched_node *node, struct sched_node *target)
{
	probe_of(node)->then = cancel_target;
	probe_of(node)->target = target;
}

void probe_arm_row(struct sched_queue *queue, int count, sched_time first, sched_time gap)
{
	for (int i = 0; i < count; i++)
		OK(sched_node_after(NODE(i), queue, first + i * gap));
}
