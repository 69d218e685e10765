/* Taking rungs, splitting slots, and giving rungs back. */
#include "order/calendar.h"

/* How many rungs a split must leave free, by how much it is needed. */
enum { SPARE_IF_FIRST = 0, SPARE_IF_CROWDED = 6 };

_Static_assert(RUNGS == 32, "calendar->taken has a bit for each");

/* A rung is raw storage until its first use.  After that, its slots are empty when it is free. */
static struct sched_rung_ *take_rung(struct sched_calendar *calendar, unsigned shift, uint64_t key,
				     uint32_t share)
{
	unsigned which = lowest_bit(~calendar->taken);
	struct sched_rung_ *rung = &calendar->rung[which];

	calendar->taken |= UINT32_C(1) << which;
	calendar->count++;
	if (!rung->calendar)
		for (unsigned i = 0; i < RUNG_SLOTS; i++)
			rung->slot[i] = (struct sched_slot_){ .index = (uint8_t)(i + 1) };
	rung->calendar = calendar;
	rung->share = share;
	rung->shift = (uint8_t)shift;
	rung->fetched = RUNG_SLOTS;
	rung->prefix = key >> shift >> RUNG_BITS;
	return rung;
}

static void give_back(struct sched_rung_ *rung)
{
	rung->calendar->taken &= ~(UINT32_C(1) << (rung - rung->calendar->rung));
	rung->calendar->count--;
}

static void hang(struct sched_rung_ *rung, struct sched_slot_ *slot)
{
	rung->parent = slot;
	slot->to.rung = rung;
	slot->count = 0;
	slot->state = SPLIT;
}

static bool has_spare(const struct sched_calendar *calendar, unsigned spare)
{
	return calendar->count + spare < RUNGS;
}

/* Deals a slot's links out to a new rung.  Those that share a slot there keep their order. */
static void deal(struct sched_slot_ *slot, struct sched_calendar *calendar, unsigned shift,
		 uint32_t share)
{
	struct sched_link_ *scout = slot->to.last, *link = slot_unroll(slot), *next;
	struct sched_rung_ *rung = take_rung(calendar, shift, key_of(link), share);
	uint32_t ahead = slot->count / 2;
	uint64_t used = 0;

	for (; link; link = next) {
		unsigned digit = key_of(link) >> shift & (RUNG_SLOTS - 1);

		if (ahead) { /* meanwhile, fetch the far half from its other end */
			ahead--;
			scout = scout->side[PREV];
			prefetch_link(scout);
		}
		next = link->side[NEXT];
		prefetch_link(next);
		used |= UINT64_C(1) << digit;
		slot_append(&rung->slot[digit], link, false);
	}
	rung->used = used;
	if (slot->count >= ROLL_CALL - 1) /* by their turn, so many will have left the cache */
		rung->fetched = 0;
	hang(rung, slot);
}

/* Splitting is no use on ties.  Those are judged by the two ends of the ring. */
static bool can_split(const struct sched_slot_ *slot, unsigned spare)
{
	const struct sched_rung_ *rung = rung_of(slot);

	return rung->shift && has_spare(rung->calendar, spare) &&
	       slot_first(slot)->end != slot->to.last->end;
}

/* The slot must have no strays. */
static void split(struct sched_slot_ *slot)
{
	const struct sched_rung_ *rung = rung_of(slot);

	deal(slot, rung->calendar, (unsigned)max_of(rung->shift - RUNG_BITS, 0), rung->share);
}

/* Gives a sorted top slot the finest rung that spans its links. */
static void open_top(struct sched_slot_ *top, struct sched_calendar *calendar, uint32_t share)
{
	uint64_t differing = key_of(slot_first(top)) ^ key_of(top->to.last);
	unsigned shift = 0;

	while (differing >> shift >= RUNG_SLOTS)
		shift++;
	deal(top, calendar, shift, share);
}

/* Puts a rung of 64 times the span above the top one. */
static void widen_top(struct sched_slot_ *top, struct sched_calendar *calendar)
{
	struct sched_rung_ *old = top->to.rung;
	uint64_t start = old->prefix << RUNG_BITS << old->shift;
	struct sched_rung_ *rung =
		take_rung(calendar, old->shift + (unsigned)RUNG_BITS, start, old->share);

	rung->used = UINT64_C(1) << digit_in(rung, start);
	hang(old, &rung->slot[digit_in(rung, start)]);
	hang(rung, top);
}

/* Undoes that, for as long as the top rung leads only to one other. */
static void narrow_top(struct sched_slot_ *top)
{
	for (;;) {
		struct sched_rung_ *rung = top->to.rung;
		struct sched_slot_ *only = &rung->slot[lowest_bit(rung->used)];

		if (rung->used & (rung->used - 1) || only->state != SPLIT)
			return;
		hang(only->to.rung, top);
		slot_empty(only);
		give_back(rung);
	}
}

/* Returns whether the top rung now spans a link's end. */
static bool reach(struct sched_slot_ *top, const struct sched_link_ *link,
		  struct sched_calendar *calendar, uint32_t share)
{
	while (top->state != SPLIT || !rung_covers(top->to.rung, key_of(link))) {
		/* An end that never comes would put a rung for every digit above all the others. */
		if (!has_spare(calendar, SPARE_IF_CROWDED) || link->end == SCHED_NEVER)
			return false;
		if (top->state == SPLIT)
			widen_top(top, calendar);
		else if (top->count <= share)
			open_top(top, calendar, share);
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

/* Files a link in a slot that is due for a roll call, or is strict and has refused it. */
static bool file_in_crowd(struct sched_slot_ *slot, struct sched_link_ *link, struct filing *filing)
{
	bool full = slot->state == STRICT || slot->count + ROLL_CALL > filing->share;
	bool overfull = slot->count / 2 > filing->share;

	rung_of(slot)->share = filing->share;
	if (full && !overfull && !filing->made_room && can_split(slot, SPARE_IF_CROWDED)) {
		filing->made_room = true;
		sched__slot_evict(slot, &filing->homeless);
		split(slot);
		slot = slot_for(slot, link);
		rung_of(slot)->used |= UINT64_C(1) << (slot->index - 1);
	} else if (slot->state == STRICT || overfull) { /* (4) */
		if (!slot_is_sorted(slot) || link_before(link, slot->to.last))
			return false;
		slot->state = STRICT;
	}
	slot_append(slot, link, false);
	return true;
}

bool sched__calendar_file(struct sched_slot_ *top, struct sched_link_ *link, struct filing *filing)
{
	return reach(top, link, filing->calendar, filing->share) &&
	       (calendar_try_to_file(top, link, false) ||
		file_in_crowd(slot_for(top, link), link, filing));
}

struct sched_slot_ *sched__calendar_vacate(struct sched_slot_ *slot)
{
	for (slot_empty(slot); is_in_rung(slot); slot_empty(slot)) {
		struct sched_rung_ *rung = rung_of(slot);

		rung->used &= ~(UINT64_C(1) << (slot->index - 1));
		slot = rung->parent;
		if (rung->used) { /* (3) */
			if (!slot->index)
				narrow_top(slot);
			break;
		}
		give_back(rung);
	}
	return slot;
}

struct sched_slot_ *sched__calendar_next(const struct sched_slot_ *slot)
{
	for (; is_in_rung(slot); slot = rung_of(slot)->parent) {
		uint64_t later = rung_of(slot)->used >> (slot->index - 1) >> 1;

		if (later)
			return calendar_first(slot + 1 + lowest_bit(later));
	}
	return NULL;
}

/*
 * Following a ring waits for memory at every link.  So this follows several side by side, from both
 * ends, and the waits overlap.  Going round a short ring twice does no harm.
 */
static void fetch_from(const struct sched_slot_ *slot)
{
	enum { RINGS = 6 };
	struct sched_rung_ *rung = rung_of(slot);
	const struct sched_link_ *volatile at[RINGS][2];
	size_t rings = 0, links = 0;

	rung->fetched = slot->index;
	for (uint64_t left = rung->used; left && rings < RINGS; left &= left - 1) {
		slot = &rung->slot[lowest_bit(left)];
		if (slot->state == SPLIT || links + slot->count > rung->share)
			break;
		rung->fetched = slot->index;
		links += slot->count;
		at[rings][PREV] = at[rings][NEXT] = slot->to.last;
		rings++;
	}
	for (size_t done = 0; done < links + links / 8 + 2 * rings; done += 2 * rings) {
		for (size_t i = 0; i < rings; i++) {
			prefetch_link(at[i][PREV] = at[i][PREV]->side[PREV]);
			prefetch_link(at[i][NEXT] = at[i][NEXT]->side[NEXT]);
		}
	}
}

void sched__calendar_prepare(struct sched_slot_ *slot, struct sched_link_ **homeless)
{
	if (slot->index > rung_of(slot)->fetched) {
		fetch_from(slot);
	} else if (slot->strays) {
		sched__slot_evict(slot, homeless);
	} else if (slot->count <= FEW_LINKS) {
		sched__slot_sort(slot);
	} else if (can_split(slot, SPARE_IF_FIRST)) {
		split(slot);
	} else {
		sched__slot_sort(slot);
		slot->state = STRICT; /* or each link that came out of turn would cost a sort */
	}
}
