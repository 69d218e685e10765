/* What users of other timer libraries have asked to do to a timer that is running. */
#include "harness.h"

TEST_EVERYWHERE(a_new_period_keeps_progress_and_ties)
{
	OK(sched_node_every(A, HERE, 4 * SECOND, 4 * SECOND));
	OK(sched_node_after(B, HERE, 4 * SECOND));
	PASS(3 * SECOND, "");
	OK(sched_node_set_period(A, 2 * SECOND));
	EQ_REAL(sched_node_progress(A), 0.75);
	PASS(4 * SECOND, "AB");
	PASS(6 * SECOND - 1, "");
	PASS(6 * SECOND, "A");
}

TEST_EVERYWHERE(a_shorter_cooldown_keeps_what_has_elapsed)
{
	OK(sched_node_after(A, HERE, 45 * SECOND));
	PASS(14 * SECOND, "");
	OK(sched_node_set_duration(A, 35 * SECOND));
	EQ(sched_node_elapsed(A), 14 * SECOND);
	EQ_REAL(sched_node_progress(A), 0.4);
}

TEST_EVERYWHERE(an_extended_buff_is_half_over_halfway)
{
	OK(sched_node_after(A, HERE, 10 * SECOND));
	PASS(4 * SECOND, "");
	OK(sched_node_set_duration(A, sched_node_duration(A) + 30 * SECOND));
	PASS(20 * SECOND, "");
	EQ_REAL(sched_node_progress(A), 0.5);
}

TEST_EVERYWHERE(haste_keeps_progress)
{
	OK(sched_node_every(A, HERE, 2 * SECOND, 2 * SECOND));
	PASS(SECOND, "");
	OK(sched_node_stretch(A, 0.5));
	EQ_REAL(sched_node_progress(A), 0.5);
	PASS(1500 * MS - 1, "");
	PASS(1500 * MS, "A");
	PASS(2500 * MS - 1, "");
	PASS(2500 * MS, "A");
}

TEST_EVERYWHERE(a_repeater_that_is_fired_now_keeps_its_beat)
{
	OK(sched_node_every(A, HERE, 10 * SECOND, 10 * SECOND));
	PASS(4 * SECOND, "");
	RUNS(sched_node_run(A), "A");
	PASS(10 * SECOND - 1, "");
	PASS(10 * SECOND, "A");
}

TEST_EVERYWHERE(a_priority_keeps_a_node_last_among_equals)
{
	OK(sched_node_every(A, HERE, SECOND, SECOND));
	OK(sched_node_every(B, HERE, 2 * SECOND, 2 * SECOND));
	OK(sched_node_set_priority(B, 1));
	for (int i = 1; i <= 4; i++)
		PASS(i * SECOND, i % 2 ? "A" : "AB");
}

TEST_EVERYWHERE(a_poison_gets_its_last_tick)
{
	OK(sched_node_every(A, HERE, SECOND, SECOND));
	OK(sched_node_set_priority(B, 1));
	OK(sched_node_after(B, HERE, 5 * SECOND));
	probe_cancels(B, A);
	for (int i = 1; i <= 4; i++)
		PASS(i * SECOND, "A");
	PASS(5 * SECOND, "AB");
	PASS(6 * SECOND, "");
}

static void wait_again(struct sched_node *node)
{
	if (probe_of(node)->runs < 100)
		OK(sched_node_then(node, 40 * MS));
}

TEST_EVERYWHERE(a_sequence_does_not_drift)
{
	probe_calls(A, wait_again);
	OK(sched_node_after(A, HERE, 40 * MS));
	for (int frame = 1; frame <= 240; frame++)
		EQ(stage_pass(frame * STEP), frame * 5 / 12 - (frame - 1) * 5 / 12);
	EQ(probe_of(A)->runs, 100);
	EQ(probe_of(A)->now, 4 * SECOND);
	EQ(probe_of(A)->late, 0);
	NO(sched_node_pending(A));
}

TEST(a_groups_next_event_takes_a_visit_for_each_of_its_nodes)
{
	static struct sched_node crowd[10000];

	for (size_t i = 0; i < COUNT_OF(crowd); i++)
		EQ(sched_node_after(&crowd[i], QUEUE, 1 + (sched_time)i), 0);
	OK(sched_owner_after(OWNER, A, QUEUE, 5000));
	OK(sched_owner_after(OWNER, B, QUEUE, 7000));
	OK(sched_owner_walk(OWNER, probe_visit, NULL));
	LOGGED_IN_ANY_ORDER("AB");
}

TEST(a_heros_timer_outlives_a_zone)
{
	world_uncap();
	world_tower(2, 1);
	OK(sched_node_after(A, &HERO->update, 90 * SECOND));
	FRAME(30 * SECOND, "");
	OK(sched_clock_remove(ZONE));
	EQ(sched_node_remaining(A), 60 * SECOND);
	FRAME(60 * SECOND - 1, "");
	FRAME(1, "A");
}

TEST(a_player_is_shown_game_time)
{
	world_nest(HERO, GAME, 2);
	OK(sched_node_after(A, &HERO->update, SECOND));
	EQ(sched_node_remaining_on(A, GAME), SECOND / 2);
}

TEST_EVERYWHERE(a_zero_delay_can_wait_for_the_next_pass)
{
	stage_set_chain_limit(0);
	probe_calls(A, arm_again);
	OK(sched_node_after(A, HERE, 0));
	PASS(0, "A");
	PASS(0, "A");
}

TEST_EVERYWHERE(a_script_error_does_not_stop_the_other_timers)
{
	probe_arm_row(HERE, 2, 10, 0);
	probe_calls(A, escape);
	ESCAPES(stage_pass(10), "A");
	REFUSED(stage_pass(10), EBUSY);
	stage_recover();
	PASS(10, "B");
}
