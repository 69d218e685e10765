/* Saves and loads between two takes.  A load ends the passes that it touches, if it succeeds. */
#include "records.h"

static unsigned char bytes[4 * SCHED_RECORD_MAX];
static size_t size;

#define BUFFER bytes, sizeof(bytes)
#define RECORD bytes, size
#define SHORT  bytes, size - 1

#define SAVES(call) (size = (size_t)(call), GT((long)size, 0))
#define LOADS(call) GIVES(call, size)

/* The loaders of single parts read only what older releases wrote. */
static void use_old_record(char kind)
{
	struct record record = record_sample(kind);

	size = record.size;
	memcpy(bytes, record.bytes, size);
}

static int take(struct sched_queue *queue, struct sched_node **node)
{
	if (queue == QUEUE || queue == OTHER)
		return sched_queue_take(queue, 0, node);
	return sched_loop_take(LOOP, queue == &GAME->fixed ? SCHED_FIXED : SCHED_UPDATE, node);
}

static void takes(struct sched_queue *queue, const struct sched_node *want)
{
	struct sched_node *node;

	GIVES(take(queue, &node), want != NULL);
	EQ_PTR(node, want);
}

static void leave_open(struct sched_queue *queue)
{
	OK(sched_node_after(A, queue, 0));
	takes(queue, A);
}

/* Only a pass that is under way keeps a source from being set. */
static bool is_open(struct sched_queue *queue)
{
	if (queue == QUEUE || queue == OTHER)
		return sched_queue_set_source(queue, NULL) == -EBUSY;
	return sched_loop_set_source(LOOP, NULL) == -EBUSY;
}

#define EACH_QUEUE(queue)                                                                          \
	for (struct sched_queue * all_[] = { QUEUE, &GAME->update, &GAME->fixed, NULL },           \
				  **at_ = all_, *queue;                                            \
	     (queue = *at_) && (world_reset(), true); at_++)

TEST(a_node_load_ends_the_pass_that_the_node_joins)
{
	struct sched_queue *queues[] = { QUEUE, &GAME->update };

	use_old_record('N');
	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		world_reset();
		watch_world();
		leave_open(queues[i]);
		REFUSED(sched_node_load(B, queues[i], SHORT), EMSGSIZE);
		REFUSED(sched_node_load(B, &GAME->fixed, RECORD), EINVAL);
		YES(is_open(queues[i]));
		LOADS(sched_node_load(B, queues[i], RECORD));
		NO(is_open(queues[i]));
		TRACED("+A(A)+B");
	}
}

TEST(a_node_load_ends_the_pass_that_the_node_leaves)
{
	use_old_record('N');
	EACH_QUEUE(queue)
	{
		leave_open(queue);
		LOADS(sched_node_load(B, OTHER, RECORD));
		YES(is_open(queue));
		OK(sched_node_after(B, queue, 5));
		LOADS(sched_node_load(B, OTHER, RECORD));
		NO(is_open(queue));
	}
}

TEST(an_owner_load_touches_no_queue)
{
	use_old_record('O');
	OK(sched_owner_after(OWNER, B, QUEUE, 5));
	leave_open(QUEUE);
	REFUSED(sched_owner_load(OWNER, RECORD), ENOTEMPTY);
	LOADS(sched_owner_load(RIVAL, RECORD));
	YES(is_open(QUEUE));
}

TEST(a_queue_load_ends_its_pass)
{
	SAVES(sched_queue_save(QUEUE, BUFFER));
	OK(sched_node_after(B, QUEUE, 5));
	watch_world();
	leave_open(QUEUE);
	REFUSED(sched_queue_load(QUEUE, RECORD), ENOTEMPTY);
	YES(sched_node_cancel(B));
	REFUSED(sched_queue_load(QUEUE, SHORT), EMSGSIZE);
	LOADS(sched_queue_load(OTHER, RECORD));
	YES(is_open(QUEUE));
	LOADS(sched_queue_load(QUEUE, RECORD));
	TRACED("+A(A-B)");
	leave_open(QUEUE);
}

TEST(a_clock_load_ends_its_loops_pass)
{
	world_nest(HERO, GAME, 2);
	FRAME(150, "");
	use_old_record('C');
	OK(sched_node_after(B, &HERO->update, 5));
	leave_open(&GAME->fixed);
	REFUSED(sched_clock_load(HERO, RECORD), ENOTEMPTY);
	YES(sched_node_cancel(B));
	REFUSED(sched_clock_load(HERO, SHORT), EMSGSIZE);
	LOADS(sched_clock_load(HERO, RECORD));
	NO(is_open(&GAME->fixed));
}

TEST(a_load_of_the_loop_or_its_game_ends_its_pass)
{
	int (*const loads[])(struct sched_loop *, const void *, size_t) = { sched_loop_load,
									    sched_loop_load_game };

	SAVES(sched_loop_save(LOOP, BUFFER));
	for (size_t i = 0; i < COUNT_OF(loads); i++) {
		OK(sched_node_after(B, &GAME->fixed, 5));
		watch_world();
		leave_open(&GAME->update);
		REFUSED(loads[i](LOOP, RECORD), ENOTEMPTY);
		YES(sched_node_cancel(B));
		REFUSED(loads[i](LOOP, SHORT), EMSGSIZE);
		LOADS(loads[i](LOOP, RECORD));
		TRACED("+A(A-B)");
	}
}

TEST(a_save_between_takes_is_restored_with_its_pass_open)
{
	static const struct sched_callback callbacks[] = { SCHED_CALLBACK(probe_run, 1),
							   SCHED_CALLBACKS_END };
	struct sched_group group = { .number = 1, .parts = lone_node, .objects = B, .count = 1 };
	struct sched_world world = {
		.queue = QUEUE, .groups = &group, .group_count = 1, .callbacks = callbacks
	};
	struct sched_node *node;

	probe_arm_row(QUEUE, 2, 0, 0);
	takes(QUEUE, A);
	SAVES(sched_world_save(&world, BUFFER));
	YES(is_open(QUEUE));
	world.queue = OTHER;
	group.objects = C;
	LOADS(sched_world_restore(&world, RECORD));
	OK(sched_node_after(D, OTHER, 3));
	YES(is_open(OTHER));
	takes(OTHER, C);
	EQ(sched_node_late(C), 0);
	GIVES(sched_queue_take(OTHER, 10, &node), 1);
	EQ(sched_node_late(D), 7);
}

struct unit {
	struct sched_node timer;
	struct sched_owner owner;
};

static const struct sched_part parts[] = { SCHED_PART(struct unit, timer, 1),
					   SCHED_PART(struct unit, owner, 2), SCHED_PARTS_END };
static struct unit units[2];
static struct sched_queue *known[2];

static bool name_queue(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		       uint64_t *id)
{
	(void)directory, (void)kind;
	*id = thing == OTHER;
	return true;
}

static void *find_queue(struct sched_directory *directory, enum sched_kind kind, uint64_t id)
{
	(void)directory, (void)kind;
	return known[id];
}

static struct sched_directory directory = { name_queue, find_queue, NULL };

/* Saves the units with their timers on these queues, or idle, and leaves them idle. */
static void save_units(struct sched_queue *first, struct sched_queue *second)
{
	memset(units, 0, sizeof(units));
	known[0] = QUEUE;
	known[1] = OTHER;
	if (first) {
		OK(sched_node_after(&units[0].timer, first, 5));
		OK(sched_node_after(&units[1].timer, second, 5));
	}
	SAVES(sched_array_save(units, 2, parts, BUFFER, &directory));
	sched_node_cancel(&units[0].timer);
	sched_node_cancel(&units[1].timer);
}

static long load_units(struct sched_loop *loop)
{
	return sched_array_load(units, 2, parts, loop, RECORD, &directory, 0);
}

TEST(an_array_load_ends_its_loops_pass)
{
	save_units(&GAME->update, &GAME->update);
	leave_open(&GAME->fixed);
	leave_open(QUEUE);
	REFUSED(sched_array_load(units, 1, parts, LOOP, RECORD, NULL, 0), ERANGE);
	LOADS(load_units(LOOP));
	NO(is_open(&GAME->fixed));
	YES(is_open(QUEUE));
}

TEST(an_array_load_ends_no_pass_until_it_has_found_every_queue)
{
	save_units(QUEUE, OTHER);
	leave_open(QUEUE);
	leave_open(OTHER);
	leave_open(&GAME->update);
	known[1] = NULL;
	REFUSED(load_units(NULL), ENXIO);
	known[1] = OTHER;
	LOADS(load_units(NULL));
	NO(is_open(QUEUE));
	NO(is_open(OTHER));
	YES(is_open(&GAME->update));
	WAITS(&units[1].timer, 5, 5);
}

TEST(an_array_load_ends_the_pass_that_a_node_leaves)
{
	EACH_QUEUE(queue)
	{
		save_units(NULL, NULL);
		leave_open(queue);
		LOADS(load_units(SPARE));
		YES(is_open(queue));
		OK(sched_node_after(&units[1].timer, queue, 0));
		LOADS(load_units(SPARE));
		NO(is_open(queue));
		takes(queue, NULL);
	}
}

TEST(an_array_load_ends_the_pass_of_an_owners_other_nodes)
{
	EACH_QUEUE(queue)
	{
		save_units(NULL, NULL);
		leave_open(queue);
		OK(sched_owner_after(&units[0].owner, B, queue, 0));
		OK(sched_owner_pause(&units[0].owner));
		LOADS(load_units(NULL));
		NO(is_open(queue));
		takes(queue, B);
	}
}

static void load_in_vain(struct sched_node *node)
{
	(void)node;
	REFUSED(load_units(NULL), EBUSY);
}

TEST(an_array_load_that_meets_a_tick_leaves_another_queues_pass_open)
{
	save_units(QUEUE, OTHER);
	leave_open(QUEUE);
	OK(sched_node_after(B, OTHER, 0));
	probe_calls(B, load_in_vain);
	RUNS(sched_queue_tick(OTHER, 0), "B");
	YES(is_open(QUEUE));
}

TEST(an_object_load_ends_the_pass_and_frees_what_was_set_aside)
{
	save_units(QUEUE, QUEUE);
	OK(sched_node_after(&units[0].timer, QUEUE, 5));
	SAVES(sched_object_save_with(units, parts, BUFFER, &directory));
	OK(sched_queue_set_chain_limit(QUEUE, 0));
	leave_open(QUEUE);
	OK(sched_node_after(B, QUEUE, 0));
	LOADS(sched_object_load_with(units, parts, NULL, RECORD, &directory));
	takes(QUEUE, B);
}
