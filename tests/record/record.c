/* What is saved comes back with the same future. */
#include "records.h"

/* The cast in three records, so that each can be loaded before the others. */
#define CAST(member, number) SCHED_PART_ARRAY(struct sample_cast, member, number)

enum { PIECES = 3, ROOM = 8192 };

static const struct sched_part pieces[PIECES][2] = { { CAST(clock, 1) },
						     { CAST(owner, 2) },
						     { CAST(node, 3) } };

struct file {
	uint8_t loop[SCHED_RECORD_MAX], piece[PIECES][ROOM];
};

struct index {
	struct sched_directory directory;
	struct sample_cast *cast;
};

static bool name(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		 uint64_t *id)
{
	(void)kind;
	*id = (uintptr_t)thing -
	      (uintptr_t)sched_container_of(directory, struct index, directory)->cast;
	return *id < sizeof(struct sample_cast);
}

static void *find(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	(void)kind;
	return (char *)sched_container_of(directory, struct index, directory)->cast + id;
}

static void save_world(struct sample *world, struct file *file)
{
	struct index index = { { name, find, NULL }, &world->cast };

	memset(file, 0, sizeof(*file));
	GT(sched_loop_save(&world->loop, file->loop, sizeof(file->loop)), 0);
	for (size_t i = 0; i < PIECES; i++)
		GT(sched_object_save_with(&world->cast, pieces[i], file->piece[i], ROOM,
					  &index.directory),
		   0);
}

/* The seed picks the order. */
static void load_world(struct sample *world, const struct file *file, uint32_t seed)
{
	struct index index = { { name, find, NULL }, &world->cast };
	size_t order[PIECES];

	GT(sched_loop_load(&world->loop, file->loop, sizeof(file->loop)), 0);
	sample_shuffle(order, PIECES, seed);
	for (size_t i = 0; i < PIECES; i++)
		GT(sched_object_load_with(&world->cast, pieces[order[i]], &world->loop,
					  file->piece[order[i]], ROOM, &index.directory),
		   0);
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
		/* A loop that is ahead of the record, or behind it, does as well. */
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

TEST(a_chain_limit_is_kept)
{
	static const size_t limits[] = { 0, 1, SCHED_CHAIN_MAX, SCHED_CHAIN_UNLIMITED, 100 };
	struct record_objects from, to;

	record_objects_init(&from);
	record_objects_init(&to);
	for (size_t i = 0; i < COUNT_OF(limits); i++) {
		OK(sched_queue_set_chain_limit(&from.queue, limits[i]));
		OK(sched_loop_set_chain_limit(&from.loop, limits[i]));
		pass_on(&from, &to, 'Q');
		pass_on(&from, &to, 'L');
		EQ(sched_queue_chain_limit(&to.queue), limits[i]);
		EQ(sched_queue_chain_limit(&to.loop.game.update), limits[i]);
		EQ(sched_queue_chain_limit(&to.loop.game.fixed), limits[i]);
	}
}

/* The rest load the records of single parts, which are of version 1 here. */

enum { FLAGS = 6, POLICY, CAP = 9, PENDING = 32, FROZEN = 64 };
enum { PAUSED = 6, AGE, TIME = 15, NUM = 27, DEN = 31 };

static void load(struct record_objects *o, struct record record)
{
	EQ(record_load(o, (char)record.bytes[2], record.bytes, record.size), record.size);
}

/* A clock that stands at 1000. */
static struct record clock_record(bool paused, int num, int den)
{
	struct record record = record_with(record_sample('C'), PAUSED, 1, paused);

	record = record_with(record_with(record, AGE, 8, 0), TIME, 8, 1000);
	return record_with(record_with(record, NUM, 4, num), DEN, 4, den);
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
	struct record idle = record_with(record_blank('N', 1, 53), CAP, 4, 3);

	record_objects_init(&o);
	record_patch(&idle, POLICY, 1, SCHED_LATE_CATCH_UP);
	sched_node_after(&o.node, &o.clock.fixed, 1);
	EQ(sched_node_load(&o.node, NULL, idle.bytes, idle.size), idle.size);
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
	struct record_objects to;
	struct sched_clock child;
	struct sched_node timed, stepped;

	record_objects_init(&to);
	sched_clock_init(&child, &to.clock);
	log_nodes(&timed, "t");
	log_nodes(&stepped, "s");
	sched_node_after_ticks(&stepped, &child.fixed, 3);
	sched_loop_frame(&to.loop, SCHED_SECOND / 60);
	sched_node_after(&timed, &child.update, 10);
	load(&to, clock_record(true, 2, 1));
	SOUND_LOOP(&to.loop);
	EQ(sched_clock_now(&to.clock), 1000);
	EQ(sched_node_remaining(&timed), 10);
	EQ(sched_node_ticks_left(&stepped), 2);
	sched_clock_resume(&to.clock);
	EQ(sched_loop_frame(&to.loop, 4), 0);
	EQ(sched_loop_frame(&to.loop, 1), 1);
	sched_node_after(&timed, &child.update, 10);
	load(&to, clock_record(false, 1, 1));
	SOUND_LOOP(&to.loop);
	EQ(sched_loop_frame(&to.loop, 9), 0);
	EQ(sched_loop_frame(&to.loop, 1), 1);
}

TEST(a_paused_clock_keeps_its_scale_and_its_time)
{
	struct record_objects o;

	record_objects_init(&o);
	load(&o, clock_record(true, 3, 4));
	YES(sched_clock_scale(&o.clock) == 0.75);
	sched_loop_frame(&o.loop, 40);
	sched_clock_resume(&o.clock);
	sched_loop_frame(&o.loop, 40);
	EQ(sched_clock_now(&o.clock), 1030);
}

TEST(a_loaded_node_follows_the_pause_of_the_owner_that_it_has)
{
	struct record_objects held, free_to_run;

	record_objects_init(&held);
	record_objects_init(&free_to_run);
	sched_node_set_owner(&held.node, &held.owner);
	load(&held, record_sample('O'));
	load(&held, record_sample('N'));
	YES(sched_node_paused(&held.node));
	load(&free_to_run, record_with(record_sample('N'), FLAGS, 1, PENDING | FROZEN));
	EQ(sched_node_end(&free_to_run.node), 30);
}
