/* Objects, seen through their lists of parts.  An array is one group, and an object an array. */
#ifndef SCHED_PARTS_H
#define SCHED_PARTS_H

#include "loop/loop.h"

#include <gamesched/world.h>

struct objects {
	const struct sched_group *groups;
	size_t count;
	bool is_indexed; /* the buckets in the scattered groups are filled in, until a load */
};

#define FOR_EACH_GROUP(group, objects)                                                             \
	for (const struct sched_group *group = (objects)->groups;                                  \
	     (size_t)(group - (objects)->groups) < (objects)->count; group++)

static inline struct sched_group array_as_group(const void *array, size_t count,
						const struct sched_part *parts)
{
	return (struct sched_group){ .parts = parts, .objects = writable(array), .count = count };
}

static HOT_INLINE uintptr_t object_at(const struct sched_group *group, size_t object)
{
	if (group->at)
		return (uintptr_t)group->at(group, object);
	return (uintptr_t)group->objects + object * group->parts->object_size;
}

/* A part has one element, or as many as its array. */
static inline void *element_of(uintptr_t start, const struct sched_part *part, size_t index)
{
	return (void *)(start + part->offset + index * part->stride);
}

static inline size_t end_of_part(const struct sched_part *part)
{
	return part->offset + part->count * part->stride;
}

static inline bool parts_clash(const struct sched_part *a, const struct sched_part *b)
{
	return a->number == b->number || (a->offset < end_of_part(b) && b->offset < end_of_part(a));
}

#define FOR_EACH_IN_LIST(part, index, parts)                                                       \
	for (const struct sched_part *part = (parts); part->kind; part++)                          \
		for (size_t index = 0; index < part->count; index++)

/* How many elements of a kind one object has. */
size_t sched__count_elements(const struct sched_part *parts, int kind);

/* The error for groups or lists that make no sense. */
int sched__groups_error(const struct objects *objects);

/* A clock that is detached, or still zero-filled, is in nobody's way. */
static inline int clock_part_error(const struct sched_clock *clock)
{
	if (!clock->loop)
		return 0;
	return is_nested(clock) ? clock_error(clock) : -EINVAL;
}

/*
 * A run is a row of elements at equal distances: those of one part of one object or, if objects
 * that lie side by side have just one of a kind, that one in each of them.
 */
struct run {
	uintptr_t element, start; /* start is that of its object */
	size_t left, stride, start_step;
	size_t object, object_step;
	size_t ordinal; /* of the part, among those of its kind */
	bool is_joined;
};

static HOT_INLINE void step_run(struct run *run)
{
	run->left--;
	run->element += run->stride;
	run->start += run->start_step;
	run->object += run->object_step;
}

/* Begins a run at a part of the object at run->start. */
static HOT_INLINE void begin_run_at(struct run *run, const struct sched_part *part, size_t objects)
{
	run->element = run->start + part->offset;
	run->left = run->is_joined ? objects : part->count;
	run->stride = run->is_joined ? part->object_size : part->stride;
	run->start_step = run->is_joined ? part->object_size : 0;
	run->object_step = run->is_joined;
}

struct live_run {
	struct run run;
	const struct sched_part *part;
};

static HOT_INLINE struct live_run before_runs(const struct sched_group *group, int kind)
{
	size_t elements = sched__count_elements(group->parts, kind);

	return (struct live_run){ .run = { .object = elements ? 0 : group->count,
					   .is_joined = elements == 1 && !group->at } };
}

static HOT_INLINE bool next_live_run(const struct sched_group *group, int kind, struct live_run *at)
{
	for (struct run *run = &at->run; run->object < group->count; run->object++) {
		run->ordinal = at->part ? run->ordinal + 1 : 0;
		if (!at->part)
			run->start = object_at(group, run->object);
		for (at->part = at->part ? at->part + 1 : group->parts; at->part->kind; at->part++)
			if (at->part->kind == kind && at->part->count) {
				begin_run_at(run, at->part, group->count);
				return true;
			}
		at->part = NULL;
	}
	return false;
}

#define FOR_EACH_RUN(at, group, kind)                                                              \
	for (struct live_run at = before_runs(group, kind); next_live_run(group, kind, &at);)

#define FOR_EACH_IN_RUN(element_, run)                                                             \
	for (; (run).left && ((element_) = (void *)(run).element, true); step_run(&(run)))

/* Every element of a kind, in all the groups. */
#define FOR_EACH_ELEMENT(element_, objects, kind)                                                  \
	FOR_EACH_GROUP(group_, objects)                                                            \
		FOR_EACH_RUN(at_, group_, kind)                                                    \
			FOR_EACH_IN_RUN(element_, at_.run)

/* The lane of a run: see fields.h.  In the first object, each begins as the last one ended. */
#define LANE_OF(lanes, run)                                                                        \
	((run).ordinal && !(run).object                                                            \
		 ? ((lanes)[(run).ordinal % LANES] = (lanes)[((run).ordinal - 1) % LANES],         \
		    &(lanes)[(run).ordinal % LANES])                                               \
		 : &(lanes)[(run).ordinal % LANES])

/* How a record names an element. */
struct label {
	uint32_t group, object, number, index;
};

/* These give NULL if there is none. */
const struct sched_group *sched__group_numbered(const struct objects *objects, uint32_t number);

static inline const struct sched_part *part_numbered(const struct sched_part *part, int kind,
						     uint32_t number)
{
	while (part->kind && part->number != number)
		part++;
	return part->kind == kind ? part : NULL;
}

void *sched__labelled(const struct objects *objects, int kind, struct label label);

/* Returns whether something is an element of the object at start, and sets its number and index. */
bool sched__label_within(uintptr_t start, const struct sched_part *parts, int kind,
			 const void *thing, struct label *label);

/* The same for any object.  The thing is not read, so it may be gone. */
bool sched__label_of(struct objects *objects, int kind, const void *thing, struct label *label);

#endif
