/* Time and proxies along the path from a queue to its root.  Recursion ends at the depth limit. */
#include "nest.h"

sched_time sched__nest_time(const struct sched_queue *queue, enum moment moment)
{
	if (queue->parent)
		return sched__pace_time(queue->pace, sched__nest_time(queue->parent, moment));
	if (moment == AT_PASS)
		return queue->now;
	if (moment == AT_LIVE && queue->source) {
		/* Even a question must remember the answer, or time could be seen to go back. */
		struct sched_queue *root = writable(queue);
		sched_time reading = root->source->now(root->source);

		root->seen = max_of(root->seen, reading);
	}
	return queue->seen;
}

/* Whether a queue takes part in its parent's passes.  Fixed steps stop where time stands still. */
static bool follows(const struct sched_queue *queue)
{
	return queue->parent && (queue->phase == SCHED_UPDATE || !pace_stands(queue->pace));
}

int64_t sched__nest_ticks(const struct sched_queue *queue)
{
	return queue->ticks + (follows(queue) ? sched__nest_ticks(queue->parent) : 0);
}

void sched__nest_set_ticks(struct sched_queue *queue, int64_t ticks)
{
	queue->ticks += ticks - sched__nest_ticks(queue);
}

int64_t sched__nest_key(const struct sched_queue *queue, enum place lane,
			const struct sched_link_ *head)
{
	if (!head || !follows(queue))
		return SCHED_NEVER;
	if (lane == TICKS)
		return ticks_shift(head->end, -queue->ticks);
	return sched__pace_due(queue->pace, head->end);
}

/* Returns whether the proxy was the first of its parent's. */
static bool unlink_proxy(struct sched_queue *queue, enum place lane)
{
	struct sched_order_ *siblings = &queue->parent->as.nest[lane].children;
	struct sched_link_ *proxy = &queue->as.nest[lane].proxy;
	bool was_first = siblings->first == proxy;

	if (proxy->place == PROXY)
		order_remove(siblings, proxy);
	proxy->place = TIMED;
	return was_first;
}

void sched__nest_refresh(struct sched_queue *queue, enum place lane)
{
	for (; queue->parent; queue = queue->parent) {
		struct sched_order_ *siblings = &queue->parent->as.nest[lane].children;
		struct sched_link_ *proxy = &queue->as.nest[lane].proxy;
		const struct sched_link_ *head = nest_head(queue, lane);
		int64_t end = sched__nest_key(queue, lane, head);
		bool was_first = unlink_proxy(queue, lane);

		if (end != SCHED_NEVER) {
			proxy->end = end;
			proxy->seq = head->seq;
			proxy->place = PROXY;
			sched__order_insert(siblings, proxy);
		}
		if (!was_first && siblings->first != proxy)
			return;
	}
}

void sched__nest_withdraw(struct sched_queue *queue)
{
	for (enum place lane = TIMED; lane <= TICKS; lane++)
		if (unlink_proxy(queue, lane))
			sched__nest_refresh(queue->parent, lane);
}
