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

static struct {
	FILE *file;
	char path[4096], line[256];
	int number, told;
} kept;

static bool next_line(void)
{
	kept.number++;
	if (!fgets(kept.line, sizeof(kept.line), kept.file))
		return false;
	kept.line[strcspn(kept.line, "\r\n")] = '\0';
	return true;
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
	if (!kept.told)
		FAIL("%s has no future", kept.path);
}

static const struct scene *scene;

DEFINE_TEST(a_scene_has_the_future_that_it_had, COUNT_OF(scenes), scene = &scenes[_i])
{
	for (int minor = scene->minor; minor <= 2; minor++)
		play(scene->name, minor);
}
