/* A small world for the tests of single rules: two squads, and four units that lie scattered. */
#ifndef TESTS_WORLD_CAMP_H
#define TESTS_WORLD_CAMP_H

#include "harness.h"

enum { SQUADS = 2, UNITS = 4 };

struct squad {
	struct sched_clock time;
	struct sched_owner life;
	struct sched_node rally;
};

struct unit {
	struct sched_node effect, stun;
	struct sched_owner life;
	struct sched_clock time;
};

/* One block, so that a refused call can be shown to have changed no byte of it. */
struct camp {
	struct sched_loop loop;
	struct sched_queue queue;
	struct squad squads[SQUADS];
	struct unit units[UNITS];
	/* These are in no group. */
	struct sched_node stray;
	struct sched_owner stranger;
	struct sched_clock outside;
	struct sched_group groups[3]; /* the units, the squads, and room for one more */
	struct sched_world world;
};

struct save {
	uint8_t bytes[2048];
	size_t size;
};

extern struct camp camp;
extern const struct sched_part squad_parts[], unit_parts[];
extern const struct sched_callback camp_callbacks[];

#define WORLD	  (&camp.world)
#define UPDATE	  (&camp.loop.game.update)
#define MENU	  (&camp.loop.real.update)
#define EFFECT(i) (&camp.units[i].effect)

/* They log the letter of a unit's effect, as a capital or not, and s for any other node. */
void hurt(struct sched_node *node);
void heal(struct sched_node *node);

/* A fresh loop, and objects that are all zeros. */
void camp_blank(void);
/* The same, with each unit's clock under a squad's, and each node idle and set to hurt. */
void camp_pitch(void);
/* The same, with timers, stuns and scales that tie the objects to each other. */
void camp_pitch_busy(void);
/* The world gets a standalone queue in place of the loop. */
void camp_pitch_on_queue(void);

struct save camp_save(void);
void camp_restore(const struct save *save);
uint64_t camp_digest(void);
void camp_check(void);

/* Runs a frame, and gives the letters that it logged. */
const char *camp_frame(sched_time elapsed);
/* The letters since the last call of this or of camp_frame(). */
const char *camp_letters(void);

void camp_remember(void);
void camp_refused(const char *where, long result, int error);

/* The call gives -error, and changes no byte of the camp. */
#define CAMP_REFUSES(call, error) (camp_remember(), camp_refused(WHERE(#call), (call), (error)))
#define RESTORE(save)		  sched_world_restore(WORLD, (save).bytes, (save).size)

#endif
