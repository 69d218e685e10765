/* A queue's settings, and questions about it as a whole. */
#include "queue/aside.h"
#include "queue/carry.h"

void sched_queue_init(struct sched_queue *queue, sched_time start)
{
	if (queue)
		*queue = (struct sched_queue)SCHED_QUEUE_INIT(start);
}

int sched_queue_set_source(struct sched_queue *queue, struct sched_source *source)
{
	if (!stands_alone(queue) || (source && !source->now))
		return -EINVAL;
	if (is_copied_queue(queue) || is_busy(&queue->as.own))
		return is_copied_queue(queue) ? -EFAULT : -EBUSY;
	queue_time(queue);
	queue->as.own.source = source;
	update_needs_checks(&queue->as.own, 0);
	sched__catch_up_with_source(queue);
	return 0;
}

int sched_queue_set_budget(struct sched_queue *queue, size_t runs_per_tick)
{
	if (!stands_alone(queue))
		return -EINVAL;
	queue->as.own.budget = runs_per_tick;
	update_needs_checks(&queue->as.own, 0);
	return 0;
}

size_t sched_queue_budget(const struct sched_queue *queue)
{
	return queue ? runner_of(queue)->budget : 0;
}

int sched_queue_set_chain_limit(struct sched_queue *queue, size_t runs)
{
	return stands_alone(queue) ? set_chain_limit(&queue->as.own, runs) : -EINVAL;
}

size_t sched_queue_chain_limit(const struct sched_queue *queue)
{
	return queue ? get_chain_limit(runner_of(queue)) : 0;
}

size_t sched_queue_count(const struct sched_queue *queue)
{
	return queue ? queue->count : 0;
}

sched_time sched_queue_now(const struct sched_queue *queue)
{
	if (unlikely(!queue))
		return SCHED_BAD_TIME;
	return is_at_home(queue) && likely(!queue->as.own.source) ? queue->seen : queue_time(queue);
}

static OUT_OF_LINE sched_time next_of_any_kind(const struct sched_queue *queue)
{
	const struct sched_node *aside = sched__aside_first(queue);

	if (queue->order[TICKS].first)
		return queue_time(queue);
	return min_of(order_first_end(&queue->order[TIMED]), aside ? aside->link.end : SCHED_NEVER);
}

sched_time sched_queue_next(struct sched_queue *queue)
{
	if (unlikely(!queue))
		return SCHED_BAD_TIME;
	if (unlikely(!is_at_home(queue)) ||
	    unlikely(queue->order[TICKS].first || queue->as.own.aside))
		return next_of_any_kind(queue);
	return order_first_end(&queue->order[TIMED]);
}
