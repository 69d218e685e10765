/* Counters. */
#include "harness.h"

#include <stdio.h>

/* As text, so that one comparison covers every counter and a failure shows them all. */
static const char *spell(const struct sched_stats *s)
{
	static char text[256];

	snprintf(
		text, sizeof(text),
		"pending %zu peak %zu backlog %zu runs %d skips %d cuts %d refusals %d overruns %d "
		"late %d",
		s->pending, s->peak, s->backlog, (int)s->runs, (int)s->skips, (int)s->cuts,
		(int)s->refusals, (int)s->overruns, (int)s->worst_late);
	return text;
}

static struct sched_stats of_queue(struct sched_queue *queue)
{
	struct sched_stats stats;

	OK(sched_queue_stats(queue, &stats));
	return stats;
}

static const char *of_loop(struct sched_loop *loop, enum sched_phase phase)
{
	struct sched_stats stats;

	OK(sched_loop_stats(loop, phase, &stats));
	return spell(&stats);
}

static void count_everything(enum sched_phase phase)
{
	static const char nothing[] =
		"pending 0 peak 0 backlog 0 runs 0 skips 0 cuts 0 refusals 0 overruns 0 late 0";
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_queue *queue = phase == SCHED_FIXED ? &loop.game.fixed : &loop.game.update;
	struct sched_owner dead = SCHED_OWNER_INIT(never_alive);
	struct sched_node nodes[5] = { SCHED_NODE_INIT(arm_again) };

	sched_loop_set_step(&loop, SCHED_MS);
	sched_loop_set_limit(&loop, 4);
	sched_node_after(&nodes[0], queue, SCHED_MS - 7);
	sched_owner_after(&dead, &nodes[1], queue, SCHED_MS);
	sched_owner_after(&dead, &nodes[2], queue, SCHED_MS);
	sched_node_after(&nodes[3], queue, SCHED_NEVER);
	EQ(sched_node_after(&nodes[4], queue, 0), -ENOSPC);
	EQ(sched_node_after(&nodes[4], queue, SCHED_BAD_TIME), -EINVAL);
	EQ(sched_loop_frame(&loop, SCHED_MS), 101);
	sched_loop_set_budget(&loop, 2);
	for (int i = 0; i < 5; i++)
		sched_loop_run(&loop, phase);
	sched_loop_set_enabled(&loop, false);
	EQ(sched_node_after(&nodes[4], queue, 0), -EPERM);
	EQ(sched_node_set_remaining(&nodes[3], 0), -EPERM);

	EQ_STR(of_loop(&loop, phase), "pending 2 peak 4 backlog 1 runs 111 skips 2 "
				      "cuts 1 refusals 3 overruns 5 late 7");
	EQ_STR(of_loop(&loop, phase == SCHED_FIXED ? SCHED_UPDATE : SCHED_FIXED), nothing);
	OK(sched_loop_reset_stats(&loop));
	EQ_STR(of_loop(&loop, phase), "pending 2 peak 2 backlog 1 runs 0 skips 0 "
				      "cuts 0 refusals 0 overruns 0 late 0");
}

TEST(each_phase_has_its_own_counters)
{
	count_everything(SCHED_UPDATE);
	count_everything(SCHED_FIXED);
}

TEST(a_queue_keeps_its_worst_lateness_until_reset)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node node = SCHED_NODE_INIT(NULL);
	struct sched_stats stats;

	sched_node_every(&node, &queue, 10, 10);
	sched_queue_tick(&queue, 14);
	sched_queue_tick(&queue, 21);
	stats = of_queue(&queue);
	EQ_STR(spell(&stats), "pending 1 peak 1 backlog 0 runs 2 skips 0 cuts 0 "
			      "refusals 0 overruns 0 late 4");
	OK(sched_queue_reset_stats(&queue));
	sched_queue_tick(&queue, 32);
	EQ(of_queue(&queue).worst_late, 2);
	EQ(of_queue(&queue).runs, 1);
}

TEST(the_backlog_is_the_timed_nodes_that_are_due)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(10);
	struct dial dial = dial_at(10);
	struct sched_node nodes[7];

	log_nodes(nodes, "abcdefg");
	sched_node_at(&nodes[0], &queue, 9);
	sched_node_at(&nodes[1], &queue, 10);
	sched_node_at(&nodes[2], &queue, 11);
	sched_node_at(&nodes[3], &queue, SCHED_NEVER - 1);
	sched_node_at(&nodes[4], &queue, SCHED_NEVER);
	sched_node_each_tick(&nodes[5], &queue);
	sched_node_at(&nodes[6], &queue, 0);
	sched_node_pause(&nodes[6]);
	EQ(of_queue(&queue).backlog, 2);
	sched_queue_set_source(&queue, &dial.source);
	dial.now = SCHED_NEVER;
	EQ(of_queue(&queue).backlog, 4);
}

TEST(the_backlog_includes_a_timeout_that_was_pushed_back)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(SCHED_SECOND);
	struct dial dial = dial_at(SCHED_SECOND);
	struct sched_node node = SCHED_NODE_INIT(NULL);

	sched_node_after(&node, &queue, 4 * SCHED_SECOND);
	sched_node_after(&node, &queue, 5 * SCHED_SECOND);
	sched_queue_set_source(&queue, &dial.source);
	dial.now = 6 * SCHED_SECOND;
	EQ(of_queue(&queue).backlog, 1);
}

TEST(the_backlog_of_a_loop_covers_every_clock)
{
	static struct sample world;
	struct sched_stats stats;

	sample_blank(&world);
	for (size_t i = 0; i < 18; i++)
		sched_node_after(&world.cast.node[i], sample_queue_of(&world, i), 0);
	OK(sched_loop_stats(&world.loop, SCHED_UPDATE, &stats));
	EQ(stats.backlog, 12);
	OK(sched_loop_stats(&world.loop, SCHED_FIXED, &stats));
	EQ(stats.backlog, 6);
}

static void expect_one_behind(void *queue)
{
	EQ(of_queue(queue).backlog, 1);
}

TEST(the_backlog_includes_a_node_set_aside_by_a_cut)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node held;

	during_cut(&queue, &held, expect_one_behind, &queue);
}

TEST(bad_arguments_are_refused)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_stats stats;

	EQ(sched_queue_stats(NULL, &stats), -EINVAL);
	EQ(sched_queue_stats(&queue, NULL), -EINVAL);
	EQ(sched_queue_stats(&loop.game.update, &stats), -EINVAL);
	EQ(sched_loop_stats(NULL, SCHED_UPDATE, &stats), -EINVAL);
	EQ(sched_loop_stats(&loop, SCHED_FIXED + 1, &stats), -EINVAL);
	EQ(sched_loop_stats(&loop, SCHED_UPDATE, NULL), -EINVAL);
	EQ(sched_queue_reset_stats(NULL), -EINVAL);
	EQ(sched_queue_reset_stats(&loop.game.update), -EINVAL);
	EQ(sched_loop_reset_stats(NULL), -EINVAL);
}

TEST(a_byte_copy_of_a_queue_is_refused)
{
	struct sched_queue copy;
	struct sched_stats stats;

	OK(sched_node_after(A, QUEUE, 0));
	copy = *QUEUE;
	EQ(sched_queue_stats(&copy, &stats), -EFAULT);
}
