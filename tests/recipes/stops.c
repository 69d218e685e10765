/* The recipes that stop the game's clock: for a menu, a lost focus or a blocking load. */
#include "driver.h"

static sched_time unreported; /* real time that has passed since the last lap */

static sched_time lap(void)
{
	sched_time time = unreported;

	unreported = 0;
	return time;
}

#include "a-loading-screen.h"
#include "a-pause-menu-and-a-lost-focus.h"

/* Counts the frames of a timer that a load of 5 s armed, after the frame that ends the load. */
static int frames_after_load(bool follows_recipe)
{
	static struct sched_node timer;
	int frames = 0;

	new_game();
	play(SECONDS(1));
	unreported = SECONDS(5);
	sched_node_after(&timer, &loop.game.update, SECONDS(2));
	if (follows_recipe)
		after_loading();
	sched_loop_frame(&loop, lap());
	EXPECT(sched_clock_now(&loop.real), SECONDS(6));
	for (; sched_node_pending(&timer) && frames < 1000; frames++)
		play(STEP);
	return frames;
}

static bool game_runs(void)
{
	sched_time before = sched_clock_now(&loop.game);

	play(STEP);
	return sched_clock_now(&loop.game) > before;
}

/* Every sequence of four events, so each order of the two causes, and each event twice over. */
static void test_menu_and_focus(void)
{
	for (unsigned events = 0; events < 256; events++) {
		bool causes[2] = { false, false }, wanted[2] = { false, false };

		new_game();
		for (unsigned shift = 0; shift < 8; shift += 2) {
			unsigned cause = (events >> shift) & 1;

			wanted[cause] = (events >> shift) & 2;
			set_stopped(&causes[cause], wanted[cause]);
			EXPECT(game_runs(), !wanted[0] && !wanted[1]);
		}
	}
}

int main(void)
{
	EXPECT(frames_after_load(false), 105);
	EXPECT(frames_after_load(true), 120);
	test_menu_and_focus();
	return 0;
}
