/* Times the routes of rollback.h, and checks that they play the same game. */
#include "rollback.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A frame goes back over WINDOW steps, plays them again, and plays a new one. */
enum { WINDOW = 8, CALLS = 1 + WINDOW + 2 * (WINDOW + 1) };
enum { WARM_STEPS = 300, FRAMES = 20, USUAL_ENTITIES = 2000 };
enum call { SAVE, RESTORE, DIGEST, STEP, KINDS };

struct match match;

enum { INTEGERS, COPY, WORLD, SCATTERED, ARRAYS, CXX };
static const struct route *const routes[] = {
	[INTEGERS] = &by_integers,   [COPY] = &by_copy,	    [WORLD] = &by_world,
	[SCATTERED] = &by_scattered, [ARRAYS] = &by_arrays, [CXX] = &by_cxx,
};

/* What an entity has besides its timers.  Every route steps, copies and hashes it alike. */
struct body {
	uint32_t position[2], rest[30];
};

static struct setting {
	long entities;
	bool has_bodies, saves_all; /* or else only confirmed frames are saved and digested */
} setting;

struct player {
	const struct route *route;
	struct body *bodies; /* the live ones, and then those of each snapshot */
	char *snapshots;
	size_t room, sizes[WINDOW], pending;
	uint64_t tally;
	uint64_t digests[FRAMES]; /* of the game that is never rolled back */
	/* Every run is the same game, so each frame and call keeps its least time. */
	double frame_ns[FRAMES], call_ns[FRAMES][CALLS];
	enum call kinds[CALLS];
};

static void fail(const struct player *p, const char *what)
{
	char message[200];

	snprintf(message, sizeof(message), "rollback by %s: %s", p->route->name, what);
	die(message);
}

static void keep_least(double *least, double ns)
{
	*least = *least > 0 ? fmin(*least, ns) : ns;
}

/* CPU time is too slow to read for short calls, and long ones are seldom left uninterrupted. */
static double call_clock(void)
{
	return match.characters + match.projectiles > USUAL_ENTITIES ? cpu_ns() : real_ns();
}

/* What reading a clock adds to a time. */
static double cost_of(double (*read)(void))
{
	double least = INFINITY;

	for (int i = 0; i < 1000; i++) {
		double start = read();

		least = fmin(least, read() - start);
	}
	return least;
}

static size_t count_bodies(void)
{
	return setting.has_bodies ? (size_t)setting.entities : 0;
}

static void step(const struct player *p, bool guessed)
{
	p->route->step(guessed);
	for (struct body *body = p->bodies, *end = body + count_bodies(); body < end; body++) {
		body->position[0] += 1U + guessed;
		body->position[1] += body->position[0];
	}
	match.step++;
}

static void save(struct player *p, size_t slot)
{
	p->sizes[slot] = p->route->save(p->snapshots + slot * p->room, p->room);
	memcpy(p->bodies + (1 + slot) * count_bodies(), p->bodies,
	       count_bodies() * sizeof(struct body));
}

static void restore(const struct player *p)
{
	p->route->restore(p->snapshots, p->sizes[0]);
	memcpy(p->bodies, p->bodies + count_bodies(), count_bodies() * sizeof(struct body));
}

static uint64_t digest_of(const struct player *p)
{
	uint64_t digest = p->route->digest();

	return count_bodies()
		       ? fold(digest, hash_bytes(p->bodies, count_bodies() * sizeof(struct body)))
		       : digest;
}

static void begin(struct player *p)
{
	match = (struct match){ .characters = (uint32_t)(setting.entities / 4),
				.projectiles =
					(uint32_t)(setting.entities - setting.entities / 4) };
	p->room = p->route->begin();
	p->snapshots = allocate(WINDOW, p->room);
	p->bodies = allocate(1 + (1 + WINDOW) * count_bodies(), sizeof(struct body));
	while (match.step < WARM_STEPS)
		step(p, false);
	save(p, 0);
}

static void end(struct player *p)
{
	p->tally = match.tally;
	p->pending = p->route->pending();
	p->route->end();
	free(p->snapshots);
	free(p->bodies);
}

/* Times each call of a frame, unless ns is NULL. */
struct stopwatch {
	double *ns, start;
	enum call *kinds;
};

static void lap(struct stopwatch *watch, enum call kind)
{
	if (!watch->ns)
		return;
	keep_least(watch->ns++, call_clock() - watch->start);
	*watch->kinds++ = kind;
	watch->start = call_clock();
}

/*
 * The true input of the oldest step has come, and the rest are guessed again.  Returns the digest
 * after that step, where the next frame starts.  It is not inlined, so that callgrind can count it.
 */
__attribute__((noinline)) static uint64_t rollback_frame(struct player *p, uint32_t frame,
							 bool time_calls)
{
	struct stopwatch watch = { 0 };
	uint64_t digests[WINDOW + 1];

	if (time_calls)
		watch = (struct stopwatch){ p->call_ns[frame], call_clock(), p->kinds };
	restore(p);
	match.step = WARM_STEPS + frame;
	lap(&watch, RESTORE);
	for (size_t i = 0; i <= WINDOW; i++) {
		step(p, i > 0);
		lap(&watch, STEP);
		if (i && !setting.saves_all)
			continue;
		digests[i] = digest_of(p);
		lap(&watch, DIGEST);
		if (i < WINDOW) {
			save(p, i);
			lap(&watch, SAVE);
		}
	}
	return digests[0];
}

static void play_straight(struct player *p)
{
	begin(p);
	for (int frame = 0; frame < FRAMES; frame++) {
		step(p, false);
		p->digests[frame] = digest_of(p);
		if (frame && p->digests[frame] == p->digests[frame - 1])
			fail(p, "a step did not change the digest");
	}
	end(p);
}

/* Reading the clock after each call would slow a small frame, so a run times one or the other. */
static void play_rolling_back(struct player *p, bool time_calls)
{
	begin(p);
	for (uint32_t frame = 0; frame < FRAMES; frame++) {
		double start = cpu_ns();
		uint64_t digest = rollback_frame(p, frame, time_calls);

		if (!time_calls)
			keep_least(&p->frame_ns[frame], cpu_ns() - start);
		if (digest != p->digests[frame])
			fail(p, "a replay gave another digest");
	}
	end(p);
}

/* In microseconds, and for the average frame or call. */
struct figures {
	double call[KINDS], frame, worst, bytes;
};

static struct figures figures_of(const struct player *p)
{
	double call_cost = cost_of(call_clock), frame_cost = cost_of(cpu_ns), calls[KINDS] = { 0 };
	struct figures f = { .bytes =
				     (double)(p->sizes[0] + count_bodies() * sizeof(struct body)) };

	for (int frame = 0; frame < FRAMES; frame++) {
		double us = (p->frame_ns[frame] - frame_cost) / 1000;

		f.frame += us / FRAMES;
		f.worst = fmax(f.worst, us);
		for (int i = 0; i < CALLS && p->call_ns[frame][i] > 0; i++) {
			f.call[p->kinds[i]] += fmax(p->call_ns[frame][i] - call_cost, 0) / 1000;
			calls[p->kinds[i]]++;
		}
	}
	for (int kind = 0; kind < KINDS; kind++)
		f.call[kind] /= calls[kind];
	return f;
}

static void print_time(double us)
{
	printf(" %6.*f", us < 10 ? 2 : us < 100 ? 1 : 0, us);
}

/* Prints a row for each route, and gives the time of its frame. */
static void compare_routes(int runs, double *frame_us)
{
	struct player *all = allocate(COUNT(routes), sizeof(*all));
	struct figures integers = { 0 };

	for (size_t i = 0; i < COUNT(routes); i++) {
		all[i].route = routes[i];
		play_straight(&all[i]);
	}
	/* The routes take turns, so that a slow moment of the machine falls on all of them. */
	for (int run = 0; run < 2 * runs; run++) {
		for (struct player *p = all; p < all + COUNT(routes); p++) {
			play_rolling_back(p, run % 2);
			if (p->tally != all->tally || p->pending != all->pending)
				fail(p, "the game was not the same as with integers");
		}
	}
	printf("%ld entities, %zu of %u timers pending, %s, %s\n", setting.entities, all->pending,
	       match.characters * TIMERS + match.projectiles,
	       setting.has_bodies ? "128 bytes of state each" : "timers alone",
	       setting.saves_all ? "every frame saved" : "only confirmed frames saved");
	for (size_t i = 0; i < COUNT(routes); i++) {
		struct figures f = figures_of(&all[i]);

		if (i == INTEGERS)
			integers = f;
		printf("%-9s", routes[i]->name);
		for (int kind = 0; kind < KINDS; kind++)
			print_time(f.call[kind]);
		print_time(f.worst);
		print_time(f.frame);
		printf(" %5.1fx %8.0f %5.1fx\n", f.frame / integers.frame, f.bytes,
		       f.bytes / integers.bytes);
		frame_us[i] = f.frame;
	}
	free(all);
}

static void play_alone(const char *name, long entities)
{
	static struct player p;

	for (size_t i = 0; i < COUNT(routes); i++)
		if (strcmp(routes[i]->name, name) == 0)
			p.route = routes[i];
	if (!p.route)
		die("the routes are integers, copy, world, scattered, arrays and c++");
	if (entities < 4 || entities > 1000000 || options.longer > 1000000)
		die("a rollback takes 4 to 1,000,000 entities, and --longer up to 1,000,000");
	setting = (struct setting){ entities, false, true };
	begin(&p);
	for (uint32_t frame = 0; frame < FRAMES * options.longer; frame++)
		rollback_frame(&p, frame, false);
	end(&p);
	printf("%ld frames by %s, with a tally of %016llx\n", FRAMES * options.longer, name,
	       (unsigned long long)p.tally);
}

static void compare_sizes(bool has_bodies, bool saves_all)
{
	static const struct {
		long entities;
		int runs;
	} sizes[] = { { 100, 15 }, { USUAL_ENTITIES, 7 }, { 10L * USUAL_ENTITIES, 2 } };
	double frame_us[COUNT(sizes)][COUNT(routes)] = { 0 };

	for (size_t i = 0; i < COUNT(sizes); i++) {
		setting = (struct setting){ sizes[i].entities, has_bodies, saves_all };
		if (sizes[i].entities >= options.min && sizes[i].entities <= options.max)
			compare_routes(sizes[i].runs, frame_us[i]);
	}
	if (options.min > sizes[1].entities || options.max < sizes[2].entities)
		return;
	printf("ten times the entities:");
	for (size_t i = 0; i < COUNT(routes); i++)
		printf(" %s %.1fx", routes[i]->name, frame_us[2][i] / frame_us[1][i]);
	printf("\n");
}

void bench_rollback(void)
{
	if (options.words[0]) {
		play_alone(options.words[0],
			   options.words[1] ? positive_number(options.words[1]) : USUAL_ENTITIES);
		return;
	}
	printf("\nrollback, in us: a frame is 1 restore, %d steps, and %d saves and %d digests, or "
	       "1 of each\n",
	       WINDOW + 1, WINDOW, WINDOW + 1);
	printf("route      save restore digest   step  worst  frame  ratio    bytes  ratio\n");
	for (int kind = 0; kind < 4; kind++)
		compare_sizes(kind & 1, kind < 2);
}
