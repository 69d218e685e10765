/* A workload: its description, the plan that is worked out from that, and who can play it. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

enum unit { FLICKS, MILLISECONDS, SLOW_CYCLES, FAST_CYCLES };
enum shape { UNIFORM, FIXED, HEAVY, CLUSTERS };
enum repeat { BY_CALLBACK, PERIODIC, EACH_TICK };
enum { BANDS = 256, FRAME_LENGTHS = 256 };

/* The drawn workloads that are reported.  The library is tuned on lower seeds. */
enum { FIRST_SEED = 1000, SEEDS = 40 };

/* Times are in seconds.  A timer is armed again as soon as it has run or been cancelled. */
struct workload {
	char name[24];
	uint64_t seed;
	uint32_t pending;
	enum unit unit;
	enum shape shape;
	double shortest, longest;
	int values;	 /* how many delays FIXED has */
	double tail;	 /* the Pareto index of HEAVY */
	bool own_delays; /* a timer keeps its first delay, and does not draw again */
	bool together;	 /* all timers start at once, and not in the steady state */
	enum repeat repeat;
	double frame;
	bool uneven, asks_next;
	double disturbed; /* how often in a second each timer is cancelled or pushed back */
	double pushed;	  /* the share of those that are pushed back */
	int burst;	  /* if not 0, they are saved up for this many frames */
	bool in_turn;	  /* timers are pushed back in turn, and not at random */
	double seconds;	  /* if not 0, how long crowds.c plays it */
};

/* A timer at time 0.  It is armed for `first`, then pushed back to `left` if that is later. */
struct start {
	uint32_t id;
	uint64_t random;
	sched_time age, first, left;
};

struct band {
	sched_time from, width;
};

/* Times are in the workload's unit.  Tables keep arithmetic off the timed path. */
struct plan {
	struct workload is;
	sched_time second, frame;
	struct band delays[BANDS]; /* equally likely */
	sched_time frames[FRAME_LENGTHS];
	uint64_t disturbed;   /* timers in a frame, times 2^32 */
	uint32_t pushed;      /* of 65,536 */
	double per_frame;     /* the operations expected */
	long cycle;	      /* the frames after which uneven work repeats */
	struct start *starts; /* oldest first */
};

struct tally {
	uint64_t frames, expired, cancelled, pushed;
	uint64_t order, next_ends; /* hashes */
};

/* One timer queue under test.  Each holds a single run at a time. */
struct contender {
	const char *name;
	bool keeps_order, exact_next;
	bool (*can_play)(const struct workload *workload); /* NULL: any */
	void (*open)(const struct plan *plan);
	struct tally (*play)(long frames);
	void (*close)(void);
};

extern const struct contender on_calendar, on_queue, on_loop, on_loop2, on_heap, on_boost,
	on_lazy_tree, on_list, on_std_pq, on_libuv, on_wheel, on_libev, on_libevent, on_asio;

struct workload draw_workload(uint64_t seed);
void print_workload(const struct workload *workload);
/* All of a plan but its starts, which take long and which the caller frees. */
void make_plan(struct plan *plan, const struct workload *workload);
void make_starts(struct plan *plan);
/* Gives each contender's ns for an operation, or NAN, and the first one's tally.  Skips NULL. */
struct tally race(const struct workload *workload, const struct contender *const *all, int count,
		  double *ns);

static inline sched_time delay_in(const struct band *band, uint64_t random)
{
	return band->from + (band->width * (sched_time)(random >> 40 & 0xffff) >> 16);
}

static inline sched_time delay_of(const struct plan *plan, uint64_t random)
{
	return delay_in(&plan->delays[random >> 56], random);
}

/* A frame counts as one, so that a cell with little else to do has a figure too. */
static inline double operations(struct tally tally)
{
	return (double)(tally.frames + tally.expired + tally.cancelled + tally.pushed);
}

#ifdef __cplusplus
}
#endif

#endif
