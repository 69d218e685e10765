/* Nodes that wait outside the tree: nothing that a caller can see may give them away. */
#include "harness.h"

#include "node.h"

#include <stdlib.h>

enum { MANY = 20000 }; /* enough for batches and for prefetching */

static struct sched_queue queue;
static struct sched_node *nodes;
static struct sched_node *last_run;
static size_t runs;

static void check_turn(struct sched_node *node)
{
	if (last_run && !link_before(&last_run->link, &node->link))
		FAIL("node %td ran out of turn", node - nodes);
	last_run = node;
	runs++;
}

static void begin(void)
{
	nodes = malloc(MANY * sizeof(*nodes));
	YES(nodes);
	for (size_t i = 0; i < MANY; i++)
		sched_node_init(&nodes[i], check_turn);
	sched_queue_init(&queue, SCHED_SECOND);
	last_run = NULL;
	runs = 0;
}

/* Everything that is pending runs, in order. */
static void finish(void)
{
	size_t pending = sched_queue_count(&queue);

	EQ(sched_queue_check(&queue, NULL), 0);
	runs = 0;
	EQ(sched_queue_tick(&queue, 1000 * SCHED_SECOND), pending);
	EQ(runs, pending);
	free(nodes);
}

static void arm(size_t i, sched_time delay)
{
	if (sched_node_after(&nodes[i], &queue, delay))
		FAIL("node %zu was refused", i);
}

static void push_back(size_t i, sched_time delay)
{
	arm(i, 1);
	arm(i, delay);
}

static size_t waiting_in(enum ring ring)
{
	const struct sched_order_ unsorted = { queue.intake.ring[ring], NULL };
	size_t count = 0;

	for (struct sched_link_ *link = unsorted.first; link; link = order_next(&unsorted, link))
		count++;
	return count;
}

static void fill(size_t count)
{
	for (size_t i = 0; i < count; i++)
		arm(i, 100 * SCHED_SECOND);
}

TEST(only_a_long_wait_that_follows_one_cut_short_is_parked)
{
	begin();
	arm(0, PARK_TIME);
	push_back(1, PARK_TIME - 1);
	push_back(2, SCHED_NEVER);
	EQ(waiting_in(PARKED), 0);
	YES(sched_node_cancel(&nodes[2]));
	arm(2, PARK_TIME);
	push_back(3, PARK_TIME);
	EQ(waiting_in(PARKED), 2);
	finish();
}

TEST(a_parked_node_goes_into_the_tree_when_its_time_is_up)
{
	begin();
	push_back(0, 5 * SCHED_SECOND);
	sched_queue_tick(&queue, 2 * SCHED_SECOND);
	push_back(1, PARK_TIME);
	sched_queue_tick(&queue, SCHED_SECOND + PARK_TIME - 1);
	EQ(waiting_in(PARKED), 2);
	sched_queue_tick(&queue, SCHED_SECOND + PARK_TIME);
	EQ(waiting_in(PARKED), 1);
	EQ(queue.intake.due, 2 * SCHED_SECOND + PARK_TIME);
	EQ(sched_queue_tick(&queue, 2 * SCHED_SECOND + PARK_TIME), 1);
	finish();
}

TEST(asking_for_the_next_end_sorts_no_more_than_it_must)
{
	begin();
	push_back(0, 9 * SCHED_SECOND);
	push_back(1, 3 * SCHED_SECOND);
	arm(2, SCHED_SECOND);
	EQ(sched_queue_next(&queue), 2 * SCHED_SECOND);
	EQ(waiting_in(PARKED), 2);
	sched_node_cancel(&nodes[2]);
	EQ(sched_queue_next(&queue), 4 * SCHED_SECOND);
	finish();
}

TEST(pushing_everything_back_at_once_parks_only_a_part)
{
	begin();
	fill(800);
	for (size_t i = 0; i < 800; i++)
		arm(i, 5 * SCHED_SECOND);
	EQ(waiting_in(PARKED), 800 / 16 + 16);
	sched_queue_tick(&queue, SCHED_SECOND + PARK_WINDOW - 1);
	arm(799, 5 * SCHED_SECOND);
	EQ(waiting_in(PARKED), 800 / 16 + 16);
	sched_queue_tick(&queue, SCHED_SECOND + PARK_WINDOW);
	arm(799, 5 * SCHED_SECOND);
	EQ(waiting_in(PARKED), 800 / 16 + 17);
	finish();
}

TEST(a_large_queue_gathers_a_batch_and_a_tick_ends_it)
{
	begin();
	fill(BATCH_FROM - 2);
	arm(BATCH_FROM, 7);
	EQ(waiting_in(BATCH), 0);
	arm(BATCH_FROM + 1, 100 * SCHED_SECOND); /* appended */
	arm(BATCH_FROM + 2, 0);			 /* due */
	EQ(waiting_in(BATCH), 0);
	for (size_t i = 1; i < 2 * (size_t)BATCH_SIZE + 4; i++) {
		arm(2 * (size_t)BATCH_FROM + i, (sched_time)(1 + i % 9));
		EQ(waiting_in(BATCH), i % BATCH_SIZE);
	}
	EQ(sched_queue_tick(&queue, SCHED_SECOND), 1);
	EQ(waiting_in(BATCH), 0);
	finish();
}

TEST(the_next_end_may_be_in_the_batch)
{
	begin();
	fill(BATCH_FROM);
	arm(BATCH_FROM, 9);
	EQ(waiting_in(BATCH), 1);
	EQ(sched_queue_next(&queue), SCHED_SECOND + 9);
	finish();
}

TEST(a_batch_outlives_all_that_was_in_the_tree)
{
	begin();
	fill(BATCH_FROM);
	arm(BATCH_FROM, 9);
	arm(BATCH_FROM + 1, 5);
	for (size_t i = 0; i < BATCH_FROM; i++)
		sched_node_cancel(&nodes[i]);
	EQ(waiting_in(BATCH), 2);
	arm(0, 9); /* ties with a node of the batch, in a queue that is no longer large */
	finish();
}

TEST(ties_keep_their_order_between_both_rings_and_the_tree)
{
	const size_t parked = BATCH_FROM, batched = parked + 1, direct = parked + 2;

	begin();
	fill(BATCH_FROM);
	arm(direct, 1);
	push_back(parked, 3 * SCHED_SECOND);
	arm(batched, 3 * SCHED_SECOND);
	EQ(waiting_in(PARKED), 1);
	GT(waiting_in(BATCH), 0);
	EQ(sched_node_set_remaining(&nodes[direct], 3 * SCHED_SECOND), 0);
	finish();
}

TEST(the_head_of_either_ring_can_be_moved_and_cancelled)
{
	begin();
	fill(BATCH_FROM);
	for (size_t i = 0; i < 3; i++) {
		arm(i, 3 * SCHED_SECOND);
		arm(BATCH_FROM + i, 9);
	}
	for (enum ring ring = BATCH; ring <= PARKED; ring++) {
		struct sched_node *to = &nodes[MANY - 1 - ring];

		EQ(sched_node_move(to, node_of(queue.intake.ring[ring])), 0);
		EQ(sched_queue_check(&queue, NULL), 0);
		YES(sched_node_cancel(to));
		EQ(waiting_in(ring), 2);
	}
	finish();
}

TEST(a_queue_large_enough_to_prefetch_runs_in_order)
{
	begin();
	for (size_t i = 0; i < MANY; i++)
		arm(i, (sched_time)(i * 7919 % 500 + 1));
	EQ(sched_queue_tick(&queue, SCHED_SECOND + 3), 3 * MANY / 500);
	finish();
}
