/*
 * The cases of worlds.  Each unit's node belongs to one far unit and waits on the clock of another,
 * so nearly every entry needs a search for its owner and its clock.  Every call must be linear.
 */
#include "scale.h"

#include <string.h>

enum { LARGEST = 1000000, SMALLEST = LARGEST / 100, UNITS_IN_A_ZONE = 100 };

enum call { SAVE, DIGEST, CHECK, UNLISTED, OVER_LIVE, OVER_EXCUSED, INTO_ZEROS, CALLS };

static const char *const call_names[CALLS] = {
	"save", "digest", "check", "unlisted", "over live", "over excused", "into zeros",
};

struct unit {
	struct sched_clock time;
	struct sched_owner life;
	struct sched_node timer;
};

static const struct sched_part unit_parts[] = { SCHED_PART(struct unit, time, 1),
						SCHED_PART(struct unit, life, 2),
						SCHED_PART(struct unit, timer, 3),
						SCHED_PARTS_END };

static struct sched_loop loop;
static struct sched_node stray;
static size_t size_of_case, runs;
static uint64_t blocks_before;

/* Judges the work since blocks_before. */
static void judge(enum call call)
{
	static double smallest[CALLS];
	double cost = (double)(blocks - blocks_before) / (double)size_of_case;

	if (size_of_case == SMALLEST)
		smallest[call] = cost;
	if (size_of_case == LARGEST)
		printf("  %-16s %.1f per n, from %.1f\n", call_names[call], cost, smallest[call]);
	REQUIRE(cost <= smallest[call] * GROWTH_LIMIT);
}

#define JUDGED(call, condition) (blocks_before = blocks, REQUIRE(condition), judge(call))

static void count_run(struct sched_node *node)
{
	(void)node;
	runs++;
}

static const struct sched_callback callbacks[] = { SCHED_CALLBACK(count_run, 1),
						   SCHED_CALLBACKS_END };

static void *scattered_unit(const struct sched_group *group, size_t index)
{
	return (struct unit *)group->objects + shuffled(index, group->count);
}

static bool is_stray(const struct sched_world *world, const struct sched_node *node)
{
	(void)world;
	return node == &stray;
}

static struct unit *far_from(struct unit *units, size_t index, size_t n)
{
	return &units[random_delay(index, (sched_time)n) - 1];
}

/* The first few units are zones, under which the clocks of the others hang. */
static void populate(struct unit *units, size_t n)
{
	size_t zones = n / UNITS_IN_A_ZONE;

	sched_loop_init(&loop);
	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_clock_init(
			&units[i].time, i < zones ? &loop.game : &far_from(units, i, zones)->time));
	for (size_t i = 0; i < n; i++) {
		sched_node_init(&units[i].timer, count_run);
		REQUIRE(!sched_owner_after(&far_from(units, n + i, n)->life, &units[i].timer,
					   &far_from(units, 2 * n + i, n)->time.update,
					   random_delay(i, 60 * SCHED_SECOND)));
	}
}

static void require_state(const struct sched_world *world, uint64_t saved)
{
	uint64_t digest;

	REQUIRE(sched_loop_count(&loop) == size_of_case);
	REQUIRE(!sched_world_digest(world, &digest) && digest == saved);
}

static void go_through_world(size_t n, void *(*at)(const struct sched_group *, size_t))
{
	struct unit *units = allocate(n, sizeof(*units));
	const struct sched_group groups[] = { { 1, unit_parts, units, n / 2, at },
					      { 2, unit_parts, units + n / 2, n - n / 2, at } };
	struct sched_world world = { .loop = &loop,
				     .groups = groups,
				     .group_count = COUNT(groups),
				     .callbacks = callbacks };
	long room, size;
	uint64_t digest;
	void *record;

	size_of_case = n;
	populate(units, n);
	REQUIRE((room = sched_world_save(&world, NULL, 0)) > 0);
	record = allocate((size_t)room, 1);
	JUDGED(SAVE, (size = sched_world_save(&world, record, (size_t)room)) > 0);
	JUDGED(DIGEST, !sched_world_digest(&world, &digest));
	JUDGED(CHECK, sched_record_check(record, (size_t)size) == size);

	REQUIRE(sched_loop_frame(&loop, SCHED_SECOND / 10) > 0);
	JUDGED(OVER_LIVE, sched_world_restore(&world, record, (size_t)size) == size);
	require_state(&world, digest);

	/* With a timer that is in no group, the game cannot simply be forgotten. */
	REQUIRE(!sched_node_after(&stray, &units[n - 1].time.fixed, SCHED_SECOND));
	JUDGED(UNLISTED, sched_world_unlisted(&world) == &stray);
	world.unsaved = is_stray;
	JUDGED(OVER_EXCUSED, sched_world_restore(&world, record, (size_t)size) == size);
	require_state(&world, digest);

	memset(units, 0, n * sizeof(*units));
	sched_loop_init(&loop);
	JUDGED(INTO_ZEROS, sched_world_restore(&world, record, (size_t)size) == size);
	require_state(&world, digest);
	REQUIRE(!sched_loop_check(&loop, NULL));
	runs = 0;
	REQUIRE(sched_loop_frame(&loop, SCHED_SECOND / 10) > 0);
	REQUIRE(runs + sched_loop_count(&loop) == n);
	sched_loop_fini(&loop);
	free(record);
	free(units);
}

static void side_by_side(size_t n)
{
	go_through_world(n, NULL);
}

static void scattered(size_t n)
{
	go_through_world(n, scattered_unit);
}

const struct scale_case world_cases[] = {
	{ "a dense world", side_by_side, LARGEST },
	{ "a scattered world", scattered, LARGEST },
	{ NULL, NULL, 0 },
};
