/*
 * The workloads, compiled into each contender so that no indirect call blurs the result.  A
 * contender defines the type `timer`, includes this, and defines the functions declared below.
 */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "bench.h"

#include <stdlib.h>

struct object {
	uint32_t id;
	timer node;
	char rest[OBJECT_SIZE - 8 - sizeof(timer)];
};

static void queue_open(void);
static void queue_close(void);
static void queue_tick(sched_time to);
static void timer_init(struct object *object);
static void timer_start(struct object *object, sched_time delay);   /* when idle */
static void timer_restart(struct object *object, sched_time delay); /* when pending */
static void timer_repeat(struct object *object, sched_time period);
static void timer_stop(struct object *object);

static struct {
	enum workload workload;
	struct object *objects;
	uint32_t count;
	uint64_t random;
	sched_time now;
	struct tally tally;
} run;

static inline struct object *object_of(void *node)
{
	return (struct object *)((char *)node - offsetof(struct object, node));
}

static inline sched_time random_delay(void)
{
	return (50 + random_below(&run.random, 9951)) * SCHED_MS;
}

static inline sched_time next_delay(void)
{
	static const int cooldowns[8] = { 100, 250, 500, 1000, 2000, 3000, 5000, 10000 };
	sched_time whole;

	if (run.workload == EXPIRE || run.workload == CHURN)
		return random_delay();
	if (run.workload == COOLDOWN)
		return cooldowns[random_below(&run.random, 8)] * SCHED_MS;
	if (run.workload == WATCHDOG)
		return 5 * SCHED_SECOND;
	if (run.workload == EQUAL)
		return SCHED_SECOND;
	whole = random_delay();
	return whole + random_below(&run.random, SCHED_MS);
}

static inline void fired(struct object *object)
{
	run.tally.operations++;
	run.tally.order = run.tally.order * 31 + object->id;
	if (run.workload < PERIODIC)
		timer_start(object, next_delay());
}

static void open_run(enum workload workload, size_t pending)
{
	run.workload = workload;
	run.objects = (struct object *)allocate(pending, sizeof(struct object));
	run.count = (uint32_t)pending;
	run.random = 1;
	run.now = 0;
	run.tally.operations = run.tally.order = 0;
	queue_open();
	for (uint32_t i = 0; i < run.count; i++) {
		struct object *object = &run.objects[i];

		object->id = i;
		timer_init(object);
		if (workload >= PERIODIC)
			timer_repeat(object, workload == PERIODIC ? random_delay() : FRAME);
		else
			timer_start(object, next_delay());
	}
}

static void disturb(void)
{
	for (uint32_t i = 0; i < run.count / 50; i++) {
		struct object *object = &run.objects[random_below(&run.random, run.count)];

		if (run.workload == WATCHDOG) {
			timer_restart(object, 5 * SCHED_SECOND);
		} else {
			timer_stop(object);
			timer_start(object, next_delay());
		}
	}
	run.tally.operations += run.count / 50;
}

static struct tally play(long frames)
{
	bool disturbs =
		run.workload == WATCHDOG || run.workload == CHURN || run.workload == CHURN_FINE;

	while (frames--) {
		run.now += FRAME;
		queue_tick(run.now);
		if (disturbs)
			disturb();
	}
	return run.tally;
}

static void close_run(void)
{
	for (uint32_t i = 0; i < run.count; i++)
		timer_stop(&run.objects[i]);
	queue_close();
	free(run.objects);
}

#endif
