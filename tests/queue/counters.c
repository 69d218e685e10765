/* The counters only report: resetting them changes nothing else, not even how nodes are filed. */
#include "harness.h"

enum { CROWD = 3000, FRAMES = 60 };

/* Both games are played at one address, so that their pointers can be hashed. */
static struct game {
	struct sched_queue queue;
	struct sched_calendar calendar;
	struct sched_loop loop;
	struct sched_node nodes[2][CROWD];
} game;

static uint32_t dice;

static sched_time some_delay(void)
{
	dice = dice * 1664525 + 1013904223;
	return (dice >> 8) % 2000 * MS + (dice >> 30 ? 0 : 5 * SECOND);
}

static void arm_anew(struct sched_node *node)
{
	log_add_to_trail((int64_t)(uintptr_t)node);
	EQ(sched_node_after(node, sched_node_queue(node), some_delay()), 0);
}

/* Field by field, since padding may hold anything. */
static void note_filing(void)
{
	log_add_to_trail(game.calendar.taken);
	log_add_to_trail(game.loop.calendar.taken);
	for (int i = 0; i < 2 * CROWD; i++) {
		const struct sched_link_ *link = &game.nodes[i % 2][i / 2].link;

		log_add_to_trail(link->end);
		log_add_to_trail((int64_t)link->up);
		log_add_to_trail((int64_t)(uintptr_t)link->side[0]);
		log_add_to_trail((int64_t)(uintptr_t)link->side[1]);
	}
}

static void reset(void)
{
	EQ(sched_queue_reset_stats(&game.queue), 0);
	EQ(sched_loop_reset_stats(&game.loop), 0);
}

/* Returns a hash of what ran, and of how the nodes were filed after each frame. */
static uint64_t play(bool resets)
{
	struct sched_queue *queues[] = { &game.queue, &game.loop.game.update };

	memset(&game, 0, sizeof(game));
	dice = 1;
	log_take_trail();
	sched_queue_init(&game.queue, 0);
	sched_loop_init(&game.loop);
	EQ(sched_queue_set_calendar(&game.queue, &game.calendar), 0);
	for (int i = 0; i < 2 * CROWD; i++) {
		sched_node_init(&game.nodes[i % 2][i / 2], arm_anew);
		EQ(sched_node_after(&game.nodes[i % 2][i / 2], queues[i % 2], some_delay()), 0);
	}
	for (int frame = 1; frame <= FRAMES; frame++) {
		GT(sched_queue_tick(&game.queue, frame * STEP), 0);
		GT(sched_loop_frame(&game.loop, STEP), 0);
		if (resets)
			reset();
		for (int i = 0; i < CROWD / 10; i++)
			arm_anew(&game.nodes[i % 2][(frame * CROWD / 20 + i / 2) % CROWD]);
		note_filing();
	}
	return log_take_trail();
}

TEST(a_game_runs_and_is_filed_alike_with_and_without_resets)
{
	uint64_t without = play(false);

	GT(game.calendar.count, 0);
	EQ(play(true), without);
}
