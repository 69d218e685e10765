/*
 * Plays a call.  It is compiled into each way, and each verb gets its own loop, so that no choice
 * is timed.  A way includes this, and defines the functions declared below.
 */
#ifndef BENCH_CALLS_PLAY_H
#define BENCH_CALLS_PLAY_H

#include "calls.h"

#define INLINED static inline __attribute__((always_inline))

INLINED void make_call(enum verb verb, uint32_t timer);
static void run_frame(void);

#define COOLDOWN_TIME (4 * FRAME)
#define DISTANT_TIME  (1000000 * SCHED_SECOND)

static inline sched_time draw_delay(void)
{
	return 100 * SCHED_MS + random_below(&stage.random, 2 * SCHED_SECOND);
}

static inline int64_t draw_frames(void)
{
	return 6 + random_below(&stage.random, 125);
}

static inline double draw_scale(void)
{
	return 0.5 + random_below(&stage.random, 11) * 0.1;
}

static inline void next_frame(void)
{
	stage.frames++;
	run_frame();
}

/* Time has to pass, or a queue would never do the work that it puts off. */
INLINED long repeat_call(enum verb verb, long times)
{
	uint32_t in_a_frame = stage.timers < 128 ? 64 : stage.timers / 2;
	long made = 0;

	for (; made < times; made += in_a_frame) {
		for (uint32_t i = 0; i < in_a_frame; i++)
			make_call(verb, random_below(&stage.random, stage.timers));
		next_frame();
	}
	return made;
}

static long repeat_frames(const long *counted, long times)
{
	long before = *counted;

	while (*counted - before < times)
		next_frame();
	return *counted - before;
}

static long play(long times)
{
#define REPEATED(verb)                                                                             \
	case verb:                                                                                 \
		return repeat_call(verb, times);
	switch (stage.call.verb) {
		EACH_VERB(REPEATED)
	case EVENTS:
		return repeat_frames(&stage.events, times);
	default:
		return repeat_frames(&stage.frames, times);
	}
}

#endif
