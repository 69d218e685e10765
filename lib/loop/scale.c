/* How fast a clock runs. */
#include "loop/loop.h"

static void apply(struct sched_clock *clock)
{
	int64_t steps = sched__nest_ticks(&clock->fixed);

	sched__pace_apply(&clock->pace, is_nested(clock) ? queue_time(clock->update.parent)
							 : sched__loop_input(clock->loop));
	sched__clock_refresh(clock, steps);
}

int sched_clock_set_scale(struct sched_clock *clock, double scale)
{
	int err = is_nan(scale) || scale < 0 || scale > SCHED_SCALE_LIMIT ? -EINVAL
									  : pace_error(clock);
	struct ratio ratio;

	if (err)
		return err;
	ratio = sched__ratio_of(scale);
	clock->pace.num = ratio.num;
	clock->pace.den = ratio.den;
	apply(clock);
	return 0;
}

static int set_paused(struct sched_clock *clock, bool paused)
{
	int err = pace_error(clock);

	if (err)
		return err;
	clock->pace.paused = paused;
	apply(clock);
	return 0;
}

int sched_clock_pause(struct sched_clock *clock)
{
	return set_paused(clock, true);
}

int sched_clock_resume(struct sched_clock *clock)
{
	return set_paused(clock, false);
}

bool sched_clock_paused(const struct sched_clock *clock)
{
	return clock && clock->pace.paused;
}

int sched_clock_hold(struct sched_clock *clock)
{
	int err = pace_error(clock);

	if (err)
		return err;
	if (clock->pace.holds == UINT32_MAX)
		return -ERANGE;
	clock->pace.holds++;
	apply(clock);
	return 0;
}

int sched_clock_release(struct sched_clock *clock)
{
	int err = pace_error(clock);

	if (err || !clock->pace.holds)
		return err;
	clock->pace.holds--;
	apply(clock);
	return 0;
}

uint32_t sched_clock_holds(const struct sched_clock *clock)
{
	return clock ? clock->pace.holds : 0;
}

double sched_clock_scale(const struct sched_clock *clock)
{
	return clock && clock->pace.num ? (double)clock->pace.num / clock->pace.den : 0;
}

double sched_clock_effective_scale(const struct sched_clock *clock)
{
	double scale = clock_error(clock) ? 0 : 1;

	for (; clock; clock = sched_clock_parent(clock))
		scale *= is_stopped(&clock->pace) ? 0 : sched_clock_scale(clock);
	return scale;
}
