/* A frame: time moves on, then come the fixed steps, then Update. */
#include "loop.h"
#include "pass.h"

#include <limits.h>

static int frame_error(const struct sched_loop *loop, sched_time elapsed)
{
	if (!is_loop(loop) || elapsed == SCHED_BAD_TIME)
		return -EINVAL;
	if (loop_is_busy(loop))
		return -EBUSY;
	return elapsed < 0 ? -ERANGE : 0;
}

int sched_loop_advance(struct sched_loop *loop, sched_time elapsed)
{
	int err = frame_error(loop, elapsed);

	if (err)
		return err;
	set_root_time(&loop->real, time_add(loop->real.update.now, elapsed));
	if (!loop->engine) {
		loop->input = time_add(loop->input, min_of(elapsed, loop->cap));
		loop->lost = time_add(loop->lost, time_between(loop->cap, elapsed));
	}
	return 0;
}

/* The game time that no fixed step has covered yet. */
static sched_time owed(const struct sched_loop *loop)
{
	return loop->engine ? 0 : frame_time(loop) - loop->stepped;
}

bool sched_loop_step_due(const struct sched_loop *loop)
{
	return is_loop(loop) && owed(loop) >= loop->step;
}

double sched_loop_alpha(const struct sched_loop *loop)
{
	return is_loop(loop) ? (double)min_of(owed(loop), loop->step) / (double)loop->step : 0;
}

sched_time sched_loop_lost(const struct sched_loop *loop)
{
	return is_loop(loop) ? loop->lost : SCHED_BAD_TIME;
}

static long pass_at(struct sched_loop *loop, enum sched_phase phase, sched_time now, int64_t passes)
{
	struct sched_queue *real = queue_in(&loop->real, phase);
	struct sched_queue *game = queue_in(&loop->game, phase);

	set_root_time(&loop->game, now);
	real->ticks += passes;
	game->ticks += passes;
	return sched__pass(real, game);
}

/* Takes some steps, of which only the last has a pass. */
static long take_steps(struct sched_loop *loop, int64_t steps)
{
	loop->stepped += steps * loop->step;
	return pass_at(loop, SCHED_FIXED, max_of(loop->game.fixed.now, loop->stepped), steps);
}

long sched_loop_run(struct sched_loop *loop, enum sched_phase phase)
{
	int err = (unsigned)phase > SCHED_FIXED ? -EINVAL : frame_error(loop, 0);

	if (err)
		return err;
	if (phase == SCHED_FIXED && sched_loop_step_due(loop))
		return take_steps(loop, 1);
	if (phase == SCHED_FIXED && pace_stands(&loop->game.pace))
		return 0;
	if (loop->engine)
		loop->stepped = sched_clock_now(&loop->game);
	return pass_at(loop, phase, phase == SCHED_FIXED ? loop->game.fixed.seen : frame_time(loop),
		       1);
}

/* Steps with nothing to run are taken in one stride, so that a long sleep is cheap to end. */
static int64_t stride(const struct sched_loop *loop, sched_time behind)
{
	if (behind - loop->step < loop->step)
		return 1;
	return min_of(behind / loop->step, sched__steps_to_work(loop));
}

static long run_frame(struct sched_loop *loop)
{
	int64_t ran = 0;

	for (sched_time behind; (behind = owed(loop)) >= loop->step;)
		ran += take_steps(loop, stride(loop, behind));
	ran += pass_at(loop, SCHED_UPDATE, frame_time(loop), 1);
	return (long)min_of(ran, LONG_MAX);
}

long sched_loop_frame(struct sched_loop *loop, sched_time elapsed)
{
	int err = is_loop(loop) && loop->engine ? -EINVAL : sched_loop_advance(loop, elapsed);

	return err ? err : run_frame(loop);
}

long sched_loop_single_step(struct sched_loop *loop)
{
	int err = is_loop(loop) && loop->engine ? -EINVAL : frame_error(loop, 0);

	if (err)
		return err;
	loop->game.pace.rate.local_at = time_add(loop->game.pace.rate.local_at, loop->step);
	return run_frame(loop);
}
