/* Visiting a queue's nodes. */
#include "queue/walk.h"

#include "queue/aside.h"

static int walk_order(struct sched_order_ *order, bool sorted, sched_visit_fn *visit, void *context)
{
	struct cursor cursor;
	int result = 0;

	if (!order->first)
		return 0;
	cursor = sorted ? sched__order_sorted(order) : sched__order_unsorted(order);
	for (struct sched_link_ *link; !result && (link = sched__cursor_next(&cursor));)
		result = visit(node_of(link), context);
	return result;
}

static int walk_aside(const struct sched_queue *queue, sched_visit_fn *visit, void *context)
{
	struct sched_node *next;
	int result = 0;

	for (struct sched_node *node = sched__aside_first(queue); node && !result; node = next) {
		next = sched__aside_next(node);
		result = visit(node, context);
	}
	return result;
}

static int walk_queue(struct sched_queue *queue, bool sorted, sched_visit_fn *visit, void *context)
{
	int result = walk_order(&queue->order[TICKS], sorted, visit, context);

	if (!result)
		result = walk_aside(queue, visit, context);
	if (!result)
		result = walk_order(&queue->order[TIMED], sorted, visit, context);
	if (!result)
		result = walk_order(&queue->order[PAUSED], sorted, visit, context);
	return result;
}

int sched_queue_walk(struct sched_queue *queue, sched_visit_fn *visit, void *context)
{
	return queue && visit ? walk_queue(queue, true, visit, context) : -EINVAL;
}

/* It does sort for a tracer, which sees the order, and may itself start a walk that sorts. */
int sched__sweep(struct sched_queue *queue, sched_visit_fn *visit, void *context)
{
	return queue->count ? walk_queue(queue, runner_of(queue)->tracer, visit, context) : 0;
}

static int cancel_one(struct sched_node *node, void *context)
{
	(void)context;
	sched_node_cancel(node);
	return 0;
}

size_t sched_queue_clear(struct sched_queue *queue)
{
	size_t count = queue ? queue->count : 0;

	if (count)
		sched__sweep(queue, cancel_one, NULL);
	return count;
}
