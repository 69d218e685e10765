/* The short forms, and the default loop. */
#include "harness.h"

#include <math.h>

TEST(positive_seconds_queue_on_game_time)
{
	OK(sched_schedule(LOOP, A, 0.125));
	OK(sched_schedule_fixed(LOOP, B, 0.125));
	OK(sched_schedule(LOOP, C, 1e-300));
	OK(sched_schedule(LOOP, D, INFINITY));
	YES(sched_node_queue(A) == &GAME->update && sched_node_queue(B) == &GAME->fixed);
	FRAME(0, "");
	FRAME(125 * MS - 1, "C");
	FRAME(1, "A");
	FRAME(STEP, "B");
	EQ(sched_node_end(D), NEVER);
}

TEST(minus_one_repeats_in_every_pass)
{
	OK(sched_schedule(LOOP, A, -1));
	OK(sched_schedule_fixed(LOOP, B, -1));
	FRAME(2 * STEP, "BBA");
	FRAME(0, "A");
}

TEST(other_negatives_and_nan_are_refused)
{
	static const double bad[] = {
		-0x1.0000000000001p0, -0x1.fffffffffffffp-1, -1e-300, -2, -INFINITY, NAN
	};

	OK(sched_schedule(LOOP, A, 1));
	for (int i = 0; i < 6; i++) {
		REFUSED(sched_schedule(LOOP, A, bad[i]), EINVAL);
		REFUSED(sched_schedule_fixed(LOOP, A, bad[i]), EINVAL);
	}
	for (int seconds = -1; seconds <= 1; seconds++)
		REFUSED(sched_schedule(LOOP, NULL, seconds), EINVAL);
}

TEST(zero_cancels_the_node_and_runs_it_inside_the_call)
{
	FRAME(50, "");
	OK(sched_node_every(A, QUEUE, 10, 10));
	RUNS(sched_schedule_fixed(LOOP, A, 0), "A");
	NO(sched_node_pending(A) || sched_node_late(A) || sched_queue_count(QUEUE));
	YES(sched_node_queue(A) == &GAME->fixed);
	EQ(sched_node_end(A), 50);
	RUNS(sched_schedule(LOOP, A, -0.0), "A");
	EQ(world_loop_stats(SCHED_FIXED).runs, 1);
	EQ(world_loop_stats(SCHED_UPDATE).runs, 1);
}

TEST(zero_allows_no_callback_or_one_that_frees_the_node)
{
	sched_node_init(A, NULL);
	GIVES(sched_schedule(LOOP, A, 0), 1);
	GIVES(sched_schedule(LOOP, heap_node(heap_node_free), 0), 1);
}

static void recurse(struct sched_node *node)
{
	if (probe_of(node)->runs < 100) {
		GIVES(sched_schedule(LOOP, node, 0), 1);
		return;
	}
	REFUSED(sched_schedule(LOOP, B, 0), ELOOP);
	REFUSED(sched_schedule_fixed(LOOP, B, 0), ELOOP);
	OK(sched_schedule(LOOP, C, 1));
}

TEST(zero_nests_100_deep_and_no_deeper)
{
	probe_calls(A, recurse);
	OK(sched_schedule(LOOP, B, 1));
	for (int i = 0; i < 2; i++) {
		probe_of(A)->runs = 0;
		GIVES(sched_schedule(LOOP, A, 0), 1);
		EQ(probe_of(A)->runs, 100);
	}
}

TEST(zero_escapes_the_limit_but_not_a_disabled_loop)
{
	OK(sched_loop_set_limit(LOOP, 1));
	OK(sched_schedule(LOOP, A, 1));
	REFUSED(sched_schedule(LOOP, B, 1), ENOSPC);
	REFUSED(sched_schedule(LOOP, B, -1), ENOSPC);
	RUNS(sched_schedule(LOOP, B, 0), "B");
	*B = *A;
	sched_loop_set_enabled(LOOP, false);
	for (int seconds = -1; seconds <= 1; seconds++) {
		REFUSED(sched_schedule(LOOP, A, seconds), EPERM);
		REFUSED(sched_schedule(LOOP, B, seconds), EFAULT);
	}
}

static bool is_the_rival(struct sched_owner *owner)
{
	return owner == RIVAL;
}

TEST(zero_asks_whether_the_owner_is_alive)
{
	sched_owner_init(OWNER, is_the_rival);
	sched_owner_init(RIVAL, is_the_rival);
	OK(sched_owner_after(OWNER, A, QUEUE, 10));
	RUNS(sched_schedule(LOOP, A, 0), "");
	NO(sched_node_pending(A));
	EQ(world_loop_stats(SCHED_UPDATE).skips, 1);
	OK(sched_node_set_owner(A, RIVAL));
	RUNS(sched_schedule(LOOP, A, 0), "A");
}

TEST(zero_waits_for_a_paused_owner)
{
	OK(sched_owner_after(OWNER, A, QUEUE, 10));
	OK(sched_owner_pause(OWNER));
	RUNS(sched_schedule(LOOP, A, 0), "");
	YES(sched_node_paused(A));
	FRAME(STEP, "");
	OK(sched_owner_resume(OWNER));
	FRAME(0, "A");
}

TEST(the_built_in_default_starts_afresh_after_its_fini)
{
	struct sched_loop *built_in = sched_loop_default();

	sched_loop_fini(built_in);
	OK(sched_schedule(NULL, A, 0.1));
	OK(sched_schedule_fixed(NULL, B, 0.1));
	OK(sched_schedule(NULL, C, 1));
	YES(sched_loop_default() == built_in);
	RUNS(sched_loop_frame(built_in, 100 * MS), "BA");
	sched_loop_set_enabled(built_in, false);
	sched_loop_fini(built_in);
	NO(sched_node_pending(C));
	EQ(sched_clock_now(&sched_loop_default()->game), 0);
	YES(sched_loop_enabled(sched_loop_default()));
}

TEST(nodes_stay_on_the_loop_that_was_the_default)
{
	struct sched_loop *built_in = sched_loop_default();

	OK(sched_schedule(NULL, A, -1));
	sched_loop_set_default(LOOP);
	OK(sched_schedule(NULL, B, -1));
	FRAME(0, "B");
	sched_loop_set_default(NULL);
	RUNS(sched_loop_frame(sched_loop_default(), 0), "A");
	sched_loop_fini(built_in);
}

TEST(fini_resets_the_default_only_if_the_loop_was_it)
{
	struct sched_loop *built_in = sched_loop_default();

	sched_loop_set_default(LOOP);
	sched_loop_fini(SPARE);
	sched_loop_fini(built_in);
	YES(sched_loop_default() == LOOP);
	OK(sched_schedule(NULL, A, 1));
	sched_loop_fini(LOOP);
	YES(sched_loop_default() == built_in);
	NO(sched_node_pending(A) || sched_loop_count(built_in));
}

static void end_the_default(struct sched_node *node)
{
	sched_loop_fini(sched_loop_default());
	NO(sched_node_pending(node));
	EQ(sched_loop_count(sched_loop_default()), 0);
}

TEST(a_callback_may_end_the_built_in_default)
{
	probe_calls(A, end_the_default);
	OK(sched_schedule_fixed(NULL, A, -1));
	OK(sched_schedule(NULL, B, -1));
	RUNS(sched_loop_frame(sched_loop_default(), 2 * STEP), "A");
	OK(sched_schedule(NULL, B, 1));
	RUNS(sched_schedule(NULL, A, 0), "A");
	RUNS(sched_schedule(NULL, B, 0), "B");
	sched_loop_fini(sched_loop_default());
}

static void quit_from_a_pause(struct sched_node *node)
{
	struct sched_loop *built_in = sched_loop_default();

	OK(sched_clock_pause(&built_in->game));
	sched_loop_fini(built_in);
	NO(sched_node_pending(node));
}

TEST(the_built_in_default_starts_afresh_after_a_fini_in_a_callback)
{
	probe_calls(A, quit_from_a_pause);
	OK(sched_schedule(NULL, A, -1));
	RUNS(sched_loop_frame(sched_loop_default(), 100), "A");
	NO(sched_clock_paused(&sched_loop_default()->game));
	EQ(sched_clock_now(&sched_loop_default()->game), 0);
}

static void run_b_now(struct sched_node *node)
{
	GIVES(sched_schedule(LOOP, B, 0), 1);
	probe_visit(node, NULL);
}

TEST(zero_in_a_callback_takes_a_due_node_out_of_turn)
{
	probe_calls(A, run_b_now);
	probe_arm_row(&GAME->update, 3, 1, 0);
	GIVES(sched_loop_frame(LOOP, 1), 2);
	LOGGED("ABAC");
}

TEST(the_built_in_default_keeps_what_a_kept_pointer_gave_it_after_its_fini)
{
	struct sched_loop *kept = sched_loop_default();

	sched_loop_fini(kept);
	OK(sched_schedule(kept, A, 0.1));
	RUNS(sched_loop_frame(sched_loop_default(), 100 * MS), "A");
	for (int root = 0; root < 2; root++) {
		struct sched_clock *parent = root ? &kept->real : &kept->game;

		sched_loop_fini(kept);
		OK(sched_clock_init(HERO, parent));
		EQ(sched_clock_now(&sched_loop_default()->game), 100 * MS);
		YES(sched_clock_parent(HERO) == parent);
	}
	sched_loop_fini(kept);
}

TEST(the_built_in_default_keeps_its_settings_while_it_is_empty)
{
	sched_loop_fini(sched_loop_default());
	OK(sched_loop_set_step(sched_loop_default(), MS));
	EQ(sched_loop_step_size(sched_loop_default()), MS);
	sched_loop_fini(sched_loop_default());
}

TEST(a_default_loop_that_went_back_to_work_after_its_fini_keeps_its_settings)
{
	struct sched_loop *loop;

	sched_loop_set_default(NULL);
	loop = sched_loop_default();
	sched_loop_fini(loop);
	OK(sched_node_after(A, &loop->game.update, 1));
	OK(sched_loop_set_limit(sched_loop_default(), 7));
	YES(sched_node_cancel(A));
	EQ(sched_loop_limit(sched_loop_default()), 7);
	sched_loop_fini(loop);
}
