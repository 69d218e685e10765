/*
 * An order keeps links by (end, priority, seq), and always knows its first.
 *
 * Its red-black tree can hold any link, and bounds every cost.  But a link need not go there if it
 * has a cheaper place, in a slot:
 *
 *  - The top slot is a sorted ring.  It takes a link that comes last, and any link while it is
 *    short.  That serves a few timers, and any number that are armed in the order of their ends.
 *  - Given a calendar, the top slot splits rather than grow long or refuse a link.  See calendar.h.
 *
 * Invariant: order->first is the least of all the links.
 */
#ifndef SCHED_ORDER_H
#define SCHED_ORDER_H

#include "order/calendar.h"
#include "order/rbtree.h"

/* Up to so many links, walking a sorted ring is quicker than a calendar or a tree. */
enum { SHORT_RING = 16 };

static inline int64_t order_first_end(const struct sched_order_ *order)
{
	return order->first ? order->first->end : SCHED_NEVER;
}

/* The slower half of order_insert(), for after order_try_to_insert() has returned false. */
void sched__order_insert(struct sched_order_ *order, struct sched_link_ *link,
			 struct sched_calendar *calendar, size_t total_links);

/* The two halves of order_try_to_insert(), for a top slot that is split and for one that is not. */
static HOT_INLINE bool order_try_calendar(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_slot_ *top = &order->top;

	if (unlikely(!mostly_after(link, order->first)))
		order->first = link;
	return likely(!top->to.rung->calendar->unfinished) && calendar_try_to_file(top, link);
}

static HOT_INLINE bool order_try_ring(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_slot_ *top = &order->top;
	struct sched_link_ *first = order->first;

	if (unlikely(!top->to.last)) {
		order->first = earlier_link(first, link);
		slot_append(top, link);
		return true;
	}
	if (mostly_after(link, top->to.last)) {
		if (unlikely(top->count >= CROWDING_CHECK_INTERVAL))
			return false;
		slot_add_last(top, link);
		return true;
	}
	if (!mostly_after(link, first))
		order->first = link;
	if (unlikely(top->count >= SHORT_RING))
		return false;
	slot_insert_sorted(top, link);
	return true;
}

/*
 * Inserts a link if that takes no new rung and no tree, as it does for most.  Even if it returns
 * false it has updated order->first, so sched__order_insert() must follow.
 */
static HOT_INLINE bool order_try_to_insert(struct sched_order_ *order, struct sched_link_ *link)
{
	return is_split(&order->top) ? order_try_calendar(order, link)
				     : order_try_ring(order, link);
}

/*
 * The calendar may be NULL.  Once an order has rungs in one, only sched__order_refile() can give it
 * another.  total_links, the size of the order or more, only decides when a slot is crowded.
 */
static HOT_INLINE void order_insert(struct sched_order_ *order, struct sched_link_ *link,
				    struct sched_calendar *calendar, size_t total_links)
{
	if (!order_try_to_insert(order, link))
		sched__order_insert(order, link, calendar, total_links);
}

void sched__order_remove(struct sched_order_ *order, struct sched_link_ *link);

/* Removes a link if that concerns only its neighbours and its slot, as it does for most. */
static HOT_INLINE bool order_try_to_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	if (unlikely(!is_in_slot(link)) || unlikely(link == order->first))
		return false;
	if (unlikely(slot_of(link)->count == 1))
		return calendar_try_to_empty(slot_of(link));
	slot_remove(slot_of(link), link);
	return true;
}

static HOT_INLINE void order_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	if (!order_try_to_remove(order, link))
		sched__order_remove(order, link);
}

/* Removes the first link, which is the only one in its slot, from an order with an empty tree. */
void sched__order_pop_only(struct sched_order_ *order);

/* Removes the first link.  With an empty tree and a sorted slot, its neighbour is the next. */
static HOT_INLINE void order_pop(struct sched_order_ *order)
{
	struct sched_link_ *link = order->first, *next = link->side[NEXT];

	if (unlikely(order->root || !slot_is_sorted(slot_of(link)))) {
		sched__order_remove(order, link);
		return;
	}
	if (next == link) {
		sched__order_pop_only(order);
		return;
	}
	ASSERT(link == slot_first(slot_of(link)));
	/* In a long ring each pop would wait for memory, so prefetch the link after next. */
	prefetch(next->side[NEXT]);
	prefetch_link(next->side[NEXT]);
	order->first = next;
	slot_of(link)->count--;
	ring_remove(link);
}

void sched__order_renew(struct sched_order_ *order, struct sched_link_ *first,
			struct sched_calendar *calendar, size_t total_links);

/* Gives the first link a later end.  If it then comes last in a ring, the ring only turns. */
static HOT_INLINE void order_renew_first(struct sched_order_ *order, int64_t end,
					 struct sched_calendar *calendar, size_t total_links)
{
	struct sched_link_ *link = order->first;
	struct sched_slot_ *top = &order->top;

	link->end = end;
	if (likely(!order->root && top->state == SORTED && mostly_after(link, top->to.last))) {
		top->to.last = link;
		order->first = link->side[NEXT];
		prefetch_link(order->first->side[NEXT]);
	} else {
		sched__order_renew(order, link, calendar, total_links);
	}
}

/*
 * An order whose first link nobody needs can be used as a bag, with these two in place of the calls
 * above.  They are O(1), order->first is then any link, and only a cursor sorts.
 */
static inline void bag_insert(struct sched_order_ *bag, struct sched_link_ *link)
{
	slot_append(&bag->top, link);
	bag->first = link;
}

static inline void bag_remove(struct sched_order_ *bag, const struct sched_link_ *link)
{
	if (bag->top.count > 1)
		slot_remove(&bag->top, link);
	else
		slot_empty(&bag->top);
	if (bag->first == link)
		bag->first = bag->top.to.last;
}

/* Empties an order without looking at its links, which are left as they are. */
void sched__order_forget(struct sched_order_ *order);

/* Points everything that points to from at to, which already holds the same bytes. */
void sched__order_move_link(struct sched_order_ *order, struct sched_link_ *to,
			    const struct sched_link_ *from);

/* Mends the pointers to an order's top slot, after the order's bytes were copied to here. */
void sched__order_moved(struct sched_order_ *order);

#endif
