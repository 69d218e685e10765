/* How much work the calls on a world take, measured by how often they ask a group for an object. */
#include "world-camp.h"

static size_t asks;

static void *count_ask(const struct sched_group *group, size_t index)
{
	asks++;
	return (char *)group->objects + index * group->parts->object_size;
}

#define ASKS(call) (asks = 0, (void)(call), asks)

static bool excuse_any(const struct sched_world *world, const struct sched_node *node)
{
	return world && node;
}

/* With a menu's timer, which is none of the world's business. */
static void pitch_counted(void)
{
	static struct sched_node menu;

	camp_pitch_busy();
	camp.groups[0].at = count_ask;
	camp.world.unsaved = excuse_any;
	sched_node_init(&menu, NULL);
	EQ(sched_node_after(&menu, MENU, SECOND), 0);
}

TEST(only_a_timer_that_is_in_no_group_makes_a_save_or_a_digest_search)
{
	size_t to_save, to_digest;

	pitch_counted();
	to_save = ASKS(camp_save());
	to_digest = ASKS(camp_digest());
	EQ(sched_node_after(&camp.stray, UPDATE, 1), 0);
	GT(ASKS(camp_save()), to_save);
	GT(ASKS(camp_digest()), to_digest);
}

TEST(only_a_timer_that_is_in_no_group_makes_a_restore_cancel_them_one_by_one)
{
	struct save save;
	size_t at_one_stroke;

	pitch_counted();
	save = camp_save();
	at_one_stroke = ASKS(camp_restore(&save));
	EQ(sched_node_after(&camp.stray, UPDATE, 1), 0);
	GT(ASKS(camp_restore(&save)), at_one_stroke);
}

/* Each node belongs to the next object, which has to be found by its address. */
static size_t asks_to_digest(size_t count)
{
	static struct unit crowd[256];
	uint64_t digest;

	camp_blank();
	camp.groups[0] = (struct sched_group){ 2, unit_parts, crowd, count, count_ask };
	for (size_t i = 0; i < count; i++)
		EQ(sched_node_set_owner(&crowd[i].effect, &crowd[(i + 1) % count].life), 0);
	return ASKS(EQ(sched_world_digest(WORLD, &digest), 0));
}

/* A search would make each object cost 16 times as much. */
TEST(scattered_objects_are_found_without_a_search_of_all)
{
	LT(asks_to_digest(256), asks_to_digest(256 / 16) * 16 * 5);
}
