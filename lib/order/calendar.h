/*
 * A calendar sorts links by the digits of their ends, and no sooner than it must.  A slot that is
 * crowded, or that comes first, is split into a rung of 64 finer ones:
 *
 *	top    [split]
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
 *  1. A link lies in the slot that its end leads to from the top, unless it is a stray: one that
 *     was pushed back, and stays in an earlier slot for now.
 *  2. A slot with strays has another link too.  So the first slot holds the first link.
 *  3. A rung has a bit in used for each slot that is not empty, and at least one.
 *  4. Only a strict slot grows past twice its share of the links, which bounds the work of a call.
 */
#ifndef SCHED_CALENDAR_H
#define SCHED_CALENDAR_H

#include "order/slot.h"

#include <gamesched/queue.h>

/* -DSCHED_NO_CALENDAR leaves this code out of a small machine's program.  Only speed changes. */
#ifdef SCHED_NO_CALENDAR
#define HAS_CALENDARS false
#else
#define HAS_CALENDARS true
#endif

enum { RUNG_BITS = 6, RUNG_SLOTS = 1 << RUNG_BITS };
enum { RUNGS = sizeof(((struct sched_calendar *)0)->rung) / sizeof(struct sched_rung_) };

/* A slot is asked whether it is crowded each time that it gains so many links. */
enum { ROLL_CALL = 256 };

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

static inline bool is_in_rung(const struct sched_slot_ *slot)
{
	return HAS_CALENDARS && slot->index;
}

static inline bool is_split(const struct sched_slot_ *slot)
{
	return HAS_CALENDARS && slot->state == SPLIT;
}

/* Not for a top slot. */
static inline struct sched_rung_ *rung_of(const struct sched_slot_ *slot)
{
	return outer((uintptr_t)slot - (slot->index - 1U) * sizeof(*slot), struct sched_rung_,
		     slot);
}

/* What a slot may hold before it counts as crowded, with so many links in all. */
static inline uint32_t share_of(size_t crowd)
{
	return (uint32_t)(crowd / 16 + ROLL_CALL);
}

/*
 * The filing that one call has to do.  Making room in a crowded slot displaces its strays, which
 * could crowd the next slot, and so on through them all.  So a call makes room only once.
 */
struct filing {
	struct sched_calendar *calendar;
	uint32_t share;
	struct sched_link_ *homeless; /* a stack */
	bool made_room;
};

/* Files a link under a top slot that is not empty, or returns false if there is no room. */
bool sched__calendar_file(struct sched_slot_ *top, struct sched_link_ *link, struct filing *filing);

/* The same under a split one, if there is nothing to decide: the common case, with no call. */
static HOT_INLINE bool calendar_try_to_file(struct sched_slot_ *top, struct sched_link_ *link,
					    bool newest)
{
	struct sched_rung_ *rung = top->to.rung;
	uint64_t key = key_of(link);
	struct sched_slot_ *slot;
	size_t digit;

	if (unlikely(!rung_covers(rung, key)))
		return false;
	for (;; rung = slot->to.rung) {
		digit = digit_in(rung, key);
		slot = (struct sched_slot_ *)((char *)rung->slot + digit * sizeof(*slot));
		if (slot->state != SPLIT)
			break;
	}
	if (unlikely(slot->state == STRICT)) {
		if (goes_before(link, slot->to.last, newest))
			return false;
	} else if (unlikely((slot->count + 1) % ROLL_CALL == 0)) {
		return false;
	}
	rung->used |= UINT64_C(1) << digit;
	slot_append(slot, link, newest);
	return true;
}

/*
 * Lets a listed link stay where it is, though its key is about to grow.  In a small slot that would
 * not last, by (2).
 */
static HOT_INLINE bool calendar_try_to_stray(struct sched_link_ *link)
{
	struct sched_slot_ *slot = slot_of(link);

	if (link->up & STRAY)
		return true;
	if (slot->count < RUNG_SLOTS / 2 || !is_in_rung(slot) || slot->state == STRICT ||
	    slot->strays == UINT16_MAX || slot->strays + 1U == slot->count)
		return false;
	link->up |= STRAY;
	slot->strays++;
	return true;
}

/* Empties a slot whose links have gone.  Returns the nearest above that has any, or the top. */
struct sched_slot_ *sched__calendar_vacate(struct sched_slot_ *slot);

/* The earliest slot at or under one, of those that are not split. */
static HOT_INLINE struct sched_slot_ *calendar_first(const struct sched_slot_ *slot)
{
	while (is_split(slot))
		slot = &slot->to.rung->slot[lowest_bit(slot->to.rung->used)];
	return writable(slot);
}

/* The next such slot that is not empty, or NULL. */
struct sched_slot_ *sched__calendar_next(const struct sched_slot_ *slot);

#define FOR_EACH_SLOT(slot, top)                                                                   \
	for (struct sched_slot_ *slot = calendar_first(top); slot;                                 \
	     slot = sched__calendar_next(slot))

/* Whether a slot that comes first is ready to give up its links. */
static HOT_INLINE bool calendar_is_ready(const struct sched_slot_ *slot)
{
	return !is_in_rung(slot) || (slot_is_sorted(slot) && slot->index <= rung_of(slot)->fetched);
}

/* Takes one step towards that.  It may split the slot, or push its strays on a stack. */
void sched__calendar_prepare(struct sched_slot_ *slot, struct sched_link_ **homeless);

#endif
