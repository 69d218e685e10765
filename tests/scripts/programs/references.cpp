// References of each kind to a loop, a clock and a queue, for gdb.sh to list at stop().
#include <gamesched.h>

static void stop()
{
}

template <typename Loop, typename Clock, typename Queue>
static size_t inspect(Loop &&loop, Clock &&clock, Queue &&queue)
{
	stop();
	return sched_loop_count(&loop) + sched_queue_count(&clock.update) +
	       sched_queue_count(&queue);
}

static void burn(sched_node *)
{
}

int main()
{
	static sched_loop loop = SCHED_LOOP_INIT(loop);
	static sched_owner orc;
	static sched_node torch = SCHED_NODE_INIT(burn);
	const sched_loop &seen = loop;

	sched_owner_set_name(&orc, "orc");
	sched_node_set_name(&torch, "torch");
	sched_node_set_owner(&torch, &orc);
	sched_node_set_priority(&torch, -128);
	sched_node_every(&torch, &loop.game.update, 2 * SCHED_SECOND, SCHED_SECOND / 2);
	sched_loop_frame(&loop, SCHED_SECOND / 4);
	inspect(seen, loop.game, loop.game.update);
	inspect(static_cast<sched_loop &&>(loop), static_cast<const sched_clock &&>(loop.game),
		static_cast<sched_queue &&>(loop.game.update));
	return 0;
}
