/* Every pending node, found by a walk: a lane for each name, and dots that slide towards 0 s. */
#include "draw.h"
#include "game.h"

#define LANES	    16 /* the game has this many names; more would share the last lane */
#define LANE_HEIGHT 13
#define TOP	    (ARENA_BOTTOM + 42)
#define LEFT	    190
#define SECONDS	    5
#define SECOND	    148 /* pixels */

/* In order of first appearance, so that a lane keeps its place. */
static const char *lanes[LANES];

static int lane_of(const struct sched_node *node)
{
	const char *name = sched_node_name(node);

	if (!name)
		name = sched_node_fn_name(node);
	for (int lane = 0; lane < LANES; lane++) {
		if (!lanes[lane])
			lanes[lane] = name;
		if (SDL_strcmp(lanes[lane], name) == 0)
			return lane;
	}
	return LANES - 1;
}

static int draw_node(struct sched_node *node, void *context)
{
	bool slowed = sched_clock_parent(sched_node_clock(node)) == &game.zone;
	double seconds = sched_time_to_seconds(sched_node_remaining(node));
	int y = TOP + LANE_HEIGHT * lane_of(node) + 4, length;
	Uint32 colour = slowed ? BLUE : GREEN;

	(void)context;
	if (slowed)
		seconds /= ZONE_SCALE; /* what remains is in the time of the node's own clock */
	if (sched_node_paused(node))
		colour = YELLOW;
	length = (int)(SECOND * cpfmin(seconds, SECONDS));
	draw_box(LEFT, y - 1, length, 3, fade(colour, 0.18));
	if (seconds > SECONDS)
		draw_text(LEFT + length, y - 4, 2, colour, ">");
	else
		draw_disc(cpv(LEFT + length, y), 4, colour);
	return 0;
}

static void draw_key(int x, Uint32 colour, const char *meaning)
{
	draw_disc(cpv(x, ARENA_BOTTOM + 14), 4, colour);
	draw_text(x + 12, ARENA_BOTTOM + 10, 2, GREY, "%s", meaning);
}

void timeline_draw(void)
{
	draw_box(0, ARENA_BOTTOM, WIDTH, HEIGHT - ARENA_BOTTOM, PANEL);
	draw_box(0, ARENA_BOTTOM, WIDTH, 1, LINE);
	draw_text(16, ARENA_BOTTOM + 10, 2, WHITE, "%d pending nodes",
		  (int)sched_loop_count(&game.loop));
	draw_key(600, GREEN, "running");
	draw_key(730, BLUE, "slowed");
	draw_key(848, YELLOW, "stunned");
	for (int second = 0; second <= SECONDS; second++) {
		draw_box(LEFT + second * SECOND, TOP - 3, 1, LANES * LANE_HEIGHT + 3, LINE);
		draw_text(LEFT + second * SECOND - 8, TOP - 12, 1, GREY, "%d s", second);
	}

	sched_loop_walk(&game.loop, draw_node, NULL);
	for (int lane = 0; lane < LANES && lanes[lane]; lane++)
		draw_text(16, TOP + LANE_HEIGHT * lane, 2, GREY, "%s", lanes[lane]);
}
