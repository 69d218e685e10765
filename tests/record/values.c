/* Each limit on a field of version 1, from both sides.  Offsets are from gamesched-records(5). */
#include "records.h"

struct field {
	size_t offset, size;
};

/* clang-format off */
static const struct field
	flags = { 6, 1 }, policy = { 7, 1 }, depth = { 8, 1 }, cap = { 9, 4 }, runs = { 13, 4 },
	end = { 17, 8 }, span = { 25, 8 }, period = { 33, 8 }, node_seq = { 41, 8 },
	pauses = { 6, 4 },
	tick = { 6, 8 }, seen = { 14, 8 }, queue_seq = { 22, 8 }, queue_budget = { 30, 8 },
	real = { 6, 8 }, game = { 14, 8 }, stepped = { 22, 8 }, input = { 30, 8 }, lost = { 38, 8 },
	step = { 46, 8 }, frame_cap = { 54, 8 }, update_seq = { 91, 8 }, fixed_seq = { 99, 8 },
	limit = { 107, 8 }, budget = { 115, 8 }, enabled = { 123, 1 };
/* clang-format on */

enum { FIXED = 1, TICKS = 2, REPEATS = 4, OWN_PAUSE = 8, HAS_RUN = 16, PENDING = 32, FROZEN = 64 };
enum { CLOCK_RATE = 7, CLOCK_BEFORE = 35, LOOP_RATE = 63 };
enum { AGE = 0, LOCAL = 8, FRACTION = 16, NUM = 20, DEN = 24 };

static struct record with(struct record record, struct field field, int64_t value)
{
	return record_with(record, field.offset, field.size, value);
}

#define boundary(record, field, good, bad)                                                         \
	YES(record_is_possible(with(record, field, good)) &&                                       \
	    !record_is_possible(with(record, field, bad)))

TEST(any_node)
{
	struct record once = record_sample('N');

	boundary(once, policy, 2, 3);
	boundary(once, depth, 100, 101);
	boundary(once, cap, 1, 0);
	boundary(once, span, 0, -1);
	boundary(once, end, -INT64_MAX, INT64_MIN);
	boundary(once, node_seq, (INT64_C(1) << 55) - 2, INT64_C(1) << 55);
	boundary(once, flags, PENDING, PENDING | 128);
	boundary(once, flags, PENDING | FROZEN | OWN_PAUSE, PENDING | OWN_PAUSE);
	boundary(with(once, flags, PENDING | FROZEN | OWN_PAUSE), end, 0, -1);
	YES(record_is_possible(with(with(once, end, SCHED_NEVER), cap, UINT32_MAX)));
}

TEST(only_a_periodic_node_has_a_period_a_count_or_a_past)
{
	struct record once = record_sample('N');
	struct record periodic = with(with(once, period, 1), flags, PENDING | REPEATS);

	boundary(once, period, 0, 1);
	boundary(once, period, 0, -1);
	boundary(once, runs, 0, 1);
	boundary(once, flags, PENDING, PENDING | HAS_RUN);
	boundary(periodic, period, 1, 0);
	boundary(periodic, period, SCHED_NEVER, -1);
	boundary(periodic, flags, PENDING | REPEATS | HAS_RUN, PENDING | REPEATS | TICKS);
	YES(record_is_possible(with(periodic, runs, UINT32_MAX)));
}

TEST(nodes_that_count_ticks)
{
	struct record counting = with(record_sample('N'), flags, PENDING | TICKS);
	struct record each = with(with(counting, span, 1), end, 1);

	each = with(each, flags, PENDING | TICKS | REPEATS);
	boundary(counting, span, 1, 0);
	boundary(counting, end, -INT64_MAX, INT64_MIN);
	boundary(counting, end, INT64_MAX, INT64_MIN);
	boundary(with(counting, flags, PENDING | TICKS | FROZEN | OWN_PAUSE), end, 1, 0);
	boundary(each, span, 1, 2);
	boundary(each, end, 1, 2);
	boundary(each, end, 0, INT64_MAX);
	boundary(each, period, 0, 1);
}

TEST(an_idle_node_holds_only_its_policy_and_cap)
{
	struct record idle = with(with(with(record_sample('N'), flags, 0), end, 0), span, 0);

	boundary(idle, flags, 0, FIXED);
	boundary(idle, flags, 0, FROZEN);
	boundary(idle, depth, 0, 1);
	boundary(idle, end, 0, 1);
	boundary(idle, span, 0, 1);
	boundary(idle, node_seq, 0, 1);
	boundary(idle, policy, 2, 3);
}

TEST(owners_and_queues)
{
	struct record queue = record_sample('Q');

	YES(record_is_possible(with(record_sample('O'), pauses, UINT32_MAX)));
	boundary(queue, tick, -INT64_MAX, INT64_MIN);
	boundary(queue, seen, 10, 9);
	boundary(queue, queue_seq, (INT64_C(1) << 55) - 1, INT64_C(1) << 55);
	YES(record_is_possible(with(queue, queue_budget, UINT32_MAX)));
}

static void try_scale(struct record record, size_t rate)
{
	struct field num = { rate + NUM, 4 }, den = { rate + DEN, 4 };

	boundary(with(record, num, 0), den, 1, 0);
	boundary(record, den, INT32_MAX, INT32_MAX + INT64_C(1));
	boundary(with(record, den, INT32_MAX), num, INT32_MAX, INT32_MAX + INT64_C(1));
	boundary(with(record, den, 3), num, 3000, 3001);
	YES(record_is_possible(with(record, (struct field){ rate + FRACTION, 4 }, UINT32_MAX)));
}

TEST(clocks)
{
	struct record clock = record_sample('C'); /* rescaled at 100, which was 50 ago */
	struct field paused = { CLOCK_RATE - 1, 1 };
	struct field age = { CLOCK_RATE + AGE, 8 }, old_age = { CLOCK_BEFORE + AGE, 8 };
	struct field local = { CLOCK_RATE + LOCAL, 8 }, old_local = { CLOCK_BEFORE + LOCAL, 8 };

	boundary(clock, paused, 1, 2);
	boundary(clock, age, 0, -1);
	boundary(clock, local, 0, -1);
	boundary(clock, local, SCHED_NEVER, INT64_MIN);
	boundary(clock, old_age, 50, 49);
	boundary(with(clock, age, 0), old_age, 0, -1);
	boundary(clock, old_age, INT64_MAX, INT64_MIN);
	boundary(clock, old_local, 100, 101);
	boundary(clock, old_local, 0, -1);
	try_scale(clock, CLOCK_RATE);
	try_scale(clock, CLOCK_BEFORE);
}

TEST(loops)
{
	struct record loop = record_sample('L'); /* at 150, before the first step */
	struct record start = with(loop, game, 0);

	boundary(loop, real, 0, -1);
	boundary(loop, game, 150, 151);
	boundary(loop, stepped, 0, -1);
	boundary(loop, stepped, 150, 151);
	boundary(loop, input, 0, -1);
	boundary(loop, lost, 0, -1);
	boundary(loop, step, SCHED_MS / 10, SCHED_MS / 10 - 1);
	boundary(loop, frame_cap, 1, 0);
	boundary(loop, update_seq, (INT64_C(1) << 55) - 1, INT64_C(1) << 55);
	boundary(loop, fixed_seq, (INT64_C(1) << 55) - 1, INT64_C(1) << 55);
	boundary(loop, enabled, 0, 2);
	YES(record_is_possible(with(with(loop, limit, 7), budget, 9)));
	boundary(start, ((struct field){ LOOP_RATE - 1, 1 }), 1, 2);
	boundary(start, ((struct field){ LOOP_RATE + AGE, 8 }), 0, -1);
	try_scale(start, LOOP_RATE);
}
