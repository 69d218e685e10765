/*
 * The version 2 records in fixtures/v2, which every later release must load.  Each scene is played
 * up to where it was saved, and is then loaded.  Both must have the same state and future.
 */
#include "state.h"

static struct state played, loaded;

static void load_kept(struct sched_node *node, const char *name)
{
	struct saved kept = read_fixture(2, name);

	GIVES(sched_node_load(node, QUEUE, kept.bytes, kept.size), kept.size);
}

static void note_tick(struct state *state)
{
	*state = (struct state){ 0 };
	note_queue(state, QUEUE);
	note_node(state, A);
	note_node(state, B);
	note_node(state, C);
	note_node(state, D);
}

static void spin(struct sched_node *node)
{
	sched_node_at(node, QUEUE, sched_node_end(node));
	if (node == B && probe_of(B)->runs == 260)
		note_tick(&played);
}

static void expect_tick_future(void)
{
	probe_of(B)->runs = 300;
	GIVES(sched_node_cancel(A) && sched_node_cancel(B), true);
	OK(sched_node_after(E, QUEUE, 40));
	OK(sched_node_after(D, QUEUE, 40));
	TICK(50, "DEC");
}

static void play_tick(void)
{
	OK(sched_queue_set_chain_limit(QUEUE, 300));
	OK(sched_queue_set_budget(QUEUE, 1000));
	probe_calls(A, spin);
	probe_calls(B, spin);
	for (int i = 0; i < 4; i++)
		use_old_defaults(NODE(i));
	OK(sched_node_set_priority(C, 7));
	OK(sched_node_set_priority(D, -9));
	probe_arm_row(QUEUE, 2, 3, 1);
	OK(sched_node_after(C, QUEUE, 50));
	GIVES(sched_queue_tick(QUEUE, 10), 600);
	EQ(probe_of(B)->runs, 300);
	GIVES(sched_queue_tick(QUEUE, 10), 600);
	expect_tick_future();
}

TEST(a_tick_of_two_long_chains_goes_on)
{
	play_tick();
	world_reset();
	restore_queue(QUEUE, read_fixture(2, "queue-in-tick"));
	load_kept(D, "node-idle");
	load_kept(C, "node-priority");
	load_kept(B, "node-deep");
	load_kept(A, "node-aside");
	note_tick(&loaded);
	expect_state(&loaded, &played);
	probe_calls(A, spin);
	probe_calls(B, spin);
	probe_of(B)->runs = 260;
	GIVES(sched_queue_tick(QUEUE, 10), 40 + 600);
	EQ(probe_of(A)->runs, 300);
	expect_tick_future();
}

static struct hero *hero, *sleeper;

static void note_frame(struct state *state)
{
	*state = (struct state){ 0 };
	note_loop(state, LOOP);
	note_hero(state, hero);
	note_hero(state, sleeper);
}

static void note_played_frame(struct sched_node *node)
{
	(void)node;
	note_frame(&played);
}

static void note_played_update(struct sched_node *node)
{
	(void)node;
	played = (struct state){ 0 };
	note_loop(&played, LOOP);
}

/* The save is made in the second step, at 20 ms, of a frame that ends at 35 ms. */
static void play_frame(void)
{
	OK(sched_loop_set_step(LOOP, 10 * MS));
	OK(sched_loop_set_chain_limit(LOOP, SCHED_CHAIN_UNLIMITED));
	world_nest(ZONE, GAME, 1);
	hero = hero_born(0, ZONE);
	sleeper = hero_born(1, GAME);
	use_old_defaults_in(hero);
	OK(sched_clock_set_scale(&hero->time, 2));
	OK(sched_clock_pause(&hero->pet));
	OK(sched_node_set_priority(&hero->cast, 1));
	OK(sched_node_every(&hero->cast, &hero->time.fixed, 40 * MS, 20 * MS));
	OK(sched_owner_after(OWNER, &hero->cooldown[0], QUEUE, 5 * MS));
	OK(sched_node_after(&hero->cooldown[1], &REAL->update, 30 * MS));

	log_nodes(&sleeper->cast, "s");
	use_old_defaults_in(sleeper);
	sched_clock_fini(&sleeper->pet);
	OK(sched_owner_after(&sleeper->life, &sleeper->cast, &GAME->update, 4 * MS));
	OK(sched_owner_pause(&sleeper->life));
	OK(sched_owner_pause(&sleeper->life));

	probe_calls(A, note_played_frame);
	OK(sched_node_after(A, &GAME->fixed, 20 * MS));
	FRAME(35 * MS, "Axxz");
}

static void expect_frame_future(void)
{
	OK(sched_owner_resume(&sleeper->life));
	YES(sched_node_paused(&sleeper->cast));
	OK(sched_owner_resume(&sleeper->life));
	FRAME(4 * MS - 1, "");
	FRAME(MS + 1, "xs");
	EQ(sched_clock_now(&hero->time), 80 * MS);
	EQ(sched_clock_now(&hero->pet), 0);
	EQ(sched_owner_count(OWNER), 1);
	TICK(5 * MS - 1, "");
	TICK(5 * MS, "y");
}

TEST(a_frame_goes_on)
{
	play_frame();
	expect_frame_future();

	world_reset();
	restore_loop(LOOP, read_fixture(2, "loop-in-step"));
	world_nest(ZONE, GAME, 1);
	hero = hero_blank(0);
	sleeper = hero_blank(1);
	log_nodes(&sleeper->cast, "s");
	load_hero(sleeper, LOOP, read_fixture(2, "object-asleep"));
	load_hero(hero, LOOP, read_fixture(2, "object-busy"));
	note_frame(&loaded);
	expect_state(&loaded, &played);
	EQ_REAL(sched_loop_alpha(LOOP), 0.5); /* the frame is still to take its third step */
	FRAME(0, "xxz");
	expect_frame_future();
}

TEST(an_update_pass_goes_on)
{
	OK(sched_loop_set_budget(LOOP, 3));
	probe_calls(B, note_played_update);
	OK(sched_node_after(A, &REAL->update, 2 * MS));
	OK(sched_node_after(B, &GAME->update, 3 * MS));
	FRAME(5 * MS, "AB");

	world_reset();
	restore_loop(LOOP, read_fixture(2, "loop-in-update"));
	loaded = (struct state){ 0 };
	note_loop(&loaded, LOOP);
	expect_state(&loaded, &played);
	OK(sched_node_after(C, &GAME->update, 0));
	OK(sched_node_after(D, &GAME->update, 0));
	FRAME(MS, "CD");
	EQ(probe_of(C)->now, 5 * MS);
	EQ(probe_of(D)->now, 6 * MS);
}

static const char *dump_of(struct saved saved)
{
	static struct sink text;

	text = (struct sink){ .size = 0 };
	OK(sched_record_dump(saved.bytes, saved.size, SCHED_DUMP_TABLE, sink_write, &text));
	return text.bytes;
}

static struct saved edited(struct saved saved, size_t offset, size_t size, int64_t value)
{
	forge_put(saved.bytes + offset, size, (uint64_t)value);
	seal(saved.bytes, saved.size);
	return saved;
}

TEST(a_tick_that_had_run_over_its_budget_is_loaded_as_that)
{
	enum { BROKEN_AT = 40 };

	restore_queue(QUEUE, edited(read_fixture(2, "queue-in-tick"), BROKEN_AT, 1, 2));
	YES(strstr(dump_of(save_queue(QUEUE)), " overrun=true "));
}

TEST(an_arming_after_the_load_of_a_tick_is_no_link_in_a_chain)
{
	restore_queue(QUEUE, read_fixture(2, "queue-in-tick"));
	OK(sched_queue_set_chain_limit(QUEUE, 1));
	OK(sched_node_at(A, QUEUE, 0));
	TICK(10, "A");
	EQ(world_queue_stats().cuts, 0);
}

static void poll_a(struct sched_node *node)
{
	(void)node;
	EQ(sched_node_cooldown(A, &GAME->update, SECOND), 1);
	WAITS(A, SECOND, SECOND);
}

TEST(a_cooldown_that_ran_before_the_last_pass_of_a_loaded_loop_counts_from_now)
{
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		world_reset();
		OK(sched_node_after(A, &GAME->update, 1));
		FRAME(1, "A");
		restore_loop(LOOP, read_fixture(2, phase ? "loop-in-step" : "loop-in-update"));
		probe_calls(B, poll_a);
		OK(sched_node_after(B, phase ? &GAME->fixed : &GAME->update, 0));
		GE(sched_loop_run(LOOP, phase), 1);
		EQ(probe_of(B)->runs, 1);
	}
}

/* It repeats every 30 ms, ran 100 ms late, and is next due at 150 ms. */
TEST(the_beats_that_a_late_repeater_had_missed_follow_from_its_policy_and_cap)
{
	enum { POLICY_AT = 7, CAP_AT = 9, LATE_AT = 25 };
	static const struct {
		enum sched_late_policy policy;
		int cap, missed;
	} cases[] = { { SCHED_LATE_SKIP, 1000, 3 },
		      { SCHED_LATE_CATCH_UP, 1000, 0 },
		      { SCHED_LATE_CATCH_UP, 3, 1 } };

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct saved saved = edited(read_fixture(1, "node-periodic"), LATE_AT, 8, 100 * MS);

		saved = edited(edited(saved, POLICY_AT, 1, cases[i].policy), CAP_AT, 4,
			       cases[i].cap);
		GIVES(sched_node_load(A, QUEUE, saved.bytes, saved.size), saved.size);
		EQ(sched_node_missed(A), cases[i].missed);
		YES(sched_node_cancel(A));
		OK(sched_node_then(A, 30 * MS));
		EQ(sched_node_end(A), 150 * MS - 30 * MS * cases[i].missed);
	}
}

TEST(a_node_that_is_loaded_idle_forgets_its_last_run)
{
	OK(sched_node_after(A, QUEUE, 1));
	TICK(1, "A");
	load_kept(A, "node-idle");
	EQ(sched_node_then(A, 1), -ENOENT);
}

TEST(an_object_may_have_a_member_with_no_elements)
{
	struct saved saved =
		array_by_hand(2, "02000000 09000000 02 00000000 02000000 02 01000000 01000000");

	hero = hero_blank(0);
	load_hero(hero, LOOP, saved);
	YES(sched_owner_paused(&hero->life));
}
