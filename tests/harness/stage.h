/*
 * The kinds of queue on which a rule must hold alike.  A test that uses only HERE and PASS() runs
 * on each: alone, in a crowd, with a source, on either root, and on nested clocks in both phases.
 */
#ifndef TESTS_STAGE_H
#define TESTS_STAGE_H

#include "world.h"

enum stage {
	STAGE_ALONE,
	STAGE_CROWDED,
	STAGE_SOURCED,
	STAGE_GAME,
	STAGE_REAL,
	STAGE_NESTED,
	STAGE_ENGINE,
	STAGES
};

/* The queue, whose time starts at 0. */
#define HERE (stage_queue())

/* Makes one pass at that time of HERE. */
#define PASS(now, letters) RUNS(stage_pass(now), letters)

void stage_set(enum stage stage);
struct sched_queue *stage_queue(void);
long stage_pass(sched_time now);
bool stage_is_wall_time(void);

/* These go to the queue, or to its loop. */
void stage_set_budget(size_t runs);
void stage_set_chain_limit(size_t links);
void stage_recover(void);
struct sched_stats stage_stats(void);

#endif
