/*
 * The loader of objects under libFuzzer.  An input stirs a small world, and offers it raw bytes, or
 * a true record with some fields overwritten and its sums made good again.  A refusal must change
 * no byte of the world.  What loads must pass the check, save to a record that loads again, and
 * run.
 */
#include "../record/forge.h"
#include "fuzz-input.h"
#include "fuzz.h"

#include <gamesched.h>
#include <string.h>

enum { ACTORS = 2, CLOCKS = 2, NODES = 3, ROOM = 1024, FUEL = 40 };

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

static size_t save(const struct actor *actor, const struct sched_part *parts, uint8_t *record)
{
	long size = sched_object_save_with(actor, parts, record, ROOM, &directory);

	REQUIRE(size > HEAD_SIZE);
	return (size_t)size;
}

static long load(struct actor *actor, const struct sched_part *parts, const uint8_t *record,
		 size_t size)
{
	uint8_t *exact = exact_copy(record, size);
	long used;

	memcpy(&before, &world, sizeof(world));
	used = sched_object_load_with(actor, parts, &world.loop, exact, size, &directory);
	free(exact - 1);
	if (used < 0)
		REQUIRE(!memcmp((const char *)&before, (const char *)&world, sizeof(world)));
	else
		check();
	return used;
}

static bool is_refusal(long error)
{
	return error == -EMSGSIZE || error == -EBADMSG || error == -ENOMSG || error == -ENOTSUP ||
	       error == -EDOM || error == -EINVAL || error == -ENXIO || error == -ELOOP;
}

static void offer(unsigned which, const uint8_t *record, size_t size)
{
	struct actor *actor = &world.actor[which % ACTORS];
	long used = load(actor, which & 2 ? patched : whole, record, size);
	uint8_t again[ROOM];

	REQUIRE(used < 0 ? is_refusal(used) : (size_t)used <= size);
	if (used < 0 || which & 4)
		return;
	size = save(actor, whole, again);
	REQUIRE(load(actor, whole, again, size) == (long)size);
	play(SCHED_MS);
	play(20 * SCHED_MS);
}

static size_t forged_record(uint8_t *record, unsigned which)
{
	size_t size;

	memset(record, 0, ROOM);
	size = save(&world.actor[which / 8 % ACTORS], which & 16 ? patched : whole, record);
	if (which & 32)
		size = HEAD_SIZE + next_below(ROOM - HEAD_SIZE);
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
		sched_node_set_owner(node, find(NULL, SCHED_KIND_OWNER, next_byte() % 5));
	else if (action == 8)
		sched_clock_fini(any_clock());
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
			stir(action / 8 % 10, which);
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
