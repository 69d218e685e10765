/* What a world must be, and the timers that it leaves out. */
#include "queue/walk.h"
#include "record/scan.h"

static bool repeats_a_callback(const struct sched_callback *callbacks)
{
	bool rising = true; /* as most lists are, which then need no search */

	for (const struct sched_callback *each = callbacks; each && each->fn; each++) {
		rising &= each == callbacks || each->number > each[-1].number;
		for (const struct sched_callback *other = callbacks; !rising && other < each;
		     other++)
			if (other->number == each->number)
				return true;
	}
	return false;
}

int sched__world_error(const struct sched_world *world, struct scan *scan)
{
	if (!world ||
	    (world->loop ? world->queue || !is_loop(world->loop) : !stands_alone(world->queue)) ||
	    (world->flags & ~(SCHED_LOAD_KEEP_SETTINGS | SCHED_OWN_CALLBACKS_)))
		return -EINVAL;
	if (world->queue && is_copied_queue(world->queue))
		return -EFAULT;
	*scan = (struct scan){ .objects = { world->groups, world->group_count, false },
			       .world = world,
			       .loop = world->loop };
	return repeats_a_callback(world->callbacks) ? -EEXIST : sched__groups_error(&scan->objects);
}

static size_t count_game_timers(const struct sched_world *world)
{
	size_t count = world->loop ? sched_loop_count(world->loop) : world->queue->count;

	if (world->loop)
		FOR_EACH_CLOCK(clock, &world->loop->real)
			count -= (size_t)clock->update.count + clock->fixed.count;
	return count;
}

static int is_lost(struct sched_node *node, void *context)
{
	struct scan *scan = context;
	const struct sched_world *world = scan->world;

	if ((node->link.flags & MARKED) || (world->unsaved && world->unsaved(world, node)))
		return 0;
	scan->culprit = node;
	return -ENXIO;
}

static int find_lost(struct scan *scan)
{
	const struct sched_world *world = scan->world;

	if (world->queue)
		return sched_queue_walk(world->queue, is_lost, scan);
	FOR_EACH_CLOCK(clock, &world->loop->game)
		if (sched_queue_walk(&clock->fixed, is_lost, scan) ||
		    sched_queue_walk(&clock->update, is_lost, scan))
			return -ENXIO;
	return 0;
}

int sched__world_lacks(struct scan *scan, size_t pending)
{
	struct sched_node *node;
	int err = 0;

	if (pending == count_game_timers(scan->world))
		return 0;
	FOR_EACH_ELEMENT(node, &scan->objects, SCHED_KIND_NODE) {
		if (!node->link.address_tag)
			continue;
		err = node->link.flags & MARKED ? -EEXIST : err;
		node->link.flags |= MARKED;
	}
	err = err ? err : find_lost(scan);
	FOR_EACH_ELEMENT(node, &scan->objects, SCHED_KIND_NODE)
		if (node->link.address_tag)
			change_flags(node, MARKED, 0);
	return err;
}
