/*
 * Records as text, a line for each part.  Two peers' dumps are to differ only where their games do,
 * so a line holds nothing that depends on the others, but for the node that it ties with.
 */
#include "inspect/line.h"
#include "inspect/ties.h"
#include "record/old.h"
#include "record/plan.h"

static void put_unsigned(struct line *line, const char *key, uint64_t value)
{
	sched__line_key(line, key);
	sched__text_number(&line->text, value, 10, 1);
}

static void put_nothing(struct line *line, const char *key, const char *in_table)
{
	sched__line_key(line, key);
	put_ascii(line, line->json ? "null" : in_table);
}

static void put_flicks(struct line *line, const char *key, sched_time t)
{
	if (t == SCHED_NEVER)
		put_nothing(line, key, "never");
	else
		sched__line_int(line, key, t);
}

static void put_number_and(struct line *line, uint64_t number, const char *then)
{
	sched__text_number(&line->text, number, 10, 1);
	put_ascii(line, then);
}

/* Only a world has groups. */
static void put_part_name(struct line *line, const char *key, const struct body *body,
			  struct label label)
{
	sched__line_key(line, key);
	put_quote(line);
	if (body->is_world)
		put_number_and(line, label.group, ".");
	put_number_and(line, label.object, ".");
	put_number_and(line, label.number, ".");
	put_number_and(line, label.index, "");
	put_quote(line);
}

static void put_ref_name(struct line *line, const char *key, const struct body *body,
			 struct ref ref, struct label object)
{
	if (ref.type == REF_NONE) {
		put_nothing(line, key, "-");
	} else if (ref.type == REF_PART) {
		put_part_name(line, key, body, label_in(ref, object));
	} else if (ref.type < REF_PART) {
		sched__line_word(line, key, ref.type == REF_GAME ? "game" : "real");
	} else {
		sched__line_key(line, key);
		put_quote(line);
		put_ascii(line, ref.type == REF_QUEUE ? "queue:" : "outside:");
		put_number_and(line, ref.number, "");
		put_quote(line);
	}
}

static void begin_part_line(struct line *line, const char *kind, const struct body *body,
			    struct label label)
{
	if (body->is_world)
		put_unsigned(line, "group", label.group);
	put_unsigned(line, "object", label.object);
	put_unsigned(line, "number", label.number);
	put_unsigned(line, "index", label.index);
	sched__line_word(line, "kind", kind);
}

static void end_line(struct line *line)
{
	put_ascii(line, line->json ? "}" : "\n");
	line->gap = line->json ? ",\n{" : "";
}

static void put_if_any(struct line *line, const char *key, uint64_t value)
{
	if (value)
		put_unsigned(line, key, value);
}

static void put_if_true(struct line *line, const char *key, bool value)
{
	if (value)
		sched__line_flag(line, key, true);
}

static void put_saved_wait(struct line *line, uint32_t pieces, const struct node_state *s)
{
	const char *end = pieces & HAS_PAST ? "last_due" : pieces & FAR_END ? "end" : "remaining";

	sched__line_word(line, "phase", s->flags & IN_FIXED ? "fixed" : "update");
	if (s->flags & BY_TICKS) {
		sched__line_int(line, "ticks", (int64_t)s->end);
		put_unsigned(line, "all_ticks", s->span);
	} else {
		put_flicks(line, end, (int64_t)s->end);
		put_flicks(line, s->flags & SPAN_IS_LATE ? "late" : "duration", (int64_t)s->span);
	}
	if (pieces & HAS_PERIOD) {
		put_flicks(line, "period", (int64_t)s->period);
		put_unsigned(line, "runs", s->runs);
	}
	if ((pieces & HAS_GAP) && (s->gap != s->period || !(s->flags & HAS_RUN)))
		sched__line_int(line, s->flags & HAS_RUN ? "since_due" : "paused_for",
				(int64_t)s->gap);
	if (pieces & FROZEN)
		sched__line_word(line, "paused_by", s->flags & OWN_PAUSE ? "itself" : "owner");
	put_if_any(line, "depth", s->depth);
	put_if_any(line, "runs_behind", s->runs_behind);
	put_if_true(line, "set_aside", pieces & SET_ASIDE);
	put_if_true(line, "with_clock", s->flags & WITH_CLOCK);
	put_if_true(line, "pauses_owner", s->flags & PAUSES_OWNER);
}

static void put_saved_node(struct line *line, uint32_t pieces, const struct context *context,
			   const struct node_state *state)
{
	sched__line_word(line, "state",
			 pieces & WAITING ? name_of_arming((unsigned)state->flags) : "idle");
	if (pieces & (WAITING | HAS_PAST))
		put_saved_wait(line, pieces, state);
	sched__line_int(line, "priority", (int64_t)(context->priority ^ 0x80) - 0x80);
	if (context->policy)
		sched__line_policy(line, (unsigned)context->policy - 1);
	put_if_any(line, "cap", context->cap);
}

static void put_saved_pace(struct line *line, uint32_t pieces, const struct clock_state *state)
{
	struct sched_pace_ pace;

	set_pace(&pace, pieces, state, 0);
	put_flicks(line, "time", pace_time(&pace, 0));
	sched__line_scale(line, "scale", pace.num, pace.den);
	sched__line_flag(line, "paused", pace.paused);
	sched__line_int(line, "holds", pace.holds);
	put_flicks(line, "anchor_age", -pace.rate.parent_at);
	put_flicks(line, "anchor_time", pace.rate.local_at);
	sched__line_int(line, "anchor_fraction", pace.rate.fraction);
	if (!has_two_rates(&pace, 0))
		return;
	put_flicks(line, "before_age", -pace.before.parent_at);
	put_flicks(line, "before_time", pace.before.local_at);
	sched__line_int(line, "before_fraction", pace.before.fraction);
	sched__line_scale(line, "before_scale", pace.before.num, pace.before.den);
}

static void put_clocks_and_owners(struct line *line, const struct body *body,
				  const struct section *section)
{
	struct saved_run saved =
		before_saved_runs(section, NULL, SCHED_KIND_CLOCK, section->clocks);
	struct clock_state clock;
	struct owner_state owner;

	FOR_EACH_SAVED(saved, section, NULL, SCHED_KIND_CLOCK) {
		uint32_t pieces = sched__read_clock(section, &saved.at, &clock);
		struct label label = label_of_saved(section, &saved);

		begin_part_line(line, "clock", body, label);
		put_ref_name(line, "parent", body, clock.parent, label);
		if (pieces)
			put_saved_pace(line, pieces, &clock);
		end_line(line);
	}
	saved = before_saved_runs(section, NULL, SCHED_KIND_OWNER, next_kind(section, &saved));
	FOR_EACH_SAVED(saved, section, NULL, SCHED_KIND_OWNER) {
		sched__read_owner(section, &saved.at, &owner);
		begin_part_line(line, "owner", body, label_of_saved(section, &saved));
		put_unsigned(line, "pauses", owner.pauses);
		end_line(line);
	}
}

/* Out of line, so that only a record of objects needs the stack for its ties. */
static OUT_OF_LINE void put_node_lines(struct line *line, const struct body *body)
{
	const struct label *after;
	struct ties ties;

	sched__ties_begin(&ties, body);
	while (!line->text.error && sched__ties_next(&ties, &after)) {
		const struct saved_node *node = &ties.node;
		const struct context *context = context_of(node);

		begin_part_line(line, "node", body, node->label);
		if (body->is_world && context->callback)
			put_unsigned(line, "callback", context->callback - 1);
		put_ref_name(line, "owner", body, context->owner, node->label);
		if (node->pieces & (WAITING | HAS_PAST))
			put_ref_name(line, "on", body, context->on, node->label);
		put_saved_node(line, node->pieces, context, &node->state);
		if (after)
			put_part_name(line, "after", body, *after);
		end_line(line);
	}
}

static void put_census_lines(struct line *line, const struct body *body)
{
	struct saved_node node = { 0 };

	FOR_EACH_SECTION(section, body) {
		size_t nodes = section.objects * section.elements[SCHED_KIND_NODE], pending = 0;

		for (size_t i = 0; i < nodes; i++) {
			sched__next_saved_node(body, &node);
			pending += node.pieces & WAITING;
		}
		sched__line_word(line, "kind", body->is_world ? "group" : "array");
		if (body->is_world)
			put_unsigned(line, "group", section.number);
		put_unsigned(line, "objects", section.objects);
		put_unsigned(line, "clocks", section.objects * section.elements[SCHED_KIND_CLOCK]);
		put_unsigned(line, "owners", section.objects * section.elements[SCHED_KIND_OWNER]);
		put_unsigned(line, "nodes", nodes);
		put_unsigned(line, "pending", pending);
		end_line(line);
	}
}

static void put_moment(struct line *line, const char *key, uint64_t t)
{
	if ((int64_t)t == SCHED_BAD_TIME)
		put_nothing(line, key, "-");
	else
		put_flicks(line, key, (int64_t)t);
}

static void put_saved_pass(struct line *line, const struct time_state *t)
{
	sched__line_word(line, "in_pass", t->phase ? "fixed" : "update");
	sched__line_flag(line, "overrun", t->game.overrun);
	put_unsigned(line, "spent", t->game.spent);
	put_moment(line, "front", t->game.front);
	put_moment(line, "real_front", t->real.front);
	put_if_true(line, "taking", t->taking);
}

static void put_saved_loop(struct line *line, const struct time_state *t, unsigned parts)
{
	if (parts & OF_REAL)
		put_moment(line, "real", t->real_time);
	put_moment(line, "game", t->time);
	put_moment(line, "stepped", t->stepped);
	put_moment(line, "input", t->input);
	put_moment(line, "lost", t->lost);
	if (parts & OF_LOOP_SETTINGS) {
		put_moment(line, "step", t->step);
		put_moment(line, "cap", t->cap);
	}
	put_saved_pace(line, t->paused ? IS_PAUSED : 0,
		       &(struct clock_state){ .rate = t->rate, .holds = t->holds });
	put_moment(line, "pass", t->pass_time);
	sched__line_flag(line, "stepping", t->stepping);
	if (parts & OF_LOOP_SETTINGS) {
		sched__line_flag(line, "enabled", t->enabled);
		put_unsigned(line, "limit", t->limit);
	}
}

static void put_time_line(struct line *line, const struct time_state *t, unsigned parts)
{
	sched__line_word(line, "kind", parts & OF_LOOP ? "loop" : "queue");
	if (parts & OF_LOOP) {
		put_saved_loop(line, t, parts);
	} else {
		put_moment(line, "tick", t->pass_time);
		put_moment(line, "seen", t->time);
	}
	if (parts & OF_SETTINGS) {
		put_unsigned(line, "budget", t->budget);
		if (t->chain_limit > SCHED_CHAIN_MAX)
			put_nothing(line, "chain_limit", "-");
		else
			put_unsigned(line, "chain_limit", t->chain_limit);
	}
	if (t->state != RESTING)
		put_saved_pass(line, t);
	put_if_true(line, "leftovers", t->leftovers);
	end_line(line);
}

static void put_single_line(struct line *line, int letter, const void *buf, size_t size)
{
	struct single single;

	sched__read_single(letter, buf, size, &single);
	sched__line_word(line, "kind", letter == 'N' ? "node" : letter == 'O' ? "owner" : "clock");
	if (letter == 'N')
		put_saved_node(line, single.pieces, &single.context, &single.node);
	else if (letter == 'O')
		put_unsigned(line, "pauses", single.owner.pauses);
	else
		put_saved_pace(line, single.pieces, &single.clock);
	end_line(line);
}

/* For a sound record. */
static void put_record(struct line *line, const void *buf, size_t size, bool is_summary)
{
	int letter = record_kind(buf, size);
	struct plan plan = { 0 };

	if (letter == 'L' || letter == 'Q') {
		sched__read_time(letter, buf, size, &plan.time);
		put_time_line(line, &plan.time, letter == 'L' ? LOOP_RECORD : QUEUE_RECORD);
		return;
	}
	if (letter != 'J' && letter != 'W') {
		put_single_line(line, letter, buf, size);
		return;
	}
	sched__plan_open(&plan, buf, size, letter == 'W');
	if (letter == 'W')
		put_time_line(line, &plan.time, plan.body.has_queue ? QUEUE_TIME : GAME_TIME);
	if (is_summary) {
		put_census_lines(line, &plan.body);
		return;
	}
	FOR_EACH_SECTION(section, &plan.body)
		put_clocks_and_owners(line, &plan.body, &section);
	put_node_lines(line, &plan.body);
}

int sched_record_dump(const void *buf, size_t size, enum sched_format format, sched_write_fn *write,
		      void *context)
{
	struct line line = { .text = { .write = write, .context = context },
			     .json = format == SCHED_DUMP_JSON,
			     .gap = format == SCHED_DUMP_JSON ? "{" : "" };
	long length;

	if ((unsigned)format > SCHED_DUMP_JSON || !write)
		return -EINVAL;
	length = sched_record_check(buf, size);
	if (length < 0)
		return (int)length;
	if (line.json) {
		sched__line_int(&line, "flicks_per_second", SCHED_SECOND);
		put_ascii(&line, ",\"parts\":[");
		line.gap = "\n{";
	}
	put_record(&line, buf, size, format == SCHED_DUMP_SUMMARY);
	put_ascii(&line, line.json ? "\n]}\n" : "");
	return sched__text_flush(&line.text);
}
