/* Moving nodes from the intake into the timed order. */
#include "node.h"

void sched__intake_flush(struct sched_queue *queue)
{
	struct sched_order_ *order = &queue->order[TIMED];
	struct sched_link_ *links[BATCH_SIZE], *link = queue->intake.ring[BATCH];
	size_t count = 0, done = 0;

	do {
		links[count++] = link;
		link = link->next;
	} while (link != links[0]);
	queue->intake.ring[BATCH] = NULL;
	if (!order->first)
		sched__order_insert_newest(order, links[done++], 0);
	sched__order_insert_batch(order, links + done, count - done);
}

bool sched__intake_batch(struct sched_queue *queue, struct sched_link_ *link)
{
	struct sched_intake_ *intake = &queue->intake;
	const struct sched_link_ *first = queue->order[TIMED].first;

	if (queue->parent || link->end <= queue->now)
		return false;
	if (!intake->ring[BATCH]) {
		if (!first || link->end >= first->prev->end) /* appending is cheaper still */
			return false;
		intake->batched = 0;
	}
	intake_push(intake, BATCH, link, queue->now);
	if (++intake->batched == BATCH_SIZE)
		sched__intake_flush(queue);
	return true;
}

static sched_time next_unpark(const struct sched_queue *queue)
{
	const struct sched_link_ *head = queue->intake.ring[PARKED];

	return head ? unpark_time(node_of(head)) : SCHED_NEVER;
}

static void unpark(struct sched_queue *queue)
{
	struct sched_link_ *head = queue->intake.ring[PARKED];

	intake_pop(&queue->intake, head);
	sched__order_insert(&queue->order[TIMED], head);
}

void sched__intake_settle(struct sched_queue *queue, sched_time end)
{
	flush_batch(queue);
	while (queue->intake.ring[PARKED] && next_unpark(queue) <= end)
		unpark(queue);
	queue->intake.due = next_unpark(queue);
}

void sched__intake_settle_first(struct sched_queue *queue)
{
	flush_batch(queue);
	while (next_unpark(queue) < order_first_end(&queue->order[TIMED]))
		unpark(queue);
}
