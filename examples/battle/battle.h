/* The demo: two armies fight while a director plays with their time. */
#ifndef BATTLE_H
#define BATTLE_H

#include <gamesched.h>

#define ACTORS 10000
#define HERO   0 /* cannot be hurt, so that the director can watch it to the end */

struct projectile {
	int target; /* an index, since the target may be freed first */
	int distance;
	struct sched_node fly;
};

struct actor {
	int id, health, shots;
	struct sched_clock clock;
	struct sched_owner owner;
	struct sched_node cooldown;
	struct projectile arrow;
};

struct battle {
	struct sched_loop loop;
	struct sched_clock zone;
	struct actor *actors[ACTORS]; /* NULL when dead */
	int alive;
	long shots, hits;
	bool truce;
	const char *scene;
	int scenes_passed, scenes_failed;
};

extern struct battle battle;

/* army.c */
bool army_muster(void);
void army_dismiss(void);

/* director.c */
void director_start(void);

#endif
