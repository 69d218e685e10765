/* Links, their key, and the slots that hold them in a ring. */
#ifndef SCHED_SLOT_H
#define SCHED_SLOT_H

#include "base/base.h"

enum { PREV, NEXT };

/* The low bits of link->up, when it leads to a slot and not up a tree. */
enum { STRAY = 1, LISTED = 2 };

enum slot_state {
	SORTED, /* or empty; its strays do not count */
	MIXED,
	STRICT, /* sorted, and takes no link that would change that */
	SPLIT,	/* into a rung */
};

enum { FEW_LINKS = 8 }; /* are quicker to sort by walking than in any other way */

/* (end, priority, seq), compared like three digits with a borrow and no branch. */
static HOT_INLINE bool link_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return a->end - (a->priority - (a->seq < b->seq) < b->priority) < b->end;
}

/* The same, faster, if a is known to have the higher seq.  Pass a constant. */
static HOT_INLINE bool goes_before(const struct sched_link_ *a, const struct sched_link_ *b,
				   bool newest)
{
	int64_t outranks = (int64_t)((uint64_t)((int64_t)a->priority - b->priority) >> 63);

	return newest ? a->end - outranks < b->end : link_before(a, b);
}

/* Either may be NULL. */
static HOT_INLINE struct sched_link_ *earlier_link(struct sched_link_ *a, struct sched_link_ *b)
{
	return !a || (b && link_before(b, a)) ? b : a;
}

/* For a link that is being read: running its node reads as much again, just behind it. */
static HOT_INLINE void prefetch_link(const struct sched_link_ *link)
{
	prefetch((const void *)((uintptr_t)link + 2 * sizeof(*link) - 1));
}

static inline bool is_listed(const struct sched_link_ *link)
{
	return link->up & LISTED;
}

static inline struct sched_slot_ *slot_of(const struct sched_link_ *link)
{
	return (struct sched_slot_ *)(link->up & ~(uintptr_t)(LISTED | STRAY));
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

/* NULL for an empty slot. */
static HOT_INLINE struct sched_link_ *slot_first(const struct sched_slot_ *slot)
{
	return slot->to.last ? slot->to.last->side[NEXT] : NULL;
}

/* The link after this one in its slot, or NULL. */
static inline struct sched_link_ *slot_next(const struct sched_link_ *link)
{
	return link == slot_of(link)->to.last ? NULL : link->side[NEXT];
}

_Static_assert((SPLIT & MIXED) && !(STRICT & MIXED), "one bit says that a slot is not sorted");

/* Whether a slot holds a ring, in the order of the keys. */
static HOT_INLINE bool slot_is_sorted(const struct sched_slot_ *slot)
{
	return !((slot->state & MIXED) | slot->strays);
}

/* Adds a link at the back of a ring that is not empty. */
static HOT_INLINE void slot_add(struct sched_slot_ *slot, struct sched_link_ *link)
{
	struct sched_link_ *last = slot->to.last;

	slot->to.last = link;
	slot_claim(slot, link);
	ring_insert(link, last, last->side[NEXT]);
}

/* Adds a link at the back, and notes whether the slot is still sorted. */
static HOT_INLINE void slot_append(struct sched_slot_ *slot, struct sched_link_ *link, bool newest)
{
	/* Whether a slot is empty is a coin toss, so a lone link follows itself: no branch. */
	struct sched_link_ *last = slot->to.last ? slot->to.last : link;

	keep_loaded(last);
	slot->to.last = link->side[NEXT] = link;
	slot_claim(slot, link);
	slot->state |= goes_before(link, last, newest);
	ring_insert(link, last, last->side[NEXT]);
}

/* Puts a link in its place in a sorted ring, by a walk.  It must belong before the last. */
static HOT_INLINE void slot_sort_in(struct sched_slot_ *slot, struct sched_link_ *link)
{
	struct sched_link_ *next = slot->to.last->side[NEXT];

	/* The ends alone decide for most links. */
	while (next->end < link->end)
		next = next->side[NEXT];
	while (unlikely(next->end == link->end) && !link_before(link, next))
		next = next->side[NEXT];
	slot_claim(slot, link);
	ring_insert(link, next->side[PREV], next);
}

/* Takes a link out of a slot that keeps others. */
static HOT_INLINE void slot_remove(struct sched_slot_ *slot, const struct sched_link_ *link)
{
	slot->to.last = slot->to.last == link ? link->side[PREV] : slot->to.last;
	slot->count--;
	ring_remove(link);
}

/* Cuts a slot's ring into a chain that ends in NULL, and returns its first link. */
static inline struct sched_link_ *slot_unroll(const struct sched_slot_ *slot)
{
	struct sched_link_ *first = slot->to.last->side[NEXT];

	slot->to.last->side[NEXT] = NULL;
	return first;
}

static inline void slot_empty(struct sched_slot_ *slot)
{
	slot->to.last = NULL;
	slot->count = slot->strays = 0;
	slot->state = SORTED;
}

/* A stack holds links that are on their way to a place. */
static inline void push_link(struct sched_link_ **stack, struct sched_link_ *link)
{
	link->side[NEXT] = *stack;
	*stack = link;
}

/* Moves a slot's strays to a stack.  If it has no other links, it must be emptied next. */
void sched__slot_evict(struct sched_slot_ *slot, struct sched_link_ **homeless);

/* Sorts a slot that has no strays. */
void sched__slot_sort(struct sched_slot_ *slot);

#endif
