/*
 * An order keeps links sorted by (end, seq), in a ring with a red-black tree over it.
 *
 * Not every link needs to be in the tree.  A follower is in the ring alone, and comes and goes
 * without any balancing.  Games arm many timers for the same moment, and those follow each other.
 *
 *	tree:      ___________[5]__
 *	          /                \
 *	ring:   [2] - 2 - 3 - [5] - [9] - 9 - (back to the first)
 *
 * Invariants:
 *
 *  1. The ring is sorted, and order->first is its least link, which is in the tree.
 *  2. At most link->gap followers stand directly before a link of the tree (around the ring, for
 *     the first), and gap is at most GAP_LIMIT.  So any place is a bounded walk from the tree.
 */
#ifndef SCHED_ORDER_H
#define SCHED_ORDER_H

#include "rbtree.h"

enum { GAP_LIMIT = 63, FOLLOWER = 255, BATCH_SIZE = 32, RUNS_AT_ONCE = 16 };

static inline struct sched_link_ *link_of(const struct sched_rb_ *rb)
{
	return outer(rb, struct sched_link_, rb);
}

static inline bool link_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return (a->end < b->end) | ((a->end == b->end) & (a->seq < b->seq));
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

/*
 * The same, faster, for a link whose seq is the highest in the order.  It joins any run of fewer
 * than slack followers: where the links are in the cache, a short walk is cheaper than balancing.
 */
void sched__order_insert_newest(struct sched_order_ *order, struct sched_link_ *link,
				uint8_t slack);

/* The same for up to BATCH_SIZE links in the order of their seq, into an order that has links. */
void sched__order_insert_batch(struct sched_order_ *order, struct sched_link_ *const *links,
			       size_t count);

void sched__order_remove_from_tree(struct sched_order_ *order, struct sched_link_ *link);

/* The same for the first link, with fewer cases to tell apart. */
void sched__order_remove_first(struct sched_order_ *order);

static inline void order_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	if (link->gap == FOLLOWER)
		ring_remove(link);
	else
		sched__order_remove_from_tree(order, link);
}

/* Brings the first few runs up to an end into the cache.  Returns how many links it saw. */
size_t sched__order_prefetch(const struct sched_order_ *order, int64_t end);

/* Points everything that points to from at to, which already holds the same bytes. */
void sched__order_move(struct sched_order_ *order, struct sched_link_ *to,
		       const struct sched_link_ *from);

#endif
