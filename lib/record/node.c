/* The records of nodes and owners. */
#include "record/node.h"

#include "loop/loop.h"

static const struct kind node_kind = { 'N', { 53, 55 } };
static const struct kind owner_kind = { 'O', { 14, 0 } };

enum { STORED = IN_FIXED | BY_TICKS | REPEATS | OWN_PAUSE | HAS_RUN };

/* Version 1 has no room for more. */
enum { DEEPEST_IN_VERSION_1 = 100 };

_Static_assert(IN_FIXED == 1 && BY_TICKS == 2 && REPEATS == 4 && OWN_PAUSE == 8 && HAS_RUN == 16,
	       "the flags are part of the format");

struct node_fields sched__fields_of(const struct sched_node *node)
{
	struct node_fields f = { .policy = policy_of(node),
				 .priority = node->link.priority,
				 .cap = cap_of(node) };

	if (!node->link.self)
		return f;
	f.flags = (node->link.flags & STORED) | WAITING;
	f.flags |= place_of(node) == PAUSED ? FROZEN : place_of(node) == HELD ? SET_ASIDE : 0;
	f.depth = depth_of(node);
	f.end = node->link.end;
	f.span = node->span;
	f.seq = node->link.seq;
	if (place_of(node) == TICKS) /* a count of passes means nothing to another loop */
		f.end = time_until(sched__nest_ticks(node->queue), f.end);
	if (is_periodic(node)) {
		f.period = node->period;
		f.runs = node->runs;
	}
	return f;
}

static int version_for(const struct node_fields *f)
{
	return f->priority || f->depth > DEEPEST_IN_VERSION_1 || (f->flags & SET_ASIDE) ? 2 : 1;
}

bool sched__are_possible(const struct node_fields *f)
{
	bool periodic = (f->flags & (REPEATS | BY_TICKS)) == REPEATS;
	int64_t least = f->flags & BY_TICKS ? 1 : 0;

	if (f->policy > SCHED_LATE_RESTART || !f->cap || f->depth > SCHED_CHAIN_MAX)
		return false;
	if (periodic ? f->period <= 0 : f->period || f->runs || (f->flags & HAS_RUN))
		return false;
	if (!(f->flags & WAITING))
		return !f->flags && !f->depth && !f->end && !f->span && !f->seq;
	if (f->span < least || !is_sound_seq(f->seq))
		return false;
	if ((f->flags & SET_ASIDE) && (!has_end_time(f) || f->depth))
		return false;
	if ((f->flags & (REPEATS | BY_TICKS)) == (REPEATS | BY_TICKS) &&
	    (f->span != 1 || f->end > 1))
		return false;
	if (f->flags & FROZEN)
		return f->end >= least;
	return f->end != SCHED_BAD_TIME && !(f->flags & OWN_PAUSE);
}

/* A node stays set aside only if the pass that cut it is still to be finished. */
static enum place place_for(const struct node_fields *f, const struct sched_runner_ *runner)
{
	if (f->flags & (FROZEN | BY_TICKS))
		return f->flags & FROZEN ? PAUSED : TICKS;
	return (f->flags & SET_ASIDE) && runner->state == BROKEN ? HELD : TIMED;
}

void sched__restore_node(struct sched_node *node, struct sched_queue *queue,
			 const struct node_fields *f)
{
	/* An idle node goes on telling of its last arming. */
	change_flags(node, f->flags ? ~0 : ~IN_FIXED,
		     (int)((f->flags & STORED) | f->policy << POLICY_SHIFT));
	node->link.priority = (int8_t)f->priority;
	node->cap = f->cap;
	if (!f->flags)
		return;
	enlist(node, queue, runner_of(queue));
	set_spot(node, place_for(f, runner_of(queue)), f->depth);
	node->link.end =
		place_of(node) == TICKS ? time_plus(sched__nest_ticks(queue), f->end) : f->end;
	node->link.seq = f->seq;
	node->span = f->span;
	node->period = f->period;
	node->runs = f->runs;
}

void sched__finish_node(struct sched_node *node)
{
	struct sched_runner_ *runner = runner_of(node->queue);

	if (runner->seq <= node->link.seq) /* a new arming must come after whatever was loaded */
		runner->seq = node->link.seq + 1;
	sched__put_in(node);
	if (wants_pause(node) == (place_of(node) == PAUSED))
		return;
	if (place_of(node) == PAUSED)
		change_flags(node, 0, THAWED);
	sched__settle_pause(node, AT_SEEN);
}

bool sched__is_ticking(const struct sched_queue *queue)
{
	return queue->runner ? loop_is_busy(clock_of(queue)->loop) : is_busy(&queue->as.own);
}

int sched_node_save(const struct sched_node *node, void *buf, size_t size)
{
	int err = node_error(node);
	struct node_fields f;
	uint8_t *at;

	if (err)
		return err;
	f = sched__fields_of(node);
	err = sched__record_begin(node_kind, version_for(&f), buf, size, &at);
	if (err)
		return err;
	put_fields(&at, &f, version_for(&f));
	return sched__record_end(buf);
}

int sched_node_load(struct sched_node *node, struct sched_queue *queue, const void *buf,
		    size_t size)
{
	int version, err = buf ? node_error(node) : -EINVAL;
	struct node_fields f;
	const uint8_t *at;

	if (err)
		return err;
	if (queue && is_copied_queue(queue))
		return -EFAULT;
	if ((queue && sched__is_ticking(queue)) ||
	    (node->link.self && sched__is_ticking(node->queue)))
		return -EBUSY;
	version = sched__record_open(node_kind, buf, size, &at);
	if (version < 0)
		return version;
	take_fields(&at, &f, version);
	if (!sched__are_possible(&f) || version_for(&f) > version)
		return -EDOM;
	if (f.flags && (queue_error(queue) || queue->phase != (f.flags & IN_FIXED)))
		return -EINVAL;
	sched_node_cancel(node);
	sched__restore_node(node, queue, &f);
	if (f.flags) {
		sched__finish_node(node);
		trace_arming(node);
	}
	return record_size(buf);
}

int sched_owner_save(const struct sched_owner *owner, void *buf, size_t size)
{
	int err = owner_error(owner);
	uint8_t *at;

	if (err || (err = sched__record_begin(owner_kind, 1, buf, size, &at)))
		return err;
	put(&at, owner->pauses, 4);
	return sched__record_end(buf);
}

int sched_owner_load(struct sched_owner *owner, const void *buf, size_t size)
{
	int err = buf ? owner_error(owner) : -EINVAL;
	const uint8_t *at;

	if (err)
		return err;
	for (const struct sched_node *node = owner->first; node; node = node->owner_next)
		if (sched__is_ticking(node->queue))
			return -EBUSY;
	err = sched__record_open(owner_kind, buf, size, &at);
	if (err < 0)
		return err;
	if (owner->first)
		return -ENOTEMPTY;
	owner->pauses = (uint32_t)take(&at, 4);
	return record_size(buf);
}
