/*
 * The cases of arrays and their records.  main.c bounds the cost of a whole case.  Here each call
 * is also bounded by itself, so that a cheap one cannot grow unseen beside a dear one.
 */
#include "../record/forge.h"
#include "scale.h"

#include <math.h>
#include <string.h>

/* The smallest run of a case has the objects of a usual game. */
enum { USUAL = 2000, LARGEST = 100 * USUAL };

/* The calls before the loads must be linear.  A load files its nodes, and may take n log n. */
enum call { SAVE, DIGEST, CHECK, DUMP, LOAD_OVER, LOAD_BACK, LOAD_ELSEWHERE, CALLS };

static const char *const call_names[CALLS] = {
	"save", "digest", "check", "dump", "load over", "load back", "load elsewhere",
};

static struct sched_loop loop, other_loop;
static size_t size_of_case;
static uint64_t blocks_before;

/* Judges the work since blocks_before. */
static void judge(enum call call)
{
	static double usual[CALLS];
	double n = (double)size_of_case, cost = (double)(blocks - blocks_before) / n;

	if (size_of_case == USUAL)
		usual[call] = cost;
	if (size_of_case == LARGEST)
		printf("  %-16s %.1f per n, from %.1f\n", call_names[call], cost, usual[call]);
	REQUIRE(cost <=
		usual[call] * GROWTH_LIMIT * (call < LOAD_OVER ? 1 : log2(n) / log2(USUAL)));
}

#define JUDGED(call, condition) (blocks_before = blocks, REQUIRE(condition), judge(call))

static int count_bytes(void *total, const char *bytes, size_t size)
{
	(void)bytes;
	*(size_t *)total += size;
	return 0;
}

static void check_and_dump(const void *record, long size, enum sched_format format)
{
	size_t written = 0;

	JUDGED(CHECK, sched_record_check(record, (size_t)size) == size);
	JUDGED(DUMP, !sched_record_dump(record, (size_t)size, format, count_bytes, &written));
	REQUIRE(written);
}

/* Some objects in the loop, and the list by which they are loaded. */
struct game {
	void *array;
	size_t count;
	const struct sched_part *parts, *loaded_parts;
	bool as_object; /* saved by the object call */
};

static long save(struct game game, void *buf, size_t size)
{
	if (game.as_object)
		return sched_object_save(game.array, game.parts, buf, size);
	return sched_array_save(game.array, game.count, game.parts, buf, size, NULL);
}

static bool loads(struct game game, struct sched_loop *into, const void *record, long size)
{
	return sched_array_load(game.array, game.count, game.loaded_parts, into, record,
				(size_t)size, NULL, 0) == size;
}

static void require_state(struct game game, const struct sched_loop *in, uint64_t saved)
{
	uint64_t digest;

	REQUIRE(!sched_loop_check(in, NULL) && sched_loop_count(in));
	REQUIRE(!sched_array_digest(game.array, game.count, game.parts, NULL, &digest));
	REQUIRE(digest == saved || game.loaded_parts != game.parts);
}

/* Saves a game, and loads it over itself, after its loop's record, and into another loop. */
static void go_through_records(struct game game)
{
	long room = save(game, NULL, 0), size;
	void *record = allocate((size_t)room, 1);
	char loop_record[SCHED_RECORD_MAX];
	uint64_t digest;

	JUDGED(SAVE, (size = save(game, record, (size_t)room)) > 0);
	JUDGED(DIGEST, !sched_array_digest(game.array, game.count, game.parts, NULL, &digest));
	REQUIRE(sched_loop_save(&loop, loop_record, sizeof(loop_record)) > 0);
	check_and_dump(record, size, SCHED_DUMP_SUMMARY);

	REQUIRE(sched_loop_frame(&loop, SCHED_SECOND / 60) >= 0);
	JUDGED(LOAD_OVER, loads(game, &loop, record, size));
	require_state(game, &loop, digest);

	sched_clock_fini(&loop.game);
	REQUIRE(sched_loop_load(&loop, loop_record, sizeof(loop_record)) > 0);
	JUDGED(LOAD_BACK, loads(game, &loop, record, size));
	require_state(game, &loop, digest);

	sched_loop_fini(&loop);
	sched_loop_init(&other_loop);
	JUDGED(LOAD_ELSEWHERE, loads(game, &other_loop, record, size));
	require_state(game, &other_loop, digest);
	sched_loop_fini(&other_loop);
	free(record);
	free(game.array);
}

struct unit {
	struct sched_clock time;
	struct sched_owner life;
	struct sched_node timer[2];
};

static const struct sched_part unit_parts[] = { SCHED_PART(struct unit, time, 1),
						SCHED_PART(struct unit, life, 2),
						SCHED_PART_ARRAY(struct unit, timer, 3),
						SCHED_PARTS_END };

static void begin(size_t n)
{
	size_of_case = n;
	sched_loop_init(&loop);
}

static struct unit *begin_units(size_t n)
{
	struct unit *units = allocate(n, sizeof(*units));

	begin(n);
	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_clock_init(&units[i].time, &loop.game));
	return units;
}

static sched_time any_delay(size_t i)
{
	return SCHED_SECOND + random_delay(i, 60 * SCHED_SECOND);
}

static void arm(struct unit *unit, struct sched_owner *owner, struct sched_clock *clock,
		sched_time delay)
{
	REQUIRE(!sched_owner_after(owner, &unit->timer[0], &clock->update, delay));
	REQUIRE(!sched_owner_after(owner, &unit->timer[1], &clock->fixed, delay));
}

static void finish_units(struct unit *units, const struct sched_part *loaded_parts)
{
	go_through_records((struct game){ units, size_of_case, unit_parts, loaded_parts, false });
}

static void own_clocks(size_t n)
{
	struct unit *units = begin_units(n);

	for (size_t i = 0; i < n; i++)
		arm(&units[i], &units[i].life, &units[i].time, any_delay(i));
	finish_units(units, unit_parts);
}

/* Every clock and node hangs on the last object's clock, and every node is that object's. */
static struct unit *begin_followers(size_t n)
{
	struct unit *units = begin_units(n), *leader = &units[n - 1];

	for (size_t i = 0; i < n - 1; i++) {
		REQUIRE(!sched_clock_set_parent(&units[i].time, &leader->time));
		arm(&units[i], &leader->life, &leader->time, any_delay(i));
	}
	return units;
}

static void one_leader(size_t n)
{
	finish_units(begin_followers(n), unit_parts);
}

static void paused_leader(size_t n)
{
	struct unit *units = begin_followers(n);

	REQUIRE(!sched_owner_pause(&units[n - 1].life) && !sched_clock_hold(&units[n - 1].time));
	finish_units(units, unit_parts);
}

/* All nodes tie, and were armed in no order. */
static void all_tied(size_t n)
{
	struct unit *units = begin_units(n);

	for (size_t i = 0; i < n; i++)
		arm(&units[shuffled(i, n)], &units[i].life, &loop.game, SCHED_SECOND);
	finish_units(units, unit_parts);
}

/* Chains of clocks as deep as may be, in which a parent comes after its child. */
static void deep_clocks(size_t n)
{
	struct unit *units = begin_units(n);

	for (size_t i = n; i-- > 0;) {
		if ((i + 1) % SCHED_CLOCK_DEPTH)
			REQUIRE(!sched_clock_set_parent(&units[i].time, &units[i + 1].time));
		arm(&units[i], &units[i].life, &units[i].time, any_delay(i));
	}
	finish_units(units, unit_parts);
}

/* The new list has another order, and has lost the clocks and one timer. */
static void clocks_dropped(size_t n)
{
	static const struct sched_part patched[] = { SCHED_PART(struct unit, timer[0], 3),
						     SCHED_PART(struct unit, life, 2),
						     SCHED_PARTS_END };

	finish_units(begin_followers(n), patched);
}

/* The load leaves half the nodes alone, on a clock and with an owner that it changes. */
static void timers_added(size_t n)
{
	static const struct sched_part patched[] = {
		SCHED_PART(struct unit, timer[1], 4), SCHED_PART(struct unit, timer[0], 3),
		SCHED_PART(struct unit, life, 2), SCHED_PART(struct unit, time, 1), SCHED_PARTS_END
	};

	finish_units(begin_followers(n), patched);
}

/* One object, with arrays of n clocks, n owners and n nodes.  The macros cannot list those. */
static void huge_object(size_t n, bool as_object)
{
	const size_t owners_at = n * sizeof(struct sched_clock);
	const size_t nodes_at = owners_at + n * sizeof(struct sched_owner);
	const size_t size = nodes_at + n * sizeof(struct sched_node);
	const struct sched_part parts[] = {
		{ SCHED_KIND_NODE, 3, nodes_at, n, sizeof(struct sched_node), size },
		{ SCHED_KIND_OWNER, 2, owners_at, n, sizeof(struct sched_owner), size },
		{ SCHED_KIND_CLOCK, 1, 0, n, sizeof(struct sched_clock), size },
		SCHED_PARTS_END,
	};
	struct sched_clock *clocks = allocate(1, size);
	struct sched_owner *owners = (struct sched_owner *)(clocks + n);
	struct sched_node *nodes = (struct sched_node *)(owners + n);

	begin(n);
	for (size_t i = n; i-- > 0;)
		REQUIRE(!sched_clock_init(&clocks[i], i == n - 1 ? &loop.game : &clocks[n - 1]));
	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_owner_after(&owners[n - 1 - i], &nodes[i],
					   &clocks[shuffled(i, n)].update, any_delay(i)));
	go_through_records((struct game){ clocks, 1, parts, parts, as_object });
}

static void huge_as_object(size_t n)
{
	huge_object(n, true);
}

static void huge_as_array(size_t n)
{
	huge_object(n, false);
}

/* Writes all but the sums of a record whose table has room for some rows.  Returns the first. */
static uint8_t *forge_head(uint8_t *record, int version, size_t rows)
{
	const uint8_t header[] = { 'G', 'S', 'J', (uint8_t)version, HEAD_SIZE, 255 - HEAD_SIZE };

	memcpy(record, header, sizeof(header));
	forge_put(record + HEAD_SIZE, 4, rows);
	return record + ROWS_AT;
}

/* No save writes so many empty rows, whose falling numbers would each need a search. */
static void long_table(size_t n)
{
	size_t size = ROWS_AT + n * ROW_SIZE, written = 0;
	uint8_t *record = allocate(size, 1), *row = forge_head(record, 2, n);
	static struct unit unit;

	begin(n);
	for (size_t i = 0; i < n; i++, row += ROW_SIZE) {
		forge_put(row, 4, n - i);
		row[4] = SCHED_KIND_NODE;
	}
	forge_seal(record, size);
	JUDGED(CHECK, sched_record_check(record, size) == -E2BIG);
	JUDGED(DUMP,
	       sched_record_dump(record, size, SCHED_DUMP_TABLE, count_bytes, &written) == -E2BIG);
	JUDGED(LOAD_OVER, sched_object_load(&unit, unit_parts, &loop, record, size) == -E2BIG);
	free(record);
}

/* Objects with no parts take no bytes, so their number must take no time. */
static void empty_objects(size_t n)
{
	size_t size = ROWS_AT + 9 + n;
	uint8_t *record = allocate(size, 1), *count = forge_head(record, 3, 0);

	begin(n);
	count[0] = 255;
	forge_put(count + 1, 8, n * n / 100);
	forge_seal(record, size);
	check_and_dump(record, (long)size, SCHED_DUMP_JSON);
	free(record);
}

/* Half the nodes tie with each other.  They all hang on one object's clock. */
static double cost_of_table(size_t nodes)
{
	size_t n = nodes / 2, written = 0;
	struct unit *units = begin_followers(n), *leader = &units[n - 1];
	struct game game = { units, n, unit_parts, unit_parts, false };
	long size = save(game, NULL, 0);
	void *record = allocate((size_t)size, 1);
	double cost;

	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_node_after(units[shuffled(i, n)].timer, &leader->time.update, 1));
	REQUIRE((size = save(game, record, (size_t)size)) > 0);
	blocks = 0;
	REQUIRE(!sched_record_dump(record, (size_t)size, SCHED_DUMP_TABLE, count_bytes, &written));
	cost = (double)blocks / (double)nodes;
	printf("a table of %zu nodes: %.0f blocks per node\n", nodes, cost);
	REQUIRE(written > nodes);
	sched_loop_fini(&loop);
	free(record);
	free(units);
	return cost;
}

/*
 * A table's search for ties is quadratic within each run of nodes, as sched_record_dump(3) warns.
 * So the cost of a node rises until one run is full, and must rise no further.
 */
void check_long_dumps(void)
{
	enum { RUN = 8192 };
	double one_run = cost_of_table(RUN);

	REQUIRE(cost_of_table((size_t)2 * RUN) <= one_run * GROWTH_LIMIT);
}

const struct scale_case record_cases[] = {
	{ "own clocks", own_clocks, LARGEST },
	{ "one leader", one_leader, LARGEST },
	{ "a paused leader", paused_leader, LARGEST },
	{ "all tied", all_tied, LARGEST },
	{ "deep clocks", deep_clocks, LARGEST },
	{ "clocks dropped", clocks_dropped, LARGEST },
	{ "timers added", timers_added, LARGEST },
	{ "huge, as object", huge_as_object, LARGEST },
	{ "huge, as array", huge_as_array, LARGEST },
	{ "a long table", long_table, LARGEST },
	{ "empty objects", empty_objects, LARGEST },
	{ NULL, NULL, 0 },
};
