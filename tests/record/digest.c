/* Digests: what must show in one, and what must not. */
#include "harness.h"

static void expect_distinct(const uint64_t *digests, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < i; j++)
			if (digests[i] == digests[j])
				FAIL("states %zu and %zu have the same digest", j, i);
}

/* Each differs from some other in one respect alone. */
static const struct variant {
	const char *fn_name;
	sched_time start, first, remaining, period;
	uint32_t runs, cap, pauses;
	enum sched_late_policy policy;
	int priority;
	bool paused;
} variants[] = {
	{ .remaining = 0 },
	{ .remaining = 1 },
	{ .start = -1, .remaining = 1 },
	{ .first = 1 },
	{ .period = 1 },
	{ .period = 2 },
	{ .period = 1, .runs = 2 },
	{ .period = 1, .runs = 3 },
	{ .cap = 1 },
	{ .policy = SCHED_LATE_RESTART },
	{ .paused = true },
	{ .priority = 1 },
	{ .priority = -1 },
	{ .priority = -128 },
	{ .priority = 1, .paused = true },
	{ .pauses = 1 },
	{ .pauses = 2 },
	{ .fn_name = "ab" },
	{ .fn_name = "ac" },
	{ .fn_name = "ba" },
};

static uint64_t digest_of(const struct variant *v)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(v->start);
	struct sched_owner owner = SCHED_OWNER_INIT(NULL);
	struct sched_node node;

	sched_node_init_named(&node, NULL, v->fn_name);
	sched_node_set_late_policy(&node, v->policy);
	sched_node_set_catch_up_cap(&node, v->cap);
	sched_node_set_priority(&node, v->priority);
	if (v->runs)
		sched_node_every_n(&node, &queue, v->first, v->period, v->runs);
	else if (v->period)
		sched_node_every(&node, &queue, v->first, v->period);
	else
		sched_node_after(&node, &queue, v->first);
	sched_node_set_remaining(&node, v->remaining);
	if (v->paused)
		sched_node_pause(&node);
	sched_node_set_owner(&node, &owner);
	for (uint32_t i = 0; i < v->pauses; i++)
		sched_owner_pause(&owner);
	return queue_digest(&queue);
}

TEST(every_part_of_a_node_shows)
{
	uint64_t digests[COUNT_OF(variants)];

	for (size_t i = 0; i < COUNT_OF(variants); i++)
		digests[i] = digest_of(&variants[i]);
	expect_distinct(digests, COUNT_OF(digests));
}

TEST(every_change_to_a_loop_shows)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_node node = SCHED_NODE_INIT(NULL);
	struct sched_clock clock, twin;
	uint64_t digests[16], *next = digests;

#define after(change) ((change), *next++ = loop_digest(&loop))
	after(sched_loop_set_step(&loop, SCHED_MS));
	after(sched_loop_set_step(&loop, 2 * SCHED_MS));
	after(sched_clock_init(&clock, &loop.game));
	after(sched_clock_init(&twin, &loop.game));
	after(sched_clock_set_parent(&twin, &clock));
	after(sched_clock_set_scale(&clock, 2));
	after(sched_clock_set_scale(&clock, 2.0 / 3));
	after(sched_clock_pause(&clock));
	after(sched_node_after(&node, &twin.update, SCHED_SECOND));
	after(sched_node_after(&node, &twin.fixed, SCHED_SECOND));
	after(sched_node_after(&node, &loop.real.fixed, SCHED_SECOND));
	after(sched_loop_advance(&loop, 2 * SCHED_MS));
	after(sched_loop_run(&loop, SCHED_UPDATE));
	after(sched_loop_run(&loop, SCHED_FIXED));
	after(sched_loop_set_enabled(&loop, false));
#undef after
	expect_distinct(digests, (size_t)(next - digests));
}

/* A third of a flick or two thirds: the time is 0 either way. */
static uint64_t with_thirds(bool nested, sched_time thirds)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_clock child, *clock = nested ? &child : &loop.game;

	sched_clock_init(&child, &loop.game);
	sched_clock_set_scale(clock, 1.0 / 3);
	sched_loop_set_frame_cap(&loop, thirds); /* so that real time is the same either way */
	sched_loop_frame(&loop, 2);
	EQ(sched_clock_now(clock), 0);
	return nested ? clock_digest(clock) : loop_digest(&loop);
}

TEST(part_of_a_flick_shows)
{
	NE(with_thirds(true, 1), with_thirds(true, 2));
	NE(with_thirds(false, 1), with_thirds(false, 2));
}

static uint64_t armed_in_order(const size_t order[3], bool tie)
{
	static const char *const names[] = { "a", "b", "c" };
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node nodes[3];

	for (size_t i = 0; i < 3; i++) {
		sched_node_init_named(&nodes[i], NULL, names[order[i]]);
		sched_node_after(&nodes[i], &queue, tie ? 1 : (sched_time)order[i]);
	}
	return queue_digest(&queue);
}

TEST(arming_order_shows_only_among_ties)
{
	static const size_t forward[] = { 0, 1, 2 }, swapped[] = { 1, 0, 2 };

	EQ(armed_in_order(forward, false), armed_in_order(swapped, false));
	NE(armed_in_order(forward, true), armed_in_order(swapped, true));
}

TEST(the_shape_of_the_tree_does_not_show)
{
	static struct sched_node nodes[100];
	uint64_t first = 0;
	size_t order[100];

	for (uint32_t seed = 0; seed < 10; seed++) {
		struct sched_queue queue = SCHED_QUEUE_INIT(0);

		sample_shuffle(order, 100, seed);
		for (size_t i = 0; i < 100; i++)
			sched_node_after(&nodes[i], &queue, (sched_time)order[i] / 2);
		first = seed ? first : queue_digest(&queue);
		EQ(queue_digest(&queue), first);
		sched_queue_clear(&queue);
	}
}

TEST(ticks_to_come_show_and_ticks_gone_by_do_not)
{
	struct sched_queue young = SCHED_QUEUE_INIT(0), old = SCHED_QUEUE_INIT(0);
	struct sched_node nodes[2];

	log_nodes(nodes, "ab");
	sched_queue_tick(&old, 0);
	sched_node_after_ticks(&nodes[0], &young, 3);
	sched_node_after_ticks(&nodes[1], &old, 3);
	EQ(queue_digest(&young), queue_digest(&old));
	sched_queue_tick(&old, 0);
	NE(queue_digest(&young), queue_digest(&old));
}

TEST(peers_agree_on_game_time_whatever_their_real_time)
{
	static struct sample a, b;
	struct sched_node menu = SCHED_NODE_INIT(NULL);

	sample_populate(&a);
	sample_populate(&b);
	sched_clock_set_name(&b.cast.clock[0], "zone");
	sched_loop_reset_stats(&b.loop);
	EQ(loop_digest(&a.loop), loop_digest(&b.loop));
	sched_node_every(&menu, &b.loop.real.update, 1, SCHED_MS);
	sched_loop_frame(&a.loop, 50 * SCHED_MS);
	sched_loop_frame(&b.loop, 50 * SCHED_MS);
	NE(loop_digest(&a.loop), loop_digest(&b.loop));
	EQ(clock_digest(&a.loop.game), clock_digest(&b.loop.game));
}

TEST(the_frames_part_of_a_flick_does_not_show_in_a_fixed_step)
{
	uint64_t digests[2];

	for (int extra = 0; extra < 2; extra++) {
		struct sched_loop loop = SCHED_LOOP_INIT(loop);

		sched_clock_set_scale(&loop.game, 1.0 / 3);
		sched_loop_advance(&loop, SCHED_SECOND / 20 + extra);
		sched_loop_run(&loop, SCHED_FIXED);
		digests[extra] = clock_digest(&loop.game);
	}
	EQ(digests[0], digests[1]);
}

static uint64_t with_siblings(double first, double second)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_clock clocks[2];

	sched_clock_init(&clocks[0], &loop.game);
	sched_clock_init(&clocks[1], &loop.game);
	sched_clock_set_scale(&clocks[0], first);
	sched_clock_set_scale(&clocks[1], second);
	return loop_digest(&loop);
}

TEST(every_sibling_shows_and_their_order_does_not)
{
	EQ(with_siblings(2, 3), with_siblings(3, 2));
	NE(with_siblings(2, 3), with_siblings(2, 4));
	NE(with_siblings(2, 3), with_siblings(4, 3));
}

TEST(a_detached_clock_has_a_digest_and_null_has_none)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_clock clock;
	uint64_t attached;

	sched_clock_init(&clock, &loop.game);
	sched_loop_frame(&loop, 5);
	attached = clock_digest(&clock);
	sched_clock_fini(&clock);
	EQ(clock_digest(&clock), attached);
	EQ(queue_digest(NULL), 0);
	EQ(clock_digest(NULL), 0);
	EQ(loop_digest(NULL), 0);
}

struct digests {
	uint64_t queue, clock, loop;
};

static struct digests named(void)
{
	return (struct digests){ queue_digest(&HERO->fixed), clock_digest(ZONE),
				 loop_digest(LOOP) };
}

static struct digests unnamed(void)
{
	return (struct digests){ sched_queue_digest_unnamed(&HERO->fixed),
				 sched_clock_digest_unnamed(ZONE),
				 sched_loop_digest_unnamed(LOOP) };
}

/* A node on each of three queues, with a callback that is spelt that way. */
static void build_with(const char *spelling, sched_time delay)
{
	struct sched_queue *queues[] = { &HERO->fixed, &ZONE->update, &REAL->update };

	world_reset();
	world_tower(2, 0.5);
	for (int i = 0; i < 3; i++) {
		sched_node_init_named(NODE(i), probe_run, spelling);
		OK(sched_node_after(NODE(i), queues[i], delay));
	}
}

static void expect_all_differ(struct digests a, struct digests b)
{
	YES(a.queue != b.queue && a.clock != b.clock && a.loop != b.loop);
}

TEST(unnamed_digests_agree_between_builds_that_spell_a_callback_differently)
{
	struct digests with_names, without, now;

	build_with("cb", 5);
	with_names = named();
	without = unnamed();
	build_with("&cb", 5);
	expect_all_differ(named(), with_names);
	now = unnamed();
	EQ_MEM(&now, &without, sizeof(now));
	OK(sched_node_set_priority(A, 1));
	expect_all_differ(unnamed(), without);
	build_with("cb", 6);
	expect_all_differ(unnamed(), without);
	EQ(sched_queue_digest_unnamed(NULL), 0);
	EQ(sched_clock_digest_unnamed(NULL), 0);
	EQ(sched_loop_digest_unnamed(NULL), 0);
}

/* The values are those of the first release. */
TEST(a_game_that_uses_no_later_call_keeps_its_digests)
{
	static struct sample game;

	sample_populate(&game);
	EQ(loop_digest(&game.loop), UINT64_C(0x98926e302f3a76bb));
	EQ(clock_digest(&game.loop.game), UINT64_C(0x2bacaa0f24ddb013));
	EQ(queue_digest(&game.loop.game.fixed), UINT64_C(0xed405d8130429f52));
	sample_future(&game.loop, &game.cast);
	EQ(loop_digest(&game.loop), UINT64_C(0xf0009596ac6975e7));
}

TEST(a_chain_limit_is_a_setting_and_does_not_show)
{
	uint64_t queue = queue_digest(QUEUE), loop = loop_digest(LOOP);

	OK(sched_queue_set_chain_limit(QUEUE, 0));
	OK(sched_loop_set_chain_limit(LOOP, 0));
	EQ(queue_digest(QUEUE), queue);
	EQ(loop_digest(LOOP), loop);
}

TEST(only_the_name_of_a_cxx_timer_ends_at_its_bracket)
{
	struct digests plain, now;

	build_with("gamesched::timer", 5);
	plain = named();
	build_with("gamesched::timer<boss.cpp:42>", 5);
	now = named();
	EQ_MEM(&now, &plain, sizeof(now));
	build_with("games<1>", 5);
	plain = named();
	build_with("games<2>", 5);
	expect_all_differ(named(), plain);
}
