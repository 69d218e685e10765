/*
 * The loader of objects and arrays under libFuzzer.  An input stirs a small world, and offers it
 * raw bytes, or a true record with some fields changed and its sums made good
 * again. A refusal must change no byte of the world, and agree with sched_record_check().  What
 * loads must pass the consistency check, save to a record that loads again with the same digest,
 * and run.
 */
#include "../record/forge.h"
#include "fuzz-input.h"
#include "fuzz.h"

#include <gamesched.h>
#include <string.h>

enum { ACTORS = 3, CLOCKS = 2, NODES = 3, ROOM = 2048, FUEL = 40 };

struct actor {
	struct sched_clock clock[CLOCKS];
	struct sched_owner owner;
	struct sched_node node[NODES];
};

static const struct sched_part whole[] = {
	SCHED_PART_ARRAY(struct actor, clock, 1),
	SCHED_PART(struct actor, owner, 2),
	SCHED_PART_ARRAY(struct actor, node, 3),
	SCHED_PARTS_END,
};

/* As another version of the game lists them. */
static const struct sched_part patched[] = {
	SCHED_PART(struct actor, node[1], 3),
	SCHED_PART(struct actor, node[2], 4),
	SCHED_PART(struct actor, clock[1], 1),
	SCHED_PART(struct actor, owner, 5),
	SCHED_PARTS_END,
};

static struct world {
	struct sched_loop loop;
	struct sched_queue queue;
	struct actor actor[ACTORS];
} world, before;

static int fuel;

static void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	(void)directory;
	if (id >= (uint64_t)ACTORS * CLOCKS)
		return NULL;
	if (kind == SCHED_KIND_QUEUE)
		return id ? &world.loop.game.update : &world.queue;
	if (kind == SCHED_KIND_OWNER)
		return &world.actor[id % ACTORS].owner;
	return &world.actor[id % ACTORS].clock[id / ACTORS];
}

static bool name(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	for (*id = 0; find(directory, kind, *id); ++*id)
		if (find(directory, kind, *id) == thing)
			return true;
	return false;
}

static struct sched_directory directory = { name, find, NULL };

static void check(void)
{
	require_sound(&world.loop, &world.queue);
}

/* A record may well ask for 2^32 runs in one frame. */
static void on_run(struct sched_node *node)
{
	require_sane(node);
	if (--fuel < 0)
		sched_node_cancel(node);
}

static void play(sched_time elapsed)
{
	fuel = FUEL;
	require_playable(&world.loop, &world.queue, elapsed);
}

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

/* An object's own record cannot hold a blank clock. */
static size_t save(struct call call, bool as_object, uint8_t *record)
{
	long size = -EINVAL;

	if (as_object && call.count == 1)
		size = sched_object_save_with(call.first, call.parts, record, ROOM, &directory);
	if (size == -EINVAL)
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
		REQUIRE(!memcmp((const char *)&before, (const char *)&world, sizeof(world)));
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
	       error == -ERANGE;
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

/* Entries of version 3 vary in length, so a changed one may need more bytes or fewer. */
static size_t shift_tail(uint8_t *record, size_t size)
{
	size_t from = HEAD_SIZE + next_below(size - HEAD_SIZE), to = from + next_below(64) - 32;

	if (to < HEAD_SIZE || to > ROOM - (size - from))
		return size;
	memmove(record + to, record + from, size - from);
	return to + size - from;
}

static size_t forged_record(uint8_t *record, unsigned which)
{
	unsigned how = next_byte();
	size_t size;

	memset(record, 0, ROOM);
	size = save(any_call(which ^ (how & 15)), how & 16, record);
	/* Were the sums wrong, no forgery would get past them. */
	forge_seal(record, size);
	REQUIRE(sched_record_check(record, size) == (long)size);
	if (how & 32)
		size = how & 64 ? HEAD_SIZE + next_below(ROOM - HEAD_SIZE)
				: shift_tail(record, size);
	overwrite_fields(record, size);
	forge_seal(record, size);
	return size;
}

static struct sched_clock *any_clock(void)
{
	unsigned id = next_byte() % (ACTORS * CLOCKS + 2);

	if (id < ACTORS * CLOCKS)
		return find(NULL, SCHED_KIND_CLOCK, id);
	return id % 2 ? &world.loop.real : &world.loop.game;
}

static struct sched_queue *any_queue(void)
{
	unsigned which = next_byte() % 3;

	if (!which)
		return &world.queue;
	return which == 1 ? &any_clock()->update : &any_clock()->fixed;
}

/* Calls that give true records variety, and that work on whatever was loaded. */
static void stir(unsigned action, unsigned which)
{
	struct actor *actor = &world.actor[which % ACTORS];
	struct sched_node *node = &actor->node[which / ACTORS % NODES];

	if (action == 0)
		play(which < 250 ? which * SCHED_MS : SCHED_NEVER / (which - 249));
	else if (action == 1)
		sched_node_every_n(node, any_queue(), SCHED_MS, 3 * SCHED_MS, 5);
	else if (action == 2)
		sched_node_after_ticks(node, any_queue(), 2);
	else if (action == 3)
		(sched_node_paused(node) ? sched_node_resume : sched_node_pause)(node);
	else if (action == 4)
		(which & 2 ? sched_owner_pause : sched_owner_resume)(&actor->owner);
	else if (action == 5)
		sched_clock_set_scale(any_clock(), which / 7.0);
	else if (action == 6)
		sched_clock_set_parent(&actor->clock[which / ACTORS % CLOCKS], any_clock());
	else if (action == 7)
		sched_node_set_owner(node, find(NULL, SCHED_KIND_OWNER, next_byte() % 8));
	else if (action == 8)
		sched_clock_fini(any_clock());
	else if (action == 9)
		(which & 1 ? sched_clock_hold : sched_clock_release)(any_clock());
	else if (action == 10)
		sched_node_set_priority(node, next_byte() - 128);
	else if (action == 11)
		sched_node_at(node, any_queue(), which & 128 ? -SCHED_NEVER : SCHED_NEVER - 1);
	else if (action == 12)
		sched_node_cancel(node);
	else
		sched_node_after(node, any_queue(), which * SCHED_MS);
	require_sane(node);
}

static void create_world(void)
{
	memset(&world, 0, sizeof(world));
	sched_loop_init(&world.loop);
	sched_queue_init(&world.queue, 0);
	for (struct actor *actor = world.actor; actor < world.actor + ACTORS; actor++) {
		REQUIRE(!sched_clock_init(&actor->clock[0], &world.loop.game));
		REQUIRE(!sched_clock_init(&actor->clock[1], &actor->clock[0]));
		for (int i = 0; i < NODES; i++)
			sched_node_init(&actor->node[i], on_run);
		REQUIRE(!sched_owner_after(&actor->owner, actor->node, &actor->clock[1].update, 9));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	uint8_t record[ROOM];

	input.bytes = bytes;
	input.size = size;
	create_world();
	while (input.size) {
		unsigned action = next_byte(), which = next_byte();

		if (action % 8 < 4)
			stir(action / 8 % 14, which);
		else if (action % 8 == 4)
			offer(which, record, raw_record(record));
		else
			offer(which, record, forged_record(record, which));
	}
	play(0);
	play(SCHED_SECOND);
	play(SCHED_NEVER);
	return 0;
}
