/* Ways to act in the middle of a pass. */
#ifndef TESTS_DURING_H
#define TESTS_DURING_H

#include <gamesched.h>

/* Ticks a queue at its present time, and calls act(context) while a node is set aside by a cut. */
void during_cut(struct sched_queue *queue, struct sched_node *held, void (*act)(void *),
		void *context);

/* Calls act(context) from a callback on one of a loop's queues, in a frame of one step. */
void during_frame(struct sched_loop *loop, struct sched_queue *queue, void (*act)(void *),
		  void *context);

#endif
