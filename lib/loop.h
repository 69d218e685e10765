/*
 * A loop's times.  Frames add to input, and the game clock's pace turns input into the frame's
 * time.  Passes then bring the game clock up to that:
 *
 *	stepped <= the game clock's time <= the frame's time
 */
#ifndef SCHED_LOOP_H
#define SCHED_LOOP_H

#include "clock.h"

#define SHORTEST_STEP (SCHED_MS / 10)

/* A loop that is still zero-filled, or is a byte copy, counts as none. */
static inline bool is_loop(const struct sched_loop *loop)
{
	return loop && loop->game.loop == loop;
}

static inline bool loop_is_busy(const struct sched_loop *loop)
{
	return loop->runner[SCHED_UPDATE].busy || loop->runner[SCHED_FIXED].busy;
}

static inline sched_time frame_time(const struct sched_loop *loop)
{
	return sched__pace_time(&loop->game.pace, loop->input);
}

static inline void set_root_time(struct sched_clock *root, sched_time now)
{
	root->update.now = root->update.seen = now;
	root->fixed.now = root->fixed.seen = now;
}

/* loop->input, after asking the engine if there is one. */
sched_time sched__loop_input(struct sched_loop *loop);

/* How many steps on the first one with a node to run is: 1 or more, or INT64_MAX for none. */
int64_t sched__steps_to_work(const struct sched_loop *loop);

/* Like sched__clock_next(), over the real clocks and then the game clocks. */
struct sched_clock *sched__loop_next_clock(struct sched_loop *loop,
					   const struct sched_clock *clock);

/* Stops a loop being the default, if it is. */
void sched__forget_default(struct sched_loop *loop);

#endif
