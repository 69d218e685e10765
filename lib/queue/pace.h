/* The arithmetic of a scaled time line: from a parent's time to a clock's, and back. */
#ifndef SCHED_PACE_H
#define SCHED_PACE_H

#include "base/ratio.h"

static inline bool pace_stands(const struct sched_pace_ *pace)
{
	return !pace->rate.num;
}

/* Whether the scale is out of force. */
static inline bool is_stopped(const struct sched_pace_ *pace)
{
	return pace->paused || pace->holds;
}

sched_time sched__pace_scaled_time(const struct sched_pace_ *pace, sched_time parent);

static HOT_INLINE sched_time pace_time(const struct sched_pace_ *pace, sched_time parent)
{
	if (pace->rate.num != pace->rate.den)
		return sched__pace_scaled_time(pace, parent);
	return add_lengths(pace->rate.local_at, time_between(pace->rate.parent_at, parent));
}

/* The earliest time on the parent at which the clock reads end or later. */
sched_time sched__pace_due(const struct sched_pace_ *pace, sched_time end);

/* The same for a time that has passed, but SCHED_BAD_TIME if it was skipped, or is too long ago. */
sched_time sched__pace_passed(const struct sched_pace_ *pace, sched_time t);

/* The rate in force, restated from a given time on the parent. */
struct sched_rate_ sched__pace_rebase(const struct sched_pace_ *pace, sched_time parent);

/* Moves the anchor there, before a change of rate or a jump. */
void sched__pace_anchor(struct sched_pace_ *pace, sched_time parent);

/* Puts the scale, the pause and the holds into force from a given time on the parent. */
void sched__pace_apply(struct sched_pace_ *pace, sched_time parent);

#endif
