/* A standalone queue: order, ticks, and what a callback may do. */
#include "harness.h"

#include <string.h>

TEST(a_tick_runs_by_end_time_then_arming_order)
{
	static const sched_time ends[] = { 30, 10, 20, 10, 31, 20 };

	for (int i = 0; i < 6; i++)
		OK(sched_node_at(NODE(i), QUEUE, ends[i]));
	TICK(9, "");
	TICK(30, "BDCFA");
	EQ(probe_of(B)->now, 30);
	EQ(sched_queue_count(QUEUE), 1);
	TICK(31, "E");
}

#define CROWD 20000

static struct member {
	struct sched_node node;
	long armed;
} crowd[CROWD];
static sched_time last_end;
static long last_armed;

static void run_in_order(struct sched_node *node)
{
	struct member *member = sched_container_of(node, struct member, node);
	sched_time end = sched_node_end(node);

	YES(end > last_end || (end == last_end && member->armed > last_armed));
	YES(end <= sched_queue_now(QUEUE));
	last_end = end;
	last_armed = member->armed;
}

static void expect_exact_next(int size)
{
	sched_time next = NEVER;

	for (int i = 0; i < size; i++)
		if (sched_node_pending(&crowd[i].node) && sched_node_end(&crowd[i].node) < next)
			next = sched_node_end(&crowd[i].node);
	GIVES(sched_queue_next(QUEUE), next);
	YES(next > sched_queue_now(QUEUE));
}

/* Arms and cancels at random, over 60 ticks. */
static void stir(int size, long per_tick)
{
	uint32_t seed = 1;

	last_end = -1;
	for (int i = 0; i < size; i++)
		sched_node_init(&crowd[i].node, run_in_order);
	for (long i = 1; i <= 60 * per_tick; i++) {
		struct member *member;

		seed = seed * 1664525 + 1013904223;
		member = &crowd[(seed >> 8) % (uint32_t)size];
		member->armed = i;
		if (seed >> 29)
			EQ(sched_node_after(&member->node, QUEUE, (seed >> 20) % 64), 0);
		else
			sched_node_cancel(&member->node);
		if (i % per_tick == 0) {
			YES(sched_queue_tick(QUEUE, i / per_tick) >= 0);
			expect_exact_next(size);
		}
	}
}

TEST(a_small_crowd_keeps_order)
{
	stir(300, 100);
}

TEST(a_large_crowd_keeps_order)
{
	stir(CROWD, 1000);
}

TEST(a_delay_counts_from_the_start_and_then_from_the_last_tick)
{
	memset(QUEUE, 0xff, sizeof(*QUEUE));
	sched_queue_init(QUEUE, -50);
	EQ(sched_queue_now(QUEUE), -50);
	OK(sched_node_after(A, QUEUE, 10));
	EQ(sched_node_end(A), -40);
	TICK(-45, "");
	EQ(sched_queue_now(QUEUE), -45);
	OK(sched_node_after(B, QUEUE, 10));
	TICK(-36, "A");
	TICK(-35, "B");
}

TEST(a_static_queue_is_ready_and_a_zero_filled_one_is_not)
{
	*QUEUE = (struct sched_queue)SCHED_QUEUE_INIT(100);
	memset(OTHER, 0, sizeof(*OTHER));
	OK(sched_node_after(A, QUEUE, 10));
	REFUSED(sched_node_after(B, OTHER, 10), EINVAL);
	REFUSED(sched_node_each_tick(B, &HERO->fixed), EINVAL);
	TICK(109, "");
	TICK(110, "A");
	REFUSED(sched_queue_tick(OTHER, 10), EINVAL);
	*OTHER = (struct sched_queue)SCHED_QUEUE_INIT(BAD);
	REFUSED(sched_node_after(B, OTHER, 10), EINVAL);
}

TEST(a_null_queue_is_refused_or_ignored)
{
	sched_queue_init(NULL, 0);
	REFUSED(sched_queue_tick(NULL, 0), EINVAL);
	NO(sched_queue_clear(NULL) || sched_queue_count(NULL));
	EQ(sched_queue_now(NULL), BAD);
	EQ(sched_queue_next(NULL), BAD);
}

TEST(a_tick_may_stand_still_but_not_go_back)
{
	TICK(10, "");
	OK(sched_node_at(A, QUEUE, 5));
	REFUSED(sched_queue_tick(QUEUE, 9), ERANGE);
	REFUSED(sched_queue_tick(QUEUE, BAD), EINVAL);
	TICK(10, "A");
}

TEST(only_the_loop_ticks_its_queues)
{
	world_nest(ZONE, GAME, 1);
	OK(sched_node_after(A, &GAME->update, 0));
	REFUSED(sched_queue_tick(&GAME->update, 1), EINVAL);
	REFUSED(sched_queue_tick(&REAL->fixed, 1), EINVAL);
	REFUSED(sched_queue_tick(&ZONE->update, 1), EINVAL);
	sched_clock_fini(ZONE);
	REFUSED(sched_queue_tick(&ZONE->update, 1), EINVAL);
}

static void tick_again(struct sched_node *node)
{
	REFUSED(sched_queue_tick(sched_node_queue(node), BAD), EINVAL);
	REFUSED(sched_queue_tick(QUEUE, 0), EBUSY);
	REFUSED(sched_queue_tick(QUEUE, 99), EBUSY);
	GIVES(sched_queue_tick(OTHER, 10), 1);
}

TEST(a_callback_may_tick_another_queue_but_not_its_own)
{
	probe_calls(A, tick_again);
	probe_arm_row(QUEUE, 2, 10, 0);
	OK(sched_node_after(C, OTHER, 10));
	log_forget();
	GIVES(sched_queue_tick(QUEUE, 10), 2);
	LOGGED("ACB");
	TICK(11, "");
}

TEST(next_is_the_exact_earliest_end)
{
	EQ(sched_queue_next(QUEUE), NEVER);
	probe_arm_row(QUEUE, 3, 30, -10);
	GIVES(sched_node_cancel(C), true);
	GIVES(sched_queue_next(QUEUE), 20);
	OK(sched_node_after(B, QUEUE, 40));
	GIVES(sched_queue_next(QUEUE), 30);
	TICK(35, "A");
	OK(sched_node_at(A, QUEUE, 5));
	GIVES(sched_queue_next(QUEUE), 5);
	TICK(40, "AB");
	EQ(sched_queue_next(QUEUE), NEVER);
}

TEST(clear_idles_every_kind_of_node_and_runs_none)
{
	probe_arm_row(QUEUE, 2, 0, NEVER);
	OK(sched_node_each_tick(C, QUEUE));
	OK(sched_node_every(D, QUEUE, 1, 1));
	OK(sched_owner_after(OWNER, E, QUEUE, 5));
	OK(sched_node_pause(E));
	GIVES(sched_queue_clear(QUEUE), 5);
	LOGGED("");
	for (int i = 0; i < 5; i++)
		NO(sched_node_pending(NODE(i)));
	EQ(sched_owner_count(OWNER), 0);
	GIVES(sched_queue_clear(QUEUE), 0);
	OK(sched_node_after(E, QUEUE, 5));
	TICK(100, "E");
}

static void clear_and_arm(struct sched_node *node)
{
	GIVES(sched_queue_clear(sched_node_queue(node)), 2);
	OK(sched_node_after(D, QUEUE, 0));
}

TEST(a_callback_may_clear_its_queue_and_start_again)
{
	probe_calls(A, clear_and_arm);
	probe_arm_row(QUEUE, 3, 10, 0);
	TICK(10, "AD");
}

TEST(a_callback_may_cancel_or_postpone_a_due_node)
{
	probe_arm_row(QUEUE, 5, 10, 0);
	probe_cancels(A, B);
	probe_arms(C, D, QUEUE, 1);
	TICK(10, "ACE");
	TICK(11, "D");
}

static void free_target(struct sched_node *node)
{
	heap_node_free(probe_of(node)->target);
}

TEST(a_callback_may_free_the_node_that_would_run_next)
{
	probe_calls(A, free_target);
	probe_of(A)->target = heap_node(NULL);
	probe_arm_row(QUEUE, 2, 10, 2);
	OK(sched_node_after(probe_of(A)->target, QUEUE, 11));
	TICK(12, "AB");
}

TEST(a_node_of_any_kind_may_free_itself)
{
	OK(sched_node_after(heap_node(heap_node_free), QUEUE, 1));
	OK(sched_node_every(heap_node(heap_node_free), QUEUE, 1, 1));
	OK(sched_node_each_tick(heap_node(heap_node_free), QUEUE));
	OK(sched_node_next_tick(heap_node(heap_node_free), QUEUE));
	GIVES(sched_queue_tick(QUEUE, 10), 4);
	EQ(sched_queue_count(QUEUE), 0);
}

TEST(a_check_finds_a_copied_queue_and_a_node_that_has_taken_the_place_of_another)
{
	struct sched_queue copy;
	struct sched_fault fault;

	OK(sched_node_after(A, QUEUE, 1));
	copy = *QUEUE;
	EQ(sched_queue_check(&copy, &fault), -EFAULT);
	EQ_STR(fault.what, "the queue was copied");
	QUEUE->as.own.tags = sched_tag_(B);
	EQ(sched_queue_check(QUEUE, &fault), -EFAULT);
	EQ_STR(fault.what, "the count of pending nodes is wrong");
	QUEUE->as.own.tags = sched_tag_(A);
}

/* The count shares a word with the priority. */
TEST(a_clear_starts_a_very_high_count_of_armings_again)
{
	QUEUE->as.own.root.seq = (UINT64_C(1) << 56) - 2;
	GIVES(sched_queue_clear(QUEUE), 0);
	probe_arm_row(QUEUE, 3, 1, 0);
	TICK(1, "ABC");
	EQ(sched_node_priority(C), 0);
}
