/* An owner lists its pending nodes, so an idle node can be freed without telling it. */
#ifndef SCHED_OWNER_H
#define SCHED_OWNER_H

#include "node.h"

/* The error for an owner that no call may change.  A byte copy's nodes belong to the original. */
static inline int owner_error(const struct sched_owner *owner)
{
	if (!owner)
		return -EINVAL;
	if (owner->first && (!is_pending(owner->first) || owner->first->owner != owner))
		return -EFAULT;
	return 0;
}

#endif
