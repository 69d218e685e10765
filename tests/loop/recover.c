/* Going on with a frame whose callback did not return. */
#include "harness.h"

/* A and B in each step, C and D in each Update, and a frame of three steps that one breaks. */
static void break_a_frame(struct sched_node *culprit, const char *letters)
{
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_each_tick(B, &GAME->fixed));
	OK(sched_node_each_tick(C, &GAME->update));
	OK(sched_node_each_tick(D, &GAME->update));
	probe_calls(culprit, escape_once);
	ESCAPES(sched_loop_frame(LOOP, 3 * STEP), letters);
	REFUSED(sched_loop_frame(LOOP, 0), EBUSY);
	REFUSED(sched_loop_run(LOOP, SCHED_UPDATE), EBUSY);
	REFUSED(sched_loop_single_step(LOOP), EBUSY);
	OK(sched_loop_recover(LOOP));
}

TEST(a_frame_finishes_the_steps_and_update_of_the_broken_one)
{
	break_a_frame(A, "A");
	FRAME(STEP, "BABABCDABCD");
	FRAME(STEP, "ABCD");
}

TEST(a_broken_update_is_finished_before_the_next_step)
{
	break_a_frame(C, "ABABABC");
	FRAME(STEP, "DABCD");
}

TEST(a_single_step_finishes_the_broken_frame)
{
	break_a_frame(B, "AB");
	RUNS(sched_loop_single_step(LOOP), "ABABCDABCD");
	EQ(sched_clock_now(GAME), 4 * STEP);
}

TEST(a_run_finishes_the_broken_frame)
{
	break_a_frame(A, "A");
	RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "BABABCDCD");
}

TEST(in_the_pull_form_only_the_broken_pass_is_owed)
{
	probe_arm_row(&GAME->fixed, 3, STEP, 0);
	OK(sched_node_set_duration(C, 2 * STEP));
	OK(sched_node_each_tick(D, &GAME->update));
	probe_calls(A, escape);
	OK(sched_loop_advance(LOOP, 3 * STEP));
	ESCAPES(sched_loop_run(LOOP, SCHED_FIXED), "A");
	OK(sched_loop_recover(LOOP));
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "BC");
	EQ(probe_of(B)->now, STEP);
	YES(sched_loop_step_due(LOOP));
}

TEST(a_refused_call_leaves_the_broken_frame_alone)
{
	break_a_frame(A, "A");
	REFUSED(sched_loop_frame(LOOP, -1), ERANGE);
	REFUSED(sched_loop_run(LOOP, (enum sched_phase)2), EINVAL);
	FRAME(0, "BABABCDCD");
}

TEST(the_host_may_not_sleep_on_a_broken_frame)
{
	struct sched_queue *queues[] = { &GAME->fixed, &GAME->update };

	probe_calls(A, escape);
	for (volatile size_t i = 0; i < COUNT_OF(queues); i++) {
		OK(sched_node_after(A, queues[i], 1));
		ESCAPES(sched_loop_frame(LOOP, STEP), "A");
		OK(sched_loop_recover(LOOP));
		EQ(sched_loop_timeout(LOOP), 0);
		FRAME(0, "");
		EQ(sched_loop_timeout(LOOP), NEVER);
	}
}

TEST(the_time_of_a_frame_that_never_began_is_not_lost)
{
	OK(sched_loop_set_frame_cap(LOOP, STEP));
	probe_arm_row(&GAME->update, 3, 10, 0);
	OK(sched_node_after(D, &GAME->update, STEP + 15));
	probe_calls(A, escape);
	probe_calls(B, escape);
	ESCAPES(sched_loop_frame(LOOP, 10), "A");
	OK(sched_loop_recover(LOOP));
	ESCAPES(sched_loop_frame(LOOP, STEP + 5), "B");
	OK(sched_loop_recover(LOOP));
	OK(sched_loop_recover(LOOP));
	FRAME(5, "CD");
	EQ(probe_of(C)->now, 10);
	EQ(sched_clock_now(REAL), STEP + 20);
	EQ(sched_clock_now(GAME), STEP + 15);
	EQ(sched_loop_lost(LOOP), 5);
}

TEST(a_broken_pass_remembers_that_its_budget_had_ended_it)
{
	OK(sched_loop_set_budget(LOOP, 1));
	probe_arm_row(&REAL->update, 2, 10, 0);
	OK(sched_node_next_tick(C, &GAME->update));
	probe_calls(C, escape);
	ESCAPES(sched_loop_frame(LOOP, 10), "AC");
	OK(sched_loop_recover(LOOP));
	OK(sched_loop_set_budget(LOOP, 0));
	FRAME(5, "B");
	EQ(probe_of(B)->late, 5);
	EQ(world_loop_stats(SCHED_UPDATE).overruns, 1);
}

static void recover_in_place(struct sched_node *node)
{
	(void)node;
	OK(sched_loop_recover(LOOP));
}

TEST(a_recovery_inside_a_step_lets_the_frame_go_on)
{
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_each_tick(B, &GAME->update));
	probe_calls(A, recover_in_place);
	FRAME(2 * STEP, "AAB");
	FRAME(STEP, "AB");
}

TEST(a_recovery_while_a_broken_frame_is_finished_counts_time_once)
{
	break_a_frame(C, "ABABABC");
	probe_calls(D, recover_in_place);
	GE(sched_loop_frame(LOOP, STEP), 5);
	LOGGED("DABCD");
	EQ(sched_clock_now(REAL), 4 * STEP);
	EQ(sched_clock_now(GAME), 4 * STEP);
}

TEST(a_run_at_once_may_fail_in_either_phase)
{
	probe_calls(A, escape);
	watch_world();
	for (volatile int i = 0; i < 101; i++) {
		ESCAPES(sched_schedule(LOOP, A, 0), "A");
		OK(sched_loop_recover(LOOP));
		ESCAPES(sched_schedule_fixed(LOOP, A, 0), "A");
		OK(sched_loop_recover(LOOP));
		TRACED("(A)(A)");
	}
	EQ(sched_loop_timeout(LOOP), NEVER);
}

static int fail_to_visit(struct sched_node *node, void *context)
{
	(void)context;
	escape(node);
}

TEST(a_loops_visitor_may_fail)
{
	probe_arm_row(&world_tower(2, 1)->update, 2, 10, 0);
	ESCAPES(sched_loop_walk(LOOP, fail_to_visit, NULL), "");
	OK(sched_loop_recover(LOOP));
	FRAME(10, "AB");
}

static void tick_the_queue(struct sched_node *node)
{
	(void)node;
	sched_queue_tick(QUEUE, 0);
}

TEST(an_error_may_pass_through_a_queue_and_a_loop)
{
	probe_arm_row(QUEUE, 2, 0, 0);
	OK(sched_node_after(C, &GAME->update, 0));
	OK(sched_node_after(D, &GAME->update, 0));
	probe_calls(A, escape);
	probe_calls(C, tick_the_queue);
	ESCAPES(sched_loop_frame(LOOP, 0), "CA");
	OK(sched_loop_recover(LOOP));
	FRAME(0, "D");
	REFUSED(sched_queue_tick(QUEUE, 0), EBUSY);
	OK(sched_queue_recover(QUEUE));
	TICK(0, "B");
}

TEST(a_recovered_loop_can_be_finished_and_used_again)
{
	break_a_frame(A, "A");
	sched_loop_fini(LOOP);
	EQ(sched_loop_count(LOOP), 0);
	OK(sched_node_after(E, &GAME->update, 0));
	FRAME(0, "E");
}

static long runs, failing_run;

static void note_and_fail(struct sched_node *node)
{
	log_note(node);
	if (!sched_node_pending(node))
		arm_in_place(node);
	if (++runs == failing_run)
		escape(node);
}

static void frame_or_recover(sched_time elapsed)
{
	if (setjmp(escape_handler))
		OK(sched_loop_recover(LOOP));
	else
		GE(sched_loop_frame(LOOP, elapsed), 0);
}

/* Returns the trail of a busy game, and leaves in runs how many came before its last frame. */
static uint64_t play(long failing)
{
	static struct sched_node nodes[7];

	world_reset();
	world_tower(2, 1.5);
	OK(sched_loop_set_chain_limit(LOOP, 2));
	OK(sched_loop_set_budget(LOOP, 7));
	for (size_t i = 0; i < COUNT_OF(nodes); i++) {
		sched_node_init(&nodes[i], note_and_fail);
		sched_node_set_name(&nodes[i], &"abcdefg"[i]);
		OK(sched_node_set_late_policy(&nodes[i], (enum sched_late_policy)(i % 3)));
	}
	OK(sched_node_every(&nodes[0], &HERO->fixed, 0, 25 * MS));
	OK(sched_node_every(&nodes[1], &ZONE->update, 0, 11 * MS));
	OK(sched_node_every(&nodes[2], &REAL->update, 0, 30 * MS));
	OK(sched_node_each_tick(&nodes[3], &HERO->update));
	OK(sched_node_every(&nodes[4], &REAL->fixed, 0, 19 * MS));
	OK(sched_node_after(&nodes[5], &ZONE->fixed, 50 * MS));
	OK(sched_node_after(&nodes[6], &GAME->update, 30 * MS));
	runs = 0;
	failing_run = failing;
	log_take_trail();
	for (int frame = 0; frame < 3; frame++)
		frame_or_recover(40 * MS);
	failing = runs;
	frame_or_recover(40 * MS);
	runs = failing;
	return log_take_trail();
}

TEST(whichever_run_fails_every_node_sees_the_same_order_and_times)
{
	uint64_t trail = play(0);
	long all = runs;

	GT(all, 40);
	for (long failing = 1; failing <= all; failing++)
		EQ(play(failing), trail);
}
