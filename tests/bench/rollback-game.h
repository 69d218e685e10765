/*
 * The game that every route plays.  A route includes this and defines the functions that it
 * declares, so that they are inlined.  All state is in the timers: a character is alive while its
 * clock is, and a projectile while its timer is pending.
 *
 * Delays are whole steps, and scales are quarters, so integers and clocks agree exactly.  No
 * callback touches another timer, so the order within a step does not matter.
 */
#ifndef BENCH_ROLLBACK_GAME_H
#define BENCH_ROLLBACK_GAME_H

#include "rollback.h"

/* HEAL is periodic, THINK arms itself again, and the cooldowns are armed by input. */
enum { HEAL, THINK, FIRST_COOLDOWN };
enum { HEAL_STEPS = 60, FULL_SPEED = 4 };
/* In steps: how often a projectile's place is used, a place is hit, and a character has input. */
enum { SHOT_INTERVAL = 120, HIT_INTERVAL = 480, INPUT_INTERVAL = 60 };

static void run_timers(void);
static bool is_alive(uint32_t character);
static void spawn(uint32_t character, uint32_t steps_to_heal);
static void despawn(uint32_t character);
static void set_speed(uint32_t character, uint32_t quarters); /* 0 is a hit-stop */
static void arm(uint32_t character, uint32_t timer, uint32_t steps);
static void cancel(uint32_t character, uint32_t timer);
static void shoot(uint32_t projectile, uint32_t steps);
static void hit(uint32_t projectile);

static inline uint64_t scramble(uint64_t value)
{
	value *= UINT64_C(0x9e3779b97f4a7c15);
	return (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

/* Every callback calls this.  It returns the delay for THINK. */
static inline uint32_t note_run(uint32_t entity, uint32_t timer)
{
	uint64_t hash = scramble(((uint64_t)match.step << 32) + (uint64_t)entity * 8 + timer);

	match.tally += hash;
	return 15 + (uint32_t)(hash >> 59);
}

static inline void note_expiry(uint32_t projectile)
{
	note_run(projectile, TIMERS);
}

/* How many events come before a step, if a pool has one for each place in an interval. */
static inline uint64_t events_before(uint32_t step, uint32_t places, uint32_t interval)
{
	return (uint64_t)step * places / interval;
}

#define FOR_EACH_EVENT(event, places, interval)                                                    \
	for (uint64_t event = events_before(match.step, places, interval),                         \
		      end = events_before(match.step + 1, places, interval);                       \
	     event < end; event++)

static inline void be_born(uint32_t character, uint64_t *dice)
{
	spawn(character, 1 + random_below(dice, HEAL_STEPS));
	arm(character, THINK, 1 + random_below(dice, 30));
}

static inline void give_input(uint32_t character, uint64_t *dice)
{
	static const uint32_t speeds[] = { 0, 2, 4, 4, 4, 4, 6, 8 };
	uint32_t cooldown = FIRST_COOLDOWN + random_below(dice, TIMERS - (int)FIRST_COOLDOWN);
	uint32_t kind = random_below(dice, 24);

	if (!is_alive(character))
		be_born(character, dice);
	else if (kind < 17)
		arm(character, cooldown, 30 + random_below(dice, 180));
	else if (kind < 19)
		cancel(character, cooldown);
	else if (kind < 23)
		set_speed(character, speeds[random_below(dice, COUNT(speeds))]);
	else
		despawn(character);
}

/* A guess at a step's input is always wrong, so a rollback has births and deaths to undo. */
static void play_step(bool guessed)
{
	uint64_t dice = scramble((uint64_t)match.step * 2 + guessed);

	run_timers();
	for (uint32_t character = 0; !match.step && character < match.characters; character++)
		be_born(character, &dice);
	FOR_EACH_EVENT(event, match.characters, INPUT_INTERVAL)
	give_input(random_below(&dice, match.characters), &dice);
	FOR_EACH_EVENT(event, match.projectiles, HIT_INTERVAL)
	hit(random_below(&dice, match.projectiles));
	FOR_EACH_EVENT(event, match.projectiles, SHOT_INTERVAL)
	if (random_below(&dice, 16))
		shoot((uint32_t)(event % match.projectiles), 90 + random_below(&dice, 30));
}

#endif
