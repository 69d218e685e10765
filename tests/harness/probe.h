/*
 * A small world for testing the rules: two queues, two loops, some clocks, owners and lettered
 * nodes.  A node logs its letter when it runs, so an expectation reads TICK(10, "BCA").
 */
#ifndef TESTS_PROBE_H
#define TESTS_PROBE_H

#include "suite.h"

#define PROBES 8

struct probe {
	struct sched_node node;
	long runs;
	sched_time now, late; /* as the last run saw them */
	uint64_t missed;
	sched_fn *then; /* called after the run is logged */
	struct sched_node *target;
	struct sched_queue *queue;
	sched_time delay;
};

/* One block, so that a refused call can be shown to have changed no byte of it. */
struct probe_world {
	struct sched_queue queue, other;
	struct sched_loop loop, spare;
	struct sched_clock clock[SCHED_CLOCK_DEPTH + 2];
	struct sched_owner owner, rival;
	struct sched_source engine;
	sched_time engine_time;
	struct probe probe[PROBES];
};

extern struct probe_world probe_world;

#define QUEUE	 (&probe_world.queue)
#define OTHER	 (&probe_world.other)
#define LOOP	 (&probe_world.loop)
#define SPARE	 (&probe_world.spare)
#define GAME	 (&probe_world.loop.game)
#define REAL	 (&probe_world.loop.real)
#define CLOCK(i) (&probe_world.clock[i]) /* not initialised until probe_nest() */
#define ZONE	 CLOCK(0)
#define HERO	 CLOCK(1)
#define PET	 CLOCK(2)
#define OWNER	 (&probe_world.owner)
#define RIVAL	 (&probe_world.rival)
#define ENGINE	 (&probe_world.engine)
#define NODE(i)	 (&probe_world.probe[i].node)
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

/* A test that starts in a fresh world, and must leave it consistent. */
#define SCENE(name)                                                                                \
	static void name##_scene(void);                                                            \
	TEST(name)                                                                                 \
	{                                                                                          \
		probe_reset();                                                                     \
		name##_scene();                                                                    \
		probe_check(#name);                                                                \
	}                                                                                          \
	static void name##_scene(void)

#define PROBE_TEXT(x)	 #x
#define PROBE_LINE(line) PROBE_TEXT(line)
#define WHERE(text)	 __FILE__ ":" PROBE_LINE(__LINE__) ": " text

/* Unlike ck_assert, these make no system call when they pass. */
#define EQ(got, want)	   probe_equal(WHERE(#got), (int64_t)(got), (int64_t)(want))
#define EQ_REAL(got, want) probe_equal_real(WHERE(#got), (got), (want))
#define YES(truth)	   probe_equal(WHERE(#truth), !!(truth), 1)
#define NO(truth)	   probe_equal(WHERE(#truth), !!(truth), 0)

/* These also run the consistency check on the whole world. */
#define GIVES(call, want)                                                                          \
	(probe_equal(WHERE(#call), (int64_t)(call), (int64_t)(want)), probe_check(WHERE(#call)))
#define OK(call)		(probe_equal(WHERE(#call), (call), 0), probe_check(WHERE(#call)))
#define RUNS(call, letters)	(probe_forget(), probe_ran(WHERE(#call), (call), (letters)))
#define TICK(now, letters)	RUNS(sched_queue_tick(QUEUE, now), letters)
#define FRAME(elapsed, letters) RUNS(sched_loop_frame(LOOP, elapsed), letters)
#define LOGGED(letters)		probe_logged(WHERE("the log"), (letters))
#define WALKS(queue, letters)                                                                      \
	(probe_forget(),                                                                           \
	 probe_equal(WHERE("the walk"), sched_queue_walk((queue), probe_visit, NULL), 0),          \
	 LOGGED(letters))

/* The call gives -error and changes nothing, but for the count of refusals. */
#define REFUSED(call, error) (probe_remember(error), probe_refused(WHERE(#call), (call), (error)))

void probe_reset(void);
void probe_check(const char *where);
void probe_equal(const char *where, int64_t got, int64_t want);
void probe_equal_real(const char *where, double got, double want);
void probe_forget(void);
void probe_logged(const char *where, const char *letters);
void probe_ran(const char *where, long result, const char *letters);
void probe_remember(int error);
void probe_refused(const char *where, long result, int error);
int probe_visit(struct sched_node *node, void *context);

struct probe *probe_of(struct sched_node *node);

/* What a lettered node does each time that it runs. */
void probe_calls(struct sched_node *node, sched_fn *then);
void probe_arms(struct sched_node *node, struct sched_node *target, struct sched_queue *queue,
		sched_time delay);
void probe_cancels(struct sched_node *node, struct sched_node *target);

/* Arms the first count lettered nodes, with the delays first, first + gap, ... */
void probe_arm_row(struct sched_queue *queue, int count, sched_time first, sched_time gap);
void probe_nest(struct sched_clock *clock, struct sched_clock *parent, double scale);
/* Nests CLOCK(0) to CLOCK(depth - 1), each under the last, and returns the deepest. */
struct sched_clock *probe_tower(int depth, double scale);
void probe_uncap(void);
/* A node on the heap, so that valgrind sees any use of it after it is freed. */
struct sched_node *probe_new_node(sched_fn *fn);
void probe_free_node(struct sched_node *node);
struct sched_stats probe_queue_stats(void);
struct sched_stats probe_loop_stats(enum sched_phase phase);

#endif
