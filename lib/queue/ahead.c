/*
 * Clocks that fall due in turn lie far apart in memory, and running one reads its queue, then its
 * first node, then that node's neighbours.  Taking each of those steps for many clocks at a time
 * lets the waits overlap.
 */
#include "queue/ahead.h"

enum { AT_ONCE = 32 };

size_t sched__fetch_clocks(struct sched_queue *root)
{
	const struct sched_link_ *links[AT_ONCE];
	size_t count = sched__order_peek(&root->as.nest[TIMED].children, root->now, links, AT_ONCE);

	for (size_t i = 0; i < count; i++) {
		const struct sched_queue *queue = proxy_queue(links[i], TIMED);

		touch(queue, offsetof(struct sched_queue, order[TICKS]));
		touch(&queue->as.nest[TIMED].children, 1);
		touch(&clock_with(queue, root->phase)->pace, sizeof(struct sched_rate_));
	}
	for (size_t i = 0; i < count; i++)
		if ((links[i] = proxy_queue(links[i], TIMED)->order[TIMED].first))
			touch(links[i], offsetof(struct sched_node, owner_next));
	for (size_t i = 0; i < count; i++) {
		if (!links[i] || !is_in_slot(links[i]))
			continue;
		touch(links[i]->side[PREV], sizeof(*links[i]));
		touch(links[i]->side[NEXT], sizeof(*links[i]));
	}
	return (size_t)max_of((int64_t)count, 1);
}
