/*
 * A game runs each timer as often at any frame rate, if its inputs come at fixed game times.
 *
 * Each seed is played in two ways.  In the first, each actor lives in one phase or the other, and
 * inputs come between frames, each half second, where frames of every rate end.  In the second,
 * all is in fixed steps, so an input may come in any step, and one timer may act on another.
 */
#include "harness.h"

enum { SEEDS = 12, ZONES = 2, ACTORS = 4, SECONDS = 20, UNEVEN = 0 };
enum timer { GUN, BEAT, SCRIPT, STUN, FREEZE, TIMERS };

struct counter {
	struct sched_node node;
	long runs;
};

static struct actor {
	struct sched_clock clock;
	struct sched_owner owner;
	struct counter timer[TIMERS];
	struct sched_queue *queue[TIMERS];
	sched_time reload, wind_up, rest;
	enum sched_phase phase;
	bool is_firing;
	int step, cast_step;
	long shots;
} actors[ACTORS];

static struct sched_clock zones[ZONES];
static bool in_steps;
static uint32_t seed, dice;

static int draw_from(uint32_t *state, int bound)
{
	*state = *state * 1664525 + 1013904223;
	return (int)((*state >> 8) % (uint32_t)bound);
}

static int draw(int bound)
{
	return draw_from(&dice, bound);
}

/* Half are whole tens of milliseconds, so that ends often tie with each other and with frames. */
static sched_time some_time(int most_ms)
{
	return draw(2) ? (1 + draw(most_ms / 10)) * (10 * MS)
		       : (3 + draw(most_ms)) * MS + draw(1000);
}

static double some_scale(void)
{
	static const double scales[] = { 0, 0.25, 1.0 / 3, 0.7, 1, 1, 1.5, 2, 3.14159 };

	return scales[draw((int)COUNT_OF(scales))];
}

static void count_run(struct sched_node *node)
{
	sched_container_of(node, struct counter, node)->runs++;
}

static void stun(struct actor *actor, enum timer timer)
{
	EQ(sched_owner_pause_for(&actor->owner, &actor->timer[timer].node, actor->queue[timer],
				 some_time(700)),
	   0);
}

static void cast(struct actor *actor)
{
	SCHED_SCRIPT(&actor->timer[SCRIPT].node, actor->cast_step) {
		SCHED_WAIT(1, actor->wind_up);
		if (in_steps && !draw(10))
			stun(&actors[draw(ACTORS)], STUN);
		SCHED_WAIT(2, 7 * MS);
	}
}

static void fight(struct sched_node *node)
{
	struct actor *actor = sched_container_of(node, struct actor, timer[SCRIPT].node);

	count_run(node);
	SCHED_SCRIPT(node, actor->step) {
		for (;;) {
			SCHED_CALL(1, actor->cast_step, cast(actor));
			SCHED_WAIT(2, actor->rest);
		}
	}
}

static void poll_guns(enum sched_phase phase)
{
	for (struct actor *actor = actors; actor < actors + ACTORS; actor++)
		while (actor->is_firing && actor->phase == phase &&
		       sched_node_cooldown(&actor->timer[GUN].node, actor->queue[GUN],
					   actor->reload) > 0)
			actor->shots++;
}

static void start_beat(struct actor *actor)
{
	sched_time period = some_time(100);

	EQ(sched_node_every_n(&actor->timer[BEAT].node, actor->queue[BEAT], period, period,
			      draw(2) ? SCHED_RUNS_UNLIMITED : 40),
	   0);
}

static void take_input(void)
{
	struct actor *actor = &actors[draw(ACTORS)];
	int what = draw(8);

	if (what == 0) {
		/* A frame cannot tell whether a press came before or after the gun was ready. */
		actor->is_firing = !actor->is_firing;
		sched_node_cancel(&actor->timer[GUN].node);
	} else if (what <= 2) {
		stun(actor, what == 1 ? STUN : FREEZE);
	} else if (what == 3) {
		EQ(sched_clock_set_scale(&actor->clock, some_scale()), 0);
	} else if (what == 4) {
		EQ(sched_clock_set_scale(&zones[draw(ZONES)], some_scale()), 0);
	} else if (what == 5) {
		EQ(sched_node_wake(&actor->timer[SCRIPT].node), 1);
	} else if (what == 6) {
		start_beat(actor);
	} else {
		sched_node_cancel(&actor->timer[STUN].node);
	}
	poll_guns(SCHED_UPDATE);
}

static void take_a_step(struct sched_node *node)
{
	(void)node;
	poll_guns(SCHED_FIXED);
	if (in_steps && !draw(8))
		take_input();
}

static void spawn(struct actor *actor)
{
	struct sched_clock *zone = &zones[draw(ZONES)];
	struct sched_clock *clocks[] = { GAME, zone, &actor->clock, &actor->clock };

	*actor = (struct actor){ .phase = in_steps || !draw(4) ? SCHED_FIXED : SCHED_UPDATE,
				 .is_firing = true };
	world_nest(&actor->clock, zone, some_scale());
	sched_owner_init(&actor->owner, NULL);
	for (enum timer timer = GUN; timer < TIMERS; timer++) {
		struct sched_clock *clock = clocks[draw(4)];

		actor->queue[timer] = actor->phase == SCHED_FIXED ? &clock->fixed : &clock->update;
		sched_node_init(&actor->timer[timer].node, timer == SCRIPT ? fight : count_run);
		OK(sched_node_set_owner(&actor->timer[timer].node, &actor->owner));
	}
	actor->reload = some_time(150);
	actor->wind_up = some_time(60);
	actor->rest = some_time(300);
	start_beat(actor);
	OK(sched_node_after(&actor->timer[SCRIPT].node, actor->queue[SCRIPT], some_time(50)));
}

static void play_half_a_second(int hz, uint32_t *jitter)
{
	for (sched_time left = SECOND / 2, frame; left; left -= frame) {
		frame = hz ? SECOND / hz
			   : draw_from(jitter, draw_from(jitter, 4) ? 20 : 200) * MS +
					draw_from(jitter, 1000);
		frame = frame < left ? frame : left;
		GE(sched_loop_frame(LOOP, frame), 0);
		poll_guns(SCHED_UPDATE);
	}
	SOUND_LOOP(LOOP);
}

struct tally {
	long runs[ACTORS][TIMERS], shots[ACTORS];
};

static struct tally play(int hz)
{
	uint32_t jitter = ~seed;
	struct tally tally;

	world_reset();
	dice = seed;
	for (int i = 0; i < ZONES; i++)
		world_nest(&zones[i], GAME, 1);
	for (int i = 0; i < ACTORS; i++)
		spawn(&actors[i]);
	sched_node_init(A, take_a_step);
	OK(sched_node_each_tick(A, &GAME->fixed));
	poll_guns(SCHED_UPDATE);
	for (int half = 0; half < 2 * SECONDS; half++) {
		for (int i = 0; i < 4 && !in_steps; i++)
			take_input();
		play_half_a_second(hz, &jitter);
	}
	for (int i = 0; i < ACTORS; i++) {
		tally.shots[i] = actors[i].shots;
		for (enum timer timer = GUN; timer < TIMERS; timer++)
			tally.runs[i][timer] = actors[i].timer[timer].runs;
	}
	return tally;
}

static void expect_same(int hz, const struct tally *got, const struct tally *want)
{
	for (int i = 0; i < ACTORS; i++) {
		for (enum timer timer = GUN; timer < TIMERS; timer++)
			if (got->runs[i][timer] != want->runs[i][timer])
				FAIL("at %d Hz, timer %d of actor %d ran %ld times, not %ld", hz,
				     (int)timer, i, got->runs[i][timer], want->runs[i][timer]);
		EQ(got->shots[i], want->shots[i]);
	}
}

DEFINE_TEST(each_timer_runs_as_often_at_any_frame_rate, 2 * SEEDS,
	    (seed = (uint32_t)_i / 2, in_steps = _i % 2))
{
	static const int rates[] = { 10, 30, 144, 240, UNEVEN };
	const struct tally want = play(60);

	for (enum timer timer = GUN; timer < TIMERS; timer++) {
		long runs = 0;

		for (int i = 0; i < ACTORS; i++)
			runs += want.runs[i][timer];
		GT(runs, 0);
	}
	for (size_t i = 0; i < COUNT_OF(rates); i++) {
		const struct tally got = play(rates[i]);

		expect_same(rates[i], &got, &want);
	}
}
