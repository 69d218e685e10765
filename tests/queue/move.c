/* Moving nodes, owners and clocks; byte copies; rolling an arena back. */
#include "stage.h"

#include <stdlib.h>

enum { PARTS = STAGE_CLOCKS + STAGE_OWNERS + STAGE_NODES };

static int move_part(struct stage_cast *to, struct stage_cast *from, size_t i)
{
	if (i < STAGE_CLOCKS)
		return sched_clock_move(&to->clock[i], &from->clock[i]);
	i -= STAGE_CLOCKS;
	if (i < STAGE_OWNERS)
		return sched_owner_move(&to->owner[i], &from->owner[i]);
	i -= STAGE_OWNERS;
	return sched_node_move(&to->node[i], &from->node[i]);
}

struct removal {
	struct stage_world world;
	struct stage_cast cast;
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
	stage_shuffle(order, PARTS, r->seed);
	for (size_t i = 0; i < PARTS; i++)
		if (move_part(&r->cast, &r->world.cast, order[i]) ||
		    sched_loop_check(&r->world.loop, NULL))
			ck_abort_msg("seed %u: the move of part %zu", r->seed, order[i]);
	memset(&r->world.cast, 0x5a, sizeof(r->world.cast));
}

TEST(any_order_of_moves_keeps_the_future)
{
	static struct removal r;
	uint64_t future;

	stage_populate(&r.world);
	future = stage_future(&r.world.loop, &r.world.cast);
	for (r.seed = 0; r.seed < 40; r.seed++) {
		stage_populate(&r.world);
		move_cast(&r);
		ck_assert_uint_eq(stage_future(&r.world.loop, &r.cast), future);
	}
}

TEST(moves_in_a_callback_keep_the_future)
{
	static struct removal r;
	uint64_t future;

	stage_populate(&r.world);
	sched_loop_frame(&r.world.loop, sched_loop_step_size(&r.world.loop));
	future = stage_future(&r.world.loop, &r.world.cast);
	for (r.seed = 0; r.seed < 12; r.seed++) {
		struct sched_clock *clock =
			r.seed % 3 ? &r.world.cast.clock[0] : &r.world.loop.real;

		stage_populate(&r.world);
		stage_during_frame(&r.world.loop, r.seed < 6 ? &clock->update : &clock->fixed,
				   move_cast, &r);
		ck_assert_uint_eq(stage_future(&r.world.loop, &r.cast), future);
	}
}

TEST(an_arena_copied_back_is_an_exact_rollback)
{
	static struct stage_world world, snapshot;
	uint64_t future, digest;

	stage_populate(&world);
	digest = sched_loop_digest(&world.loop);
	memcpy(&snapshot, &world, sizeof(world));
	future = stage_future(&world.loop, &world.cast);
	ck_assert_uint_ne(stage_future(&world.loop, &world.cast), future);
	sched_loop_fini(&world.loop);
	memcpy(&world, &snapshot, sizeof(world));
	stage_sound_loop(&world.loop);
	ck_assert_uint_eq(sched_loop_digest(&world.loop), digest);
	ck_assert_uint_eq(stage_future(&world.loop, &world.cast), future);
}

struct actor {
	struct sched_clock clock;
	struct sched_owner owner;
	struct sched_node node;
};

static void move_actor_part(struct actor *to, struct actor *from, char part)
{
	if (part == 'c')
		stage_ok(sched_clock_move(&to->clock, &from->clock));
	else if (part == 'o')
		stage_ok(sched_owner_move(&to->owner, &from->owner));
	else
		stage_ok(sched_node_move(&to->node, &from->node));
}

static const char *parts;
static struct actor *actor;

static void relocate(struct sched_node *node)
{
	struct actor *from = sched_container_of(node, struct actor, node);

	stage_note(node);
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
	stage_ran();
	for (size_t i = 0; i < STAGE_COUNT(orders); i++) {
		parts = orders[i];
		ck_assert_int_eq(sched_loop_frame(&loop, 10), 1);
		stage_sound_loop(&loop);
		ck_assert_ptr_eq(sched_node_owner(&actor->node), &actor->owner);
		ck_assert_ptr_eq(sched_node_queue(&actor->node), &actor->clock.update);
	}
	stage_expect("rrrrrr");
	ck_assert_uint_eq(sched_owner_cancel(&actor->owner), 1);
	free(actor);
}

TEST(a_moved_node_leaves_an_idle_one_that_can_be_used)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_owner owner = SCHED_OWNER_INIT(NULL);
	struct sched_node from, to;

	stage_nodes(&from, "a");
	sched_owner_after(&owner, &from, &queue, 5);
	stage_ok(sched_node_move(&to, &from));
	ck_assert(!sched_node_pending(&from));
	ck_assert_int_eq(sched_node_end(&from), SCHED_NEVER);
	ck_assert_int_eq(sched_node_end(&to), 5);
	ck_assert_ptr_eq(sched_node_owner(&from), &owner);
	stage_ok(sched_node_after(&from, &queue, 6));
	ck_assert_uint_eq(sched_owner_count(&owner), 2);
	sched_queue_tick(&queue, 6);
	stage_expect("aa");
}

TEST(an_idle_node_moves_with_its_callback)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node from, to;

	stage_nodes(&from, "a");
	stage_ok(sched_node_move(&to, &from));
	ck_assert(!sched_node_pending(&to));
	sched_node_after(&to, &queue, 0);
	sched_queue_tick(&queue, 0);
	stage_expect("a");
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
	stage_nodes(from, letters);
	for (size_t i = 0; i < TIES; i++)
		sched_node_after(&from[i], &queue, 1);
	stage_shuffle(order, TIES, 1);
	for (size_t i = 0; i < TIES; i++)
		sched_node_move(&to[order[i]], &from[order[i]]);
	stage_sound_queue(&queue);
	sched_queue_tick(&queue, 1);
	stage_expect(letters);
}

/* The queue is large enough to gather new nodes, and some of them are pushed back as well. */
TEST(nodes_on_their_way_into_the_tree_can_move)
{
	static struct sched_node crowd[2000];
	struct sched_queue queue = SCHED_QUEUE_INIT(-SCHED_SECOND);
	struct sched_node from[6], to[6];

	for (size_t i = 0; i < STAGE_COUNT(crowd); i++)
		sched_node_after(&crowd[i], &queue, SCHED_NEVER);
	stage_nodes(from, "abcdef");
	for (int i = 0; i < 9; i++)
		sched_node_after(&from[i % 6], &queue,
				 (20 - i) * (i < 6 ? SCHED_MS : SCHED_SECOND));
	ck_assert(queue.intake.ring[0] && queue.intake.ring[1]);
	for (size_t i = 0; i < 6; i++)
		stage_ok(sched_node_move(&to[i], &from[i]));
	memset(from, 0x5a, sizeof(from));
	stage_sound_queue(&queue);
	sched_queue_tick(&queue, 20 * SCHED_SECOND);
	stage_expect("fedcba");
	sched_queue_clear(&queue);
}

static void move_pair(void *context)
{
	struct sched_node *pair = context;

	stage_ok(sched_node_move(&pair[1], &pair[0]));
	stage_sound_queue(sched_node_queue(&pair[1]));
}

TEST(a_node_set_aside_by_a_cut_can_move)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node pair[2];

	stage_during_cut(&queue, &pair[0], move_pair, pair);
	stage_sound_queue(&queue);
	ck_assert(!sched_node_cancel(&pair[0]));
	ck_assert(sched_node_cancel(&pair[1]));
}

TEST(a_moved_owner_takes_its_pauses_and_name)
{
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_owner from = SCHED_OWNER_INIT(NULL), to, third;
	struct sched_node node = SCHED_NODE_INIT(NULL);

	sched_owner_set_name(&from, "orc");
	sched_owner_after(&from, &node, &queue, 5);
	sched_owner_pause(&from);
	stage_ok(sched_owner_move(&to, &from));
	ck_assert(!sched_owner_paused(&from));
	ck_assert(sched_owner_paused(&to));
	stage_ok(sched_owner_move(&third, &from));
	ck_assert_uint_eq(sched_owner_count(&third), 0);
	ck_assert_str_eq(sched_owner_name(&to), "orc");
	ck_assert_uint_eq(sched_owner_cancel(&to), 1);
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
	stage_ok(sched_clock_move(&to, &from));
	sched_loop_frame(&loop, 10);
	ck_assert_int_eq(sched_clock_now(&from), 20);
	ck_assert_int_eq(sched_clock_now(&to), 40);
	ck_assert_ptr_null(sched_clock_parent(&from));
	ck_assert_ptr_eq(sched_clock_parent(&child), &to);
	ck_assert_int_eq(sched_node_after(&node, &from.update, 1), -EINVAL);

	stage_ok(sched_clock_move(&third, &from));
	ck_assert_int_eq(sched_node_after(&node, &third.fixed, 1), -EINVAL);
	stage_ok(sched_clock_set_parent(&third, &loop.game));
	sched_loop_frame(&loop, 10);
	ck_assert_int_eq(sched_clock_now(&third), 40);
	stage_sound_loop(&loop);
}

TEST(a_moved_detached_clock_does_not_point_at_its_old_storage)
{
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_clock from, to;

	sched_clock_init(&from, &loop.game);
	sched_clock_fini(&from);
	stage_ok(sched_clock_move(&to, &from));
	ck_assert_ptr_eq(to.update.pace, &to.pace);
}

TEST(a_move_to_the_same_place_or_a_bad_one_changes_nothing)
{
	static struct stage_world world, before;
	struct stage_cast *cast = &world.cast;
	struct sched_clock clock, zero = { 0 };

	stage_populate(&world);
	memcpy(&before, &world, sizeof(world));
	for (size_t i = 0; i < PARTS; i++)
		stage_ok(move_part(cast, cast, i));
	ck_assert_int_eq(sched_node_move(NULL, cast->node), -EINVAL);
	ck_assert_int_eq(sched_node_move(cast->node, NULL), -EINVAL);
	ck_assert_int_eq(sched_owner_move(NULL, cast->owner), -EINVAL);
	ck_assert_int_eq(sched_owner_move(cast->owner, NULL), -EINVAL);
	ck_assert_int_eq(sched_clock_move(NULL, cast->clock), -EINVAL);
	ck_assert_int_eq(sched_clock_move(cast->clock, NULL), -EINVAL);
	ck_assert_int_eq(sched_clock_move(&clock, &zero), -EINVAL);
	ck_assert_int_eq(sched_clock_move(&clock, &world.loop.game), -EINVAL);
	ck_assert_int_eq(sched_clock_move(&clock, &world.loop.real), -EINVAL);
	ck_assert_mem_eq(&world, &before, sizeof(world));
}

TEST(byte_copies_are_refused_and_corrupt_nothing)
{
	static struct stage_world world, copy;
	static struct stage_cast target;
	struct sched_queue *queue = &world.loop.game.update;
	struct sched_node *node = copy.cast.node, *original = world.cast.node;

	stage_populate(&world);
	memcpy(&copy, &world, sizeof(world));
	ck_assert(!sched_node_pending(node));
	ck_assert(!sched_node_cancel(node));
	ck_assert_int_eq(sched_node_after(node, queue, 1), -EFAULT);
	ck_assert_int_eq(sched_node_every(node, queue, 1, 1), -EFAULT);
	ck_assert_int_eq(sched_node_each_tick(node, queue), -EFAULT);
	ck_assert_int_eq(sched_schedule(&world.loop, node, 0), -EFAULT);
	ck_assert_int_eq(sched_node_pause(node), -EFAULT);
	ck_assert_int_eq(sched_node_set_owner(node, NULL), -EFAULT);
	ck_assert_int_eq(sched_node_move(target.node, node), -EFAULT);
	ck_assert_int_eq(sched_owner_move(target.owner, copy.cast.owner), -EFAULT);
	ck_assert_int_eq(sched_clock_move(target.clock, copy.cast.clock), -EFAULT);
	ck_assert_int_eq(sched_node_set_owner(original, copy.cast.owner), -EFAULT);
	ck_assert_int_eq(sched_owner_after(copy.cast.owner, original, queue, 1), -EFAULT);
	ck_assert_int_eq(sched_node_after(original, &copy.cast.clock[0].update, 1), -EFAULT);
	ck_assert_int_eq(sched_node_after(original, &copy.cast.clock[0].fixed, 1), -EFAULT);
	ck_assert_uint_eq(sched_owner_cancel(copy.cast.owner), 0);
	sched_clock_fini(copy.cast.clock);
	ck_assert_mem_eq(&world, &copy, sizeof(world));

	sched_node_init(node, NULL);
	stage_ok(sched_node_after(node, queue, 1));
	stage_sound_loop(&world.loop);
}
