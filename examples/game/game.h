/*
 * A small arena game.  Everything in it that takes time is a node.
 *
 *	main.c		the window and the frame loop
 *	input.c		keys and the pause menu
 *	rules.c		the player, drones and bolts, and the script of the waves
 *	haste.c		the pick-up that speeds up cooldowns
 *	save.c		quick-save and quick-load
 *	world.c		entities, their clocks, and Chipmunk
 *	scene.c		draws the arena, the cooldown bars and the menu
 *	timeline.c	draws the pending nodes
 *	draw.c, font.c	shapes and letters
 *	script.c	plays the game without a player
 */
#ifndef GAME_H
#define GAME_H

#include <SDL.h>
#include <chipmunk/chipmunk.h>
#include <gamesched.h>

#define WIDTH	     960
#define HEIGHT	     713
#define ARENA_TOP    56
#define ARENA_BOTTOM 456

#define ZONE_CENTRE cpv(690, 256)
#define ZONE_RADIUS 150
#define ZONE_SCALE  0.25

#define PICKUP_CENTRE cpv(470, 400)
#define PICKUP_RADIUS 12

#define MAX_ENTITIES 128
#define LIVES	     5
#define SHOCK_RADIUS 190

enum kind { UNUSED, PLAYER, DRONE, BOLT, ROCK, SPARK };

struct entity {
	enum kind kind;
	cpBody *body;
	cpShape *shape;
	cpVect before; /* the position one step ago, for interpolation */
	cpVect heading;
	bool doomed;
	struct sched_clock clock; /* under the game's or the zone's */
	struct sched_owner mind;  /* what a stun holds back */
	struct sched_node think, stun, expire;
};

enum ability { FIRE, DASH, SHOCK, ABILITIES };
enum menu_item { RESUME, STEP, SAVE, LOAD, QUIT, MENU_ITEMS };

/* The plain numbers that a load takes back. */
struct tally {
	int lives, score, shots, steps;
	int wave, wave_step; /* all that the script of the waves has, besides its node */
	uint64_t dice;
};

struct game {
	struct sched_loop loop;
	struct sched_clock zone;
	struct sched_node physics, wave, restock;
	cpSpace *space;
	struct entity entities[MAX_ENTITIES];

	struct entity *player;
	struct sched_node cooldown[ABILITIES], shield, ripple, haste;
	struct tally tally;

	/* A load leaves the rest alone.  These nodes are on the real clock. */
	struct sched_node blink, notice;
	const char *notice_text;
	bool held[SDL_NUM_SCANCODES];
	bool pressed[SDL_NUM_SCANCODES]; /* since the player's last step */
	enum menu_item selected;
	int blinks, best;
	bool quit;
};

extern struct game game;

/* input.c */
void input_init(void);
void input_handle(const SDL_Event *event);
cpVect input_direction(void);
bool input_wants(enum ability ability);
void input_end_step(void);

/* rules.c */
void rules_start(void);
sched_fn waves, steering, drone_lunges, drone_bursts;

/* haste.c */
void haste_init(void);
void haste_collect(void);
sched_time haste_cooldown(sched_time normal);
sched_fn haste_ends;

/* save.c: each returns what to tell the player.  Call them between frames. */
const char *quick_save(void);
const char *quick_load(void);

/* world.c */
void world_init(void);
void world_fini(void);
void entity_add_body(struct entity *entity, enum kind kind, cpVect position, cpFloat radius,
		     cpFloat mass);
void entity_remove_body(struct entity *entity);
struct entity *entity_new(enum kind kind, cpVect position, cpFloat radius, cpFloat mass);
void entity_expire_after(struct entity *entity, sched_time delay);
void entity_doom(struct entity *entity);
cpVect entity_position(const struct entity *entity);
bool entity_in_zone(const struct entity *entity);
sched_fn physics, entity_expires;

/* scene.c */
void scene_draw(void);

/* timeline.c */
void timeline_draw(void);

/* script.c */
bool script_open(const char *path);
void script_frame(void);
bool script_close(void);

#endif
