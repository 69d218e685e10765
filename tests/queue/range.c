/* Cancelling by address. */
#include "harness.h"

/* Ranges are given from an object's start, so the objects sit well inside something larger. */
struct field {
	char before[8];
	struct sched_node node;
	char between[8];
	struct sched_owner owner;
	char beyond[8];
	struct sched_clock clock;
	char after[8];
	struct sched_loop loop;
};

static void try_range(struct field *f, const char *start, size_t size, bool hit)
{
	struct sched_queue *queue = &f->clock.update;

	sched_loop_init(&f->loop);
	sched_clock_init(&f->clock, &f->loop.game);
	sched_owner_init(&f->owner, NULL);
	sched_node_init(&f->node, NULL);
	sched_owner_after(&f->owner, &f->node, queue, 1);
	EQ(sched_loop_uses_range(&f->loop, start, size), hit);
	EQ(sched_loop_cancel_range(&f->loop, start, size), hit);
	EQ(sched_node_pending(&f->node), !hit);
	NO(sched_loop_uses_range(&f->loop, start, size));
}

static void try_edges(struct field *f, size_t offset, size_t size)
{
	const char *first = (const char *)f + offset, *last = first + size - 1;

	try_range(f, first - 4, 4, false);
	try_range(f, first - 4, 5, true);
	try_range(f, first, 0, false);
	try_range(f, first, 1, true);
	try_range(f, last, 0, false);
	try_range(f, last, 1, true);
	try_range(f, last + 1, 4, false);
}

TEST(one_byte_of_a_node_an_owner_or_a_clock_is_enough)
{
	struct field f;

	try_edges(&f, offsetof(struct field, node), sizeof(f.node));
	try_edges(&f, offsetof(struct field, owner), sizeof(f.owner));
	try_edges(&f, offsetof(struct field, clock), sizeof(f.clock));
}

TEST(a_range_may_reach_the_top_of_memory)
{
	struct field f;

	try_range(&f, NULL, SIZE_MAX, true);
	try_range(&f, f.after, SIZE_MAX - (uintptr_t)f.after, false);
	try_range(&f, NULL, 0, false);
}

TEST(a_queue_cancels_nodes_in_every_state_inside_the_range)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node nodes[6];
	size_t size = 4 * sizeof(nodes[0]);

	log_nodes(nodes, "abcdef");
	for (size_t i = 0; i < 6; i++)
		sched_node_after(&nodes[i], &queue, 1);
	sched_node_each_tick(&nodes[1], &queue);
	sched_node_pause(&nodes[2]);
	sched_node_cancel(&nodes[3]);
	YES(!sched_queue_uses_range(&queue, &nodes[3], sizeof(nodes[3])));
	YES(!sched_queue_uses_range(&queue, NULL, sizeof(struct sched_owner)));
	YES(sched_queue_uses_range(&queue, &nodes[1], size));
	EQ(sched_queue_cancel_range(&queue, &nodes[1], size), 3);
	NO(sched_queue_uses_range(&queue, &nodes[1], size));
	sched_queue_tick(&queue, 1);
	LOGGED("af");
}

TEST(an_empty_clock_counts_and_a_root_does_not)
{
	static struct sample world;
	struct sched_loop *loop = &world.loop;

	sample_blank(&world);
	YES(!sched_loop_uses_range(loop, loop, sizeof(*loop)));
	for (size_t i = SAMPLE_CLOCKS; i--;) {
		struct sched_clock *clock = &world.cast.clock[i];

		YES(sched_loop_uses_range(loop, clock, 1));
		EQ(sched_loop_cancel_range(loop, clock, 1), 0);
		NO(sched_clock_parent(clock));
		NO(sched_loop_uses_range(loop, clock, 1));
	}
}

static void drop_cast(void *context)
{
	struct sample *world = context;
	size_t count = sched_loop_count(&world->loop);

	GT(count, SAMPLE_NODES / 2);
	EQ(sched_loop_cancel_range(&world->loop, &world->cast, sizeof(world->cast)), count);
	memset(&world->cast, 0x5a, sizeof(world->cast));
}

TEST(a_level_can_be_dropped_from_a_callback)
{
	static struct sample world;

	sample_populate(&world);
	during_frame(&world.loop, &world.cast.clock[1].update, drop_cast, &world);
	SOUND_LOOP(&world.loop);
	EQ(sched_loop_frame(&world.loop, SCHED_SECOND), 0);
}

TEST(null_holds_nothing)
{
	EQ(sched_queue_cancel_range(NULL, NULL, SIZE_MAX), 0);
	EQ(sched_loop_cancel_range(NULL, NULL, SIZE_MAX), 0);
	NO(sched_queue_uses_range(NULL, NULL, SIZE_MAX));
	NO(sched_loop_uses_range(NULL, NULL, SIZE_MAX));
}
