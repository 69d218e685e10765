/* Counted stops of a clock. */
#include "harness.h"

/* Runs steps until A has run, and returns the number of the last. */
static int step_of_a(void (*stops)(int step))
{
	int step = 0;

	for (; sched_node_pending(A) && step < 1000; step++) {
		stops(step);
		sched_loop_frame(LOOP, STEP);
	}
	return step;
}

static void hit_stop_in_a_freeze(int step)
{
	if (step == 0 || step == 3)
		OK(sched_clock_hold(ZONE));
	if (step == 7 || step == 60)
		OK(sched_clock_release(ZONE));
}

TEST(a_hit_stop_inside_a_freeze_does_not_end_it)
{
	world_nest(ZONE, GAME, 1);
	OK(sched_node_after_ticks(A, &ZONE->fixed, 10));
	EQ(step_of_a(hit_stop_in_a_freeze), 70);
}

TEST(a_clock_runs_when_it_has_no_hold_and_no_pause)
{
	world_tower(2, 0.5);
	OK(sched_node_after(A, &HERO->update, 100));
	OK(sched_clock_hold(ZONE));
	OK(sched_clock_pause(ZONE));
	OK(sched_clock_resume(ZONE));
	EQ(sched_clock_holds(ZONE), 1);
	EQ(sched_clock_holds(HERO), 0);
	NO(sched_clock_paused(ZONE));
	EQ_REAL(sched_clock_effective_scale(HERO), 0);
	FRAME(1000, "");
	OK(sched_clock_set_scale(ZONE, 2));
	OK(sched_clock_pause(ZONE));
	OK(sched_clock_release(ZONE));
	FRAME(1000, "");
	OK(sched_clock_resume(ZONE));
	FRAME(99, "");
	FRAME(1, "A");
}

TEST(a_release_too_many_is_not_owed)
{
	OK(sched_clock_release(GAME));
	OK(sched_clock_hold(GAME));
	FRAME(100, "");
	EQ(sched_clock_now(GAME), 0);
	OK(sched_clock_release(GAME));
	FRAME(100, "");
	EQ(sched_clock_now(GAME), 100);
}

TEST(holds_are_refused_where_a_pause_is_and_at_their_limit)
{
	struct sched_clock *fixed[] = { REAL, NULL, ZONE };

	for (size_t i = 0; i < COUNT_OF(fixed); i++) {
		REFUSED(sched_clock_hold(fixed[i]), EINVAL);
		REFUSED(sched_clock_release(fixed[i]), EINVAL);
		EQ(sched_clock_holds(fixed[i]), 0);
	}
	OK(sched_clock_hold(GAME));
	GAME->pace.holds = UINT32_MAX;
	REFUSED(sched_clock_hold(GAME), ERANGE);
}

TEST(the_record_of_a_clock_keeps_its_holds)
{
	uint8_t record[256];
	uint64_t once;

	world_nest(ZONE, GAME, 2);
	world_nest(HERO, GAME, 1);
	OK(sched_clock_hold(ZONE));
	once = clock_digest(ZONE);
	OK(sched_clock_hold(ZONE));
	YES(clock_digest(ZONE) != once);
	GT(sched_object_save(ZONE, lone_clock, record, sizeof(record)), 0);
	GT(sched_object_load(HERO, lone_clock, LOOP, record, sizeof(record)), 0);
	YES(clock_digest(HERO) == clock_digest(ZONE));
	FRAME(100, "");
	for (int i = 0; i < 2; i++)
		OK(sched_clock_release(HERO));
	FRAME(100, "");
	EQ(sched_clock_now(HERO), 200);
	GT(sched_object_save(HERO, lone_clock, record, sizeof(record)), 0);
	GT(sched_object_load(ZONE, lone_clock, LOOP, record, sizeof(record)), 0);
	EQ(sched_clock_holds(ZONE), 0);
}

TEST(a_loop_record_keeps_the_holds_of_the_game_clock)
{
	uint8_t record[SCHED_RECORD_MAX];

	FRAME(100, "");
	OK(sched_clock_hold(GAME));
	FRAME(100, "");
	GT(sched_loop_save(LOOP, record, sizeof(record)), 0);
	GT(sched_loop_load(SPARE, record, sizeof(record)), 0);
	YES(loop_digest(SPARE) == loop_digest(LOOP));
	EQ(sched_loop_frame(SPARE, 100), 0);
	OK(sched_clock_release(&SPARE->game));
	EQ(sched_loop_frame(SPARE, 50), 0);
	EQ(sched_clock_now(&SPARE->game), 150);
}
