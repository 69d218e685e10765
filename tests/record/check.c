/* sched_record_check(3).  The array suites put each of their records to it as well. */
#include "party.h"
#include "records.h"

#include <stdlib.h>

TEST(it_steps_through_records_of_every_kind_and_version)
{
	static const struct {
		int version;
		const char *name;
	} kept[] = {
		{ 1, "node-periodic" }, { 1, "owner" },	       { 1, "queue" },
		{ 1, "clock-scaled" },	{ 1, "loop" },	       { 2, "node-deep" },
		{ 2, "queue-in-tick" }, { 2, "loop-in-step" }, { 2, "object-busy" },
		{ 3, "clock-held" },	{ 3, "loop-held" },    { 3, "object-held" },
		{ 3, "array-long" },	{ 4, "loop" },	       { 4, "queue" },
		{ 4, "array" },		{ 4, "world" },
	};
	uint8_t file[8192];
	size_t size = 0, sizes[COUNT_OF(kept)];

	for (size_t i = 0; i < COUNT_OF(kept); i++) {
		struct saved saved = read_fixture(kept[i].version, kept[i].name);

		memcpy(file + size, saved.bytes, saved.size);
		size += sizes[i] = saved.size;
		saved.bytes[saved.size - 1] ^= 1;
		EQ(check_saved(saved), -EBADMSG);
		saved.size--;
		EQ(check_saved(saved), -EMSGSIZE);
	}
	for (size_t i = 0, at = 0; i < COUNT_OF(kept); at += sizes[i++])
		EQ(sched_record_check(file + at, size - at), sizes[i]);
	EQ(sched_record_check(file + size, 0), -EMSGSIZE);
	EQ(sched_record_check(NULL, size), -EINVAL);
}

static void expect_the_verdicts_of_a_load(struct record sound)
{
	static const uint8_t values[] = { 0, 2, 3, 4, 255 };
	static struct record_objects o;

	for (size_t at = 3; at < sound.size - CHECKSUM; at++) {
		for (size_t i = 0; i < COUNT_OF(values); i++) {
			struct record record = sound;
			int loaded;

			record_patch(&record, at, 1, values[i]);
			record_objects_init(&o);
			loaded = record_load(&o, (char)sound.bytes[2], record.bytes, record.size);

			/* Only a load minds that a node is of the other phase. */
			if (sound.bytes[2] != 'N' || at != 6 || !(values[i] & 1))
				EQ(sched_record_check(record.bytes, record.size), loaded);
		}
	}
}

TEST(it_judges_each_field_as_a_load_does)
{
	for (const char *kind = RECORD_KINDS; *kind; kind++)
		expect_the_verdicts_of_a_load(record_sample(*kind));
	for (const char *kind = SAVED_KINDS; *kind; kind++)
		expect_the_verdicts_of_a_load(record_saved(*kind));
	for (int i = 0; i < 2; i++) {
		struct saved saved = read_fixture(3, i ? "clock-held" : "loop-held");
		struct record record = { .size = saved.size };

		memcpy(record.bytes, saved.bytes, saved.size);
		expect_the_verdicts_of_a_load(record);
	}
}

TEST(an_idle_node_of_version_2_refers_to_nothing)
{
	struct saved saved = old_born_hero();

	EQ(check_saved(saved), saved.size);
	EQ(check_saved(forged_ref(saved, CAST_AT, REF_NONE, 1)), -EDOM);
}

/* A record of version 2 that has empty rows with falling numbers, and nothing else. */
static void judge_a_table(uint32_t rows, int checked, int loaded)
{
	size_t size = ROWS_AT + rows * ROW_SIZE;
	uint8_t *bytes = calloc(size, 1);

	if (!bytes)
		abort();
	memcpy(bytes, old_born_hero().bytes, HEAD_SIZE);
	forge_put(bytes + HEAD_SIZE, 4, rows);
	for (size_t i = 0; i < rows; i++) {
		forge_put(bytes + ROWS_AT + i * ROW_SIZE, 4, rows + 10 - i);
		bytes[ROWS_AT + i * ROW_SIZE + 4] = SCHED_KIND_NODE;
	}
	forge_seal(bytes, size);
	EQ(sched_record_check(bytes, size), checked ? checked : (long)size);
	EQ(sched_object_load(party, hero_parts, LOOP, bytes, size), loaded ? loaded : (long)size);
	free(bytes);
}

TEST(a_row_is_never_of_a_queue_a_loop_or_a_calendar)
{
	struct saved saved = old_born_hero();

	for (int kind = SCHED_KIND_QUEUE; kind <= SCHED_KIND_CALENDAR; kind++) {
		saved.bytes[ROWS_AT + 4] = (uint8_t)kind;
		forge_seal(saved.bytes, saved.size);
		EQ(check_saved(saved), -EDOM);
	}
}

TEST(a_long_table_is_refused)
{
	party_born();
	judge_a_table(1024, 0, 0);
	judge_a_table(1025, -E2BIG, 0);
	judge_a_table(1024 + 5, -E2BIG, 0);
	judge_a_table(1024 + 6, -E2BIG, -E2BIG);
	judge_a_table(100000, -E2BIG, -E2BIG);
}

/* Each clock of a tower is an object.  The last stands apart, until its ref is forged. */
TEST(the_clocks_of_a_record_are_not_nested_too_deeply)
{
	enum { OBJECT_FROM_END = 3 + 2 + 1 + 20 + PADDING };
	static struct level {
		struct sched_clock clock;
	} tower[SCHED_CLOCK_DEPTH + 1];
	const struct sched_part *parts = LIST(SCHED_PART(struct level, clock, 1));
	uint8_t bytes[64 * COUNT_OF(tower)];
	long size;

	for (int i = 0; i < SCHED_CLOCK_DEPTH; i++)
		OK(sched_clock_init(&tower[i].clock, i ? &tower[i - 1].clock : GAME));
	OK(sched_clock_init(&tower[SCHED_CLOCK_DEPTH].clock, &tower[0].clock));
	size = sched_array_save(tower, COUNT_OF(tower), parts, bytes, sizeof(bytes), NULL);
	EQ(sched_record_check(bytes, sizeof(bytes)), size);

	/* After the ref's object come the rest of the ref, a rate, and the padding. */
	EQ(bytes[size - OBJECT_FROM_END], 1);
	for (int above = SCHED_CLOCK_DEPTH - 1; above <= SCHED_CLOCK_DEPTH; above++) {
		long want = above < SCHED_CLOCK_DEPTH ? size : -ELOOP;

		bytes[size - OBJECT_FROM_END] = (uint8_t)above;
		forge_seal(bytes, (size_t)size);
		EQ(sched_record_check(bytes, sizeof(bytes)), want);
		GIVES(sched_array_load(tower, COUNT_OF(tower), parts, LOOP, bytes, sizeof(bytes),
				       NULL, 0),
		      want);
	}
}
