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

#endif
