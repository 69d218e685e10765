/* Finishing empty clocks in a callback, in a pass that has cut as many chains. */
#include "bench.h"

#include <gamesched.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static struct sched_loop loop;
static struct sched_clock *clocks;
static size_t count;
static double least_ns;

static void again(struct sched_node *node)
{
	sched_node_after(node, sched_node_queue(node), 0);
}

static void finish_clocks(struct sched_node *node)
{
	struct sched_stats stats;
	double start = cpu_ns();

	(void)node;
	for (size_t i = 0; i < count; i++)
		sched_clock_fini(&clocks[i]);
	least_ns = fmin(least_ns, cpu_ns() - start);
	if (sched_loop_stats(&loop, SCHED_UPDATE, &stats) || stats.cuts != count)
		die("the chains had not been cut");
}

/* The chains are on the real clock, whose nodes run before the game's. */
static void run_pass(void)
{
	struct sched_node *chains = allocate(count, sizeof(*chains));
	struct sched_node last = SCHED_NODE_INIT(finish_clocks);

	clocks = allocate(count, sizeof(*clocks));
	sched_loop_init(&loop);
	for (size_t i = 0; i < count; i++) {
		sched_clock_init(&clocks[i], &loop.game);
		sched_node_init(&chains[i], again);
		sched_node_after(&chains[i], &loop.real.update, 0);
	}
	sched_node_after(&last, &loop.game.update, 0);
	sched_loop_frame(&loop, FRAME);
	sched_loop_fini(&loop);
	free(clocks);
	free(chains);
}

void bench_finishing(void)
{
	for (count = 2000; count <= 16000; count *= 8) {
		least_ns = INFINITY;
		for (int run = 0; run < 3; run++)
			run_pass();
		printf("finishing %5zu clocks after as many cuts: %.3f ms, %.0f ns each\n", count,
		       least_ns / 1e6, least_ns / (double)count);
	}
}
