/* Arming and cancelling one node, and the questions that it answers. */
#include "harness.h"

#include <string.h>

static void expect_idle(struct sched_node *node)
{
	NO(sched_node_pending(node) || sched_node_paused(node));
	GIVES(sched_node_cancel(node), false);
	EQ(sched_node_remaining(node), 0);
	EQ(sched_node_elapsed(node), 0);
	EQ_REAL(sched_node_progress(node), 1);
	NO(sched_node_period(node) || sched_node_runs_left(node) || sched_node_ticks_left(node));
}

static void expect_never_armed(struct sched_node *node)
{
	expect_idle(node);
	NO(sched_node_queue(node) || sched_node_owner(node));
	EQ(sched_node_end(node), 0);
	EQ(sched_node_phase(node), SCHED_UPDATE);
	NO(sched_node_late(node) || sched_node_missed(node));
}

TEST(a_node_fits_in_144_bytes)
{
	YES(sizeof(struct sched_node) <= 144);
}

TEST(init_needs_no_clean_memory)
{
	memset(A, 0xff, sizeof(*A));
	(sched_node_init)(A, heap_node_free);
	expect_never_armed(A);
	memset(A, 0xff, sizeof(*A));
	sched_node_init(A, NULL);
	expect_never_armed(A);
	OK(sched_node_after(A, QUEUE, 1));
	GIVES(sched_queue_tick(QUEUE, 1), 1);
	expect_idle(A);
}

static void count_in_b(struct sched_node *node)
{
	NO(sched_node_pending(node));
	probe_of(B)->runs++;
}

TEST(the_plain_init_function_sets_the_callback)
{
	(sched_node_init)(A, count_in_b);
	OK(sched_node_after(A, QUEUE, 1));
	GIVES(sched_queue_tick(QUEUE, 1), 1);
	EQ(probe_of(B)->runs, 1);
}

TEST(static_and_zero_filled_nodes_are_ready)
{
	struct sched_node fixed = SCHED_NODE_INIT(count_in_b), zero = { 0 };

	expect_never_armed(&fixed);
	expect_never_armed(&zero);
	OK(sched_node_after(&fixed, QUEUE, 1));
	OK(sched_node_after(&zero, QUEUE, 1));
	GIVES(sched_queue_tick(QUEUE, 1), 2);
	EQ(probe_of(B)->runs, 1);
}

TEST(a_null_node_answers_with_nothing)
{
	sched_node_init(NULL, NULL);
	(sched_node_init)(NULL, NULL);
	NO(sched_node_pending(NULL) || sched_node_paused(NULL) || sched_node_cancel(NULL));
	NO(sched_node_queue(NULL) || sched_node_owner(NULL));
	NO(sched_node_remaining(NULL) || sched_node_elapsed(NULL) || sched_node_late(NULL));
	NO(sched_node_period(NULL) || sched_node_runs_left(NULL) || sched_node_missed(NULL));
	EQ(sched_node_ticks_left(NULL), 0);
	EQ(sched_node_end(NULL), NEVER);
	EQ(sched_node_phase(NULL), SCHED_UPDATE);
}

TEST(arming_only_queues_and_a_negative_delay_is_zero)
{
	TICK(100, "");
	OK(sched_node_after(A, QUEUE, 0));
	OK(sched_node_after(B, QUEUE, -1));
	OK(sched_node_after(C, QUEUE, -NEVER));
	OK(sched_node_at(D, QUEUE, 40));
	LOGGED("");
	EQ(sched_node_end(B), 100);
	EQ(sched_node_end(C), 100);
	EQ(sched_node_end(D), 40);
	TICK(100, "DABC");
}

TEST(a_node_is_pending_until_it_runs)
{
	OK(sched_node_after(A, QUEUE, 10));
	TICK(9, "");
	YES(sched_node_pending(A));
	TICK(10, "A");
	expect_idle(A);
	TICK(1000, "");
}

TEST(cancel_says_whether_the_node_was_pending)
{
	probe_arm_row(QUEUE, 3, 10, 10);
	GIVES(sched_node_cancel(B), true);
	expect_idle(B);
	YES(sched_node_queue(B) == QUEUE);
	EQ(sched_node_end(B), 20);
	TICK(30, "AC");
}

TEST(arming_a_pending_node_moves_it_either_way)
{
	probe_arm_row(QUEUE, 4, 10, 10);
	EQ(sched_queue_next(QUEUE), 10);
	OK(sched_node_after(A, QUEUE, 35));
	EQ(sched_queue_next(QUEUE), 20);
	OK(sched_node_at(D, QUEUE, 5));
	EQ(sched_queue_count(QUEUE), 4);
	TICK(34, "DBC");
	TICK(35, "A");
}

TEST(a_postponed_node_takes_its_new_place_among_ties)
{
	probe_arm_row(QUEUE, 3, 10, 10);
	TICK(1, "");
	OK(sched_node_at(A, QUEUE, 30));
	OK(sched_node_at(D, QUEUE, 30));
	OK(sched_node_at(B, QUEUE, 90));
	OK(sched_node_at(B, QUEUE, 30));
	TICK(29, "");
	TICK(30, "CADB");
}

TEST(a_node_can_be_postponed_by_any_amount)
{
	for (int bit = 0; bit < 62; bit++) {
		sched_time far = (INT64_C(1) << bit) + 10;

		probe_arm_row(QUEUE, 2, 10, 0);
		EQ(sched_queue_next(QUEUE), 10);
		OK(sched_node_at(C, QUEUE, far));
		OK(sched_node_at(A, QUEUE, far));
		OK(sched_node_at(D, QUEUE, far - 1));
		EQ(sched_node_end(A), far);
		WALKS(QUEUE, "BDCA");
		GIVES(sched_queue_clear(QUEUE), 4);
	}
}

TEST(arming_moves_a_node_to_another_queue)
{
	OK(sched_node_after(A, QUEUE, 10));
	OK(sched_node_after(A, &GAME->fixed, 20));
	EQ(sched_node_phase(A), SCHED_FIXED);
	OK(sched_node_after(A, OTHER, 30));
	EQ(sched_node_phase(A), SCHED_UPDATE);
	YES(sched_node_queue(A) == OTHER);
	EQ(sched_queue_count(QUEUE) + sched_loop_count(LOOP), 0);
	TICK(100, "");
	RUNS(sched_queue_tick(OTHER, 30), "A");
}

TEST(a_sum_saturates_and_never_does_not_come)
{
	TICK(10, "");
	OK(sched_node_after(A, QUEUE, NEVER - 11));
	OK(sched_node_after(B, QUEUE, NEVER - 10));
	OK(sched_node_after(C, QUEUE, NEVER - 9));
	OK(sched_node_at(D, QUEUE, NEVER));
	EQ(sched_node_end(A), NEVER - 1);
	EQ(sched_node_end(C), NEVER);
	EQ(sched_node_remaining(B), NEVER);
	TICK(NEVER, "A");
	OK(sched_node_after(A, QUEUE, 0));
	TICK(NEVER, "");
	EQ(sched_queue_count(QUEUE), 4);
}

TEST(differences_saturate_across_negative_times)
{
	sched_queue_init(QUEUE, -NEVER);
	OK(sched_node_after(A, QUEUE, NEVER));
	OK(sched_node_at(B, QUEUE, 1));
	OK(sched_node_after(C, QUEUE, 1));
	EQ(sched_node_end(A), NEVER);
	EQ(sched_node_remaining(B), NEVER);
	TICK(-NEVER, "");
	TICK(10, "CB");
	EQ(probe_of(C)->late, NEVER);
	EQ(probe_of(B)->late, 9);
}

static void expect_arming_refused(struct sched_node *node, struct sched_queue *queue, int error)
{
	REFUSED(sched_node_after(node, queue, 1), error);
	REFUSED(sched_node_at(node, queue, 1), error);
	REFUSED(sched_node_after_if_earlier(node, queue, 1), error);
	REFUSED(sched_node_after_if_later(node, queue, SECOND), error);
	REFUSED(sched_owner_after(OWNER, node, queue, 1), error);

	REFUSED(sched_node_each_tick(node, queue), error);
	REFUSED(sched_node_next_tick(node, queue), error);
	REFUSED(sched_node_after_ticks(node, queue, 2), error);
	REFUSED(sched_node_every(node, queue, 1, 1), error);
	REFUSED(sched_node_every_n(node, queue, 1, 1, 1), error);
}

TEST(every_arming_refuses_null)
{
	OK(sched_node_after(A, QUEUE, 10));
	expect_arming_refused(NULL, QUEUE, EINVAL);
	expect_arming_refused(A, NULL, EINVAL);
	expect_arming_refused(B, NULL, EINVAL);
	TICK(10, "A");
}

TEST(every_arming_refuses_the_bad_time)
{
	OK(sched_node_after(A, QUEUE, 10));
	for (int i = 0; i < 2; i++) {
		REFUSED(sched_node_after(NODE(i), QUEUE, BAD), EINVAL);
		REFUSED(sched_node_at(NODE(i), QUEUE, BAD), EINVAL);
		REFUSED(sched_node_after_if_earlier(NODE(i), QUEUE, BAD), EINVAL);
		REFUSED(sched_node_after_if_later(NODE(i), QUEUE, BAD), EINVAL);
		REFUSED(sched_owner_after(OWNER, NODE(i), QUEUE, BAD), EINVAL);
	}
	TICK(10, "A");
}

TEST(every_arming_refuses_a_queue_without_a_time)
{
	OK(sched_node_after(A, QUEUE, 10));
	sched_queue_init(OTHER, BAD);
	expect_arming_refused(A, OTHER, EINVAL);
	expect_arming_refused(B, OTHER, EINVAL);
	world_nest(ZONE, GAME, 1);
	sched_clock_fini(ZONE);
	expect_arming_refused(A, &ZONE->update, EINVAL);
	expect_arming_refused(B, &ZONE->fixed, EINVAL);
}

TEST(arming_errors_come_in_a_fixed_order)
{
	OK(sched_loop_set_limit(LOOP, 1));
	OK(sched_node_after(A, &GAME->update, 10));
	expect_arming_refused(B, &GAME->update, ENOSPC);
	sched_loop_set_enabled(LOOP, false);
	expect_arming_refused(B, &GAME->update, EPERM);
	expect_arming_refused(A, &GAME->update, EPERM);
	expect_arming_refused(A, &REAL->fixed, EPERM);
	*B = *A;
	expect_arming_refused(B, &GAME->update, EFAULT);
	REFUSED(sched_node_after(B, &GAME->update, BAD), EINVAL);
}

TEST(a_byte_copy_of_a_pending_node_is_inert)
{
	OK(sched_node_every(A, QUEUE, 10, 10));
	*B = *A;
	expect_idle(B);
	expect_arming_refused(B, QUEUE, EFAULT);
	REFUSED(sched_node_set_remaining(B, 1), EFAULT);
	REFUSED(sched_node_set_remaining(B, BAD), EINVAL);
	REFUSED(sched_node_pause(B), EFAULT);
	REFUSED(sched_node_resume(B), EFAULT);

	REFUSED(sched_node_set_owner(B, OWNER), EFAULT);
	REFUSED(sched_node_set_late_policy(B, SCHED_LATE_RESTART), EFAULT);
	REFUSED(sched_node_set_catch_up_cap(B, 1), EFAULT);
	sched_node_init(B, NULL);
	OK(sched_node_after(B, QUEUE, 20));
	TICK(10, "A");
}

TEST(a_byte_copy_of_an_idle_node_is_a_node)
{
	OK(sched_node_after(A, QUEUE, 10));
	TICK(10, "A");
	*B = *A;
	OK(sched_node_after(B, QUEUE, 10));
	TICK(20, "B");
}

static void expect_where_and_when(struct sched_node *node)
{
	expect_idle(node);
	YES(sched_node_queue(node) == &GAME->fixed);
	EQ(sched_node_end(node), 10);
	EQ(sched_node_phase(node), SCHED_FIXED);
	EQ(sched_node_late(node), STEP - 10);
	EQ(sched_node_missed(node), 0);
}

TEST(a_callback_is_told_where_and_when_it_was_due)
{
	probe_calls(A, expect_where_and_when);
	OK(sched_node_after(A, &GAME->fixed, 10));
	EQ(sched_node_late(A), 0);
	FRAME(STEP + 5, "A");
	expect_where_and_when(A);
	OK(sched_node_after(A, QUEUE, 10));
	EQ(sched_node_late(A), 0);
}
