/* Shifting the ends of nodes, and the anchors of clocks. */
#include "queue/carry.h"

#include "queue/aside.h"
#include "queue/walk.h"

static int carry_node(struct sched_node *node, void *context)
{
	sched_time jump = *(const sched_time *)context;

	change_flags(node, QUEUE_FLAGS, flags_of_queue(node->queue));
	if ((place_of(node) == PAUSED) == !(node->link.flags & HAS_RUN)) /* paused_at, or due */
		node->due = time_shift(node->due, jump);
	return 0;
}

void sched__carry_waits(struct sched_queue *queue, sched_time jump)
{
	struct sched_link_ *aside = NULL;

	sched__sweep(queue, carry_node, &jump);
	if (!jump || !queue->count)
		return;
	for (struct sched_node *node; (node = sched__aside_first(queue));
	     push_link(&aside, &node->link))
		sched__take_out(node);
	for (struct sched_link_ *link; (link = aside); sched__put_in(node_of(link))) {
		aside = link->side[NEXT];
		link->end = time_shift(link->end, jump);
	}
	sched__order_refile(&queue->order[TIMED], jump, queue->calendar, queue->count);
}

void sched__carry_clock(struct sched_clock *clock, sched_time jump)
{
	sched__carry_waits(&clock->update, jump);
	sched__carry_waits(&clock->fixed, jump);
	for (struct sched_clock *child = clock->children; child; child = child->next) {
		child->pace.rate.parent_at = carried(child->pace.rate.parent_at, jump);
		child->pace.before.parent_at = carried(child->pace.before.parent_at, jump);
		sched__nest_refresh(&child->update, TIMED);
		sched__nest_refresh(&child->fixed, TIMED);
	}
}

void sched__catch_up_with_source(struct sched_queue *queue)
{
	struct sched_source *source = queue->as.own.source;
	sched_time reading = source ? source->now(source) : queue->seen;

	do { /* from a time below 0, one jump may not be enough */
		sched_time jump = time_between(queue->seen, reading);

		queue->seen += jump;
		queue->as.own.root.since = time_shift(queue->as.own.root.since, jump);
		sched__carry_waits(queue, jump);
	} while (queue->seen < reading);
}
