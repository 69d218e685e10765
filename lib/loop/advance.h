/* How time moves on in a loop: by what a frame adds, and then pass by pass.  See loop.h. */
#ifndef SCHED_ADVANCE_H
#define SCHED_ADVANCE_H

#include "loop/timeout.h"
#include "queue/pass.h"

/* The error for adding time to a loop, or for making a pass. */
static inline int frame_error(const struct sched_loop *loop, sched_time elapsed)
{
	if (!is_loop(loop) || elapsed == SCHED_BAD_TIME)
		return -EINVAL;
	if (loop_is_calling_back(loop))
		return -EBUSY;
	return elapsed < 0 ? -ERANGE : 0;
}

/* The real clock gains all of the time, and the game no more than the cap. */
static HOT_INLINE void advance(struct sched_loop *loop, sched_time elapsed, sched_time cap)
{
	set_root_time(&loop->real, add_lengths(loop->real.update.now, elapsed));
	if (unlikely(loop->engine))
		return;
	if (unlikely(elapsed > cap)) {
		loop->lost = add_lengths(loop->lost, elapsed - cap);
		elapsed = cap;
	}
	loop->input = add_lengths(loop->input, elapsed);
}

/* The game time that no fixed step has covered yet. */
static HOT_INLINE sched_time time_owed(const struct sched_loop *loop)
{
	return unlikely(loop->engine) ? 0 : frame_time(loop) - loop->stepped;
}

static HOT_INLINE bool has_due_by(const struct sched_queue *root, sched_time now, int64_t ticks)
{
	return is_due(root->order[TIMED].first, now) ||
	       is_due(root->as.nest[TIMED].children.first, now) ||
	       is_due(root->order[TICKS].first, ticks) ||
	       is_due(root->as.nest[TICKS].children.first, ticks);
}

static HOT_INLINE bool has_due(const struct sched_queue *root)
{
	return has_due_by(root, root->now, root->ticks);
}

/* Each set_up function gives a pass its times, and returns whether it has anything to run. */
static HOT_INLINE bool set_up_pass(struct sched_loop *loop, enum sched_phase phase, sched_time now,
				   int64_t passes)
{
	struct sched_queue *real = queue_in(&loop->real, phase);
	struct sched_queue *game = queue_in(&loop->game, phase);

	set_root_time(&loop->game, now);
	real->ticks += passes;
	game->ticks += passes;
	return loop->runner[phase].pending &&
	       (has_due(game) || (unlikely(has_any(real)) && has_due(real)));
}

/* Takes some steps, of which only the last has a pass. */
static HOT_INLINE bool set_up_steps(struct sched_loop *loop, int64_t steps)
{
	loop->stepped += steps * loop->step;
	return set_up_pass(loop, SCHED_FIXED, max_of(loop->game.fixed.now, loop->stepped), steps);
}

/* Steps with nothing to run are taken in one stride, so that a long sleep is cheap to end. */
static HOT_INLINE int64_t stride(const struct sched_loop *loop, sched_time owed)
{
	if (owed - loop->step < loop->step)
		return 1;
	if (!loop->runner[SCHED_FIXED].pending)
		return owed / loop->step;
	return min_of(owed / loop->step, sched__steps_to_work(loop));
}

/* Takes the steps that are owed, as far as one that has something to run. */
static HOT_INLINE bool set_up_next_step(struct sched_loop *loop)
{
	for (sched_time owed; (owed = time_owed(loop)) >= loop->step;)
		if (set_up_steps(loop, stride(loop, owed)))
			return true;
	return false;
}

/*
 * Most frames owe at most one step, in which nothing is due.  This only counts such a step, and
 * returns false for any other frame.  now is the frame's time.
 */
static HOT_INLINE bool try_to_skip_steps(struct sched_loop *loop, sched_time now)
{
	struct sched_queue *real = &loop->real.fixed, *game = &loop->game.fixed;
	sched_time beyond = now - loop->stepped - loop->step;

	if (beyond < 0)
		return true;
	if (unlikely(beyond >= loop->step) ||
	    (loop->runner[SCHED_FIXED].pending &&
	     (has_any(real) || has_due_by(game, now, game->ticks + 1))))
		return false;
	loop->stepped += loop->step;
	real->ticks++;
	game->ticks++;
	return true;
}

/* A single step counts as a frame in which the game clock runs, even if that is stopped. */
void sched__set_single_step(struct sched_loop *loop, bool single);

#endif
