/* The contenders side by side: time for an operation, and the slowest frames. */
#include "bench.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 5, ORDERED = 4, ROUND_OPERATIONS = 60000 };
enum { TAIL_FRAMES = 2000, TAIL_RUNS = 4 };

static const char *const names[] = { "expire", "cooldown",    "watchdog",
				     "churn",  "expire-fine", "churn-fine",
				     "equal",  "periodic",    "each-tick" };
static const size_t sizes[] = { 200, 10000, 100000 };
static const struct contender *const peers[MOST] = { &on_queue, &on_libuv, &on_boost, &on_tree_h,
						     &on_libev };

struct cell {
	enum workload workload;
	size_t pending;
};

static struct cell main_cell(int index)
{
	return (struct cell){ (enum workload)(index / 3), sizes[index % 3] };
}

/* libuv counts in milliseconds, and its repeats drift. */
static bool can_play(const struct contender *contender, enum workload workload)
{
	return contender != &on_libuv ||
	       (workload != EXPIRE_FINE && workload != CHURN_FINE && workload != PERIODIC);
}

static double time_frames(const struct contender *contender, long frames)
{
	double start = real_ns();

	contender->play(frames);
	return real_ns() - start;
}

/* What a pass of an event loop costs with a timer pending and none due. */
static double empty_pass(const struct contender *contender)
{
	enum { FRAMES = 300, TRIES = 99 }; /* the watchdog's first 5 s */
	double ns[TRIES];

	if (!contender->event_loop)
		return 0;
	for (int i = 0; i < TRIES; i++) {
		contender->open(WATCHDOG, 1);
		ns[i] = time_frames(contender, FRAMES) / FRAMES;
		contender->close();
	}
	return lower_quartile(ns, TRIES);
}

static void check_same_work(const struct contender *contender, struct tally ours)
{
	struct tally theirs = contender->play(0);

	if (contender->keeps_order && theirs.order != ours.order)
		die("a contender ran callbacks in another order");
	if (fabs((double)theirs.operations / (double)ours.operations - 1) > 0.01)
		die("a contender did another amount of work");
}

static double time_round(const struct contender *contender, long frames)
{
	/* The first frames after another contender's turn would find the caches cold. */
	uint64_t before = contender->play(frames / 4).operations;
	double ns = time_frames(contender, frames);

	return ns / (double)(contender->play(0).operations - before);
}

/* The contenders take turns, so that a slow moment of the machine falls on all of them. */
static void measure(struct cell cell, const struct contender *const *all, int count, double *ns)
{
	double rounds[MOST][ROUNDS], empty[MOST] = { 0 }, per_frame;
	/* Past the longest delay.  Churn renews the whole queue every 50 frames, and settles
	 * sooner. */
	long warm = cell.workload == CHURN && cell.pending > 100000 ? 200 : 700, frames, played;

	for (int i = 0; i < count; i++) {
		if (!can_play(all[i], cell.workload))
			continue;
		empty[i] = empty_pass(all[i]);
		all[i]->open(cell.workload, cell.pending);
		all[i]->play(warm);
	}
	per_frame = (double)all[0]->play(0).operations / (double)warm;
	/* With equal end times, all the work is in every 63rd frame. */
	frames = cell.workload == EQUAL ? 63 : (long)fmax(ROUND_OPERATIONS / per_frame, 4);
	for (int round = 0; round < ROUNDS; round++)
		for (int i = 0; i < count; i++)
			if (can_play(all[i], cell.workload))
				rounds[i][round] = time_round(all[i], frames);
	played = warm + ROUNDS * (frames + frames / 4);
	per_frame = (double)all[0]->play(0).operations / (double)played;
	for (int i = 0; i < count; i++) {
		ns[i] = NAN;
		if (!can_play(all[i], cell.workload))
			continue;
		ns[i] = lower_quartile(rounds[i], ROUNDS) - empty[i] / per_frame;
		check_same_work(all[i], all[0]->play(0));
		all[i]->close();
	}
}

static void print_head(const char *title, const struct contender *const *all, int count,
		       const char *ratios)
{
	printf("\n%s\n%-12s %8s", title, "workload", "pending");
	for (int i = 0; i < count; i++)
		printf(" %11s", all[i]->name);
	printf("%s\n", ratios);
}

static void print_row(struct cell cell, const double *values, int count)
{
	printf("%-12s %8zu", names[cell.workload], cell.pending);
	for (int i = 0; i < count; i++)
		if (isnan(values[i]))
			printf(" %11s", "-");
		else
			printf(" %11.1f", values[i]);
}

static double best_ordered(const double *values)
{
	return fmin(fmin(values[1], values[2]), values[3]);
}

static void race(struct cell cell, double *ordered, double *libev)
{
	double ns[MOST];

	measure(cell, peers, MOST, ns);
	*ordered = best_ordered(ns) / ns[0];
	*libev = ns[4] / ns[0];
	print_row(cell, ns, MOST);
	printf(" %9.2fx %8.2fx\n", *ordered, *libev);
}

void bench_cells(void)
{
	double product[2] = { 1, 1 }, worst = INFINITY;

	print_head("ns per operation", peers, MOST, " vs ordered  vs libev");
	for (int i = 0; i < 12; i++) {
		double ordered, libev;

		race(main_cell(i), &ordered, &libev);
		product[0] *= ordered;
		product[1] *= libev;
		worst = fmin(worst, ordered);
	}
	printf("geometric mean: %.2fx the best order-keeping peer (worst cell %.2fx), %.2fx "
	       "libev\n",
	       pow(product[0], 1.0 / 12), worst, pow(product[1], 1.0 / 12));
}

void bench_more(void)
{
	static const struct cell cells[] = {
		{ EXPIRE, 1000000 },	 { CHURN, 1000000 },	{ EQUAL, 100000 },
		{ EACH_TICK, 10000 },	 { PERIODIC, 10000 },	{ EXPIRE_FINE, 10000 },
		{ EXPIRE_FINE, 100000 }, { CHURN_FINE, 10000 }, { CHURN_FINE, 100000 },
	};
	double ordered, libev;

	print_head("more workloads, ns per operation", peers, MOST, " vs ordered  vs libev");
	for (size_t i = 0; i < sizeof(cells) / sizeof(cells[0]); i++)
		race(cells[i], &ordered, &libev);
}

void bench_variants(const char *shared_module)
{
	void *module = dlopen(shared_module, RTLD_NOW);
	const struct contender *found = module ? dlsym(module, "on_queue") : NULL;
	struct contender shared;
	const struct contender *all[] = { &on_queue, &shared, &on_loop };
	double product[3] = { 1, 1, 1 }, ns[3];

	if (!found)
		die(dlerror());
	shared = *found;
	shared.name = "shared";
	print_head("other ways to use gamesched, ns per operation", all, 3, "");
	for (int i = 0; i < 12; i++) {
		measure(main_cell(i), all, 3, ns);
		print_row(main_cell(i), ns, 3);
		printf("\n");
		for (int j = 1; j < 3; j++)
			product[j] *= ns[j] / ns[0];
	}
	printf("geometric mean: the shared library takes %.2fx as long, a loop with owners %.2fx\n",
	       pow(product[1], 1.0 / 12), pow(product[2], 1.0 / 12));
	dlclose(module);
}

/*
 * A frame does the same work in every run, so its least time over the runs leaves out the
 * machine's interruptions and keeps the queue's own spikes.  There is no warm-up to hide one.
 */
static void measure_tails(struct cell cell, double *ns)
{
	static double frames[ORDERED][TAIL_FRAMES];

	for (int run = 0; run < TAIL_RUNS; run++) {
		for (int i = 0; i < ORDERED; i++) {
			peers[i]->open(cell.workload, cell.pending);
			for (double *frame = frames[i]; frame < frames[i] + TAIL_FRAMES; frame++)
				*frame = fmin(time_frames(peers[i], 1), run ? *frame : INFINITY);
			peers[i]->close();
		}
	}
	for (int i = 0; i < ORDERED; i++) {
		sort_doubles(frames[i], TAIL_FRAMES);
		ns[i] = frames[i][TAIL_FRAMES - TAIL_FRAMES / 1000 - 1] - empty_pass(peers[i]);
	}
}

void bench_tails(void)
{
	double worst = INFINITY, ns[ORDERED];

	print_head("99.9th-percentile frame, ns", peers, ORDERED, " vs ordered");
	for (int i = 0; i < 12; i++) {
		measure_tails(main_cell(i), ns);
		print_row(main_cell(i), ns, ORDERED);
		printf(" %9.2fx\n", best_ordered(ns) / ns[0]);
		worst = fmin(worst, best_ordered(ns) / ns[0]);
	}
	printf("worst cell: %.2fx the best order-keeping peer\n", worst);
}
