/*
 * Digests of pending state.  Arming order goes in as the order of the walk and not as numbers, so
 * that two peers agree even if one has armed timers of its own on another clock.
 */
#include "loop/loop.h"
#include "queue/wait.h"
#include "record/mix.h"

#include <gamesched/record.h>

struct sum {
	uint64_t digest;
	bool names; /* of callbacks count */
};

static uint64_t mix_time(uint64_t digest, int64_t t)
{
	return mix(digest, (uint64_t)t);
}

/* What follows the bracket in a C++ timer's name depends on the compiler. */
static uint64_t mix_name(uint64_t digest, const struct sched_node *node)
{
	char end = is_from_cxx(node) ? '<' : '\0';

	for (const char *name = node->fn_name; name && *name && *name != end; name++)
		digest = mix(digest, (unsigned char)*name);
	return digest;
}

static int mix_node(struct sched_node *node, void *context)
{
	struct sum *sum = context;
	uint64_t digest = mix(sum->digest, node->link.flags & (WITH_CLOCK - 1U));

	digest = mix(digest, place_of(node) == PAUSED);
	digest = mix_time(digest,
			  place_of(node) == TICKS ? wait_left(node, AT_SEEN) : node->link.end);
	digest = mix_time(mix_time(digest, node->span), sched_node_period(node));
	digest = mix(mix(digest, sched_node_runs_left(node)), cap_of(node));
	digest = mix(digest, node->owner ? node->owner->pauses : 0);
	if (priority_of(&node->link)) /* shifted, so that it cannot pass for a letter of the name */
		digest = mix_time(digest, priority_of(&node->link) * INT64_C(256));
	sum->digest = sum->names ? mix_name(digest, node) : digest;
	return 0;
}

static uint64_t queue_digest(struct sched_queue *queue, bool names)
{
	struct sum sum = { .names = names };

	if (!queue)
		return 0;
	sum.digest = mix_time(0, sched__nest_time(queue, AT_SEEN));
	sched_queue_walk(queue, mix_node, &sum);
	return sum.digest;
}

/* The part of a flick that a clock has gained beyond its time.  A root's belongs to the frame. */
static uint32_t fraction_of(const struct sched_clock *clock)
{
	if (!is_nested(clock))
		return 0;
	return sched__pace_rebase(&clock->pace, sched__nest_time(clock->update.parent, AT_SEEN))
		.fraction;
}

static uint64_t clock_digest(struct sched_clock *clock, bool names)
{
	uint64_t digest, children = 0;

	if (!clock)
		return 0;
	/* A sum, since the order of siblings depends on how they were loaded. */
	for (struct sched_clock *child = clock->children; child; child = child->next)
		children += clock_digest(child, names);
	digest = mix(mix(0, queue_digest(&clock->update, names)),
		     queue_digest(&clock->fixed, names));
	digest = mix(mix(mix(digest, clock->pace.num), clock->pace.den), clock->pace.paused);
	if (clock->pace.holds) /* only then, since released digests keep their values */
		digest = mix(digest, clock->pace.holds);
	return mix(mix(digest, fraction_of(clock)), children);
}

static uint64_t loop_digest(struct sched_loop *loop, bool names)
{
	uint64_t digest;

	if (!is_loop(loop))
		return 0;
	digest = mix(mix(0, clock_digest(&loop->real, names)), clock_digest(&loop->game, names));
	digest = mix_time(mix_time(mix_time(digest, loop->step), loop->stepped), frame_time(loop));
	digest = mix(digest, sched__pace_rebase(&loop->game.pace, loop->input).fraction);
	return mix(digest, sched_loop_enabled(loop));
}

uint64_t sched_queue_digest(struct sched_queue *queue)
{
	return queue_digest(queue, true);
}

uint64_t sched_queue_digest_unnamed(struct sched_queue *queue)
{
	return queue_digest(queue, false);
}

uint64_t sched_clock_digest(struct sched_clock *clock)
{
	return clock_digest(clock, true);
}

uint64_t sched_clock_digest_unnamed(struct sched_clock *clock)
{
	return clock_digest(clock, false);
}

uint64_t sched_loop_digest(struct sched_loop *loop)
{
	return loop_digest(loop, true);
}

uint64_t sched_loop_digest_unnamed(struct sched_loop *loop)
{
	return loop_digest(loop, false);
}
