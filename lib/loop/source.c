/* Following an engine's clock.  Its reading plus loop->offset is the loop's input. */
#include "loop/loop.h"
#include "queue/carry.h"

/* The offset until the engine gives a reading. */
#define NOT_ALIGNED SCHED_BAD_TIME

static void take_reading(struct sched_loop *loop, sched_time reading)
{
	if (reading == SCHED_BAD_TIME)
		return;
	if (loop->offset == NOT_ALIGNED)
		loop->offset = time_shift(loop->input, -reading);
	loop->input = max_of(loop->input, time_shift(reading, loop->offset));
}

sched_time sched__loop_input(struct sched_loop *loop)
{
	if (loop->engine) {
		take_reading(loop, loop->engine->now(loop->engine));
		loop->game.update.seen = loop->game.fixed.seen = frame_time(loop);
	}
	return loop->input;
}

void sched__loop_align(struct sched_loop *loop)
{
	if (!loop->engine)
		return;
	loop->offset = NOT_ALIGNED;
	take_reading(loop, loop->engine->now(loop->engine));
}

static sched_time read_scaled(struct sched_source *scaled)
{
	struct sched_loop *loop = outer(scaled, struct sched_loop, scaled);

	sched__loop_input(loop);
	return loop->game.update.seen;
}

static int source_error(const struct sched_loop *loop, const struct sched_source *source)
{
	if (!is_loop(loop) || (source && !source->now))
		return -EINVAL;
	return loop_is_busy(loop) ? -EBUSY : 0;
}

static void set_engine(struct sched_loop *loop, struct sched_source *engine, sched_time reading)
{
	loop->engine = engine;
	loop->offset = NOT_ALIGNED;
	take_reading(loop, reading);
	loop->scaled.now = read_scaled;
	FOR_EACH_RUNNER(runner, loop) {
		runner->source = engine ? &loop->scaled : NULL;
		update_needs_checks(runner, loop->limit);
	}
}

/* Game time becomes a reading that is ahead of it, and every wait comes along. */
static void jump_to(struct sched_loop *loop, sched_time reading)
{
	struct sched_rate_ *rate = &loop->game.pace.rate;
	sched_time jump = time_between(frame_time(loop), reading);

	sched__loop_jump(loop, jump);
	sched__carry_clock(&loop->game, jump);
	rate->parent_at = rate->local_at = loop->input = frame_time(loop);
	rate->fraction = 0;
}

int sched_loop_set_source(struct sched_loop *loop, struct sched_source *source)
{
	int err = source_error(loop, source);
	sched_time reading = SCHED_BAD_TIME;

	if (err || (!source && !loop->engine))
		return err;
	unsettle(loop);
	if (source) {
		sched__loop_input(loop);
		reading = source->now(source);
		jump_to(loop, reading);
	}
	loop->stepped = frame_time(loop);
	set_root_time(&loop->game, loop->stepped);
	set_engine(loop, source, reading);
	return 0;
}

int sched_loop_follow(struct sched_loop *loop, struct sched_source *source)
{
	int err = source_error(loop, source);
	sched_time reading;

	if (err || !source)
		return err ? err : sched_loop_set_source(loop, NULL);
	reading = source->now(source);
	if (reading == SCHED_BAD_TIME)
		return -EINVAL;
	unsettle(loop);
	set_engine(loop, source, reading);
	return 0;
}
