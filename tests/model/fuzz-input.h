/* What the fuzzers of the loaders share: reading the input, and judging the world. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
	const uint8_t *bytes;
	size_t size;
} input;

#define MOST_ARMINGS ((UINT64_C(1) << 55) - 1)

#define REQUIRE(condition) require(condition, #condition)

static inline void require(bool holds, const char *condition)
{
	if (holds)
		return;
	fprintf(stderr, "fuzz: failed: %s\n", condition);
	abort();
}

static inline uint8_t next_byte(void)
{
	if (!input.size)
		return 0;
	input.size--;
	return *input.bytes++;
}

static inline size_t next_below(size_t bound)
{
	size_t low = next_byte();

	return (bound > 256 ? low + (size_t)256 * next_byte() : low) % bound;
}

static inline size_t raw_record(uint8_t *record)
{
	size_t size = next_byte();

	for (size_t i = 0; i < size; i++)
		record[i] = next_byte();
	return size;
}

/* Overwrites a few runs of bytes, with the input's or with an extreme 64-bit value. */
static inline void overwrite_fields(uint8_t *record, size_t size)
{
	static const uint64_t extremes[] = { 0,
					     INT64_MAX,
					     INT64_MAX - 1,
					     (uint64_t)INT64_MIN + 1,
					     UINT32_MAX - 1,
					     MOST_ARMINGS - 1 };

	for (int edits = next_byte() % 8; edits; edits--) {
		size_t at = next_below(size);
		unsigned how = next_byte() % (8 + sizeof(extremes) / sizeof(*extremes));

		for (unsigned i = 0; i <= how && i < 8 && at + i < size; i++)
			record[at + i] =
				how < 8 ? next_byte() : (uint8_t)(extremes[how - 8] >> 8 * i);
	}
}

/* It is not aligned, and ends where its block does, for the sanitizer.  Free the byte before it. */
static inline uint8_t *exact_copy(const uint8_t *record, size_t size)
{
	uint8_t *block = malloc(size + 1);

	REQUIRE(block);
	return memcpy(block + 1, record, size);
}

/* Takes a dump, which must be lines of plain text, and keeps its last byte. */
static inline int take_text(void *last, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		REQUIRE(bytes[i] == '\n' || (bytes[i] >= ' ' && bytes[i] <= '~'));
		*(char *)last = bytes[i];
	}
	return 0;
}

/* What sched_record_check() says of some bytes.  A dump must say the same, before it writes. */
static inline long verdict_on(const uint8_t *record, size_t size)
{
	enum sched_format format = (enum sched_format)(next_byte() % (SCHED_DUMP_JSON + 1));
	long verdict = sched_record_check(record, size);
	char last = 0;

	REQUIRE(verdict && verdict <= (long)size);
	REQUIRE(sched_record_dump(record, size, format, take_text, &last) ==
		(verdict < 0 ? verdict : 0));
	if (verdict < 0)
		REQUIRE(!last);
	else /* an empty array has an empty table */
		REQUIRE(last == '\n' || (!last && format == SCHED_DUMP_TABLE));
	return verdict;
}

/*
 * A load takes only what the check passes, and gives the check's reason for the rest.  But it
 * judges no further a record that is not of its kind, or that has another count of objects.
 */
static inline void require_agreement(long verdict, long loaded, const uint8_t *record, size_t size,
				     int kind)
{
	if ((size > 2 && record[2] != kind) || loaded == -ERANGE)
		REQUIRE(loaded < 0);
	else if (verdict < 0 || loaded >= 0)
		REQUIRE(loaded == verdict);
	else
		REQUIRE(loaded != -EMSGSIZE && loaded != -EBADMSG && loaded != -ENOMSG &&
			loaded != -ENOTSUP);
}

static inline void require_sound(const struct sched_loop *loop, const struct sched_queue *queue)
{
	struct sched_fault fault = { .what = "the consistency check" };
	int error = sched_loop_check(loop, &fault);

	if (!error)
		error = sched_queue_check(queue, &fault);
	require(!error, fault.what);
}

static inline bool is_worn_out(const struct sched_root_ *root)
{
	return root->seq - root->oldest > MOST_ARMINGS;
}

/* A forged count can be so near the limit that play passes it.  Either argument may be NULL. */
static inline bool has_too_many_armings(const struct sched_loop *loop,
					const struct sched_queue *queue)
{
	for (int phase = SCHED_UPDATE; loop && phase <= SCHED_FIXED; phase++)
		if (is_worn_out(&loop->runner[phase].root) || is_worn_out(&loop->real_root[phase]))
			return true;
	return queue && is_worn_out(&queue->as.own.root);
}

static inline void require_sane(const struct sched_node *node)
{
	REQUIRE(sched_node_remaining(node) >= 0 && sched_node_elapsed(node) >= 0);
	REQUIRE(sched_node_late(node) >= 0 && sched_node_ticks_left(node) >= 0);
	REQUIRE(sched_node_missed(node) <= (uint64_t)sched_node_late(node));
	REQUIRE(sched_node_progress(node) >= 0 && sched_node_progress(node) <= 1);
}

static inline void require_playable(struct sched_loop *loop, struct sched_queue *queue,
				    sched_time elapsed)
{
	sched_time now = sched_queue_now(queue);

	REQUIRE(sched_loop_timeout(loop) >= 0);
	REQUIRE(sched_loop_frame(loop, elapsed) >= 0);
	REQUIRE(sched_loop_alpha(loop) >= 0 && sched_loop_alpha(loop) <= 1);
	now = now > SCHED_NEVER - elapsed ? SCHED_NEVER : now + elapsed;
	REQUIRE(sched_queue_tick(queue, now) >= 0);
	require_sound(loop, queue);
}

#endif
