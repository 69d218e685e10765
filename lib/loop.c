/* A loop's life and settings. */
#include "loop.h"

void sched_loop_init(struct sched_loop *loop)
{
	if (loop)
		*loop = (struct sched_loop)SCHED_LOOP_INIT(*loop);
}

void sched_loop_fini(struct sched_loop *loop)
{
	if (!loop)
		return;
	sched_clock_fini(&loop->real);
	sched_clock_fini(&loop->game);
	sched__forget_default(loop);
}

sched_time sched__loop_input(struct sched_loop *loop)
{
	if (loop->engine) {
		sched_time reading = loop->engine->now(loop->engine);

		loop->input = max_of(loop->input, reading);
		loop->game.update.seen = loop->game.fixed.seen = frame_time(loop);
	}
	return loop->input;
}

static sched_time read_scaled(struct sched_source *scaled)
{
	struct sched_loop *loop = outer(scaled, struct sched_loop, scaled);

	sched__loop_input(loop);
	return loop->game.update.seen;
}

int sched_loop_set_source(struct sched_loop *loop, struct sched_source *source)
{
	struct sched_rate_ *rate;

	if (!is_loop(loop) || (source && !source->now))
		return -EINVAL;
	if (loop_is_busy(loop))
		return -EBUSY;
	if (!source && !loop->engine)
		return 0;
	if (source) {
		rate = &loop->game.pace.rate;
		loop->input = max_of(frame_time(loop), source->now(source));
		rate->parent_at = rate->local_at = loop->input;
		rate->fraction = 0;
	}
	loop->stepped = frame_time(loop);
	set_root_time(&loop->game, loop->stepped);
	loop->engine = source;
	loop->scaled.now = read_scaled;
	loop->game.update.source = loop->game.fixed.source = source ? &loop->scaled : NULL;
	return 0;
}

int sched_loop_set_step(struct sched_loop *loop, sched_time step)
{
	if (!is_loop(loop) || step < SHORTEST_STEP)
		return -EINVAL;
	loop->step = step;
	return 0;
}

sched_time sched_loop_step_size(const struct sched_loop *loop)
{
	return is_loop(loop) ? loop->step : SCHED_BAD_TIME;
}

int sched_loop_set_frame_cap(struct sched_loop *loop, sched_time cap)
{
	if (!is_loop(loop) || cap <= 0)
		return -EINVAL;
	loop->cap = cap;
	return 0;
}

int sched_loop_set_limit(struct sched_loop *loop, size_t pending_per_phase)
{
	if (!is_loop(loop))
		return -EINVAL;
	loop->runner[SCHED_UPDATE].limit = loop->runner[SCHED_FIXED].limit = pending_per_phase;
	return 0;
}

int sched_loop_set_budget(struct sched_loop *loop, size_t runs_per_pass)
{
	if (!is_loop(loop))
		return -EINVAL;
	loop->runner[SCHED_UPDATE].budget = loop->runner[SCHED_FIXED].budget = runs_per_pass;
	return 0;
}

void sched_loop_set_enabled(struct sched_loop *loop, bool enabled)
{
	if (is_loop(loop))
		loop->runner[SCHED_UPDATE].disabled = loop->runner[SCHED_FIXED].disabled = !enabled;
}

bool sched_loop_enabled(const struct sched_loop *loop)
{
	return is_loop(loop) && !loop->runner[SCHED_UPDATE].disabled;
}

size_t sched_loop_count(const struct sched_loop *loop)
{
	return is_loop(loop)
		       ? loop->runner[SCHED_UPDATE].pending + loop->runner[SCHED_FIXED].pending
		       : 0;
}

struct sched_clock *sched__loop_next_clock(struct sched_loop *loop, const struct sched_clock *clock)
{
	const struct sched_clock *root = clock;
	struct sched_clock *next;

	while (is_nested(root))
		root = sched_clock_parent(root);
	next = sched__clock_next(clock, root);
	return !next && root == &loop->real ? &loop->game : next;
}

int sched_loop_walk(struct sched_loop *loop, sched_visit_fn *visit, void *context)
{
	int result = 0;

	if (!is_loop(loop))
		return -EINVAL;
	for (struct sched_clock *clock = &loop->real; clock && !result;
	     clock = sched__loop_next_clock(loop, clock)) {
		result = sched_queue_walk(&clock->fixed, visit, context);
		if (!result)
			result = sched_queue_walk(&clock->update, visit, context);
	}
	return result;
}
