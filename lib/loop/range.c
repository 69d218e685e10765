/* Letting go of everything in a range of memory, before the memory goes. */
#include "loop/loop.h"
#include "queue/walk.h"

struct range {
	uintptr_t start;
	size_t size;
};

/* Unsigned differences, so that a range which reaches the top of memory does not wrap. */
static bool overlaps(const struct range *range, const void *object, size_t size)
{
	uintptr_t at = (uintptr_t)object;

	if (at >= range->start)
		return at - range->start < range->size;
	return range->size && range->start - at < size;
}

static int is_inside(struct sched_node *node, void *range)
{
	return overlaps(range, node, sizeof(*node)) ||
	       (has_owner(node) && overlaps(range, owner_of(node), sizeof(struct sched_owner)));
}

static int cancel_if_inside(struct sched_node *node, void *range)
{
	if (is_inside(node, range))
		sched_node_cancel(node);
	return 0;
}

/* A loop's own calendar is no more in the way than the loop. */
static bool has_calendar_inside(const struct sched_queue *queue, const struct range *range)
{
	const struct sched_clock *clock = clock_of(queue);

	return queue->calendar && !(clock && queue->calendar == &clock->loop->calendar) &&
	       overlaps(range, queue->calendar, sizeof(*queue->calendar));
}

size_t sched_queue_cancel_range(struct sched_queue *queue, const void *start, size_t size)
{
	struct range range = { (uintptr_t)start, size };
	size_t before = sched_queue_count(queue);

	if (!queue)
		return 0;
	sched__sweep(queue, cancel_if_inside, &range);
	if (has_calendar_inside(queue, &range))
		sched_queue_set_calendar(queue, NULL);
	return before - queue->count;
}

bool sched_queue_uses_range(struct sched_queue *queue, const void *start, size_t size)
{
	struct range range = { (uintptr_t)start, size };

	return queue &&
	       (has_calendar_inside(queue, &range) || sched__sweep(queue, is_inside, &range));
}

static void fini_inside(const struct sched_clock *parent, const struct range *range)
{
	struct sched_clock *next;

	for (struct sched_clock *clock = parent->children; clock; clock = next) {
		next = clock->next;
		if (overlaps(range, clock, sizeof(*clock)))
			sched_clock_fini(clock);
		else
			fini_inside(clock, range);
	}
}

size_t sched_loop_cancel_range(struct sched_loop *loop, const void *start, size_t size)
{
	struct range range = { (uintptr_t)start, size };
	size_t before = sched_loop_count(loop);

	if (!is_loop(loop))
		return 0;
	fini_inside(&loop->real, &range);
	fini_inside(&loop->game, &range);
	for (struct sched_clock *clock = &loop->real; clock;
	     clock = sched__loop_next_clock(loop, clock)) {
		sched_queue_cancel_range(&clock->fixed, start, size);
		sched_queue_cancel_range(&clock->update, start, size);
	}
	return before - sched_loop_count(loop);
}

bool sched_loop_uses_range(struct sched_loop *loop, const void *start, size_t size)
{
	struct range range = { (uintptr_t)start, size };

	if (!is_loop(loop))
		return false;
	for (struct sched_clock *clock = &loop->real; clock;
	     clock = sched__loop_next_clock(loop, clock))
		if ((is_nested(clock) && overlaps(&range, clock, sizeof(*clock))) ||
		    sched_queue_uses_range(&clock->fixed, start, size) ||
		    sched_queue_uses_range(&clock->update, start, size))
			return true;
	return false;
}
