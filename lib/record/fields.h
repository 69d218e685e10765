/*
 * The fields of a record, in one table for each kind of entry.  Writing, reading, sizes and digests
 * all follow from these tables.  gamesched-records(5) describes the bytes.
 *
 * A row gives a field, its bytes in a narrow entry and in a wide one, and the pieces that make it
 * present.  An entry starts with its pieces, and is wide if any field needs that.
 */
#ifndef SCHED_FIELDS_H
#define SCHED_FIELDS_H

#include "loop/loop.h"
#include "record/codec.h"

#include <gamesched/object.h>

/* What a part hangs on, or belongs to. */
enum ref_type {
	REF_NONE,
	REF_GAME, /* or a world's standalone queue */
	REF_REAL,
	REF_PART,
	REF_OUTSIDE, /* a clock or an owner, whose number is a directory's */
	REF_QUEUE,   /* a standalone queue; the same */
};

/* With this, one ref serves every object whose nodes hang on its own clock. */
enum { SAME_OBJECT };

struct ref {
	uint64_t type, group, number, index;
	uint64_t object; /* SAME_OBJECT, or 1 more than a place in the group */
};

/* The pieces of any entry.  They take one byte, or two with MORE. */
enum { MORE = 0x80, WIDE = 0x100 };

/* Those of a node.  Most have none but the first three. */
enum {
	WAITING = 1,
	HAS_PAST = 2, /* it is idle, and its end is when it was last due */
	HAS_PERIOD = 4,
	PLAIN_PIECES = WAITING | HAS_PAST | HAS_PERIOD,
	FROZEN = 8, /* it is paused, and its end is what is left */
	NEW_QUEUE = 0x10,
	NEW_OWNER = 0x20,
	NEW_CALLBACK = 0x40,
	NEW_SETTINGS = 0x200,
	NEW_COUNT = 0x400,
	HAS_GAP = 0x800,
	IN_A_ROW = 0x1000,
	SET_ASIDE = 0x2000,
	FAR_END = 0x4000, /* its end is a time, since the time left would not fit */
	NODE_PIECES = 0x7fff,
};

/* The low byte of link.flags is part of the format. */
_Static_assert(IN_FIXED == 1 && BY_TICKS == 2 && REPEATS == 4 && OWN_PAUSE == 8 && HAS_RUN == 16 &&
		       WITH_CLOCK == 32 && PAUSES_OWNER == 64 && SPAN_IS_LATE == 128,
	       "see gamesched-records(5)");

/* What a node has in common with the one before it in its lane, unless its entry says otherwise. */
struct context {
	struct ref on, owner;
	uint64_t callback; /* 0 for none; in a world, 1 more than its number */
	uint64_t policy, priority, cap;
	uint64_t count; /* of the armings under its root */
};

/* The rows of a list take turns in so many lanes. */
enum { LANES = 8 };

struct node_state {
	uint64_t flags;
	uint64_t end; /* the time or ticks left; on a clock of the record, the time of its end */
	uint64_t span;
	uint64_t age; /* in armings, from 1 */
	uint64_t period, runs;
	uint64_t gap; /* since it was last due, if not one period; or else, since it was paused */
	uint64_t depth, runs_behind;
};

/* Those of a clock, and of an owner. */
enum { IS_SET_UP = 1, ON_A_THING = 2, IS_PAUSED = 4, HAS_HOLDS = 8, TWO_RATES = 16 };
enum { CLOCK_PIECES = 31 | MORE | WIDE, OWNER_PIECES = IS_PAUSED | MORE | WIDE };

/* An anchor is stored by its age, so a clock loads with its time, whatever its parent reads. */
struct saved_rate {
	uint64_t age, time, fraction, num, den;
};

struct clock_state {
	struct ref parent;
	struct saved_rate rate, before; /* the first has the scale, even if the clock is stopped */
	uint64_t holds;
};

struct owner_state {
	uint64_t pauses;
};

/* The parts of a loop's or a queue's time.  A record's kind decides which it has. */
enum { ALWAYS = 0, OF_LOOP = 2, OF_REAL = 4, OF_SETTINGS = 8, OF_LOOP_SETTINGS = 16 };

struct saved_root {
	uint64_t count[2], since[2], pass[2]; /* by phase */
	uint64_t front, spent, overrun;	      /* of the pass under way */
};

struct time_state {
	uint64_t time, pass_time, real_time, stepped, input, later_input, lost;
	struct saved_root game, real;
	struct saved_rate rate;
	uint64_t paused, holds;
	uint64_t state, taking, due, depth, phase, in_real_time; /* of the pass under way */
	uint64_t leftovers, stepping, last_phase, taken_phase;
	uint64_t budget, chain_limit, limit, step, cap, enabled;
};

/* clang-format off */
#define REF_FIELDS(F, ref, any, thing)                                                             \
	F(ref.type,      1, 1, any)                                                                \
	F(ref.group,     1, 4, thing)                                                              \
	F(ref.object,    3, 4, thing)                                                              \
	F(ref.number,    2, 8, thing)                                                              \
	F(ref.index,     1, 4, thing)

#define CONTEXT_FIELDS(F)                                                                          \
	REF_FIELDS(F, on, NEW_QUEUE, NEW_QUEUE)                                                    \
	REF_FIELDS(F, owner, NEW_OWNER, NEW_OWNER)                                                 \
	F(callback,      2, 5, NEW_CALLBACK)                                                       \
	F(policy,        1, 1, NEW_SETTINGS)                                                       \
	F(priority,      1, 1, NEW_SETTINGS)                                                       \
	F(cap,           2, 4, NEW_SETTINGS)                                                       \
	F(count,         4, 7, NEW_COUNT)

#define NODE_FIELDS(F)                                                                             \
	F(flags,         1, 1, WAITING | HAS_PAST)                                                 \
	F(end,           6, 8, WAITING | HAS_PAST)                                                 \
	F(span,          5, 8, WAITING | HAS_PAST)                                                 \
	F(age,           3, 7, WAITING)                                                            \
	F(period,        5, 8, HAS_PERIOD)                                                         \
	F(runs,          2, 4, HAS_PERIOD)                                                         \
	F(gap,           5, 8, HAS_GAP)                                                            \
	F(depth,         2, 2, IN_A_ROW)                                                           \
	F(runs_behind,   2, 2, IN_A_ROW)

#define RATE_FIELDS(F, rate, piece)                                                                \
	F(rate.age,      6, 8, piece)                                                              \
	F(rate.time,     6, 8, piece)                                                              \
	F(rate.fraction, 4, 4, piece)                                                              \
	F(rate.num,      2, 4, piece)                                                              \
	F(rate.den,      2, 4, piece)

#define CLOCK_FIELDS(F)                                                                            \
	REF_FIELDS(F, parent, IS_SET_UP, ON_A_THING)                                               \
	RATE_FIELDS(F, rate, IS_SET_UP)                                                            \
	F(holds,         1, 4, HAS_HOLDS)                                                          \
	RATE_FIELDS(F, before, TWO_RATES)

#define OWNER_FIELDS(F)                                                                            \
	F(pauses,        1, 4, IS_PAUSED)

/* These are always wide. */
#define TIME_FIELDS(F)                                                                             \
	F(time,          8, 8, ALWAYS)                                                             \
	F(pass_time,     8, 8, ALWAYS)                                                             \
	F(game.count[0], 7, 7, ALWAYS)                                                             \
	F(game.since[0], 8, 8, ALWAYS)                                                             \
	F(state,         1, 1, ALWAYS)                                                             \
	F(taking,        1, 1, ALWAYS)                                                             \
	F(leftovers,     1, 1, ALWAYS)                                                             \
	F(due,           8, 8, ALWAYS)                                                             \
	F(depth,         2, 2, ALWAYS)                                                             \
	F(game.front,    8, 8, ALWAYS)                                                             \
	F(game.spent,    4, 4, ALWAYS)                                                             \
	F(game.overrun,  1, 1, ALWAYS)                                                             \
	F(game.count[1], 7, 7, OF_LOOP)                                                            \
	F(game.since[1], 8, 8, OF_LOOP)                                                            \
	F(game.pass[0],  8, 8, OF_LOOP)                                                            \
	F(game.pass[1],  8, 8, OF_LOOP)                                                            \
	F(stepped,       8, 8, OF_LOOP)                                                            \
	F(input,         8, 8, OF_LOOP)                                                            \
	F(later_input,   8, 8, OF_LOOP)                                                            \
	F(lost,          8, 8, OF_LOOP)                                                            \
	RATE_FIELDS(F, rate, OF_LOOP)                                                              \
	F(paused,        1, 1, OF_LOOP)                                                            \
	F(holds,         4, 4, OF_LOOP)                                                            \
	F(phase,         1, 1, OF_LOOP)                                                            \
	F(in_real_time,  1, 1, OF_LOOP)                                                            \
	F(stepping,      1, 1, OF_LOOP)                                                            \
	F(last_phase,    1, 1, OF_LOOP)                                                            \
	F(taken_phase,   1, 1, OF_LOOP)                                                            \
	F(real_time,     8, 8, OF_REAL)                                                            \
	F(real.count[0], 7, 7, OF_REAL)                                                            \
	F(real.count[1], 7, 7, OF_REAL)                                                            \
	F(real.since[0], 8, 8, OF_REAL)                                                            \
	F(real.pass[0],  8, 8, OF_REAL)                                                            \
	F(real.front,    8, 8, OF_REAL)                                                            \
	F(real.spent,    4, 4, OF_REAL)                                                            \
	F(real.overrun,  1, 1, OF_REAL)                                                            \
	F(budget,        8, 8, OF_SETTINGS)                                                        \
	F(chain_limit,   2, 2, OF_SETTINGS)                                                        \
	F(limit,         8, 8, OF_LOOP_SETTINGS)                                                   \
	F(step,          8, 8, OF_LOOP_SETTINGS)                                                   \
	F(cap,           8, 8, OF_LOOP_SETTINGS)                                                   \
	F(enabled,       1, 1, OF_LOOP_SETTINGS)

#define IS_PRESENT(piece) (!(piece) || (pieces & (piece)))
#define FIELD_BYTES(narrow, wide) ((narrow) + !!(pieces & WIDE) * (unsigned)((wide) - (narrow)))
#define PUT_FIELD(name, narrow, wide, piece)                                                       \
	if (IS_PRESENT(piece))                                                                     \
		put(at, fields->name, FIELD_BYTES(narrow, wide));
#define TAKE_FIELD(name, narrow, wide, piece)                                                      \
	if (IS_PRESENT(piece))                                                                     \
		fields->name = take_padded(at, FIELD_BYTES(narrow, wide));
#define PLUS_SIZE(name, narrow, wide, piece) + IS_PRESENT(piece) * FIELD_BYTES(narrow, wide)
#define OR_EXCESS(name, narrow, wide, piece)                                                       \
	| (IS_PRESENT(piece) ? fields->name >> (8 * (narrow) - 1) >> 1 : 0)
#define WEIGH_FIELD(name, narrow, wide, piece)                                                     \
	factor = factor * UINT64_C(0x6a09e667f3bcc909) + 2;                                        \
	weight += IS_PRESENT(piece) * fields->name * factor;

/* Defines the functions of a table.  Given their pieces as a constant, they have no branch. */
#define DEFINE_TABLE(type, FIELDS)                                                                 \
	static HOT_INLINE void put_##type(uint8_t **at, unsigned pieces,                           \
					  const struct type *fields)                               \
	{                                                                                          \
		FIELDS(PUT_FIELD)                                                                  \
	}                                                                                          \
	static HOT_INLINE void take_##type(const uint8_t **at, unsigned pieces,                    \
					   struct type *fields)                                    \
	{                                                                                          \
		FIELDS(TAKE_FIELD)                                                                 \
	}                                                                                          \
	static HOT_INLINE unsigned size_of_##type(unsigned pieces)                                 \
	{                                                                                          \
		return 0U FIELDS(PLUS_SIZE);                                                       \
	}
#define DEFINE_IS_WIDE(type, FIELDS)                                                               \
	static HOT_INLINE bool is_wide_##type(unsigned pieces, const struct type *fields)          \
	{                                                                                          \
		return 0 FIELDS(OR_EXCESS);                                                        \
	}
/* A weight gives each field an odd factor of its own, so that a change to any one field shows. */
#define DEFINE_WEIGHT(type, FIELDS, first_factor)                                                  \
	static HOT_INLINE uint64_t weigh_##type(unsigned pieces, const struct type *fields)        \
	{                                                                                          \
		uint64_t weight = 0, factor = (first_factor);                                      \
		FIELDS(WEIGH_FIELD)                                                                \
		return weight;                                                                     \
	}

DEFINE_TABLE(context, CONTEXT_FIELDS)
DEFINE_TABLE(node_state, NODE_FIELDS)
DEFINE_TABLE(clock_state, CLOCK_FIELDS)
DEFINE_TABLE(owner_state, OWNER_FIELDS)
DEFINE_TABLE(time_state, TIME_FIELDS)
DEFINE_IS_WIDE(context, CONTEXT_FIELDS)
DEFINE_IS_WIDE(node_state, NODE_FIELDS)
DEFINE_IS_WIDE(clock_state, CLOCK_FIELDS)
DEFINE_IS_WIDE(owner_state, OWNER_FIELDS)
DEFINE_WEIGHT(context, CONTEXT_FIELDS, UINT64_C(0xbb67ae8584caa73b))
DEFINE_WEIGHT(node_state, NODE_FIELDS, UINT64_C(0x3c6ef372fe94f82b))
DEFINE_WEIGHT(clock_state, CLOCK_FIELDS, UINT64_C(0xa54ff53a5f1d36f1))
DEFINE_WEIGHT(time_state, TIME_FIELDS, UINT64_C(0x9b05688c2b3e6c1f))
/* clang-format on */

/* In place of the pieces of an entry that is cut short, or cannot be. */
#define UNSOUND UINT32_MAX

/* The entries of one group: see body.h. */
struct section {
	int version;
	uint32_t number;
	size_t objects, elements[SCHED_KIND_CLOCK + 1]; /* of one object, by kind */
	const uint8_t *table, *table_end, *end;
	const uint8_t *offsets; /* of each clock's entry, from the first */
	const uint8_t *clocks;
};

static HOT_INLINE unsigned size_of_pieces(unsigned pieces)
{
	return pieces > UINT8_MAX ? 2 : 1;
}

static HOT_INLINE void put_pieces(uint8_t **at, unsigned pieces)
{
	put(at, pieces > UINT8_MAX ? pieces | MORE : pieces, (int)size_of_pieces(pieces));
}

static HOT_INLINE unsigned take_pieces(const uint8_t **at)
{
	return (unsigned)take_padded(at, **at & MORE ? 2 : 1);
}

/* Whether a pending node's end is a moment, and not what is left of a pause or a count of ticks. */
static HOT_INLINE bool ends_at_a_time(unsigned pieces, const struct node_state *state)
{
	return !(pieces & FROZEN) && !(state->flags & BY_TICKS);
}

/* Whether a node could have had it. */
static HOT_INLINE bool is_possible_node(unsigned pieces, const struct node_state *s)
{
	bool has_period = (s->flags & (REPEATS | BY_TICKS)) == REPEATS;
	int64_t end = (int64_t)s->end, span = (int64_t)s->span;

	if (!(pieces & (WAITING | HAS_PAST)))
		return !(pieces & (HAS_PERIOD | FROZEN | HAS_GAP | IN_A_ROW | SET_ASIDE | FAR_END));
	if (has_period != !!(pieces & HAS_PERIOD) || (has_period && (int64_t)s->period <= 0) ||
	    end == SCHED_BAD_TIME || span < 0)
		return false;
	if (pieces & HAS_PAST)
		return !(pieces & (WAITING | FROZEN | HAS_GAP | IN_A_ROW | SET_ASIDE | FAR_END)) &&
		       (s->flags & ~(unsigned)(IN_FIXED | REPEATS | SPAN_IS_LATE)) == HAS_RUN;
	if ((s->flags & (HAS_RUN | SPAN_IS_LATE)) && !(has_period && (s->flags & HAS_RUN)))
		return false;
	if ((s->flags & BY_TICKS) && (span < 1 || ((s->flags & REPEATS) && (span > 1 || end > 1)) ||
				      ((pieces & FROZEN) && end < 1)))
		return false;
	if ((pieces & (SET_ASIDE | FAR_END)) && !ends_at_a_time(pieces, s))
		return false;
	return (!(s->flags & OWN_PAUSE) || (pieces & FROZEN)) && s->depth <= SCHED_CHAIN_MAX &&
	       !(s->depth && (pieces & SET_ASIDE)) && s->runs_behind < SCHED_CATCH_UP_CAP;
}

static inline bool is_possible_rate(const struct saved_rate *rate)
{
	return (int64_t)(rate->age | rate->time) >= 0 && rate->den && rate->den <= TERM_LIMIT &&
	       rate->num <= TERM_LIMIT && rate->num <= rate->den * SCHED_SCALE_LIMIT;
}

static inline bool is_possible_clock(unsigned pieces, const struct clock_state *s)
{
	if (!(pieces & IS_SET_UP))
		return !pieces;
	return is_possible_rate(&s->rate) &&
	       (!(pieces & TWO_RATES) ||
		(is_possible_rate(&s->before) && s->before.age >= s->rate.age &&
		 s->before.time <= s->rate.time));
}

/* Between a rate and its record, under a parent that has the given time. */
static HOT_INLINE struct saved_rate saved_rate_of(const struct sched_rate_ *rate, sched_time parent)
{
	return (struct saved_rate){ (uint64_t)time_between(rate->parent_at, parent),
				    (uint64_t)rate->local_at, rate->fraction, rate->num,
				    rate->den };
}

static HOT_INLINE struct sched_rate_ rate_from(const struct saved_rate *rate, sched_time parent)
{
	return (struct sched_rate_){ .parent_at = parent - (int64_t)rate->age,
				     .local_at = (int64_t)rate->time,
				     .num = (uint32_t)rate->num,
				     .den = (uint32_t)rate->den,
				     .fraction = (uint32_t)rate->fraction };
}

/* As a record has them: anchors that are too old to count have the same age. */
static HOT_INLINE bool has_two_rates(const struct sched_pace_ *pace, sched_time parent)
{
	const struct sched_rate_ *a = &pace->rate, *b = &pace->before;

	return a->local_at != b->local_at || a->fraction != b->fraction || a->num != b->num ||
	       a->den != b->den ||
	       time_between(a->parent_at, parent) != time_between(b->parent_at, parent);
}

/* Field by field, since the padding would carry bytes of the stack into a snapshot. */
static HOT_INLINE void set_pace(struct sched_pace_ *pace, unsigned pieces,
				const struct clock_state *state, sched_time parent)
{
	pace->rate = rate_from(&state->rate, parent);
	pace->num = pace->rate.num;
	pace->den = pace->rate.den;
	pace->holds = (uint32_t)state->holds;
	pace->paused = pieces & IS_PAUSED;
	if (is_stopped(pace)) {
		pace->rate.num = 0;
		pace->rate.den = 1;
	}
	pace->before = pieces & TWO_RATES ? rate_from(&state->before, parent) : pace->rate;
}

#endif
