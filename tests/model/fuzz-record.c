/*
 * The five loaders under libFuzzer.  An input is a series of records for one small world.  Each
 * is raw bytes, or a true record with some fields overwritten and its checksum made good again.
 * A refusal must change no byte of the world.  What loads must pass the check, save to a record
 * that loads again, and run.
 */
#include "../harness/seal.h"
#include "fuzz.h"

#include <errno.h>
#include <gamesched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODES = 4, CLOCKS = 2, HEADER = 6, FUEL = 40 };
enum kind { NODE, OWNER, QUEUE, CLOCK, LOOP, KINDS };

static struct world {
	struct sched_loop loop;
	struct sched_clock clock[CLOCKS];
	struct sched_queue queue;
	struct sched_owner owner;
	struct sched_node node[NODES];
} world, before;

static struct {
	const uint8_t *bytes;
	size_t size;
} input;

static int fuel;

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *condition)
{
	if (holds)
		return;
	fprintf(stderr, "fuzz-record: failed: %s\n", condition);
	abort();
}

static uint8_t next_byte(void)
{
	if (!input.size)
		return 0;
	input.size--;
	return *input.bytes++;
}

static struct sched_queue *queue_for(unsigned which)
{
	struct sched_queue *queues[] = { &world.queue,		 &world.loop.game.update,
					 &world.loop.game.fixed, &world.loop.real.update,
					 &world.loop.real.fixed, &world.clock[0].update,
					 &world.clock[1].update, &world.clock[1].fixed };

	return queues[which / NODES % 8];
}

static int save(enum kind kind, unsigned which, void *buf)
{
	switch (kind) {
	case NODE:
		return sched_node_save(&world.node[which % NODES], buf, SCHED_RECORD_MAX);
	case OWNER:
		return sched_owner_save(&world.owner, buf, SCHED_RECORD_MAX);
	case QUEUE:
		return sched_queue_save(&world.queue, buf, SCHED_RECORD_MAX);
	case CLOCK:
		return sched_clock_save(&world.clock[which % CLOCKS], buf, SCHED_RECORD_MAX);
	default:
		return sched_loop_save(&world.loop, buf, SCHED_RECORD_MAX);
	}
}

static int load(enum kind kind, unsigned which, const void *buf, size_t size)
{
	switch (kind) {
	case NODE:
		return sched_node_load(&world.node[which % NODES], queue_for(which), buf, size);
	case OWNER:
		return sched_owner_load(&world.owner, buf, size);
	case QUEUE:
		return sched_queue_load(&world.queue, buf, size);
	case CLOCK:
		return sched_clock_load(&world.clock[which % CLOCKS], buf, size);
	default:
		return sched_loop_load(&world.loop, buf, size);
	}
}

static void check(void)
{
	struct sched_fault fault = { .what = "the consistency check" };
	int error = sched_loop_check(&world.loop, &fault);

	if (!error)
		error = sched_queue_check(&world.queue, &fault);
	require(!error, fault.what);
}

static void ask(const struct sched_node *node)
{
	REQUIRE(sched_node_remaining(node) >= 0 && sched_node_elapsed(node) >= 0);
	REQUIRE(sched_node_late(node) >= 0 && sched_node_ticks_left(node) >= 0);
	REQUIRE(sched_node_missed(node) <= (uint64_t)sched_node_late(node));
	REQUIRE(sched_node_progress(node) >= 0 && sched_node_progress(node) <= 1);
}

/* A record may well ask for 2^32 runs in one frame. */
static void on_run(struct sched_node *node)
{
	ask(node);
	if (--fuel < 0)
		sched_node_cancel(node);
}

static void play(sched_time elapsed)
{
	sched_time now = sched_queue_now(&world.queue);

	fuel = FUEL;
	REQUIRE(sched_loop_timeout(&world.loop) >= 0);
	REQUIRE(sched_loop_frame(&world.loop, elapsed) >= 0);
	REQUIRE(sched_loop_alpha(&world.loop) >= 0 && sched_loop_alpha(&world.loop) <= 1);
	now = now > SCHED_NEVER - elapsed ? SCHED_NEVER : now + elapsed;
	REQUIRE(sched_queue_tick(&world.queue, now) >= 0);
	check();
}

static size_t raw_record(uint8_t *record)
{
	size_t size = next_byte();

	for (size_t i = 0; i < size; i++)
		record[i] = next_byte();
	return size;
}

/* Overwrites a few runs of bytes, with the input's or with an extreme 64-bit value. */
static size_t forged_record(uint8_t *record, enum kind kind, unsigned which)
{
	static const uint64_t extremes[] = { 0, INT64_MAX, INT64_MAX - 1, (uint64_t)INT64_MIN + 1 };
	int saved = save(kind, which, record);
	size_t size = (size_t)saved;

	REQUIRE(saved > HEADER + CHECKSUM);
	for (int edits = next_byte() % 8; edits; edits--) {
		size_t at = next_byte() % (size - CHECKSUM);
		unsigned how = next_byte() % 12;

		for (unsigned i = 0; i <= how && i < 8 && at + i < size; i++)
			record[at + i] =
				how < 8 ? next_byte() : (uint8_t)(extremes[how - 8] >> 8 * i);
	}
	seal(record, size);
	return size;
}

static bool is_refusal(int error)
{
	return error == -EMSGSIZE || error == -EBADMSG || error == -ENOMSG || error == -ENOTSUP ||
	       error == -EDOM || error == -ENOTEMPTY || error == -EINVAL;
}

static void offer(enum kind kind, unsigned which, const uint8_t *record, size_t size)
{
	uint8_t again[SCHED_RECORD_MAX], third[SCHED_RECORD_MAX];
	uint8_t *exact = malloc(size + 1); /* ends where the record does, for the sanitizer */
	int used;

	REQUIRE(exact);
	memcpy(exact + 1, record, size);
	memcpy(&before, &world, sizeof(world));
	used = load(kind, which, exact + 1, size);
	free(exact);
	if (used < 0) {
		REQUIRE(is_refusal(used));
		REQUIRE(!memcmp((const char *)&before, (const char *)&world, sizeof(world)));
		return;
	}
	REQUIRE((size_t)used <= size);
	check();
	REQUIRE(save(kind, which, again) == used);
	REQUIRE(load(kind, which, again, (size_t)used) == used);
	REQUIRE(save(kind, which, third) == used && !memcmp(again, third, (size_t)used));
}

/* Calls that give true records variety, and that work on whatever was loaded. */
static void stir(unsigned action, unsigned which)
{
	struct sched_node *node = &world.node[which % NODES];

	if (action == 0)
		play(which < 250 ? which * SCHED_MS : SCHED_NEVER / (which - 249));
	else if (action == 1)
		sched_node_every_n(node, queue_for(which), SCHED_MS, 3 * SCHED_MS, 5);
	else if (action == 2)
		sched_node_after_ticks(node, queue_for(which), 2);
	else if (action == 3)
		(sched_node_paused(node) ? sched_node_resume : sched_node_pause)(node);
	else if (action == 4)
		(which % 2 ? sched_owner_pause : sched_owner_resume)(&world.owner);
	else if (action == 5)
		sched_clock_set_scale(which % 3 < CLOCKS ? &world.clock[which % 3]
							 : &world.loop.game,
				      (which >> 2) / 7.0);
	else
		sched_node_cancel(node);
	ask(node);
}

static void create_world(void)
{
	memset(&world, 0, sizeof(world));
	sched_loop_init(&world.loop);
	REQUIRE(!sched_clock_init(&world.clock[0], &world.loop.game));
	REQUIRE(!sched_clock_init(&world.clock[1], &world.clock[0]));
	sched_queue_init(&world.queue, 0);
	sched_owner_init(&world.owner, NULL);
	for (int i = 0; i < NODES; i++) {
		sched_node_init(&world.node[i], on_run);
		sched_node_set_owner(&world.node[i], i % 2 ? &world.owner : NULL);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	uint8_t record[UINT8_MAX];

	input.bytes = bytes;
	input.size = size;
	create_world();
	while (input.size) {
		unsigned action = next_byte(), which = next_byte();
		enum kind kind = (enum kind)(action / 4 % KINDS);

		if (action % 4 == 0)
			stir(action / 4 % 7, which);
		else if (action % 4 == 1)
			offer(kind, which, record, raw_record(record));
		else
			offer(kind, which, record, forged_record(record, kind, which));
	}
	play(0);
	play(SCHED_SECOND);
	play(SCHED_NEVER);
	return 0;
}
