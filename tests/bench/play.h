/*
 * Plays a plan.  It is compiled into each contender so that no indirect call blurs the result.  A
 * contender defines the type `timer`, includes this, and defines the functions declared below.
 */
#ifndef BENCH_PLAY_H
#define BENCH_PLAY_H

#include "workload.h"

#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
namespace /* each contender's is another type */
{
#endif
/* Whatever the size of its timer, the object's own data is on another cache line. */
struct object {
	timer node;
	char rest[OBJECT_SIZE - 16 - sizeof(timer)];
	uint64_t id;
	uint64_t random; /* its own, so that its delays do not depend on the order of callbacks */
};
#ifdef __cplusplus
} // namespace
#endif

static void queue_open(void);
static void queue_close(void);		    /* the timers are freed next, pending or not */
static void queue_tick(sched_time elapsed); /* to run.now */
static sched_time queue_next(void);
static void timer_init(timer *node);
static void timer_start(timer *node, sched_time delay);	  /* when idle */
static void timer_restart(timer *node, sched_time delay); /* when pending */
static void timer_repeat(timer *node, sched_time first, sched_time period);
static void timer_stop(timer *node); /* when pending */

static struct {
	struct plan plan;
	struct object *objects;
	uint64_t random, owed;
	int saved_frames;
	sched_time now;
	struct tally tally;
} run;

static inline sched_time next_delay(struct object *object)
{
	if (!run.plan.is.own_delays)
		random_next(&object->random);
	return delay_of(&run.plan, object->random);
}

static void expired(timer *node)
{
	struct object *object = (struct object *)node;

	run.tally.expired++;
	run.tally.order = fold(run.tally.order, object->id + (uint64_t)run.now);
	if (run.plan.is.repeat == BY_CALLBACK)
		timer_start(node, next_delay(object));
}

static void start_object(const struct start *start)
{
	struct object *object = &run.objects[start->id];

	object->id = start->id;
	object->random = start->random;
	timer_init(&object->node);
	if (run.plan.is.repeat != BY_CALLBACK) {
		timer_repeat(&object->node, start->left, next_delay(object));
		return;
	}
	timer_start(&object->node, start->first);
	if (start->left > start->first)
		timer_restart(&object->node, start->left);
}

static void open_run(const struct plan *plan)
{
	memset(&run, 0, sizeof(run));
	run.plan = *plan;
	run.objects = (struct object *)allocate(plan->is.pending, sizeof(struct object));
	run.random = plan->is.seed;
	queue_open();
	for (uint32_t i = 0; i < plan->is.pending; i++)
		start_object(&plan->starts[i]);
}

static inline uint64_t pick(void)
{
	if (run.plan.is.in_turn)
		return run.tally.pushed % run.plan.is.pending;
	return random_below(&run.random, run.plan.is.pending);
}

static void disturb(uint64_t count)
{
	while (count--) {
		struct object *object = &run.objects[pick()];

		if (random_below(&run.random, 65536) < run.plan.pushed) {
			run.tally.pushed++;
			timer_restart(&object->node, next_delay(object));
		} else {
			run.tally.cancelled++;
			timer_stop(&object->node);
			timer_start(&object->node, next_delay(object));
		}
	}
}

static struct tally play(long frames)
{
	run.tally.frames += (uint64_t)frames;
	while (frames--) {
		sched_time elapsed = run.plan.frames[random_below(&run.random, FRAME_LENGTHS)];

		run.now += elapsed;
		queue_tick(elapsed);
		run.owed += run.plan.disturbed;
		if (++run.saved_frames >= run.plan.is.burst) {
			disturb(run.owed >> 32);
			run.owed &= UINT32_MAX;
			run.saved_frames = 0;
		}
		if (run.plan.is.asks_next)
			run.tally.next_ends = fold(run.tally.next_ends, (uint64_t)queue_next());
	}
	return run.tally;
}

static void close_run(void)
{
	queue_close();
	free(run.objects);
}

#endif
