/*
 * The record of a world or an array: an ordinary record as its head, and then a body of any length.
 * The body has a world's time, and a section for each group.  A section is a table of parts, and
 * then the entries of the clocks, the owners and the nodes.
 */
#ifndef SCHED_BODY_H
#define SCHED_BODY_H

#include "record/old.h"
#include "record/parts.h"

enum { HEAD_SIZE = 22, SECTION_HEAD_SIZE = 16, ROW_SIZE = 9, OFFSET_SIZE = 4 };

/* Tables are searched row by row, so a record may not have many more rows than the program. */
enum { SPARE_ROWS = 1024 };

struct row {
	uint32_t number, count;
	int kind;
};

static HOT_INLINE struct row take_row(const uint8_t **at)
{
	struct row row;

	row.number = (uint32_t)take(at, 4);
	row.kind = (int)take(at, 1);
	row.count = (uint32_t)take(at, 4);
	return row;
}

struct body {
	int version;
	bool is_world;
	bool has_queue; /* it is a world with a standalone queue */
	size_t record_size;
	const uint8_t *first, *end; /* of the sections */
};

/* Writes the head of a record of that size, whose body is in place. */
void sched__body_seal(void *buf, size_t size, bool is_world);

/* Verifies the head and the sum.  first is then the start of the body, time included. */
int sched__body_open(struct body *body, const void *buf, size_t size, bool is_world);

/* Verifies the tables.  The entries have yet to be judged: see plan.h. */
int sched__sections_error(const struct body *body, size_t most_rows);

/* Moves on from zeros, or from the last.  Returns false at the end. */
bool sched__next_section(const struct body *body, struct section *section);

#define FOR_EACH_SECTION(section, body)                                                            \
	for (struct section section = { 0 }; sched__next_section(body, &section);)

bool sched__body_has(const struct body *body, int kind, struct label label);

/* The part that a ref means, in an entry of that object. */
static inline struct label label_in(struct ref ref, struct label object)
{
	bool is_own = ref.object == SAME_OBJECT;

	return (struct label){ is_own ? object.group : (uint32_t)ref.group,
			       is_own ? object.object : (uint32_t)ref.object - 1,
			       (uint32_t)ref.number, (uint32_t)ref.index };
}

/* A run of entries, with the elements that they belong in.  Whoever wants one takes it from at. */
struct saved_run {
	struct run run;
	const uint8_t *at, *next_row;
	struct row row;
	const struct sched_part *part; /* the last that a row of this object led to */
	size_t gone;		       /* so many at its end have no element */
};

/* group is NULL if the program has none for the section. */
static HOT_INLINE struct saved_run before_saved_runs(const struct section *section,
						     const struct sched_group *group, int kind,
						     const uint8_t *at)
{
	return (struct saved_run){
		.run = { .object = section->elements[kind] ? 0 : section->objects,
			 .is_joined = section->elements[kind] == 1 && !(group && group->at) },
		.at = at
	};
}

static HOT_INLINE void aim_run(const struct section *section, const struct sched_group *group,
			       struct saved_run *saved)
{
	static const struct sched_part none;
	const struct sched_part *part = NULL;
	size_t present = 0;

	/* Most lists have the order of the rows, and then no search goes over a part twice. */
	if (group && ((part = part_numbered(saved->part, saved->row.kind, saved->row.number)) ||
		      (part = part_numbered(group->parts, saved->row.kind, saved->row.number))))
		present = (saved->part = part)->count;
	begin_run_at(&saved->run, part ? part : &none, section->objects);
	if (!saved->run.is_joined)
		saved->run.left = saved->row.count;
	saved->gone = !present			   ? saved->run.left
		      : present < saved->row.count ? saved->row.count - present
						   : 0;
}

static HOT_INLINE bool next_saved_run(const struct section *section,
				      const struct sched_group *group, int kind,
				      struct saved_run *saved)
{
	for (struct run *run = &saved->run; run->object < section->objects; run->object++) {
		run->ordinal = saved->next_row && section->version > 3 ? run->ordinal + 1 : 0;
		if (!saved->next_row) {
			run->start = group ? object_at(group, run->object) : 0;
			saved->next_row = section->table;
			saved->part = group ? group->parts : NULL;
		}
		while (saved->next_row < section->table_end) {
			saved->row = take_row(&saved->next_row);
			if (saved->row.kind == kind && saved->row.count) {
				aim_run(section, group, saved);
				return true;
			}
			if (unlikely(section->version == 2))
				saved->at += saved->row.count * fixed_entry_size(saved->row.kind);
		}
		saved->next_row = NULL;
	}
	return false;
}

static HOT_INLINE void *target_of(const struct saved_run *saved)
{
	return likely(saved->run.left > saved->gone) ? (void *)saved->run.element : NULL;
}

static inline struct label label_of_saved(const struct section *section,
					  const struct saved_run *saved)
{
	size_t index = saved->run.is_joined ? 0 : saved->row.count - saved->run.left;

	return (struct label){ section->number, (uint32_t)saved->run.object, saved->row.number,
			       (uint32_t)index };
}

#define FOR_EACH_SAVED_RUN(saved, section, group, kind)                                            \
	while (next_saved_run(section, group, kind, &(saved)))

/* Each entry of a kind.  target_of() gives its element, or NULL if that is gone. */
#define FOR_EACH_SAVED(saved, section, group, kind)                                                \
	FOR_EACH_SAVED_RUN(saved, section, group, kind)                                            \
		for (; (saved).run.left; step_run(&(saved).run))

/* Where the next kind of entry starts, after a run over one kind. */
static inline const uint8_t *next_kind(const struct section *section, const struct saved_run *saved)
{
	return section->version == 2 ? section->clocks : saved->at;
}

/*
 * These decode an entry of any version, and move past it.  They return its pieces, or UNSOUND if it
 * is cut short or its pieces do not fit together.  A node's entry may change its context.
 */

uint32_t sched__read_clock(const struct section *section, const uint8_t **at,
			   struct clock_state *state);
uint32_t sched__read_owner(const struct section *section, const uint8_t **at,
			   struct owner_state *state);
uint32_t sched__read_node(const struct section *section, const uint8_t **at,
			  struct context *context, struct node_state *state);

/*
 * Most nodes are plain, as in scan.h.  This moves past the entry of one, and gives it to a macro
 * with its pieces as a constant.  For any other it does what it is told.
 */
#define TAKE_PLAIN_NODE(section, at, USE, otherwise)                                               \
	switch (likely((section)->version > 3 && (section)->end - (at) > LONGEST_PLAIN) ? *(at)    \
											: MORE) {  \
		PLAIN_CASE(at, USE, 0)                                                             \
		PLAIN_CASE(at, USE, WAITING)                                                       \
		PLAIN_CASE(at, USE, WAITING | HAS_PERIOD)                                          \
		PLAIN_CASE(at, USE, HAS_PAST)                                                      \
	default:                                                                                   \
		(otherwise);                                                                       \
	}
#define LONGEST_PLAIN ((ptrdiff_t)size_of_node_state(PLAIN_PIECES))
#define PLAIN_CASE(at, USE, pieces)                                                                \
	case pieces: {                                                                             \
		struct node_state state_ = { 0 };                                                  \
                                                                                                   \
		(at)++;                                                                            \
		take_node_state(&(at), pieces, &state_);                                           \
		USE(pieces, &state_);                                                              \
		break;                                                                             \
	}

/* sched__read_clock(), with the usual entries inline. */
static HOT_INLINE uint32_t read_clock(const struct section *section, const uint8_t **at,
				      struct clock_state *state)
{
	enum { USUAL = IS_SET_UP | IS_PAUSED | HAS_HOLDS | TWO_RATES };
	const uint8_t *from = *at;
	struct clock_state other;
	uint32_t pieces;

	if (likely(section->version > 3 &&
		   section->end - from > (ptrdiff_t)size_of_clock_state(USUAL) &&
		   (*from & (IS_SET_UP | ~USUAL)) == IS_SET_UP)) {
		pieces = (*(*at)++ & USUAL) | IS_SET_UP;
		*state = (struct clock_state){ 0 };
		take_clock_state(at, pieces, state);
		return pieces;
	}
	pieces = sched__read_clock(section, &from, &other);
	*at = from;
	*state = other;
	return pieces;
}

/* Whether a clock is attached, by its place among those of a section of the newest version. */
static HOT_INLINE bool is_saved_attached(const struct section *section, size_t place)
{
	const uint8_t *at = section->offsets + place * OFFSET_SIZE;

	at = section->clocks + take(&at, OFFSET_SIZE);
	return (take_pieces(&at) & IS_SET_UP) && *at != REF_NONE;
}

/* The place of a clock among those of its object. */
size_t sched__place_of_clock(const struct section *section, struct label label);

/* Where the owners start, in a section whose clocks have been judged. */
const uint8_t *sched__first_owner(const struct section *section);
/* The same for the nodes, or NULL if an owner's entry is unsound. */
const uint8_t *sched__first_node(const struct section *section);

/* Decodes a clock anywhere in a record whose tables have been verified. */
uint32_t sched__clock_labelled(const struct body *body, struct label label,
			       struct clock_state *state);

/* The same as its pace under a parent that reads 0.  Returns that parent. */
struct ref sched__pace_labelled(const struct body *body, struct label label,
				struct sched_pace_ *pace);

#endif
