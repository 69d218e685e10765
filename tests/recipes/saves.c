/* The recipes that go through a save and a load. */
#include "driver.h"
#include <string.h>
#include <time.h>

static struct hero {
	struct sched_clock offline;
	struct sched_node rested, potion;
} player;

static const struct sched_part parts[] = { SCHED_PART(struct hero, offline, 1),
					   SCHED_PART(struct hero, rested, 2),
					   SCHED_PART(struct hero, potion, 3), SCHED_PARTS_END };

static struct scene {
	int step;
	struct sched_node script;
} scene;

static char cues[128];

static void cue(const char *text)
{
	size_t length = strlen(cues);

	snprintf(cues + length, sizeof(cues) - length, "%s; ", text);
}

#include "cutscene.h"
#include "time-away.h"

static void test_time_away(void)
{
	struct hero *hero = &player;
	char record[2048];

	new_game();
	sched_clock_init(&hero->offline, &loop.game);
	sched_node_after(&hero->rested, &hero->offline.update, SECONDS(900));
	sched_node_after(&hero->potion, &loop.game.update, SECONDS(900));
	EXPECT(sched_object_save(hero, parts, record, sizeof(record)) > 0, true);

	new_game();
	play(SECONDS(7));
	EXPECT(sched_object_load(hero, parts, &loop, record, sizeof(record)) > 0, true);
	welcome_back(&hero->offline, 5000, 4000);
	EXPECT(sched_node_remaining(&hero->rested), SECONDS(900));
	welcome_back(&hero->offline, 5000, 5600);
	EXPECT(sched_node_remaining(&hero->rested), SECONDS(300));
	EXPECT(sched_node_remaining(&hero->potion), SECONDS(900));
}

/* It is saved after frame 3, and skipped in frame 6. */
static void test_cutscene(void)
{
	static const struct sched_part script[] = { SCHED_PART(struct scene, script, 1),
						    SCHED_PARTS_END };
	char record[256];

	new_game();
	sched_node_init(&scene.script, intro);
	sched_node_after(&scene.script, &loop.game.update, 0);
	for (int frame = 1; frame <= 6; frame++) {
		sched_loop_frame(&loop, MS(100));
		EXPECT(bar(sched_node_progress(&scene.script)), frame * 500);
		if (frame != 3)
			continue;
		EXPECT(sched_object_save(&scene, script, record, sizeof(record)) > 0, true);
		new_game();
		EXPECT(sched_object_load(&scene, script, &loop, record, sizeof(record)) > 0, true);
	}
	EXPECT(strcmp(cues, "the gate opens; "), 0);
	skip(&scene.script);
	EXPECT(strcmp(cues, "the gate opens; the king enters; the crowd kneels; the end; "), 0);
	EXPECT(scene.step, SCHED_SCRIPT_DONE);
}

int main(void)
{
	test_time_away();
	test_cutscene();
	return 0;
}
