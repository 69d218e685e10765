/*
 * Quick-save and quick-load, to one slot in memory.  Game time goes back, and real time does not,
 * so the menu's timers carry on.  Chipmunk finds its contacts again by itself.
 */
#include "game.h"

static const struct sched_part entity_parts[] = {
	SCHED_PART(struct entity, clock, 1),  SCHED_PART(struct entity, mind, 2),
	SCHED_PART(struct entity, think, 3),  SCHED_PART(struct entity, stun, 4),
	SCHED_PART(struct entity, expire, 5), SCHED_PARTS_END,
};

static const struct sched_part game_parts[] = {
	SCHED_PART(struct game, zone, 1),
	SCHED_PART(struct game, physics, 2),
	SCHED_PART(struct game, wave, 3),
	SCHED_PART(struct game, restock, 4),
	SCHED_PART_ARRAY(struct game, cooldown, 5),
	SCHED_PART(struct game, shield, 6),
	SCHED_PART(struct game, ripple, 7),
	SCHED_PART(struct game, haste, 8),
	SCHED_PARTS_END,
};

static const struct sched_group groups[] = {
	{ .number = 1, .parts = game_parts, .objects = &game, .count = 1 },
	{ .number = 2, .parts = entity_parts, .objects = game.entities, .count = MAX_ENTITIES },
};

static const struct sched_callback callbacks[] = {
	SCHED_CALLBACK(physics, 1),	 SCHED_CALLBACK(entity_expires, 2),
	SCHED_CALLBACK(waves, 3),	 SCHED_CALLBACK(steering, 4),
	SCHED_CALLBACK(drone_lunges, 5), SCHED_CALLBACK(drone_bursts, 6),
	SCHED_CALLBACK(haste_ends, 7),	 SCHED_CALLBACKS_END,
};

static const struct sched_world world = {
	.loop = &game.loop,
	.groups = groups,
	.group_count = SDL_arraysize(groups),
	.callbacks = callbacks,
};

struct saved_body {
	enum kind kind;
	cpFloat radius, mass;
	cpVect position, velocity, before, heading;
};

static struct slot {
	bool used;
	struct tally tally;
	struct saved_body bodies[MAX_ENTITIES];
	char timers[MAX_ENTITIES * 1024];
} slot;

static void body_save(const struct entity *entity, struct saved_body *saved)
{
	saved->kind = entity->kind;
	if (entity->kind == UNUSED)
		return;
	saved->radius = cpCircleShapeGetRadius(entity->shape);
	saved->mass = cpBodyGetMass(entity->body);
	saved->position = entity_position(entity);
	saved->velocity = cpBodyGetVelocity(entity->body);
	saved->before = entity->before;
	saved->heading = entity->heading;
}

static void body_load(struct entity *entity, const struct saved_body *saved)
{
	if (entity->kind != UNUSED)
		entity_remove_body(entity);
	if (saved->kind == UNUSED)
		return;
	entity_add_body(entity, saved->kind, saved->position, saved->radius, saved->mass);
	cpBodySetVelocity(entity->body, saved->velocity);
	entity->before = saved->before;
	entity->heading = saved->heading;
}

const char *quick_save(void)
{
	static struct slot draft; /* so that a failure leaves the last save whole */

	if (sched_world_save(&world, draft.timers, sizeof(draft.timers)) < 0)
		return "cannot save";
	for (int i = 0; i < MAX_ENTITIES; i++)
		body_save(&game.entities[i], &draft.bodies[i]);
	draft.tally = game.tally;
	draft.used = true;
	slot = draft;
	return "saved";
}

/* The timers come first, since only they can fail, and then nothing has changed. */
const char *quick_load(void)
{
	if (!slot.used)
		return "nothing saved";
	if (sched_world_restore(&world, slot.timers, sizeof(slot.timers)) < 0)
		return "cannot load";
	for (int i = 0; i < MAX_ENTITIES; i++)
		body_load(&game.entities[i], &slot.bodies[i]);
	game.tally = slot.tally;
	return "loaded";
}
