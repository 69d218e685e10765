/* The cases that main.c measures.  Nodes are armed in the order of their indices. */
#include "scale.h"

#define HOUR (3600 * SCHED_SECOND)
#define DAY  (24 * HOUR)

static struct sched_queue queue = SCHED_QUEUE_INIT(0);
static struct sched_loop loop;
static struct sched_node *nodes;
static const struct sched_node *last;
static sched_time last_end;
static size_t runs;

static void expect_next(const struct sched_node *node, sched_time end)
{
	REQUIRE(!last || end > last_end || (end == last_end && node > last));
	last = node;
	last_end = end;
	runs++;
}

static void run_in_order(struct sched_node *node)
{
	REQUIRE(sched_node_end(node) <= sched_queue_now(sched_node_queue(node)));
	expect_next(node, sched_node_end(node));
}

static void begin(size_t n, sched_fn *fn)
{
	nodes = allocate(n, sizeof(*nodes));
	for (size_t i = 0; i < n; i++)
		sched_node_init(&nodes[i], fn);
	sched_queue_init(&queue, 0);
	sched_loop_init(&loop);
	last = NULL;
	runs = 0;
}

/* Runs the queue dry in a hundred ticks. */
static void finish(size_t expected, sched_time until)
{
	long ran = 0;

	REQUIRE(sched_queue_count(&queue) == expected);
	REQUIRE(!sched_queue_check(&queue, NULL));
	for (int tick = 1; tick <= 100; tick++)
		ran += sched_queue_tick(&queue, until / 100 * tick);
	REQUIRE((size_t)ran == expected && runs == expected);
	REQUIRE(!sched_queue_count(&queue));
	free(nodes);
}

static void pending_nodes(size_t n)
{
	begin(n, run_in_order);
	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_node_after(&nodes[i], &queue, random_delay(i, HOUR)));
	REQUIRE(sched_queue_count(&queue) == n);
	for (size_t i = 0; i < n; i += 10)
		REQUIRE(sched_node_cancel(&nodes[i]));
	finish(n - n / 10, HOUR);
}

static void begin_ties(size_t n)
{
	begin(n, run_in_order);
	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_node_at(&nodes[i], &queue, SCHED_SECOND));
}

static void equal_ends(size_t n)
{
	begin_ties(n);
	for (size_t i = 0; i < n / 2; i++)
		REQUIRE(sched_node_cancel(&nodes[shuffled(i, n)]));
	finish(n - n / 2, SCHED_SECOND);
}

static void *shuffled_node(const struct sched_group *group, size_t index)
{
	return &nodes[shuffled(index, group->count)];
}

/* The record has the nodes in no order, and they must run in the order of their arming. */
static void equal_ends_loaded(size_t n)
{
	struct lone {
		struct sched_node node;
	};
	static const struct sched_part parts[] = { SCHED_PART(struct lone, node, 1),
						   SCHED_PARTS_END };
	static const struct sched_callback callbacks[] = { SCHED_CALLBACK(run_in_order, 1),
							   SCHED_CALLBACKS_END };
	const struct sched_group group = { .parts = parts, .count = n, .at = shuffled_node };
	const struct sched_world world = {
		.queue = &queue, .groups = &group, .group_count = 1, .callbacks = callbacks
	};
	long size;
	void *record;

	begin_ties(n);
	REQUIRE((size = sched_world_save(&world, NULL, 0)) > 0);
	record = allocate((size_t)size, 1);
	REQUIRE((size = sched_world_save(&world, record, (size_t)size)) > 0);
	REQUIRE(sched_queue_clear(&queue) == n);
	sched_queue_init(&queue, 0);
	REQUIRE(sched_world_restore(&world, record, (size_t)size) == size);
	free(record);
	finish(n, SCHED_SECOND);
}

static void equal_ends_paused(size_t n)
{
	begin_ties(n);
	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_node_pause(&nodes[shuffled(i, n)]));
	REQUIRE(sched_queue_tick(&queue, 0) == 0 && sched_queue_next(&queue) == SCHED_NEVER);
	for (size_t i = n; i-- > 0;)
		REQUIRE(!sched_node_resume(&nodes[shuffled(i, n)]));
	finish(n, SCHED_SECOND);
}

static void arm_for(struct sched_owner *owner, size_t n)
{
	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_owner_after(owner, &nodes[i], &queue, random_delay(i, HOUR)));
}

static void one_owner(size_t n)
{
	static struct sched_owner owner, moved;

	begin(n, run_in_order);
	arm_for(&owner, n);
	REQUIRE(!sched_owner_move(&moved, &owner));
	REQUIRE(sched_owner_count(&moved) == n);
	REQUIRE(sched_owner_cancel(&moved) == n && !sched_queue_count(&queue));
	arm_for(&owner, n);
	REQUIRE(!sched_owner_pause(&owner));
	REQUIRE(sched_queue_next(&queue) == SCHED_NEVER);
	REQUIRE(!sched_owner_resume(&owner));
	finish(n, HOUR);
	REQUIRE(!sched_owner_count(&owner));
}

static int visit_in_order(struct sched_node *node, void *context)
{
	(void)context;
	expect_next(node, sched_node_remaining(node));
	return 0;
}

/* Paused nodes lie unsorted until a walk, which then makes one sort of them all. */
static void paused_and_walked(size_t n)
{
	struct sched_owner owner = SCHED_OWNER_INIT(NULL);

	begin(n, NULL);
	REQUIRE(!sched_owner_pause(&owner));
	arm_for(&owner, n);
	REQUIRE(!sched_queue_walk(&queue, visit_in_order, NULL) && runs == n);
	REQUIRE(sched_queue_clear(&queue) == n);
	free(nodes);
}

static int slowdown(size_t i)
{
	return 1 + (int)(i % 7);
}

static void run_in_root_order(struct sched_node *node)
{
	sched_time end = sched_node_end(node) * slowdown((size_t)(node - nodes));

	REQUIRE(end <= sched_clock_now(&loop.game));
	expect_next(node, end);
}

static void sibling_clocks(size_t n)
{
	struct sched_clock *clocks = allocate(n, sizeof(*clocks));
	static struct sched_clock parent;

	begin(n, run_in_root_order);
	REQUIRE(!sched_clock_init(&parent, &loop.game));
	for (size_t i = 0; i < n; i++) {
		sched_time delay = random_delay(i, 1000) * SCHED_MS;

		REQUIRE(!sched_clock_init(&clocks[i], &parent));
		REQUIRE(!sched_node_after(&nodes[i], &clocks[i].update, delay));
		REQUIRE(!sched_clock_set_scale(&clocks[i], 1.0 / slowdown(i)));
	}
	REQUIRE(!sched_loop_check(&loop, NULL));
	for (int frame = 0; frame < 7 * 60; frame++)
		REQUIRE(sched_loop_frame(&loop, SCHED_SECOND / 60) >= 0);
	REQUIRE(runs == n && !sched_loop_count(&loop));
	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_node_each_tick(&nodes[i], &clocks[i].fixed));
	sched_clock_fini(&parent);
	REQUIRE(!sched_loop_count(&loop) && !sched_clock_parent(&clocks[n - 1]));
	free(clocks);
	free(nodes);
}

static struct sched_clock *doomed;
static size_t doomed_count;

static void spin(struct sched_node *node)
{
	REQUIRE(!sched_node_at(node, sched_node_queue(node), sched_node_end(node)));
}

static void finish_doomed(struct sched_node *node)
{
	struct sched_stats stats;

	(void)node;
	REQUIRE(!sched_loop_stats(&loop, SCHED_UPDATE, &stats) && stats.cuts == doomed_count);
	for (size_t i = 0; i < doomed_count; i++)
		sched_clock_fini(&doomed[shuffled(i, doomed_count)]);
	runs++;
}

/* A pass cuts n chains, on the game clock or one on each clock, and then finishes n clocks. */
static void finish_clocks_after_cuts(size_t n, bool empty)
{
	struct sched_node last_of_all = SCHED_NODE_INIT(finish_doomed);

	begin(n, spin);
	doomed = allocate(n, sizeof(*doomed));
	doomed_count = n;
	REQUIRE(!sched_loop_set_chain_limit(&loop, 1));
	for (size_t i = 0; i < n; i++) {
		REQUIRE(!sched_clock_init(&doomed[i], &loop.game));
		REQUIRE(!sched_node_after(&nodes[i], empty ? &loop.game.update : &doomed[i].update,
					  1));
	}
	REQUIRE(!sched_node_after(&last_of_all, &loop.game.update, 2));
	REQUIRE(sched_loop_frame(&loop, 2) == (long)n + 1 && runs == 1);
	REQUIRE(sched_loop_count(&loop) == (empty ? n : 0) && !sched_loop_check(&loop, NULL));
	sched_loop_fini(&loop);
	free(doomed);
	free(nodes);
}

static void empty_clocks_finished(size_t n)
{
	finish_clocks_after_cuts(n, true);
}

static void cut_clocks_finished(size_t n)
{
	finish_clocks_after_cuts(n, false);
}

enum { DAILY, DAILY_FIXED, DAILY_SLOWED, AFTER_STEPS, AT_THE_END, CALENDAR };

static size_t days[CALENDAR];

/* Frames and steps land on every midnight, so any lateness is drift. */
static void run_on_time(struct sched_node *node)
{
	REQUIRE(!sched_node_late(node) && sched_clock_now(&loop.game) % DAY == 0);
	days[node - nodes]++;
}

/* In frames of an hour, with fixed steps of 1/60 s. */
static void days_of_game_time(size_t n)
{
	static struct sched_clock third, tenth;
	const sched_time whole = (sched_time)n * DAY;

	begin(CALENDAR, run_on_time);
	REQUIRE(!sched_loop_set_frame_cap(&loop, SCHED_NEVER));
	REQUIRE(!sched_clock_init(&third, &loop.game) && !sched_clock_set_scale(&third, 1.0 / 3));
	REQUIRE(!sched_clock_init(&tenth, &third) && !sched_clock_set_scale(&tenth, 0.1));
	sched_node_every(&nodes[DAILY], &loop.game.update, DAY, DAY);
	sched_node_every(&nodes[DAILY_FIXED], &loop.game.fixed, DAY, DAY);
	sched_node_every(&nodes[DAILY_SLOWED], &tenth.fixed, DAY / 30, DAY / 30);
	sched_node_after_ticks(&nodes[AFTER_STEPS], &third.fixed,
			       whole / sched_loop_step_size(&loop));
	sched_node_after(&nodes[AT_THE_END], &tenth.update, whole / 30);
	for (size_t hour = 0; hour < 24 * n; hour++) {
		REQUIRE(!days[AFTER_STEPS] && !days[AT_THE_END]);
		REQUIRE(sched_loop_frame(&loop, HOUR) >= 0);
	}
	REQUIRE(sched_clock_now(&loop.game) == whole && sched_clock_now(&tenth) == whole / 30);
	for (int i = 0; i < CALENDAR; i++) {
		REQUIRE(days[i] == (i < AFTER_STEPS ? n : 1));
		days[i] = 0;
	}
	sched_loop_fini(&loop);
	free(nodes);
}

const struct scale_case scale_cases[] = {
	{ "paused and walked", paused_and_walked, 100000 },
	{ "pending nodes", pending_nodes, 10000000 },
	{ "equal ends", equal_ends, 1000000 },
	{ "equal ends, loaded", equal_ends_loaded, 1000000 },
	{ "equal ends, paused", equal_ends_paused, 1000000 },
	{ "nodes of an owner", one_owner, 1000000 },
	{ "sibling clocks", sibling_clocks, 100000 },
	{ "empty clocks ended", empty_clocks_finished, 100000 },
	{ "cut clocks ended", cut_clocks_finished, 100000 },
	{ "days of game time", days_of_game_time, 36525 },
	{ NULL, NULL, 0 },
};
