/* The recipes that keep a burst of work out of one frame. */
#include "driver.h"

static struct sched_node nodes[600];
static int done;

/* Each job takes a millisecond. */
static sched_time wall_time(void)
{
	return MS(done);
}

#include "a-time-budget.h"
#include "spreading-repeaters-over-frames.h"

static void job(struct sched_node *node)
{
	EXPECT(node - nodes, done);
	done++;
}

static void test_budget(void)
{
	static struct sched_queue jobs = SCHED_QUEUE_INIT(0);
	static const int after_frame[] = { 4, 8, 10, 10 };

	new_game();
	for (int i = 0; i < 10; i++) {
		sched_node_init(&nodes[i], job);
		sched_node_after(&nodes[i], &jobs, 0);
	}
	for (int frame = 0; frame < 4; frame++) {
		play(STEP);
		work(&jobs, wall_time() + MS(4));
		EXPECT(done, after_frame[frame]);
	}
}

static void test_spreading(enum sched_late_policy policy, long busiest)
{
	long most = 0;

	new_game();
	for (int i = 0; i < 600; i++) {
		sched_node_init(&nodes[i], NULL);
		sched_node_set_late_policy(&nodes[i], policy);
	}
	spread(nodes, 600, SECONDS(1));
	for (int frame = 0; frame < 120; frame++)
		EXPECT(play(STEP), 10);
	EXPECT(sched_loop_frame(&loop, MS(250)), 150);
	for (int frame = 0; frame < 120; frame++) {
		long runs = play(STEP);

		most = runs > most ? runs : most;
	}
	EXPECT(most, busiest);
}

int main(void)
{
	test_budget();
	test_spreading(SCHED_LATE_CATCH_UP, 10);
	test_spreading(SCHED_LATE_SKIP, 10);
	test_spreading(SCHED_LATE_RESTART, 150);
	return 0;
}
