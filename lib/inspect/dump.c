/*
 * Pending nodes and clocks as a table or as JSON.  Both show the same fields, from one function.
 *
 * Two peers' dumps are to differ only where their games do.  So clocks and owners show no address,
 * and fields that few rows have follow the columns, where they cannot widen another row.
 */
#include "inspect/line.h"
#include "inspect/summary.h"
#include "loop/loop.h"
#include "queue/wait.h"

enum column { FUNCTION, NAME, OWNER, CLOCK, PHASE, STATE, END, REMAINING, PERIOD, PASSES };
enum { NODE_COLUMNS = PASSES + 1, CLOCK_COLUMNS = 3 };
/* The C++ header bounds its own names, and what tells them apart comes last. */
enum { WIDEST_NAME = 48, WIDEST_CXX_NAME = 96 };

static const char *const node_titles[NODE_COLUMNS] = {
	"callback", "name", "owner",	 "clock",  "phase",
	"state",    "end",  "remaining", "period", "ticks",
};
static const char *const clock_titles[CLOCK_COLUMNS] = { "clock", "parent", "time" };

struct dump {
	struct line line;
	struct subject subject;
	uintptr_t lowest_owner; /* of those without a name */
	size_t clocks;
	size_t clock_number; /* of the clock being visited.  They count down, so the oldest is 1. */
	size_t rows;
	const char *const *titles;
	size_t column;
	size_t width[NODE_COLUMNS];
};

static void put_name(struct dump *dump, const char *name)
{
	if (dump->line.json)
		sched__text_json(&dump->line.text, name);
	else
		sched__text_plain(&dump->line.text, name ? name : "-", WIDEST_NAME);
}

/* What has no name is told apart by a number. */
static void put_label(struct dump *dump, const char *prefix, uint64_t number, unsigned base)
{
	put_quote(&dump->line);
	put_ascii(&dump->line, prefix);
	sched__text_number(&dump->line.text, number, base, 1);
	put_quote(&dump->line);
}

static void put_callback(struct dump *dump, const struct sched_node *node)
{
	if (node->fn && !node->fn_name)
		put_label(dump, "0x", (uintptr_t)node->fn, 16);
	else if (is_from_cxx(node) && !dump->line.json)
		sched__text_plain(&dump->line.text, node->fn_name, WIDEST_CXX_NAME);
	else
		put_name(dump, node->fn_name || dump->line.json ? node->fn_name : "(none)");
}

static void put_owner_name(struct dump *dump, const struct sched_owner *owner)
{
	if (owner && !owner->name)
		put_label(dump, "+", (uintptr_t)owner - dump->lowest_owner, 10);
	else
		put_name(dump, sched_owner_name(owner));
}

static void put_clock_name(struct dump *dump, const struct sched_clock *clock, size_t number)
{
	if (clock && !clock->name)
		put_label(dump, "#", number, 10);
	else
		put_name(dump, sched_clock_name(clock));
}

static void put_count(struct dump *dump, bool applies, int64_t count)
{
	if (applies)
		sched__text_decimal(&dump->line.text, count, 0);
	else
		put_name(dump, NULL);
}

/* A flick is longer than a nanosecond, so no two times look alike. */
static void put_seconds(struct text *text, sched_time t)
{
	uint64_t size = t < 0 ? 0 - (uint64_t)t : (uint64_t)t;

	sched__text_put(text, t < 0 ? "-" : "");
	sched__text_number(text, size / SCHED_SECOND, 10, 1);
	sched__text_put(text, ".");
	sched__text_number(text, size % SCHED_SECOND * 1000000000 / SCHED_SECOND, 10, 9);
}

/* Flicks for a program, seconds for a reader. */
static void put_time_cell(struct dump *dump, bool applies, sched_time t)
{
	if (dump->line.json || !applies)
		put_count(dump, applies && t != SCHED_NEVER, t);
	else if (t == SCHED_NEVER)
		put_ascii(&dump->line, "never");
	else
		put_seconds(&dump->line.text, t);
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
	unsigned flags = node->link.flags;

	if (is_paused(node))
		return flags & OWN_PAUSE ? "paused" : "owner-paused";
	if (place_of(node) == PAUSED ||
	    ((flags & (BY_TICKS | IN_FIXED)) != BY_TICKS && is_frozen(clock_of(node->queue))))
		return "clock-stopped";
	return name_of_arming(flags);
}

static void begin_row(struct dump *dump)
{
	dump->line.gap = dump->rows++ ? ",\n{" : "\n{";
	dump->column = 0;
}

/* Widens the columns to fit, so a first walk that writes nothing aligns the second. */
static size_t fit_cell(struct dump *dump)
{
	size_t *width = &dump->width[dump->column - 1], used = dump->line.text.column;

	*width = used > *width ? used : *width;
	return *width;
}

static void pad_cell(struct dump *dump)
{
	for (size_t width = fit_cell(dump); dump->line.text.column < width + 2;)
		put_ascii(&dump->line, " ");
}

static void begin_cell(struct dump *dump)
{
	if (dump->line.json)
		sched__line_key(&dump->line, dump->titles[dump->column]);
	else if (dump->column)
		pad_cell(dump);
	dump->line.text.column = 0;
	dump->column++;
}

/* Whether a field after the columns is shown.  A table leaves out those at their usual value. */
static bool shows(struct dump *dump, bool unusual)
{
	if (unusual && dump->column && !dump->line.json) {
		pad_cell(dump);
		dump->column = 0;
		dump->line.gap = "";
	}
	return unusual || dump->line.json;
}

static void put_extra_count(struct dump *dump, const char *key, int64_t value, int64_t usual)
{
	if (shows(dump, value != usual))
		sched__line_int(&dump->line, key, value);
}

static void put_extra_flag(struct dump *dump, const char *key, bool value)
{
	if (shows(dump, value))
		sched__line_flag(&dump->line, key, value);
}

static void put_extra_time(struct dump *dump, const char *key, bool applies, sched_time t)
{
	if (shows(dump, applies)) {
		sched__line_key(&dump->line, key);
		put_time_cell(dump, applies, t);
	}
}

static int end_row(struct dump *dump)
{
	put_ascii(&dump->line, dump->line.json ? "}" : "\n");
	return dump->line.text.error;
}

static void put_cell(struct dump *dump, const struct sched_node *node, enum column column)
{
	bool timed = !(node->link.flags & BY_TICKS);

	if (column == FUNCTION)
		put_callback(dump, node);
	else if (column == NAME)
		put_name(dump, node->name);
	else if (column == OWNER)
		put_owner_name(dump, owner_of(node));
	else if (column == CLOCK)
		put_clock_name(dump, clock_of(node->queue), dump->clock_number);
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
	else
		put_count(dump, !timed, sched_node_ticks_left(node));
}

/* All else that a record holds of a node, but for arming order, which the rows are in. */
static void put_node_extras(struct dump *dump, const struct sched_node *node)
{
	const struct sched_owner *owner = owner_of(node);
	unsigned flags = node->link.flags;

	if (priority_of(&node->link))
		put_extra_count(dump, "priority", priority_of(&node->link), 0);
	put_extra_time(dump, "duration", !(flags & (BY_TICKS | SPAN_IS_LATE)), node->span);
	put_extra_time(dump, "late", flags & SPAN_IS_LATE, node->span);
	put_extra_count(dump, "all_ticks",
			(flags & (BY_TICKS | REPEATS)) == BY_TICKS ? node->span : 0, 0);
	put_extra_count(dump, "runs", is_periodic(node) ? node->runs : 0, 0);
	if (shows(dump, flags & POLICY))
		sched__line_policy(&dump->line, policy_of(node));
	if (shows(dump, flags & HAS_CAP))
		sched__line_int(&dump->line, "cap", sched_node_catch_up_cap(node));
	put_extra_count(dump, "depth", depth_of(node), 0);
	put_extra_flag(dump, "set_aside", place_of(node) == ASIDE);
	put_extra_count(dump, "owner_pauses",
			owner ? (int64_t)owner->pauses + owner->pausing_nodes : 0, 0);
	put_extra_flag(dump, "pauses_owner", flags & PAUSES_OWNER);
}

static int put_node_row(struct sched_node *node, void *context)
{
	struct dump *dump = context;

	begin_row(dump);
	for (enum column column = FUNCTION; column <= PASSES; column++) {
		begin_cell(dump);
		put_cell(dump, node, column);
	}
	put_node_extras(dump, node);
	return end_row(dump);
}

static void put_clock_row(struct dump *dump, const struct sched_clock *clock, size_t parent_number)
{
	const struct sched_pace_ *pace = &clock->pace;
	sched_time above = is_nested(clock) ? queue_time(clock->update.parent) : clock->loop->input;

	begin_row(dump);
	begin_cell(dump);
	put_clock_name(dump, clock, dump->clock_number);
	begin_cell(dump);
	put_clock_name(dump, parent_of(clock), parent_number);
	begin_cell(dump);
	put_time_cell(dump, true, sched_clock_now(clock));
	if (shows(dump, pace->num != pace->den))
		sched__line_scale(&dump->line, "scale", pace->num, pace->den);
	put_extra_flag(dump, "paused", pace->paused);
	put_extra_count(dump, "holds", sched_clock_holds(clock), 0);
	put_extra_count(dump, "fraction", sched__pace_rebase(pace, above).fraction, 0);
	end_row(dump);
}

/* The rows of a clock and those under it, or of their nodes, in the order of sched_loop_walk(). */
static void put_tree(struct dump *dump, struct sched_clock *clock, size_t parent_number)
{
	size_t number = --dump->clock_number;

	if (dump->titles == clock_titles) {
		put_clock_row(dump, clock, parent_number);
	} else {
		sched_queue_walk(&clock->fixed, put_node_row, dump);
		sched_queue_walk(&clock->update, put_node_row, dump);
	}
	for (struct sched_clock *child = clock->children; child; child = child->next)
		put_tree(dump, child, number);
}

static void put_rows(struct dump *dump)
{
	dump->rows = 0;
	dump->clock_number = dump->clocks + 1;
	if (dump->subject.loop) {
		put_tree(dump, &dump->subject.loop->real, 0);
		put_tree(dump, &dump->subject.loop->game, 0);
	} else {
		sched_queue_walk(dump->subject.queue, put_node_row, dump);
	}
}

static void put_aligned(struct dump *dump, const char *const *titles, size_t columns)
{
	sched_write_fn *write = dump->line.text.write;

	dump->titles = titles;
	for (size_t i = 0; i < columns; i++)
		dump->width[i] = 0;
	for (int measured = 0; measured < 2; measured++) {
		dump->line.text.write = measured ? write : NULL;
		begin_row(dump);
		for (size_t i = 0; i < columns; i++) {
			begin_cell(dump);
			put_ascii(&dump->line, titles[i]);
		}
		fit_cell(dump);
		end_row(dump);
		put_rows(dump);
		put_ascii(&dump->line, "\n");
		sched__text_flush(&dump->line.text);
	}
}

static void put_group(struct dump *dump, const struct sched_node *sample, size_t count, bool first)
{
	if (dump->line.json) {
		put_ascii(&dump->line, first ? "\n{\"count\":" : ",\n{\"count\":");
	} else {
		for (size_t power = 1000000; power > count; power /= 10)
			put_ascii(&dump->line, " ");
	}
	put_count(dump, true, (int64_t)count);
	put_ascii(&dump->line, dump->line.json ? ",\"callback\":" : "  ");
	if (sample)
		put_callback(dump, sample);
	else
		put_name(dump, "(others)");
	put_ascii(&dump->line, dump->line.json ? "}" : "\n");
}

static void put_summary(struct dump *dump, size_t pending)
{
	struct summary top;

	sched__summarise(dump->subject, &top);
	for (size_t i = 0; i < top.size; i++) {
		put_group(dump, top.group[i].sample, top.group[i].count, !i);
		pending -= top.group[i].count;
	}
	if (pending)
		put_group(dump, NULL, pending, false);
}

static void put_json(struct dump *dump, size_t pending)
{
	struct line *line = &dump->line;

	line->gap = "{";
	sched__line_int(line, "flicks_per_second", SCHED_SECOND);
	sched__line_int(line, "pending", (int64_t)pending);
	put_ascii(line, ",\"nodes\":[");
	dump->titles = node_titles;
	put_rows(dump);
	if (dump->subject.loop) {
		put_ascii(line, "\n],\"clocks\":[");
		dump->titles = clock_titles;
		put_rows(dump);
	}
	put_ascii(line, "\n],\"summary\":[");
	put_summary(dump, pending);
	put_ascii(line, "]}\n");
}

static int find_lowest_owner(struct sched_node *node, void *context)
{
	const struct sched_owner *owner = owner_of(node);
	uintptr_t *lowest = context;

	if (owner && !owner->name && (uintptr_t)owner < *lowest)
		*lowest = (uintptr_t)owner;
	return 0;
}

static void prepare_labels(struct dump *dump)
{
	struct sched_loop *loop = dump->subject.loop;

	dump->lowest_owner = UINTPTR_MAX;
	walk_subject(dump->subject, find_lowest_owner, &dump->lowest_owner);
	for (struct sched_clock *clock = loop ? &loop->real : NULL; clock;
	     clock = sched__loop_next_clock(loop, clock))
		dump->clocks++;
}

static int dump_subject(struct subject subject, enum sched_format format, sched_write_fn *write,
			void *context)
{
	struct dump dump = { .line = { .text = { .write = write, .context = context },
				       .json = format == SCHED_DUMP_JSON },
			     .subject = subject };
	size_t pending = sched_loop_count(subject.loop) + sched_queue_count(subject.queue);

	if ((!is_loop(subject.loop) && !subject.queue) || (unsigned)format > SCHED_DUMP_JSON ||
	    !write)
		return -EINVAL;
	if (format != SCHED_DUMP_SUMMARY)
		prepare_labels(&dump);
	if (format == SCHED_DUMP_TABLE) {
		put_aligned(&dump, node_titles, NODE_COLUMNS);
		if (subject.loop)
			put_aligned(&dump, clock_titles, CLOCK_COLUMNS);
	}
	if (format == SCHED_DUMP_JSON) {
		put_json(&dump, pending);
	} else {
		put_ascii(&dump.line, "pending  callback\n");
		put_summary(&dump, pending);
	}
	return sched__text_flush(&dump.line.text);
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
