/* An object, seen through its list of parts. */
#ifndef SCHED_PARTS_H
#define SCHED_PARTS_H

#include "loop/loop.h"

#include <gamesched/object.h>

struct object {
	uintptr_t start;
	const struct sched_part *parts;
};

/* A part has one element, or as many as its array.  A save names one by this. */
struct label {
	uint32_t number, index;
};

#define FOR_EACH_ELEMENT(part, index, object)                                                      \
	for (const struct sched_part *part = (object).parts; part->kind; part++)                   \
		for (size_t index = 0; index < part->count; index++)

static inline void *element_of(struct object object, const struct sched_part *part, size_t index)
{
	return (void *)(object.start + part->offset + index * part->stride);
}

/* Or NULL. */
static inline const struct sched_part *part_numbered(struct object object, int kind,
						     uint32_t number)
{
	const struct sched_part *part = object.parts;

	while (part->kind && part->number != number)
		part++;
	return part->kind == kind ? part : NULL;
}

/* The error for a list that makes no sense, or an object with a part that no call may change. */
int sched__object_error(struct object object);

/* Returns whether something is an element of the object, and which. */
bool sched__label_of(struct object object, int kind, const void *thing, struct label *label);

/* The reverse, or NULL. */
void *sched__labelled(struct object object, int kind, struct label label);

#endif
