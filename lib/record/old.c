/* gamesched-records(5) has these formats, as they differ from today's. */
#include "record/old.h"

/* Bytes that are read up to an end.  Past that they give 0, and the entry is unsound. */
struct input {
	const uint8_t *at, *end;
	bool is_cut_short;
	int version;
};

static uint64_t next(struct input *in, int bytes)
{
	in->is_cut_short |= in->end - in->at < bytes;
	return in->is_cut_short ? 0 : take(&in->at, bytes);
}

/* In an array of version 3, a number takes so many bytes unless they are all ones. */
static uint64_t next_short(struct input *in, int bytes)
{
	uint64_t value = next(in, in->version == 3 ? bytes : 8);

	return in->version == 3 && value == all_ones(bytes) ? next(in, 8) : value;
}

static struct input input_of(const struct section *section, const uint8_t *at)
{
	return (struct input){ at, section->end, false, section->version };
}

static uint32_t finish(const struct input *in, const uint8_t **at, uint32_t pieces)
{
	*at = in->at;
	return in->is_cut_short ? UNSOUND : pieces;
}

bool sched__old_count_objects(struct section *section, const uint8_t **at)
{
	struct input in = input_of(section, *at);
	uint64_t objects = section->version == 2 ? 1 : next_short(&in, 1), size = 0;

	for (int kind = SCHED_KIND_NODE; kind <= SCHED_KIND_CLOCK; kind++)
		size += (uint64_t)section->elements[kind] * fixed_entry_size(kind);
	section->objects = (size_t)objects;
	return finish(&in, at, 0) == 0 && objects <= INT32_MAX &&
	       (section->version > 2 || size == (uint64_t)(section->end - *at));
}

static struct ref next_ref(struct input *in)
{
	struct ref ref = { .type = next(in, 1) };

	if (in->version == 2 || ref.type >= REF_PART)
		ref.number = next(in, 8);
	if (ref.type != REF_PART)
		return ref;
	ref.index = ref.number & UINT32_MAX;
	ref.number >>= 32;
	ref.object = in->version == 3 ? next(in, 4) : SAME_OBJECT;
	return ref;
}

static void next_rate(struct input *in, struct saved_rate *rate)
{
	rate->age = next_short(in, 6);
	rate->time = next_short(in, 6);
	rate->fraction = next(in, 4);
	rate->num = next(in, 4);
	rate->den = next(in, 4);
}

static uint32_t next_pace(struct input *in, bool has_before, struct clock_state *state)
{
	uint64_t paused = next(in, 1);

	next_rate(in, &state->rate);
	state->holds = in->version == 3 ? next_short(in, 1) : 0;
	if (has_before)
		next_rate(in, &state->before);
	if (paused > 1 || state->holds > UINT32_MAX)
		return UNSOUND;
	return IS_SET_UP | (paused ? IS_PAUSED : 0U) | (has_before ? TWO_RATES : 0U);
}

uint32_t sched__old_clock(const struct section *section, const uint8_t **at,
			  struct clock_state *state)
{
	struct input in = input_of(section, *at);
	uint64_t rates = in.version == 2 ? 2 : next(&in, 1);

	if (!rates || rates > 2)
		return finish(&in, at, rates ? UNSOUND : 0);
	state->parent = next_ref(&in);
	return finish(&in, at, next_pace(&in, rates == 2, state));
}

uint32_t sched__old_owner(const struct section *section, const uint8_t **at,
			  struct owner_state *state)
{
	struct input in = input_of(section, *at);

	state->pauses = in.version == 2 ? next(&in, 4) : next_short(&in, 1);
	return finish(&in, at, state->pauses > UINT32_MAX ? UNSOUND : 0);
}

/* A node's flags. */
enum { OLD_FLAGS = 31, OLD_PENDING = 32, OLD_FROZEN = 64, OLD_SET_ASIDE = 128 };

/* When a repeater was last due followed from its policy then. */
static uint64_t gap_of(const struct context *context, const struct node_state *s)
{
	uint64_t policy = context->policy - 1, behind = s->span / s->period;
	uint64_t kept = policy == SCHED_LATE_CATCH_UP ? context->cap - 1 : 0;

	if (policy == SCHED_LATE_RESTART)
		return s->period + s->span;
	return s->period + (behind > kept ? behind - kept : 0) * s->period;
}

/*
 * Every node had a policy and a cap of its own, and a count of ticks did not stop with its clock.
 * The context has the policy as it was saved, and the state its seq in place of its age.
 */
static uint32_t bring_up_to_date(struct context *context, struct node_state *s)
{
	uint64_t flags = s->flags, seq = s->age;
	bool has_period = (flags & (REPEATS | BY_TICKS)) == REPEATS;
	uint32_t pieces = WAITING | IN_A_ROW | (has_period ? HAS_PERIOD : 0U) |
			  (flags & OLD_FROZEN ? FROZEN : 0U) |
			  (flags & OLD_SET_ASIDE ? SET_ASIDE : 0U);

	if (context->policy++ > SCHED_LATE_RESTART || !context->cap ||
	    (!has_period && (s->period || s->runs)))
		return UNSOUND;
	if (!(flags & OLD_PENDING))
		return flags | s->depth | s->end | s->span | seq ? UNSOUND : NEW_SETTINGS;
	if ((flags & OLD_FROZEN) && (int64_t)s->end < 0)
		return UNSOUND;
	s->flags = (flags & OLD_FLAGS) | (flags & HAS_RUN ? SPAN_IS_LATE : 0);
	s->age = seq < context->count ? context->count - seq : 0;
	if (!(flags & HAS_RUN) || !s->period)
		return pieces | NEW_SETTINGS;
	s->gap = gap_of(context, s);
	return pieces | NEW_SETTINGS | HAS_GAP;
}

/* As in a node's own record, and an object's of version 2. */
static void next_node_fields(struct input *in, struct context *context, struct node_state *s)
{
	s->flags = next(in, 1);
	context->policy = next(in, 1);
	s->depth = next(in, 1);
	context->cap = next(in, 4);
	s->runs = next(in, 4);
	s->end = next(in, 8);
	s->span = next(in, 8);
	s->period = next(in, 8);
	s->age = next(in, 8);
	context->priority = in->version > 1 ? next(in, 1) : 0;
	s->depth |= in->version > 1 ? next(in, 1) << 8 : 0;
}

static uint32_t next_object_node(struct input *in, struct context *context, struct node_state *s)
{
	context->on = next_ref(in);
	context->owner = next_ref(in);
	next_node_fields(in, context, s);
	context->count = next(in, 8);
	if (!s->flags && (context->on.type || context->on.number || context->count))
		return UNSOUND;
	return bring_up_to_date(context, s) | NEW_OWNER |
	       (s->flags || s->age ? NEW_QUEUE | NEW_COUNT : 0U);
}

static uint32_t next_array_node(struct input *in, struct context *context, struct node_state *s)
{
	enum {
		OTHER_OWNER = 1,
		OWN_SETTINGS = 2,
		WAIT = 4,
		QUEUE = 8,
		COUNTER = 16,
		DEPTH = 32,
		FAR = 64
	};
	uint64_t has = next(in, 1);

	context->owner = has & OTHER_OWNER ? next_ref(in) : context->owner;
	context->policy = has & OWN_SETTINGS ? next(in, 1) : SCHED_LATE_SKIP;
	context->priority = has & OWN_SETTINGS ? next(in, 1) : 0;
	context->cap = has & OWN_SETTINGS ? next(in, 4) : SCHED_CATCH_UP_CAP;
	if (has & WAIT) {
		context->on = has & QUEUE ? next_ref(in) : context->on;
		context->count = has & COUNTER ? next_short(in, 4) : context->count;
		s->depth = has & DEPTH ? next(in, 2) : 0;
		s->flags = next(in, 1);
		s->end = next_short(in, 5);
		s->span = next_short(in, 5);
		s->age = context->count - next_short(in, 3);
	}
	if ((s->flags & (REPEATS | BY_TICKS)) == REPEATS) {
		s->period = next_short(in, 5);
		s->runs = next(in, 4);
	}
	if (has & WAIT ? !s->flags || has / 2 >= FAR : has > WAIT)
		return UNSOUND;
	return bring_up_to_date(context, s) | (has & OTHER_OWNER ? NEW_OWNER : 0U) |
	       (has & QUEUE ? NEW_QUEUE : 0U) | (has & COUNTER ? NEW_COUNT : 0U) |
	       (has & FAR ? FAR_END : 0U);
}

uint32_t sched__old_node(const struct section *section, const uint8_t **at, struct context *context,
			 struct node_state *state)
{
	struct input in = input_of(section, *at);

	return finish(&in, at,
		      in.version == 2 ? next_object_node(&in, context, state)
				      : next_array_node(&in, context, state));
}

/* The two roots had one budget and one count of armings. */
static bool next_saved_pass(struct input *in, unsigned phase, struct time_state *t)
{
	uint64_t chain_limit = next(in, 2), broken = next(in, 1), spent = next(in, 4);
	uint64_t front = next(in, 8), real_front = next(in, 8);

	if ((phase == SCHED_FIXED && chain_limit != t->chain_limit) || broken > 2 ||
	    (broken ? t->state : spent | front | real_front))
		return false;
	t->chain_limit = chain_limit;
	if (!broken)
		return true;
	t->state = BROKEN;
	t->phase = phase;
	t->due = (uint64_t)NOT_TIMED;
	t->game.spent = t->real.spent = spent;
	t->game.overrun = t->real.overrun = broken == 2;
	t->game.front = front;
	t->real.front = real_front;
	return true;
}

static bool next_loop(struct input *in, int version, struct time_state *t)
{
	t->real_time = t->real.pass[SCHED_UPDATE] = t->real.since[SCHED_UPDATE] = next(in, 8);
	t->time = t->pass_time = next(in, 8);
	t->stepped = t->game.pass[SCHED_FIXED] = t->game.since[SCHED_FIXED] = next(in, 8);
	t->input = next(in, 8);
	t->lost = next(in, 8);
	t->step = next(in, 8);
	t->cap = next(in, 8);
	t->paused = next(in, 1);
	next_rate(in, &t->rate);
	for (unsigned phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++)
		t->game.count[phase] = t->real.count[phase] = next(in, 8);
	t->limit = next(in, 8);
	t->budget = next(in, 8);
	t->enabled = next(in, 1);
	if (version > 1) {
		if (!next_saved_pass(in, SCHED_UPDATE, t) || !next_saved_pass(in, SCHED_FIXED, t))
			return false;
		t->pass_time = next(in, 8);
		t->stepping = next(in, 1);
	}
	t->holds = version > 2 ? next(in, 4) : 0;
	t->game.pass[SCHED_UPDATE] = t->game.since[SCHED_UPDATE] = t->pass_time;
	return true;
}

bool sched__old_time(int letter, int version, const uint8_t *at, struct time_state *time)
{
	struct input in = { at, at + SCHED_RECORD_MAX, false, 2 };

	time->chain_limit = SCHED_CHAIN_DEFAULT;
	if (letter == 'L')
		return next_loop(&in, version, time);
	time->pass_time = time->game.since[SCHED_UPDATE] = next(&in, 8);
	time->time = next(&in, 8);
	time->game.count[SCHED_UPDATE] = next(&in, 8);
	time->budget = next(&in, 8);
	return version == 1 || next_saved_pass(&in, SCHED_UPDATE, time);
}

/* Its end is a time on its queue, and its seq is its own. */
static bool next_single_node(struct input *in, struct single *single)
{
	enum { DEEPEST_IN_VERSION_1 = 100 };
	struct node_state *state = &single->node;

	next_node_fields(in, &single->context, state);
	if (!is_sound_seq(state->age) ||
	    (in->version == 1 &&
	     (state->depth > DEEPEST_IN_VERSION_1 || (state->flags & OLD_SET_ASIDE))))
		return false;
	single->context.count = state->age + 1;
	single->pieces = bring_up_to_date(&single->context, state);
	if ((single->pieces & WAITING) && ends_at_a_time(single->pieces, state))
		single->pieces |= FAR_END;
	return single->pieces != UNSOUND && is_possible_node(single->pieces, state);
}

int sched__read_single(int letter, const void *buf, size_t size, struct single *single)
{
	struct kind kind = letter == 'N'   ? (struct kind){ 'N', { 53, 55 } }
			   : letter == 'O' ? (struct kind){ 'O', { 14 } }
					   : (struct kind){ 'C', { 67, 0, 71 } };
	struct input in = { 0 };
	int version = sched__record_open(kind, buf, size, &in.at);

	if (version < 0)
		return version;
	in.end = (const uint8_t *)buf + record_size(buf);
	in.version = letter == 'N' ? version : 1;
	*single = (struct single){ 0 };
	if (letter == 'N')
		return next_single_node(&in, single) ? 0 : -EDOM;
	if (letter == 'O') {
		single->owner.pauses = next(&in, 4);
		return 0;
	}
	single->pieces = next_pace(&in, true, &single->clock);
	single->clock.holds = version == 3 ? next(&in, 4) : 0;
	return single->pieces != UNSOUND && is_possible_clock(single->pieces, &single->clock)
		       ? 0
		       : -EDOM;
}
