/* An intrusive red-black tree of links.  It knows nothing of keys: the caller compares. */
#ifndef SCHED_RBTREE_H
#define SCHED_RBTREE_H

#include "base/base.h"

enum { LEFT, RIGHT };
enum { RB_RED = 1 };

typedef bool before_fn(const struct sched_link_ *a, const struct sched_link_ *b);

static inline struct sched_link_ *rb_parent(const struct sched_link_ *rb)
{
	return (struct sched_link_ *)(rb->up & ~(uintptr_t)RB_RED);
}

static inline bool rb_is_red(const struct sched_link_ *rb)
{
	return rb && (rb->up & RB_RED);
}

/* The leftmost node under rb, or NULL if there is no rb. */
static inline struct sched_link_ *rb_least(struct sched_link_ *rb)
{
	while (rb && rb->side[LEFT])
		rb = rb->side[LEFT];
	return rb;
}

/* Hangs rb in the empty place parent->side[side], or at the root if parent is NULL. */
void sched__rb_insert(struct sched_link_ **root, struct sched_link_ *rb, struct sched_link_ *parent,
		      int side);

static HOT_INLINE struct sched_link_ *rb_fetch(struct sched_link_ *child)
{
	keep_loaded(child);
	prefetch(child);
	return child;
}

/*
 * Adds a node behind its equals.  Which side it goes to cannot be predicted, so the choice must not
 * become a branch.  Both children are loaded with the key rather than after the comparison, which
 * saves waiting for one load at each level.
 */
static HOT_INLINE void rb_add(struct sched_link_ **root, struct sched_link_ *rb, before_fn *before)
{
	struct sched_link_ *parent = NULL;
	bool left = false;

	for (struct sched_link_ *at = *root; at;) {
		struct sched_link_ *lower = rb_fetch(at->side[LEFT]),
				   *upper = rb_fetch(at->side[RIGHT]);

		parent = at;
		left = before(rb, at);
		at = left ? lower : upper;
	}
	sched__rb_insert(root, rb, parent, !left);
}

void sched__rb_erase(struct sched_link_ **root, struct sched_link_ *rb);

/* The same for the least node, with fewer cases to tell apart.  Returns the new least. */
struct sched_link_ *sched__rb_pop(struct sched_link_ **root, const struct sched_link_ *least);

/* The successor, or NULL. */
struct sched_link_ *sched__rb_next(const struct sched_link_ *rb);

/* Gives the place and colour of rb to heir, which is not in the tree. */
void sched__rb_replace(struct sched_link_ **root, const struct sched_link_ *rb,
		       struct sched_link_ *heir);

#endif
