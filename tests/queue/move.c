/* Moving nodes, owners and clocks; byte copies; rolling an arena back. */
#include "harness.h"

#include <stdlib.h>

enum { PARTS = SAMPLE_CLOCKS + SAMPLE_OWNERS + SAMPLE_NODES };

static int move_part(struct sample_cast *to, struct sample_cast *from, size_t i)
{
	if (i < SAMPLE_CLOCKS)
		return sched_clock_move(&to->clock[i], &from->clock[i]);
	i -= SAMPLE_CLOCKS;
	if (i < SAMPLE_OWNERS)
		return sched_owner_move(&to->owner[i], &from->owner[i]);
	i -= SAMPLE_OWNERS;
	return sched_node_move(&to->node[i], &from->node[i]);
}

struct removal {
	struct sample world;
	struct sample_cast cast;
	uint32_t seed; /* of the order of moves; if odd, a byte copy comes first */
};

static void move_cast(void *context)
{
	struct removal *r = context;
	size_t order[PARTS];

	if (r->seed % 2)
		memcpy(&r->cast, &r->world.cast, sizeof(r->cast));
	else
		memset(&r->cast, 0xa5, sizeof(r->cast));
	sample_shuffle(order, PARTS, r->seed);
	for (size_t i = 0; i < PARTS; i++)
		if (move_part(&r->cast, &r->world.cast, order[i]) ||
		    sched_loop_check(&r->world.loop, NULL))
			FAIL("seed %u: the move of part %zu", r->seed, order[i]);
	memset(&r->world.cast, 0x5a, sizeof(r->world.cast));
}

TEST(any_order_of_moves_keeps_the_future)
{
	static struct removal r;
	uint64_t future;

	sample_populate(&r.world);
	future = sample_future(&r.world.loop, &r.world.cast);
	for (r.seed = 0; r.seed < 40; r.seed++) {
		sample_populate(&r.world);
		move_cast(&r);
		EQ(sample_future(&r.world.loop, &r.cast), future);
	}
}

TEST(moves_in_a_callback_keep_the_future)
{
	static struct removal r;
	uint64_t future;

	sample_populate(&r.world);
	sched_loop_frame(&r.world.loop, sched_loop_step_size(&r.world.loop));
	future = sample_future(&r.world.loop, &r.world.cast);
	for (r.seed = 0; r.seed < 12; r.seed++) {
		struct sched_clock *clock =
			r.seed % 3 ? &r.world.cast.clock[0] : &r.world.loop.real;

		sample_populate(&r.world);
		during_frame(&r.world.loop, r.seed < 6 ? &clock->update : &clock->fixed, move_cast,
			     &r);
		EQ(sample_future(&r.world.loop, &r.cast), future);
	}
}

TEST(an_arena_copied_back_is_an_exact_rollback)
{
	static struct sample world, snapshot;
	uint64_t future, digest;

	sample_populate(&world);
	digest = loop_digest(&world.loop);
	memcpy(&snapshot, &world, sizeof(world));
	future = sample_future(&world.loop, &world.cast);
	NE(sample_future(&world.loop, &world.cast), future);
	sched_loop_fini(&world.loop);
	memcpy(&world, &snapshot, sizeof(world));
	SOUND_LOOP(&world.loop);
	EQ(loop_digest(&world.loop), digest);
	EQ(sample_future(&world.loop, &world.cast), future);
}

struct actor {
	struct sched_clock clock;
	struct sched_owner owner;
	struct sched_node node;
};

static void move_actor_part(struct actor *to, struct actor *from, char part)
{
	if (part == 'c')
		OK(sched_clock_move(&to->clock, &from->clock));
	else if (part == 'o')
		OK(sched_owner_move(&to->owner, &from->owner));
	else
		OK(sched_node_move(&to->node, &from->node));
}

static const char *parts;
static struct actor *actor;

static void relocate(struct sched_node *node)
{
	struct actor *from = sched_container_of(node, struct actor, node);

	log_note(node);
	actor = malloc(sizeof(*actor));
	for (const char *part = parts; *part; part++)
		move_actor_part(actor, from, *part);
	free(from);
}

TEST(a_repeater_moves_and_frees_its_own_actor_in_every_order)
{
	static const char *const orders[] = { "con", "cno", "ocn", "onc", "nco", "noc" };
	struct sched_loop loop = SCHED_LOOP_INIT(loop);

	actor = calloc(1, sizeof(*actor));
	sched_clock_init(&actor->clock, &loop.game);
	sched_node_init(&actor->node, relocate);
	sched_node_set_name(&actor->node, "r");
	sched_node_set_owner(&actor->node, &actor->owner);
	sched_node_every(&actor->node, &actor->clock.update, 10, 10);
	log_forget();
	for (size_t i = 0; i < COUNT_OF(orders); i++) {
		parts = orders[i];
		EQ(sched_loop_frame(&loop, 10), 1);
		SOUND_LOOP(&loop);
		EQ_PTR(sched_node_owner(&actor->node), &actor->owner);
		EQ_PTR(sched_node_queue(&actor->node), &actor->clock.update);
	}
	LOGGED("rrrrrr");
	EQ(sched_owner_cancel(&actor->owner), 1);
	free(actor);
}

TEST(a_moved_node_leaves_an_idle_one_that_can_be_used)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_owner owner = SCHED_OWNER_INIT(NULL);
	struct sched_node from, to;

	log_nodes(&from, "a");
	sched_owner_after(&owner, &from, &queue, 5);
	OK(sched_node_move(&to, &from));
	NO(sched_node_pending(&from));
	EQ(sched_node_end(&from), SCHED_NEVER);
	EQ(sched_node_end(&to), 5);
	EQ_PTR(sched_node_owner(&from), &owner);
	OK(sched_node_after(&from, &queue, 6));
	EQ(sched_owner_count(&owner), 2);
	sched_queue_tick(&queue, 6);
	LOGGED("aa");
}

TEST(an_idle_node_moves_with_its_callback)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node from, to;

	log_nodes(&from, "a");
	OK(sched_node_move(&to, &from));
	NO(sched_node_pending(&to));
	sched_node_after(&to, &queue, 0);
	sched_queue_tick(&queue, 0);
	LOGGED("a");
}

TEST(a_long_run_of_ties_keeps_its_order_through_moves)
{
	enum { TIES = 150 };
	static struct sched_node from[TIES], to[TIES];
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	char letters[TIES + 1] = "";
	size_t order[TIES];

	for (size_t i = 0; i < TIES; i++)
		letters[i] = (char)('!' + i % 90);
	log_nodes(from, letters);
	for (size_t i = 0; i < TIES; i++)
		sched_node_after(&from[i], &queue, 1);
	sample_shuffle(order, TIES, 1);
	for (size_t i = 0; i < TIES; i++)
		sched_node_move(&to[order[i]], &from[order[i]]);
	SOUND_QUEUE(&queue);
	sched_queue_tick(&queue, 1);
	LOGGED(letters);
}

/* The crowd fills the short ring, so the rest go to the tree, or to the calendar if there is one.
 */
TEST(nodes_in_the_tree_or_in_a_calendar_can_move)
{
	static struct sched_node crowd[100];
	static struct sched_calendar calendar;

	for (int lent = 0; lent < 2; lent++) {
		struct sched_queue queue = SCHED_QUEUE_INIT(-SCHED_SECOND);
		struct sched_node from[6], to[6];

		OK(sched_queue_set_calendar(&queue, lent ? &calendar : NULL));
		for (size_t i = 0; i < COUNT_OF(crowd); i++)
			sched_node_after(&crowd[i], &queue, 100 * SCHED_SECOND);
		log_nodes(from, "abcdef");
		for (int i = 0; i < 9; i++)
			sched_node_after(&from[i % 6], &queue,
					 (20 - i) * (i < 6 ? SCHED_MS : SCHED_SECOND));
		EQ(queue.order[0].root != NULL, !lent);
		for (size_t i = 0; i < 6; i++)
			OK(sched_node_move(&to[i], &from[i]));
		memset(from, 0x5a, sizeof(from));
		SOUND_QUEUE(&queue);
		sched_queue_tick(&queue, 20 * SCHED_SECOND);
		LOGGED("fedcba");
		sched_queue_clear(&queue);
	}
}

static void move_pair(void *context)
{
	struct sched_node *pair = context;

	OK(sched_node_move(&pair[1], &pair[0]));
	SOUND_QUEUE(sched_node_queue(&pair[1]));
}

TEST(a_node_set_aside_by_a_cut_can_move)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node pair[2];

	during_cut(&queue, &pair[0], move_pair, pair);
	SOUND_QUEUE(&queue);
	NO(sched_node_cancel(&pair[0]));
	YES(sched_node_cancel(&pair[1]));
}

TEST(a_moved_owner_takes_its_pauses_and_name)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_owner from = SCHED_OWNER_INIT(NULL), to, third;
	struct sched_node node = SCHED_NODE_INIT(NULL);

	sched_owner_set_name(&from, "orc");
	sched_owner_after(&from, &node, &queue, 5);
	sched_owner_pause(&from);
	OK(sched_owner_move(&to, &from));
	NO(sched_owner_paused(&from));
	YES(sched_owner_paused(&to));
	OK(sched_owner_move(&third, &from));
	EQ(sched_owner_count(&third), 0);
	EQ_STR(sched_owner_name(&to), "orc");
	EQ(sched_owner_cancel(&to), 1);
}

TEST(a_moved_clock_leaves_a_detached_one_at_the_same_time)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_clock from, to, child, third;
	struct sched_node node = SCHED_NODE_INIT(NULL);

	sched_clock_init(&from, &loop.game);
	sched_clock_init(&child, &from);
	sched_clock_set_scale(&from, 2);
	sched_loop_frame(&loop, 10);
	OK(sched_clock_move(&to, &from));
	sched_loop_frame(&loop, 10);
	EQ(sched_clock_now(&from), 20);
	EQ(sched_clock_now(&to), 40);
	NO(sched_clock_parent(&from));
	EQ_PTR(sched_clock_parent(&child), &to);
	EQ(sched_node_after(&node, &from.update, 1), -EINVAL);

	OK(sched_clock_move(&third, &from));
	EQ(sched_node_after(&node, &third.fixed, 1), -EINVAL);
	OK(sched_clock_set_parent(&third, &loop.game));
	sched_loop_frame(&loop, 10);
	EQ(sched_clock_now(&third), 40);
	SOUND_LOOP(&loop);
}

TEST(a_moved_detached_clock_does_not_point_at_its_old_storage)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_clock from, to;

	sched_clock_init(&from, &loop.game);
	sched_clock_fini(&from);
	OK(sched_clock_move(&to, &from));
	OK(sched_clock_set_parent(&to, &loop.game));
	SOUND_LOOP(&loop);
}

TEST(a_move_to_the_same_place_or_a_bad_one_changes_nothing)
{
	static struct sample world, before;
	struct sample_cast *cast = &world.cast;
	struct sched_clock clock, zero = { 0 };

	sample_populate(&world);
	memcpy(&before, &world, sizeof(world));
	for (size_t i = 0; i < PARTS; i++)
		OK(move_part(cast, cast, i));
	EQ(sched_node_move(NULL, cast->node), -EINVAL);
	EQ(sched_node_move(cast->node, NULL), -EINVAL);
	EQ(sched_owner_move(NULL, cast->owner), -EINVAL);
	EQ(sched_owner_move(cast->owner, NULL), -EINVAL);
	EQ(sched_clock_move(NULL, cast->clock), -EINVAL);
	EQ(sched_clock_move(cast->clock, NULL), -EINVAL);
	EQ(sched_clock_move(&clock, &zero), -EINVAL);
	EQ(sched_clock_move(&clock, &world.loop.game), -EINVAL);
	EQ(sched_clock_move(&clock, &world.loop.real), -EINVAL);
	EQ_MEM(&world, &before, sizeof(world));
}

TEST(byte_copies_are_refused_and_corrupt_nothing)
{
	static struct sample world, copy;
	static struct sample_cast target;
	struct sched_queue *queue = &world.loop.game.update;
	struct sched_node *node = copy.cast.node, *original = world.cast.node;

	sample_populate(&world);
	memcpy(&copy, &world, sizeof(world));
	NO(sched_node_pending(node));
	NO(sched_node_cancel(node));
	EQ(sched_node_after(node, queue, 1), -EFAULT);
	EQ(sched_node_every(node, queue, 1, 1), -EFAULT);
	EQ(sched_node_each_tick(node, queue), -EFAULT);
	EQ(sched_schedule(&world.loop, node, 0), -EFAULT);
	EQ(sched_node_pause(node), -EFAULT);
	EQ(sched_node_set_owner(node, NULL), -EFAULT);
	EQ(sched_node_move(target.node, node), -EFAULT);
	EQ(sched_owner_move(target.owner, copy.cast.owner), -EFAULT);
	EQ(sched_clock_move(target.clock, copy.cast.clock), -EFAULT);
	EQ(sched_node_set_owner(original, copy.cast.owner), -EFAULT);
	EQ(sched_owner_after(copy.cast.owner, original, queue, 1), -EFAULT);
	EQ(sched_node_after(original, &copy.cast.clock[0].update, 1), -EFAULT);
	EQ(sched_node_after(original, &copy.cast.clock[0].fixed, 1), -EFAULT);
	EQ(sched_owner_cancel(copy.cast.owner), 0);
	sched_clock_fini(copy.cast.clock);
	EQ_MEM(&world, &copy, sizeof(world));

	sched_node_init(node, NULL);
	OK(sched_node_after(node, queue, 1));
	SOUND_LOOP(&world.loop);
}
