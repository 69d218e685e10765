/* Each limit of gamesched-records(5) on an object's body in version 2, under a valid sum. */
#include "hero.h"

enum { ON = 0, OWNED_BY = 9, FLAGS = 18, POLICY, DEPTH, CAP, RUNS_LEFT = 25, END = 29, SPAN = 37 };
enum { PERIOD = 45, SEQ = 53, PRIORITY = 61, DEPTH_HIGH, COUNTER };
enum { PAUSED = 9, AGE, LOCAL = 18, NUM = 30, DEN = 34, BEFORE_AGE = 38, BEFORE_DEN = 62 };
enum { FIXED = 1, PENDING = 32, FROZEN = 64, ASIDE = 128 };
enum { NUMBER = 0, KIND = 4, COUNT = 5 };

#define ROW(index) (ROWS_AT + (index)*ROW_SIZE)

static struct hero *hero;

static struct saved busy(void)
{
	world_nest(ZONE, GAME, 1);
	hero = hero_busy(0);
	return old_busy_hero();
}

static bool loads(struct saved saved)
{
	long result = try_hero(hero, LOOP, saved);

	if (result != -EDOM)
		EQ(result, saved.size);
	return result > 0;
}

#define boundary(saved, offset, size, good, bad)                                                   \
	(YES(loads(forged(saved, offset, size, good))), NO(loads(forged(saved, offset, size, bad))))

static struct saved resized(struct saved saved, size_t size)
{
	saved.size = size;
	forge_seal(saved.bytes, size);
	return saved;
}

TEST(the_body_is_its_rows_and_their_entries_and_nothing_else)
{
	struct saved saved = busy();

	for (size_t size = HEAD_SIZE; size < OLD_HERO_SIZE + 80; size++)
		EQ(loads(resized(saved, size)), size == OLD_HERO_SIZE);
	boundary(saved, HEAD_SIZE, 4, 5, 4);
	NO(loads(forged(saved, HEAD_SIZE, 4, 6)));
	NO(loads(forged(saved, HEAD_SIZE, 4, UINT32_MAX)));
	NO(loads(forged(saved, HEAD_SIZE, 4, (INT64_C(1) << 32) / ROW_SIZE + 1)));
	boundary(saved, ROW(3) + COUNT, 4, 2, 3);
	NO(loads(forged(saved, ROW(3) + COUNT, 4, UINT32_MAX)));
	NO(loads(forged(saved, ROW(1) + COUNT, 4, (1 << 30) + 1)));
	boundary(saved, ROW(2) + NUMBER, 4, 9, 4);
	NO(loads(forged(saved, ROW(3) + NUMBER, 4, 1)));
	boundary(saved, ROW(2) + KIND, 1, 1, 0);
	NO(loads(forged(saved, ROW(2) + KIND, 1, 4)));
}

TEST(a_ref_is_to_something_of_the_right_kind)
{
	static const struct {
		uint64_t id;
		enum ref type;
		bool parent, on, owner;
	} refs[] = {
		{ 0, REF_NONE, false, false, true },
		{ 1, REF_NONE, false, false, false },
		{ 0, REF_GAME, true, true, false },
		{ 1, REF_GAME, false, false, false },
		{ 0, REF_REAL, true, true, false },
		{ UINT64_C(1) << 63, REF_REAL, false, false, false },
		{ PART_ID(1, 0), REF_PART, true, true, false },
		{ PART_ID(1, 1), REF_PART, false, false, false },
		{ PART_ID(2, 0), REF_PART, false, false, true },
		{ PART_ID(2, 1), REF_PART, false, false, false },
		{ PART_ID(4, 0), REF_PART, false, false, false },
		{ PART_ID(6, 0), REF_PART, false, false, false },
		{ QUEUE_ID, REF_QUEUE, false, true, false },
		{ 0, REF_QUEUE + 1, false, false, false },
	};
	struct saved saved = busy();

	for (size_t i = 0; i < COUNT_OF(refs); i++) {
		EQ(loads(forged_ref(saved, PET_AT, refs[i].type, refs[i].id)), refs[i].parent);
		EQ(loads(forged_ref(saved, CAST_AT + ON, refs[i].type, refs[i].id)), refs[i].on);
		EQ(loads(forged_ref(saved, CAST_AT + OWNED_BY, refs[i].type, refs[i].id)),
		   refs[i].owner);
	}
	YES(loads(forged_ref(saved, PET_AT, REF_OUTSIDE, ZONE_ID)));
	YES(loads(forged_ref(saved, CAST_AT + OWNED_BY, REF_OUTSIDE, OWNER_ID)));
	NO(loads(forged_ref(saved, COOLDOWN_AT + ON, REF_QUEUE, QUEUE_ID))); /* it is fixed */
}

TEST(a_nodes_entry)
{
	struct saved saved = busy();

	boundary(saved, CAST_AT + POLICY, 1, 2, 3);
	boundary(saved, CAST_AT + CAP, 4, 1, 0);
	boundary(saved, CAST_AT + RUNS_LEFT, 4, 0, 1);
	boundary(saved, CAST_AT + END, 8, -INT64_MAX, INT64_MIN);
	boundary(saved, CAST_AT + SPAN, 8, 0, -1);
	boundary(saved, COOLDOWN_AT + PERIOD, 8, 1, 0);
	boundary(saved, CAST_AT + DEPTH_HIGH, 1, 63, 64);
	boundary(saved, CAST_AT + FLAGS, 1, PENDING | ASIDE, PENDING | ASIDE | FROZEN);
	boundary(forged(saved, CAST_AT + SEQ, 8, 7), CAST_AT + COUNTER, 8, 8, 7);
	boundary(saved, CAST_AT + COUNTER, 8, (INT64_C(1) << 55) - 1, INT64_MIN);
	YES(loads(forged(saved, CAST_AT + PRIORITY, 1, -128)));
	EQ(sched_node_priority(&hero->cast), -128);
}

TEST(an_idle_nodes_entry)
{
	struct saved saved;

	hero = hero_born(0, GAME);
	saved = old_born_hero();
	boundary(saved, CAST_AT + ON, 1, REF_NONE, REF_GAME);
	boundary(saved, CAST_AT + COUNTER, 8, 0, 1);
	boundary(saved, CAST_AT + SEQ, 8, 0, 1);
	boundary(saved, CAST_AT + FLAGS, 1, 0, FIXED);
	boundary(saved, CAST_AT + DEPTH_HIGH, 1, 0, 1);
}

TEST(a_clocks_entry)
{
	struct saved saved = busy();

	boundary(saved, PET_AT + PAUSED, 1, 1, 2);
	boundary(saved, PET_AT + AGE, 8, 0, -1);
	boundary(saved, PET_AT + LOCAL, 8, INT64_MAX, -1);
	boundary(saved, PET_AT + NUM, 4, 1000, 1001);
	boundary(saved, PET_AT + DEN, 4, INT32_MAX, 0);
	boundary(saved, PET_AT + BEFORE_AGE, 8, 20 * MS, 20 * MS - 1);
	boundary(saved, PET_AT + BEFORE_DEN, 4, 1, 0);
}

TEST(a_dropped_part_is_judged_too)
{
	struct saved saved = forged(busy(), ROW(2) + NUMBER, 4, 9);

	boundary(saved, CAST_AT + CAP, 4, 1, 0);
}

/* Whatever it makes of the record, a load is all or nothing, and the game can go on. */
TEST(every_flipped_bit_under_a_valid_sum_is_safe)
{
	struct saved saved = busy();
	int loaded = 0;

	for (size_t bit = (size_t)8 * HEAD_SIZE; bit < 8 * saved.size; bit++) {
		uint8_t byte = saved.bytes[bit / 8] ^ 1 << bit % 8;
		long result = try_hero(hero, LOOP, forged(saved, bit / 8, 1, byte));

		YES(result == OLD_HERO_SIZE || result == -EDOM || result == -ELOOP ||
		    result == -ENXIO);
		loaded += result > 0;
		GE(sched_loop_frame(LOOP, STEP), 0);
	}
	GT(loaded, 0);
	LT(loaded, 8 * (OLD_HERO_SIZE - HEAD_SIZE));
}

TEST(a_row_may_be_empty_but_must_be_of_a_kind)
{
	struct saved saved = resized(busy(), ROW(2));

	saved = forged(forged(saved, ROW(0) + COUNT, 4, 0), ROW(1) + COUNT, 4, 0);
	saved = forged(saved, HEAD_SIZE, 4, 2);
	boundary(saved, ROW(1) + KIND, 1, 3, 4);
	boundary(saved, ROW(1) + KIND, 1, 1, 0);
	boundary(saved, ROW(1) + NUMBER, 4, 0, 1);
	EQ(sched_loop_count(LOOP), 3);
}
