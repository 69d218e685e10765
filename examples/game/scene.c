/* One frame's picture.  Bars, rings and fades all read their node's progress. */
#include "draw.h"
#include "game.h"

/* Physics runs at 50 Hz whatever the display does: draw between the last two steps. */
static cpVect drawn_at(const struct entity *entity)
{
	return cpvlerp(entity->before, entity_position(entity), sched_loop_alpha(&game.loop));
}

static void draw_floor(void)
{
	draw_box(0, 0, WIDTH, HEIGHT, NIGHT);
	for (int x = 0; x < WIDTH; x += 40)
		draw_box(x, ARENA_TOP, 1, ARENA_BOTTOM - ARENA_TOP, PANEL);
	for (int y = ARENA_TOP; y < ARENA_BOTTOM; y += 40)
		draw_box(0, y, WIDTH, 1, PANEL);

	draw_disc(ZONE_CENTRE, ZONE_RADIUS, fade(BLUE, 0.13));
	draw_dots(ZONE_CENTRE, ZONE_RADIUS, 9, BLUE);
	draw_text((int)ZONE_CENTRE.x - 60, (int)ZONE_CENTRE.y - 5, 2, BLUE, "time x%.2f",
		  sched_clock_scale(&game.zone));
}

static void draw_pickup(void)
{
	if (sched_node_pending(&game.restock)) {
		draw_arc(PICKUP_CENTRE, PICKUP_RADIUS, sched_node_progress(&game.restock), GREY);
		return;
	}
	draw_glow(PICKUP_CENTRE, 3 * PICKUP_RADIUS, fade(VIOLET, 0.5));
	draw_disc(PICKUP_CENTRE, PICKUP_RADIUS, VIOLET);
	draw_text((int)PICKUP_CENTRE.x - 10, (int)PICKUP_CENTRE.y - 5, 2, NIGHT, ">>");
	draw_text((int)PICKUP_CENTRE.x - 29, (int)PICKUP_CENTRE.y + 20, 2, VIOLET, "haste");
}

static void draw_creature(const struct entity *entity, double radius, Uint32 colour)
{
	cpVect at = drawn_at(entity);

	draw_glow(at, 3 * radius, fade(colour, 0.5));
	draw_disc(at, radius, colour);
	draw_disc(cpvadd(at, cpvmult(entity->heading, 0.35 * radius)), 0.5 * radius, NIGHT);
	draw_disc(cpvadd(at, cpvmult(entity->heading, 0.5 * radius)), 0.2 * radius, WHITE);
}

static void draw_drone(const struct entity *drone, double radius)
{
	bool stunned = sched_owner_paused(&drone->mind);
	Uint32 ring = entity_in_zone(drone) ? BLUE : WHITE;

	draw_creature(drone, radius, stunned ? YELLOW : RED);
	draw_arc(drawn_at(drone), radius + 6, sched_node_progress(&drone->think), ring);
}

static void draw_player(const struct entity *player, double radius)
{
	double ripple = sched_node_progress(&game.ripple);

	draw_creature(player, radius, GREEN);
	if (sched_node_pending(&game.shield))
		draw_arc(drawn_at(player), radius + 8, 1 - sched_node_progress(&game.shield),
			 GREEN);
	if (sched_node_pending(&game.haste))
		draw_arc(drawn_at(player), radius + 13, 1 - sched_node_progress(&game.haste),
			 VIOLET);
	if (!sched_node_pending(&game.ripple))
		return;
	for (int i = 0; i < 3; i++)
		draw_dots(drawn_at(player), SHOCK_RADIUS * ripple * (1 - 0.05 * i), 4 + 4 * i,
			  fade(YELLOW, 2 * (1 - ripple) - 0.2 * i));
}

static void draw_streak(const struct entity *entity, double radius, Uint32 colour)
{
	double life = 1 - sched_node_progress(&entity->expire);
	double pace = entity_in_zone(entity) ? ZONE_SCALE : 1;
	cpVect at = drawn_at(entity);
	cpVect back = cpvmult(cpBodyGetVelocity(entity->body), -0.008 * pace);

	draw_glow(at, 4 * radius, fade(colour, life));
	for (int i = 7; i >= 0; i--)
		draw_disc(cpvadd(at, cpvmult(back, i)), radius * (1 - i / 10.0),
			  fade(colour, 3 * life / (1 + i)));
}

static void draw_entity(const struct entity *entity)
{
	double radius = cpCircleShapeGetRadius(entity->shape);

	if (entity->kind == PLAYER) {
		draw_player(entity, radius);
	} else if (entity->kind == DRONE) {
		draw_drone(entity, radius);
	} else if (entity->kind == ROCK) {
		draw_disc(drawn_at(entity), radius, fade(GREY, 0.6));
		draw_disc(drawn_at(entity), radius - 3, LINE);
	} else {
		draw_streak(entity, radius, entity->kind == BOLT ? GREEN : RED);
	}
}

static void draw_cooldown(int x, const struct sched_node *cooldown, const char *key)
{
	Uint32 waiting = entity_in_zone(game.player) ? BLUE : GREY;

	if (sched_node_pending(&game.haste))
		waiting = VIOLET;
	draw_text(x, 13, 2, WHITE, "%s", sched_node_name(cooldown));
	draw_text(x + 144 - 12 * (int)SDL_strlen(key), 13, 2, GREY, "%s", key);
	draw_box(x, 31, 142, 12, LINE);
	draw_box(x, 31, (int)(142 * sched_node_progress(cooldown)), 12,
		 sched_node_pending(cooldown) ? waiting : GREEN);
}

static void draw_status(void)
{
	draw_box(0, 0, WIDTH, ARENA_TOP, PANEL);
	draw_box(0, ARENA_TOP - 1, WIDTH, 1, LINE);
	draw_cooldown(16, &game.cooldown[FIRE], "space");
	draw_cooldown(186, &game.cooldown[DASH], "d");
	draw_cooldown(356, &game.cooldown[SHOCK], "s");
	draw_text(524, 7, 2, GREY, "arrows: move");
	draw_text(524, 22, 2, GREY, "esc: pause");
	draw_text(524, 37, 2, GREY, "f5 save f9 load");
	draw_text(728, 13, 2, WHITE, "score %d", game.tally.score);
	draw_text(728, 32, 2, GREY, "best  %d", game.best);
	for (int i = 0; i < LIVES; i++)
		draw_disc(cpv(866 + 18 * i, 27), 6, i < game.tally.lives ? GREEN : LINE);
}

static void draw_menu(void)
{
	static const char *const items[MENU_ITEMS] = { "resume", "one step", "save", "load",
						       "quit" };
	const int x = WIDTH / 2 - 130, y = 136;

	draw_box(0, ARENA_TOP, WIDTH, ARENA_BOTTOM - ARENA_TOP, fade(NIGHT, 0.55));
	draw_box(x - 2, y - 2, 264, 244, LINE);
	draw_box(x, y, 260, 240, PANEL);
	draw_text(x + 42, y + 22, 5, WHITE, "paused");
	for (enum menu_item i = 0; i < MENU_ITEMS; i++)
		draw_text(x + 64, y + 76 + 30 * (int)i, 3, i == game.selected ? GREEN : GREY, "%s",
			  items[i]);
	if (game.blinks % 2 == 0)
		draw_text(x + 38, y + 76 + 30 * (int)game.selected, 3, GREEN, ">");
}

static void draw_notice(void)
{
	draw_text(WIDTH / 2 - 9 * (int)SDL_strlen(game.notice_text), ARENA_TOP + 30, 3,
		  fade(WHITE, 3 * (1 - sched_node_progress(&game.notice))), "%s", game.notice_text);
}

void scene_draw(void)
{
	draw_floor();
	draw_pickup();
	for (int i = MAX_ENTITIES - 1; i >= 0; i--)
		if (game.entities[i].kind != UNUSED)
			draw_entity(&game.entities[i]);
	if (sched_clock_paused(&game.loop.game))
		draw_menu();
	if (sched_node_pending(&game.notice))
		draw_notice();
	draw_status();
	timeline_draw();
}
