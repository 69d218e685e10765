/* The recipes for a character's abilities and ailments. */
#include "driver.h"

static int health, stacks, shots;

#include "charges.h"
#include "cooldown.h"
#include "haste.h"
#include "hit-stop.h"
#include "poison.h"
#include "stun.h"

/* The trigger is held from 0 to 70 s, and pulled again after a rest. */
static void test_cooldown(int hertz, double scale, int wanted)
{
	static struct sched_clock clock;
	static struct sched_node ready;

	new_game();
	sched_node_init(&ready, NULL);
	sched_clock_init(&clock, &loop.game);
	sched_clock_set_scale(&clock, scale);
	shots = 0;
	fire(&ready, &clock);
	for (int frame = 0; frame < 70 * hertz; frame++) {
		sched_loop_frame(&loop, SCHED_SECOND / hertz);
		fire(&ready, &clock);
	}
	EXPECT(shots, wanted);
	play(SECONDS(5));
	fire(&ready, &clock);
	EXPECT(shots, wanted + 1);
}

static void test_haste(void)
{
	static struct sched_owner spells;
	static struct sched_node spell, other;

	new_game();
	sched_owner_after(&spells, &spell, &loop.game.update, SECONDS(8));
	sched_node_after(&other, &loop.game.update, SECONDS(8));
	play(SECONDS(2));
	haste(&spells, 0.5);
	EXPECT(bar(sched_node_progress(&spell)), 2500);
	EXPECT(sched_node_remaining(&spell), SECONDS(3));
	play(SECONDS(1));
	haste(&spells, 2);
	EXPECT(bar(sched_node_progress(&spell)), 5000);
	EXPECT(sched_node_remaining(&spell), SECONDS(4));
	EXPECT(sched_node_remaining(&other), SECONDS(5));
}

static void test_charges(void)
{
	/* By the number of refunds at 8 s: when each charge is back. */
	static const int back[][3] = { { 10, 20, 30 }, { 8, 15, 25 }, { 8, 10, 20 }, { 8, 8, 15 } };
	static struct sched_clock clock;
	static struct sched_node node;

	for (int refunds = 0; refunds < 4; refunds++) {
		const int *at = back[refunds];

		new_game();
		sched_clock_init(&clock, &loop.game);
		for (int frame = 0; frame <= 40 * 60; frame++) {
			if (frame <= 3 * 60 && frame % 60 == 0)
				EXPECT(use_charge(&node, &clock), frame < 3 * 60);
			for (int i = 0; frame == 8 * 60 && i < refunds; i++)
				refund(&clock);
			sched_loop_frame(&loop, 0);
			if (frame >= 2 * 60)
				EXPECT(sched_node_runs_left(&node), (frame < at[0] * 60) +
									    (frame < at[1] * 60) +
									    (frame < at[2] * 60));
			play(STEP);
		}
	}
}

static void test_stun(void)
{
	static struct actor orc;
	static struct sched_node attack;

	new_game();
	sched_owner_after(&orc.timers, &attack, &loop.game.update, SECONDS(1));
	sched_loop_set_limit(&loop, 1);
	stun(&orc, SECONDS(2));
	EXPECT(sched_owner_paused(&orc.timers), false);
	sched_loop_set_limit(&loop, 0);
	stun(&orc, SECONDS(2));
	stun(&orc, SECONDS(3));
	stun(&orc, SECONDS(1));
	EXPECT(next_run(), SECONDS(3));
	EXPECT(sched_node_pending(&attack), true);
	EXPECT(next_run(), SECONDS(4));
	EXPECT(sched_node_pending(&attack), false);

	stun(&orc, SECONDS(2));
	sched_owner_cancel(&orc.timers);
	EXPECT(sched_owner_paused(&orc.timers), false);
}

static void test_hit_stop(void)
{
	static struct sched_clock clock;
	static struct sched_node move;
	static struct stop freeze = { &clock, SCHED_NODE_INIT(release) };
	static struct stop hit = { &clock, SCHED_NODE_INIT(release) };

	new_game();
	sched_clock_init(&clock, &loop.game);
	sched_node_after(&move, &clock.fixed, 10 * STEP);
	sched_loop_set_limit(&loop, 1);
	hold(&freeze, 60);
	EXPECT(sched_clock_holds(&clock), 0);
	sched_loop_set_limit(&loop, 0);
	hold(&freeze, 60);
	play(3 * STEP);
	hold(&hit, 4);
	EXPECT(next_run(), 7 * STEP);
	EXPECT(next_run(), 60 * STEP);
	EXPECT(next_run(), 70 * STEP);
	EXPECT(sched_node_pending(&move), false);

	hold(&hit, 4);
	hold(&hit, 4);
	EXPECT(sched_clock_holds(&clock), 1);
	sched_node_run(&hit.end);
	EXPECT(sched_clock_holds(&clock), 0);
}

static void test_poison(void)
{
	static struct sched_node poison = SCHED_NODE_INIT(hurt);

	new_game();
	health = 100;
	dose(&poison);
	play(MS(1500));
	EXPECT(health, 99);
	dose(&poison);
	EXPECT(next_run(), SECONDS(2));
	sched_clock_skip(&loop.game, SECONDS(10));
	play(STEP);
	EXPECT(health, 93);
	EXPECT(stacks, 0);
}

int main(void)
{
	test_cooldown(10, 1, 1001);
	test_cooldown(30, 1, 1001);
	test_cooldown(144, 1, 1001);
	test_cooldown(60, 0.5, 501);
	test_haste();
	test_charges();
	test_stun();
	test_hit_stop();
	test_poison();
	return 0;
}
