/* A world loses nothing in silence, and a call that fails changes nothing. */
#include "forge.h"
#include "world-camp.h"

#include <stdlib.h>

static void cannot_be_saved(int error)
{
	struct save save;
	uint64_t digest = 7;

	CAMP_REFUSES(sched_world_save(WORLD, save.bytes, sizeof(save.bytes)), error);
	CAMP_REFUSES(sched_world_digest(WORLD, &digest), error);
	EQ(digest, 7);
}

static void is_unlisted(const struct sched_node *node)
{
	cannot_be_saved(ENXIO);
	EQ_PTR(sched_world_unlisted(WORLD), node);
}

TEST(a_game_timer_that_is_in_no_group_is_named)
{
	struct sched_queue *const queues[] = { UPDATE, &camp.loop.game.fixed,
					       &camp.units[3].time.update, &camp.outside.fixed };

	camp_pitch_busy();
	EQ(sched_clock_init(&camp.outside, &camp.units[0].time), 0);
	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		EQ(sched_node_after(&camp.stray, queues[i], NEVER), 0);
		is_unlisted(&camp.stray);
		GE(sched_node_pause(&camp.stray), 0);
		is_unlisted(&camp.stray);
		YES(sched_node_cancel(&camp.stray));
		EQ(sched_node_each_tick(&camp.stray, queues[i]), 0);
		is_unlisted(&camp.stray);
		YES(sched_node_cancel(&camp.stray));
	}
	EQ(sched_node_after(&camp.stray, MENU, 1), 0);
	EQ_PTR(sched_world_unlisted(WORLD), NULL);
	camp_save();
}

TEST(a_timer_of_a_queue_that_is_in_no_group_is_named)
{
	camp_pitch_on_queue();
	EQ(sched_node_after(&camp.stray, &camp.queue, 1), 0);
	is_unlisted(&camp.stray);
}

/* The loop then has as many timers as the groups have. */
TEST(a_listed_real_timer_does_not_hide_an_unlisted_game_timer)
{
	camp_pitch();
	EQ(sched_node_after(EFFECT(0), MENU, 1), 0);
	EQ(sched_node_after(&camp.stray, UPDATE, 1), 0);
	is_unlisted(&camp.stray);
}

static bool excuse_stray(const struct sched_world *world, const struct sched_node *node)
{
	EQ_PTR(world, WORLD);
	return node == &camp.stray;
}

static bool excuse_any(const struct sched_world *world, const struct sched_node *node)
{
	return world && node;
}

TEST(an_excused_timer_is_left_out_and_a_restore_cancels_it)
{
	struct sched_node other = SCHED_NODE_INIT(hurt);
	struct save save;

	camp_pitch_busy();
	camp.world.unsaved = excuse_stray;
	EQ(sched_owner_after(&camp.squads[0].life, &camp.stray, UPDATE, 1), 0);
	EQ(sched_node_after(&other, UPDATE, 2), 0);
	is_unlisted(&other);
	YES(sched_node_cancel(&other));
	EQ_PTR(sched_world_unlisted(WORLD), NULL);
	save = camp_save();
	camp_restore(&save);
	NO(sched_node_pending(&camp.stray));
	EQ(sched_owner_count(&camp.squads[0].life), 1);
}

TEST(a_callback_that_is_not_listed_is_named_and_cannot_be_excused)
{
	camp_pitch();
	camp.world.unsaved = excuse_any;
	sched_node_init(EFFECT(2), arm_again);
	is_unlisted(EFFECT(2));
	EQ(sched_node_after(EFFECT(2), UPDATE, 1), 0);
	is_unlisted(EFFECT(2));
}

TEST(a_part_cannot_depend_on_what_is_outside_the_world)
{
	camp_pitch();
	EQ(sched_clock_init(&camp.outside, &camp.loop.game), 0);
	EQ(sched_node_after(EFFECT(1), &camp.outside.update, 1), 0);
	is_unlisted(EFFECT(1));
	EQ(sched_node_after(EFFECT(1), &camp.queue, 1), 0);
	is_unlisted(EFFECT(1));
	EQ(sched_node_after(EFFECT(1), &SPARE->game.update, 1), 0);
	cannot_be_saved(EXDEV);
	EQ(sched_owner_after(&camp.stranger, EFFECT(1), UPDATE, 1), 0);
	is_unlisted(EFFECT(1));
	EQ(sched_node_set_owner(EFFECT(1), NULL), 0);
	camp_save();
	EQ(sched_clock_set_parent(&camp.units[0].time, &camp.outside), 0);
	cannot_be_saved(ENXIO);
}

static void is_refused_by_all(const struct save *save, int error)
{
	cannot_be_saved(error);
	CAMP_REFUSES(RESTORE(*save), error);
}

static void *lacks_the_last(const struct sched_group *group, size_t index)
{
	return index + 1 < group->count ? &camp.units[index] : NULL;
}

TEST(a_world_must_be_well_formed)
{
	struct sched_world good;
	struct save save;
	uint64_t digest;

	camp_pitch_busy();
	good = camp.world;
	save = camp_save();
	CAMP_REFUSES(sched_world_save(NULL, save.bytes, save.size), EINVAL);
	CAMP_REFUSES(sched_world_restore(NULL, save.bytes, save.size), EINVAL);
	CAMP_REFUSES(sched_world_restore(WORLD, NULL, save.size), EINVAL);
	CAMP_REFUSES(sched_world_digest(NULL, &digest), EINVAL);
	CAMP_REFUSES(sched_world_digest(WORLD, NULL), EINVAL);
	EQ_PTR(sched_world_unlisted(NULL), NULL);
	camp.world.queue = &camp.queue;
	is_refused_by_all(&save, EINVAL);
	camp.world.loop = NULL;
	camp.world.queue = NULL;
	is_refused_by_all(&save, EINVAL);
	camp.world.queue = UPDATE;
	is_refused_by_all(&save, EINVAL);
	camp.world = good;
	camp.world.flags = 2;
	is_refused_by_all(&save, EINVAL);
	camp.world = good;
	camp.world.groups = NULL;
	is_refused_by_all(&save, EINVAL);
	camp.world = good;
	camp.groups[1].objects = NULL;
	is_refused_by_all(&save, EINVAL);
	camp.groups[1].objects = camp.squads;
	camp.groups[1].parts = NULL;
	is_refused_by_all(&save, EINVAL);
	camp.groups[1].parts = squad_parts;
	camp.groups[0].at = lacks_the_last;
	is_refused_by_all(&save, EINVAL);
}

TEST(a_world_may_have_no_groups_or_very_many)
{
	static const struct sched_part no_parts[] = { SCHED_PARTS_END };
	static struct sched_group groups[1100];
	static uint8_t record[20000];

	for (uint32_t i = 0; i < COUNT_OF(groups); i++)
		groups[i] = (struct sched_group){ .number = i, .parts = no_parts };
	camp_blank();
	for (int many = 0; many <= 1; many++) {
		long size;

		camp.world.groups = many ? groups : NULL;
		camp.world.group_count = many ? COUNT_OF(groups) : 0;
		size = sched_world_save(WORLD, record, sizeof(record));
		GT(size, 0);
		EQ(sched_world_restore(WORLD, record, sizeof(record)), size);
	}
}

TEST(a_byte_copy_of_a_queue_is_no_world)
{
	struct sched_queue copy;
	struct save save;

	camp_pitch_on_queue();
	EQ(sched_node_after(EFFECT(0), &camp.queue, 1), 0);
	save = camp_save();
	copy = camp.queue;
	camp.world.queue = &copy;
	is_refused_by_all(&save, EFAULT);
}

TEST(no_clock_of_a_world_is_in_another_loop)
{
	for (int on_queue = 0; on_queue <= 1; on_queue++) {
		struct save save;

		(on_queue ? camp_pitch_on_queue : camp_blank)();
		save = camp_save();
		EQ(sched_clock_init(&camp.units[1].time, &SPARE->game), 0);
		is_refused_by_all(&save, EXDEV);
		sched_clock_fini(&camp.units[1].time);
	}
}

TEST(a_number_cannot_be_used_twice)
{
	static const struct sched_callback callbacks[] = { SCHED_CALLBACK(hurt, 1),
							   SCHED_CALLBACK(arm_again, 9),
							   SCHED_CALLBACK(heal, 1),
							   SCHED_CALLBACKS_END };
	static const struct sched_callback neighbours[] = { SCHED_CALLBACK(hurt, 1),
							    SCHED_CALLBACK(heal, 1),
							    SCHED_CALLBACKS_END };
	static const struct sched_part parts[] = { SCHED_PART(struct squad, time, 1),
						   SCHED_PART(struct squad, rally, 1),
						   SCHED_PARTS_END };
	struct save save;

	camp_pitch_busy();
	save = camp_save();
	camp.world.callbacks = callbacks;
	is_refused_by_all(&save, EEXIST);
	camp.world.callbacks = neighbours;
	is_refused_by_all(&save, EEXIST);
	camp.world.callbacks = camp_callbacks;
	camp.groups[1].parts = parts;
	is_refused_by_all(&save, EEXIST);
	camp.groups[1].parts = squad_parts;
	camp.groups[1].number = camp.groups[0].number;
	is_refused_by_all(&save, EEXIST);
}

static void *always_the_first(const struct sched_group *group, size_t index)
{
	(void)index;
	return group->objects;
}

TEST(an_object_cannot_be_listed_twice)
{
	struct save save;

	camp_pitch();
	EQ(sched_node_after(&camp.squads[0].rally, UPDATE, 1), 0);
	save = camp_save();
	camp.groups[2] = (struct sched_group){ 3, squad_parts, camp.squads, 1, NULL };
	camp.world.group_count = 3;
	is_refused_by_all(&save, EEXIST);
	camp.world.group_count = 2;
	camp.groups[0].at = always_the_first;
	EQ(sched_node_after(EFFECT(0), UPDATE, 1), 0);
	is_refused_by_all(&save, EEXIST);
}

TEST(an_idle_node_or_a_clock_that_is_listed_twice_is_not_restored)
{
	static const struct sched_part lists[][2] = {
		{ SCHED_PART(struct unit, effect, 1), SCHED_PARTS_END },
		{ SCHED_PART(struct unit, time, 1), SCHED_PARTS_END },
	};

	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		struct save save;

		camp_blank();
		camp.groups[0].parts = lists[i];
		save = camp_save();
		camp.groups[0].at = always_the_first;
		CAMP_REFUSES(RESTORE(save), EEXIST);
	}
}

TEST(a_group_must_have_as_many_objects_as_were_saved)
{
	struct save fewer, more;

	camp_pitch();
	more = camp_save();
	camp.groups[0].count--;
	fewer = camp_save();
	CAMP_REFUSES(RESTORE(more), ERANGE);
	camp.groups[0].count++;
	CAMP_REFUSES(RESTORE(fewer), ERANGE);
}

TEST(a_save_stays_within_its_buffer)
{
	struct save save;

	camp_pitch_busy();
	save = camp_save();
	GE(sched_world_save(WORLD, NULL, 0), save.size);
	for (size_t size = 1; size <= save.size; size++) {
		uint8_t *room = malloc(size);

		if (size < save.size) {
			CAMP_REFUSES(sched_world_save(WORLD, room, size), ENOBUFS);
		} else {
			EQ(sched_world_save(WORLD, room, size), size);
			EQ_MEM(room, save.bytes, size);
		}
		free(room);
	}
}

static struct save to_restore;

static void restore_here(struct sched_node *node)
{
	CAMP_REFUSES(RESTORE(to_restore), EBUSY);
	hurt(node);
}

TEST(a_callback_cannot_restore)
{
	camp_pitch();
	to_restore = camp_save();
	sched_node_init(&camp.stray, restore_here);
	EQ(sched_node_after(&camp.stray, MENU, 0), 0);
	EQ_STR(camp_frame(STEP), "s");
	EQ(sched_node_after(&camp.stray, &camp.loop.game.fixed, 0), 0);
	EQ_STR(camp_frame(STEP), "s");
	camp_pitch_on_queue();
	to_restore = camp_save();
	sched_node_init(&camp.stray, restore_here);
	EQ(sched_node_after(&camp.stray, &camp.queue, 0), 0);
	EQ(sched_queue_tick(&camp.queue, 1), 1);
}

TEST(a_record_of_another_kind_is_refused)
{
	struct save of_queue, of_loop, other;

	camp_pitch_on_queue();
	of_queue = camp_save();
	camp_pitch();
	of_loop = camp_save();
	CAMP_REFUSES(RESTORE(of_queue), ENOMSG);
	other.size = (size_t)sched_loop_save(&camp.loop, other.bytes, sizeof(other.bytes));
	CAMP_REFUSES(RESTORE(other), ENOMSG);
	other.size = (size_t)sched_array_save(camp.squads, SQUADS, squad_parts, other.bytes,
					      sizeof(other.bytes), NULL);
	CAMP_REFUSES(RESTORE(other), ENOMSG);
	CAMP_REFUSES(sched_loop_load_game(&camp.loop, of_loop.bytes, of_loop.size), ENOMSG);
	CAMP_REFUSES(sched_array_load(camp.squads, SQUADS, squad_parts, &camp.loop, of_loop.bytes,
				      of_loop.size, NULL, 0),
		     ENOMSG);
	camp_pitch_on_queue();
	CAMP_REFUSES(RESTORE(of_loop), ENOMSG);
}

/* From a block of just that size, so that a memory checker sees any read beyond it. */
static long restore_exactly(const uint8_t *bytes, size_t size)
{
	uint8_t *block = malloc(size + !size);
	long result = sched_world_restore(WORLD, memcpy(block, bytes, size), size);

	free(block);
	return result;
}

static void is_refused_as_the_check_says(const uint8_t *bytes, size_t size)
{
	long verdict = sched_record_check(bytes, size);

	LT(verdict, 0);
	CAMP_REFUSES(restore_exactly(bytes, size), (int)-verdict);
}

TEST(a_record_that_is_cut_short_damaged_or_foreign_is_refused)
{
	static const uint8_t text[] = "These bytes were written by some other program.";
	struct save save;

	camp_pitch_busy();
	save = camp_save();
	camp_frame(STEP);
	for (size_t i = 0; i < save.size; i++) {
		is_refused_as_the_check_says(save.bytes, i);
		save.bytes[i] ^= (uint8_t)(1U << i % 8);
		is_refused_as_the_check_says(save.bytes, save.size);
		save.bytes[i] ^= (uint8_t)(1U << i % 8);
	}
	is_refused_as_the_check_says(text, sizeof(text));
	EQ(sched_record_check(save.bytes, sizeof(save.bytes)), save.size);
	EQ(restore_exactly(save.bytes, sizeof(save.bytes)), save.size);
}

static int discard(void *context, const char *bytes, size_t size)
{
	(void)bytes;
	*(size_t *)context += size;
	return 0;
}

/* Its sums are right, so only the reader's own judgement stands between it and the loop. */
static bool survives_edit(const struct save *sound, size_t at, uint8_t value)
{
	struct save edited = *sound, again;
	size_t written = 0;
	long result;

	edited.bytes[at] = value;
	forge_seal(edited.bytes, edited.size);
	camp_remember();
	result = restore_exactly(edited.bytes, edited.size);
	if (result < 0) {
		camp_refused(WHERE("an edited record"), result, (int)-result);
		return false;
	}
	EQ(sched_record_dump(edited.bytes, edited.size, SCHED_DUMP_TABLE, discard, &written), 0);
	GT(written, 0);
	camp_check();
	again = camp_save();
	camp_restore(&again);
	/* The letters of a flood of runs would not fit. */
	for (size_t i = 0; i < UNITS; i++)
		EQ(sched_node_set_fn(EFFECT(i), NULL, NULL), 0);
	GE(sched_loop_frame(&camp.loop, STEP), 0);
	camp_check();
	camp_pitch_busy();
	return true;
}

TEST(an_edited_record_is_refused_or_gives_a_sound_game)
{
	size_t accepted = 0, tried = 0;
	struct save save;

	camp_pitch_busy();
	save = camp_save();
	for (size_t at = HEAD_SIZE; at < save.size; at++, tried += 2) {
		accepted += survives_edit(&save, at, save.bytes[at] ^ 1);
		accepted += survives_edit(&save, at, (uint8_t)~save.bytes[at]);
	}
	GT(accepted, 0);
	LT(accepted, tried);
}

TEST(a_record_that_claims_too_many_armings_is_refused)
{
	enum { COUNT_AT = HEAD_SIZE + 1 + 8 + 8, COUNT_SIZE = 7 };
	struct save save;

	camp_pitch();
	EQ(sched_node_after(EFFECT(0), UPDATE, 1), 0);
	EQ(sched_node_after(EFFECT(1), UPDATE, 1), 0);
	save = camp_save();
	EQ(forge_get(save.bytes + COUNT_AT, COUNT_SIZE), 2);
	forge_put(save.bytes + COUNT_AT, COUNT_SIZE, UINT64_C(1) << 55);
	forge_seal(save.bytes, save.size);
	CAMP_REFUSES(RESTORE(save), EDOM);
}

/* The places are those of gamesched-records(5), in the world of a queue. */
enum { QUEUE_TIME_SIZE = 1 + 57, SECTION_AT = HEAD_SIZE + QUEUE_TIME_SIZE, SECTION_HEAD = 16 };

static void is_impossible_with(struct save save, size_t at, size_t size, uint64_t value)
{
	forge_put(save.bytes + at, size, value);
	forge_seal(save.bytes, save.size);
	EQ(sched_record_check(save.bytes, save.size), -EDOM);
	CAMP_REFUSES(RESTORE(save), EDOM);
}

TEST(a_record_has_all_of_its_time_and_each_group_once)
{
	struct save save;

	camp_pitch_on_queue();
	save = camp_save();
	is_impossible_with(save, SECTION_AT + 4, 4, camp.groups[1].number);
	camp.world.group_count = 0;
	save = camp_save();
	EQ(save.size, SECTION_AT + PADDING);
	is_impossible_with(save, HEAD_SIZE, 1, 1);
}

static struct save save_one(const struct sched_part *parts)
{
	camp.groups[0] = (struct sched_group){ 2, parts, camp.units, 1, NULL };
	camp.world.group_count = 1;
	return camp_save();
}

TEST(a_node_in_the_record_of_a_queue_waits_on_nothing_else)
{
	enum { TYPE_AT = SECTION_AT + SECTION_HEAD + ROW_SIZE + 2, NUMBER_AT = TYPE_AT + 5 };
	struct save save;

	camp_pitch_on_queue();
	EQ(sched_node_after(EFFECT(0), &camp.queue, 1), 0);
	save = save_one(
		(struct sched_part[]){ SCHED_PART(struct unit, effect, 1), SCHED_PARTS_END });
	EQ(save.bytes[TYPE_AT], REF_GAME);
	for (enum ref type = REF_REAL; type <= REF_QUEUE; type++)
		is_impossible_with(save, TYPE_AT, 1, type);
	is_impossible_with(save, NUMBER_AT, 1, 1);
}

TEST(a_clock_in_the_record_of_a_queue_is_detached)
{
	enum { TYPE_AT = SECTION_AT + SECTION_HEAD + ROW_SIZE + 4 + 1 };
	struct save save;

	camp_pitch_on_queue();
	EQ(sched_clock_init(&camp.units[0].time, GAME), 0);
	sched_clock_fini(&camp.units[0].time);
	save = save_one((struct sched_part[]){ SCHED_PART(struct unit, time, 1), SCHED_PARTS_END });
	EQ(save.bytes[TYPE_AT - 1], 1); /* it is set up */
	is_impossible_with(save, TYPE_AT, 1, REF_GAME);
}
