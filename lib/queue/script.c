/* What the macros of a script call.  Its node is idle while the body runs, however it was armed. */
#include "queue/wait.h"

#include <gamesched/script.h>

/* Whether a repeater is running for its beat, and not ahead of it. */
static bool fell_due(const struct sched_node *node)
{
	return was_due(node) && place_of(node) != PAUSED && !node->queue->runner->immediate;
}

/* Makes a pending node idle.  Its next wait counts from now, unless it is running for a beat. */
static void disarm(struct sched_node *node)
{
	bool has_beat = fell_due(node);

	sched_node_cancel(node);
	change_flags(node, CANCELLED, 0);
	node->link.end = node->due = has_beat ? node->due : SCHED_NEVER;
}

/* The outermost script sets the top bit, so that it can also tell a new init from no change. */
static void note_counts(struct sched_script_ *run)
{
	uint32_t top_bit = run->caller ? 0 : UINT32_C(1) << 31;
	struct sched_node *node = run->node;

	run->owner = owner_of(node);
	if (run->owner)
		run->owner_cancels = owner_of(node)->cancels |= top_bit;
	run->queue = node->queue;
	if (run->queue)
		run->queue_clears = node->queue->clears |= top_bit;
}

static void note_all_counts(struct sched_script_ *run)
{
	if (run->caller)
		note_all_counts(writable(run->caller));
	note_counts(run);
}

/* A caller leaves its run in the idle node, for the script that it calls to find. */
void sched_script_call_(struct sched_script_ *run)
{
	if (is_pending(run->node)) { /* an arming has overruled any cancel so far */
		disarm(run->node);
		note_all_counts(run);
	}
	run->node->link.up = (uintptr_t)run;
	run->node->link.flags |= MARKED;
}

static void begin_script(struct sched_script_ *run)
{
	struct sched_node *node = run->node;

	if (node->link.flags & MARKED) {
		run->caller = (const struct sched_script_ *)node->link.up;
		change_flags(node, MARKED, 0);
	} else if (node->link.address_tag) {
		disarm(node);
	}
	if (!run->caller)
		change_flags(node, CANCELLED | OWN_PAUSE, 0);
	if (*run->step >= 0)
		note_counts(run);
}

/* Gives the step to go on from.  The error for a wait stays unless the wait's label is found. */
int sched_script_enter_(struct sched_script_ *run)
{
	int step = *run->step, err = node_error(run->node);

	if (!err)
		begin_script(run);
	if (step < 0)
		return step;
	if (err)
		return *run->step = err;
	*run->step = step ? -ENOENT : SCHED_SCRIPT_DONE;
	return step;
}

/* Whether the body, or something that it called, has restarted or stopped it or a caller. */
static bool is_overruled(const struct sched_script_ *run)
{
	while (run && *run->step == SCHED_SCRIPT_DONE)
		run = run->caller;
	return run;
}

/* Whether the node, its owner or its queue has been cancelled since the outermost run began. */
static bool is_cancelled(const struct sched_script_ *run)
{
	const struct sched_node *node = run->node;

	if (node->link.address_tag || queue_error(node->queue))
		return false;
	for (; run; run = run->caller)
		if ((run->owner && run->owner == owner_of(node) &&
		     run->owner->cancels != run->owner_cancels) ||
		    (run->queue == node->queue && run->queue->clears != run->queue_clears))
			return true;
	return node->link.flags & CANCELLED;
}

/* A cancel or a pause from inside the body takes effect here, as if it had come just after. */
static void wait_for(struct sched_script_ *run, int number, int64_t amount, bool by_ticks)
{
	struct sched_node *node = run->node;
	bool pauses = node->link.flags & OWN_PAUSE;
	int err;

	if (is_overruled(run))
		return;
	if (is_cancelled(run))
		err = 0;
	else if (by_ticks)
		err = sched_node_after_ticks(node, node->queue, amount);
	else if (was_due(node) && !node->link.address_tag)
		err = sched_node_wait_from_(node, node->queue, node->due, amount);
	else
		err = sched_node_after(node, node->queue, amount);
	if (pauses)
		sched_node_pause(node);
	*run->step = err ? err : number;
}

void sched_script_wait_(struct sched_script_ *run, int number, sched_time delay)
{
	wait_for(run, number, delay, false);
}

void sched_script_wait_ticks_(struct sched_script_ *run, int number, int64_t ticks)
{
	wait_for(run, number, ticks, true);
}

void sched_script_count_from_now_(struct sched_script_ *run)
{
	if (!run->node->link.address_tag)
		run->node->due = SCHED_NEVER;
}

bool sched_script_called_(struct sched_script_ *run, int number, int inner_step)
{
	if (run->node->link.flags & MARKED) /* what was called is no script of this node */
		inner_step = -EINVAL;
	change_flags(run->node, MARKED, 0);
	if (is_overruled(run))
		return false;
	if (inner_step != SCHED_SCRIPT_DONE)
		*run->step = inner_step < 0 ? inner_step : number;
	return inner_step == SCHED_SCRIPT_DONE;
}
