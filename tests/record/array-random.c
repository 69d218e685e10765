/*
 * Games that are drawn from a seed, in which heroes spawn, die and hang on one another.  Rollback
 * through an array leaves the future as it was, and one change shows in the digest and the dump.
 */
#include "party.h"

#include <stdio.h>

enum { HEROES = 12, NODES = 3, ROOM = 8192 };

struct game {
	struct sched_loop loop;
	struct sched_queue queue;
	struct sched_clock zone;
	struct sched_owner squad;
	struct hero hero[HEROES];
	struct sched_directory directory;
	uint64_t seed, trail;
};

struct snapshot {
	struct saved loop, queue;
	uint8_t others[SCHED_RECORD_MAX], heroes[ROOM];
	long size;
	uint64_t seed, trail, digest;
};

static const struct sched_part other_parts[] = { SCHED_PART(struct game, zone, 1),
						 SCHED_PART(struct game, squad, 2),
						 SCHED_PARTS_END };

static struct game games[2], *game;

/* With ties, waits are whole milliseconds or ticks.  Without, no two are likely to be equal. */
static bool ties;

static uint32_t draw(uint32_t bound)
{
	game->seed = game->seed * UINT64_C(6364136223846793005) + 1;
	return (uint32_t)(game->seed >> 32) % bound;
}

static void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	struct game *of = sched_container_of(directory, struct game, directory);

	EQ(id, kind);
	if (kind == SCHED_KIND_QUEUE)
		return &of->queue;
	return kind == SCHED_KIND_CLOCK ? (void *)&of->zone : &of->squad;
}

static bool name(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	*id = kind;
	EQ_PTR(thing, find(directory, kind, *id));
	return true;
}

static struct sched_node *node_of(struct hero *hero, uint32_t which)
{
	return which ? &hero->cooldown[which - 1] : &hero->cast;
}

static struct sched_clock *any_clock(void)
{
	struct sched_clock *others[] = { &game->loop.game, &game->loop.real, &game->zone };
	struct hero *hero = &game->hero[draw(HEROES)];

	if (!draw(4))
		return others[draw(COUNT_OF(others))];
	return draw(2) ? &hero->time : &hero->pet;
}

static struct sched_queue *any_queue(void)
{
	struct sched_clock *clock = any_clock();

	if (!draw(8))
		return &game->queue;
	return draw(2) ? &clock->update : &clock->fixed;
}

static struct sched_owner *any_owner(void)
{
	if (!draw(3))
		return draw(2) ? &game->squad : NULL;
	return &game->hero[draw(HEROES)].life;
}

static sched_time any_wait(void)
{
	return ties ? 10 * MS * draw(6) : 1 + draw(200 * MS);
}

/* Here and in meddle(), a call on a dead hero's clock is refused, and that is all. */
static void arm(struct sched_node *node)
{
	struct sched_queue *queue = any_queue();
	sched_time wait = any_wait();
	uint32_t way = draw(6);

	sched_node_set_owner(node, any_owner());
	if (way == 0)
		sched_node_after_ticks(node, queue, 1 + (ties ? draw(4) : wait));
	else if (way == 1 && ties)
		sched_node_each_tick(node, queue);
	else if (way == 2)
		sched_node_every(node, queue, wait, MS + any_wait());
	else if (way == 3)
		sched_node_every_n(node, queue, wait, MS + any_wait(), 4);
	else
		sched_node_after(node, queue, wait);
}

static void fire(struct sched_node *node);

static void zero_fill(struct hero *hero)
{
	for (struct hero *other = game->hero; other < game->hero + HEROES; other++)
		for (uint32_t i = 0; i < NODES; i++)
			if (sched_node_owner(node_of(other, i)) == &hero->life)
				EQ(sched_node_set_owner(node_of(other, i), NULL), 0);
	EQ(sched_object_fini(hero, hero_parts), 0);
	memset(hero, 0, sizeof(*hero));
	for (uint32_t i = 0; i < NODES; i++)
		sched_node_init(node_of(hero, i), fire);
}

static void spawn(struct hero *hero)
{
	zero_fill(hero);
	EQ(sched_clock_init(&hero->time, draw(3) ? &game->loop.game : &game->zone), 0);
	EQ(sched_clock_init(&hero->pet, &hero->time), 0);
	for (uint32_t i = 0; i < NODES; i++)
		arm(node_of(hero, i));
}

static void meddle(void)
{
	struct hero *hero = &game->hero[draw(HEROES)];
	struct sched_node *node = node_of(hero, draw(NODES));
	struct sched_clock *clock = draw(2) ? &hero->time : &hero->pet;
	bool stop = !draw(4);

	switch (draw(14)) {
	case 0:
		sched_clock_set_scale(clock, draw(9) / 3.0);
		break;
	case 1:
		sched_clock_set_parent(clock, any_clock());
		break;
	case 2:
		(stop ? sched_clock_pause : sched_clock_resume)(clock);
		break;
	case 3:
		(stop ? sched_clock_hold : sched_clock_release)(clock);
		break;
	case 4:
		(stop ? sched_owner_pause : sched_owner_resume)(any_owner());
		break;
	case 5:
		(stop ? sched_node_pause : sched_node_resume)(node);
		break;
	case 6:
		sched_node_set_priority(node, (int)draw(3) - 1);
		break;
	case 7:
		sched_node_set_late_policy(node, stop ? SCHED_LATE_SKIP : SCHED_LATE_CATCH_UP);
		sched_node_set_catch_up_cap(node, 1 + draw(5));
		break;
	default:
		arm(node);
	}
}

static void fire(struct sched_node *node)
{
	const int64_t seen[] = { (char *)node - (char *)game, sched_node_late(node),
				 sched_queue_now(sched_node_queue(node)),
				 (int64_t)sched_node_missed(node) };

	for (size_t i = 0; i < COUNT_OF(seen); i++)
		game->trail = (game->trail ^ game->trail >> 31) * 1000003 + (uint64_t)seen[i];
	if (!draw(2))
		meddle();
}

static void play(uint32_t frames)
{
	while (frames--) {
		struct hero *hero = &game->hero[draw(HEROES)];
		uint32_t fate = draw(12);

		if (fate == 0)
			zero_fill(hero);
		else if (fate == 1)
			EQ(sched_object_fini(hero, hero_parts), 0);
		else if (fate < 8)
			spawn(hero);
		for (int i = 0; i < 6; i++)
			meddle();
		GE(sched_loop_frame(&game->loop, 5 * MS * draw(8)), 0);
		GE(sched_queue_tick(&game->queue, sched_clock_now(&game->loop.real)), 0);
	}
}

static void begin(int which, uint64_t seed)
{
	game = memset(&games[which], 0, sizeof(*game));
	game->seed = seed;
	game->directory = (struct sched_directory){ name, find, NULL };
	sched_loop_init(&game->loop);
	sched_queue_init(&game->queue, 0);
	EQ(sched_clock_init(&game->zone, &game->loop.game), 0);
	EQ(sched_clock_set_scale(&game->zone, 0.7), 0);
	for (int i = 0; i < HEROES; i++)
		zero_fill(&game->hero[i]);
	for (int i = 0; i < HEROES; i++)
		spawn(&game->hero[i]);
}

static void take(struct snapshot *to)
{
	to->loop = save_loop(&game->loop);
	to->queue = save_queue(&game->queue);
	GT(sched_object_save(game, other_parts, to->others, sizeof(to->others)), 0);
	to->size = sched_array_save(game->hero, HEROES, hero_parts, to->heroes, ROOM,
				    &game->directory);
	GT(to->size, 0);
	EQ(sched_record_check(to->heroes, ROOM), to->size);
	EQ(sched_array_digest(game->hero, HEROES, hero_parts, &game->directory, &to->digest), 0);
	to->seed = game->seed;
	to->trail = game->trail;
}

/* The load finds the clocks detached, or wherever the abandoned future left them. */
static void restore(const struct snapshot *from, bool detach)
{
	sched_loop_cancel_range(&game->loop, game->hero, sizeof(game->hero));
	if (detach) {
		sched_clock_fini(&game->loop.game);
		sched_clock_fini(&game->loop.real);
		EQ(sched_clock_init(&game->zone, &game->loop.game), 0);
	}
	restore_queue(&game->queue, from->queue);
	GT(sched_loop_load(&game->loop, from->loop.bytes, from->loop.size), 0);
	GT(sched_object_load(game, other_parts, &game->loop, from->others, sizeof(from->others)),
	   0);
	EQ(sched_array_load(game->hero, HEROES, hero_parts, &game->loop, from->heroes, ROOM,
			    &game->directory, 0),
	   from->size);
	SOUND_LOOP(&game->loop);
	SOUND_QUEUE(&game->queue);
	game->seed = from->seed;
	game->trail = from->trail;
}

static void expect_equal_games(const struct snapshot *a, const struct snapshot *b)
{
	EQ(a->trail, b->trail);
	EQ(a->digest, b->digest);
	EQ(a->size, b->size);
	EQ_MEM(a->heroes, b->heroes, (size_t)a->size);
}

TEST(a_game_that_is_rolled_back_has_the_future_of_one_that_is_not)
{
	static struct snapshot straight, rolled;

	for (uint64_t seed = 1; seed <= 6; seed++) {
		ties = seed % 3;
		begin(0, seed);
		begin(1, seed);
		for (uint32_t frame = 0; frame < 80; frame++) {
			game = &games[0];
			play(1);
			take(&straight);
			game = &games[1];
			play(1);
			take(&rolled);
			expect_equal_games(&rolled, &straight);
			game->seed += frame;
			play(frame % 5);
			restore(&rolled, frame % 2);
			take(&rolled);
			expect_equal_games(&rolled, &straight);
		}
		NE(straight.trail, 0);
	}
}

/* Each change sets what meddle() never does, or says that it does not apply. */
enum change {
	END,
	DURATION,
	PERIOD,
	RUNS_LEFT,
	TICKS,
	PHASE,
	PLACE,
	OWN_PAUSE,
	CANCEL,
	ARM,
	PRIORITY,
	POLICY,
	CAP,
	BINDING,
	SCALE,
	FIRST_OF_A_CLOCK = SCALE,
	PAUSE,
	HOLD,
	PARENT,
	PAUSES,
	CHANGES
};

static bool change_node(struct sched_node *node, enum change change)
{
	struct sched_clock *clock = sched_node_clock(node);
	struct sched_owner *owner = sched_node_owner(node);
	bool pending = sched_node_pending(node), ticks = sched_node_ticks_left(node);
	bool waits = pending && !ticks && sched_node_remaining(node) > 0;
	bool periodic = pending && sched_node_period(node) > 0;

	switch (change) {
	case END:
		return waits && !sched_node_set_remaining(node, sched_node_remaining(node) + 1);
	case DURATION:
		return waits && !sched_node_set_duration(node, sched_node_duration(node) + 1);
	case PERIOD:
		return periodic && !sched_node_set_period(node, sched_node_period(node) + 1);
	case RUNS_LEFT:
		return periodic && !sched_node_set_runs_left(node, 5);
	case TICKS:
		return ticks && !sched_node_after_ticks(node, sched_node_queue(node),
							sched_node_ticks_left(node) + 1);
	case PHASE:
		return waits && clock && sched_node_phase(node) == SCHED_UPDATE &&
		       !sched_node_set_queue(node, &clock->fixed);
	case PLACE:
		return waits && clock != &game->zone &&
		       !sched_node_set_queue(node, &game->zone.update);
	case OWN_PAUSE:
		return pending && !sched_node_paused(node) && !sched_node_pause(node);
	case CANCEL:
		return sched_node_cancel(node);
	case ARM:
		return !pending && !sched_node_after(node, &game->loop.game.update, SECOND);
	case PRIORITY:
		return !sched_node_set_priority(node, 2);
	case POLICY:
		return !sched_node_set_late_policy(node, SCHED_LATE_RESTART);
	case CAP:
		return !sched_node_set_catch_up_cap(node, 6);
	default:
		return !sched_node_set_owner(node, owner ? NULL : &game->hero[draw(HEROES)].life);
	}
}

static bool change_clock(struct sched_clock *clock, enum change change)
{
	struct sched_clock *parent = any_clock();

	if (!sched_clock_parent(clock))
		return false;
	if (change == SCALE)
		return !sched_clock_set_scale(clock, 1.25);
	if (change == PAUSE)
		return !(sched_clock_paused(clock) ? sched_clock_resume : sched_clock_pause)(clock);
	if (change == HOLD)
		return !sched_clock_hold(clock);
	return parent != sched_clock_parent(clock) && !sched_clock_set_parent(clock, parent);
}

/* Changes one part, and writes how its line begins.  A first pause would stop nodes as well. */
static bool change_one_part(enum change change, char *line, size_t size)
{
	uint32_t element = draw(HEROES), which = draw(NODES), number, index = 0;
	struct hero *hero = &game->hero[element];
	bool changed;

	if (change == PAUSES) {
		number = 2;
		changed = (sched_owner_paused(&hero->life) || !sched_owner_count(&hero->life)) &&
			  !sched_owner_pause(&hero->life);
	} else if (change >= FIRST_OF_A_CLOCK) {
		number = which ? 1 : 5;
		changed = change_clock(which ? &hero->time : &hero->pet, change);
	} else {
		number = which ? 4 : 3;
		index = which == 2;
		changed = change_node(node_of(hero, which), change);
	}
	snprintf(line, size, "object=%u number=%u index=%u ", element, number, index);
	return changed;
}

static const char *dump(struct sink *to, const struct snapshot *of, enum sched_format format)
{
	to->size = 0;
	EQ(sched_record_dump(of->heroes, (size_t)of->size, format, sink_write, to), 0);
	return to->bytes;
}

/* A change may move a node into or out of a tie, which shows in the line of the next in it. */
static int without_tie(const char *line)
{
	int length = 0;

	while (line[length] && line[length] != '\n' &&
	       !(ties && line[length] == ' ' && !strncmp(line + length, " after=", 7)))
		length++;
	return length;
}

static const char *next_line(const char *line)
{
	line += strcspn(line, "\n");
	return line + !!*line;
}

/* Returns the line of b that differs, of which there must be just one. */
static const char *the_difference(const char *a, const char *b)
{
	const char *found = NULL;

	for (; *a && *b; a = next_line(a), b = next_line(b)) {
		int of_a = without_tie(a), of_b = without_tie(b);

		if (of_a != of_b || memcmp(a, b, (size_t)of_a) != 0) {
			if (found)
				FAIL("a second line differs:\n%.*s\n%.*s", of_a, a, of_b, b);
			found = b;
		}
	}
	YES(found && !*a && !*b);
	return found;
}

TEST(one_change_shows_in_the_digest_and_in_one_line_of_the_dump)
{
	static struct snapshot same, other;
	static struct sink left, right;
	char line[64];

	for (uint64_t seed = 0; seed < UINT64_C(10) * CHANGES; seed++) {
		enum change change = (enum change)(seed % CHANGES);
		const char *found;
		int tries = 0;

		ties = seed / CHANGES % 2;
		for (int i = 0; i < 2; i++) {
			begin(i, seed);
			play(draw(8));
			take(i ? &other : &same);
		}
		expect_equal_games(&other, &same);
		while (!change_one_part(change, line, sizeof(line)) && ++tries < 200)
			continue;
		if (tries == 200)
			FAIL("change %d does not apply to game %d", change, (int)seed);
		take(&other);
		if (other.digest == same.digest)
			FAIL("the digest misses change %d of %s", change, line);
		found = the_difference(dump(&left, &same, SCHED_DUMP_TABLE),
				       dump(&right, &other, SCHED_DUMP_TABLE));
		EQ_MEM(found, line, strlen(line));
		if (!ties)
			the_difference(dump(&left, &same, SCHED_DUMP_JSON),
				       dump(&right, &other, SCHED_DUMP_JSON));
	}
}
