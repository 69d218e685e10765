/* Giving one node or clock the state of its entry. */
#ifndef SCHED_RESTORE_H
#define SCHED_RESTORE_H

#include "queue/carry.h"
#include "queue/motion.h"
#include "queue/wait.h"
#include "record/fields.h"

static HOT_INLINE void restore_settings(struct sched_node *node, const struct context *context)
{
	change_flags(node, SETTINGS,
		     (int)(context->policy << POLICY_SHIFT) | (context->cap ? HAS_CAP : 0));
	set_priority(&node->link, (int)(context->priority ^ 0x80) - 0x80);
	node->cap = (uint32_t)context->cap;
}

/* It goes on telling the queue of its last arming. */
static HOT_INLINE void restore_idle(struct sched_node *node)
{
	change_flags(node, ~(SETTINGS | QUEUE_FLAGS), 0);
	node->link.address_tag = 0;
}

static HOT_INLINE void restore_past(struct sched_node *node, struct sched_queue *queue,
				    const struct node_state *state, sched_time jump)
{
	change_flags(node, ~SETTINGS, (int)state->flags | flags_of_queue(queue));
	node->link.address_tag = 0;
	node->queue = queue;
	node->link.end = node->due = time_shift((int64_t)state->end, jump);
	node->span = (int64_t)state->span;
	node->period = (int64_t)state->period;
}

/* Leaves a node loose, with no seq.  end is a time on the queue, if the node has one. */
static HOT_INLINE void restore_wait(struct sched_node *node, struct sched_queue *queue,
				    uint32_t pieces, const struct node_state *state, int64_t end)
{
	enum place place = pieces & FROZEN ? PAUSED : state->flags & BY_TICKS ? TICKS : TIMED;

	/* It stays aside only if the pass that put it there is still to be finished. */
	if ((pieces & SET_ASIDE) && queue->runner->state != RESTING)
		place = ASIDE;
	change_flags(node, ~SETTINGS, (int)state->flags | flags_of_queue(queue));
	set_place(node, place, (unsigned)state->depth);
	node->link.end = place == TICKS ? time_plus(sched__nest_ticks(queue), end) : end;
	node->span = (int64_t)state->span;
	node->period = (int64_t)state->period;
	node->runs = (uint32_t)state->runs;
	if (!(node->link.flags & HAS_CAP))
		node->runs_behind = (uint32_t)state->runs_behind;
	if (place == PAUSED && !(state->flags & HAS_RUN))
		node->paused_at = time_shift(seen_on(queue), -(int64_t)(state->gap & INT64_MAX));
	else
		node->due =
			(int64_t)((uint64_t)end - (pieces & HAS_GAP ? state->gap : state->period));
	enlist(node, queue, queue->runner);
}

/*
 * Pauses or resumes a node to match what is around it.  One that is paused only because its owner
 * has yet to be loaded must keep its lateness.
 */
static inline void settle_loaded(struct sched_node *node)
{
	int64_t left = sched__wait_until_end(node, AT_SEEN);
	bool was_paused = place_of(node) == PAUSED, by_ticks = node->link.flags & BY_TICKS;

	if (stops_with_clock(node))
		watch(node->queue);
	if (!was_paused && !by_ticks && !is_paused(node))
		return; /* see motion.h for a node that was woken */
	sched__settle_pause(node, AT_SEEN);
	if (place_of(node) == PAUSED && !by_ticks)
		node->link.end = left;
	else if (was_paused && place_of(node) != PAUSED && !has_owner(node))
		node->link.flags |= LOADED_WITHOUT_OWNER;
}

/*
 * Gives its pace to a clock that is in the loop but has no parent, as if under one that reads 0.
 * Whatever hangs on it keeps the time that it has left.
 */
static HOT_INLINE void restore_pace(struct sched_clock *clock, uint32_t pieces,
				    const struct clock_state *state)
{
	sched_time was = clock->update.seen;

	set_pace(&clock->pace, pieces, state, 0);
	set_root_time(clock, pace_time(&clock->pace, 0));
	if (clock->children || clock->update.count || clock->fixed.count)
		sched__carry_clock(clock, clock->update.seen - was);
}

/* Then hangs it under its parent. */
static inline void attach_restored(struct sched_clock *clock, struct sched_clock *parent)
{
	sched_time now = seen_on(&parent->update);

	clock->pace.rate.parent_at += now;
	clock->pace.before.parent_at += now;
	sched__clock_attach(clock, parent);
}

#endif
