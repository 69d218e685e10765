/* Visiting the nodes of an owner. */
#include "harness.h"

static void arm_five(void)
{
	for (int i = 0; i < PROBES - 1; i++)
		OK(sched_node_set_owner(NODE(i), i == 5 ? RIVAL : OWNER));
	OK(sched_node_after(A, QUEUE, 10));
	OK(sched_node_every(B, &world_tower(2, 1)->fixed, 10, 10));
	OK(sched_node_each_tick(C, &SPARE->real.update));
	OK(sched_node_after(D, QUEUE, 10));
	OK(sched_node_pause(D));
	OK(sched_node_after(E, QUEUE, NEVER));
	OK(sched_node_after(F, QUEUE, 10));
}

TEST(every_pending_node_is_visited_once)
{
	OK(sched_owner_walk(OWNER, probe_visit, NULL));
	LOGGED("");
	arm_five();
	OK(sched_owner_walk(OWNER, probe_visit, NULL));
	LOGGED_IN_ANY_ORDER("ABCDE");
}

static int count_down(struct sched_node *node, void *left)
{
	(void)node;
	return --*(int *)left ? 0 : -7;
}

TEST(a_result_ends_the_walk)
{
	int left = 2;

	arm_five();
	GIVES(sched_owner_walk(OWNER, count_down, &left), -7);
	EQ(left, 0);
}

static int rework(struct sched_node *node, void *context)
{
	OK(sched_node_pause(node));
	OK(sched_node_set_queue(node, QUEUE));
	OK(sched_node_after(node, OTHER, 10));
	OK(sched_node_stretch(node, 2));
	return probe_visit(node, context);
}

TEST(a_visitor_may_pause_edit_and_arm_its_node)
{
	arm_five();
	OK(sched_owner_walk(OWNER, rework, NULL));
	LOGGED_IN_ANY_ORDER("ABCDE");
	EQ(sched_queue_tick(OTHER, 19), 0);
	EQ(sched_queue_tick(OTHER, 20), 5);
}

static int free_visited(struct sched_node *node, void *context)
{
	(void)context;
	heap_node_free(node);
	return 0;
}

TEST(a_visitor_may_free_its_node)
{
	for (int i = 0; i < 3; i++)
		OK(sched_owner_after(OWNER, heap_node(NULL), QUEUE, 1));
	OK(sched_owner_walk(OWNER, free_visited, NULL));
	EQ(sched_queue_count(QUEUE), 0);
}

static void walk_own_owner(struct sched_node *node)
{
	log_forget();
	OK(sched_owner_walk(sched_node_owner(node), probe_visit, NULL));
	LOGGED_IN_ANY_ORDER("BCDE");
}

TEST(a_one_shot_is_not_visited_from_its_own_callback)
{
	arm_five();
	probe_calls(A, walk_own_owner);
	GIVES(sched_queue_tick(QUEUE, 10), 2);
}

TEST(a_bad_walk_is_refused)
{
	struct sched_owner copy;

	arm_five();
	copy = *OWNER;
	REFUSED(sched_owner_walk(NULL, probe_visit, NULL), EINVAL);
	REFUSED(sched_owner_walk(OWNER, NULL, NULL), EINVAL);
	REFUSED(sched_owner_walk(&copy, probe_visit, NULL), EFAULT);
	GIVES(sched_owner_cancel(OWNER), 5);
	REFUSED(sched_owner_walk(&copy, probe_visit, NULL), EFAULT);
	LOGGED("");
}

TEST(an_owner_that_was_never_initialised_is_refused)
{
	struct sched_owner junk;

	memset(&junk, 0xa5, sizeof(junk));
	REFUSED(sched_owner_walk(&junk, probe_visit, NULL), EFAULT);
	REFUSED(sched_node_set_owner(A, &junk), EFAULT);
	REFUSED(sched_owner_after(&junk, A, QUEUE, MS), EFAULT);
	REFUSED(sched_owner_pause_for(&junk, A, QUEUE, MS), EFAULT);
}

/* The order is unspecified, but a game that arms in it must not change when it is traced. */
TEST(a_new_arming_keeps_the_place_in_the_walk_by_every_way)
{
	for (int i = 0; i < 3; i++)
		OK(sched_owner_after(OWNER, NODE(i), QUEUE, 10 + i));
	OK(sched_node_after(B, QUEUE, 20));
	OK(sched_node_after(A, QUEUE, 20));
	watch_world();
	OK(sched_node_after(B, QUEUE, 20));
	OK(sched_owner_walk(OWNER, probe_visit, NULL));
	LOGGED("CBA");
}
