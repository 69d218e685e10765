/* Nodes that a callback makes due, and the cut that ends a chain which gets nowhere. */
#include "harness.h"

#include <stdlib.h>

static void loop_forever(sched_time end)
{
	probe_arms(A, A, QUEUE, 0);
	OK(sched_node_at(A, QUEUE, end));
}

TEST(a_node_made_due_runs_in_the_same_tick_in_its_place)
{
	probe_arm_row(QUEUE, 3, 9, 1);
	probe_arms(A, D, QUEUE, 0);
	TICK(10, "ABD");
}

TEST(a_chain_without_progress_is_cut_after_100_links_each_tick)
{
	loop_forever(10);
	for (int i = 1; i <= 3; i++) {
		GIVES(sched_queue_tick(QUEUE, 10), 100);
		EQ(world_queue_stats().cuts, i);
		YES(sched_node_pending(A));
		EQ(sched_queue_next(QUEUE), 10);
	}
}

TEST(a_link_that_reaches_a_later_time_starts_the_count_again)
{
	loop_forever(9);
	GIVES(sched_queue_tick(QUEUE, 10), 101);
	GIVES(sched_queue_tick(QUEUE, 11), 101);
}

/* Re-arms at its own end plus probe->delay. */
static void shift(struct sched_node *node)
{
	EQ(sched_node_at(node, sched_node_queue(node),
			 sched_node_end(node) + probe_of(node)->delay),
	   0);
}

static void start_shifting(struct sched_queue *queue, sched_time end, sched_time by)
{
	probe_calls(A, shift);
	probe_of(A)->delay = by;
	OK(sched_node_at(A, queue, end));
}

TEST(a_chain_that_advances_is_never_cut)
{
	start_shifting(QUEUE, 1, 1);
	GIVES(sched_queue_tick(QUEUE, 500), 500);
	EQ(world_queue_stats().cuts, 0);
}

TEST(progress_is_measured_afresh_in_each_tick)
{
	OK(sched_node_at(B, QUEUE, 500));
	TICK(500, "B");
	start_shifting(QUEUE, -499, 1);
	GIVES(sched_queue_tick(QUEUE, 500), 1000);
}

TEST(a_chain_that_goes_backwards_is_cut)
{
	start_shifting(QUEUE, 10, -1);
	GIVES(sched_queue_tick(QUEUE, 10), 100);
	EQ(sched_node_end(A), -90);
}

TEST(a_chain_that_stands_in_the_past_lets_later_nodes_run)
{
	start_shifting(QUEUE, 5, 0);
	OK(sched_node_at(B, QUEUE, 10));
	GIVES(sched_queue_tick(QUEUE, 10), 101);
	EQ(probe_of(B)->runs, 1);
	EQ(sched_node_end(A), 5);
}

static void swing(struct sched_node *node)
{
	EQ(sched_node_at(node, QUEUE, 15 - sched_node_end(node)), 0);
}

TEST(a_chain_that_swings_back_and_forth_is_cut)
{
	probe_calls(A, swing);
	OK(sched_node_at(A, QUEUE, 10));
	GIVES(sched_queue_tick(QUEUE, 10), 1 + 2 * 99);
	EQ(world_queue_stats().cuts, 1);
}

TEST(a_link_that_was_cut_keeps_its_place)
{
	loop_forever(10);
	GIVES(sched_queue_tick(QUEUE, 10), 100);
	probe_calls(A, NULL);
	OK(sched_node_at(B, QUEUE, 10));
	OK(sched_node_at(C, QUEUE, 9));
	TICK(10, "CAB");
}

TEST(a_tick_node_starts_a_chain_and_is_no_link_of_it)
{
	probe_arms(A, A, QUEUE, 0);
	probe_arms(B, A, QUEUE, 0);
	OK(sched_node_each_tick(B, QUEUE));
	GIVES(sched_queue_tick(QUEUE, 0), 101);
	GIVES(sched_queue_tick(QUEUE, 0), 101);
}

/* B runs in the tick that has cut A, while A is set aside. */
static void after_the_cut(sched_fn *then)
{
	start_shifting(QUEUE, 5, 0);
	probe_calls(B, then);
	OK(sched_node_at(B, QUEUE, 10));
	GIVES(sched_queue_tick(QUEUE, 10), 101);
	probe_calls(A, NULL);
}

static void look_at_the_cut(struct sched_node *node)
{
	OK(sched_node_at(node, QUEUE, 20));
	OK(sched_node_next_tick(C, QUEUE));
	WALKS(QUEUE, "CAB");
	GIVES(sched_node_cancel(C), true);
	YES(sched_node_pending(A));
	EQ(sched_queue_count(QUEUE), 2);
	EQ(sched_queue_next(QUEUE), 5);
}

TEST(a_link_that_is_set_aside_is_still_pending)
{
	after_the_cut(look_at_the_cut);
	TICK(10, "A");
}

static void clear_the_cut(struct sched_node *node)
{
	GIVES(sched_queue_clear(sched_node_queue(node)), 1);
}

TEST(a_link_that_is_set_aside_can_be_cleared)
{
	after_the_cut(clear_the_cut);
	TICK(10, "");
}

static void pause_the_cut(struct sched_node *node)
{
	(void)node;
	OK(sched_node_pause(A));
}

TEST(a_link_that_is_set_aside_can_be_paused)
{
	after_the_cut(pause_the_cut);
	TICK(20, "");
	OK(sched_node_resume(A));
	TICK(20, "A");
}

static void postpone_the_cut(struct sched_node *node)
{
	OK(sched_node_after(A, sched_node_queue(node), 5));
}

TEST(a_link_that_is_set_aside_can_be_armed_again)
{
	after_the_cut(postpone_the_cut);
	TICK(14, "");
	TICK(15, "A");
}

static void hurry(struct sched_node *node)
{
	OK(sched_node_set_remaining(node, 0));
}

static void hurry_while_paused(struct sched_node *node)
{
	OK(sched_node_pause(node));
	hurry(node);
	OK(sched_node_resume(node));
}

static void hurry_under_a_paused_owner(struct sched_node *node)
{
	OK(sched_owner_pause(OWNER));
	OK(sched_owner_after(OWNER, node, QUEUE, 0));
	OK(sched_owner_resume(OWNER));
}

static void hurry_by_leaving_a_paused_owner(struct sched_node *node)
{
	OK(sched_owner_pause(RIVAL));
	OK(sched_owner_after(RIVAL, node, QUEUE, 0));
	OK(sched_node_set_owner(node, NULL));
}

TEST(every_way_of_becoming_due_is_a_link)
{
	static sched_fn *const ways[] = { hurry, hurry_while_paused, hurry_under_a_paused_owner,
					  hurry_by_leaving_a_paused_owner };

	for (int i = 0; i < 4; i++) {
		probe_calls(A, ways[i]);
		OK(sched_node_every(A, QUEUE, 0, 1000));
		GIVES(sched_queue_tick(QUEUE, 0), 100);
	}
}

/* Loops for as long as it can without a cut, and then arms the target. */
static void hand_over_at_the_last_link(struct sched_node *node)
{
	struct probe *probe = probe_of(node);

	if (probe->runs < 100)
		OK(sched_node_after(node, QUEUE, 0));
	else
		OK(sched_node_after(B, probe->queue, probe->delay));
}

TEST(a_node_for_later_or_for_elsewhere_is_no_link)
{
	for (int later = 0; later < 2; later++) {
		world_reset();
		probe_arms(A, B, later ? QUEUE : OTHER, later);
		probe_calls(A, hand_over_at_the_last_link);
		OK(sched_node_after(A, QUEUE, 0));
		GIVES(sched_queue_tick(QUEUE, 0), 100);
		RUNS(sched_queue_tick(probe_of(A)->queue, later), "B");
		EQ(world_queue_stats().cuts, 0);
	}
}

TEST(a_chain_between_the_roots_is_cut_whatever_their_times)
{
	OK(sched_clock_set_scale(GAME, 2));
	probe_arms(A, B, &GAME->update, 0);
	probe_arms(B, A, &REAL->update, 0);
	OK(sched_node_after(A, &REAL->update, 5));
	GIVES(sched_loop_frame(LOOP, 10), 100);
	EQ(world_loop_stats(SCHED_UPDATE).cuts, 1);
}

TEST(each_root_measures_its_own_progress)
{
	OK(sched_clock_set_scale(GAME, 0.5));
	OK(sched_node_at(B, &REAL->update, 1000));
	start_shifting(&GAME->update, 1, 1);
	GIVES(sched_loop_frame(LOOP, 1000), 501);
}

TEST(a_chain_on_a_nested_clock_is_measured_on_its_root)
{
	world_nest(ZONE, GAME, 1000);
	start_shifting(&ZONE->update, 1, 1);
	GIVES(sched_loop_frame(LOOP, 1), 100);
	world_nest(HERO, GAME, 0.5);
	start_shifting(&HERO->update, 1, 1);
	GIVES(sched_loop_frame(LOOP, 1000), 500);
}

TEST(a_cut_chain_goes_on_in_the_next_fixed_step)
{
	world_nest(ZONE, GAME, 1);
	probe_arms(A, A, &ZONE->fixed, 0);
	OK(sched_node_after(A, &ZONE->fixed, STEP));
	GIVES(sched_loop_frame(LOOP, 3 * STEP), 100 + 101 + 101);
	EQ(world_loop_stats(SCHED_FIXED).cuts, 3);
}

static void follow_up(struct sched_node *node)
{
	sched_node_init(node, NULL);
	EQ(sched_node_after(node, QUEUE, 0), 0);
}

TEST(a_wide_tick_is_never_cut)
{
	const long width = 100000;
	struct sched_node *nodes = calloc((size_t)width, sizeof(*nodes));

	YES(nodes);
	for (long i = 0; i < width; i++) {
		sched_node_init(&nodes[i], follow_up);
		EQ(sched_node_at(&nodes[i], QUEUE, 10), 0);
	}
	GIVES(sched_queue_tick(QUEUE, 10), 2 * width);
	EQ(world_queue_stats().cuts, 0);
	free(nodes);
}

static void make_b_periodic_at_the_last_link(struct sched_node *node)
{
	if (probe_of(node)->runs < 99)
		OK(sched_node_after(node, QUEUE, 0));
	else
		OK(sched_node_every(B, QUEUE, 0, 10));
}

TEST(a_periodic_node_stays_the_link_that_it_was)
{
	probe_calls(A, make_b_periodic_at_the_last_link);
	OK(sched_node_after(A, QUEUE, 0));
	GIVES(sched_queue_tick(QUEUE, 0), 100);
	probe_arms(B, C, QUEUE, 0);
	TICK(10, "B");
	TICK(10, "C");
}

static void look_at_two_cuts(struct sched_node *node)
{
	EQ(sched_queue_next(sched_node_queue(node)), NEVER);
	EQ(sched_queue_next(&ZONE->update), 5);
	EQ(sched_queue_next(&HERO->update), 7);
	WALKS(&GAME->update, "");
	WALKS(&HERO->update, "C");
	sched_clock_fini(HERO);
	WALKS(&ZONE->update, "A");
}

TEST(links_that_are_set_aside_stay_with_their_own_clocks)
{
	world_tower(2, 1);
	start_shifting(&ZONE->update, 5, 0);
	probe_calls(C, shift);
	OK(sched_node_at(C, &HERO->update, 7));
	probe_calls(B, look_at_two_cuts);
	OK(sched_node_at(B, &GAME->update, 10));
	GIVES(sched_loop_frame(LOOP, 10), 201);
	EQ(world_loop_stats(SCHED_UPDATE).cuts, 2);
	probe_calls(A, NULL);
	FRAME(0, "A");
}

static void step_on_then_stand(struct sched_node *node)
{
	sched_node_at(node, QUEUE, probe_of(node)->runs < 60 ? 10 : 11);
}

TEST(what_an_earlier_tick_reached_does_not_hide_progress)
{
	OK(sched_node_at(B, QUEUE, 50));
	TICK(50, "B");
	probe_calls(A, step_on_then_stand);
	OK(sched_node_at(A, QUEUE, 10));
	EQ(sched_queue_tick(QUEUE, 50), 60 + 100);
}

TEST(a_link_that_a_budget_left_forgets_its_chain_when_paused)
{
	for (int pauses = 0; pauses < 2; pauses++) {
		world_reset();
		probe_arms(A, A, QUEUE, 0);
		OK(sched_queue_set_budget(QUEUE, 7));
		OK(sched_node_after(A, QUEUE, 0));
		EQ(sched_queue_tick(QUEUE, 0), 7);
		if (pauses) {
			OK(sched_node_pause(A));
			OK(sched_node_resume(A));
		}
		OK(sched_queue_set_budget(QUEUE, 0));
		EQ(sched_queue_tick(QUEUE, 0), pauses ? 100 : 93);
	}
}
