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
void sched__put_fields(uint8_t **at, const struct node_fields *f, int version);

/* Returns whether a node could have had them. */
bool sched__take_fields(const uint8_t **at, struct node_fields *f, int version);

/* Gives an idle node its fields.  If they are of a pending one, it is left loose on the queue. */
void sched__restore_node(struct sched_node *node, struct sched_queue *queue,
			 const struct node_fields *f);

/* Then puts it in. */
void sched__finish_node(struct sched_node *node);

/* A clock's queue is in a tick while either phase of its loop is. */
bool sched__is_ticking(const struct sched_queue *queue);

#endif
