/* A sorted ring, searched from its late end.  For tiny queues. */
#include <stdint.h>

typedef struct timer {
	struct timer *next, *prev;
	int64_t end, period;
	void (*fn)(struct timer *node);
} timer;
#include "by-hand.h"

static timer head;

static void queue_open(void)
{
	head = (timer){ .next = &head, .prev = &head, .end = INT64_MIN };
}

static void queue_close(void)
{
}

static sched_time queue_next(void)
{
	return head.next == &head ? SCHED_NEVER : head.next->end;
}

static timer *set_due(sched_time now)
{
	return queue_next() <= now ? head.next : NULL;
}

static void set_insert(timer *node, sched_time end)
{
	timer *prev = head.prev;

	while (prev->end > end)
		prev = prev->prev;
	node->end = end;
	node->prev = prev;
	node->next = prev->next;
	prev->next->prev = node;
	prev->next = node;
}

static void set_erase(timer *node)
{
	node->prev->next = node->next;
	node->next->prev = node->prev;
}

static void set_move(timer *node, sched_time end)
{
	set_erase(node);
	set_insert(node, end);
}

static bool tiny(const struct workload *workload)
{
	return workload->pending <= 256;
}

const struct contender on_list = { "list", true, true, tiny, open_run, play, close_run };
