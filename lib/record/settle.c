/* Fitting what a load has brought into the game around it. */
#include "record/settle.h"

#include "queue/carry.h"
#include "queue/motion.h"
#include "queue/pass.h"
#include "queue/wait.h"

void sched__end_take_for_load(struct sched_queue *queue)
{
	struct sched_loop *loop = is_in_loop(queue) ? clock_of(queue)->loop : NULL;

	if (restored_root(loop ? &loop->game.update : queue) || is_in_callback(queue))
		return;
	if (loop)
		sched__loop_end_taking(loop);
	else
		sched__end_taking(&queue->as.own);
}

/*
 * One load may resume a node, and the next bring the owner or stun that pauses it again.  The node
 * then counts both pauses as one, so that the order of the loads does not matter.
 */
void sched__settle_loaded(struct sched_node *node)
{
	int64_t left = wait_until_end(node, AT_SEEN);
	sched_time paused_for = node->link.flags & RESUMED_BY_LOAD ? node->paused_at : 0;
	bool was_paused = place_of(node) == PAUSED, by_ticks = node->link.flags & BY_TICKS;

	if (stops_with_clock(node))
		watch(node->queue);
	if (!was_paused && !by_ticks && !is_paused(node))
		return; /* see motion.h for a node that was woken */
	sched__settle_pause(node, AT_SEEN);
	if (place_of(node) == PAUSED && !by_ticks && node->link.end != left) {
		sched__take_out(node);
		node->link.end = left;
		sched__put_in(node);
	}
	if (was_paused == (place_of(node) == PAUSED) || (node->link.flags & (BY_TICKS | HAS_RUN)))
		return;
	if (was_paused) {
		node->link.flags |= RESUMED_BY_LOAD;
		node->paused_at = time_between(node->paused_at, seen_on(node->queue));
	} else {
		node->paused_at = carried(node->paused_at, -paused_for);
	}
}

void sched__settle_owned(struct plan *plan, const struct sched_owner *owner)
{
	FOR_EACH_OWNED(node, owner) {
		if (wants_pause(node) == (place_of(node) == PAUSED))
			continue;
		sched__end_take_for_load(node->queue);
		meet_source(plan, node->queue);
	}
	FOR_EACH_OWNED(node, owner) /* with no reading between them, so that their ties hold */
		sched__settle_loaded(node);
}

/* An owner's first node is the last that joined it, so this is true of one loaded node for each. */
static bool leads_stunned_owner(const struct sched_node *node)
{
	return node->owner_next && owner_of(node)->first == node && owner_of(node)->pausing_nodes;
}

void sched__settle_objects(struct plan *plan, bool begins_stun)
{
	const struct objects *objects = &plan->objects;
	const struct sched_owner *owner;
	struct sched_node *node;

	FOR_EACH_ELEMENT(owner, objects, SCHED_KIND_OWNER)
		sched__settle_owned(plan, owner);
	if (begins_stun) /* perhaps of an outside owner */
		FOR_EACH_ELEMENT(node, objects, SCHED_KIND_NODE)
			if (leads_stunned_owner(node))
				sched__settle_owned(plan, owner_of(node));
	FOR_EACH_ELEMENT(node, objects, SCHED_KIND_NODE)
		if (node->link.address_tag &&
		    (has_owner(node) || place_of(node) == PAUSED || stops_with_clock(node)))
			sched__settle_loaded(node);
}
