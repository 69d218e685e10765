/* Finding a link's place in an order, and keeping the ring and the tree in step. */
#include "order.h"

/* An empty place in the tree, and the links of the tree on either side of it. */
struct spot {
	struct sched_rb_ *parent;
	int side;
	struct sched_link_ *below; /* NULL at the front */
	struct sched_link_ *above; /* the first link, at the back */
};

static void start(struct sched_order_ *order, struct sched_link_ *link)
{
	link->prev = link->next = order->first = link;
	link->gap = 0;
	sched__rb_insert(&order->root, &link->rb, NULL, LEFT);
}

static bool try_to_follow(struct sched_link_ *link, const struct sched_link_ *below,
			  struct sched_link_ *above)
{
	if (below->end != link->end || above->gap == GAP_LIMIT)
		return false;
	above->gap++;
	link->gap = FOLLOWER;
	ring_insert(link, above);
	return true;
}

/* Puts a link at a spot, behind all the followers there. */
static HOT_INLINE void settle(struct sched_order_ *order, struct sched_link_ *link,
			      struct spot spot)
{
	if (!spot.below)
		order->first = link;
	else if (try_to_follow(link, spot.below, spot.above))
		return;
	link->gap = spot.above->gap;
	spot.above->gap = 0;
	ring_insert(link, spot.above);
	sched__rb_insert(&order->root, &link->rb, spot.parent, spot.side);
}

/* One step of a descent.  The side is a coin toss, so nothing here may become a branch. */
static HOT_INLINE struct sched_rb_ *step(struct spot *spot, struct sched_rb_ *rb, bool right)
{
	spot->parent = rb;
	spot->side = right;
	spot->below = right ? link_of(rb) : spot->below;
	spot->above = right ? spot->above : link_of(rb);
	return rb->child[right];
}

/* A link that sorts last needs no descent, if the last link can lead it or is in the tree. */
static HOT_INLINE bool try_to_append(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_link_ *first = order->first, *last = first->prev;

	if (last->gap == FOLLOWER)
		return try_to_follow(link, last, first);
	settle(order, link, (struct spot){ &last->rb, RIGHT, last, first });
	return true;
}

void sched__order_insert_newest(struct sched_order_ *order, struct sched_link_ *link)
{
	struct spot spot = { .above = order->first };
	struct sched_rb_ *rb = order->root;

	if (!rb) {
		start(order, link);
		return;
	}
	if (link->end >= order->first->prev->end && try_to_append(order, link))
		return;
	do
		rb = step(&spot, rb, link->end >= link_of(rb)->end);
	while (rb);
	settle(order, link, spot);
}

void sched__order_insert(struct sched_order_ *order, struct sched_link_ *link)
{
	struct spot spot = { .above = order->first };
	struct sched_rb_ *rb = order->root;
	struct sched_link_ *next;

	if (!rb || !link_before(link, order->first->prev)) {
		sched__order_insert_newest(order, link);
		return;
	}
	do
		rb = step(&spot, rb, !link_before(link, link_of(rb)));
	while (rb);

	next = spot.above;
	while (spot.below && link_before(link, next->prev))
		next = next->prev;
	if (next == spot.above) {
		settle(order, link, spot);
		return;
	}
	/* It splits a run of followers, and the bound of the whole holds for both parts. */
	link->gap = spot.above->gap;
	ring_insert(link, next);
	sched__rb_insert(&order->root, &link->rb, spot.parent, spot.side);
}

void sched__order_remove_from_tree(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_link_ *next = link->next;

	if (order->first == link)
		order->first = next == link ? NULL : next;
	ring_remove(link);
	if (next->gap == FOLLOWER)
		sched__rb_replace(&order->root, &link->rb, &next->rb);
	else
		sched__rb_erase(&order->root, &link->rb, &next->rb);
	next->gap = link->gap;
}

void sched__order_move(struct sched_order_ *order, struct sched_link_ *to,
		       const struct sched_link_ *from)
{
	if (from->next == from)
		to->prev = to->next = to;
	to->prev->next = to;
	to->next->prev = to;
	if (order->first == from)
		order->first = to;
	if (to->gap <= GAP_LIMIT)
		sched__rb_replace(&order->root, &from->rb, &to->rb);
}
