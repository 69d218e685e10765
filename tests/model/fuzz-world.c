/*
 * sched_world_restore() under libFuzzer.  An input stirs a small game, saves it, and later offers
 * it that record with some fields changed and its sums made good again, or raw bytes.  A refusal
 * must change no byte of the game, and agree with sched_record_check().  What is restored must pass
 * the consistency check, be dumped, save to a record that gives the same digest again, and run.
 */
#include "fuzz-game.h"
#include "fuzz.h"

/* For a standalone queue, which has no clocks. */
static const struct sched_part timers[] = {
	SCHED_PART(struct actor, owner, 2),
	SCHED_PART_ARRAY(struct actor, node, 3),
	SCHED_PARTS_END,
};

static const struct sched_callback callbacks[] = { SCHED_CALLBACK(on_run, 1), SCHED_CALLBACKS_END };

static struct {
	uint8_t bytes[ROOM];
	size_t size;
} kept;

static void *last_actor(const struct sched_group *group, size_t index)
{
	(void)group;
	return &world.actor[ACTORS - 1 + index];
}

static bool excuse(const struct sched_world *game, const struct sched_node *node)
{
	(void)game;
	(void)node;
	return true;
}

enum { OF_QUEUE = 1, PATCHED = 2, ONE_GROUP = 4, KEEPS_SETTINGS = 8 };

/* Zeros give the usual world, of the loop and all the actors.  The next call overwrites it. */
static const struct sched_world *any_world(unsigned how)
{
	static struct sched_group groups[2];
	static struct sched_world game;
	const struct sched_part *parts = how & OF_QUEUE ? timers : how & PATCHED ? patched : whole;

	groups[0] = (struct sched_group){ 1, parts, world.actor, ACTORS - 1, NULL };
	groups[1] = (struct sched_group){ 2, parts, NULL, 1, last_actor };
	game = (struct sched_world){ .loop = how & OF_QUEUE ? NULL : &world.loop,
				     .queue = how & OF_QUEUE ? &world.queue : NULL,
				     .groups = groups,
				     .group_count = how & ONE_GROUP ? 1 : 2,
				     .callbacks = callbacks,
				     .unsaved = excuse,
				     .flags = how & KEEPS_SETTINGS ? SCHED_LOAD_KEEP_SETTINGS : 0 };
	return &game;
}

#define EACH_NODE(each)                                                                            \
	for (struct actor *actor = world.actor; actor < world.actor + ACTORS; actor++)             \
		for (struct sched_node *each = actor->node; each < actor->node + NODES; each++)

/* Only a world that leaves out parts can have an owner or a clock outside it. */
static long save(const struct sched_world *game, uint8_t *record, bool lists_all)
{
	long size = sched_world_save(game, record, ROOM);

	REQUIRE(size > HEAD_SIZE || (size == -ENXIO && !lists_all) ||
		(size == -ERANGE && has_too_many_armings(game->loop, game->queue)));
	return size;
}

/* A world cannot be saved while one of its nodes waits outside it. */
static void keep_a_save(unsigned how)
{
	long size;

	EACH_NODE(node)
		if (sched_node_pending(node) &&
		    (sched_node_queue(node) == &world.queue) != (how & OF_QUEUE))
			sched_node_cancel(node);
	size = save(any_world(how), kept.bytes, !(how & (PATCHED | ONE_GROUP)));
	if (size < 0)
		return;
	kept.size = (size_t)size;
	require_sealable(kept.bytes, kept.size);
}

static long restore(const struct sched_world *game, const uint8_t *record, size_t size)
{
	long used;

	memcpy(&before, &world, sizeof(world));
	used = sched_world_restore(game, record, size);
	if (used < 0)
		require_unchanged();
	else
		check();
	return used;
}

static uint64_t digest_of(const struct sched_world *game)
{
	uint64_t digest;

	REQUIRE(!sched_world_digest(game, &digest));
	return digest;
}

static size_t count_timers(void)
{
	return sched_loop_count(&world.loop) + sched_queue_count(&world.queue);
}

static void save_and_restore_again(const struct sched_world *game, bool lists_all)
{
	uint8_t record[ROOM];
	long size = save(game, record, lists_all);
	size_t timers = count_timers();
	uint64_t digest;

	if (size < 0)
		return;
	REQUIRE(verdict_on(record, (size_t)size) == size);
	digest = digest_of(game);
	REQUIRE(restore(game, record, (size_t)size) == size);
	/* A restore ends the timers that were excused, and one of them may have been a stun. */
	REQUIRE(digest_of(game) == digest || (!lists_all && count_timers() < timers));
}

static void require_dumpable(void)
{
	char last = 0;

	REQUIRE(!sched_loop_dump(&world.loop, SCHED_DUMP_JSON, take_text, &last) && last == '\n');
	REQUIRE(!sched_queue_dump(&world.queue, SCHED_DUMP_JSON, take_text, &last) && last == '\n');
}

static bool is_refusal(long error)
{
	return error == -EMSGSIZE || error == -EBADMSG || error == -ENOMSG || error == -ENOTSUP ||
	       error == -EDOM || error == -ENXIO || error == -ELOOP || error == -ERANGE ||
	       error == -E2BIG;
}

static void offer(unsigned how, const uint8_t *record, size_t size)
{
	const struct sched_world *game = any_world(how);
	uint8_t *exact = exact_copy(record, size);
	long verdict = verdict_on(exact, size), used = restore(game, exact, size);

	REQUIRE(used > 0 || is_refusal(used));
	/* A world of the other kind is refused as foreign. */
	if (used != -ENOMSG)
		require_agreement(verdict, used, exact, size, 'W');
	free(exact - 1);
	if (used < 0)
		return;
	require_dumpable();
	if (how & 16)
		save_and_restore_again(game, !(how & (PATCHED | ONE_GROUP)));
	/* Nothing could stop a repeater that has no callback. */
	EACH_NODE(node)
		REQUIRE(!sched_node_set_fn(node, on_run, NULL));
	if (how & 32)
		return;
	play(SCHED_MS);
	play(20 * SCHED_MS);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	input.bytes = bytes;
	input.size = size;
	create_world();
	keep_a_save(0);
	while (input.size) {
		unsigned action = next_byte(), which = next_byte();
		uint8_t record[ROOM] = { 0 };

		memcpy(record, kept.bytes, kept.size);
		if (action % 8 < 3)
			stir(action / 8 % STIRS, which);
		else if (action % 8 == 3)
			keep_a_save(which);
		else if (action == 4)
			offer(which, record, raw_record(record));
		else
			offer(which, record, forge(record, kept.size, action));
	}
	play(0);
	play(SCHED_SECOND);
	play(SCHED_NEVER);
	return 0;
}
