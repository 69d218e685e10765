/* BSD tree.h's red-black tree, keyed by end and sequence. */
#ifndef BENCH_TREE_H
#define BENCH_TREE_H

#include <bsd/sys/tree.h>
#include <stddef.h>
#include <stdint.h>

struct entry {
	RB_ENTRY(entry) links;
	int64_t end;
	uint64_t seq;
};

static inline int compare_entries(const struct entry *a, const struct entry *b)
{
	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return (a->seq > b->seq) - (a->seq < b->seq);
}

RB_HEAD(tree, entry);
/* NOLINTNEXTLINE: the code is the package's */
RB_GENERATE_INTERNAL(tree, entry, links, compare_entries, __attribute__((unused)) static)

#endif
