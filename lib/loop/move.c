/* Moving a clock to new storage, by the rule in queue/move.c. */
#include "loop/clock.h"
#include "queue/aside.h"
#include "queue/walk.h"

static int rehome(struct sched_node *node, void *queue)
{
	node->queue = queue;
	return 0;
}

static void move_queue(struct sched_queue *to, struct sched_queue *from)
{
	/* The tree of nodes set aside is sorted by queue, and the rest does not care. */
	for (struct sched_node *node; (node = sched__aside_first(from));) {
		sched__take_out(node);
		node->queue = to;
		sched__put_in(node);
	}
	for (enum place place = TIMED; place <= PAUSED; place++)
		sched__order_moved(&to->order[place]);
	to->address_tag = sched_tag_(to);
	sched__sweep(to, rehome, to);
	for (enum place lane = TIMED; lane <= TICKS; lane++) {
		struct sched_nest_ *nest = &to->as.nest[lane];

		sched__order_moved(&nest->children);
		if (nest->proxy.address_tag)
			sched__order_move_link(&to->parent->as.nest[lane].children, &nest->proxy,
					       &from->as.nest[lane].proxy);
	}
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
	if (!from->loop)
		return 0;
	move_queue(&to->update, &from->update);
	move_queue(&to->fixed, &from->fixed);
	to->update.runner->tags ^= from->update.address_tag ^ to->update.address_tag;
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
