/* SCHED_CALL, and stopping a script from inside, at any depth of calls. */
#include "harness.h"

static int outer_step, middle_step, inner_step;

/* What the script does when it logs a chosen letter. */
static void (*deed)(void);
static char cue;

#define PLAY(now, letters) (log_forget(), GE(stage_pass(now), 0), LOGGED(letters))

static void act(char letter)
{
	log_letter(letter);
	if (letter == cue)
		deed();
}

static void inner(struct sched_node *node)
{
	SCHED_SCRIPT(node, inner_step) {
		act('c');
		SCHED_WAIT(1, 10);
		act('d');
	}
}

static void middle(struct sched_node *node)
{
	SCHED_SCRIPT(node, middle_step) {
		act('b');
		SCHED_CALL(2, inner_step, inner(node));
		act('e');
		SCHED_WAIT(3, 10);
	}
}

static void outer(struct sched_node *node)
{
	SCHED_SCRIPT(node, outer_step) {
		for (;;) {
			act('a');
			SCHED_CALL(4, middle_step, middle(node));
			act('f');
			SCHED_WAIT(5, 10);
		}
	}
}

static void start(sched_fn *script, struct sched_queue *queue, char letter, void (*then)(void))
{
	outer_step = 0;
	middle_step = inner_step = 99; /* a call must not go on from a stale step */
	cue = letter;
	deed = then;
	OK(sched_node_set_fn(A, script, NULL));
	OK(sched_owner_after(OWNER, A, queue, 10));
}

TEST_EVERYWHERE(calls_add_no_pass_and_no_drift)
{
	start(outer, HERE, 0, NULL);
	for (int lap = 0; lap < 3; lap++) {
		PLAY(30 * lap + 13, "abc");
		EQ(outer_step * 100 + middle_step * 10 + inner_step, 421);
		PLAY(30 * lap + 19, "");
		PLAY(30 * lap + 27, "de");
		EQ(inner_step, SCHED_SCRIPT_DONE);
		PLAY(30 * lap + 31, "f");
		WAITS(A, 10, 9);
	}
}

TEST_EVERYWHERE(a_long_pass_runs_every_wait_in_game_time_and_one_in_wall_time)
{
	start(outer, HERE, 0, NULL);
	PLAY(65, stage_is_wall_time() ? "abc" : "abcdefabcdef");
	WAITS(A, 10, stage_is_wall_time() ? 10 : 5);
}

TEST_EVERYWHERE(a_repeating_start_keeps_its_beat_for_the_inner_wait)
{
	start(outer, HERE, 0, NULL);
	OK(sched_node_every(A, HERE, 10, 3));
	PLAY(12, "abc");
	WAITS(A, 10, 8);
	EQ(sched_node_period(A), 0);
}

TEST_EVERYWHERE(an_inner_wait_can_be_woken_through_a_stun)
{
	start(outer, HERE, 0, NULL);
	PLAY(10, "abc");
	OK(sched_owner_pause_for(OWNER, B, HERE, 100));
	GIVES(sched_node_wake(A), 1);
	PLAY(109, "");
	PLAY(113, "Bde");
	WAITS(A, 10, 7);
}

static void cancel_node(void)
{
	NO(sched_node_cancel(A));
}

static void cancel_owner(void)
{
	sched_owner_cancel(OWNER);
}

static void clear_queue(void)
{
	sched_queue_clear(sched_node_queue(A));
}

static void finish_clock(void)
{
	sched_clock_fini(ZONE);
}

static void finish_game(void)
{
	sched_clock_fini(GAME);
}

static void reuse_owner(void)
{
	sched_owner_cancel(OWNER);
	sched_owner_init(OWNER, NULL);
}

static void reuse_clock(void)
{
	sched_clock_fini(GAME);
	world_nest(ZONE, GAME, 1);
}

static void finish_object(void)
{
	OK(sched_object_fini(A, lone_node));
}

static void ask_for_no_runs(void)
{
	OK(sched_node_every_n(A, sched_node_queue(A), 1, 1, 0));
}

static void pause_node(void)
{
	OK(sched_node_pause(A));
}

static void pause_owner(void)
{
	OK(sched_owner_pause(OWNER));
}

static void stun_owner(void)
{
	OK(sched_owner_pause_for(OWNER, B, OTHER, 1));
}

/* What has been logged by the first wait after each letter, and when that wait begins. */
static const struct {
	char cue;
	const char *log;
	sched_time time;
} places[] = { { 'a', "abc", 10 },   { 'b', "abc", 10 },   { 'c', "abc", 10 },
	       { 'd', "abcde", 20 }, { 'e', "abcde", 20 }, { 'f', "abcdef", 30 } };

static size_t place;

DEFINE_TEST(a_cancel_from_inside_takes_effect_at_the_next_wait, COUNT_OF(places),
	    place = (size_t)_i)
{
	void (*const deeds[])(void) = { cancel_node,	 cancel_owner, clear_queue,
					finish_clock,	 finish_game,  finish_object,
					ask_for_no_runs, reuse_owner,  reuse_clock };

	for (size_t i = 0; i < 2 * COUNT_OF(deeds); i++) {
		bool is_on_root = i % 2 && deeds[i / 2] != finish_clock;

		world_reset();
		world_nest(ZONE, GAME, 1);
		start(outer, is_on_root ? &GAME->update : &ZONE->update, places[place].cue,
		      deeds[i / 2]);
		GT(sched_loop_frame(LOOP, 500), 0);
		LOGGED(places[place].log);
		NO(sched_node_pending(A));
	}
}

DEFINE_TEST(a_pause_from_inside_takes_effect_at_the_next_wait, COUNT_OF(places), place = (size_t)_i)
{
	void (*const deeds[])(void) = { pause_node, pause_owner, stun_owner };

	for (size_t i = 0; i < COUNT_OF(deeds); i++) {
		world_reset();
		start(outer, QUEUE, places[place].cue, deeds[i]);
		GT(sched_queue_tick(QUEUE, places[place].time), 0);
		TICK(500, "");
		YES(sched_node_paused(A));
		WAITS(A, 10, 10);
		OK(sched_node_resume(A));
		OK(sched_owner_resume(OWNER));
		sched_node_cancel(B);
		EQ(sched_node_end(A), 510);
	}
}

TEST_EVERYWHERE(a_script_that_cancelled_itself_goes_on_when_it_is_armed)
{
	start(outer, HERE, 'c', cancel_node);
	PLAY(10, "abc");
	EQ(outer_step * 100 + middle_step * 10 + inner_step, 421);
	OK(sched_node_after(A, HERE, 5));
	PLAY(15, "de");
	WAITS(A, 10, 10);
}

static void pause_and_resume(void)
{
	pause_node();
	OK(sched_node_resume(A));
}

static void cancel_and_arm(void)
{
	cancel_owner();
	cancel_node();
	OK(sched_node_after(A, QUEUE, 500));
}

static void cancel_others(void)
{
	sched_owner_cancel(RIVAL);
	sched_queue_clear(OTHER);
}

static void change_sides(void)
{
	OK(sched_node_set_owner(A, RIVAL));
	cancel_owner();
}

TEST(what_is_undone_or_aimed_elsewhere_does_not_stop_it)
{
	void (*const deeds[])(void) = { pause_and_resume, cancel_and_arm, cancel_others,
					change_sides };

	for (size_t i = 0; i < 3 * COUNT_OF(deeds); i++) {
		world_reset();
		start(outer, QUEUE, "abc"[i % 3], deeds[i / 3]);
		GIVES(sched_queue_tick(QUEUE, 10), 1);
		EQ(sched_node_end(A), 20);
		YES(sched_node_pending(A));
	}
}

TEST(a_cancel_or_a_pause_before_the_run_does_not_count)
{
	start(outer, QUEUE, 0, NULL);
	GIVES(sched_owner_cancel(OWNER), 1);
	GIVES(sched_queue_clear(QUEUE), 0);
	NO(sched_node_cancel(A));
	OK(sched_node_pause(A));
	outer(A);
	LOGGED("abc");
	GIVES(sched_queue_tick(QUEUE, 10), 1);
	LOGGED("de");
}

static void restart(void)
{
	outer_step = 0;
	cue = 0;
	OK(sched_node_after(A, QUEUE, 3));
}

TEST(a_restart_of_the_outer_script_overrules_the_inner)
{
	start(outer, QUEUE, 'c', restart);
	GIVES(sched_queue_tick(QUEUE, 10), 1);
	EQ(outer_step, 0);
	WAITS(A, 3, 3);
	log_forget();
	GIVES(sched_queue_tick(QUEUE, 13), 1);
	LOGGED("abc");
}

static void fail_inner(void)
{
	inner_step = -EINTR;
}

static void disable_loop(void)
{
	sched_loop_set_enabled(LOOP, false);
}

static void expect_error(sched_time elapsed, const char *letters, int error)
{
	GT(sched_loop_frame(LOOP, elapsed), 0);
	LOGGED(letters);
	EQ(outer_step, -error);
	NO(sched_node_pending(A));
}

TEST(an_error_in_the_inner_script_stops_all_its_callers)
{
	start(outer, &GAME->update, 'd', fail_inner);
	expect_error(100, "abcd", EINTR);
	EQ(middle_step, -EINTR);
	start(outer, &GAME->update, 0, NULL);
	GIVES(sched_loop_frame(LOOP, 10), 1);
	inner_step = 7;
	expect_error(100, "abc", ENOENT);
	start(outer, &GAME->update, 'c', disable_loop);
	expect_error(100, "abc", EPERM);
}

static void calls_a_plain_function(struct sched_node *node)
{
	SCHED_SCRIPT(node, outer_step) {
		SCHED_CALL(1, inner_step, act('x'));
		act('y');
	}
}

static void no_wait(struct sched_node *node)
{
	SCHED_SCRIPT(node, inner_step) {
		act('x');
	}
}

static void calls_for_another_node(struct sched_node *node)
{
	SCHED_SCRIPT(node, outer_step) {
		SCHED_CALL(1, inner_step, no_wait(B));
		act('y');
	}
}

TEST(calling_what_is_no_script_of_the_node_is_an_error)
{
	start(calls_a_plain_function, &GAME->update, 0, NULL);
	expect_error(10, "x", EINVAL);
	start(calls_for_another_node, &GAME->update, 0, NULL);
	expect_error(10, "x", EINVAL);
}

static void calls_twice(struct sched_node *node)
{
	SCHED_SCRIPT(node, outer_step) {
		SCHED_CALL(1, inner_step, no_wait(node));
		SCHED_CALL(2, inner_step, no_wait(node));
		SCHED_WAIT(3, 10);
	}
}

TEST_EVERYWHERE(a_script_with_no_wait_returns_at_once)
{
	start(calls_twice, HERE, 0, NULL);
	PLAY(13, "xx");
	WAITS(A, 10, 7);
}

static void arms_itself(struct sched_node *node)
{
	SCHED_SCRIPT(node, outer_step) {
		OK(sched_node_after(node, QUEUE, 500));
		SCHED_WAIT_UNTIL(1, true);
		WAITS(node, 500, 500);
		SCHED_WAIT(2, 10);
	}
}

TEST(a_wait_replaces_an_arming_from_the_body_and_counts_from_now)
{
	start(arms_itself, QUEUE, 0, NULL);
	GIVES(sched_queue_tick(QUEUE, 13), 1);
	WAITS(A, 10, 10);
}

static void by_ticks(struct sched_node *node)
{
	SCHED_SCRIPT(node, inner_step) {
		SCHED_WAIT_TICKS(1, 2);
		act('x');
	}
}

static void calls_by_ticks(struct sched_node *node)
{
	SCHED_SCRIPT(node, outer_step) {
		SCHED_CALL(1, inner_step, by_ticks(node));
		act('y');
	}
}

TEST(a_wait_for_ticks_stops_in_a_pause_menu)
{
	start(calls_by_ticks, &GAME->update, 0, NULL);
	GIVES(sched_loop_frame(LOOP, 10), 1);
	FRAME(1, "");
	OK(sched_clock_pause(GAME));
	for (int i = 0; i < 5; i++)
		FRAME(STEP, "");
	OK(sched_clock_resume(GAME));
	GIVES(sched_loop_frame(LOOP, 1), 1);
	LOGGED("xy");
	EQ(outer_step, SCHED_SCRIPT_DONE);
}

static int lone_step, unused_step;

static void call_no_script(struct sched_node *node)
{
	SCHED_SCRIPT(node, lone_step) {
		SCHED_CALL(1, unused_step, log_letter('a'));
	}
}

static void wait_once(struct sched_node *node)
{
	SCHED_SCRIPT(node, lone_step) {
		SCHED_WAIT(1, 10);
	}
}

TEST(a_script_that_starts_after_a_failed_call_has_no_caller)
{
	lone_step = 0;
	OK(sched_node_set_fn(A, call_no_script, NULL));
	OK(sched_node_after(A, QUEUE, 1));
	TICK(1, "a");
	EQ(lone_step, -EINVAL);
	NO(sched_node_cancel(A));
	lone_step = 0;
	wait_once(A);
	WAITS(A, 10, 10);
}
