/* How long a host may sleep. */
#include "harness.h"

#define SLEEPS(time) GIVES(sched_loop_timeout(LOOP), time)

/* The timeout is exact: a flick less runs nothing, and the last flick runs the node. */
static void expect_exact_sleep(void)
{
	sched_time wait = sched_loop_timeout(LOOP);

	YES(wait > 0 && wait < NEVER);
	FRAME(wait - 1, "");
	SLEEPS(1);
	FRAME(1, "A");
}

TEST(nothing_to_wait_for_is_never)
{
	SLEEPS(NEVER);
	world_nest(ZONE, GAME, 2);
	OK(sched_node_at(A, &GAME->update, NEVER));
	OK(sched_node_at(B, &REAL->fixed, NEVER));
	OK(sched_node_at(C, &ZONE->fixed, NEVER));
	OK(sched_node_each_tick(D, &GAME->update));
	OK(sched_node_pause(D));
	FRAME(STEP + 1, "");
	SLEEPS(NEVER);
}

TEST(the_earliest_of_all_four_queues_wins)
{
	struct sched_queue *queues[] = { &GAME->update, &GAME->fixed, &REAL->update, &REAL->fixed };

	for (int first = 0; first < 4; first++) {
		for (int i = 0; i < 4; i++)
			OK(sched_node_after(NODE(i), queues[i], (i == first ? 2 : 3) * STEP));
		SLEEPS(2 * STEP);
	}
	sched_loop_set_enabled(LOOP, false);
	SLEEPS(NEVER);
}

TEST(a_due_node_or_an_update_tick_node_allows_no_sleep)
{
	struct sched_queue *queues[] = { &GAME->update, &REAL->update, &ZONE->update };

	world_nest(ZONE, GAME, 0);
	FRAME(10, "");
	OK(sched_clock_pause(GAME));
	for (int i = 0; i < 3; i++) {
		OK(sched_node_after(A, queues[i], 0));
		SLEEPS(0);
		OK(sched_node_at(A, queues[i], -5));
		SLEEPS(0);
		OK(sched_node_after_ticks(A, queues[i], 9));
		SLEEPS(queues[i] == &REAL->update ? 0 : NEVER);
		OK(sched_node_each_tick(A, queues[i]));
		SLEEPS(0);
	}
}

TEST(a_fixed_node_waits_for_its_step)
{
	FRAME(STEP + 5, "");
	OK(sched_node_after(A, &GAME->fixed, 0));
	SLEEPS(STEP - 5);
	OK(sched_node_at(A, &GAME->fixed, 3 * STEP));
	SLEEPS(2 * STEP - 5);
	OK(sched_node_at(A, &GAME->fixed, 3 * STEP + 1));
	expect_exact_sleep();
	OK(sched_node_after(A, &REAL->fixed, 1));
	expect_exact_sleep();
	OK(sched_node_after_ticks(A, &GAME->fixed, 3));
	expect_exact_sleep();
	OK(sched_node_each_tick(A, &REAL->fixed));
	expect_exact_sleep();
}

TEST(a_step_that_is_owed_allows_no_sleep_if_it_has_work)
{
	OK(sched_loop_advance(LOOP, STEP + 5));
	SLEEPS(NEVER);
	OK(sched_node_at(A, &GAME->fixed, STEP + 1));
	SLEEPS(STEP - 5);
	OK(sched_node_at(A, &GAME->fixed, STEP));
	SLEEPS(0);
	OK(sched_clock_pause(GAME));
	SLEEPS(0);
	FRAME(0, "A");
}

TEST(a_paused_game_waits_for_real_update_nodes_only)
{
	OK(sched_node_after(A, &GAME->update, 1));
	OK(sched_node_each_tick(B, &GAME->fixed));
	OK(sched_node_after(C, &REAL->fixed, 1));
	OK(sched_clock_pause(GAME));
	SLEEPS(NEVER);
	OK(sched_node_after(D, &REAL->update, SECOND));
	SLEEPS(SECOND);
}

TEST(a_stopped_clock_wakes_nobody)
{
	world_tower(2, 2);
	OK(sched_node_after(A, &HERO->update, 40));
	OK(sched_node_each_tick(B, &HERO->fixed));
	OK(sched_node_after(C, &HERO->fixed, 0));
	OK(sched_clock_pause(ZONE));
	FRAME(100, "");
	SLEEPS(NEVER);
	OK(sched_clock_resume(ZONE));
	SLEEPS(10);
}

TEST(a_wait_for_game_time_is_no_longer_than_the_frame_cap)
{
	OK(sched_node_after(A, &GAME->update, SECOND));
	for (int i = 1; i <= 4; i++) {
		SLEEPS(250 * MS);
		FRAME(250 * MS, i == 4 ? "A" : "");
	}
	OK(sched_node_after(A, &GAME->fixed, SECOND));
	SLEEPS(250 * MS);
	world_uncap();
	SLEEPS(SECOND);
}

TEST(a_wait_too_long_to_express_is_never)
{
	world_uncap();
	FRAME(STEP + 1, "");
	OK(sched_node_at(A, &GAME->fixed, NEVER - 1));
	OK(sched_node_after_ticks(B, &GAME->fixed, INT64_MAX / 2));
	SLEEPS(NEVER);
	OK(sched_clock_set_scale(GAME, 0.25));
	OK(sched_node_at(C, &GAME->update, NEVER / 2));
	SLEEPS(NEVER);
}

TEST(the_timeout_is_exact_across_nested_scales)
{
	static const double scales[] = { 1, 1.0 / 3, 0.1, 0.001, 0.77, 2.5, 1000 };

	world_uncap();
	world_tower(2, 1);
	world_nest(PET, REAL, 1);
	for (int i = 0; i < 7 * 7 * 7; i++) {
		OK(sched_clock_set_scale(GAME, scales[i / 49]));
		OK(sched_clock_set_scale(ZONE, scales[i / 7 % 7]));
		OK(sched_clock_set_scale(HERO, scales[i % 7]));
		OK(sched_clock_set_scale(PET, scales[i % 7]));
		OK(sched_node_after(A, &HERO->update, 1 + i));
		expect_exact_sleep();
		OK(sched_node_after(A, &HERO->fixed, 1 + i));
		expect_exact_sleep();
		OK(sched_node_after(A, &PET->update, 1 + i));
		expect_exact_sleep();
	}
}

TEST(a_host_that_sleeps_for_the_timeout_neither_spins_nor_oversleeps)
{
	int wakes = 0;

	OK(sched_clock_set_scale(GAME, 1.0 / 3));
	OK(sched_node_after(A, &REAL->fixed, SECOND + 1));
	OK(sched_node_after(B, &GAME->fixed, SECOND));
	for (sched_time wait; (wait = sched_loop_timeout(LOOP)) != NEVER;) {
		YES(wait > 0 && ++wakes < 20);
		YES(sched_loop_frame(LOOP, wait) >= 0);
	}
	EQ(probe_of(A)->runs + probe_of(B)->runs, 2);
	YES(probe_of(A)->late <= 3 * STEP);
	EQ(sched_clock_now(REAL), 3 * SECOND);
}

TEST(with_an_engine_fixed_nodes_wait_like_update_nodes)
{
	world_uncap();
	OK(sched_loop_set_source(LOOP, ENGINE));
	OK(sched_clock_set_scale(GAME, 0.5));
	OK(sched_node_after(A, &GAME->fixed, 100));
	test_world.engine.now = 31;
	SLEEPS(169);
	OK(sched_node_after(B, &REAL->fixed, 50));
	SLEEPS(50);
	OK(sched_node_each_tick(B, &GAME->fixed));
	SLEEPS(0);
	OK(sched_clock_pause(GAME));
	SLEEPS(NEVER);
}

TEST(a_real_fixed_node_needs_both_its_time_and_a_step)
{
	OK(sched_node_after(A, &REAL->fixed, 5 * STEP + 1));
	SLEEPS(5 * STEP + 1);
	OK(sched_loop_advance(LOOP, 5 * STEP));
	SLEEPS(1);
	OK(sched_loop_advance(LOOP, 1));
	SLEEPS(0);
	FRAME(0, "A");
	OK(sched_node_after_ticks(A, &REAL->fixed, 4));
	expect_exact_sleep();
}

TEST(steps_that_are_owed_count_towards_a_tick_node)
{
	OK(sched_node_after_ticks(A, &GAME->fixed, 3));
	OK(sched_loop_advance(LOOP, 2 * STEP + 1));
	SLEEPS(STEP - 1);
	OK(sched_node_after_ticks(B, &GAME->fixed, 2));
	SLEEPS(0);
}

TEST(a_node_that_the_budget_left_allows_no_sleep)
{
	OK(sched_loop_set_budget(LOOP, 1));
	probe_arm_row(&GAME->update, 2, 10, 0);
	FRAME(10, "A");
	SLEEPS(0);
}

TEST(with_an_engine_and_nothing_to_wait_for_the_host_may_sleep_for_ever)
{
	OK(sched_loop_set_source(LOOP, ENGINE));
	SLEEPS(NEVER);
	OK(sched_node_next_tick(A, &REAL->fixed));
	SLEEPS(0);
}

TEST(at_the_end_of_time_nothing_more_falls_due)
{
	world_uncap();
	FRAME(NEVER, "");
	OK(sched_node_after(A, &GAME->update, 0));
	OK(sched_node_after(B, &REAL->update, 0));
	OK(sched_node_each_tick(C, &GAME->fixed));
	SLEEPS(NEVER);
}

TEST(a_long_pause_does_not_bring_the_end_of_time_into_reach)
{
	world_uncap();
	OK(sched_node_after(A, &GAME->update, 100));
	OK(sched_clock_pause(GAME));
	FRAME(NEVER - 50, "");
	OK(sched_clock_resume(GAME));
	FRAME(0, "");
	EQ(sched_loop_timeout(LOOP), NEVER);
}

TEST(a_cap_under_one_step_does_not_shorten_the_wait)
{
	OK(sched_loop_set_frame_cap(LOOP, 1));
	OK(sched_node_after(A, &GAME->update, SECOND));
	FRAME(0, "");
	EQ(sched_loop_timeout(LOOP), STEP);
}

TEST(a_step_that_ends_with_time_itself_allows_no_sleep)
{
	OK(sched_node_after(A, &GAME->fixed, 1));
	OK(sched_loop_set_step(LOOP, NEVER));
	OK(sched_loop_advance(LOOP, NEVER));
	SLEEPS(0);
	FRAME(0, "A");
}
