/* The routes by which one game can be rolled back.  rollback-game.h has the game. */
#ifndef BENCH_ROLLBACK_H
#define BENCH_ROLLBACK_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TIMERS = 7 }; /* of a character; a projectile has one */

/* One route plays at a time.  None of this is rolled back. */
extern struct match {
	uint32_t characters, projectiles; /* places in the two pools */
	uint32_t step;			  /* the one being played */
	uint64_t tally;			  /* a hash of the timers that ran, in any order */
} match;

struct route {
	const char *name;
	/* Makes a world with nothing alive, and returns the room that a snapshot needs. */
	size_t (*begin)(void);
	void (*step)(bool guessed);
	size_t (*save)(char *snapshot, size_t room);
	void (*restore)(const char *snapshot, size_t size);
	uint64_t (*digest)(void);
	size_t (*pending)(void);
	void (*end)(void);
};

/* One multiplication for eight bytes.  It reads on to a multiple of 32. */
uint64_t hash_bytes(const void *start, size_t size);

extern const struct route by_integers, by_copy, by_world, by_scattered, by_arrays, by_cxx;

#ifdef __cplusplus
}
#endif

#endif
