/*
 * A copy or a restore leaves the future as it was.  Each seeded game is played twice: once in
 * peace, and once with disturbances and with other timers on the real clock.
 *
 * WORLD_GAMES=first,count plays other games than the usual few.
 */
#include "world-game.h"

#include <stdio.h>
#include <stdlib.h>

enum { TURNS = 40, USUAL_GAMES = 60 };

enum disturbance {
	REAL_TIMERS,
	COPY,
	RESTORE_OVER_LIVE,
	RESTORE_INTO_ZEROS,
	RESTORE_OVER_OLD_BYTES,
	RESTORE_OVER_STALE_BYTES,
	ANY
};

static struct game places[2];
static uint64_t random_state;

/* The notes of the game that was played in peace. */
static struct {
	int64_t *values;
	size_t count, room;
} peace;

static struct snapshot {
	bool is_taken, in_callback;
	struct game bytes;
	uint8_t record[8192];
	long size;
	uint64_t digest;
} snapshot;

/* This turn first finishes the pass of a save, so the host is a turn ahead of its callbacks. */
static bool is_finishing;

static unsigned chance(unsigned sides)
{
	return (unsigned)(next_random(&random_state) % sides);
}

static void remember(const char *what, int64_t value)
{
	(void)what;
	if (peace.count == peace.room) {
		int64_t *values = realloc(peace.values, (peace.room += 65536) * sizeof(*values));

		if (!values)
			abort();
		peace.values = values;
	}
	peace.values[peace.count++] = value;
}

static void require(const char *what, int64_t got, int64_t want)
{
	if (got != want)
		FAIL("game %lu, turn %u: %s gives %lld, not %lld", (unsigned long)game->seed,
		     game->facts.turn, what, (long long)got, (long long)want);
}

static void compare(const char *what, int64_t value)
{
	require("one more note", game->facts.notes < peace.count, true);
	require(what, value, peace.values[game->facts.notes]);
}

static void take_snapshot(bool in_callback)
{
	snapshot.is_taken = true;
	snapshot.in_callback = in_callback;
	snapshot.size = sched_world_save(&game->world, snapshot.record, sizeof(snapshot.record));
	require("the save", snapshot.size < 0 ? snapshot.size : 0, 0);
	require("the check", sched_record_check(snapshot.record, (size_t)snapshot.size),
		snapshot.size);
	GE(sched_world_save(&game->world, NULL, 0), snapshot.size);
	snapshot.digest = game_digest();
	memcpy(&snapshot.bytes, game, sizeof(*game));
}

static void perhaps_take_snapshot(bool in_callback)
{
	if (!snapshot.is_taken && !(in_callback && is_finishing) && !chance(8))
		take_snapshot(in_callback);
}

/* As after a wrong guess at another player's input. */
static void run_ahead(void)
{
	game_hooks = (struct game_hooks){ 0 };
	game->facts.random ^= chance(2);
	for (unsigned turns = chance(4); turns; turns--) {
		game_use_real_clock(&random_state);
		game_turn();
	}
}

static long try_to_restore(void)
{
	return sched_world_restore(&game->world, snapshot.record, (size_t)snapshot.size);
}

static void copy_back(void)
{
	memcpy(game, &snapshot.bytes, sizeof(*game));
	if (snapshot.in_callback)
		GE(game->has_loop ? sched_loop_recover(&game->loop)
				  : sched_queue_recover(&game->queue),
		   0);
}

static void move_to_zeros(void)
{
	struct game *old = game;

	game_blank(&places[old == places], old->seed, old->has_loop ? chance(3) * SECOND : 0);
	memset(old, 0xa5, sizeof(*old));
}

static void end_game_timers(void)
{
	if (game->has_loop)
		sched_clock_fini(&game->loop.game);
	else
		sched_queue_clear(&game->queue);
}

/* The restore may refuse these.  It must then have changed nothing, and the copy is undone. */
static void copy_stale_bytes(void)
{
	static struct game live, stale;
	long result;

	memcpy(&live, game, sizeof(live));
	if (chance(2))
		memcpy(&game->cast, &snapshot.bytes.cast, sizeof(game->cast));
	else
		memcpy(&game->cast.heroes[1], &snapshot.bytes.cast.heroes[1], sizeof(struct actor));
	memcpy(&stale, game, sizeof(stale));
	result = try_to_restore();
	if (result == -EFAULT) {
		EQ_MEM(game, &stale, sizeof(stale));
		memcpy(game, &live, sizeof(live));
	} else {
		require("the restore over stale bytes", result, snapshot.size);
	}
	game_check();
}

static void go_back(enum disturbance how)
{
	run_ahead();
	if (how == COPY) {
		copy_back();
		return;
	}
	if (how == RESTORE_INTO_ZEROS)
		move_to_zeros();
	game_apply(snapshot.bytes.facts.settings);
	/* A queue is ticked in its source's terms, so that must go back with it. */
	if (!game->has_loop)
		game->reading = snapshot.bytes.reading;
	if (how == RESTORE_OVER_OLD_BYTES) {
		end_game_timers();
		memcpy(&game->cast, &snapshot.bytes.cast, sizeof(game->cast));
	}
	if (how == RESTORE_OVER_STALE_BYTES)
		copy_stale_bytes();
	require("the restore", try_to_restore(), snapshot.size);
	game->facts = snapshot.bytes.facts;
}

static void play_in_peace(uint64_t seed)
{
	peace.count = 0;
	game_hooks = (struct game_hooks){ .noted = remember };
	game_begin(places, seed);
	while (game->facts.turn < TURNS)
		game_turn();
	game_look();
}

/* Returns how often it went back.  It does not near the end, where a pass would be left over. */
static unsigned play_disturbed(uint64_t seed, enum disturbance how)
{
	unsigned times = 0;

	random_state = ~seed;
	game_hooks = (struct game_hooks){ .noted = compare };
	game_begin(places, seed);
	while (game->facts.turn < TURNS) {
		bool may_save = how != REAL_TIMERS && game->facts.turn < TURNS - 2;

		is_finishing = snapshot.is_taken && snapshot.in_callback;
		snapshot.is_taken = false;
		game_hooks =
			(struct game_hooks){ compare, may_save ? perhaps_take_snapshot : NULL };
		game_use_real_clock(&random_state);
		game_turn();
		if (may_save && !snapshot.is_taken && !chance(4))
			take_snapshot(false);
		if (!snapshot.is_taken)
			continue;
		go_back(how == ANY ? (enum disturbance)(COPY + chance(ANY - COPY)) : how);
		game_check();
		require("the digest, once back", (int64_t)game_digest(), (int64_t)snapshot.digest);
		times++;
	}
	game_look();
	require("the count of notes", (int64_t)game->facts.notes, (int64_t)peace.count);
	return times;
}

struct seeds {
	uint64_t first, end;
};

static struct seeds seeds(uint64_t first, uint64_t count)
{
	char *given = getenv("WORLD_GAMES");

	if (given) {
		first = strtoull(given, &given, 10);
		count = *given == ',' ? strtoull(given + 1, NULL, 10) : 1;
	}
	return (struct seeds){ first, first + count };
}

static void play_games(enum disturbance how)
{
	struct seeds games = seeds((uint64_t)how * USUAL_GAMES, USUAL_GAMES);
	unsigned times = 0;

	for (uint64_t seed = games.first; seed < games.end; seed++) {
		play_in_peace(seed);
		times += play_disturbed(seed, how);
	}
	EQ(times > 0, how != REAL_TIMERS);
	free(peace.values);
	memset(&peace, 0, sizeof(peace));
}

TEST(real_timers_change_neither_future_nor_digest)
{
	play_games(REAL_TIMERS);
}

TEST(a_copy_keeps_the_future)
{
	play_games(COPY);
}

TEST(a_restore_over_the_live_game_keeps_the_future)
{
	play_games(RESTORE_OVER_LIVE);
}

TEST(a_restore_into_zeros_keeps_the_future)
{
	play_games(RESTORE_INTO_ZEROS);
}

TEST(a_restore_over_old_bytes_keeps_the_future)
{
	play_games(RESTORE_OVER_OLD_BYTES);
}

TEST(a_restore_over_stale_bytes_keeps_the_future_or_is_refused)
{
	play_games(RESTORE_OVER_STALE_BYTES);
}

TEST(any_mixture_keeps_the_future)
{
	play_games(ANY);
}

struct outcome {
	uint64_t digest, history;
};

/* Makes two moves, if not 0, and plays on.  The facts are put back, so only the library differs. */
static struct outcome branch(uint64_t first, uint64_t second)
{
	struct outcome outcome;

	memcpy(game, &snapshot.bytes, sizeof(*game));
	for (uint64_t move = first; move; move = second, second = 0) {
		game->facts.random = move;
		game_move();
		game->facts = snapshot.bytes.facts;
	}
	outcome.digest = game_digest();
	for (int i = 0; i < 4; i++)
		game_turn();
	game_look();
	outcome.history = game->facts.history;
	return outcome;
}

TEST(games_with_different_futures_have_different_digests)
{
	struct seeds games = seeds(0, USUAL_GAMES);
	unsigned same = 0, different = 0;

	game_hooks = (struct game_hooks){ 0 };
	for (uint64_t seed = games.first; seed < games.end; seed++) {
		random_state = ~seed;
		game_begin(places, seed);
		while (game->facts.turn < TURNS / 4) {
			uint64_t a = next_random(&random_state), b = next_random(&random_state);
			bool swaps = chance(2); /* or else one game makes no move */
			struct outcome one, other;

			game_turn();
			memcpy(&snapshot.bytes, game, sizeof(*game));
			one = branch(a, swaps ? b : 0);
			other = branch(swaps ? b : 0, a);
			memcpy(game, &snapshot.bytes, sizeof(*game));
			if (one.history != other.history)
				require("whether the digests differ", one.digest != other.digest,
					true);
			same += one.digest == other.digest;
			different += one.history != other.history;
		}
	}
	GT(same, 0);
	GT(different, 0);
}
