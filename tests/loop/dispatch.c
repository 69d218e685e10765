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
	EQ(work.fetched, 0);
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

TEST(a_short_frame_forgets_the_phase_of_the_last_dispatch)
{
	FRAME(0, "");
	OK(sched_node_after(A, &GAME->update, 1));
	work.phase = SCHED_FIXED;
	RUNS(DO_FRAME(1), "A");
}

/* As the header does it, if the library was built to let an exception through. */
static long finish_inside(int begun)
{
	long ran = 0;

	EQ(begun, 1);
	while (work.next_pass(&work)) {
		if (work.run_nodes) {
			ran += (long)work.run_nodes(&work);
			continue;
		}
		for (struct sched_node *node; (node = work.next_node(&work)); ran++)
			if (sched_node_fn(node))
				sched_node_fn(node)(node);
	}
	return ran;
}

TEST(the_library_can_make_the_callbacks_of_a_dispatch_itself)
{
	OK(sched_node_set_fn(B, NULL, NULL));
	probe_arm_row(&GAME->update, 3, 1, 1);
	memset(&work, 0xa5, sizeof(work));
	GIVES(finish_inside(sched_dispatch_frame_(LOOP, 3, &work)), 3);
	LOGGED("AC");
	probe_arm_row(QUEUE, 3, 1, 1);
	memset(&work, 0xa5, sizeof(work));
	GIVES(finish_inside(sched_dispatch_tick_(QUEUE, 3, &work)), 3);
	LOGGED("AC");
}

TEST(the_header_can_ask_whether_a_cooldown_would_run_its_node)
{
	REFUSED(sched_node_cooldown_due_(A, QUEUE, 0), EINVAL);
	GIVES(sched_node_cooldown_due_(A, QUEUE, 10), 0);
	OK(sched_node_after(A, QUEUE, 1));
	GIVES(sched_node_cooldown_due_(A, QUEUE, 10), 0);
	OK(sched_node_after(A, QUEUE, 0));
	GIVES(sched_node_cooldown_due_(A, QUEUE, 10), 1);
	LOGGED("");
}

TEST(a_wait_from_a_start_has_the_errors_of_an_arming)
{
	static struct sched_clock copy;

	world_nest(ZONE, REAL, 1);
	copy = *ZONE;
	REFUSED(sched_node_wait_from_(A, NULL, 0, 1), EINVAL);
	REFUSED(sched_node_wait_from_(A, &copy.update, 0, 1), EFAULT);
}

TEST(the_short_way_opens_after_a_first_tick_and_after_a_frame_that_changed_the_step)
{
	RUNS(DO_TICK(1), "");
	GIVES(sched_dispatch_tick_(QUEUE, 2, &work), 0);
	RUNS(sched_queue_tick(OTHER, 1), "");
	GIVES(sched_dispatch_tick_(OTHER, 2, &work), 0);
	FRAME(0, "");
	OK(sched_node_after(A, &GAME->update, 1));
	memset(&work, 0xa5, sizeof(work));
	EQ(sched_dispatch_frame_(LOOP, 1, &work), 1);
	OK(sched_loop_set_step(LOOP, 2 * STEP));
	RUNS(finish(1), "A");
	GIVES(sched_dispatch_frame_(LOOP, 1, &work), 0);
}
