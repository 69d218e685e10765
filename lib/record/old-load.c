/* Loading the records of single parts, which only releases before 2.0 wrote. */
#include "queue/carry.h"
#include "record/nodes.h"
#include "record/settle.h"

int sched_node_load(struct sched_node *node, struct sched_queue *queue, const void *buf,
		    size_t size)
{
	int err = buf ? node_error(node) : -EINVAL;
	struct single saved;

	if (err || (queue && is_copied_queue(queue)))
		return err ? err : -EFAULT;
	if ((queue && is_in_callback(queue)) ||
	    (node->link.address_tag && is_in_callback(node->queue)))
		return -EBUSY;
	err = sched__read_single('N', buf, size, &saved);
	if (err)
		return err;
	if (!(saved.pieces & WAITING))
		queue = NULL;
	else if (queue_error(queue) || queue->phase != (saved.node.flags & IN_FIXED))
		return -EINVAL;
	if (queue)
		sched__end_take_for_load(queue);
	if (node->link.address_tag)
		sched__end_take_for_load(node->queue);
	sched_node_cancel(node);
	sched__load_single_node(node, queue, &saved);
	return record_size(buf);
}

int sched_owner_load(struct sched_owner *owner, const void *buf, size_t size)
{
	int err = buf ? owner_error(owner) : -EINVAL;
	struct single saved;

	if (err)
		return err;
	FOR_EACH_OWNED(node, owner)
		if (is_in_callback(node->queue))
			return -EBUSY;
	err = sched__read_single('O', buf, size, &saved);
	if (err || owner->first)
		return err ? err : -ENOTEMPTY;
	owner->pauses = (uint32_t)saved.owner.pauses;
	return record_size(buf);
}

int sched_clock_load(struct sched_clock *clock, const void *buf, size_t size)
{
	int err = buf && is_nested(clock) ? clock_error(clock) : -EINVAL;
	struct single saved;
	sched_time was;
	int64_t steps;

	if (err || loop_is_calling_back(clock->loop))
		return err ? err : -EBUSY;
	err = sched__read_single('C', buf, size, &saved);
	if (err || clock->update.count || clock->fixed.count)
		return err ? err : -ENOTEMPTY;
	sched__end_take_for_load(&clock->update);
	read_source_for_load(&clock->update);
	was = seen_on(&clock->update);
	steps = sched__nest_ticks(&clock->fixed);
	set_pace(&clock->pace, saved.pieces, &saved.clock, seen_on(clock->update.parent));
	sched__clock_refresh(clock, steps);
	sched__carry_clock(clock, seen_on(&clock->update) - was);
	return record_size(buf);
}
