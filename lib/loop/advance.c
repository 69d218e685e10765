/*
 * The calls that add time to a loop, or ask about it, and run nothing.
 *
 * Between a recovery and the call that finishes the broken pass, a node that is armed and already
 * due joins that pass, and time from sched_loop_advance() is kept for the frame after.  Changing
 * the source, or skipping the game clock, moves the pass to the new time.  A pass that a take had
 * open goes on with the same take, and counts as broken for any other call.  A take's own pass
 * follows the broken work with no 0 between.
 *
 * If a callback fails again meanwhile, a loop still gains the new frame's time, but a standalone
 * queue keeps that of the broken tick.  From the third failure in one frame's fixed steps, that
 * frame grows only up to the frame cap and the rest is lost, so that Update gets its turn.
 */
#include "loop/advance.h"

#include "queue/motion.h"
#include "queue/pause.h"

int sched_loop_advance(struct sched_loop *loop, sched_time elapsed)
{
	int err = frame_error(loop, elapsed);

	if (err)
		return err;
	end_taking(loop);
	if (likely(!loop_is_broken(loop))) {
		advance(loop, elapsed, frame_cap(loop));
		return 0;
	}
	/* What is broken must still see its own times. */
	loop->later_real = add_lengths(loop->later_real, elapsed);
	loop->later_input = add_lengths(loop->later_input, capped(loop, elapsed, frame_cap(loop)));
	return 0;
}

/* time_owed(), as it will be once a broken frame has taken its own steps. */
static HOT_INLINE sched_time owed_to_caller(const struct sched_loop *loop)
{
	sched_time owed, later;

	count_idle_steps(loop);
	owed = time_owed(loop);
	if (likely(!loop_is_broken(loop)) || loop->engine || loop_is_calling_back(loop))
		return owed;
	later = add_lengths(loop->input, loop->later_input);
	return add_lengths(loop->stepping ? owed % loop->step : owed,
			   pace_time(&loop->game.pace, later) - frame_time(loop));
}

bool sched_loop_step_due(const struct sched_loop *loop)
{
	return is_loop(loop) && owed_to_caller(loop) >= loop->step;
}

double sched_loop_alpha(const struct sched_loop *loop)
{
	if (!is_loop(loop))
		return 0;
	return (double)min_of(owed_to_caller(loop), loop->step) / (double)loop->step;
}

void sched__drop_loaded_debt(struct sched_loop *loop)
{
	const struct sched_pace_ *pace = &loop->game.pace;
	sched_time debt = min_of(loop->loaded_debt, time_owed(loop));
	/* A frame that was saved half done may have begun at any scale. */
	sched_time scaled_cap = loop->was_loaded_in_frame
					? mul_div(frame_cap(loop), SCHED_SCALE_LIMIT, 0, 1).whole
					: mul_div(frame_cap(loop), pace->num, 0, pace->den).whole;

	loop->loaded_debt = 0;
	if (debt - loop->step > max_of(frame_cap(loop), scaled_cap))
		loop->stepped += debt - debt % loop->step;
}

sched_time sched_loop_lost(const struct sched_loop *loop)
{
	return is_loop(loop) ? loop->lost : SCHED_BAD_TIME;
}

void sched__set_single_step(struct sched_loop *loop, bool single)
{
	if (loop->single == single)
		return;
	loop->single = single;
	refresh_motion(&loop->game);
}

/*
 * The time of a frame that never began goes to the broken one.  If that one's steps keep failing,
 * all its time shares one cap.  Otherwise steps could pile up faster than they run, and Update
 * would never come.
 */
int sched_loop_recover(struct sched_loop *loop)
{
	sched_time used;

	if (!is_loop(loop))
		return -EINVAL;
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++)
		if (sched__recover(&loop->runner[phase]))
			for (struct sched_clock *clock = &loop->real; clock;
			     clock = sched__loop_next_clock(loop, clock))
				sched__settle_order(&queue_in(clock, phase)->order[PAUSED], 0);
	sched__set_single_step(loop, false);
	used = loop->stalled ? time_between(loop->began, loop->input) : 0;
	loop->stalled |= loop->stepping && loop->waiting;
	advance(loop, loop->waiting, time_left(used, frame_cap(loop)));
	loop->waiting = 0;
	sched__loop_add_later_time(loop);
	return 0;
}
