/* What a record holds of a node, whether its own record or its object's. */
#ifndef SCHED_RECORD_NODE_H
#define SCHED_RECORD_NODE_H

#include "queue/wait.h"
#include "record/codec.h"

/* A record's flags are link.flags without the policy, and these. */
enum { WAITING = 32, FROZEN = 64, SET_ASIDE = 128 };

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

struct node_fields sched__fields_of(const struct sched_node *node);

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
		f->priority = (int)(take(&in, 1) ^ 0x80) - 0x80;
		f->depth |= (unsigned)take(&in, 1) << 8;
	}
	*at = in;
}

/* Whether a node could have had them. */
bool sched__are_possible(const struct node_fields *f);

/* Gives an idle node its fields.  If they are of a pending one, it is left loose on the queue. */
void sched__restore_node(struct sched_node *node, struct sched_queue *queue,
			 const struct node_fields *f);

/* Then puts it in. */
void sched__finish_node(struct sched_node *node);

/* A clock's queue is in a tick while either phase of its loop is. */
bool sched__is_ticking(const struct sched_queue *queue);

#endif
