/* Entities, each with a body and a clock, and the fixed step that moves them. */
#include "game.h"

struct game game;

cpVect entity_position(const struct entity *entity)
{
	return cpBodyGetPosition(entity->body);
}

bool entity_in_zone(const struct entity *entity)
{
	return sched_clock_parent(&entity->clock) == &game.zone;
}

/* A body moves at the pace of its clock, so that motion and timers slow down together. */
static cpFloat own_time(const cpBody *body, cpFloat dt)
{
	return entity_in_zone(cpBodyGetUserData(body)) ? dt * sched_clock_scale(&game.zone) : dt;
}

static void update_position(cpBody *body, cpFloat dt)
{
	cpBodyUpdatePosition(body, own_time(body, dt));
}

static void update_velocity(cpBody *body, cpVect gravity, cpFloat damping, cpFloat dt)
{
	cpFloat own = own_time(body, dt);

	cpBodyUpdateVelocity(body, gravity, cpfpow(damping, own / dt), own);
}

void entity_remove_body(struct entity *entity)
{
	cpSpaceRemoveShape(game.space, entity->shape);
	cpSpaceRemoveBody(game.space, entity->body);
	cpShapeFree(entity->shape);
	cpBodyFree(entity->body);
	entity->kind = UNUSED;
}

static void entity_free(struct entity *entity)
{
	sched_clock_fini(&entity->clock); /* cancels every node on it */
	entity_remove_body(entity);
}

void entity_expires(struct sched_node *node)
{
	entity_free(sched_container_of(node, struct entity, expire));
}

void entity_expire_after(struct entity *entity, sched_time delay)
{
	sched_node_after(&entity->expire, &entity->clock.fixed, delay);
}

/*
 * Chipmunk forbids removing a body during its step.  A delay of 0 runs as soon as the physics
 * callback has returned, within the same fixed pass.
 */
void entity_doom(struct entity *entity)
{
	entity->doomed = true;
	entity_expire_after(entity, 0);
}

/* All of an entity that a load must make again.  It leaves the timers running as they are. */
void entity_add_body(struct entity *entity, enum kind kind, cpVect position, cpFloat radius,
		     cpFloat mass)
{
	entity->kind = kind;
	entity->doomed = false;
	sched_node_set_name(&entity->stun, "stun");
	sched_node_set_name(&entity->expire, kind == SPARK ? "spark fades" : "bolt fades");

	entity->body = cpSpaceAddBody(game.space, cpBodyNew(mass, INFINITY));
	cpBodySetPosition(entity->body, position);
	cpBodySetUserData(entity->body, entity);
	cpBodySetPositionUpdateFunc(entity->body, update_position);
	cpBodySetVelocityUpdateFunc(entity->body, update_velocity);

	entity->shape = cpCircleShapeNew(entity->body, radius, cpvzero);
	cpShapeSetElasticity(entity->shape, 0.8);
	cpShapeSetCollisionType(entity->shape, entity->kind);
	cpShapeSetSensor(entity->shape, entity->kind == SPARK);
	cpSpaceAddShape(game.space, entity->shape);
}

/* Returns NULL if the arena is full. */
struct entity *entity_new(enum kind kind, cpVect position, cpFloat radius, cpFloat mass)
{
	struct entity *entity = game.entities;

	while (entity->kind != UNUSED)
		if (++entity == game.entities + MAX_ENTITIES)
			return NULL;
	*entity = (struct entity){ .before = position, .heading = { 1, 0 } };
	sched_clock_init(&entity->clock, &game.loop.game);
	sched_node_init(&entity->expire, entity_expires);
	entity_add_body(entity, kind, position, radius, mass);
	return entity;
}

void physics(struct sched_node *node)
{
	(void)node;
	for (struct entity *e = game.entities; e < game.entities + MAX_ENTITIES; e++) {
		if (e->kind == UNUSED)
			continue;
		e->before = entity_position(e);

		/* This is the whole slow-motion zone: timers keep what they have left. */
		if (cpvnear(e->before, ZONE_CENTRE, ZONE_RADIUS))
			sched_clock_set_parent(&e->clock, &game.zone);
		else
			sched_clock_set_parent(&e->clock, &game.loop.game);
	}
	cpSpaceStep(game.space, sched_time_to_seconds(sched_loop_step_size(&game.loop)));
	game.tally.steps++;
}

#define WALLS	    4
#define WALL_RADIUS 60 /* thick enough that nothing crosses one in a step */

static cpShape *walls[WALLS];

static void add_walls(void)
{
	const cpVect corners[WALLS] = {
		{ -WALL_RADIUS, ARENA_TOP - WALL_RADIUS },
		{ WIDTH + WALL_RADIUS, ARENA_TOP - WALL_RADIUS },
		{ WIDTH + WALL_RADIUS, ARENA_BOTTOM + WALL_RADIUS },
		{ -WALL_RADIUS, ARENA_BOTTOM + WALL_RADIUS },
	};

	for (int i = 0; i < WALLS; i++) {
		walls[i] = cpSegmentShapeNew(cpSpaceGetStaticBody(game.space), corners[i],
					     corners[(i + 1) % WALLS], WALL_RADIUS);
		cpShapeSetElasticity(walls[i], 1);
		cpSpaceAddShape(game.space, walls[i]);
	}
}

void world_init(void)
{
	game.space = cpSpaceNew();
	cpSpaceSetDamping(game.space, 0.4);
	add_walls();

	sched_loop_init(&game.loop);
	sched_loop_set_step(&game.loop, SCHED_SECOND / 50);
	sched_clock_init(&game.zone, &game.loop.game);
	sched_clock_set_scale(&game.zone, ZONE_SCALE);
	sched_node_init(&game.physics, physics);
	sched_node_each_tick(&game.physics, &game.loop.game.fixed);
}

void world_fini(void)
{
	for (int i = 0; i < MAX_ENTITIES; i++)
		if (game.entities[i].kind != UNUSED)
			entity_free(&game.entities[i]);
	sched_loop_fini(&game.loop);
	cpSpaceFree(game.space);
	for (int i = 0; i < WALLS; i++)
		cpShapeFree(walls[i]);
}
