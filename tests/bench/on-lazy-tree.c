/*
 * A red-black tree with its first node cached.  A timer that is pushed back only notes its new key,
 * and moves when its old one comes first, as ev(3) advises.  Order and next end stay exact.
 */
#include "tree.h"

typedef struct timer {
	struct entry filed; /* never later than the true key */
	int64_t end;
	uint64_t seq;
	int64_t period;
	void (*fn)(struct timer *node);
} timer;
#include "by-hand.h"

static struct tree tree;
static struct entry *first;
static uint64_t seq;

static void file(timer *node)
{
	node->filed.end = node->end;
	node->filed.seq = node->seq;
	RB_INSERT(tree, &tree, &node->filed);
	if (!first || compare_entries(&node->filed, first) < 0)
		first = &node->filed;
}

static void set_erase(timer *node)
{
	if (&node->filed == first)
		first = RB_NEXT(tree, &tree, first);
	RB_REMOVE(tree, &tree, &node->filed);
}

static void set_insert(timer *node, sched_time end)
{
	node->end = end;
	node->seq = seq++;
	file(node);
}

static void set_move(timer *node, sched_time end)
{
	node->end = end;
	node->seq = seq++;
	if (end < node->filed.end) {
		set_erase(node);
		file(node);
	}
}

static timer *set_due(sched_time now)
{
	while (first && first->end <= now) {
		timer *node = (timer *)first;

		if (node->seq == first->seq)
			return node;
		set_erase(node);
		file(node);
	}
	return NULL;
}

static sched_time queue_next(void)
{
	timer *node = set_due(SCHED_NEVER);

	return node ? node->end : SCHED_NEVER;
}

static void queue_open(void)
{
	RB_INIT(&tree);
	first = NULL;
}

static void queue_close(void)
{
}

const struct contender on_lazy_tree = { "lazy", true, true, NULL, open_run, play, close_run };
