/* Running a node ahead of its time. */
#include "queue/pass.h"
#include "queue/repeat.h"

/* Makes a node idle, as if it had fallen due by now. */
static HOT_INLINE void end_early(struct sched_node *node, struct sched_runner_ *runner)
{
	bool has_end = place_of(node) == TIMED || place_of(node) == ASIDE;
	sched_time now = queue_time(node->queue);

	sched__take_out(node);
	delist(node, runner);
	node->due = node->link.end = has_end ? min_of(node->link.end, now) : now;
	node->link.flags |= HAS_RUN | SPAN_IS_LATE;
}

/* Returns an error, or counts the run against the node and gives its runner. */
static HOT_INLINE int set_up_run(struct sched_node *node, struct sched_runner_ **found)
{
	int err = node_error(node);
	struct sched_runner_ *runner;

	if (err || !node->link.address_tag)
		return err ? err : -ENOENT;
	runner = runner_of(node->queue);
	if (runner->disabled)
		return refuse(runner);
	if (runner->immediate == IMMEDIATE_LIMIT)
		return -ELOOP;
	if (!(node->link.flags & REPEATS) || (is_periodic(node) && spend_last_run(node)))
		end_early(node, runner);
	if (node->link.flags & SPAN_IS_LATE)
		node->span = 0; /* this run is not late */
	*found = runner;
	return 0;
}

int sched_node_run(struct sched_node *node)
{
	struct sched_runner_ *runner = NULL;
	int err = set_up_run(node, &runner);

	return err ? err : sched__run_now(runner, node);
}

int sched_dispatch_node_(struct sched_node *node, struct sched_runner_ **runner)
{
	int err = set_up_run(node, runner);

	return err ? err : sched__dispatch_now(*runner, node);
}
