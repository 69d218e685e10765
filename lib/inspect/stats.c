/* What a runner tells of its work: counters, and events as they happen. */
#include "loop/loop.h"
#include "queue/aside.h"

/* Counted when asked for, since doing so in a pass would undo the saving of a budget. */
static size_t backlog_of(struct sched_queue *queue)
{
	sched_time now = min_of(queue_time(queue), SCHED_NEVER - 1);
	size_t count = sched__order_count_until(&queue->order[TIMED], now);

	for (struct sched_node *node = sched__aside_first(queue); node;
	     node = sched__aside_next(node))
		count += node->link.end <= now;
	return count;
}

static struct sched_stats stats_of(const struct sched_runner_ *runner)
{
	return (struct sched_stats){
		.pending = runner->pending,
		.peak = runner->peak,
		.runs = runner->runs,
		.skips = runner->skips,
		.cuts = runner->cuts,
		.refusals = runner->refusals,
		.overruns = runner->overruns,
		.worst_late = runner->worst_late,
	};
}

int sched_queue_stats(struct sched_queue *queue, struct sched_stats *stats)
{
	if (!stands_alone(queue) || !stats)
		return -EINVAL;
	if (is_copied_queue(queue))
		return -EFAULT;
	*stats = stats_of(&queue->as.own);
	stats->backlog += backlog_of(queue);
	return 0;
}

int sched_loop_stats(struct sched_loop *loop, enum sched_phase phase, struct sched_stats *stats)
{
	if (!is_loop(loop) || (unsigned)phase > SCHED_FIXED || !stats)
		return -EINVAL;
	*stats = stats_of(&loop->runner[phase]);
	for (struct sched_clock *clock = &loop->real; clock;
	     clock = sched__loop_next_clock(loop, clock))
		stats->backlog += backlog_of(queue_in(clock, phase));
	return 0;
}

static void reset(struct sched_runner_ *runner)
{
	runner->peak = runner->pending;
	runner->runs = runner->skips = runner->cuts = runner->refusals = runner->overruns = 0;
	runner->worst_late = 0;
}

int sched_queue_reset_stats(struct sched_queue *queue)
{
	if (!stands_alone(queue))
		return -EINVAL;
	reset(&queue->as.own);
	return 0;
}

int sched_loop_reset_stats(struct sched_loop *loop)
{
	if (!is_loop(loop))
		return -EINVAL;
	FOR_EACH_RUNNER(runner, loop)
		reset(runner);
	return 0;
}

int sched_queue_set_tracer(struct sched_queue *queue, struct sched_tracer *tracer)
{
	if (!stands_alone(queue) || (tracer && !tracer->event))
		return -EINVAL;
	queue->as.own.tracer = tracer;
	update_needs_checks(&queue->as.own, 0);
	return 0;
}

int sched_loop_set_tracer(struct sched_loop *loop, struct sched_tracer *tracer)
{
	if (!is_loop(loop) || (tracer && !tracer->event))
		return -EINVAL;
	FOR_EACH_RUNNER(runner, loop) {
		runner->tracer = tracer;
		update_needs_checks(runner, loop->limit);
	}
	return 0;
}
