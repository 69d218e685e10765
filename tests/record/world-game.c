/* The host of the seeded game: its memory, its world, and the ways in which it makes passes. */
#include "world-game.h"

struct game *game;
struct game_hooks game_hooks;

static const struct sched_part zone_parts[] = { SCHED_PART(struct zone, time, 1),
						SCHED_PART(struct zone, squad, 2),
						SCHED_PART(struct zone, weather, 3),
						SCHED_PARTS_END };
static const struct sched_part actor_parts[] = {
	SCHED_PART_ARRAY(struct actor, timer, 7), SCHED_PART(struct actor, script, 2),
	SCHED_PART(struct actor, stun, 300),	  SCHED_PART(struct actor, life, 4),
	SCHED_PART(struct actor, time, 1),	  SCHED_PARTS_END
};
static const struct sched_part panel_parts[] = { SCHED_PART(struct panel, time, 1),
						 SCHED_PART(struct panel, blink, 2),
						 SCHED_PARTS_END };

uint64_t next_random(uint64_t *state)
{
	uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);

	bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
	bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
	return bits ^ bits >> 32;
}

void note(const char *what, int64_t value)
{
	if (game_hooks.noted)
		game_hooks.noted(what, value);
	game->facts.history ^= (uint64_t)value;
	game->facts.history = next_random(&game->facts.history);
	game->facts.notes++;
}

static void *monster_at(const struct sched_group *group, size_t index)
{
	return (struct actor *)group->objects + 2 * (group->count - index) - 1;
}

struct actor *game_actor(size_t index)
{
	if (index < HEROES)
		return &game->cast.heroes[index];
	return &game->cast.heap[2 * (ACTORS - index) - 1];
}

static sched_time read_source(struct sched_source *source)
{
	return sched_container_of(source, struct game, source)->reading;
}

void game_blank(struct game *place, uint64_t seed, sched_time reading)
{
	game = memset(place, 0, sizeof(*place));
	game->seed = seed;
	game->has_loop = seed % 4 != 3;
	game->has_source = seed % 5 == 4;
	game->source.now = read_source;
	game->reading = reading;
	game->groups[0] = (struct sched_group){ 9, actor_parts, game->cast.heroes, HEROES, NULL };
	game->groups[1] = (struct sched_group){ 2, zone_parts, game->cast.zones, ZONES, NULL };
	game->groups[2] =
		(struct sched_group){ 700, actor_parts, game->cast.heap, MONSTERS, monster_at };
	game->groups[3] = (struct sched_group){ 4, panel_parts, &game->panel, 1, NULL };
	game->world = (struct sched_world){ .groups = game->groups,
					    .group_count = COUNT_OF(game->groups),
					    .callbacks = game_callbacks };
	if (game->has_loop) {
		game->world.loop = &game->loop;
		sched_loop_init(&game->loop);
		EQ(sched_loop_set_source(&game->loop, game->has_source ? &game->source : NULL), 0);
		return;
	}
	game->world.queue = &game->queue;
	sched_queue_init(&game->queue, 0);
	EQ(sched_queue_set_calendar(&game->queue, seed % 3 ? NULL : &game->calendar), 0);
	EQ(sched_queue_set_source(&game->queue, game->has_source ? &game->source : NULL), 0);
}

void game_begin(struct game *place, uint64_t seed)
{
	game_blank(place, seed, 0);
	game->facts.random = seed;
	game_populate();
}

void game_check(void)
{
	struct sched_fault fault;

	if (game->has_loop ? sched_loop_check(&game->loop, &fault)
			   : sched_queue_check(&game->queue, &fault))
		FAIL("game %lu, turn %u: %s", (unsigned long)game->seed, game->facts.turn,
		     fault.what);
}

uint64_t game_digest(void)
{
	uint64_t digest = 0;

	EQ(sched_world_digest(&game->world, &digest), 0);
	return digest;
}

void game_apply(struct settings settings)
{
	struct sched_loop *loop = &game->loop;

	if (!game->has_loop) {
		EQ(sched_queue_set_budget(&game->queue, settings.budget), 0);
		EQ(sched_queue_set_chain_limit(&game->queue, settings.chain_limit), 0);
		return;
	}
	EQ(sched_loop_set_budget(loop, settings.budget), 0);
	EQ(sched_loop_set_chain_limit(loop, settings.chain_limit), 0);
	if (settings.step != sched_loop_step_size(loop))
		EQ(sched_loop_set_step(loop, settings.step), 0);
	if (settings.in_menu != sched_clock_paused(&loop->game))
		GE((settings.in_menu ? sched_clock_pause : sched_clock_resume)(&loop->game), 0);
}

enum form { BY_FRAME, BY_RUNS, BY_TAKES, BY_FEW_TAKES, FORMS };

/* What the host does in one turn.  That is a frame, or one pass if a source keeps the time. */
struct turn {
	enum form form;
	enum sched_phase phase;
	sched_time elapsed;
	unsigned moves, takes;
	bool is_quiet; /* nothing looks at the game or touches it before the turn's passes */
	bool in_menu;
};

static struct turn plan(unsigned number)
{
	static const sched_time lengths[] = { STEP,    STEP,	STEP, 10 * MS,	7 * MS + 1,
					      40 * MS, 90 * MS, 0,    300 * MS, STEP / 2 };
	uint64_t random = game->seed << 20 | number;
	uint64_t seed = game->seed,
		 habit = next_random(&seed) % (FORMS + 2); /* one form, or a mixture */
	struct turn turn;

	turn.form = (enum form)(habit < FORMS ? habit : next_random(&random) % FORMS);
	turn.phase = next_random(&random) % 2 ? SCHED_FIXED : SCHED_UPDATE;
	turn.elapsed = lengths[next_random(&random) % COUNT_OF(lengths)];
	turn.moves = (unsigned)(next_random(&random) % 8);
	turn.takes = (unsigned)(1 + next_random(&random) % 5);
	turn.is_quiet = next_random(&random) % 3 == 0;
	turn.in_menu = next_random(&random) % 16 == 0;
	if (turn.is_quiet && game->has_source)
		turn.elapsed = 0;
	return turn;
}

/*
 * After a save in a callback, the host's next call finishes the pass.  That is the same game only
 * if the host would have done nothing in between, and does not count what it takes.
 */
void game_offer_save(void)
{
	struct turn next = plan(game->facts.turn);
	bool next_will_do = next.is_quiet && next.form != BY_FEW_TAKES;

	if (game_hooks.could_save && (game->facts.stage == RUNNING_STEPS ||
				      (game->facts.stage == BEFORE_TURN && next_will_do)))
		game_hooks.could_save(true);
}

static void pass_time(sched_time elapsed)
{
	game->reading += elapsed;
	game->facts.now += elapsed;
}

static bool makes_steps(void)
{
	return game->has_loop && !game->has_source;
}

static void run_passes(struct turn turn)
{
	struct sched_loop *loop = &game->loop;

	if (!game->has_loop) {
		GE(sched_queue_tick(&game->queue, game->facts.now), 0);
	} else if (game->has_source) {
		EQ(sched_loop_advance(loop, turn.elapsed), 0);
		GE(sched_loop_run(loop, turn.phase), 0);
	} else if (turn.form == BY_FRAME && !sched_loop_step_due(loop)) {
		/* A frame would drop the steps that a record owes, if they were beyond its cap. */
		GE(sched_loop_frame(loop, turn.elapsed), 0);
	} else {
		EQ(sched_loop_advance(loop, turn.elapsed), 0);
		game->facts.stage = RUNNING_STEPS;
	}
}

static void run_steps_and_update(void)
{
	while (sched_loop_step_due(&game->loop))
		GE(sched_loop_run(&game->loop, SCHED_FIXED), 0);
	game->facts.stage = BEFORE_TURN;
	GE(sched_loop_run(&game->loop, SCHED_UPDATE), 0);
}

/* Returns false if it stops early.  Real timers are not counted, since they differ. */
static bool take_pass(void)
{
	struct facts *facts = &game->facts;

	while (facts->takes_left) {
		struct sched_node *node;
		int taken = game->has_loop ? sched_loop_take(&game->loop, facts->phase, &node)
					   : sched_queue_take(&game->queue, facts->now, &node);

		GE(taken, 0);
		if (!taken)
			return true;
		facts->takes_left -= !game_is_real(node);
		if (sched_node_fn(node))
			sched_node_fn(node)(node);
		if (game_hooks.could_save)
			game_hooks.could_save(false);
	}
	return false;
}

static void take_passes(void)
{
	struct facts *facts = &game->facts;

	while (facts->stage != BEFORE_TURN) {
		if (facts->stage == BETWEEN_PASSES && makes_steps())
			facts->phase =
				sched_loop_step_due(&game->loop) ? SCHED_FIXED : SCHED_UPDATE;
		facts->stage = IN_PASS;
		if (take_pass() && makes_steps() && facts->phase == SCHED_FIXED)
			facts->stage = BETWEEN_PASSES;
		else
			facts->stage = BEFORE_TURN;
	}
}

static void begin_turn(void)
{
	struct facts *facts = &game->facts;
	struct turn turn = plan(facts->turn++);

	if (!turn.is_quiet) {
		game_look();
		facts->settings.in_menu = turn.in_menu;
		game_apply(facts->settings);
		for (unsigned i = 0; i < turn.moves; i++)
			game_move();
	}
	pass_time(turn.elapsed);
	if (turn.form < BY_TAKES) {
		run_passes(turn);
		return;
	}
	if (game->has_loop)
		EQ(sched_loop_advance(&game->loop, turn.elapsed), 0);
	facts->stage = BETWEEN_PASSES;
	facts->phase = turn.phase;
	facts->takes_left = turn.form == BY_FEW_TAKES ? turn.takes : UINT32_MAX;
}

void game_turn(void)
{
	if (game->facts.stage == BEFORE_TURN)
		begin_turn();
	if (game->facts.stage == RUNNING_STEPS)
		run_steps_and_update();
	take_passes();
}
