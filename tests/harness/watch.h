/* A tracer that logs "+A" for an arming, "-A" for a cancel, and "(A" and ")" around a run. */
#ifndef TESTS_WATCH_H
#define TESTS_WATCH_H

#include "world.h"

/* Exactly this was traced since the trace began, or since the last time of asking. */
#define TRACED(text) watch_expect(WHERE("the trace"), (text))

/* Begins a trace.  A node shows as its own letter, or as the first of its name. */
struct sched_tracer *watch_tracer(void);

/* Begins a trace of QUEUE and LOOP. */
void watch_world(void);
void watch_expect(const char *where, const char *text);

#endif
