/* A group of nodes, across any queues.  See sched_owner_init(3). */
#ifndef GAMESCHED_OWNER_H
#define GAMESCHED_OWNER_H

#include <gamesched/node.h>

SCHED_BEGIN_

/* Embed one in an actor, and cancel it before the actor is freed.  All fields are private. */
struct sched_owner {
	bool (*alive)(struct sched_owner *owner);
	struct sched_node *first; /* only pending nodes are listed */
	const char *name;
	uint32_t pauses;
	uint32_t pausing_nodes; /* those of sched_owner_pause_for() */
	uint32_t cancels;	/* by which a running script can tell that it was cancelled */
	uint32_t zero;		/* in place of padding */
	struct sched_bucket_ bucket;
};

/* clang-format off */
#define SCHED_OWNER_INIT(...) { (__VA_ARGS__), SCHED_NULL_, SCHED_NULL_, 0, 0, 0, 0, { 0, 0 } }
/* clang-format on */

SCHED_API_ void sched_owner_init(struct sched_owner *owner,
				 bool (*alive)(struct sched_owner *owner));
SCHED_API_ int sched_node_set_owner(struct sched_node *node, struct sched_owner *owner);
SCHED_API_ struct sched_owner *sched_node_owner(const struct sched_node *node);
SCHED_API_ int sched_owner_after(struct sched_owner *owner, struct sched_node *node,
				 struct sched_queue *queue, sched_time delay);
SCHED_API_ size_t sched_owner_cancel(struct sched_owner *owner);
SCHED_API_ size_t sched_owner_count(const struct sched_owner *owner);
SCHED_API_ int sched_owner_walk(struct sched_owner *owner, sched_visit_fn *visit, void *context);
SCHED_API_ int sched_owner_delay(struct sched_owner *owner, sched_time delay);

SCHED_API_ int sched_owner_pause(struct sched_owner *owner);
SCHED_API_ int sched_owner_pause_for(struct sched_owner *owner, struct sched_node *node,
				     struct sched_queue *queue, sched_time delay);
SCHED_API_ int sched_owner_resume(struct sched_owner *owner);
SCHED_API_ bool sched_owner_paused(const struct sched_owner *owner);

SCHED_API_ int sched_owner_move(struct sched_owner *to, struct sched_owner *from);

#ifdef SCHED_GNU_
static inline void sched_owner_leave_(struct sched_owner *owner)
{
	sched_owner_cancel(owner);
}

/* Declares a local owner whose nodes are cancelled when it goes out of scope. */
#define SCHED_SCOPED_OWNER(name, ...)                                                              \
	struct sched_owner name __attribute__((cleanup(sched_owner_leave_))) =                     \
		SCHED_OWNER_INIT(__VA_ARGS__)
#endif

SCHED_END_

#endif
