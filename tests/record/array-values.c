/* Arrays of version 3, written by hand from gamesched-records(5): the limit of each field. */
#include "party.h"

/* The count of rows, the rows, and the number of objects. */
#define TIME_ROW   "01000000 03 01000000 "
#define LIFE_ROW   "02000000 02 01000000 "
#define CAST_ROW   "03000000 01 01000000 "
#define ONE_NODE   "01000000 " CAST_ROW "01 "
#define TWO_NODES  "01000000 04000000 01 02000000 01 "
#define ONE_OWNER  "01000000 " LIFE_ROW "01 "
#define ONE_CLOCK  "01000000 " TIME_ROW "01 00000000 "
#define ONE_OF_ALL "03000000 " TIME_ROW LIFE_ROW CAST_ROW "01 00000000 "

/* Refs. */
#define OWN_TIME "03 00000000 01000000 00000000 "
#define OWN_LIFE "03 00000000 02000000 00000000 "

/* Age, time, fraction, num and den; and the same between paused and holds. */
#define RATE   "050000000000 070000000000 00000000 01000000 01000000 "
#define TICKED "00 " RATE "00 "

/* A clock with a second rate, up to its age; and fraction, num and den at a scale of 1. */
#define TWO_RATES ONE_CLOCK "02 01 " TICKED
#define SCALE_1	  "00000000 01000000 01000000 "

/* A counter of 5; and after flags, an end and a span of 9 and the last arming. */
#define COUNTER "05000000 "
#define WAIT	"0900000000 0900000000 010000 "
#define ON_GAME "01 " COUNTER

#define LONG_2_32 "0000000001000000 "
#define LONG_2_63 "0000000000000080 "

struct verdict {
	int error;
	const char *body;
};

static struct saved by_hand(const char *body)
{
	return array_by_hand(3, body);
}

/* The check, a load, and a load that drops every part are of one mind. */
static void judge(const struct verdict *verdicts, size_t count)
{
	static const struct sched_part none[] = { SCHED_PARTS_END };

	for (const struct verdict *at = verdicts; at < verdicts + count; at++) {
		struct saved saved = by_hand(at->body);
		long want = at->error ? -at->error : (long)saved.size;

		world_reset();
		party_born();
		sched_clock_fini(&party[0].pet);
		expect_equal(at->body, check_saved(saved), want);
		expect_equal(at->body, try_party(1, none, LOOP, saved, 0), want);
		expect_equal(at->body, try_party(1, hero_parts, LOOP, saved, 0), want);
	}
}

#define JUDGE(...)                                                                                 \
	do {                                                                                       \
		static const struct verdict verdicts[] = { __VA_ARGS__ };                          \
		judge(verdicts, COUNT_OF(verdicts));                                               \
	} while (0)

/* clang-format off */
TEST(the_table_and_the_end)
{
	JUDGE({ 0, "00000000 01" },
	      { 0, ONE_NODE "00" },
	      { 0, ONE_NODE "00 0000" },
	      { EDOM, ONE_NODE "00 0001" },
	      { EDOM, ONE_NODE },
	      { EDOM, "" },
	      { EDOM, "00000000" },
	      { EDOM, "02000000 " CAST_ROW "01 00" },
	      { EDOM, "02000000 " CAST_ROW CAST_ROW "01 00 00" },
	      { EDOM, "01000000 03000000 01 00000000 01" },
	      { EDOM, "01000000 03000000 01 ffffffff 01 00" },
	      { EDOM, "01000000 03000000 00 01000000 01 00" },
	      { EDOM, "01000000 03000000 04 01000000 01 00" },
	      { EDOM, "00000000 ff 0000008000000000" },
	      { EDOM, "00000000 ff 01" },
	      /* The size of these clocks is 4 more than a multiple of 2^64. */
	      { EDOM, "01000000 01000000 03 34336766 ff 0100ff7f00000000 00000000" });
}

TEST(the_most_objects_with_no_parts_are_sound)
{
	struct saved saved = by_hand("00000000 ff ffffff7f00000000");

	EQ(check_saved(saved), saved.size);
}

TEST(owners)
{
	JUDGE({ 0, ONE_OWNER "fe" },
	      { 0, ONE_OWNER "ff ffffffff00000000" },
	      { EDOM, ONE_OWNER "ff " LONG_2_32 },
	      { EDOM, ONE_OWNER "ff 01" });
}

TEST(clocks)
{
	JUDGE({ 0, ONE_CLOCK "00" },
	      { 0, ONE_CLOCK "01 00 " TICKED },
	      { 0, ONE_CLOCK "01 02 01 " RATE "ff ffffffff00000000" },
	      { 0, TWO_RATES "060000000000 010000000000 " SCALE_1 },
	      { EDOM, TWO_RATES "040000000000 010000000000 " SCALE_1 },
	      { EDOM, TWO_RATES "060000000000 080000000000 " SCALE_1 },
	      { EDOM, TWO_RATES "060000000000 010000000000 00000000 00000000 00000000" },
	      { EDOM, TWO_RATES },
	      { EDOM, ONE_CLOCK "03 01 " TICKED RATE },
	      { EDOM, ONE_CLOCK "01 01 02 " RATE "00" },
	      { EDOM, ONE_CLOCK "01 01 00 " RATE "ff " LONG_2_32 },
	      { EDOM, ONE_CLOCK "01 01 00 000000000000 000000000000 "
				"00000000 e9030000 01000000 00" },
	      { EDOM, ONE_CLOCK "01 01 00 ffffffffffff " LONG_2_63 "000000000000 " SCALE_1 "00" },
	      { EDOM, "01000000 " TIME_ROW "01 01000000 00 00" },
	      { EDOM, "01000000 " TIME_ROW "01 ffffffff 00" });
}

TEST(the_parents_of_clocks)
{
	JUDGE({ ELOOP, ONE_CLOCK "01 " OWN_TIME TICKED },
	      { ELOOP, ONE_CLOCK "01 03 00000000 01000000 01000000 " TICKED },
	      { EDOM, ONE_CLOCK "01 03 00000000 01000000 02000000 " TICKED },
	      { EDOM, ONE_CLOCK "01 03 01000000 01000000 00000000 " TICKED },
	      { EDOM, ONE_CLOCK "01 03 00000000 09000000 00000000 " TICKED },
	      { EDOM, ONE_CLOCK "01 05 0300000000000000 " TICKED },
	      { EDOM, ONE_CLOCK "01 06 0300000000000000 " TICKED },
	      { EDOM, ONE_OF_ALL "01 " OWN_LIFE TICKED "00 00" },
	      { EDOM, "01000000 01000000 03 02000000 01 00000000 01000000 "
		      "00 01 " OWN_TIME TICKED });
}

TEST(the_pieces_of_nodes)
{
	JUDGE({ 0, ONE_NODE "02 02 80 01000000" },
	      { EDOM, ONE_NODE "02 03 00 01000000" },
	      { EDOM, ONE_NODE "02 00 00 00000000" },
	      { EDOM, ONE_NODE "08 01" },
	      { EDOM, ONE_NODE "10 " COUNTER },
	      { EDOM, ONE_NODE "20 0100" },
	      { EDOM, ONE_NODE "40" },
	      { EDOM, ONE_NODE "80" },
	      { 0, ONE_NODE "1c " ON_GAME "20 " WAIT },
	      { EDOM, ONE_NODE "9c " ON_GAME "20 " WAIT },
	      { EDOM, ONE_NODE "14 " COUNTER "20 " WAIT },
	      { EDOM, ONE_NODE "0c 01 20 " WAIT },
	      { 0, TWO_NODES "1c " ON_GAME "20 " WAIT "04 20 0900000000 0900000000 020000" },
	      { 0, ONE_NODE "3c " ON_GAME "ff3f 20 " WAIT },
	      { EDOM, ONE_NODE "3c " ON_GAME "0040 20 " WAIT },
	      { 0, ONE_NODE "5c " ON_GAME "20 " WAIT },
	      { EDOM, ONE_NODE "5c " ON_GAME "22 " WAIT },
	      { EDOM, ONE_NODE "5c " ON_GAME "68 " WAIT });
}

TEST(the_waits_of_nodes)
{
	JUDGE({ EDOM, ONE_NODE "1c " ON_GAME "00 " WAIT },
	      { EDOM, ONE_NODE "1c " ON_GAME "28 " WAIT },
	      { EDOM, ONE_NODE "1c " ON_GAME "30 " WAIT },
	      { 0, ONE_NODE "1c " ON_GAME "24 " WAIT "0100000000 02000000" },
	      { EDOM, ONE_NODE "1c " ON_GAME "24 " WAIT "0000000000 02000000" },
	      { EDOM, ONE_NODE "1c " ON_GAME "24 " WAIT },
	      { 0, ONE_NODE "1c " ON_GAME "20 0900000000 0900000000 050000" },
	      { EDOM, ONE_NODE "1c " ON_GAME "20 0900000000 0900000000 060000" },
	      { EDOM, ONE_NODE "1c " ON_GAME "20 0900000000 0900000000 000000" },
	      { EDOM, ONE_NODE "1c 01 ffffffff " LONG_2_63 "20 " WAIT },
	      { EDOM, ONE_NODE "1c " ON_GAME "20 ffffffffff " LONG_2_63 "0900000000 010000" },
	      { EDOM, ONE_NODE "1c " ON_GAME "20 0900000000 ffffffffff " LONG_2_63 "010000" });
}

TEST(what_nodes_hang_on_and_belong_to)
{
	JUDGE({ 0, ONE_OF_ALL "01 01 " TICKED "00 1d " OWN_LIFE OWN_TIME COUNTER "21 " WAIT },
	      { EDOM, ONE_OF_ALL "01 01 " TICKED "00 1d " OWN_TIME OWN_TIME COUNTER "21 " WAIT },
	      { EDOM, ONE_OF_ALL "01 01 " TICKED "00 1d " OWN_LIFE OWN_LIFE COUNTER "21 " WAIT },
	      { EDOM, ONE_OF_ALL "01 00 " TICKED "00 1c " OWN_TIME COUNTER "20 " WAIT },
	      { EDOM, ONE_OF_ALL "00 00 1c " OWN_TIME COUNTER "20 " WAIT },
	      { EDOM, ONE_OF_ALL "00 00 01 03 00000000 02000000 02000000" },
	      { EDOM, ONE_NODE "01 01" },
	      { EDOM, ONE_NODE "01 05 0300000000000000" },
	      { EDOM, ONE_NODE "1c 00 " COUNTER "20 " WAIT },
	      { EDOM, ONE_NODE "1c 06 0300000000000000 " COUNTER "20 " WAIT },
	      { 0, ONE_NODE "1c 05 0300000000000000 " COUNTER "20 " WAIT },
	      { EDOM, ONE_NODE "1c 05 0300000000000000 " COUNTER "21 " WAIT });
}

/* The second node carries the first one's ref on to an object whose clock is detached, or not. */
TEST(a_ref_that_is_carried_on_is_judged_in_each_object)
{
#define TWO_HEROES "02000000 " TIME_ROW CAST_ROW "02 00000000 1c000000 01 01 " TICKED
#define BOTH_NODES "1c " OWN_TIME COUNTER "20 " WAIT "04 20 " WAIT
	struct saved sound = by_hand(TWO_HEROES "01 01 " TICKED BOTH_NODES);

	EQ(check_saved(sound), sound.size);
	EQ(check_saved(by_hand(TWO_HEROES "01 00 " TICKED BOTH_NODES)), -EDOM);
}
/* clang-format on */

/* A load refuses for the check's cause, or for one that lies in the game, or leaves a sound one. */
static void try_forgery(struct saved saved, size_t count)
{
	long checked = check_saved(saved), loaded = try_party(count, hero_parts, LOOP, saved, 0);

	if (checked < 0)
		YES(loaded == checked || loaded == -ERANGE);
	else if (loaded < 0)
		YES(loaded == -ENXIO || loaded == -ERANGE || loaded == -EDOM);
	else
		save_party();
}

TEST(no_forged_byte_gets_past_both_the_check_and_the_load)
{
	for (size_t count = 2; count <= PARTY; count += 2) {
		struct saved saved = read_fixture(3, count == 2 ? "array-long" : "array-party");

		world_reset();
		party_born();
		world_nest(ZONE, GAME, 1);
		for (size_t at = HEAD_SIZE; at < saved.size; at++) {
			struct saved cut = saved;

			try_forgery(forged(saved, at, 1, saved.bytes[at] + 1), count);
			try_forgery(forged(saved, at, 1, saved.bytes[at] ? 0 : 255), count);
			cut.size = at;
			forge_seal(cut.bytes, at);
			EQ(check_saved(cut), -EDOM);
			EQ(try_party(count, hero_parts, LOOP, cut, 0), -EDOM);
		}
	}
}
