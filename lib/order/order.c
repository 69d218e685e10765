/* Choosing between the slots and the tree, and finding the first link of the two. */
#include "order/order.h"

static OUT_OF_LINE void plant(struct sched_order_ *order, struct sched_link_ *link)
{
	rb_add(&order->root, link, link_before);
}

static HOT_INLINE bool newest_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return goes_before(a, b, true);
}

void sched__order_insert_bare(struct sched_order_ *order, struct sched_link_ *link)
{
	if (newest_before(link, order->top.to.last))
		rb_add(&order->root, link, newest_before);
	else
		slot_add(&order->top, link);
}

/* Finds a place for each homeless link, and for any that they displace. */
static void rehouse(struct sched_order_ *order, struct filing *filing)
{
	struct sched_slot_ *top = &order->top;

	for (struct sched_link_ *link; (link = filing->homeless);) {
		filing->homeless = link->side[NEXT];
		if (top->state == SPLIT && calendar_try_to_file(top, link, false))
			continue;
		if (!top->to.last)
			slot_append(top, link, false);
		else if (!sched__calendar_file(top, link, filing))
			plant(order, link);
	}
}

static struct filing filing_for(const struct sched_slot_ *slot)
{
	return (struct filing){ .calendar = rung_of(slot)->calendar,
				.share = rung_of(slot)->share };
}

void sched__order_insert(struct sched_order_ *order, struct sched_link_ *link,
			 struct sched_calendar *calendar, size_t crowd)
{
	struct filing filing = { .calendar = calendar, .share = share_of(crowd) };
	struct sched_slot_ *top = &order->top;

	if (HAS_CALENDARS && calendar && sched__calendar_file(top, link, &filing))
		rehouse(order, &filing);
	else if (top->state == SORTED && !link_before(link, top->to.last))
		slot_add(top, link);
	else
		plant(order, link);
}

/* Finds the first link anew, given a slot under which the least listed one must be. */
static OUT_OF_LINE void find_first(struct sched_order_ *order, struct sched_slot_ *slot)
{
	while (!calendar_is_ready(slot = calendar_first(slot))) {
		struct filing filing = filing_for(slot);

		sched__calendar_prepare(slot, &filing.homeless);
		if (filing.homeless)
			rehouse(order, &filing);
	}
	order->first = earlier_link(rb_least(order->root), slot_first(slot));
}

/* Returns the slot, or one above it under which the next link must be. */
static HOT_INLINE struct sched_slot_ *unlist(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_slot_ *slot = slot_of(link);
	struct filing filing;

	if (link->side[NEXT] == link)
		return sched__calendar_vacate(slot);
	slot->strays = (uint16_t)(slot->strays - (link->up & STRAY));
	slot_remove(slot, link);
	if (!HAS_CALENDARS || slot->strays < slot->count)
		return slot;
	/* Strays may not be left by themselves. */
	filing = filing_for(slot);
	sched__slot_evict(slot, &filing.homeless);
	sched__calendar_vacate(slot);
	rehouse(order, &filing);
	return &order->top;
}

void sched__order_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_slot_ *slot = &order->top;

	if (is_listed(link)) {
		slot = unlist(order, link);
	} else if (link == order->first && !is_split(slot)) {
		order->first = earlier_link(sched__rb_pop(&order->root, link), slot_first(slot));
		return;
	} else {
		sched__rb_erase(&order->root, link);
	}
	if (link == order->first)
		find_first(order, slot);
}

void sched__order_pop_lone(struct sched_order_ *order, struct sched_slot_ *slot)
{
	struct sched_rung_ *rung = is_in_rung(slot) ? rung_of(slot) : NULL;
	uint64_t rest = rung ? rung->used & (rung->used - 1) : 0;

	if (unlikely(!(rest & (rest - 1)))) { /* the rung itself may have to go */
		find_first(order, sched__calendar_vacate(slot));
		return;
	}
	slot_empty(slot);
	rung->used = rest;
	slot = &rung->slot[lowest_bit(rest)];
	if (slot_is_sorted(slot) && slot->index <= rung->fetched)
		order->first = slot->to.last->side[NEXT];
	else
		find_first(order, slot);
}

void sched__order_move_link(struct sched_order_ *order, struct sched_link_ *to,
			    const struct sched_link_ *from)
{
	if (order->first == from)
		order->first = to;
	if (!is_listed(to)) {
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
		link->up = (uintptr_t)top + LISTED;
}

void sched__order_settle(struct sched_order_ *order)
{
	struct filing filing = { .homeless = NULL };

	FOR_EACH_SLOT(slot, &order->top) {
		if (!slot->strays)
			continue;
		filing.calendar = rung_of(slot)->calendar;
		filing.share = (uint32_t)max_of(filing.share, rung_of(slot)->share);
		sched__slot_evict(slot, &filing.homeless);
	}
	rehouse(order, &filing);
}
