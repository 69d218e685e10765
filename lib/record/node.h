/* What a record holds of a node, whether its own record or its object's. */
#ifndef SCHED_RECORD_NODE_H
#define SCHED_RECORD_NODE_H

#include "queue/wait.h"
#include "record/codec.h"

/* A record's flags are link.flags without the policy, and these. */
enum { WAITING = 32, FROZEN = 64, SET_ASIDE = 128 };

enum { STORED = IN_FIXED | BY_TICKS | REPEATS | OWN_PAUSE | HAS_RUN };

enum { NODE_FIELDS_SIZE = 45 }; /* in the newest version */

struct node_fields {
	unsigned flags, policy, depth;
	int priority;
	uint32_t cap, runs;
	int64_t end, span, period;
	uint64_t seq;
};

/* Whether f->end is a time on the node's queue, and not what is left of a wait. */
static inline bool has_end_time(const struct node_fields *f)
{
	return (f->flags & (WAITING | FROZEN | BY_TICKS)) == WAITING;
}

static inline bool has_period(unsigned flags)
{
	return (flags & (REPEATS | BY_TICKS)) == REPEATS;
}

static inline unsigned flags_of_place(enum place place)
{
	return WAITING | (place == PAUSED ? FROZEN : place == ASIDE ? SET_ASIDE : 0);
}

static HOT_INLINE struct node_fields fields_of(const struct sched_node *node)
{
	struct node_fields f = { .policy = policy_of(node),
				 .priority = priority_of(&node->link),
				 .cap = cap_of(node) };

	if (!node->link.address_tag)
		return f;
	f.flags = (node->link.flags & STORED) | flags_of_place(place_of(node));
	f.depth = depth_of(node);
	f.end = node->link.end;
	f.span = node->span;
	f.seq = seq_of(&node->link);
	if (place_of(node) == TICKS) /* a count of passes means nothing to another loop */
		f.end = time_until(sched__nest_ticks(node->queue), f.end);
	if (is_periodic(node)) {
		f.period = node->period;
		f.runs = node->runs;
	}
	return f;
}

static HOT_INLINE int take_priority(const uint8_t **at)
{
	return (int)(take(at, 1) ^ 0x80) - 0x80;
}

static HOT_INLINE void put_fields(uint8_t **at, const struct node_fields *f, int version)
{
	uint8_t *out = *at;

	put(&out, f->flags, 1);
	put(&out, f->policy, 1);
	put(&out, f->depth, 1);
	put(&out, f->cap, 4);
	put(&out, f->runs, 4);
	put_time(&out, f->end);
	put_time(&out, f->span);
	put_time(&out, f->period);
	put(&out, f->seq, 8);
	if (version > 1) {
		put(&out, (uint8_t)f->priority, 1);
		put(&out, f->depth >> 8, 1);
	}
	*at = out;
}

static HOT_INLINE void take_fields(const uint8_t **at, struct node_fields *f, int version)
{
	const uint8_t *in = *at;

	f->flags = (unsigned)take(&in, 1);
	f->policy = (unsigned)take(&in, 1);
	f->depth = (unsigned)take(&in, 1);
	f->cap = (uint32_t)take(&in, 4);
	f->runs = (uint32_t)take(&in, 4);
	f->end = take_time(&in);
	f->span = take_time(&in);
	f->period = take_time(&in);
	f->seq = take(&in, 8);
	f->priority = 0;
	if (version > 1) {
		f->priority = take_priority(&in);
		f->depth |= (unsigned)take(&in, 1) << 8;
	}
	*at = in;
}

/* Whether a node could have had them. */
static HOT_INLINE bool are_possible(const struct node_fields *f)
{
	int64_t least = f->flags & BY_TICKS ? 1 : 0;

	if (f->policy > SCHED_LATE_RESTART || !f->cap || f->depth > SCHED_CHAIN_MAX)
		return false;
	if (has_period(f->flags) ? f->period <= 0 : f->period || f->runs || (f->flags & HAS_RUN))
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

/* These decode a record of any version, or return the error. */
int sched__read_node(const void *buf, size_t size, struct node_fields *f);
int sched__read_owner(const void *buf, size_t size, uint32_t *pauses);

/* A load gives an idle node its settings, and then does one of the next two. */
static HOT_INLINE void restore_settings(struct sched_node *node, const struct node_fields *f)
{
	change_flags(node, POLICY, (int)(f->policy << POLICY_SHIFT));
	set_priority(&node->link, f->priority);
	node->cap = f->cap == SCHED_CATCH_UP_CAP ? 0 : f->cap;
}

/* It goes on telling the phase of its last arming. */
static HOT_INLINE void restore_idle(struct sched_node *node)
{
	change_flags(node, ~(POLICY | IN_FIXED), 0);
}

/* A node stays set aside only if the pass that cut it is still to be finished. */
static inline enum place place_for(const struct node_fields *f, const struct sched_runner_ *runner)
{
	if (f->flags & (FROZEN | BY_TICKS))
		return f->flags & FROZEN ? PAUSED : TICKS;
	return (f->flags & SET_ASIDE) && runner->state == BROKEN ? ASIDE : TIMED;
}

/* Leaves it loose on the queue. */
static HOT_INLINE void restore_wait(struct sched_node *node, struct sched_queue *queue,
				    const struct node_fields *f)
{
	struct sched_runner_ *runner = runner_of(queue);
	enum place place = place_for(f, runner);

	change_flags(node, ~POLICY, (int)(f->flags & STORED));
	enlist(node, queue, runner);
	set_place(node, place, f->depth);
	node->link.end = place == TICKS ? time_plus(sched__nest_ticks(queue), f->end) : f->end;
	set_seq(&node->link, f->seq);
	node->span = f->span;
	node->period = f->period;
	node->runs = f->runs;
}

/* Then puts it in. */
static HOT_INLINE void finish_node(struct sched_node *node)
{
	struct sched_runner_ *runner = runner_of(node->queue);

	/* A new arming must come after whatever was loaded. */
	if (runner->seq <= seq_of(&node->link))
		runner->seq = seq_of(&node->link) + 1;
	sched__put_in(node);
	if (likely(is_paused(node) == (place_of(node) == PAUSED)))
		return;
	if (place_of(node) == PAUSED)
		change_flags(node, 0, LOADED_WITHOUT_OWNER);
	sched__settle_pause(node, AT_SEEN);
}

/* A clock's queue is in a tick while either phase of its loop is. */
bool sched__is_ticking(const struct sched_queue *queue);

/* That is not so between two takes.  A load that is sure to succeed ends such a pass. */
void sched__end_taking_on(struct sched_queue *queue);

#endif
