/* Runs one part of the benchmark.  run.sh runs them all. */
#include "bench.h"

#include <gamesched.h>
#include <stdio.h>
#include <string.h>

/* For callgrind to count. */
static void tick_idly(void)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node node = SCHED_NODE_INIT(NULL);
	struct sched_loop loop = SCHED_LOOP_INIT(loop);

	sched_node_after(&node, &queue, SCHED_SECOND * 1000);
	for (int i = 1; i <= 1000; i++)
		sched_queue_tick(&queue, i * FRAME);
	sched_node_after(&node, &loop.game.update, SCHED_SECOND * 1000);
	for (int i = 1; i <= 1000; i++)
		sched_loop_frame(&loop, FRAME);
	sched_loop_fini(&loop);
}

static void print_sizes(void)
{
	printf("\nbytes: node %zu, owner %zu, queue %zu, clock %zu, loop %zu\n",
	       sizeof(struct sched_node), sizeof(struct sched_owner), sizeof(struct sched_queue),
	       sizeof(struct sched_clock), sizeof(struct sched_loop));
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} parts[] = {
		{ "cells", bench_cells },   { "more", bench_more },	  { "tails", bench_tails },
		{ "clocks", bench_clocks }, { "records", bench_records }, { "sizes", print_sizes },
		{ "idle", tick_idly },
	};

	setvbuf(stdout, NULL, _IOLBF, 0);
	if (argc == 3 && !strcmp(argv[1], "variants")) {
		bench_variants(argv[2]);
		return 0;
	}
	for (size_t i = 0; argc == 2 && i < sizeof(parts) / sizeof(parts[0]); i++) {
		if (!strcmp(argv[1], parts[i].name)) {
			parts[i].run();
			return 0;
		}
	}
	die("usage: bench cells|more|tails|clocks|records|sizes|idle, or bench variants MODULE");
}
