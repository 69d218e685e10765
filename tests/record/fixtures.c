/*
 * The version 1 records in fixtures/v1, which every release must load.  They are one saved game:
 * play() shows how it came about.  Never change a fixture; a new version gets a new directory.
 */
#include "state.h"

/* In arming order.  The first letter of LETTERS stands for the first, and so on. */
enum {
	IDLE,
	ONCE,
	TIE,
	ENDLESS,
	FIXED,
	PERIODIC,
	COUNTED,
	RESTART,
	EACH_TICK,
	AFTER_TICKS,
	PAUSED,
	PAUSED_TICKS,
	OWNER_PAUSED,
	STOPPED,
	CHAINED,
	NODES
};

#define LETTERS "iotnfpcreaPTOSC"

static const char *const files[NODES] = {
	"node-idle",	     "node-once",	   "node-tie",	   "node-never",
	"node-fixed",	     "node-periodic",	   "node-counted", "node-restart",
	"node-each-tick",    "node-after-ticks",   "node-paused",  "node-paused-ticks",
	"node-owner-paused", "node-stopped-clock", "node-chained",
};

struct game {
	struct sched_loop loop;
	struct sched_clock zone, stun;
	struct sched_queue queue;
	struct sched_owner owner;
	struct sched_node node[NODES];
};

static struct sched_queue *home(struct game *g, int node)
{
	if (node == FIXED || node == AFTER_TICKS)
		return &g->loop.game.fixed;
	if (node == COUNTED || node == STOPPED)
		return node == COUNTED ? &g->zone.update : &g->stun.update;
	if (node == RESTART)
		return &g->loop.real.update;
	return node == CHAINED ? &g->queue : &g->loop.game.update;
}

static void set_up(struct game *g)
{
	sched_loop_init(&g->loop);
	sched_clock_init(&g->zone, &g->loop.game);
	sched_clock_init(&g->stun, &g->loop.game);
	sched_queue_init(&g->queue, -5 * SCHED_MS);
	sched_owner_init(&g->owner, NULL);
	log_nodes(g->node, LETTERS);
	sched_node_init(&g->node[CHAINED], arm_again);
	sched_node_set_owner(&g->node[OWNER_PAUSED], &g->owner);
}

static void arm_nodes(struct game *g)
{
#define ON(which) &g->node[which], home(g, which)
	for (int i = 0; i < NODES; i++)
		use_old_defaults(&g->node[i]);
	sched_node_set_late_policy(&g->node[IDLE], SCHED_LATE_CATCH_UP);
	sched_node_set_catch_up_cap(&g->node[IDLE], 7);
	sched_node_set_late_policy(&g->node[COUNTED], SCHED_LATE_CATCH_UP);
	sched_node_set_catch_up_cap(&g->node[COUNTED], 2);
	sched_node_set_late_policy(&g->node[RESTART], SCHED_LATE_RESTART);
	sched_node_after(ON(ONCE), 60 * SCHED_MS);
	sched_node_after(ON(TIE), 60 * SCHED_MS);
	sched_node_after(ON(ENDLESS), SCHED_NEVER);
	sched_node_after(ON(FIXED), 35 * SCHED_MS);
	sched_node_every(ON(PERIODIC), 20 * SCHED_MS, 30 * SCHED_MS);
	sched_node_every_n(ON(COUNTED), 60 * SCHED_MS, 10 * SCHED_MS, 3);
	sched_node_every(ON(RESTART), 100 * SCHED_MS, 50 * SCHED_MS);
	sched_node_each_tick(ON(EACH_TICK));
	sched_node_after_ticks(ON(AFTER_TICKS), 5);
	sched_node_after(ON(PAUSED), 15 * SCHED_MS);
	sched_node_after_ticks(ON(PAUSED_TICKS), 2);
	sched_node_after(ON(OWNER_PAUSED), 5 * SCHED_MS);
	sched_node_after(ON(STOPPED), 30 * SCHED_MS);
	sched_node_after(ON(CHAINED), 0);
#undef ON
}

/* Ends at 125 ms of game time and 180 ms of real time. */
static void play(struct game *g)
{
	sched_loop_set_step(&g->loop, 10 * SCHED_MS);
	sched_loop_set_frame_cap(&g->loop, 100 * SCHED_MS);
	sched_loop_set_limit(&g->loop, 50);
	sched_loop_set_budget(&g->loop, 20);
	sched_queue_set_budget(&g->queue, 3);
	sched_clock_set_scale(&g->zone, 1.0 / 11);
	sched_clock_set_scale(&g->stun, 3);
	sched_loop_frame(&g->loop, 130 * SCHED_MS);
	sched_clock_set_scale(&g->loop.game, 0.5);
	sched_clock_set_scale(&g->zone, 2);
	sched_clock_pause(&g->stun);
	arm_nodes(g);
	sched_node_pause(&g->node[PAUSED]);
	sched_node_pause(&g->node[PAUSED_TICKS]);
	sched_owner_pause(&g->owner);
	sched_owner_pause(&g->owner);
	sched_loop_frame(&g->loop, 50 * SCHED_MS);
	sched_queue_tick(&g->queue, 7 * SCHED_MS);
	LOGGED("ep");
}

/* Makes a call on buf, the bytes of a fixture.  It must use them all and leave them the same. */
#define with_fixture(name, call)                                                                   \
	do {                                                                                       \
		struct saved kept = read_fixture(1, name), used = kept;                            \
		uint8_t *buf = used.bytes;                                                         \
		EQ(call, kept.size);                                                               \
		EQ_MEM(buf, kept.bytes, kept.size);                                                \
	} while (0)

static void note_game(struct state *state, const struct game *g)
{
	note_loop(state, &g->loop);
	note_alpha(state, &g->loop);
	note_clock(state, &g->zone);
	note_clock(state, &g->stun);
	note_queue(state, &g->queue);
	for (int i = 0; i < NODES; i++)
		note_node(state, &g->node[i]);
}

static void load_fixtures(struct game *g)
{
	with_fixture("clock-scaled", sched_clock_load(&g->zone, buf, kept.size));
	with_fixture("loop", sched_loop_load(&g->loop, buf, kept.size));
	with_fixture("clock-paused", sched_clock_load(&g->stun, buf, kept.size));
	with_fixture("queue", sched_queue_load(&g->queue, buf, kept.size));
	with_fixture("owner", sched_owner_load(&g->owner, buf, kept.size));
	for (int i = NODES; i--;)
		with_fixture(files[i], sched_node_load(&g->node[i], home(g, i), buf, kept.size));
}

static void expect_future(struct game *g)
{
	sched_node_resume(&g->node[PAUSED]);
	sched_node_resume(&g->node[PAUSED_TICKS]);
	sched_owner_resume(&g->owner);
	YES(sched_node_paused(&g->node[OWNER_PAUSED]));
	sched_owner_resume(&g->owner);
	sched_clock_resume(&g->stun);
	sched_loop_frame(&g->loop, 40 * SCHED_MS);
	LOGGED("fecOSPc"); /* to 145 ms */
	sched_loop_frame(&g->loop, 40 * SCHED_MS);
	LOGGED("areTpcot"); /* to 165 ms */
	sched_loop_frame(&g->loop, 40 * SCHED_MS);
	LOGGED("ep"); /* to 185 ms; the real node restarted at 260 ms, and waits for 310 */
	EQ(sched_clock_now(&g->zone), 100 * SCHED_MS / 11 + 170 * SCHED_MS);
	EQ(sched_loop_count(&g->loop), 4);

	EQ(sched_queue_tick(&g->queue, 7 * SCHED_MS), 3);
	sched_queue_set_budget(&g->queue, 0);
	EQ(sched_queue_tick(&g->queue, 7 * SCHED_MS), 95);
}

TEST(the_loaded_game_has_the_state_and_future_of_the_played_one)
{
	struct state played = { 0 }, loaded = { 0 };
	struct game g;

	set_up(&g);
	play(&g);
	note_game(&played, &g);
	expect_future(&g);

	set_up(&g);
	load_fixtures(&g);
	note_game(&loaded, &g);
	expect_state(&loaded, &played);
	expect_future(&g);
}
