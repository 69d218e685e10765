/*
 * Old bytes are copied over objects, which are then loaded.  A load works or gives -EFAULT, and
 * never succeeds with a broken loop or another future.
 */
#include "world-camp.h"

#include <stddef.h>
#include <stdio.h>

enum route { BY_WORLD, BY_ARRAYS, BY_OBJECTS, ROUTES };

/* What the game does between the save and the copy. */
enum sequel { NOTHING, FRAMES, REARMING, NEW_STUN, NO_STUN, NEW_PARENT, DEATH, SEQUELS };

#define SPAN(member)                                                                               \
	{                                                                                          \
		offsetof(struct camp, member), sizeof(camp.member)                                 \
	}

/* What is copied over. */
static const struct span {
	size_t offset, size;
} spans[] = {
	{ offsetof(struct camp, squads), sizeof(camp.squads) + sizeof(camp.units) },
	SPAN(units),
	SPAN(squads),
	SPAN(units[0]),
	SPAN(units[1]),
	SPAN(squads[1]),
	SPAN(units[0].stun),
	SPAN(units[2].effect),
	SPAN(units[3].time),
	SPAN(squads[0].life),
	SPAN(squads[1].life),
};

/* Their source: the game at the save, zeros, or the game with each node initialised again. */
enum filling { OLD_BYTES, ZEROS, OLD_BYTES_AND_INIT, FILLINGS };

static struct camp old;
static struct save world_save, array_saves[2], squad_saves[SQUADS], unit_saves[UNITS];
static char future[256];

static bool name(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	(void)directory;
	(void)kind;
	*id = (uint64_t)((const char *)thing - (const char *)&camp);
	return true;
}

static void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	(void)directory;
	(void)kind;
	return (char *)&camp + id;
}

static struct sched_directory by_offset = { name, find, NULL };

static void save_array(struct save *save, void *array, size_t count, const struct sched_part *parts)
{
	long size =
		sched_array_save(array, count, parts, save->bytes, sizeof(save->bytes), &by_offset);

	GT(size, 0);
	save->size = (size_t)size;
}

static void save_all(void)
{
	camp_pitch_busy();
	world_save = camp_save();
	save_array(&array_saves[0], camp.squads, SQUADS, squad_parts);
	save_array(&array_saves[1], camp.units, UNITS, unit_parts);
	for (size_t i = 0; i < SQUADS; i++)
		save_array(&squad_saves[i], &camp.squads[i], 1, squad_parts);
	for (size_t i = 0; i < UNITS; i++)
		save_array(&unit_saves[i], &camp.units[i], 1, unit_parts);
	memcpy(&old, &camp, sizeof(camp));
	memcpy(future, camp_frame(200 * MS), sizeof(future));
}

static void play(enum sequel sequel)
{
	switch (sequel) {
	case FRAMES:
		camp_frame(100 * MS);
		break;
	case REARMING:
		for (size_t i = 0; i < UNITS; i++)
			EQ(sched_node_after(EFFECT(i), UPDATE, SECOND), 0);
		break;
	case NEW_STUN:
		EQ(sched_owner_pause_for(&camp.squads[0].life, &camp.units[1].stun, UPDATE, SECOND),
		   0);
		break;
	case NO_STUN:
		YES(sched_node_cancel(&camp.units[0].stun));
		break;
	case NEW_PARENT:
		EQ(sched_clock_set_parent(&camp.units[3].time, &camp.units[0].time), 0);
		break;
	case DEATH:
		EQ(sched_object_fini(&camp.squads[1], squad_parts), 0);
		break;
	default:
		break;
	}
}

static void fill(struct span span, enum filling filling)
{
	char *start = (char *)&camp + span.offset;

	if (filling == ZEROS)
		memset(start, 0, span.size);
	else
		memcpy(start, (char *)&old + span.offset, span.size);
	/* sched_node_init() would report the misuse if assertions are on. */
	for (size_t i = 0; filling == OLD_BYTES_AND_INIT && i < UNITS; i++)
		if ((char *)EFFECT(i) >= start && (char *)EFFECT(i) < start + span.size)
			*EFFECT(i) = (struct sched_node)SCHED_NODE_INIT(hurt);
}

static char where[128];

/* Returns whether the load worked. */
static bool judge(long result)
{
	struct sched_fault fault;

	if (result < 0)
		camp_refused(where, result, EFAULT);
	else if (sched_loop_check(&camp.loop, &fault))
		FAIL("%s: the load succeeded, but %s", where, fault.what);
	return result >= 0;
}

static bool loads(const struct save *save, void *array, size_t count,
		  const struct sched_part *parts)
{
	camp_remember();
	if (count == 1)
		return judge(sched_object_load_with(array, parts, &camp.loop, save->bytes,
						    save->size, &by_offset));
	return judge(sched_array_load(array, count, parts, &camp.loop, save->bytes, save->size,
				      &by_offset, 0));
}

static bool loads_all(enum route route)
{
	bool worked = true;

	if (route == BY_WORLD) {
		camp_remember();
		return judge(RESTORE(world_save));
	}
	if (route == BY_ARRAYS)
		return loads(&array_saves[0], camp.squads, SQUADS, squad_parts) &&
		       loads(&array_saves[1], camp.units, UNITS, unit_parts);
	for (size_t i = 0; worked && i < SQUADS; i++)
		worked = loads(&squad_saves[i], &camp.squads[i], 1, squad_parts);
	for (size_t i = 0; worked && i < UNITS; i++)
		worked = loads(&unit_saves[i], &camp.units[i], 1, unit_parts);
	return worked;
}

/* Arrays leave game time alone, so their steps may fall elsewhere.  Their stun must still end. */
static void has_its_future(enum route route)
{
	const char *letters;

	expect_equal(where, sched_owner_paused(&camp.squads[0].life), false);
	expect_equal(where, sched_owner_paused(&camp.squads[1].life), true);
	expect_equal(where, (int64_t)sched_loop_count(&camp.loop), 6);
	letters = camp_frame(200 * MS);
	expect_equal(where, sched_owner_paused(&camp.squads[1].life), false);
	if (route == BY_WORLD)
		expect_string(where, letters, future);
}

static bool tries(enum route route, enum sequel sequel, size_t span, enum filling filling,
		  bool ends_game)
{
	snprintf(where, sizeof(where), "route %d, sequel %d, span %zu, filling %d", (int)route,
		 (int)sequel, span, (int)filling);
	memcpy(&camp, &old, sizeof(camp));
	play(sequel);
	if (ends_game)
		sched_clock_fini(&camp.loop.game);
	fill(spans[span], filling);
	if (!loads_all(route))
		return false;
	has_its_future(route);
	return true;
}

static void try_all(enum route route, bool ends_game)
{
	size_t worked = 0;

	save_all();
	for (enum sequel sequel = NOTHING; sequel < SEQUELS; sequel++)
		for (size_t span = 0; span < COUNT_OF(spans); span++)
			for (enum filling filling = OLD_BYTES; filling < FILLINGS; filling++) {
				/* An array's load needs its nodes to have their callbacks. */
				if (filling == ZEROS && route != BY_WORLD)
					continue;
				if (tries(route, sequel, span, filling, ends_game))
					worked++;
				else if (ends_game)
					FAIL("%s: refused, though the game had been ended", where);
			}
	GT(worked, 0);
}

TEST(a_world_is_restored_over_stale_bytes_or_refuses)
{
	try_all(BY_WORLD, false);
}

TEST(a_world_is_restored_over_any_bytes_once_the_game_is_ended)
{
	try_all(BY_WORLD, true);
}

TEST(arrays_are_loaded_over_stale_bytes_or_refuse)
{
	try_all(BY_ARRAYS, false);
}

TEST(arrays_are_loaded_over_any_bytes_once_the_game_is_ended)
{
	try_all(BY_ARRAYS, true);
}

TEST(objects_are_loaded_over_stale_bytes_or_refuse)
{
	try_all(BY_OBJECTS, false);
}

TEST(objects_are_loaded_over_any_bytes_once_the_game_is_ended)
{
	try_all(BY_OBJECTS, true);
}

TEST(a_byte_copy_of_a_pending_node_is_neither_saved_nor_restored_over)
{
	struct save save;
	uint64_t digest;

	camp_pitch_busy();
	save = camp_save();
	memcpy(&camp.units[1].stun, EFFECT(0), sizeof(struct sched_node));
	CAMP_REFUSES(sched_world_digest(WORLD, &digest), EFAULT);
	CAMP_REFUSES(RESTORE(save), EFAULT);
	CAMP_REFUSES(sched_world_save(WORLD, save.bytes, sizeof(save.bytes)), EFAULT);
}

TEST(an_array_gives_no_wait_to_a_node_that_has_lost_its_callback)
{
	save_all();
	sched_node_cancel(EFFECT(2));
	sched_node_init(EFFECT(2), NULL);
	CAMP_REFUSES(sched_array_load(camp.units, UNITS, unit_parts, &camp.loop,
				      array_saves[1].bytes, array_saves[1].size, &by_offset, 0),
		     ENXIO);
}

/* The parts then claim just as much as the loop has. */
TEST(a_byte_copy_of_a_timer_or_a_clock_that_is_in_no_group_is_not_restored_over)
{
	struct save save;

	camp_pitch();
	save = camp_save();
	EQ(sched_node_after(&camp.stray, UPDATE, 1), 0);
	*EFFECT(0) = camp.stray;
	CAMP_REFUSES(RESTORE(save), EFAULT);
	camp_pitch();
	sched_clock_fini(&camp.units[0].time);
	EQ(sched_clock_init(&camp.outside, &camp.loop.game), 0);
	camp.units[0].time = camp.outside;
	CAMP_REFUSES(RESTORE(save), EFAULT);
}
