/* Reading a node's callback and settings, and changing its callback. */
#include "harness.h"

static void log_x(struct sched_node *node)
{
	(void)node;
	log_letter('x');
}

TEST(the_getters_give_the_defaults_and_0_for_no_node)
{
	struct sched_node zeroed = { 0 };

	YES(sched_node_fn(A) == probe_run);
	NO(sched_node_fn(&zeroed));
	EQ(sched_node_late_policy(&zeroed), SCHED_LATE_CATCH_UP);
	EQ(sched_node_catch_up_cap(&zeroed), SCHED_CATCH_UP_CAP);
	NO(sched_node_fn(NULL));
	EQ(sched_node_late_policy(NULL), 0);
	EQ(sched_node_catch_up_cap(NULL), 0);
}

TEST(the_getters_give_what_was_set_whatever_the_node_does)
{
	static const enum sched_late_policy policies[] = { SCHED_LATE_CATCH_UP, SCHED_LATE_RESTART,
							   SCHED_LATE_SKIP };
	static const uint32_t caps[] = { 1, UINT32_MAX, SCHED_CATCH_UP_CAP };

	for (size_t i = 0; i < COUNT_OF(policies); i++) {
		OK(sched_node_set_late_policy(A, policies[i]));
		OK(sched_node_set_catch_up_cap(A, caps[i]));
		OK(sched_node_every(A, QUEUE, 0, 10));
		TICK(0, "A");
		EQ(sched_node_late_policy(A), policies[i]);
		YES(sched_node_cancel(A));
		EQ(sched_node_late_policy(A), policies[i]);
		EQ(sched_node_catch_up_cap(A), caps[i]);
	}
}

TEST_EVERYWHERE(a_pending_node_keeps_its_place_under_a_new_callback)
{
	probe_arm_row(HERE, 3, 10, 0);
	watch_world();
	OK(sched_node_set_fn(B, log_x, "log_x"));
	TRACED("");
	YES(sched_node_fn(B) == log_x);
	PASS(10, "AxC");
}

TEST(only_the_callback_and_its_name_change)
{
	static const char first[] = "first";
	unsigned char before[sizeof(*A)];

	OK(sched_node_set_fn(A, probe_run, first));
	OK(sched_node_set_owner(A, OWNER));
	OK(sched_node_set_priority(A, 3));
	OK(sched_node_every_n(A, QUEUE, 5, 10, 4));
	memcpy(before, A, sizeof(before));
	OK(sched_node_set_fn(A, log_x, "second"));
	EQ_STR(sched_node_fn_name(A), "second");
	OK(sched_node_set_fn(A, probe_run, first));
	EQ_MEM(A, before, sizeof(before));
	sched_node_set_name(A, "own");
	OK(sched_node_set_fn(A, NULL, NULL));
	EQ_STR(sched_node_name(A), "own");
	GIVES(sched_queue_tick(QUEUE, 5), 1);
	LOGGED("");
}

static void hand_over(struct sched_node *node)
{
	OK(sched_node_set_fn(node, log_x, "log_x"));
}

TEST_EVERYWHERE(a_callback_may_name_the_next)
{
	OK(sched_node_set_late_policy(A, SCHED_LATE_CATCH_UP));
	OK(sched_node_every(A, HERE, 10, 10));
	probe_calls(A, hand_over);
	PASS(30, "Axx");
}

TEST(no_node_and_a_byte_copy_are_refused)
{
	struct sched_node copy;

	OK(sched_node_after(A, QUEUE, 10));
	copy = *A;
	REFUSED(sched_node_set_fn(NULL, log_x, "log_x"), EINVAL);
	REFUSED(sched_node_set_fn(&copy, log_x, "log_x"), EFAULT);
	YES(sched_node_fn(&copy) == probe_run);
}

TEST(unlimited_runs_lift_the_count)
{
	OK(sched_node_every_n(A, QUEUE, 1, 1, 1));
	OK(sched_node_set_runs_left(A, SCHED_RUNS_UNLIMITED));
	for (int now = 1; now < 4; now++)
		TICK(now, "A");
	EQ(sched_node_runs_left(A), SCHED_RUNS_UNLIMITED);
}
