/* The steps of a node's life that node.h draws, and the calls that begin and end it. */
#include "chain.h"

_Static_assert(sizeof(struct sched_node) <= 144, "the size of a node is a promise");

void sched_node_init_named(struct sched_node *node, sched_fn *fn, const char *fn_name)
{
	if (node)
		*node = (struct sched_node){ .fn = fn, .fn_name = fn_name };
}

/* The function behind the macro, for a caller that takes its address or binds another language. */
void(sched_node_init)(struct sched_node *node, sched_fn *fn)
{
	sched_node_init_named(node, fn, NULL);
}

void sched__put_in(struct sched_node *node, enum place place)
{
	struct sched_order_ *order;

	node->link.place = (uint8_t)place;
	order = order_of(node);
	flush_batch(node->queue);
	sched__order_insert(order, &node->link);
	if (place <= TICKS && order->first == &node->link)
		sched__nest_refresh(node->queue, place);
}

void sched__put_in_newest(struct sched_node *node, struct sched_queue *queue)
{
	if (try_to_batch(queue, &node->link))
		return;
	flush_batch(queue);
	sched__order_insert_newest(&queue->order[TIMED], &node->link, 0);
	if (queue->parent && queue->order[TIMED].first == &node->link)
		sched__nest_refresh(queue, TIMED);
}

void sched__take_out(struct sched_node *node)
{
	struct sched_order_ *order = order_of(node);
	bool was_first = order->first == &node->link;

	if (unlikely(is_ring_head(&node->link)))
		intake_pop(&node->queue->intake, &node->link);
	else
		sched__order_remove_from_tree(order, &node->link);
	if (node->queue->parent && was_first && node->link.place <= TICKS)
		sched__nest_refresh(node->queue, node->link.place);
}

void sched__start_wait(struct sched_node *node, int64_t wait)
{
	struct sched_queue *queue = node->queue;

	node->link.depth = 0;
	if (wants_pause(node)) {
		node->link.end = wait;
		sched__put_in(node, PAUSED);
	} else if (node->link.flags & BY_TICKS) {
		node->link.end = time_add(sched__nest_ticks(queue), wait);
		sched__put_in(node, TICKS);
	} else {
		sched_time now = queue_time(queue);

		node->link.end = time_add(now, wait);
		node->link.depth = chain_depth(queue, now, node->link.end);
		sched__put_in(node, TIMED);
	}
}

int64_t sched__wait_left(const struct sched_node *node)
{
	if (node->link.place == PAUSED)
		return node->link.end;
	if (node->link.place == TICKS)
		return max_of(time_left(sched__nest_ticks(node->queue), node->link.end), 1);
	return time_left(queue_time(node->queue), node->link.end);
}

static OUT_OF_LINE bool cancel_pending(struct sched_node *node)
{
	trace(runner_of(node->queue), SCHED_EVENT_CANCEL, node);
	take_out(node);
	delist(node);
	if (node->link.place == TICKS || node->link.place == PAUSED)
		node->link.end = SCHED_NEVER; /* it was not a time */
	return true;
}

bool sched_node_cancel(struct sched_node *node)
{
	if (!is_pending(node))
		return false;
	if (node->link.gap != FOLLOWER || node->link.place != TIMED ||
	    runner_of(node->queue)->tracer)
		return cancel_pending(node);
	/* The common case makes no call, as in sched_node_after(). */
	delist(node);
	ring_remove(&node->link);
	return true;
}
