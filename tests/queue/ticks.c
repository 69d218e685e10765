/* Nodes that wait for passes and not for time. */
#include "harness.h"

TEST(each_tick_nodes_run_once_a_tick_before_timed_nodes)
{
	OK(sched_node_at(A, QUEUE, -5));
	OK(sched_node_each_tick(C, QUEUE));
	OK(sched_node_each_tick(B, QUEUE));
	TICK(0, "CBA");
	TICK(0, "CB");
	GIVES(sched_node_cancel(C), true);
	TICK(SECOND, "B");
	TICK(NEVER, "B");
}

TEST(an_each_tick_node_keeps_its_place_until_it_is_armed_again)
{
	OK(sched_node_each_tick(A, QUEUE));
	OK(sched_node_after_ticks(B, QUEUE, 2));
	OK(sched_node_each_tick(C, QUEUE));
	TICK(1, "AC");
	TICK(2, "ABC");
	OK(sched_node_each_tick(A, QUEUE));
	TICK(3, "CA");
}

static void arm_tick_nodes(struct sched_node *node)
{
	OK(sched_node_next_tick(node, QUEUE));
	OK(sched_node_each_tick(B, QUEUE));
	probe_calls(node, NULL);
}

TEST(a_tick_node_armed_in_a_tick_waits_for_the_next)
{
	probe_calls(A, arm_tick_nodes);
	OK(sched_node_each_tick(A, QUEUE));
	OK(sched_node_each_tick(B, QUEUE));
	TICK(0, "A");
	WALKS(QUEUE, "AB");
	TICK(0, "AB");
	TICK(0, "B");
}

TEST(a_tick_node_may_cancel_itself_or_the_next)
{
	for (int i = 0; i < 4; i++)
		OK(sched_node_each_tick(NODE(i), QUEUE));
	probe_cancels(A, A);
	probe_cancels(B, C);
	TICK(1, "ABD");
	EQ(sched_queue_count(QUEUE), 2);
}

TEST(after_ticks_counts_down_with_empty_ticks_too)
{
	TICK(5, "");
	OK(sched_node_after_ticks(A, QUEUE, 4));
	for (int done = 0; done < 4; done++) {
		EQ(sched_node_ticks_left(A), 4 - done);
		EQ_REAL(sched_node_progress(A), done / 4.0);
		REFUSED(sched_queue_tick(QUEUE, 0), ERANGE);
		TICK(50, done == 3 ? "A" : "");
	}
	NO(sched_node_pending(A) || sched_node_ticks_left(A) || sched_node_late(A));
	TICK(60, "");
	EQ(sched_node_end(A), 50);
}

TEST(a_tick_node_has_no_times_of_its_own)
{
	OK(sched_node_each_tick(A, QUEUE));
	OK(sched_node_after_ticks(B, QUEUE, 9));
	OK(sched_node_after(C, QUEUE, 99));
	TICK(70, "A");
	for (int i = 0; i < 2; i++) {
		NO(sched_node_remaining(NODE(i)) || sched_node_elapsed(NODE(i)));
		NO(sched_node_late(NODE(i)) || sched_node_missed(NODE(i)));
		NO(sched_node_period(NODE(i)));
		EQ(sched_node_runs_left(NODE(i)), i ? 1 : SCHED_RUNS_UNLIMITED);
		EQ(sched_node_end(NODE(i)), 70);
	}
	EQ(sched_node_ticks_left(A), 1);
	EQ_REAL(sched_node_progress(A), 0);
	EQ(sched_node_ticks_left(C), 0);
	GIVES(sched_node_cancel(B), true);
	EQ(sched_node_end(B), NEVER);
}

static void look_at_b(struct sched_node *node)
{
	YES(sched_node_pending(node));
	EQ(sched_node_ticks_left(B), 1);
}

TEST(a_node_due_in_this_tick_has_one_tick_left)
{
	probe_calls(A, look_at_b);
	OK(sched_node_each_tick(A, QUEUE));
	OK(sched_node_next_tick(B, QUEUE));
	TICK(0, "AB");
}

TEST(next_is_the_present_while_a_tick_node_waits)
{
	TICK(7, "");
	OK(sched_node_after(A, QUEUE, 10));
	OK(sched_node_after_ticks(B, QUEUE, 5));
	EQ(sched_queue_next(QUEUE), 7);
	OK(sched_node_pause(B));
	EQ(sched_queue_next(QUEUE), 17);
}

TEST(a_tick_count_is_positive_and_saturates)
{
	TICK(0, "");
	OK(sched_node_after_ticks(A, QUEUE, INT64_MAX));
	REFUSED(sched_node_after_ticks(A, QUEUE, 0), EINVAL);
	REFUSED(sched_node_after_ticks(A, QUEUE, -1), EINVAL);
	OK(sched_node_after_ticks(B, QUEUE, 1));
	TICK(NEVER, "B");
	YES(sched_node_pending(A));
}

TEST(arming_changes_the_way_that_a_node_waits)
{
	OK(sched_node_each_tick(A, QUEUE));
	OK(sched_node_every(B, QUEUE, 10, 10));
	TICK(1, "A");
	OK(sched_node_after(A, QUEUE, 9));
	OK(sched_node_next_tick(B, QUEUE));
	TICK(2, "B");
	TICK(10, "A");
	TICK(99, "");
}

TEST(fixed_steps_are_counted_whatever_the_step_or_the_scale)
{
	world_nest(ZONE, GAME, 0.001);
	world_nest(HERO, REAL, 1000);
	FRAME(7 * STEP, "");
	OK(sched_node_after_ticks(A, &GAME->fixed, 5));
	OK(sched_node_after_ticks(B, &ZONE->fixed, 5));
	OK(sched_node_after_ticks(C, &HERO->fixed, 5));
	FRAME(3 * STEP, "");
	EQ(sched_node_ticks_left(B), 2);
	OK(sched_loop_set_step(LOOP, MS));
	FRAME(2 * MS - 1, "");
	FRAME(10 * MS, "CAB");
	EQ(probe_of(A)->now, 10 * STEP + 2 * MS);
}

TEST(tick_nodes_of_many_clocks_merge_in_arming_order)
{
	OK(sched_node_after_ticks(E, &GAME->update, 3));
	FRAME(0, "");
	world_tower(2, 0.5);
	OK(sched_node_each_tick(A, &HERO->update));
	OK(sched_node_each_tick(B, &GAME->update));
	OK(sched_node_after_ticks(C, &ZONE->update, 2));
	OK(sched_node_each_tick(D, &HERO->update));
	FRAME(0, "ABD");
	FRAME(0, "EABCD");
}

TEST(a_stopped_clock_counts_no_ticks_and_nor_do_those_below)
{
	world_tower(2, 1);
	OK(sched_node_after_ticks(A, &ZONE->fixed, 3));
	OK(sched_node_after_ticks(B, &HERO->fixed, 3));
	OK(sched_node_after_ticks(C, &HERO->update, 2));
	FRAME(STEP, "");
	OK(sched_clock_pause(ZONE));
	FRAME(5 * STEP, "");
	EQ(sched_node_ticks_left(A) + sched_node_ticks_left(B), 4);
	OK(sched_node_next_tick(D, &HERO->fixed));
	FRAME(5 * STEP, "");
	OK(sched_clock_resume(ZONE));
	FRAME(STEP, "DC");
	FRAME(STEP, "AB");
}
