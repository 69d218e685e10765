/* The records of nodes, owners and standalone queues. */
#include "codec.h"
#include "owner.h"
#include "queue.h"

static const struct kind node_kind = { 'N', 53 };
static const struct kind owner_kind = { 'O', 14 };
static const struct kind queue_kind = { 'Q', 42 };

/* A record's flags are link.flags without the policy, and these. */
enum { WAITING = 32, FROZEN = 64, STORED = IN_FIXED | BY_TICKS | REPEATS | OWN_PAUSE | HAS_RUN };

_Static_assert(IN_FIXED == 1 && BY_TICKS == 2 && REPEATS == 4 && OWN_PAUSE == 8 && HAS_RUN == 16,
	       "the flags are part of the format");

struct node_fields {
	unsigned flags, policy, depth;
	uint32_t cap, runs;
	int64_t end, span, period;
	uint64_t seq;
};

static struct node_fields fields_of(const struct sched_node *node)
{
	struct node_fields f = { .policy = policy_of(node), .cap = cap_of(node) };

	if (!node->link.self)
		return f;
	f.flags = (node->link.flags & STORED) | WAITING | (node->link.place == PAUSED ? FROZEN : 0);
	f.depth = node->link.depth;
	f.end = node->link.end;
	f.span = node->span;
	f.seq = node->link.seq;
	if (node->link.place == TICKS) /* a count of passes means nothing to another loop */
		f.end = ticks_shift(f.end, -sched__nest_ticks(node->queue));
	if (is_periodic(node)) {
		f.period = node->period;
		f.runs = node->runs;
	}
	return f;
}

int sched_node_save(const struct sched_node *node, void *buf, size_t size)
{
	int err = node_error(node);
	struct node_fields f;
	uint8_t *at;

	if (err || (err = sched__record_begin(node_kind, buf, size, &at)))
		return err;
	f = fields_of(node);
	put(&at, f.flags, 1);
	put(&at, f.policy, 1);
	put(&at, f.depth, 1);
	put(&at, f.cap, 4);
	put(&at, f.runs, 4);
	put_time(&at, f.end);
	put_time(&at, f.span);
	put_time(&at, f.period);
	put(&at, f.seq, 8);
	return sched__record_end(node_kind, buf);
}

static struct node_fields take_fields(const uint8_t *at)
{
	struct node_fields f;

	f.flags = (unsigned)take(&at, 1);
	f.policy = (unsigned)take(&at, 1);
	f.depth = (unsigned)take(&at, 1);
	f.cap = (uint32_t)take(&at, 4);
	f.runs = (uint32_t)take(&at, 4);
	f.end = take_time(&at);
	f.span = take_time(&at);
	f.period = take_time(&at);
	f.seq = take(&at, 8);
	return f;
}

static bool is_possible(const struct node_fields *f)
{
	bool periodic = (f->flags & (REPEATS | BY_TICKS)) == REPEATS;
	int64_t least = f->flags & BY_TICKS ? 1 : 0;

	if (f->policy > SCHED_LATE_RESTART || !f->cap || f->depth > CHAIN_LIMIT)
		return false;
	if (periodic ? f->period <= 0 : f->period || f->runs || (f->flags & HAS_RUN))
		return false;
	if (!(f->flags & WAITING))
		return !f->flags && !f->depth && !f->end && !f->span && !f->seq;
	if (f->flags > (STORED | WAITING | FROZEN) || f->span < least || !is_sound_seq(f->seq))
		return false;
	if ((f->flags & (REPEATS | BY_TICKS)) == (REPEATS | BY_TICKS) &&
	    (f->span != 1 || f->end > 1))
		return false;
	if (f->flags & FROZEN)
		return f->end >= least;
	return f->end != SCHED_BAD_TIME && !(f->flags & OWN_PAUSE);
}

static void restore(struct sched_node *node, struct sched_queue *queue, const struct node_fields *f)
{
	struct sched_runner_ *runner = runner_of(queue);
	enum place place = f->flags & FROZEN ? PAUSED : f->flags & BY_TICKS ? TICKS : TIMED;

	enlist(node, queue);
	node->link.end = place == TICKS ? ticks_shift(f->end, sched__nest_ticks(queue)) : f->end;
	node->link.seq = f->seq;
	node->link.depth = (uint8_t)f->depth;
	node->span = f->span;
	node->period = f->period;
	node->runs = f->runs;
	if (runner->seq <= f->seq) /* whatever was loaded, a new arming must come after it */
		runner->seq = f->seq + 1;
	sched__put_in(node, place);
	sched__settle_pause(node);
	trace(runner, SCHED_EVENT_ARM, node);
}

/* A clock's queue is in a tick while either phase of its loop is. */
static bool is_ticking(const struct sched_queue *queue)
{
	const struct sched_runner_ *runner = runner_of(queue);

	return runner->busy || (queue->runner && runner[queue->phase == SCHED_FIXED ? -1 : 1].busy);
}

int sched_node_load(struct sched_node *node, struct sched_queue *queue, const void *buf,
		    size_t size)
{
	int err = buf ? node_error(node) : -EINVAL;
	struct node_fields f;
	const uint8_t *at;

	if (err)
		return err;
	if (queue && is_copied_queue(queue))
		return -EFAULT;
	if ((queue && is_ticking(queue)) || (node->link.self && is_ticking(node->queue)))
		return -EBUSY;
	err = sched__record_open(node_kind, buf, size, &at);
	if (err)
		return err;
	f = take_fields(at);
	if (!is_possible(&f))
		return -EDOM;
	if (f.flags && (!queue || !queue->ready || queue->phase != (f.flags & IN_FIXED)))
		return -EINVAL;
	sched_node_cancel(node);
	/* An idle node goes on telling of its last arming. */
	node->link.flags = (uint8_t)((f.flags ? f.flags & STORED : node->link.flags & IN_FIXED) |
				     f.policy << POLICY_SHIFT);
	node->cap = f.cap;
	if (f.flags)
		restore(node, queue, &f);
	return node_kind.size;
}

int sched_owner_save(const struct sched_owner *owner, void *buf, size_t size)
{
	int err = owner_error(owner);
	uint8_t *at;

	if (err || (err = sched__record_begin(owner_kind, buf, size, &at)))
		return err;
	put(&at, owner->pauses, 4);
	return sched__record_end(owner_kind, buf);
}

int sched_owner_load(struct sched_owner *owner, const void *buf, size_t size)
{
	int err = buf ? owner_error(owner) : -EINVAL;
	const uint8_t *at;

	if (err)
		return err;
	for (const struct sched_node *node = owner->first; node; node = node->owner_next)
		if (is_ticking(node->queue))
			return -EBUSY;
	err = sched__record_open(owner_kind, buf, size, &at);
	if (err)
		return err;
	if (owner->first)
		return -ENOTEMPTY;
	owner->pauses = (uint32_t)take(&at, 4);
	return owner_kind.size;
}

int sched_queue_save(const struct sched_queue *queue, void *buf, size_t size)
{
	uint8_t *at;
	int err = stands_alone(queue) ? sched__record_begin(queue_kind, buf, size, &at) : -EINVAL;

	if (err)
		return err;
	put_time(&at, queue->now);
	put_time(&at, queue->seen);
	put(&at, queue->as.own.seq, 8);
	put(&at, queue->as.own.budget, 8);
	return sched__record_end(queue_kind, buf);
}

int sched_queue_load(struct sched_queue *queue, const void *buf, size_t size)
{
	sched_time now, seen;
	const uint8_t *at;
	uint64_t seq;
	int err;

	if (!stands_alone(queue) || !buf)
		return -EINVAL;
	err = is_ticking(queue) ? -EBUSY : sched__record_open(queue_kind, buf, size, &at);
	if (err)
		return err;
	now = take_time(&at);
	seen = take_time(&at);
	seq = take(&at, 8);
	if (now == SCHED_BAD_TIME || seen < now || !is_sound_seq(seq))
		return -EDOM;
	if (queue->count)
		return -ENOTEMPTY;
	queue->now = now;
	queue->seen = seen;
	queue->as.own.seq = seq;
	queue->as.own.budget = take_size(&at);
	return queue_kind.size;
}
