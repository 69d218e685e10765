/*
 * A digest is a sum with a term for each element, made from its label and its entry.  So the order
 * of groups and parts does not matter, and no term has to wait for another.
 *
 * A world's leaves out what is under the real clock.  An array's leaves out what a load into
 * another game would change: arming order, callbacks, and what is past.
 */
#include "record/scan.h"
#include "record/time.h"

#define ODD	       UINT64_C(0x9e3779b97f4a7c15)
#define PER_OBJECT     UINT64_C(0x1f83d9abfb41bd6b)
#define PER_INDEX      UINT64_C(0x5be0cd19137e2179)
#define CONTEXT_OF_ANY (NEW_OWNER | NEW_SETTINGS | NEW_CALLBACK)

/* Scrambles a weight with its place, so that two parts cannot trade states unseen. */
static HOT_INLINE uint64_t term(uint64_t place, uint64_t weight)
{
	weight += place;
	weight = (weight ^ weight >> 32) * ODD;
	return weight ^ weight >> 32;
}

static HOT_INLINE uint64_t place_of_run(const struct scan *scan, const struct live_run *at)
{
	return ((uint64_t)scan->group->number << 32 | at->part->number) * ODD +
	       at->run.object * PER_OBJECT;
}

static HOT_INLINE uint64_t step_of_run(const struct run *run)
{
	return run->is_joined ? PER_OBJECT : PER_INDEX;
}

/* The weight of a context, as a function of the object at hand. */
struct weight {
	uint64_t fixed, per_object;
};

struct weighed_lane {
	struct lane lane;
	struct weight idle, on_queue;
};

/* A ref to the object at hand weighs the same as one that names that object. */
static struct weight weigh_lane(const struct scan *scan, const struct lane *lane, unsigned pieces)
{
	struct context context = lane->context, one = { 0 };

	if (!scan->world)
		context.callback = 0;
	if (lane->on.mask) {
		context.on.group = scan->group->number;
		context.on.object = one.on.object = 1;
	}
	if (lane->owner.mask) {
		context.owner.group = scan->group->number;
		context.owner.object = one.owner.object = 1;
	}
	return (struct weight){ weigh_context(pieces, &context), weigh_context(pieces, &one) };
}

static HOT_INLINE uint64_t weigh_node(bool is_world, const struct weighed_lane *lane, size_t object,
				      const struct sched_node *node, unsigned pieces,
				      struct node_state state)
{
	if (!is_world) {
		pieces = pieces & WAITING ? pieces & ~(unsigned)HAS_GAP : 0;
		state.age = 0;
	} else if ((pieces & (WAITING | HAS_PAST)) && unlikely(node->queue->is_real_time)) {
		pieces = 0;
	}
	if (!pieces)
		return lane->idle.fixed + lane->idle.per_object * object;
	return lane->on_queue.fixed + lane->on_queue.per_object * object + pieces * ODD +
	       weigh_node_state(pieces, &state);
}

static OUT_OF_LINE uint64_t weigh_any_node(struct scan *scan, struct weighed_lane *lane,
					   size_t object, uintptr_t start,
					   const struct sched_node *node)
{
	struct node_state state = { 0 };
	unsigned pieces = sched__scan_node(scan, &lane->lane, start, node, &state);

	if (pieces & (CONTEXT_OF_ANY | NEW_QUEUE)) {
		lane->idle = weigh_lane(scan, &lane->lane, CONTEXT_OF_ANY);
		lane->on_queue = weigh_lane(scan, &lane->lane, CONTEXT_OF_ANY | NEW_QUEUE);
	}
	pieces &= ~(unsigned)(CONTEXT_OF_ANY | NEW_QUEUE | NEW_COUNT);
	return weigh_node(scan->world, lane, object, node, pieces, state);
}

static HOT_INLINE uint64_t sum_nodes_of(bool is_world, struct scan *scan, size_t *pending)
{
	const struct sched_group *group = scan->group;
	struct weighed_lane lanes[LANES];
	const struct sched_node *node;
	size_t waiting = 0;
	uint64_t sum = 0;

	lanes[0] = (struct weighed_lane){ 0 };
	FOR_EACH_RUN(at, group, SCHED_KIND_NODE) {
		struct weighed_lane *lane = LANE_OF(lanes, at.run);
		uint64_t place = place_of_run(scan, &at), weight;

		FOR_EACH_IN_RUN(node, at.run) {
			struct node_state state = { 0 };
			size_t object = at.run.object;

			if (unlikely(is_copy(node))) {
				scan->err = -EFAULT;
				return 0;
			}
			switch (scan_plain(&lane->lane, at.run.start, node, &state)) {
			case 0: /* each case has its pieces as a constant */
				weight = weigh_node(is_world, lane, object, node, 0, state);
				break;
			case WAITING:
				weight = weigh_node(is_world, lane, object, node, WAITING, state);
				break;
			case WAITING | HAS_PERIOD:
				weight = weigh_node(is_world, lane, object, node,
						    WAITING | HAS_PERIOD, state);
				break;
			case HAS_PAST:
				weight = weigh_node(is_world, lane, object, node, HAS_PAST, state);
				break;
			default:
				weight = weigh_any_node(scan, lane, object, at.run.start, node);
			}
			if (is_world && node->link.address_tag)
				waiting += lane->lane.in_game_time;
			sum += term(place, weight);
			place += step_of_run(&at.run);
		}
	}
	*pending += waiting;
	return sum;
}

static OUT_OF_LINE uint64_t sum_nodes(struct scan *scan, size_t *pending)
{
	return scan->world ? sum_nodes_of(true, scan, pending) : sum_nodes_of(false, scan, pending);
}

static HOT_INLINE uint64_t weigh_part(struct scan *scan, int kind, uintptr_t start,
				      const void *element)
{
	const struct sched_clock *clock = element;
	struct clock_state state;
	unsigned pieces;

	if (kind == SCHED_KIND_OWNER)
		return ((const struct sched_owner *)element)->pauses;
	pieces = scan_clock(scan, start, clock, &state);
	if (scan->world && clock->loop && clock->update.is_real_time)
		return REF_REAL;
	return pieces * ODD + weigh_clock_state(pieces, &state);
}

static HOT_INLINE uint64_t sum_parts(struct scan *scan, int kind)
{
	const void *element;
	uint64_t sum = 0;

	FOR_EACH_RUN(at, scan->group, kind) {
		uint64_t place = place_of_run(scan, &at) + (uint64_t)kind;

		FOR_EACH_IN_RUN(element, at.run) {
			sum += term(place, weigh_part(scan, kind, at.run.start, element));
			place += step_of_run(&at.run);
		}
	}
	return sum;
}

static int digest_of(struct scan *scan, uint64_t *digest)
{
	int err = digest ? sched__scan_parts_error(&scan->objects) : -EINVAL;
	uint64_t sum = scan->world ? term(0, sched__weigh_world_time(scan->world)) : 0;
	size_t pending = 0;

	if (err)
		return err;
	FOR_EACH_GROUP(group, &scan->objects) {
		scan->group = group;
		sum += term(group->number * PER_INDEX, group->count) +
		       sum_parts(scan, SCHED_KIND_CLOCK) + sum_parts(scan, SCHED_KIND_OWNER);
		sum += sum_nodes(scan, &pending);
	}
	err = scan->err || !scan->world ? scan->err : sched__world_lacks(scan, pending);
	if (!err)
		*digest = sum;
	return err;
}

int sched_world_digest(const struct sched_world *world, uint64_t *digest)
{
	struct scan scan;
	int err = sched__world_error(world, &scan);

	return err ? err : digest_of(&scan, digest);
}

int sched_group_digest_(const struct sched_group *group, struct sched_directory *directory,
			uint64_t *digest)
{
	struct scan scan = { .objects = { group, 1, false }, .directory = directory };
	int err = sched__groups_error(&scan.objects);

	return err ? err : digest_of(&scan, digest);
}

int sched_array_digest(const void *array, size_t count, const struct sched_part *parts,
		       struct sched_directory *directory, uint64_t *digest)
{
	struct sched_group group = array_as_group(array, count, parts);

	return sched_group_digest_(&group, directory, digest);
}
