/* When a queue leaves a node that is pushed back where it lies.  This suite uses private fields. */
#include "harness.h"
#include "order/slot.h"

enum { CROWD = 200 };

static struct sched_calendar calendar;
static struct sched_node crowd[CROWD];

/* Arms the crowd, last first, with ends that share a slot.  Returns how many then are strays. */
static int arm_crowd(sched_time delay)
{
	int strays = 0;

	for (int i = CROWD; i--;)
		EQ(sched_node_after(&crowd[i], QUEUE, delay + i), 0);
	for (int i = 0; i < CROWD; i++)
		strays += is_listed(&crowd[i].link) && (crowd[i].link.up & STRAY);
	return strays;
}

static void set_up(void)
{
	memset(crowd, 0, sizeof(crowd));
	OK(sched_queue_set_calendar(QUEUE, &calendar));
	OK(sched_node_after(A, QUEUE, 1));
	OK(sched_node_after(B, QUEUE, 100 * SECOND));
	OK(sched_node_after(D, QUEUE, 10 * SECOND)); /* strays may not be left by themselves */
	EQ(arm_crowd(10 * SECOND), 0);
	arm_crowd(10 * SECOND);
}

TEST(a_timeout_that_is_pushed_back_early_and_often_stays)
{
	set_up();
	EQ(arm_crowd(15 * SECOND), CROWD);
	EQ(arm_crowd(40 * SECOND), 0);
}

TEST(none_stays_where_most_waits_run_out)
{
	set_up();
	OK(sched_node_each_tick(C, QUEUE));
	for (int i = 0; i < CROWD; i++)
		TICK(0, "C");
	EQ(arm_crowd(15 * SECOND), 0);
}

static int expect_no_earlier(struct sched_node *node, void *last)
{
	GE(sched_node_remaining(node), *(sched_time *)last);
	*(sched_time *)last = sched_node_remaining(node);
	return 0;
}

TEST(a_walk_meets_strays_in_their_turn)
{
	sched_time last = 0;

	set_up();
	OK(sched_node_after(C, QUEUE, 13 * SECOND));
	EQ(arm_crowd(15 * SECOND), CROWD);
	OK(sched_queue_walk(QUEUE, expect_no_earlier, &last));
	EQ(last, 100 * SECOND);
}
