/* Pending nodes as a table or as JSON.  Both show the same columns, from one function. */
#include "inspect/summary.h"
#include "inspect/text.h"
#include "loop/loop.h"

enum column {
	FUNCTION,
	NAME,
	OWNER,
	CLOCK,
	PHASE,
	STATE,
	END,
	REMAINING,
	PERIOD,
	PASSES,
	PRIORITY
};
enum { COLUMNS = PRIORITY + 1 };

static const char *const titles[COLUMNS] = {
	"callback", "name",	 "owner",  "clock", "phase",	"state",
	"end",	    "remaining", "period", "ticks", "priority",
};

struct dump {
	struct text text;
	bool json;
	enum column last; /* a table shows priorities only if there are any */
	size_t rows;
	size_t width[COLUMNS];
};

static void put_ascii(struct dump *dump, const char *ascii)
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
	put_ascii(dump, dump->json ? "\"0x" : "0x");
	sched__text_number(&dump->text, address, 16, 1);
	put_ascii(dump, dump->json ? "\"" : "");
}

static void put_count(struct dump *dump, bool applies, int64_t count)
{
	if (applies)
		sched__text_decimal(&dump->text, count, 0);
	else
		put_name(dump, NULL);
}

/* Flicks for a program, seconds for a reader. */
static void put_time_cell(struct dump *dump, bool applies, sched_time t)
{
	if (dump->json || !applies)
		put_count(dump, applies && t != SCHED_NEVER, t);
	else if (t == SCHED_NEVER)
		put_ascii(dump, "never");
	else
		sched__text_decimal(&dump->text,
				    t / SCHED_MS * 1000 + t % SCHED_MS * 1000 / SCHED_MS, 6);
}

static bool is_frozen(const struct sched_clock *clock)
{
	while (clock && !pace_stands(&clock->pace))
		clock = parent_of(clock);
	return clock;
}

/* The first reason why a node is not counting down, or else how it was armed. */
static const char *state_of(const struct sched_node *node)
{
	int flags = node->link.flags;

	if (place_of(node) == PAUSED)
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

	if (column == FUNCTION && !node->fn && !node->fn_name && !dump->json)
		put_ascii(dump, "(none)");
	else if (column == FUNCTION)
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
		put_time_cell(dump, timed && place_of(node) != PAUSED, node->link.end);
	else if (column == REMAINING)
		put_time_cell(dump, timed, sched_node_remaining(node));
	else if (column == PERIOD)
		put_time_cell(dump, is_periodic(node), node->period);
	else if (column == PASSES)
		put_count(dump, !timed, sched_node_ticks_left(node));
	else
		put_count(dump, true, node->link.priority);
}

static enum column last_for(const struct sched_node *node)
{
	return node->link.priority ? PRIORITY : PASSES;
}

static int has_priority(struct sched_node *node, void *context)
{
	(void)context;
	return last_for(node) == PRIORITY;
}

/* Widens the columns to fit, so a first walk that writes nothing aligns the second. */
static int put_table_row(struct sched_node *node, void *context)
{
	struct dump *dump = context;

	for (enum column column = FUNCTION; column <= dump->last; column++) {
		dump->text.column = 0;
		if (node)
			put_cell(dump, node, column);
		else
			put_ascii(dump, titles[column]);
		dump->width[column] =
			(size_t)max_of((int64_t)dump->width[column], (int64_t)dump->text.column);
		while (column != dump->last && dump->text.column < dump->width[column] + 2)
			put_ascii(dump, " ");
	}
	put_ascii(dump, "\n");
	return dump->text.error;
}

static int put_json_row(struct sched_node *node, void *context)
{
	struct dump *dump = context;

	put_ascii(dump, dump->rows++ ? ",\n" : "\n");
	for (enum column column = FUNCTION; column <= last_for(node); column++) {
		put_ascii(dump, column == FUNCTION ? "{\"" : ",\"");
		put_ascii(dump, titles[column]);
		put_ascii(dump, "\":");
		put_cell(dump, node, column);
	}
	put_ascii(dump, "}");
	return dump->text.error;
}

static void put_group(struct dump *dump, const struct sched_node *sample, size_t count, bool first)
{
	if (dump->json) {
		put_ascii(dump, first ? "\n{\"count\":" : ",\n{\"count\":");
	} else {
		for (size_t power = 1000000; power > count; power /= 10)
			put_ascii(dump, " ");
	}
	put_count(dump, true, (int64_t)count);
	put_ascii(dump, dump->json ? ",\"callback\":" : "  ");
	if (sample)
		put_cell(dump, sample, FUNCTION);
	else
		put_name(dump, "(others)");
	put_ascii(dump, dump->json ? "}" : "\n");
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
	put_ascii(dump, "{\"flicks_per_second\":");
	put_count(dump, true, SCHED_SECOND);
	put_ascii(dump, ",\"pending\":");
	put_count(dump, true, (int64_t)pending);
	put_ascii(dump, ",\"nodes\":[");
	walk_subject(subject, put_json_row, dump);
	put_ascii(dump, "],\"summary\":[");
	put_summary(dump, subject, pending);
	put_ascii(dump, "]}\n");
}

static void put_rows(struct dump *dump, struct subject subject)
{
	put_table_row(NULL, dump);
	walk_subject(subject, put_table_row, dump);
	put_ascii(dump, "\n");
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
	if (format == SCHED_DUMP_TABLE) {
		dump.last = walk_subject(subject, has_priority, NULL) ? PRIORITY : PASSES;
		put_rows(&dump, subject);
	}
	dump.text.write = write;
	if (format == SCHED_DUMP_TABLE)
		put_rows(&dump, subject);
	if (dump.json) {
		put_json(&dump, subject, pending);
	} else {
		put_ascii(&dump, "pending  callback\n");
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
