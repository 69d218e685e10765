/*
 * A small world for testing the rules: two queues, two loops, some clocks, owners and lettered
 * nodes.  A node logs its letter when it runs, so an expectation reads TICK(10, "BCA").
 */
#ifndef TESTS_WORLD_H
#define TESTS_WORLD_H

#include "log.h"
#include "probe.h"
#include "props.h"

/* One block, so that a refused call can be shown to have changed no byte of it. */
struct test_world {
	struct sched_queue queue, other;
	struct sched_loop loop, spare;
	struct sched_clock clock[SCHED_CLOCK_DEPTH + 2];
	struct sched_owner owner, rival;
	struct dial engine;
	struct probe probe[PROBES];
};

extern struct test_world test_world;

#define QUEUE	 (&test_world.queue)
#define OTHER	 (&test_world.other)
#define LOOP	 (&test_world.loop)
#define SPARE	 (&test_world.spare)
#define GAME	 (&test_world.loop.game)
#define REAL	 (&test_world.loop.real)
#define CLOCK(i) (&test_world.clock[i]) /* not initialised until world_nest() */
#define ZONE	 CLOCK(0)
#define HERO	 CLOCK(1)
#define PET	 CLOCK(2)
#define OWNER	 (&test_world.owner)
#define RIVAL	 (&test_world.rival)
#define ENGINE	 (&test_world.engine.source)
#define NODE(i)	 (&test_world.probe[i].node)
#define A	 NODE(0)
#define B	 NODE(1)
#define C	 NODE(2)
#define D	 NODE(3)
#define E	 NODE(4)
#define F	 NODE(5)

#define MS     SCHED_MS
#define SECOND SCHED_SECOND
#define STEP   (SCHED_SECOND / 60)
#define NEVER  SCHED_NEVER
#define BAD    SCHED_BAD_TIME

/* These also run the consistency check on the whole world. */
#define GIVES(call, want)	(COMPARE(#call, call, ==, want), world_check(WHERE(#call)))
#define OK(call)		(expect_equal(WHERE(#call), (call), 0), world_check(WHERE(#call)))
#define RUNS(call, letters)	(log_forget(), world_ran(WHERE(#call), (call), (letters)))
#define TICK(now, letters)	RUNS(sched_queue_tick(QUEUE, now), letters)
#define FRAME(elapsed, letters) RUNS(sched_loop_frame(LOOP, elapsed), letters)
#define WALKS(queue, letters)                                                                      \
	(log_forget(),                                                                             \
	 expect_equal(WHERE("the walk"), sched_queue_walk((queue), probe_visit, NULL), 0),         \
	 LOGGED(letters))

/* The wait that a timed node has under way. */
#define WAITS(node, duration, remaining)                                                           \
	(EQ(sched_node_duration(node), duration), EQ(sched_node_remaining(node), remaining),       \
	 YES(sched_node_pending(node)))

/* The consistency check, for a queue or a loop that is not the world's. */
#define SOUND_QUEUE(queue) EQ(sched_queue_check(queue, NULL), 0)
#define SOUND_LOOP(loop)   EQ(sched_loop_check(loop, NULL), 0)

/* The call gives -error and changes nothing, but for the count of refusals. */
#define REFUSED(call, error) (world_remember(error), world_refused(WHERE(#call), (call), (error)))

void world_reset(void);
void world_check(const char *where);
void world_ran(const char *where, long result, const char *letters);
void world_remember(int error);
void world_refused(const char *where, long result, int error);

void world_nest(struct sched_clock *clock, struct sched_clock *parent, double scale);
/* Nests CLOCK(0) to CLOCK(depth - 1), each under the last, and returns the deepest. */
struct sched_clock *world_tower(int depth, double scale);
void world_uncap(void);
struct sched_stats world_queue_stats(void);
struct sched_stats world_loop_stats(enum sched_phase phase);

#endif
