/*
 * The five loaders of single parts under libFuzzer.  An input is a series of records for one small
 * world.  Each is raw bytes, perhaps with some fields overwritten and its checksum made good again.
 * The true records among them are fresh saves of the loop or the queue, or come from the fixtures,
 * of which fuzz.sh makes the first inputs.
 * A refusal must change no byte of the world, and agree with sched_record_check().  What loads must
 * pass the consistency check, come back the same from a save of the whole world, and run.
 */
#include "../harness/seal.h"
#include "fuzz-input.h"
#include "fuzz.h"

#include <gamesched.h>
#include <string.h>

enum { NODES = 4, CLOCKS = 2, HEADER = 6, ROOM = 2048, FUEL = 40 };
enum kind { NODE, OWNER, QUEUE, CLOCK, LOOP, KINDS };

static const char letters[] = "NOQCL";

static struct world {
	struct sched_loop loop;
	struct sched_clock clock[CLOCKS];
	struct sched_queue queue;
	struct sched_owner owner;
	struct sched_node node[NODES];
} world, before;

static const struct sched_part parts[] = {
	SCHED_PART_ARRAY(struct world, clock, 1),
	SCHED_PART(struct world, owner, 2),
	SCHED_PART_ARRAY(struct world, node, 3),
	SCHED_PARTS_END,
};

static int fuel;

static struct sched_queue *queue_for(unsigned which)
{
	struct sched_queue *queues[] = { &world.queue,		 &world.loop.game.update,
					 &world.loop.game.fixed, &world.loop.real.update,
					 &world.loop.real.fixed, &world.clock[0].update,
					 &world.clock[1].update, &world.clock[1].fixed };

	return queues[which / NODES % 8];
}

static struct sched_clock *clock_for(unsigned which)
{
	return which % 3 < CLOCKS ? &world.clock[which % 3] : &world.loop.game;
}

/* The standalone queue is all that lies outside the world's parts. */
static bool name(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	(void)directory;
	*id = 0;
	return kind == SCHED_KIND_QUEUE && thing == &world.queue;
}

static void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	(void)directory;
	return kind == SCHED_KIND_QUEUE && !id ? &world.queue : NULL;
}

static struct sched_directory directory = { name, find, NULL };

/* Zero-filled beyond the records, so that two can be compared whole. */
struct save {
	uint8_t loop[SCHED_RECORD_MAX], queue[SCHED_RECORD_MAX], parts[ROOM];
	uint64_t digest; /* of the parts */
};

static bool is_saved(long size, const uint8_t *record)
{
	if (size == -ERANGE && has_too_many_armings(&world.loop, &world.queue))
		return false;
	REQUIRE(size > 0 && sched_record_check(record, (size_t)size) == size);
	return true;
}

static bool save_world(struct save *save)
{
	memset(save, 0, sizeof(*save));
	REQUIRE(!sched_array_digest(&world, 1, parts, &directory, &save->digest));
	return is_saved(sched_object_save_with(&world, parts, save->parts, ROOM, &directory),
			save->parts) &&
	       is_saved(sched_loop_save(&world.loop, save->loop, SCHED_RECORD_MAX), save->loop) &&
	       is_saved(sched_queue_save(&world.queue, save->queue, SCHED_RECORD_MAX), save->queue);
}

/* Then the world is put back, since it is what the old record made of it that has yet to run. */
static void save_and_restore(void)
{
	struct save first, second;

	memcpy(&before, &world, sizeof(world));
	if (!save_world(&first))
		return;
	sched_loop_fini(&world.loop);
	sched_queue_clear(&world.queue);
	REQUIRE(sched_loop_load(&world.loop, first.loop, sizeof(first.loop)) > 0);
	REQUIRE(sched_queue_load(&world.queue, first.queue, sizeof(first.queue)) > 0);
	REQUIRE(sched_object_load_with(&world, parts, &world.loop, first.parts, ROOM, &directory) >
		0);
	require_sound(&world.loop, &world.queue);
	REQUIRE(save_world(&second) && !memcmp((char *)&first, (char *)&second, sizeof(first)));
	memcpy(&world, &before, sizeof(world));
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

/* A record may well ask for 2^32 runs in one frame.  The first node makes chains. */
static void on_run(struct sched_node *node)
{
	struct save save;

	require_sane(node);
	if (--fuel < 0) {
		sched_node_cancel(node);
		return;
	}
	if (node == world.node && !sched_node_pending(node))
		sched_node_after(node, sched_node_queue(node), 0);
	if (fuel % 16 == 7)
		save_world(&save);
}

static void play(sched_time elapsed)
{
	fuel = FUEL;
	require_playable(&world.loop, &world.queue, elapsed);
}

static void forge(uint8_t *record, size_t size)
{
	if (size < HEADER + CHECKSUM)
		return;
	overwrite_fields(record, size - CHECKSUM);
	seal(record, size);
}

/* The kind that it says it is, if any. */
static enum kind kind_of(const uint8_t *record, size_t size)
{
	const char *letter = size > 2 ? memchr(letters, record[2], KINDS) : NULL;

	return letter ? (enum kind)(letter - letters) : NODE;
}

static bool is_refusal(int error)
{
	return error == -EMSGSIZE || error == -EBADMSG || error == -ENOMSG || error == -ENOTSUP ||
	       error == -EDOM || error == -ENOTEMPTY || error == -EINVAL;
}

static void offer(enum kind kind, unsigned which, const uint8_t *record, size_t size)
{
	uint8_t *exact = exact_copy(record, size);
	long verdict = verdict_on(exact, size);
	int used;

	memcpy(&before, &world, sizeof(world));
	if (kind == LOOP && which & 64)
		used = sched_loop_load_game(&world.loop, exact, size);
	else
		used = load(kind, which, exact, size);
	free(exact - 1);
	require_agreement(verdict, used, record, size, letters[kind]);
	REQUIRE(verdict < 0 || used != -EDOM);
	if (used < 0) {
		REQUIRE(is_refusal(used));
		REQUIRE(!memcmp((const char *)&before, (const char *)&world, sizeof(world)));
		return;
	}
	REQUIRE((size_t)used <= size);
	require_sound(&world.loop, &world.queue);
	save_and_restore();
}

/* Calls that vary the world that a record meets, and that work on whatever was loaded. */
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
		sched_clock_set_scale(clock_for(which), (which >> 2) / 7.0);
	else if (action == 6)
		sched_node_set_priority(node, (int)which - 128);
	else if (action == 7)
		sched_queue_set_chain_limit(&world.queue, which < 255 ? which : SIZE_MAX);
	else if (action == 8)
		sched_loop_set_chain_limit(&world.loop, which < 255 ? which : SIZE_MAX);
	else if (action == 9)
		(which & 4 ? sched_clock_hold : sched_clock_release)(clock_for(which));
	else
		sched_node_cancel(node);
	require_sane(node);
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

static size_t fresh_record(uint8_t *record, bool of_loop)
{
	int size = of_loop ? sched_loop_save(&world.loop, record, SCHED_RECORD_MAX)
			   : sched_queue_save(&world.queue, record, SCHED_RECORD_MAX);

	return is_saved(size, record) ? (size_t)size : 0;
}

/* The seeds in fuzz.sh count on action 2, for a record that goes to its own loader. */
static void offer_next(unsigned action, unsigned which)
{
	uint8_t record[ROOM];
	size_t size = action % 4 == 3 ? fresh_record(record, action & 4) : raw_record(record);

	if (action % 4 == 1) {
		offer((enum kind)(action / 4 % KINDS), which, record, size);
		return;
	}
	forge(record, size);
	offer(kind_of(record, size), which, record, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	input.bytes = bytes;
	input.size = size;
	create_world();
	while (input.size) {
		unsigned action = next_byte(), which = next_byte();

		if (action % 4 == 0)
			stir(action / 4 % 11, which);
		else
			offer_next(action, which);
	}
	play(0);
	play(SCHED_SECOND);
	play(SCHED_NEVER);
	return 0;
}
