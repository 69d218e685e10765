/* Visiting pending nodes. */
#include "harness.h"

static void arm_every_kind(struct sched_queue *queue)
{
	probe_arm_row(queue, 4, 40, -10);
	OK(sched_node_pause(A));
	OK(sched_node_pause(B));
	OK(sched_node_after_ticks(E, queue, 2));
	OK(sched_node_each_tick(F, queue));
}

static void arm_every_clock(void)
{
	world_tower(2, 1);
	world_nest(PET, REAL, 1);
	OK(sched_node_after(A, &HERO->update, 1));
	OK(sched_node_after(B, &ZONE->fixed, 2));
	OK(sched_node_after(C, &GAME->update, 3));
	OK(sched_node_each_tick(D, &GAME->fixed));
	OK(sched_node_after(E, &PET->fixed, 5));
	OK(sched_node_after(F, &REAL->update, 6));
}

static int stop_at(struct sched_node *node, void *last)
{
	probe_visit(node, NULL);
	return node == last ? -7 : 0;
}

static int cancel_current(struct sched_node *node, void *context)
{
	GIVES(sched_node_cancel(node), true);
	return probe_visit(node, context);
}

TEST(a_walk_gives_tick_then_timed_then_paused_nodes)
{
	WALKS(QUEUE, "");
	arm_every_kind(QUEUE);
	WALKS(QUEUE, "FEDCBA");
	OK(sched_node_after(D, QUEUE, 20));
	WALKS(QUEUE, "FECDBA");
	TICK(20, "FCD");
}

TEST(a_visitor_ends_the_walk_with_its_result)
{
	static const char *const seen[] = { "FEDCBA", "FEDCB", "FEDC", "FED", "FE", "F" };

	arm_every_kind(QUEUE);
	arm_every_kind(OTHER);
	for (int i = 0; i < 6; i++) {
		log_forget();
		GIVES(sched_queue_walk(OTHER, stop_at, NODE(i)), -7);
		LOGGED(seen[i]);
	}
	arm_every_clock();
	for (int i = 0; i < 6; i++) {
		log_forget();
		GIVES(sched_loop_walk(LOOP, stop_at, NODE(i)), -7);
		LOGGED(seen[i]);
	}
}

TEST(a_visitor_may_cancel_the_current_node)
{
	arm_every_kind(QUEUE);
	OK(sched_queue_walk(QUEUE, cancel_current, NULL));
	arm_every_clock();
	OK(sched_loop_walk(LOOP, cancel_current, NULL));
	LOGGED("FEDCBAFEDCBA");
	EQ(sched_queue_count(QUEUE) + sched_loop_count(LOOP), 0);
}

static int free_current(struct sched_node *node, void *visits)
{
	heap_node_free(node);
	++*(int *)visits;
	return 0;
}

TEST(a_visitor_may_free_the_current_node)
{
	int visits = 0;

	for (int i = 0; i < 5; i++)
		world_nest(CLOCK(i), i < 2 ? GAME : CLOCK(i / 2 - 1), 1);
	for (int i = 0; i < 40; i++)
		OK(sched_node_after(heap_node(NULL), &CLOCK(i % 5)->update, i % 7));
	OK(sched_loop_walk(LOOP, free_current, &visits));
	EQ(visits, 40);
}

TEST(a_queue_answers_for_its_own_nodes_only)
{
	arm_every_clock();
	OK(sched_node_each_tick(B, &ZONE->update));
	WALKS(&GAME->update, "C");
	EQ(sched_queue_count(&GAME->update), 1);
	EQ(sched_queue_next(&GAME->update), 3);
	GIVES(sched_queue_clear(&GAME->update), 1);
	GIVES(sched_queue_clear(&ZONE->update), 1);
	FRAME(1, "A");
}

TEST(a_walk_refuses_null)
{
	REFUSED(sched_queue_walk(NULL, probe_visit, NULL), EINVAL);
	REFUSED(sched_queue_walk(QUEUE, NULL, NULL), EINVAL);
	REFUSED(sched_loop_walk(NULL, probe_visit, NULL), EINVAL);
	REFUSED(sched_loop_walk(LOOP, NULL, NULL), EINVAL);
}
