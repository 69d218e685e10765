/* The scenes of the demo.  They are timed on the real clock, and each checks what it showed. */
#include "battle.h"
#include <stdio.h>
#include <stdlib.h>

#define SLOWDOWN    4
#define ZONE_ACTORS (ACTORS / 4)

struct scene {
	const char *name;
	int ms;
	void (*begin)(void);
	bool (*end)(void); /* undoes begin(), and says whether the scene did what it should */
};

/* Readings of what the scenes change. */
struct reading {
	sched_time real, lost, game, hero, cooldown;
	int hero_shots;
};

static struct reading start;
static int menu_blinks;

static struct reading take_reading(void)
{
	const struct actor *hero = battle.actors[HERO];

	return (struct reading){
		.real = sched_clock_now(&battle.loop.real),
		.lost = sched_loop_lost(&battle.loop),
		.game = sched_clock_now(&battle.loop.game),
		.hero = sched_clock_now(&hero->clock),
		.cooldown = sched_node_remaining(&hero->cooldown),
		.hero_shots = hero->shots,
	};
}

/* A clock reads whole flicks, so each reading may be short by a fraction of one. */
static bool slowed(sched_time slow, sched_time fast)
{
	printf("         %.0f ms passed in %.0f ms\n", 1000 * sched_time_to_seconds(slow),
	       1000 * sched_time_to_seconds(fast));
	return llabs(slow - fast / SLOWDOWN) <= 1;
}

static void stun_begin(void)
{
	sched_owner_pause(&battle.actors[HERO]->owner);
}

static bool stun_end(void)
{
	struct reading now = take_reading();

	sched_owner_resume(&battle.actors[HERO]->owner);
	printf("         the hero's cooldown stood at %.0f ms\n",
	       1000 * sched_time_to_seconds(now.cooldown));
	return now.cooldown == start.cooldown && now.hero_shots == start.hero_shots;
}

static void zone_begin(void)
{
	sched_clock_init(&battle.zone, &battle.loop.game);
	sched_clock_set_scale(&battle.zone, 1.0 / SLOWDOWN);
	for (int id = 0; id < ZONE_ACTORS; id++)
		if (battle.actors[id])
			sched_clock_set_parent(&battle.actors[id]->clock, &battle.zone);
}

static bool zone_end(void)
{
	struct reading now = take_reading();

	sched_clock_remove(&battle.zone); /* its actors go back to game time */
	return slowed(now.hero - start.hero, now.game - start.game);
}

static void menu_blink(struct sched_node *node)
{
	menu_blinks += 1 + (int)sched_node_missed(node);
}

static struct sched_node menu_timer = SCHED_NODE_INIT(menu_blink);

static void pause_begin(void)
{
	sched_clock_pause(&battle.loop.game);
	sched_node_every(&menu_timer, &battle.loop.real.update, 100 * SCHED_MS, 200 * SCHED_MS);
}

static bool pause_end(void)
{
	sched_node_cancel(&menu_timer);
	sched_clock_resume(&battle.loop.game);
	printf("         the menu blinked %d times on real time\n", menu_blinks);
	return take_reading().game == start.game && menu_blinks > 0;
}

static void slow_begin(void)
{
	sched_clock_set_scale(&battle.loop.game, 1.0 / SLOWDOWN);
}

static bool slow_end(void)
{
	struct reading now = take_reading();

	sched_clock_set_scale(&battle.loop.game, 1);
	return slowed(now.game - start.game, (now.real - start.real) - (now.lost - start.lost));
}

static const struct scene scenes[] = {
	{ "the hero is stunned", 1000, stun_begin, stun_end },
	{ "slow-motion zone", 1000, zone_begin, zone_end },
	{ "pause menu", 1000, pause_begin, pause_end },
	{ "slow motion", 1000, slow_begin, slow_end },
};

static void next_scene(struct sched_node *node)
{
	static size_t next;

	if (next > 0) {
		if (scenes[next - 1].end()) {
			battle.scenes_passed++;
		} else {
			fprintf(stderr, "battle: went wrong: %s\n", battle.scene);
			battle.scenes_failed++;
		}
	}
	if (next == sizeof(scenes) / sizeof(scenes[0])) {
		/* Nothing is cancelled: cooldowns run out and arrows land until none is left. */
		battle.scene = "truce";
		battle.truce = true;
		return;
	}
	battle.scene = scenes[next].name;
	start = take_reading();
	scenes[next].begin();
	sched_node_after(node, &battle.loop.real.update, scenes[next].ms * SCHED_MS);
	next++;
}

void director_start(void)
{
	static struct sched_node cue = SCHED_NODE_INIT(next_scene);

	battle.scene = "full speed";
	sched_node_after(&cue, &battle.loop.real.update, SCHED_SECOND);
}
