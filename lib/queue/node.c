/* The steps of a node's life that node.h draws, and the calls that begin and end it. */
#include "queue/node.h"

#include "queue/aside.h"

_Static_assert(sizeof(struct sched_node) <= 128, "the size of a node is a promise");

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

sched_fn *sched_node_fn(const struct sched_node *node)
{
	return node ? node->fn : NULL;
}

int sched_node_set_fn(struct sched_node *node, sched_fn *fn, const char *fn_name)
{
	int err = node_error(node);

	if (err)
		return err;
	node->fn = fn;
	node->fn_name = fn_name;
	return 0;
}

void sched__put_in(struct sched_node *node)
{
	if (likely(place_of(node) <= TICKS))
		put_in_lane(node, place_of(node));
	else if (place_of(node) == PAUSED)
		bag_insert(&node->queue->order[PAUSED], &node->link);
	else
		sched__aside_add(node);
}

void sched__take_out(struct sched_node *node)
{
	struct sched_queue *queue = node->queue;
	enum place place = place_of(node);

	ASSERT(is_pending(node));
	if (unlikely(place == ASIDE)) {
		sched__rb_erase(&runner_of(queue)->aside, &node->link);
	} else if (unlikely(place == PAUSED)) {
		bag_remove(&queue->order[PAUSED], &node->link);
	} else if (queue->order[place].first != &node->link) {
		order_remove(&queue->order[place], &node->link);
	} else {
		order_pop(&queue->order[place]);
		if (queue->parent)
			sched__nest_refresh(queue, place);
	}
}

static OUT_OF_LINE bool cancel_pending(struct sched_node *node)
{
	trace(runner_of(node->queue), SCHED_EVENT_CANCEL, node);
	sched__take_out(node);
	delist(node, runner_of(node->queue));
	if (place_of(node) == TICKS || place_of(node) == PAUSED)
		node->link.end = SCHED_NEVER; /* it was ticks or a remainder, not an end */
	return true;
}

static OUT_OF_LINE bool cancel_slowly(struct sched_node *node)
{
	sched__order_remove(&node->queue->order[TIMED], &node->link);
	return true;
}

/* The common case makes no call, so the cache misses of several cancels in a row overlap. */
bool sched_node_cancel(struct sched_node *node)
{
	struct sched_runner_ *runner;

	if (unlikely(!is_pending(node)))
		return false;
	runner = runner_of(node->queue);
	if (unlikely(node->link.place_and_depth != TIMED) || unlikely(runner->tracer) ||
	    unlikely(node->queue->parent))
		return cancel_pending(node);
	delist(node, runner);
	return likely(order_try_to_remove(&node->queue->order[TIMED], &node->link)) ||
	       cancel_slowly(node);
}
