#include "stage.h"

/* HERO runs at a quarter of the speed of the game clock, which was started this much earlier. */
enum { SLOWDOWN = 4, HEAD_START = 1000, CROWD = 40 };

static enum stage current;

static bool stands_alone(void)
{
	return current < STAGE_GAME;
}

static void add_crowd(void)
{
	static struct sched_calendar calendar;
	static struct sched_node crowd[CROWD];

	OK(sched_queue_set_calendar(QUEUE, &calendar));
	for (int i = 0; i < CROWD; i++) {
		sched_node_init(&crowd[i], NULL);
		EQ(sched_node_after(&crowd[i], QUEUE, (1000 + i * 7 % CROWD) * SECOND), 0);
	}
}

void stage_set(enum stage stage)
{
	current = stage;
	world_uncap();
	if (stage == STAGE_CROWDED)
		add_crowd();
	if (stage == STAGE_SOURCED)
		OK(sched_queue_set_source(QUEUE, ENGINE));
	if (stage < STAGE_NESTED)
		return;
	FRAME(HEAD_START, "");
	test_world.engine.now = HEAD_START;
	if (stage == STAGE_ENGINE)
		OK(sched_loop_set_source(LOOP, ENGINE));
	world_tower(2, 0.5);
}

struct sched_queue *stage_queue(void)
{
	if (stands_alone())
		return QUEUE;
	if (current < STAGE_NESTED)
		return current == STAGE_GAME ? &GAME->update : &REAL->update;
	return current == STAGE_NESTED ? &HERO->update : &HERO->fixed;
}

long stage_pass(sched_time now)
{
	sched_time on_root = current < STAGE_NESTED ? now : HEAD_START + SLOWDOWN * now;

	test_world.engine.now = on_root;
	if (stands_alone())
		return sched_queue_tick(QUEUE, now);
	if (current == STAGE_ENGINE)
		return sched_loop_run(LOOP, SCHED_FIXED);
	return sched_loop_frame(LOOP, on_root - sched_clock_now(REAL));
}

bool stage_is_wall_time(void)
{
	return current == STAGE_SOURCED || current == STAGE_REAL;
}

void stage_set_budget(size_t runs)
{
	OK(stands_alone() ? sched_queue_set_budget(QUEUE, runs)
			  : sched_loop_set_budget(LOOP, runs));
}

void stage_set_chain_limit(size_t links)
{
	OK(stands_alone() ? sched_queue_set_chain_limit(QUEUE, links)
			  : sched_loop_set_chain_limit(LOOP, links));
}

void stage_recover(void)
{
	OK(stands_alone() ? sched_queue_recover(QUEUE) : sched_loop_recover(LOOP));
}

struct sched_stats stage_stats(void)
{
	if (stands_alone())
		return world_queue_stats();
	return world_loop_stats(current == STAGE_ENGINE ? SCHED_FIXED : SCHED_UPDATE);
}
