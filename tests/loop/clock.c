/* The tree of clocks: building it, changing it and taking it down. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

TEST(a_new_clock_starts_at_zero_at_the_pace_of_its_parent)
{
	FRAME(1000, "");
	memset(ZONE, 0xff, sizeof(*ZONE));
	OK(sched_clock_init(ZONE, GAME));
	YES(sched_clock_parent(ZONE) == GAME);
	NO(sched_clock_parent(GAME) || sched_clock_parent(REAL) || sched_clock_paused(ZONE));
	EQ_REAL(sched_clock_scale(ZONE), 1);
	OK(sched_node_at(A, &ZONE->update, 10));
	OK(sched_node_at(B, &ZONE->fixed, 10));
	EQ(sched_node_phase(B), SCHED_FIXED);
	FRAME(9, "");
	FRAME(1, "A");
	EQ(sched_clock_now(ZONE), 10);
}

TEST(a_null_clock_is_refused_or_ignored)
{
	sched_clock_fini(NULL);
	NO(sched_clock_parent(NULL) || sched_clock_paused(NULL));
	EQ(sched_clock_now(NULL), BAD);
	EQ_REAL(sched_clock_scale(NULL) + sched_clock_effective_scale(NULL), 0);
	REFUSED(sched_clock_init(NULL, GAME), EINVAL);
	REFUSED(sched_clock_init(ZONE, NULL), EINVAL);
	world_nest(ZONE, GAME, 1);
	REFUSED(sched_clock_set_parent(NULL, GAME), EINVAL);
	REFUSED(sched_clock_set_parent(ZONE, NULL), EINVAL);
}

TEST(clocks_nest_16_deep_and_no_deeper)
{
	struct sched_clock *deepest = world_tower(16, 2);

	REFUSED(sched_clock_init(CLOCK(16), deepest), ELOOP);
	REFUSED(sched_clock_init(ZONE, ZONE), ELOOP);
	OK(sched_node_after(A, &deepest->update, 10 << 16));
	FRAME(9, "");
	FRAME(1, "A");
}

TEST(a_move_counts_the_depth_of_all_that_it_carries)
{
	world_tower(14, 1);
	world_nest(CLOCK(14), REAL, 1);
	world_nest(CLOCK(15), CLOCK(14), 1);
	world_nest(CLOCK(16), CLOCK(15), 1);
	world_nest(CLOCK(17), CLOCK(14), 1);
	REFUSED(sched_clock_set_parent(CLOCK(14), CLOCK(13)), ELOOP);
	OK(sched_clock_set_parent(CLOCK(14), CLOCK(12)));
	REFUSED(sched_clock_set_parent(CLOCK(17), CLOCK(16)), ELOOP);
	OK(sched_clock_set_parent(CLOCK(17), CLOCK(15)));
}

TEST(cycles_roots_and_other_loops_are_refused)
{
	world_tower(3, 1);
	for (int i = 0; i < 3; i++)
		REFUSED(sched_clock_set_parent(ZONE, CLOCK(i)), ELOOP);
	REFUSED(sched_clock_set_parent(GAME, REAL), EINVAL);
	REFUSED(sched_clock_set_parent(REAL, ZONE), EINVAL);
	REFUSED(sched_clock_set_parent(ZONE, &SPARE->game), EINVAL);
}

TEST(a_character_enters_and_leaves_slow_motion)
{
	FRAME(77, "");
	world_nest(ZONE, GAME, 0.25);
	world_nest(HERO, GAME, 1);
	world_nest(PET, HERO, 2);
	OK(sched_node_after(A, &HERO->update, 100));
	OK(sched_node_after(B, &PET->update, 200));
	FRAME(40, "");
	OK(sched_clock_set_parent(HERO, ZONE));
	YES(sched_clock_parent(HERO) == ZONE);
	EQ(sched_node_remaining(A), 60);
	FRAME(40, "");
	OK(sched_clock_set_parent(HERO, GAME));
	EQ(sched_node_remaining(B), 100);
	FRAME(49, "");
	FRAME(1, "AB");
}

TEST(a_clock_takes_its_nodes_to_the_other_root)
{
	FRAME(SECOND, "");
	world_tower(2, 1);
	OK(sched_node_after(A, &GAME->update, 1));
	OK(sched_node_after(B, &HERO->update, 2));
	OK(sched_clock_set_parent(ZONE, REAL));
	FRAME(2, "BA");
	probe_arm_row(&HERO->update, 1, 1, 0);
	OK(sched_node_after(B, &REAL->update, 2));
	OK(sched_clock_set_parent(ZONE, GAME));
	FRAME(2, "BA");
}

TEST(a_move_keeps_the_steps_left)
{
	world_nest(ZONE, GAME, 0);
	FRAME(5 * STEP, "");
	world_nest(HERO, GAME, 1);
	OK(sched_node_after_ticks(A, &HERO->fixed, 3));
	OK(sched_node_after_ticks(B, &HERO->update, 3));
	FRAME(STEP, "");
	OK(sched_clock_set_parent(HERO, ZONE));
	FRAME(5 * STEP, "");
	OK(sched_clock_set_parent(HERO, REAL));
	FRAME(STEP, "");
	FRAME(STEP, "AB");
}

static void expect_detached(struct sched_clock *clock, sched_time now)
{
	NO(sched_clock_parent(clock) || sched_queue_count(&clock->update));
	EQ(sched_clock_now(clock), now);
	EQ_REAL(sched_clock_effective_scale(clock), 0);
	REFUSED(sched_node_after(F, &clock->update, 1), EINVAL);
	REFUSED(sched_clock_set_scale(clock, 1), EINVAL);
	REFUSED(sched_clock_pause(clock), EINVAL);
	REFUSED(sched_clock_init(CLOCK(9), clock), EINVAL);
	REFUSED(sched_clock_set_parent(CLOCK(4), clock), EINVAL);
}

TEST(fini_cancels_and_detaches_everything_below)
{
	world_tower(3, 2);
	world_nest(CLOCK(3), ZONE, 1);
	world_nest(CLOCK(4), GAME, 1);
	for (int i = 0; i < 5; i++)
		OK(sched_owner_after(OWNER, NODE(i), &CLOCK(i)->update, 500));
	OK(sched_node_each_tick(C, &PET->fixed));
	FRAME(10, "");
	sched_clock_fini(ZONE);
	sched_clock_fini(ZONE);
	EQ(sched_owner_count(OWNER), 1);
	FRAME(STEP, "E");
	for (int i = 0; i < 4; i++)
		expect_detached(CLOCK(i), 20 << i % 3);
}

TEST(any_sibling_can_leave)
{
	static const char *const left[] = { "BC", "AC", "AB" };

	for (int gone = 0; gone < 3; gone++) {
		world_reset();
		for (int i = 0; i < 3; i++) {
			world_nest(CLOCK(i), GAME, 1);
			OK(sched_node_after(NODE(i), &CLOCK(i)->update, 1));
		}
		sched_clock_fini(CLOCK(gone));
		FRAME(1, left[gone]);
	}
}

TEST(a_root_survives_its_fini)
{
	world_nest(ZONE, GAME, 1);
	probe_arm_row(&GAME->update, 2, 1, 0);
	OK(sched_node_after(C, &REAL->update, 1));
	sched_clock_fini(GAME);
	NO(sched_clock_parent(ZONE));
	OK(sched_node_after(B, &GAME->update, 1));
	FRAME(1, "CB");
}

TEST(a_detached_clock_joins_any_loop_as_it_was)
{
	world_nest(ZONE, &SPARE->real, 2);
	OK(sched_loop_frame(SPARE, 50));
	OK(sched_clock_pause(ZONE));
	sched_clock_fini(ZONE);
	REFUSED(sched_clock_resume(ZONE), EINVAL);
	FRAME(7, "");
	OK(sched_clock_set_parent(ZONE, GAME));
	OK(sched_node_at(A, &ZONE->update, 120));
	EQ(sched_loop_count(LOOP), 1);
	FRAME(1000, "");
	OK(sched_clock_resume(ZONE));
	FRAME(9, "");
	FRAME(1, "A");
}

struct character {
	struct sched_clock clock;
	struct sched_node death;
};

static void free_character(struct sched_node *node)
{
	struct character *character = sched_container_of(node, struct character, death);

	sched_clock_fini(&character->clock);
	free(character);
}

TEST(a_callback_may_free_the_clock_that_it_runs_on)
{
	struct character *character = malloc(sizeof(*character));

	YES(character);
	world_nest(&character->clock, GAME, 1);
	world_nest(PET, &character->clock, 1);
	sched_node_init(&character->death, free_character);
	OK(sched_node_every(&character->death, &character->clock.update, 1, 1));
	OK(sched_node_after(A, &PET->update, 2));
	OK(sched_node_after(B, &GAME->update, 3));
	GIVES(sched_loop_frame(LOOP, 10), 2);
	LOGGED("B");
}

static void leave_the_zone(struct sched_node *node)
{
	(void)node;
	OK(sched_clock_set_parent(HERO, REAL));
}

TEST(a_callback_may_move_its_clock_and_due_nodes_still_run)
{
	world_tower(2, 1);
	probe_arm_row(&HERO->update, 3, 9, 1);
	probe_calls(A, leave_the_zone);
	FRAME(10, "AB");
	FRAME(1, "C");
}

TEST(a_clock_that_rejoins_a_loop_counts_its_passes)
{
	world_nest(ZONE, GAME, 1);
	FRAME(3 * STEP, "");
	sched_clock_fini(ZONE);
	REFUSED(sched_clock_set_parent(ZONE, ZONE), EINVAL);
	FRAME(5 * STEP, "");
	OK(sched_clock_set_parent(ZONE, &SPARE->game));
	OK(sched_node_after_ticks(A, &ZONE->fixed, 2));
	OK(sched_node_after_ticks(B, &ZONE->update, 2));
	RUNS(sched_loop_frame(SPARE, STEP), "");
	RUNS(sched_loop_frame(SPARE, STEP), "AB");
}

TEST(a_root_cannot_be_initialised_under_the_other)
{
	REFUSED(sched_clock_init(REAL, GAME), EINVAL);
	REFUSED(sched_clock_init(GAME, REAL), EINVAL);
}

TEST(a_blank_clock_and_a_copy_of_a_root_have_no_place_in_the_tree)
{
	struct sched_clock game = *GAME, real = *REAL;

	REFUSED(sched_clock_set_parent(NULL, GAME), EINVAL);
	REFUSED(sched_clock_set_parent(ZONE, GAME), EINVAL);
	REFUSED(sched_clock_init(ZONE, &game), EFAULT);
	REFUSED(sched_clock_init(ZONE, &real), EFAULT);
}

TEST(an_endless_count_of_ticks_stays_so_under_a_younger_parent)
{
	world_nest(HERO, GAME, 1);
	FRAME(0, "");
	FRAME(0, "");
	world_nest(ZONE, GAME, 1);
	OK(sched_clock_set_parent(HERO, ZONE));
	OK(sched_node_after_ticks(A, &HERO->update, INT64_MAX));
	FRAME(0, "");
	EQ(sched_node_ticks_left(A), INT64_MAX);
	EQ(sched_loop_timeout(LOOP), NEVER);
}
