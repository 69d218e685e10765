/*
 * For ThreadSanitizer.  "threads apart" plays the same game on two threads, one on the default
 * loop and one on its own.  "threads shared" commits the mistake of giving both the same loop.
 */
#define _POSIX_C_SOURCE 200809L
#include <gamesched.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACTORS = 20, ROUNDS = 3, FRAMES = 100 };

struct actor {
	struct sched_clock clock;
	struct sched_owner owner;
	struct sched_node cooldown, pulse;
};

struct player {
	pthread_t thread;
	struct sched_loop *loop; /* NULL for the default */
	struct actor actors[ACTORS];
	int waits_for; /* how many players must have finished before this one starts */
	long runs;
	uint64_t outcome;
};

/* Relaxed: the turns that it gives are no synchronisation in the sanitizer's eyes. */
static atomic_int finished;

static void require(bool holds, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "threads: %s failed\n", what);
	abort();
}

static void cool_down(struct sched_node *node)
{
	struct actor *actor = sched_container_of(node, struct actor, cooldown);

	sched_owner_after(&actor->owner, node, &actor->clock.fixed, 40 * SCHED_MS);
}

static int count_bytes(void *context, const char *bytes, size_t size)
{
	(void)bytes;
	*(uint64_t *)context += size;
	return 0;
}

static void spawn(struct player *player, struct sched_loop *loop, int i)
{
	struct actor *actor = &player->actors[i];

	require(!sched_clock_init(&actor->clock, &loop->game), "a new clock");
	sched_clock_set_scale(&actor->clock, (i + 1) / 7.0);
	sched_owner_init(&actor->owner, NULL);
	sched_node_init(&actor->cooldown, cool_down);
	sched_node_init(&actor->pulse, NULL);
	require(sched_schedule(player->loop, &actor->cooldown, 0) == 1, "an immediate run");
	sched_node_every(&actor->pulse, &actor->clock.update, 0, 30 * SCHED_MS);
}

/* The parts that might be tempted to keep a static buffer or table. */
static void inspect(struct player *player, struct sched_loop *loop)
{
	static const struct sched_part parts[] = { SCHED_PART(struct actor, clock, 1),
						   SCHED_PART(struct actor, owner, 2),
						   SCHED_PART(struct actor, cooldown, 3),
						   SCHED_PART(struct actor, pulse, 4),
						   SCHED_PARTS_END };
	static const struct sched_callback callbacks[] = { SCHED_CALLBACK(cool_down, 1),
							   SCHED_CALLBACKS_END };
	const struct sched_group group = {
		.number = 1, .parts = parts, .objects = player->actors, .count = ACTORS
	};
	const struct sched_world world = {
		.loop = loop, .groups = &group, .group_count = 1, .callbacks = callbacks
	};
	unsigned char record[ACTORS * 512];
	uint64_t digest = 0;

	require(sched_world_save(&world, record, sizeof(record)) > 0, "a save");
	require(sched_world_restore(&world, record, sizeof(record)) > 0, "a restore");
	require(!sched_world_digest(&world, &digest), "a digest");
	require(!sched_loop_check(loop, NULL), "the check");
	require(!sched_loop_dump(loop, SCHED_DUMP_JSON, count_bytes, &player->outcome), "a dump");
	player->outcome += digest;
}

static void play_round(struct player *player)
{
	struct sched_loop *loop = player->loop ? player->loop : sched_loop_default();

	if (player->loop)
		sched_loop_init(loop);
	for (int i = 0; i < ACTORS; i++)
		spawn(player, loop, i);
	for (int frame = 0; frame < FRAMES; frame++) {
		struct actor *actor = &player->actors[frame % ACTORS];

		sched_owner_pause(&actor->owner);
		player->runs += sched_loop_frame(loop, 16 * SCHED_MS);
		sched_owner_resume(&actor->owner);
		if (frame % 25 == 0)
			inspect(player, loop);
	}
	/* The end of any loop looks at the default, which the other thread is changing. */
	if (!player->loop)
		sched_loop_set_default(loop);
	sched_loop_fini(loop);
}

static void *play(void *context)
{
	struct player *player = context;

	while (atomic_load_explicit(&finished, memory_order_relaxed) < player->waits_for)
		sched_yield();
	for (int round = 0; round < ROUNDS; round++)
		play_round(player);
	atomic_fetch_add_explicit(&finished, 1, memory_order_relaxed);
	return NULL;
}

int main(int argc, char **argv)
{
	static struct sched_loop own;
	static struct player players[2];

	if (argc == 2 && strcmp(argv[1], "shared") == 0) {
		players[1].waits_for = 1; /* so that the report comes before any damage */
	} else if (argc == 2 && strcmp(argv[1], "apart") == 0) {
		players[1].loop = &own;
	} else {
		fputs("usage: threads apart|shared\n", stderr);
		return EXIT_FAILURE;
	}
	for (int i = 0; i < 2; i++)
		require(!pthread_create(&players[i].thread, NULL, play, &players[i]), "a thread");
	for (int i = 0; i < 2; i++)
		pthread_join(players[i].thread, NULL);
	require(players[0].runs > 0 && players[0].runs == players[1].runs &&
			players[0].outcome == players[1].outcome,
		"the comparison of the two games");
	return 0;
}
