/* Actors: cooldowns in Update, projectiles in fixed steps, and deaths that free both. */
#include "battle.h"
#include <stdlib.h>

#define HEALTH	    3
#define ARROW_SPEED 4 /* for each fixed step */

/* The same numbers on every platform, which rand() would not give. */
static int random_below(int limit)
{
	static uint64_t state = 1;

	state = state * UINT64_C(6364136223846793005) + 1;
	return (int)((state >> 33) % (unsigned)limit);
}

static void actor_free(struct actor *actor)
{
	sched_owner_cancel(&actor->owner); /* its cooldown, and its arrow if that is in the air */
	sched_clock_fini(&actor->clock);
	battle.actors[actor->id] = NULL;
	battle.alive--;
	free(actor);
}

static void arrow_fly(struct sched_node *node)
{
	struct projectile *arrow = sched_container_of(node, struct projectile, fly);
	struct actor *target;

	arrow->distance -= ARROW_SPEED;
	if (arrow->distance > 0)
		return;
	sched_node_cancel(node);

	target = battle.actors[arrow->target];
	if (!target || target->id == HERO)
		return;
	battle.hits++;
	if (--target->health == 0)
		actor_free(target);
}

static void actor_shoot(struct sched_node *node)
{
	struct actor *actor = sched_container_of(node, struct actor, cooldown);
	int other_army = 1 - actor->id % 2;

	if (battle.truce)
		return;
	actor->shots++;
	battle.shots++;
	actor->arrow.target = 2 * random_below(ACTORS / 2) + other_army;
	actor->arrow.distance = 10 + random_below(40);

	/* The arrow has left the bow: it flies on game time, however slow its archer is. */
	sched_node_each_tick(&actor->arrow.fly, &battle.loop.game.fixed);
	sched_node_after(node, &actor->clock.update, (400 + random_below(800)) * SCHED_MS);
}

bool army_muster(void)
{
	for (int id = 0; id < ACTORS; id++) {
		struct actor *actor = malloc(sizeof(*actor));

		if (!actor)
			return false;
		*actor = (struct actor){ .id = id, .health = HEALTH };
		battle.actors[id] = actor;
		battle.alive++;

		sched_clock_init(&actor->clock, &battle.loop.game);
		sched_owner_init(&actor->owner, NULL);
		sched_node_init(&actor->cooldown, actor_shoot);
		sched_node_init(&actor->arrow.fly, arrow_fly);
		sched_node_set_owner(&actor->arrow.fly, &actor->owner);
		sched_owner_after(&actor->owner, &actor->cooldown, &actor->clock.update,
				  random_below(1000) * SCHED_MS);
	}
	return true;
}

void army_dismiss(void)
{
	for (int id = 0; id < ACTORS; id++)
		if (battle.actors[id])
			actor_free(battle.actors[id]);
}
