/*
 * The record of an object: an ordinary record as its head, and then a body of any length.  The body
 * is a table of parts and an entry for each element.  gamesched-records(5) has the bytes.
 */
#ifndef SCHED_BODY_H
#define SCHED_BODY_H

#include "record/clock.h"
#include "record/node.h"
#include "record/parts.h"

enum { HEAD_SIZE = 22, ROW_SIZE = 9, REF_SIZE = 9 };

/* What a part hangs on. */
enum ref_type {
	REF_NONE,
	REF_GAME,
	REF_REAL,
	REF_PART,    /* id is a label */
	REF_OUTSIDE, /* a clock or an owner; id is the directory's */
	REF_QUEUE,   /* a standalone queue; the same */
};

struct ref {
	unsigned type;
	uint64_t id;
};

static inline struct ref ref_to_part(struct label label)
{
	return (struct ref){ REF_PART, (uint64_t)label.number << 32 | label.index };
}

static inline struct label label_in(struct ref ref)
{
	return (struct label){ (uint32_t)(ref.id >> 32), (uint32_t)ref.id };
}

static inline void put_ref(uint8_t **at, struct ref ref)
{
	put(at, ref.type, 1);
	put(at, ref.id, 8);
}

static inline struct ref take_ref(const uint8_t **at)
{
	unsigned type = (unsigned)take(at, 1);

	return (struct ref){ type, take(at, 8) };
}

static inline size_t entry_size(int kind)
{
	if (kind == SCHED_KIND_NODE)
		return 2 * REF_SIZE + NODE_FIELDS_SIZE + 8;
	return kind == SCHED_KIND_CLOCK ? REF_SIZE + CLOCK_FIELDS_SIZE : 4;
}

/* A row of the table, with the first of its entries. */
struct row {
	const uint8_t *next; /* in the table */
	const uint8_t *entries;
	uint32_t number, count;
	int kind;
};

/* A body whose checksum and table are sound. */
struct body {
	const uint8_t *table, *entries;
	size_t record_size;
};

static inline struct row row_before_first(const struct body *body)
{
	return (struct row){ .next = body->table, .entries = body->entries };
}

/* Moves to the next row.  Returns false after the last. */
static HOT_INLINE bool next_row(const struct body *body, struct row *row)
{
	if (row->next == body->entries)
		return false;
	row->entries += row->count * entry_size(row->kind);
	row->number = (uint32_t)take(&row->next, 4);
	row->kind = (int)take(&row->next, 1);
	row->count = (uint32_t)take(&row->next, 4);
	return true;
}

/* Writes the head of a record of that size, whose body is in place. */
void sched__body_seal(void *buf, size_t size);

int sched__body_open(struct body *body, const void *buf, size_t size);

/* The entry of an element, or NULL. */
const uint8_t *sched__body_entry(const struct body *body, int kind, struct label label);

#endif
