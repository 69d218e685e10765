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
	switch (kind) {
	case 'N':
		return sched_node_save(&o->node, buf, size);
	case 'O':
		return sched_owner_save(&o->owner, buf, size);
	case 'Q':
		return sched_queue_save(&o->queue, buf, size);
	case 'C':
		return sched_clock_save(&o->clock, buf, size);
	default:
		return sched_loop_save(&o->loop, buf, size);
	}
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

struct record record_sample(char kind)
{
	struct record record = { .size = 0 };
	struct record_objects o;
	int size;

	record_objects_init(&o);
	sched_loop_frame(&o.loop, 100);
	sched_clock_set_scale(&o.clock, 2);
	sched_loop_frame(&o.loop, 50);
	sched_queue_tick(&o.queue, 10);
	sched_owner_pause(&o.owner);
	sched_node_after(&o.node, &o.queue, 20);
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
