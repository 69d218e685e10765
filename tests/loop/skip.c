/* Jumping a clock forward. */
#include "harness.h"

#define NIGHT (SECOND * 3600 * 8)

TEST(the_clocks_below_follow_and_no_other_moves)
{
	world_nest(ZONE, GAME, 3);
	world_nest(HERO, ZONE, 0.5);
	world_nest(PET, GAME, 1);
	world_nest(CLOCK(3), ZONE, 0);
	FRAME(10, "");
	OK(sched_clock_skip(ZONE, 0));
	OK(sched_clock_skip(ZONE, 101));
	EQ(sched_clock_now(ZONE), 131);
	EQ(sched_clock_now(HERO), 65);
	EQ(sched_clock_now(CLOCK(3)), 0);
	EQ(sched_clock_now(PET), 10);
	EQ(sched_clock_now(GAME), 10);
	EQ(sched_clock_now(REAL), 10);
	FRAME(1, "");
	EQ(sched_clock_now(HERO), 67);
}

TEST(a_skip_keeps_the_part_of_a_flick)
{
	world_nest(ZONE, GAME, 0.25);
	FRAME(3, "");
	OK(sched_clock_skip(ZONE, 10));
	FRAME(1, "");
	EQ(sched_clock_now(ZONE), 11);
}

static void expect_order_under(struct sched_clock *top)
{
	world_nest(HERO, top, 2);
	world_nest(PET, top, 0.5);
	OK(sched_node_after(A, &top->update, 100));
	OK(sched_node_after(B, &HERO->update, 60));
	OK(sched_node_after(C, &PET->update, 10));
	OK(sched_node_after(D, &top->update, 10));
	OK(sched_node_after(E, &top->update, 101));
	OK(sched_clock_skip(top, 100));
	LOGGED("");
	EQ(sched_loop_timeout(LOOP), 0);
	FRAME(0, "DCBA");
	EQ(probe_of(B)->late, 140);
	FRAME(1, "E");
}

TEST(what_fell_due_on_a_zone_runs_in_order)
{
	world_nest(ZONE, GAME, 1);
	expect_order_under(ZONE);
}

TEST(what_fell_due_on_the_game_clock_runs_in_order)
{
	expect_order_under(GAME);
}

TEST(a_night_makes_no_steps_and_passes_the_cap)
{
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_after(B, &GAME->fixed, NIGHT));
	OK(sched_node_after(C, &GAME->update, NIGHT));
	OK(sched_node_after(D, &REAL->update, SECOND));
	FRAME(STEP / 2, "");
	OK(sched_clock_skip(GAME, NIGHT));
	EQ(sched_clock_now(GAME), NIGHT + STEP / 2);
	EQ_REAL(sched_loop_alpha(LOOP), 0.5);
	NO(sched_loop_step_due(LOOP));
	FRAME(STEP / 2 - 1, "C");
	FRAME(1, "AB");
	EQ(probe_of(B)->now, NIGHT + STEP);
	EQ(sched_loop_lost(LOOP), 0);
	EQ(sched_clock_now(REAL), STEP);
}

TEST(steps_that_were_owed_are_still_made)
{
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_loop_advance(LOOP, 2 * STEP));
	OK(sched_clock_skip(GAME, NIGHT));
	FRAME(0, "AA");
	EQ(probe_of(A)->now, NIGHT + 2 * STEP);
}

TEST(repeaters_follow_their_policy_and_paused_nodes_wait)
{
	world_nest(ZONE, GAME, 1);
	for (int i = 0; i < 4; i++) {
		OK(sched_node_set_late_policy(NODE(i), (enum sched_late_policy)(i % 3)));
		OK(sched_node_every(NODE(i), &ZONE->update, 10, 10));
	}
	OK(sched_node_pause(D));
	OK(sched_node_after_ticks(E, &ZONE->update, 2));
	OK(sched_clock_skip(ZONE, 35));
	FRAME(0, "ABCBB");
	EQ(probe_of(A)->missed, 2);
	WAITS(A, 10, 5);
	WAITS(C, 10, 10);
	WAITS(D, 10, 10);
	FRAME(0, "E");
}

TEST(a_stopped_clock_jumps_and_stays_stopped)
{
	world_nest(ZONE, GAME, 1);
	OK(sched_node_after(A, &ZONE->update, 10));
	OK(sched_node_after(B, &ZONE->fixed, 10));
	OK(sched_node_after(C, &GAME->update, 10));
	OK(sched_clock_pause(ZONE));
	OK(sched_clock_pause(GAME));
	OK(sched_clock_skip(ZONE, 10));
	FRAME(STEP, "A");
	OK(sched_clock_skip(GAME, 10));
	FRAME(STEP, "C");
	OK(sched_clock_resume(GAME));
	FRAME(STEP, "");
	EQ(sched_clock_now(ZONE), 10);
	OK(sched_clock_resume(ZONE));
	FRAME(STEP, "B");
}

TEST(a_skip_adds_to_an_engines_time)
{
	OK(sched_loop_set_source(LOOP, ENGINE));
	world_nest(ZONE, GAME, 2);
	OK(sched_node_after(A, &GAME->fixed, 115));
	test_world.engine.now = 10;
	OK(sched_clock_skip(GAME, 100));
	OK(sched_clock_skip(ZONE, 1));
	EQ(sched_clock_now(GAME), 110);
	EQ(sched_clock_now(ZONE), 221);
	test_world.engine.now = 14;
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "");
	test_world.engine.now = 15;
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "A");
}

static struct sched_clock *sleeper;

static void sleep_a_night(struct sched_node *node)
{
	probe_calls(node, NULL);
	OK(sched_clock_skip(sleeper, NIGHT));
}

/* B was due before the skip, and C and D are due because of it. */
static void sleep_in_a_callback(struct sched_clock *clock)
{
	sleeper = clock;
	world_nest(HERO, clock, 1);
	probe_arm_row(&clock->update, 2, 10, 0);
	probe_calls(A, sleep_a_night);
	OK(sched_node_after(C, &clock->update, NIGHT + 10));
	OK(sched_node_after(D, &HERO->update, 11));
	OK(sched_node_after(E, &HERO->update, NIGHT + 11));
	OK(sched_node_after_ticks(F, &HERO->update, 2));
	FRAME(10, "AB");
	FRAME(0, "FDC");
	FRAME(1, "E");
}

TEST(what_a_callback_skips_to_waits_for_the_next_pass)
{
	world_nest(ZONE, GAME, 1);
	sleep_in_a_callback(ZONE);
}

TEST(a_callback_may_skip_the_game_clock)
{
	sleep_in_a_callback(GAME);
}

TEST(a_skip_in_a_step_leaves_the_frame_its_other_steps)
{
	sleeper = GAME;
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_after(B, &GAME->fixed, NIGHT));
	OK(sched_node_after(C, &GAME->update, NIGHT));
	probe_calls(A, sleep_a_night);
	FRAME(3 * STEP, "AABAC");
	EQ(probe_of(B)->now, NIGHT + 2 * STEP);
	EQ(probe_of(C)->now, NIGHT + 3 * STEP);
}

TEST(a_skip_saturates)
{
	world_nest(ZONE, GAME, 1);
	FRAME(10, "");
	OK(sched_clock_skip(ZONE, NEVER - 11));
	EQ(sched_clock_now(ZONE), NEVER - 1);
	OK(sched_clock_skip(ZONE, 2));
	EQ(sched_clock_now(ZONE), NEVER);
	OK(sched_clock_skip(GAME, NEVER));
	FRAME(STEP, "");
	EQ(sched_clock_now(GAME), NEVER);
	EQ(sched_clock_now(ZONE), NEVER);
}

static void sleep_for_ever(struct sched_node *node)
{
	(void)node;
	OK(sched_clock_skip(GAME, NEVER));
	EQ(world_loop_stats(SCHED_UPDATE).backlog, 1);
}

TEST(a_skip_to_the_end_of_time_does_not_reach_a_wait_for_ever)
{
	OK(sched_node_after(A, &GAME->update, 1));
	OK(sched_node_after(B, &GAME->update, NEVER - 1));
	OK(sched_node_after(C, &GAME->update, NEVER));
	probe_calls(A, sleep_for_ever);
	FRAME(1, "A");
	FRAME(0, "B");
}

TEST(a_bad_skip_is_refused)
{
	struct sched_clock copy;

	world_nest(ZONE, REAL, 1);
	copy = *ZONE;
	REFUSED(sched_clock_skip(NULL, 1), EINVAL);
	REFUSED(sched_clock_skip(REAL, 1), EINVAL);
	REFUSED(sched_clock_skip(HERO, 1), EINVAL);
	REFUSED(sched_clock_skip(ZONE, BAD), EINVAL);
	REFUSED(sched_clock_skip(&copy, 1), EFAULT);
	REFUSED(sched_clock_skip(ZONE, -1), ERANGE);
	OK(sched_clock_skip(ZONE, 1));
	sched_clock_fini(ZONE);
	REFUSED(sched_clock_skip(ZONE, 1), EINVAL);
}

TEST(what_a_skip_passes_falls_due_on_the_parent_at_the_skip)
{
	world_nest(ZONE, GAME, 1);
	OK(sched_node_after(A, &ZONE->update, 100));
	FRAME(50, "");
	OK(sched_clock_skip(ZONE, 100));
	OK(sched_node_at(B, &GAME->update, 49));
	OK(sched_node_at(C, &GAME->update, 50));
	FRAME(0, "BAC");
}

TEST(a_skip_to_the_end_of_time_after_idle_frames_leaves_no_time_owed)
{
	EQ(sched_loop_frame(LOOP, 0), 0);
	EQ(sched_loop_frame(LOOP, STEP), 0);
	OK(sched_clock_skip(GAME, NEVER - STEP / 2));
	EQ_REAL(sched_loop_alpha(LOOP), 0);
}
