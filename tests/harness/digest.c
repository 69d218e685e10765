/* Arming order goes in as the order of the walk, so that a load need not keep the numbers. */
#include "digest.h"

/* It is one to one in either argument, so a single difference always shows. */
static uint64_t mix(uint64_t digest, int64_t value)
{
	digest = (digest ^ (uint64_t)value) * UINT64_C(0x9e3779b97f4a7c15);
	digest = (digest ^ digest >> 29) * UINT64_C(0x9e3779b97f4a7c15);
	return (digest ^ digest >> 32) + 1;
}

static int mix_node(struct sched_node *node, void *context)
{
	const struct sched_owner *owner = sched_node_owner(node);
	const int64_t facts[] = {
		(uint8_t)node->link.flags,
		sched_node_paused(node),
		sched_node_ticks_left(node) ? sched_node_ticks_left(node) : node->link.end,
		node->span,
		sched_node_period(node),
		sched_node_runs_left(node),
		sched_node_late_policy(node),
		sched_node_catch_up_cap(node),
		sched_node_priority(node),
		owner ? owner->pauses : 0,
	};
	uint64_t *digest = context;

	for (size_t i = 0; i < sizeof(facts) / sizeof(facts[0]); i++)
		*digest = mix(*digest, facts[i]);
	for (const char *name = sched_node_fn_name(node); name && *name; name++)
		*digest = mix(*digest, *name);
	return 0;
}

uint64_t queue_digest(struct sched_queue *queue)
{
	uint64_t digest = mix(0, sched_queue_now(queue));

	sched_queue_walk(queue, mix_node, &digest);
	return digest;
}

uint64_t clock_digest(struct sched_clock *clock)
{
	uint64_t digest = mix(queue_digest(&clock->update), 0) ^ queue_digest(&clock->fixed);
	uint64_t children = 0;

	/* A sum, since the order of siblings depends on how they were loaded. */
	for (struct sched_clock *child = clock->children; child; child = child->next)
		children += clock_digest(child);
	digest = mix(mix(digest, clock->pace.num), clock->pace.den);
	return mix(mix(digest, clock->pace.paused), clock->pace.holds) + mix(children, 0);
}

uint64_t loop_digest(struct sched_loop *loop)
{
	uint64_t digest = mix(clock_digest(&loop->real), 0) ^ clock_digest(&loop->game);

	return mix(mix(mix(digest, loop->step),
		       (int64_t)(sched_loop_alpha(loop) * (double)loop->step)),
		   sched_loop_enabled(loop));
}
