/*
 * What a load would do, worked out before anything is changed.  plan.c judges the record and finds
 * what it refers to, and present.c looks at what the objects hold now.
 */
#ifndef SCHED_PLAN_H
#define SCHED_PLAN_H

#include "record/scan.h"
#include "record/time.h"

/* With no objects, a plan judges the record alone. */
struct plan {
	struct objects objects;
	struct body body;
	const struct sched_world *world; /* or NULL */
	struct sched_loop *loop;
	struct sched_queue *queue; /* a world's, or the first standalone one that an array is on */
	struct sched_directory *directory;
	unsigned flags;

	struct time_state time; /* a world's */
	bool lacks_parts;	/* the objects have some that the record has not */
	unsigned parent_types;	/* a bit for each type of ref that a clock of the record hangs on */
	const struct sched_queue *last_read; /* see meet_source() */
	bool is_fresh; /* the game's timers have been ended, and no frame has come since */
	bool forgets;  /* the game's timers are all in the objects, and can go at one stroke */
	int err;       /* the first that was met */
};

static inline void *plan_fails(struct plan *plan, int err)
{
	if (!plan->err)
		plan->err = err;
	return NULL;
}

/* A second reading would break ties, so none is taken of the plan's loop, or of the last source. */
static inline void meet_source(struct plan *plan, const struct sched_queue *queue)
{
	if (is_in_loop(queue))
		queue = &clock_of(queue)->loop->game.update;
	if (!runner_of(queue)->source || queue == plan->last_read ||
	    (plan->loop && queue == &plan->loop->game.update))
		return;
	plan->last_read = queue;
	read_source_for_load(queue);
}

/* A clock's queue is in a callback while either phase of its loop is. */
static inline bool is_in_callback(const struct sched_queue *queue)
{
	return is_in_loop(queue) ? loop_is_calling_back(clock_of(queue)->loop)
				 : is_calling_back(&queue->as.own);
}

/*
 * "Stale" bytes are those that the program has copied back: see present.h.  These know the ones
 * from another address, or from before their root was last emptied.  The node must have a tag.
 */
static inline bool is_stale_node(const struct sched_node *node)
{
	return is_copy(node) || queue_error(node->queue) ||
	       seq_of(&node->link) - root_of(node->queue)->oldest >=
		       armings_of(root_of(node->queue));
}

static inline bool is_stale_clock(const struct plan *plan, const struct sched_clock *clock)
{
	return is_nested(clock) &&
	       (is_copied_queue(&clock->update) ||
		(clock->loop == plan->loop &&
		 clock->update.attached_at != root_of(&clock->update)->oldest + 1));
}

static inline bool is_stale_owner(const struct sched_owner *owner)
{
	if (!owner->first)
		return owner->pausing_nodes;
	return !is_pending(owner->first) || is_stale_node(owner->first) || owner_error(owner);
}

/* Its nodes are live, and another owner's. */
static inline bool is_copied_owner(const struct sched_owner *owner)
{
	return is_pending(owner->first) && !is_stale_node(owner->first) && owner_error(owner);
}

/* Opens the record, and judges all of it but the entries. */
int sched__plan_open(struct plan *plan, const void *buf, size_t size, bool is_world);

/* Judges the entries.  After 0, the calls below meet no error. */
int sched__plan_check(struct plan *plan);

/* What a ref leads to, in an entry of that object.  A clock that is gone gives way to its parent.
 */
struct sched_clock *sched__plan_clock(struct plan *plan, struct ref ref, struct label object);
struct sched_owner *sched__plan_owner(struct plan *plan, struct ref ref, struct label object);
/* A standalone queue, or a clock's Update queue. */
struct sched_queue *sched__plan_queue(struct plan *plan, struct ref ref, struct label object);

static inline bool is_dropped(const struct plan *plan, struct ref on, struct label object)
{
	return on.type == REF_PART &&
	       !sched__labelled(&plan->objects, SCHED_KIND_CLOCK, label_in(on, object));
}

/* Whether the load gives something a state, and if so from which entry. */
bool sched__is_loaded(struct plan *plan, int kind, const void *thing, struct label *label);

static inline bool sets_callbacks(const struct plan *plan)
{
	return plan->world && !(plan->flags & SCHED_OWN_CALLBACKS_);
}

/* A context's callback in a world, or NULL if its number is gone. */
const struct sched_callback *sched__plan_callback(const struct plan *plan, uint64_t callback);

/* What was found for a ref serves one object, or these. */
#define FOR_NO_OBJECT	 ((size_t)0)
#define FOR_EVERY_OBJECT SIZE_MAX

static HOT_INLINE bool serves(size_t found_for, size_t object)
{
	return likely(found_for == FOR_EVERY_OBJECT) || found_for == object + 1;
}

#endif
