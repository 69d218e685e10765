/*
 * The dispatch loop.  It looks for the next node afresh after every callback and keeps no pointer
 * to a node or a nested queue across one.  That is why a callback may do as it likes.
 */
#include "pass.h"

#include "chain.h"
#include "queue.h"
#include "repeat.h"

#include <limits.h>

/* In a queue as large as this, the nodes that fall due have long left the cache. */
enum { PREFETCH_FROM = 16384 };

struct pass {
	struct sched_runner_ *runner;
	bool nested; /* a constant, so that a standalone queue pays nothing for clocks */
	bool spent;  /* the budget */
	size_t timed, ticked;
	size_t prefetched; /* links that are on their way into the cache */
};

static HOT_INLINE struct sched_link_ *first_due(const struct pass *pass,
						const struct sched_queue *root, enum place lane)
{
	struct sched_link_ *head = pass->nested ? nest_head(root, lane) : root->order[lane].first;
	int64_t reached = lane == TICKS ? root->ticks : root->now;

	return head && head->end <= reached && head->end != SCHED_NEVER ? head : NULL;
}

static HOT_INLINE struct sched_node *node_behind(const struct pass *pass, struct sched_link_ *link,
						 enum place lane)
{
	while (pass->nested && link->place == PROXY)
		link = nest_head(proxy_queue(link, lane), lane);
	return node_of(link);
}

static HOT_INLINE void run_ticked(struct pass *pass, struct sched_link_ *head)
{
	struct sched_node *node = node_behind(pass, head, TICKS);

	pass->runner->due = NOT_TIMED;
	take_out(node);
	if (node->link.flags & REPEATS) {
		node->link.end = sched__nest_ticks(node->queue) + 1;
		sched__put_in(node, TICKS);
	} else {
		node->link.end = sched__nest_time(node->queue, AT_PASS);
		delist(node);
	}
	pass->ticked += run_node(pass->runner, node, 0);
}

static HOT_INLINE void look_ahead(struct pass *pass, const struct sched_queue *queue,
				  sched_time now)
{
	if (queue->count < PREFETCH_FROM)
		return;
	if (!pass->prefetched)
		pass->prefetched = sched__order_prefetch(&queue->order[TIMED], now);
	pass->prefetched--;
}

/*
 * Clocks that fall due in turn lie far apart in memory.  This fetches what the next one will run,
 * and the queue after that, which says the same in its turn.
 */
static HOT_INLINE void look_at_next_clocks(const struct sched_link_ *proxy)
{
	const struct sched_queue *next = proxy_queue(proxy->next, TIMED);

	if (next->order[TIMED].first)
		prefetch_bytes(next->order[TIMED].first, sizeof(struct sched_node));
	prefetch(next->pace);
	prefetch_bytes(proxy_queue(proxy->next->next, TIMED),
		       offsetof(struct sched_queue, as.nest[1]));
}

/* Makes a due node idle, or queues it for its next period. */
static HOT_INLINE void retire(struct sched_runner_ *runner, struct sched_node *node, sched_time now)
{
	node->span = time_between(node->link.end, now);
	node->link.flags |= HAS_RUN;
	if (!(node->link.flags & REPEATS) || (node->runs && !--node->runs)) {
		delist(node);
		return;
	}
	node->link.end = sched__next_end(node, now);
	node->link.seq = runner->seq++;
	put_in_newest(node, node->queue);
}

static HOT_INLINE void run_timed(struct pass *pass, struct sched_queue *root,
				 struct sched_link_ *head)
{
	struct sched_runner_ *runner = pass->runner;
	struct sched_node *node = node_behind(pass, head, TIMED);
	sched_time now = root->now, *front;

	if (unlikely(runner->budget && pass->timed >= runner->budget)) {
		pass->spent = true;
		runner->overruns++;
		return;
	}
	if (unlikely(node->link.depth >= CHAIN_LIMIT)) {
		sched__chain_cut(runner, node);
		return;
	}
	runner->due = head->end;
	if (pass->nested)
		runner->root = root->root;
	front = &runner->front[pass->nested ? root->root : 0];
	*front = max_of(*front, head->end);
	runner->depth = node->link.depth;
	if (pass->nested && node->queue != root) {
		look_at_next_clocks(head);
		now = sched__nest_time(node->queue, AT_PASS);
		look_ahead(pass, node->queue, now);
		take_out(node);
	} else {
		look_ahead(pass, root, now);
		sched__order_remove_first(&root->order[TIMED]);
	}
	retire(runner, node, now);
	pass->timed += run_node(runner, node, node->span);
}

/* Deals with the next node under a root.  Returns false if none is due. */
static HOT_INLINE bool run_next(struct pass *pass, struct sched_queue *root)
{
	struct sched_link_ *head = first_due(pass, root, TICKS);

	if (head) {
		run_ticked(pass, head);
		return true;
	}
	head = pass->spent ? NULL : first_due(pass, root, TIMED);
	if (head)
		run_timed(pass, root, head);
	return head;
}

static HOT_INLINE void admit_due(struct sched_queue *root)
{
	if (root->intake.due <= root->now)
		sched__intake_settle(root, root->now);
}

static HOT_INLINE long run_pass(struct pass pass, struct sched_queue *real,
				struct sched_queue *game)
{
	struct sched_runner_ *runner = pass.runner;
	size_t ran;

	if (pass.nested)
		admit_due(real);
	admit_due(game);
	runner->busy = true;
	runner->front[0] = runner->front[1] = NOT_TIMED;
	while (!(pass.nested && runner->disabled) &&
	       ((pass.nested && run_next(&pass, real)) || run_next(&pass, game)))
		continue;
	if (unlikely(runner->held.first))
		sched__chain_release(runner);
	runner->busy = false;
	ran = pass.timed + pass.ticked;
	return (long)min_of((int64_t)ran, LONG_MAX);
}

long sched__pass(struct sched_queue *real, struct sched_queue *game)
{
	return run_pass((struct pass){ .runner = game->runner, .nested = true }, real, game);
}

/* Out of line, so that a tick with nothing due does not save the registers that this needs. */
static OUT_OF_LINE long run_alone(struct sched_queue *queue)
{
	return run_pass((struct pass){ .runner = &queue->as.own }, NULL, queue);
}

static OUT_OF_LINE long tick_error(const struct sched_queue *queue, sched_time now)
{
	if (!stands_alone(queue) || now == SCHED_BAD_TIME)
		return -EINVAL;
	return queue->as.own.busy ? -EBUSY : -ERANGE;
}

long sched_queue_tick(struct sched_queue *queue, sched_time now)
{
	const struct sched_link_ *first;

	if (unlikely(!stands_alone(queue) || queue->as.own.busy || now < queue->now))
		return tick_error(queue, now);
	queue->now = now;
	queue->seen = max_of(queue->seen, now);
	queue->ticks++;
	first = queue->order[TIMED].first;
	if (queue->order[TICKS].first || queue->intake.due <= now || (first && first->end <= now))
		return run_alone(queue);
	return 0;
}
