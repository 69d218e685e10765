/* Time and proxies along the path from a queue to its root.  Recursion ends at the depth limit. */
#include "queue/nest.h"

static HOT_INLINE sched_time root_time(const struct sched_queue *queue, enum moment moment)
{
	struct sched_source *source = runner_of(queue)->source;

	if (moment == AT_PASS)
		return queue->now;
	if (unlikely(source) && moment == AT_LIVE && !queue->is_real_time) {
		/* Even a question must remember the answer, or time could be seen to go back. */
		struct sched_queue *root = writable(queue);
		sched_time reading = source->now(source);

		root->seen = max_of(root->seen, reading);
	}
	return queue->seen;
}

sched_time sched__nest_time(const struct sched_queue *queue, enum moment moment)
{
	const struct sched_queue *parent = queue->parent;

	if (!parent)
		return root_time(queue, moment);
	return pace_time(pace_of(queue), parent->parent ? sched__nest_time(parent, moment)
							: root_time(parent, moment));
}

/* Whether a queue takes part in its parent's passes.  Fixed steps stop where time stands still. */
static HOT_INLINE bool follows(const struct sched_queue *queue)
{
	return queue->parent && (queue->phase == SCHED_UPDATE || !pace_stands(pace_of(queue)));
}

int64_t sched__nest_ticks(const struct sched_queue *queue)
{
	return queue->ticks + (follows(queue) ? sched__nest_ticks(queue->parent) : 0);
}

void sched__nest_set_ticks(struct sched_queue *queue, int64_t ticks)
{
	queue->ticks += ticks - sched__nest_ticks(queue);
}

static HOT_INLINE int64_t key_for(const struct sched_queue *queue, enum place lane,
				  const struct sched_link_ *head)
{
	if (!head || !follows(queue))
		return SCHED_NEVER;
	if (lane == TICKS)
		return time_shift(head->end, -queue->ticks);
	return sched__pace_due(pace_of(queue), head->end);
}

int64_t sched__nest_key(const struct sched_queue *queue, enum place lane,
			const struct sched_link_ *head)
{
	return key_for(queue, lane, head);
}

/* Returns whether the proxy was the first of its parent's. */
static HOT_INLINE bool unlink_proxy(struct sched_queue *queue, enum place lane)
{
	struct sched_order_ *siblings = &queue->parent->as.nest[lane].children;
	struct sched_link_ *proxy = &queue->as.nest[lane].proxy;
	bool was_first = siblings->first == proxy;

	if (was_first)
		order_pop(siblings);
	else if (proxy->address_tag)
		order_remove(siblings, proxy);
	proxy->address_tag = 0;
	return was_first;
}

static HOT_INLINE void refresh_lane(struct sched_queue *queue, enum place lane)
{
	for (; queue->parent; queue = queue->parent) {
		struct sched_order_ *siblings = &queue->parent->as.nest[lane].children;
		struct sched_link_ *proxy = &queue->as.nest[lane].proxy;
		const struct sched_link_ *head = nest_head(queue, lane);
		int64_t end;
		bool was_first;

		if (!head && !proxy->address_tag)
			return;
		end = key_for(queue, lane, head);
		was_first = unlink_proxy(queue, lane);
		if (end != SCHED_NEVER) {
			proxy->end = end;
			proxy->rank = head->rank;
			proxy->address_tag = PROXY;
			order_insert(siblings, proxy, queue->parent->calendar,
				     queue->runner->pending);
		}
		if (!was_first && siblings->first != proxy)
			return;
	}
}

void sched__nest_refresh(struct sched_queue *queue, enum place lane)
{
	if (lane == TIMED) /* as a constant */
		refresh_lane(queue, TIMED);
	else
		refresh_lane(queue, TICKS);
}

void sched__nest_withdraw(struct sched_queue *queue)
{
	for (enum place lane = TIMED; lane <= TICKS; lane++)
		if (unlink_proxy(queue, lane))
			sched__nest_refresh(queue->parent, lane);
}
