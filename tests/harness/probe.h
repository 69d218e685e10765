/* The world's lettered nodes, which remember their runs and do what a test tells them to. */
#ifndef TESTS_PROBE_H
#define TESTS_PROBE_H

#include <gamesched.h>

#define PROBES 8

struct probe {
	struct sched_node node;
	long runs;
	sched_time now, late; /* as the last run saw them */
	uint64_t missed;
	sched_fn *then; /* called after the run is logged */
	struct sched_node *target;
	struct sched_queue *queue;
	sched_time delay;
};

struct probe *probe_of(struct sched_node *node);

/* The callback of each, and a visitor for walks.  Both log the node's letter. */
void probe_run(struct sched_node *node);
int probe_visit(struct sched_node *node, void *context);

/* What a lettered node does each time that it runs. */
void probe_calls(struct sched_node *node, sched_fn *then);
void probe_arms(struct sched_node *node, struct sched_node *target, struct sched_queue *queue,
		sched_time delay);
void probe_cancels(struct sched_node *node, struct sched_node *target);

/* Arms the first count lettered nodes, with the delays first, first + gap, ... */
void probe_arm_row(struct sched_queue *queue, int count, sched_time first, sched_time gap);

#endif
