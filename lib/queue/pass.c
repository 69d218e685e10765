/*
 * The dispatch loop.  It looks for the next node afresh after every callback and keeps no pointer
 * to a node or a nested queue across one.  That is why a callback may do as it likes, and why a
 * pass can be taken up again after a callback that never came back.
 */
#include "queue/pass.h"

#include "queue/ahead.h"
#include "queue/repeat.h"

struct pass {
	struct sched_runner_ *runner;
	bool nested; /* a constant, so that a standalone queue pays nothing for clocks */
	int64_t ran;
	size_t fetched; /* clocks that are on their way into the cache */
};

static OUT_OF_LINE void open_traced_run(struct sched_runner_ *runner, const struct sched_node *node)
{
	runner->traced++;
	trace(runner, SCHED_EVENT_RUN, node);
}

static OUT_OF_LINE void close_traced_run(struct sched_runner_ *runner)
{
	runner->traced--;
	trace(runner, SCHED_EVENT_DONE, NULL);
}

/* Asks the owner, and calls back.  Returns whether the node ran; it may be gone by then. */
static HOT_INLINE bool run_node(struct sched_runner_ *runner, struct sched_node *node,
				sched_time late)
{
	struct sched_owner *owner = node->owner;

	runner->runs++; /* already, in case the owner never answers */
	if (unlikely(owner) && owner->alive && !owner->alive(owner)) {
		runner->runs--;
		runner->skips++;
		sched_node_cancel(node);
		return false;
	}
	if (unlikely(late > runner->worst_late))
		runner->worst_late = late;
	if (unlikely(runner->tracer))
		open_traced_run(runner, node);
	if (likely(node->fn))
		node->fn(node);
	if (unlikely(runner->traced))
		close_traced_run(runner);
	return true;
}

bool sched__run_now(struct sched_runner_ *runner, struct sched_node *node)
{
	bool ran;

	runner->immediate++;
	ran = run_node(runner, node, 0);
	if (runner->immediate) /* unless the callback has recovered from a deeper one */
		runner->immediate--;
	return ran;
}

static HOT_INLINE struct sched_link_ *first_due(const struct pass *pass,
						const struct sched_queue *root, enum place lane)
{
	struct sched_link_ *head = pass->nested ? nest_head(root, lane) : root->order[lane].first;

	if (lane == TICKS)
		return unlikely(head) && is_due(head, root->ticks) ? head : NULL;
	return likely(is_due(head, root->now)) ? head : NULL;
}

static HOT_INLINE struct sched_node *node_behind(const struct pass *pass, struct sched_link_ *link,
						 enum place lane)
{
	while (pass->nested && link->self == PROXY)
		link = nest_head(proxy_queue(link, lane), lane);
	return node_of(link);
}

static HOT_INLINE void run_ticked(struct pass *pass, struct sched_link_ *head)
{
	struct sched_node *node = node_behind(pass, head, TICKS);

	pass->runner->due = NOT_TIMED;
	sched__take_out(node);
	if (node->link.flags & REPEATS) {
		node->link.end = sched__nest_ticks(node->queue) + 1;
		sched__put_in(node);
	} else {
		node->link.end = sched__nest_time(node->queue, AT_PASS);
		delist(node, pass->runner);
	}
	pass->ran += run_node(pass->runner, node, 0);
}

/* Makes a due node idle, or queues it for its next period. */
static HOT_INLINE void retire(struct sched_runner_ *runner, struct sched_node *node, sched_time now)
{
	uint64_t late = (uint64_t)now - (uint64_t)node->link.end;

	node->span =
		likely(late <= SCHED_NEVER) ? (sched_time)late : time_between(node->link.end, now);
	node->link.flags |= HAS_RUN;
	if (likely(!(node->link.flags & REPEATS)) || spend_last_run(node)) {
		delist(node, runner);
		return;
	}
	node->link.end = sched__next_end(node, now);
	node->link.seq = runner->seq++;
	sched__put_in(node);
}

/* Notes what wait.c needs in order to judge the chains that this node starts. */
static HOT_INLINE void note_running(const struct pass *pass, const struct sched_queue *root,
				    sched_time due, unsigned depth)
{
	struct sched_runner_ *runner = pass->runner;
	sched_time *front = &runner->front[pass->nested ? root->root : 0];

	if (pass->nested)
		runner->root = root->root;
	runner->due = due;
	runner->depth = (uint16_t)depth;
	*front = max_of(*front, due);
}

static HOT_INLINE void run_timed(struct pass *pass, struct sched_queue *root,
				 struct sched_link_ *head)
{
	struct sched_runner_ *runner = pass->runner;
	sched_time now = root->now;
	struct sched_node *node;

	if (pass->nested && head->self == PROXY)
		pass->fetched = (pass->fetched ? pass->fetched : sched__fetch_clocks(root)) - 1;
	node = node_behind(pass, head, TIMED);
	if (unlikely(runner->budget) && runner->spent >= runner->budget) {
		runner->overrun = true;
		runner->overruns++;
		return;
	}
	if (unlikely(node->link.spot != TIMED) && depth_of(node) >= chain_limit(runner)) {
		runner->cuts++;
		hold(node);
		return;
	}
	note_running(pass, root, head->end, depth_of(node));
	if (pass->nested && head != &node->link) {
		now = sched__nest_time(node->queue, AT_PASS);
		sched__take_out(node);
	} else {
		order_pop(&root->order[TIMED]);
	}
	retire(runner, node, now);
	runner->spent++;
	if (likely(run_node(runner, node, node->span)))
		pass->ran++;
	else
		runner->spent--;
}

/* Deals with the next node under a root.  Returns false if none is due. */
static HOT_INLINE bool run_next(struct pass *pass, struct sched_queue *root)
{
	struct sched_link_ *head = first_due(pass, root, TICKS);

	if (unlikely(head)) {
		run_ticked(pass, head);
		return true;
	}
	head = unlikely(pass->runner->overrun) ? NULL : first_due(pass, root, TIMED);
	if (head)
		run_timed(pass, root, head);
	return head;
}

/* A pass that finds itself broken is not: its callback recovered, and came back after all. */
static HOT_INLINE bool goes_on(struct pass *pass)
{
	struct sched_runner_ *runner = pass->runner;

	if (unlikely(runner->state != RUNNING)) {
		if (runner->state != BROKEN)
			return false;
		runner->state = RUNNING;
	}
	return !(pass->nested && runner->disabled);
}

void sched__end_pass(struct sched_runner_ *runner)
{
	while (runner->held)
		release(node_of(runner->held));
	runner->state = RESTING;
}

static HOT_INLINE long run_pass(struct pass pass, struct sched_queue *real,
				struct sched_queue *game)
{
	struct sched_runner_ *runner = pass.runner;

	if (likely(runner->state == RESTING)) {
		runner->front[0] = runner->front[1] = NOT_TIMED;
		runner->spent = 0;
		runner->overrun = false;
	}
	runner->state = RUNNING;
	while (goes_on(&pass) &&
	       ((pass.nested && unlikely(has_any(real)) && run_next(&pass, real)) ||
		run_next(&pass, game)))
		continue;
	if (unlikely(runner->held))
		sched__end_pass(runner);
	runner->state = RESTING;
	return result_of(pass.ran);
}

long sched__pass(struct sched_queue *real, struct sched_queue *game)
{
	return run_pass((struct pass){ .runner = game->runner, .nested = true }, real, game);
}

/* Out of line, so that a tick with nothing due does not save the registers that this needs. */
static OUT_OF_LINE long run_alone(struct sched_queue *queue)
{
	return run_pass((struct pass){ .runner = &queue->as.own }, queue, queue);
}

static HOT_INLINE long tick(struct sched_queue *queue, sched_time now)
{
	const struct sched_link_ *first = queue->order[TIMED].first;

	queue->now = now;
	queue->seen = max_of(queue->seen, now);
	queue->ticks++;
	return queue->order[TICKS].first || (first && first->end <= now) ? run_alone(queue) : 0;
}

static OUT_OF_LINE long tick_with_care(struct sched_queue *queue, sched_time now)
{
	int64_t ran;

	if (!stands_alone(queue) || now == SCHED_BAD_TIME)
		return -EINVAL;
	if (is_busy(&queue->as.own))
		return -EBUSY;
	if (now < queue->now)
		return -ERANGE;
	ran = run_alone(queue); /* the rest of a broken pass */
	return result_of(ran + tick(queue, now));
}

long sched_queue_tick(struct sched_queue *queue, sched_time now)
{
	if (unlikely(!stands_alone(queue) || queue->as.own.state != RESTING || now < queue->now))
		return tick_with_care(queue, now);
	return tick(queue, now);
}

int sched_queue_stop(struct sched_queue *queue)
{
	int err = queue_error(queue);

	if (err || !is_busy(runner_of(queue)))
		return err ? err : -ENOENT;
	runner_of(queue)->state = STOPPING;
	return 0;
}

void sched__recover(struct sched_runner_ *runner)
{
	runner->immediate = 0;
	if (runner->state == STOPPING)
		sched__end_pass(runner);
	if (runner->state == RUNNING)
		runner->state = BROKEN;
	while (runner->traced)
		close_traced_run(runner);
}

int sched_queue_recover(struct sched_queue *queue)
{
	if (!stands_alone(queue))
		return -EINVAL;
	sched__recover(&queue->as.own);
	return 0;
}
