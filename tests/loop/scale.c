/* Scaled time, and the order of nodes across clocks. */
#include "harness.h"

#include <math.h>

TEST(a_scale_reads_back_as_its_fraction)
{
	static const double exact[] = { 0,     1,	 0.5,	  1.0 / 3, 0.1,
					0.001, 22.0 / 7, 999.999, 1000,	   0x1p-30 };

	for (size_t i = 0; i < sizeof(exact) / sizeof(exact[0]); i++) {
		OK(sched_clock_set_scale(GAME, exact[i]));
		EQ_REAL(sched_clock_scale(GAME), exact[i]);
	}
	OK(sched_clock_set_scale(GAME, 1e-300));
	EQ_REAL(sched_clock_scale(GAME), 1.0 / INT32_MAX);
	OK(sched_clock_set_scale(GAME, 0x1p-31));
	EQ_REAL(sched_clock_scale(GAME), 1.0 / INT32_MAX);
	OK(sched_clock_set_scale(GAME, 1 + 0x1p-30));
	EQ_REAL(sched_clock_scale(GAME), 1 + 0x1p-30);
	OK(sched_clock_set_scale(GAME, 2 + 0x1p-30));
	EQ_REAL(sched_clock_scale(GAME), 2);
}

TEST(bad_scales_are_refused_and_real_time_cannot_be_changed)
{
	static const double bad[] = { -1e-300, -1, 0x1.f400000000001p9, INFINITY, NAN };
	struct sched_clock *fixed[] = { REAL, NULL };

	for (int i = 0; i < 5; i++)
		REFUSED(sched_clock_set_scale(GAME, bad[i]), EINVAL);
	for (int i = 0; i < 2; i++) {
		REFUSED(sched_clock_set_scale(fixed[i], 1), EINVAL);
		REFUSED(sched_clock_pause(fixed[i]), EINVAL);
		REFUSED(sched_clock_resume(fixed[i]), EINVAL);
	}
	OK(sched_clock_set_scale(GAME, -0.0));
}

TEST(at_scale_zero_only_update_ticks_and_real_time_go_on)
{
	OK(sched_node_after(A, &GAME->update, 1));
	OK(sched_node_each_tick(B, &GAME->fixed));
	OK(sched_node_each_tick(C, &GAME->update));
	OK(sched_node_after(D, &REAL->update, 1));
	OK(sched_node_after(E, &REAL->fixed, 1));
	OK(sched_clock_set_scale(GAME, 0));
	NO(sched_clock_paused(GAME));
	FRAME(5 * STEP, "DC");
	OK(sched_clock_set_scale(GAME, 2));
	FRAME(STEP, "EBBCA");
}

TEST(a_stopped_clock_runs_update_nodes_that_are_already_due)
{
	world_tower(2, 1);
	FRAME(10, "");
	OK(sched_clock_set_scale(ZONE, 0));
	FRAME(10, "");
	probe_arm_row(&HERO->update, 2, 0, 1);
	OK(sched_node_after(C, &HERO->fixed, 0));
	FRAME(STEP, "A");
	NO(sched_node_paused(B));
	OK(sched_clock_set_scale(ZONE, 1));
	FRAME(STEP, "CB");
}

TEST(a_new_scale_applies_to_delays_under_way)
{
	for (int nested = 0; nested < 2; nested++) {
		struct sched_clock *clock = nested ? world_tower(1, 1) : GAME;
		sched_time end = sched_clock_now(clock) + 100;

		OK(sched_node_after(A, &clock->update, 100));
		FRAME(40, "");
		OK(sched_clock_set_scale(clock, 0.5));
		FRAME(40, "");
		OK(sched_clock_set_scale(clock, 4));
		EQ(sched_node_end(A), end);
		FRAME(9, "");
		FRAME(1, "A");
		OK(sched_clock_set_scale(clock, 1));
	}
}

TEST(a_clock_pause_is_a_flag_that_keeps_the_scale)
{
	OK(sched_clock_set_scale(GAME, 3));
	world_tower(2, 0.5);
	EQ_REAL(sched_clock_effective_scale(HERO), 0.75);
	for (int i = 0; i < 2; i++)
		OK(sched_clock_pause(ZONE));
	YES(sched_clock_paused(ZONE) && !sched_clock_paused(HERO));
	EQ_REAL(sched_clock_scale(ZONE), 0.5);
	OK(sched_clock_set_scale(ZONE, 2));
	EQ_REAL(sched_clock_effective_scale(HERO), 0);
	FRAME(100, "");
	OK(sched_clock_resume(ZONE));
	FRAME(100, "");
	OK(sched_clock_resume(ZONE));
	EQ(sched_clock_now(HERO), 300);
	OK(sched_clock_pause(GAME));
	EQ_REAL(sched_clock_effective_scale(HERO), 0);
	EQ_REAL(sched_clock_effective_scale(REAL), 1);
}

TEST(awkward_scales_never_drift)
{
	static const int divisors[] = { 3, 7, 10, 1000 };

	for (int i = 0; i < 4; i++) {
		world_reset();
		world_uncap();
		OK(sched_clock_set_scale(GAME, 1.0 / divisors[i]));
		world_nest(ZONE, REAL, 1.0 / divisors[i]);
		for (sched_time frame = 1; frame <= 3000; frame++) {
			EQ(sched_loop_frame(LOOP, frame % 2 ? 11 : frame * frame * frame * 1001),
			   0);
			EQ(sched_clock_now(GAME), sched_clock_now(REAL) / divisors[i]);
			EQ(sched_clock_now(ZONE), sched_clock_now(GAME));
		}
	}
}

TEST(parts_of_a_flick_survive_every_change)
{
	world_nest(ZONE, GAME, 1.0 / 3);
	world_nest(HERO, REAL, 1);
	for (int frame = 1; frame <= 300; frame++) {
		OK(sched_clock_set_scale(ZONE, frame % 2 ? 1.0 / 3 : 2.0 / 3));
		OK(sched_clock_set_parent(ZONE, frame % 3 ? HERO : GAME));
		FRAME(1, "");
		OK(sched_clock_pause(ZONE));
		FRAME(5, "");
		OK(sched_clock_resume(ZONE));
		EQ(sched_clock_now(ZONE), frame / 2);
	}
}

TEST(setting_what_is_already_set_changes_no_rounding)
{
	world_uncap();
	world_nest(HERO, GAME, 0x1p-31);
	for (int i = 0; i < 600; i++) {
		FRAME(1, "");
		OK(sched_clock_set_scale(HERO, 0x1p-31));
		OK(sched_clock_set_parent(HERO, GAME));
		OK(sched_clock_resume(HERO));
	}
	FRAME(INT32_MAX - 601, "");
	EQ(sched_clock_now(HERO), 0);
	FRAME(1, "");
	EQ(sched_clock_now(HERO), 1);
}

TEST(the_largest_scale_is_exact_until_it_saturates)
{
	world_uncap();
	OK(sched_clock_set_scale(GAME, SCHED_SCALE_LIMIT));
	world_nest(ZONE, REAL, SCHED_SCALE_LIMIT);
	OK(sched_node_at(A, &ZONE->update, NEVER - 1));
	OK(sched_node_at(B, &GAME->update, NEVER - 1));
	OK(sched_node_at(C, &ZONE->update, NEVER));
	FRAME(NEVER / 1000, "");
	EQ(sched_clock_now(GAME), NEVER - 807);
	EQ(sched_clock_now(ZONE), NEVER - 807);
	FRAME(1, "AB");
	OK(sched_clock_set_scale(ZONE, 0.3));
	FRAME(NEVER / 2, "");
	EQ(sched_clock_now(GAME), NEVER);
	EQ(sched_clock_now(ZONE), NEVER);
}

TEST(a_large_fraction_is_exact_over_centuries)
{
	world_uncap();
	world_nest(ZONE, GAME, 999.999);
	OK(sched_node_at(A, &ZONE->update, 999999 * INT64_C(9000000000001)));
	FRAME(1000 * INT64_C(9000000000001) - 1, "");
	EQ(sched_node_remaining(A), 1000);
	FRAME(1, "A");
	EQ(probe_of(A)->late, 0);
}

TEST(towers_of_extreme_scales_do_not_wrap)
{
	OK(sched_node_at(A, &world_tower(16, 1000)->update, NEVER - 1));
	FRAME(1, "A");
	world_reset();
	world_uncap();
	OK(sched_node_at(A, &world_tower(16, 0.001)->update, 1));
	FRAME(NEVER, "");
}

TEST(nodes_run_as_they_fell_due_on_the_root)
{
	world_nest(ZONE, GAME, 0.5);
	world_nest(HERO, ZONE, 8);
	OK(sched_node_at(A, &ZONE->update, 15));
	OK(sched_node_at(B, &HERO->update, 80));
	OK(sched_node_at(C, &GAME->update, 20));
	OK(sched_node_at(D, &ZONE->update, 10));
	OK(sched_node_at(E, &HERO->update, 81));
	OK(sched_node_at(F, &GAME->update, 19));
	FRAME(100, "FBCDEA");
	EQ(probe_of(B)->late, 320);
}

TEST(a_queue_keeps_its_own_order_within_one_flick_of_the_root)
{
	world_nest(ZONE, GAME, 1000);
	probe_arm_row(&ZONE->update, 3, 30, -10);
	FRAME(1, "CBA");
}

/* Leaves A and C overdue on a nested clock, and B between them on the root. */
static void fall_behind(void)
{
	FRAME(1000, "");
	world_nest(ZONE, GAME, 2);
	OK(sched_node_at(C, &ZONE->update, 42));
	OK(sched_node_at(B, &GAME->update, 1020));
	OK(sched_node_at(A, &ZONE->update, 38));
	OK(sched_node_at(D, &GAME->update, 1022));
	sched_loop_set_enabled(LOOP, false);
	FRAME(100, "");
}

static void catch_up(const char *letters)
{
	sched_loop_set_enabled(LOOP, true);
	FRAME(0, letters);
}

TEST(overdue_nodes_keep_their_order_through_changes_of_scale)
{
	fall_behind();
	OK(sched_clock_set_scale(ZONE, 0.1));
	OK(sched_clock_pause(ZONE));
	FRAME(100, "");
	catch_up("ABCD");
}

TEST(a_clock_remembers_one_earlier_rate)
{
	fall_behind();
	OK(sched_clock_set_scale(ZONE, 0.1));
	FRAME(100, "");
	OK(sched_clock_set_scale(ZONE, 5));
	catch_up("BDAC");
}

TEST(overdue_nodes_fall_due_on_a_new_parent_as_they_arrive)
{
	fall_behind();
	world_nest(HERO, GAME, 1);
	OK(sched_clock_set_parent(ZONE, HERO));
	catch_up("BDAC");
}

static void stop_the_zone(struct sched_node *node)
{
	(void)node;
	OK(sched_clock_pause(ZONE));
}

TEST(a_callback_that_stops_its_clock_leaves_due_update_nodes_in_order)
{
	fall_behind();
	probe_calls(A, stop_the_zone);
	catch_up("ABCD");
}

TEST(a_callback_that_stops_its_clock_holds_its_fixed_nodes)
{
	world_nest(ZONE, GAME, 1);
	probe_arm_row(&ZONE->fixed, 2, 1, 0);
	probe_calls(A, stop_the_zone);
	FRAME(3 * STEP, "A");
	EQ(sched_clock_now(ZONE), STEP);
	OK(sched_clock_resume(ZONE));
	FRAME(STEP, "B");
}

TEST(a_part_of_a_flick_is_never_rounded_up_to_a_whole)
{
	world_uncap();
	world_nest(ZONE, GAME, 1.0 / 3);
	FRAME(1, "");
	/* That is 1/1000000028, and the frame leaves the clock less than 1/2^32 short of 1. */
	OK(sched_clock_set_scale(ZONE, 1e-9));
	FRAME(666666685, "");
	OK(sched_clock_set_scale(ZONE, 0.001));
	EQ(sched_clock_now(ZONE), 0);
	FRAME(1, "");
	EQ(sched_clock_now(ZONE), 1);
}
