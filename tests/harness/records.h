/* One record of each kind, with the objects that it came from, for the record suites. */
#ifndef TESTS_RECORDS_H
#define TESTS_RECORDS_H

#include "harness.h"

#define RECORD_KINDS "NOQCL"
#define SAVED_KINDS  "QL" /* those that have a writer */

struct record {
	uint8_t bytes[SCHED_RECORD_MAX];
	size_t size;
};

struct record_objects {
	struct sched_loop loop;
	struct sched_clock clock;
	struct sched_queue queue;
	struct sched_owner owner;
	struct sched_node node;
};

/* Fresh objects.  The clock is under the game clock, and the node loads into the queue. */
void record_objects_init(struct record_objects *o);

/* Saves or loads the object that the letter stands for. */
int record_save(const struct record_objects *o, char kind, void *buf, size_t size);
int record_load(struct record_objects *o, char kind, const void *buf, size_t size);

/* Loads from a block of exactly that size, and fails the test if a refusal changed anything. */
int record_try(struct record_objects *o, char kind, const uint8_t *bytes, size_t size);

/*
 * Whether it loads into fresh objects, or is refused as impossible.  What loads must be safe to
 * run, and be saved again as something that loads.
 */
bool record_is_possible(struct record record);

/* A sound header and checksum, around fields that are all 0. */
struct record record_blank(char kind, int version, size_t size);

/*
 * A record in version 1.  The loop is at 150, and the clock's scale became 2 at 100.  The queue is
 * at 10, the node is due at 30, and the owner is paused.
 */
struct record record_sample(char kind);

/* What the library writes for a loop at 150, or a queue at 10. */
struct record record_saved(char kind);

/* Overwrites a little-endian field, and puts the checksum right. */
void record_patch(struct record *record, size_t offset, size_t size, uint64_t value);
struct record record_with(struct record record, size_t offset, size_t size, int64_t value);

#endif
