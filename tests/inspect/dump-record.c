/* Dumps of records: the text of each kind, two peers' dumps, and errors. */
#include "../record/hero.h"

static struct sink text;

static const char *dump_saved(struct saved saved, enum sched_format format)
{
	text = (struct sink){ .size = 0 };
	OK(sched_record_dump(saved.bytes, saved.size, format, sink_write, &text));
	return text.bytes;
}

static struct saved save_heroes(const struct hero *heroes, size_t count)
{
	struct saved saved;
	long size = sched_array_save(heroes, count, hero_parts, saved.bytes, sizeof(saved.bytes),
				     &book.directory);

	GT(size, 0);
	saved.size = (size_t)size;
	return saved;
}

#define SETTINGS " priority=0 policy=skip cap=1000\n"

/* clang-format off */
static const struct {
	int version;
	const char *name, *text;
} fixtures[] = {
	{ 1, "owner", "kind=owner pauses=2\n" },
	{ 1, "node-idle", "kind=node state=idle priority=0 policy=catch-up cap=7\n" },
	{ 1, "node-never", "kind=node state=once phase=update end=never duration=never" SETTINGS },
	{ 1, "node-after-ticks",
	  "kind=node state=after-ticks phase=fixed ticks=3 all_ticks=5" SETTINGS },
	{ 1, "node-each-tick",
	  "kind=node state=each-tick phase=update ticks=1 all_ticks=1" SETTINGS },
	{ 1, "node-chained",
	  "kind=node state=once phase=update end=4939200 duration=0 depth=2" SETTINGS },
	{ 1, "node-counted",
	  "kind=node state=periodic phase=update end=48750545 duration=42336000 period=7056000 "
	  "runs=3 priority=0 policy=catch-up cap=2\n" },
	{ 1, "node-periodic",
	  "kind=node state=periodic phase=update end=105840000 late=3528000 period=21168000 runs=0"
	  SETTINGS },
	{ 1, "node-paused",
	  "kind=node state=once phase=update remaining=10584000 duration=10584000 paused_by=itself"
	  SETTINGS },
	{ 1, "node-owner-paused",
	  "kind=node state=once phase=update remaining=3528000 duration=3528000 paused_by=owner"
	  SETTINGS },
	{ 2, "node-aside",
	  "kind=node state=once phase=update end=3 duration=0 set_aside=true" SETTINGS },
	{ 1, "clock-scaled",
	  "kind=clock time=41694545 scale=2/1 paused=false holds=0 anchor_age=17640000 "
	  "anchor_time=6414545 anchor_fraction=1952257862 before_age=88200000 before_time=0 "
	  "before_fraction=0 before_scale=1/11\n" },
	{ 1, "queue", "kind=queue tick=4939200 seen=4939200 budget=3 chain_limit=100\n" },
	{ 2, "queue-in-tick",
	  "kind=queue tick=10 seen=10 budget=1000 chain_limit=300 in_pass=update overrun=false "
	  "spent=560 front=4 real_front=-\n" },
	{ 1, "loop",
	  "kind=loop real=127008000 game=88200000 stepped=84672000 input=105840000 lost=21168000 "
	  "step=7056000 cap=70560000 time=88200000 scale=1/2 paused=false holds=0 "
	  "anchor_age=35280000 anchor_time=70560000 anchor_fraction=0 pass=88200000 stepping=false "
	  "enabled=true limit=50 budget=20 chain_limit=100\n" },
	{ 2, "loop-in-step",
	  "kind=loop real=24696000 game=14112000 stepped=14112000 input=24696000 lost=0 "
	  "step=7056000 cap=176400000 time=24696000 scale=1/1 paused=false holds=0 "
	  "anchor_age=24696000 anchor_time=0 anchor_fraction=0 pass=14112000 stepping=true "
	  "enabled=true limit=0 budget=0 chain_limit=- in_pass=fixed overrun=false spent=1 "
	  "front=14112000 real_front=-\n" },
};

static const char busy_object[] =
"object=0 number=1 index=0 kind=clock parent=outside:1 time=28224000 scale=2/1 paused=false "
	"holds=0 anchor_age=14112000 anchor_time=0 anchor_fraction=0 before_age=14112000 "
	"before_time=0 before_fraction=0 before_scale=1/1\n"
"object=0 number=5 index=0 kind=clock parent=0.1.0 time=0 scale=1/1 paused=true holds=0 "
	"anchor_age=28224000 anchor_time=0 anchor_fraction=0 before_age=28224000 before_time=0 "
	"before_fraction=0 before_scale=1/1\n"
"object=0 number=2 index=0 kind=owner pauses=0\n"
"object=0 number=3 index=0 kind=node owner=0.2.0 on=0.1.0 state=periodic phase=fixed remaining=0 "
	"duration=28224000 period=14112000 runs=0 priority=1 policy=skip cap=1000\n"
"object=0 number=4 index=0 kind=node owner=outside:2 on=queue:3 state=once phase=update "
	"remaining=3528000 duration=3528000" SETTINGS
"object=0 number=4 index=1 kind=node owner=0.2.0 on=real state=once phase=update "
	"remaining=-3528000 duration=21168000" SETTINGS;
/* clang-format on */

TEST(a_record_without_parts_is_one_line)
{
	for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
		struct saved saved = read_fixture(fixtures[i].version, fixtures[i].name);

		EQ_STR(dump_saved(saved, SCHED_DUMP_TABLE), fixtures[i].text);
		EQ_STR(dump_saved(saved, SCHED_DUMP_SUMMARY), fixtures[i].text);
	}
	EQ_STR(dump_saved(read_fixture(1, "node-never"), SCHED_DUMP_JSON),
	       "{\"flicks_per_second\":705600000,\"parts\":[\n"
	       "{\"kind\":\"node\",\"state\":\"once\",\"phase\":\"update\",\"end\":null,"
	       "\"duration\":null,\"priority\":0,\"policy\":\"skip\",\"cap\":1000}\n]}\n");
}

TEST(an_object_has_a_line_for_each_part)
{
	EQ_STR(dump_saved(read_fixture(2, "object-busy"), SCHED_DUMP_TABLE), busy_object);
}

TEST(json_has_commas_between_parts_and_quotes_around_their_names)
{
	const char *json = dump_saved(read_fixture(2, "object-busy"), SCHED_DUMP_JSON);

	YES(strstr(json, "\"kind\":\"clock\",\"parent\":\"outside:1\",\"time\":"));
	YES(strstr(json, "},\n{\"object\":0,\"number\":5,\"index\":0,\"kind\":\"clock\","
			 "\"parent\":\"0.1.0\",\"time\":"));
}

TEST(a_loop_that_was_saved_in_update_says_so)
{
	YES(strstr(dump_saved(read_fixture(2, "loop-in-update"), SCHED_DUMP_TABLE),
		   " in_pass=update overrun="));
}

TEST(a_summary_counts_the_parts)
{
	EQ_STR(dump_saved(read_fixture(2, "object-asleep"), SCHED_DUMP_SUMMARY),
	       "kind=array objects=1 clocks=2 owners=1 nodes=3 pending=1\n");
}

TEST(an_object_dumps_like_an_array_of_one)
{
	struct hero *hero = hero_busy(0);
	struct saved object = save_hero(hero), array = save_heroes(hero, 1);

	for (enum sched_format format = SCHED_DUMP_TABLE; format <= SCHED_DUMP_JSON; format++) {
		struct sink first;

		dump_saved(object, format);
		first = text;
		EQ_STR(dump_saved(array, format), first.bytes);
	}
}

TEST(what_is_empty_or_blank_shows_so)
{
	struct hero *hero = hero_blank(0);

	EQ_STR(dump_saved(save_heroes(hero, 0), SCHED_DUMP_TABLE), "");
	EQ_STR(dump_saved(save_heroes(hero, 0), SCHED_DUMP_JSON),
	       "{\"flicks_per_second\":705600000,\"parts\":[\n]}\n");
	YES(strstr(dump_saved(save_heroes(hero, 1), SCHED_DUMP_TABLE),
		   "\nobject=0 number=5 index=0 kind=clock parent=-\n"));
}

#define HAS(dump, part) (strstr(dump, part) ? (void)0 : FAIL("no '%s' in\n%s", part, text.bytes))

TEST(a_node_shows_its_last_run_its_stun_and_only_the_settings_that_it_was_given)
{
	dump_saved(read_fixture(4, "array"), SCHED_DUMP_TABLE);
	HAS(text.bytes, "\nobject=0 number=4 index=0 kind=node owner=- on=0.5.0 state=after-ticks "
			"phase=fixed ticks=2 all_ticks=2 with_clock=true priority=0\n");
	HAS(text.bytes, "\nobject=0 number=4 index=1 kind=node owner=- on=0.1.0 state=idle "
			"phase=update last_due=24696000 late=3528000 priority=0\n");
	HAS(text.bytes, " on=game state=once phase=update remaining=21168000 duration=49392000 "
			"pauses_owner=true priority=0\n");
	HAS(text.bytes,
	    " remaining=10584000 duration=10584000 paused_for=28224000 paused_by=owner ");
}

TEST(a_repeater_shows_when_it_was_last_due_if_that_is_not_a_period_ago)
{
	OK(sched_node_every(A, QUEUE, 10, 10));
	TICK(10, "A");
	NO(strstr(dump_saved(save_node(A), SCHED_DUMP_TABLE), "since_due"));
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	TICK(45, "A");
	HAS(dump_saved(save_node(A), SCHED_DUMP_TABLE), " period=10 runs=0 since_due=30 ");
}

TEST(a_repeater_that_is_behind_shows_its_runs_in_a_row)
{
	OK(sched_queue_set_budget(QUEUE, 3));
	OK(sched_node_every(A, QUEUE, 1, 1));
	TICK(100, "AAA");
	HAS(dump_saved(save_node(A), SCHED_DUMP_TABLE), " runs_behind=3 ");
}

TEST(a_pass_that_is_being_taken_or_was_left_says_so)
{
	struct sched_node *node;

	probe_arm_row(QUEUE, 3, 1, 0);
	GIVES(sched_queue_take(QUEUE, 5, &node), 1);
	HAS(dump_saved(save_queue(QUEUE), SCHED_DUMP_TABLE), " in_pass=update ");
	HAS(text.bytes, " taking=true");
	load_node(C, save_node(C)); /* which ends the pass */
	HAS(dump_saved(save_queue(QUEUE), SCHED_DUMP_TABLE), " chain_limit=100 leftovers=true\n");
}

#define GAME_TIME                                                                                  \
	"kind=loop game=28224000 stepped=28224000 input=28224000 lost=0 time=28224000 scale=1/1 "  \
	"paused=false holds=0 anchor_age=28224000 anchor_time=0 anchor_fraction=0 pass=28224000 "  \
	"stepping=false\n"

TEST(a_world_has_a_line_for_game_time_and_names_groups_and_callbacks)
{
	struct saved world = read_fixture(4, "world");

	EQ_STR(dump_saved(world, SCHED_DUMP_SUMMARY),
	       GAME_TIME "kind=group group=3 objects=2 clocks=4 owners=2 nodes=6 pending=5\n");
	dump_saved(world, SCHED_DUMP_TABLE);
	EQ_MEM(text.bytes, GAME_TIME, strlen(GAME_TIME));
	HAS(text.bytes, "\ngroup=3 object=0 number=5 index=0 kind=clock parent=3.0.1.0 time=0 ");
	HAS(text.bytes, "\ngroup=3 object=1 number=3 index=0 kind=node callback=7 owner=3.1.2.0 "
			"on=game state=once ");
	dump_saved(world, SCHED_DUMP_JSON);
	HAS(text.bytes, "\"parts\":[\n{\"kind\":\"loop\",\"game\":28224000,");
	HAS(text.bytes, "},\n{\"group\":3,\"object\":1,\"number\":3,\"index\":0,\"kind\":\"node\","
			"\"callback\":7,\"owner\":\"3.1.2.0\",");
}

TEST(the_world_of_a_queue_has_a_line_for_its_time_and_tells_ties_across_groups)
{
	static const struct sched_part parts[] = { SCHED_PART(struct probe, node, 1),
						   SCHED_PARTS_END };
	static const struct sched_callback callbacks[] = { SCHED_CALLBACK(probe_run, 0),
							   SCHED_CALLBACKS_END };
	const struct sched_group groups[] = { { 5, parts, probe_of(A), 1, NULL },
					      { 6, parts, probe_of(B), 1, NULL } };
	const struct sched_world world = {
		.queue = QUEUE, .groups = groups, .group_count = 2, .callbacks = callbacks
	};
	struct saved saved;

	TICK(4, "");
	OK(sched_node_after(B, QUEUE, 9));
	OK(sched_node_after(A, QUEUE, 9));
	saved.size = (size_t)sched_world_save(&world, saved.bytes, sizeof(saved.bytes));
	EQ_STR(dump_saved(saved, SCHED_DUMP_TABLE),
	       "kind=queue tick=4 seen=4\n"
	       "group=5 object=0 number=1 index=0 kind=node callback=0 owner=- on=game state=once "
	       "phase=update remaining=9 duration=9 priority=0 after=6.0.1.0\n"
	       "group=6 object=0 number=1 index=0 kind=node callback=0 owner=- on=game state=once "
	       "phase=update remaining=9 duration=9 priority=0\n");
}

TEST(a_node_has_the_settings_of_the_part_before_it_but_not_of_the_group_before_it)
{
	static const struct sched_part parts[] = { SCHED_PART(struct hero, cast, 1),
						   SCHED_PART(struct hero, cooldown[0], 2),
						   SCHED_PARTS_END };
	static struct hero heroes[2];
	const struct sched_group groups[] = { { 5, parts, &heroes[0], 1, NULL },
					      { 6, parts, &heroes[1], 1, NULL } };
	const struct sched_world world = { .queue = QUEUE, .groups = groups, .group_count = 2 };
	struct saved saved;

	OK(sched_node_set_priority(&heroes[0].cast, 3));
	OK(sched_node_set_priority(&heroes[0].cooldown[0], 3));
	saved.size = (size_t)sched_world_save(&world, saved.bytes, sizeof(saved.bytes));
	EQ_STR(dump_saved(saved, SCHED_DUMP_TABLE),
	       "kind=queue tick=0 seen=0\n"
	       "group=5 object=0 number=1 index=0 kind=node owner=- state=idle priority=3\n"
	       "group=5 object=0 number=2 index=0 kind=node owner=- state=idle priority=3\n"
	       "group=6 object=0 number=1 index=0 kind=node owner=- state=idle priority=0\n"
	       "group=6 object=0 number=2 index=0 kind=node owner=- state=idle priority=0\n");
}

/* Two nodes on a clock of their object, whose ends are times and not what is left. */
TEST(distant_ends_of_version_3_tie_on_their_own_clock)
{
	struct saved saved = array_by_hand(
		3, "02000000 01000000 03 01000000 04000000 01 02000000 01 00000000 "
		   "01 01 00 050000000000 070000000000 00000000 01000000 01000000 00 "
		   "5c 03 00000000 01000000 00000000 05000000 20 0900000000 0900000000 010000 "
		   "44 20 0900000000 0900000000 020000");

	HAS(dump_saved(saved, SCHED_DUMP_TABLE),
	    " end=9 duration=9 priority=0 policy=skip cap=1000 after=0.4.1\n");
}

/* The peers differ in their counters, and in the order of armings that do not tie. */
static void set_up_heroes(struct hero heroes[3], struct sched_loop *loop, bool backwards)
{
	memset(heroes, 0, 3 * sizeof(*heroes));
	sched_loop_init(loop);
	for (int i = 0; i < 3; i++) {
		int at = backwards ? 2 - i : i;
		struct hero *hero = &heroes[at];

		OK(sched_clock_init(&hero->time, &loop->game));
		for (int times = backwards ? 5 : 1; times; times--)
			OK(sched_node_every_n(&hero->cast, &hero->time.fixed, (1 + at) * SECOND,
					      SECOND, 9));
	}
}

/* Returns the only line of b that differs from a's, or "". */
static const char *line_that_differs(const char *a, const char *b)
{
	const char *found = "";

	for (; *a && *b; a = strchr(a, '\n') + 1, b = strchr(b, '\n') + 1) {
		if (strncmp(a, b, strcspn(a, "\n") + 1) != 0) {
			EQ_STR(found, "");
			found = b;
		}
	}
	NO(*a || *b);
	return found;
}

TEST(one_difference_between_peers_is_that_line)
{
	static const char *const lines[] = { "", "object=1 number=1 ", "object=1 number=3 ",
					     "object=1 number=3 " };
	static struct sched_loop loop[2];
	static struct hero ours[3], theirs[3];

	for (size_t change = 0; change < COUNT_OF(lines); change++) {
		struct sink first;
		const char *line;

		set_up_heroes(ours, &loop[0], false);
		set_up_heroes(theirs, &loop[1], true);
		if (change == 1)
			OK(sched_clock_set_scale(&theirs[1].time, 1.0001));
		if (change == 2)
			OK(sched_node_set_runs_left(&theirs[1].cast, 1000000));
		if (change == 3)
			OK(sched_node_set_remaining(&theirs[1].cast, 2 * SECOND + 1));
		dump_saved(save_heroes(ours, 3), SCHED_DUMP_TABLE);
		first = text;
		line = line_that_differs(first.bytes,
					 dump_saved(save_heroes(theirs, 3), SCHED_DUMP_TABLE));
		EQ_MEM(line, lines[change], change ? strlen(lines[change]) : 1);
		dump_saved(save_heroes(ours, 3), SCHED_DUMP_JSON);
		first = text;
		line = line_that_differs(first.bytes,
					 dump_saved(save_heroes(theirs, 3), SCHED_DUMP_JSON));
		EQ(*line != '\0', change != 0);
	}
}

static void expect_no_dump(const uint8_t *bytes, size_t size)
{
	long err = sched_record_check(bytes, size);

	LT(err, 0);
	text = (struct sink){ .size = 0 };
	EQ(sched_record_dump(bytes, size, SCHED_DUMP_JSON, sink_write, &text), err);
	EQ(text.calls, 0);
}

TEST(an_unsound_record_writes_nothing)
{
	struct saved saved = save_hero(hero_busy(0));

	expect_no_dump(NULL, saved.size);
	expect_no_dump(forged_ref(old_busy_hero(), PET_AT, REF_PART, PART_ID(5, 0)).bytes,
		       OLD_HERO_SIZE);
	for (size_t i = 0; i < saved.size; i++) {
		expect_no_dump(saved.bytes, i);
		saved.bytes[i] ^= 1;
		expect_no_dump(saved.bytes, saved.size);
		saved.bytes[i] ^= 1;
	}
}

TEST(a_bad_argument_or_a_failed_write_is_reported)
{
	struct saved saved = save_hero(hero_busy(0));

	text = (struct sink){ .fail_at = 2, .result = -ENOSPC };
	EQ(sched_record_dump(saved.bytes, saved.size, SCHED_DUMP_TABLE, NULL, NULL), -EINVAL);
	EQ(sched_record_dump(saved.bytes, saved.size, (enum sched_format)3, sink_write, &text),
	   -EINVAL);
	EQ(sched_record_dump(saved.bytes, saved.size, SCHED_DUMP_TABLE, sink_write, &text),
	   -ENOSPC);
	EQ(text.calls, 2);
}
