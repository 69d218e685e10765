#include "player.h"

#include "cast.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 5, WORD_SIZE = 136 };

static struct {
	void (*listen)(const char *line);
	char line[256];
	char word[WORDS][WORD_SIZE];
	uint8_t record[16384];
	size_t size;
	sched_time reading;
	const struct thing *running; /* its runs in a row are told in one line */
	sched_time last_now, last_late;
	long runs;
} player;

__attribute__((format(printf, 1, 2))) static void put(const char *format, ...)
{
	size_t used = strlen(player.line);
	va_list args;

	va_start(args, format);
	vsnprintf(player.line + used, sizeof(player.line) - used, format, args);
	va_end(args);
}

static void put_time(const char *label, sched_time time)
{
	if (time == SCHED_NEVER)
		put(" %s never", label);
	else if (time && time % SCHED_MS == 0)
		put(" %s %lldms", label, (long long)(time / SCHED_MS));
	else
		put(" %s %lld", label, (long long)time);
}

static void end_line(void)
{
	if (player.runs > 1) {
		put(", %ld runs", player.runs);
		put_time("to", player.last_now);
		put_time("late", player.last_late);
	}
	if (player.line[0])
		player.listen(player.line);
	player.line[0] = '\0';
	player.running = NULL;
	player.runs = 0;
}

static const char *name_of(int kind, const void *at)
{
	const struct thing *thing = cast_thing(kind, at);

	return thing ? thing->name : "none";
}

/* Callbacks */

static void put_lateness(const struct sched_node *node)
{
	if (sched_node_late(node))
		put_time("late", sched_node_late(node));
	if (sched_node_missed(node))
		put(" missed %llu", (unsigned long long)sched_node_missed(node));
}

static void tell_run(const struct thing *thing, const struct sched_node *node)
{
	sched_time now = sched_queue_now(sched_node_queue(node));

	if (thing != player.running || thing->habit == RUNS_SCRIPT) {
		end_line();
		player.running = thing;
		put("%s", thing->name);
		put_time("at", now);
		put_lateness(node);
	}
	player.last_now = now;
	player.last_late = sched_node_late(node);
	player.runs++;
}

static void run_script(struct thing *thing, struct sched_node *node)
{
	put(" step %d", thing->step);
	SCHED_SCRIPT(node, thing->step) {
		SCHED_WAIT(1, thing->delay);
		SCHED_WAIT_TICKS(2, 3);
		SCHED_WAIT(3, 2 * thing->delay);
		SCHED_WAIT(4, thing->delay);
	}
}

static void run(struct sched_node *node)
{
	struct thing *thing = cast_thing(SCHED_KIND_NODE, node);

	tell_run(thing, node);
	if (thing->habit == ARMS_AFTER)
		sched_node_after(node, sched_node_queue(node), thing->delay);
	else if (thing->habit == ARMS_THEN)
		sched_node_then(node, thing->delay);
	else if (thing->habit == RUNS_SCRIPT)
		run_script(thing, node);
}

/* Facts.  What is as new is left out. */

static void show_node(const char *name, const struct sched_node *node)
{
	if (!sched_node_pending(node) && !sched_node_owner(node) && !sched_node_priority(node))
		return;
	put("%s:", name);
	if (sched_node_owner(node))
		put(" owner %s", name_of(SCHED_KIND_OWNER, sched_node_owner(node)));
	if (sched_node_priority(node))
		put(" priority %d", sched_node_priority(node));
	if (!sched_node_pending(node))
		return;
	put(" on %s", sched_node_clock(node) ? name_of(SCHED_KIND_CLOCK, sched_node_clock(node))
					     : name_of(SCHED_KIND_QUEUE, sched_node_queue(node)));
	put("%s%s", sched_node_phase(node) == SCHED_FIXED ? " fixed" : "",
	    sched_node_paused(node) ? " paused" : "");
	if (sched_node_ticks_left(node) > 0) {
		put(" ticks %lld", (long long)sched_node_ticks_left(node));
		return;
	}
	put_time("left", sched_node_remaining(node));
	put_time("elapsed", sched_node_elapsed(node));
	if (!sched_node_period(node))
		return;
	put_time("period", sched_node_period(node));
	if (sched_node_runs_left(node) == SCHED_RUNS_UNLIMITED)
		put(" runs unlimited");
	else
		put(" runs %lu", (unsigned long)sched_node_runs_left(node));
	put_lateness(node);
}

static void show_clock(const char *name, const struct sched_clock *clock)
{
	bool is_root = clock == &cast_loop.game || clock == &cast_loop.real;

	if (!is_root && !sched_clock_parent(clock) && !(sched_clock_scale(clock) > 0))
		return;
	put("%s:", name);
	if (!is_root)
		put(" under %s", name_of(SCHED_KIND_CLOCK, sched_clock_parent(clock)));
	if (is_root || sched_clock_parent(clock))
		put_time("now", sched_clock_now(clock));
	put(" scale %.6g%s", sched_clock_scale(clock), sched_clock_paused(clock) ? " paused" : "");
	if (sched_clock_holds(clock))
		put(" holds %lu", (unsigned long)sched_clock_holds(clock));
}

static void show_thing(const struct thing *thing)
{
	if (thing->kind == SCHED_KIND_NODE) {
		show_node(thing->name, thing->at);
	} else if (thing->kind == SCHED_KIND_CLOCK) {
		show_clock(thing->name, thing->at);
	} else if (thing->kind == SCHED_KIND_OWNER && sched_owner_paused(thing->at)) {
		put("%s: paused", thing->name);
	} else if (thing->kind == SCHED_KIND_QUEUE && sched_queue_now(thing->at)) {
		put("%s:", thing->name);
		put_time("now", sched_queue_now(thing->at));
	} else if (thing->kind == SCHED_KIND_LOOP) {
		put("loop:%s", sched_loop_enabled(thing->at) ? "" : " disabled");
		put_time("step", sched_loop_step_size(thing->at));
		put_time("lost", sched_loop_lost(thing->at));
	}
	end_line();
}

static void tell_dropped(struct sched_directory *directory, enum sched_kind kind, uint32_t number,
			 size_t index)
{
	(void)directory;
	put("dropped %c%lu.%lu", "?noc???"[kind], (unsigned long)number, (unsigned long)index);
	end_line();
}

/* Commands.  Each gives a negative value if it fails. */

static bool word_is(int word, const char *text)
{
	return !strcmp(player.word[word], text);
}

static sched_time number(int word)
{
	char *unit;
	sched_time value = strtoll(player.word[word], &unit, 10);

	return strcmp(unit, "ms") ? value : value * SCHED_MS;
}

static void *named(int word, int kind)
{
	return cast_find(kind, player.word[word]);
}

static long add_bytes(void)
{
	for (const char *at = player.word[1]; *at; at += 2) {
		if (!at[1] || player.size == sizeof(player.record))
			return -EINVAL;
		player.record[player.size++] =
			(uint8_t)strtoul((const char[]){ at[0], at[1], '\0' }, NULL, 16);
	}
	return 0;
}

static long load_objects(void *first, const void *record, size_t size)
{
	const struct sched_part *parts = cast_parts(player.word[2]);
	struct sched_loop *loop = word_is(4, "no-loop") ? NULL : &cast_loop;

	if (word_is(3, "plain"))
		return sched_object_load(first, parts, loop, record, size);
	if (word_is(3, "object"))
		return sched_object_load_with(first, parts, loop, record, size, &cast_directory);
	return sched_array_load(first, (size_t)number(3), parts, loop, record, size,
				&cast_directory,
				word_is(4, "keep-settings") ? SCHED_LOAD_KEEP_SETTINGS : 0);
}

static long load_into(const struct thing *thing, const void *record, size_t size)
{
	if (cast_parts(player.word[2]))
		return load_objects(thing->at, record, size);
	switch (thing->kind) {
	case SCHED_KIND_NODE:
		return sched_node_load(thing->at, cast_queue(player.word[2]), record, size);
	case SCHED_KIND_OWNER:
		return sched_owner_load(thing->at, record, size);
	case SCHED_KIND_CLOCK:
		return sched_clock_load(thing->at, record, size);
	case SCHED_KIND_QUEUE:
		return sched_queue_load(thing->at, record, size);
	case SCHED_KIND_LOOP:
		return sched_loop_load(thing->at, record, size);
	default:
		return -EINVAL;
	}
}

static int count_text(void *context, const char *text, size_t length)
{
	(void)text;
	*(size_t *)context += length;
	return 0;
}

/* The table of a record with no entries is empty, but its JSON is not. */
static bool dumps(const void *record, size_t size)
{
	size_t table = 0, json = 0;

	return sched_record_dump(record, size, SCHED_DUMP_TABLE, count_text, &table) >= 0 &&
	       sched_record_dump(record, size, SCHED_DUMP_JSON, count_text, &json) >= 0 && json;
}

/* From a block of the record's own size, so that a sanitizer sees any read beyond it. */
static long load(void)
{
	const struct thing *thing = cast_named(player.word[1]);
	size_t size = player.size;
	void *record = thing && size ? malloc(size) : NULL;
	bool sound;

	player.size = 0;
	if (!record)
		return -EINVAL;
	memcpy(record, player.record, size);
	sound = sched_record_check(record, size) == (long)size && dumps(record, size) &&
		load_into(thing, record, size) == (long)size;
	free(record);
	return sound ? 0 : -EINVAL;
}

/* A clock that is attached must be finished before it is initialised again. */
static long attach(void)
{
	struct sched_clock *clock = named(1, SCHED_KIND_CLOCK);

	if (sched_clock_parent(clock))
		sched_clock_fini(clock);
	return sched_clock_init(clock, named(2, SCHED_KIND_CLOCK));
}

static long own(void)
{
	return sched_node_set_owner(named(1, SCHED_KIND_NODE), named(2, SCHED_KIND_OWNER));
}

static long set_habit(void)
{
	struct thing *thing = cast_named(player.word[1]);

	if (!thing)
		return -EINVAL;
	thing->habit = word_is(2, "after")    ? ARMS_AFTER
		       : word_is(2, "then")   ? ARMS_THEN
		       : word_is(2, "script") ? RUNS_SCRIPT
					      : RESTS;
	thing->delay = number(3);
	thing->step = (int)number(4);
	return 0;
}

static long show(void)
{
	for (size_t i = 0; cast_at(i); i++)
		if (!strncmp(cast_at(i)->name, player.word[1], strlen(player.word[1])))
			show_thing(cast_at(i));
	return 0;
}

static long frame(void)
{
	return sched_loop_frame(&cast_loop, number(1));
}

static long tick(void)
{
	return sched_queue_tick(named(1, SCHED_KIND_QUEUE), number(2));
}

static sched_time read_source(struct sched_source *source)
{
	(void)source;
	return player.reading;
}

static long use_source(void)
{
	static struct sched_source source = { .now = read_source };

	player.reading = number(1);
	if (word_is(0, "follow"))
		return sched_loop_follow(&cast_loop, &source);
	return sched_loop_set_source(&cast_loop, &source);
}

static long pass(void)
{
	player.reading = number(2);
	return sched_loop_run(&cast_loop, word_is(1, "fixed") ? SCHED_FIXED : SCHED_UPDATE);
}

static long enable(void)
{
	sched_loop_set_enabled(&cast_loop, true);
	return 0;
}

static long stop(void)
{
	return sched_clock_pause(named(1, SCHED_KIND_CLOCK));
}

static int undo_one_stop(void)
{
	if (word_is(0, "release"))
		return sched_clock_release(named(1, SCHED_KIND_CLOCK));
	if (named(1, SCHED_KIND_CLOCK))
		return sched_clock_resume(named(1, SCHED_KIND_CLOCK));
	if (named(1, SCHED_KIND_OWNER))
		return sched_owner_resume(named(1, SCHED_KIND_OWNER));
	return sched_node_resume(named(1, SCHED_KIND_NODE));
}

static long undo_stops(void)
{
	int err = undo_one_stop();

	for (sched_time done = 1; !err && done < number(2); done++)
		err = undo_one_stop();
	return err;
}

static long arm(void)
{
	struct sched_node *node = named(1, SCHED_KIND_NODE);
	struct sched_queue *queue = cast_queue(player.word[2]);

	if (word_is(0, "every"))
		return sched_node_every(node, queue, number(3), number(3));
	return sched_node_after(node, queue, number(3));
}

static long carry_out(void)
{
	static const struct {
		const char *name;
		long (*call)(void);
	} commands[] = {
		{ "bytes", add_bytes },	  { "load", load },	    { "attach", attach },
		{ "own", own },		  { "does", set_habit },    { "show", show },
		{ "frame", frame },	  { "tick", tick },	    { "source", use_source },
		{ "follow", use_source }, { "pass", pass },	    { "enable", enable },
		{ "pause", stop },	  { "resume", undo_stops }, { "release", undo_stops },
		{ "after", arm },	  { "every", arm },
	};

	for (size_t i = 0; i < sizeof(commands) / sizeof(commands[0]); i++)
		if (word_is(0, commands[i].name))
			return commands[i].call();
	return -EINVAL;
}

void player_do(const char *command)
{
	long result;

	memset(player.word, 0, sizeof(player.word));
	if (sscanf(command, "%135s %135s %135s %135s %135s", player.word[0], player.word[1],
		   player.word[2], player.word[3], player.word[4]) < 1 ||
	    command[0] == '#')
		return;
	result = carry_out();
	end_line();
	if (result < 0)
		player.listen("refused");
}

void player_reset(void (*listen)(const char *line))
{
	memset(&player, 0, sizeof(player));
	player.listen = listen;
	cast_reset(run);
	cast_directory.dropped = tell_dropped;
}
