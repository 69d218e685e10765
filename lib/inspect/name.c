/* The names that dumps and traces show. */
#include <gamesched/inspect.h>

void sched_node_set_name(struct sched_node *node, const char *name)
{
	if (node)
		node->name = name;
}

void sched_owner_set_name(struct sched_owner *owner, const char *name)
{
	if (owner)
		owner->name = name;
}

void sched_clock_set_name(struct sched_clock *clock, const char *name)
{
	if (clock)
		clock->name = name;
}

const char *sched_node_name(const struct sched_node *node)
{
	return node ? node->name : NULL;
}

const char *sched_node_fn_name(const struct sched_node *node)
{
	return node ? node->fn_name : NULL;
}

const char *sched_owner_name(const struct sched_owner *owner)
{
	return owner ? owner->name : NULL;
}

const char *sched_clock_name(const struct sched_clock *clock)
{
	return clock ? clock->name : NULL;
}
