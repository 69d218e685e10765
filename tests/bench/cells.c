/* The tables of named and drawn workloads. */
#include "workload.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The peers are those from HEAP up to LOOP2. */
enum { CALENDAR, QUEUE, LOOP, HEAP, BOOST, LOOP2 = 13, CONTENDERS };

static const struct contender *const contenders[CONTENDERS] = {
	[CALENDAR] = &on_calendar,
	[QUEUE] = &on_queue,
	[LOOP] = &on_loop,
	[HEAP] = &on_heap,
	[BOOST] = &on_boost,
	&on_lazy_tree,
	&on_list,
	&on_std_pq,
	&on_libuv,
	&on_wheel,
	&on_libev,
	&on_libevent,
	&on_asio,
	[LOOP2] = &on_loop2,
};

/* The columns of the summary. */
enum { SMALL, MIDDLE, LARGE, ALL, SIZES };

/* clang-format off */
static const struct scenario {
	uint32_t sizes[4];
	struct workload is;
} scenarios[] = {
	{ { 200, 10000, 100000, 1000000 }, { .name = "expire", .shortest = 0.05, .longest = 10 } },
	{ { 200, 10000, 100000 }, { .name = "cooldown", .unit = MILLISECONDS, .shape = FIXED,
				    .values = 8, .shortest = 0.1, .longest = 10 } },
	{ { 200, 10000, 100000 }, { .name = "watchdog", .shape = FIXED, .values = 1, .shortest = 5,
				    .longest = 5, .disturbed = 1.25, .pushed = 1 } },
	{ { 200, 10000, 100000 }, { .name = "churn", .shortest = 0.05, .longest = 10,
				    .disturbed = 1.25 } },
	{ { 1000, 100000 }, { .name = "equal", .shape = FIXED, .values = 1, .shortest = 1,
			      .longest = 1, .together = true } },
	{ { 10000 }, { .name = "periodic", .shortest = 0.05, .longest = 10, .own_delays = true,
		       .repeat = PERIODIC } },
	{ { 10000 }, { .name = "each-tick", .shape = FIXED, .values = 1, .shortest = 0.016,
		       .longest = 0.016, .repeat = EACH_TICK } },
	{ { 200, 10000, 100000 }, { .name = "short", .shortest = 0.02, .longest = 0.8,
				    .uneven = true, .asks_next = true, .disturbed = 3,
				    .pushed = 0.5 } },
};
/* clang-format on */

/* A geometric mean and its extremes. */
struct ratio {
	double logs, least, most;
	char least_in[48], most_in[48];
	int count;
};

/* Speeds: of ours against the best peer, and of the loop against each peer. */
static struct ratio over_best[HEAP][SIZES], loop_over[CONTENDERS][SIZES];
static struct ratio over_boost, loop_cost, shared_cost, copies_apart;
static const struct contender *chosen[CONTENDERS];
static int cells_run;

static void add_ratio(struct ratio *ratio, double value, const struct workload *cell)
{
	char name[sizeof(ratio->least_in)];

	if (isnan(value))
		return;
	snprintf(name, sizeof(name), "%s at %u", cell->name, cell->pending);
	if (!ratio->count || value < ratio->least) {
		ratio->least = value;
		memcpy(ratio->least_in, name, sizeof(name));
	}
	if (!ratio->count || value > ratio->most) {
		ratio->most = value;
		memcpy(ratio->most_in, name, sizeof(name));
	}
	ratio->logs += log(value);
	ratio->count++;
}

static void add_by_size(struct ratio *sizes, double value, const struct workload *cell)
{
	add_ratio(&sizes[cell->pending < 100	? SMALL
			 : cell->pending < 5000 ? MIDDLE
						: LARGE],
		  value, cell);
	add_ratio(&sizes[ALL], value, cell);
}

static double mean_of(const struct ratio *ratio)
{
	return ratio->count ? exp(ratio->logs / ratio->count) : NAN;
}

static void print_ratio(const char *what, const struct ratio *ratio, bool more_is_better)
{
	if (ratio->count)
		printf("%s: geometric mean %.2fx over %d cells, worst %.2fx (%s)\n", what,
		       mean_of(ratio), ratio->count, more_is_better ? ratio->least : ratio->most,
		       more_is_better ? ratio->least_in : ratio->most_in);
}

/* The contenders in a list with commas, as bits. */
static unsigned listed(const char *list)
{
	unsigned bits = 0;

	for (size_t length; *list; list += length + (list[length] == ',')) {
		int i = 0;

		length = strcspn(list, ",");
		while (i < CONTENDERS && (strlen(contenders[i]->name) != length ||
					  strncmp(contenders[i]->name, list, length) != 0))
			i++;
		if (i == CONTENDERS)
			die("the contenders are calendar, queue, loop, heap, boost, lazy, list, "
			    "std-pq, libuv, wheel, libev, libevent, asio and loop2");
		bits |= 1U << i;
	}
	return bits;
}

static void open_table(const char *title)
{
	unsigned bits = (options.only ? listed(options.only) : ~0U) &
			~(options.without ? listed(options.without) : 0);

	printf("\n%s workloads, ns per operation\n%-9s %7s", title, "cell", "pending");
	for (int i = 0; i < CONTENDERS; i++) {
		chosen[i] = bits >> i & 1 ? contenders[i] : NULL;
		if (chosen[i])
			printf(" %8s", chosen[i]->name);
	}
	printf("  vs-best | expire/cancel/push %%, operations a frame, workload\n");
}

static void print_value(const char *format, double value)
{
	if (isnan(value))
		printf(" %8s", "-");
	else
		printf(format, value);
}

static void print_work(struct tally tally)
{
	double all = fmax(operations(tally) - (double)tally.frames, 1);

	printf(" | %.0f/%.0f/%.0f, %.3g, ", 100 * (double)tally.expired / all,
	       100 * (double)tally.cancelled / all, 100 * (double)tally.pushed / all,
	       all / fmax((double)tally.frames, 1));
}

static void table_row(const struct workload *cell)
{
	double ns[CONTENDERS], best = NAN;
	struct tally tally = race(cell, chosen, CONTENDERS, ns);

	for (int i = HEAP; i < LOOP2; i++)
		if (contenders[i]->keeps_order)
			best = fmin(best, ns[i]);
	for (int i = 0; i < HEAP; i++)
		add_by_size(over_best[i], best / ns[i], cell);
	for (int i = HEAP; i < CONTENDERS; i++)
		add_by_size(loop_over[i], ns[i] / ns[LOOP], cell);
	add_ratio(&copies_apart, exp(fabs(log(ns[LOOP2] / ns[LOOP]))), cell);
	add_ratio(&over_boost, ns[BOOST] / ns[QUEUE], cell);
	if (cell->pending >= 5000)
		add_ratio(&loop_cost, ns[LOOP] / ns[CALENDAR], cell);
	printf("%-9s %7u", cell->name, cell->pending);
	for (int i = 0; i < CONTENDERS; i++)
		if (chosen[i])
			print_value(" %8.1f", ns[i]);
	print_value(" %7.2fx", best / ns[LOOP]);
	print_work(tally);
	print_workload(cell);
	printf("\n");
}

static void print_means(const char *ours, const char *peer, const char *note,
			const struct ratio *sizes)
{
	if (!sizes[ALL].count)
		return;
	printf("%-8s against %-8s", ours, peer);
	for (int size = 0; size < SIZES; size++)
		print_value(" %7.2fx", mean_of(&sizes[size]));
	printf(" %5d %7.2fx%s\n", sizes[ALL].count, sizes[ALL].least, note);
}

static void print_summary(void)
{
	printf("\nspeeds as geometric means; the best is each cell's fastest order-keeping peer\n"
	       "%-25s %8s %8s %8s %8s %5s %8s\n",
	       "pending", "to 99", "to 4,999", "more", "all", "cells", "worst");
	print_means("loop", "the best", "", over_best[LOOP]);
	for (int i = HEAP; i < LOOP2; i++)
		print_means("loop", contenders[i]->name,
			    contenders[i]->keeps_order ? "" : "  (keeps no order)", loop_over[i]);
	print_means("loop", "loop2", "  (its own copy)", loop_over[LOOP2]);
	print_means("calendar", "the best", "", over_best[CALENDAR]);
	print_means("queue", "the best", "", over_best[QUEUE]);
	printf("\n");
	print_ratio("speed of a loop against the best order-keeping peer", &over_best[LOOP][ALL],
		    true);
	print_ratio("the slower copy of the loop against the faster, which is the noise",
		    &copies_apart, false);
	print_ratio("speed with none against Boost", &over_boost, true);
	print_ratio("time of a loop against a queue with a calendar, from 5,000 pending",
		    &loop_cost, false);
}

static void require_cells(void)
{
	if (!cells_run)
		die("no cell matches");
}

static void offer(const struct workload *cell, void (*row)(const struct workload *cell))
{
	if (cell->pending < options.min || cell->pending > options.max)
		return;
	cells_run++;
	row(cell);
}

/* A name picks one scenario, and a size that is not 0 replaces its sizes. */
static void each_named(const char *name, long size, void (*row)(const struct workload *cell))
{
	if (size > INT32_MAX)
		die("that is too many timers");
	for (const struct scenario *at = scenarios; at < scenarios + COUNT(scenarios); at++) {
		struct workload cell = at->is;

		if (name && strcmp(name, cell.name) != 0)
			continue;
		cell.seed = 1;
		cell.frame = 0.016;
		for (size_t i = 0; i < (size ? 1 : COUNT(at->sizes)) && at->sizes[i]; i++) {
			cell.pending = size ? (uint32_t)size : at->sizes[i];
			offer(&cell, row);
		}
	}
}

void bench_named(void)
{
	long size = options.words[1] ? positive_number(options.words[1]) : 0;

	open_table("named");
	each_named(options.words[0], size, table_row);
	require_cells();
	print_summary();
}

void bench_drawn(void)
{
	long first = options.words[0] ? positive_number(options.words[0]) : FIRST_SEED;
	long count = options.words[1] ? positive_number(options.words[1]) : SEEDS;

	open_table("drawn");
	for (long i = 0; i < count; i++) {
		struct workload cell = draw_workload((uint64_t)first + (uint64_t)i);

		offer(&cell, table_row);
	}
	require_cells();
	print_summary();
}

static void shared_row(const struct workload *cell)
{
	double ns[2];

	race(cell, chosen, 2, ns);
	add_ratio(&shared_cost, ns[1] / ns[0], cell);
	printf("%-9s %7u %8.1f %8.1f\n", cell->name, cell->pending, ns[0], ns[1]);
}

void bench_shared(void)
{
	void *module;

	if (!options.words[0])
		die("shared needs the path of bench-shared.so");
	module = dlopen(options.words[0], RTLD_NOW);
	chosen[0] = &on_calendar;
	chosen[1] = module ? dlsym(module, "on_calendar") : NULL;
	if (!chosen[1])
		die(dlerror());
	printf("\na queue with a calendar, ns per operation\n%-9s %7s %8s %8s\n", "cell", "pending",
	       "static", "shared");
	each_named(NULL, 10000, shared_row);
	require_cells();
	print_ratio("time of the shared library against the static one", &shared_cost, false);
	dlclose(module);
}
