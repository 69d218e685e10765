/* A node knows when it was last due, whatever has been done to it since. */
#include "harness.h"

enum { EDITS = 10 };

static int edit;

static void edit_and_go_on(struct sched_node *node)
{
	if (edit == 0)
		OK(sched_node_set_remaining(node, 500));
	else if (edit == 1)
		OK(sched_node_set_late_policy(node, SCHED_LATE_RESTART));
	else if (edit == 2)
		OK(sched_node_set_period(node, 7));
	else if (edit == 3)
		OK(sched_node_set_duration(node, 900));
	else if (edit == 4)
		OK(sched_node_stretch(node, 3));
	else if (edit == 5)
		OK(sched_node_pause(node));
	else if (edit == 6)
		GIVES(sched_node_cancel(node), true);
	else if (edit == 7)
		OK(sched_owner_delay(OWNER, 50));
	else if (edit == 8)
		OK(sched_node_set_priority(node, 3));
	else
		GIVES(sched_node_wake(node), 1);
	OK(sched_node_then(node, 10));
	EQ(sched_node_end(node), 110);
	probe_calls(node, NULL);
}

DEFINE_TEST(it_outlasts_any_edit, EDITS *STAGES,
	    (edit = _i / STAGES, stage_set((enum stage)(_i % STAGES))))
{
	OK(sched_node_set_owner(A, OWNER));
	OK(sched_node_every(A, HERE, 100, 100));
	probe_calls(A, edit_and_go_on);
	PASS(130, "AA");
}

static void end_after_three(struct sched_node *node)
{
	if (probe_of(node)->runs != 3)
		return;
	GIVES(sched_node_cancel(node), true);
	OK(sched_node_then(node, 2 * SECOND));
}

TEST_EVERYWHERE(a_beat_that_cancels_itself_goes_on_from_that_run)
{
	probe_calls(A, end_after_three);
	OK(sched_node_every(A, HERE, SECOND, SECOND));
	for (int second = 1; second <= 3; second++)
		PASS(second * SECOND + MS, "A");
	PASS(5 * SECOND - 1, "");
	PASS(5 * SECOND, "A");
}

TEST_EVERYWHERE(a_pause_does_not_count)
{
	for (int i = 0; i < 3; i++)
		OK(sched_node_every(NODE(i), HERE, 10, 100));
	PASS(13, "ABC");
	for (int i = 0; i < 3; i++)
		OK(sched_node_pause(NODE(i)));
	PASS(513, "");
	OK(sched_node_resume(B));
	GIVES(sched_node_cancel(C), true);
	for (int i = 0; i < 3; i++) {
		OK(sched_node_then(NODE(i), 10));
		EQ(sched_node_end(NODE(i)), 520);
	}
}

TEST(it_comes_along_to_another_queue_or_address)
{
	OK(sched_node_every(A, QUEUE, 10, 100));
	TICK(13, "A");
	GIVES(sched_queue_tick(OTHER, 1000), 0);
	OK(sched_node_set_queue(A, OTHER));
	OK(sched_node_move(B, A));
	REFUSED(sched_node_then(A, 10), ENOENT);
	OK(sched_node_then(B, 10));
	EQ(sched_node_end(B), 1007);
}

TEST(it_outlasts_a_save)
{
	uint8_t record[256];

	OK(sched_node_every(A, &GAME->update, 10, 100));
	FRAME(13, "A");
	OK(sched_node_set_remaining(A, 500));
	GT(sched_object_save(A, lone_node, record, sizeof(record)), 0);
	GT(sched_object_load(B, lone_node, LOOP, record, sizeof(record)), 0);
	OK(sched_node_then(B, 10));
	EQ(sched_node_end(B), 20);
}
