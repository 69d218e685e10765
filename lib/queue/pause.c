/* Pausing nodes and owners.  A node keeps its place in arming order through a pause. */
#include "queue/pause.h"

static int set_own_pause(struct sched_node *node, int flag)
{
	int err = node_error(node);

	if (err || !node->queue)
		return err;
	change_flags(node, OWN_PAUSE, flag); /* if it is idle, for a running script's next wait */
	if (node->link.address_tag)
		sched__settle_pause(node, AT_LIVE);
	return 0;
}

int sched_node_pause(struct sched_node *node)
{
	return set_own_pause(node, OWN_PAUSE);
}

int sched_node_resume(struct sched_node *node)
{
	return set_own_pause(node, 0);
}

bool sched_node_paused(const struct sched_node *node)
{
	return is_pending(node) && place_of(node) == PAUSED && is_paused(node);
}

/* Before any node changes, so that a source which keeps moving cannot break their ties. */
static void read_sources(const struct sched_owner *owner)
{
	FOR_EACH_OWNED(node, owner)
		if (unlikely(node->queue->runner->source))
			queue_time(node->queue);
}

/* After a change to its counts. */
static void settle_owner(const struct sched_owner *owner)
{
	read_sources(owner);
	FOR_EACH_OWNED(node, owner)
		sched__settle_pause(node, AT_SEEN);
}

void sched__settle_order(struct sched_order_ *order, int flags)
{
	struct cursor cursor = sched__order_unsorted(order);

	for (struct sched_link_ *link; (link = sched__cursor_next(&cursor));)
		if ((link->flags & flags) == flags)
			sched__settle_pause(node_of(link), AT_SEEN);
}

int sched_owner_pause(struct sched_owner *owner)
{
	int err = owner_error(owner);

	if (err)
		return err;
	if (owner->pauses == UINT32_MAX)
		return -ERANGE;
	if (!owner->pauses++)
		settle_owner(owner);
	return 0;
}

int sched_owner_resume(struct sched_owner *owner)
{
	int err = owner_error(owner);

	if (!err && owner->pauses && !--owner->pauses)
		settle_owner(owner);
	return err;
}

bool sched_owner_paused(const struct sched_owner *owner)
{
	return owner && (owner->pauses || owner->pausing_nodes);
}

void sched__begin_owner_pause(struct sched_node *node)
{
	struct sched_owner *owner = owner_of(node);

	node->link.flags |= PAUSES_OWNER;
	if (owner->pausing_nodes++)
		sched__settle_pause(node, AT_LIVE);
	else
		settle_owner(owner);
}

/* What a queue read when another read t, or never if they are not under one root. */
static sched_time time_when(const struct sched_queue *queue, const struct sched_queue *other,
			    sched_time t)
{
	sched_time there = t;

	for (const struct sched_queue *above = other;; above = above->parent) {
		if (above == queue || (is_in_loop(queue) && clock_of(above) == clock_of(queue)))
			return there;
		if (!above->parent)
			break;
		there = sched__pace_due(pace_of(above), there);
	}
	there = queue->parent ? time_when(queue->parent, other, t) : SCHED_NEVER;
	return there == SCHED_NEVER ? there : pace_time(pace_of(queue), there);
}

/* So a stun takes as long at any frame rate.  A wait that began after that moment gains nothing. */
static void resume_as_of(struct sched_node *node, sched_time then)
{
	struct wait wait;
	sched_time gain;

	if (!(node->link.flags & HAS_RUN))
		then = max_of(then, node->paused_at);
	gain = time_between(then, seen_on(node->queue));
	wait = sched__lift(node, AT_SEEN);
	wait.left = time_shift(wait.left, -gain);
	wait.due = time_shift(wait.due, -gain);
	sched__lay(node, wait, AT_SEEN);
}

void sched__end_owner_pause(struct sched_node *node, bool fell_due)
{
	struct sched_owner *owner = owner_of(node);
	bool in_walk = node->queue->runner->in_walk;

	change_flags(node, PAUSES_OWNER, 0);
	if (--owner->pausing_nodes || owner->pauses)
		return;
	node->queue->runner->has_put_off |= in_walk;
	read_sources(owner);
	FOR_EACH_OWNED(other, owner) {
		if (in_walk && other->queue == node->queue) /* the walk resumes it later */
			continue;
		if (fell_due && !(other->link.flags & BY_TICKS) && !wants_pause(other))
			resume_as_of(other, time_when(other->queue, node->queue, node->due));
		else
			sched__settle_pause(other, AT_SEEN);
	}
}
