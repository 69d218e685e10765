/*
 * Moving to new storage.  Each move copies from the original, which all other moves keep up to
 * date, and never reads the target.  So the order of moves, and an earlier byte copy, do not
 * matter.
 */
#include "queue/node.h"

int sched_node_move(struct sched_node *to, struct sched_node *from)
{
	int err = to ? node_error(from) : -EINVAL;

	if (err || to == from)
		return err;
	*to = *from;
	if (!from->link.address_tag)
		return 0;
	to->link.address_tag = sched_tag_(to);
	if (place_of(to) == ASIDE)
		sched__rb_replace(&runner_of(to->queue)->aside, &from->link, &to->link);
	else
		sched__order_move_link(&to->queue->order[place_of(to)], &to->link, &from->link);
	if (to->owner) {
		*to->owner_prev = to;
		if (to->owner_next)
			to->owner_next->owner_prev = &to->owner_next;
	}
	from->link.address_tag = 0;
	from->link.end = SCHED_NEVER;
	return 0;
}

int sched_owner_move(struct sched_owner *to, struct sched_owner *from)
{
	int err = to ? owner_error(from) : -EINVAL;

	if (err || to == from)
		return err;
	*to = *from;
	if (to->first)
		to->first->owner_prev = &to->first;
	for (struct sched_node *node = to->first; node; node = node->owner_next)
		node->owner = to;
	from->first = NULL;
	from->pauses = 0;
	return 0;
}
