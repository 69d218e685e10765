/* What a world's restore brings back, and what it leaves alone. */
#include "world-camp.h"

TEST(a_reused_slot_gets_its_old_callback)
{
	struct save save;
	uint64_t digest;

	camp_pitch();
	EQ(sched_node_after(EFFECT(0), UPDATE, 10 * MS), 0);
	save = camp_save();
	digest = camp_digest();
	EQ(sched_node_set_fn(EFFECT(0), heal, "heal"), 0);
	NE(camp_digest(), digest);
	camp_restore(&save);
	EQ(camp_digest(), digest);
	EQ_STR(sched_node_fn_name(EFFECT(0)), "hurt");
	EQ_STR(camp_frame(STEP), "A");
}

/* As in the worlds of the C++ header. */
TEST(nodes_may_keep_their_own_callbacks)
{
	struct save save;

	camp_pitch();
	camp.world.flags = SCHED_OWN_CALLBACKS_;
	camp.world.callbacks = NULL;
	EQ(sched_node_after(EFFECT(0), UPDATE, 10 * MS), 0);
	save = camp_save();
	EQ(sched_node_set_fn(EFFECT(0), heal, "heal"), 0);
	camp_restore(&save);
	EQ_STR(camp_frame(STEP), "a");
}

TEST(idle_nodes_get_their_callbacks_and_owners)
{
	struct save save;

	camp_pitch();
	sched_node_init(EFFECT(1), heal);
	sched_node_init(EFFECT(2), NULL);
	EQ(sched_node_set_owner(EFFECT(1), &camp.squads[0].life), 0);
	save = camp_save();
	camp_blank();
	sched_node_init(EFFECT(2), hurt);
	camp_restore(&save);
	YES(sched_node_fn(EFFECT(1)) == heal);
	NO(sched_node_fn(EFFECT(2)));
	EQ_PTR(sched_node_owner(EFFECT(1)), &camp.squads[0].life);
}

TEST(one_call_brings_back_time_clocks_owners_and_waits)
{
	struct save save;

	camp_pitch();
	EQ(sched_clock_set_scale(&camp.squads[1].time, 2), 0);
	EQ(sched_owner_after(&camp.squads[0].life, EFFECT(1), &camp.units[1].time.update, SECOND),
	   0);
	camp_frame(100 * MS);
	save = camp_save();
	camp_frame(200 * MS);
	EQ(sched_node_after(EFFECT(0), UPDATE, 1), 0);
	EQ(sched_object_fini(&camp.squads[1], squad_parts), 0);
	camp_restore(&save);
	EQ(sched_clock_now(&camp.loop.game), 100 * MS);
	EQ(sched_clock_now(&camp.units[1].time), 200 * MS);
	EQ_PTR(sched_clock_parent(&camp.units[1].time), &camp.squads[1].time);
	EQ(sched_owner_count(&camp.squads[0].life), 1);
	EQ_STR(camp_frame(200 * MS), "");
	EQ_STR(camp_frame(200 * MS - 1), "");
	EQ_STR(camp_frame(1), "B");
}

TEST(a_restore_ends_the_loans_to_game_clocks)
{
	static struct sched_calendar lent[2];
	struct save save;

	for (int nested = 0; nested < 2; nested++) {
		camp_pitch();
		save = camp_save();
		OK(sched_queue_set_calendar(UPDATE, &lent[0]));
		OK(sched_queue_set_calendar(&camp.units[0].time.fixed, nested ? &lent[1] : NULL));
		camp_restore(&save);
		NO(sched_loop_uses_range(&camp.loop, lent, sizeof(lent)));
	}
}

TEST(a_restore_follows_the_source)
{
	for (sched_time reading = 0; reading <= 100 * SECOND; reading += 50 * SECOND) {
		struct dial engine = dial_at(50 * SECOND);
		struct save save;

		camp_pitch();
		EQ(sched_loop_set_source(&camp.loop, &engine.source), 0);
		EQ(sched_node_after(EFFECT(0), UPDATE, SECOND), 0);
		save = camp_save();
		camp_blank();
		engine.now = reading;
		EQ(sched_loop_set_source(&camp.loop, &engine.source), 0);
		camp_restore(&save);
		EQ(sched_clock_now(&camp.loop.game), 50 * SECOND);
		engine.now += SECOND - 1;
		EQ(sched_loop_run(&camp.loop, SCHED_UPDATE), 0);
		engine.now++;
		EQ(sched_loop_run(&camp.loop, SCHED_UPDATE), 1);
	}
}

TEST(a_queue_keeps_its_waits_under_a_source_that_has_gone_on)
{
	struct dial engine = dial_at(0);
	struct save save;

	camp_pitch_on_queue();
	EQ(sched_queue_set_source(&camp.queue, &engine.source), 0);
	EQ(sched_node_after(EFFECT(0), &camp.queue, SECOND), 0);
	save = camp_save();
	engine.now = 100 * SECOND;
	camp_restore(&save);
	EQ(sched_queue_tick(&camp.queue, 101 * SECOND - 1), 0);
	EQ(sched_queue_tick(&camp.queue, 101 * SECOND), 1);
}

TEST(the_real_clock_goes_on)
{
	struct save save;

	camp_pitch();
	EQ(sched_node_after(EFFECT(0), MENU, 150 * MS), 0);
	EQ(sched_node_after(&camp.stray, MENU, 150 * MS), 0);
	save = camp_save();
	camp_frame(100 * MS);
	camp_restore(&save);
	EQ(sched_clock_now(&camp.loop.real), 100 * MS);
	EQ(sched_node_remaining(&camp.stray), 50 * MS);
	EQ(sched_node_remaining(EFFECT(0)), 150 * MS);
	EQ_STR(camp_frame(50 * MS), "s");
	EQ_STR(camp_frame(100 * MS), "A");
}

static struct save saved_in_step;

static void save_in_step(struct sched_node *node)
{
	(void)node;
	saved_in_step = camp_save();
}

static uint64_t digest_when_stopped;

static void come_again(struct sched_node *node)
{
	EQ(sched_node_after(node, UPDATE, 0), 0);
}

static void stop_and_save(struct sched_node *node)
{
	EQ(sched_queue_stop(UPDATE), 0);
	save_in_step(node);
	EQ(sched_world_digest(WORLD, &digest_when_stopped), 0);
}

TEST(a_stopped_pass_that_has_cut_a_chain_keeps_its_digest)
{
	static const struct sched_callback callbacks[] = { SCHED_CALLBACK(come_again, 1),
							   SCHED_CALLBACK(stop_and_save, 2),
							   SCHED_CALLBACK(hurt, 3),
							   SCHED_CALLBACKS_END };
	uint64_t digest;

	camp_pitch();
	camp.world.callbacks = callbacks;
	EFFECT(0)->fn = come_again;
	EFFECT(1)->fn = stop_and_save;
	EQ(sched_node_after(EFFECT(0), UPDATE, 0), 0);
	EQ(sched_node_after(EFFECT(1), UPDATE, MS), 0);
	camp_frame(MS);
	camp_restore(&saved_in_step);
	EQ(sched_world_digest(WORLD, &digest), 0);
	EQ(digest, digest_when_stopped);
}

TEST(a_cooldown_on_the_real_clock_keeps_its_rate)
{
	struct sched_node saver = SCHED_NODE_INIT(save_in_step), beat = SCHED_NODE_INIT(NULL);

	camp_pitch();
	EQ(sched_node_after(&saver, &camp.loop.real.fixed, 0), 0);
	camp_frame(100 * MS);
	EQ(sched_node_cooldown(&camp.stray, MENU, 30 * MS), 1);
	EQ(sched_node_each_tick(&beat, &camp.loop.real.fixed), 0);
	camp_frame(100 * MS);
	sched_node_cancel(&beat);
	camp_restore(&saved_in_step);
	EQ(sched_node_cooldown(&camp.stray, MENU, 100 * MS), 1);
	EQ(sched_node_end(&camp.stray), 230 * MS);
}

TEST(a_game_clock_that_is_in_no_group_is_detached)
{
	struct save save;

	camp_pitch();
	save = camp_save();
	EQ(sched_clock_init(&camp.outside, &camp.squads[0].time), 0);
	camp_restore(&save);
	EQ(sched_node_after(&camp.stray, &camp.outside.update, 1), -EINVAL);
}

TEST(a_save_in_a_hit_stop_or_a_menu_does_not_freeze_the_game)
{
	struct save save;

	camp_pitch();
	EQ(sched_node_after(EFFECT(0), UPDATE, STEP), 0);
	GE(sched_clock_hold(&camp.loop.game), 0);
	GE(sched_clock_pause(&camp.loop.game), 0);
	save = camp_save();
	camp_blank();
	camp_restore(&save);
	EQ_STR(camp_frame(STEP), "A");
}

TEST(a_restore_in_a_menu_leaves_the_game_stopped)
{
	struct save save;

	camp_pitch();
	EQ(sched_node_after_ticks(EFFECT(0), &camp.units[0].time.update, 1), 0);
	EQ(sched_node_after(EFFECT(1), UPDATE, STEP), 0);
	save = camp_save();
	GE(sched_clock_hold(&camp.loop.game), 0);
	camp_restore(&save);
	EQ_STR(camp_frame(STEP), "");
	GE(sched_clock_release(&camp.loop.game), 0);
	EQ_STR(camp_frame(STEP), "AB");
}

TEST(the_loop_keeps_the_settings_of_the_build)
{
	struct save save;

	camp_pitch();
	EQ(sched_node_after(EFFECT(0), UPDATE, 1), 0);
	EQ(sched_loop_set_step(&camp.loop, SECOND / 30), 0);
	EQ(sched_loop_set_frame_cap(&camp.loop, SECOND), 0);
	EQ(sched_loop_set_limit(&camp.loop, 1), 0);
	EQ(sched_loop_set_budget(&camp.loop, 1), 0);
	EQ(sched_loop_set_chain_limit(&camp.loop, 1), 0);
	sched_loop_set_enabled(&camp.loop, false);
	save = camp_save();
	camp_blank();
	camp_restore(&save);
	EQ(sched_loop_step_size(&camp.loop), STEP);
	EQ(sched_loop_frame_cap(&camp.loop), sched_loop_frame_cap(SPARE));
	EQ(sched_loop_limit(&camp.loop), sched_loop_limit(SPARE));
	EQ(sched_loop_budget(&camp.loop), sched_loop_budget(SPARE));
	EQ(sched_loop_chain_limit(&camp.loop), SCHED_CHAIN_DEFAULT);
	YES(sched_loop_enabled(&camp.loop));
}

TEST(a_node_that_has_run_can_follow_on)
{
	struct save save;

	camp_pitch();
	EQ(sched_node_after(EFFECT(0), UPDATE, 10 * MS), 0);
	EQ(sched_node_after(EFFECT(1), &camp.units[2].time.fixed, 10 * MS), 0);
	EQ_STR(camp_frame(30 * MS), "BA");
	save = camp_save();
	camp_blank();
	camp_restore(&save);
	for (size_t i = 0; i < 2; i++) {
		EQ(sched_node_then(EFFECT(i), 100 * MS), 0);
		EQ(sched_node_end(EFFECT(i)), 110 * MS);
	}
	EQ_PTR(sched_node_queue(EFFECT(1)), &camp.units[2].time.fixed);
	EQ(sched_node_then(EFFECT(2), 1), -ENOENT);
}

/* The other is due, so it comes before the tick node, and not in a pass of its own. */
TEST(what_a_take_has_left_comes_first_in_the_next_frame)
{
	struct sched_node *node;
	struct save save;

	camp_pitch();
	EQ(sched_node_after(EFFECT(0), UPDATE, 1), 0);
	EQ(sched_node_after(EFFECT(1), UPDATE, 2), 0);
	EQ(sched_loop_advance(&camp.loop, STEP), 0);
	EQ(sched_loop_take(&camp.loop, SCHED_UPDATE, &node), 1);
	EQ(sched_node_each_tick(EFFECT(2), UPDATE), 0);
	save = camp_save();
	for (int restored = 0; restored <= 1; restored++) {
		EQ_STR(camp_frame(STEP), "BC");
		EQ(sched_node_late(EFFECT(1)), 2 * STEP - 2);
		camp_restore(&save);
	}
}

TEST(an_overdue_node_is_not_held_by_a_later_pause_in_any_order_of_groups)
{
	for (size_t first = 0; first < 2; first++) {
		struct sched_group groups[2];
		struct save save;

		camp_pitch();
		camp_frame(7 * MS);
		EQ(sched_node_set_owner(EFFECT(0), &camp.squads[0].life), 0);
		EQ(sched_node_at(EFFECT(0), UPDATE, 2 * MS), 0);
		save = camp_save();
		GE(sched_owner_pause(&camp.squads[0].life), 0);
		groups[0] = camp.groups[first];
		groups[1] = camp.groups[!first];
		camp.world.groups = groups;
		camp_restore(&save);
		EQ(sched_node_end(EFFECT(0)), 2 * MS);
		NO(sched_owner_paused(&camp.squads[0].life));
		camp.world.groups = camp.groups;
	}
}

static struct save from_callback;

static void save_here(struct sched_node *node)
{
	(void)node;
	from_callback = camp_save();
}

TEST(a_save_in_a_callback_finishes_its_frame_before_a_later_real_timer)
{
	camp_pitch();
	sched_node_init(&camp.stray, save_here);
	EQ(sched_node_after(&camp.stray, UPDATE, 1), 0);
	EQ(sched_node_after(EFFECT(0), UPDATE, 2), 0);
	EQ(sched_node_after(EFFECT(1), MENU, STEP + 1), 0);
	EQ_STR(camp_frame(STEP), "A");
	camp_blank();
	camp_restore(&from_callback);
	EQ(sched_loop_advance(&camp.loop, STEP), 0);
	EQ(sched_loop_run(&camp.loop, SCHED_UPDATE), 2);
	EQ_STR(camp_letters(), "AB");
	EQ(sched_node_late(EFFECT(0)), STEP - 2);
}

static uint64_t digest_of_tie(size_t first, size_t second, struct sched_queue *queue)
{
	camp_pitch();
	EQ(sched_node_after(EFFECT(first), UPDATE, STEP), 0);
	EQ(sched_node_after(EFFECT(second), queue, STEP), 0);
	return camp_digest();
}

TEST(the_digest_covers_arming_order)
{
	struct sched_queue *nested = &camp.squads[0].time.update;
	uint64_t digest = digest_of_tie(0, 1, UPDATE);

	EQ_STR(camp_frame(STEP), "AB");
	EQ(digest_of_tie(0, 1, UPDATE), digest);
	NE(digest_of_tie(1, 0, UPDATE), digest);
	EQ_STR(camp_frame(STEP), "BA");
	digest = digest_of_tie(0, 1, nested);
	EQ(sched_node_after(EFFECT(0), UPDATE, STEP), 0);
	NE(camp_digest(), digest);
}

TEST(the_digest_covers_game_time_and_not_the_order_of_groups)
{
	uint64_t digest;

	camp_pitch_busy();
	digest = camp_digest();
	camp.groups[2] = camp.groups[0];
	camp.world.groups = &camp.groups[1];
	EQ(camp_digest(), digest);
	EQ(sched_clock_skip(&camp.loop.game, 1), 0);
	NE(camp_digest(), digest);
}

TEST(a_record_cannot_ask_for_a_year_of_steps)
{
	struct save save;

	camp_pitch();
	EQ(sched_node_each_tick(EFFECT(0), &camp.loop.game.fixed), 0);
	EQ(sched_loop_set_frame_cap(&camp.loop, NEVER), 0);
	EQ(sched_loop_advance(&camp.loop, SECOND * 86400 * 365), 0);
	save = camp_save();
	camp_blank();
	camp_restore(&save);
	for (int frame = 0; frame < 2; frame++) {
		sched_time steps = (sched_time)strlen(camp_frame(STEP));

		GT(steps, 0);
		GE(sched_loop_frame_cap(&camp.loop) / STEP + 1, steps);
	}
}

struct tally {
	struct sched_tracer tracer;
	int events[SCHED_EVENT_DONE + 1];
};

static void count_event(struct sched_tracer *tracer, enum sched_event event,
			const struct sched_node *node)
{
	(void)node;
	sched_container_of(tracer, struct tally, tracer)->events[event]++;
}

TEST(a_tracer_hears_of_each_timer_that_goes_and_comes)
{
	struct tally tally = { .tracer = { count_event } };
	struct save save;

	camp_pitch_busy();
	save = camp_save();
	EQ(sched_loop_count(&camp.loop), 6);
	YES(sched_node_cancel(EFFECT(0)));
	EQ(sched_node_after(&camp.stray, MENU, SECOND), 0);
	EQ(sched_loop_set_tracer(&camp.loop, &tally.tracer), 0);
	camp_save();
	camp_digest();
	camp_restore(&save);
	EQ(tally.events[SCHED_EVENT_CANCEL], 5);
	EQ(tally.events[SCHED_EVENT_ARM], 6);
	EQ(tally.events[SCHED_EVENT_RUN], 0);
	EQ(strlen(camp_frame(100 * MS)), tally.events[SCHED_EVENT_RUN]);
	GT(tally.events[SCHED_EVENT_RUN], 0);
}

static uint64_t digest_after(int armings, sched_time in_menu)
{
	camp_pitch();
	EQ(sched_clock_set_scale(&camp.loop.game, 1.0 / 3), 0);
	for (int i = 0; i < armings; i++)
		EQ(sched_node_after(EFFECT(0), UPDATE, SECOND), 0);
	camp_frame(4);
	if (in_menu) {
		EQ(sched_clock_pause(&camp.loop.game), 0);
		camp_frame(in_menu);
		EQ(sched_clock_resume(&camp.loop.game), 0);
	}
	camp_frame(3);
	return camp_digest();
}

TEST(the_digest_covers_neither_earlier_armings_nor_the_time_in_a_menu)
{
	EQ(digest_after(2, 0), digest_after(1, 0));
	EQ(digest_after(1, 10 * MS), digest_after(1, 0));
}

TEST(the_queue_of_a_world_may_lie_where_the_loop_was_that_an_idle_node_last_ran_in)
{
	static union {
		struct sched_loop loop;
		struct sched_queue queue;
	} block;
	struct save save;

	camp_pitch_on_queue();
	sched_loop_init(&block.loop);
	EQ(sched_node_after(EFFECT(0), &block.loop.game.fixed, 1), 0);
	EQ(sched_loop_frame(&block.loop, STEP), 1);
	sched_loop_fini(&block.loop);
	sched_queue_init(&block.queue, 0);
	camp.world.queue = &block.queue;
	save = camp_save();
	camp_restore(&save);
	EQ(sched_node_then(EFFECT(0), 1), -ENOENT);
}
