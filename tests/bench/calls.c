/* The table of what each of a game's calls costs, beside what one would write by hand. */
#include "calls.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { C, CXX, HAND, WAYS };
enum { TIMES = 100000, GAPS_SHOWN = 10 };

static const struct way *const ways[WAYS] = { &in_c, &in_cxx, &by_hand };
static const uint32_t sizes[] = { 16, 2000, 100000 };

static const struct call calls[] = {
	{ "after", AFTER, AGAIN, "heap", "after, on a pending timer" },
	{ "at", AT, AGAIN, "heap", "at" },
	{ "if-earlier", IF_EARLIER, AGAIN, "heap", "after_if_earlier" },
	{ "if-later", IF_LATER, AGAIN, "heap", "after_if_later" },
	{ "every", EVERY, AGAIN, "heap", "every" },
	{ "owner-after", OWNER_AFTER, OWNED, "heap", "after, with an owner" },
	{ "cancel", CANCEL, AGAIN, "heap", "cancel, then after" },
	{ "cooldown", COOLDOWN, UNARMED, "deadline", "cooldown, ready or not" },
	{ "pause", PAUSE, AGAIN, "heap", "pause, then resume" },
	{ "owner-pause", OWNER_PAUSE, OWNED, "heap", "pause, then resume, of an owner of 4" },
	{ "pause-for", PAUSE_FOR, OWNED, "heap", "pause_for, then the cancel that ends it" },
	{ "wake", WAKE, AGAIN, "heap", "wake, then after" },
	{ "set-remaining", SET_REMAINING, AGAIN, "heap", "set_remaining" },
	{ "stretch", STRETCH, AGAIN, "heap", "stretch, there and back" },
	{ "set-scale", SET_SCALE, SCALED, "heap", "set_scale, on a clock of 4" },
	{ "hold", HOLD, SCALED, "heap", "hold, then release, of a clock of 4" },
	{ "remaining", REMAINING, DISTANT, "deadline", "remaining" },
	{ "progress", PROGRESS, DISTANT, "deadline", "progress" },
	{ "timeout", TIMEOUT, DISTANT, "heap", "the loop's timeout" },
	{ "event", EVENTS, AGAIN, "heap", "an event, armed again by after" },
	{ "then", EVENTS, CHAINED, "heap", "an event, armed again by then" },
	{ "periodic", EVENTS, REPEATING, "heap", "an event of a repeater" },
	{ "take", EVENTS, TAKEN, "heap", "an event by take, which C++ lacks" },
	{ "scaled", EVENTS, SCALED, "countdown", "an event on a scaled clock" },
	{ "script", EVENTS, SCRIPTED, "heap", "a wait of a script, or of a task" },
	{ "after-ticks", EVENTS, COUNTING, "heap", "an event, armed again by after_ticks" },
	{ "next-tick", EVENTS, NEXT_FRAME, "array", "an event, armed again by next_tick" },
	{ "each-tick", EVENTS, EACH_FRAME, "array", "a run of an each_tick timer" },
	{ "idle", FRAMES, DISTANT, "heap", "a frame with nothing due" },
};

static struct gap {
	const struct call *call;
	uint32_t timers;
	double ns[WAYS];
} gaps[COUNT(calls) * COUNT(sizes)];
static size_t gap_count;

struct stage stage;

/* Callgrind counts what happens in here. */
static __attribute__((noinline)) long counted_calls(const struct way *way)
{
	long made = way->play(TIMES * options.longer);

	if (stage.errors < 0)
		die("a call was refused");
	return made;
}

static bool can_play(int way, const struct call *call)
{
	return way != CXX || call->scene != TAKEN;
}

/* Gives the time of a call.  The first play brings the timers to their steady state. */
static double play_run(int way, const struct call *call, uint32_t timers, long *made)
{
	double start, ns;

	stage = (struct stage){ .call = *call, .timers = timers, .random = 1 };
	ways[way]->open();
	ways[way]->play(TIMES / 4 + 2L * timers);
	start = cpu_ns();
	*made = counted_calls(ways[way]);
	ns = cpu_ns() - start;
	ways[way]->close();
	return ns / (double)*made;
}

/* The ways round differently, which may move an event to another frame. */
static bool is_close(double a, double b)
{
	return fabs(a - b) <= 0.03 * fmax(a, b) + 2;
}

static void compare(const struct stage *a, const struct stage *b)
{
	char message[100];

	if (is_close((double)a->events, (double)b->events) &&
	    is_close((double)a->frames, (double)b->frames) && is_close(a->answers, b->answers))
		return;
	snprintf(message, sizeof(message), "the ways do different work in %s at %u", a->call.name,
		 a->timers);
	die(message);
}

/* Each way goes first once, and counts with its least time. */
static void measure(const struct call *call, uint32_t timers)
{
	struct gap *gap = &gaps[gap_count++];
	struct stage first = { 0 };
	long made;

	*gap = (struct gap){ call, timers, { NAN, NAN, NAN } };
	for (int run = 0; run < WAYS * WAYS; run++) {
		int way = (run + run / WAYS) % WAYS;

		if (!can_play(way, call))
			continue;
		gap->ns[way] = fmin(gap->ns[way], play_run(way, call, timers, &made));
		if (!run)
			first = stage;
		compare(&first, &stage);
	}
}

static void print_gap(const struct gap *gap)
{
	printf("%-13s %6u %7.1f %7.1f %6.2fx", gap->call->name, gap->timers, gap->ns[HAND],
	       gap->ns[C], gap->ns[C] / gap->ns[HAND]);
	if (isnan(gap->ns[CXX]))
		printf(" %7s %7s", "-", "-");
	else
		printf(" %7.1f %6.2fx", gap->ns[CXX], gap->ns[CXX] / gap->ns[HAND]);
	printf(" | %-9s %s\n", gap->call->by_hand, gap->call->what);
}

static double width(const struct gap *gap)
{
	return fmax(gap->ns[C], gap->ns[CXX]) / gap->ns[HAND];
}

static int widest_first(const void *a, const void *b)
{
	return (width(a) < width(b)) - (width(a) > width(b));
}

static void print_row(const struct call *call, uint32_t timers)
{
	measure(call, timers);
	print_gap(&gaps[gap_count - 1]);
}

static void play_alone(const struct call *call, uint32_t timers)
{
	int way = 0;
	long made;

	while (way < WAYS && strcmp(ways[way]->name, options.words[1]) != 0)
		way++;
	if (way == WAYS || !can_play(way, call))
		die("the ways are c, c++ and hand, and C++ has no take");
	play_run(way, call, timers, &made);
	printf("%ld %s at %u\n", made, call->name, timers);
}

static void each_call(void (*row)(const struct call *call, uint32_t timers))
{
	bool found = false;

	for (const struct call *call = calls; call < calls + COUNT(calls); call++) {
		if (options.words[0] && strcmp(options.words[0], call->name) != 0)
			continue;
		for (size_t i = 0; i < COUNT(sizes); i++) {
			if (sizes[i] < options.min || sizes[i] > options.max)
				continue;
			found = true;
			row(call, sizes[i]);
		}
	}
	if (!found)
		die("no call matches");
}

void bench_calls(void)
{
	if (options.words[1]) {
		each_call(play_alone);
		return;
	}
	printf("\ncalls, in ns with their share of the frames, and as multiples of the time by "
	       "hand\n"
	       "%-13s %6s %7s %15s %15s | by hand   what is timed\n",
	       "call", "timers", "by hand", "C", "C++");
	each_call(print_row);
	if (options.words[0])
		return;
	printf("\nthe worst gaps\n");
	qsort(gaps, gap_count, sizeof(*gaps), widest_first);
	for (size_t i = 0; i < gap_count && i < GAPS_SHOWN; i++)
		print_gap(&gaps[i]);
}
