/* Taking rungs, splitting slots, and giving rungs back.  Numbers cite calendar.h's invariants. */
#include "order/calendar.h"

/* How many rungs a split must leave free for more urgent ones. */
enum {
	SPARE_IF_FIRST = 0, /* the slot must give the first link now */
	SPARE_IF_NEXT = 3,  /* it will soon be needed */
	/* It, or the top, would send every link to the tree.  Crowded slots must not starve it. */
	SPARE_IF_REFUSING = 5,
	/* The way to the first link is rarely over four rungs long, and as many are split ahead. */
	SPARE_IF_CROWDED = 8,
	SPARE_IF_IN_ORDER = RUNGS / 2, /* it needs no split yet, but one is cheap now */
};

/*
 * Splitting so many links whole takes some tens of microseconds, even if none is in the cache.  A
 * larger slot is split ahead of its turn, and a larger top ring is not split at all.
 */
enum { SPLIT_AT_ONCE = 2 * CROWDING_CHECK_INTERVAL };

/*
 * Up to this size, make_room() would rather split a slot than send links to the tree, even if the
 * slot holds the first link and so must be split whole.  can_split() still has to agree.
 */
enum { SMALL_SLOT = 8 * SPLIT_AT_ONCE };

/*
 * From so many links on, following a ring mostly misses the cache.  The second number bounds what
 * one call prefetches, at about a megabyte.
 */
enum { CROWDED = 4096, MOST_TO_FETCH = 3 * CROWDED };

_Static_assert(RUNGS == 32, "calendar->taken has a bit for each");

static uint32_t bit_of(const struct sched_rung_ *rung)
{
	return UINT32_C(1) << (rung - rung->calendar->rung);
}

/* A rung is raw storage until its first use.  After that, its slots are empty when it is free. */
static struct sched_rung_ *take_rung(struct sched_calendar *calendar, unsigned shift, uint64_t key)
{
	unsigned which = lowest_bit(~calendar->taken);
	struct sched_rung_ *rung = &calendar->rung[which];

	ASSERT(calendar->count < RUNGS);
	calendar->taken |= UINT32_C(1) << which;
	calendar->count++;
	if (!rung->calendar)
		for (unsigned i = 0; i < RUNG_SLOTS; i++)
			rung->slot[i] = (struct sched_slot_){ .index = (uint8_t)(i + 1) };
	rung->calendar = calendar;
	rung->used = 0;
	rung->shift = (uint8_t)shift;
	rung->fetched = calendar->is_crowded ? 0 : RUNG_SLOTS;
	rung->prefix = key >> shift >> RUNG_BITS;
	return rung;
}

static void give_back(struct sched_rung_ *rung)
{
	ASSERT(!(rung->calendar->unfinished & bit_of(rung)));
	rung->calendar->taken &= ~bit_of(rung);
	rung->calendar->count--;
}

void sched__calendar_forget(struct sched_rung_ *rung)
{
	for (; rung->used; rung->used &= rung->used - 1) {
		struct sched_slot_ *slot = &rung->slot[lowest_bit(rung->used)];

		if (slot->state == SPLIT)
			sched__calendar_forget(slot->to.rung);
		slot_empty(slot);
	}
	rung->calendar->unfinished &= ~bit_of(rung);
	give_back(rung);
}

/* Makes a rung the finer form of a slot. */
static void hang(struct sched_rung_ *rung, struct sched_slot_ *slot)
{
	rung->parent = slot;
	slot->to.rung = rung;
	slot->state = SPLIT;
}

static bool has_spare(const struct sched_calendar *calendar, unsigned spare)
{
	return calendar->count + spare < RUNGS;
}

/* Links that land in the same slot keep their order, so that ties stay sorted. */
void sched__calendar_distribute(struct sched_rung_ *rung, uint32_t most)
{
	struct sched_link_ *link = rung->backlog.side[NEXT], *scout = &rung->backlog, *next;
	uint32_t *left = &rung->parent->count, moves = most < *left ? most : *left;
	/*
	 * Following a ring waits for memory at each link.  If all are to move, a scout walks back
	 * from the other end meanwhile, so that the second half is in the cache when it is reached.
	 */
	uint32_t to_scout = moves == *left ? moves / 2 : 0;
	uint64_t used = rung->used;

	ASSERT(moves);
	for (*left -= moves; moves; moves--, link = next) {
		unsigned digit = digit_in(rung, key_of(link));

		if (to_scout) {
			to_scout--;
			scout = scout->side[PREV];
			prefetch_link(scout);
		}
		next = link->side[NEXT];
		prefetch_link(next);
		used |= UINT64_C(1) << digit;
		slot_append(&rung->slot[digit], link);
	}
	rung->used = used;
	rung->backlog.side[NEXT] = link;
	link->side[PREV] = &rung->backlog;
	if (!*left)
		rung->calendar->unfinished &= ~bit_of(rung);
}

/* Moves so many links out of every backlog in a calendar, whichever order it belongs to. */
static void work_off_backlogs(struct sched_calendar *calendar, uint32_t moves)
{
	for (uint32_t left = calendar->unfinished; left; left &= left - 1)
		sched__calendar_distribute(&calendar->rung[lowest_bit(left)], moves);
}

/* Makes a slot's ring the backlog of a new rung, and moves so many links, at least one for (2). */
static void split_by(struct sched_slot_ *slot, struct sched_calendar *calendar, unsigned shift,
		     uint32_t moves)
{
	struct sched_link_ *last = slot->to.last;
	struct sched_rung_ *rung = take_rung(calendar, shift, key_of(last));

	ring_insert(&rung->backlog, last, last->side[NEXT]);
	calendar->unfinished |= bit_of(rung);
	hang(rung, slot);
	sched__calendar_distribute(rung, moves);
}

/*
 * A split cannot part links that have the same end.  Rather than look at them all, this takes a
 * slot for such a tie if its first and last links agree.  A wrong guess costs only speed.
 */
static bool can_split(const struct sched_slot_ *slot, unsigned spare)
{
	const struct sched_rung_ *rung = rung_of(slot);

	return rung->shift && has_spare(rung->calendar, spare) &&
	       slot_first(slot)->end != slot->to.last->end;
}

/* Splits a slot into a rung with 64 times finer slots, or with one for each end. */
static void split(struct sched_slot_ *slot, uint32_t moves)
{
	const struct sched_rung_ *rung = rung_of(slot);

	ASSERT(!rung->parent->count); /* (3) */
	split_by(slot, rung->calendar, (unsigned)max_of(rung->shift - RUNG_BITS, 0), moves);
}

/* Gives a sorted top slot the finest rung that spans its links. */
static void open_top(struct sched_slot_ *top, struct sched_calendar *calendar)
{
	uint64_t differing = key_of(slot_first(top)) ^ key_of(top->to.last);
	unsigned shift = 0;

	while (differing >> shift >= RUNG_SLOTS)
		shift++;
	split_by(top, calendar, shift, top->count);
}

/* Puts a rung of 64 times the span above the top one. */
static void widen_top(struct sched_slot_ *top, struct sched_calendar *calendar)
{
	struct sched_rung_ *old = top->to.rung;
	uint64_t start = old->prefix << RUNG_BITS << old->shift;
	struct sched_rung_ *rung = take_rung(calendar, old->shift + (unsigned)RUNG_BITS, start);

	rung->used = UINT64_C(1) << digit_in(rung, start);
	hang(old, &rung->slot[digit_in(rung, start)]);
	hang(rung, top);
}

/* Undoes that, for as long as the top rung leads only to one other, which is finished. */
static void narrow_top(struct sched_slot_ *top)
{
	for (;;) {
		struct sched_rung_ *rung = top->to.rung;
		struct sched_slot_ *only = &rung->slot[lowest_bit(rung->used)];

		if (rung->used & (rung->used - 1) || only->state != SPLIT || only->count)
			return;
		hang(only->to.rung, top);
		slot_empty(only);
		give_back(rung);
	}
}

/* Opens or widens the top rung until it spans a link's end.  Returns false if it cannot. */
static bool span_with_top(struct sched_slot_ *top, const struct sched_link_ *link,
			  struct sched_calendar *calendar)
{
	while (top->state != SPLIT || !rung_covers(top->to.rung, key_of(link))) {
		/* Spanning SCHED_NEVER would add up to ten rungs to the way to every other link. */
		if (!has_spare(calendar, SPARE_IF_REFUSING) || link->end == SCHED_NEVER)
			return false;
		if (top->state == SPLIT)
			widen_top(top, calendar);
		else if (top->count <= SPLIT_AT_ONCE)
			open_top(top, calendar);
		else
			return false;
	}
	return true;
}

static struct sched_slot_ *slot_for(struct sched_slot_ *slot, const struct sched_link_ *link)
{
	while (slot->state == SPLIT)
		slot = &slot->to.rung->slot[digit_in(slot->to.rung, key_of(link))];
	return slot;
}

/* No more than 16 slots can be crowded at one level, which leaves rungs to spare. */
static size_t crowded_above(size_t total_links)
{
	return total_links / 16;
}

/* The bound of (5). */
static bool is_overfull(const struct sched_slot_ *slot, size_t total_links)
{
	return slot->count / 2 > crowded_above(total_links) + CROWDING_CHECK_INTERVAL;
}

/* By (4) the slot with the first link cannot have a backlog, so it is split while it is small. */
static bool needs_room(const struct sched_slot_ *slot, bool has_first, size_t total_links)
{
	return has_first || slot->count > crowded_above(total_links) || slot->state == APPEND_ONLY;
}

/* A slot that is still in order needs no sorting, so it is split only while that is cheap. */
static bool is_best_kept_in_order(const struct sched_slot_ *slot, const struct sched_link_ *link)
{
	return slot_is_sorted(slot) && !link_before(link, slot->to.last) &&
	       (slot->count > SMALL_SLOT || !can_split(slot, SPARE_IF_IN_ORDER));
}

static bool can_split_whole(const struct sched_slot_ *slot)
{
	return slot->count <= SMALL_SLOT && can_split(slot, SPARE_IF_NEXT);
}

static bool can_split_gradually(const struct sched_slot_ *slot, bool overfull)
{
	return (slot->count <= SMALL_SLOT || !overfull) && can_split(slot, SPARE_IF_CROWDED);
}

/* An overfull slot sends every link to the tree, which is worth some of the spare rungs. */
static bool can_split_as_last_resort(const struct sched_slot_ *slot, bool overfull)
{
	return overfull && slot->state == UNSORTED && can_split(slot, SPARE_IF_REFUSING);
}

/*
 * Decides about a slot that is due for its check of crowding, or is APPEND_ONLY and has refused a
 * link.  Returns false if the link must go to the tree.
 */
static bool make_room(struct sched_slot_ *slot, const struct sched_link_ *link, bool has_first,
		      size_t total_links)
{
	bool in_unfinished_rung = rung_of(slot)->parent->count; /* (3) */
	bool overfull = is_overfull(slot, total_links);

	if (in_unfinished_rung || !needs_room(slot, has_first, total_links))
		return true;
	if (is_best_kept_in_order(slot, link))
		slot->state = APPEND_ONLY;
	else if (has_first && can_split_whole(slot))
		split(slot, slot->count);
	else if ((!has_first && can_split_gradually(slot, overfull)) ||
		 can_split_as_last_resort(slot, overfull))
		split(slot, 1);
	else
		return slot->state != APPEND_ONLY && !overfull;
	return true;
}

bool sched__calendar_file(struct sched_slot_ *top, struct sched_link_ *link,
			  struct sched_calendar *calendar, const struct sched_link_ *first,
			  size_t total_links)
{
	struct sched_slot_ *slot;

	calendar->is_crowded = total_links > CROWDED;
	/* Two links move for each that comes, so a backlog is gone before its rung has doubled. */
	work_off_backlogs(calendar, 2);
	if (!span_with_top(top, link, calendar))
		return false;
	if (calendar_try_to_file(top, link))
		return true;
	slot = slot_for(top, link);
	if (!make_room(slot, link, first == link || first->up == (uintptr_t)slot + IN_SLOT,
		       total_links))
		return false;
	slot = slot_for(slot, link);
	rung_of(slot)->used |= UINT64_C(1) << (slot->index - 1);
	slot_append(slot, link);
	return true;
}

struct sched_slot_ *sched__calendar_remove_only(struct sched_link_ *link)
{
	struct sched_slot_ *slot = slot_of(link);

	ASSERT(slot->count == 1);
	if (unlikely(is_split(slot))) { /* the last of a backlog */
		slot->count = 0;
		slot->to.rung->calendar->unfinished &= ~bit_of(slot->to.rung);
		return slot;
	}
	/* Gives back each rung that this leaves empty, from the bottom up. */
	for (slot_empty(slot); is_in_rung(slot); slot_empty(slot)) {
		struct sched_rung_ *rung = rung_of(slot);

		rung->used &= ~(UINT64_C(1) << (slot->index - 1));
		slot = rung->parent;
		if (unlikely(!rung->used && slot->count)) /* (2) */
			sched__calendar_distribute(rung, 1);
		if (rung->used) {
			if (!slot->index)
				narrow_top(slot);
			break;
		}
		give_back(rung);
	}
	return slot;
}

/* The next slot of the same rung that is not empty, or NULL. */
static struct sched_slot_ *next_in_rung(const struct sched_slot_ *slot)
{
	uint64_t later = rung_of(slot)->used >> (slot->index - 1) >> 1;

	return later ? writable(slot + 1 + lowest_bit(later)) : NULL;
}

struct sched_slot_ *sched__calendar_next(const struct sched_slot_ *slot)
{
	for (; is_in_rung(slot); slot = rung_of(slot)->parent)
		if (next_in_rung(slot))
			return calendar_first(next_in_rung(slot));
	return NULL;
}

/*
 * A large slot that came first unsplit would have to be split in one call.  So on each rung from
 * the earliest slot's up to the top, this looks at the next slot that has links.  If that is large
 * and unsorted, it gets a backlog, to be worked off before its turn.
 */
void sched__calendar_split_ahead(const struct sched_slot_ *slot)
{
	for (; is_in_rung(slot); slot = rung_of(slot)->parent) {
		struct sched_slot_ *next = next_in_rung(slot);

		while (next && is_split(next) && !next->count)
			next = &next->to.rung->slot[lowest_bit(next->to.rung->used)];
		if (next && next->state == UNSORTED && next->count > SPLIT_AT_ONCE &&
		    can_split(next, SPARE_IF_NEXT))
			split(next, 1);
	}
}

/*
 * Following a ring waits for memory at every link.  So this follows those of the first few slots
 * side by side, from both ends, and the waits overlap.  Going round a short ring twice does no
 * harm.
 */
static void fetch_from(const struct sched_slot_ *slot)
{
	enum { RINGS = 6 };
	struct sched_rung_ *rung = rung_of(slot);
	const struct sched_link_ *volatile at[RINGS][2];
	size_t rings = 0, links = 0;

	rung->fetched = slot->index;
	for (; slot && rings < RINGS; slot = next_in_rung(slot), rings++) {
		if (is_split(slot) || links + slot->count > MOST_TO_FETCH)
			break;
		rung->fetched = slot->index;
		links += slot->count;
		at[rings][PREV] = at[rings][NEXT] = slot->to.last;
	}
	for (size_t done = 0; done < links + links / 8 + 2 * rings; done += 2 * rings) {
		for (size_t i = 0; i < rings; i++) {
			prefetch_link(at[i][PREV] = at[i][PREV]->side[PREV]);
			prefetch_link(at[i][NEXT] = at[i][NEXT]->side[NEXT]);
		}
	}
}

void sched__calendar_prepare(struct sched_slot_ *slot)
{
	struct sched_calendar *calendar = rung_of(slot)->calendar;

	ASSERT(!calendar_is_ready(slot));
	if (slot->index > rung_of(slot)->fetched) {
		fetch_from(slot);
	} else if (slot->count <= FEW_LINKS) {
		/* The backlogs must also shrink while links only leave. */
		work_off_backlogs(calendar, slot->count);
		sched__slot_sort(slot);
	} else if (can_split(slot, SPARE_IF_FIRST)) {
		split(slot, slot->count);
	} else {
		/* If it took links out of order, each could cost another sort of the whole slot. */
		sched__slot_sort(slot);
		slot->state = APPEND_ONLY;
	}
}
