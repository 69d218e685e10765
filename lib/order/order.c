/*
 * Choosing between the slots and the tree, and finding the first link of the two.
 *
 * A link never passes between the two by itself.  When the first link leaves, the next is the
 * lesser of the tree's least and the head of the earliest slot.  If that slot is unsorted, it is
 * sorted when it has few links or cannot be split, and is otherwise split.
 *
 * The sizes to tune are FEW_LINKS, SHORT_RING, CROWDING_CHECK_INTERVAL, SPLIT_AT_ONCE and
 * SMALL_SLOT.
 */
#include "order/order.h"

/* Finds the first link anew, given a slot under which the least of those in slots must be. */
static OUT_OF_LINE void find_first(struct sched_order_ *order, struct sched_slot_ *above)
{
	struct sched_slot_ *slot = above;
	bool was_leaf = !is_split(above);

	while (!calendar_is_ready(slot = calendar_first(slot)))
		sched__calendar_prepare(slot);
	/* If the search went down to a finer rung, the slots that come next are made ready. */
	if (HAS_CALENDARS && slot != above && unlikely(was_leaf || rung_of(slot)->parent != above))
		sched__calendar_split_ahead(slot);
	order->first = slot_first(slot);
	if (unlikely(order->root))
		order->first = earlier_link(rb_least(order->root), order->first);
}

/* link_before(), for a link that mostly has the highest rank.  The ends alone then decide. */
static HOT_INLINE bool newcomer_before(const struct sched_link_ *link,
				       const struct sched_link_ *other)
{
	int64_t end = link->end;

	if (unlikely(link->rank < other->rank)) {
		/* So that this stays a branch, which the descent need not wait for. */
		keep_loaded(end);
		end--;
	}
	return end < other->end;
}

static OUT_OF_LINE void tree_insert(struct sched_order_ *order, struct sched_link_ *link)
{
	rb_add(&order->root, link, newcomer_before);
}

static OUT_OF_LINE bool calendar_insert(struct sched_order_ *order, struct sched_link_ *link,
					struct sched_calendar *calendar, size_t total_links)
{
	if (!sched__calendar_file(&order->top, link, calendar, order->first, total_links))
		return false;
	if (link == order->first && calendar->unfinished) /* (4) of calendar.h */
		calendar_first(&order->top);
	return true;
}

void sched__order_insert(struct sched_order_ *order, struct sched_link_ *link,
			 struct sched_calendar *calendar, size_t total_links)
{
	struct sched_slot_ *top = &order->top;

	ASSERT(top->to.last && (calendar || !is_split(top)));
	if (HAS_CALENDARS && calendar && calendar_insert(order, link, calendar, total_links))
		return;
	if (top->state == SORTED && !link_before(link, top->to.last))
		slot_add_last(top, link);
	else
		tree_insert(order, link);
}

static OUT_OF_LINE void tree_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	if (link != order->first) {
		sched__rb_erase(&order->root, link);
		return;
	}
	order->first = sched__rb_pop(&order->root, link);
	if (is_split(&order->top))
		find_first(order, &order->top);
	else
		order->first = earlier_link(order->first, slot_first(&order->top));
}

void sched__order_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_slot_ *slot;

	if (unlikely(!is_in_slot(link))) {
		tree_remove(order, link);
		return;
	}
	slot = slot_of(link);
	if (slot->count > 1)
		slot_remove(slot, link);
	else if (is_in_rung(slot))
		slot = sched__calendar_remove_only(link);
	else
		slot_empty(slot);
	if (link == order->first)
		find_first(order, slot);
}

/* By (4) of calendar.h the rung has no backlog, so the next link is under its earliest slot. */
void sched__order_pop_only(struct sched_order_ *order)
{
	struct sched_slot_ *slot = slot_of(order->first), *next;

	ASSERT(!order->root && slot->count == 1);
	if (unlikely(!calendar_try_to_empty(slot))) {
		sched__order_remove(order, order->first);
		return;
	}
	next = &rung_of(slot)->slot[lowest_bit(rung_of(slot)->used)];
	if (slot_is_sorted(next) && next->index <= rung_of(slot)->fetched)
		order->first = next->to.last->side[NEXT];
	else
		find_first(order, rung_of(slot)->parent);
}

/* Taking a link out never looks at its own end. */
void sched__order_renew(struct sched_order_ *order, struct sched_link_ *first,
			struct sched_calendar *calendar, size_t total_links)
{
	order_pop(order);
	order_insert(order, first, calendar, total_links);
}

void sched__order_forget(struct sched_order_ *order)
{
	if (is_split(&order->top))
		sched__calendar_forget(order->top.to.rung);
	slot_empty(&order->top);
	order->first = order->root = NULL;
}

void sched__order_move_link(struct sched_order_ *order, struct sched_link_ *to,
			    const struct sched_link_ *from)
{
	if (order->first == from)
		order->first = to;
	if (!is_in_slot(to)) {
		sched__rb_replace(&order->root, from, to);
		return;
	}
	if (to->side[NEXT] == from)
		to->side[PREV] = to->side[NEXT] = to;
	ring_insert(to, to->side[PREV], to->side[NEXT]);
	if (slot_of(to)->to.last == from)
		slot_of(to)->to.last = to;
}

void sched__order_moved(struct sched_order_ *order)
{
	struct sched_slot_ *top = &order->top;

	if (top->state == SPLIT) {
		top->to.rung->parent = top;
		return;
	}
	for (struct sched_link_ *link = slot_first(top); link; link = slot_next(link))
		link->up = (uintptr_t)top + IN_SLOT;
}
