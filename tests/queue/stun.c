/* sched_owner_pause_for().  In these tests A is an owner's timer, and B and C stun that owner. */
#include "harness.h"

static void stun(struct sched_queue *queue, sched_time wait, sched_time length)
{
	OK(sched_owner_after(OWNER, A, queue, wait));
	OK(sched_owner_pause_for(OWNER, B, queue, length));
}

#define STUNNED() (YES(sched_owner_paused(OWNER)), YES(sched_node_paused(A)))
#define FREE()	  (NO(sched_owner_paused(OWNER)), NO(sched_node_paused(A)))

TEST_EVERYWHERE(it_pauses_all_of_the_owner_but_its_own_node)
{
	stun(HERE, 10, 100);
	STUNNED();
	NO(sched_node_paused(B));
	EQ_PTR(sched_node_owner(B), OWNER);
	EQ(sched_owner_count(OWNER), 2);
	PASS(99, "");
	PASS(100, "B");
	FREE();
	PASS(109, "");
	PASS(110, "A");
}

static void expect_free(struct sched_node *node)
{
	(void)node;
	FREE();
}

TEST_EVERYWHERE(the_owner_resumes_before_the_callback_and_as_of_the_end)
{
	OK(sched_node_set_owner(C, OWNER));
	OK(sched_node_set_late_policy(C, SCHED_LATE_CATCH_UP));
	OK(sched_node_every(C, HERE, 5, 20));
	PASS(5, "C");
	stun(HERE, 30, 100);
	probe_calls(B, expect_free);
	PASS(150, "BCAC");
	EQ(probe_of(A)->late, 15);
	EQ(sched_node_end(C), 165);
}

TEST_EVERYWHERE(the_last_run_moves_on_by_the_length_of_the_stun)
{
	OK(sched_node_set_owner(A, OWNER));
	OK(sched_node_every(A, HERE, 5, 50));
	PASS(8, "A");
	OK(sched_owner_pause_for(OWNER, B, HERE, 100));
	PASS(120, "B");
	OK(sched_node_then(A, 30));
	EQ(sched_node_end(A), 135);
}

TEST_EVERYWHERE(a_wait_that_begins_after_the_end_gains_nothing)
{
	OK(sched_node_set_owner(A, OWNER));
	OK(sched_owner_pause_for(OWNER, B, HERE, 100));
	probe_arms(C, A, HERE, 10);
	OK(sched_node_after(C, HERE, 90));
	PASS(150, "CB");
	WAITS(A, 10, 10);
}

TEST_EVERYWHERE(ticks_go_on_from_the_next_pass_and_an_own_pause_stays)
{
	stun(HERE, 10, 5);
	OK(sched_node_pause(A));
	OK(sched_node_set_owner(C, OWNER));
	OK(sched_node_after_ticks(C, HERE, 2));
	PASS(1, "");
	PASS(50, "B");
	YES(sched_node_paused(A));
	WAITS(A, 10, 10);
	PASS(51, "");
	PASS(52, "C");
}

TEST_EVERYWHERE(a_second_stun_gives_the_later_end_and_no_second_pause)
{
	stun(HERE, 10, 100);
	PASS(40, "");
	OK(sched_owner_pause_for(OWNER, B, HERE, 20));
	EQ(sched_node_end(B), 100);
	OK(sched_owner_pause_for(OWNER, B, HERE, 70));
	PASS(109, "");
	PASS(110, "B");
	FREE();
}

TEST_EVERYWHERE(stuns_of_two_nodes_overlap_and_do_not_pause_each_other)
{
	stun(HERE, 10, 100);
	OK(sched_owner_pause_for(OWNER, C, HERE, 60));
	PASS(60, "C");
	STUNNED();
	PASS(105, "B");
	EQ(sched_node_end(A), 110);
}

TEST_EVERYWHERE(a_pending_node_of_the_owner_can_become_its_stun)
{
	stun(HERE, 10, 100);
	OK(sched_owner_after(OWNER, C, HERE, 200));
	PASS(50, "");
	OK(sched_owner_pause_for(OWNER, C, HERE, 5));
	PASS(249, "B");
	STUNNED();
	PASS(260, "CA");
}

TEST_EVERYWHERE(a_length_of_zero_or_less_ends_in_the_next_pass)
{
	stun(HERE, 10, -5);
	STUNNED();
	PASS(10, "BA");
}

TEST_EVERYWHERE(a_cancel_or_an_early_run_ends_it_from_now)
{
	for (int how = 0; how < 4; how++) {
		stun(HERE, 10, 1000);
		PASS(100 * how + 50, "");
		if (how == 0)
			GIVES(sched_node_cancel(B), true);
		else if (how == 1)
			RUNS(sched_node_run(B), "B");
		else if (how == 2)
			OK(sched_node_set_runs_left(B, 0));
		else
			OK(sched_node_set_owner(B, NULL));
		FREE();
		WAITS(A, 10, 10);
	}
}

TEST_EVERYWHERE(a_pooled_actor_that_dies_stunned_acts_when_it_is_used_again)
{
	stun(HERE, 10, 100);
	OK(sched_owner_pause_for(OWNER, C, HERE, NEVER));
	GIVES(sched_owner_cancel(OWNER), 3);
	FREE();
	OK(sched_node_after(A, HERE, 10));
	OK(sched_node_after(B, HERE, 20));
	FREE();
	PASS(20, "AB");
}

TEST_EVERYWHERE(it_ends_though_the_owner_is_dead)
{
	sched_owner_init(OWNER, never_alive);
	stun(HERE, 10, 100);
	PASS(200, "");
	FREE();
	EQ(sched_owner_count(OWNER), 0);
}

TEST_EVERYWHERE(a_pause_of_the_owner_stops_the_stun_and_a_resume_does_not_end_it)
{
	stun(HERE, 10, 100);
	OK(sched_owner_resume(OWNER));
	STUNNED();
	OK(sched_owner_pause(OWNER));
	YES(sched_node_paused(B));
	PASS(500, "");
	OK(sched_owner_resume(OWNER));
	STUNNED();
	PASS(599, "");
	PASS(610, "BA");
}

TEST_EVERYWHERE(a_pause_of_the_owner_outlasts_a_stun_that_is_cancelled)
{
	OK(sched_owner_pause(OWNER));
	stun(HERE, 10, 100);
	YES(sched_node_paused(B));
	GIVES(sched_node_cancel(B), true);
	STUNNED();
	OK(sched_owner_resume(OWNER));
	FREE();
}

TEST_EVERYWHERE(the_pause_lasts_through_any_arming_while_the_node_is_pending)
{
	stun(HERE, 1, 100);
	OK(sched_node_after(B, HERE, 5));
	OK(sched_node_set_owner(B, OWNER));
	OK(sched_node_after(B, OTHER, 5));
	OK(sched_node_every_n(B, HERE, 10, 10, 2));
	PASS(10, "B");
	STUNNED();
	PASS(21, "BA");
	stun(HERE, 1, 100);
	OK(sched_node_next_tick(B, HERE));
	PASS(50, "B");
	FREE();
	WAITS(A, 1, 1);
}

static void stun_again(struct sched_node *node)
{
	probe_calls(node, NULL);
	OK(sched_owner_pause_for(OWNER, node, sched_node_queue(node), 50));
}

TEST_EVERYWHERE(its_callback_may_stun_again_but_a_plain_arming_does_not)
{
	stun(HERE, 10, 100);
	probe_calls(B, stun_again);
	PASS(100, "B");
	STUNNED();
	probe_arms(B, B, HERE, 500);
	PASS(160, "BA");
	FREE();
}

TEST_EVERYWHERE(it_goes_with_its_node_to_another_owner)
{
	stun(HERE, 10, 100);
	OK(sched_owner_after(RIVAL, C, HERE, 10));
	OK(sched_node_set_owner(B, RIVAL));
	FREE();
	YES(sched_node_paused(C));
	OK(sched_owner_pause_for(OWNER, B, HERE, 1));
	STUNNED();
	NO(sched_owner_paused(RIVAL));
	PASS(110, "CBA");
}

TEST_EVERYWHERE(it_follows_a_node_and_an_owner_that_move)
{
	stun(HERE, 10, 100);
	OK(sched_node_move(C, B));
	OK(sched_owner_move(RIVAL, OWNER));
	NO(sched_owner_paused(OWNER));
	YES(sched_owner_paused(RIVAL));
	OK(sched_node_after(B, HERE, 5));
	PASS(5, "B");
	YES(sched_node_paused(A));
	PASS(110, "CA");
}

static int cancel_b(struct sched_node *node, void *context)
{
	probe_visit(node, context);
	if (node == B)
		YES(sched_node_cancel(B));
	return node == context;
}

static void stun_a_crowd(struct sched_queue *queue)
{
	stun(queue, 10, 100);
	OK(sched_owner_after(OWNER, C, queue, 200));
	OK(sched_node_set_owner(D, OWNER));
	OK(sched_node_next_tick(D, queue));
	OK(sched_node_after(E, queue, 150));
	log_forget();
}

TEST(a_walk_that_cancels_it_visits_each_node_once)
{
	for (int how = 0; how < 3; how++) {
		world_reset();
		stun_a_crowd(how ? &GAME->update : QUEUE);
		if (how == 2)
			OK(sched_loop_walk(LOOP, cancel_b, NULL));
		else
			OK(sched_queue_walk(sched_node_queue(A), cancel_b, NULL));
		LOGGED_IN_ANY_ORDER("ABCDE");
		FREE();
		NO(sched_node_paused(C) || sched_node_paused(D));
	}
}

TEST(a_walk_that_ends_early_or_goes_by_owner_resumes_the_rest)
{
	stun_a_crowd(QUEUE);
	GIVES(sched_queue_walk(QUEUE, cancel_b, B), 1);
	FREE();
	stun_a_crowd(QUEUE);
	OK(sched_owner_walk(OWNER, cancel_b, NULL));
	LOGGED_IN_ANY_ORDER("ABCD");
	TICK(10, "DA");
}

static int cancel_b_and_walk(struct sched_node *node, void *context)
{
	if (node != B)
		return probe_visit(node, context);
	YES(sched_node_cancel(B));
	EQ(sched_queue_uses_range(QUEUE, F, sizeof(*F)), false);
	return 0;
}

TEST(a_walk_inside_that_walk_leaves_the_nodes_in_place)
{
	stun_a_crowd(QUEUE);
	OK(sched_owner_pause_for(RIVAL, NODE(6), QUEUE, 500));
	OK(sched_queue_walk(QUEUE, cancel_b_and_walk, NULL));
	LOGGED_IN_ANY_ORDER("ACDEG");
	FREE();
}

TEST(a_walk_that_cancels_it_resumes_nodes_on_other_queues)
{
	world_nest(ZONE, GAME, 1);
	OK(sched_owner_after(OWNER, A, &GAME->update, 10));
	OK(sched_owner_after(OWNER, C, QUEUE, 10));
	OK(sched_owner_pause_for(OWNER, B, &ZONE->update, 100));
	OK(sched_loop_walk(LOOP, cancel_b, NULL));
	LOGGED_IN_ANY_ORDER("AB");
	FRAME(10, "A");
	TICK(10, "C");
}

TEST(it_ends_with_its_queue_its_clock_or_its_memory)
{
	stun_a_crowd(QUEUE);
	GIVES(sched_queue_clear(QUEUE), 5);
	FREE();
	stun_a_crowd(QUEUE);
	GIVES(sched_queue_cancel_range(QUEUE, B, sizeof(*B)), 1);
	FREE();
	world_nest(ZONE, GAME, 1);
	OK(sched_owner_pause_for(OWNER, B, &ZONE->update, 5));
	OK(sched_clock_move(HERO, ZONE));
	OK(sched_clock_set_parent(HERO, REAL));
	STUNNED();
	sched_clock_fini(HERO);
	FREE();
	TICK(10, "DA");
}

TEST(each_clock_resumes_as_of_its_own_time_at_the_end)
{
	world_nest(ZONE, GAME, 0.5);
	world_nest(HERO, ZONE, 4);
	world_nest(PET, GAME, 3);
	OK(sched_owner_pause_for(OWNER, B, &ZONE->update, 50));
	OK(sched_owner_after(OWNER, A, &GAME->update, 1000));
	OK(sched_owner_after(OWNER, C, &HERO->update, 1000));
	OK(sched_owner_after(OWNER, D, &PET->fixed, 1000));
	OK(sched_owner_after(OWNER, E, &ZONE->fixed, 1000));
	OK(sched_owner_after(OWNER, F, &REAL->update, 1000));
	FRAME(140, "B");
	EQ(sched_node_end(A), 1100);
	EQ(sched_node_end(C), 1200);
	EQ(sched_node_end(D), 1300);
	EQ(sched_node_end(E), 1050);
	EQ(sched_node_end(F), 1140); /* real time cannot be worked out from game time */
}

TEST(a_node_on_another_standalone_queue_resumes_from_now)
{
	OK(sched_owner_after(OWNER, A, OTHER, 10));
	OK(sched_owner_pause_for(OWNER, B, QUEUE, 100));
	GIVES(sched_queue_tick(OTHER, 500), 0);
	TICK(150, "B");
	WAITS(A, 10, 10);
}

TEST_EVERYWHERE(a_delay_of_the_owner_adds_to_the_stun_once)
{
	stun(HERE, 10, 100);
	OK(sched_owner_delay(OWNER, 50));
	PASS(100, "B");
	EQ(sched_node_end(A), 160);
}

static int cancel_b_and_fail(struct sched_node *node, void *context)
{
	cancel_b(node, context);
	if (node == E)
		escape(node);
	return 0;
}

TEST(a_recovery_resumes_what_a_failed_walk_has_left)
{
	stun_a_crowd(QUEUE);
	ESCAPES(sched_queue_walk(QUEUE, cancel_b_and_fail, NULL), "BE");
	OK(sched_queue_recover(QUEUE));
	TICK(10, "DA");
	world_reset();
	world_nest(ZONE, GAME, 1);
	stun_a_crowd(&ZONE->update);
	ESCAPES(sched_loop_walk(LOOP, cancel_b_and_fail, NULL), "BE");
	OK(sched_loop_recover(LOOP));
	FRAME(10, "DA");
}

static int fail_at_once(struct sched_node *node, void *context)
{
	probe_visit(node, context);
	escape(node);
	return 0;
}

TEST(a_stun_ends_as_usual_after_a_walk_that_failed_on_it)
{
	stun(QUEUE, 10, 100);
	ESCAPES(sched_queue_walk(QUEUE, fail_at_once, NULL), "B");
	OK(sched_queue_recover(QUEUE));
	GIVES(sched_node_cancel(B), true);
	FREE();
}

TEST(the_node_that_a_move_leaves_behind_is_no_stun)
{
	stun(QUEUE, 10, 100);
	OK(sched_node_move(C, B));
	OK(sched_node_after(B, QUEUE, 5));
	YES(sched_node_paused(B));
	GIVES(sched_node_cancel(B), true);
	STUNNED();
}

TEST(it_waits_for_a_stopped_clock)
{
	stun(&GAME->update, 10, 100);
	OK(sched_clock_pause(GAME));
	FRAME(500, "");
	STUNNED();
	OK(sched_clock_resume(GAME));
	FRAME(110, "BA");
}

TEST(bad_arguments_and_refusals_change_nothing)
{
	struct sched_owner owner_copy;
	struct sched_node copy;

	OK(sched_owner_after(OWNER, A, &GAME->update, 10));
	OK(sched_node_next_tick(C, QUEUE));
	OK(sched_node_every(D, QUEUE, 10, 10));
	copy = *A;
	owner_copy = *OWNER;
	REFUSED(sched_owner_pause_for(NULL, B, QUEUE, 1), EINVAL);
	REFUSED(sched_owner_pause_for(OWNER, NULL, QUEUE, 1), EINVAL);
	REFUSED(sched_owner_pause_for(OWNER, B, NULL, 1), EINVAL);
	REFUSED(sched_owner_pause_for(OWNER, B, QUEUE, BAD), EINVAL);
	REFUSED(sched_owner_pause_for(RIVAL, A, QUEUE, 1), EINVAL);
	REFUSED(sched_owner_pause_for(OWNER, C, QUEUE, 1), EINVAL);
	REFUSED(sched_owner_pause_for(OWNER, D, QUEUE, 5), EINVAL);
	REFUSED(sched_owner_pause_for(OWNER, &copy, QUEUE, 1), EFAULT);
	REFUSED(sched_owner_pause_for(&owner_copy, B, QUEUE, 1), EFAULT);
	OK(sched_loop_set_limit(LOOP, 1));
	REFUSED(sched_owner_pause_for(OWNER, B, &GAME->update, 1), ENOSPC);
	sched_loop_set_enabled(LOOP, false);
	REFUSED(sched_owner_pause_for(OWNER, B, &GAME->fixed, 1), EPERM);
}

/* A pauses OWNER until 10, and B has 100 left.  The source reads 50, but nothing has asked it. */
static void stun_and_let_the_source_move(void)
{
	world_reset();
	OK(sched_queue_set_source(QUEUE, ENGINE));
	OK(sched_owner_after(OWNER, B, QUEUE, 100));
	OK(sched_owner_pause_for(OWNER, A, QUEUE, 10));
	test_world.engine.now = 50;
}

static void ends_at(int edited, sched_time end)
{
	EQ(edited, 0);
	TICK(50, "A");
	EQ(sched_node_end(B), end);
	stun_and_let_the_source_move();
}

TEST(an_edit_does_not_lengthen_an_overdue_stun_but_a_new_wait_counts_from_now)
{
	stun_and_let_the_source_move();
	ends_at(sched_node_set_remaining(B, 200), 250);
	ends_at(sched_node_set_duration(B, 200), 210);
	ends_at(sched_node_stretch(B, 2), 210);
	ends_at(sched_owner_delay(OWNER, 100), 210);
}

static void delay_the_owner(struct sched_node *node)
{
	(void)node;
	OK(sched_owner_delay(OWNER, 1));
}

TEST(a_delay_from_an_earlier_callback_of_the_pass_does_not_lengthen_a_stun)
{
	OK(sched_owner_after(OWNER, B, QUEUE, 100));
	OK(sched_owner_pause_for(OWNER, A, QUEUE, 10));
	OK(sched_node_after(C, QUEUE, 5));
	probe_calls(C, delay_the_owner);
	TICK(50, "CA");
	EQ(sched_node_end(B), 111);
}

static int cancel_the_stun(struct sched_node *node, void *context)
{
	(void)context;
	if (node == A)
		YES(sched_node_cancel(A));
	return 0;
}

TEST(a_stun_that_a_visitor_cancels_ends_at_what_the_source_reads)
{
	stun_and_let_the_source_move();
	EQ(sched_queue_walk(QUEUE, cancel_the_stun, NULL), 0);
	EQ(sched_node_end(B), 150);
}

TEST(an_owner_is_paused_and_resumed_at_what_the_source_reads)
{
	OK(sched_queue_set_source(QUEUE, ENGINE));
	OK(sched_owner_after(OWNER, A, QUEUE, 100));
	test_world.engine.now = 30;
	OK(sched_owner_pause(OWNER));
	test_world.engine.now = 50;
	OK(sched_owner_resume(OWNER));
	EQ(sched_node_end(A), 120);
}
