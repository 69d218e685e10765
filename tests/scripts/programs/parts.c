/* parts.sh sets LISTED, to find which lists of parts compile.  Those that do must work. */
#include <gamesched.h>

#ifndef LISTED
#define LISTED SCHED_PART(struct actor, node, 1)
#endif

struct wrapper {
	struct sched_node node;
};

struct actor {
	int health;
	char bytes[sizeof(struct sched_node)];
	struct sched_node node, nodes[3], one[1], grid[2][2], *pointer, *pointers[2];
	struct sched_owner owner, owners[2];
	struct sched_clock clock, clocks[2];
	struct sched_queue queue, queues[2];
	struct sched_loop loop;
	struct wrapper wrapper, wrappers[2];
};

static const struct sched_part parts[] = { LISTED, SCHED_PARTS_END };

int main(void)
{
	static struct actor from, to;

	return sched_object_move(&to, &from, parts) || sched_object_fini(&to, parts);
}
