/* What the player and the drones do.  Each one's timers run on its own clock. */
#include "game.h"

#define MAX_DRONES 14
#define WAVES	   8 /* and then a rest, once the arena is clear */

static cpFloat random_fraction(void)
{
	game.tally.dice = game.tally.dice * UINT64_C(2862933555777941757) + 1;
	return (cpFloat)(game.tally.dice >> 40) / (1 << 24);
}

static cpVect towards(const struct entity *from, const struct entity *to)
{
	return cpvnormalize(cpvsub(entity_position(to), entity_position(from)));
}

static void push(struct entity *entity, cpVect direction, cpFloat speed)
{
	cpBodySetVelocity(entity->body,
			  cpvadd(cpBodyGetVelocity(entity->body), cpvmult(direction, speed)));
}

void drone_lunges(struct sched_node *node)
{
	struct entity *drone = sched_container_of(node, struct entity, think);

	drone->heading = towards(drone, game.player);
	push(drone, drone->heading, 110);
}

static void drone_spawn(void)
{
	cpFloat x = 30 + random_fraction() * (WIDTH - 60);
	cpFloat y = random_fraction() < 0.5 ? ARENA_TOP + 16 : ARENA_BOTTOM - 16;
	struct entity *drone = entity_new(DRONE, cpv(x, y), 12, 1);

	if (!drone)
		return;
	drone->heading = towards(drone, game.player);
	sched_node_init(&drone->think, drone_lunges);
	sched_node_set_owner(&drone->think, &drone->mind);
	sched_node_every(&drone->think, &drone->clock.fixed,
			 sched_time_from_seconds(0.4 + random_fraction()), 1200 * SCHED_MS);
}

static int count_drones(void)
{
	int drones = 0;

	for (int i = 0; i < MAX_ENTITIES; i++)
		drones += game.entities[i].kind == DRONE;
	return drones;
}

/* A save holds the number of the wait, so a later version may add waits, but not renumber them. */
void waves(struct sched_node *node)
{
	SCHED_SCRIPT(node, game.tally.wave_step) {
		for (;;) {
			for (game.tally.wave = 1; game.tally.wave <= WAVES; game.tally.wave++) {
				for (int i = 0; i < 4 && count_drones() < MAX_DRONES; i++)
					drone_spawn();
				SCHED_WAIT(1, 2 * SCHED_SECOND);
			}
			SCHED_WAIT_UNTIL(2, count_drones() == 0);
			SCHED_WAIT(3, 3 * SCHED_SECOND);
		}
	}
}

static void launch(enum kind kind, cpVect from, cpVect direction, cpFloat speed, int ms)
{
	struct entity *entity = entity_new(kind, from, kind == BOLT ? 4 : 2, 0.3);

	if (!entity)
		return;
	push(entity, direction, speed);
	entity_expire_after(entity, ms * SCHED_MS);
}

/* Sparks are bodies too, and cannot be added during Chipmunk's step. */
void drone_bursts(struct sched_node *node)
{
	struct entity *drone = sched_container_of(node, struct entity, think);

	for (int i = 0; i < 10; i++) {
		cpVect direction = cpvforangle(2 * CP_PI * random_fraction());

		launch(SPARK, entity_position(drone), direction, 70 + 14 * i, 400 + 50 * i);
	}
	entity_doom(drone);
}

static void drone_kill(struct entity *drone)
{
	drone->doomed = true;
	sched_owner_cancel(&drone->mind);
	sched_node_init(&drone->think, drone_bursts);
	sched_node_after(&drone->think, &drone->clock.fixed, 0);
}

static void fire(struct entity *player)
{
	launch(BOLT, cpvadd(entity_position(player), cpvmult(player->heading, 22)), player->heading,
	       560, 900);
	game.tally.shots++;
}

static void dash(struct entity *player)
{
	cpVect direction = input_direction();

	push(player, cpveql(direction, cpvzero) ? player->heading : direction, 700);
	sched_node_after_if_later(&game.shield, &player->clock.fixed, 400 * SCHED_MS);
}

static void shock(struct entity *player)
{
	for (struct entity *e = game.entities; e < game.entities + MAX_ENTITIES; e++) {
		if (e->kind != DRONE ||
		    !cpvnear(entity_position(e), entity_position(player), SHOCK_RADIUS))
			continue;
		cpBodySetVelocity(e->body, cpvmult(towards(player, e), 60));
		sched_owner_pause_for(&e->mind, &e->stun, &e->clock.fixed, 2500 * SCHED_MS);
	}
	sched_node_after(&game.ripple, &game.loop.game.update, 400 * SCHED_MS);
}

static const struct {
	const char *name;
	int cooldown_ms;
	void (*use)(struct entity *player);
} abilities[ABILITIES] = {
	[FIRE] = { "fire", 500, fire },
	[DASH] = { "dash", 2000, dash },
	[SHOCK] = { "shock", 4000, shock },
};

static void aim_at_nearest_drone(struct entity *player)
{
	cpFloat nearest = INFINITY;

	for (struct entity *e = game.entities; e < game.entities + MAX_ENTITIES; e++) {
		if (e->kind == DRONE && cpvnear(e->before, player->before, nearest)) {
			nearest = cpvdist(e->before, player->before);
			player->heading = towards(player, e);
		}
	}
}

void steering(struct sched_node *node)
{
	struct entity *player = sched_container_of(node, struct entity, think);
	cpVect wanted = cpvmult(input_direction(), 240);

	cpBodySetVelocity(player->body, cpvlerp(cpBodyGetVelocity(player->body), wanted, 0.15));
	aim_at_nearest_drone(player);
	haste_collect();

	for (enum ability i = 0; i < ABILITIES; i++) {
		sched_time delay = haste_cooldown(abilities[i].cooldown_ms * SCHED_MS);

		if (input_wants(i) &&
		    sched_node_cooldown(&game.cooldown[i], &player->clock.fixed, delay) > 0)
			abilities[i].use(player);
	}
	input_end_step();
}

static void player_hurt(void)
{
	if (sched_node_pending(&game.shield))
		return;
	sched_node_after(&game.shield, &game.player->clock.fixed, 1500 * SCHED_MS);
	if (--game.tally.lives == 0) {
		game.tally.lives = LIVES;
		game.tally.score = 0;
	}
}

static cpBool drone_hit(cpArbiter *arbiter, cpSpace *space, cpDataPointer data)
{
	cpBody *first, *second;
	struct entity *drone, *other;

	(void)space;
	(void)data;
	cpArbiterGetBodies(arbiter, &first, &second);
	drone = cpBodyGetUserData(first);
	other = cpBodyGetUserData(second);
	if (drone->doomed || other->doomed)
		return cpFalse;

	drone_kill(drone);
	if (other->kind == PLAYER) {
		player_hurt();
		return cpTrue;
	}
	entity_doom(other);
	game.tally.score++;
	game.best = SDL_max(game.best, game.tally.score);
	return cpFalse;
}

static void player_start(void)
{
	game.player = entity_new(PLAYER, cpv(200, 256), 14, 3);
	sched_node_init(&game.player->think, steering);
	sched_node_each_tick(&game.player->think, &game.player->clock.fixed);
	for (int i = 0; i < ABILITIES; i++) {
		sched_node_init(&game.cooldown[i], NULL);
		sched_node_set_name(&game.cooldown[i], abilities[i].name);
	}
	sched_node_init(&game.shield, NULL);
	sched_node_set_name(&game.shield, "shield");
	sched_node_init(&game.ripple, NULL);
	sched_node_set_name(&game.ripple, "ripple");
}

void rules_start(void)
{
	game.tally = (struct tally){ .lives = LIVES, .dice = 7 };
	player_start();
	haste_init();
	entity_new(ROCK, cpv(90, 140), 26, 8);
	entity_new(ROCK, cpv(420, 130), 20, 5);
	entity_new(ROCK, cpv(330, 380), 32, 12);
	entity_new(ROCK, cpv(890, 390), 22, 6);
	cpSpaceAddCollisionHandler(game.space, DRONE, BOLT)->beginFunc = drone_hit;
	cpSpaceAddCollisionHandler(game.space, DRONE, PLAYER)->beginFunc = drone_hit;

	sched_node_init(&game.wave, waves);
	sched_node_after(&game.wave, &game.loop.game.fixed, SCHED_SECOND);
}
