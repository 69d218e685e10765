/*
 * Small cases for callgrind.  run.sh counts the instructions inside the functions named counted_*,
 * which hold the caller's own loop and callbacks, and divides by the number that is printed.
 */
#include "bench.h"

#include <gamesched.h>
#include <stdio.h>
#include <string.h>

enum { REPEATS = 100000, EVENTS = 4, CLOCKS = 40, TIMERS = 3 };

static const sched_time cycles[EVENTS] = { 1232, 512, 761, 1024 };

static struct sched_queue queue;
static struct sched_loop loop;
static struct sched_clock clocks[CLOCKS];
static struct sched_node nodes[CLOCKS * TIMERS];
static uint64_t random_state = 1;
static long done;

static void again_after(struct sched_node *node)
{
	done++;
	sched_node_after(node, &queue, cycles[node - nodes]);
}

static void again_at(struct sched_node *node)
{
	done++;
	sched_node_at(node, &queue, sched_queue_now(&queue) + cycles[node - nodes]);
}

static void again_then(struct sched_node *node)
{
	done++;
	sched_node_then(node, cycles[node - nodes]);
}

static void again_on_loop(struct sched_node *node)
{
	done++;
	sched_node_after(node, &loop.game.update,
			 20 * SCHED_MS + random_below(&random_state, 100 * SCHED_MS));
}

static void just_count(struct sched_node *node)
{
	(void)node;
	done++;
}

static void again_on_clock(struct sched_node *node)
{
	done++;
	sched_node_after(node, &clocks[(node - nodes) / TIMERS].update,
			 20 * SCHED_MS + random_below(&random_state, 100 * SCHED_MS));
}

static __attribute__((noinline)) void counted_jumps(void)
{
	while (done < REPEATS)
		if (sched_queue_tick(&queue, sched_queue_next(&queue)) <= 0)
			die("an event was lost");
}

static __attribute__((noinline)) void counted_busy_frames(void)
{
	while (done < REPEATS)
		sched_loop_frame(&loop, FRAME);
}

static __attribute__((noinline)) void counted_idle_ticks(void)
{
	for (int i = 1; i <= REPEATS; i++)
		sched_queue_tick(&queue, i * FRAME);
}

static __attribute__((noinline)) void counted_idle_frames(void)
{
	for (int i = 0; i < REPEATS; i++)
		sched_loop_frame(&loop, FRAME);
}

static __attribute__((noinline)) void counted_timeouts(void)
{
	for (int i = 0; i < REPEATS; i++)
		if (sched_loop_timeout(&loop) != 2 * FRAME * REPEATS)
			die("the timeout is wrong");
}

static void play_events(sched_fn *fn)
{
	for (int i = 0; i < EVENTS; i++) {
		sched_node_init(&nodes[i], fn);
		if (fn == just_count)
			sched_node_every(&nodes[i], &queue, cycles[i], cycles[i]);
		else
			sched_node_after(&nodes[i], &queue, cycles[i]);
	}
	counted_jumps();
}

/* Each callback arms its own node, so calling it starts that node. */
static void play_loop(sched_fn *fn)
{
	for (size_t i = 0; i < COUNT(nodes); i++) {
		sched_node_init(&nodes[i], fn);
		fn(&nodes[i]);
	}
	done = 0;
	counted_busy_frames();
}

static void play_clocks(sched_fn *fn)
{
	for (int i = 0; i < CLOCKS; i++) {
		sched_clock_init(&clocks[i], &loop.game);
		sched_clock_set_scale(&clocks[i], 0.5 + i % 11 / 10.0);
	}
	play_loop(fn);
}

static void play_each_tick(sched_fn *fn)
{
	for (size_t i = 0; i < COUNT(nodes); i++) {
		sched_node_init(&nodes[i], fn);
		sched_node_each_tick(&nodes[i], &loop.game.update);
	}
	counted_busy_frames();
}

static void play_idle(sched_fn *fn, struct sched_queue *on, void (*counted)(void))
{
	sched_node_init(nodes, fn);
	sched_node_after(nodes, on, 2 * FRAME * REPEATS);
	counted();
	if (done || !sched_node_cancel(nodes))
		die("something was due");
	done = REPEATS;
}

static void play_idle_ticks(sched_fn *fn)
{
	play_idle(fn, &queue, counted_idle_ticks);
}

static void play_idle_frames(sched_fn *fn)
{
	play_idle(fn, &loop.game.update, counted_idle_frames);
}

static void play_timeouts(sched_fn *fn)
{
	sched_loop_set_frame_cap(&loop, SCHED_NEVER); /* or that would be the answer */
	sched_loop_frame(&loop, 0);		      /* as any game has before it asks */
	play_idle(fn, &loop.game.update, counted_timeouts);
}

void bench_counted(void)
{
	static const struct {
		const char *name, *what;
		void (*play)(sched_fn *fn);
		sched_fn *fn;
	} cases[] = {
		{ "after", "an event of 4, armed again by after", play_events, again_after },
		{ "at", "an event of 4, armed again by at", play_events, again_at },
		{ "then", "an event of 4, armed again by then", play_events, again_then },
		{ "periodic", "an event of 4, periodic", play_events, just_count },
		{ "loop", "an event of 120 on a loop", play_loop, again_on_loop },
		{ "each-tick", "a run of 120 each_tick nodes on a loop", play_each_tick,
		  just_count },
		{ "clocks", "an event of 3 on each of 40 scaled clocks", play_clocks,
		  again_on_clock },
		{ "tick", "a tick with nothing due", play_idle_ticks, just_count },
		{ "frame", "a frame of a loop with nothing due", play_idle_frames, just_count },
		{ "timeout", "the timeout of a loop", play_timeouts, just_count },
	};

	sched_queue_init(&queue, 0);
	sched_loop_init(&loop);
	for (size_t i = 0; i < COUNT(cases); i++) {
		if (!options.words[0]) {
			puts(cases[i].name);
		} else if (strcmp(options.words[0], cases[i].name) == 0) {
			cases[i].play(cases[i].fn);
			printf("%ld %s\n", done, cases[i].what);
		}
	}
	if (options.words[0] && !done)
		die("no case matches");
}
