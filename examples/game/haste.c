/*
 * A pick-up that makes cooldowns twice as fast.  Scaling the player's clock would also shorten the
 * shield, so the cooldowns alone are stretched.  That keeps their progress: no bar jumps.
 */
#include "game.h"

#define SPEED 2

static void stretch_cooldowns(double factor)
{
	for (int i = 0; i < ABILITIES; i++)
		sched_node_stretch(&game.cooldown[i], factor); /* an idle one is left as it is */
}

void haste_ends(struct sched_node *node)
{
	(void)node;
	stretch_cooldowns(SPEED);
}

void haste_init(void)
{
	sched_node_init(&game.haste, haste_ends);
	sched_node_init(&game.restock, NULL);
	sched_node_set_name(&game.restock, "restock");
}

/* The pick-up is there whenever it is not being restocked.  A second one only renews the first. */
void haste_collect(void)
{
	cpFloat reach = PICKUP_RADIUS + cpCircleShapeGetRadius(game.player->shape);

	if (sched_node_pending(&game.restock) ||
	    !cpvnear(entity_position(game.player), PICKUP_CENTRE, reach))
		return;
	if (!sched_node_pending(&game.haste))
		stretch_cooldowns(1.0 / SPEED);
	sched_node_after(&game.haste, &game.player->clock.fixed, 6 * SCHED_SECOND);
	sched_node_after(&game.restock, &game.loop.game.fixed, 8 * SCHED_SECOND);
}

sched_time haste_cooldown(sched_time normal)
{
	return sched_node_pending(&game.haste) ? normal / SPEED : normal;
}
