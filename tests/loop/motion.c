/* Tick nodes that count only the passes in which their clock runs. */
#include "harness.h"

static void idle_frames(int count)
{
	while (count--)
		FRAME(STEP, "");
}

TEST(a_poll_has_the_errors_of_after_ticks)
{
	struct sched_node copy;

	world_nest(ZONE, GAME, 1);
	REFUSED(sched_node_after_ticks(NULL, &ZONE->update, 1), EINVAL);
	REFUSED(sched_node_poll_(A, NULL), EINVAL);
	REFUSED(sched_node_after_ticks(A, &ZONE->update, 0), EINVAL);
	REFUSED(sched_node_after_ticks(A, &HERO->update, 1), EINVAL);
	OK(sched_node_after(B, &GAME->update, 1));
	copy = *B;
	REFUSED(sched_node_poll_(&copy, &ZONE->update), EFAULT);
	OK(sched_loop_set_limit(LOOP, 1));
	REFUSED(sched_node_poll_(A, &ZONE->update), ENOSPC);
	sched_loop_set_enabled(LOOP, false);
	REFUSED(sched_node_poll_(A, &ZONE->update), EPERM);
}

TEST_EVERYWHERE(on_a_queue_that_runs_it_is_an_ordinary_tick_node)
{
	OK(sched_node_after_ticks(A, HERE, 2));
	OK(sched_node_after_ticks(B, HERE, 2));
	OK(sched_node_poll_(C, HERE));
	OK(sched_node_each_tick(D, HERE));
	PASS(1, "CD");
	PASS(2, "ABCD");
}

TEST(the_count_and_the_progress_stand_still_with_the_clock)
{
	world_tower(2, 1);
	OK(sched_node_after_ticks(A, &HERO->update, 100));
	idle_frames(50);
	EQ_REAL(sched_node_progress(A), 0.5);
	OK(sched_clock_pause(GAME));
	idle_frames(70);
	EQ(sched_node_ticks_left(A), 50);
	EQ_REAL(sched_node_progress(A), 0.5);
	NO(sched_node_paused(A));
	EQ(sched_node_end(A), NEVER);
	EQ(sched_loop_timeout(LOOP), NEVER);
	OK(sched_clock_resume(GAME));
	idle_frames(49);
	FRAME(STEP, "A");
}

static void hold_the_zone(struct sched_node *node)
{
	(void)node;
	sched_clock_hold(ZONE);
}

TEST(a_stop_in_a_pass_keeps_a_due_node_for_the_next_that_counts)
{
	world_nest(ZONE, GAME, 1);
	probe_calls(A, hold_the_zone);
	OK(sched_node_after_ticks(A, &ZONE->update, 1));
	OK(sched_node_after_ticks(B, &ZONE->update, 1));
	OK(sched_node_after_ticks(C, &ZONE->update, 3));
	FRAME(STEP, "A");
	idle_frames(3);
	OK(sched_clock_release(ZONE));
	FRAME(STEP, "B");
	FRAME(STEP, "C");
}

TEST(a_single_step_counts_on_a_paused_game_clock_but_not_on_a_paused_child)
{
	world_tower(2, 1);
	OK(sched_node_poll_(A, &ZONE->update));
	OK(sched_node_poll_(B, &HERO->update));
	OK(sched_clock_pause(GAME));
	OK(sched_clock_pause(HERO));
	RUNS(sched_loop_single_step(LOOP), "A");
	idle_frames(2);
	RUNS(sched_loop_single_step(LOOP), "A");
}

TEST(a_broken_single_step_leaves_the_game_clock_standing)
{
	OK(sched_node_next_tick(A, &GAME->fixed));
	OK(sched_node_poll_(B, &GAME->update));
	OK(sched_clock_pause(GAME));
	probe_calls(A, escape);
	ESCAPES(sched_loop_single_step(LOOP), "A");
	OK(sched_loop_recover(LOOP));
	idle_frames(2);
}

TEST(it_follows_a_clock_that_moves_and_ends_with_it)
{
	world_tower(2, 1);
	OK(sched_node_poll_(A, &HERO->update));
	OK(sched_clock_pause(ZONE));
	OK(sched_clock_move(PET, HERO));
	OK(sched_node_move(B, A));
	idle_frames(1);
	OK(sched_clock_remove(ZONE));
	FRAME(STEP, "B");
	OK(sched_clock_pause(PET));
	idle_frames(1);
	sched_clock_fini(PET);
	NO(sched_node_pending(B));
	OK(sched_clock_set_parent(PET, GAME));
	OK(sched_node_poll_(A, &PET->update));
	idle_frames(1);
	OK(sched_clock_resume(PET));
	FRAME(STEP, "A");
}

TEST(a_load_of_the_loop_stops_and_starts_the_game_clock)
{
	uint8_t running[SCHED_RECORD_MAX], stopped[SCHED_RECORD_MAX];

	world_nest(ZONE, GAME, 1);
	GT(sched_loop_save(LOOP, running, sizeof(running)), 0);
	OK(sched_clock_hold(GAME));
	GT(sched_loop_save(LOOP, stopped, sizeof(stopped)), 0);
	OK(sched_node_poll_(A, &ZONE->update));
	REFUSED(sched_loop_load(LOOP, running, sizeof(running)), ENOTEMPTY);
	OK(sched_node_set_queue(A, &REAL->update));
	GT(sched_loop_load_game(LOOP, running, sizeof(running)), 0);
	OK(sched_node_set_queue(A, &ZONE->update));
	idle_frames(1); /* a load of the game alone keeps the hold */
	YES(sched_node_cancel(A));
	GT(sched_loop_load(LOOP, running, sizeof(running)), 0);
	OK(sched_node_poll_(A, &ZONE->update));
	FRAME(STEP, "A");
	YES(sched_node_cancel(A));
	GT(sched_loop_load(LOOP, stopped, sizeof(stopped)), 0);
	OK(sched_node_poll_(A, &ZONE->update));
	idle_frames(1);
}

TEST(a_load_of_an_object_stops_and_starts_its_clock_and_those_under_it)
{
	uint8_t running[256], stopped[256];

	world_tower(3, 1);
	OK(sched_node_poll_(A, &PET->update));
	OK(sched_node_after_ticks(B, &ZONE->update, 2));
	GT(sched_object_save(ZONE, lone_clock, running, sizeof(running)), 0);
	OK(sched_clock_set_scale(ZONE, 0));
	GT(sched_object_save(ZONE, lone_clock, stopped, sizeof(stopped)), 0);
	GT(sched_object_load(ZONE, lone_clock, LOOP, running, sizeof(running)), 0);
	FRAME(STEP, "A");
	GT(sched_object_load(ZONE, lone_clock, LOOP, stopped, sizeof(stopped)), 0);
	idle_frames(2);
	GT(sched_object_load(ZONE, lone_clock, LOOP, running, sizeof(running)), 0);
	FRAME(STEP, "AB");
}

TEST(a_loaded_node_still_stops_with_its_clock)
{
	uint8_t record[256];

	OK(sched_clock_pause(GAME));
	OK(sched_node_after_ticks(A, &GAME->update, 2));
	GT(sched_object_save(A, lone_node, record, sizeof(record)), 0);
	GT(sched_object_load(B, lone_node, LOOP, record, sizeof(record)), 0);
	idle_frames(3);
	OK(sched_clock_resume(GAME));
	idle_frames(1);
	FRAME(STEP, "AB");
}

TEST(a_dump_blames_the_clock_and_a_digest_tells_the_count)
{
	struct sink sink = { 0 };
	uint64_t digest;

	OK(sched_clock_pause(GAME));
	OK(sched_node_after_ticks(A, &GAME->update, 2));
	OK(sched_loop_dump(LOOP, SCHED_DUMP_TABLE, sink_write, &sink));
	YES(strstr(sink.bytes, "clock-stopped"));
	digest = queue_digest(&GAME->update);
	OK(sched_node_after_ticks(A, &GAME->update, 3));
	NE(queue_digest(&GAME->update), digest);
}

/* What follows compares random calls with a count that is kept by hand. */

enum { CLOCKS = 4, SEEDS = 20, CALLS = 1500 };

static struct count {
	int64_t left, whole;
	int armed; /* its place in arming order */
	bool each, with_clock, paused, is_real;
} counts[PROBES];

static uint8_t saved[1024]; /* the clocks, as they once were */
static uint32_t state;
static int armings;

static int draw(int bound)
{
	state = state * 1664525 + 1013904223;
	return (int)(state >> 16) % bound;
}

static struct sched_clock *any_clock(void)
{
	int i = draw(CLOCKS + 2);

	return i < CLOCKS ? CLOCK(i) : i == CLOCKS ? GAME : REAL;
}

static bool is_real(const struct sched_clock *clock)
{
	while (sched_clock_parent(clock))
		clock = sched_clock_parent(clock);
	return clock == REAL;
}

static bool is_paused(int i)
{
	return counts[i].paused || sched_owner_paused(sched_node_owner(NODE(i)));
}

static bool is_counting(int i)
{
	return counts[i].left && !is_paused(i) &&
	       (!counts[i].with_clock ||
		sched_clock_effective_scale(sched_node_clock(NODE(i))) > 0);
}

/* The real clock's nodes go first, and each kind in arming order. */
static int rank_of(int i)
{
	return counts[i].armed + (is_real(sched_node_clock(NODE(i))) ? 0 : PROBES * CALLS);
}

static void count_a_frame(void)
{
	char due[PROBES + 1] = "";
	int length = 0;

	for (int i = 0; i < PROBES; i++) {
		int at = length;

		if (!is_counting(i) || --counts[i].left)
			continue;
		counts[i].left = counts[i].each;
		for (length++; at && rank_of(due[at - 1] - 'A') > rank_of(i); at--)
			due[at] = due[at - 1];
		due[at] = (char)('A' + i);
	}
	FRAME(STEP, due);
}

static void arm_at_random(int i)
{
	struct count *count = &counts[i];
	struct sched_queue *queue = &any_clock()->update;

	*count = (struct count){ .armed = armings++, .each = !draw(4) };
	count->with_clock = !count->each || draw(2);
	count->left = count->whole = count->each ? 1 : 1 + draw(6);
	if (!count->each)
		OK(sched_node_after_ticks(NODE(i), queue, count->left));
	else if (count->with_clock)
		OK(sched_node_poll_(NODE(i), queue));
	else
		OK(sched_node_each_tick(NODE(i), queue));
}

static void change_a_node(int i)
{
	int what = counts[i].left ? draw(5) : 0;

	if (what == 0) {
		arm_at_random(i);
	} else if (what == 1) {
		counts[i].paused = !draw(3);
		OK(counts[i].paused ? sched_node_pause(NODE(i)) : sched_node_resume(NODE(i)));
	} else if (what == 2) {
		OK(sched_node_set_owner(NODE(i), draw(2) ? OWNER : NULL));
	} else if (what == 3) {
		OK(draw(3) ? sched_owner_resume(OWNER) : sched_owner_pause(OWNER));
	} else {
		OK(sched_node_set_queue(NODE(i), &any_clock()->update));
		counts[i].armed = armings++;
	}
	counts[i].is_real = is_real(sched_node_clock(NODE(i)));
}

static void save_clocks(void)
{
	GT(sched_array_save(ZONE, CLOCKS, lone_clock, saved, sizeof(saved), NULL), 0);
}

/* A load may move several clocks between the roots, so the test then sets the order anew. */
static void load_clocks(void)
{
	bool has_moved = false;

	GT(sched_array_load(ZONE, CLOCKS, lone_clock, LOOP, saved, sizeof(saved), NULL, 0), 0);
	for (int i = 0; i < PROBES; i++)
		has_moved |=
			counts[i].left && counts[i].is_real != is_real(sched_node_clock(NODE(i)));
	for (int i = 0; i < PROBES && has_moved; i++) {
		if (!counts[i].left)
			continue;
		OK(sched_node_set_queue(NODE(i), sched_node_queue(NODE(i))));
		counts[i].armed = armings++;
		counts[i].is_real = is_real(sched_node_clock(NODE(i)));
	}
}

/* Some of these are refused, as on the real clock.  The count asks the clocks what came of it. */
static void change_a_clock(struct sched_clock *clock)
{
	int what = draw(6);

	if (what == 0)
		(draw(4) ? sched_clock_resume : sched_clock_pause)(clock);
	else if (what == 1)
		(draw(4) ? sched_clock_release : sched_clock_hold)(clock);
	else if (what == 2)
		sched_clock_set_scale(clock, draw(5) * 0.5);
	else if (what == 3)
		sched_clock_set_parent(clock, any_clock());
	else if (what == 4)
		save_clocks();
	else
		load_clocks();
}

/* Nodes that have come under the other root go to the back, in the order that they had. */
static void follow_roots(void)
{
	for (int old = 0, last = armings; old < last; old++)
		for (int i = 0; i < PROBES; i++)
			if (counts[i].left && counts[i].armed == old &&
			    counts[i].is_real != is_real(sched_node_clock(NODE(i)))) {
				counts[i].is_real = !counts[i].is_real;
				counts[i].armed = armings++;
			}
}

static void compare_counts(void)
{
	SOUND_LOOP(LOOP);
	for (int i = 0; i < PROBES; i++) {
		const struct count *count = &counts[i];

		EQ(sched_node_ticks_left(NODE(i)), count->left);
		if (!count->left)
			continue;
		EQ(sched_node_paused(NODE(i)), is_paused(i));
		EQ_REAL(sched_node_progress(NODE(i)),
			(double)(count->whole - count->left) / (double)count->whole);
	}
}

DEFINE_TEST(random_calls_agree_with_a_simple_count, SEEDS, state = (uint32_t)_i)
{
	memset(counts, 0, sizeof(counts));
	armings = 0;
	world_tower(CLOCKS, 1);
	save_clocks();
	for (int call = 0; call < CALLS; call++) {
		int what = draw(3);

		if (what == 0)
			count_a_frame();
		else if (what == 1)
			change_a_node(draw(PROBES));
		else
			change_a_clock(any_clock());
		follow_roots();
		compare_counts();
	}
}

TEST(in_a_pause_menu_only_each_tick_and_a_delay_of_minus_1_go_on)
{
	OK(sched_node_after_ticks(A, &GAME->update, 30));
	OK(sched_node_next_tick(B, &GAME->update));
	OK(sched_node_each_tick(C, &GAME->update));
	OK(sched_schedule(LOOP, D, -1));
	OK(sched_clock_pause(GAME));
	for (int frame = 0; frame < 60; frame++)
		FRAME(STEP, "CD");
	OK(sched_clock_resume(GAME));
	FRAME(STEP, "BCD");
	EQ(sched_node_ticks_left(A), 29);
}
