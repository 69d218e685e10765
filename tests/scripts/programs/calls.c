/* A function, in C or C++, into which the command line puts calls that take a time. */
#include <gamesched.h>

#ifndef CALLS
#define CALLS sched_node_after(NODE, QUEUE, game->time)
#endif

enum { TEN = 10 };

struct game {
	struct sched_loop loop;
	struct sched_owner owner;
	struct sched_node node, *taken;
	int step;
	const sched_time time;
	volatile sched_time shared;
	int whole;
	unsigned bits : 4;
	float fraction;
};

#define LOOP  (&game->loop)
#define QUEUE (&game->loop.game.update)
#define OWNER (&game->owner)
#define NODE  (&game->node)

void call(struct game *game);

void call(struct game *game)
{
	CALLS;
}
