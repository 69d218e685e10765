/* What a restore needs of the consistency check. */
#ifndef SCHED_LOOP_CHECK_H
#define SCHED_LOOP_CHECK_H

#include "loop/loop.h"

/* Some nodes and clocks, as a runner counts them, by phase. */
struct tally {
	size_t pending[2];
	uint32_t tags[2];
};

/* Returns whether all under the real clock is sound.  No node may be set aside. */
bool sched__check_real_clock(const struct sched_loop *loop, struct tally *tally);

#endif
