/* Between main.c, which measures, and the files that use the library. */
#ifndef TESTS_SCALE_H
#define TESTS_SCALE_H

#include "../bench/bench.h"

#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>

/* Over a hundredfold, n log^2 n would gain at least 1.4 on n log n at these sizes. */
#define GROWTH_LIMIT 1.2

struct scale_case {
	const char *name;
	void (*run)(size_t n);
	size_t size;
};

/* Each ends with an entry that has no name. */
extern const struct scale_case scale_cases[], record_cases[], world_cases[];

/* The basic blocks that the library has run. */
extern uint64_t blocks;

/* Bounds the cost of single calls, where the cases bound that of many. */
void check_single_calls(void);

void check_large_stuns(void);
void check_worst_frames(void);
void check_stopped_ticks(void);
void check_long_dumps(void);

static inline _Noreturn void fail(const char *file, int line, const char *condition)
{
	fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
	exit(EXIT_FAILURE);
}

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

/* Visits each index below n once, far from the one before, since the factor is a prime above n. */
static inline size_t shuffled(size_t i, size_t n)
{
	return (size_t)(i * UINT64_C(2654435761) % n);
}

static inline sched_time random_delay(size_t i, sched_time bound)
{
	uint64_t bits = (i + 1) * UINT64_C(0xd6e8feb86659fd93);

	bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
	return 1 + (sched_time)((bits >> 8) % (uint64_t)bound);
}

#endif
