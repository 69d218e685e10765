/* Real timers cannot touch the game: each root has its own budget and its own arming order. */
#include "harness.h"

TEST(a_menu_timer_takes_nothing_from_the_games_budget)
{
	for (int fixed = 0; fixed < 2; fixed++) {
		OK(sched_loop_set_budget(LOOP, 2));
		probe_arm_row(fixed ? &GAME->fixed : &GAME->update, 2, 1, 0);
		OK(sched_node_after(C, fixed ? &REAL->fixed : &REAL->update, 1));
		FRAME(STEP, "CAB");
	}
}

TEST(each_root_overruns_by_itself_and_a_pass_counts_one_overrun)
{
	world_nest(ZONE, REAL, 1);
	OK(sched_loop_set_budget(LOOP, 1));
	probe_arm_row(&GAME->update, 3, 1, 0);
	OK(sched_node_after(D, &REAL->update, 1));
	OK(sched_node_after(E, &ZONE->update, 2));
	FRAME(2, "DA");
	EQ(world_loop_stats(SCHED_UPDATE).overruns, 1);
	FRAME(0, "EB");
	EQ(world_loop_stats(SCHED_UPDATE).overruns, 2);
	FRAME(0, "C");
}

/* Returns the game's count of armings, which its saves hold. */
static uint64_t armings_after_a_menu(bool has_menu)
{
	world_reset();
	world_nest(ZONE, REAL, 1);
	if (has_menu) {
		OK(sched_node_every(B, &REAL->update, 1, 1));
		OK(sched_node_after(C, &ZONE->update, 50));
		OK(sched_node_after(C, &ZONE->update, 60));
		OK(sched_node_each_tick(D, &REAL->update));
		GIVES(sched_node_wake(C), 1);
	}
	GE(sched_loop_frame(LOOP, 10), 0);
	OK(sched_node_after(A, &GAME->update, 10));
	return LOOP->runner[SCHED_UPDATE].root.seq;
}

TEST(a_menu_leaves_the_games_count_of_armings_alone)
{
	EQ(armings_after_a_menu(true), armings_after_a_menu(false));
}

TEST(a_clock_that_changes_roots_sends_its_nodes_to_the_back_in_their_order)
{
	world_nest(ZONE, REAL, 1);
	world_nest(HERO, ZONE, 1);
	OK(sched_node_next_tick(A, &HERO->update));
	OK(sched_node_next_tick(B, &ZONE->update));
	OK(sched_node_next_tick(C, &HERO->update));
	for (int i = 3; i < 6; i++)
		OK(sched_node_next_tick(NODE(i), &GAME->update));
	OK(sched_clock_set_parent(ZONE, GAME));
	FRAME(1, "DEFABC");
}
