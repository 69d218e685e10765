/* Arrays of version 4, written by hand from gamesched-records(5): the limit of each field. */
#include "party.h"

/* The group's number, its objects, the count of rows, and the rows. */
#define ONE_OBJECT "00000000 01000000 "
#define TIME_ROW   "01000000 03 01000000 "
#define LIFE_ROW   "02000000 02 01000000 "
#define CAST_ROW   "03000000 01 01000000 "
#define ONE_NODE   ONE_OBJECT "01000000 " CAST_ROW
#define TWO_NODES  ONE_OBJECT "01000000 04000000 01 02000000 "
#define ONE_OWNER  ONE_OBJECT "01000000 " LIFE_ROW
#define ONE_CLOCK  ONE_OBJECT "01000000 " TIME_ROW "00000000 "
#define ONE_OF_ALL ONE_OBJECT "03000000 " TIME_ROW LIFE_ROW CAST_ROW "00000000 "

/* Refs: the type, group, object, number and index. */
#define NO_REF	  "00 00 000000 0000 00 "
#define GAME_REF  "01 00 000000 0000 00 "
#define OWN_TIME  "03 00 000000 0100 00 "
#define OWN_LIFE  "03 00 000000 0200 00 "
#define QUEUE_REF "05 00 000000 0300 00 "

/* A rate: its age and time, and then fraction, num and den. */
#define ANCHOR	"050000000000 070000000000 "
#define SCALE_1 "00000000 0100 0100 "
#define RATE	ANCHOR SCALE_1
#define RUNNING "01 01 " RATE

/* A count of 5 armings; and after flags, an end and a span of 9, and an age of 1. */
#define COUNT	"05000000 "
#define LENGTHS "090000000000 0900000000 "
#define WAIT	LENGTHS "010000 "
#define ON_GAME GAME_REF COUNT

/* Pieces of a node that waits, with a queue and a count; and of a wide one. */
#define WAITING	 "9104 "
#define WIDE_ON	 "9105 01 00000000 00000000 0000000000000000 00000000 "
#define WIDE_1	 "01000000000000 "
#define WIDE_9	 "0900000000000000 "
#define WIDE_MIN "0000000000000080 "

struct verdict {
	int error;
	const char *section;
};

/* Puts the section's size before it, and the padding after. */
static struct saved by_hand(const char *section)
{
	struct saved saved = array_by_hand(4, section);
	size_t size = saved.size - HEAD_SIZE;

	memmove(saved.bytes + HEAD_SIZE + 4, saved.bytes + HEAD_SIZE, size);
	saved.size += 4 + PADDING;
	return forged(saved, HEAD_SIZE, 4, (int64_t)size + 4);
}

/* The check, a load, and a load that drops every part are of one mind. */
static void judge(const struct verdict *verdicts, size_t count)
{
	static const struct sched_part none[] = { SCHED_PARTS_END };

	for (const struct verdict *at = verdicts; at < verdicts + count; at++) {
		struct saved saved = by_hand(at->section);
		long want = at->error ? -at->error : (long)saved.size;

		world_reset();
		party_born();
		sched_clock_fini(&party[0].pet);
		expect_equal(at->section, check_saved(saved), want);
		expect_equal(at->section, try_party(1, none, LOOP, saved, 0), want);
		expect_equal(at->section, try_party(1, hero_parts, LOOP, saved, 0), want);
		save_party();
		GE(sched_loop_frame(LOOP, STEP), 0);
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
	JUDGE({ 0, ONE_OBJECT "00000000" },
	      { 0, ONE_NODE "00" },
	      { EDOM, ONE_NODE "00 00" },
	      { EDOM, ONE_NODE },
	      { EDOM, "" },
	      { EDOM, ONE_OBJECT },
	      { EDOM, "01000000 01000000 00000000" },
	      { EDOM, "00000000 00000080 00000000" },
	      { EDOM, ONE_OBJECT "02000000 " CAST_ROW "00" },
	      { EDOM, ONE_OBJECT "02000000 " CAST_ROW CAST_ROW "00 00" },
	      { EDOM, ONE_OBJECT "01000000 03000000 01 00000000" },
	      { EDOM, ONE_OBJECT "01000000 03000000 01 ffffffff 00" },
	      { EDOM, ONE_OBJECT "01000000 03000000 00 01000000 00" },
	      { EDOM, ONE_OBJECT "01000000 03000000 04 01000000 00" });
}

TEST(owners)
{
	JUDGE({ 0, ONE_OWNER "00" },
	      { 0, ONE_OWNER "04 ff" },
	      { 0, ONE_OWNER "8401 ffffffff" },
	      { EDOM, ONE_OWNER "04" },
	      { EDOM, ONE_OWNER "8401 ff" },
	      { EDOM, ONE_OWNER "01" },
	      { EDOM, ONE_OWNER "8002" });
}

TEST(clocks)
{
	JUDGE({ 0, ONE_CLOCK "00" },
	      { 0, ONE_CLOCK RUNNING },
	      { 0, ONE_CLOCK "01 00 " RATE },
	      { 0, ONE_CLOCK "0d 02 " RATE "ff" },
	      { EDOM, ONE_CLOCK "04" },
	      { EDOM, ONE_CLOCK "1d" },
	      { EDOM, ONE_CLOCK "21 01 " RATE },
	      { EDOM, ONE_CLOCK "09 01 " RATE },
	      { 0, ONE_CLOCK "01 01 " ANCHOR "00000000 e803 0100" },
	      { EDOM, ONE_CLOCK "01 01 " ANCHOR "00000000 e903 0100" },
	      { EDOM, ONE_CLOCK "01 01 " ANCHOR "00000000 0000 0000" },
	      { 0, ONE_CLOCK "8101 01 " WIDE_9 WIDE_9 "00000000 ffffff7f ffffff7f" },
	      { EDOM, ONE_CLOCK "8101 01 " WIDE_9 WIDE_9 "00000000 00000080 ffffff7f" },
	      { EDOM, ONE_CLOCK "8101 01 " WIDE_9 WIDE_9 "00000000 01000000 00000080" },
	      { EDOM, ONE_CLOCK "8101 01 " WIDE_MIN WIDE_9 "00000000 01000000 01000000" },
	      { EDOM, ONE_CLOCK "8101 01 " WIDE_9 WIDE_MIN "00000000 01000000 01000000" },
	      { 0, ONE_CLOCK "11 01 " RATE RATE },
	      { EDOM, ONE_CLOCK "11 01 " RATE "040000000000 070000000000 " SCALE_1 },
	      { EDOM, ONE_CLOCK "11 01 " RATE "050000000000 080000000000 " SCALE_1 },
	      { EDOM, ONE_CLOCK "11 01 " RATE ANCHOR "00000000 0000 0000" },
	      { EDOM, ONE_OBJECT "01000000 " TIME_ROW "01000000 00 00" },
	      { EDOM, ONE_OBJECT "01000000 " TIME_ROW "ffffffff 00" });
}

TEST(the_parents_of_clocks)
{
	JUDGE({ ELOOP, ONE_CLOCK "03 " OWN_TIME RATE },
	      { ELOOP, ONE_CLOCK "03 03 00 010000 0100 00 " RATE },
	      { EDOM, ONE_CLOCK "03 03 01 010000 0100 00 " RATE },
	      { EDOM, ONE_CLOCK "03 03 00 020000 0100 00 " RATE },
	      { EDOM, ONE_CLOCK "03 03 00 000000 0900 00 " RATE },
	      { EDOM, ONE_CLOCK "03 03 00 000000 0100 01 " RATE },
	      { EDOM, ONE_CLOCK "03 01 00 000000 0100 00 " RATE },
	      { EDOM, ONE_CLOCK "03 00 00 000000 0100 00 " RATE },
	      { EDOM, ONE_CLOCK "03 " QUEUE_REF RATE },
	      { EDOM, ONE_CLOCK "01 06 " RATE },
	      { EDOM, ONE_OF_ALL "03 " OWN_LIFE RATE "00 00" });
}

TEST(the_pieces_and_settings_of_nodes)
{
	JUDGE({ 0, ONE_NODE "8002 03 80 ffff" },
	      { EDOM, ONE_NODE "8002 04 00 0000" },
	      { 0, ONE_NODE "40 0100" },
	      { EDOM, ONE_NODE "80" },
	      { EDOM, ONE_NODE "8080" },
	      { EDOM, ONE_NODE "04 0100000000 0000" },
	      { EDOM, ONE_NODE "08" },
	      { EDOM, ONE_NODE "8008 0100000000" },
	      { EDOM, ONE_NODE "8010 0100 0000" },
	      { EDOM, ONE_NODE "8020" },
	      { EDOM, ONE_NODE "8040" },
	      { 0, ONE_NODE WAITING ON_GAME "00 " WAIT },
	      { EDOM, ONE_NODE WAITING ON_GAME "00 " LENGTHS "0100" },
	      { EDOM, ONE_NODE "8104 " COUNT "00 " WAIT },
	      { EDOM, ONE_NODE "11 " GAME_REF "00 " WAIT },
	      { 0, TWO_NODES WAITING ON_GAME "00 " WAIT "01 00 " LENGTHS "020000" },
	      { 0, ONE_NODE "9114 " ON_GAME "00 " WAIT "ff3f e703" },
	      { EDOM, ONE_NODE "9114 " ON_GAME "00 " WAIT "0040 0000" },
	      { EDOM, ONE_NODE "9114 " ON_GAME "00 " WAIT "0000 e803" },
	      { 0, ONE_NODE "9124 " ON_GAME "00 " WAIT },
	      { EDOM, ONE_NODE "9134 " ON_GAME "00 " WAIT "0100 0000" },
	      { EDOM, ONE_NODE "9124 " ON_GAME "02 " WAIT },
	      { EDOM, ONE_NODE "9924 " ON_GAME "08 " WAIT },
	      { 0, ONE_NODE "9144 " ON_GAME "00 " WAIT },
	      { EDOM, ONE_NODE "9144 " ON_GAME "02 " WAIT },
	      { EDOM, ONE_NODE "9944 " ON_GAME "08 " WAIT });
}

TEST(the_waits_of_nodes)
{
	JUDGE({ 0, ONE_NODE "9904 " ON_GAME "08 " WAIT },
	      { EDOM, ONE_NODE WAITING ON_GAME "08 " WAIT },
	      { EDOM, ONE_NODE WAITING ON_GAME "10 " WAIT },
	      { EDOM, ONE_NODE WAITING ON_GAME "80 " WAIT },
	      { EDOM, ONE_NODE WAITING ON_GAME "04 " WAIT },
	      { 0, ONE_NODE "9504 " ON_GAME "04 " WAIT "0100000000 0200" },
	      { 0, ONE_NODE "9504 " ON_GAME "94 " WAIT "0100000000 0200" },
	      { EDOM, ONE_NODE "9504 " ON_GAME "84 " WAIT "0100000000 0200" },
	      { EDOM, ONE_NODE "9504 " ON_GAME "04 " WAIT "0000000000 0200" },
	      { EDOM, ONE_NODE "9504 " ON_GAME "00 " WAIT "0100000000 0200" },
	      { 0, ONE_NODE WAITING ON_GAME "00 " LENGTHS "050000" },
	      { EDOM, ONE_NODE WAITING ON_GAME "00 " LENGTHS "060000" },
	      { EDOM, ONE_NODE WAITING ON_GAME "00 " LENGTHS "000000" },
	      { 0, ONE_NODE WIDE_ON "ffffffffffff7f 00 " WIDE_9 WIDE_9 WIDE_1 },
	      { EDOM, ONE_NODE WIDE_ON "00000000000080 00 " WIDE_9 WIDE_9 WIDE_1 },
	      { EDOM, ONE_NODE WIDE_ON WIDE_1 "00 " WIDE_MIN WIDE_9 WIDE_1 },
	      { EDOM, ONE_NODE WIDE_ON WIDE_1 "00 " WIDE_9 WIDE_MIN WIDE_1 });
}

TEST(nodes_that_count_ticks)
{
	JUDGE({ 0, ONE_NODE WAITING ON_GAME "22 " WAIT },
	      { EDOM, ONE_NODE WAITING ON_GAME "22 090000000000 0000000000 010000" },
	      { EDOM, ONE_NODE "9904 " ON_GAME "2a 000000000000 0900000000 010000" },
	      { 0, ONE_NODE WAITING ON_GAME "06 010000000000 0100000000 010000" },
	      { EDOM, ONE_NODE WAITING ON_GAME "06 020000000000 0100000000 010000" },
	      { EDOM, ONE_NODE WAITING ON_GAME "06 010000000000 0200000000 010000" });
}

TEST(the_last_run_of_an_idle_node)
{
	JUDGE({ 0, ONE_NODE "12 " GAME_REF "10 " LENGTHS },
	      { 0, ONE_NODE "16 " GAME_REF "95 " LENGTHS "0100000000 0000" },
	      { 0, ONE_OF_ALL RUNNING "00 12 " OWN_TIME "10 " LENGTHS },
	      { EDOM, ONE_NODE "12 " GAME_REF "00 " LENGTHS },
	      { EDOM, ONE_NODE "12 " GAME_REF "12 " LENGTHS },
	      { EDOM, ONE_NODE "12 " GAME_REF "14 " LENGTHS },
	      { EDOM, ONE_NODE "12 " GAME_REF "50 " LENGTHS },
	      { EDOM, ONE_NODE "1a " GAME_REF "10 " LENGTHS },
	      { EDOM, ONE_NODE "9304 " ON_GAME "10 " WAIT },
	      { EDOM, ONE_NODE "02 10 " LENGTHS },
	      { EDOM, ONE_NODE "12 " OWN_TIME "10 " LENGTHS },
	      { EDOM, ONE_NODE "12 " QUEUE_REF "10 " LENGTHS },
	      { EDOM, TWO_NODES "12 " GAME_REF "10 " LENGTHS "12 " QUEUE_REF "10 " LENGTHS });
}

TEST(what_nodes_hang_on_and_belong_to)
{
	JUDGE({ 0, ONE_OF_ALL RUNNING "00 b104 " OWN_TIME OWN_LIFE COUNT "01 " WAIT },
	      { 0, ONE_OF_ALL RUNNING "00 b104 " OWN_TIME OWN_LIFE COUNT "40 " WAIT },
	      { EDOM, ONE_OF_ALL RUNNING "00 b104 " OWN_TIME OWN_TIME COUNT "01 " WAIT },
	      { EDOM, ONE_OF_ALL RUNNING "00 b104 " OWN_LIFE OWN_LIFE COUNT "01 " WAIT },
	      { EDOM, ONE_OF_ALL "01 00 " RATE "00 " WAITING OWN_TIME COUNT "00 " WAIT },
	      { EDOM, ONE_OF_ALL "00 00 " WAITING OWN_TIME COUNT "00 " WAIT },
	      { EDOM, ONE_OF_ALL "00 00 20 03 00 020000 0200 00" },
	      { 0, ONE_NODE "20 " NO_REF },
	      { EDOM, ONE_NODE "20 " GAME_REF },
	      { EDOM, ONE_NODE "20 " QUEUE_REF },
	      { EDOM, ONE_NODE WAITING NO_REF COUNT "00 " WAIT },
	      { EDOM, ONE_NODE WAITING "06 00 000000 0000 00 " COUNT "00 " WAIT },
	      { 0, ONE_NODE WAITING QUEUE_REF COUNT "00 " WAIT },
	      { EDOM, ONE_NODE WAITING QUEUE_REF COUNT "01 " WAIT });
}
/* clang-format on */

/* Two objects, whose nodes wait on their own clocks.  The first clock is attached. */
#define SECOND_CLOCK(clock)                                                                        \
	"00000000 02000000 02000000 " TIME_ROW CAST_ROW                                            \
	"00000000 16000000 " RUNNING clock WAITING OWN_TIME COUNT "00 " WAIT "01 00 " LENGTHS      \
	"020000"

TEST(the_own_clock_of_each_waiting_node_is_attached)
{
	GT(check_saved(by_hand(SECOND_CLOCK(RUNNING))), 0);
	EQ(check_saved(by_hand(SECOND_CLOCK("01 00 " RATE))), -EDOM);
	EQ(check_saved(by_hand(SECOND_CLOCK("00 "))), -EDOM);
}

TEST(the_section_fills_the_body)
{
	struct saved saved = by_hand(ONE_NODE "00");
	int64_t size = (int64_t)forge_get(saved.bytes + HEAD_SIZE, 4);

	for (int64_t claimed = 0; claimed < size + 20; claimed++)
		EQ(check_saved(forged(saved, HEAD_SIZE, 4, claimed)),
		   claimed == size ? (long)saved.size : -EDOM);
	EQ(check_saved(forged(saved, HEAD_SIZE, 4, UINT32_MAX)), -EDOM);
}

/* A load is all or nothing, agrees with the check, and leaves a game that can go on. */
TEST(every_flipped_bit_under_a_valid_sum_is_safe)
{
	struct saved saved;
	size_t loads = 0;

	party_busy();
	saved = save_party();
	for (size_t bit = (size_t)8 * HEAD_SIZE; bit < 8 * saved.size; bit++) {
		struct saved flipped =
			forged(saved, bit / 8, 1, saved.bytes[bit / 8] ^ 1 << bit % 8);
		long checked = check_saved(flipped);
		long loaded = try_party(PARTY, hero_parts, LOOP, flipped, 0);

		YES(loaded == checked || loaded == -ERANGE ||
		    (checked > 0 && (loaded == -ENXIO || loaded == -EDOM)));
		if (loaded < 0)
			continue;
		loads++;
		save_party();
		GE(sched_loop_frame(LOOP, STEP), 0);
	}
	GT(loads, 0);
	LT(loads, 8 * (saved.size - HEAD_SIZE));
}
