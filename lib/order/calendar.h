/*
 * A calendar sorts links by the digits of their ends, and no sooner than it must.  A slot that is
 * crowded, or that comes first, is split into a rung of 64 finer ones:
 *
 *	top    [ split ]
 *	          |
 *	rung      [ ][split][mixed][sorted][split][mixed][ ] ...
 *	                |                    |
 *	rungs           [sorted][ ][mixed]   [mixed][mixed][mixed] ...
 *
 * It has no cursor and no unit: the rungs go where the links are, at whatever scale.  Their storage
 * is a struct sched_calendar, which several orders may share.
 *
 * Invariants, cited by number:
 *
 *  1. A link lies in the slot that its end leads to from the top.
 *  2. A rung has a bit in used for each slot that is not empty, and at least one.
 *  3. A slot is let grow past its share of the links only while it stays sorted.  So no call
 *     sorts more than a share.
 */
#ifndef SCHED_CALENDAR_H
#define SCHED_CALENDAR_H

#include "order/slot.h"

#include <gamesched/queue.h>

enum { RUNG_BITS = 6, RUNG_SLOTS = 1 << RUNG_BITS };
enum { RUNGS = sizeof(((struct sched_calendar *)0)->rung) / sizeof(struct sched_rung_) };

/* Makes raw storage a calendar with every rung free. */
static inline void calendar_clear(struct sched_calendar *calendar)
{
	calendar->taken = calendar->count = 0;
	for (size_t i = 0; i < RUNGS; i++)
		calendar->rung[i].calendar = NULL;
}

/* An end, as digits that sort the same way. */
static inline uint64_t key_of(const struct sched_link_ *link)
{
	return (uint64_t)link->end + (UINT64_C(1) << 63);
}

static inline bool rung_covers(const struct sched_rung_ *rung, uint64_t key)
{
	return key >> rung->shift >> RUNG_BITS == rung->prefix;
}

static inline unsigned digit_in(const struct sched_rung_ *rung, uint64_t key)
{
	return key >> rung->shift & (RUNG_SLOTS - 1);
}

/* Not for a top slot. */
static inline struct sched_rung_ *rung_of(const struct sched_slot_ *slot)
{
	return outer(slot - (slot->index - 1), struct sched_rung_, slot);
}

/* What a slot may hold before it counts as crowded, with so many links in all. */
static inline size_t share_of(size_t crowd)
{
	return crowd / 16 + 256;
}

/* Files a link under a top slot that is not empty, or returns false if there is no room. */
bool sched__calendar_file(struct sched_slot_ *top, struct sched_link_ *link,
			  struct sched_calendar *calendar, size_t crowd);

/* The same under a split one, if it needs no new rung: the common case, with no call. */
static HOT_INLINE bool calendar_try_to_file(struct sched_slot_ *top, struct sched_link_ *link,
					    size_t crowd)
{
	struct sched_rung_ *rung = top->to.rung;
	uint64_t key = key_of(link);
	unsigned digit;

	if (unlikely(!rung_covers(rung, key)))
		return false;
	while (rung->slot[digit = digit_in(rung, key)].state == SPLIT)
		rung = rung->slot[digit].to.rung;
	if (unlikely(rung->slot[digit].count >= share_of(crowd)))
		return false;
	rung->used |= UINT64_C(1) << digit;
	slot_append(&rung->slot[digit], link);
	return true;
}

/* Empties a slot whose links have gone.  Returns the nearest slot above that has any, or the top.
 */
struct sched_slot_ *sched__calendar_vacate(struct sched_slot_ *slot);

/* The earliest slot at or under one, of those that are not split. */
static HOT_INLINE struct sched_slot_ *calendar_first(const struct sched_slot_ *slot)
{
	while (slot->state == SPLIT)
		slot = &slot->to.rung->slot[lowest_bit(slot->to.rung->used)];
	return writable(slot);
}

/* The next such slot that is not empty, or NULL. */
struct sched_slot_ *sched__calendar_next(const struct sched_slot_ *slot);

/* Sorts a mixed slot, if it has few links. */
bool sched__calendar_sort(struct sched_slot_ *slot);

/* Splits a mixed slot that comes first, if a rung is free and the slot is wide enough. */
bool sched__calendar_split(struct sched_slot_ *slot);

#endif
