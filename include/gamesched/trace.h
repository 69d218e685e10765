/* Watching nodes come, go and run.  See sched_loop_set_tracer(3). */
#ifndef GAMESCHED_TRACE_H
#define GAMESCHED_TRACE_H

#include <gamesched/inspect.h>

SCHED_BEGIN_

enum sched_event { SCHED_EVENT_ARM, SCHED_EVENT_CANCEL, SCHED_EVENT_RUN, SCHED_EVENT_DONE };

/*
 * The hook may ask about the node, and must change nothing.  With SCHED_EVENT_DONE the node is
 * NULL, since the callback may have freed it: the event closes the last open SCHED_EVENT_RUN.
 */
struct sched_tracer {
	void (*event)(struct sched_tracer *tracer, enum sched_event event,
		      const struct sched_node *node);
};

SCHED_API_ int sched_queue_set_tracer(struct sched_queue *queue, struct sched_tracer *tracer);
SCHED_API_ int sched_loop_set_tracer(struct sched_loop *loop, struct sched_tracer *tracer);

/* A tracer that writes the Chrome trace format. */
struct sched_chrome {
	struct sched_tracer tracer;

	/* Private from here on. */
	struct sched_source *wall;
	sched_write_fn *write;
	void *context;
	int error;
	unsigned open;
};

SCHED_API_ int sched_chrome_begin(struct sched_chrome *chrome, struct sched_source *wall,
				  sched_write_fn *write, void *context);
SCHED_API_ int sched_chrome_end(struct sched_chrome *chrome);

SCHED_END_

#endif
