/* Commits the misuse named on the command line, after printing the address of its node. */
#include <gamesched.h>
#include <stdlib.h>
#include <string.h>

struct actor {
	struct sched_clock clock;
	struct sched_owner owner;
	struct sched_node node;
};

static struct sched_loop loop = SCHED_LOOP_INIT(loop);
static struct sched_queue queue = SCHED_QUEUE_INIT(0);
static struct sched_node kept;

static void explode(struct sched_node *node)
{
	(void)node;
}

static void arm(struct sched_node *node, struct sched_queue *on)
{
	sched_node_init(node, explode);
	sched_node_set_name(node, "fuse\033");
	sched_node_after(node, on, SCHED_SECOND);
	fprintf(stderr, "armed %p\n", (void *)node);
}

static void free_node(void)
{
	struct actor *actor = malloc(sizeof(*actor));

	arm(&actor->node, &queue);
	free(actor);
	sched_queue_tick(&queue, 0);
}

static void free_owner(void)
{
	struct actor *actor = malloc(sizeof(*actor));

	sched_owner_init(&actor->owner, NULL);
	arm(&kept, &loop.game.fixed);
	sched_node_set_owner(&kept, &actor->owner);
	free(actor);
	sched_loop_run(&loop, SCHED_UPDATE);
}

static void free_clock(void)
{
	struct actor *actor = malloc(sizeof(*actor));

	sched_clock_init(&actor->clock, &loop.game);
	arm(&kept, &actor->clock.update);
	free(actor);
	sched_loop_single_step(&loop);
}

static void init_pending(void)
{
	arm(&kept, &queue);
	sched_node_init(&kept, NULL);
}

static void move_onto(void)
{
	struct sched_node other = SCHED_NODE_INIT(NULL);

	arm(&kept, &queue);
	sched_node_move(&kept, &other);
}

static void leave_scope(void)
{
	{
		struct sched_node local;

		arm(&local, &loop.real.update);
	}
	sched_loop_frame(&loop, 0);
}

/* Memory that was never written, and memory that held a node before, are both fine to reuse. */
static void correct(void)
{
	for (int round = 0; round < 3; round++) {
		struct actor *a = malloc(sizeof(*a)), *b = malloc(sizeof(*b));
		struct sched_node local;

		sched_clock_init(&a->clock, &loop.game);
		sched_owner_init(&a->owner, NULL);
		sched_node_init(&a->node, explode);
		sched_node_init(&local, explode);
		sched_node_init(NULL, explode);
		sched_owner_after(&a->owner, &a->node, &a->clock.update, SCHED_SECOND);
		sched_node_after(&local, &queue, 0);
		sched_node_move(&a->node, &a->node);
		sched_node_move(&b->node, &a->node);
		sched_loop_frame(&loop, SCHED_MS);
		sched_queue_tick(&queue, 0);
		sched_clock_fini(&a->clock);
		free(a);
		free(b);
		if (sched_loop_frame(&loop, 0) || sched_loop_frame(NULL, 0) >= 0 ||
		    sched_queue_tick(NULL, 0) >= 0)
			abort();
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*commit)(void);
	} cases[] = {
		{ "free-node", free_node },   { "free-owner", free_owner },
		{ "free-clock", free_clock }, { "init-pending", init_pending },
		{ "move-onto", move_onto },   { "leave-scope", leave_scope },
		{ "correct", correct },
	};

	for (size_t i = 0; argc == 2 && i < sizeof(cases) / sizeof(cases[0]); i++) {
		if (strcmp(argv[1], cases[i].name) == 0) {
			cases[i].commit();
			return EXIT_SUCCESS;
		}
	}
	return EXIT_FAILURE;
}
