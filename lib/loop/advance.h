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

/* What the game gains of a frame's time. */
static HOT_INLINE sched_time capped(struct sched_loop *loop, sched_time elapsed, sched_time cap)
{
	if (unlikely(loop->engine))
		return 0;
	if (likely(elapsed <= cap))
		return elapsed;
	loop->lost = add_lengths(loop->lost, elapsed - cap);
	return cap;
}

static HOT_INLINE void advance(struct sched_loop *loop, sched_time elapsed, sched_time cap)
{
	add_time(loop, elapsed, capped(loop, elapsed, cap));
}

/* The game time that no fixed step has covered yet. */
static HOT_INLINE sched_time time_owed(const struct sched_loop *loop)
{
	return unlikely(loop->engine) ? 0 : frame_time(loop) - loop->stepped;
}

static HOT_INLINE bool has_own_due(const struct sched_queue *root, sched_time now, int64_t ticks)
{
	return is_due(root->order[TIMED].first, now) ||
	       unlikely(is_due(root->order[TICKS].first, ticks));
}

static HOT_INLINE bool has_due_under(const struct sched_queue *root, sched_time now, int64_t ticks)
{
	return is_due(root->as.nest[TIMED].children.first, now) ||
	       is_due(root->as.nest[TICKS].children.first, ticks);
}

/* Whether a pass would run anything, at that game time and so many passes from now. */
static HOT_INLINE bool has_due(const struct sched_loop *loop, enum sched_phase phase,
			       sched_time now, int passes)
{
	const struct sched_queue *real = queue_in(&loop->real, phase);
	const struct sched_queue *game = queue_in(&loop->game, phase);

	if (has_own_due(game, now, game->ticks + passes))
		return true;
	return loop->runner[phase].pending != game->count &&
	       (has_due_under(game, now, game->ticks + passes) ||
		(unlikely(has_any(real)) &&
		 (has_own_due(real, real->now, real->ticks + passes) ||
		  has_due_under(real, real->now, real->ticks + passes))));
}

/*
 * Counts some passes, whether or not they are made.  Cooldowns, and what an early stop has left,
 * need the stretch of time that the last one covers.  A pause does not end that stretch.
 */
static HOT_INLINE void count_passes(struct sched_loop *loop, enum sched_phase phase, int64_t passes,
				    sched_time now, bool is_new_stretch)
{
	if (likely(is_new_stretch))
		loop->runner[phase].root.since = loop->game_pass[phase];
	loop->game_pass[phase] = now;
	loop->real_root[phase].since = loop->real_pass[phase];
	loop->real_pass[phase] = loop->real.update.now;
	queue_in(&loop->real, phase)->ticks += passes;
	queue_in(&loop->game, phase)->ticks += passes;
}

/* Counts steps in which nothing runs. */
static HOT_INLINE void skip_steps(struct sched_loop *loop, int64_t steps)
{
	sched_time now;

	loop->stepped += steps * loop->step;
	now = max_of(loop->game.fixed.now, loop->stepped);
	count_passes(loop, SCHED_FIXED, steps, now, now != loop->game_pass[SCHED_FIXED]);
}

static HOT_INLINE void move_to_pass(struct sched_loop *loop, enum sched_phase phase, sched_time now,
				    bool is_new_stretch)
{
	count_passes(loop, phase, 1, now, is_new_stretch);
	set_root_time(&loop->game, now);
	loop->last_phase = (uint8_t)phase;
}

/* Each set_up function gives a pass its times, and returns whether it has anything to run. */
static HOT_INLINE bool set_up_pass(struct sched_loop *loop, enum sched_phase phase, sched_time now)
{
	bool has_leftovers = loop->runner[phase].has_leftovers;

	move_to_pass(loop, phase, now, now != loop->game_pass[phase] || has_leftovers);
	/* A pass that follows an early stop is made in any case, since its end clears the flag. */
	return has_due(loop, phase, now, 0) || unlikely(has_leftovers);
}

/* Takes some steps, of which only the last has a pass. */
static HOT_INLINE bool set_up_steps(struct sched_loop *loop, int64_t steps)
{
	if (unlikely(steps > 1))
		skip_steps(loop, steps - 1);
	loop->stepped += loop->step;
	return set_up_pass(loop, SCHED_FIXED, max_of(loop->game.fixed.now, loop->stepped));
}

/* Steps with nothing to run are taken in one stride, so that a long sleep is cheap to end. */
static HOT_INLINE int64_t stride(const struct sched_loop *loop, sched_time owed)
{
	if (owed - loop->step < loop->step || loop->runner[SCHED_FIXED].has_leftovers)
		return 1;
	if (!loop->runner[SCHED_FIXED].pending)
		return owed / loop->step;
	return min_of(owed / loop->step, sched__steps_to_work(loop));
}

/* If a record asks a frame for more steps than the cap allows, they count as taken. */
void sched__drop_loaded_debt(struct sched_loop *loop);

/* Takes the steps that are owed, as far as one that has something to run. */
static HOT_INLINE bool set_up_next_step(struct sched_loop *loop)
{
	if (unlikely(loop->loaded_debt))
		sched__drop_loaded_debt(loop);
	for (sched_time owed; (owed = time_owed(loop)) >= loop->step;)
		if (set_up_steps(loop, stride(loop, owed)))
			return true;
	return false;
}

/*
 * Most frames owe at most one step, in which nothing is due.  This only counts such a step, and
 * returns false for any other frame.  now is the frame's time.
 */
static HOT_INLINE bool try_to_skip_step(struct sched_loop *loop, sched_time now)
{
	sched_time beyond = now - loop->stepped - loop->step;

	if (beyond < 0)
		return true;
	if (unlikely(beyond >= loop->step) || has_due(loop, SCHED_FIXED, now, 1))
		return false;
	skip_steps(loop, 1);
	return true;
}

/* A single step counts as a frame in which the game clock runs, even if that is stopped. */
void sched__set_single_step(struct sched_loop *loop, bool single);

#endif
