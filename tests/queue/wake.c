/* sched_node_wake(): making a node due, without overriding a pause. */
#include "harness.h"

TEST_EVERYWHERE(it_makes_a_node_due_behind_those_that_are)
{
	OK(sched_node_after(A, HERE, NEVER));
	PASS(10, "");
	OK(sched_node_after(B, HERE, 0));
	GIVES(sched_node_wake(A), 1);
	LOGGED("");
	EQ(sched_node_end(A), 10);
	PASS(10, "BA");
}

TEST_EVERYWHERE(an_idle_node_stays_idle)
{
	GIVES(sched_node_wake(A), 0);
	OK(sched_node_after(A, HERE, 1));
	PASS(1, "A");
	GIVES(sched_node_wake(A), 0);
	PASS(2, "");
}

TEST(a_byte_copy_and_no_node_are_refused)
{
	struct sched_node copy;

	OK(sched_node_after(A, QUEUE, 10));
	copy = *A;
	REFUSED(sched_node_wake(NULL), EINVAL);
	REFUSED(sched_node_wake(&copy), EFAULT);
}

TEST_EVERYWHERE(a_node_that_is_due_keeps_its_end_and_its_place)
{
	PASS(10, "");
	OK(sched_node_at(A, HERE, 5));
	OK(sched_node_at(B, HERE, 10));
	OK(sched_node_at(C, HERE, 10));
	GIVES(sched_node_wake(A), 1);
	GIVES(sched_node_wake(B), 1);
	PASS(10, "ABC");
	EQ(probe_of(A)->late, 5);
}

static void wake_a(struct sched_node *node)
{
	(void)node;
	GIVES(sched_node_wake(A), 1);
}

TEST_EVERYWHERE(from_a_callback_it_loses_no_pass)
{
	probe_calls(B, wake_a);
	OK(sched_node_after(A, HERE, 100));
	OK(sched_node_after(B, HERE, 10));
	PASS(15, "BA");
	OK(sched_node_after_ticks(A, HERE, 100));
	OK(sched_node_next_tick(B, HERE));
	PASS(16, "BA");
}

TEST_EVERYWHERE(a_repeater_beats_on_from_the_waking)
{
	OK(sched_node_every_n(A, HERE, 100, 100, 3));
	PASS(30, "");
	GIVES(sched_node_wake(A), 1);
	PASS(35, "A");
	EQ(sched_node_end(A), 130);
	EQ(sched_node_runs_left(A), 2);
}

TEST_EVERYWHERE(a_count_of_ticks_becomes_a_wait_of_zero_and_each_tick_goes_on)
{
	OK(sched_node_after_ticks(A, HERE, 9));
	OK(sched_node_each_tick(B, HERE));
	GIVES(sched_node_wake(A), 1);
	GIVES(sched_node_wake(B), 1);
	EQ(sched_node_ticks_left(A), 0);
	WAITS(A, 0, 0);
	PASS(1, "BA");
	PASS(2, "B");
}

TEST_EVERYWHERE(it_waits_out_every_kind_of_pause)
{
	OK(sched_node_after(A, HERE, 1000));
	OK(sched_node_pause(A));
	OK(sched_owner_after(RIVAL, B, HERE, 1000));
	OK(sched_owner_pause(RIVAL));
	OK(sched_node_set_owner(C, OWNER));
	OK(sched_node_after_ticks(C, HERE, 1000));
	OK(sched_owner_pause_for(OWNER, D, HERE, 50));
	for (int i = 0; i < 3; i++)
		GIVES(sched_node_wake(NODE(i)), 1);
	PASS(10, "");
	OK(sched_node_resume(A));
	OK(sched_owner_resume(RIVAL));
	PASS(10, "AB");
	PASS(55, "DC");
	EQ(probe_of(C)->late, 5);
}

TEST_EVERYWHERE(waking_a_stun_ends_it_in_the_next_pass)
{
	OK(sched_owner_after(OWNER, A, HERE, 10));
	OK(sched_owner_pause_for(OWNER, B, HERE, NEVER));
	PASS(50, "");
	GIVES(sched_node_wake(B), 1);
	YES(sched_owner_paused(OWNER));
	PASS(60, "BA");
}

TEST_EVERYWHERE(a_repeater_that_wakes_itself_is_cut)
{
	stage_set_chain_limit(3);
	probe_calls(A, wake_a);
	OK(sched_node_every(A, HERE, 10, 10));
	PASS(10, "AAA");
	EQ(stage_stats().cuts, 1);
}

static int round_number;

/* The bits of the round: which clock has the node, which stops, the phase, and what comes first. */
DEFINE_TEST(it_waits_out_a_stopped_clock, 16, round_number = _i)
{
	struct sched_clock *home = round_number & 1 ? HERO : ZONE;
	struct sched_clock *stopped = round_number & 2 ? ZONE : GAME;

	world_tower(2, 1);
	OK(sched_node_after(A, round_number & 4 ? &home->fixed : &home->update, SECOND));
	FRAME(STEP, "");
	if (round_number & 8)
		GIVES(sched_node_wake(A), 1);
	OK(sched_clock_hold(stopped));
	if (!(round_number & 8))
		GIVES(sched_node_wake(A), 1);
	FRAME(STEP, "");
	FRAME(STEP, "");
	NO(sched_node_paused(A));
	EQ(sched_loop_timeout(LOOP), NEVER);
	OK(sched_clock_release(stopped));
	FRAME(STEP, "A");
}

TEST(a_woken_node_that_is_moved_waits_for_its_new_clock_alone)
{
	world_nest(ZONE, GAME, 0);
	OK(sched_node_after(A, &GAME->update, 100));
	GIVES(sched_node_wake(A), 1);
	OK(sched_node_set_queue(A, &ZONE->update));
	FRAME(1, "");
	OK(sched_node_set_queue(A, QUEUE));
	TICK(0, "A");
}

TEST(a_woken_node_that_is_given_time_again_is_ordinary)
{
	OK(sched_clock_pause(GAME));
	OK(sched_node_after(A, &GAME->update, 100));
	GIVES(sched_node_wake(A), 1);
	EQ(sched_node_end(A), NEVER);
	OK(sched_node_set_remaining(A, 5));
	EQ(sched_node_end(A), 5);
	OK(sched_clock_resume(GAME));
	FRAME(5, "A");
}

TEST(a_woken_repeater_is_ordinary_after_its_run)
{
	OK(sched_node_every(A, &GAME->update, 100, 100));
	GIVES(sched_node_wake(A), 1);
	FRAME(1, "A");
	OK(sched_clock_pause(GAME));
	OK(sched_node_set_priority(A, 1));
	EQ(sched_node_end(A), 100);
}

TEST(a_tracer_hears_of_it_as_an_arming)
{
	OK(sched_node_after(A, QUEUE, 100));
	watch_world();
	GIVES(sched_node_wake(A), 1);
	TICK(0, "A");
	TRACED("+A(A)");
}

static void wake_the_second(struct sched_node *node)
{
	(void)node;
	GIVES(sched_node_wake(B), 1);
}

TEST(a_tick_node_that_is_woken_in_its_own_pass_runs_as_a_timed_one)
{
	for (int i = 0; i < 3; i++)
		OK(sched_node_next_tick(NODE(i), QUEUE));
	probe_calls(A, wake_the_second);
	TICK(5, "ACB");
}

static void stop_the_game(struct sched_node *node)
{
	(void)node;
	OK(sched_clock_pause(GAME));
}

TEST(the_later_beats_of_a_woken_repeater_are_like_any_others)
{
	OK(sched_node_every(B, &GAME->update, 10, 10));
	GIVES(sched_node_wake(B), 1);
	FRAME(0, "B");
	OK(sched_node_after(A, &GAME->update, 9));
	probe_calls(A, stop_the_game);
	FRAME(10, "AB");
}
