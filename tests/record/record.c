/* What is saved comes back with the same future. */
#include "records.h"

enum { CONTAINERS = 1 + SAMPLE_CLOCKS + SAMPLE_OWNERS };

struct file {
	uint8_t container[CONTAINERS][SCHED_RECORD_MAX], node[SAMPLE_NODES][SCHED_RECORD_MAX];
};

static void save_world(const struct sample *world, struct file *file)
{
	uint8_t(*at)[SCHED_RECORD_MAX] = file->container;

	memset(file, 0, sizeof(*file));
	sched_loop_save(&world->loop, *at++, SCHED_RECORD_MAX);
	for (size_t i = 0; i < SAMPLE_CLOCKS; i++)
		sched_clock_save(&world->cast.clock[i], *at++, SCHED_RECORD_MAX);
	for (size_t i = 0; i < SAMPLE_OWNERS; i++)
		sched_owner_save(&world->cast.owner[i], *at++, SCHED_RECORD_MAX);
	for (size_t i = 0; i < SAMPLE_NODES; i++)
		sched_node_save(&world->cast.node[i], file->node[i], SCHED_RECORD_MAX);
}

static int load_container(struct sample *world, const struct file *file, size_t i)
{
	const uint8_t *buf = file->container[i];

	if (!i)
		return sched_loop_load(&world->loop, buf, SCHED_RECORD_MAX);
	if (i <= SAMPLE_CLOCKS)
		return sched_clock_load(&world->cast.clock[i - 1], buf, SCHED_RECORD_MAX);
	return sched_owner_load(&world->cast.owner[i - 1 - SAMPLE_CLOCKS], buf, SCHED_RECORD_MAX);
}

/* The seed picks the order, and whether each node is bound before or after it is loaded. */
static void load_world(struct sample *world, const struct file *file, uint32_t seed)
{
	size_t order[SAMPLE_NODES];

	sample_shuffle(order, CONTAINERS, seed);
	for (size_t i = 0; i < CONTAINERS; i++)
		if (load_container(world, file, order[i]) < 0)
			FAIL("seed %u: container %zu was refused", seed, order[i]);
	sample_shuffle(order, SAMPLE_NODES, seed);
	for (size_t i = 0; i < SAMPLE_NODES; i++) {
		struct sched_node *node = &world->cast.node[order[i]];
		struct sched_owner *owner = sample_owner_of(&world->cast, order[i]);

		sched_node_set_owner(node, (seed + i) % 2 ? owner : NULL);
		if (sched_node_load(node, sample_queue_of(world, order[i]), file->node[order[i]],
				    SCHED_RECORD_MAX) < 0)
			FAIL("seed %u: node %zu was refused", seed, order[i]);
		sched_node_set_owner(node, owner);
	}
	SOUND_LOOP(&world->loop);
}

TEST(any_load_order_gives_the_same_bytes_digest_and_future)
{
	static struct sample original, loaded;
	static struct file file, again;
	uint64_t digest, future;

	sample_populate(&original);
	save_world(&original, &file);
	digest = loop_digest(&original.loop);
	future = sample_future(&original.loop, &original.cast);
	for (uint32_t seed = 0; seed < 60; seed++) {
		sample_blank(&loaded);
		/* A loop that is ahead of the record, or behind it, must do as well as a new one.
		 */
		for (uint32_t i = 0; i < seed % 3; i++)
			sched_loop_frame(&loaded.loop, 40 * SCHED_MS);
		load_world(&loaded, &file, seed);
		save_world(&loaded, &again);
		EQ_MEM(&again, &file, sizeof(file));
		EQ(loop_digest(&loaded.loop), digest);
		EQ(sample_future(&loaded.loop, &loaded.cast), future);
	}
}

struct saving {
	struct sample world;
	struct file file;
};

static void save_now(void *context)
{
	struct saving *saving = context;

	save_world(&saving->world, &saving->file);
}

TEST(a_save_made_in_a_callback_loads)
{
	static struct saving s;
	static struct sample loaded;
	static struct file again;

	for (size_t queue = 0; queue < 12; queue += 3) {
		sample_populate(&s.world);
		during_frame(&s.world.loop, sample_queue_of(&s.world, queue), save_now, &s);
		sample_blank(&loaded);
		load_world(&loaded, &s.file, 0);
		save_world(&loaded, &again);
		EQ_MEM(&again, &s.file, sizeof(again));
	}
}

static void pass_on(const struct record_objects *from, struct record_objects *to, char kind)
{
	uint8_t buf[SCHED_RECORD_MAX];
	int size = record_save(from, kind, buf, sizeof(buf));

	GT(size, 0);
	EQ(record_load(to, kind, buf, sizeof(buf)), size);
}

TEST(a_queue_keeps_its_last_tick_its_reading_and_its_budget)
{
	struct record_objects from, to;
	struct dial dial = dial_at(-3);
	struct sched_node nodes[2];

	record_objects_init(&from);
	record_objects_init(&to);
	sched_queue_init(&from.queue, -9);
	sched_queue_set_source(&from.queue, &dial.source);
	sched_queue_set_budget(&from.queue, 1);
	EQ(sched_queue_now(&from.queue), -3);
	pass_on(&from, &to, 'Q');
	EQ(sched_queue_now(&to.queue), -3);
	EQ(sched_queue_tick(&to.queue, -10), -ERANGE);
	EQ(sched_queue_tick(&to.queue, -9), 0);
	log_nodes(nodes, "ab");
	sched_node_after(&nodes[0], &to.queue, 0);
	sched_node_after(&nodes[1], &to.queue, 0);
	EQ(sched_queue_tick(&to.queue, 0), 1);
}

TEST(a_loop_keeps_its_settings)
{
	struct record_objects from, to;

	record_objects_init(&from);
	record_objects_init(&to);
	sched_loop_set_step(&from.loop, 4 * SCHED_MS);
	sched_loop_set_frame_cap(&from.loop, 5 * SCHED_MS);
	sched_loop_frame(&from.loop, 7 * SCHED_MS);
	sched_clock_set_scale(&from.loop.game, 3);
	sched_clock_pause(&from.loop.game);
	sched_loop_set_enabled(&from.loop, false);
	pass_on(&from, &to, 'L');
	NO(sched_loop_enabled(&to.loop));
	YES(sched_loop_alpha(&to.loop) == 0.25);
	sched_loop_frame(&to.loop, 6 * SCHED_MS);
	EQ(sched_loop_lost(&to.loop), 3 * SCHED_MS);
	EQ(sched_clock_now(&to.loop.real), 13 * SCHED_MS);
	EQ(sched_clock_now(&to.loop.game), 5 * SCHED_MS);
	sched_clock_resume(&to.loop.game);
	sched_loop_frame(&to.loop, SCHED_MS);
	EQ(sched_clock_now(&to.loop.game), 8 * SCHED_MS);
}

TEST(a_node_armed_after_a_load_comes_after_it)
{
	struct record_objects o;
	struct record record = record_sample('N');
	struct sched_node late, last;

	record_objects_init(&o);
	log_nodes(&o.node, "a");
	log_nodes(&late, "b");
	log_nodes(&last, "c");
	record_load(&o, 'N', record.bytes, record.size);
	sched_node_at(&late, &o.queue, 30);
	sched_node_at(&last, &o.queue, 30);
	/* Going back in, a node finds its place by its number alone. */
	record_load(&o, 'N', record.bytes, record.size);
	sched_node_at(&last, &o.queue, 30);
	sched_queue_tick(&o.queue, 30);
	LOGGED("abc");
}

TEST(the_same_record_in_many_nodes_corrupts_nothing)
{
	static struct sample world;
	struct record record = record_sample('N');

	sample_blank(&world);
	for (size_t i = 0; i < SAMPLE_NODES; i++)
		sched_node_load(&world.cast.node[i], sample_queue_of(&world, i % 6), record.bytes,
				record.size);
	SOUND_LOOP(&world.loop);
	for (size_t i = 0; i < SAMPLE_NODES; i += 4)
		YES(sched_node_cancel(&world.cast.node[i]));
	SOUND_LOOP(&world.loop);
	EQ(sched_loop_frame(&world.loop, 30), SAMPLE_NODES - SAMPLE_NODES / 4);
}

TEST(an_idle_record_cancels_and_needs_no_queue)
{
	struct record_objects o;
	struct sched_node idle = SCHED_NODE_INIT(NULL);
	uint8_t buf[SCHED_RECORD_MAX];
	int size;

	record_objects_init(&o);
	sched_node_set_late_policy(&idle, SCHED_LATE_CATCH_UP);
	sched_node_set_catch_up_cap(&idle, 3);
	size = sched_node_save(&idle, buf, sizeof(buf));
	sched_node_after(&o.node, &o.clock.fixed, 1);
	EQ(sched_node_load(&o.node, NULL, buf, sizeof(buf)), size);
	EQ(sched_loop_count(&o.loop), 0);
	EQ(sched_node_phase(&o.node), SCHED_FIXED);
	sched_node_every(&o.node, &o.queue, 1, 1);
	EQ(sched_queue_tick(&o.queue, 10), 3);
}

TEST(a_load_ignores_the_limit_and_a_disabled_loop)
{
	struct record_objects o;
	struct record record = record_sample('N');
	struct sched_node other = SCHED_NODE_INIT(NULL);

	record_objects_init(&o);
	sched_node_after(&other, &o.clock.update, 1);
	sched_loop_set_limit(&o.loop, 1);
	sched_loop_set_enabled(&o.loop, false);
	GT(sched_node_load(&o.node, &o.clock.update, record.bytes, record.size), 0);
	EQ(sched_loop_count(&o.loop), 2);
}

TEST(loading_a_clock_does_not_disturb_the_nodes_under_it)
{
	struct record_objects from, to;
	struct sched_clock child;
	struct sched_node timed, stepped;

	record_objects_init(&from);
	record_objects_init(&to);
	sched_loop_frame(&from.loop, 1000);
	sched_clock_set_scale(&from.clock, 2);
	sched_clock_pause(&from.clock);
	sched_clock_init(&child, &to.clock);
	log_nodes(&timed, "t");
	log_nodes(&stepped, "s");
	sched_node_after_ticks(&stepped, &child.fixed, 3);
	sched_loop_frame(&to.loop, SCHED_SECOND / 60);
	sched_node_after(&timed, &child.update, 10);
	pass_on(&from, &to, 'C');
	SOUND_LOOP(&to.loop);
	EQ(sched_clock_now(&to.clock), 1000);
	EQ(sched_node_remaining(&timed), 10);
	EQ(sched_node_ticks_left(&stepped), 2);
	sched_clock_resume(&to.clock);
	EQ(sched_loop_frame(&to.loop, 4), 0);
	EQ(sched_loop_frame(&to.loop, 1), 1);
	sched_clock_set_scale(&from.clock, 1);
	sched_clock_resume(&from.clock);
	sched_node_after(&timed, &child.update, 10);
	pass_on(&from, &to, 'C');
	SOUND_LOOP(&to.loop);
	EQ(sched_loop_frame(&to.loop, 9), 0);
	EQ(sched_loop_frame(&to.loop, 1), 1);
}

TEST(a_paused_clock_keeps_its_scale_and_its_anchor)
{
	struct record_objects from, to;
	uint8_t saved[SCHED_RECORD_MAX] = { 0 }, again[SCHED_RECORD_MAX] = { 0 };

	record_objects_init(&from);
	record_objects_init(&to);
	sched_clock_set_scale(&from.clock, 0.75);
	sched_clock_pause(&from.clock);
	sched_loop_frame(&from.loop, 10);
	pass_on(&from, &to, 'C');
	YES(sched_clock_scale(&to.clock) == 0.75);
	sched_clock_pause(&to.clock);
	record_save(&from, 'C', saved, sizeof(saved));
	record_save(&to, 'C', again, sizeof(again));
	EQ_MEM(again, saved, sizeof(saved));
}

TEST(a_loaded_node_follows_the_pause_of_the_owner_that_it_has)
{
	struct record_objects held, free_to_run;

	record_objects_init(&held);
	record_objects_init(&free_to_run);
	sched_node_set_owner(&held.node, &held.owner);
	sched_owner_pause(&held.owner);
	sched_node_after(&free_to_run.node, &free_to_run.queue, 5);
	pass_on(&free_to_run, &held, 'N');
	YES(sched_node_paused(&held.node));
	pass_on(&held, &free_to_run, 'N');
	EQ(sched_node_end(&free_to_run.node), 5);
}
