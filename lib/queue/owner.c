/* Binding nodes to owners, and acting on all the nodes of one. */
#include "queue/arm.h"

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
	if (!node->link.address_tag) {
		node->owner = owner;
		return 0;
	}
	leave_owner(node);
	node->owner = owner;
	join_owner(node);
	/* For a node that was loaded a moment ago, no time has passed without its owner. */
	sched__settle_pause(node, node->link.flags & LOADED_WITHOUT_OWNER ? AT_SEEN : AT_LIVE);
	change_flags(node, LOADED_WITHOUT_OWNER, 0);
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

int sched_owner_after(struct sched_owner *owner, struct sched_node *node, struct sched_queue *queue,
		      sched_time delay)
{
	int err = owner ? sched__admit(node, queue, delay) : -EINVAL;

	if (!err && node->owner != owner)
		err = sched_node_set_owner(node, owner);
	return err ? err : sched_node_after(node, queue, delay);
}

int sched_owner_walk(struct sched_owner *owner, sched_visit_fn *visit, void *context)
{
	int result = visit ? owner_error(owner) : -EINVAL;

	if (result)
		return result;
	for (struct sched_node *node = owner->first, *next; node && !result; node = next) {
		next = node->owner_next;
		result = visit(node, context);
	}
	return result;
}
