#include "world.h"

#include <errno.h>
#include <string.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(start, size) 0
#endif

struct test_world test_world;

static unsigned char remembered[sizeof(test_world)];

void world_reset(void)
{
	memset(&test_world, 0, sizeof(test_world));
	sched_queue_init(QUEUE, 0);
	sched_queue_init(OTHER, 0);
	sched_loop_init(LOOP);
	sched_loop_init(SPARE);
	sched_owner_init(OWNER, NULL);
	sched_owner_init(RIVAL, NULL);
	test_world.engine = dial_at(0);
	for (int i = 0; i < PROBES; i++)
		sched_node_init(NODE(i), probe_run);
	log_forget();
}

void world_check(const char *where)
{
	struct sched_fault fault;

	if (sched_queue_check(QUEUE, &fault) || sched_queue_check(OTHER, &fault) ||
	    sched_loop_check(LOOP, &fault) || sched_loop_check(SPARE, &fault))
		FAIL("%s: %s", where, fault.what);
}

void world_ran(const char *where, long result, const char *letters)
{
	log_expect(where, letters);
	expect_equal(where, result, (int64_t)strlen(letters));
	world_check(where);
}

static bool is_counted(int error)
{
	return error == EPERM || error == ENOSPC;
}

/* Padding may be undefined.  Only the copy is declared defined, so the world stays watched. */
static void copy_world(unsigned char *bytes)
{
	memcpy(bytes, &test_world, sizeof(test_world));
	(void)VALGRIND_MAKE_MEM_DEFINED(bytes, sizeof(test_world));
}

void world_remember(int error)
{
	if (is_counted(error)) {
		/* Reading the counters may sort waiting nodes, which must not pass for a change. */
		world_loop_stats(SCHED_UPDATE);
		world_loop_stats(SCHED_FIXED);
		EQ(sched_loop_reset_stats(LOOP), 0);
	}
	copy_world(remembered);
}

void world_refused(const char *where, long result, int error)
{
	static unsigned char bytes[sizeof(test_world)];

	expect_equal(where, result, -error);
	if (is_counted(error)) {
		if (world_loop_stats(SCHED_UPDATE).refusals +
			    world_loop_stats(SCHED_FIXED).refusals !=
		    1)
			FAIL("%s was not counted as one refusal", where);
		EQ(sched_loop_reset_stats(LOOP), 0);
	}
	copy_world(bytes);
	if (memcmp(remembered, bytes, sizeof(remembered)) != 0)
		FAIL("%s was refused, but changed something", where);
}

void world_nest(struct sched_clock *clock, struct sched_clock *parent, double scale)
{
	OK(sched_clock_init(clock, parent));
	OK(sched_clock_set_scale(clock, scale));
}

struct sched_clock *world_tower(int depth, double scale)
{
	for (int i = 0; i < depth; i++)
		world_nest(CLOCK(i), i ? CLOCK(i - 1) : GAME, scale);
	return CLOCK(depth - 1);
}

void world_uncap(void)
{
	OK(sched_loop_set_frame_cap(LOOP, NEVER));
}

struct sched_stats world_queue_stats(void)
{
	struct sched_stats stats;

	EQ(sched_queue_stats(QUEUE, &stats), 0);
	return stats;
}

struct sched_stats world_loop_stats(enum sched_phase phase)
{
	struct sched_stats stats;

	EQ(sched_loop_stats(LOOP, phase, &stats), 0);
	return stats;
}
