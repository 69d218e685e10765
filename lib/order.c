/* Finding a link's place in an order, and keeping the ring and the tree in step. */
#include "order.h"

struct descent {
	struct sched_rb_ *at, *parent;
	/* The least link so far that sorts behind the new one; the first, if none does. */
	struct sched_link_ *above;
};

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

/* Puts a link in the ring before next and in the tree, where it leads the followers it passed. */
static HOT_INLINE void plant(struct sched_order_ *order, struct sched_link_ *link,
			     struct descent found, struct sched_link_ *next, uint8_t passed)
{
	link->gap = (uint8_t)(found.above->gap - passed);
	found.above->gap = passed;
	ring_insert(link, next);
	sched__rb_insert(&order->root, &link->rb, found.parent,
			 !link_before(link, link_of(found.parent)));
}

static OUT_OF_LINE void insert_first(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_link_ *first = order->first;

	order->first = link;
	if (first) {
		plant(order, link, (struct descent){ NULL, &first->rb, first }, first, 0);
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
	if (descent.above->gap < slack)
		follow(link, next, descent.above);
	else if (passed || !try_to_tie(link, next))
		plant(order, link, descent, next, passed);
}

void sched__order_insert(struct sched_order_ *order, struct sched_link_ *link)
{
	insert(order, link, false, 0);
}

void sched__order_insert_newest(struct sched_order_ *order, struct sched_link_ *link, uint8_t slack)
{
	insert(order, link, true, slack);
}

struct walker {
	int64_t end;
	struct sched_rb_ *at;
	struct sched_rb_ *turned[2]; /* where it last went each way */
};

/*
 * One descent waits for memory at every level.  Several taken a level at a time wait together.
 * A walker that has reached the bottom stays there, so the inner loop has no branch to miss.
 */
static void descend_together(struct walker *walkers, size_t count)
{
	uintptr_t more;

	do {
		more = 0;
		for (struct walker *walker = walkers; walker < walkers + count; walker++) {
			struct sched_rb_ *rb = walker->at;
			size_t side = walker->end >= link_of(rb)->end;
			struct sched_rb_ *child = rb->child[side];

			walker->turned[side] = rb;
			walker->at = child ? child : rb;
			more |= (uintptr_t)child;
		}
	} while (more);
}

void sched__order_insert_batch(struct sched_order_ *order, struct sched_link_ *const *links,
			       size_t count)
{
	struct walker walkers[BATCH_SIZE];
	const struct sched_link_ *below[BATCH_SIZE];
	bool runs_intact = true;

	for (size_t i = 0; i < count; i++)
		walkers[i] = (struct walker){ links[i]->end, order->root, { &order->first->rb } };
	descend_together(walkers, count);
	for (size_t i = 0; i < count; i++) {
		below[i] = link_of(walkers[i].turned[LEFT])->prev;
		prefetch(&below[i]->end);
	}
	for (size_t i = 0; i < count; i++) {
		struct descent found = { NULL, walkers[i].at, link_of(walkers[i].turned[LEFT]) };
		struct sched_link_ *link = links[i];

		if (try_to_tie(link, found.above))
			continue;
		/* Earlier links may have split the run, come between, or rotated the place away. */
		runs_intact &= below[i]->end <= link->end;
		if (runs_intact && found.above->prev == below[i] &&
		    !found.parent->child[link->end >= link_of(found.parent)->end])
			plant(order, link, found, found.above, 0);
		else
			sched__order_insert_newest(order, link, 0);
	}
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

static void prefetch_link(const struct sched_link_ *link)
{
	prefetch(link);
	prefetch((const char *)link + sizeof(*link) * 3 / 2 -
		 1); /* and what a run reads after it */
}

size_t sched__order_prefetch(const struct sched_order_ *order, int64_t end)
{
	const struct sched_link_ *runs[BATCH_SIZE];
	size_t count = 0, links = 0;

	for (const struct sched_rb_ *rb = &order->first->rb;
	     rb && link_of(rb)->end <= end && count < BATCH_SIZE; rb = sched__rb_next(rb)) {
		prefetch_link(link_of(rb));
		runs[count++] = link_of(rb)->next;
	}
	while (count) {
		size_t unfinished = 0;

		links += count;
		for (size_t i = 0; i < count; i++) {
			if (runs[i]->gap != FOLLOWER)
				continue;
			prefetch_link(runs[i]->next);
			runs[unfinished++] = runs[i]->next;
		}
		count = unfinished;
	}
	return links;
}
