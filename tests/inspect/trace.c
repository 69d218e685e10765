/* The trace hook. */
#include "harness.h"

#include <stdlib.h>

struct scene {
	struct sched_loop loop;
	struct sched_node node[3];
};

static struct sched_queue *set_up(struct scene *s)
{
	sched_loop_init(&s->loop);
	log_nodes(s->node, "abc");
	OK(sched_loop_set_tracer(&s->loop, watch_tracer()));
	return &s->loop.game.update;
}

TEST(every_arming_is_traced_and_a_requeue_is_not)
{
	struct scene s;
	struct sched_queue *queue = set_up(&s);
	static const struct sched_part parts[] = { SCHED_PART(struct scene, node[1], 1),
						   SCHED_PARTS_END };
	char record[SCHED_RECORD_MAX];

	sched_node_after(&s.node[0], queue, 5);
	sched_node_at(&s.node[0], queue, 6);
	sched_node_set_remaining(&s.node[0], 7);
	sched_node_after_if_earlier(&s.node[0], queue, 8);
	sched_node_after(&s.node[0], queue, SCHED_BAD_TIME);
	sched_node_pause(&s.node[0]);
	sched_node_resume(&s.node[0]);
	sched_node_every(&s.node[1], queue, 8, SCHED_SECOND);
	sched_node_each_tick(&s.node[2], &s.loop.real.fixed);
	GT(sched_object_save(&s, parts, record, sizeof(record)), 0);
	GT(sched_object_load(&s, parts, &s.loop, record, sizeof(record)), 0);
	sched_loop_frame(&s.loop, SCHED_SECOND / 60);
	TRACED("+a+a+a+b+c-b+b(c)(a)(b)");
}

TEST(every_way_of_cancelling_is_traced)
{
	struct scene s;
	struct sched_queue *queue = set_up(&s);
	struct sched_owner dead = SCHED_OWNER_INIT(never_alive);

	sched_node_after(&s.node[0], queue, 1);
	sched_node_cancel(&s.node[0]);
	sched_node_cancel(&s.node[0]);
	sched_owner_after(&dead, &s.node[1], queue, 1);
	sched_owner_cancel(&dead);
	sched_node_after(&s.node[2], queue, 1);
	sched_queue_clear(queue);
	sched_node_after(&s.node[0], queue, 1);
	sched_loop_cancel_range(&s.loop, s.node, 1);
	sched_node_every(&s.node[1], queue, 1, 1);
	sched_loop_frame(&s.loop, 1);
	sched_node_after(&s.node[2], queue, 1);
	sched_loop_fini(&s.loop);
	TRACED("+a-a+b-b+c-c+a-a+b-b+c-c");
}

static struct sched_loop *loop_of(const struct sched_node *node)
{
	return sched_container_of(sched_node_queue(node), struct sched_loop, game.update);
}

static void run_once(struct scene *s, sched_fn *fn)
{
	struct sched_queue *queue = set_up(s);

	sched_node_init(&s->node[0], fn);
	sched_node_set_name(&s->node[0], "a");
	sched_node_after(&s->node[0], queue, 0);
	sched_loop_frame(&s->loop, 0);
}

static void run_next_at_once(struct sched_node *node)
{
	sched_schedule(loop_of(node), node + 1, 0);
}

TEST(an_immediate_run_nests)
{
	struct scene s;

	run_once(&s, run_next_at_once);
	OK(sched_loop_set_tracer(&s.loop, NULL));
	sched_schedule(&s.loop, &s.node[1], 0);
	sched_schedule_fixed(&s.loop, &s.node[1], 0);
	TRACED("+a(a(b))");
	LOGGED("bbb");
}

static void free_node(struct sched_node *node)
{
	free(node);
}

TEST(a_callback_may_free_its_traced_node)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node *node = malloc(sizeof(*node));

	OK(sched_queue_set_tracer(&queue, watch_tracer()));
	sched_node_init(node, free_node);
	sched_node_set_name(node, "f");
	sched_node_after(node, &queue, 0);
	sched_queue_tick(&queue, 0);
	TRACED("+f(f)");
	OK(sched_queue_set_tracer(&queue, NULL));
}

static void stop_here(struct sched_node *node)
{
	sched_loop_set_tracer(loop_of(node), NULL);
}

TEST(a_tracer_removed_in_a_callback_hears_no_more)
{
	struct scene s;

	run_once(&s, stop_here);
	TRACED("+a(a");
}

TEST(a_bad_tracer_is_refused)
{
	struct scene s;
	struct sched_queue *of_clock = set_up(&s), alone = SCHED_QUEUE_INIT(0);
	struct sched_tracer empty = { NULL };

	EQ(sched_queue_set_tracer(NULL, watch_tracer()), -EINVAL);
	EQ(sched_queue_set_tracer(of_clock, watch_tracer()), -EINVAL);
	EQ(sched_queue_set_tracer(&alone, &empty), -EINVAL);
	EQ(sched_loop_set_tracer(NULL, watch_tracer()), -EINVAL);
	EQ(sched_loop_set_tracer(&s.loop, &empty), -EINVAL);
	sched_node_after(&s.node[0], of_clock, 0);
	TRACED("+a");
}
