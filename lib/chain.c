/* Chains of callbacks that arm each other within one pass. */
#include "chain.h"

/*
 * A link that is due later than the one that armed it is never counted, but only one that passes
 * all that the pass has reached clears the count.  Otherwise two nodes that arm each other for
 * two times in the past would run for ever.
 */
uint8_t sched__chain_depth(const struct sched_queue *queue, sched_time end)
{
	const struct sched_runner_ *runner = runner_of(queue);

	if (!runner->busy || runner->due == NOT_TIMED)
		return 0;
	for (; queue->parent; queue = queue->parent)
		end = sched__pace_due(queue->pace, end);
	if (queue->root != runner->root) /* game time and real time cannot be compared */
		return (uint8_t)(runner->depth + 1);
	if (end > runner->front[queue->root])
		return 0;
	return (uint8_t)(runner->depth + (end <= runner->due));
}

void sched__chain_cut(struct sched_runner_ *runner, struct sched_node *node)
{
	runner->cuts++;
	node->link.depth = 0;
	take_out(node);
	sched__put_in(node, HELD);
}

void sched__chain_release(struct sched_runner_ *runner)
{
	while (runner->held.first) {
		struct sched_node *node = node_of(runner->held.first);

		take_out(node);
		sched__put_in(node, TIMED);
	}
}
