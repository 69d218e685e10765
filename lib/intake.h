/*
 * Two unsorted rings in which a newly armed node may wait before it goes into the timed order of
 * a root or standalone queue.  Nobody can tell: whatever needs the order settles the intake first.
 *
 * BATCH   In a large queue, nodes gather until they can descend the tree together.
 * PARKED  A timeout that was cancelled or pushed back will probably be so again.  It waits here
 *         for PARK_TIME, and most never touch the tree.
 *
 * Invariants:
 *
 *  1. No node in either ring is due at the queue's last tick.
 *  2. No node in the order is newer than one in the batch, which has fewer than BATCH_SIZE.
 *  3. Parked nodes are in arming order, and none ends before PARK_TIME after its arming.
 *  4. The first link of a ring has the gap RING_HEAD + ring.  The others pass for followers,
 *     since they too can leave by telling only their neighbours.
 */
#ifndef SCHED_INTAKE_H
#define SCHED_INTAKE_H

#include "order.h"

#include <gamesched/queue.h>

enum ring { BATCH, PARKED };
enum { RING_HEAD = FOLLOWER - 2 };

/* A smaller queue is in the cache, and gains from slack instead. */
enum { BATCH_FROM = 1024, SMALL_SLACK = 7 };

#define PARK_TIME   (2 * SCHED_SECOND)
#define PARK_WINDOW (16 * SCHED_MS)

static HOT_INLINE void intake_push(struct sched_intake_ *intake, enum ring ring,
				   struct sched_link_ *link, sched_time due)
{
	if (unlikely(!intake->ring[ring])) {
		link->gap = (uint8_t)(RING_HEAD + ring);
		link->prev = link->next = intake->ring[ring] = link;
		intake->due = min_of(intake->due, due);
		return;
	}
	link->gap = FOLLOWER;
	ring_insert(link, intake->ring[ring]);
}

static inline bool is_ring_head(const struct sched_link_ *link)
{
	return link->gap >= RING_HEAD && link->gap != FOLLOWER;
}

static inline void intake_pop(struct sched_intake_ *intake, struct sched_link_ *head)
{
	intake->ring[head->gap - RING_HEAD] = head->next == head ? NULL : head->next;
	head->next->gap = head->gap;
	ring_remove(head);
}

/* When a parked node must go into the order. */
static inline sched_time unpark_time(const struct sched_node *node)
{
	return node->link.end - (node->span - PARK_TIME);
}

/*
 * Parks a node with a long wait.  What goes in together comes out together, so a frame's time has
 * a quota: re-arming everything at once must not come back as a spike.
 */
static HOT_INLINE bool try_to_park(struct sched_queue *queue, struct sched_node *node,
				   sched_time now)
{
	struct sched_intake_ *intake = &queue->intake;

	if (node->span < PARK_TIME || node->span == SCHED_NEVER || queue->parent)
		return false;
	if (unlikely((uint64_t)now - (uint64_t)intake->window >= PARK_WINDOW)) {
		intake->window = now;
		intake->quota = (uint32_t)(queue->count / 16 + 16);
	}
	if (unlikely(!intake->quota))
		return false;
	intake->quota--;
	intake_push(intake, PARKED, &node->link, unpark_time(node));
	return true;
}

void sched__intake_flush(struct sched_queue *queue);

/* Keeps invariant 2, before a node goes into the order. */
static inline void flush_batch(struct sched_queue *queue)
{
	if (unlikely(queue->intake.ring[BATCH]))
		sched__intake_flush(queue);
}

bool sched__intake_batch(struct sched_queue *queue, struct sched_link_ *link);

static HOT_INLINE bool try_to_batch(struct sched_queue *queue, struct sched_link_ *link)
{
	return queue->count >= BATCH_FROM && sched__intake_batch(queue, link);
}

/* Makes the timed order complete up to a time. */
void sched__intake_settle(struct sched_queue *queue, sched_time end);

/* Makes the first link of the timed order the queue's earliest. */
void sched__intake_settle_first(struct sched_queue *queue);

#endif
