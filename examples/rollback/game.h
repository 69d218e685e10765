/* A small deterministic game, all in one flat struct. */
#ifndef GAME_H
#define GAME_H

#include <gamesched.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PLAYERS	 2 /* the first entities are their heroes, which never die */
#define ENTITIES 32

enum button { NOTHING, SUMMON, HASTE, FREEZE, BUTTONS };

/* The numbers of an entity's parts, in save files and in dumps. */
enum part { PART_CLOCK = 1, PART_TIMERS, PART_ATTACK, PART_POISON, PART_HIT_STOP, PART_FREEZE };

struct entity {
	struct game *game;
	struct sched_clock clock;
	struct sched_owner timers;
	struct sched_node attack, poison;   /* on the entity's clock */
	struct sched_node hit_stop, freeze; /* on the game's: each pauses the two above */
};

/* All of the game but its timers. */
struct numbers {
	uint32_t dice, spawns, deaths;
	uint32_t health[ENTITIES]; /* 0 in a free slot */
};

/* Every pointer in it leads back into it, or to a function.  So it must stay where it is. */
struct game {
	struct numbers numbers;
	struct sched_loop loop;
	struct entity entities[ENTITIES];

	/* What a digest or a save file is made from. */
	struct sched_group group;
	struct sched_world world;
};

/* The bytes are only for copying back into the game that they came from. */
struct snapshot {
	unsigned char bytes[sizeof(struct game)];
	uint64_t checksum;
};

/* Stands in for dice, players and the network: the same value always gives the same result. */
static inline uint32_t scramble(uint32_t value)
{
	uint64_t wide = (value + UINT64_C(1)) * UINT64_C(0x9e3779b97f4a7c15);

	return (uint32_t)((wide ^ wide >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* game.c */
void game_init(struct game *game);
void game_step(struct game *game, const enum button buttons[PLAYERS]);
/* A bug to be found: makes an entity's next attack one flick late. */
void game_delay_attack(struct game *game, int entity);
/* Ends the program if the library gave an error. */
void must(long result);

/* snapshot.c */
void game_save(const struct game *game, struct snapshot *to);
void game_restore(struct game *game, const struct snapshot *from);

/* file.c: each says why, if it fails. */
bool game_write(const struct game *game, const char *path);
bool game_read(struct game *game, const char *path);

/* desync.c */
void explain_desync(const struct game *ours, const struct game *theirs);

#ifdef __cplusplus
}
#endif

#endif
