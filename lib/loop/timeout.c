/* The roots' proxies already speak for every nested clock. */
#include "loop/timeout.h"

#include "queue/pass.h"

static HOT_INLINE int64_t passes_to_work(const struct sched_loop *loop, enum sched_phase phase)
{
	const struct sched_queue *real = queue_in(&loop->real, phase);
	const struct sched_queue *game = queue_in(&loop->game, phase);

	return max_of(min_of(time_left(real->ticks, nest_first_end(real, TICKS)),
			     time_left(game->ticks, nest_first_end(game, TICKS))),
		      1);
}

static HOT_INLINE sched_time first_end(const struct sched_clock *root, enum sched_phase phase)
{
	return nest_first_end(queue_in(root, phase), TIMED);
}

static sched_time real_wait(const struct sched_loop *loop, enum sched_phase phase)
{
	return time_left(loop->real.update.now, first_end(&loop->real, phase));
}

int64_t sched__steps_to_work(const struct sched_loop *loop)
{
	sched_time end = first_end(&loop->game, SCHED_FIXED);
	int64_t steps = passes_to_work(loop, SCHED_FIXED);

	if (!sched_loop_enabled(loop))
		return INT64_MAX;
	if (end == SCHED_NEVER)
		return real_wait(loop, SCHED_FIXED) ? steps : 1;
	if (end <= loop->game.fixed.now || !real_wait(loop, SCHED_FIXED))
		return 1;
	return min_of(steps, (end - loop->stepped - 1) / loop->step + 1);
}

/* The real time until a frame reaches a game time.  A longer frame than the cap would lose some. */
static HOT_INLINE sched_time game_wait(const struct sched_loop *loop, sched_time end)
{
	sched_time wait;

	if (end <= frame_time(loop))
		return 0;
	wait = time_left(loop->input, sched__pace_due(&loop->game.pace, end));
	return wait == SCHED_NEVER || loop->engine ? wait : min_of(wait, frame_cap(loop));
}

static sched_time wait_for_step(const struct sched_loop *loop, int64_t steps)
{
	if (steps > (SCHED_NEVER - loop->stepped) / loop->step)
		return SCHED_NEVER;
	return game_wait(loop, loop->stepped + steps * loop->step);
}

/* For a phase in which every pass runs what is due. */
static HOT_INLINE sched_time wait_for_pass(const struct sched_loop *loop, enum sched_phase phase)
{
	const struct sched_queue *real = queue_in(&loop->real, phase);
	sched_time end = first_end(&loop->game, phase);
	sched_time wait = end == SCHED_NEVER ? end : game_wait(loop, end);

	if (nest_first_end(queue_in(&loop->game, phase), TICKS) != INT64_MAX)
		return 0;
	if (!has_any(real))
		return wait;
	return nest_first_end(real, TICKS) != INT64_MAX ? 0 : min_of(wait, real_wait(loop, phase));
}

static sched_time wait_for_fixed(const struct sched_loop *loop)
{
	if (!loop->runner[SCHED_FIXED].pending)
		return SCHED_NEVER;
	if (loop->engine)
		return pace_stands(&loop->game.pace) ? SCHED_NEVER
						     : wait_for_pass(loop, SCHED_FIXED);
	/* A real node needs both its own time and a step to run in. */
	return min_of(wait_for_step(loop, sched__steps_to_work(loop)),
		      max_of(real_wait(loop, SCHED_FIXED), wait_for_step(loop, 1)));
}

static OUT_OF_LINE sched_time any_timeout(struct sched_loop *loop)
{
	if (!is_loop(loop))
		return SCHED_BAD_TIME;
	if (loop->runner[SCHED_UPDATE].disabled)
		return SCHED_NEVER;
	if (loop->runner[SCHED_UPDATE].aside || loop->runner[SCHED_FIXED].aside ||
	    (loop_is_broken(loop) && !loop_is_busy(loop)))
		return 0;
	if (loop->engine)
		sched__loop_input(loop);
	if (loop->runner[SCHED_FIXED].pending)
		count_idle_steps(loop);
	return min_of(wait_for_pass(loop, SCHED_UPDATE), wait_for_fixed(loop));
}

/* Most loops have only timed nodes, in Update and in unscaled game time. */
sched_time sched_loop_timeout(struct sched_loop *loop)
{
	const struct sched_link_ *first;

	if (!is_settled(loop) || is_scaled(loop) ||
	    unlikely(loop->runner[SCHED_UPDATE].pending != loop->game.update.count) ||
	    unlikely(loop->runner[SCHED_UPDATE].has_watchers || loop->runner[SCHED_FIXED].pending ||
		     loop->game.update.order[TICKS].first))
		return any_timeout(loop);
	first = loop->game.update.order[TIMED].first;
	if (unlikely(!first || first->end >> 62 || loop->input >> 62 || loop->cap < loop->step))
		return any_timeout(loop);
	return min_of(max_of(first->end - loop->game_pass[SCHED_UPDATE], 0), loop->cap);
}
