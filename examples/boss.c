/*
 * A boss fight as a script.  The boss sleeps until it is hit, uses one attack in both its phases,
 * and stands still while it is stunned.  The hero holds the trigger of a gun with a cooldown.
 */
#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>

#define HEALTH 20

struct boss {
	int health, slams;
	int step, slam_step; /* where each of its two scripts has got to */
	struct sched_owner timers;
	struct sched_node script, stun;
};

static struct sched_loop loop = SCHED_LOOP_INIT(loop);

static void say(const char *what)
{
	printf("%4lld ms: %s\n", (long long)(sched_clock_now(&loop.game) / SCHED_MS), what);
}

static void slam(struct boss *boss, sched_time wind_up)
{
	SCHED_SCRIPT(&boss->script, boss->slam_step) {
		say("the boss winds up");
		SCHED_WAIT(1, wind_up);
		say("the boss slams");
		boss->slams++;
	}
}

static void fight(struct sched_node *node)
{
	struct boss *boss = sched_container_of(node, struct boss, script);

	SCHED_SCRIPT(node, boss->step) {
		say("the boss sleeps");
		SCHED_WAIT(1, SCHED_NEVER);
		while (boss->health > HEALTH / 2)
			SCHED_CALL(2, boss->slam_step, slam(boss, SCHED_SECOND));
		say("the boss is enraged");
		for (;;)
			SCHED_CALL(3, boss->slam_step, slam(boss, 400 * SCHED_MS));
	}
}

static void hit(struct boss *boss)
{
	if (boss->health-- == HEALTH) {
		sched_node_wake(&boss->script);
	} else if (boss->health == HEALTH - 3) {
		say("the boss is stunned");
		sched_owner_pause_for(&boss->timers, &boss->stun, &loop.game.update,
				      500 * SCHED_MS);
	} else if (boss->health == 0) {
		say("the boss falls");
		sched_owner_cancel(&boss->timers);
	}
}

int main(void)
{
	static struct boss boss = { .health = HEALTH, .script = SCHED_NODE_INIT(fight) };
	static struct sched_node gun;

	sched_owner_after(&boss.timers, &boss.script, &loop.game.update, 0);
	for (int frame = 1; frame <= 300; frame++) {
		sched_loop_frame(&loop, 20 * SCHED_MS);

		/* A shot in each 170 ms on average, though that is no whole number of frames. */
		while (frame >= 25 && boss.health > 0 &&
		       sched_node_cooldown(&gun, &loop.game.update, 170 * SCHED_MS) > 0)
			hit(&boss);
	}
	return boss.slams == 3 && sched_loop_count(&loop) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
