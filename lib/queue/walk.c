/* Visiting a queue's nodes. */
#include "queue/walk.h"

#include "queue/aside.h"
#include "queue/pause.h"

struct walk {
	struct sched_queue *queue;
	sched_visit_fn *visit;
	void *context;
	bool met_pausing_node;
};

/* If the visitor ends an owner's pause, the nodes of this queue must stay put until the end. */
static int visit_one(struct walk *walk, struct sched_node *node)
{
	struct sched_runner_ *runner = walk->queue->runner;
	bool was_in_walk = runner->in_walk;
	int result;

	if (likely(!(node->link.flags & PAUSES_OWNER)))
		return walk->visit(node, walk->context);
	walk->met_pausing_node = runner->in_walk = true;
	result = walk->visit(node, walk->context);
	runner->in_walk = was_in_walk;
	return result;
}

static int walk_order(struct walk *walk, enum place place, bool sorted)
{
	struct sched_order_ *order = &walk->queue->order[place];
	struct cursor cursor;
	int result = 0;

	if (!order->first)
		return 0;
	cursor = sorted ? sched__order_sorted(order) : sched__order_unsorted(order);
	for (struct sched_link_ *link; !result && (link = sched__cursor_next(&cursor));)
		result = visit_one(walk, node_of(link));
	return result;
}

static int walk_aside(struct walk *walk)
{
	struct sched_node *next;
	int result = 0;

	for (struct sched_node *node = sched__aside_first(walk->queue); node && !result;
	     node = next) {
		next = sched__aside_next(node);
		result = visit_one(walk, node);
	}
	return result;
}

static int walk_queue(struct sched_queue *queue, bool sorted, sched_visit_fn *visit, void *context)
{
	struct walk walk = { queue, visit, context, false };
	int result = walk_order(&walk, TICKS, sorted);

	if (!result)
		result = walk_aside(&walk);
	if (!result)
		result = walk_order(&walk, TIMED, sorted);
	if (!result)
		result = walk_order(&walk, PAUSED, sorted);
	if (walk.met_pausing_node && !queue->runner->in_walk)
		sched__settle_order(&queue->order[PAUSED], 0);
	return result;
}

int sched_queue_walk(struct sched_queue *queue, sched_visit_fn *visit, void *context)
{
	if (!queue || !visit)
		return -EINVAL;
	return is_copied_queue(queue) ? -EFAULT : walk_queue(queue, true, visit, context);
}

/* It does sort for a tracer, which sees the order, and may itself start a walk that sorts. */
int sched__sweep(struct sched_queue *queue, sched_visit_fn *visit, void *context)
{
	if (!queue->count || is_copied_queue(queue))
		return 0;
	return walk_queue(queue, queue->runner->tracer, visit, context);
}

static int cancel_one(struct sched_node *node, void *context)
{
	(void)context;
	sched_node_cancel(node);
	return 0;
}

size_t sched_queue_clear(struct sched_queue *queue)
{
	size_t count;

	if (!queue || is_copied_queue(queue))
		return 0;
	count = queue->count;
	queue->clears++;
	sched__sweep(queue, cancel_one, NULL);
	if (stands_alone(queue)) {
		renew_root(&queue->as.own.root, 0);
		queue->restored = 0;
	}
	return count;
}
