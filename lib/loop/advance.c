/* The calls that add time to a loop, or ask about it, and run nothing. */
#include "loop/advance.h"

#include "queue/motion.h"

int sched_loop_advance(struct sched_loop *loop, sched_time elapsed)
{
	int err = frame_error(loop, elapsed);

	if (err)
		return err;
	sched__loop_end_taking(loop);
	advance(loop, elapsed, loop->cap);
	return 0;
}

bool sched_loop_step_due(const struct sched_loop *loop)
{
	return is_loop(loop) && time_owed(loop) >= loop->step;
}

double sched_loop_alpha(const struct sched_loop *loop)
{
	return is_loop(loop) ? (double)min_of(time_owed(loop), loop->step) / (double)loop->step : 0;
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
	FOR_EACH_RUNNER(runner, loop)
		sched__recover(runner);
	sched__set_single_step(loop, false);
	used = loop->stalled ? time_between(loop->began, loop->input) : 0;
	loop->stalled |= loop->stepping && loop->waiting;
	advance(loop, loop->waiting, time_left(used, loop->cap));
	loop->waiting = 0;
	return 0;
}
