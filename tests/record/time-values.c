/* Each limit on a field of a loop's or a queue's record of version 4, from both sides. */
#include "records.h"

#define ARMINGS (INT64_C(1) << 55)

struct field {
	size_t offset, size;
};

/* Offsets are from gamesched-records(5).  The first fields are those of both kinds. */
/* clang-format off */
static const struct field
	now = { 6, 8 }, pass_time = { 14, 8 }, count = { 22, 7 }, state = { 37, 1 },
	taking = { 38, 1 }, leftovers = { 39, 1 }, due = { 40, 8 }, depth = { 48, 2 },
	front = { 50, 8 }, spent = { 58, 4 }, overrun = { 62, 1 },

	queue_budget = { 63, 8 }, queue_chain = { 71, 2 },

	fixed_count = { 63, 7 }, stepped = { 94, 8 }, input = { 102, 8 }, later_input = { 110, 8 },
	lost = { 118, 8 }, age = { 126, 8 }, anchor = { 134, 8 }, fraction = { 142, 4 },
	num = { 146, 4 }, den = { 150, 4 }, paused = { 154, 1 }, holds = { 155, 4 },
	phase = { 159, 1 }, in_real_time = { 160, 1 }, stepping = { 161, 1 },
	last_phase = { 162, 1 }, taken_phase = { 163, 1 }, real = { 164, 8 },
	real_count = { 172, 7 }, real_fixed_count = { 179, 7 }, real_front = { 202, 8 },
	real_spent = { 210, 4 }, real_overrun = { 214, 1 }, budget = { 215, 8 },
	chain = { 223, 2 }, limit = { 225, 8 }, step = { 233, 8 }, cap = { 241, 8 },
	enabled = { 249, 1 };
/* clang-format on */

enum { RESTING, BROKEN, UNDER_WAY, STOPPING };
enum { NOT_TAKING, TAKING, TAKING_BROKEN };

static struct record with(struct record record, struct field field, int64_t value)
{
	return record_with(record, field.offset, field.size, value);
}

#define POSSIBLE(record, field, value)	 YES(record_is_possible(with(record, field, value)))
#define IMPOSSIBLE(record, field, value) NO(record_is_possible(with(record, field, value)))
#define BOUNDARY(record, field, good, bad)                                                         \
	(POSSIBLE(record, field, good), IMPOSSIBLE(record, field, bad))

TEST(each_kind_has_one_size)
{
	EQ(record_saved('Q').size, queue_chain.offset + queue_chain.size + 4);
	EQ(record_saved('L').size, enabled.offset + enabled.size + 4);
	for (const char *kind = SAVED_KINDS; *kind; kind++) {
		EQ(record_saved(*kind).bytes[3], 4);
		for (int version = 0; version < 4; version++)
			NO(record_is_possible(record_with(record_saved(*kind), 3, 1, version)));
	}
}

TEST(a_queue)
{
	struct record queue = record_saved('Q'); /* at 10 */

	BOUNDARY(queue, now, 10, 9);
	BOUNDARY(queue, pass_time, 10, 11);
	BOUNDARY(queue, pass_time, -INT64_MAX, INT64_MIN);
	BOUNDARY(queue, count, ARMINGS - 1, ARMINGS);
	BOUNDARY(queue, leftovers, 1, 2);
	BOUNDARY(queue, queue_chain, SCHED_CHAIN_MAX + 1, SCHED_CHAIN_MAX + 2);
	POSSIBLE(queue, queue_budget, -1);
}

TEST(a_save_refuses_a_count_that_a_load_would)
{
	static const struct sched_part parts[] = { SCHED_PART(struct record_objects, node, 1),
						   SCHED_PARTS_END };
	static struct record_objects o;
	const struct sched_world worlds[] = { { .loop = &o.loop }, { .queue = &o.queue } };
	struct sched_queue *queues[] = { &o.loop.game.update, &o.loop.game.fixed,
					 &o.loop.real.update, &o.loop.real.fixed, &o.queue };
	const struct field counts[] = { count, fixed_count, real_count, real_fixed_count, count };

	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		char kind = queues[i] == &o.queue ? 'Q' : 'L';
		struct record record = with(record_saved(kind), counts[i], ARMINGS - 2);
		uint8_t bytes[1024] = { 0 };

		record_objects_init(&o);
		GT(record_load(&o, kind, record.bytes, record.size), 0);
		EQ(sched_node_after(&o.node, queues[i], 1), 0);
		GT(record_save(&o, kind, record.bytes, record.size), 0);
		EQ(sched_node_after(&o.node, queues[i], 1), 0);
		EQ(sched_object_save(&o, parts, bytes, sizeof(bytes)), -ERANGE);
		YES(sched_node_cancel(&o.node));
		EQ(record_save(&o, kind, bytes, sizeof(bytes)), -ERANGE);
		EQ(sched_world_save(&worlds[kind == 'Q'], bytes, sizeof(bytes)), -ERANGE);
		EQ(bytes[0], 0);
	}
}

TEST(a_pass_has_its_fields_only_while_it_lasts)
{
	const struct field of_a_pass[] = { due, depth, front, spent, overrun };

	for (const char *kind = SAVED_KINDS; *kind; kind++) {
		struct record resting = record_saved(*kind), broken = with(resting, state, BROKEN);
		struct record taken = with(broken, taking, TAKING);

		for (size_t i = 0; i < COUNT_OF(of_a_pass); i++) {
			IMPOSSIBLE(resting, of_a_pass[i], 1);
			POSSIBLE(broken, of_a_pass[i], 1);
		}
		BOUNDARY(resting, state, BROKEN, STOPPING);
		IMPOSSIBLE(resting, state, UNDER_WAY);
		POSSIBLE(taken, state, RESTING); /* it was stopped, and then recovered */
		POSSIBLE(taken, state, UNDER_WAY);
		BOUNDARY(taken, state, STOPPING, STOPPING + 1);
		BOUNDARY(taken, taking, TAKING_BROKEN, TAKING_BROKEN + 1);
		BOUNDARY(taken, depth, SCHED_CHAIN_MAX, SCHED_CHAIN_MAX + 1);
		BOUNDARY(broken, overrun, 1, 2);
		POSSIBLE(broken, spent, UINT32_MAX);
	}
}

TEST(a_pass_of_a_loop)
{
	const struct field of_a_pass[] = { phase, in_real_time, real_front, real_spent,
					   real_overrun };
	struct record resting = record_saved('L'), broken = with(resting, state, BROKEN);

	for (size_t i = 0; i < COUNT_OF(of_a_pass); i++) {
		IMPOSSIBLE(resting, of_a_pass[i], 1);
		POSSIBLE(broken, of_a_pass[i], 1);
	}
	IMPOSSIBLE(broken, phase, 2);
	IMPOSSIBLE(broken, in_real_time, 2);
	IMPOSSIBLE(broken, real_overrun, 2);
	POSSIBLE(resting, later_input, 1); /* the pass was stopped, and then saved */
	IMPOSSIBLE(broken, later_input, -1);
	IMPOSSIBLE(broken, stepping, 1);
	BOUNDARY(with(broken, phase, SCHED_FIXED), stepping, 1, 2);
	BOUNDARY(resting, stepping, 1, 2);
	BOUNDARY(resting, last_phase, 1, 2);
	BOUNDARY(resting, taken_phase, 1, 2);
	BOUNDARY(resting, leftovers, 3, 4);
}

TEST(the_times_and_counts_of_a_loop)
{
	const struct field counts[] = { count, fixed_count, real_count, real_fixed_count };
	struct record loop = record_saved('L'); /* at 150, before the first step */

	BOUNDARY(loop, now, 150, 151);
	BOUNDARY(loop, pass_time, 150, 151);
	BOUNDARY(loop, pass_time, 0, -1);
	BOUNDARY(loop, real, 0, -1);
	BOUNDARY(loop, stepped, 0, -1);
	BOUNDARY(loop, stepped, 150, 151);
	BOUNDARY(loop, input, 0, -1);
	BOUNDARY(loop, lost, 0, -1);
	for (size_t i = 0; i < COUNT_OF(counts); i++)
		BOUNDARY(loop, counts[i], ARMINGS - 1, ARMINGS);
}

TEST(the_game_clock)
{
	struct record start = with(with(record_saved('L'), now, 0), pass_time, 0);

	BOUNDARY(start, age, 0, -1);
	BOUNDARY(start, anchor, 0, -1);
	POSSIBLE(start, fraction, UINT32_MAX);
	BOUNDARY(with(start, num, 0), den, 1, 0);
	BOUNDARY(start, den, INT32_MAX, INT32_MAX + INT64_C(1));
	BOUNDARY(with(start, den, INT32_MAX), num, INT32_MAX, INT32_MAX + INT64_C(1));
	BOUNDARY(with(start, den, 3), num, 3000, 3001);
	BOUNDARY(start, paused, 1, 2);
	POSSIBLE(start, holds, UINT32_MAX);
}

TEST(the_settings_of_a_loop)
{
	struct record loop = record_saved('L');

	BOUNDARY(loop, chain, SCHED_CHAIN_MAX + 1, SCHED_CHAIN_MAX + 2);
	BOUNDARY(loop, step, MS / 10, MS / 10 - 1);
	BOUNDARY(loop, cap, 1, 0);
	IMPOSSIBLE(loop, cap, -1);
	BOUNDARY(loop, enabled, 0, 2);
	POSSIBLE(with(loop, limit, 7), budget, 9);
}

/* The steps of the first frame after a record whose game clock is so far ahead of them. */
static long steps_after_owing(sched_time debt)
{
	struct record loop = with(record_saved('L'), anchor, debt);

	world_reset();
	GIVES(sched_loop_load(LOOP, loop.bytes, loop.size), loop.size);
	OK(sched_node_each_tick(A, &GAME->fixed));
	return sched_loop_frame(LOOP, 0);
}

TEST(a_record_makes_no_frame_take_more_steps_than_the_frame_cap_allows)
{
	long most = (long)(sched_loop_frame_cap(LOOP) / STEP);

	EQ(steps_after_owing(most * STEP), most);
	EQ(steps_after_owing(3600 * SECOND), 0);
}
