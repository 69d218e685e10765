/* Nodes that stop with their clock cost a frame nothing, and a stop costs only those who have any.
 */
#include "scale.h"

#include <inttypes.h>

enum { FEW = 10, MANY = 100000, LONG_WAIT = 1000 };

struct costs {
	uint64_t running, scale, stopped, ordinary_stop;
};

#define COST(call) (blocks = 0, REQUIRE(!(call)), blocks)

static struct sched_loop loop;
static struct sched_clock zone, hero;

static struct costs costs_with(size_t n)
{
	struct sched_node *nodes = allocate(n, sizeof(*nodes));
	struct costs costs;

	sched_loop_init(&loop);
	REQUIRE(!sched_clock_init(&zone, &loop.game) && !sched_clock_init(&hero, &zone));
	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_node_after(&nodes[i], &hero.update, LONG_WAIT * SCHED_SECOND));
	costs.ordinary_stop = COST(sched_clock_pause(&zone) || sched_clock_resume(&zone));

	for (size_t i = 0; i < n; i++)
		REQUIRE(!sched_node_after_ticks(&nodes[i], &hero.update,
						1 + random_delay(i, LONG_WAIT)));
	costs.running = COST(sched_loop_frame(&loop, SCHED_MS));
	costs.scale = COST(sched_clock_set_scale(&zone, 2));

	REQUIRE(!sched_clock_pause(&loop.game));
	for (size_t i = 0; i < n; i += 2)
		REQUIRE(!(i % 4 ? sched_node_poll_ : sched_node_next_tick)(&nodes[i],
									   &hero.update));
	costs.stopped = COST(sched_loop_frame(&loop, SCHED_MS));
	REQUIRE(!sched_clock_resume(&loop.game) && !sched_loop_check(&loop, NULL));
	REQUIRE(sched_loop_frame(&loop, SCHED_MS) >= (long)n / 2);

	printf("%9zu %9" PRIu64 " %9" PRIu64 " %9" PRIu64 " %14" PRIu64 "\n", n, costs.running,
	       costs.stopped, costs.scale, costs.ordinary_stop);
	sched_loop_fini(&loop);
	free(nodes);
	return costs;
}

void check_stopped_ticks(void)
{
	struct costs few, many;

	printf("Blocks in an idle frame, and in a change to a clock:\n%9s %9s %9s %9s %14s\n",
	       "nodes", "running", "stopped", "scale", "ordinary stop");
	few = costs_with(FEW);
	many = costs_with(MANY);
	putchar('\n');
	REQUIRE(few.running && many.running == few.running && many.stopped == few.stopped);
	REQUIRE(many.scale == few.scale && many.ordinary_stop == few.ordinary_stop);
}
