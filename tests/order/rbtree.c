/* The red-black tree from inside.  A node's key is its index. */
#include "order/rbtree.h"

#include "trees.h"

#include <string.h>

enum { MOST = 200 };

static struct tree {
	struct sched_link_ *root;
	struct item {
		struct sched_link_ rb;
		bool linked;
	} items[MOST];
} tree;

static int keys;

static void verify(void)
{
	const struct sched_link_ *nodes[MOST];
	int count = 0;

	for (int key = 0; key < keys; key++)
		if (tree.items[key].linked)
			nodes[count++] = &tree.items[key].rb;
	expect_tree(tree.root, nodes, count);
	for (int i = 0; i < count; i++)
		if (sched__rb_next(nodes[i]) != (i + 1 < count ? nodes[i + 1] : NULL))
			FAIL("node %d of %d has the wrong successor", i, count);
}

static void insert(int key)
{
	struct sched_link_ *rb = &tree.items[key].rb, *parent = NULL;
	int side = LEFT;

	for (struct sched_link_ *at = tree.root; at; at = at->side[side]) {
		parent = at;
		side = rb > at;
	}
	memset(rb, 0xa5, sizeof(*rb)); /* nothing may rely on what a new node held */
	sched__rb_insert(&tree.root, rb, parent, side);
	tree.items[key].linked = true;
	verify();
}

static void forget(int key)
{
	memset(&tree.items[key], 0, sizeof(tree.items[key]));
	verify();
}

static void erase(int key)
{
	sched__rb_erase(&tree.root, &tree.items[key].rb);
	forget(key);
}

static void erase_by_quickest_call(int key)
{
	const struct sched_link_ *next;

	for (int lower = 0; lower < key; lower++) {
		if (tree.items[lower].linked) {
			erase(key);
			return;
		}
	}
	next = sched__rb_pop(&tree.root, &tree.items[key].rb);
	if (next != rb_least(tree.root))
		FAIL("a pop gave the wrong least node");
	forget(key);
}

/* The heir's key is a free one beside the node's, so the order holds. */
static void replace(int key, int heir)
{
	sched__rb_replace(&tree.root, &tree.items[key].rb, &tree.items[heir].rb);
	tree.items[heir].linked = true;
	forget(key);
}

static void start(int count)
{
	memset(&tree, 0, sizeof(tree));
	keys = count;
}

TEST(every_order_of_insertion_and_removal)
{
	const size_t size = offsetof(struct tree, items) + EXPLORE_MOST * sizeof(struct item);

	for (int count = 1; count <= EXPLORE_MOST; count++) {
		start(count);
		explore(&(struct subject){ &tree, size, insert, erase }, count);
		explore(&(struct subject){ &tree, size, insert, erase_by_quickest_call }, count);
	}
}

TEST(sorted_insertion_and_removal_from_either_end)
{
	for (int way = 0; way < 4; way++) {
		start(MOST);
		for (int i = 0; i < MOST; i++)
			insert(way & 1 ? i : MOST - 1 - i);
		for (int i = 0; i < MOST; i++)
			erase_by_quickest_call(way & 2 ? i : MOST - 1 - i);
		NO(tree.root);
	}
}

TEST(random_insertion_removal_and_replacement)
{
	uint64_t seed = 1;

	for (int count = 12; count <= MOST; count *= 2) {
		start(count);
		for (int step = 0; step < 4000; step++) {
			int key = draw_below(&seed, count);

			if (!tree.items[key].linked)
				insert(key);
			else if (!tree.items[key ^ 1].linked && !draw_below(&seed, 4))
				replace(key, key ^ 1);
			else
				erase(key);
		}
	}
}
