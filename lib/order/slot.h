/* Links, their key, and the slots that hold them in a ring. */
#ifndef SCHED_SLOT_H
#define SCHED_SLOT_H

#include "base/base.h"

enum { PREV, NEXT };
enum { LISTED = 2 }; /* in link->up, which then leads to a slot and not up a tree */

enum slot_state {
	SORTED, /* or empty */
	MIXED,
	SPLIT, /* into a rung */
};

/* (end, priority, seq), compared like three digits with a borrow and no branch. */
static HOT_INLINE bool link_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return a->end - (a->priority - (a->seq < b->seq) < b->priority) < b->end;
}

/* Either may be NULL. */
static HOT_INLINE struct sched_link_ *earlier_link(struct sched_link_ *a, struct sched_link_ *b)
{
	return !a || (b && link_before(b, a)) ? b : a;
}

static inline bool is_listed(const struct sched_link_ *link)
{
	return link->up & LISTED;
}

static inline struct sched_slot_ *slot_of(const struct sched_link_ *link)
{
	return (struct sched_slot_ *)(link->up - LISTED);
}

static HOT_INLINE void ring_insert(struct sched_link_ *link, struct sched_link_ *prev,
				   struct sched_link_ *next)
{
	link->side[PREV] = prev;
	link->side[NEXT] = next;
	prev->side[NEXT] = link;
	next->side[PREV] = link;
}

static HOT_INLINE void ring_remove(const struct sched_link_ *link)
{
	struct sched_link_ *prev = link->side[PREV], *next = link->side[NEXT];

	prev->side[NEXT] = next;
	next->side[PREV] = prev;
}

static HOT_INLINE void slot_claim(struct sched_slot_ *slot, struct sched_link_ *link)
{
	link->up = (uintptr_t)slot + LISTED;
	slot->count++;
}

/* Adds a link at the back, and notes whether the slot is still sorted. */
static HOT_INLINE void slot_append(struct sched_slot_ *slot, struct sched_link_ *link)
{
	struct sched_link_ *first = slot->to.first, *last;

	slot_claim(slot, link);
	if (!first) {
		slot->to.first = link->side[PREV] = link->side[NEXT] = link;
		return;
	}
	last = first->side[PREV];
	slot->state |= link_before(link, last);
	ring_insert(link, last, first);
}

/* Puts a link that belongs before the last of a sorted ring in its place, by a walk. */
static HOT_INLINE void slot_sort_in(struct sched_slot_ *slot, struct sched_link_ *link)
{
	struct sched_link_ *next = slot->to.first;

	if (link_before(link, next))
		slot->to.first = link;
	else
		do
			next = next->side[NEXT];
		while (!link_before(link, next));
	ring_insert(link, next->side[PREV], next);
}

static inline void slot_empty(struct sched_slot_ *slot)
{
	slot->to.first = NULL;
	slot->count = 0;
	slot->state = SORTED;
}

/* The link after this one in its slot, or NULL. */
static inline struct sched_link_ *slot_next(const struct sched_link_ *link)
{
	return link->side[NEXT] == slot_of(link)->to.first ? NULL : link->side[NEXT];
}

#endif
