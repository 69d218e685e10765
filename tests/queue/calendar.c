/* Lending a queue a calendar, which must change nothing that a user can see. */
#include "harness.h"

#include <stdlib.h>

enum { CROWD = 300, GARBAGE = 0xa5 };

static struct sched_node crowd[CROWD];
static struct sched_calendar *lent;
static sched_time unit;
static int seen;

/* Each end from 1 to 100 is shared by three nodes, which are 100 apart. */
static sched_time end_of(int i)
{
	return (1 + i * 37 % 100) * unit;
}

static int expect_next(struct sched_node *node, void *context)
{
	int i = (int)(node - crowd);

	(void)context;
	EQ(end_of(i), (1 + seen / 3) * unit);
	EQ(i / 100, seen++ % 3);
	return 0;
}

static void run_in_turn(struct sched_node *node)
{
	expect_next(node, NULL);
}

static void arm_crowd(struct sched_queue *queue, sched_time in_units_of)
{
	unit = in_units_of;
	seen = 0;
	for (int i = 0; i < CROWD; i++) {
		sched_node_init(&crowd[i], run_in_turn);
		EQ(sched_node_at(&crowd[i], queue, end_of(i)), 0);
	}
	world_check("with a crowd");
}

static void lend(struct sched_queue *queue)
{
	lent = malloc(sizeof(*lent));
	YES(lent);
	memset(lent, GARBAGE, sizeof(*lent));
	OK(sched_queue_set_calendar(queue, lent));
}

/* Through a volatile, or the compiler would drop a write to what is about to be freed. */
static void destroy_calendar(void)
{
	static void *(*volatile const wipe)(void *, int, size_t) = memset;

	wipe(lent, GARBAGE, sizeof(*lent));
	free(lent);
	world_check("without the calendar");
}

static void take_back(struct sched_queue *queue)
{
	OK(sched_queue_set_calendar(queue, NULL));
	destroy_calendar();
}

TEST_EVERYWHERE(a_calendar_may_come_and_go_at_any_time)
{
	OK(sched_queue_set_calendar(HERE, NULL));
	arm_crowd(HERE, 1000);
	lend(HERE);
	GIVES(stage_pass(20000), 60);
	OK(sched_queue_set_calendar(HERE, lent));
	EQ(sched_queue_next(HERE), 21000);
	GIVES(stage_pass(40999), 60);
	take_back(HERE);
	GIVES(stage_pass(100000), 180);
}

TEST(a_calendar_needs_no_unit)
{
	for (sched_time size = 1; size < NEVER / 1000; size *= 97) {
		sched_queue_init(QUEUE, -size);
		lend(QUEUE);
		arm_crowd(QUEUE, size);
		for (int i = 1; i <= 50; i++)
			EQ(sched_queue_tick(QUEUE, size * 2 * i), 6);
		take_back(QUEUE);
	}
}

TEST(walks_and_digests_do_not_show_it)
{
	uint64_t digest;

	arm_crowd(QUEUE, MS);
	digest = queue_digest(QUEUE);
	lend(QUEUE);
	EQ(queue_digest(QUEUE), digest);
	OK(sched_queue_walk(QUEUE, expect_next, NULL));
	EQ(seen, CROWD);
	EQ(sched_queue_clear(QUEUE), CROWD);
	take_back(QUEUE);
}

static void swap_calendars(struct sched_node *node)
{
	struct sched_calendar *old = lent;

	lend(sched_node_queue(node));
	memset(old, GARBAGE, sizeof(*old));
	world_check("with another calendar");
	free(old);
}

static void end_the_loan(struct sched_node *node)
{
	take_back(sched_node_queue(node));
}

TEST_EVERYWHERE(a_callback_may_change_it_or_take_it_back)
{
	lend(HERE);
	arm_crowd(HERE, 1000);
	probe_arm_row(HERE, 2, 30000, 30000);
	probe_calls(A, swap_calendars);
	probe_calls(B, end_the_loan);
	GIVES(stage_pass(100000), CROWD + 2);
}

TEST(a_zones_calendar_serves_its_clocks)
{
	static struct sched_clock clocks[CROWD];

	world_nest(ZONE, GAME, 1);
	lend(&ZONE->update);
	arm_crowd(&ZONE->update, 1000);
	for (int i = 0; i < CROWD; i++) {
		EQ(sched_clock_init(&clocks[i], ZONE), 0);
		EQ(sched_node_set_queue(&crowd[i], &clocks[i].update), 0);
	}
	GIVES(sched_loop_frame(LOOP, 50000), CROWD / 2);
	take_back(&ZONE->update);
	GIVES(sched_loop_frame(LOOP, 50000), CROWD / 2);
}

TEST(a_clock_takes_it_along_to_a_new_place_or_parent)
{
	world_nest(ZONE, GAME, 1);
	lend(&ZONE->update);
	arm_crowd(&ZONE->update, 1000);
	OK(sched_clock_move(HERO, ZONE));
	memset(ZONE, GARBAGE, sizeof(*ZONE));
	YES(sched_queue_uses_range(&HERO->update, lent, 1));
	GIVES(sched_loop_frame(LOOP, 50000), CROWD / 2);
	OK(sched_clock_set_parent(HERO, REAL));
	GIVES(sched_loop_frame(LOOP, 50000), CROWD / 2);
	take_back(&HERO->update);
}

TEST(a_root_goes_back_to_its_loops_own)
{
	lend(&GAME->update);
	take_back(&GAME->update);
	EQ_PTR(GAME->update.calendar, &LOOP->calendar);
}

TEST(finishing_a_clock_ends_the_loan)
{
	world_tower(2, 1);
	lend(&HERO->fixed);
	arm_crowd(&HERO->fixed, 1000);
	sched_clock_fini(ZONE);
	destroy_calendar();
	OK(sched_clock_set_parent(HERO, GAME));
	arm_crowd(&HERO->fixed, 1000);
	GIVES(sched_loop_frame(LOOP, STEP), CROWD);
}

TEST(finishing_a_root_ends_its_loan)
{
	lend(&GAME->fixed);
	sched_clock_fini(GAME);
	NO(sched_loop_uses_range(LOOP, lent, sizeof(*lent)));
	destroy_calendar();
	arm_crowd(&GAME->fixed, 1000);
	GIVES(sched_loop_frame(LOOP, STEP), CROWD);
}

TEST(finishing_a_loop_ends_a_roots_loan)
{
	lend(&REAL->update);
	arm_crowd(&REAL->update, 1000);
	sched_loop_fini(LOOP);
	destroy_calendar();
	arm_crowd(&REAL->update, 1000);
	GIVES(sched_loop_frame(LOOP, STEP), CROWD);
}

TEST_EVERYWHERE(a_queues_range_takes_back_a_calendar_that_it_overlaps)
{
	const char *bytes;

	lend(HERE);
	bytes = (const char *)lent;
	arm_crowd(HERE, 1000);
	NO(sched_queue_uses_range(HERE, bytes, 0));
	NO(sched_queue_uses_range(HERE, bytes + sizeof(*lent), 1));
	GIVES(sched_queue_cancel_range(HERE, bytes + sizeof(*lent), 1), 0);
	YES(sched_queue_uses_range(HERE, bytes, 1));
	YES(sched_queue_uses_range(HERE, bytes + sizeof(*lent) - 1, 1));
	GIVES(sched_queue_cancel_range(HERE, bytes + sizeof(*lent) - 1, 1), 0);
	NO(sched_queue_uses_range(HERE, bytes, sizeof(*lent)));
	destroy_calendar();
	GIVES(stage_pass(100000), CROWD);
}

TEST(a_loops_range_takes_back_a_calendar_from_any_queue)
{
	struct sched_queue *queues[] = { &GAME->fixed, &REAL->update, &ZONE->update, &HERO->fixed };

	world_tower(2, 1);
	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		lend(queues[i]);
		YES(sched_loop_uses_range(LOOP, lent, 1));
		arm_crowd(queues[i], 1000);
		GIVES(sched_loop_cancel_range(LOOP, lent, 1), 0);
		NO(sched_loop_uses_range(LOOP, lent, sizeof(*lent)));
		destroy_calendar();
		GIVES(sched_loop_frame(LOOP, STEP), CROWD);
	}
}

TEST(a_queue_that_cannot_use_one_is_refused)
{
	static struct sched_calendar calendar;
	struct sched_queue blank = { 0 };
	struct sched_clock copy;

	world_nest(ZONE, GAME, 1);
	copy = *ZONE;
	REFUSED(sched_queue_set_calendar(NULL, &calendar), EINVAL);
	REFUSED(sched_queue_set_calendar(&blank, &calendar), EINVAL);
	REFUSED(sched_queue_set_calendar(&copy.fixed, &calendar), EFAULT);
	sched_clock_fini(ZONE);
	REFUSED(sched_queue_set_calendar(&ZONE->update, &calendar), EINVAL);
}

TEST(timeouts_that_are_pushed_back_again_and_again_keep_their_order)
{
	lend(QUEUE);
	OK(sched_node_after(A, QUEUE, 1));
	arm_crowd(QUEUE, 1);
	for (int round = 0; round < 10; round++) {
		unit *= 2;
		for (int i = 0; i < CROWD; i++)
			EQ(sched_node_after(&crowd[i], QUEUE, SECOND + end_of(i)), 0);
		world_check("after pushing back");
	}
	TICK(SECOND + unit - 1, "A");
	for (sched_time i = 1; i <= 100; i++)
		GIVES(sched_queue_tick(QUEUE, SECOND + i * unit), 3);
	take_back(QUEUE);
}

/* The first 17 open a rung, and the rest crowd one slot of it, which is then split bit by bit. */
TEST(nodes_can_be_cancelled_while_their_slot_is_being_split)
{
	lend(QUEUE);
	for (int i = 0; i < 17 + 256; i++) {
		sched_node_init(&crowd[i], NULL);
		OK(sched_node_at(&crowd[i], QUEUE,
				 i < 17 ? 1 + (i % 2 * 63 << 20)
					: (17 << 20) + i * 389 % 1024 * 1000));
	}
	NE(lent->unfinished, 0);
	for (int i = 17 + 254; i >= 17; i--)
		GIVES(sched_node_cancel(&crowd[i]), true);
	GIVES(sched_queue_tick(QUEUE, 64 << 20), 18);
	OK(sched_queue_set_calendar(QUEUE, NULL));
	free(lent);
}

TEST(nodes_that_run_in_every_tick_take_no_rung)
{
	lend(QUEUE);
	for (int i = 0; i < CROWD; i++) {
		sched_node_init(&crowd[i], NULL);
		EQ(sched_node_each_tick(&crowd[i], QUEUE), 0);
	}
	EQ(lent->count, 0);
	GIVES(sched_queue_clear(QUEUE), CROWD);
	OK(sched_queue_set_calendar(QUEUE, NULL));
	free(lent);
}

TEST(counts_of_ticks_in_a_calendar_keep_their_order_with_a_far_one)
{
	for (int i = 0; i < 40; i++) {
		sched_node_init(&crowd[i], NULL);
		OK(sched_node_after_ticks(&crowd[i], &GAME->update, 1 + i * 7 % 40));
	}
	OK(sched_node_after_ticks(A, &GAME->update, INT64_C(1) << 60));
	for (int i = 0; i < 40; i++)
		GIVES(sched_loop_frame(LOOP, 0), 1);
	EQ(sched_node_ticks_left(A), (INT64_C(1) << 60) - 40);
}
