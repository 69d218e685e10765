/* An intrusive red-black tree.  It knows nothing of keys: the caller descends, the tree balances.
 */
#ifndef SCHED_RBTREE_H
#define SCHED_RBTREE_H

#include "base.h"

enum { LEFT, RIGHT };
enum { RB_RED = 1 };

static inline struct sched_rb_ *rb_parent(const struct sched_rb_ *rb)
{
	return (struct sched_rb_ *)(rb->parent & ~(uintptr_t)RB_RED);
}

static inline bool rb_is_red(const struct sched_rb_ *rb)
{
	return rb && (rb->parent & RB_RED);
}

/* Hangs rb in the empty place parent->child[side], or at the root if parent is NULL. */
void sched__rb_insert(struct sched_rb_ **root, struct sched_rb_ *rb, struct sched_rb_ *parent,
		      int side);

/* next is rb's successor, which is used only if rb has two children. */
void sched__rb_erase(struct sched_rb_ **root, struct sched_rb_ *rb, struct sched_rb_ *next);

/* The same for the least node, which has no left child and is one itself. */
void sched__rb_erase_first(struct sched_rb_ **root, const struct sched_rb_ *rb);

/* The successor, or NULL. */
const struct sched_rb_ *sched__rb_next(const struct sched_rb_ *rb);

/* Gives the place and colour of rb to heir, which is not in the tree. */
void sched__rb_replace(struct sched_rb_ **root, const struct sched_rb_ *rb, struct sched_rb_ *heir);

#endif
