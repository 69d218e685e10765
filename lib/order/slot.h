/*
 * A link is an entry in an order, with the key (end, priority, seq).  A slot holds links in a ring:
 * a circular, doubly linked list.  It points to the last, whose next is the first.
 */
#ifndef SCHED_SLOT_H
#define SCHED_SLOT_H

#include "base/base.h"

enum { PREV, NEXT };

/* Added to link->up when that leads to a slot, and not up a tree. */
enum { IN_SLOT = 2 };

enum slot_state {
	SORTED, /* or empty */
	UNSORTED,
	APPEND_ONLY, /* sorted, and refuses any link that would change that */
	SPLIT,	     /* into a rung */
};

_Static_assert((SPLIT & UNSORTED) && !(APPEND_ONLY & UNSORTED), "one bit means not sorted");

/* Up to so many links, an insertion sort is quicker than a merge sort or a split. */
enum { FEW_LINKS = 8 };

/* A rank is priority * SEQ_LIMIT + seq.  At 100 million armings a second, seq lasts 22 years. */
#define SEQ_LIMIT (INT64_C(1) << 56)

static HOT_INLINE uint64_t seq_of(const struct sched_link_ *link)
{
	return (uint64_t)link->rank % SEQ_LIMIT;
}

static HOT_INLINE int priority_of(const struct sched_link_ *link)
{
	return (int8_t)((uint64_t)link->rank / SEQ_LIMIT);
}

static HOT_INLINE void set_seq(struct sched_link_ *link, uint64_t seq)
{
	link->rank = (link->rank & -SEQ_LIMIT) | (int64_t)seq;
}

static inline void set_priority(struct sched_link_ *link, int priority)
{
	link->rank = priority * SEQ_LIMIT + (int64_t)seq_of(link);
}

/*
 * Compares two keys with no branch, as in a subtraction of two digits: a lower rank borrows from
 * the end.  No end is INT64_MIN, so that cannot wrap.
 */
static HOT_INLINE bool link_before(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return a->end - (a->rank < b->rank) < b->end;
}

/* !link_before() in fewer steps, where a branch on the ends is easy to predict. */
static HOT_INLINE bool mostly_after(const struct sched_link_ *a, const struct sched_link_ *b)
{
	return a->end > b->end || (a->end == b->end && a->rank >= b->rank);
}

/* Either may be NULL. */
static HOT_INLINE struct sched_link_ *earlier_link(struct sched_link_ *a, struct sched_link_ *b)
{
	return !a || (b && link_before(b, a)) ? b : a;
}

/* Prefetches the bytes that follow a link: the fields of its node that are needed to run it. */
static HOT_INLINE void prefetch_link(const struct sched_link_ *link)
{
	prefetch((const void *)((uintptr_t)link + 2 * sizeof(*link) - 1));
}

static inline bool is_in_slot(const struct sched_link_ *link)
{
	return link->up & IN_SLOT;
}

static inline struct sched_slot_ *slot_of(const struct sched_link_ *link)
{
	ASSERT(is_in_slot(link));
	return (struct sched_slot_ *)(link->up - IN_SLOT);
}

static HOT_INLINE void ring_insert(struct sched_link_ *link, struct sched_link_ *prev,
				   struct sched_link_ *next)
{
	link->side[PREV] = prev;
	prev->side[NEXT] = link;
	link->side[NEXT] = next;
	next->side[PREV] = link;
}

static HOT_INLINE void ring_remove(const struct sched_link_ *link)
{
	struct sched_link_ *prev = link->side[PREV], *next = link->side[NEXT];

	ASSERT(prev->side[NEXT] == link && next->side[PREV] == link);
	prev->side[NEXT] = next;
	next->side[PREV] = prev;
}

/* Points a link to its slot and counts it.  The caller puts it in the ring. */
static HOT_INLINE void slot_claim(struct sched_slot_ *slot, struct sched_link_ *link)
{
	ASSERT(slot->state != SPLIT);
	link->up = (uintptr_t)slot + IN_SLOT;
	slot->count++;
}

/* NULL for an empty slot. */
static HOT_INLINE struct sched_link_ *slot_first(const struct sched_slot_ *slot)
{
	ASSERT(slot->state != SPLIT);
	return slot->to.last ? slot->to.last->side[NEXT] : NULL;
}

/* The link after this one in its slot, or NULL. */
static inline struct sched_link_ *slot_next(const struct sched_link_ *link)
{
	ASSERT(slot_of(link)->state != SPLIT);
	return link == slot_of(link)->to.last ? NULL : link->side[NEXT];
}

static HOT_INLINE bool slot_is_sorted(const struct sched_slot_ *slot)
{
	return !(slot->state & UNSORTED);
}

/* Adds a link that belongs at the back of a ring that is not empty. */
static HOT_INLINE void slot_add_last(struct sched_slot_ *slot, struct sched_link_ *link)
{
	struct sched_link_ *last = slot->to.last;

	ASSERT(last && !link_before(link, last));
	slot->to.last = link;
	slot_claim(slot, link);
	ring_insert(link, last, last->side[NEXT]);
}

/* Adds any link at the back, and notes whether the slot is still sorted. */
static HOT_INLINE void slot_append(struct sched_slot_ *slot, struct sched_link_ *link)
{
	/* A branch on an empty slot would mispredict.  So there the link goes in behind itself. */
	uintptr_t if_empty = (uintptr_t)link & -(uintptr_t)!slot->to.last;
	struct sched_link_ *last = (struct sched_link_ *)((uintptr_t)slot->to.last | if_empty);

	ASSERT(slot->state != APPEND_ONLY || !link_before(link, last));
	slot->to.last = link->side[NEXT] = link;
	slot_claim(slot, link);
	slot->state |= link_before(link, last);
	ring_insert(link, last, last->side[NEXT]);
}

/* Walks a sorted ring from its first link, and puts one in its place. */
static HOT_INLINE void slot_insert_sorted(struct sched_slot_ *slot, struct sched_link_ *link)
{
	struct sched_link_ *next = slot->to.last->side[NEXT];

	ASSERT(slot_is_sorted(slot) && link_before(link, slot->to.last));
	while (next->end < link->end)
		next = next->side[NEXT];
	while (unlikely(next->end == link->end) && link->rank >= next->rank)
		next = next->side[NEXT];
	slot_claim(slot, link);
	ring_insert(link, next->side[PREV], next);
}

/* Removes a link that is not the only one, from a slot's ring or a split slot's backlog. */
static HOT_INLINE void slot_remove(struct sched_slot_ *slot, const struct sched_link_ *link)
{
	ASSERT(slot->count > 1);
	slot->to.last = slot->to.last == link ? link->side[PREV] : slot->to.last;
	slot->count--;
	ring_remove(link);
}

static inline void slot_empty(struct sched_slot_ *slot)
{
	slot->to.last = NULL;
	slot->count = 0;
	slot->state = SORTED;
}

/* Pushes a link that is in no order on a stack, through its NEXT pointer. */
static inline void push_link(struct sched_link_ **stack, struct sched_link_ *link)
{
	link->side[NEXT] = *stack;
	*stack = link;
}

/* Sorts a slot that is not empty, in O(n log n).  Equal links keep their order. */
void sched__slot_sort(struct sched_slot_ *slot);

#endif
