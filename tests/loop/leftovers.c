/* When a caller stops taking early, what was due comes before the next pass's tick nodes. */
#include "harness.h"

static bool in_loop;
static sched_time now;

static struct sched_queue *queue(void)
{
	return in_loop ? &GAME->update : QUEUE;
}

/* Begins a frame, takes so many nodes or until there are none, and stops. */
static void take_a_frame(int most)
{
	struct sched_node *node;

	now += STEP;
	if (in_loop)
		OK(sched_loop_advance(LOOP, STEP));
	while (most-- && (in_loop ? sched_loop_take(LOOP, SCHED_UPDATE, &node)
				  : sched_queue_take(QUEUE, now, &node)) > 0)
		probe_visit(node, NULL);
}

#define TAKES(most, letters) (take_a_frame(most), LOGGED(letters), world_check("after a frame"))
#define TEST_ON_BOTH(name)   DEFINE_TEST(name, 2, (in_loop = _i, now = 0))

TEST_ON_BOTH(tick_nodes_that_fill_every_frame_do_not_starve_a_timer)
{
	for (int i = 0; i < 4; i++)
		OK(sched_node_each_tick(NODE(i), queue()));
	OK(sched_node_after(E, queue(), MS));
	TAKES(4, "ABCD");
	TAKES(4, "EABC");
	TAKES(4, "DABC");
}

TEST_ON_BOTH(only_what_was_due_comes_first_and_only_once)
{
	OK(sched_node_each_tick(A, queue()));
	OK(sched_node_after(B, queue(), STEP));
	OK(sched_node_after(C, queue(), STEP + 1));
	TAKES(1, "A");
	TAKES(9, "BAC");
	OK(sched_node_after(B, queue(), 0));
	TAKES(9, "AB");
}

TEST_ON_BOTH(an_early_stop_that_left_nothing_is_forgotten_after_an_empty_pass)
{
	OK(sched_node_after(B, queue(), 1));
	TAKES(1, "B");
	TAKES(9, "");
	OK(sched_node_each_tick(A, queue()));
	OK(sched_node_after(B, queue(), 0));
	TAKES(9, "AB");
}

TEST_ON_BOTH(a_pass_with_callbacks_keeps_the_rule_too)
{
	OK(sched_node_each_tick(A, queue()));
	OK(sched_node_after(B, queue(), 1));
	TAKES(1, "A");
	RUNS(in_loop ? sched_loop_frame(LOOP, STEP) : sched_queue_tick(QUEUE, 2 * STEP), "BA");
}

TEST(the_leftovers_of_both_roots_come_before_the_real_clocks_tick_nodes)
{
	in_loop = true;
	world_nest(ZONE, GAME, 1);
	OK(sched_node_each_tick(A, &REAL->update));
	OK(sched_node_after(B, &REAL->update, 1));
	OK(sched_node_next_tick(C, &ZONE->update));
	OK(sched_node_after(D, &ZONE->update, 1));
	OK(sched_node_after(E, &REAL->update, STEP + 1));
	TAKES(1, "A");
	TAKES(9, "BCDAE");
}

TEST_ON_BOTH(a_save_and_a_restore_change_nothing_in_that)
{
	static const struct sched_part parts[] = { SCHED_PART(struct probe, node, 1),
						   SCHED_PARTS_END };
	static const struct sched_callback callbacks[] = { SCHED_CALLBACK(probe_run, 1),
							   SCHED_CALLBACKS_END };
	const struct sched_group group = {
		.number = 1, .parts = parts, .objects = test_world.probe, .count = PROBES
	};
	const struct sched_world world = { .loop = in_loop ? LOOP : NULL,
					   .queue = in_loop ? NULL : QUEUE,
					   .groups = &group,
					   .group_count = 1,
					   .callbacks = callbacks };
	uint8_t record[2048];

	OK(sched_node_each_tick(A, queue()));
	OK(sched_node_after(B, queue(), 1));
	TAKES(1, "A");
	GT(sched_world_save(&world, record, sizeof(record)), 0);
	TAKES(9, "BA");
	GT(sched_world_restore(&world, record, sizeof(record)), 0);
	TAKES(9, "BA");
}

TEST(a_pass_in_which_both_roots_spend_their_budgets_is_one_overrun)
{
	in_loop = true;
	probe_arm_row(&GAME->update, 3, 1, 0);
	TAKES(1, "A");
	OK(sched_node_after(D, &REAL->update, 1));
	OK(sched_node_after(E, &REAL->update, 1));
	OK(sched_loop_set_budget(LOOP, 1));
	FRAME(STEP, "BD");
	EQ(world_loop_stats(SCHED_UPDATE).overruns, 1);
}
