/* The small game that the fuzzers of arrays and of worlds load into, and their forgeries. */
#ifndef FUZZ_GAME_H
#define FUZZ_GAME_H

#include "../record/forge.h"
#include "fuzz-input.h"

enum { ACTORS = 3, CLOCKS = 2, NODES = 3, ROOM = 4096, FUEL = 40, STIRS = 19 };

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

static inline void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	(void)directory;
	id %= 8; /* so that those of the fixtures are found too */
	if (id >= (uint64_t)ACTORS * CLOCKS)
		return NULL;
	if (kind == SCHED_KIND_QUEUE)
		return id ? &world.loop.game.update : &world.queue;
	if (kind == SCHED_KIND_OWNER)
		return &world.actor[id % ACTORS].owner;
	return &world.actor[id % ACTORS].clock[id / ACTORS];
}

static inline void check(void)
{
	require_sound(&world.loop, &world.queue);
}

/* A record may well ask for 2^32 runs in one frame. */
static inline void on_run(struct sched_node *node)
{
	require_sane(node);
	if (--fuel < 0)
		sched_node_cancel(node);
}

static inline void play(sched_time elapsed)
{
	fuel = FUEL;
	require_playable(&world.loop, &world.queue, elapsed);
}

/* Entries vary in length, so a changed one may need more bytes or fewer. */
static inline size_t shift_tail(uint8_t *record, size_t size)
{
	size_t from = HEAD_SIZE + next_below(size - HEAD_SIZE), to = from + next_below(64) - 32;

	if (to < HEAD_SIZE || to > ROOM - (size - from))
		return size;
	memmove(record + to, record + from, size - from);
	return to + size - from;
}

static inline struct sched_clock *any_clock(void)
{
	unsigned id = next_byte() % (ACTORS * CLOCKS + 2);

	if (id < ACTORS * CLOCKS)
		return find(NULL, SCHED_KIND_CLOCK, id);
	return id % 2 ? &world.loop.real : &world.loop.game;
}

static inline struct sched_queue *any_queue(void)
{
	unsigned which = next_byte() % 3;

	if (!which)
		return &world.queue;
	return which == 1 ? &any_clock()->update : &any_clock()->fixed;
}

/* Leaves a pass open, if anything is due. */
static inline void take_one(unsigned which)
{
	struct sched_node *node;

	REQUIRE(!sched_loop_advance(&world.loop, which % 32 * SCHED_MS));
	REQUIRE(sched_loop_take(&world.loop, which & 32 ? SCHED_FIXED : SCHED_UPDATE, &node) >= 0);
	REQUIRE(sched_queue_take(&world.queue, sched_queue_now(&world.queue), &node) >= 0);
}

/* Calls that give true records variety, and that work on whatever was loaded. */
static inline void stir(unsigned action, unsigned which)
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
	else if (action == 13)
		sched_owner_pause_for(&world.actor[next_byte() % ACTORS].owner, node, any_queue(),
				      SCHED_MS);
	else if (action == 14)
		sched_node_wake(node);
	else if (action == 15)
		sched_node_cooldown(node, any_queue(), 2 * SCHED_MS);
	else if (action == 16)
		sched_node_then(node, which * SCHED_MS);
	else if (action == 17)
		take_one(which);
	else
		sched_node_after(node, any_queue(), which * SCHED_MS);
	require_sane(node);
}

static inline void create_world(void)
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

/* Changes some fields of a record, and perhaps its length.  Then makes its sums good again. */
static inline size_t forge(uint8_t *record, size_t size, unsigned how)
{
	if (size <= HEAD_SIZE)
		return size;
	if (how & 32)
		size = how & 64 ? HEAD_SIZE + next_below(ROOM - HEAD_SIZE)
				: shift_tail(record, size);
	overwrite_fields(record, size);
	forge_seal(record, size);
	return size;
}

/* Were the sums wrong, no forgery would get past them. */
static inline void require_sealable(uint8_t *record, size_t size)
{
	forge_seal(record, size);
	REQUIRE(sched_record_check(record, size) == (long)size);
}

/* Any call may use the buckets as scratch space, to index scattered objects. */
static inline void require_unchanged(void)
{
	for (int i = 0; i < ACTORS; i++) {
		before.actor[i].owner.bucket = world.actor[i].owner.bucket;
		for (int j = 0; j < CLOCKS; j++)
			before.actor[i].clock[j].fixed.bucket =
				world.actor[i].clock[j].fixed.bucket;
	}
	REQUIRE(!memcmp((const char *)&before, (const char *)&world, sizeof(world)));
}

#endif
