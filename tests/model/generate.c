/* Random programs.  Each has a temper of its own, so that rare mixtures come up often. */
#include "program.h"

struct temper {
	struct dice *dice;
	struct program *program;
	bool crowded;
	int64_t unit;	 /* most times are small multiples of it, which makes ties */
	unsigned spread; /* how many such multiples */
	unsigned wild;	 /* extreme values in 256 */
	unsigned focus;	 /* steps in 16 that go to the home queue */
	int patience;	 /* delays in 4 that are seconds longer, as timeouts are */
	int home;
	unsigned total;
	uint8_t urn[4096]; /* each op as many times as it weighs */
};

uint64_t roll(struct dice *dice, uint64_t sides)
{
	uint64_t value = 0;

	if (dice->size) {
		for (uint64_t rest = sides - 1; rest && dice->size; rest >>= 8, dice->size--)
			value = value << 8 | *dice->bytes++;
		return value % sides;
	}
	value = dice->seed += UINT64_C(0x9e3779b97f4a7c15);
	value = (value ^ value >> 32) * UINT64_C(0xd6e8feb86659fd93);
	value = (value ^ value >> 32) * UINT64_C(0xd6e8feb86659fd93);
	return (uint64_t)((wide)(value >> 1) * sides >> 63);
}

static int below(struct temper *t, int64_t sides)
{
	return (int)roll(t->dice, (uint64_t)sides);
}

#define ONE_OF(t, array) ((array)[below(t, sizeof(array) / sizeof((array)[0]))])

static int64_t extreme(struct temper *t)
{
	static const int64_t edges[] = { NEVER, NEVER - 1, BAD, -NEVER,	   -1,	      0,
					 1,	NEVER / 2, 100, INT32_MAX, UINT32_MAX };
	int64_t size;

	if (below(t, 2))
		return ONE_OF(t, edges);
	size = (int64_t)roll(t->dice, UINT64_C(1) << below(t, 64));
	return below(t, 8) ? size : -size;
}

static int64_t operand(struct temper *t, enum operand kind)
{
	static const int64_t terms[] = { 1, 1, 1, 1, 2, 2, 3, 3, 4, 7, 10, 0, 0, 1000 };

	if (kind == NONE)
		return 0;
	if (t->wild && below(t, 256) < (int)t->wild)
		return extreme(t);
	if (kind != TIME)
		return kind == COUNT ? below(t, 6) : ONE_OF(t, terms);
	switch (below(t, 16)) {
	case 0:
		return 0;
	case 1:
		return below(t, 4) * t->unit + below(t, 3) - 1;
	case 2:
		return (int64_t)roll(t->dice, (uint64_t)t->unit * t->spread);
	case 3: /* far enough off for a queue to put off sorting it */
		return (2 + below(t, 2)) * SCHED_SECOND + (below(t, 4) - 1) * t->unit;
	default:
		return below(t, t->spread) * t->unit;
	}
}

static void fill_urn(struct temper *t)
{
	int dropped = below(t, 4);

	for (int i = 0; i < op_count; i++) {
		unsigned weight = ops[i].weight;

		if (below(t, 6) < dropped && weight < 30)
			weight = 0;
		else if (!below(t, 8) && weight < 30)
			weight *= 4;
		while (weight-- && t->total < sizeof(t->urn))
			t->urn[t->total++] = (uint8_t)i;
	}
}

static int pick_op(struct temper *t)
{
	for (;;) {
		int op = t->urn[below(t, t->total)];

		if (!t->crowded || ops[op].trait == PLAIN ||
		    !below(t, ops[op].trait == RUNS ? 60 : 200))
			return op;
	}
}

static struct step *add(struct temper *t, enum place place, int op)
{
	struct program *p = t->program;
	struct step *step = &p->step[p->length++];
	bool called = place != TOP;

	step->place = place;
	step->op = op;
	step->node = called && below(t, 2) ? SELF : below(t, p->nodes);
	step->queue = below(t, 16) < (int)t->focus ? t->home : below(t, ALONE + 2 * p->clocks);
	if (called && below(t, 2))
		step->queue = SELF;
	step->other = below(t, place == HABIT ? INT64_C(240) * p->nodes : 240);
	step->x = operand(t, ops[op].operands);
	step->y = operand(t, ops[op].operands);
	if (ops[op].trait == PLAIN && ops[op].operands == TIME && step->x != BAD && t->patience &&
	    below(t, 4) < t->patience)
		step->x = clamp(step->x + (wide)2 * SCHED_SECOND);
	if (t->crowded && ops[op].trait == RUNS && step->x > 0)
		step->x /= 4;
	return step;
}

/* Habits that re-arm with no delay, or into the past, make the chains that must be cut. */
static void add_habit(struct temper *t)
{
	static const char *const favourites[] = { "after", "after", "at", "schedule", "remaining" };
	struct step *step =
		add(t, HABIT, below(t, 3) ? op_named(ONE_OF(t, favourites)) : pick_op(t));

	if (!t->crowded && !below(t, 3))
		step->x = 0;
}

/* A chain in the past is cut early in its pass, so other callbacks find its node set aside. */
static void add_cut(struct temper *t)
{
	struct step *habit = add(t, HABIT, op_named("at")), *step;
	int queue = habit->queue == SELF ? t->home : habit->queue;
	int host = habit->other % t->program->nodes;

	habit->node = habit->queue = SELF;
	habit->x = habit->x > t->unit ? 0 : habit->x;
	for (int i = 0; i < 3; i++) {
		step = add(t, TOP, op_named("after"));
		step->node = i ? step->node : host;
		step->queue = queue;
		step->x = 0;
	}
	step = add(t, TOP, op_named(queue < ALONE ? "tick" : "frame"));
	step->queue = queue;
	step->other = 0; /* with fuel for a whole chain */
	for (int i = 0; i < 6; i++) {
		step = add(t, INSIDE, pick_op(t));
		step->node = i % 2 ? host : step->node;
	}
}

static void add_some(struct temper *t, int habits)
{
	int op;

	if (below(t, 64) < habits) {
		(t->crowded || below(t, 3) ? add_habit : add_cut)(t);
		return;
	}
	op = pick_op(t);
	add(t, TOP, op);
	if (ops[op].trait == RUNS)
		for (int more = below(t, t->crowded ? 60 : 6); more; more--)
			add(t, below(t, 2) ? INSIDE : LAST, pick_op(t));
}

static void choose_temper(struct temper *t)
{
	static const int64_t units[] = { 1,
					 SCHED_MS,
					 SCHED_SECOND / 240,
					 SCHED_SECOND / 120,
					 SCHED_SECOND / 60,
					 SCHED_SECOND / 60,
					 7654321,
					 SCHED_SECOND / 10,
					 SCHED_SECOND / 2,
					 SCHED_SECOND };
	static const unsigned spreads[] = { 2, 3, 5, 9, 30 },
			      wilds[] = { 0, 0, 0, 0, 1, 4, 16, 80 };
	static const int clocks[] = { 2, 3, 3, 4, 4, 5, 6, 8 };
	struct program *p = t->program;

	p->nodes = t->crowded ? 100 + below(t, (MAX_NODES - 100) >> below(t, 4))
			      : 1 + below(t, 4 << below(t, 4));
	p->clocks = below(t, 24) ? ONE_OF(t, clocks) : MAX_CLOCKS;
	p->watchful = !t->crowded && !below(t, 3);
	p->length = 0;
	t->unit = ONE_OF(t, units);
	t->spread = ONE_OF(t, spreads) << (t->crowded ? 4 * below(t, 2) : 0);
	t->wild = ONE_OF(t, wilds) / (t->crowded ? 16 : 1);
	t->focus = t->crowded ? 15 + (unsigned)below(t, 2) : (unsigned)below(t, 14);
	t->home = below(t, ALONE + 2 * (p->clocks > 4 ? 4 : p->clocks));
	t->patience = t->unit >= SCHED_SECOND / 10 ? below(t, 4) : 0;
	fill_urn(t);
}

void program_generate(struct program *program, struct dice *dice, bool crowded)
{
	struct temper t = { .dice = dice, .program = program, .crowded = crowded };
	int after = op_named("after"), habits, length;

	choose_temper(&t);
	habits = below(&t, 3) * (crowded ? 4 : 1);
	length = crowded ? 4 * program->nodes : 400;
	for (int i = 0; crowded && i < program->nodes; i++)
		add(&t, TOP, after)->node = i;
	while (program->length < length && (crowded || !dice->bytes || dice->size))
		add_some(&t, habits);
}
