/*
 * Moving to new storage.  Each move copies from the original, which all other moves keep up to
 * date, and never reads the target.  So the order of moves, and an earlier byte copy, do not
 * matter.
 */
#include "queue/node.h"

static void take_place_with_owner(struct sched_node *to, struct sched_node *from)
{
	struct sched_owner *owner = owner_of(from);
	bool is_only = from->owner_next == from;

	link_owned(owner, is_only ? to : owned_before(owner, from), to);
	link_owned(owner, to, is_only ? to : from->owner_next);
	if (owner->first == from)
		owner->first = to;
	bind_idle(from, owner);
}

int sched_node_move(struct sched_node *to, struct sched_node *from)
{
	int err = to ? node_error(from) : -EINVAL;

	if (err || to == from)
		return err;
	*to = *from;
	if (!from->link.address_tag)
		return 0;
	to->link.address_tag = sched_tag_(to);
	to->queue->runner->tags ^= from->link.address_tag ^ to->link.address_tag;
	if (place_of(to) == ASIDE)
		sched__rb_replace(&runner_of(to->queue)->aside, &from->link, &to->link);
	else
		sched__order_move_link(&to->queue->order[place_of(to)], &to->link, &from->link);
	if (has_owner(from))
		take_place_with_owner(to, from);
	from->link.address_tag = 0;
	from->link.end = from->due = SCHED_NEVER;
	change_flags(from, PAUSES_OWNER, 0);
	return 0;
}

int sched_owner_move(struct sched_owner *to, struct sched_owner *from)
{
	int err = to ? owner_error(from) : -EINVAL;

	if (err || to == from)
		return err;
	*to = *from;
	FOR_EACH_OWNED(node, to)
		node->owner_mix ^= (uintptr_t)from ^ (uintptr_t)to;
	from->first = NULL;
	from->pauses = from->pausing_nodes = 0;
	return 0;
}
