/* A queue as a whole. */
#include "queue.h"

void sched_queue_init(struct sched_queue *queue, sched_time start)
{
	if (queue)
		*queue = (struct sched_queue)SCHED_QUEUE_INIT(start);
}

int sched_queue_set_source(struct sched_queue *queue, struct sched_source *source)
{
	if (!stands_alone(queue) || (source && !source->now))
		return -EINVAL;
	if (queue->as.own.busy)
		return -EBUSY;
	queue->source = source;
	return 0;
}

int sched_queue_set_budget(struct sched_queue *queue, size_t runs_per_tick)
{
	if (!stands_alone(queue))
		return -EINVAL;
	queue->as.own.budget = runs_per_tick;
	return 0;
}

size_t sched_queue_count(const struct sched_queue *queue)
{
	return queue ? queue->count : 0;
}

sched_time sched_queue_now(const struct sched_queue *queue)
{
	return queue ? queue_time(queue) : SCHED_BAD_TIME;
}

/* The held order is shared by a whole phase.  It is empty but in a pass that has cut a chain. */
static struct sched_link_ *first_held(const struct sched_queue *queue)
{
	const struct sched_order_ *held = &runner_of(queue)->held;
	struct sched_link_ *link = held->first;

	while (link && node_of(link)->queue != queue)
		link = order_next(held, link);
	return link;
}

sched_time sched_queue_next(struct sched_queue *queue)
{
	const struct sched_link_ *held;

	if (!queue)
		return SCHED_BAD_TIME;
	if (queue->order[TICKS].first)
		return queue_time(queue);
	sched__intake_settle_first(queue);
	held = first_held(queue);
	return min_of(order_first_end(&queue->order[TIMED]), held ? held->end : SCHED_NEVER);
}

static int walk_order(const struct sched_queue *queue, const struct sched_order_ *order,
		      sched_visit_fn *visit, void *context)
{
	struct sched_link_ *next;
	int result = 0;

	for (struct sched_link_ *link = order->first; link && !result; link = next) {
		next = order_next(order, link);
		if (node_of(link)->queue == queue)
			result = visit(node_of(link), context);
	}
	return result;
}

int sched_queue_walk(struct sched_queue *queue, sched_visit_fn *visit, void *context)
{
	int result;

	if (!queue || !visit)
		return -EINVAL;
	sched__intake_settle(queue, SCHED_NEVER);
	result = walk_order(queue, &queue->order[TICKS], visit, context);
	if (!result)
		result = walk_order(queue, &runner_of(queue)->held, visit, context);
	if (!result)
		result = walk_order(queue, &queue->order[TIMED], visit, context);
	if (!result)
		result = walk_order(queue, &queue->order[PAUSED], visit, context);
	return result;
}

static int cancel_one(struct sched_node *node, void *context)
{
	(void)context;
	sched_node_cancel(node);
	return 0;
}

size_t sched_queue_clear(struct sched_queue *queue)
{
	size_t count = sched_queue_count(queue);

	sched_queue_walk(queue, cancel_one, NULL);
	return count;
}
