/* The rules.  Delays are multiples of 50 ms, so that many timers tie and their order matters. */
#include "world.h"

#define BEAT (50 * SCHED_MS)

struct world world;

static void (*watcher)(const struct call *call);

/* Stands in for both dice and players: the same value always gives the same result. */
uint32_t scramble(uint32_t value)
{
	uint64_t wide = (value + UINT64_C(1)) * UINT64_C(0x9e3779b97f4a7c15);

	return (uint32_t)((wide ^ wide >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static uint32_t roll(uint32_t sides)
{
	return scramble(world.dice++) % sides;
}

static void arm(struct fighter *fighter, enum timer timer, uint32_t beats)
{
	sched_node_after(&fighter->timer[timer], &fighter->clock.update, beats * BEAT);
}

static void called(const struct fighter *fighter, enum timer timer)
{
	struct call call = { world.frame, (int)(fighter - world.fighter), timer,
			     sched_clock_now(&fighter->clock) };

	if (watcher)
		watcher(&call);
	world.calls++;
}

static void attack(struct sched_node *node)
{
	struct fighter *fighter = sched_container_of(node, struct fighter, timer[ATTACK]);
	struct fighter *victim = &world.fighter[roll(FIGHTERS)];

	called(fighter, ATTACK);
	sched_node_every_n(&victim->timer[POISON], &victim->clock.fixed, BEAT, 3 * BEAT, 4);
	arm(fighter, ATTACK, 4 + roll(12));
}

static void poison(struct sched_node *node)
{
	called(sched_container_of(node, struct fighter, timer[POISON]), POISON);
}

static void haste_ends(struct sched_node *node)
{
	struct fighter *fighter = sched_container_of(node, struct fighter, timer[HASTE]);

	called(fighter, HASTE);
	sched_clock_set_scale(&fighter->clock, 1);
}

static void stun_ends(struct sched_node *node)
{
	struct fighter *fighter = sched_container_of(node, struct fighter, timer[STUN]);

	called(fighter, STUN);
	sched_owner_resume(&fighter->owner);
}

static void walk(struct sched_node *node)
{
	struct fighter *fighter = sched_container_of(node, struct fighter, timer[WALK]);

	called(fighter, WALK);
	if (roll(10) == 0)
		sched_node_cancel(node);
}

/* Gives the nodes their callbacks, which a save file cannot hold.  Nothing is armed. */
void world_init(void)
{
	world = (struct world){ 0 };
	sched_loop_init(&world.loop);
	sched_clock_init(&world.swamp, &world.loop.game);

	for (struct fighter *f = world.fighter; f < world.fighter + FIGHTERS; f++) {
		sched_clock_init(&f->clock, &world.loop.game);
		sched_owner_init(&f->owner, NULL);
		sched_node_init(&f->timer[ATTACK], attack);
		sched_node_init(&f->timer[POISON], poison);
		sched_node_init(&f->timer[HASTE], haste_ends);
		sched_node_init(&f->timer[STUN], stun_ends);
		sched_node_init(&f->timer[WALK], walk);
		sched_node_set_owner(&f->timer[ATTACK], &f->owner);
		sched_node_set_owner(&f->timer[WALK], &f->owner);
	}
}

void world_start(void)
{
	sched_loop_set_step(&world.loop, SCHED_SECOND / 50);
	sched_clock_set_scale(&world.swamp, 1.0 / 3);
	for (int i = 0; i < FIGHTERS; i++)
		arm(&world.fighter[i], ATTACK, 10);
}

static void obey(struct fighter *fighter, uint32_t button)
{
	switch (button) {
	case 0:
		sched_clock_set_scale(&fighter->clock, 1.7);
		arm(fighter, HASTE, 40);
		break;
	case 1:
		if (!sched_owner_paused(&fighter->owner))
			sched_owner_pause(&fighter->owner);
		arm(fighter, STUN, 12);
		break;
	case 2:
		sched_node_each_tick(&fighter->timer[WALK], &fighter->clock.fixed);
		break;
	case 3:
		sched_clock_set_parent(&fighter->clock, &world.swamp);
		break;
	case 4:
		sched_clock_set_parent(&fighter->clock, &world.loop.game);
		break;
	default:
		break;
	}
}

/* Plays one frame.  `watch`, unless NULL, is told of each callback. */
void world_frame(uint32_t input, void (*watch)(const struct call *call))
{
	watcher = watch;
	obey(&world.fighter[input % FIGHTERS], input / FIGHTERS % 16);
	sched_loop_frame(&world.loop, SCHED_SECOND / 60);
	world.frame++;
}
