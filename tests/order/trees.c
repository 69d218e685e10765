/* An independent check of a red-black tree, and a search of every order of a few steps. */
#include "trees.h"

#include <stdlib.h>
#include <string.h>

struct expected {
	const struct sched_link_ *const *next, *const *end;
};

static int black_height(const struct sched_link_ *rb, const struct sched_link_ *parent,
			struct expected *expected)
{
	int red, left;

	if (!rb)
		return 0;
	red = (int)(rb->up & 1);
	if (rb->up - red != (uintptr_t)parent)
		FAIL("a node does not point to its parent");
	if (red && (!parent || parent->up & 1))
		FAIL("a red node is the root, or has a red parent");
	left = black_height(rb->side[0], rb, expected);
	if (expected->next == expected->end || *expected->next++ != rb)
		FAIL("a node is out of order, or should not be in the tree");
	if (black_height(rb->side[1], rb, expected) != left)
		FAIL("two paths differ in their number of black nodes");
	return left + !red;
}

void expect_tree(const struct sched_link_ *root, const struct sched_link_ *const *nodes, int count)
{
	struct expected expected = { nodes, nodes + count };

	black_height(root, NULL, &expected);
	if (expected.next != expected.end)
		FAIL("a node is missing from the tree");
}

/*
 * What a step does depends on the state's bytes alone.  So a state that many orders lead to is
 * searched once, and remembers how many orders go on from it.  The sum shows that none was missed.
 */
struct visit {
	struct visit *next;
	unsigned done; /* a bit for each node that was inserted, then one for each removed */
	uint64_t orders;
	unsigned char state[];
};

enum { BUCKETS = 4096 };

struct search {
	const struct subject *subject;
	int count;
	struct visit *buckets[BUCKETS];
};

static struct visit **bucket_of(struct search *search, unsigned done)
{
	const unsigned char *state = search->subject->state;
	uint64_t hash = done, word;

	for (size_t at = 0; at + sizeof(word) <= search->subject->size; at += sizeof(word)) {
		memcpy(&word, state + at, sizeof(word));
		hash = (hash + word) * UINT64_C(0x9e3779b97f4a7c15);
	}
	return &search->buckets[(hash >> 32) % BUCKETS];
}

static struct visit *visit_of(struct search *search, unsigned done)
{
	const struct subject *subject = search->subject;
	struct visit **bucket = bucket_of(search, done), *visit;

	for (visit = *bucket; visit; visit = visit->next)
		if (visit->done == done && memcmp(visit->state, subject->state, subject->size) == 0)
			return visit;
	visit = malloc(sizeof(*visit) + subject->size);
	if (!visit)
		abort();
	*visit = (struct visit){ .next = *bucket, .done = done };
	memcpy(visit->state, subject->state, subject->size);
	return *bucket = visit;
}

static uint64_t orders_from(struct search *search, unsigned done)
{
	const struct subject *subject = search->subject;
	unsigned all = (1U << search->count) - 1;
	bool filling = done < all;
	struct visit *visit;

	if (done >> search->count == all)
		return 1;
	visit = visit_of(search, done);
	if (visit->orders)
		return visit->orders;
	for (int node = 0; node < search->count; node++) {
		unsigned step = 1U << (filling ? node : search->count + node);

		if (done & step)
			continue;
		memcpy(subject->state, visit->state, subject->size);
		(filling ? subject->insert : subject->remove)(node);
		visit->orders += orders_from(search, done | step);
	}
	return visit->orders;
}

void explore(const struct subject *subject, int count)
{
	struct search search = { .subject = subject, .count = count };
	uint64_t orders, factorial = 1;

	memset(subject->state, 0, subject->size);
	orders = orders_from(&search, 0);
	for (int i = 0; i < BUCKETS; i++) {
		for (struct visit *visit = search.buckets[i], *next; visit; visit = next) {
			next = visit->next;
			free(visit);
		}
	}
	for (int i = 2; i <= count; i++)
		factorial *= (uint64_t)i;
	EQ(orders, factorial * factorial);
}
