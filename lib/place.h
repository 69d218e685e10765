/* Putting a link at the place in an order that a descent has found. */
#ifndef SCHED_PLACE_H
#define SCHED_PLACE_H

#include "order.h"

struct descent {
	struct sched_rb_ *at, *parent;
	/* The least link so far that sorts behind the new one; the first, if none does. */
	struct sched_link_ *above;
};

/* Puts a link in the ring alone: before next, in the run that ends at above. */
static HOT_INLINE void follow(struct sched_link_ *link, struct sched_link_ *next,
			      struct sched_link_ *above)
{
	above->gap++;
	link->gap = FOLLOWER;
	ring_insert(link, next);
}

/* Lets a link that belongs directly before above follow one with the same end. */
static HOT_INLINE bool try_to_tie(struct sched_link_ *link, struct sched_link_ *above)
{
	if (above->prev->end != link->end || above->gap == GAP_LIMIT)
		return false;
	follow(link, above, above);
	return true;
}

static inline int side_for(const struct sched_link_ *link, struct descent found)
{
	return !link_before(link, link_of(found.parent));
}

/* Puts a link of the ring into the tree, where it leads the followers between it and above. */
static HOT_INLINE void promote(struct sched_order_ *order, struct sched_link_ *link,
			       struct descent found, int side, uint8_t behind)
{
	link->gap = (uint8_t)(found.above->gap - behind);
	found.above->gap = behind;
	sched__rb_insert(&order->root, &link->rb, found.parent, side);
}

/* Puts a link in the tree, and in the ring directly before above. */
static HOT_INLINE void plant(struct sched_order_ *order, struct sched_link_ *link,
			     struct descent found)
{
	ring_insert(link, found.above);
	promote(order, link, found, side_for(link, found), 0);
}

#endif
