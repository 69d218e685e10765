/* Taking a clock out from between its parent and its children. */
#include "harness.h"

#include <stdlib.h>

TEST(the_children_go_to_the_parent_with_their_timers)
{
	world_nest(CLOCK(3), GAME, 1);
	world_nest(ZONE, CLOCK(3), 2);
	world_nest(HERO, ZONE, 3);
	world_nest(PET, HERO, 1);
	world_nest(CLOCK(4), ZONE, 1);
	OK(sched_node_after(A, &PET->update, 90));
	OK(sched_node_after(B, &CLOCK(4)->update, 30));
	OK(sched_node_after(C, &GAME->update, 20));
	OK(sched_node_after(D, &ZONE->update, 30));
	OK(sched_node_after_ticks(E, &HERO->update, 2));
	FRAME(10, "");
	watch_world();
	OK(sched_clock_remove(ZONE));
	TRACED("-D");
	EQ_PTR(sched_clock_parent(ZONE), NULL);
	EQ_PTR(sched_clock_parent(HERO), CLOCK(3));
	EQ_PTR(sched_clock_parent(CLOCK(4)), CLOCK(3));
	EQ_PTR(sched_clock_parent(PET), HERO);
	EQ(sched_clock_now(HERO), 60);
	WAITS(A, 90, 30);
	FRAME(9, "E");
	FRAME(1, "ABC");
}

TEST(a_child_leaves_its_parents_pause_and_keeps_its_own)
{
	world_tower(2, 1);
	world_nest(PET, ZONE, 1);
	OK(sched_node_after(A, &HERO->fixed, STEP));
	OK(sched_node_after(B, &PET->fixed, STEP));
	OK(sched_clock_pause(ZONE));
	OK(sched_clock_pause(PET));
	FRAME(STEP, "");
	OK(sched_clock_remove(ZONE));
	FRAME(STEP, "A");
	WAITS(B, STEP, STEP);
}

static void free_zone(struct sched_node *node)
{
	struct sched_clock *zone =
		sched_container_of(sched_node_queue(node), struct sched_clock, update);

	OK(sched_clock_remove(zone));
	free(zone);
}

TEST(a_callback_may_remove_and_free_its_own_clock)
{
	struct sched_clock *zone = malloc(sizeof(*zone));

	OK(sched_clock_init(zone, GAME));
	world_nest(HERO, zone, 1);
	probe_arm_row(&zone->update, 2, 10, 0);
	OK(sched_node_after(C, &HERO->update, 10));
	probe_calls(A, free_zone);
	FRAME(10, "AC");
	EQ(sched_loop_count(LOOP), 0);
}

TEST(a_root_or_a_copy_is_refused_and_a_detached_clock_is_not)
{
	struct sched_clock copy;

	world_tower(2, 1);
	copy = *ZONE;
	REFUSED(sched_clock_remove(NULL), EINVAL);
	REFUSED(sched_clock_remove(GAME), EINVAL);
	REFUSED(sched_clock_remove(REAL), EINVAL);
	REFUSED(sched_clock_remove(&copy), EFAULT);
	OK(sched_clock_remove(HERO));
	OK(sched_clock_remove(HERO));
	REFUSED(sched_node_after(A, &HERO->update, 1), EINVAL);
}
