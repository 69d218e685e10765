/*
 * Invariants, cited by number:
 *
 *  1. The root is black.
 *  2. A red node has no red child.
 *  3. Every path from a node down to an empty place passes the same number of black nodes.
 *
 * So the height is at most 2 log2(n + 1).  In the diagrams capitals are black, small letters are
 * red and (x) is either.  They show side == LEFT; the other side is the mirror image.
 */
#include "rbtree.h"

static void set_black(struct sched_rb_ *rb)
{
	rb->parent &= ~(uintptr_t)RB_RED;
}

static void set_red(struct sched_rb_ *rb)
{
	rb->parent |= RB_RED;
}

static void adopt(struct sched_rb_ *parent, int side, struct sched_rb_ *child)
{
	parent->child[side] = child;
	if (child)
		child->parent = (uintptr_t)parent | (child->parent & RB_RED);
}

/* The pointer through which the tree reaches rb. */
static struct sched_rb_ **slot_of(struct sched_rb_ **root, const struct sched_rb_ *rb)
{
	struct sched_rb_ *parent = rb_parent(rb);

	return parent ? &parent->child[parent->child[RIGHT] == rb] : root;
}

/*
 * Lifts top's child on one side into top's place and colour.  top goes below it, red.
 *
 *	    (T)          (C)
 *	    /              \
 *	  (C)      ->       t
 *	    \              /
 *	     x            x
 */
static HOT_INLINE void lift(struct sched_rb_ **root, struct sched_rb_ *top, int side)
{
	struct sched_rb_ *child = top->child[side];

	*slot_of(root, top) = child;
	child->parent = top->parent;
	adopt(top, side, child->child[!side]);
	child->child[!side] = top;
	top->parent = (uintptr_t)child | RB_RED;
}

void sched__rb_insert(struct sched_rb_ **root, struct sched_rb_ *rb, struct sched_rb_ *parent,
		      int side)
{
	*rb = (struct sched_rb_){ .parent = (uintptr_t)parent | RB_RED };
	*(parent ? &parent->child[side] : root) = rb;

	/* rb is red and (3) holds.  Only rb and its parent can break (1) or (2). */
	while (rb_is_red(parent)) {
		struct sched_rb_ *grand = rb_parent(parent), *uncle;

		side = grand->child[RIGHT] == parent;
		uncle = grand->child[!side];
		if (!rb_is_red(uncle)) {
			/*
			 *	  G            G
			 *	 / \          / \          R
			 *	p   U   ->   r   U   ->   / \
			 *	 \          /            p   g
			 *	  r        p                  \
			 *	                               U
			 */
			if (parent->child[!side] == rb)
				lift(root, parent, !side);
			lift(root, grand, side);
			return;
		}
		/*
		 *	    G            g
		 *	   / \          / \
		 *	  p   u   ->   P   U	and go on from g
		 *	 /            /
		 *	r            r
		 */
		set_black(parent);
		set_black(uncle);
		set_red(grand);
		rb = grand;
		parent = rb_parent(rb);
	}
	if (!parent)
		set_black(rb);
}

/* Restores (3) after a black leaf has gone from parent->child[side]. */
static HOT_INLINE void refill(struct sched_rb_ **root, struct sched_rb_ *parent, int side)
{
	/* The paths through parent->child[side], N below, lack one black node.  All else holds. */
	for (;;) {
		struct sched_rb_ *sibling = parent->child[!side], *above;

		/*
		 *	  P            S
		 *	 / \          /
		 *	N   s   ->   p		and X is the sibling
		 *	   /        / \
		 *	  X        N   X
		 */
		if (rb_is_red(sibling)) {
			lift(root, parent, !side);
			sibling = parent->child[!side];
		}
		/*
		 *	 (P)          (P)
		 *	 / \          / \            (X)
		 *	N   S   ->   N   X    ->     / \
		 *	   /              \         P   S
		 *	  x                s       /
		 *	                          N
		 */
		if (!rb_is_red(sibling->child[!side]) && rb_is_red(sibling->child[side])) {
			lift(root, sibling, side);
			sibling = parent->child[!side];
		}
		if (rb_is_red(sibling->child[!side])) {
			set_black(sibling->child[!side]);
			lift(root, parent, !side);
			set_black(parent);
			return;
		}
		/*
		 *	 (P)           P
		 *	 / \    ->    / \	and go on from P if it was black already
		 *	N   S        N   s
		 */
		set_red(sibling);
		above = rb_parent(parent);
		if (rb_is_red(parent) || !above) {
			set_black(parent);
			return;
		}
		side = above->child[RIGHT] == parent;
		parent = above;
	}
}

/* Takes out a node on one side of its parent, with at most the one child that is given. */
static HOT_INLINE void splice(struct sched_rb_ **root, const struct sched_rb_ *rb, int side,
			      struct sched_rb_ *child)
{
	struct sched_rb_ *parent = rb_parent(rb);

	*(parent ? &parent->child[side] : root) = child;
	if (child) /* by (3) it is red and rb was black, so it takes over the colour */
		child->parent = rb->parent;
	else if (parent && !rb_is_red(rb))
		refill(root, parent, side);
}

void sched__rb_erase_first(struct sched_rb_ **root, const struct sched_rb_ *rb)
{
	splice(root, rb, LEFT, rb->child[RIGHT]);
}

void sched__rb_erase(struct sched_rb_ **root, struct sched_rb_ *rb, struct sched_rb_ *next)
{
	/* With two children, the successor leaves its own place instead, and then takes rb's. */
	struct sched_rb_ *gone = rb->child[LEFT] && rb->child[RIGHT] ? next : rb;
	const struct sched_rb_ *parent = rb_parent(gone);

	splice(root, gone, parent && parent->child[RIGHT] == gone, gone->child[!gone->child[LEFT]]);
	if (gone != rb)
		sched__rb_replace(root, rb, gone);
}

void sched__rb_replace(struct sched_rb_ **root, const struct sched_rb_ *rb, struct sched_rb_ *heir)
{
	*slot_of(root, rb) = heir;
	heir->parent = rb->parent;
	adopt(heir, LEFT, rb->child[LEFT]);
	adopt(heir, RIGHT, rb->child[RIGHT]);
}

const struct sched_rb_ *sched__rb_next(const struct sched_rb_ *rb)
{
	if (rb->child[RIGHT]) {
		for (rb = rb->child[RIGHT]; rb->child[LEFT];)
			rb = rb->child[LEFT];
		return rb;
	}
	while (rb_parent(rb) && rb_parent(rb)->child[RIGHT] == rb)
		rb = rb_parent(rb);
	return rb_parent(rb);
}
