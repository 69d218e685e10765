/* Frames, fixed steps, and the pull form. */
#include "harness.h"

static void watch_both_phases(void)
{
	OK(sched_node_each_tick(A, &GAME->fixed));
	OK(sched_node_each_tick(B, &GAME->update));
}

TEST(a_frame_runs_each_whole_step_and_then_update)
{
	watch_both_phases();
	FRAME(0, "B");
	FRAME(STEP - 1, "B");
	FRAME(1, "AB");
	EQ_REAL(sched_loop_alpha(LOOP), 0);
	FRAME(3 * STEP + STEP / 4, "AAAB");
	EQ(probe_of(A)->now, 4 * STEP);
	EQ(probe_of(B)->now, 4 * STEP + STEP / 4);
	EQ_REAL(sched_loop_alpha(LOOP), 0.25);
}

TEST(a_fixed_node_runs_in_the_first_step_at_or_after_its_end)
{
	probe_arm_row(&GAME->fixed, 3, 3 * STEP - 1, 1);
	FRAME(10 * STEP + 5, "ABC");
	EQ(probe_of(A)->now, 3 * STEP);
	EQ(probe_of(B)->now, 3 * STEP);
	EQ(probe_of(C)->now, 4 * STEP);
	OK(sched_node_after(A, &GAME->fixed, 0));
	FRAME(STEP - 6, "");
	FRAME(1, "A");
}

TEST(both_phases_share_their_clock)
{
	probe_arms(A, B, &GAME->update, 10);
	probe_arms(B, C, &GAME->fixed, 10);
	OK(sched_node_after(A, &GAME->fixed, 1));
	FRAME(2 * STEP + 7, "AB");
	EQ(sched_node_end(B), STEP + 10);
	EQ(sched_node_end(C), 2 * STEP + 17);
}

TEST(a_pass_takes_real_before_game_and_ticks_before_times)
{
	OK(sched_node_after(A, &GAME->update, 1));
	OK(sched_node_each_tick(B, &GAME->update));
	OK(sched_node_after(C, &REAL->update, 9));
	OK(sched_node_each_tick(D, &REAL->update));
	probe_arms(B, E, &REAL->update, 0);
	FRAME(10, "DCBEA");
}

TEST(the_cap_holds_back_game_time_but_not_real_time)
{
	FRAME(250 * MS, "");
	EQ(sched_loop_lost(LOOP), 0);
	FRAME(250 * MS + 1, "");
	EQ(sched_loop_lost(LOOP), 1);
	OK(sched_loop_set_frame_cap(LOOP, STEP));
	OK(sched_clock_set_scale(GAME, 2));
	FRAME(STEP + 10, "");
	EQ(sched_loop_lost(LOOP), 11);
	EQ(sched_clock_now(GAME), 500 * MS + 2 * STEP);
	EQ(sched_clock_now(REAL), 500 * MS + STEP + 11);
}

TEST(a_real_fixed_node_runs_in_the_first_step_of_its_frame)
{
	OK(sched_node_after(A, &REAL->fixed, 3 * STEP));
	OK(sched_node_after(B, &GAME->fixed, STEP));
	FRAME(3 * STEP, "AB");
	EQ(probe_of(A)->now, 3 * STEP);
}

TEST(a_century_of_empty_steps_is_skipped)
{
	const sched_time century = SECOND * 3600 * 24 * 36525;

	world_uncap();
	world_nest(ZONE, GAME, 0.5);
	OK(sched_node_after(A, &ZONE->fixed, century / 4 + 1));
	OK(sched_node_after_ticks(B, &GAME->fixed, century / STEP - 1));
	OK(sched_node_after(C, &REAL->fixed, century + 1));
	FRAME(century, "AB");
	EQ(probe_of(A)->now, century / 4 + STEP / 2);
	EQ(probe_of(B)->now, century - STEP);
}

TEST(the_clocks_stop_at_the_end_of_time)
{
	OK(sched_node_at(A, &GAME->update, NEVER));
	OK(sched_node_at(B, &REAL->fixed, NEVER));
	for (int i = 0; i < 2; i++)
		FRAME(NEVER, "");
	EQ(sched_loop_lost(LOOP), NEVER);
	world_uncap();
	OK(sched_node_at(C, &GAME->update, NEVER - 1));
	FRAME(NEVER, "C");
	FRAME(NEVER, "");
	EQ(sched_clock_now(GAME), NEVER);
	EQ(sched_clock_now(REAL), NEVER);
}

TEST(a_smaller_step_does_not_take_game_time_back)
{
	watch_both_phases();
	FRAME(2 * MS + 5, "B");
	OK(sched_loop_set_step(LOOP, MS));
	EQ(sched_loop_step_size(LOOP), MS);
	FRAME(0, "AAB");
	EQ(probe_of(A)->now, 2 * MS + 5);
}

static void double_the_step(struct sched_node *node)
{
	OK(sched_loop_set_step(LOOP, 2 * STEP));
	EQ(sched_node_ticks_left(node), 1);
}

TEST(a_callback_may_change_the_step)
{
	watch_both_phases();
	probe_calls(A, double_the_step);
	FRAME(6 * STEP, "AAAB");
	EQ(probe_of(A)->now, 5 * STEP);
	EQ_REAL(sched_loop_alpha(LOOP), 0.5);
}

TEST(bad_frames_steps_and_caps_are_refused)
{
	watch_both_phases();
	REFUSED(sched_loop_frame(LOOP, -1), ERANGE);
	REFUSED(sched_loop_frame(LOOP, BAD), EINVAL);
	REFUSED(sched_loop_advance(LOOP, -1), ERANGE);
	REFUSED(sched_loop_advance(LOOP, BAD), EINVAL);
	REFUSED(sched_loop_run(LOOP, (enum sched_phase)2), EINVAL);
	for (int i = 0; i < 3; i++) {
		REFUSED(sched_loop_set_step(LOOP, i ? MS / 10 - i : BAD), EINVAL);
		REFUSED(sched_loop_set_frame_cap(LOOP, i ? 1 - i : BAD), EINVAL);
	}
	OK(sched_loop_set_step(LOOP, MS / 10));
	FRAME(MS / 5, "AAB");
	OK(sched_loop_set_step(LOOP, NEVER));
	FRAME(SECOND, "B");
}

static void reenter(struct sched_node *node)
{
	(void)node;
	REFUSED(sched_loop_frame(LOOP, BAD), EINVAL);
	REFUSED(sched_loop_frame(LOOP, -1), EBUSY);
	REFUSED(sched_loop_advance(LOOP, 1), EBUSY);
	for (int phase = 0; phase < 3; phase++)
		REFUSED(sched_loop_run(LOOP, (enum sched_phase)phase), phase < 2 ? EBUSY : EINVAL);
	REFUSED(sched_loop_single_step(LOOP), EBUSY);
	REFUSED(sched_loop_set_source(LOOP, ENGINE), EBUSY);
	OK(sched_loop_frame(SPARE, 1));
}

TEST(neither_phase_may_drive_its_own_loop)
{
	watch_both_phases();
	probe_calls(A, reenter);
	probe_calls(B, reenter);
	FRAME(2 * STEP, "AAB");
}

TEST(a_host_can_pull_the_steps_one_by_one)
{
	watch_both_phases();
	OK(sched_loop_advance(LOOP, 2 * STEP + STEP / 2));
	EQ(sched_clock_now(REAL), 2 * STEP + STEP / 2);
	for (int done = 0; done < 2; done++) {
		EQ(sched_clock_now(GAME), done * STEP);
		YES(sched_loop_step_due(LOOP));
		EQ_REAL(sched_loop_alpha(LOOP), 1);
		RUNS(sched_loop_run(LOOP, SCHED_FIXED), "A");
	}
	NO(sched_loop_step_due(LOOP));
	RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "B");
	EQ(sched_clock_now(GAME), 2 * STEP + STEP / 2);
	OK(sched_loop_advance(LOOP, STEP / 2 - 1));
	NO(sched_loop_step_due(LOOP));
	OK(sched_loop_advance(LOOP, 1));
	YES(sched_loop_step_due(LOOP));
}

TEST(a_fixed_pass_with_no_step_due_is_made_at_the_present)
{
	watch_both_phases();
	FRAME(STEP / 4, "B");
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "A");
	EQ(probe_of(A)->now, STEP / 4);
	EQ_REAL(sched_loop_alpha(LOOP), 0.25);
	OK(sched_clock_pause(GAME));
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "");
}

TEST(a_step_left_until_after_update_does_not_go_back)
{
	watch_both_phases();
	OK(sched_loop_advance(LOOP, STEP + 9));
	RUNS(sched_loop_run(LOOP, SCHED_UPDATE), "B");
	RUNS(sched_loop_run(LOOP, SCHED_FIXED), "A");
	EQ(probe_of(A)->now, STEP + 9);
	NO(sched_loop_step_due(LOOP));
}

TEST(a_single_step_moves_a_paused_game_by_one_step)
{
	watch_both_phases();
	world_nest(ZONE, GAME, 0.5);
	OK(sched_node_after(C, &ZONE->fixed, STEP));
	FRAME(10, "B");
	OK(sched_clock_pause(GAME));
	RUNS(sched_loop_single_step(LOOP), "AB");
	RUNS(sched_loop_single_step(LOOP), "ACB");
	EQ(sched_clock_now(REAL), 10);
	FRAME(STEP, "B");
	EQ(sched_clock_now(GAME), 2 * STEP + 10);
	OK(sched_clock_resume(GAME));
	FRAME(STEP - 10, "AB");
}

TEST(a_single_step_ignores_the_scale_and_runs_steps_that_are_owed)
{
	watch_both_phases();
	OK(sched_clock_set_scale(GAME, 0.25));
	OK(sched_loop_advance(LOOP, 4 * STEP + 3));
	RUNS(sched_loop_single_step(LOOP), "AAB");
	EQ(sched_clock_now(GAME), 2 * STEP);
	FRAME(1, "B");
	EQ(sched_clock_now(GAME), 2 * STEP + 1);
}

static void pause_the_game(struct sched_node *node)
{
	OK(sched_clock_pause(GAME));
	EQ(sched_clock_now(GAME), probe_of(node)->runs * STEP);
}

TEST(a_pause_in_a_frame_applies_from_the_next)
{
	watch_both_phases();
	probe_calls(A, pause_the_game);
	FRAME(3 * STEP + 1, "AAAB");
	FRAME(3 * STEP, "B");
	EQ(sched_clock_now(GAME), 3 * STEP + 1);
}

TEST(the_cap_is_never_under_one_step)
{
	OK(sched_loop_set_step(LOOP, 500 * MS));
	OK(sched_node_each_tick(A, &GAME->fixed));
	for (int frame = 0; frame < 100; frame++)
		FRAME(500 * MS, "A");
	EQ(sched_loop_lost(LOOP), 0);
	OK(sched_loop_set_frame_cap(LOOP, 1));
	FRAME(2 * SECOND, "A");
	EQ(sched_loop_lost(LOOP), 1500 * MS);
	OK(sched_loop_advance(LOOP, 500 * MS));
	YES(sched_loop_step_due(LOOP));
}

TEST(a_shorter_step_brings_back_the_cap_that_was_set)
{
	OK(sched_loop_set_step(LOOP, 500 * MS));
	OK(sched_loop_set_step(LOOP, STEP));
	FRAME(SECOND, "");
	EQ(sched_clock_now(GAME), 250 * MS);
}

static void halve_the_step(struct sched_node *node)
{
	(void)node;
	OK(sched_loop_set_step(LOOP, STEP / 2));
}

TEST(a_step_that_update_makes_due_is_taken_in_the_next_frame)
{
	probe_calls(B, halve_the_step);
	OK(sched_node_after(B, &GAME->update, 1));
	FRAME(STEP - 1, "B");
	EQ(sched_loop_step_due(LOOP), true);
	OK(sched_node_each_tick(A, &GAME->fixed));
	FRAME(0, "A");
}

/* What follows plays each seeded game twice, once with the short ways shut. */

enum { NODES = 6, SEEDS = 60, TURNS = 150 };

struct cast {
	struct sched_node node[NODES];
	struct sched_owner owner;
	struct sched_clock clock;
};

static const struct sched_part cast_parts[] = { SCHED_PART_ARRAY(struct cast, node, 1),
						SCHED_PART(struct cast, owner, 2),
						SCHED_PART(struct cast, clock, 3),
						SCHED_PARTS_END };

static struct game {
	struct sched_loop loop;
	struct cast cast;
	uint32_t state;
	int queues; /* how many kinds it uses, so that some games never leave the short ways */
	bool meddles;
	uint64_t trail;
} games[2], *game;

static int draw(int bound)
{
	game->state = game->state * 1664525 + 1013904223;
	return (int)(game->state >> 16) % bound;
}

static void note(int64_t value)
{
	game->trail = game->trail * 1000003 + (uint64_t)value;
}

static sched_time any_time(void)
{
	return draw(2) ? draw(4) * STEP / 2 : draw(60) * MS;
}

static struct sched_queue *any_queue(void)
{
	struct sched_loop *loop = &game->loop;
	struct sched_queue *queues[] = { &loop->game.update,	   &loop->game.fixed,
					 &game->cast.clock.update, &loop->real.update,
					 &game->cast.clock.fixed,  &loop->real.fixed };

	return queues[draw(2) ? 0 : draw(game->queues)];
}

static int change_a_node(void)
{
	struct sched_node *node = &game->cast.node[draw(NODES)];
	struct sched_queue *queue = any_queue();
	sched_time time = any_time();

	switch (draw(14)) {
	case 0:
		return sched_node_at(node, queue, sched_queue_now(queue) + time - STEP);
	case 1:
		return sched_node_then(node, time);
	case 2:
		return sched_node_every_n(node, queue, time, STEP / 2, 3);
	case 3:
		return sched_node_after_ticks(node, queue, 1 + draw(3));
	case 4:
		return sched_node_each_tick(node, queue);
	case 5:
		return sched_node_cooldown(node, queue, time);
	case 6:
		return sched_node_wake(node);
	case 7:
		return sched_node_set_owner(node, draw(3) ? &game->cast.owner : NULL);
	case 8:
		return sched_owner_pause_for(&game->cast.owner, node, queue, time);
	case 9:
	case 10:
		return sched_node_cancel(node);
	default:
		return sched_node_after(node, queue, time);
	}
}

static int change_a_clock(void)
{
	static const double scales[] = { 1, 1, 1, 0, 0.3, 2 };
	struct sched_clock *clock = draw(2) ? &game->loop.game : &game->cast.clock;

	return draw(3) ? sched_clock_set_scale(clock, scales[draw(COUNT_OF(scales))])
		       : sched_clock_skip(clock, any_time());
}

static void act(void)
{
	note(draw(12) ? change_a_node() : change_a_clock());
}

/* Moves time by some other means than a frame.  A callback may too, once it has recovered. */
static long meddle(void)
{
	static struct dial engine;
	struct sched_loop *loop = &game->loop;
	struct sched_node *taken;

	switch (draw(8)) {
	case 0:
	case 1:
		return sched_loop_advance(loop, any_time());
	case 2:
		return sched_loop_run(loop, (enum sched_phase)draw(2));
	case 3:
		return sched_loop_take(loop, (enum sched_phase)draw(2), &taken);
	case 4:
		return sched_loop_single_step(loop);
	case 5:
		return sched_loop_set_step(loop, STEP >> draw(2));
	case 6:
		engine = dial_at(0);
		return sched_loop_set_source(loop, &engine.source);
	default:
		return sched_loop_frame(loop, any_time());
	}
}

static void on_run(struct sched_node *node)
{
	note(node - game->cast.node);
	note(sched_queue_now(sched_node_queue(node)));
	note(sched_node_late(node));
	if (!draw(3))
		act();
	if (game->meddles && !draw(30)) {
		EQ(sched_loop_recover(&game->loop), 0);
		while (draw(3))
			note(meddle());
	}
}

static int note_node(struct sched_node *node, void *context)
{
	(void)context;
	note(node - game->cast.node);
	return 0;
}

static void note_bytes(const void *bytes, long size)
{
	GT(size, 0);
	for (long i = 0; i < size; i++)
		note(((const uint8_t *)bytes)[i]);
}

static void look(void)
{
	static const struct sched_callback callbacks[] = { SCHED_CALLBACK(on_run, 1),
							   SCHED_CALLBACKS_END };
	struct sched_group group = { 1, cast_parts, &game->cast, 1, NULL };
	struct sched_world world = { &game->loop, NULL, &group, 1, callbacks, NULL, 0 };
	uint8_t record[SCHED_RECORD_MAX];
	struct sched_stats stats;
	uint64_t digest;

	switch (draw(8)) {
	case 0:
		note(sched_loop_timeout(&game->loop));
		break;
	case 1:
		note((int64_t)(sched_loop_alpha(&game->loop) * 1e9));
		break;
	case 2:
		EQ(sched_world_digest(&world, &digest), 0);
		note((int64_t)digest);
		break;
	case 3:
		note_bytes(record, sched_loop_save(&game->loop, record, sizeof(record)));
		break;
	case 4:
		EQ(sched_loop_stats(&game->loop, (enum sched_phase)draw(2), &stats), 0);
		note_bytes(&stats, sizeof(stats));
		break;
	case 5:
		EQ(sched_owner_walk(&game->cast.owner, note_node, NULL), 0);
		break;
	default:
		break;
	}
}

static void hear_nothing(struct sched_tracer *tracer, enum sched_event event,
			 const struct sched_node *node)
{
	(void)tracer;
	(void)event;
	(void)node;
}

static void begin_game(int seed)
{
	*game = (struct game){ .state = (uint32_t)seed,
			       .queues = 1 + seed % 6,
			       .meddles = seed % 5 < 2 };
	sched_loop_init(&game->loop);
	EQ(sched_clock_init(&game->cast.clock, &game->loop.game), 0);
	for (int i = 0; i < NODES; i++)
		sched_node_init(&game->cast.node[i], on_run);
}

static void play_a_turn(void)
{
	while (draw(2))
		act();
	while (game->meddles && !draw(8))
		note(meddle());
	note(sched_loop_frame(&game->loop, any_time()));
	look();
	note(sched_loop_set_source(&game->loop, NULL));
}

/* A tracer shuts the short ways of arming and of a pass, and setting the step those of a frame. */
TEST(the_short_ways_give_what_the_general_ones_give)
{
	static struct sched_tracer tracer = { hear_nothing };
	struct sched_loop *general = &games[1].loop;

	for (int seed = 0; seed < SEEDS; seed++) {
		for (game = games; game < games + 2; game++)
			begin_game(seed);
		EQ(sched_loop_set_tracer(general, &tracer), 0);
		for (int turn = 0; turn < TURNS; turn++) {
			EQ(sched_loop_set_step(general, sched_loop_step_size(general)), 0);
			for (game = games; game < games + 2; game++)
				play_a_turn();
			if (games[0].trail != games[1].trail)
				FAIL("seed %d differs in turn %d", seed, turn);
		}
	}
}
