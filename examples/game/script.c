/*
 * Plays the game from a file, through SDL's event queue as a keyboard would.  One command a line:
 *
 *	press KEY, release KEY, tap KEY		by SDL's name for the key
 *	wait FRAMES				of 1/60 s
 *	expect WHAT LOW HIGH			see measure()
 *	# a comment
 */
#include "game.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *file;
static int line_number, passed, failed;
static long frames_to_wait;

bool script_open(const char *path)
{
	file = fopen(path, "r");
	return file != NULL;
}

static int stunned_drones(void)
{
	int count = 0;

	for (struct entity *e = game.entities; e < game.entities + MAX_ENTITIES; e++)
		count += e->kind == DRONE && sched_node_paused(&e->think);
	return count;
}

static bool measure(const char *what, long *value)
{
	const struct {
		const char *name;
		long value;
	} gauges[] = {
		{ "x", (long)entity_position(game.player).x },
		{ "slowed", entity_in_zone(game.player) },
		{ "lives", game.lives },
		{ "score", game.score },
		{ "shots", game.shots },
		{ "steps", game.steps },
		{ "stunned", stunned_drones() },
		{ "paused", sched_clock_paused(&game.loop.game) },
		{ "blinks", game.blinks },
		{ "shock_ms", (long)(sched_node_remaining(&game.cooldown[SHOCK]) / SCHED_MS) },
	};

	for (size_t i = 0; i < SDL_arraysize(gauges); i++) {
		*value = gauges[i].value;
		if (strcmp(what, gauges[i].name) == 0)
			return true;
	}
	return false;
}

static bool parse_number(const char *word, long *number)
{
	char *end;

	*number = strtol(word, &end, 10);
	return end != word && *end == '\0';
}

static bool expect(const char *what, const char *from, const char *to)
{
	long value, low, high;

	if (!measure(what, &value) || !parse_number(from, &low) || !parse_number(to, &high))
		return false;
	if (value >= low && value <= high) {
		passed++;
	} else {
		fprintf(stderr, "line %d: %s is %ld, not %ld to %ld\n", line_number, what, value,
			low, high);
		failed++;
	}
	return true;
}

static bool send_key(Uint32 type, const char *name)
{
	SDL_Event event = { .key = { .type = type, .state = type == SDL_KEYDOWN } };

	event.key.keysym.scancode = SDL_GetScancodeFromName(name);
	return event.key.keysym.scancode != SDL_SCANCODE_UNKNOWN && SDL_PushEvent(&event) == 1;
}

static bool obey(const char *line)
{
	char verb[32], word[3][32];
	int words = sscanf(line, "%31s %31s %31s %31s", verb, word[0], word[1], word[2]);

	if (words < 1 || verb[0] == '#')
		return true;
	if (words == 4 && strcmp(verb, "expect") == 0)
		return expect(word[0], word[1], word[2]);
	if (words != 2)
		return false;
	if (strcmp(verb, "press") == 0)
		return send_key(SDL_KEYDOWN, word[0]);
	if (strcmp(verb, "release") == 0)
		return send_key(SDL_KEYUP, word[0]);
	if (strcmp(verb, "tap") == 0)
		return send_key(SDL_KEYDOWN, word[0]) && send_key(SDL_KEYUP, word[0]);
	return strcmp(verb, "wait") == 0 && parse_number(word[0], &frames_to_wait);
}

/* Runs the commands that come before the next frame.  The end of the file closes the window. */
void script_frame(void)
{
	char line[256];

	while (frames_to_wait <= 0) {
		if (!fgets(line, sizeof(line), file)) {
			SDL_PushEvent(&(SDL_Event){ .type = SDL_QUIT });
			return;
		}
		line_number++;
		if (!obey(line)) {
			fprintf(stderr, "line %d: not understood: %s", line_number, line);
			failed++;
		}
	}
	frames_to_wait--;
}

/* Says whether every line was understood and every expectation met. */
bool script_close(void)
{
	failed += ferror(file) != 0;
	fclose(file);
	printf("script: %d passed, %d failed\n", passed, failed);
	return failed == 0;
}
