/* The recipes that keep another machine's timing: a fractional period, and the newest first. */
#include "driver.h"

#include "from-a-scheduler-that-runs-the-newest-first.h"
#include "overclocking.h"

enum { PRIORITIES = 129 };

static struct sched_queue queue = SCHED_QUEUE_INIT(0);
static struct sched_node nodes[PRIORITIES + 1];

static long runs_in_100000_units(void)
{
	long runs = 0;

	for (int frame = 0; frame < 400; frame++)
		runs += sched_loop_frame(&loop, 250);
	return runs;
}

static void test_overclock(void)
{
	static struct sched_clock chip;
	static struct sched_node line;

	new_game();
	sched_node_every(&line, &loop.game.update, 100, 100);
	sched_node_stretch(&line, 1 / 1.5);
	EXPECT(sched_node_period(&line), 66);
	EXPECT(runs_in_100000_units(), 1515);

	new_game();
	overclock(&chip, &line);
	for (int round = 0; round < 10; round++)
		EXPECT(runs_in_100000_units(), 1500);
}

/* Gives the index of the next node that is due, or -1. */
static long take(sched_time now)
{
	struct sched_node *node;

	return sched_queue_take(&queue, now, &node) > 0 ? node - nodes : -1;
}

static void test_newest_first(void)
{
	/* Even nodes end at 10 and odd ones at 20.  Node 2 is then armed again. */
	static const long order[] = { 2, 4, 0, 5, 3, 1, -1 };

	for (int i = 0; i < 6; i++)
		EXPECT(arm_first(&nodes[i], &queue, i % 2 ? 20 : 10), 0);
	EXPECT(arm_first(&nodes[2], &queue, 10), 0);
	for (size_t i = 0; i < sizeof(order) / sizeof(*order); i++)
		EXPECT(take(20), order[i]);
}

static void test_longest_tie(void)
{
	for (int i = 0; i < PRIORITIES; i++)
		EXPECT(arm_first(&nodes[i], &queue, 30), 0);
	EXPECT(arm_first(&nodes[PRIORITIES], &queue, 30), -1);
	for (int i = PRIORITIES - 1; i >= -1; i--)
		EXPECT(take(30), i);
}

int main(void)
{
	test_overclock();
	test_newest_first();
	test_longest_tie();
	return 0;
}
