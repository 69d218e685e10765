/* sched_node_cooldown(): a timer that is polled, and keeps its rate at any frame rate. */
#include "harness.h"

static long shots;

/* Holds the trigger for one poll, and returns how many shots that gave. */
static long fire(struct sched_node *gun, struct sched_queue *queue, sched_time delay)
{
	long before = shots;
	int ready;

	while ((ready = sched_node_cooldown(gun, queue, delay)) > 0)
		shots++;
	EQ(ready, 0);
	return shots - before;
}

TEST_EVERYWHERE(it_gives_1_and_arms_and_then_0_while_the_node_waits)
{
	GIVES(sched_node_cooldown(A, HERE, 10), 1);
	WAITS(A, 10, 10);
	PASS(9, "");
	GIVES(sched_node_cooldown(A, HERE, 500), 0);
	WAITS(A, 10, 1);
	PASS(10, "A");
	GIVES(sched_node_cooldown(A, HERE, 500), 1);
	WAITS(A, 500, 500);
}

TEST_EVERYWHERE(the_wait_counts_from_an_end_in_the_last_pass)
{
	EQ(fire(A, HERE, 10), 1);
	PASS(9, "");
	PASS(13, "A");
	EQ(fire(A, HERE, 10), 1);
	WAITS(A, 10, 7);
}

TEST_EVERYWHERE(after_a_rest_the_wait_counts_from_now)
{
	EQ(fire(A, HERE, 10), 1);
	PASS(10, "A");
	PASS(11, "");
	EQ(fire(A, HERE, 10), 1);
	WAITS(A, 10, 10);
}

TEST_EVERYWHERE(a_long_pass_owes_shots_in_game_time_but_not_in_wall_time)
{
	EQ(fire(A, HERE, 10), 1);
	PASS(45, "A");
	EQ(fire(A, HERE, 10), stage_is_wall_time() ? 1 : 4);
	LOGGED(stage_is_wall_time() ? "" : "AAA");
	WAITS(A, 10, stage_is_wall_time() ? 10 : 5);
}

TEST_EVERYWHERE(a_cancel_makes_it_ready_at_once)
{
	EQ(fire(A, HERE, 10), 1);
	PASS(4, "");
	YES(sched_node_cancel(A));
	EQ(fire(A, HERE, 10), 1);
	WAITS(A, 10, 10);
}

static void poll_a(struct sched_node *node)
{
	fire(A, sched_node_queue(node), 10);
}

TEST_EVERYWHERE(a_node_that_is_due_but_has_not_run_is_run_first_and_once)
{
	shots = 0;
	probe_calls(B, poll_a);
	OK(sched_node_each_tick(B, HERE));
	PASS(0, "B");
	GIVES(stage_pass(13), 1);
	LOGGED("BA");
	EQ(shots, 2);
	WAITS(A, 10, 7);
}

TEST_EVERYWHERE(a_callback_that_arms_the_node_again_keeps_it_waiting)
{
	probe_arms(A, A, HERE, 50);
	OK(sched_node_after(A, HERE, 0));
	GIVES(sched_node_cooldown(A, HERE, 10), 0);
	LOGGED("A");
	WAITS(A, 50, 50);
}

TEST_EVERYWHERE(a_paused_node_a_repeater_and_a_tick_node_wait)
{
	OK(sched_node_after(A, HERE, 0));
	OK(sched_node_pause(A));
	OK(sched_node_every(B, HERE, 0, 5));
	OK(sched_node_next_tick(C, HERE));
	for (int i = 0; i < 3; i++)
		GIVES(sched_node_cooldown(NODE(i), HERE, 10), 0);
	LOGGED("");
	EQ(sched_node_period(B), 5);
}

TEST_EVERYWHERE(a_stun_puts_it_off_by_exactly_its_length)
{
	OK(sched_node_set_owner(A, OWNER));
	EQ(fire(A, HERE, 10), 1);
	PASS(4, "");
	OK(sched_owner_pause_for(OWNER, B, HERE, 20));
	PASS(20, "");
	EQ(fire(A, HERE, 10), 0);
	PASS(33, "BA");
	EQ(fire(A, HERE, 10), 1);
	EQ(sched_node_end(A), 40);
}

TEST(a_node_waits_on_its_own_queue_and_then_starts_afresh_on_another)
{
	EQ(fire(A, QUEUE, 10), 1);
	GIVES(sched_queue_tick(OTHER, 15), 0);
	EQ(fire(A, OTHER, 10), 0);
	TICK(12, "A");
	EQ(fire(A, OTHER, 10), 1);
	EQ(sched_node_end(A), 25);
}

TEST(a_woken_node_waits_for_its_stopped_clock)
{
	EQ(fire(A, &GAME->update, 10), 1);
	GIVES(sched_node_wake(A), 1);
	OK(sched_clock_pause(GAME));
	EQ(fire(A, &GAME->update, 10), 0);
	OK(sched_clock_resume(GAME));
	EQ(fire(A, &GAME->update, 10), 1);
}

TEST(a_pause_menu_is_no_rest)
{
	EQ(fire(A, &GAME->update, 10), 1);
	FRAME(13, "A");
	OK(sched_clock_pause(GAME));
	FRAME(100, "");
	FRAME(100, "");
	EQ(fire(A, &GAME->update, 10), 1);
	WAITS(A, 10, 7);
}

TEST(a_skip_gives_no_burst)
{
	world_nest(ZONE, GAME, 1);
	for (int i = 0; i < 4; i++) {
		struct sched_clock *clock = i & 1 ? ZONE : GAME;

		FRAME(1, "");
		EQ(fire(A, &clock->update, 10), 1);
		OK(sched_clock_skip(clock, 1000));
		if (i & 2)
			FRAME(1, "A");
		EQ(fire(A, &clock->update, 10), 1);
		WAITS(A, 10, 10);
		YES(sched_node_cancel(A));
	}
}

TEST(a_skip_of_an_inner_or_an_outer_clock_gives_no_burst_either)
{
	world_tower(2, 1);
	for (int i = 0; i < 2; i++) {
		FRAME(1, "");
		EQ(fire(A, &HERO->update, 10), 1);
		FRAME(1, "");
		OK(sched_clock_skip(CLOCK(i), 1000));
		EQ(fire(A, &HERO->update, 10), 1);
		WAITS(A, 10, 10);
		YES(sched_node_cancel(A));
	}
}

TEST(a_skip_gives_no_burst_under_a_clock_at_the_end_of_time)
{
	world_tower(2, 1);
	OK(sched_clock_pause(HERO));
	OK(sched_clock_skip(GAME, NEVER / 2));
	OK(sched_clock_set_scale(ZONE, 4));
	world_uncap();
	OK(sched_loop_set_step(LOOP, NEVER / 8));
	FRAME(NEVER / 4, "");
	EQ(fire(A, &HERO->update, 10), 1);
	OK(sched_clock_skip(HERO, 1000));
	EQ(fire(A, &HERO->update, 10), 1);
	WAITS(A, 10, 10);
}

TEST(a_clock_that_is_started_afresh_starts_the_wait_afresh)
{
	world_nest(ZONE, GAME, 1);
	EQ(fire(A, &ZONE->update, 10), 1);
	FRAME(13, "A");
	sched_clock_fini(ZONE);
	world_nest(ZONE, GAME, 1);
	EQ(fire(A, &ZONE->update, 10), 1);
	EQ(sched_node_end(A), 10);
}

TEST(a_change_of_scale_before_the_poll_loses_nothing)
{
	world_nest(ZONE, GAME, 1);
	EQ(fire(A, &ZONE->update, 10), 1);
	FRAME(5, "");
	FRAME(8, "A");
	OK(sched_clock_set_scale(ZONE, 3));
	EQ(fire(A, &ZONE->update, 10), 1);
	EQ(sched_node_end(A), 20);
}

TEST(bad_arguments_and_refusals_change_nothing)
{
	struct sched_node copy;

	OK(sched_node_after(B, &GAME->update, 0));
	copy = *B;
	REFUSED(sched_node_cooldown(NULL, QUEUE, 1), EINVAL);
	REFUSED(sched_node_cooldown(A, NULL, 1), EINVAL);
	REFUSED(sched_node_cooldown(A, &ZONE->update, 1), EINVAL);
	REFUSED(sched_node_cooldown(B, &GAME->update, 0), EINVAL);
	REFUSED(sched_node_cooldown(B, &GAME->update, -1), EINVAL);
	REFUSED(sched_node_cooldown(B, &GAME->update, BAD), EINVAL);
	REFUSED(sched_node_cooldown(&copy, QUEUE, 1), EFAULT);
	OK(sched_loop_set_limit(LOOP, 1));
	REFUSED(sched_node_cooldown(A, &GAME->update, 1), ENOSPC);
	sched_loop_set_enabled(LOOP, false);
	REFUSED(sched_node_cooldown(B, &GAME->update, 1), EPERM);
	REFUSED(sched_node_cooldown(B, QUEUE, 1), EPERM);
}

static void disable_the_loop(struct sched_node *node)
{
	(void)node;
	sched_loop_set_enabled(LOOP, false);
}

TEST(a_refusal_that_the_callback_brings_about_is_the_result)
{
	probe_calls(A, disable_the_loop);
	OK(sched_node_after(A, &GAME->update, 0));
	GIVES(sched_node_cooldown(A, &GAME->update, 1), -EPERM);
	NO(sched_node_pending(A));
}

/* A gun of 70 ms is held for 70 s, on each kind of queue and from each kind of poller. */

enum { RATES = 4, QUEUES = 6, POLLERS = 3 };

static struct sched_queue *gun_queue;
static sched_time release;
static int round_number;

static void poll_gun(struct sched_node *node)
{
	(void)node;
	if (sched_clock_now(GAME) <= release)
		fire(A, gun_queue, 70 * MS);
}

DEFINE_TEST(a_held_gun_has_one_rate_of_fire, RATES *QUEUES *POLLERS, round_number = _i)
{
	static const int rates[RATES] = { 20, 30, 60, 144 };
	struct sched_queue *queues[QUEUES] = { &GAME->update, &GAME->fixed,  &HERO->update,
					       &HERO->fixed,  &REAL->update, &REAL->fixed };
	struct sched_queue *pollers[POLLERS] = { NULL, &GAME->update, &GAME->fixed };
	struct sched_queue *poller = pollers[round_number / RATES / QUEUES];
	int hz = rates[round_number % RATES];

	world_nest(ZONE, GAME, 3);
	world_nest(HERO, ZONE, 1.0 / 3);
	gun_queue = queues[round_number / RATES % QUEUES];
	release = 70 * SECOND;
	shots = 0;
	sched_node_init(A, NULL);
	sched_node_init(B, poll_gun);
	if (poller)
		OK(sched_node_each_tick(B, poller));
	EQ(fire(A, gun_queue, 70 * MS), 1);
	shots = 0;
	for (int frame = 0; frame < 70 * hz; frame++) {
		GE(sched_loop_frame(LOOP, SECOND / hz), 0);
		if (!poller)
			poll_gun(B);
	}
	EQ(shots, 1000);

	for (int frame = 0; frame < 5 * hz; frame++)
		GE(sched_loop_frame(LOOP, SECOND / hz), 0);
	EQ(fire(A, gun_queue, 70 * MS), 1);
	WAITS(A, 70 * MS, 70 * MS);
}

static void fire_a_in_real_time(struct sched_node *node)
{
	(void)node;
	EQ(fire(A, &REAL->update, STEP), 1);
}

/* Setting the step makes the next frame take the general way. */
TEST(in_real_time_a_rest_counts_for_a_step_though_no_step_was_made_in_it)
{
	for (int is_general = 0; is_general < 2; is_general++) {
		world_reset();
		FRAME(0, "");
		OK(sched_node_after(A, &REAL->update, STEP / 2));
		if (is_general)
			OK(sched_loop_set_step(LOOP, STEP));
		FRAME(STEP / 2, "A");
		OK(sched_node_next_tick(B, &GAME->fixed));
		probe_calls(B, fire_a_in_real_time);
		FRAME(STEP / 2, "B");
		WAITS(A, STEP, STEP);
	}
}
