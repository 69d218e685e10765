/* An indexed 4-ary heap, with its keys of end and sequence in the array. */
#include <stddef.h>
#include <stdint.h>

typedef struct timer {
	size_t index;
	int64_t end, period;
	void (*fn)(struct timer *node);
} timer;
#include "by-hand.h"

struct entry {
	sched_time end;
	uint64_t seq;
	timer *node;
};

/* Fills the array past the heap, so that every parent has four children to compare. */
static const struct entry vacant = { SCHED_NEVER - 1, 0, NULL };
static struct entry *heap;
static size_t size;
static uint64_t seq;

/* It has no branch to mispredict. */
static inline bool before(const struct entry *a, const struct entry *b)
{
	return a->end < b->end + (a->seq < b->seq);
}

static inline void put(size_t at, struct entry entry)
{
	heap[at] = entry;
	entry.node->index = at;
}

static inline void sift_up(size_t at, struct entry entry)
{
	for (; at && before(&entry, &heap[(at - 1) / 4]); at = (at - 1) / 4)
		put(at, heap[(at - 1) / 4]);
	put(at, entry);
}

static inline void sift_down(size_t at, struct entry entry)
{
	for (size_t child; (child = 4 * at + 1) < size; at = child) {
		size_t left = child + before(&heap[child + 1], &heap[child]);
		size_t right = child + 2 + before(&heap[child + 3], &heap[child + 2]);

		child = before(&heap[right], &heap[left]) ? right : left;
		if (!before(&heap[child], &entry))
			break;
		put(at, heap[child]);
	}
	put(at, entry);
}

static inline void replace(size_t at, struct entry entry)
{
	if (before(&entry, &heap[at]))
		sift_up(at, entry);
	else
		sift_down(at, entry);
}

static void queue_open(void)
{
	size_t room = run.plan.is.pending + 4;

	heap = allocate(room, sizeof(*heap));
	for (size_t i = 0; i < room; i++)
		heap[i] = vacant;
	size = 0;
}

static void queue_close(void)
{
	free(heap);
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
	node->end = end;
	sift_up(size++, (struct entry){ end, seq++, node });
}

static void set_move(timer *node, sched_time end)
{
	node->end = end;
	replace(node->index, (struct entry){ end, seq++, node });
}

static void set_erase(timer *node)
{
	struct entry last = heap[--size];

	heap[size] = vacant;
	if (last.node != node)
		replace(node->index, last);
}

const struct contender on_heap = { "heap", true, true, NULL, open_run, play, close_run };
