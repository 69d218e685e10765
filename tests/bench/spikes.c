/* The worst single call, against the time to put all the timers into a plain tree. */
#include "bench.h"
#include "tree.h"

#include <gamesched.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FIRST_END (30 * SCHED_SECOND)
#define STEP	  (SCHED_SECOND / 60)

enum { RUNS = 4, MOST_FRAMES = FIRST_END / STEP };
enum host { QUEUE, UPDATE, FIXED, REAL, HOSTS };
enum call { ARM, CANCEL, CANCEL_FIRST, NEXT, FRAMES, LONG_FRAME, CALLS };

struct arming {
	sched_time delay;
	uint32_t node, seq;
};

static struct {
	uint32_t count;
	struct sched_node *nodes;
	struct arming *armings, *by_end;
	uint32_t *random_order;
	double tree_ns;

	enum host host;
	struct sched_queue alone, *queue;
	struct sched_calendar calendar;
	struct sched_loop loop;

	/* For each kind of call, the least time that each single one has taken in any run. */
	float *least[CALLS];
	size_t made[CALLS];
	bool first_run;
} bed;

static double worst_percent;

static void record(enum call call, double start)
{
	float ns = (float)(real_ns() - start), *least = &bed.least[call][bed.made[call]++];

	if (bed.first_run || ns < *least)
		*least = ns;
}

static void arm(const struct arming *arming)
{
	if (sched_node_after(&bed.nodes[arming->node], bed.queue, arming->delay))
		die("a timer was refused");
}

static void arm_all(void)
{
	for (uint32_t i = 0; i < bed.count; i++)
		arm(&bed.armings[i]);
}

static void frame(sched_time elapsed)
{
	if (bed.host == QUEUE ? sched_queue_tick(bed.queue, sched_queue_now(bed.queue) + elapsed)
			      : sched_loop_frame(&bed.loop, elapsed))
		die("a frame with nothing due ran something, or failed");
}

static void time_frame(enum call call, sched_time elapsed)
{
	double start = real_ns();

	frame(elapsed);
	record(call, start);
}

static void time_cancel(enum call call, uint32_t node)
{
	double start = real_ns();

	if (!sched_node_cancel(&bed.nodes[node]))
		die("a timer was lost");
	record(call, start);
}

static void time_next(void)
{
	double start = real_ns();
	sched_time next =
		bed.host == QUEUE ? sched_queue_next(bed.queue) : sched_loop_timeout(&bed.loop);

	record(NEXT, start);
	if (next <= 0 || next == SCHED_NEVER)
		die("the next end is wrong");
}

/* The scripts.  Each starts afresh, since one kind of call may tidy up for another. */

static void arm_and_cancel(void)
{
	for (uint32_t i = 0; i < bed.count; i++) {
		double start = real_ns();

		arm(&bed.armings[i]);
		record(ARM, start);
	}
	for (uint32_t i = 0; i < bed.count; i++)
		time_cancel(CANCEL, bed.random_order[i]);
}

static void cancel_in_order(void)
{
	arm_all();
	for (uint32_t i = 0; i < bed.count; i++)
		time_cancel(CANCEL_FIRST, bed.by_end[i].node);
}

/* A cancel that follows a query may have other work to do, so those are timed as well. */
static void ask_and_cancel(void)
{
	arm_all();
	for (uint32_t i = 0; i < bed.count; i++) {
		time_next();
		time_cancel(CANCEL_FIRST, bed.by_end[i].node);
	}
}

static void ordinary_frames(void)
{
	arm_all();
	for (int i = 1; i < MOST_FRAMES; i++)
		time_frame(FRAMES, STEP);
}

static void long_frame(void)
{
	arm_all();
	time_frame(LONG_FRAME, FIRST_END - 1);
}

static void push_all_back(void)
{
	arm_all();
	for (uint32_t i = 0; i < bed.count; i++) {
		if (i * 20 % bed.count < 20)
			frame(STEP);
		arm(&bed.armings[bed.random_order[i]]);
	}
}

static void pushed_then_two_steps(void)
{
	push_all_back();
	time_frame(FRAMES, 2 * STEP);
}

static void pushed_then_timeout(void)
{
	push_all_back();
	time_next();
}

static void pushed_then_budget(void)
{
	push_all_back();
	sched_loop_set_budget(&bed.loop, 100);
	time_frame(FRAMES, 3 * SCHED_SECOND);
}

static void pushed_then_frames(void)
{
	push_all_back();
	for (int i = 0; i < 150; i++)
		time_frame(FRAMES, STEP);
}

static void run_script(enum host host, void (*script)(void))
{
	struct sched_queue *const queues[HOSTS] = { &bed.alone, &bed.loop.game.update,
						    &bed.loop.game.fixed, &bed.loop.real.update };

	bed.host = host;
	bed.queue = queues[host];
	sched_queue_init(&bed.alone, 0);
	if (sched_queue_set_calendar(&bed.alone, &bed.calendar))
		die("the calendar was refused");
	sched_loop_init(&bed.loop);
	sched_loop_set_frame_cap(&bed.loop, SCHED_NEVER);
	for (uint32_t i = 0; i < bed.count; i++)
		sched_node_init(&bed.nodes[i], NULL);
	for (int call = 0; call < CALLS; call++)
		bed.made[call] = 0;
	script();
	sched_queue_clear(&bed.alone);
	sched_loop_fini(&bed.loop);
}

static double percent_of(int call)
{
	float worst = 0;

	for (size_t i = 0; i < bed.made[call]; i++)
		if (bed.least[call][i] > worst)
			worst = bed.least[call][i];
	return 100 * worst / bed.tree_ns;
}

/*
 * A call does the same work in every run, so its least time leaves out the machine's interruptions
 * and keeps the queue's own spikes.  More runs only lower a figure, so they stop once it is small.
 */
static double measure(enum host host, void (*script)(void))
{
	double worst = INFINITY;

	for (int run = 0; run < RUNS && worst > 0.5; run++) {
		bed.first_run = !run;
		run_script(host, script);
		worst = 0;
		for (int call = 0; call < CALLS; call++)
			worst = fmax(worst, percent_of(call));
	}
	worst_percent = fmax(worst_percent, worst);
	return worst;
}

static double time_plain_tree(void)
{
	union {
		struct entry entry;
		struct sched_node same_size;
	} *nodes = allocate(bed.count, sizeof(*nodes));
	struct tree tree = RB_INITIALIZER(&tree);
	double start = cpu_ns(), ns;

	for (const struct arming *at = bed.armings; at < bed.armings + bed.count; at++) {
		nodes[at->node].entry = (struct entry){ .end = at->delay, .seq = at->seq };
		RB_INSERT(tree, &tree, &nodes[at->node].entry);
	}
	ns = cpu_ns() - start;
	free(nodes);
	return ns;
}

static int earliest_first(const void *a, const void *b)
{
	const struct arming *x = a, *y = b;

	if (x->delay != y->delay)
		return x->delay < y->delay ? -1 : 1;
	return (x->seq > y->seq) - (x->seq < y->seq);
}

static void draw_ends(sched_time width)
{
	uint64_t random = 1;
	uint32_t *nodes = shuffled(bed.count, &random);

	for (uint32_t i = 0; i < bed.count; i++) {
		sched_time delay = FIRST_END + (sched_time)(random_share(&random) * (double)width);

		bed.by_end[i] = bed.armings[i] = (struct arming){ delay, nodes[i], i };
	}
	free(nodes);
	qsort(bed.by_end, bed.count, sizeof(*bed.by_end), earliest_first);
	bed.tree_ns = time_plain_tree();
	bed.tree_ns = fmin(bed.tree_ns, time_plain_tree());
}

static void print_host(const char *ends, enum host host)
{
	static const char *const names[HOSTS] = { "queue", "update", "fixed", "real" };
	static void (*const scripts[])(void) = { arm_and_cancel, cancel_in_order, ask_and_cancel,
						 ordinary_frames, long_frame };
	double percent[CALLS] = { 0 };

	for (size_t i = 0; i < COUNT(scripts); i++) {
		measure(host, scripts[i]);
		for (int call = 0; call < CALLS; call++)
			percent[call] = fmax(percent[call], percent_of(call));
	}
	printf("%7u %-6s %-6s %7.1f", bed.count, ends, names[host], bed.tree_ns / 1e6);
	for (int call = 0; call < CALLS; call++)
		printf(" %8.2f", percent[call]);
	printf("\n");
}

static void print_pushed(const char *what, enum host host, void (*script)(void))
{
	double percent = measure(host, script);

	printf("%7u spread, each pushed back, then %-42s %8.2f (%.3f ms)\n", bed.count, what,
	       percent, percent * bed.tree_ns / 1e8);
}

static void print_ends(const char *name, sched_time width)
{
	draw_ends(width);
	for (int host = 0; host < HOSTS; host++)
		print_host(name, (enum host)host);
}

static void print_size(uint32_t count)
{
	uint64_t random = 2;

	bed.count = count;
	bed.nodes = allocate(count, sizeof(*bed.nodes));
	bed.armings = allocate(count, sizeof(*bed.armings));
	bed.by_end = allocate(count, sizeof(*bed.by_end));
	bed.random_order = shuffled(count, &random);
	for (int call = 0; call < CALLS; call++)
		bed.least[call] = allocate(count + MOST_FRAMES, sizeof(float));
	print_ends("equal", 0);
	print_ends("narrow", SCHED_MS);
	print_ends("spread", 30 * SCHED_SECOND);
	print_pushed("a frame of 1/30 s on the fixed queue", FIXED, pushed_then_two_steps);
	print_pushed("sched_loop_timeout", UPDATE, pushed_then_timeout);
	print_pushed("a 3 s frame on the real clock, budget 100", REAL, pushed_then_budget);
	print_pushed("the worst of 150 frames", UPDATE, pushed_then_frames);
	for (int call = 0; call < CALLS; call++)
		free(bed.least[call]);
	free(bed.random_order);
	free(bed.by_end);
	free(bed.armings);
	free(bed.nodes);
}

void bench_spikes(void)
{
	printf("\nthe worst single call, in %% of the time to fill a plain tree\n"
	       "pending ends   host   tree-ms      arm   cancel earliest     next    frame     "
	       "long\n");
	for (uint32_t count = 100000; count <= 1000000; count *= 10)
		if (count >= options.min && count <= options.max)
			print_size(count);
	if (!bed.count)
		die("no cell matches");
	printf("the worst of all: %.2f%%\n", worst_percent);
	bench_finishing();
}
