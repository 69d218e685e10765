#include "during.h"

#include "expect.h"
#include "props.h"

struct cue {
	struct sched_node node;
	void (*act)(void *);
	void *context;
	bool done;
};

static void take_cue(struct sched_node *node)
{
	struct cue *cue = sched_container_of(node, struct cue, node);

	cue->act(cue->context);
	cue->done = true;
}

void during_cut(struct sched_queue *queue, struct sched_node *held, void (*act)(void *),
		void *context)
{
	struct cue cue = { SCHED_NODE_INIT(take_cue), act, context, false };
	sched_time now = sched_queue_now(queue);

	sched_node_init(held, arm_in_place);
	sched_node_at(held, queue, now - 1);
	sched_node_at(&cue.node, queue, now);
	GE(sched_queue_tick(queue, now), 101);
	YES(cue.done);
}

void during_frame(struct sched_loop *loop, struct sched_queue *queue, void (*act)(void *),
		  void *context)
{
	struct cue cue = { SCHED_NODE_INIT(take_cue), act, context, false };

	sched_node_next_tick(&cue.node, queue);
	GE(sched_loop_frame(loop, sched_loop_step_size(loop)), 1);
	YES(cue.done);
}
