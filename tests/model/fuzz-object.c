/*
 * The loader of objects and arrays under libFuzzer.  An input stirs a small world, and offers it
 * raw bytes, or a record with some fields changed and its sums made good again.  That record is a
 * fresh save, or else is in the input: fuzz.sh makes the first inputs of the fixtures' old ones.
 * A refusal must change no byte of the world, and agree with sched_record_check().  What loads must
 * pass the consistency check, save to a record that loads again with the same digest, and run.
 */
#include "fuzz-game.h"
#include "fuzz.h"

#include <gamesched.h>
#include <string.h>

static bool name(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	for (*id = 0; find(directory, kind, *id); ++*id)
		if (find(directory, kind, *id) == thing)
			return true;
	return false;
}

static struct sched_directory directory = { name, find, NULL };

/* The arguments of a save or a load. */
struct call {
	struct actor *first;
	size_t count;
	const struct sched_part *parts;
	struct sched_loop *loop;
	struct sched_directory *directory;
	unsigned flags;
};

/* Zeros give the usual call, on all the actors. */
static struct call any_call(unsigned how)
{
	size_t left_out = how % (ACTORS + 1);

	return (struct call){ .first = &world.actor[how & 4 && left_out],
			      .count = ACTORS - left_out,
			      .parts = how & 8 ? patched : whole,
			      .loop = (how & 48) == 48 ? NULL : &world.loop,
			      .directory = how & 64 ? NULL : &directory,
			      .flags = how & 128 ? SCHED_LOAD_KEEP_SETTINGS : 0 };
}

static size_t save(struct call call, bool as_object, uint8_t *record)
{
	long size;

	if (as_object && call.count == 1)
		size = sched_object_save_with(call.first, call.parts, record, ROOM, &directory);
	else
		size = sched_array_save(call.first, call.count, call.parts, record, ROOM,
					&directory);
	REQUIRE(size > HEAD_SIZE && sched_record_check(record, ROOM) == size);
	return (size_t)size;
}

static uint64_t digest_of(struct call call)
{
	uint64_t digest;

	REQUIRE(!sched_array_digest(call.first, call.count, call.parts, &directory, &digest));
	return digest;
}

static long load(struct call call, const uint8_t *record, size_t size)
{
	long used;

	memcpy(&before, &world, sizeof(world));
	used = sched_array_load(call.first, call.count, call.parts, call.loop, record, size,
				call.directory, call.flags);
	if (used < 0)
		require_unchanged();
	else
		check();
	return used;
}

/* Nothing in a new game is in the way, so there only the count or a name can be at fault. */
static void load_into_new_game(struct call call, const uint8_t *record, size_t size, long verdict)
{
	static struct world game;
	long used;

	memset(game.actor, 0, sizeof(game.actor));
	for (int i = 0; i < ACTORS * NODES; i++)
		sched_node_init(&game.actor[i / NODES].node[i % NODES], on_run);
	sched_loop_init(&game.loop);
	used = sched_array_load(game.actor, call.count, call.parts, &game.loop, record, size, NULL,
				call.flags);
	REQUIRE(used == verdict || used == -ERANGE || used == -ENXIO);
	REQUIRE(!sched_loop_check(&game.loop, NULL));
}

static bool is_refusal(long error)
{
	return error == -EMSGSIZE || error == -EBADMSG || error == -ENOMSG || error == -ENOTSUP ||
	       error == -EDOM || error == -EINVAL || error == -ENXIO || error == -ELOOP ||
	       error == -ERANGE || error == -E2BIG;
}

static void save_and_load_again(struct call call, bool as_object)
{
	uint64_t digest = digest_of(call);
	uint8_t record[ROOM];
	size_t size = save(call, as_object, record);

	call.loop = &world.loop;
	call.directory = &directory;
	REQUIRE(load(call, record, size) == (long)size);
	REQUIRE(digest_of(call) == digest);
}

static void offer(unsigned which, const uint8_t *record, size_t size)
{
	struct call call = any_call(which);
	uint8_t *exact = exact_copy(record, size);
	long verdict = verdict_on(exact, size), used = load(call, exact, size);
	unsigned after = next_byte();

	require_agreement(verdict, used, exact, size, 'J');
	if (verdict > 0 && exact[2] == 'J')
		load_into_new_game(call, exact, size, verdict);
	free(exact - 1);
	REQUIRE(used > 0 || is_refusal(used));
	if (used < 0 || after & 1)
		return;
	call.parts = after & 2 ? patched : whole;
	save_and_load_again(call, after & 4);
	play(SCHED_MS);
	play(20 * SCHED_MS);
}

static size_t forged_record(uint8_t *record, unsigned which)
{
	unsigned how = next_byte();
	size_t size = save(any_call(which ^ (how & 15)), how & 16, record);

	require_sealable(record, size);
	return forge(record, size, how);
}

/* The seeds in fuzz.sh count on this layout, and on action 5. */
static size_t given_record(uint8_t *record)
{
	size_t size = next_below(ROOM);

	for (size_t i = 0; i < size; i++)
		record[i] = next_byte();
	return forge(record, size, next_byte());
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	input.bytes = bytes;
	input.size = size;
	create_world();
	while (input.size) {
		unsigned action = next_byte(), which = next_byte();
		uint8_t record[ROOM] = { 0 };

		if (action % 8 < 4)
			stir(action / 8 % STIRS, which);
		else if (action % 8 == 4)
			offer(which, record, raw_record(record));
		else if (action % 8 == 5)
			offer(which, record, given_record(record));
		else
			offer(which, record, forged_record(record, which));
	}
	play(0);
	play(SCHED_SECOND);
	play(SCHED_NEVER);
	return 0;
}
