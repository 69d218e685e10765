/* The records of a loop or a queue.  See sched_loop_save(3) and gamesched-records(5). */
#ifndef GAMESCHED_RECORD_H
#define GAMESCHED_RECORD_H

#include <gamesched/loop.h>
#include <gamesched/owner.h>

SCHED_BEGIN_

#define SCHED_RECORD_MAX 255

SCHED_API_ int sched_queue_save(const struct sched_queue *queue, void *buf, size_t size);
SCHED_API_ int sched_queue_load(struct sched_queue *queue, const void *buf, size_t size);
SCHED_API_ int sched_loop_save(const struct sched_loop *loop, void *buf, size_t size);
SCHED_API_ int sched_loop_load(struct sched_loop *loop, const void *buf, size_t size);
SCHED_API_ int sched_loop_load_game(struct sched_loop *loop, const void *buf, size_t size);

SCHED_API_ long sched_record_check(const void *buf, size_t size);

/* For the records of single parts, which only releases before 2.0 wrote.  See sched_node_load(3).
 */
SCHED_API_ int sched_node_load(struct sched_node *node, struct sched_queue *queue, const void *buf,
			       size_t size);
SCHED_API_ int sched_owner_load(struct sched_owner *owner, const void *buf, size_t size);
SCHED_API_ int sched_clock_load(struct sched_clock *clock, const void *buf, size_t size);

SCHED_END_

#endif
