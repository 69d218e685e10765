/* Binding nodes to owners, and cancelling by owner. */
#include "owner.h"

void sched_owner_init(struct sched_owner *owner, bool (*alive)(struct sched_owner *owner))
{
	if (owner)
		*owner = (struct sched_owner){ .alive = alive };
}

int sched_node_set_owner(struct sched_node *node, struct sched_owner *owner)
{
	int err = node_error(node);

	if (!err && owner)
		err = owner_error(owner);
	if (err)
		return err;
	if (!node->link.self) {
		node->owner = owner;
		return 0;
	}
	leave_owner(node);
	node->owner = owner;
	join_owner(node);
	sched__settle_pause(node);
	return 0;
}

struct sched_owner *sched_node_owner(const struct sched_node *node)
{
	return node ? node->owner : NULL;
}

size_t sched_owner_cancel(struct sched_owner *owner)
{
	size_t count = 0;

	while (!owner_error(owner) && sched_node_cancel(owner->first))
		count++;
	return count;
}

size_t sched_owner_count(const struct sched_owner *owner)
{
	size_t count = 0;

	if (owner_error(owner))
		return 0;
	for (const struct sched_node *node = owner->first; node; node = node->owner_next)
		count++;
	return count;
}
