/* Uses every macro of the headers.  headers.sh compiles and runs it as C and as C++. */
#define _GNU_SOURCE 1
#include <gamesched.h>
#include <sched.h>
#include <string.h>

struct actor {
	int runs;
	struct sched_node node;
	struct sched_owner owner;
};

static void count(struct sched_node *node)
{
	sched_container_of(node, struct actor, node)->runs++;
}

static bool alive(struct sched_owner *owner)
{
	return sched_container_of(owner, const struct actor, owner)->runs < 3;
}

static struct actor actor = { 0, SCHED_NODE_INIT(count), SCHED_OWNER_INIT(alive) };
static struct sched_queue queue = SCHED_QUEUE_INIT(SCHED_SECOND);
static struct sched_loop loop = SCHED_LOOP_INIT(loop);

#define require(condition) (failures += !(condition) && fprintf(stderr, "not %s\n", #condition))

int main(void)
{
	sched_fn *pointer = count;
	int failures = 0;

	sched_owner_after(&actor.owner, &actor.node, &queue, SCHED_MS);
	require(sched_queue_tick(&queue, 1001 * SCHED_MS) == 1 && actor.runs == 1);

	sched_node_init(&actor.node, pointer);
	sched_schedule_fixed(&loop, &actor.node, 0.01);
	require(sched_loop_frame(&loop, SCHED_SECOND / 60) == 1 && actor.runs == 2);
	require(strcmp(sched_node_fn_name(&actor.node), "pointer") == 0);

	sched_node_init(&actor.node, NULL);
	require(sched_schedule(&loop, &actor.node, 0) == 1 && actor.runs == 2);
	{
		SCHED_SCOPED_OWNER(owner, NULL);
		SCHED_SCOPED_NODE(node, NULL);

		require(sched_owner_after(&owner, &node, &queue, 1) == 0);
	}
	require(sched_queue_count(&queue) == 0);

#ifdef __cplusplus
	sched_node_init(&actor.node, nullptr);
	sched_node_init(&actor.node, [](sched_node *node) {
		int steps[] = { 10, 20 }, i = 1;

		sched_container_of(node, struct actor, node)->runs += steps[i];
	});
	require(sched_schedule(&loop, &actor.node, 0) == 1 && actor.runs == 22);
	require(strstr(sched_node_fn_name(&actor.node), "{ 10, 20 }"));
#endif
	return failures;
}
