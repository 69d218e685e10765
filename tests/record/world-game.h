/*
 * A seeded game that uses every feature, for the tests that disturb it.
 *
 * All that it sees goes to note().  Its course depends on nothing but its seed, its facts and the
 * library's state, so whatever a copy or a restore gets wrong shows as a different note.
 */
#ifndef TESTS_WORLD_GAME_H
#define TESTS_WORLD_GAME_H

#include "harness.h"

enum { ZONES = 2, HEROES = 3, MONSTERS = 3, ACTORS = HEROES + MONSTERS, TIMERS = 2 };
enum { ACTOR_NODES = TIMERS + 2, GAME_NODES = ACTORS * ACTOR_NODES + ZONES };
enum { GAME_CLOCKS = ZONES + ACTORS, GAME_OWNERS = GAME_CLOCKS, MENU_NODES = 3 };

struct zone {
	struct sched_clock time;
	struct sched_owner squad;
	struct sched_node weather;
};

struct actor {
	struct sched_node timer[TIMERS], script, stun;
	struct sched_owner life;
	struct sched_clock time;
};

/* It lives in real time, and is saved with the rest. */
struct panel {
	struct sched_clock time;
	struct sched_node blink;
};

struct cast {
	struct zone zones[ZONES];
	struct actor heroes[HEROES];
	struct actor heap[2 * MONSTERS]; /* the monsters lie in every other place, backwards */
};

/* What a restore leaves as it finds it. */
struct settings {
	size_t budget, chain_limit;
	sched_time step;
	bool in_menu;
};

enum host_stage { BEFORE_TURN, RUNNING_STEPS, BETWEEN_PASSES, IN_PASS };

/* What a program would save by itself, beside a world. */
struct facts {
	uint64_t random, history;
	size_t notes;
	int step[ACTORS], inner_step[ACTORS];
	struct settings settings;
	/* How far the host has come. */
	unsigned turn, takes_left;
	enum host_stage stage;
	enum sched_phase phase;
	sched_time now; /* of a standalone queue */
};

/* One flat struct, so that a copy of its bytes is a snapshot. */
struct game {
	uint64_t seed;
	bool has_loop, has_source;
	struct sched_loop loop;
	struct sched_queue queue;
	struct sched_calendar calendar;
	struct sched_source source;
	sched_time reading;
	struct cast cast;
	struct panel panel;
	struct sched_node menu[MENU_NODES]; /* real timers that are in no group */
	struct facts facts;
	struct sched_group groups[4];
	struct sched_world world;
};

/* The one that is being played. */
extern struct game *game;

struct game_hooks {
	void (*noted)(const char *what, int64_t value);
	/* Called at each moment inside a turn from which the host could go on after a restore. */
	void (*could_save)(bool in_callback);
};

extern struct game_hooks game_hooks;

/* world-game.c: the host. */
uint64_t next_random(uint64_t *state);
void note(const char *what, int64_t value);
#define NOTE(call) note(#call, (int64_t)(call))
/* A fresh loop or queue, and objects that are all zeros. */
void game_blank(struct game *place, uint64_t seed, sched_time reading);
void game_begin(struct game *place, uint64_t seed);
/* Plays one turn, or what is left of it. */
void game_turn(void);
void game_offer_save(void);
void game_apply(struct settings settings);
void game_check(void);
uint64_t game_digest(void);

/* world-moves.c: what happens in it. */
extern const struct sched_callback game_callbacks[];
void game_populate(void);
void game_move(void);
void game_look(void);
/* Does something on the real clock, which is no part of the game. */
void game_use_real_clock(uint64_t *random);
bool game_is_real(const struct sched_node *node);
struct actor *game_actor(size_t index);

#endif
