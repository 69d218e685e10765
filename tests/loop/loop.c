/* A loop's life, its limit, and disabling it. */
#include "harness.h"

#include <string.h>

static void expect_fresh_loop(void)
{
	YES(sched_loop_enabled(LOOP));
	EQ(sched_loop_step_size(LOOP), STEP);
	NO(sched_loop_count(LOOP) || sched_loop_lost(LOOP) || sched_loop_step_due(LOOP));
	NO(sched_clock_now(GAME) || sched_clock_now(REAL));
	EQ_REAL(sched_clock_scale(GAME) * sched_clock_scale(REAL), 1);
	world_nest(ZONE, GAME, 2);

	OK(sched_node_after(A, &GAME->update, 1));
	OK(sched_node_after(B, &REAL->update, 2));
	OK(sched_node_after(C, &ZONE->fixed, 3));
	OK(sched_node_after(D, &REAL->fixed, 4));
	FRAME(SECOND, "DCBA");
	EQ(sched_clock_now(GAME), 250 * MS);
}

TEST(loop_init_needs_no_clean_memory)
{
	memset(LOOP, 0xff, sizeof(*LOOP));
	sched_loop_init(LOOP);
	expect_fresh_loop();
}

TEST(the_static_initialiser_gives_the_same_loop)
{
	*LOOP = (struct sched_loop)SCHED_LOOP_INIT(test_world.loop);
	expect_fresh_loop();
}

TEST(a_loop_can_be_a_static_object)
{
	static struct sched_loop loop = SCHED_LOOP_INIT(loop);

	OK(sched_node_after(A, &loop.game.fixed, STEP));
	RUNS(sched_loop_frame(&loop, STEP), "A");
	OK(sched_loop_check(&loop, NULL));
}

TEST(a_null_loop_is_not_the_default)
{
	sched_loop_set_default(LOOP);
	OK(sched_node_after(A, &GAME->update, 0));
	sched_loop_init(NULL);
	sched_loop_fini(NULL);
	sched_loop_set_enabled(NULL, false);
	NO(sched_loop_enabled(NULL) || sched_loop_count(NULL) || sched_loop_step_due(NULL));
	EQ_REAL(sched_loop_alpha(NULL), 0);
	EQ(sched_loop_step_size(NULL), BAD);
	EQ(sched_loop_lost(NULL), BAD);
	EQ(sched_loop_timeout(NULL), BAD);
	FRAME(0, "A");
	sched_loop_set_default(NULL);
}

TEST(a_null_loop_is_refused)
{
	REFUSED(sched_loop_frame(NULL, 1), EINVAL);
	REFUSED(sched_loop_advance(NULL, 1), EINVAL);
	REFUSED(sched_loop_run(NULL, SCHED_UPDATE), EINVAL);
	REFUSED(sched_loop_single_step(NULL), EINVAL);
	REFUSED(sched_loop_set_step(NULL, STEP), EINVAL);
	REFUSED(sched_loop_set_frame_cap(NULL, STEP), EINVAL);
	REFUSED(sched_loop_set_limit(NULL, 1), EINVAL);
}

static void arm_everywhere(void)
{
	world_nest(ZONE, GAME, 1);
	world_nest(HERO, REAL, 1);
	OK(sched_node_after(A, &REAL->fixed, 1));
	OK(sched_node_each_tick(B, &GAME->fixed));
	OK(sched_owner_after(OWNER, C, &HERO->update, 1));
	OK(sched_node_every(D, &ZONE->update, 1, SECOND));
	EQ(sched_loop_count(LOOP), 4);
}

TEST(fini_leaves_an_empty_loop_with_its_time_and_settings)
{
	OK(sched_loop_set_step(LOOP, MS));
	FRAME(5 * MS, "");
	arm_everywhere();
	OK(sched_node_pause(D));
	sched_loop_fini(LOOP);
	LOGGED("");
	for (int i = 0; i < 4; i++)
		NO(sched_node_pending(NODE(i)));
	NO(sched_clock_parent(ZONE) || sched_clock_parent(HERO) || sched_owner_count(OWNER));
	sched_loop_fini(LOOP);
	EQ(sched_clock_now(GAME), 5 * MS);
	OK(sched_node_after(A, &GAME->fixed, 1));
	FRAME(MS, "A");
}

static void end_the_loop(struct sched_node *node)
{
	(void)node;
	sched_loop_fini(LOOP);
	REFUSED(sched_loop_frame(LOOP, 0), EBUSY);
}

TEST(a_callback_may_end_its_loop)
{
	arm_everywhere();
	probe_calls(A, end_the_loop);
	FRAME(3 * STEP, "A");
	EQ(sched_loop_count(LOOP), 0);
}

TEST(the_limit_counts_each_phase_apart_over_all_clocks)
{
	OK(sched_loop_set_limit(LOOP, 2));
	arm_everywhere();
	OK(sched_node_pause(D));
	REFUSED(sched_node_after(E, &GAME->update, 1), ENOSPC);
	REFUSED(sched_node_after(E, &ZONE->fixed, 1), ENOSPC);
	GIVES(sched_node_cancel(A), true);
	REFUSED(sched_node_after(E, &GAME->update, 1), ENOSPC);
	OK(sched_node_after(E, &ZONE->fixed, 1));
	OK(sched_loop_set_limit(LOOP, 0));
	OK(sched_node_after(A, &ZONE->fixed, 1));
}

TEST(the_limit_lets_a_node_move_within_its_loop_and_phase_only)
{
	arm_everywhere();
	OK(sched_loop_set_limit(LOOP, 1));
	OK(sched_node_after(A, &REAL->fixed, 5));
	OK(sched_node_each_tick(A, &ZONE->fixed));
	OK(sched_node_set_remaining(D, 5));
	REFUSED(sched_node_after(A, &GAME->update, 1), ENOSPC);
	OK(sched_node_after(E, &SPARE->game.update, 1));
	REFUSED(sched_node_after(E, &GAME->update, 1), ENOSPC);
	FRAME(STEP, "BACD");
}

TEST(a_node_that_is_running_has_given_back_its_room)
{
	OK(sched_loop_set_limit(LOOP, 1));
	probe_arms(A, B, &GAME->update, 0);
	OK(sched_node_after(A, &GAME->update, 1));
	FRAME(1, "AB");
}

TEST(a_disabled_loop_keeps_time_and_then_runs_what_fell_due)
{
	arm_everywhere();
	sched_loop_set_enabled(LOOP, false);
	NO(sched_loop_enabled(LOOP));
	FRAME(3 * STEP, "");
	EQ(sched_clock_now(ZONE), 3 * STEP);
	EQ(sched_clock_now(HERO), 3 * STEP);
	sched_loop_set_enabled(LOOP, true);
	FRAME(0, "CD");
	FRAME(STEP, "AB");
}

TEST(a_disabled_loop_counts_passes_and_steps)
{
	OK(sched_node_after_ticks(A, &GAME->fixed, 5));
	OK(sched_node_after_ticks(B, &REAL->update, 5));
	OK(sched_node_each_tick(C, &GAME->update));
	sched_loop_set_enabled(LOOP, false);
	FRAME(3 * STEP, "");
	RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "");
	EQ(sched_node_ticks_left(A), 2);
	EQ(sched_node_ticks_left(B), 3);
	sched_loop_set_enabled(LOOP, true);
	FRAME(2 * STEP, "AC");
}

static void disable(struct sched_node *node)
{
	(void)node;
	sched_loop_set_enabled(LOOP, false);
}

TEST(disabling_in_a_callback_ends_the_pass_at_once)
{
	probe_arm_row(&GAME->fixed, 2, 1, 0);
	OK(sched_node_after(C, &GAME->update, 1));
	probe_calls(A, disable);
	FRAME(2 * STEP, "A");
	GIVES(sched_node_cancel(C), true);
	sched_loop_set_enabled(LOOP, true);
	FRAME(STEP, "B");
}

TEST(two_loops_share_nothing)
{
	OK(sched_node_after(A, &SPARE->game.update, 1));
	sched_loop_set_enabled(LOOP, false);
	FRAME(STEP, "");
	sched_loop_fini(LOOP);
	RUNS(sched_loop_frame(SPARE, 0), "");
	RUNS(sched_loop_frame(SPARE, 1), "A");
}

static void refuses_all_work(struct sched_loop *loop)
{
	char record[SCHED_RECORD_MAX];
	struct sched_stats stats;
	size_t count = sched_queue_count(&loop->game.update);

	EQ(sched_loop_frame(loop, STEP), -EINVAL);
	EQ(sched_loop_advance(loop, STEP), -EINVAL);
	EQ(sched_loop_run(loop, SCHED_FIXED), -EINVAL);
	EQ(sched_loop_single_step(loop), -EINVAL);
	NO(sched_loop_step_due(loop));
	EQ(sched_loop_timeout(loop), BAD);
	EQ(sched_loop_set_source(loop, ENGINE), -EINVAL);
	EQ(sched_loop_set_step(loop, STEP), -EINVAL);
	EQ(sched_loop_save(loop, record, sizeof(record)), -EINVAL);
	EQ(sched_loop_stats(loop, SCHED_UPDATE, &stats), -EINVAL);
	EQ(sched_loop_print(loop, SCHED_DUMP_TABLE, stdout), -EINVAL);
	EQ(sched_world_digest(&(struct sched_world){ .loop = loop }, &(uint64_t){ 0 }), -EINVAL);
	EQ(sched_loop_count(loop), 0);
	EQ(sched_loop_cancel_range(loop, A, sizeof(*A)), 0);
	EQ(sched_schedule(loop, B, 0), -EINVAL);
	EQ(sched_schedule(loop, B, 1), -EINVAL);
	sched_loop_fini(loop);
	EQ(sched_queue_count(&loop->game.update), count);
	EQ(sched_clock_now(&loop->real), 0);
}

TEST(a_zero_filled_loop_and_a_byte_copy_are_refused)
{
	static struct sched_loop zero, copy;

	refuses_all_work(&zero);
	OK(sched_schedule(LOOP, A, 0.1));
	copy = *LOOP;
	refuses_all_work(&copy);
	FRAME(100 * MS, "A");
}

TEST(a_pending_node_tells_its_clock)
{
	world_nest(HERO, GAME, 1);
	YES(!sched_node_clock(NULL) && !sched_node_clock(A));
	OK(sched_node_after(A, &HERO->fixed, SECOND));
	YES(sched_node_clock(A) == HERO);
	OK(sched_node_after(A, &REAL->update, SECOND));
	YES(sched_node_clock(A) == REAL);
	YES(sched_node_cancel(A) && !sched_node_clock(A));
	OK(sched_node_after(A, QUEUE, SECOND));
	NO(sched_node_clock(A));
}
