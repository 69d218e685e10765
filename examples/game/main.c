/*
 * The window and the frame loop.
 *
 *	game			arrows move, Space fires, D dashes, S shocks, Escape pauses,
 *				F5 saves (in memory) and F9 loads
 *	--script FILE		play FILE instead, with no display and on virtual time
 *	--frame FILE.bmp	write the last frame
 */
#include "../text/text.h"
#include "draw.h"
#include "game.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *script_path, *frame_path;
static SDL_Window *window;
static SDL_Renderer *renderer;

static bool parse_options(int argc, char **argv)
{
	for (int i = 1; i + 1 < argc; i += 2) {
		if (strcmp(argv[i], "--script") == 0)
			script_path = argv[i + 1];
		else if (strcmp(argv[i], "--frame") == 0)
			frame_path = argv[i + 1];
		else
			return false;
	}
	return argc % 2 == 1;
}

static bool open_window(void)
{
	const char *driver;

	if (script_path)
		SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
	if (SDL_Init(SDL_INIT_VIDEO) < 0)
		return false;

	/* With no display SDL falls back on a driver that shows nothing, and hears no keys. */
	driver = SDL_GetCurrentVideoDriver();
	if (!SDL_getenv("SDL_VIDEODRIVER") &&
	    (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy"))) {
		SDL_SetError("no display; --script plays without one");
		return false;
	}
	SDL_SetHint(SDL_HINT_RENDER_VSYNC, script_path ? "0" : "1");
	window = SDL_CreateWindow("gamesched", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
				  WIDTH, HEIGHT, 0);
	if (window)
		renderer = SDL_CreateRenderer(window, -1, 0);
	return renderer && draw_init(renderer);
}

static sched_time real_time(void)
{
	return sched_time_from_seconds((double)SDL_GetPerformanceCounter() /
				       (double)SDL_GetPerformanceFrequency());
}

static bool handle_events(void)
{
	SDL_Event event;

	while (SDL_PollEvent(&event)) {
		if (event.type == SDL_RENDER_DEVICE_RESET)
			draw_drop_textures();
		else
			input_handle(&event);
	}
	return !game.quit;
}

static void present(void)
{
	scene_draw();
	SDL_RenderPresent(renderer);
}

static void play(void)
{
	sched_time last = real_time();

	while (handle_events()) {
		sched_time now = real_time();

		sched_loop_frame(&game.loop, now - last);
		last = now;
		present();
		SDL_Delay(1); /* in case the display does not make us wait */
	}
}

static void play_script(void)
{
	script_frame();
	for (unsigned frame = 0; handle_events(); frame++) {
		sched_loop_frame(&game.loop, SCHED_SECOND / 60);
		if (frame % 20 == 0) /* nobody is watching, and software drawing is slow */
			present();
		script_frame();
	}
}

/* SDL's messages quote paths and the environment. */
static void report_sdl_error(void)
{
	fputs("game: ", stderr);
	print_escaped(stderr, SDL_GetError());
	fputc('\n', stderr);
}

static bool write_frame(void)
{
	scene_draw();
	if (draw_save(frame_path))
		return true;
	report_sdl_error();
	return false;
}

static bool run(void)
{
	bool ok = true;

	world_init();
	input_init();
	rules_start();
	if (script_path) {
		play_script();
		ok = script_close();
	} else {
		play();
	}
	if (frame_path && !write_frame())
		ok = false;
	printf("best score %d after %d steps\n", game.best, game.tally.steps);
	world_fini();
	return ok;
}

int main(int argc, char **argv)
{
	bool ok;

	if (!parse_options(argc, argv)) {
		fputs("usage: game [--script FILE] [--frame FILE.bmp]\n", stderr);
		return 2;
	}
	if (script_path && !script_open(script_path))
		return EXIT_FAILURE;
	ok = open_window();
	if (ok)
		ok = run();
	else
		report_sdl_error();

	if (renderer)
		SDL_DestroyRenderer(renderer);
	if (window)
		SDL_DestroyWindow(window);
	SDL_Quit();
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
