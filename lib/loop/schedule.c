/* The default loop, which is the library's only global, and the short forms. */
#include "loop/loop.h"
#include "queue/pass.h"

static struct sched_loop built_in;

static int immediate_runs(const struct sched_loop *loop)
{
	return loop->runner[SCHED_UPDATE].immediate + loop->runner[SCHED_FIXED].immediate;
}

/* After its fini, a callback may still be running on it, or a kept pointer have put it to work. */
static bool built_in_is_in_use(void)
{
	return loop_is_busy(&built_in) || immediate_runs(&built_in) ||
	       sched_loop_count(&built_in) || built_in.game.children || built_in.real.children;
}

struct sched_loop *sched_loop_default(void)
{
	struct sched_loop *loop = *sched__chosen_loop();

	if (loop)
		return loop;
	if (!is_loop(&built_in) || (built_in.was_finished && !built_in_is_in_use()))
		sched_loop_init(&built_in);
	built_in.was_finished = false;
	return &built_in;
}

void sched_loop_set_default(struct sched_loop *loop)
{
	*sched__chosen_loop() = loop;
}

static int run_at_once(struct sched_loop *loop, struct sched_node *node, struct sched_queue *queue)
{
	int err = node_error(node);

	if (err)
		return err;
	if (queue->runner->disabled)
		return refuse(queue->runner);
	if (owner_is_paused(node))
		return sched_node_after(node, queue, 0);
	if (immediate_runs(loop) >= IMMEDIATE_LIMIT)
		return -ELOOP;
	sched_node_cancel(node);
	node->queue = queue;
	node->due = node->link.end = queue_time(queue);
	node->span = 0;
	change_flags(node, ~SETTINGS, HAS_RUN | SPAN_IS_LATE | flags_of_queue(queue));
	return sched__run_now(queue->runner, node);
}

static int schedule(struct sched_loop *loop, struct sched_node *node, enum sched_phase phase,
		    double seconds)
{
	struct sched_queue *queue;

	if (!loop)
		loop = sched_loop_default();
	if (!is_loop(loop) || is_nan(seconds))
		return -EINVAL;
	queue = queue_in(&loop->game, phase);
	if (seconds > 0)
		return sched_node_after(node, queue, sched_time_from_seconds(seconds));
	if (seconds == 0)
		return run_at_once(loop, node, queue);
	return seconds == -1 ? sched_node_each_tick(node, queue) : -EINVAL;
}

int sched_schedule(struct sched_loop *loop, struct sched_node *node, double seconds)
{
	return schedule(loop, node, SCHED_UPDATE, seconds);
}

int sched_schedule_fixed(struct sched_loop *loop, struct sched_node *node, double seconds)
{
	return schedule(loop, node, SCHED_FIXED, seconds);
}
