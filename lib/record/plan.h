/* What loading a sound record would do, worked out before anything is changed. */
#ifndef SCHED_PLAN_H
#define SCHED_PLAN_H

#include "record/body.h"

struct plan {
	struct objects objects;
	struct census census;
	struct body body;
	struct sched_loop *loop;
	struct sched_directory *directory;
	unsigned flags;
	bool occupied;			 /* some part is pending or attached now */
	bool met_open_pass, ends_passes; /* a second check ends those that the first has met */
	int err;			 /* the first that was met */
};

/* The part that a reader's row belongs in, or NULL if the list no longer has it. */
static HOT_INLINE const struct sched_part *part_of_row(const struct plan *plan,
						       const struct reader *reader)
{
	const struct sched_part *parts = plan->objects.parts;
	size_t row = (size_t)(reader->next_row - plan->body.table) / ROW_SIZE - 1;

	/* Unless the game was patched, it is in the same place. */
	if (likely(row < plan->census.parts && parts[row].number == reader->row.number &&
		   parts[row].kind == reader->row.kind))
		return &parts[row];
	return part_numbered(parts, reader->row.kind, reader->row.number);
}

/* The elements that a row's entries belong in. */
struct targets {
	uintptr_t first;
	size_t count, stride;
};

static HOT_INLINE struct targets targets_of_row(struct plan *plan, struct reader *reader)
{
	const struct sched_part *part = part_of_row(plan, reader);
	struct objects *objects = &plan->objects;
	uintptr_t first;

	if (unlikely(!part || !part->count))
		return (struct targets){ 0 };
	first = object_at(objects, reader->object) + part->offset;
	if (join_rows(&plan->body, reader, end_of_page(objects) - reader->object))
		return (struct targets){ first, reader->row.count, part->object_size };
	return (struct targets){ first, part->count, part->stride };
}

static HOT_INLINE void *target_at(struct targets targets, size_t index)
{
	return likely(index < targets.count) ? (void *)(targets.first + index * targets.stride)
					     : NULL;
}

/* Visits each entry of a kind, with the element that it belongs in: NULL if that is gone. */
#define FOR_EACH_TARGET(element, reader, plan, kind)                                               \
	for (struct targets targets_; next_row(&(plan)->body, kind, &(reader)) &&                  \
				      (targets_ = targets_of_row(plan, &(reader)), true);)         \
		for ((reader).index = 0; (reader).index < (reader).row.count &&                    \
					 ((element) = target_at(targets_, (reader).index), true);  \
		     (reader).index++)

/* The parent that a clock's entry asks for.  NULL for a detached clock. */
struct sched_clock *sched__plan_parent(struct plan *plan, struct ref ref, size_t object);

/* What the refs of a node's entry led to.  They are looked up again only when they change. */
struct found {
	struct sched_queue *queue; /* standalone, or a clock's Update queue */
	struct sched_clock *clock;
	struct sched_owner *owner;
	size_t queue_for, owner_for; /* the object that it is valid for, or one of these: */
};

#define FOR_NO_OBJECT	 (SIZE_MAX - 1)
#define FOR_EVERY_OBJECT SIZE_MAX

static inline struct found nothing_found(void)
{
	return (struct found){ .queue_for = FOR_NO_OBJECT, .owner_for = FOR_EVERY_OBJECT };
}

/* Must see every entry, also those of nodes that are gone. */
static HOT_INLINE void forget_changed(struct found *found, const struct node_entry *entry)
{
	if (unlikely(entry->pieces & NEW_QUEUE))
		found->queue_for = FOR_NO_OBJECT;
	if (unlikely(entry->pieces & NEW_OWNER))
		found->owner_for = FOR_NO_OBJECT;
}

static HOT_INLINE bool is_valid_for(size_t found_for, size_t object)
{
	return found_for == FOR_EVERY_OBJECT || found_for == object;
}

void sched__plan_queue(struct plan *plan, struct ref ref, size_t object, struct found *found);
void sched__plan_owner(struct plan *plan, struct ref ref, size_t object, struct found *found);

/* The owner of a node that was saved with none, or with one that is gone. */
struct sched_owner *sched__plan_new_owner(struct plan *plan, const struct sched_node *node);

/* The error that loading would meet.  After 0, the calls above meet none. */
int sched__plan_check(struct plan *plan);

#endif
