/* A save made inside a callback has the future of the game that went on. */
#include "hero.h"

#include <setjmp.h>

static struct {
	struct saved loop, queue, node[PROBES];
} kept;

static void save_all(struct sched_node *node)
{
	(void)node;
	kept.loop = save_loop(LOOP);
	kept.queue = save_queue(QUEUE);
	for (int i = 0; i < PROBES; i++)
		kept.node[i] = save_node(NODE(i));
}

static void save_once(struct sched_node *node)
{
	probe_calls(node, NULL);
	save_all(node);
}

static void load_all(void)
{
	restore_loop(LOOP, kept.loop);
	restore_queue(QUEUE, kept.queue);
	for (int i = PROBES; i--;)
		load_node(NODE(i), kept.node[i]);
}

static bool is_in_a_pass(struct saved saved)
{
	struct sink text = { .size = 0 };

	OK(sched_record_dump(saved.bytes, saved.size, SCHED_DUMP_TABLE, sink_write, &text));
	return strstr(text.bytes, " in_pass=");
}

static void save_at_step_5(struct sched_node *node)
{
	if (sched_clock_now(GAME) == 5 * STEP)
		save_all(node);
}

TEST(no_tick_and_no_shot_of_the_interrupted_step_is_lost)
{
	probe_calls(A, save_at_step_5);
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_each_tick(B, &GAME->fixed));
	OK(sched_node_after(C, &GAME->fixed, 5 * STEP));
	FRAME(5 * STEP, "ABABABABABC");
	load_all();
	probe_of(B)->runs = 4;
	EQ(sched_loop_timeout(LOOP), 0);
	FRAME(5 * STEP, "BCABABABABAB");
	EQ(probe_of(B)->runs, 10);
	EQ(probe_of(C)->now, 5 * STEP);
}

TEST(the_other_steps_and_the_update_of_the_frame_follow)
{
	probe_calls(A, save_once);
	OK(sched_node_after(A, &GAME->fixed, STEP));
	OK(sched_node_after(B, &GAME->fixed, 3 * STEP));
	OK(sched_node_each_tick(C, &GAME->update));
	OK(sched_node_after(D, &REAL->update, 2 * STEP));
	OK(sched_node_after(E, &GAME->fixed, 4 * STEP));
	FRAME(3 * STEP + 7, "ABDC");
	load_all();
	EQ_MEM(save_loop(LOOP).bytes, kept.loop.bytes, kept.loop.size);
	EQ(sched_clock_now(GAME), STEP);
	FRAME(STEP, "BDCEC");
	EQ(probe_of(B)->now, 3 * STEP);
	EQ(probe_of(D)->now, 3 * STEP + 7);
	NO(is_in_a_pass(save_loop(LOOP)));
}

TEST(an_update_pass_is_finished_at_its_own_time)
{
	probe_calls(B, save_once);
	probe_arm_row(&GAME->update, 4, 10, 10);
	OK(sched_node_each_tick(E, &GAME->update));
	OK(sched_node_each_tick(F, &GAME->fixed));
	FRAME(35, "EABC");
	load_all();
	FRAME(STEP, "CFED");
	EQ(probe_of(C)->late, 5);
	load_all();
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "CF");
	load_all();
	RUNS(sched_loop_single_step(LOOP), "CFED");
}

TEST(a_pass_of_the_pull_form_brings_no_others)
{
	probe_calls(A, save_once);
	probe_arm_row(&GAME->fixed, 3, STEP / 2, STEP / 2);
	OK(sched_node_each_tick(D, &GAME->update));
	OK(sched_loop_advance(LOOP, 2 * STEP));
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "AB");
	load_all();
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "BC");
	RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "D");
}

TEST(a_tick_is_finished_at_its_own_time)
{
	probe_calls(A, save_once);
	OK(sched_node_each_tick(A, QUEUE));
	OK(sched_node_after_ticks(B, QUEUE, 1));
	OK(sched_node_after(C, QUEUE, 10));
	OK(sched_node_after_ticks(D, QUEUE, 2));
	OK(sched_node_after(E, QUEUE, 13));
	TICK(12, "ABC");
	load_all();
	EQ_MEM(save_queue(QUEUE).bytes, kept.queue.bytes, kept.queue.size);
	TICK(20, "BCADE");
	EQ(probe_of(C)->late, 2);
	YES(is_in_a_pass(kept.queue));
	NO(is_in_a_pass(save_queue(QUEUE)));
}

TEST(what_is_left_of_the_budget_is_kept)
{
	OK(sched_queue_set_budget(QUEUE, 3));
	probe_calls(B, save_once);
	probe_arm_row(QUEUE, 8, 1, 0);
	TICK(1, "ABC");
	load_all();
	TICK(2, "CDEF");
	EQ(probe_of(C)->now, 1);
	EQ(probe_of(D)->now, 2);

	OK(sched_loop_set_budget(LOOP, 2));
	probe_calls(B, save_once);
	probe_arm_row(&GAME->fixed, 8, 1, 0);
	FRAME(2 * STEP, "ABCD");
	load_all();
	FRAME(0, "CD");
	EQ(probe_of(C)->now, 2 * STEP);
}

TEST(a_cut_chain_stays_set_aside)
{
	OK(sched_queue_set_chain_limit(QUEUE, 2));
	probe_arms(A, A, QUEUE, 0);
	probe_calls(B, save_once);
	OK(sched_node_set_priority(A, -1));
	probe_arm_row(QUEUE, 3, 0, 0);
	TICK(0, "AABC");
	load_all();
	TICK(0, "CAA");
}

static void arm_and_save(struct sched_node *node)
{
	OK(sched_node_after(node, sched_node_queue(node), 0));
	if (probe_of(node)->runs == 2)
		save_all(node);
}

TEST(a_chain_under_way_keeps_its_length)
{
	OK(sched_loop_set_chain_limit(LOOP, 5));
	probe_calls(A, arm_and_save);
	OK(sched_node_after(A, &REAL->update, 1));
	FRAME(1, "AAAAA");
	load_all();
	FRAME(0, "AAAAAAAA"); /* three, and then five in the frame's own pass */
}

TEST(what_waits_for_the_next_pass_still_does)
{
	OK(sched_loop_set_chain_limit(LOOP, 0));
	probe_calls(A, arm_and_save);
	OK(sched_node_after(A, &GAME->fixed, 0));
	FRAME(3 * STEP, "AAA");
	load_all();
	FRAME(0, "A");
	EQ(probe_of(A)->now, 3 * STEP);
}

static void stop_and_save(struct sched_node *node)
{
	OK(sched_queue_stop(sched_node_queue(node)));
	save_once(node);
}

TEST(a_stopped_pass_stays_ended)
{
	probe_calls(A, stop_and_save);
	probe_arm_row(QUEUE, 2, 1, 0);
	TICK(1, "A");
	load_all();
	TICK(5, "B");
	EQ(probe_of(B)->late, 4);

	probe_calls(A, stop_and_save);
	probe_arm_row(&GAME->fixed, 2, 1, 0);
	OK(sched_node_each_tick(C, &GAME->update));
	FRAME(2 * STEP, "ABC");
	load_all();
	FRAME(0, "BCC");
	EQ(probe_of(B)->now, 2 * STEP);
}

static void save_and_arm(struct sched_node *node)
{
	save_once(node);
	OK(sched_node_after(B, QUEUE, 0));
}

TEST(what_a_callback_does_after_saving_is_not_in_the_save)
{
	probe_calls(A, save_and_arm);
	OK(sched_node_every(A, QUEUE, 1, 10));
	TICK(1, "AB");
	load_all();
	TICK(11, "A");
}

TEST(an_immediate_run_between_passes_leaves_no_pass_to_finish)
{
	probe_calls(A, save_once);
	probe_arm_row(QUEUE, 2, 0, 0);
	RUNS(sched_node_run(A), "A");
	NO(is_in_a_pass(kept.queue));
}

static jmp_buf handler;

static void fail_once(struct sched_node *node)
{
	probe_calls(node, NULL);
	longjmp(handler, 1);
}

TEST(a_broken_frame_is_saved_like_one_under_way)
{
	probe_calls(A, fail_once);
	probe_arm_row(&GAME->fixed, 3, STEP / 2, STEP / 2);
	if (!setjmp(handler))
		FAIL("the frame gave %ld", sched_loop_frame(LOOP, 2 * STEP));
	OK(sched_loop_recover(LOOP));
	save_all(NULL);
	FRAME(0, "BC");
	load_all();
	FRAME(0, "BC");
	EQ(probe_of(B)->now, STEP);
}

TEST(a_record_from_between_passes_ends_a_broken_one)
{
	struct saved loop = save_loop(LOOP), queue = save_queue(QUEUE);

	probe_calls(A, save_once);
	OK(sched_node_after(A, &GAME->fixed, 1));
	FRAME(3 * STEP, "A");
	load_all();
	restore_loop(LOOP, loop);
	EQ_MEM(save_loop(LOOP).bytes, loop.bytes, loop.size);
	probe_calls(A, save_once);
	OK(sched_node_after(A, QUEUE, 1));
	TICK(1, "A");
	load_all();
	restore_queue(QUEUE, queue);
	EQ_MEM(save_queue(QUEUE).bytes, queue.bytes, queue.size);
}

TEST(a_menus_cut_chain_is_not_lost_with_the_broken_pass)
{
	struct saved loop = save_loop(LOOP);

	OK(sched_loop_set_chain_limit(LOOP, 0));
	probe_arms(A, C, &REAL->update, 0);
	probe_calls(B, save_once);
	probe_arm_row(&REAL->update, 2, 1, 0);
	FRAME(1, "AB");
	load_all();
	GIVES(sched_loop_load_game(LOOP, loop.bytes, loop.size), loop.size);
	FRAME(0, "C");
}

TEST(outside_its_pass_a_node_that_was_set_aside_is_simply_due)
{
	OK(sched_queue_set_chain_limit(QUEUE, 0));
	probe_calls(A, arm_and_save);
	OK(sched_node_after(A, QUEUE, 0));
	TICK(0, "A");
	TICK(0, "A");
	GIVES(sched_node_cancel(A), true);
	load_node(B, kept.node[0]);
	TICK(0, "B");
}

TEST(after_a_load_an_arming_is_no_link_in_the_chain_of_the_node_that_saved)
{
	OK(sched_queue_set_chain_limit(QUEUE, 1));
	probe_calls(A, save_once);
	OK(sched_node_after(A, QUEUE, 10));
	TICK(10, "A");
	load_all();
	OK(sched_node_at(B, QUEUE, 5));
	TICK(10, "B");
	EQ(world_queue_stats().cuts, 0);
}

/* Takes A, and arms it again with no delay, until the pass ends or so many times. */
static int take_chain(int most)
{
	struct sched_node *node;
	int links = 0;

	for (; links < most && sched_loop_take(LOOP, SCHED_UPDATE, &node) == 1; links++)
		EQ(sched_node_after(node, &REAL->update, 0), 0);
	return links;
}

TEST(a_node_that_is_taken_before_the_save_and_armed_after_it_goes_on_with_its_chain)
{
	struct sched_node *node;

	OK(sched_loop_set_chain_limit(LOOP, 6));
	OK(sched_node_after(A, &REAL->update, 1));
	OK(sched_loop_advance(LOOP, 5));
	EQ(take_chain(3), 3);
	EQ(sched_loop_take(LOOP, SCHED_UPDATE, &node), 1);
	save_all(NULL);
	for (int loaded = 0; loaded <= 1; loaded++) {
		OK(sched_node_after(A, &REAL->update, 0));
		EQ(take_chain(100), 3);
		load_all();
	}
}

TEST(a_taken_node_of_the_real_clock_starts_no_chain_with_a_later_end)
{
	struct sched_node *node;

	OK(sched_loop_set_chain_limit(LOOP, 1));
	OK(sched_node_after(A, &REAL->update, 1));
	OK(sched_loop_advance(LOOP, 5));
	EQ(sched_loop_take(LOOP, SCHED_UPDATE, &node), 1);
	save_all(NULL);
	for (int loaded = 0; loaded <= 1; loaded++) {
		OK(sched_node_after(A, &REAL->update, 0));
		EQ(take_chain(100), 1);
		load_all();
	}
}

TEST(a_pass_that_has_run_over_its_budget_does_not_count_that_again)
{
	OK(sched_loop_set_budget(LOOP, 1));
	probe_calls(C, save_once);
	probe_arm_row(&REAL->update, 2, 1, 0);
	OK(sched_node_after(C, &GAME->update, 2));
	FRAME(2, "AC");
	EQ(world_loop_stats(SCHED_UPDATE).overruns, 1);
	load_all();
	FRAME(0, "B");
	EQ(world_loop_stats(SCHED_UPDATE).overruns, 1);
}
