/* Groups of nodes. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

TEST(a_node_keeps_its_owner_until_it_is_unbound)
{
	OK(sched_node_set_owner(A, OWNER));
	EQ(sched_owner_count(OWNER), 0);
	OK(sched_node_after(A, QUEUE, 10));
	OK(sched_node_after(A, QUEUE, 20));
	EQ(sched_owner_count(OWNER), 1);
	TICK(20, "A");
	EQ(sched_owner_count(OWNER), 0);
	OK(sched_node_each_tick(A, QUEUE));
	YES(sched_node_owner(A) == OWNER);
	OK(sched_node_set_owner(A, NULL));
	NO(sched_node_owner(A));
	GIVES(sched_owner_cancel(OWNER), 0);
	TICK(21, "A");
}

TEST(a_pending_node_changes_owner_and_keeps_its_place)
{
	probe_arm_row(QUEUE, 3, 10, 0);
	for (int i = 2; i >= 0; i--)
		OK(sched_node_set_owner(NODE(i), OWNER));
	OK(sched_node_set_owner(A, OWNER));
	OK(sched_node_set_owner(B, RIVAL));
	EQ(sched_owner_count(OWNER), 2);
	EQ(sched_owner_count(RIVAL), 1);
	TICK(10, "ABC");
}

TEST(owner_after_binds_and_arms)
{
	OK(sched_owner_after(RIVAL, A, QUEUE, 5));
	OK(sched_owner_after(OWNER, A, QUEUE, 10));
	YES(sched_node_owner(A) == OWNER);
	EQ(sched_owner_count(RIVAL), 0);
	EQ(sched_owner_count(OWNER), 1);
	REFUSED(sched_owner_after(NULL, A, QUEUE, 1), EINVAL);
	TICK(9, "");
	TICK(10, "A");
}

TEST(a_null_owner_is_refused_or_ignored)
{
	sched_owner_init(NULL, NULL);
	NO(sched_owner_cancel(NULL) || sched_owner_count(NULL) || sched_owner_paused(NULL));
	REFUSED(sched_node_set_owner(NULL, OWNER), EINVAL);
	REFUSED(sched_owner_pause(NULL), EINVAL);
	REFUSED(sched_owner_resume(NULL), EINVAL);
}

TEST(an_owner_cancels_its_own_nodes_on_every_queue)
{
	struct sched_queue *queues[] = { QUEUE, OTHER, &GAME->fixed, &ZONE->update };

	world_nest(ZONE, REAL, 2);
	for (int i = 0; i < 4; i++)
		OK(sched_owner_after(OWNER, NODE(i), queues[i], 1));
	OK(sched_node_pause(B));
	OK(sched_node_each_tick(C, &GAME->fixed));
	OK(sched_owner_after(RIVAL, E, QUEUE, 1));
	GIVES(sched_owner_cancel(OWNER), 4);
	GIVES(sched_owner_cancel(OWNER), 0);
	YES(sched_node_owner(A) == OWNER);
	EQ(sched_queue_count(OTHER), 0);
	FRAME(STEP, "");
	TICK(1, "E");
}

TEST(any_node_can_leave_the_list_of_its_owner)
{
	for (int gone = 0; gone < 3; gone++) {
		for (int i = 0; i < 3; i++)
			OK(sched_owner_after(OWNER, NODE(i), QUEUE, 1));
		GIVES(sched_node_cancel(NODE(gone)), true);
		GIVES(sched_owner_cancel(OWNER), 2);
	}
}

struct actor {
	struct sched_owner owner;
	struct sched_node die, attack;
};

static void die(struct sched_node *node)
{
	struct actor *actor = sched_container_of(node, struct actor, die);

	GIVES(sched_owner_cancel(&actor->owner), 2);
	free(actor);
}

TEST(a_callback_may_free_its_owner_and_a_respawn_outlives_it)
{
	struct actor *actor = calloc(1, sizeof(*actor));

	YES(actor);
	sched_node_init(&actor->die, die);
	OK(sched_node_every(&actor->die, QUEUE, 10, 10));
	OK(sched_node_set_owner(&actor->die, &actor->owner));
	OK(sched_owner_after(&actor->owner, &actor->attack, QUEUE, 10));
	OK(sched_node_after(A, QUEUE, 50));
	GIVES(sched_queue_tick(QUEUE, 10), 1);
	TICK(50, "A");
}

static int lives, questions;

static bool has_lives(struct sched_owner *owner)
{
	YES(owner == OWNER);
	questions++;
	return lives-- > 0;
}

static void give_lives(int count)
{
	memset(OWNER, 0xff, sizeof(*OWNER));
	sched_owner_init(OWNER, has_lives);
	lives = count;
	questions = 0;
}

TEST(alive_is_asked_just_before_each_run)
{
	give_lives(2);
	for (int i = 0; i < 3; i++)
		OK(sched_owner_after(OWNER, NODE(i), QUEUE, 10));
	OK(sched_node_after(D, QUEUE, 10));
	TICK(9, "");
	EQ(questions, 0);
	TICK(10, "ABD");
	EQ(questions, 3);
	NO(sched_node_pending(C));
	EQ(world_queue_stats().skips, 1);
	EQ(world_queue_stats().runs, 3);
}

TEST(a_dead_owner_stops_repeaters_one_by_one)
{
	give_lives(2);
	OK(sched_node_each_tick(A, QUEUE));
	OK(sched_node_every(B, QUEUE, 10, 10));
	OK(sched_node_after(C, QUEUE, 99));
	for (int i = 0; i < 3; i++)
		OK(sched_node_set_owner(NODE(i), OWNER));
	TICK(10, "AB");
	TICK(20, "");
	WALKS(QUEUE, "C");
	EQ(world_queue_stats().skips, 2);
}

static bool a_is_idle_or_requeued(struct sched_owner *owner)
{
	return sched_owner_count(owner) == 0 || sched_node_end(A) > sched_queue_now(QUEUE);
}

TEST(alive_is_asked_once_the_node_has_left_its_place)
{
	*OWNER = (struct sched_owner)SCHED_OWNER_INIT(a_is_idle_or_requeued);
	OK(sched_owner_after(OWNER, A, QUEUE, 10));
	TICK(10, "A");
	OK(sched_node_every(A, QUEUE, 10, 10));
	TICK(20, "A");
}

static const struct sched_node *freed;

static bool is_not_freed(const void *start, size_t size)
{
	(void)size;
	return start != freed;
}

static void expect_fault(const char *what, const struct sched_node *node)
{
	struct sched_fault fault;

	EQ(sched_queue_probe(QUEUE, is_not_freed, &fault), -EFAULT);
	EQ_STR(fault.what, what);
	EQ_PTR(fault.node, node);
}

/* The ring is E, D, C, B, A.  Only C is on the queue that is checked. */
TEST(a_check_finds_damage_to_the_owners_nodes_on_other_queues)
{
	const char *missing = "a node is missing from its owner's list";

	for (int i = 0; i < 5; i++)
		OK(sched_owner_after(OWNER, NODE(i), NODE(i) == C ? QUEUE : OTHER, 10));
	OK(sched_owner_after(RIVAL, F, OTHER, 10));
	freed = A;
	expect_fault("a node was freed while pending", A);
	freed = B;
	expect_fault("a node was freed while pending", B);
	freed = D;
	expect_fault(missing, C);
	freed = NULL;
	OWNER->first = F;
	expect_fault(missing, C);
	OWNER->first = E;
	B->owner_next = NULL;
	expect_fault("a node was initialised or overwritten while pending", B);
	B->owner_next = A;
}
