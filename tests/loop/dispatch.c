/* The private calls by which the C++ header runs a frame, a tick or one node. */
#include "harness.h"

static struct sched_dispatch_ work;

static long finish(int begun)
{
	long ran = 0;

	if (begun <= 0)
		return begun;
	while (work.next_pass(&work))
		for (struct sched_node *node; (node = work.next_node(&work)); ran++)
			sched_node_fn(node)(node);
	return ran;
}

#define DO_FRAME(elapsed) finish(sched_dispatch_frame_(LOOP, elapsed, &work))
#define DO_RUN(phase)	  finish(sched_dispatch_run_(LOOP, phase, &work))
#define DO_STEP()	  finish(sched_dispatch_single_step_(LOOP, &work))
#define DO_TICK(now)	  finish(sched_dispatch_tick_(QUEUE, now, &work))

TEST(with_nothing_due_there_is_no_pass_to_ask_for)
{
	OK(sched_node_after(A, &GAME->fixed, SECOND));
	OK(sched_node_after(B, QUEUE, 10));
	RUNS(DO_FRAME(0), ""); /* a loop's first frame takes the long way */
	GIVES(sched_dispatch_frame_(LOOP, STEP, &work), 0);
	GIVES(sched_dispatch_tick_(QUEUE, 9, &work), 0);
	EQ(sched_clock_now(GAME), STEP);
	EQ(sched_queue_now(QUEUE), 9);
	RUNS(DO_TICK(10), "B");
}

TEST(each_call_has_its_own_passes)
{
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_each_tick(B, &GAME->update));
	RUNS(DO_FRAME(2 * STEP), "AAB");
	RUNS(DO_FRAME(1), "B");
	RUNS(DO_STEP(), "AB");
	RUNS(DO_RUN(SCHED_FIXED), "A");
	RUNS(DO_RUN(SCHED_UPDATE), "B");
	EQ(sched_clock_now(GAME), 3 * STEP + 1);
}

TEST(a_paused_game_clock_stands_again_after_a_single_step)
{
	OK(sched_node_poll_(A, &GAME->update));
	OK(sched_clock_pause(GAME));
	RUNS(DO_STEP(), "A");
	RUNS(DO_FRAME(STEP), "");
}

TEST(a_dispatch_needs_no_initialising)
{
	world_nest(ZONE, GAME, 1);
	OK(sched_node_after(A, &ZONE->update, 1));
	OK(sched_node_after(B, QUEUE, 1));
	memset(&work, 0xa5, sizeof(work));
	RUNS(DO_FRAME(1), "A");
	memset(&work, 0xa5, sizeof(work));
	RUNS(DO_TICK(1), "B");
}

TEST(a_dispatch_ends_an_open_take)
{
	struct sched_node *node;

	probe_arm_row(QUEUE, 2, 1, 0);
	GIVES(sched_queue_take(QUEUE, 1, &node), 1);
	RUNS(DO_TICK(1), "B");
	OK(sched_node_after(C, QUEUE, 1));
	TICK(2, "C");
}

TEST(a_dispatch_has_the_errors_of_the_public_call)
{
	TICK(5, "");
	REFUSED(DO_TICK(4), ERANGE);
	REFUSED(DO_FRAME(-1), ERANGE);
	REFUSED(DO_FRAME(BAD), EINVAL);
	REFUSED(DO_RUN((enum sched_phase)2), EINVAL);
	OK(sched_loop_set_source(LOOP, ENGINE));
	REFUSED(DO_FRAME(0), EINVAL);
	REFUSED(DO_STEP(), EINVAL);
	RUNS(DO_RUN(SCHED_UPDATE), "");
}

static void try_to_enter(struct sched_node *node)
{
	unsigned char record[SCHED_RECORD_MAX];
	long size = sched_loop_save(LOOP, record, sizeof(record));

	REFUSED(sched_loop_frame(LOOP, 0), EBUSY);
	REFUSED(sched_loop_take(LOOP, SCHED_UPDATE, &node), EBUSY);
	REFUSED(sched_loop_load(LOOP, record, (size_t)size), EBUSY);
	REFUSED(DO_FRAME(0), EBUSY);
}

TEST(nothing_ends_a_dispatch_from_inside)
{
	probe_arm_row(&GAME->update, 2, 0, 0);
	probe_calls(A, try_to_enter);
	RUNS(DO_FRAME(0), "AB");
}

TEST(a_broken_frame_is_finished_first)
{
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_each_tick(B, &GAME->fixed));
	OK(sched_node_each_tick(C, &GAME->update));
	probe_calls(A, escape_once);
	ESCAPES(DO_FRAME(2 * STEP), "A");
	OK(sched_loop_recover(LOOP));
	RUNS(DO_FRAME(STEP), "BABCABC");
}

TEST(a_broken_tick_is_finished_first)
{
	probe_arm_row(QUEUE, 4, 1, 1);
	probe_calls(A, escape_once);
	probe_calls(C, escape_once);
	ESCAPES(DO_TICK(2), "A");
	OK(sched_queue_recover(QUEUE));
	ESCAPES(DO_TICK(4), "BC");
	EQ(probe_of(B)->now, 2);
	OK(sched_queue_recover(QUEUE));
	RUNS(DO_TICK(9), "D");
	EQ(sched_queue_now(QUEUE), 9);
}

TEST(a_run_is_traced_until_it_is_done)
{
	struct sched_runner_ *runner = NULL;

	memset(&work, 0, sizeof(work));
	probe_arm_row(QUEUE, 3, 1, 1);
	watch_world();
	GIVES(sched_dispatch_node_(C, &runner), 1);
	NO(sched_node_pending(C));
	RUNS(DO_TICK(1), "A");
	TRACED("(C(A)");
	sched_dispatch_done_(runner);
	TRACED(")");
	REFUSED(sched_dispatch_node_(C, &runner), ENOENT);
}

/* These two run more often than runs may nest, so each must have been closed. */
TEST(a_run_that_is_done_no_longer_counts_as_nested)
{
	struct sched_runner_ *runner = NULL;

	for (int i = 0; i < 200; i++) {
		OK(sched_node_after(A, QUEUE, 1));
		EQ(sched_dispatch_node_(A, &runner), 1);
		sched_dispatch_done_(runner);
	}
}

TEST(a_node_whose_owner_is_dead_is_not_handed_over)
{
	struct sched_runner_ *runner = NULL;

	OWNER->alive = never_alive;
	for (int i = 0; i < 200; i++) {
		OK(sched_owner_after(OWNER, A, QUEUE, 1));
		GIVES(sched_dispatch_node_(A, &runner), 0);
	}
}
