/*
 * An actor spawns minions ever faster by re-arming one node, until its round ends.  Arming a
 * pending node replaces the old timer, so overtime needs no cancel and the round ends only once.
 */
#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>

struct spawner {
	struct sched_queue *queue;
	sched_time interval;
	int minions, rounds;
	struct sched_owner owner;
	struct sched_node spawn, round;
};

static long long now_ms(const struct spawner *spawner)
{
	return sched_queue_now(spawner->queue) / SCHED_MS;
}

static void spawn_minion(struct sched_node *node)
{
	struct spawner *spawner = sched_container_of(node, struct spawner, spawn);

	printf("%4lld ms: minion %d\n", now_ms(spawner), ++spawner->minions);
	if (spawner->interval > 500 * SCHED_MS)
		spawner->interval -= 100 * SCHED_MS;
	sched_node_then(node, spawner->interval); /* it keeps its owner, and does not drift */
}

static void end_round(struct sched_node *node)
{
	struct spawner *spawner = sched_container_of(node, struct spawner, round);

	printf("%4lld ms: round over\n", now_ms(spawner));
	spawner->rounds++;
	sched_owner_cancel(&spawner->owner);
}

static void spawner_start(struct spawner *spawner, struct sched_queue *queue)
{
	*spawner = (struct spawner){ .queue = queue, .interval = SCHED_SECOND };
	sched_owner_init(&spawner->owner, NULL);
	sched_node_init(&spawner->spawn, spawn_minion);
	sched_node_init(&spawner->round, end_round);
	sched_owner_after(&spawner->owner, &spawner->spawn, queue, spawner->interval);
	sched_owner_after(&spawner->owner, &spawner->round, queue, 3 * SCHED_SECOND);
}

int main(void)
{
	struct sched_loop loop;
	struct spawner spawner;

	sched_loop_init(&loop);
	spawner_start(&spawner, &loop.game.update);

	for (int frame = 1; frame <= 300; frame++) {
		sched_loop_frame(&loop, SCHED_SECOND / 60);
		if (frame == 120) {
			printf("%4lld ms: overtime, 2200 ms to go\n", now_ms(&spawner));
			sched_node_after(&spawner.round, spawner.queue, 2200 * SCHED_MS);
		}
	}

	if (spawner.minions != 5 || spawner.rounds != 1 || sched_loop_count(&loop) != 0)
		return EXIT_FAILURE;
	return EXIT_SUCCESS;
}
