/* Reading back what was set. */
#include "harness.h"

TEST(the_defaults)
{
	EQ(sched_loop_limit(LOOP), 0);
	EQ(sched_loop_budget(LOOP), 0);
	EQ(sched_loop_frame_cap(LOOP), 250 * MS);
	EQ(sched_loop_chain_limit(LOOP), 100);
	EQ(sched_queue_budget(QUEUE), 0);
	EQ(sched_queue_chain_limit(QUEUE), 100);
}

TEST(a_clocks_queue_has_the_settings_of_its_loop)
{
	world_nest(ZONE, REAL, 1);
	OK(sched_loop_set_limit(LOOP, SIZE_MAX));
	OK(sched_loop_set_budget(LOOP, 7));
	OK(sched_loop_set_frame_cap(LOOP, 1));
	OK(sched_loop_set_chain_limit(LOOP, 9));
	EQ(sched_loop_limit(LOOP), SIZE_MAX);
	EQ(sched_loop_budget(LOOP), 7);
	EQ(sched_loop_frame_cap(LOOP), 1);
	EQ(sched_loop_chain_limit(LOOP), 9);
	EQ(sched_queue_budget(&ZONE->fixed), 7);
	EQ(sched_queue_budget(&GAME->update), 7);
	EQ(sched_queue_chain_limit(&ZONE->fixed), 9);
	EQ(sched_queue_chain_limit(&GAME->update), 9);
}

TEST(a_standalone_queue_has_its_own)
{
	OK(sched_queue_set_budget(QUEUE, SIZE_MAX));
	OK(sched_queue_set_chain_limit(QUEUE, 0));
	EQ(sched_queue_budget(QUEUE), SIZE_MAX);
	EQ(sched_queue_chain_limit(QUEUE), 0);
}

TEST(what_is_not_usable_has_no_settings)
{
	EQ(sched_loop_limit(NULL), 0);
	EQ(sched_loop_budget(NULL), 0);
	EQ(sched_loop_frame_cap(NULL), BAD);
	EQ(sched_loop_chain_limit(NULL), 0);
	EQ(sched_queue_budget(NULL), 0);
	EQ(sched_queue_chain_limit(NULL), 0);
	EQ(sched_queue_budget(&ZONE->update), 0);
}
