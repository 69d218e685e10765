/* What the suites of the tree and of the order share.  None of it uses the library's own check. */
#ifndef TESTS_TREES_H
#define TESTS_TREES_H

#include "harness.h"

enum { EXPLORE_MOST = 7 };

/* Fails unless the tree is a red-black tree of exactly these nodes, from left to right. */
void expect_tree(const struct sched_link_ *root, const struct sched_link_ *const *nodes, int count);

/*
 * A container under test.  All of its state lies in one block, which starts as zeros.  Each of
 * the two steps checks the invariants, and remove() zeroes the node that it took out.
 */
struct subject {
	void *state;
	size_t size;
	void (*insert)(int node);
	void (*remove)(int node);
};

/* Takes count nodes through every order of insertion, each with every order of removal. */
void explore(const struct subject *subject, int count);

/* A seeded number below a bound. */
static inline int draw_below(uint64_t *seed, int bound)
{
	*seed = *seed * UINT64_C(6364136223846793005) + 1;
	return (int)((*seed >> 33) % (uint64_t)bound);
}

#endif
