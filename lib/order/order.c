/* Choosing between the slots and the tree, and finding the first link of the two. */
#include "order/order.h"

static OUT_OF_LINE void plant(struct sched_order_ *order, struct sched_link_ *link)
{
	rb_add(&order->root, link, link_before);
}

void sched__order_insert(struct sched_order_ *order, struct sched_link_ *link,
			 struct sched_calendar *calendar, size_t crowd)
{
	struct sched_slot_ *top = &order->top;

	if (calendar && sched__calendar_file(top, link, calendar, crowd))
		return;
	if (top->state == SORTED && !link_before(link, top->to.first->side[PREV]))
		slot_append(top, link);
	else
		plant(order, link);
}

/* Leaves a slot's links to the tree.  Returns what sched__calendar_vacate() does. */
static struct sched_slot_ *spill(struct sched_order_ *order, struct sched_slot_ *slot)
{
	struct sched_link_ *link = slot->to.first, *next;

	link->side[PREV]->side[NEXT] = NULL;
	for (; link; link = next) {
		next = link->side[NEXT];
		plant(order, link);
	}
	return sched__calendar_vacate(slot);
}

/* The least link at or under a slot, or one of the tree that is earlier still. */
static struct sched_link_ *first_listed(struct sched_order_ *order, struct sched_slot_ *slot)
{
	do {
		slot = calendar_first(slot);
		if (slot->state == SORTED || sched__calendar_sort(slot))
			return slot->to.first;
	} while (sched__calendar_split(slot));
	spill(order, slot);
	return rb_least(order->root);
}

/* Returns the slot, or the nearest above it that still has links. */
static struct sched_slot_ *unlist(struct sched_link_ *link)
{
	struct sched_slot_ *slot = slot_of(link);

	if (link->side[NEXT] == link)
		return sched__calendar_vacate(slot);
	ring_remove(link);
	if (slot->to.first == link)
		slot->to.first = link->side[NEXT];
	slot->count--;
	return slot;
}

void sched__order_remove(struct sched_order_ *order, struct sched_link_ *link)
{
	struct sched_slot_ *slot = &order->top;
	struct sched_link_ *planted;

	if (link != order->first) {
		if (is_listed(link))
			unlist(link);
		else
			sched__rb_erase(&order->root, link);
		return;
	}
	if (is_listed(link)) {
		slot = unlist(link);
		planted = rb_least(order->root);
	} else {
		planted = sched__rb_pop(&order->root, link);
	}
	order->first = earlier_link(planted, first_listed(order, slot));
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
	if (slot_of(to)->to.first == from)
		slot_of(to)->to.first = to;
}

void sched__order_moved(struct sched_order_ *order)
{
	struct sched_slot_ *top = &order->top;

	if (top->state == SPLIT) {
		top->to.rung->parent = top;
		return;
	}
	for (struct sched_link_ *link = top->to.first; link; link = slot_next(link))
		link->up = (uintptr_t)top + LISTED;
}

static struct cursor from_the_start(const struct sched_order_ *order, struct sched_link_ *last)
{
	return (struct cursor){ calendar_first(&order->top)->to.first, rb_least(order->root),
				last };
}

struct cursor sched__order_sorted(struct sched_order_ *order)
{
	struct cursor cursor;

	for (struct sched_slot_ *slot = calendar_first(&order->top), *next; slot; slot = next) {
		next = sched__calendar_next(slot);
		if (slot->state == MIXED && !sched__calendar_sort(slot))
			spill(order, slot);
	}
	cursor = from_the_start(order, NULL);
	order->first = earlier_link(cursor.planted, cursor.listed); /* it may have had an equal */
	return cursor;
}

struct cursor sched__order_unsorted(const struct sched_order_ *order)
{
	return from_the_start(order, order->first);
}

static struct sched_link_ *next_listed(const struct sched_link_ *link)
{
	const struct sched_slot_ *slot;

	if (slot_next(link))
		return slot_next(link);
	slot = sched__calendar_next(slot_of(link));
	return slot ? slot->to.first : NULL;
}

struct sched_link_ *sched__cursor_next(struct cursor *cursor)
{
	struct sched_link_ *link;

	while ((link = earlier_link(cursor->planted, cursor->listed))) {
		if (link == cursor->listed)
			cursor->listed = next_listed(link);
		else
			cursor->planted = sched__rb_next(link);
		if (link != cursor->last)
			return link;
	}
	link = cursor->last;
	cursor->last = NULL;
	return link;
}

size_t sched__order_count_until(const struct sched_order_ *order, int64_t end)
{
	struct cursor at = from_the_start(order, NULL);
	const struct sched_slot_ *final = NULL; /* the first slot with a later link */
	size_t count = 0;

	for (; at.planted && at.planted->end <= end; at.planted = sched__rb_next(at.planted))
		count++;
	for (; at.listed && (!final || slot_of(at.listed) == final);
	     at.listed = next_listed(at.listed)) {
		if (at.listed->end <= end)
			count++;
		else if ((final = slot_of(at.listed))->state == SORTED)
			break;
	}
	return count;
}

void sched__order_refile(struct sched_order_ *order, int64_t shift, struct sched_calendar *calendar,
			 size_t crowd)
{
	struct cursor cursor = sched__order_unsorted(order);
	struct sched_link_ *link, *out = NULL;

	while ((link = sched__cursor_next(&cursor))) {
		sched__order_remove(order, link);
		link->side[NEXT] = out;
		out = link;
	}
	while ((link = out)) {
		out = link->side[NEXT];
		link->end = time_shift(link->end, shift);
		order_insert(order, link, calendar, crowd);
	}
}
