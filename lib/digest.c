/*
 * Digests of pending state.  Arming order goes in as the order of the walk and not as numbers, so
 * that two peers agree even if one has armed timers of its own on another clock.
 */
#include "loop.h"

#include <gamesched/record.h>

/* Each step is one to one in either argument, so a single difference always shows. */
static uint64_t mix(uint64_t digest, uint64_t value)
{
	digest = (digest ^ value) * UINT64_C(0x9e3779b97f4a7c15);
	digest = (digest ^ digest >> 29) * UINT64_C(0x9e3779b97f4a7c15);
	return (digest ^ digest >> 32) + 1;
}

static uint64_t mix_time(uint64_t digest, int64_t t)
{
	return mix(digest, (uint64_t)t);
}

static int mix_node(struct sched_node *node, void *context)
{
	uint64_t *total = context;
	uint64_t digest = mix(mix(*total, node->link.flags), node->link.place == PAUSED);

	digest = mix_time(digest,
			  node->link.place == TICKS ? sched__wait_left(node) : node->link.end);
	digest = mix_time(mix_time(digest, node->span), sched_node_period(node));
	digest = mix(mix(digest, sched_node_runs_left(node)), cap_of(node));
	digest = mix(digest, node->owner ? node->owner->pauses : 0);
	for (const char *name = node->fn_name; name && *name; name++)
		digest = mix(digest, (unsigned char)*name);
	*total = digest;
	return 0;
}

uint64_t sched_queue_digest(struct sched_queue *queue)
{
	uint64_t digest;

	if (!queue)
		return 0;
	digest = mix_time(0, sched__nest_time(queue, AT_SEEN));
	sched_queue_walk(queue, mix_node, &digest);
	return digest;
}

/* The part of a flick that a clock has gained beyond its time.  A root's belongs to the frame. */
static uint32_t fraction_of(const struct sched_clock *clock)
{
	if (!is_nested(clock))
		return 0;
	return sched__pace_rebase(&clock->pace, sched__nest_time(clock->update.parent, AT_SEEN))
		.fraction;
}

uint64_t sched_clock_digest(struct sched_clock *clock)
{
	uint64_t digest, children = 0;

	if (!clock)
		return 0;
	/* A sum, since the order of siblings depends on how they were loaded. */
	for (struct sched_clock *child = clock->children; child; child = child->next)
		children += sched_clock_digest(child);
	digest = mix(mix(0, sched_queue_digest(&clock->update)), sched_queue_digest(&clock->fixed));
	digest = mix(mix(mix(digest, clock->pace.num), clock->pace.den), clock->pace.paused);
	return mix(mix(digest, fraction_of(clock)), children);
}

uint64_t sched_loop_digest(struct sched_loop *loop)
{
	uint64_t digest;

	if (!is_loop(loop))
		return 0;
	digest = mix(mix(0, sched_clock_digest(&loop->real)), sched_clock_digest(&loop->game));
	digest = mix_time(mix_time(mix_time(digest, loop->step), loop->stepped), frame_time(loop));
	digest = mix(digest, sched__pace_rebase(&loop->game.pace, loop->input).fraction);
	return mix(digest, sched_loop_enabled(loop));
}
