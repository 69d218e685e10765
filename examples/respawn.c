/*
 * Disabling a target cancels everything that it owns.  Its respawn node has no owner, so it
 * outlives the target and brings it back.
 */
#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>

struct target {
	int beeps;
	struct sched_owner owner;
	struct sched_node beep;	   /* owned: stops with the target */
	struct sched_node respawn; /* not owned */
};

static struct sched_loop loop = SCHED_LOOP_INIT(loop);

static void say(const char *what)
{
	printf("%4lld ms: %s\n", (long long)(sched_clock_now(&loop.game) / SCHED_MS), what);
}

static void target_beep(struct sched_node *node)
{
	sched_container_of(node, struct target, beep)->beeps++;
	say("beep");
}

static void target_enable(struct target *target)
{
	say("enabled");
	sched_node_every(&target->beep, &loop.game.update, SCHED_SECOND, SCHED_SECOND);
}

static void target_disable(struct target *target)
{
	say("disabled");
	sched_owner_cancel(&target->owner);
	sched_node_after(&target->respawn, &loop.game.update, 3 * SCHED_SECOND);
}

static void target_respawn(struct sched_node *node)
{
	target_enable(sched_container_of(node, struct target, respawn));
}

int main(void)
{
	struct target target = { 0 };

	sched_owner_init(&target.owner, NULL);
	sched_node_init(&target.beep, target_beep);
	sched_node_init(&target.respawn, target_respawn);
	sched_node_set_owner(&target.beep, &target.owner);
	target_enable(&target);

	for (int frame = 1; frame <= 420; frame++) {
		sched_loop_frame(&loop, SCHED_SECOND / 60);
		if (frame == 150)
			target_disable(&target);
	}

	sched_loop_fini(&loop); /* the target is about to go, and its beep is still pending */
	return target.beeps == 3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
