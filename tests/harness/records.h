/* One record of each kind, with the objects that it came from, for the record suites. */
#ifndef TESTS_RECORDS_H
#define TESTS_RECORDS_H

#include "harness.h"

#define RECORD_KINDS "NOQCL"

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

/* Saves or loads the object that a letter of RECORD_KINDS stands for. */
int record_save(const struct record_objects *o, char kind, void *buf, size_t size);
int record_load(struct record_objects *o, char kind, const void *buf, size_t size);

/* Loads from a block of exactly that size, and fails the test if a refusal changed anything. */
int record_try(struct record_objects *o, char kind, const uint8_t *bytes, size_t size);

/* A record of an object that is not fresh, so that loading it shows. */
struct record record_sample(char kind);

/* Overwrites a little-endian field, and puts the checksum right. */
void record_patch(struct record *record, size_t offset, size_t size, uint64_t value);

#endif
