/* What the parts of the benchmark share.  gamesched-performance(7) describes the method. */
#ifndef BENCH_H
#define BENCH_H

#include <gamesched/time.h>

#define FRAME	    (16 * SCHED_MS)
#define OBJECT_SIZE 320
#define ROUNDS	    25
#define COUNT(all)  (sizeof(all) / sizeof((all)[0]))

#ifdef __cplusplus
extern "C" {
#endif

/* The command line. */
extern struct options {
	const char *only, *without; /* contenders, with commas between them */
	long min, max;		    /* pending */
	long longer;		    /* multiplies the length of a turn */
	const char *words[2];	    /* what follows the part's name, or NULL */
} options;

/* What clock_gettime() tells the event loops. */
extern int64_t virtual_ns;

double real_ns(void);
/* Leaves out the time that other programs take, but costs a system call. */
double cpu_ns(void);
/* The machine's other work only ever adds time, so this is steadier than the median. */
double lower_quartile(double *values, size_t count);
void *allocate(size_t count, size_t size);
long positive_number(const char *text);
__attribute__((noreturn)) void die(const char *message);

void bench_named(void);
void bench_drawn(void);
void bench_shared(void);
void bench_emulator(void);
void bench_calls(void);
void bench_clocks(void);
void bench_frames(void);
void bench_counted(void);
void bench_finishing(void);
void bench_rollback(void);

/* The length of a record. */
static inline size_t used(long result)
{
	if (result < 0)
		die("a record was refused");
	return (size_t)result;
}

/* Only the high bits are good. */
static inline uint64_t random_next(uint64_t *state)
{
	return *state = *state * UINT64_C(6364136223846793005) + 1;
}

static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
	return (uint32_t)((random_next(state) >> 32) * bound >> 32);
}

static inline double random_share(uint64_t *state)
{
	return (double)(random_next(state) >> 11) / (double)(UINT64_C(1) << 53);
}

/* A hash of a sequence. */
static inline uint64_t fold(uint64_t hash, uint64_t value)
{
	return (hash << 5 | hash >> 59) * 3 + value;
}

#ifdef __cplusplus
}
#endif

#endif
