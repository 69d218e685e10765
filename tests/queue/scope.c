/* Nodes and owners that cancel when they go out of scope. */
#include "harness.h"

static size_t arm_and_leave(struct sched_queue *queue, bool early)
{
	SCHED_SCOPED_NODE(first, log_note);

	sched_node_after(&first, queue, 1);
	if (early)
		return sched_queue_count(queue);

	SCHED_SCOPED_NODE(second, NULL);

	sched_node_each_tick(&second, queue);
	return sched_queue_count(queue);
}

TEST(a_scoped_node_is_cancelled_on_every_way_out)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);

	EQ(arm_and_leave(&queue, true), 1);
	EQ(arm_and_leave(&queue, false), 2);
	EQ(sched_queue_count(&queue), 0);
	EQ(sched_queue_tick(&queue, 5), 0);
}

TEST(a_scoped_node_runs_while_in_scope)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);

	log_forget();
	for (int i = 1; i <= 3; i++) {
		SCHED_SCOPED_NODE(node, log_note);

		EQ_STR(sched_node_fn_name(&node), "log_note");
		sched_node_set_name(&node, "s");
		sched_node_after(&node, &queue, 0);
		if (i == 2)
			continue;
		sched_queue_tick(&queue, i);
	}
	LOGGED("ss");
	SOUND_QUEUE(&queue);
}

TEST(a_scoped_owner_cancels_its_nodes_and_no_others)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_node nodes[3];

	log_nodes(nodes, "abc");
	{
		SCHED_SCOPED_OWNER(owner, NULL);

		sched_owner_after(&owner, &nodes[0], &loop.game.fixed, 1);
		sched_owner_after(&owner, &nodes[1], &loop.real.update, 1);
		sched_node_after(&nodes[2], &loop.game.update, 1);
		EQ(sched_loop_count(&loop), 3);
	}
	sched_loop_frame(&loop, SCHED_SECOND);
	LOGGED("c");
}

TEST(a_scoped_owner_is_asked_whether_it_is_alive)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node node = SCHED_NODE_INIT(NULL);
	SCHED_SCOPED_OWNER(owner, never_alive);

	OK(sched_owner_after(&owner, &node, &queue, 0));
	EQ(sched_queue_tick(&queue, 0), 0);
}
