/*
 * A calendar is a radix trie on the ends of links, sorted lazily like a ladder queue.  Its nodes
 * are rungs of 64 slots.  A slot takes links in any order, and is split into a finer rung only when
 * it is crowded or about to come first.  So a link that leaves early is never sorted.  To "file" a
 * link is to put it in its slot.  gamesched-internals(7) has the other words.
 *
 *	top    [split]
 *	          |
 *	rung      [ ][split][unsorted][sorted][split][unsorted][ ] ...
 *	                |                       |
 *	rungs           [sorted][ ][unsorted]   [unsorted][unsorted] ...   + backlog
 *
 * It has no current time and no unit: the rungs go where the links are, at whatever scale.  Their
 * storage is a struct sched_calendar, which several orders may share.
 *
 * Splitting a large slot at once would make one frame slow.  So its ring becomes the new rung's
 * backlog, and each later insertion moves a few links from there to the rung's slots.  Until all
 * have moved, the rung is unfinished.  The links that are left still point to the split slot, and
 * its count is their number, so they are removed like any others.
 *
 * Invariants, cited by number:
 *
 *  1. A link lies in the slot that its end leads to from the top, or in a backlog on the way there.
 *  2. A rung has a bit in used for each slot that is not empty, and at least one.
 *  3. The slots of an unfinished rung are SORTED or UNSORTED, so none can refuse a link that
 *     comes from the backlog.
 *  4. No unfinished rung lies above the order's first link.  So when that link leaves, no backlog
 *     can hold one that is earlier than the rest of its slot.
 *  5. An unsorted slot of a finished rung refuses links once it is overfull, with about an eighth
 *     of them all.  They go to the tree.  That bounds what one call sorts or splits.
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
enum { CROWDING_CHECK_INTERVAL = 256 };

/* Makes raw storage a calendar with every rung free. */
static inline void calendar_clear(struct sched_calendar *calendar)
{
	calendar->taken = calendar->count = calendar->unfinished = 0;
	for (size_t i = 0; i < RUNGS; i++)
		calendar->rung[i].calendar = NULL;
}

/* An end, made unsigned in a way that keeps the order, so that its bits can serve as digits. */
static inline uint64_t key_of(const struct sched_link_ *link)
{
	return (uint64_t)link->end + (UINT64_C(1) << 63);
}

/* Whether a key lies in a rung's span: all its bits above the rung's digit equal the prefix. */
static inline bool rung_covers(const struct sched_rung_ *rung, uint64_t key)
{
	return key >> rung->shift >> RUNG_BITS == rung->prefix;
}

static inline unsigned digit_in(const struct sched_rung_ *rung, uint64_t key)
{
	return key >> rung->shift & (RUNG_SLOTS - 1);
}

/* False for the top slot of an order. */
static inline bool is_in_rung(const struct sched_slot_ *slot)
{
	return HAS_CALENDARS && slot->index;
}

static inline bool is_split(const struct sched_slot_ *slot)
{
	return HAS_CALENDARS && slot->state == SPLIT;
}

static inline struct sched_rung_ *rung_of(const struct sched_slot_ *slot)
{
	ASSERT(slot->index);
	return outer((uintptr_t)slot - (slot->index - 1U) * sizeof(*slot), struct sched_rung_,
		     slot);
}

/*
 * Files a link under a top slot that is not empty, or returns false if there is no room.  first is
 * the order's, and total_links is at least its size.
 */
bool sched__calendar_file(struct sched_slot_ *top, struct sched_link_ *link,
			  struct sched_calendar *calendar, const struct sched_link_ *first,
			  size_t total_links);

/*
 * The common case of that, inline.  It returns false and changes nothing if the top rung is too
 * narrow, or the slot refuses the link or is due for its check of crowding.
 */
static HOT_INLINE bool calendar_try_to_file(struct sched_slot_ *top, struct sched_link_ *link)
{
	struct sched_rung_ *rung = top->to.rung;
	uint64_t key = key_of(link);
	struct sched_slot_ *slot;
	size_t digit;

	ASSERT(is_split(top));
	if (unlikely(!rung_covers(rung, key)))
		return false;
	for (;; rung = slot->to.rung) {
		digit = digit_in(rung, key);
		slot = (struct sched_slot_ *)((char *)rung->slot + digit * sizeof(*slot));
		if (slot->state != SPLIT)
			break;
	}
	if (unlikely(slot->state == APPEND_ONLY)) {
		if (link_before(link, slot->to.last))
			return false;
	} else if (unlikely((slot->count + 1) % CROWDING_CHECK_INTERVAL == 0)) {
		return false;
	}
	rung->used |= UINT64_C(1) << digit;
	slot_append(slot, link);
	return true;
}

/*
 * Removes a slot's only link, unless that leaves its rung with fewer than two slots in use.  Such a
 * rung may have to be given back or narrowed away.
 */
static HOT_INLINE bool calendar_try_to_empty(struct sched_slot_ *slot)
{
	uint64_t rest;

	if (unlikely(!is_in_rung(slot) || is_split(slot)))
		return false;
	rest = rung_of(slot)->used & ~(UINT64_C(1) << (slot->index - 1));
	if (unlikely(!(rest & (rest - 1))))
		return false;
	rung_of(slot)->used = rest;
	slot_empty(slot);
	return true;
}

/* Gives back a rung and those under it, whatever links they have. */
void sched__calendar_forget(struct sched_rung_ *rung);

/* Moves up to so many links from a rung's backlog to its slots. */
void sched__calendar_distribute(struct sched_rung_ *rung, uint32_t most);

/*
 * Removes a link that is the only one in its slot or backlog.  Returns the nearest slot at or above
 * that one which still has links, or the top.
 */
struct sched_slot_ *sched__calendar_remove_only(struct sched_link_ *link);

/* Goes down from a slot to the earliest that is not split, and finishes each rung on the way. */
static HOT_INLINE struct sched_slot_ *calendar_first(struct sched_slot_ *slot)
{
	for (; is_split(slot); slot = &slot->to.rung->slot[lowest_bit(slot->to.rung->used)])
		if (unlikely(slot->count))
			sched__calendar_distribute(slot->to.rung, slot->count);
	return slot;
}

/* The next slot in time that has links and is not split, or NULL.  It too finishes rungs. */
struct sched_slot_ *sched__calendar_next(const struct sched_slot_ *slot);

/* On this slot's rung and each above, begins to split the next slot if it is large and unsorted. */
void sched__calendar_split_ahead(const struct sched_slot_ *slot);

/* Whether a slot that has become the earliest can give its links as it is. */
static HOT_INLINE bool calendar_is_ready(const struct sched_slot_ *slot)
{
	return !is_in_rung(slot) || (slot_is_sorted(slot) && slot->index <= rung_of(slot)->fetched);
}

/* Prefetches, sorts or splits one that cannot.  Look again afterwards. */
void sched__calendar_prepare(struct sched_slot_ *slot);

#endif
