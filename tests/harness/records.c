#include "records.h"

#include "seal.h"

#include <stdlib.h>

void record_objects_init(struct record_objects *o)
{
	memset(o, 0, sizeof(*o));
	sched_queue_init(&o->queue, 0);
	sched_loop_init(&o->loop);
	sched_clock_init(&o->clock, &o->loop.game);
}

int record_save(const struct record_objects *o, char kind, void *buf, size_t size)
{
	return kind == 'Q' ? sched_queue_save(&o->queue, buf, size)
			   : sched_loop_save(&o->loop, buf, size);
}

int record_load(struct record_objects *o, char kind, const void *buf, size_t size)
{
	switch (kind) {
	case 'N':
		return sched_node_load(&o->node, &o->queue, buf, size);
	case 'O':
		return sched_owner_load(&o->owner, buf, size);
	case 'Q':
		return sched_queue_load(&o->queue, buf, size);
	case 'C':
		return sched_clock_load(&o->clock, buf, size);
	default:
		return sched_loop_load(&o->loop, buf, size);
	}
}

int record_try(struct record_objects *o, char kind, const uint8_t *bytes, size_t size)
{
	uint8_t before[sizeof(*o)], *exact = malloc(size + !size);
	int result;

	memcpy(exact, bytes, size);
	memcpy(before, o, sizeof(before));
	result = record_load(o, kind, exact, size);
	free(exact);
	if (result < 0 && memcmp(before, (const uint8_t *)o, sizeof(before)) != 0)
		FAIL("a load of kind %c gave %d and changed something", kind, result);
	return result;
}

static bool name_anything(struct sched_directory *directory, enum sched_kind kind,
			  const void *thing, uint64_t *id)
{
	(void)directory;
	(void)thing;
	*id = kind;
	return true;
}

static void expect_sound_parts(const struct record_objects *o)
{
	static const struct sched_part parts[] = { SCHED_PART(struct record_objects, clock, 1),
						   SCHED_PART(struct record_objects, owner, 2),
						   SCHED_PART(struct record_objects, node, 3),
						   SCHED_PARTS_END };
	struct sched_directory directory = { .name = name_anything };
	uint8_t bytes[512];
	long size = sched_object_save_with(o, parts, bytes, sizeof(bytes), &directory);

	GT(size, 0);
	EQ(sched_record_check(bytes, sizeof(bytes)), size);
}

static void expect_round_trip(const struct record_objects *o, char kind)
{
	static struct record_objects twin;
	uint8_t first[SCHED_RECORD_MAX] = { 0 }, second[SCHED_RECORD_MAX] = { 0 };
	int size = record_save(o, kind, first, sizeof(first));

	GT(size, 0);
	record_objects_init(&twin);
	EQ(record_load(&twin, kind, first, sizeof(first)), size);
	EQ(record_save(&twin, kind, second, sizeof(second)), size);
	EQ_MEM(second, first, sizeof(first));
}

bool record_is_possible(struct record record)
{
	static struct record_objects o;
	char kind = (char)record.bytes[2];
	int result;

	record_objects_init(&o);
	result = record_try(&o, kind, record.bytes, record.size);
	EQ(sched_record_check(record.bytes, record.size), result);
	if (result == -EDOM)
		return false;
	EQ(result, record.size);
	if (strchr(SAVED_KINDS, kind))
		expect_round_trip(&o, kind);
	else
		expect_sound_parts(&o);
	GE(sched_queue_tick(&o.queue, SECOND), 0);
	GE(sched_loop_frame(&o.loop, SECOND), 0);
	SOUND_QUEUE(&o.queue);
	SOUND_LOOP(&o.loop);
	return true;
}

struct record record_blank(char kind, int version, size_t size)
{
	struct record record = {
		{ 'G', 'S', (uint8_t)kind, (uint8_t)version, (uint8_t)size, (uint8_t)~size }, size
	};

	seal(record.bytes, size);
	return record;
}

/* The fields that are not 0, at the offsets of gamesched-records(5). */
/* clang-format off */
static const struct {
	char kind;
	size_t offset, size;
	uint64_t value;
} sample_fields[] = {
	{ 'N', 6, 1, 32 }, { 'N', 9, 4, 1000 }, { 'N', 17, 8, 30 }, { 'N', 25, 8, 20 },
	{ 'O', 6, 4, 1 },
	{ 'Q', 6, 8, 10 }, { 'Q', 14, 8, 10 }, { 'Q', 22, 8, 1 },
	{ 'C', 7, 8, 50 }, { 'C', 15, 8, 100 }, { 'C', 27, 4, 2 }, { 'C', 31, 4, 1 },
	{ 'C', 35, 8, 150 }, { 'C', 55, 4, 1 }, { 'C', 59, 4, 1 },
	{ 'L', 6, 8, 150 }, { 'L', 14, 8, 150 }, { 'L', 30, 8, 150 },
	{ 'L', 46, 8, SCHED_SECOND / 60 }, { 'L', 54, 8, SCHED_SECOND / 4 }, { 'L', 63, 8, 150 },
	{ 'L', 83, 4, 1 }, { 'L', 87, 4, 1 }, { 'L', 123, 1, 1 },
};
/* clang-format on */

struct record record_sample(char kind)
{
	static const char kinds[] = RECORD_KINDS;
	static const size_t sizes[] = { 53, 14, 42, 67, 128 };
	struct record record = record_blank(kind, 1, sizes[strchr(kinds, kind) - kinds]);

	for (size_t i = 0; i < COUNT_OF(sample_fields); i++)
		if (sample_fields[i].kind == kind)
			record_patch(&record, sample_fields[i].offset, sample_fields[i].size,
				     sample_fields[i].value);
	return record;
}

struct record record_saved(char kind)
{
	struct record record = { .size = 0 };
	struct record_objects o;
	int size;

	record_objects_init(&o);
	sched_loop_frame(&o.loop, 150);
	sched_queue_tick(&o.queue, 10);
	size = record_save(&o, kind, record.bytes, sizeof(record.bytes));
	if (size <= 0)
		FAIL("a save of kind %c gave %d", kind, size);
	record.size = (size_t)size;
	return record;
}

void record_patch(struct record *record, size_t offset, size_t size, uint64_t value)
{
	for (; size--; value >>= 8)
		record->bytes[offset++] = (uint8_t)value;
	seal(record->bytes, record->size);
}

struct record record_with(struct record record, size_t offset, size_t size, int64_t value)
{
	record_patch(&record, offset, size, (uint64_t)value);
	return record;
}
