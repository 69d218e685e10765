/*
 * An indexed 4-ary heap, with its keys of end and sequence in the array.  The includer defines
 * `timer` with the fields index and end.
 */
#ifndef BENCH_HEAP_H
#define BENCH_HEAP_H

#include "bench.h"

#include <stdlib.h>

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

static void heap_open(size_t most)
{
	size_t room = most + 4;

	heap = allocate(room, sizeof(*heap));
	for (size_t i = 0; i < room; i++)
		heap[i] = vacant;
	size = 0;
}

static void heap_close(void)
{
	free(heap);
}

static inline void heap_insert(timer *node, sched_time end)
{
	node->end = end;
	sift_up(size++, (struct entry){ end, seq++, node });
}

static inline void heap_move(timer *node, sched_time end)
{
	node->end = end;
	replace(node->index, (struct entry){ end, seq++, node });
}

static inline void heap_erase(timer *node)
{
	struct entry last = heap[--size];

	heap[size] = vacant;
	if (last.node != node)
		replace(node->index, last);
}

#endif
