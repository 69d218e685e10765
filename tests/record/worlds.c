/*
 * Two games play the same random moves.  One just goes on.  The other has its objects moved, and is
 * saved and loaded, between frames and inside callbacks.  Nothing may tell them apart.
 */
#include "hero.h"

#include <stdlib.h>

enum { SEEDS = 120, ROUNDS = 40, ACTORS = 5, CLOCKS = 2, NODES = 4, FUEL = 60 };

struct actor {
	struct sched_node node[NODES];
	struct sched_clock clock[CLOCKS];
	struct sched_owner owner;
	struct game *game;
	int id;
};

static const struct sched_part actor_parts[] = {
	SCHED_PART_ARRAY(struct actor, node, 7),
	SCHED_PART_ARRAY(struct actor, clock, 0),
	SCHED_PART(struct actor, owner, UINT32_MAX),
	SCHED_PARTS_END,
};

/* What a game keeps beside its timers. */
struct story {
	uint64_t dice, trail;
	int fuel; /* callbacks that may still act in this round, so that every chain ends */
};

struct snapshot {
	struct saved loop, queue, actor[ACTORS];
	struct story story;
	bool taken, is_real[ACTORS * CLOCKS];
};

struct game {
	struct sched_loop loop;
	struct sched_queue queue;
	struct sched_directory directory;
	struct dial engine;
	struct actor *actor[ACTORS]; /* the first is the level: it stays, and lends its owner */
	struct story story;
	bool follows, disturbed, may_save;
	uint64_t whim; /* the dice of the disturbances */
	struct snapshot snapshot;
};

static long runs, moves, saves_inside;

static unsigned roll(uint64_t *dice, unsigned sides)
{
	*dice = *dice * UINT64_C(6364136223846793005) + 1442695040888963407;
	return (unsigned)((*dice >> 33) % sides);
}

static unsigned pick(struct game *g, unsigned sides)
{
	return roll(&g->story.dice, sides);
}

static void witness(struct game *g, int64_t value)
{
	g->story.trail = forge_take_in(g->story.trail, (uint64_t)value);
}

static void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	struct game *g = sched_container_of(directory, struct game, directory);

	if (kind == SCHED_KIND_QUEUE)
		return &g->queue;
	if (kind == SCHED_KIND_OWNER)
		return &g->actor[0]->owner;
	return &g->actor[id / CLOCKS]->clock[id % CLOCKS];
}

static bool name(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	for (*id = 0; *id < (uint64_t)ACTORS * CLOCKS; ++*id)
		if (find(directory, kind, *id) == thing)
			return true;
	return false;
}

static struct sched_clock *any_clock(struct game *g, struct actor *actor)
{
	unsigned which = pick(g, 8);

	if (which < 3)
		return which ? &g->loop.game : &g->loop.real;
	if (which < 5)
		actor = g->actor[pick(g, ACTORS)];
	return &actor->clock[pick(g, CLOCKS)];
}

static struct sched_queue *any_queue(struct game *g, struct actor *actor)
{
	struct sched_clock *clock = any_clock(g, actor);
	unsigned which = pick(g, 5);

	if (!which)
		return &g->queue;
	return which % 2 ? &clock->update : &clock->fixed;
}

/* Mostly whole steps of 5 ms, so that ties are common. */
static sched_time any_time(struct game *g)
{
	sched_time time = 5 * MS * pick(g, 6);

	return pick(g, 8) ? time : time + pick(g, 1000);
}

static int arm(struct game *g, struct sched_node *node, struct sched_queue *queue)
{
	sched_time time = any_time(g);

	switch (pick(g, 8)) {
	case 0:
		return sched_node_every_n(node, queue, time, 5 * MS, pick(g, 9) + 1);
	case 1:
		return sched_node_every(node, queue, 0, time + 5 * MS);
	case 2:
		return pick(g, 2) ? sched_node_each_tick(node, queue)
				  : sched_node_after_ticks(node, queue, pick(g, 3) + 1);
	case 3:
		return sched_node_at(node, queue, sched_queue_now(queue) - time);
	case 4:
		return sched_node_after(node, queue, pick(g, 4) ? 0 : NEVER);
	default:
		return sched_node_after(node, queue, time);
	}
}

static int edit(struct game *g, struct actor *actor, struct sched_node *node)
{
	struct sched_owner *owners[] = { NULL, &actor->owner, &g->actor[0]->owner };

	switch (pick(g, 12)) {
	case 0:
		return sched_node_pause(node);
	case 1:
		return sched_node_set_owner(node, owners[pick(g, 3)]);
	case 2:
		return sched_node_set_priority(node, (int)pick(g, 3) - 1);
	case 3:
		return sched_node_set_late_policy(node, (enum sched_late_policy)pick(g, 3));
	case 4:
		return sched_node_set_duration(node, any_time(g));
	case 5:
		return sched_node_stretch(node, (pick(g, 4) + 1) / 2.0);
	case 6:
		return sched_node_set_queue(node, any_queue(g, actor));
	case 7:
		return sched_node_set_period(node, any_time(g) + 5 * MS);
	case 8:
		return sched_node_set_remaining(node, any_time(g));
	case 9:
		return sched_node_cancel(node);
	default:
		return sched_node_resume(node);
	}
}

static int steer(struct game *g, struct actor *actor)
{
	static const double scales[] = { 1, 1, 0.5, 2, 1.0 / 3, 0 };
	static const size_t limits[] = { 0, 1, 2, 100, SCHED_CHAIN_UNLIMITED };
	struct sched_clock *clock = any_clock(g, actor);

	switch (pick(g, 12)) {
	case 0:
		return pick(g, 2) ? sched_owner_pause(&actor->owner)
				  : sched_owner_delay(&actor->owner, any_time(g));
	case 1:
	case 2:
		return sched_owner_resume(&actor->owner);
	case 3:
	case 4:
		return sched_clock_set_scale(clock, scales[pick(g, COUNT_OF(scales))]);
	case 5:
		return pick(g, 3) ? sched_clock_resume(clock) : sched_clock_pause(clock);
	case 6:
	case 7:
		return sched_clock_set_parent(&actor->clock[pick(g, CLOCKS)], clock);
	case 8:
		return sched_clock_skip(clock, any_time(g));
	case 9:
		return pick(g, 2) ? sched_loop_set_budget(&g->loop, pick(g, 5))
				  : sched_queue_set_budget(&g->queue, pick(g, 5));
	case 10:
		return pick(g, 2) ? sched_loop_set_chain_limit(&g->loop, limits[pick(g, 5)])
				  : sched_queue_set_chain_limit(&g->queue, limits[pick(g, 5)]);
	default:
		return sched_queue_stop(any_queue(g, actor));
	}
}

static void act(struct game *g)
{
	struct actor *actor = g->actor[pick(g, ACTORS)];
	struct sched_node *node = &actor->node[pick(g, NODES)];
	unsigned what = pick(g, 4);

	if (what < 2)
		witness(g, arm(g, node, any_queue(g, actor)));
	else
		witness(g, what == 2 ? edit(g, actor, node) : steer(g, actor));
}

static struct sched_clock *clock_numbered(struct game *g, int number)
{
	return &g->actor[number / CLOCKS]->clock[number % CLOCKS];
}

static const struct sched_clock *root_above(const struct sched_clock *clock)
{
	while (sched_clock_parent(clock))
		clock = sched_clock_parent(clock);
	return clock;
}

static void take_snapshot(struct game *g)
{
	struct snapshot *s = &g->snapshot;

	s->loop = save_loop(&g->loop);
	s->queue = save_queue(&g->queue);
	for (int i = 0; i < ACTORS; i++) {
		long size = sched_object_save_with(g->actor[i], actor_parts, s->actor[i].bytes,
						   sizeof(s->actor[i].bytes), &g->directory);

		GT(size, 0);
		s->actor[i].size = (size_t)size;
	}
	for (int i = 0; i < ACTORS * CLOCKS; i++)
		s->is_real[i] = root_above(clock_numbered(g, i)) == &g->loop.real;
	s->story = g->story;
	s->taken = true;
}

static void move_one(struct game *g)
{
	struct actor **slot = &g->actor[1 + roll(&g->whim, ACTORS - 1)], *to = malloc(sizeof(*to));

	*to = **slot;
	EQ(sched_object_move(to, *slot, actor_parts), 0);
	free(*slot);
	*slot = to;
	moves++;
}

static void on_run(struct sched_node *node)
{
	int index = *sched_node_name(node) - '0';
	struct actor *actor = sched_container_of(node - index, struct actor, node[0]);
	struct game *g = actor->game;

	runs++;
	witness(g, actor->id * NODES + index);
	witness(g, sched_queue_now(sched_node_queue(node)));
	witness(g, sched_node_late(node));
	if (g->story.fuel > 0) {
		g->story.fuel--;
		if (!pick(g, 3))
			witness(g, sched_node_then(node, pick(g, 2) ? 0 : any_time(g)));
		while (!pick(g, 3))
			act(g);
	}
	if (g->disturbed && !roll(&g->whim, 8))
		move_one(g);
	if (g->may_save && !g->snapshot.taken && !roll(&g->whim, 4)) {
		take_snapshot(g);
		saves_inside++;
	}
}

static void create(struct game *g)
{
	sched_loop_init(&g->loop);
	sched_queue_init(&g->queue, 0);
	g->directory = (struct sched_directory){ name, find, NULL };
	for (int id = 0; id < ACTORS; id++) {
		struct actor *actor = g->actor[id] = calloc(1, sizeof(*actor));

		actor->game = g;
		actor->id = id;
		for (int i = 0; i < CLOCKS; i++)
			EQ(sched_clock_init(&actor->clock[i], &g->loop.game), 0);
		for (int i = 0; i < NODES; i++) {
			sched_node_init(&actor->node[i], on_run);
			sched_node_set_name(&actor->node[i], &"0123"[i]);
			sched_node_set_owner(&actor->node[i], &actor->owner);
		}
	}
}

static void destroy(struct game *g)
{
	for (int id = 0; id < ACTORS; id++)
		EQ(sched_object_fini(g->actor[id], actor_parts), 0);
	EQ(sched_loop_count(&g->loop) + sched_queue_count(&g->queue), 0);
	for (int id = 0; id < ACTORS; id++)
		free(g->actor[id]);
}

/* Into a new game, or over the one that went on. */
static void load_snapshot(struct game *g)
{
	struct snapshot *s = &g->snapshot;
	size_t order[ACTORS];

	if (roll(&g->whim, 2)) {
		destroy(g);
		create(g);
	}
	restore_loop(&g->loop, s->loop);
	restore_queue(&g->queue, s->queue);
	/* A paused owner would take the lateness from nodes that are loaded before it. */
	while (sched_owner_paused(&g->actor[0]->owner))
		EQ(sched_owner_resume(&g->actor[0]->owner), 0);
	g->engine.now = SECOND * roll(&g->whim, 3);
	if (g->follows)
		EQ(sched_loop_follow(&g->loop, &g->engine.source), 0);
	/* Each root has its own arming order, so a clock must be under the one that it had. */
	for (int i = 0; i < ACTORS * CLOCKS; i++)
		EQ(sched_clock_set_parent(clock_numbered(g, i),
					  s->is_real[i] ? &g->loop.real : &g->loop.game),
		   0);
	sample_shuffle(order, ACTORS, roll(&g->whim, 1000));
	for (size_t *id = order; id < order + ACTORS; id++)
		EQ(sched_object_load_with(g->actor[*id], actor_parts, &g->loop, s->actor[*id].bytes,
					  s->actor[*id].size, &g->directory),
		   s->actor[*id].size);
	g->story = s->story;
	s->taken = false;
}

/* A loaded game finishes the broken pass in its next call, so nothing may come between the two. */
static void pass(struct game *g, bool alone, enum sched_phase phase, sched_time time)
{
	if (alone) {
		GE(sched_queue_tick(&g->queue, sched_queue_now(&g->queue) + time), 0);
	} else if (g->follows) {
		g->engine.now += time;
		GE(sched_loop_run(&g->loop, phase), 0);
	} else {
		GE(sched_loop_frame(&g->loop, time), 0);
	}
}

static void pass_twice(struct game *g, bool alone)
{
	enum sched_phase phase = pick(g, 2) ? SCHED_FIXED : SCHED_UPDATE;
	sched_time first = any_time(g), second = any_time(g);

	g->may_save = g->disturbed;
	pass(g, alone, phase, first);
	g->may_save = false;
	if (g->snapshot.taken)
		load_snapshot(g);
	/* Callbacks read an engine's clock as it is, so it waits for the broken pass. */
	pass(g, alone, SCHED_UPDATE, g->follows && !alone ? 0 : second);
}

static void play_round(struct game *g)
{
	g->story.fuel = FUEL;
	for (int i = 0; i < 8; i++)
		act(g);
	if (g->disturbed && !roll(&g->whim, 3)) {
		move_one(g);
		take_snapshot(g);
		load_snapshot(g);
	}
	if (g->follows)
		EQ(sched_loop_advance(&g->loop, any_time(g)), 0);
	pass_twice(g, false);
	pass_twice(g, true);
	for (int i = 0; i < ACTORS * NODES; i++) {
		witness(g, sched_node_remaining(&g->actor[i / NODES]->node[i % NODES]));
		witness(g, sched_node_duration(&g->actor[i / NODES]->node[i % NODES]));
	}
	witness(g, (int64_t)loop_digest(&g->loop));
	witness(g, (int64_t)queue_digest(&g->queue));
	SOUND_LOOP(&g->loop);
	SOUND_QUEUE(&g->queue);
}

static void play_both(unsigned seed)
{
	static struct game games[2];

	for (struct game *g = games; g < games + 2; g++) {
		memset(g, 0, sizeof(*g));
		create(g);
		g->story.dice = seed;
		g->whim = ~(uint64_t)seed;
		g->disturbed = g > games;
		g->follows = seed % 4 == 0;
		g->engine = dial_at(0);
		EQ(sched_loop_set_step(&g->loop, 10 * MS), 0);
		EQ(sched_loop_set_source(&g->loop, g->follows ? &g->engine.source : NULL), 0);
	}
	for (int round = 0; round < ROUNDS; round++) {
		play_round(&games[0]);
		play_round(&games[1]);
		if (games[0].story.trail != games[1].story.trail)
			FAIL("the games of seed %u part in round %d", seed, round);
	}
	destroy(&games[0]);
	destroy(&games[1]);
}

TEST(moving_saving_and_loading_leave_the_future_alone)
{
	for (unsigned seed = 1; seed <= SEEDS; seed++)
		play_both(seed);
	GT(runs, SEEDS * ROUNDS * 10);
	GT(moves, SEEDS * ROUNDS);
	GT(saves_inside, SEEDS * ROUNDS / 4);
}
