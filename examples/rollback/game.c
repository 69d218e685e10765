/* The rules.  They know nothing of rollback. */
#include "game.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Delays are multiples of this, so that many timers tie and their order matters. */
#define BEAT (50 * SCHED_MS)

static const struct sched_part parts[] = {
	SCHED_PART(struct entity, clock, PART_CLOCK),
	SCHED_PART(struct entity, timers, PART_TIMERS),
	SCHED_PART(struct entity, attack, PART_ATTACK),
	SCHED_PART(struct entity, poison, PART_POISON),
	SCHED_PART(struct entity, hit_stop, PART_HIT_STOP),
	SCHED_PART(struct entity, freeze, PART_FREEZE),
	SCHED_PARTS_END,
};

void must(long result)
{
	if (result < 0) {
		fprintf(stderr, "rollback: %s\n", sched_strerror(result));
		exit(EXIT_FAILURE);
	}
}

static uint32_t roll(struct game *game, uint32_t sides)
{
	return scramble(game->numbers.dice++) % sides;
}

static void stun(struct entity *entity, struct sched_node *until, sched_time time)
{
	sched_owner_pause_for(&entity->timers, until, &entity->game->loop.game.fixed, time);
}

static void attack(struct sched_node *node)
{
	struct game *game = sched_container_of(node, struct entity, attack)->game;
	uint32_t slot = roll(game, ENTITIES);
	struct entity *victim = &game->entities[slot];

	if (game->numbers.health[slot]) {
		sched_node_every_n(&victim->poison, &victim->clock.fixed, BEAT, 3 * BEAT, 4);
		stun(victim, &victim->hit_stop, BEAT);
	}
	sched_node_then(node, (4 + roll(game, 12)) * BEAT);
}

static void poison(struct sched_node *node)
{
	struct entity *entity = sched_container_of(node, struct entity, poison);
	struct game *game = entity->game;
	ptrdiff_t slot = entity - game->entities;

	if (slot < PLAYERS || --game->numbers.health[slot])
		return;
	game->numbers.deaths++;
	sched_object_fini(entity, parts);
}

static const struct sched_callback callbacks[] = {
	SCHED_CALLBACK(attack, 1),
	SCHED_CALLBACK(poison, 2),
	SCHED_CALLBACKS_END,
};

static void spawn(struct game *game)
{
	for (int slot = 0; slot < ENTITIES; slot++) {
		struct entity *entity = &game->entities[slot];

		if (game->numbers.health[slot])
			continue;
		game->numbers.health[slot] = 6;
		game->numbers.spawns++;
		sched_clock_init(&entity->clock, &game->loop.game);
		sched_node_init(&entity->attack, attack);
		sched_node_init(&entity->poison, poison);
		sched_node_set_owner(&entity->poison, &entity->timers);
		sched_owner_after(&entity->timers, &entity->attack, &entity->clock.fixed, 4 * BEAT);
		return;
	}
}

void game_init(struct game *game)
{
	memset(game, 0, sizeof(*game));
	sched_loop_init(&game->loop);
	for (int slot = 0; slot < ENTITIES; slot++)
		game->entities[slot].game = game;
	for (int player = 0; player < PLAYERS; player++)
		spawn(game);

	game->group.number = 1;
	game->group.parts = parts;
	game->group.objects = game->entities;
	game->group.count = ENTITIES;
	game->world.loop = &game->loop;
	game->world.groups = &game->group;
	game->world.group_count = 1;
	game->world.callbacks = callbacks;
}

static void obey(struct game *game, enum button button)
{
	uint32_t slot = roll(game, ENTITIES);
	struct entity *target = &game->entities[slot];

	if (button == SUMMON)
		spawn(game);
	else if (button == HASTE && game->numbers.health[slot])
		sched_clock_set_scale(&target->clock, 1.7);
	else if (button == FREEZE && game->numbers.health[slot])
		stun(target, &target->freeze, 10 * BEAT);
}

void game_step(struct game *game, const enum button buttons[PLAYERS])
{
	for (int player = 0; player < PLAYERS; player++)
		obey(game, buttons[player]);
	must(sched_loop_frame(&game->loop, SCHED_SECOND / 60));
}

void game_delay_attack(struct game *game, int entity)
{
	struct sched_node *node = &game->entities[entity].attack;

	must(sched_node_set_remaining(node, sched_node_remaining(node) + 1));
}
