/* A save from one build is restored by another, whose parts, groups or callbacks differ. */
#include "world-camp.h"

static const struct sched_part only_effects[] = { SCHED_PART(struct unit, effect, 1),
						  SCHED_PARTS_END };
static const struct sched_callback only_heal[] = { SCHED_CALLBACK(heal, 2), SCHED_CALLBACKS_END };

/* Every part of the units but their effects is new, and is in use when the restore comes. */
TEST(new_parts_are_idle_and_usable)
{
	struct unit *unit = &camp.units[0];
	struct save save;

	camp_pitch();
	camp.groups[0].parts = only_effects;
	EQ(sched_node_after(EFFECT(1), UPDATE, 30 * MS), 0);
	save = camp_save();
	camp_pitch_busy();
	GE(sched_owner_pause(&unit->life), 0);
	GE(sched_clock_hold(&unit->time), 0);
	camp_restore(&save);
	NO(sched_node_pending(&unit->stun));
	NO(sched_owner_paused(&unit->life));
	NO(sched_owner_paused(&camp.squads[1].life));
	EQ_PTR(sched_clock_parent(&unit->time), &camp.loop.game);
	EQ(sched_owner_after(&unit->life, &unit->stun, &unit->time.update, 20 * MS), 0);
	camp_save();
	EQ_STR(camp_frame(30 * MS), "sB");
}

TEST(a_new_clock_that_is_all_zeros_is_usable)
{
	struct save save;

	camp_pitch();
	camp.groups[0].parts = only_effects;
	save = camp_save();
	camp_blank();
	camp_restore(&save);
	EQ(sched_node_after(EFFECT(3), &camp.units[3].time.fixed, STEP), 0);
	camp_save();
	EQ_STR(camp_frame(STEP), "D");
}

TEST(a_new_group_is_idle_and_usable)
{
	struct save save;

	camp_pitch();
	camp.world.groups = &camp.groups[1];
	camp.world.group_count = 1;
	save = camp_save();
	camp_pitch_busy();
	camp_restore(&save);
	EQ(sched_loop_count(&camp.loop), 0);
	for (size_t i = 0; i < UNITS; i++) {
		EQ_PTR(sched_clock_parent(&camp.units[i].time), &camp.loop.game);
		EQ(sched_node_after(EFFECT(i), &camp.units[i].time.update, STEP), 0);
	}
	camp_save();
	EQ_STR(camp_frame(STEP), "ABCD");
}

TEST(parts_that_the_build_lacks_are_dropped)
{
	struct save save;

	camp_pitch();
	EQ(sched_owner_after(&camp.units[1].life, EFFECT(0), &camp.units[0].time.update, STEP), 0);
	EQ(sched_owner_pause_for(&camp.squads[0].life, &camp.units[0].stun, UPDATE, SECOND), 0);
	EQ(sched_owner_after(&camp.squads[0].life, EFFECT(1), UPDATE, STEP + 1), 0);
	save = camp_save();
	camp_blank();
	camp.groups[0].parts = only_effects;
	camp_restore(&save);
	EQ(sched_loop_count(&camp.loop), 2);
	EQ_PTR(sched_node_owner(EFFECT(0)), NULL);
	EQ_PTR(sched_node_clock(EFFECT(0)), &camp.squads[0].time);
	EQ_STR(camp_frame(2 * STEP), "AB");
}

TEST(a_group_that_the_build_lacks_is_dropped)
{
	struct save save;

	camp_pitch();
	EQ(sched_owner_after(&camp.squads[0].life, EFFECT(0), &camp.squads[1].time.update, STEP),
	   0);
	EQ(sched_node_after(&camp.squads[0].rally, UPDATE, STEP), 0);
	save = camp_save();
	camp_blank();
	camp.world.group_count = 1;
	camp_restore(&save);
	EQ_PTR(sched_clock_parent(&camp.units[1].time), &camp.loop.game);
	camp_save();
	EQ_STR(camp_frame(STEP), "A");
}

TEST(parts_and_callbacks_are_matched_by_number)
{
	static const struct sched_part swapped_parts[] = {
		SCHED_PART(struct unit, time, 4), SCHED_PART(struct unit, effect, 2),
		SCHED_PART(struct unit, life, 3), SCHED_PART(struct unit, stun, 1), SCHED_PARTS_END
	};
	static const struct sched_callback swapped_callbacks[] = { SCHED_CALLBACK(hurt, 2),
								   SCHED_CALLBACK(heal, 1),
								   SCHED_CALLBACKS_END };
	struct save save;

	camp_pitch();
	EQ(sched_node_after(&camp.units[2].stun, UPDATE, STEP), 0);
	save = camp_save();
	camp.groups[0].parts = swapped_parts;
	camp.world.callbacks = swapped_callbacks;
	camp_restore(&save);
	EQ_STR(camp_frame(STEP), "c");
}

TEST(a_pending_node_needs_its_callback)
{
	struct save save;

	camp_pitch_busy();
	save = camp_save();
	camp_frame(STEP);
	camp.world.callbacks = only_heal;
	CAMP_REFUSES(RESTORE(save), ENXIO);
	camp.world.callbacks = NULL;
	CAMP_REFUSES(RESTORE(save), ENXIO);
}

TEST(an_idle_node_whose_callback_is_gone_keeps_its_own)
{
	struct save save;

	camp_pitch();
	save = camp_save();
	sched_node_init(EFFECT(0), heal);
	camp.world.callbacks = only_heal;
	camp_restore(&save);
	YES(sched_node_fn(EFFECT(0)) == heal);
}

static void tune(struct sched_node *node, int priority, enum sched_late_policy policy, uint32_t cap)
{
	EQ(sched_node_set_priority(node, priority), 0);
	EQ(sched_node_set_late_policy(node, policy), 0);
	EQ(sched_node_set_catch_up_cap(node, cap), 0);
}

TEST(nodes_keep_their_settings_only_if_asked)
{
	for (int keeps = 0; keeps <= 1; keeps++) {
		struct save save;

		camp_pitch();
		tune(EFFECT(0), -1, SCHED_LATE_SKIP, 7);
		tune(EFFECT(2), -1, SCHED_LATE_SKIP, 7);
		EQ(sched_node_every(EFFECT(0), UPDATE, STEP, SECOND), 0);
		EQ(sched_node_after(EFFECT(1), UPDATE, STEP), 0);
		save = camp_save();
		tune(EFFECT(0), 1, SCHED_LATE_RESTART, 9);
		tune(EFFECT(2), 1, SCHED_LATE_RESTART, 9);
		camp.world.flags = keeps ? SCHED_LOAD_KEEP_SETTINGS : 0;
		camp_restore(&save);
		for (size_t i = 0; i <= 2; i += 2) {
			EQ(sched_node_priority(EFFECT(i)), keeps ? 1 : -1);
			EQ(sched_node_late_policy(EFFECT(i)),
			   keeps ? SCHED_LATE_RESTART : SCHED_LATE_SKIP);
			EQ(sched_node_catch_up_cap(EFFECT(i)), keeps ? 9 : 7);
		}
		EQ_STR(camp_frame(STEP), keeps ? "BA" : "AB");
	}
}

TEST(a_new_node_has_no_last_run_and_a_new_owner_no_pauses)
{
	struct unit *unit = &camp.units[0];
	struct save save;

	camp_pitch();
	camp.groups[0].parts = only_effects;
	save = camp_save();
	camp_pitch();
	EQ(sched_node_after(&unit->stun, UPDATE, 1), 0);
	EQ_STR(camp_frame(1), "s");
	for (int i = 0; i < 2; i++)
		EQ(sched_owner_pause(&unit->life), 0);
	camp_restore(&save);
	EQ(sched_node_then(&unit->stun, 1), -ENOENT);
	NO(sched_owner_paused(&unit->life));
}

/* Two objects, of which a build lists the first so many nodes and clocks. */
static struct pair {
	struct sched_node nodes[2];
	struct sched_clock clocks[2];
} pairs[2];

static void list_pairs(size_t nodes, size_t clocks)
{
	static struct sched_part parts[] = { SCHED_PART_ARRAY(struct pair, nodes, 1),
					     SCHED_PART_ARRAY(struct pair, clocks, 2),
					     SCHED_PARTS_END };

	parts[0].count = nodes;
	parts[1].count = clocks;
	camp.groups[0] = (struct sched_group){ 2, parts, pairs, COUNT_OF(pairs), NULL };
}

/* The first object is alive, and the second is an unused slot. */
static struct save save_pairs(size_t nodes, size_t clocks)
{
	camp_blank();
	memset(pairs, 0, sizeof(pairs));
	list_pairs(nodes, clocks);
	EQ(sched_clock_init(&pairs[0].clocks[0], &camp.loop.game), 0);
	return camp_save();
}

TEST(a_new_clock_is_started_only_in_an_object_that_is_alive_and_keeps_its_name)
{
	struct save save = save_pairs(1, 1);

	list_pairs(1, 2);
	EQ(sched_clock_init(&pairs[0].clocks[1], &pairs[0].clocks[0]), 0);
	sched_clock_set_name(&pairs[0].clocks[1], "new");
	for (int times = 0; times < 2; times++) {
		camp_restore(&save);
		EQ_PTR(sched_clock_parent(&pairs[0].clocks[1]), &camp.loop.game);
		EQ_STR(sched_clock_name(&pairs[0].clocks[1]), "new");
		EQ_PTR(sched_clock_parent(&pairs[1].clocks[1]), NULL);
	}
}

TEST(a_new_clock_is_seen_though_as_many_nodes_are_gone)
{
	struct save save = save_pairs(2, 1);

	list_pairs(1, 2);
	camp_restore(&save);
	EQ_PTR(sched_clock_parent(&pairs[0].clocks[1]), &camp.loop.game);
}

TEST(a_new_clock_stays_under_the_real_clock)
{
	struct save save = save_pairs(1, 1);

	list_pairs(1, 2);
	EQ(sched_clock_init(&pairs[0].clocks[1], &camp.loop.real), 0);
	camp_restore(&save);
	EQ_PTR(sched_clock_parent(&pairs[0].clocks[1]), &camp.loop.real);
}

TEST(a_new_clock_is_not_started_in_the_world_of_a_queue)
{
	struct save save;

	camp_pitch_on_queue();
	camp.groups[0].parts = only_effects;
	save = camp_save();
	camp.groups[0].parts = unit_parts;
	camp_restore(&save);
	EQ(sched_node_after(EFFECT(0), &camp.units[0].time.update, 1), -EINVAL);
}
