/* Rollback with no library: countdowns, packed together so that a snapshot is one copy. */
#include "rollback-game.h"

#include <stdlib.h>
#include <string.h>

enum { LANES = 4 };

/* A countdown is in quarters of a step, and is 0 when idle. */
struct character {
	uint32_t left[TIMERS];
	uint16_t speed, alive;
};

static struct character *characters;
static uint32_t *projectiles; /* after the characters, in the same block */
static size_t bytes;

static size_t begin(void)
{
	bytes = match.characters * sizeof(*characters) + match.projectiles * sizeof(*projectiles);
	characters = allocate(1, bytes + LANES * sizeof(uint64_t)); /* the digest reads on */
	projectiles = (uint32_t *)(characters + match.characters);
	return bytes;
}

static void end(void)
{
	free(characters);
}

/* Returns whether it ran out.  Half are idle, so a branch on that would be mispredicted. */
static inline bool count_down(uint32_t *left, uint32_t speed)
{
	uint32_t was = *left;

	if (__builtin_expect(was - 1 < speed, 0))
		return true;
	*left = was - (speed & -(uint32_t)(was != 0));
	return false;
}

static void run_timers(void)
{
	for (uint32_t i = 0, count = match.characters; i < count; i++) {
		uint32_t *left = characters[i].left, speed = characters[i].speed;

#pragma GCC unroll 7
		for (uint32_t timer = 0; timer < TIMERS; timer++) {
			uint32_t steps;

			if (!count_down(&left[timer], speed))
				continue;
			steps = note_run(i, timer);
			if (timer == HEAL)
				left[timer] += HEAL_STEPS * FULL_SPEED - speed;
			else
				left[timer] = timer == THINK ? steps * FULL_SPEED : 0;
		}
	}
	for (uint32_t i = 0, count = match.projectiles; i < count; i++) {
		if (count_down(&projectiles[i], FULL_SPEED)) {
			note_expiry(i);
			projectiles[i] = 0;
		}
	}
}

static bool is_alive(uint32_t character)
{
	return characters[character].alive;
}

static void spawn(uint32_t character, uint32_t steps_to_heal)
{
	characters[character].alive = true;
	set_speed(character, FULL_SPEED);
	arm(character, HEAL, steps_to_heal);
}

static void despawn(uint32_t character)
{
	memset(&characters[character], 0, sizeof(*characters));
}

static void set_speed(uint32_t character, uint32_t quarters)
{
	characters[character].speed = (uint16_t)quarters;
}

static void arm(uint32_t character, uint32_t timer, uint32_t steps)
{
	characters[character].left[timer] = steps * FULL_SPEED;
}

static void cancel(uint32_t character, uint32_t timer)
{
	characters[character].left[timer] = 0;
}

static void shoot(uint32_t projectile, uint32_t steps)
{
	projectiles[projectile] = steps * FULL_SPEED;
}

static void hit(uint32_t projectile)
{
	projectiles[projectile] = 0;
}

static size_t save(char *snapshot, size_t room)
{
	memcpy(snapshot, characters, room);
	return room;
}

static void restore(const char *snapshot, size_t size)
{
	memcpy(characters, snapshot, size);
}

/* Each round is one to one, so a single difference always shows. */
static inline uint64_t mix(uint64_t hash, uint64_t word)
{
	return ((hash << 29 | hash >> 35) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

/* The lanes do not wait for each other. */
uint64_t hash_bytes(const void *start, size_t size)
{
	uint64_t lanes[LANES] = { 0 }, hash = size, word;

	for (size_t at = 0; at < size; at += sizeof(lanes)) {
#pragma GCC unroll 4
		for (size_t i = 0; i < LANES; i++) {
			memcpy(&word, (const char *)start + at + i * sizeof(word), sizeof(word));
			lanes[i] = mix(lanes[i], word);
		}
	}
	for (size_t i = 0; i < LANES; i++)
		hash = mix(hash, lanes[i]);
	return scramble(hash);
}

static uint64_t digest(void)
{
	return hash_bytes(characters, bytes);
}

static size_t pending(void)
{
	size_t count = 0;

	for (uint32_t i = 0; i < match.characters; i++)
		for (uint32_t timer = 0; timer < TIMERS; timer++)
			count += characters[i].left[timer] != 0;
	for (uint32_t i = 0; i < match.projectiles; i++)
		count += projectiles[i] != 0;
	return count;
}

const struct route by_integers = {
	"integers", begin, play_step, save, restore, digest, pending, end,
};
