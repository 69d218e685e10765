/*
 * A hierarchical timing wheel.  It rounds ends down to a tick of at most a millisecond, keeps no
 * order within one, and gives only a lower bound for the next end.
 */
#include <stdint.h>

typedef struct timer {
	struct timer *next, **prev;
	int64_t end, period;
	void (*fn)(struct timer *node);
	uint64_t tick;
	unsigned slot;
} timer;
#include "by-hand.h"

enum { BITS = 6, SLOTS = 1 << BITS, LEVELS = 8 };

/* A timer's level is that of the highest digit in which its tick differs from the cursor. */
static struct {
	timer *slots[LEVELS * SLOTS];
	uint64_t used[LEVELS], cursor;
	int shift;
} wheel;

static void file(timer *node)
{
	unsigned level = (63U - (unsigned)__builtin_clzll((node->tick ^ wheel.cursor) | 1)) / BITS;
	unsigned digit = node->tick >> level * BITS & (SLOTS - 1);

	node->slot = level * SLOTS + digit;
	node->prev = &wheel.slots[node->slot];
	node->next = *node->prev;
	if (node->next)
		node->next->prev = &node->next;
	*node->prev = node;
	wheel.used[level] |= UINT64_C(1) << digit;
}

static void set_insert(timer *node, sched_time end)
{
	sched_time tick = end >> wheel.shift, soonest = (run.now >> wheel.shift) + 1;

	node->end = end;
	node->tick = (uint64_t)(tick > soonest ? tick : soonest);
	file(node);
}

static void set_erase(timer *node)
{
	*node->prev = node->next;
	if (node->next)
		node->next->prev = node->prev;
	else if (!wheel.slots[node->slot])
		wheel.used[node->slot / SLOTS] &= ~(UINT64_C(1) << node->slot % SLOTS);
}

static void set_move(timer *node, sched_time end)
{
	set_erase(node);
	set_insert(node, end);
}

/* The tick at which the first slot in use starts, or UINT64_MAX. */
static uint64_t first_slot(unsigned *slot)
{
	for (unsigned level = 0; level < LEVELS; level++) {
		if (wheel.used[level]) {
			unsigned digit = (unsigned)__builtin_ctzll(wheel.used[level]);
			uint64_t above = wheel.cursor >> (level + 1) * BITS;

			*slot = level * SLOTS + digit;
			return (above << BITS | digit) << level * BITS;
		}
	}
	return UINT64_MAX;
}

static void cascade(unsigned slot)
{
	timer *node = wheel.slots[slot];

	wheel.slots[slot] = NULL;
	wheel.used[slot / SLOTS] &= ~(UINT64_C(1) << slot % SLOTS);
	for (timer *next; node; node = next) {
		next = node->next;
		file(node);
	}
}

static timer *set_due(sched_time now)
{
	uint64_t tick = (uint64_t)now >> wheel.shift, start;
	unsigned slot = 0;

	while ((start = first_slot(&slot)) <= tick) {
		wheel.cursor = start;
		if (slot < SLOTS)
			return wheel.slots[slot];
		cascade(slot);
	}
	wheel.cursor = tick;
	return NULL;
}

static sched_time queue_next(void)
{
	unsigned slot;
	uint64_t start = first_slot(&slot);

	return start == UINT64_MAX ? SCHED_NEVER : (sched_time)(start << wheel.shift);
}

static void queue_open(void)
{
	memset(&wheel, 0, sizeof(wheel));
	wheel.shift = 63 - __builtin_clzll((uint64_t)run.plan.second / 1000);
}

static void queue_close(void)
{
}

const struct contender on_wheel = { "wheel", false, false, NULL, open_run, play, close_run };
