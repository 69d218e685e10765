/*
 * Moving to new storage.  Each move copies from the original, which all other moves keep up to
 * date, and never reads the target.  So the order of moves, and an earlier byte copy, do not
 * matter.
 */
#include "clock.h"
#include "owner.h"

int sched_node_move(struct sched_node *to, struct sched_node *from)
{
	int err = to ? node_error(from) : -EINVAL;

	if (err || to == from)
		return err;
	*to = *from;
	if (!from->link.self)
		return 0;
	to->link.self = sched_tag_(to);
	sched__order_move(order_of(to), &to->link, &from->link);
	if (is_ring_head(&to->link))
		to->queue->intake.ring[to->link.gap - RING_HEAD] = &to->link;
	if (to->owner) {
		*to->owner_prev = to;
		if (to->owner_next)
			to->owner_next->owner_prev = &to->owner_next;
	}
	from->link.self = 0;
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

static int rehome(struct sched_node *node, void *queue)
{
	node->queue = queue;
	return 0;
}

static void move_queue(struct sched_queue *to, struct sched_queue *from)
{
	sched_queue_walk(from, rehome, to);
	for (enum place lane = TIMED; lane <= TICKS; lane++)
		if (from->as.nest[lane].proxy.place == PROXY)
			sched__order_move(&to->parent->as.nest[lane].children,
					  &to->as.nest[lane].proxy, &from->as.nest[lane].proxy);
}

int sched_clock_move(struct sched_clock *to, struct sched_clock *from)
{
	if (!to || !from || !from->pace.den || (from->loop && !is_nested(from)))
		return -EINVAL;
	if (from->loop && clock_error(from))
		return -EFAULT;
	if (to == from)
		return 0;
	*to = *from;
	if (!from->loop) {
		sched__clock_reset(to, NULL);
		return 0;
	}
	move_queue(&to->update, &from->update);
	move_queue(&to->fixed, &from->fixed);
	to->update.pace = to->fixed.pace = &to->pace;
	*to->prev = to;
	if (to->next)
		to->next->prev = &to->next;
	if (to->children)
		to->children->prev = &to->children;
	for (struct sched_clock *child = to->children; child; child = child->next) {
		child->update.parent = &to->update;
		child->fixed.parent = &to->fixed;
	}
	from->pace.rate = sched__pace_rebase(&from->pace, queue_time(from->update.parent));
	from->children = NULL;
	sched__clock_reset(from, NULL);
	return 0;
}
