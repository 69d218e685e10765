/* A frame: time moves on, then come the fixed steps, then Update. */
#include "loop/timeout.h"
#include "queue/pass.h"

static int frame_error(const struct sched_loop *loop, sched_time elapsed)
{
	if (!is_loop(loop) || elapsed == SCHED_BAD_TIME)
		return -EINVAL;
	if (loop_is_busy(loop))
		return -EBUSY;
	return elapsed < 0 ? -ERANGE : 0;
}

static HOT_INLINE void advance(struct sched_loop *loop, sched_time elapsed)
{
	set_root_time(&loop->real, time_add(loop->real.update.now, elapsed));
	if (unlikely(loop->engine))
		return;
	if (unlikely(elapsed > loop->cap)) {
		loop->lost = time_add(loop->lost, elapsed - loop->cap);
		elapsed = loop->cap;
	}
	loop->input = time_add(loop->input, elapsed);
}

int sched_loop_advance(struct sched_loop *loop, sched_time elapsed)
{
	int err = frame_error(loop, elapsed);

	if (!err)
		advance(loop, elapsed);
	return err;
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

static HOT_INLINE bool has_due(const struct sched_queue *root)
{
	return is_due(root->order[TIMED].first, root->now) ||
	       is_due(root->as.nest[TIMED].children.first, root->now) ||
	       is_due(root->order[TICKS].first, root->ticks) ||
	       is_due(root->as.nest[TICKS].children.first, root->ticks);
}

static HOT_INLINE long pass_at(struct sched_loop *loop, enum sched_phase phase, sched_time now,
			       int64_t passes)
{
	struct sched_queue *real = queue_in(&loop->real, phase);
	struct sched_queue *game = queue_in(&loop->game, phase);

	set_root_time(&loop->game, now);
	real->ticks += passes;
	game->ticks += passes;
	if (!loop->runner[phase].pending || !(has_due(game) || (has_any(real) && has_due(real))))
		return 0;
	return sched__pass(real, game);
}

/* Takes some steps, of which only the last has a pass. */
static HOT_INLINE long take_steps(struct sched_loop *loop, int64_t steps)
{
	loop->stepped += steps * loop->step;
	return pass_at(loop, SCHED_FIXED, max_of(loop->game.fixed.now, loop->stepped), steps);
}

/* Steps with nothing to run are taken in one stride, so that a long sleep is cheap to end. */
static HOT_INLINE int64_t stride(const struct sched_loop *loop, sched_time behind)
{
	if (behind - loop->step < loop->step)
		return 1;
	if (!loop->runner[SCHED_FIXED].pending)
		return behind / loop->step;
	return min_of(behind / loop->step, sched__steps_to_work(loop));
}

static HOT_INLINE int64_t run_frame(struct sched_loop *loop)
{
	sched_time now = frame_time(loop);
	int64_t ran = 0;

	loop->stepping = true;
	while (likely(!loop->engine) && now - loop->stepped >= loop->step) {
		long runs = take_steps(loop, stride(loop, now - loop->stepped));

		ran += runs;
		if (runs) /* a callback may have skipped time */
			now = frame_time(loop);
	}
	loop->stepping = false;
	return ran + pass_at(loop, SCHED_UPDATE, now, 1);
}

/* Runs what a broken pass and its frame have left, at their own times. */
static OUT_OF_LINE int64_t finish_broken(struct sched_loop *loop)
{
	int64_t ran = 0;

	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++)
		if (loop->runner[phase].state == BROKEN)
			ran += sched__pass(queue_in(&loop->real, phase),
					   queue_in(&loop->game, phase));
	return loop->stepping ? ran + run_frame(loop) : ran;
}

static long run_one_pass(struct sched_loop *loop, enum sched_phase phase)
{
	if (phase == SCHED_FIXED && sched_loop_step_due(loop))
		return take_steps(loop, 1);
	if (phase == SCHED_FIXED && pace_stands(&loop->game.pace))
		return 0;
	if (loop->engine)
		loop->stepped = sched_clock_now(&loop->game);
	return pass_at(loop, phase, phase == SCHED_FIXED ? loop->game.fixed.seen : frame_time(loop),
		       1);
}

long sched_loop_run(struct sched_loop *loop, enum sched_phase phase)
{
	int err = (unsigned)phase > SCHED_FIXED ? -EINVAL : frame_error(loop, 0);
	int64_t ran;

	if (err)
		return err;
	ran = finish_broken(loop);
	return result_of(ran + run_one_pass(loop, phase));
}

long sched_loop_frame(struct sched_loop *loop, sched_time elapsed)
{
	int err = is_loop(loop) && loop->engine ? -EINVAL : frame_error(loop, elapsed);
	int64_t ran = 0;

	if (err)
		return err;
	if (unlikely(loop_is_broken(loop))) {
		/* If that breaks again, sched_loop_recover() sees that this frame's time is kept.
		 */
		loop->waiting = elapsed;
		ran = finish_broken(loop);
		elapsed = loop->waiting;
		loop->waiting = 0;
	}
	advance(loop, elapsed);
	return result_of(ran + run_frame(loop));
}

long sched_loop_single_step(struct sched_loop *loop)
{
	int err = is_loop(loop) && loop->engine ? -EINVAL : frame_error(loop, 0);
	int64_t ran;

	if (err)
		return err;
	ran = finish_broken(loop);
	loop->game.pace.rate.local_at = time_add(loop->game.pace.rate.local_at, loop->step);
	return result_of(ran + run_frame(loop));
}

int sched_loop_recover(struct sched_loop *loop)
{
	if (!is_loop(loop))
		return -EINVAL;
	FOR_EACH_RUNNER(runner, loop)
		sched__recover(runner);
	advance(loop, loop->waiting);
	loop->waiting = 0;
	return 0;
}
