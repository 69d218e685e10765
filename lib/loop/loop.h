/*
 * A loop's times.  Frames add to input, and the game clock's pace turns input into the frame's
 * time.  Passes then bring the game clock up to that:
 *
 *	stepped <= the game clock's time <= the frame's time
 */
#ifndef SCHED_LOOP_H
#define SCHED_LOOP_H

#include "loop/clock.h"

#define SHORTEST_STEP (SCHED_MS / 10)

/* A loop that is still zero-filled, or is a byte copy, counts as none. */
static inline bool is_loop(const struct sched_loop *loop)
{
	return loop && loop->game.loop == loop;
}

static inline bool loop_is_busy(const struct sched_loop *loop)
{
	return is_busy(&loop->runner[SCHED_UPDATE]) || is_busy(&loop->runner[SCHED_FIXED]);
}

static inline bool loop_is_calling_back(const struct sched_loop *loop)
{
	return is_calling_back(&loop->runner[SCHED_UPDATE]) ||
	       is_calling_back(&loop->runner[SCHED_FIXED]);
}

/* Whether a pass or a frame was left by a callback, or by a save, and has yet to be finished. */
static inline bool loop_is_broken(const struct sched_loop *loop)
{
	return loop->runner[SCHED_UPDATE].state == BROKEN ||
	       loop->runner[SCHED_FIXED].state == BROKEN || loop->stepping;
}

/*
 * Whether a loop is valid and between frames, with its game clock at the frame's time, no engine,
 * and nothing left over.  A frame's end sets loop->settled, and whatever else moves time clears it.
 */
static HOT_INLINE bool is_settled(const struct sched_loop *loop)
{
	return likely(loop && loop->settled == loop) &&
	       likely(!(loop->runner[SCHED_UPDATE].state | loop->runner[SCHED_FIXED].state |
			loop->stepping));
}

/*
 * While a settled loop has no fixed node, its frames do not count their steps.  This makes up for
 * that, and must come before anything reads loop->stepped.
 */
void sched__count_idle_steps(struct sched_loop *loop);

static HOT_INLINE void count_idle_steps(const struct sched_loop *loop)
{
	if (loop->settled && unlikely(loop->game.update.now - loop->stepped >= loop->step))
		sched__count_idle_steps(writable(loop));
}

static inline void unsettle(struct sched_loop *loop)
{
	count_idle_steps(loop);
	loop->settled = NULL;
}

static HOT_INLINE bool is_scaled(const struct sched_loop *loop)
{
	return unlikely(loop->game.pace.rate.num != loop->game.pace.rate.den);
}

#define FOR_EACH_RUNNER(each, loop)                                                                \
	for (struct sched_runner_ *each = (loop)->runner; each < (loop)->runner + 2; each++)

static inline sched_time frame_time(const struct sched_loop *loop)
{
	return pace_time(&loop->game.pace, loop->input);
}

static HOT_INLINE void add_time(struct sched_loop *loop, sched_time real, sched_time input)
{
	set_root_time(&loop->real, add_lengths(loop->real.update.now, real));
	loop->input = add_lengths(loop->input, input);
}

/* Whether a loop that the program drives pass by pass is between two, with nothing left over. */
static HOT_INLINE bool is_at_rest(const struct sched_loop *loop)
{
	return likely(is_loop(loop)) &&
	       likely(!(is_unsettled(&loop->runner[SCHED_UPDATE]) |
			is_unsettled(&loop->runner[SCHED_FIXED]) | loop->stepping)) &&
	       likely(!(loop->later_real | loop->later_input)) && likely(!loop->settled) &&
	       likely(!loop->engine);
}

/* Adds the time that had to wait for a broken frame, if that is over. */
void sched__loop_add_later_time(struct sched_loop *loop);

static HOT_INLINE void add_later_time(struct sched_loop *loop)
{
	if (unlikely(loop->later_real | loop->later_input))
		sched__loop_add_later_time(loop);
}

/* Ends the pass that a take has left open, if any. */
void sched__loop_end_taking(struct sched_loop *loop);

static HOT_INLINE void end_taking(struct sched_loop *loop)
{
	if (unlikely(loop->settled ||
		     (loop->runner[SCHED_UPDATE].taking | loop->runner[SCHED_FIXED].taking) ||
		     (loop->later_real | loop->later_input)))
		sched__loop_end_taking(loop);
}

/* The most that one frame may add. */
static inline sched_time frame_cap(const struct sched_loop *loop)
{
	return max_of(loop->cap, loop->step);
}

/* Adds to every time that the loop keeps for the game, so that no step is owed for it. */
void sched__loop_jump(struct sched_loop *loop, sched_time jump);

/* Makes the engine's present reading stand for the loop's present time, if there is an engine. */
void sched__loop_align(struct sched_loop *loop);

/* loop->input, after asking the engine if there is one. */
sched_time sched__loop_input(struct sched_loop *loop);

/* Forgets what a broken pass or frame has left to do. */
void sched__loop_give_up(struct sched_loop *loop);

/* The default loop that the program has chosen, or NULL.  A loop's fini on any thread reads it. */
#if defined(__STDC_NO_ATOMICS__) || !defined(__STDC_VERSION__) || __STDC_VERSION__ < 201112L
typedef struct sched_loop *chosen_loop;
#else
typedef struct sched_loop *_Atomic chosen_loop;
#endif
chosen_loop *sched__chosen_loop(void);

/* Like sched__clock_next(), over the real clocks and then the game clocks. */
struct sched_clock *sched__loop_next_clock(struct sched_loop *loop,
					   const struct sched_clock *clock);

#endif
