/* The scenes that releases wrote, in fixtures/1.x.0.  Each must keep the future that it had. */
#include "harness.h"
#include "player.h"

#include <stdio.h>

/* Each was written by release 1.minor.0, and by those after it up to 1.2.0. */
static const struct scene {
	const char *name;
	int minor;
} scenes[] = {
	{ "apart", 0 },
	{ "budget", 0 },
	{ "budget-roots", 0 },
	{ "cap-under-step", 0 },
	{ "chain", 0 },
	{ "clocks", 0 },
	{ "clocks-deep", 0 },
	{ "far", 0 },
	{ "in-queue", 0 },
	{ "in-step", 0 },
	{ "in-ticks", 0 },
	{ "in-update", 0 },
	{ "late", 0 },
	{ "left-over", 0 },
	{ "settings", 0 },
	{ "shortest-step", 0 },
	{ "source", 0 },
	{ "ticks-stopped", 0 },
	{ "waits", 0 },
	{ "again-object", 1 },
	{ "aside-object", 1 },
	{ "chain-deep", 1 },
	{ "chain-deep-object", 1 },
	{ "chain-most", 1 },
	{ "chain-object", 1 },
	{ "chain-zero", 1 },
	{ "far-object", 1 },
	{ "front-game", 1 },
	{ "front-queue", 1 },
	{ "front-real", 1 },
	{ "in-step-object", 1 },
	{ "in-ticks-object", 1 },
	{ "late-object", 1 },
	{ "odd-lists-object", 1 },
	{ "overrun", 1 },
	{ "patched-object", 1 },
	{ "priority", 1 },
	{ "priority-object", 1 },
	{ "rebound-object", 1 },
	{ "refs-object", 1 },
	{ "source-followed", 1 },
	{ "source-gone", 1 },
	{ "source-in-pass", 1 },
	{ "ticks-stopped-object", 1 },
	{ "ties-object", 1 },
	{ "waits-object", 1 },
	{ "across-array", 2 },
	{ "again-array", 2 },
	{ "alike-array", 2 },
	{ "chain-array", 2 },
	{ "chain-deep-array", 2 },
	{ "far-array", 2 },
	{ "holds", 2 },
	{ "in-step-array", 2 },
	{ "in-take", 2 },
	{ "in-ticks-array", 2 },
	{ "late-array", 2 },
	{ "lone-array", 2 },
	{ "odd-lists-array", 2 },
	{ "patched-array", 2 },
	{ "priority-array", 2 },
	{ "refs-array", 2 },
	{ "scripts", 2 },
	{ "scripts-array", 2 },
	{ "scripts-object", 2 },
	{ "ticks-stopped-array", 2 },
	{ "ties-array", 2 },
	{ "waits-array", 2 },
};

/*
 * These futures follow from a rule of the loop, and not from the records.  A scene goes as its file
 * says up to the line "from", and from there on as it does here.
 */
/* clang-format off */
static const struct amendment {
	const char *scene;
	int first_minor, last_minor;
	const char *rule, *from, *future;
} amendments[] = {
	{ "budget-roots", 0, 0, "each root has its own budget", "frame 1ms",
	  "frame 1ms\n"
	  "\tn3 at 11ms late 7ms\n"
	  "\tn5 at 11ms late 5ms\n"
	  "\tn0 at 11ms late 10ms\n"
	  "\tn2 at 11ms late 8ms\n"
	  "\tn4 at 11ms late 6ms\n"
	  "frame 1ms\n"
	  "\tn6 at 12ms late 5ms\n"
	  "frame 1ms\n"
	  "tick q0 21ms\n"
	  "\tn9 at 21ms late 12ms\n"
	  "\tn10 at 21ms late 11ms\n"
	  "tick q0 22ms\n"
	  "\tn11 at 22ms late 11ms\n" },
	/* These were saved in a pass that had two runs left. */
	{ "budget-roots", 1, 2, "each root has its own budget", "frame 1ms",
	  "frame 1ms\n"
	  "\tn3 at 10ms late 6ms\n"
	  "\tn5 at 10ms late 4ms\n"
	  "\tn0 at 10ms late 9ms\n"
	  "\tn2 at 10ms late 7ms\n"
	  "\tn4 at 11ms late 6ms\n"
	  "\tn6 at 11ms late 4ms\n"
	  "frame 1ms\n"
	  "frame 1ms\n"
	  "tick q0 21ms\n"
	  "\tn9 at 21ms late 12ms\n"
	  "\tn10 at 21ms late 11ms\n"
	  "tick q0 22ms\n"
	  "\tn11 at 22ms late 11ms\n" },
	{ "cap-under-step", 0, 2, "a frame cap is never under one step", "frame 50ms",
	  "frame 50ms\n"
	  "\tn0 at 50ms\n"
	  "frame 50ms\n"
	  "\tn0 at 100ms\n"
	  "\tn1 at 120ms late 30ms\n"
	  "frame 5ms\n"
	  "frame 300ms\n"
	  "\tn0 at 150ms\n"
	  "frame 50ms\n"
	  "\tn0 at 200ms\n"
	  "frame 50ms\n"
	  "\tn0 at 250ms\n"
	  "show\n"
	  "\tloop: step 50ms lost 265ms\n"
	  "\tgame: now 275ms scale 1\n"
	  "\treal: now 540ms scale 1\n"
	  "\tn0: on game fixed ticks 1\n" },
	/* Its file was made without that, from a damaged tree.  With it, 1.2.0 too goes thus. */
	{ "rebound-object", 1, 2, "a clock is finished before it is initialised again",
	  "\th0.pet0: under game now 56123620 scale 0.666667",
	  "\th0.pet0: under game now 13641600 scale 0.666667\n"
	  "\th0.pet1: under h0.pet0 now 20650560 scale 1.1\n"
	  "\th0.team1: paused\n"
	  "\th0.cast: owner h0.life\n"
	  "\th0.timer0: on h0.pet0 left 9ms elapsed 0\n"
	  "\th0.timer1: on game left 8ms elapsed 0\n"
	  "\th0.timer2: on game left 7ms elapsed 0\n"
	  "frame 8ms\n"
	  "\th0.timer2 at 96839191 late 1ms\n"
	  "\th0.timer1 at 96839191\n"
	  "frame 30ms\n"
	  "\th0.timer0 at 31516800 late 11524800\n" },
};
/* clang-format on */

static struct {
	const struct amendment *amendment;
	const char *rest; /* of the amendment, once it has taken over */
	FILE *file;
	char path[4096], line[256];
	int number, told;
} kept;

static bool next_amended_line(void)
{
	int length = (int)strcspn(kept.rest, "\n");

	snprintf(kept.line, sizeof(kept.line), "%.*s", length, kept.rest);
	kept.rest += length ? length + 1 : 0;
	return length;
}

static bool next_line(void)
{
	kept.number++;
	if (kept.rest)
		return next_amended_line();
	if (!fgets(kept.line, sizeof(kept.line), kept.file))
		return false;
	kept.line[strcspn(kept.line, "\r\n")] = '\0';
	if (!kept.amendment || strcmp(kept.line, kept.amendment->from) != 0)
		return true;
	snprintf(kept.path, sizeof(kept.path), "%s, where %s", kept.amendment->scene,
		 kept.amendment->rule);
	kept.number = 1;
	kept.rest = kept.amendment->future;
	return next_amended_line();
}

static const struct amendment *amendment_to(const char *name, int minor)
{
	for (const struct amendment *a = amendments; a < amendments + COUNT_OF(amendments); a++)
		if (!strcmp(a->scene, name) && a->first_minor <= minor && minor <= a->last_minor)
			return a;
	return NULL;
}

static void expect_line(const char *told)
{
	if (!next_line() || kept.line[0] != '\t')
		FAIL("%s:%d: \"%s\" is too much", kept.path, kept.number, told);
	if (strcmp(kept.line + 1, told) != 0)
		FAIL("%s:%d: got \"%s\", not \"%s\"", kept.path, kept.number, told, kept.line + 1);
	kept.told++;
}

static void play(const char *name, int minor)
{
	snprintf(kept.path, sizeof(kept.path), "%s/tests/fixtures/1.%d.0/%s.scene", TOP_SRCDIR,
		 minor, name);
	kept.number = kept.told = 0;
	kept.amendment = amendment_to(name, minor);
	kept.rest = NULL;
	kept.file = fopen(kept.path, "r");
	if (!kept.file)
		FAIL("cannot open %s", kept.path);
	player_reset(expect_line);
	while (next_line()) {
		if (kept.line[0] == '\t')
			FAIL("%s:%d: \"%s\" is missing", kept.path, kept.number, kept.line + 1);
		player_do(kept.line);
	}
	fclose(kept.file);
	if (kept.amendment && !kept.rest)
		FAIL("%s lacks the line \"%s\"", kept.path, kept.amendment->from);
	if (!kept.told)
		FAIL("%s has no future", kept.path);
}

static const struct scene *scene;

DEFINE_TEST(a_scene_has_the_future_that_it_had, COUNT_OF(scenes), scene = &scenes[_i])
{
	for (int minor = scene->minor; minor <= 2; minor++)
		play(scene->name, minor);
}
