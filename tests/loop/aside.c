/* Nodes that are set aside on several queues at once are pending like any others. */
#include "harness.h"

static void (*act)(void);

static void set_aside_and_act(void *context)
{
	(void)context;
	OK(sched_node_after(A, &HERO->update, 0));
	OK(sched_node_after(B, &ZONE->update, 0));
	OK(sched_node_after(C, &HERO->update, 0));
	OK(sched_node_after(D, &GAME->update, 0));
	OK(sched_node_after(E, &PET->update, 0));
	act();
	world_check("with nodes set aside");
	log_forget();
}

/* HERO is under ZONE, and PET beside it.  F waits on HERO, and is not due. */
static void while_set_aside(void (*action)(void))
{
	act = action;
	world_tower(2, 1);
	world_nest(PET, GAME, 1);
	OK(sched_loop_set_chain_limit(LOOP, 0));
	OK(sched_node_after(F, &HERO->update, SECOND));
	during_frame(LOOP, &GAME->update, set_aside_and_act, NULL);
	LOGGED("");
}

static void ask(void)
{
	struct sched_stats stats;

	WALKS(&HERO->update, "ACF");
	WALKS(&ZONE->update, "B");
	WALKS(&HERO->fixed, "");
	OK(sched_loop_walk(LOOP, probe_visit, NULL));
	LOGGED_IN_ANY_ORDER("ABCDEF");
	EQ(sched_queue_count(&HERO->update), 3);
	EQ(sched_queue_next(&HERO->update), STEP);
	EQ(sched_queue_next(&REAL->update), NEVER);
	EQ(sched_loop_timeout(LOOP), 0);
	stats = world_loop_stats(SCHED_UPDATE);
	EQ(stats.pending, 6);
	EQ(stats.backlog, 5);
	EQ(world_loop_stats(SCHED_FIXED).backlog, 0);
	YES(sched_queue_uses_range(&PET->update, E, 1));
	NO(sched_queue_uses_range(&PET->update, D, 1));
}

TEST(walks_and_counts_see_each_queues_own)
{
	while_set_aside(ask);
	FRAME(0, "ABCDE");
}

static int stop_at_once(struct sched_node *node, void *context)
{
	return 7 + probe_visit(node, context);
}

static void walk_to_the_first(void)
{
	log_forget();
	GIVES(sched_queue_walk(&HERO->update, stop_at_once, NULL), 7);
	LOGGED("A");
}

TEST(a_walk_may_end_among_them)
{
	while_set_aside(walk_to_the_first);
}

static void move_everything(void)
{
	struct sched_node moved;

	for (int i = 0; i < 5; i++) {
		OK(sched_node_move(&moved, NODE(i)));
		OK(sched_node_move(NODE(i), &moved));
	}
	OK(sched_clock_move(CLOCK(3), HERO));
	memset(HERO, 0xa5, sizeof(*HERO));
	OK(sched_clock_set_parent(PET, ZONE));
	EQ_PTR(sched_node_clock(A), CLOCK(3));
	EQ_PTR(sched_node_clock(B), ZONE);
	WALKS(&CLOCK(3)->update, "ACF");
}

TEST(they_and_their_clocks_may_move)
{
	while_set_aside(move_everything);
	FRAME(0, "ABCDE");
}

static void finish_zone(void)
{
	sched_clock_fini(ZONE);
	memset(ZONE, 0xa5, 2 * sizeof(*ZONE));
	EQ(sched_loop_count(LOOP), 2);
}

TEST(finishing_a_clock_cancels_those_on_and_under_it)
{
	while_set_aside(finish_zone);
	FRAME(0, "DE");
}

static void remove_zone(void)
{
	OK(sched_clock_remove(ZONE));
}

TEST(removing_a_clock_cancels_only_its_own)
{
	while_set_aside(remove_zone);
	FRAME(0, "ACDE");
}

static void finish_loop(void)
{
	sched_loop_fini(LOOP);
	EQ(sched_loop_count(LOOP), 0);
}

TEST(finishing_the_loop_cancels_them_all)
{
	while_set_aside(finish_loop);
	FRAME(0, "");
}

static void cancel_some(void)
{
	GIVES(sched_queue_clear(&HERO->update), 3);
	GIVES(sched_loop_cancel_range(LOOP, E, 1), 1);
}

TEST(a_clear_or_a_range_leaves_the_others)
{
	while_set_aside(cancel_some);
	FRAME(0, "BD");
}

static int cancel_visited(struct sched_node *node, void *context)
{
	YES(sched_node_cancel(node));
	return probe_visit(node, context);
}

static void cancel_in_a_walk(void)
{
	OK(sched_loop_walk(LOOP, cancel_visited, NULL));
	LOGGED_IN_ANY_ORDER("ABCDEF");
}

TEST(a_visitor_may_cancel_each)
{
	while_set_aside(cancel_in_a_walk);
	EQ(sched_loop_count(LOOP), 0);
}

static void edit_each(void)
{
	OK(sched_node_set_duration(A, 1));
	OK(sched_node_pause(B));
	OK(sched_node_set_queue(C, QUEUE));
	OK(sched_node_set_period(D, SECOND));
	OK(sched_node_stretch(D, 2));
	OK(sched_node_set_priority(E, -1));
}

TEST(they_may_be_edited_and_stay_aside)
{
	while_set_aside(edit_each);
	FRAME(0, "ED");
	FRAME(1, "A");
	TICK(0, "C");
	YES(sched_node_paused(B));
}

static void run_two(void)
{
	OK(sched_node_set_period(B, SECOND));
	RUNS(sched_node_run(A), "A");
	RUNS(sched_node_run(B), "B");
}

TEST(they_may_be_run_at_once)
{
	while_set_aside(run_two);
	FRAME(0, "BCDE");
}

static void ask_the_timeout_in_a_step(void *context)
{
	(void)context;
	EQ(sched_loop_timeout(LOOP), NEVER);
	OK(sched_node_after(A, &GAME->fixed, 0));
	EQ(sched_loop_timeout(LOOP), 0);
}

TEST(one_that_is_set_aside_in_a_step_keeps_the_host_awake)
{
	OK(sched_loop_set_chain_limit(LOOP, 0));
	during_frame(LOOP, &GAME->fixed, ask_the_timeout_in_a_step, NULL);
	FRAME(STEP, "A");
}
