/* What loading an object would do, worked out before anything is changed. */
#ifndef SCHED_PLAN_H
#define SCHED_PLAN_H

#include "record/body.h"

struct plan {
	struct object object;
	struct body body;
	struct sched_loop *loop;
	struct sched_directory *directory;
	int err; /* the first that was met */
};

struct node_plan {
	struct sched_queue *queue; /* NULL for an idle node */
	struct sched_clock *clock; /* NULL for a standalone queue too */
	struct sched_owner *owner;
	struct node_fields fields; /* with what is left, in place of an end time */
	uint64_t counter;	   /* its runner's seq at the save */
};

/* An entry of the record, and the element that it belongs in: NULL if that is gone. */
struct entry {
	struct row row;
	size_t index;
	const uint8_t *bytes;
	void *element;
};

static inline struct entry entry_before_first(const struct plan *plan)
{
	return (struct entry){ .row = row_before_first(&plan->body) };
}

/* Moves to the next entry of a kind.  Returns false after the last. */
bool sched__plan_next(const struct plan *plan, int kind, struct entry *entry);

#define FOR_EACH_ENTRY(entry, plan, kind)                                                          \
	for (struct entry entry = entry_before_first(plan); sched__plan_next(plan, kind, &entry);)

/* The parent that a clock's entry asks for.  NULL for a detached clock. */
struct sched_clock *sched__plan_parent(struct plan *plan, const uint8_t *entry);

struct node_plan sched__plan_node(struct plan *plan, const struct entry *entry);

/* The error that loading would meet.  After 0, the calls above meet none. */
int sched__plan_check(struct plan *plan);

#endif
