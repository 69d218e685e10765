/* Binding nodes to owners, and acting on all the nodes of one. */
#include "queue/arm.h"
#include "queue/pause.h"

void sched_owner_init(struct sched_owner *owner, bool (*alive)(struct sched_owner *owner))
{
	if (owner)
		*owner = (struct sched_owner){ .alive = alive };
}

/* A node that pauses its owner goes on to pause the new one. */
static void rebind(struct sched_node *node, struct sched_owner *owner)
{
	bool pauses = node->link.flags & PAUSES_OWNER;

	leave_owner(node);
	if (pauses)
		sched__end_owner_pause(node, false);
	bind_idle(node, owner);
	join_owner(node);
	if (pauses && owner)
		sched__begin_owner_pause(node);
	sched__settle_pause(node, AT_LIVE);
}

int sched_node_set_owner(struct sched_node *node, struct sched_owner *owner)
{
	int err = node_error(node);

	if (!err && owner)
		err = owner_error(owner);
	if (err)
		return err;
	if (!node->link.address_tag)
		bind_idle(node, owner);
	else if (owner != owner_of(node) || !(node->link.flags & PAUSES_OWNER))
		rebind(node, owner);
	return 0;
}

struct sched_owner *sched_node_owner(const struct sched_node *node)
{
	return node_error(node) ? NULL : owner_of(node);
}

size_t sched_owner_cancel(struct sched_owner *owner)
{
	size_t count = 0;

	if (!owner_error(owner))
		owner->cancels++;
	while (!owner_error(owner) && sched_node_cancel(owner->first))
		count++;
	return count;
}

size_t sched_owner_count(const struct sched_owner *owner)
{
	size_t count = 0;

	if (owner_error(owner))
		return 0;
	FOR_EACH_OWNED(node, owner)
		count++;
	return count;
}

int sched_owner_after(struct sched_owner *owner, struct sched_node *node, struct sched_queue *queue,
		      sched_time delay)
{
	int err = owner ? sched__admit(node, queue, delay) : -EINVAL;

	if (!err && owner_of(node) != owner)
		err = sched_node_set_owner(node, owner);
	return err ? err : sched_node_after(node, queue, delay);
}

int sched_owner_pause_for(struct sched_owner *owner, struct sched_node *node,
			  struct sched_queue *queue, sched_time delay)
{
	int err = owner_error(owner);

	if (err || (err = sched__compare_error(node, queue, delay)))
		return err;
	if (is_pending(node) && is_periodic(node)) /* its pause would never end */
		return -EINVAL;
	sched_node_set_owner(node, owner);
	sched_node_after_if_later(node, queue, delay);
	if (!(node->link.flags & PAUSES_OWNER))
		sched__begin_owner_pause(node);
	return 0;
}

int sched_owner_walk(struct sched_owner *owner, sched_visit_fn *visit, void *context)
{
	int result = visit ? owner_error(owner) : -EINVAL;

	if (result)
		return result;
	for (struct sched_node *node = owner->first, *next; node && !result; node = next) {
		next = owned_after(owner, node);
		result = visit(node, context);
	}
	return result;
}
