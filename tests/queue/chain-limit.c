/* Choosing how long a chain may get. */
#include "harness.h"

/* Without the probes' checks, which would make the longest chains slow. */
static struct sched_node spinner;
static long spins_left;

static void spin(struct sched_node *node)
{
	if (--spins_left > 0)
		arm_again(node);
}

static void start_spinning(long runs)
{
	spins_left = runs;
	sched_node_init(&spinner, spin);
	OK(sched_node_after(&spinner, HERE, 0));
}

TEST_EVERYWHERE(a_chain_is_cut_after_that_many_runs)
{
	static const long limits[] = { 1, 2, 99, 101, SCHED_CHAIN_MAX };

	for (size_t i = 0; i < COUNT_OF(limits); i++) {
		stage_set_chain_limit((size_t)limits[i]);
		EQ(sched_queue_chain_limit(HERE), limits[i]);
		start_spinning(2 * limits[i]);
		GIVES(stage_pass(0), limits[i]);
		GIVES(stage_pass(0), limits[i]);
		EQ(stage_stats().cuts, i + 1);
	}
}

TEST_EVERYWHERE(an_unlimited_chain_is_never_cut)
{
	stage_set_chain_limit(SCHED_CHAIN_UNLIMITED);
	EQ(sched_queue_chain_limit(HERE), SCHED_CHAIN_UNLIMITED);
	start_spinning(2L * SCHED_CHAIN_MAX);
	GIVES(stage_pass(0), 2L * SCHED_CHAIN_MAX);
	EQ(stage_stats().cuts, 0);
}

static void advance(struct sched_node *node)
{
	OK(sched_node_then(node, 1));
}

TEST_EVERYWHERE(only_a_limit_of_0_holds_back_a_chain_that_advances)
{
	stage_set_chain_limit(1);
	probe_calls(A, advance);
	OK(sched_node_after(A, HERE, 1));
	PASS(4, "AAAA");
	stage_set_chain_limit(0);
	PASS(9, "A");
	EQ(sched_node_end(A), 6);
	EQ(stage_stats().cuts, 0);
}

static void make_three_due(struct sched_node *node)
{
	probe_calls(node, NULL);
	OK(sched_node_after(B, HERE, 0));
	OK(sched_node_resume(C));
	OK(sched_node_set_duration(D, 0));
}

TEST_EVERYWHERE(with_0_whatever_a_callback_makes_due_waits)
{
	stage_set_chain_limit(0);
	OK(sched_node_after(C, HERE, 0));
	OK(sched_node_pause(C));
	OK(sched_node_after(D, HERE, 100));
	OK(sched_node_after(E, HERE, 10));
	OK(sched_node_next_tick(A, HERE));
	probe_calls(A, make_three_due);
	PASS(10, "AE");
	EQ(stage_stats().backlog, 3);
	PASS(10, "DCB");
}

TEST_EVERYWHERE(with_0_a_repeater_still_catches_up)
{
	stage_set_chain_limit(0);
	OK(sched_node_set_late_policy(A, SCHED_LATE_CATCH_UP));
	OK(sched_node_every(A, HERE, 10, 10));
	PASS(30, "AAA");
}

static void arm_for_never(struct sched_node *node)
{
	OK(sched_node_after(node, QUEUE, 5));
	EQ(world_queue_stats().backlog, 0);
}

TEST(with_0_a_wait_without_end_is_not_due_at_the_end_of_time)
{
	OK(sched_queue_set_chain_limit(QUEUE, 0));
	probe_calls(A, arm_for_never);
	OK(sched_node_after(A, QUEUE, 0));
	TICK(NEVER, "A");
}

static void lower_the_limit(struct sched_node *node)
{
	if (probe_of(node)->runs == 3)
		stage_set_chain_limit(5);
	arm_again(node);
}

TEST_EVERYWHERE(the_limit_may_change_in_the_middle_of_a_chain)
{
	probe_calls(A, lower_the_limit);
	OK(sched_node_after(A, HERE, 0));
	PASS(0, "AAAAA");
}

TEST(a_bad_limit_is_refused)
{
	static struct sched_loop blank;

	REFUSED(sched_queue_set_chain_limit(NULL, 1), EINVAL);
	REFUSED(sched_queue_set_chain_limit(&blank.game.update, 1), EINVAL);
	REFUSED(sched_queue_set_chain_limit(&GAME->update, 1), EINVAL);
	REFUSED(sched_queue_set_chain_limit(QUEUE, SCHED_CHAIN_MAX + 1), ERANGE);
	REFUSED(sched_queue_set_chain_limit(QUEUE, SCHED_CHAIN_UNLIMITED - 1), ERANGE);
	REFUSED(sched_loop_set_chain_limit(NULL, 1), EINVAL);
	REFUSED(sched_loop_set_chain_limit(&blank, 1), EINVAL);
	REFUSED(sched_loop_set_chain_limit(LOOP, SCHED_CHAIN_MAX + 1), ERANGE);
	REFUSED(sched_loop_set_chain_limit(LOOP, SCHED_CHAIN_UNLIMITED - 1), ERANGE);
}
