/*
 * A small arena game.  Everything in it that takes time is a node.
 *
 *	main.c		the window and the frame loop
 *	input.c		keys and the pause menu
 *	rules.c		the player, drones and bolts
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
#define HEIGHT	     674
#define ARENA_TOP    56
#define ARENA_BOTTOM 456

#define ZONE_CENTRE cpv(690, 256)
#define ZONE_RADIUS 150
#define ZONE_SCALE  0.25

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
enum menu_item { RESUME, STEP, QUIT, MENU_ITEMS };

struct game {
	struct sched_loop loop;
	struct sched_clock zone;
	struct sched_node physics, wave, blink;
	cpSpace *space;
	struct entity entities[MAX_ENTITIES];

	struct entity *player;
	struct sched_node cooldown[ABILITIES], shield, ripple;
	int lives, score, best, shots, steps;

	bool held[SDL_NUM_SCANCODES];
	enum menu_item selected;
	int blinks;
	bool quit;
};

extern struct game game;

/* input.c */
void input_init(void);
void input_handle(const SDL_Event *event);
cpVect input_direction(void);
bool input_wants(enum ability ability);

/* rules.c */
void rules_start(void);

/* world.c */
void world_init(void);
void world_fini(void);
struct entity *entity_new(enum kind kind, cpVect position, cpFloat radius, cpFloat mass);
void entity_expire_after(struct entity *entity, sched_time delay);
void entity_doom(struct entity *entity);
cpVect entity_position(const struct entity *entity);
bool entity_in_zone(const struct entity *entity);

/* scene.c */
void scene_draw(void);

/* timeline.c */
void timeline_draw(void);

/* script.c */
bool script_open(const char *path);
void script_frame(void);
bool script_close(void);

#endif
