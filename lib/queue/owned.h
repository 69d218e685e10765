/*
 * An owner's pending nodes form a ring, newest first.  An idle node is in none, so it can be freed
 * without telling its owner.
 *
 * A node has room for only two of the three pointers that this needs: to the next, to the one
 * before, and to the owner.  So the last two share owner_mix, as their exclusive or.  The next
 * node's mix then gives the owner, since the node before that one is known.
 *
 *	           owner_next     owner_mix
 *	no owner   NULL           0
 *	idle       NULL           owner
 *	pending    the next       owner ^ the one before
 */
#ifndef SCHED_OWNED_H
#define SCHED_OWNED_H

#include "base/base.h"

#include <gamesched/owner.h>

static HOT_INLINE bool has_owner(const struct sched_node *node)
{
	return unlikely(node->owner_mix);
}

/* Or NULL.  The node must not be a byte copy. */
static HOT_INLINE struct sched_owner *owner_of(const struct sched_node *node)
{
	const struct sched_node *next = node->owner_next;

	return (struct sched_owner *)(next ? next->owner_mix ^ (uintptr_t)node : node->owner_mix);
}

/* For a node that is in no ring. */
static inline void bind_idle(struct sched_node *node, const struct sched_owner *owner)
{
	node->owner_next = NULL;
	node->owner_mix = (uintptr_t)owner;
}

static inline struct sched_node *owned_before(const struct sched_owner *owner,
					      const struct sched_node *node)
{
	return (struct sched_node *)(node->owner_mix ^ (uintptr_t)owner);
}

/* NULL after the last. */
static inline struct sched_node *owned_after(const struct sched_owner *owner,
					     const struct sched_node *node)
{
	return node->owner_next == owner->first ? NULL : node->owner_next;
}

#define FOR_EACH_OWNED(node, owner)                                                                \
	for (struct sched_node *node = (owner)->first; node; node = owned_after(owner, node))

static inline void link_owned(const struct sched_owner *owner, struct sched_node *before,
			      struct sched_node *after)
{
	before->owner_next = after;
	after->owner_mix = (uintptr_t)owner ^ (uintptr_t)before;
}

static HOT_INLINE void join_owner(struct sched_node *node)
{
	struct sched_owner *owner = (struct sched_owner *)node->owner_mix;

	if (likely(!owner))
		return;
	if (owner->first) {
		link_owned(owner, owned_before(owner, owner->first), node);
		link_owned(owner, node, owner->first);
	} else {
		link_owned(owner, node, node);
	}
	owner->first = node;
}

static HOT_INLINE void leave_owner(struct sched_node *node)
{
	struct sched_node *next = node->owner_next;
	struct sched_owner *owner;

	if (!has_owner(node))
		return;
	owner = owner_of(node);
	link_owned(owner, owned_before(owner, node), next);
	if (owner->first == node)
		owner->first = next == node ? NULL : next;
	bind_idle(node, owner);
}

#endif
