/* An indexed 4-ary heap. */
#include <stddef.h>
#include <stdint.h>

typedef struct timer {
	size_t index;
	int64_t end, period;
	void (*fn)(struct timer *node);
} timer;
#include "by-hand.h"
#include "heap.h"

static void queue_open(void)
{
	heap_open(run.plan.is.pending);
}

static void queue_close(void)
{
	heap_close();
}

static sched_time queue_next(void)
{
	return size ? heap->end : SCHED_NEVER;
}

static timer *set_due(sched_time now)
{
	return heap->end <= now ? heap->node : NULL;
}

static void set_insert(timer *node, sched_time end)
{
	heap_insert(node, end);
}

static void set_move(timer *node, sched_time end)
{
	heap_move(node, end);
}

static void set_erase(timer *node)
{
	heap_erase(node);
}

const struct contender on_heap = { "heap", true, true, NULL, open_run, play, close_run };
