/* What the parts of the benchmark share.  gamesched-performance(7) describes the method. */
#ifndef BENCH_H
#define BENCH_H

#include <gamesched/time.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FRAME	    (16 * SCHED_MS)
#define OBJECT_SIZE 320
#define ROUNDS	    25

enum workload {
	EXPIRE,
	COOLDOWN,
	WATCHDOG,
	CHURN,
	EXPIRE_FINE, /* delays in flicks, so that end times are hardly ever equal */
	CHURN_FINE,
	EQUAL,
	PERIODIC,
	EACH_TICK,
};

struct tally {
	uint64_t operations;
	uint64_t order; /* a hash of which callbacks ran, in order */
};

/* One timer queue under test.  Each holds a single run at a time. */
struct contender {
	const char *name;
	bool keeps_order;
	bool event_loop;
	void (*open)(enum workload workload, size_t pending);
	struct tally (*play)(long frames);
	void (*close)(void);
};

extern const struct contender on_queue, on_loop, on_libuv, on_libev, on_boost, on_tree_h;

/* What clock_gettime() tells the event loops. */
extern sched_time virtual_now;

double real_ns(void);
/* The machine's other work only ever adds time, so this is steadier than the median. */
double lower_quartile(double *values, size_t count);
void sort_doubles(double *values, size_t count);
void *allocate(size_t count, size_t size);
__attribute__((noreturn)) void die(const char *message);

void bench_cells(void);
void bench_more(void);
void bench_variants(const char *shared_module);
void bench_tails(void);
void bench_clocks(void);
void bench_records(void);

static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
	*state = *state * UINT64_C(6364136223846793005) + 1;
	return (uint32_t)((*state >> 32) * bound >> 32);
}

#ifdef __cplusplus
}
#endif

#endif
