/* Each line that ends in a comment gives flicks where seconds are wanted, and no other does. */
#define SCHED_DEBUG
#include <gamesched.h>

static struct sched_loop loop = SCHED_LOOP_INIT(loop);
static struct sched_node node;

static void give_flicks_for_seconds(void)
{
	for (int i = 0; i < 3; i++)
		sched_schedule(&loop, &node, 2.0 * SCHED_MS); /* 1.4112e+06 is taken as seconds */
	sched_schedule_fixed(&loop, &node, 1.0 * SCHED_MS);   /* 705600 is taken as seconds */
}

static bool give_right_units(void)
{
	int evaluations = 0;

	sched_schedule(&loop, &node, SCHED_MS - 1.0);
	sched_schedule(&loop, &node, -1);
	sched_schedule(&loop, &node, ++evaluations * 1.5);
	if (sched_node_duration(&node) != 1500 * SCHED_MS)
		return false;
	sched_node_after(&node, &loop.game.update, SCHED_NEVER - 100 + ++evaluations);
	return evaluations == 2 && sched_node_duration(&node) == SCHED_NEVER - 98;
}

int main(void)
{
	give_flicks_for_seconds();
	return !give_right_units();
}
