/* A small deterministic game whose whole state, timers included, is one struct. */
#ifndef WORLD_H
#define WORLD_H

#include <gamesched.h>

#define FIGHTERS 8

enum timer { ATTACK, POISON, HASTE, STUN, WALK, TIMERS };

struct fighter {
	struct sched_clock clock;
	struct sched_owner owner; /* of the timers that a stun holds back */
	struct sched_node timer[TIMERS];
};

struct world {
	uint32_t frame, dice;
	uint32_t calls; /* callbacks so far */
	struct sched_loop loop;
	struct sched_clock swamp;
	struct fighter fighter[FIGHTERS];
};

/* One callback, as the rest of the game would see it. */
struct call {
	uint32_t frame;
	int fighter;
	enum timer timer;
	sched_time time; /* on the fighter's clock */
};

extern struct world world;

/* world.c */
uint32_t scramble(uint32_t value);
void world_init(void);
void world_start(void);
void world_frame(uint32_t input, void (*watch)(const struct call *call));

/* save.c: 0, or a negative errno value */
int world_save(const char *path);
int world_load(const char *path);

#endif
