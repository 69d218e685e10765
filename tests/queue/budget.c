/* Spreading a burst over several passes. */
#include "harness.h"

TEST(what_the_budget_leaves_keeps_its_order_and_is_counted)
{
	OK(sched_queue_set_budget(QUEUE, 2));
	probe_arm_row(QUEUE, 5, 10, 0);
	TICK(10, "AB");
	EQ(world_queue_stats().backlog, 3);
	EQ(world_queue_stats().overruns, 1);
	OK(sched_node_after(A, QUEUE, 0));
	TICK(10, "CD");
	TICK(20, "EA");
	EQ(probe_of(E)->late, 10);
	EQ(world_queue_stats().overruns, 2);
}

TEST(a_budget_that_just_suffices_is_no_overrun)
{
	OK(sched_queue_set_budget(QUEUE, 2));
	probe_arm_row(QUEUE, 6, 10, 1);
	TICK(11, "AB");
	EQ(world_queue_stats().overruns, 0);
	OK(sched_queue_set_budget(QUEUE, 0));
	TICK(20, "CDEF");
}

static bool dead(struct sched_owner *owner)
{
	return owner != OWNER;
}

TEST(tick_nodes_and_skips_cost_no_budget)
{
	sched_owner_init(OWNER, dead);
	OK(sched_queue_set_budget(QUEUE, 1));
	probe_arm_row(QUEUE, 3, 10, 0);
	OK(sched_node_set_owner(A, OWNER));
	OK(sched_node_each_tick(D, QUEUE));
	OK(sched_node_each_tick(E, QUEUE));
	TICK(10, "DEB");
	TICK(10, "DEC");
}

static void set_budget(struct sched_node *node)
{
	OK(sched_queue_set_budget(QUEUE, (size_t)probe_of(node)->delay));
}

TEST(a_callback_may_raise_or_lower_the_budget)
{
	OK(sched_queue_set_budget(QUEUE, 1));
	probe_arm_row(QUEUE, 5, 10, 0);
	probe_calls(A, set_budget);
	probe_of(A)->delay = 9;
	probe_calls(C, set_budget);
	probe_of(C)->delay = 1;
	TICK(10, "ABC");
	TICK(10, "D");
}

TEST(the_clocks_under_a_root_share_the_budget_of_a_pass)
{
	world_nest(ZONE, GAME, 1);
	OK(sched_loop_set_budget(LOOP, 1));
	probe_arm_row(&REAL->update, 2, 1, 0);
	OK(sched_node_after(C, &ZONE->update, 1));
	OK(sched_node_after(E, &GAME->update, 2));
	OK(sched_node_each_tick(D, &GAME->update));
	FRAME(2, "ADC");
	EQ(world_loop_stats(SCHED_UPDATE).overruns, 1);
	EQ(world_loop_stats(SCHED_UPDATE).backlog, 2);
	FRAME(0, "BDE");
	FRAME(0, "D");
}

TEST(each_fixed_step_has_a_budget_of_its_own)
{
	OK(sched_loop_set_budget(LOOP, 2));
	probe_arm_row(&GAME->fixed, 5, 1, 0);
	OK(sched_node_after(F, &GAME->update, 1));
	FRAME(2 * STEP, "ABCDF");
	EQ(probe_of(C)->now, 2 * STEP);
	EQ(world_loop_stats(SCHED_FIXED).overruns, 2);
	FRAME(STEP, "E");
}

TEST(a_budget_belongs_to_a_loop_or_a_standalone_queue)
{
	REFUSED(sched_queue_set_budget(NULL, 1), EINVAL);
	REFUSED(sched_queue_set_budget(&GAME->update, 1), EINVAL);
	REFUSED(sched_loop_set_budget(NULL, 1), EINVAL);
}
