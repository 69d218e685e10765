/* Finding a link's place in an order, and keeping the ring and the tree in step. */
#include "place.h"

static struct descent from_the_top(const struct sched_order_ *order)
{
	return (struct descent){ order->root, NULL, order->first };
}

/*
 * The side is a coin toss, so it must not become a branch.  Both children are loaded beside the
 * key rather than after the comparison, which takes one load off the path through a level.
 */
static HOT_INLINE void step(struct descent *descent, bool right)
{
	struct sched_rb_ *rb = descent->at, *lower = rb->child[LEFT], *upper = rb->child[RIGHT];

	keep_loaded(lower);
	keep_loaded(upper);
	descent->parent = rb;
	descent->above = right ? descent->above : link_of(rb);
	descent->at = right ? upper : lower;
}

/* The newest link goes behind all with its end, so its seq need not be compared. */
static HOT_INLINE bool sorts_before(const struct sched_link_ *link, const struct sched_link_ *other,
				    bool newest)
{
	return newest ? link->end < other->end : link_before(link, other);
}

static OUT_OF_LINE void insert_first(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_link_ *first = order->first;

	order->first = link;
	if (first) {
		plant(order, link, (struct descent){ NULL, &first->rb, first });
		return;
	}
	link->prev = link->next = link;
	link->gap = 0;
	sched__rb_insert(&order->root, &link->rb, NULL, LEFT);
}

static HOT_INLINE void insert(struct sched_order_ *order, struct sched_link_ *link, bool newest,
			      uint8_t slack)
{
	struct descent descent = from_the_top(order);
	struct sched_link_ *last, *next;
	uint8_t passed = 0;

	if (unlikely(!order->first || sorts_before(link, order->first, newest))) {
		insert_first(order, link);
		return;
	}
	/* A link that sorts last needs no descent if it can follow the last, or hang from it. */
	last = order->first->prev;
	if (!sorts_before(link, last, newest)) {
		if (try_to_tie(link, order->first))
			return;
		if (last->gap != FOLLOWER)
			descent.at = &last->rb;
	}
	do
		step(&descent, !sorts_before(link, link_of(descent.at), newest));
	while (descent.at);
	for (next = descent.above; sorts_before(link, next->prev, newest); next = next->prev)
		passed++;
	if (descent.above->gap < slack) {
		follow(link, next, descent.above);
	} else if (passed) {
		/* Split the run behind the link, so that the next with its end passes nobody. */
		link->gap = FOLLOWER;
		ring_insert(link, next);
		promote(order, next, descent, side_for(link, descent), (uint8_t)(passed - 1));
	} else if (!try_to_tie(link, next)) {
		plant(order, link, descent);
	}
}

void sched__order_insert(struct sched_order_ *order, struct sched_link_ *link)
{
	insert(order, link, false, 0);
}

void sched__order_insert_newest(struct sched_order_ *order, struct sched_link_ *link, uint8_t slack)
{
	insert(order, link, true, slack);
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

void sched__order_remove_first(struct sched_order_ *order)
{
	struct sched_link_ *link = order->first, *next = link->next;
	bool has_heir = next->gap == FOLLOWER;

	order->first = next == link ? NULL : next;
	next->gap = link->gap;
	ring_remove(link);
	if (has_heir)
		sched__rb_replace(&order->root, &link->rb, &next->rb);
	else
		sched__rb_erase_first(&order->root, &link->rb);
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
