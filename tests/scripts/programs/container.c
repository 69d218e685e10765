/* headers.sh sets these three, to find which uses of sched_container_of() compile. */
#include <gamesched/owner.h>

#ifndef POINTER
#define POINTER struct sched_node
#define OUTER	struct actor
#define MEMBER	node
#endif

struct actor {
	int health;
	struct sched_node node, nodes[2];
	struct sched_owner owner;
};

OUTER *actor_of(POINTER *pointer);

OUTER *actor_of(POINTER *pointer)
{
	return sched_container_of(pointer, OUTER, MEMBER);
}
