/* Time, in flicks.  See sched_time(3). */
#ifndef GAMESCHED_TIME_H
#define GAMESCHED_TIME_H

#include <gamesched/units.h>

SCHED_BEGIN_

typedef int64_t sched_time;

#define SCHED_SECOND   INT64_C(705600000)
#define SCHED_MS       (SCHED_SECOND / 1000)
#define SCHED_NEVER    INT64_MAX
#define SCHED_BAD_TIME INT64_MIN

/* An engine's own clock.  Embed it, and find your object with sched_container_of(). */
struct sched_source {
	sched_time (*now)(struct sched_source *source);
};

SCHED_API_ sched_time sched_time_from_seconds(double seconds);
SCHED_API_ double sched_time_to_seconds(sched_time t);
SCHED_API_ sched_time sched_time_from_ns(int64_t ns);
SCHED_API_ int64_t sched_time_to_ns(sched_time t);
SCHED_API_ int sched_time_to_poll(sched_time wait);

SCHED_END_

#endif
