/* Giving nodes the states of their entries. */
#ifndef SCHED_RECORD_NODES_H
#define SCHED_RECORD_NODES_H

#include "record/plan.h"

struct loading {
	struct plan *plan;
	uint64_t jump;		       /* of a world's standalone queue, to meet its source */
	struct sched_link_ *newcomers; /* the nodes that come from another game */
	bool needs_settling, begins_stun, is_traced;
};

/* Those of a section.  It leaves the proxies of the objects' clocks for the caller to refresh. */
void sched__load_nodes(struct loading *loading, const struct section *section,
		       const struct sched_group *group, const uint8_t *first);

/* An idle node, from the record of a single one.  queue is NULL unless it is to wait. */
void sched__load_single_node(struct sched_node *node, struct sched_queue *queue,
			     const struct single *saved);

/*
 * Pauses or resumes a node to match what is around it.  One that is paused only because its owner
 * has yet to be loaded must keep its lateness.
 */
void sched__settle_loaded(struct sched_node *node);

/* The same for all of an owner's.  Where that changes one, it ends an open take. */
void sched__settle_owned(const struct sched_owner *owner);

#endif
