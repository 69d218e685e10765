/* Taking rungs, splitting slots, and giving rungs back. */
#include "order/calendar.h"

enum {
	RESERVE = 6, /* rungs that only a slot which comes first may take */
	FEW = 6,     /* links that are quicker to sort than to split */
};

_Static_assert(RUNGS == 32, "calendar->taken has a bit for each");

/* A rung is raw storage until its first use.  After that, its slots are empty when it is free. */
static struct sched_rung_ *take_rung(struct sched_calendar *calendar, unsigned shift, uint64_t key)
{
	unsigned which = lowest_bit(~calendar->taken);
	struct sched_rung_ *rung = &calendar->rung[which];

	calendar->taken |= UINT32_C(1) << which;
	calendar->count++;
	if (!rung->calendar)
		for (unsigned i = 0; i < RUNG_SLOTS; i++)
			rung->slot[i] = (struct sched_slot_){ .index = (uint16_t)(i + 1) };
	rung->calendar = calendar;
	rung->shift = shift;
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

/* Deals a slot's links out to a new rung.  Those that share a slot there keep their order. */
static void deal(struct sched_slot_ *slot, struct sched_calendar *calendar, unsigned shift)
{
	struct sched_link_ *link = slot->to.first, *next;
	struct sched_rung_ *rung = take_rung(calendar, shift, key_of(link));
	uint64_t used = 0;

	link->side[PREV]->side[NEXT] = NULL;
	for (; link; link = next) {
		unsigned digit = key_of(link) >> shift & (RUNG_SLOTS - 1);

		next = link->side[NEXT];
		used |= UINT64_C(1) << digit;
		slot_append(&rung->slot[digit], link);
	}
	rung->used = used;
	hang(rung, slot);
}

static bool split(struct sched_slot_ *slot, unsigned reserve)
{
	const struct sched_rung_ *rung = rung_of(slot);

	if (!rung->shift || rung->calendar->count + reserve >= RUNGS)
		return false;
	deal(slot, rung->calendar, rung->shift > RUNG_BITS ? rung->shift - RUNG_BITS : 0);
	return true;
}

bool sched__calendar_split(struct sched_slot_ *slot)
{
	return split(slot, 0);
}

/* Gives a sorted top slot the finest rung that spans its links. */
static void open_top(struct sched_slot_ *top, struct sched_calendar *calendar)
{
	uint64_t differing = key_of(top->to.first) ^ key_of(top->to.first->side[PREV]);
	unsigned shift = 0;

	while (differing >> shift >= RUNG_SLOTS)
		shift++;
	deal(top, calendar, shift);
}

/* Puts a rung of 64 times the span above the top one. */
static void widen_top(struct sched_slot_ *top, struct sched_calendar *calendar)
{
	struct sched_rung_ *old = top->to.rung;
	uint64_t start = old->prefix << RUNG_BITS << old->shift;
	struct sched_rung_ *rung = take_rung(calendar, old->shift + RUNG_BITS, start);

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
		  struct sched_calendar *calendar, size_t crowd)
{
	while (top->state != SPLIT || !rung_covers(top->to.rung, key_of(link))) {
		/* An end that never comes would put a rung for every digit above all the others. */
		if (calendar->count + RESERVE >= RUNGS || link->end == SCHED_NEVER)
			return false;
		if (top->state == SPLIT)
			widen_top(top, calendar);
		else if (top->count <= share_of(crowd))
			open_top(top, calendar);
		else
			return false;
	}
	return true;
}

bool sched__calendar_file(struct sched_slot_ *top, struct sched_link_ *link,
			  struct sched_calendar *calendar, size_t crowd)
{
	struct sched_slot_ *slot = top;
	bool in_order, all_tie;

	if (!reach(top, link, calendar, crowd))
		return false;
	if (calendar_try_to_file(top, link, crowd))
		return true;
	/* The link's slot is crowded.  Ties would only crowd a finer one. */
	while (slot->state == SPLIT)
		slot = &slot->to.rung->slot[digit_in(slot->to.rung, key_of(link))];
	in_order = slot->state == SORTED && !link_before(link, slot->to.first->side[PREV]);
	all_tie = in_order && slot->to.first->end == link->end;
	if (!all_tie && slot->count <= 2 * share_of(crowd) && split(slot, RESERVE))
		return calendar_try_to_file(top, link, crowd);
	if (in_order) /* (3) */
		slot_append(slot, link);
	return in_order;
}

struct sched_slot_ *sched__calendar_vacate(struct sched_slot_ *slot)
{
	for (slot_empty(slot); slot->index; slot_empty(slot)) {
		struct sched_rung_ *rung = rung_of(slot);

		rung->used &= ~(UINT64_C(1) << (slot->index - 1));
		slot = rung->parent;
		if (rung->used) { /* (2) */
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
	for (; slot->index; slot = rung_of(slot)->parent) {
		uint64_t later = rung_of(slot)->used >> (slot->index - 1) >> 1;

		if (later)
			return calendar_first(slot + 1 + lowest_bit(later));
	}
	return NULL;
}

bool sched__calendar_sort(struct sched_slot_ *slot)
{
	struct sched_link_ *first = slot->to.first, *link, *next;

	if (slot->count > FEW)
		return false;
	first->side[PREV]->side[NEXT] = NULL;
	link = first->side[NEXT];
	first->side[PREV] = first->side[NEXT] = first;
	for (; link; link = next) {
		struct sched_link_ *last = slot->to.first->side[PREV];

		next = link->side[NEXT];
		if (link_before(link, last))
			slot_sort_in(slot, link);
		else
			ring_insert(link, last, slot->to.first);
	}
	slot->state = SORTED;
	return true;
}
