/* Taking due nodes from a loop: phases, steps and broken frames. */
#include "harness.h"

static struct sched_node *taken_in(enum sched_phase phase)
{
	struct sched_node *node = NODE(PROBES - 1);
	int result = sched_loop_take(LOOP, phase, &node);

	EQ(result, node != NULL);
	world_check("after a take");
	return node;
}

/* Takes the rest of the pass, and calls each node back. */
static long take_all(enum sched_phase phase)
{
	long count = 0;

	for (struct sched_node *node; (node = taken_in(phase)); count++)
		sched_node_fn(node)(node);
	return count;
}

#define TAKES(phase, node)	  EQ_PTR(taken_in(phase), node)
#define TAKES_ALL(phase, letters) RUNS(take_all(phase), letters)

TEST(a_fixed_pass_takes_one_step)
{
	OK(sched_node_every(A, &GAME->fixed, STEP, STEP));
	OK(sched_node_after(B, &GAME->fixed, STEP));
	OK(sched_node_after(C, &GAME->update, 1));
	OK(sched_node_after(D, &REAL->update, 2));
	OK(sched_loop_advance(LOOP, 2 * STEP + 5));
	TAKES_ALL(SCHED_FIXED, "AB");
	EQ(sched_clock_now(GAME), STEP);
	YES(sched_loop_step_due(LOOP));
	TAKES_ALL(SCHED_FIXED, "A");
	NO(sched_loop_step_due(LOOP));
	TAKES_ALL(SCHED_UPDATE, "DC");
	EQ(sched_clock_now(GAME), 2 * STEP + 5);
}

TEST(a_paused_game_has_no_fixed_pass_to_take)
{
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_clock_pause(GAME));
	TAKES(SCHED_FIXED, NULL);
	OK(sched_clock_resume(GAME));
	TAKES_ALL(SCHED_FIXED, "A");
}

/* With a budget of 2, only a new pass can give both B and C. */
static void leave_open(enum sched_phase phase)
{
	world_reset();
	OK(sched_loop_set_budget(LOOP, 2));
	probe_arm_row(phase == SCHED_FIXED ? &GAME->fixed : &GAME->update, 3, 0, 0);
	watch_world();
	TAKES(phase, A);
	TRACED("(A");
}

#define EACH_PHASE(phase) for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++)

TEST(a_take_of_the_other_phase_ends_an_open_pass)
{
	EACH_PHASE(phase)
	{
		leave_open(phase);
		TAKES(phase == SCHED_FIXED ? SCHED_UPDATE : SCHED_FIXED, NULL);
		TRACED(")");
		TAKES_ALL(phase, "BC");
	}
}

TEST(an_advance_a_frame_a_run_and_a_single_step_each_end_an_open_pass)
{
	EACH_PHASE(phase)
	{
		leave_open(phase);
		OK(sched_loop_advance(LOOP, 0));
		TRACED(")");
		TAKES_ALL(phase, "BC");
		leave_open(phase);
		FRAME(STEP, "BC");
		leave_open(phase);
		RUNS(sched_loop_run(LOOP, phase), "BC");
		leave_open(phase);
		RUNS(sched_loop_single_step(LOOP), "BC");
		TRACED(")(B)(C)");
	}
}

TEST(a_loop_may_be_finished_with_a_pass_open_and_used_again)
{
	EACH_PHASE(phase)
	{
		leave_open(phase);
		sched_loop_fini(LOOP);
		TRACED("-B-C)");
		OK(sched_loop_set_source(LOOP, NULL));
		probe_arm_row(phase == SCHED_FIXED ? &GAME->fixed : &GAME->update, 2, 0, 0);
		TAKES_ALL(phase, "AB");
	}
}

TEST(an_error_leaves_the_node_and_the_open_pass)
{
	static struct sched_loop blank;
	struct sched_node *node = F;

	leave_open(SCHED_UPDATE);
	REFUSED(sched_loop_take(NULL, SCHED_FIXED, &node), EINVAL);
	REFUSED(sched_loop_take(&blank, SCHED_FIXED, &node), EINVAL);
	REFUSED(sched_loop_take(LOOP, SCHED_FIXED, NULL), EINVAL);
	REFUSED(sched_loop_take(LOOP, (enum sched_phase)2, &node), EINVAL);
	REFUSED(sched_loop_advance(LOOP, -1), ERANGE);
	REFUSED(sched_loop_frame(LOOP, BAD), EINVAL);
	REFUSED(sched_loop_run(LOOP, (enum sched_phase)2), EINVAL);
	REFUSED(sched_loop_follow(LOOP, ENGINE), EBUSY);
	EQ_PTR(node, F);
	TAKES_ALL(SCHED_UPDATE, "B");
}

static void take_from_both_loops(struct sched_node *node)
{
	REFUSED(sched_loop_take(LOOP, SCHED_UPDATE, &node), EBUSY);
	GIVES(sched_loop_take(SPARE, SCHED_UPDATE, &node), 1);
	EQ_PTR(node, B);
}

TEST(a_callback_may_take_from_another_loop_but_not_from_its_other_phase)
{
	OK(sched_node_after(A, &GAME->fixed, 0));
	OK(sched_node_after(B, &SPARE->game.update, 0));
	probe_calls(A, take_from_both_loops);
	FRAME(STEP, "A");
}

TEST(disabling_the_loop_ends_the_pass_at_the_next_take)
{
	leave_open(SCHED_UPDATE);
	sched_loop_set_enabled(LOOP, false);
	TAKES(SCHED_UPDATE, NULL);
	sched_loop_set_enabled(LOOP, true);
	TAKES_ALL(SCHED_UPDATE, "BC");
}

TEST(a_clock_may_be_finished_between_takes)
{
	probe_arm_row(&world_tower(2, 1)->update, 2, 0, 0);
	OK(sched_node_after(C, &GAME->update, 0));
	TAKES(SCHED_UPDATE, A);
	sched_clock_fini(ZONE);
	memset(ZONE, 0xa5, 2 * sizeof(*ZONE));
	TAKES_ALL(SCHED_UPDATE, "C");
}

/* A and B in each step, C in each Update, and a frame of two steps that breaks at its first run. */
static void break_a_frame(void)
{
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_each_tick(B, &GAME->fixed));
	OK(sched_node_each_tick(C, &GAME->update));
	probe_calls(A, escape_once);
	ESCAPES(sched_loop_frame(LOOP, 2 * STEP), "A");
	OK(sched_loop_recover(LOOP));
}

TEST(a_take_of_either_phase_first_gives_the_rest_of_a_broken_frame)
{
	break_a_frame();
	TAKES(SCHED_UPDATE, B);
	EQ(sched_clock_now(GAME), STEP);
	TAKES_ALL(SCHED_UPDATE, "ABCC");
	world_reset();
	break_a_frame();
	TAKES_ALL(SCHED_FIXED, "BABCAB");
}

TEST(ending_one_pass_of_a_broken_frame_keeps_its_other_passes)
{
	break_a_frame();
	TAKES(SCHED_UPDATE, B);
	TAKES(SCHED_UPDATE, A);
	FRAME(0, "CC");
}

TEST(a_broken_frame_takes_no_more_steps_once_an_engine_keeps_the_time)
{
	break_a_frame();
	OK(sched_loop_follow(LOOP, ENGINE));
	TAKES_ALL(SCHED_UPDATE, "BCC");
}

TEST(a_recovered_open_pass_is_finished_by_a_take_of_the_other_phase)
{
	leave_open(SCHED_FIXED);
	OK(sched_node_after(D, &GAME->update, 0));
	OK(sched_loop_recover(LOOP));
	EQ(sched_loop_timeout(LOOP), 0);
	TAKES_ALL(SCHED_UPDATE, "BD");
}

TEST(many_clocks_are_taken_in_order)
{
	enum { CLOCKS = 5000, STRIDE = 7919 };
	static struct sched_clock clocks[CLOCKS];
	static struct sched_node nodes[CLOCKS];
	struct sched_node *node;

	for (long i = 0; i < CLOCKS; i++) {
		EQ(sched_clock_init(&clocks[i], GAME), 0);
		sched_node_init(&nodes[i], NULL);
		EQ(sched_node_after(&nodes[i], &clocks[i].update, i * STRIDE % CLOCKS), 0);
	}
	OK(sched_loop_advance(LOOP, CLOCKS));
	for (long i = 0; i < CLOCKS; i++) {
		EQ(sched_loop_take(LOOP, SCHED_UPDATE, &node), 1);
		EQ((node - nodes) * STRIDE % CLOCKS, i);
		sched_clock_fini(&clocks[node - nodes]);
	}
	TAKES(SCHED_UPDATE, NULL);
}

static void recover_and_take(struct sched_node *node)
{
	OK(sched_loop_recover(LOOP));
	GIVES(sched_loop_take(LOOP, SCHED_FIXED, &node), 1);
}

TEST(a_take_that_a_callback_leaves_open_ends_before_the_next_pass)
{
	OK(sched_node_after(A, &GAME->fixed, 1));
	OK(sched_node_after(B, &GAME->fixed, 2));
	OK(sched_node_after(C, &GAME->update, 1));
	probe_calls(A, recover_and_take);
	FRAME(STEP, "AC");
	NO(sched_node_pending(B));
	OK(sched_loop_set_source(LOOP, ENGINE));
}

TEST(a_take_does_not_owe_the_steps_that_idle_frames_have_passed)
{
	struct sched_node *node;

	GIVES(sched_loop_take(LOOP, SCHED_FIXED, &node), 0);
	REFUSED(sched_loop_take(LOOP, (enum sched_phase)2, &node), EINVAL);
	for (int i = 0; i < 3; i++)
		EQ(sched_loop_frame(LOOP, STEP), 0);
	EQ(sched_node_each_tick(A, &GAME->fixed), 0);
	EQ(sched_clock_pause(GAME), 0);
	GIVES(sched_loop_take(LOOP, SCHED_FIXED, &node), 0);
}

static void take_from_inside(struct sched_node *node)
{
	OK(sched_loop_recover(LOOP));
	GIVES(sched_loop_take(LOOP, SCHED_UPDATE, &node), 1);
}

TEST(the_next_take_after_such_a_frame_begins_a_pass_of_its_own)
{
	probe_calls(A, take_from_inside);
	for (int is_short = 0; is_short < 2; is_short++) {
		if (is_short)
			FRAME(0, "");
		probe_arm_row(&GAME->update, 2, 1, 0);
		FRAME(1, "A");
		OK(sched_node_each_tick(C, &GAME->update));
		TAKES(SCHED_UPDATE, C);
		TAKES(SCHED_UPDATE, NULL);
		YES(sched_node_cancel(C));
	}
}

static void take_a_step_from_inside(struct sched_node *node)
{
	(void)node;
	OK(sched_loop_recover(LOOP));
	TAKES(SCHED_FIXED, B);
}

TEST(a_frame_ends_a_take_that_its_callback_has_left_open_in_the_other_phase)
{
	OK(sched_node_after(A, &GAME->update, 1));
	OK(sched_node_each_tick(B, &GAME->fixed));
	probe_calls(A, take_a_step_from_inside);
	FRAME(1, "A");
	TAKES(SCHED_FIXED, B);
	TAKES(SCHED_FIXED, NULL);
}

/* Speed alone depends on this count, so the test reads it. */
TEST(clocks_are_fetched_ahead_once_for_many_takes_and_only_in_a_crowd)
{
	static struct sched_node crowd[600];
	struct sched_node *node;

	for (int is_crowded = 0; is_crowded < 2; is_crowded++) {
		world_reset();
		for (int i = 0; i < 3; i++) {
			world_nest(CLOCK(i), GAME, 1);
			OK(sched_node_after(NODE(i), &CLOCK(i)->update, 1));
		}
		for (size_t i = 0; i < is_crowded * COUNT_OF(crowd); i++) {
			sched_node_init(&crowd[i], NULL);
			EQ(sched_node_after(&crowd[i], &GAME->update, SECOND), 0);
		}
		OK(sched_loop_advance(LOOP, 1));
		for (int left = 2; left >= 0; left--) {
			GIVES(sched_loop_take(LOOP, SCHED_UPDATE, &node), 1);
			EQ(LOOP->fetched, is_crowded ? left : 0);
		}
	}
}
