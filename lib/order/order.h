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
 * Invariant: order->first is the least of all the links, and if it is in a slot that is sorted,
 * it is that slot's first.
 */
#ifndef SCHED_ORDER_H
#define SCHED_ORDER_H

#include "order/calendar.h"
#include "order/rbtree.h"

enum { SHORT_RING = 16 }; /* links that are quicker to walk past than to file or balance */

static inline int64_t order_first_end(const struct sched_order_ *order)
{
	return order->first ? order->first->end : SCHED_NEVER;
}

/* The slower half of order_insert(), which has already seen to order->first. */
void sched__order_insert(struct sched_order_ *order, struct sched_link_ *link,
			 struct sched_calendar *calendar, size_t crowd);

/* The same, faster, for the link with the highest seq in an order with no calendar. */
void sched__order_insert_bare(struct sched_order_ *order, struct sched_link_ *link);

/* Inserts a link if that takes no new rung and no tree, as it does for most. */
static HOT_INLINE bool order_try_to_insert(struct sched_order_ *order, struct sched_link_ *link,
					   bool newest)
{
	struct sched_slot_ *top = &order->top;
	struct sched_link_ *first = order->first;

	if (likely(is_split(top))) {
		if (unlikely(link->end <= first->end) && goes_before(link, first, newest))
			order->first = link;
		return calendar_try_to_file(top, link, newest);
	}
	if (unlikely(!top->to.last)) {
		order->first = earlier_link(first, link);
		slot_append(top, link, newest);
		return true;
	}
	if (!goes_before(link, top->to.last, newest)) {
		if (unlikely(top->count >= ROLL_CALL))
			return false;
		slot_add(top, link);
		return true;
	}
	order->first = goes_before(link, first, newest) ? link : first;
	if (unlikely(top->count >= SHORT_RING))
		return false;
	slot_sort_in(top, link);
	return true;
}

/* The calendar may be NULL, but not change.  crowd is at least the number of links. */
static HOT_INLINE void order_insert(struct sched_order_ *order, struct sched_link_ *link,
				    struct sched_calendar *calendar, size_t crowd)
{
	if (!order_try_to_insert(order, link, false))
		sched__order_insert(order, link, calendar, crowd);
}

void sched__order_remove(struct sched_order_ *order, struct sched_link_ *link);

/* Removes a link if that concerns only its neighbours and its slot, as it does for most. */
static HOT_INLINE bool order_try_to_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_slot_ *slot = slot_of(link);
	unsigned strays;

	if (unlikely(!is_listed(link)) || unlikely(link == order->first))
		return false;
	strays = slot->strays - (unsigned)(link->up & STRAY);
	if (unlikely(strays + 1 == slot->count))
		return false;
	slot->strays = (uint16_t)strays;
	slot_remove(slot, link);
	return true;
}

static HOT_INLINE void order_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	if (!order_try_to_remove(order, link))
		sched__order_remove(order, link);
}

/* Removes the first link, which is alone in its slot, from an order with an empty tree. */
void sched__order_pop_lone(struct sched_order_ *order, struct sched_slot_ *slot);

/* Removes the first link, whose heir is mostly its neighbour. */
static HOT_INLINE void order_pop(struct sched_order_ *order)
{
	struct sched_link_ *link = order->first, *next = link->side[NEXT];
	struct sched_slot_ *slot = slot_of(link);

	if (unlikely(order->root || !slot_is_sorted(slot))) {
		sched__order_remove(order, link);
	} else if (next == link) {
		sched__order_pop_lone(order, slot);
	} else {
		/* A long run of ties is one chain of waits for memory.  Stay a link ahead. */
		prefetch(next->side[NEXT]);
		prefetch_link(next->side[NEXT]);
		order->first = next;
		slot->count--;
		ring_remove(link);
	}
}

/* Returns whether a link may be given a later end, or a higher seq, without being taken out. */
static HOT_INLINE bool order_try_to_postpone(struct sched_order_ *order, struct sched_link_ *link)
{
	return is_listed(link) && link != order->first && calendar_try_to_stray(link);
}

/* Points everything that points to from at to, which already holds the same bytes. */
void sched__order_move_link(struct sched_order_ *order, struct sched_link_ *to,
			    const struct sched_link_ *from);

/* The same for an order itself. */
void sched__order_moved(struct sched_order_ *order);

/* Sends every stray to where it belongs. */
void sched__order_settle(struct sched_order_ *order);

#endif
