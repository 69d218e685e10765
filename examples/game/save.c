/*
 * Quick-save and quick-load, to one slot in memory.  Game time goes back, and real time does not,
 * so the menu's timers carry on.  Chipmunk finds its contacts again by itself.
 */
#include "game.h"

#define RECORD_SIZE 1024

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

struct saved_entity {
	enum kind kind;
	cpFloat radius, mass;
	cpVect position, velocity, before, heading;
	char timers[RECORD_SIZE];
};

static struct slot {
	bool used;
	struct tally tally;
	char loop[SCHED_RECORD_MAX], timers[RECORD_SIZE];
	struct saved_entity entities[MAX_ENTITIES];
} slot;

/* Entities hang on the zone's clock, and cooldowns on the player's: each outside its own object. */
enum { ZONE_CLOCK, PLAYER_CLOCK };

static void *find(struct sched_directory *self, enum sched_kind kind, uint64_t id)
{
	(void)self;
	if (kind != SCHED_KIND_CLOCK)
		return NULL;
	return id == ZONE_CLOCK ? &game.zone : &game.player->clock;
}

static bool name(struct sched_directory *self, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	*id = thing == &game.zone ? ZONE_CLOCK : PLAYER_CLOCK;
	return thing == find(self, kind, *id);
}

static struct sched_directory clocks = { .name = name, .find = find };

static bool save_timers(const void *object, const struct sched_part *parts, char *record)
{
	return sched_object_save_with(object, parts, record, RECORD_SIZE, &clocks) > 0;
}

static bool load_timers(void *object, const struct sched_part *parts, const char *record)
{
	return sched_object_load_with(object, parts, &game.loop, record, RECORD_SIZE, &clocks) > 0;
}

static bool entity_save(const struct entity *entity, struct saved_entity *saved)
{
	saved->kind = entity->kind;
	if (entity->kind == UNUSED)
		return true;
	saved->radius = cpCircleShapeGetRadius(entity->shape);
	saved->mass = cpBodyGetMass(entity->body);
	saved->position = entity_position(entity);
	saved->velocity = cpBodyGetVelocity(entity->body);
	saved->before = entity->before;
	saved->heading = entity->heading;
	return save_timers(entity, entity_parts, saved->timers);
}

static bool entity_load(struct entity *entity, const struct saved_entity *saved)
{
	if (entity->kind != UNUSED)
		entity_free(entity);
	if (saved->kind == UNUSED)
		return true;
	entity_init(entity, saved->kind, saved->position, saved->radius, saved->mass);
	rules_give_callbacks(entity);
	cpBodySetVelocity(entity->body, saved->velocity);
	entity->before = saved->before;
	entity->heading = saved->heading;
	return load_timers(entity, entity_parts, saved->timers);
}

const char *quick_save(void)
{
	static struct slot draft; /* so that a failure leaves the last save whole */

	draft.tally = game.tally;
	draft.used = sched_loop_save(&game.loop, draft.loop, sizeof(draft.loop)) > 0 &&
		     save_timers(&game, game_parts, draft.timers);
	for (int i = 0; draft.used && i < MAX_ENTITIES; i++)
		draft.used = entity_save(&game.entities[i], &draft.entities[i]);
	if (!draft.used)
		return "cannot save";
	slot = draft;
	return "saved";
}

static bool restore(void)
{
	sched_clock_fini(&game.loop.game);
	if (sched_loop_load_game(&game.loop, slot.loop, sizeof(slot.loop)) < 0)
		return false;

	/* A clock that the directory gives must be attached, though it may be loaded later. */
	sched_clock_init(&game.zone, &game.loop.game);
	for (int i = 0; i < MAX_ENTITIES; i++)
		if (!entity_load(&game.entities[i], &slot.entities[i]))
			return false;
	game.tally = slot.tally;
	return load_timers(&game, game_parts, slot.timers);
}

const char *quick_load(void)
{
	bool in_menu = sched_clock_paused(&game.loop.game);
	bool loaded;

	if (!slot.used)
		return "nothing saved";
	loaded = restore();

	/* The record says whether the menu was open then.  What counts is whether it is now. */
	if (in_menu)
		sched_clock_pause(&game.loop.game);
	else
		sched_clock_resume(&game.loop.game);
	return loaded ? "loaded" : "cannot load";
}
