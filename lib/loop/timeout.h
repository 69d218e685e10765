/* How far off a loop's next work is. */
#ifndef SCHED_TIMEOUT_H
#define SCHED_TIMEOUT_H

#include "loop/loop.h"

/* How many steps on the first one with a node to run is: 1 or more, or INT64_MAX for none. */
int64_t sched__steps_to_work(const struct sched_loop *loop);

#endif
