/* The time left, as a clock further up counts it. */
#include "harness.h"

TEST(each_clock_above_counts_at_todays_scales)
{
	world_nest(ZONE, GAME, 0.25);
	world_nest(HERO, ZONE, 2);
	OK(sched_clock_set_scale(GAME, 10));
	OK(sched_node_every(A, &HERO->fixed, 100, 7));
	EQ(sched_node_remaining_on(A, HERO), 100);
	EQ(sched_node_remaining_on(A, ZONE), 50);
	EQ(sched_node_remaining_on(A, GAME), 200);
	FRAME(4, "");
	OK(sched_clock_set_scale(HERO, 4));
	EQ(sched_node_remaining_on(A, HERO), 80);
	EQ(sched_node_remaining_on(A, GAME), 80);
}

TEST(the_node_runs_after_exactly_that_time)
{
	world_nest(ZONE, GAME, 1.0 / 3);
	world_nest(HERO, ZONE, 2);
	OK(sched_node_after(A, &HERO->update, 5));
	for (int left = 9; left > 0; left--) {
		EQ(sched_node_remaining_on(A, GAME), left);
		FRAME(1, left > 1 ? "" : "A");
	}
	EQ(sched_node_remaining_on(A, GAME), 0);
}

TEST(an_overdue_node_has_no_time_left)
{
	world_tower(2, 0.5);
	FRAME(103, "");
	OK(sched_node_at(A, &HERO->update, 3));
	OK(sched_node_after(B, &HERO->update, 0));
	EQ(sched_node_remaining_on(A, HERO), 0);
	EQ(sched_node_remaining_on(A, GAME), 0);
	EQ(sched_node_remaining_on(B, GAME), 0);
}

TEST(a_pause_on_the_way_makes_it_never)
{
	world_tower(2, 1);
	OK(sched_owner_after(OWNER, A, &HERO->update, 10));
	OK(sched_clock_pause(ZONE));
	EQ(sched_node_remaining_on(A, HERO), 10);
	EQ(sched_node_remaining_on(A, ZONE), 10);
	EQ(sched_node_remaining_on(A, GAME), NEVER);
	OK(sched_clock_set_scale(HERO, 0));
	EQ(sched_node_remaining_on(A, HERO), 10);
	EQ(sched_node_remaining_on(A, ZONE), NEVER);
	OK(sched_owner_pause(OWNER));
	EQ(sched_node_remaining_on(A, HERO), NEVER);
	EQ(sched_node_remaining_on(A, REAL), BAD);
}

TEST(a_long_time_saturates)
{
	world_nest(ZONE, GAME, 0.5);
	world_nest(HERO, GAME, 2);
	OK(sched_node_after(A, &ZONE->update, NEVER / 2));
	OK(sched_node_after(B, &ZONE->update, NEVER / 2 + 1));
	OK(sched_node_after(C, &HERO->update, NEVER));
	EQ(sched_node_remaining_on(A, GAME), NEVER - 1);
	FRAME(10, "");
	OK(sched_node_set_remaining(B, NEVER / 2 + 1));
	EQ(sched_node_remaining_on(B, GAME), NEVER);
	EQ(sched_node_remaining_on(C, GAME), NEVER);
}

TEST(it_follows_a_source)
{
	OK(sched_loop_set_source(LOOP, ENGINE));
	world_nest(ZONE, GAME, 2);
	OK(sched_node_after(A, &ZONE->update, 100));
	test_world.engine.now = 20;
	EQ(sched_node_remaining_on(A, GAME), 30);
}

TEST(a_clock_that_is_not_above_the_node_gives_a_bad_time)
{
	struct sched_node copy;

	world_tower(2, 1);
	world_nest(PET, GAME, 1);
	OK(sched_node_after(A, &ZONE->update, 10));
	OK(sched_node_after(B, QUEUE, 10));
	OK(sched_node_each_tick(C, &ZONE->update));
	copy = *A;
	EQ(sched_node_remaining_on(A, HERO), BAD);
	EQ(sched_node_remaining_on(A, PET), BAD);
	EQ(sched_node_remaining_on(A, REAL), BAD);
	EQ(sched_node_remaining_on(A, &SPARE->game), BAD);
	EQ(sched_node_remaining_on(A, NULL), BAD);
	EQ(sched_node_remaining_on(B, GAME), BAD);
	EQ(sched_node_remaining_on(C, GAME), BAD);
	EQ(sched_node_remaining_on(&copy, GAME), BAD);
	EQ(sched_node_remaining_on(NULL, GAME), BAD);
}
