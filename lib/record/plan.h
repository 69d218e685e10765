/* What loading an object would do, worked out before anything is changed. */
#ifndef SCHED_PLAN_H
#define SCHED_PLAN_H

#include "record/body.h"

/* The last ref of a kind that was looked up.  An object's nodes mostly hang on the same things. */
struct memo {
	struct ref ref;
	void *thing;
};

struct plan {
	struct object object;
	struct body body;
	struct sched_loop *loop;
	struct sched_directory *directory;
	struct memo clock, owner;
	bool occupied; /* some part is pending or attached now */
	int err;       /* the first that was met */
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
	const struct sched_part *part; /* of the row, or NULL */
	size_t index;
	const uint8_t *bytes;
	void *element;
};

/* Moves to the next entry of one of some kinds, given as bits.  Returns false after the last. */
static HOT_INLINE bool next_entry(const struct plan *plan, unsigned kinds, struct entry *entry)
{
	struct row *row = &entry->row;
	const struct sched_part *part;

	if (++entry->index >= row->count) {
		do
			if (!next_row(&plan->body, row))
				return false;
		while (!(kinds >> row->kind & 1) || !row->count);
		entry->part = part_numbered(plan->object, row->kind, row->number);
		entry->index = 0;
	}
	part = entry->part;
	entry->bytes = row->entries + entry->index * entry_size(row->kind);
	entry->element = part && entry->index < part->count
				 ? element_of(plan->object, part, entry->index)
				 : NULL;
	return true;
}

enum {
	NODES = 1 << SCHED_KIND_NODE,
	OWNERS = 1 << SCHED_KIND_OWNER,
	CLOCKS = 1 << SCHED_KIND_CLOCK
};

#define FOR_EACH_ENTRY(each, plan, kinds)                                                          \
	for (struct entry each = { .row = row_before_first(&(plan)->body) };                       \
	     next_entry(plan, kinds, &each);)

/* The parent that a clock's entry asks for.  NULL for a detached clock. */
struct sched_clock *sched__plan_parent(struct plan *plan, const uint8_t *entry);

void sched__plan_node(struct plan *plan, const struct entry *entry, struct node_plan *node);

/* The error that loading would meet.  After 0, the calls above meet none. */
int sched__plan_check(struct plan *plan);

#endif
