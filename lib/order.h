/*
 * An order keeps links sorted by (end, seq), in a ring with a red-black tree over it.
 *
 * Games arm many timers for the same moment, so a link with the same end as the one before it may
 * be a follower: it is in the ring alone, and comes and goes without touching the tree.
 *
 *	tree:        [5]
 *	            /   \
 *	ring:     [2] - 2 - 2 - [5] - [9] - 9 - (back to the first)
 *
 * Invariants:
 *
 *  1. The ring is sorted, and order->first is its least link, which is in the tree.
 *  2. A follower has the same end as the link before it.
 *  3. At most link->gap followers stand directly before a link of the tree (around the ring, for
 *     the first), and gap is at most GAP_LIMIT.  So any place is a bounded walk from the tree.
 */
#ifndef SCHED_ORDER_H
#define SCHED_ORDER_H

#include "rbtree.h"

enum { GAP_LIMIT = 63, BATCHED = 254, FOLLOWER = 255 };

static inline struct sched_link_ *link_of(const struct sched_rb_ *rb)
{
	return outer(rb, struct sched_link_, rb);
}

static inline bool link_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return a->end < b->end || (a->end == b->end && a->seq < b->seq);
}

static inline void ring_insert(struct sched_link_ *link, struct sched_link_ *next)
{
	struct sched_link_ *prev = next->prev;

	link->prev = prev;
	link->next = next;
	prev->next = link;
	next->prev = link;
}

static inline void ring_remove(const struct sched_link_ *link)
{
	link->prev->next = link->next;
	link->next->prev = link->prev;
}

static inline struct sched_link_ *order_next(const struct sched_order_ *order,
					     const struct sched_link_ *link)
{
	return link->next == order->first ? NULL : link->next;
}

static inline int64_t order_first_end(const struct sched_order_ *order)
{
	return order->first ? order->first->end : SCHED_NEVER;
}

/* Inserts a link, after any with an equal key. */
void sched__order_insert(struct sched_order_ *order, struct sched_link_ *link);

/* The same, faster, for a link whose seq is the highest in the order. */
void sched__order_insert_newest(struct sched_order_ *order, struct sched_link_ *link);

void sched__order_remove_from_tree(struct sched_order_ *order, struct sched_link_ *link);

static inline void order_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	if (link->gap == FOLLOWER)
		ring_remove(link);
	else
		sched__order_remove_from_tree(order, link);
}

/* Points everything that points to from at to, which already holds the same bytes. */
void sched__order_move(struct sched_order_ *order, struct sched_link_ *to,
		       const struct sched_link_ *from);

#endif
