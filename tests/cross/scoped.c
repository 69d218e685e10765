/* The macros that need more than standard C, for a compiler that has it and is not GCC. */
#include <gamesched.h>

struct actor {
	int runs;
	struct sched_node node;
};

static void count(struct sched_node *node)
{
	sched_container_of(node, struct actor, node)->runs++;
}

int main(void)
{
	static struct sched_queue queue = SCHED_QUEUE_INIT(0);
	static struct actor actor = { 0, SCHED_NODE_INIT(count) };
	size_t inside;

	{
		SCHED_SCOPED_OWNER(owner, NULL);
		SCHED_SCOPED_NODE(node, NULL);

		sched_owner_after(&owner, &actor.node, &queue, SCHED_MS);
		sched_node_after(&node, &queue, SCHED_MS);
		inside = sched_queue_count(&queue);
	}
	if (inside != 2 || sched_queue_count(&queue) != 0)
		return 1;
	sched_node_after(&actor.node, &queue, SCHED_MS);
	return sched_queue_tick(&queue, SCHED_SECOND) == 1 && actor.runs == 1 ? 0 : 2;
}
