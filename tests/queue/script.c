/* The rules of scripts. */
#include "harness.h"

static int step, count;
static bool ready;

static void cast(sched_fn *script)
{
	step = count = 0;
	ready = false;
	OK(sched_node_set_fn(A, script, NULL));
}

static void start(sched_fn *script, struct sched_queue *queue, sched_time delay)
{
	cast(script);
	OK(sched_node_after(A, queue, delay));
}

static void is_over(int why)
{
	EQ(step, why);
	NO(sched_node_pending(A));
}

static void every_wait(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		log_letter('a');
		SCHED_WAIT(7, 10);
		log_letter('b');
		SCHED_WAIT_TICKS(2, 2);
		log_letter('c');
		SCHED_WAIT(3, 10);
		log_letter('d');
		SCHED_WAIT_UNTIL(4, ready);
		SCHED_WAIT(INT32_MAX, 10);
		log_letter('e');
	}
}

/* One pass, in which the script may run and log nothing. */
#define PLAY(now, letters) (log_forget(), GE(stage_pass(now), 0), LOGGED(letters))

TEST_EVERYWHERE(a_wait_counts_from_a_timed_end_and_otherwise_from_now)
{
	start(every_wait, HERE, 10);
	PLAY(13, "a");
	EQ(step, 7);
	WAITS(A, 10, 7);
	PLAY(22, "b");
	PLAY(23, "");
	PLAY(25, "c");
	WAITS(A, 10, 10);
	PLAY(36, "d");
	PLAY(37, "");
	EQ(step, 4);
	ready = true;
	PLAY(41, "");
	EQ(step, INT32_MAX);
	WAITS(A, 10, 10);
	PLAY(51, "e");
	is_over(SCHED_SCRIPT_DONE);
}

TEST_EVERYWHERE(an_until_that_holds_at_once_takes_no_pass)
{
	start(every_wait, HERE, 10);
	step = 3;
	ready = true;
	PLAY(13, "d");
	EQ(step, INT32_MAX);
	WAITS(A, 10, 10);
}

static void only_until(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		SCHED_WAIT_UNTIL(1, ++count == 3);
		NO(sched_node_pending(node));
	}
}

TEST_EVERYWHERE(an_until_asks_once_in_each_pass_and_leaves_nothing_pending)
{
	start(only_until, HERE, 1);
	for (int pass = 1; pass <= 3; pass++) {
		EQ(stage_pass(pass), 1);
		EQ(count, pass);
	}
	is_over(SCHED_SCRIPT_DONE);
}

static void beats(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		for (count = 0; count < 3; count++) {
			log_letter('a');
			SCHED_WAIT(1, 10);
		}
	}
}

TEST_EVERYWHERE(a_script_that_is_behind_catches_up_in_order_unless_in_wall_time)
{
	start(beats, HERE, 10);
	OK(sched_node_after(B, HERE, 25));
	PLAY(99, stage_is_wall_time() ? "aB" : "aaBa");
	if (stage_is_wall_time()) {
		PLAY(109, "a");
		PLAY(119, "a");
		PLAY(129, "");
	}
	is_over(SCHED_SCRIPT_DONE);
}

TEST(a_periodic_start_counts_from_its_end_under_every_policy)
{
	for (int policy = SCHED_LATE_SKIP; policy <= SCHED_LATE_RESTART; policy++) {
		cast(beats);
		OK(sched_node_set_late_policy(A, (enum sched_late_policy)policy));
		OK(sched_node_every(A, QUEUE, 1, 2));
		TICK(sched_queue_now(QUEUE) + 8, "a");
		WAITS(A, 10, 3);
		EQ(sched_node_period(A), 0);
	}
}

TEST(a_periodic_start_that_is_paused_once_taken_counts_from_now)
{
	struct sched_node *node;

	cast(beats);
	OK(sched_node_every(A, QUEUE, 1, 2));
	EQ(sched_queue_take(QUEUE, 8, &node), 1);
	OK(sched_node_pause(node));
	beats(node);
	EQ(sched_queue_take(QUEUE, 8, &node), 0);
	WAITS(A, 10, 10);
}

TEST_EVERYWHERE(an_each_tick_start_counts_from_now)
{
	cast(beats);
	OK(sched_node_each_tick(A, HERE));
	PLAY(8, "a");
	WAITS(A, 10, 10);
}

static void no_wait(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		log_letter('a');
	}
}

TEST(a_repeating_start_runs_a_script_once_and_an_ended_script_stays_so)
{
	const int steps[] = { 0, SCHED_SCRIPT_DONE, -ENOSPC };

	for (int i = 0; i < 6; i++) {
		cast(no_wait);
		step = steps[i / 2];
		OK(i % 2 ? sched_node_every(A, QUEUE, 1, 1) : sched_node_each_tick(A, QUEUE));
		EQ(sched_queue_tick(QUEUE, i + 1), 1);
		LOGGED(i / 2 ? "" : "a");
		is_over(i / 2 ? steps[i / 2] : SCHED_SCRIPT_DONE);
	}
}

TEST(a_run_ahead_of_time_counts_from_now)
{
	cast(NULL);
	OK(sched_node_every(A, QUEUE, 1, 100));
	EQ(sched_queue_tick(QUEUE, 4), 1);
	cast(beats);
	RUNS(sched_node_run(A), "a");
	WAITS(A, 10, 10);
	TICK(7, "");
	RUNS(sched_node_run(A), "a");
	WAITS(A, 10, 10);
	TICK(9, "");
	beats(A);
	WAITS(A, 10, 10);
}

TEST(running_until_idle_skips_to_the_end)
{
	start(every_wait, QUEUE, 10);
	ready = true;
	while (sched_node_run(A) > 0)
		;
	LOGGED("abcde");
	is_over(SCHED_SCRIPT_DONE);
}

TEST_EVERYWHERE(a_step_that_the_code_lacks_stops_it)
{
	start(every_wait, HERE, 1);
	step = 5;
	PLAY(1, "");
	is_over(-ENOENT);
}

static void refused(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		if (count == 2)
			sched_loop_set_enabled(LOOP, false);
		if (count == 3)
			OK(sched_node_after(B, &ZONE->update, NEVER));
		if (count == 4)
			sched_clock_fini(ZONE);
		if (ready)
			SCHED_WAIT_TICKS(1, count != 1);
		else
			SCHED_WAIT(2, count != 1 ? 1 : BAD);
		log_letter('a');
	}
}

TEST(a_refused_wait_stops_it_with_the_error)
{
	const int errors[] = { -EINVAL, -EPERM, -ENOSPC, -EINVAL };

	for (int i = 0; i < 8; i++) {
		world_reset();
		world_nest(ZONE, GAME, 1);
		OK(sched_loop_set_limit(LOOP, 1));
		start(refused, &ZONE->update, 1);
		count = 1 + i / 2;
		ready = i % 2;
		EQ(sched_loop_frame(LOOP, 1), 1);
		LOGGED("");
		is_over(errors[i / 2]);
	}
}

TEST(a_script_needs_a_node_with_a_queue)
{
	struct sched_node copy;

	cast(beats);
	beats(NULL);
	is_over(-EINVAL);
	cast(beats);
	beats(A);
	LOGGED("a");
	is_over(-EINVAL);
	start(beats, QUEUE, 1);
	copy = *A;
	beats(&copy);
	LOGGED("");
	EQ(step, -EFAULT);
}

static void leaves(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		SCHED_WAIT(1, 1);
		if (count == 0)
			break;
		if (count == 1)
			continue;
		if (count == 2)
			return;
		log_letter('a');
	}
	log_letter('z');
}

TEST(break_continue_and_return_each_end_it)
{
	const char *logs[] = { "z", "z", "", "az" };

	for (int i = 0; i < 4; i++) {
		start(leaves, QUEUE, 1);
		count = i;
		EQ(sched_queue_tick(QUEUE, 2 * i + 2), 2);
		LOGGED(logs[i]);
		is_over(SCHED_SCRIPT_DONE);
	}
}

static void own_control(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		for (count = 0;; count++) {
			SCHED_WAIT(1, 1);
			switch (count) {
			case 0:
				continue;
			case 1:
				log_letter('a');
				break;
			default:
				log_letter('b');
			}
			if (count == 2)
				break;
		}
		log_letter('c');
	}
}

TEST_EVERYWHERE(a_loop_or_switch_in_the_body_keeps_its_own_break_and_continue)
{
	start(own_control, HERE, 1);
	PLAY(1, "");
	PLAY(2, "");
	PLAY(3, "a");
	PLAY(4, "bc");
	is_over(SCHED_SCRIPT_DONE);
}

static void wide_switch(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		switch ((int64_t)count) {
		default:
			SCHED_WAIT(1, 1);
		}
		log_letter('a');
	}
}

TEST(a_wait_in_a_switch_that_the_compiler_cannot_refuse_stops_it)
{
	start(wide_switch, QUEUE, 1);
	count = 1;
	GIVES(sched_queue_tick(QUEUE, 2), 2);
	LOGGED("");
	is_over(-ENOENT);
}

static void noisy(struct sched_node *node)
{
	SCHED_SCRIPT((log_letter('n'), node), *(log_letter('n'), &step)) {
		SCHED_WAIT(1, (log_letter('d'), 1));
		SCHED_WAIT_TICKS(2, (log_letter('t'), 1));
	}
}

TEST_EVERYWHERE(each_argument_is_evaluated_once)
{
	start(noisy, HERE, 1);
	PLAY(1, "nnd");
	PLAY(2, "nnt");
	PLAY(3, "nn");
}

static void overrules(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		log_letter('a');
		step = count;
		if (!count)
			OK(sched_node_after(node, QUEUE, 5));
		if (ready)
			SCHED_WAIT_TICKS(1, 1);
		else
			SCHED_WAIT(2, 1);
		log_letter('b');
	}
}

TEST(a_wait_yields_to_a_restart_or_a_stop_from_the_body)
{
	for (int i = 0; i < 2; i++) {
		start(overrules, QUEUE, 1);
		ready = i;
		TICK(10 * i + 1, "a");
		EQ(step, 0);
		WAITS(A, 5, 5);
		count = -EINTR;
		TICK(10 * i + 6, "a");
		is_over(-EINTR);
	}
}

struct spark {
	struct sched_node node;
	int step;
};

static void burns_out(struct sched_node *node)
{
	struct spark *spark = sched_container_of(node, struct spark, node);

	SCHED_SCRIPT(node, spark->step) {
		SCHED_WAIT_UNTIL(1, ready);
		memset(spark, 0x55, sizeof(*spark));
	}
}

TEST(the_end_of_the_body_touches_nothing_so_it_may_free_its_object)
{
	struct spark spark, freed;

	memset(&freed, 0x55, sizeof(freed));
	for (int waits = 0; waits < 2; waits++) {
		spark = (struct spark){ SCHED_NODE_INIT(burns_out), 0 };
		OK(sched_node_each_tick(&spark.node, QUEUE));
		ready = false;
		if (waits)
			GIVES(sched_queue_tick(QUEUE, 0), 1);
		ready = true;
		GIVES(sched_queue_tick(QUEUE, 0), 1);
		EQ_MEM(&spark, &freed, sizeof(spark));
		GIVES(sched_queue_tick(QUEUE, 0), 0);
	}
}

TEST(a_paused_clock_stops_an_until_in_either_phase)
{
	world_nest(ZONE, GAME, 1);
	for (int fixed = 0; fixed < 2; fixed++) {
		start(only_until, fixed ? &ZONE->fixed : &ZONE->update, 0);
		GIVES(sched_node_run(A), 1);
		OK(sched_clock_pause(ZONE));
		GIVES(sched_loop_frame(LOOP, STEP), 0);
		EQ(count, 1);
		OK(sched_clock_resume(ZONE));
		GIVES(sched_loop_frame(LOOP, STEP), 1);
	}
}

TEST_EVERYWHERE(an_owner_pauses_and_cancels_it_and_the_step_stays)
{
	OK(sched_node_set_owner(A, OWNER));
	start(only_until, HERE, 1);
	EQ(stage_pass(1), 1);
	OK(sched_owner_pause(OWNER));
	EQ(stage_pass(2), 0);
	OK(sched_owner_resume(OWNER));
	EQ(stage_pass(3), 1);
	sched_owner_cancel(OWNER);
	is_over(1);
	OK(sched_node_after(A, HERE, 1));
	EQ(stage_pass(4), 1);
	is_over(SCHED_SCRIPT_DONE);
}

static void leave_and_cancel(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		OK(sched_node_after(node, OTHER, 5));
		YES(sched_node_cancel(node));
		SCHED_WAIT(1, 10);
	}
}

TEST(a_cancel_counts_on_a_queue_that_the_body_has_moved_to)
{
	start(leave_and_cancel, QUEUE, 1);
	GIVES(sched_queue_tick(QUEUE, 1), 1);
	is_over(1);
}

static void lend_the_node(struct sched_node *node)
{
	SCHED_SCRIPT(node, step) {
		OK(sched_node_set_fn(node, NULL, NULL));
		OK(sched_node_every(node, OTHER, 5, 5));
		GIVES(sched_queue_tick(OTHER, 7), 1);
		SCHED_WAIT(1, 10);
	}
}

TEST(a_wait_counts_from_now_if_the_body_has_left_its_node_repeating)
{
	start(lend_the_node, QUEUE, 1);
	GIVES(sched_queue_tick(QUEUE, 1), 1);
	WAITS(A, 10, 10);
}
