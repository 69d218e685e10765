/*
 * The nodes that are due, but must wait for the next pass.  A runner keeps them in one tree, where
 * those of each queue lie together.  So a queue finds its own, and the end of a pass all of them.
 */
#ifndef SCHED_ASIDE_H
#define SCHED_ASIDE_H

#include "queue/nest.h"

bool sched__aside_before(const struct sched_link_ *a, const struct sched_link_ *b);
void sched__aside_add(struct sched_node *node);

/* Those of a queue, in order.  Both give NULL at the end. */
struct sched_node *sched__aside_first(const struct sched_queue *queue);
struct sched_node *sched__aside_next(const struct sched_node *node);

#endif
