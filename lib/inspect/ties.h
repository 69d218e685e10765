/*
 * The nodes of a verified record, each with the node that it ties with and was armed after.
 *
 * Nodes tie if they have the same phase and priority and fall due together, even on different
 * clocks.  Paused nodes tie with each other as if they were resumed now.  Nodes that a stopped
 * clock holds back tie only under that clock.
 */
#ifndef SCHED_TIES_H
#define SCHED_TIES_H

#include "record/body.h"

/* Ties are found within a run of so many nodes, a block at a time.  Idle nodes count. */
enum { TIE_RUN = 8192, TIE_BLOCK = 256 };

/* A node of a record.  A copy can go on from the same place. */
struct saved_node {
	struct section section;
	struct saved_run saved;
	struct context lanes[LANES];
	size_t count; /* of those read, this one included */

	struct label label;
	uint32_t pieces;
	struct node_state state; /* its end is what is left, unless it has FAR_END or HAS_PAST */
};

static inline const struct context *context_of(const struct saved_node *node)
{
	return &node->lanes[node->saved.run.ordinal % LANES];
}

/* Moves on from zeros, or from the last.  Returns false at the end. */
bool sched__next_saved_node(const struct body *body, struct saved_node *node);

/*
 * Nodes tie if all but their seq is equal.  The id and the object are those of the outermost clock
 * or queue that has a moment for it.  The kind is the type of that ref, the priority, the phase and
 * the way of waiting.
 */
enum { TURN_DUE, TURN_KIND, TURN_ID, TURN_OBJECT, TURN_SEQ };

struct turn {
	uint64_t key[TURN_SEQ + 1];
};

struct ties {
	const struct body *body;
	struct saved_node node; /* the one at hand */
	struct saved_node run;	/* just before the first of its run */
	struct tie {
		struct turn turn;
		uint64_t after_seq; /* 1 more than the seq of after, or 0 if there is none */
		struct label after;
	} block[TIE_BLOCK];
	uint8_t sorted[TIE_BLOCK]; /* the places in block of the nodes that can tie, by turn */
	size_t sorted_count;
};

void sched__ties_begin(struct ties *ties, const struct body *body);

/* Moves ties->node on, and sets *after, to NULL if there is none.  Returns false at the end. */
bool sched__ties_next(struct ties *ties, const struct label **after);

#endif
