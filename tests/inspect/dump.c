/* Dumps: the exact text of each format, the summary, and errors. */
#define _POSIX_C_SOURCE 200809L
#include "harness.h"

#include <stdio.h>

static struct sink text;

static const char *dump_loop(struct sched_loop *loop, enum sched_format format)
{
	text = (struct sink){ .size = 0 };
	OK(sched_loop_dump(loop, format, sink_write, &text));
	return text.bytes;
}

static const char *dump_queue(struct sched_queue *queue, enum sched_format format)
{
	text = (struct sink){ .size = 0 };
	OK(sched_queue_dump(queue, format, sink_write, &text));
	return text.bytes;
}

#define expect_text(dump, part)                                                                    \
	(strstr(dump, part) ? (void)0 : FAIL("no '%s' in\n%s", part, text.bytes))

struct scene {
	struct sched_loop loop;
	struct sched_clock ice, under;
	struct sched_owner orc;
	struct sched_node node[9];
};

static void set_up(struct scene *s)
{
	struct sched_node *node = s->node;

	sched_loop_init(&s->loop);
	sched_clock_init(&s->ice, &s->loop.game);
	sched_clock_init(&s->under, &s->ice);
	sched_clock_set_name(&s->under, "frozen");
	sched_clock_pause(&s->ice);
	sched_owner_init(&s->orc, NULL);
	sched_owner_set_name(&s->orc, "orc");
	sched_owner_pause(&s->orc);
	sched_loop_frame(&s->loop, 250 * SCHED_MS);
	for (size_t i = 0; i < COUNT_OF(s->node); i++)
		sched_node_init_named(&node[i], NULL, i % 3 ? "think" : "burn");
	sched_node_set_name(&node[0], "torch");
	sched_node_after(&node[0], &s->loop.real.update, 1500 * SCHED_MS);
	sched_node_every(&node[1], &s->loop.game.fixed, SCHED_MS, SCHED_SECOND / 3);
	sched_node_after_ticks(&node[2], &s->loop.game.update, 12);
	sched_node_after(&node[3], &s->loop.game.update, SCHED_NEVER);
	sched_owner_after(&s->orc, &node[4], &s->loop.game.update, SCHED_SECOND);
	sched_node_every(&node[5], &s->loop.game.update, 2 * SCHED_SECOND, SCHED_NEVER);
	sched_node_pause(&node[5]);
	sched_node_each_tick(&node[6], &s->under.fixed);
	sched_node_each_tick(&node[7], &s->under.update);
	sched_node_after(&node[8], &s->under.update, 20 * SCHED_MS);
}

/* clang-format off */
static const char table[] =
"callback  name   owner  clock   phase   state          end          remaining    period       ticks\n"
"burn      torch  -      real    update  once           1.750000000  1.500000000  -            -      duration=1.500000000\n"
"think     -      -      game    fixed   periodic       0.251000000  0.001000000  0.333333333  -      duration=0.001000000\n"
"think     -      -      game    update  after-ticks    -            -            -            12     all_ticks=12\n"
"burn      -      -      game    update  once           never        never        -            -      duration=never\n"
"think     -      orc    game    update  owner-paused   -            1.000000000  -            -      duration=1.000000000 owner_pauses=1\n"
"think     -      -      game    update  paused         -            2.000000000  never        -      duration=2.000000000\n"
"burn      -      -      frozen  fixed   clock-stopped  -            -            -            1\n"
"think     -      -      frozen  update  each-tick      -            -            -            1\n"
"think     -      -      frozen  update  clock-stopped  0.020000000  0.020000000  -            -      duration=0.020000000\n"
"\n"
"clock   parent  time\n"
"real    -       0.250000000\n"
"game    -       0.250000000\n"
"#2      game    0.000000000  paused=true\n"
"frozen  #2      0.000000000\n"
"\n"
"pending  callback\n"
"      6  think\n"
"      3  burn\n";
/* clang-format on */

TEST(a_table_shows_every_state_and_changes_nothing)
{
	struct scene s;
	uint64_t digest;

	set_up(&s);
	digest = loop_digest(&s.loop);
	EQ_STR(dump_loop(&s.loop, SCHED_DUMP_TABLE), table);
	EQ_STR(dump_loop(&s.loop, SCHED_DUMP_SUMMARY), strstr(table, "pending"));
	EQ(loop_digest(&s.loop), digest);
}

#define USUAL_FIELDS                                                                               \
	"\"runs\":0,\"policy\":\"catch-up\",\"cap\":1000,\"depth\":0,\"set_aside\":false,"         \
	"\"owner_pauses\":0,\"pauses_owner\":false}"

TEST(a_table_shows_a_policy_or_a_cap_only_if_it_was_set)
{
	OK(sched_node_every(A, &REAL->update, SECOND, SECOND));
	NO(strstr(dump_loop(LOOP, SCHED_DUMP_TABLE), "policy="));
	NO(strstr(text.bytes, "cap="));
	expect_text(dump_loop(LOOP, SCHED_DUMP_JSON), "\"policy\":\"skip\",\"cap\":1000,");
	OK(sched_node_set_late_policy(A, SCHED_LATE_SKIP));
	OK(sched_node_set_catch_up_cap(A, SCHED_CATCH_UP_CAP));
	expect_text(dump_loop(LOOP, SCHED_DUMP_TABLE), " policy=skip cap=1000\n");
}

TEST(a_node_that_pauses_its_owner_says_so_and_counts_as_a_pause)
{
	OK(sched_owner_after(OWNER, A, QUEUE, 2 * SECOND));
	OK(sched_owner_pause_for(OWNER, B, QUEUE, SECOND));
	dump_queue(QUEUE, SCHED_DUMP_TABLE);
	expect_text(text.bytes, " duration=1.000000000 owner_pauses=1 pauses_owner=true\n");
	expect_text(text.bytes, " duration=2.000000000 owner_pauses=1\n");
	expect_text(text.bytes, " owner-paused ");
	OK(sched_owner_pause(OWNER));
	expect_text(dump_queue(QUEUE, SCHED_DUMP_JSON),
		    "\"owner_pauses\":2,\"pauses_owner\":true}");
}

TEST(json_counts_in_flicks)
{
	struct scene s;

	set_up(&s);
	sched_node_cancel(&s.node[4]);
	sched_node_cancel(&s.node[5]);
	sched_node_every(&s.node[1], &s.loop.game.update, 5, 7);
	EQ_STR(dump_queue(&s.loop.game.update, SCHED_DUMP_JSON),
	       "{\"flicks_per_second\":705600000,\"pending\":3,\"nodes\":[\n"
	       "{\"callback\":\"think\",\"name\":null,\"owner\":null,\"clock\":\"game\","
	       "\"phase\":\"update\",\"state\":\"after-ticks\",\"end\":null,\"remaining\":null,"
	       "\"period\":null,\"ticks\":12,\"duration\":null,\"late\":null,\"all_ticks\":"
	       "12," USUAL_FIELDS ",\n"
	       "{\"callback\":\"think\",\"name\":null,\"owner\":null,\"clock\":\"game\","
	       "\"phase\":\"update\",\"state\":\"periodic\",\"end\":176400005,\"remaining\":5,"
	       "\"period\":7,\"ticks\":null,\"duration\":5,\"late\":null,\"all_ticks\":"
	       "0," USUAL_FIELDS ",\n"
	       "{\"callback\":\"burn\",\"name\":null,\"owner\":null,\"clock\":\"game\","
	       "\"phase\":\"update\",\"state\":\"once\",\"end\":null,\"remaining\":null,"
	       "\"period\":null,\"ticks\":null,\"duration\":null,\"late\":null,\"all_ticks\":"
	       "0," USUAL_FIELDS "\n],\"summary\":[\n"
	       "{\"count\":2,\"callback\":\"think\"},\n{\"count\":1,\"callback\":\"burn\"}]}\n");
}

TEST(a_priority_shows_only_where_there_is_one)
{
	probe_arm_row(QUEUE, 3, SECOND, 0);
	OK(sched_node_set_priority(A, 127));
	OK(sched_node_set_priority(C, -128));
	dump_queue(QUEUE, SCHED_DUMP_TABLE);
	expect_text(text.bytes, "-      priority=-128 duration=");
	expect_text(text.bytes, "-      duration=");
	expect_text(text.bytes, "-      priority=127 duration=");
	dump_queue(QUEUE, SCHED_DUMP_JSON);
	expect_text(text.bytes, "\"ticks\":null,\"priority\":-128,");
	expect_text(text.bytes, "\"ticks\":null,\"duration\":");
	expect_text(text.bytes, "\"ticks\":null,\"priority\":127,");
	YES(sched_node_cancel(A));
	YES(sched_node_cancel(C));
	NO(strstr(dump_queue(QUEUE, SCHED_DUMP_TABLE), "priority"));
}

TEST(a_node_without_a_callback_says_so)
{
	sched_node_init_named(A, NULL, NULL);
	OK(sched_node_after(A, QUEUE, 1));
	expect_text(dump_queue(QUEUE, SCHED_DUMP_TABLE), "ticks\n(none)  ");
	expect_text(dump_queue(QUEUE, SCHED_DUMP_JSON), "\n{\"callback\":null,\"name\"");
}

TEST(nothing_pending_is_still_a_dump)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);

	EQ_STR(dump_queue(&queue, SCHED_DUMP_TABLE),
	       "callback  name  owner  clock  phase  state  end  remaining  period  ticks\n"
	       "\npending  callback\n");
	EQ_STR(dump_queue(&queue, SCHED_DUMP_JSON),
	       "{\"flicks_per_second\":705600000,\"pending\":0,\"nodes\":[\n],\"summary\":[]}\n");
}

TEST(times_at_the_extremes)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node node = SCHED_NODE_INIT(NULL);

	sched_node_at(&node, &queue, -SCHED_MS / 2);
	expect_text(dump_queue(&queue, SCHED_DUMP_TABLE),
		    "NULL      -     -      -      update  once   -0.000500000  0.000000000 ");
	sched_node_at(&node, &queue, -INT64_MAX);
	expect_text(dump_queue(&queue, SCHED_DUMP_JSON), "\"end\":-9223372036854775807,");
	sched_node_at(&node, &queue, SCHED_NEVER - 1);
	expect_text(dump_queue(&queue, SCHED_DUMP_TABLE), " 13071672387.832732151 ");
}

TEST(what_has_no_name_shows_a_number)
{
	struct scene s;
	char part[160];

	set_up(&s);
	sched_owner_set_name(&s.orc, NULL);
	sched_node_cancel(&s.node[0]);
	(sched_node_init)(&s.node[0], log_note);
	sched_owner_after(&s.orc, &s.node[0], &s.ice.update, 1);
	snprintf(part, sizeof(part),
		 "{\"callback\":\"%#jx\",\"name\":null,\"owner\":\"+0\",\"clock\":\"#2\",",
		 (uintmax_t)(uintptr_t)log_note);
	expect_text(dump_loop(&s.loop, SCHED_DUMP_JSON), part);
	snprintf(part, sizeof(part), "\n      1  %#jx\n", (uintmax_t)(uintptr_t)log_note);
	expect_text(dump_loop(&s.loop, SCHED_DUMP_SUMMARY), part);
	expect_text(dump_queue(&s.ice.update, SCHED_DUMP_TABLE), "  +0     #1  ");
}

TEST(a_node_shows_its_settings_and_its_last_run)
{
	OK(sched_node_every_n(A, QUEUE, SECOND, SECOND, 5));
	OK(sched_node_set_late_policy(A, SCHED_LATE_CATCH_UP));
	OK(sched_node_set_catch_up_cap(A, 3));
	EQ(sched_queue_tick(QUEUE, SECOND + 1), 1);
	expect_text(dump_queue(QUEUE, SCHED_DUMP_TABLE),
		    "-      late=0.000000001 runs=4 policy=catch-up cap=3\n");
	OK(sched_node_set_late_policy(A, SCHED_LATE_RESTART));
	expect_text(dump_queue(QUEUE, SCHED_DUMP_JSON),
		    "\"duration\":null,\"late\":1,\"all_ticks\":0,\"runs\":4,\"policy\":"
		    "\"restart\",\"cap\":3,");
}

TEST(json_lists_the_nodes_of_a_loop_and_then_its_clocks)
{
	OK(sched_node_after(A, &GAME->update, 1));
	expect_text(dump_loop(LOOP, SCHED_DUMP_JSON), "}\n],\"clocks\":[\n{\"clock\":\"real\",");
}

TEST(a_clock_without_nodes_shows_all_its_state)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_clock clock;

	OK(sched_clock_init(&clock, &loop.game));
	OK(sched_clock_set_scale(&clock, 0.25));
	EQ(sched_loop_frame(&loop, 9), 0);
	OK(sched_clock_hold(&clock));
	OK(sched_clock_hold(&clock));
	expect_text(dump_loop(&loop, SCHED_DUMP_TABLE),
		    "\n#1     game    0.000000002  scale=1/4 holds=2 fraction=1073741824\n\n");
	expect_text(dump_loop(&loop, SCHED_DUMP_JSON),
		    "},\n{\"clock\":\"#1\",\"parent\":\"game\",\"time\":2,\"scale\":[1,4],"
		    "\"paused\":false,\"holds\":2,\"fraction\":1073741824}\n],\"summary\":[");
}

struct peer {
	struct sched_loop loop;
	struct hero {
		struct sched_clock clock;
		struct sched_owner owner;
		struct sched_node node;
	} hero[20];
	struct sink dump;
};

static void set_up_peer(struct peer *peer)
{
	memset(peer, 0, sizeof(*peer));
	sched_loop_init(&peer->loop);
	for (struct hero *hero = peer->hero; hero < peer->hero + COUNT_OF(peer->hero); hero++) {
		OK(sched_clock_init(&hero->clock, &peer->loop.game));
		OK(sched_node_set_owner(&hero->node, &hero->owner));
		OK(sched_node_every_n(&hero->node, &hero->clock.fixed, SECOND, SECOND, 9));
	}
}

static int lines_that_differ(struct peer peer[2], enum sched_format format)
{
	const char *a = peer[0].dump.bytes, *b = peer[1].dump.bytes;
	int count = 0;

	for (int i = 0; i < 2; i++) {
		peer[i].dump.size = 0;
		OK(sched_loop_dump(&peer[i].loop, format, sink_write, &peer[i].dump));
	}
	for (; *a && *b; a = strchr(a, '\n') + 1, b = strchr(b, '\n') + 1)
		count += strncmp(a, b, strcspn(a, "\n") + 1) != 0;
	NO(*a || *b);
	return count;
}

TEST(one_difference_between_peers_is_one_line)
{
	static struct peer peer[2];
	struct hero *hero = &peer[1].hero[7];

	for (int change = 0; change <= 4; change++) {
		set_up_peer(&peer[0]);
		set_up_peer(&peer[1]);
		if (change == 1)
			OK(sched_clock_set_scale(&hero->clock, 1.0001));
		if (change == 2)
			OK(sched_node_set_runs_left(&hero->node, 1000000));
		if (change == 3)
			OK(sched_node_set_remaining(&hero->node, SECOND + 1));
		if (change == 4)
			OK(sched_node_set_priority(&hero->node, 1));
		EQ(lines_that_differ(peer, SCHED_DUMP_TABLE), change != 0);
		EQ(lines_that_differ(peer, SCHED_DUMP_JSON), change != 0);
	}
}

enum { CROWD = 600, KEPT = 1024 };

static int keep_the_end(void *context, const char *bytes, size_t size)
{
	(void)context;
	if (text.size > KEPT) {
		memmove(text.bytes, text.bytes + text.size - KEPT, KEPT);
		text.size = KEPT;
	}
	return sink_write(&text, bytes, size);
}

/* Callback i of so many has 1 + i * 7 % 5 nodes.  They are armed in a scrambled order. */
static void expect_summary(size_t callbacks)
{
	static struct sched_node nodes[CROWD];
	static char names[100][4], expected[2048];
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	size_t order[100], total = 0, shown = 0;
	char *at = expected + sprintf(expected, "pending  callback\n");

	sample_shuffle(order, callbacks, 7);
	for (size_t i = 0; i < callbacks; i++) {
		sprintf(names[order[i]], "%c%c", '0' + (int)order[i] / 10,
			'0' + (int)order[i] % 10);
		for (size_t n = 0; n < 1 + order[i] * 7 % 5; n++, total++) {
			sched_node_init_named(&nodes[total], NULL, names[order[i]]);
			sched_node_after(&nodes[total], &queue, (sched_time)n);
		}
	}
	for (size_t count = 5; count; count--) {
		for (size_t i = 0; i < callbacks; i++) {
			if (1 + i * 7 % 5 != count || shown++ >= 32)
				continue;
			at += sprintf(at, "%7zu  %s\n", count, names[i]);
			total -= count;
		}
	}
	if (total)
		sprintf(at, "%7zu  (others)\n", total);
	EQ_STR(dump_queue(&queue, SCHED_DUMP_SUMMARY), expected);
	if (callbacks == 33) {
		OK(sched_queue_dump(&queue, SCHED_DUMP_JSON, keep_the_end, NULL));
		expect_text(text.bytes, "},\n{\"count\":1,\"callback\":\"(others)\"}]}\n");
	}
}

TEST(a_summary_shows_the_32_commonest_callbacks)
{
	static const size_t sizes[] = { 1, 31, 32, 33, 64, 65, 100 };

	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		expect_summary(sizes[i]);
}

TEST(callbacks_are_told_apart_by_text_and_then_by_address)
{
	static const char copy[] = "ab";
	static const char *const names[] = { "\xc3\xa9", "ab", "a", copy, NULL, "ab", "abc", NULL };
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node nodes[COUNT_OF(names)];

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		sched_node_init_named(&nodes[i], i == 5 ? log_note : NULL, names[i]);
		sched_node_after(&nodes[i], &queue, 1);
	}
	EQ_STR(dump_queue(&queue, SCHED_DUMP_SUMMARY),
	       "pending  callback\n      2  (none)\n      2  ab\n      1  a\n      1  ab\n"
	       "      1  abc\n      1  \xc3\xa9\n");
}

TEST(counts_line_up_on_the_right)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node nodes[19];

	for (size_t i = 0; i < 19; i++) {
		sched_node_init_named(&nodes[i], NULL, i < 9 ? "nine" : "ten");
		sched_node_after(&nodes[i], &queue, 1);
	}
	expect_text(dump_queue(&queue, SCHED_DUMP_SUMMARY), "\n     10  ten\n      9  nine\n");
}

static void dump_held(void *queue)
{
	expect_text(dump_queue(queue, SCHED_DUMP_SUMMARY), "      1  arm_in_place\n");
	expect_text(dump_queue(queue, SCHED_DUMP_TABLE), " set_aside=true\n");
}

TEST(a_dump_in_a_callback_shows_a_node_set_aside)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node held;

	during_cut(&queue, &held, dump_held, &queue);
}

TEST(a_write_error_ends_the_output_and_is_returned)
{
	struct scene s;

	set_up(&s);
	for (enum sched_format format = 0; format <= SCHED_DUMP_JSON; format++) {
		int calls;

		dump_loop(&s.loop, format);
		calls = text.calls;
		GE(calls, format == SCHED_DUMP_SUMMARY ? 1 : 4);
		for (int call = 1; call <= calls; call++) {
			text = (struct sink){ .fail_at = call, .result = -EPIPE };
			EQ(sched_loop_dump(&s.loop, format, sink_write, &text), -EPIPE);
			EQ(text.calls, call);
		}
		text = (struct sink){ .fail_at = 1, .result = 1 };
		OK(sched_loop_dump(&s.loop, format, sink_write, &text));
		EQ(text.calls, calls);
	}
}

TEST(bad_arguments_write_nothing)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);

	text.calls = 0;
	EQ(sched_queue_dump(NULL, SCHED_DUMP_JSON, sink_write, &text), -EINVAL);
	EQ(sched_loop_dump(NULL, SCHED_DUMP_JSON, sink_write, &text), -EINVAL);
	EQ(sched_queue_dump(&queue, SCHED_DUMP_JSON + 1, sink_write, &text), -EINVAL);
	EQ(sched_queue_dump(&queue, SCHED_DUMP_JSON, NULL, &text), -EINVAL);
	EQ(text.calls, 0);
	EQ(sched_queue_print(&queue, SCHED_DUMP_TABLE, NULL), -EINVAL);
	EQ(sched_loop_print(NULL, SCHED_DUMP_TABLE, stderr), -EINVAL);
	EQ(sched_write_file(stderr, NULL, 1), -EINVAL);
}

TEST(a_file_gets_the_same_text)
{
	char back[2 * sizeof(table)] = "";
	FILE *file = tmpfile();
	struct scene s;

	YES(file);
	set_up(&s);
	OK(sched_queue_print(&s.ice.fixed, SCHED_DUMP_SUMMARY, file));
	OK(sched_loop_print(&s.loop, SCHED_DUMP_TABLE, file));
	rewind(file);
	GT(fread(back, 1, sizeof(back) - 1, file), 0);
	fclose(file);
	EQ_MEM(back, "pending  callback\n", 18);
	EQ_STR(back + 18, table);
}

TEST(a_full_file_is_reported_whether_buffered_or_not)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);

	for (int buffered = 0; buffered < 2; buffered++) {
		char room[8];
		FILE *file = fmemopen(room, sizeof(room), "w");

		YES(file);
		if (!buffered)
			setvbuf(file, NULL, _IONBF, 0);
		EQ(sched_loop_print(&loop, SCHED_DUMP_TABLE, file), -EIO);
		EQ(sched_queue_print(&loop.game.fixed, SCHED_DUMP_JSON, file), -EIO);
		fclose(file);
	}
}
