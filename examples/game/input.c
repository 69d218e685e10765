/* Keys, and the pause menu, whose cursor blinks on real time while game time stands still. */
#include "game.h"

static void menu_blink(struct sched_node *node)
{
	(void)node;
	game.blinks++;
}

void input_init(void)
{
	sched_node_init(&game.blink, menu_blink);
	sched_node_init(&game.notice, NULL);
	sched_node_set_name(&game.notice, "notice");
}

static void notify(const char *text)
{
	game.notice_text = text;
	sched_node_after(&game.notice, &game.loop.real.update, 1500 * SCHED_MS);
}

static void menu_open(void)
{
	game.selected = RESUME;
	game.blinks = 0;
	sched_clock_pause(&game.loop.game);
	sched_node_every(&game.blink, &game.loop.real.update, 400 * SCHED_MS, 400 * SCHED_MS);
}

static void menu_close(void)
{
	sched_node_cancel(&game.blink);
	sched_clock_resume(&game.loop.game);
}

static void menu_choose(void)
{
	if (game.selected == RESUME)
		menu_close();
	else if (game.selected == STEP)
		sched_loop_single_step(&game.loop);
	else if (game.selected == SAVE)
		notify(quick_save());
	else if (game.selected == LOAD)
		notify(quick_load());
	else
		game.quit = true;
}

static void menu_key(SDL_Scancode key)
{
	if (key == SDL_SCANCODE_ESCAPE)
		menu_close();
	else if (key == SDL_SCANCODE_RETURN)
		menu_choose();
	else if (key == SDL_SCANCODE_DOWN)
		game.selected = (game.selected + 1) % MENU_ITEMS;
	else if (key == SDL_SCANCODE_UP)
		game.selected = (game.selected + MENU_ITEMS - 1) % MENU_ITEMS;
}

void input_handle(const SDL_Event *event)
{
	SDL_Scancode key;

	if (event->type == SDL_QUIT)
		game.quit = true;
	if (event->type != SDL_KEYDOWN && event->type != SDL_KEYUP)
		return;
	key = event->key.keysym.scancode;
	game.held[key] = event->type == SDL_KEYDOWN;
	if (!game.held[key] || (event->key.repeat && key == SDL_SCANCODE_ESCAPE))
		return;
	if (key == SDL_SCANCODE_F5)
		notify(quick_save());
	else if (key == SDL_SCANCODE_F9)
		notify(quick_load());
	else if (sched_clock_paused(&game.loop.game))
		menu_key(key);
	else if (key == SDL_SCANCODE_ESCAPE)
		menu_open();
	else
		game.pressed[key] = true;
}

/* A key that went down and up again between two steps counts as held in the second. */
static bool is_down(SDL_Scancode key)
{
	return game.held[key] || game.pressed[key];
}

void input_end_step(void)
{
	SDL_zeroa(game.pressed);
}

cpVect input_direction(void)
{
	return cpvnormalize(cpv(is_down(SDL_SCANCODE_RIGHT) - is_down(SDL_SCANCODE_LEFT),
				is_down(SDL_SCANCODE_DOWN) - is_down(SDL_SCANCODE_UP)));
}

bool input_wants(enum ability ability)
{
	static const SDL_Scancode keys[ABILITIES] = {
		[FIRE] = SDL_SCANCODE_SPACE, [DASH] = SDL_SCANCODE_D, [SHOCK] = SDL_SCANCODE_S
	};

	return is_down(keys[ability]);
}
