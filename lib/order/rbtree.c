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
#include "order/rbtree.h"

static void set_black(struct sched_link_ *rb)
{
	rb->up &= ~(uintptr_t)RB_RED;
}

static void set_red(struct sched_link_ *rb)
{
	rb->up |= RB_RED;
}

static void adopt(struct sched_link_ *parent, int side, struct sched_link_ *child)
{
	parent->side[side] = child;
	if (child)
		child->up = (uintptr_t)parent | (child->up & RB_RED);
}

/* The pointer through which the tree reaches rb. */
static struct sched_link_ **hook_of(struct sched_link_ **root, const struct sched_link_ *rb)
{
	struct sched_link_ *parent = rb_parent(rb);

	return parent ? &parent->side[parent->side[RIGHT] == rb] : root;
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
static HOT_INLINE void lift(struct sched_link_ **root, struct sched_link_ *top, int side)
{
	struct sched_link_ *child = top->side[side];

	*hook_of(root, top) = child;
	child->up = top->up;
	adopt(top, side, child->side[!side]);
	child->side[!side] = top;
	top->up = (uintptr_t)child | RB_RED;
}

void sched__rb_insert(struct sched_link_ **root, struct sched_link_ *rb, struct sched_link_ *parent,
		      int side)
{
	rb->up = (uintptr_t)parent | RB_RED;
	rb->side[LEFT] = rb->side[RIGHT] = NULL;
	*(parent ? &parent->side[side] : root) = rb;

	/* rb is red and (3) holds.  Only rb and its parent can break (1) or (2). */
	while (rb_is_red(parent)) {
		struct sched_link_ *grand = rb_parent(parent), *uncle;

		side = grand->side[RIGHT] == parent;
		uncle = grand->side[!side];
		if (!rb_is_red(uncle)) {
			/*
			 *	  G            G
			 *	 / \          / \          R
			 *	p   U   ->   r   U   ->   / \
			 *	 \          /            p   g
			 *	  r        p                  \
			 *	                               U
			 */
			if (parent->side[!side] == rb)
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

/* Restores (3) after a black leaf has gone from parent->side[side]. */
static HOT_INLINE void refill(struct sched_link_ **root, struct sched_link_ *parent, int side)
{
	/* The paths through parent->side[side], N below, lack one black node.  All else holds. */
	for (;;) {
		struct sched_link_ *sibling = parent->side[!side], *above;

		/*
		 *	  P            S
		 *	 / \          /
		 *	N   s   ->   p		and X is the sibling
		 *	   /        / \
		 *	  X        N   X
		 */
		if (rb_is_red(sibling)) {
			lift(root, parent, !side);
			sibling = parent->side[!side];
		}
		/*
		 *	 (P)          (P)
		 *	 / \          / \            (X)
		 *	N   S   ->   N   X    ->     / \
		 *	   /              \         P   S
		 *	  x                s       /
		 *	                          N
		 */
		if (!rb_is_red(sibling->side[!side]) && rb_is_red(sibling->side[side])) {
			lift(root, sibling, side);
			sibling = parent->side[!side];
		}
		if (rb_is_red(sibling->side[!side])) {
			set_black(sibling->side[!side]);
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
		side = above->side[RIGHT] == parent;
		parent = above;
	}
}

/* Takes out a node on one side of its parent, with at most the one child that is given. */
static HOT_INLINE void splice(struct sched_link_ **root, const struct sched_link_ *rb, int side,
			      struct sched_link_ *child)
{
	struct sched_link_ *parent = rb_parent(rb);

	*(parent ? &parent->side[side] : root) = child;
	if (child) /* by (3) it is red and rb was black, so it takes over the colour */
		child->up = rb->up;
	else if (parent && !rb_is_red(rb))
		refill(root, parent, side);
}

struct sched_link_ *sched__rb_pop(struct sched_link_ **root, const struct sched_link_ *least)
{
	/* By (3), a right child is a leaf. */
	struct sched_link_ *child = least->side[RIGHT], *next = child ? child : rb_parent(least);

	splice(root, least, LEFT, child);
	return next;
}

void sched__rb_erase(struct sched_link_ **root, struct sched_link_ *rb)
{
	/* With two children, the successor leaves its own place instead, and then takes rb's. */
	struct sched_link_ *gone =
		rb->side[LEFT] && rb->side[RIGHT] ? rb_least(rb->side[RIGHT]) : rb;
	const struct sched_link_ *parent = rb_parent(gone);

	splice(root, gone, parent && parent->side[RIGHT] == gone, gone->side[!gone->side[LEFT]]);
	if (gone != rb)
		sched__rb_replace(root, rb, gone);
}

void sched__rb_replace(struct sched_link_ **root, const struct sched_link_ *rb,
		       struct sched_link_ *heir)
{
	*hook_of(root, rb) = heir;
	heir->up = rb->up;
	adopt(heir, LEFT, rb->side[LEFT]);
	adopt(heir, RIGHT, rb->side[RIGHT]);
}

struct sched_link_ *sched__rb_next(const struct sched_link_ *rb)
{
	if (rb->side[RIGHT])
		return rb_least(rb->side[RIGHT]);
	while (rb_parent(rb) && rb_parent(rb)->side[RIGHT] == rb)
		rb = rb_parent(rb);
	return rb_parent(rb);
}
