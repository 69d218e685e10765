/* BSD tree.h: a red-black tree keyed by end and sequence, with its first node cached. */
#include <bsd/sys/tree.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct entry {
	RB_ENTRY(entry) links;
	int64_t end;
	uint64_t seq;
	int64_t period;
	bool pending;
} timer;
#include "by-hand.h"

static int compare(const timer *a, const timer *b)
{
	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return (a->seq > b->seq) - (a->seq < b->seq);
}

RB_HEAD(tree, entry);
/* NOLINTNEXTLINE: the code is the package's */
RB_GENERATE_INTERNAL(tree, entry, links, compare, __attribute__((unused)) static)

static struct tree tree;
static timer *first;
static uint64_t seq;

static timer *set_first(void)
{
	return first;
}

static void set_insert(timer *node)
{
	node->seq = seq++;
	RB_INSERT(tree, &tree, node);
	if (!first || node->end < first->end)
		first = node;
}

static void set_erase(timer *node)
{
	if (node == first)
		first = RB_NEXT(tree, &tree, node);
	RB_REMOVE(tree, &tree, node);
}

const struct contender on_tree_h = { "tree.h", true, false, open_run, play, close_run };
