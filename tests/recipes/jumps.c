/* The recipes in which a wait jumps: it is reversed, adopted or skipped. */
#include "driver.h"

#include "a-fade-that-turns-round.h"
#include "sleeping.h"
#include "told-by-a-server.h"

static void test_fade(void)
{
	static struct fade fade;

	new_game();
	EXPECT(bar(opacity(&fade)), 0);
	reverse(&fade);
	play(MS(300));
	EXPECT(bar(opacity(&fade)), 3000);
	reverse(&fade);
	for (int tenths = 3; tenths >= 0; tenths--) {
		EXPECT(bar(opacity(&fade)), tenths * 1000);
		play(MS(100));
	}
	EXPECT(sched_node_pending(&fade.node), false);
}

/* A game that began just now has the server's start before its own time of 0. */
static void test_server(sched_time start)
{
	static struct sched_node cooldown, poison;

	new_game();
	play(start);
	adopt(&cooldown, SECONDS(8), SECONDS(5), MS(100));
	EXPECT(sched_node_elapsed(&cooldown), MS(3100));
	EXPECT(bar(sched_node_progress(&cooldown)), 3875);

	adopt_beat(&poison, SECONDS(1), MS(300), SECONDS(2));
	EXPECT(sched_loop_frame(&loop, 0), 2);
	EXPECT(bar(sched_node_progress(&poison)), 7000);
	EXPECT(next_run(), start + MS(300));
	EXPECT(next_run(), start + MS(1300));
	sched_node_cancel(&poison);
	EXPECT(next_run(), start + MS(4900));
}

static void test_sleeping(void)
{
	static struct sched_node crop;

	new_game();
	sched_node_every(&crop, &loop.game.update, SECONDS(10), SECONDS(10));
	sleep_until_morning();
	EXPECT(play(SECONDS(1)), 2880);
}

int main(void)
{
	test_fade();
	test_server(0);
	test_server(SECONDS(60));
	test_sleeping();
	return 0;
}
