/* Pending nodes as a table or as JSON.  Both show the same columns, from one function. */
#include "loop.h"
#include "summary.h"
#include "text.h"

enum column { CALLBACK, NAME, OWNER, CLOCK, PHASE, STATE, END, REMAINING, PERIOD, PASSES, COLUMNS };

static const char *const titles[COLUMNS] = {
	"callback", "name", "owner",	 "clock",  "phase",
	"state",    "end",  "remaining", "period", "ticks",
};

struct dump {
	struct text text;
	bool json;
	size_t rows;
	size_t width[COLUMNS];
};

static void put(struct dump *dump, const char *ascii)
{
	sched__text_put(&dump->text, ascii);
}

static void put_name(struct dump *dump, const char *name)
{
	if (dump->json)
		sched__text_json(&dump->text, name);
	else
		sched__text_plain(&dump->text, name ? name : "-");
}

/* What has no name is told apart by its address. */
static void put_object(struct dump *dump, const char *name, uintptr_t address)
{
	if (name || !address) {
		put_name(dump, name);
		return;
	}
	put(dump, dump->json ? "\"0x" : "0x");
	sched__text_number(&dump->text, address, 16, 1);
	put(dump, dump->json ? "\"" : "");
}

static void put_count(struct dump *dump, bool applies, int64_t count)
{
	if (applies)
		sched__text_decimal(&dump->text, count, 0);
	else
		put_name(dump, NULL);
}

/* Flicks for a program, seconds for a reader. */
static void put_time(struct dump *dump, bool applies, sched_time t)
{
	if (dump->json || !applies)
		put_count(dump, applies && t != SCHED_NEVER, t);
	else if (t == SCHED_NEVER)
		put(dump, "never");
	else
		sched__text_decimal(&dump->text,
				    t / SCHED_MS * 1000 + t % SCHED_MS * 1000 / SCHED_MS, 6);
}

static bool is_frozen(const struct sched_clock *clock)
{
	while (clock && !pace_stands(&clock->pace))
		clock = sched_clock_parent(clock);
	return clock;
}

/* The first reason why a node is not counting down, or else how it was armed. */
static const char *state_of(const struct sched_node *node)
{
	int flags = node->link.flags;

	if (node->link.place == PAUSED)
		return flags & OWN_PAUSE ? "paused" : "owner-paused";
	if ((flags & (BY_TICKS | IN_FIXED)) != BY_TICKS && is_frozen(clock_of(node->queue)))
		return "clock-stopped";
	if (flags & BY_TICKS)
		return flags & REPEATS ? "each-tick" : "after-ticks";
	return flags & REPEATS ? "periodic" : "once";
}

static void put_cell(struct dump *dump, const struct sched_node *node, enum column column)
{
	const struct sched_clock *clock = clock_of(node->queue);
	bool timed = !(node->link.flags & BY_TICKS);

	if (column == CALLBACK && !node->fn && !node->fn_name && !dump->json)
		put(dump, "(none)");
	else if (column == CALLBACK)
		put_object(dump, node->fn_name, (uintptr_t)node->fn);
	else if (column == NAME)
		put_name(dump, node->name);
	else if (column == OWNER)
		put_object(dump, sched_owner_name(node->owner), (uintptr_t)node->owner);
	else if (column == CLOCK)
		put_object(dump, sched_clock_name(clock), (uintptr_t)clock);
	else if (column == PHASE)
		put_name(dump, node->link.flags & IN_FIXED ? "fixed" : "update");
	else if (column == STATE)
		put_name(dump, state_of(node));
	else if (column == END)
		put_time(dump, timed && node->link.place != PAUSED, node->link.end);
	else if (column == REMAINING)
		put_time(dump, timed, sched_node_remaining(node));
	else if (column == PERIOD)
		put_time(dump, is_periodic(node), node->period);
	else
		put_count(dump, !timed, sched_node_ticks_left(node));
}

/* Widens the columns to fit, so a first walk that writes nothing aligns the second. */
static int put_table_row(struct sched_node *node, void *context)
{
	struct dump *dump = context;

	for (enum column column = CALLBACK; column < COLUMNS; column++) {
		dump->text.column = 0;
		if (node)
			put_cell(dump, node, column);
		else
			put(dump, titles[column]);
		dump->width[column] =
			(size_t)max_of((int64_t)dump->width[column], (int64_t)dump->text.column);
		while (column != PASSES && dump->text.column < dump->width[column] + 2)
			put(dump, " ");
	}
	put(dump, "\n");
	return dump->text.error;
}

static int put_json_row(struct sched_node *node, void *context)
{
	struct dump *dump = context;

	put(dump, dump->rows++ ? ",\n" : "\n");
	for (enum column column = CALLBACK; column < COLUMNS; column++) {
		put(dump, column == CALLBACK ? "{\"" : ",\"");
		put(dump, titles[column]);
		put(dump, "\":");
		put_cell(dump, node, column);
	}
	put(dump, "}");
	return dump->text.error;
}

static void put_group(struct dump *dump, const struct sched_node *sample, size_t count, bool first)
{
	if (dump->json) {
		put(dump, first ? "\n{\"count\":" : ",\n{\"count\":");
	} else {
		for (size_t power = 1000000; power > count; power /= 10)
			put(dump, " ");
	}
	put_count(dump, true, (int64_t)count);
	put(dump, dump->json ? ",\"callback\":" : "  ");
	if (sample)
		put_cell(dump, sample, CALLBACK);
	else
		put_name(dump, "(others)");
	put(dump, dump->json ? "}" : "\n");
}

static void put_summary(struct dump *dump, struct subject subject, size_t pending)
{
	struct summary top;

	sched__summarise(subject, &top);
	for (size_t i = 0; i < top.size; i++) {
		put_group(dump, top.group[i].sample, top.group[i].count, !i);
		pending -= top.group[i].count;
	}
	if (pending)
		put_group(dump, NULL, pending, false);
}

static void put_json(struct dump *dump, struct subject subject, size_t pending)
{
	put(dump, "{\"flicks_per_second\":");
	put_count(dump, true, SCHED_SECOND);
	put(dump, ",\"pending\":");
	put_count(dump, true, (int64_t)pending);
	put(dump, ",\"nodes\":[");
	walk_subject(subject, put_json_row, dump);
	put(dump, "],\"summary\":[");
	put_summary(dump, subject, pending);
	put(dump, "]}\n");
}

static void put_table(struct dump *dump, struct subject subject)
{
	put_table_row(NULL, dump);
	walk_subject(subject, put_table_row, dump);
	put(dump, "\n");
	sched__text_flush(&dump->text);
}

static int dump_subject(struct subject subject, enum sched_format format, sched_write_fn *write,
			void *context)
{
	struct dump dump = { .text.context = context, .json = format == SCHED_DUMP_JSON };
	size_t pending = sched_loop_count(subject.loop) + sched_queue_count(subject.queue);

	if ((!is_loop(subject.loop) && !subject.queue) || (unsigned)format > SCHED_DUMP_JSON ||
	    !write)
		return -EINVAL;
	if (format == SCHED_DUMP_TABLE)
		put_table(&dump, subject);
	dump.text.write = write;
	if (format == SCHED_DUMP_TABLE)
		put_table(&dump, subject);
	if (dump.json) {
		put_json(&dump, subject, pending);
	} else {
		put(&dump, "pending  callback\n");
		put_summary(&dump, subject, pending);
	}
	return sched__text_flush(&dump.text);
}

int sched_queue_dump(struct sched_queue *queue, enum sched_format format, sched_write_fn *write,
		     void *context)
{
	return dump_subject((struct subject){ .queue = queue }, format, write, context);
}

int sched_loop_dump(struct sched_loop *loop, enum sched_format format, sched_write_fn *write,
		    void *context)
{
	return dump_subject((struct subject){ .loop = loop }, format, write, context);
}
