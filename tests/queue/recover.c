/* Going on with a pass whose callback did not return. */
#include "harness.h"

static void break_a_pass(sched_time now, struct sched_node *culprit, const char *letters)
{
	probe_calls(culprit, escape_once);
	ESCAPES(stage_pass(now), letters);
	world_check("before recovery");
	stage_recover();
}

TEST_EVERYWHERE(the_broken_pass_is_finished_at_its_own_time)
{
	probe_arm_row(HERE, 4, 8, 1);
	watch_world();
	break_a_pass(10, B, "AB");
	TRACED("(A)(B)");
	NO(sched_node_pending(B));
	EQ(stage_stats().runs, 2);
	stage_recover();
	PASS(20, "CD");
	TRACED("(C)(D)");
	EQ(probe_of(C)->late, 0);
	EQ(probe_of(D)->late, 9);
	PASS(30, "");
}

TEST_EVERYWHERE(a_repeater_that_failed_waits_for_its_next_period)
{
	OK(sched_node_every_n(A, HERE, 10, 10, 3));
	break_a_pass(10, A, "A");
	WAITS(A, 10, 10);
	EQ(sched_node_runs_left(A), 2);
	PASS(19, "");
	PASS(20, "A");
}

TEST_EVERYWHERE(tick_nodes_run_once_in_each_of_the_two_passes)
{
	for (int i = 0; i < 3; i++)
		OK(sched_node_each_tick(NODE(i), HERE));
	break_a_pass(0, B, "AB");
	PASS(0, "CABC");
}

TEST_EVERYWHERE(the_broken_pass_has_what_was_left_of_its_budget)
{
	stage_set_budget(3);
	probe_arm_row(HERE, 8, 10, 0);
	break_a_pass(10, B, "AB");
	PASS(20, "CDEF");
	EQ(probe_of(C)->late, 0);
	EQ(probe_of(D)->late, 10);
	EQ(stage_stats().overruns, 2);
}

TEST_EVERYWHERE(a_cut_chain_stays_aside_until_the_broken_pass_is_over)
{
	stage_set_chain_limit(2);
	probe_arm_row(HERE, 3, 5, 1);
	probe_calls(A, arm_in_place);
	break_a_pass(10, B, "AAB");
	EQ(sched_queue_next(HERE), 5);
	PASS(10, "CAA");
}

TEST_EVERYWHERE(a_node_that_is_armed_due_joins_the_broken_pass)
{
	probe_arm_row(HERE, 2, 10, 0);
	break_a_pass(10, A, "A");
	REFUSED(sched_queue_stop(HERE), ENOENT);
	stage_set_chain_limit(0);
	OK(sched_node_at(D, HERE, 8));
	stage_set_chain_limit(2);
	OK(sched_node_at(C, HERE, 9));
	PASS(20, "CBD");
	EQ(probe_of(C)->late, 1);
	EQ(probe_of(D)->late, 12);
}

static void stop_and_escape(struct sched_node *node)
{
	OK(sched_queue_stop(HERE));
	escape(node);
}

TEST_EVERYWHERE(a_pass_that_was_stopped_stays_ended)
{
	probe_arm_row(HERE, 2, 10, 0);
	probe_calls(A, stop_and_escape);
	ESCAPES(stage_pass(10), "A");
	stage_recover();
	PASS(20, "B");
	EQ(probe_of(B)->late, 10);
}

TEST_EVERYWHERE(callbacks_may_fail_again_and_again)
{
	probe_arm_row(HERE, 4, 10, 0);
	watch_world();
	break_a_pass(10, A, "A");
	break_a_pass(20, B, "B");
	break_a_pass(30, C, "C");
	PASS(40, "D");
	EQ(probe_of(D)->late, HERE == &REAL->update ? 20 : 0); /* real time does not wait */
	TRACED("(A)(B)(C)(D)");
}

TEST(a_second_failure_keeps_the_time_of_the_broken_tick)
{
	stage_set(STAGE_ALONE);
	probe_arm_row(QUEUE, 3, 10, 0);
	break_a_pass(10, A, "A");
	REFUSED(sched_queue_tick(QUEUE, 9), ERANGE);
	break_a_pass(20, B, "B");
	EQ(sched_queue_now(QUEUE), 10);
	TICK(15, "C");
}

TEST_EVERYWHERE(failed_immediate_runs_do_not_add_up)
{
	OK(sched_node_every(A, HERE, 10, 10));
	OK(sched_node_each_tick(B, HERE));
	probe_calls(A, escape);
	watch_world();
	for (volatile int i = 0; i < 300; i++) {
		ESCAPES(sched_node_run(A), "A");
		stage_recover();
		TRACED("(A)");
	}
	PASS(0, "B");
}

static void run_next(struct sched_node *node)
{
	sched_node_run(&(probe_of(node) + 1)->node);
}

TEST_EVERYWHERE(a_tracer_hears_the_end_of_each_open_run)
{
	probe_arm_row(HERE, 4, 10, 0);
	probe_calls(A, run_next);
	probe_calls(B, run_next);
	watch_world();
	break_a_pass(10, C, "ABC");
	TRACED("(A(B(C)))");
	PASS(10, "D");
	TRACED("(D)");
}

TEST_EVERYWHERE(a_tracer_hears_no_end_of_a_run_that_it_did_not_see_begin)
{
	probe_arm_row(HERE, 2, 10, 0);
	probe_calls(A, escape);
	ESCAPES(stage_pass(10), "A");
	watch_world();
	stage_recover();
	PASS(10, "B");
	TRACED("(B)");
}

static void catch_b(struct sched_node *node)
{
	ESCAPES(sched_node_run(B), "B");
	stage_recover();
	log_letter('A');
	OK(sched_node_after(D, sched_node_queue(node), 0));
}

TEST_EVERYWHERE(a_callback_may_recover_and_return)
{
	probe_arm_row(HERE, 3, 10, 0);
	OK(sched_node_after_ticks(E, HERE, 2));
	probe_calls(A, catch_b);
	probe_calls(B, escape);
	PASS(10, "ACD");
	PASS(10, "E");
}

static void catch_b_quietly(struct sched_node *node)
{
	(void)node;
	ESCAPES(sched_node_run(B), "B");
	stage_recover();
}

TEST_EVERYWHERE(a_recovery_inside_a_run_leaves_the_trace_balanced)
{
	OK(sched_node_every(A, HERE, 10, 10));
	OK(sched_node_every(B, HERE, 100, 100));
	OK(sched_node_after(C, HERE, 10));
	probe_calls(A, catch_b_quietly);
	probe_calls(B, escape);
	watch_world();
	GIVES(sched_node_run(A), 1);
	GIVES(sched_node_run(A), 1);
	GIVES(stage_pass(10), 2);
	TRACED("(A(B))(A(B))(A(B))(C)");
}

static void recover_for_nothing(struct sched_node *node)
{
	(void)node;
	stage_recover();
}

static void expect_a_pass(struct sched_node *node)
{
	(void)node;
	REFUSED(stage_pass(10), EBUSY);
}

TEST_EVERYWHERE(recovery_is_harmless_if_nothing_happened)
{
	probe_arm_row(HERE, 2, 10, 0);
	OK(sched_node_each_tick(C, HERE));
	probe_calls(A, recover_for_nothing);
	probe_calls(B, expect_a_pass);
	stage_recover();
	PASS(10, "CAB");
	stage_recover();
	PASS(10, "C");
}

static void recover_and_arm_again(struct sched_node *node)
{
	EQ(sched_queue_recover(QUEUE), 0);
	arm_again(node);
}

TEST(a_chain_that_recovers_at_each_link_is_cut_like_any_other)
{
	sched_node_init(A, recover_and_arm_again);
	OK(sched_node_after(A, QUEUE, 0));
	GIVES(sched_queue_tick(QUEUE, 0), SCHED_CHAIN_DEFAULT);
	YES(sched_node_cancel(A));
	TICK(0, "");
}

static bool fail_to_tell(struct sched_owner *owner)
{
	(void)owner;
	escape(NULL);
}

TEST_EVERYWHERE(a_liveness_test_may_fail)
{
	sched_owner_init(OWNER, fail_to_tell);
	probe_arm_row(HERE, 4, 10, 0);
	OK(sched_node_set_owner(B, OWNER));
	OK(sched_node_set_owner(D, OWNER));
	watch_world();
	ESCAPES(sched_node_run(D), "");
	stage_recover();
	NO(sched_node_pending(D));
	ESCAPES(stage_pass(10), "A");
	stage_recover();
	NO(sched_node_pending(B));
	PASS(20, "C");
	EQ(probe_of(C)->late, 0);
	TRACED("(A)(C)");
}

static int fail_to_visit(struct sched_node *node, void *context)
{
	probe_visit(node, context);
	escape(node);
}

static void walk_and_fail(struct sched_node *node)
{
	sched_queue_walk(sched_node_queue(node), fail_to_visit, NULL);
}

TEST_EVERYWHERE(a_visitor_may_fail_between_passes_or_in_one)
{
	probe_arm_row(HERE, 3, 10, 0);
	OK(sched_node_set_owner(C, OWNER));
	ESCAPES(sched_queue_walk(HERE, fail_to_visit, NULL), "A");
	stage_recover();
	ESCAPES(sched_owner_walk(OWNER, fail_to_visit, NULL), "C");
	stage_recover();
	probe_calls(A, walk_and_fail);
	ESCAPES(stage_pass(10), "AB");
	stage_recover();
	PASS(10, "BC");
}

TEST(only_a_standalone_queue_or_a_loop_recovers)
{
	static struct sched_loop blank;

	REFUSED(sched_queue_recover(NULL), EINVAL);
	REFUSED(sched_queue_recover(&blank.game.update), EINVAL);
	REFUSED(sched_queue_recover(&GAME->update), EINVAL);
	REFUSED(sched_loop_recover(NULL), EINVAL);
	REFUSED(sched_loop_recover(&blank), EINVAL);
}
