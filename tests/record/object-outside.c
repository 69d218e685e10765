/* A load into a game that runs on: a source that has moved, and the nodes of outside owners. */
#include "hero.h"
#include "records.h"

static void follow_the_engine(void)
{
	world_reset();
	OK(sched_loop_set_source(LOOP, ENGINE));
	OK(sched_queue_set_source(QUEUE, ENGINE));
}

/* Nobody asks the source about it. */
static void time_passes(void)
{
	test_world.engine.now += 400;
}

TEST(a_loaded_wait_counts_from_what_the_source_reads)
{
	struct sched_queue *queues[] = { &GAME->update, &GAME->fixed, QUEUE };

	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		struct saved saved;

		follow_the_engine();
		OK(sched_node_after(A, queues[i], 1000));
		saved = save_node(A);
		time_passes();
		load_node(A, saved);
		EQ(sched_node_remaining(A), 1000);
	}
}

/* Those of a node that is idle, and of one that stuns OWNER from another queue. */
static struct saved no_stun, stun;

static void save_the_stun(void)
{
	no_stun = save_node(F);
	OK(sched_owner_pause_for(OWNER, F, OTHER, SECOND));
	stun = save_node(F);
}

TEST(a_load_pauses_and_resumes_other_nodes_at_what_their_source_reads)
{
	follow_the_engine();
	OK(sched_owner_after(OWNER, A, QUEUE, 1000));
	save_the_stun();
	time_passes();
	load_node(F, no_stun);
	EQ(sched_node_remaining(A), 1000);
	time_passes();
	load_node(F, stun);
	YES(sched_node_paused(A));
	EQ(sched_node_remaining(A), 600);
}

TEST(a_load_that_leaves_a_node_paused_leaves_its_take_open)
{
	struct sched_node *node;

	OK(sched_owner_after(OWNER, A, QUEUE, 1000));
	OK(sched_owner_pause(OWNER));
	save_the_stun();
	OK(sched_node_next_tick(B, QUEUE));
	GIVES(sched_queue_take(QUEUE, 0, &node), 1);
	OK(sched_node_next_tick(B, QUEUE));
	load_node(F, no_stun);
	GIVES(sched_queue_take(QUEUE, 0, &node), 0);
}

static const struct saved *to_load;

static void load_over_the_stun(struct sched_node *node)
{
	(void)node;
	GIVES(sched_object_load_with(F, lone_node, NULL, to_load->bytes, to_load->size, &places),
	      to_load->size);
	EQ(sched_clock_now(REAL), 5);
}

TEST(a_load_that_resumes_a_node_adds_no_time_to_a_pass_that_is_being_finished)
{
	for (int again = 0; again < 2; again++) {
		world_reset();
		OK(sched_owner_after(OWNER, C, &GAME->update, 1000));
		save_the_stun();
		to_load = again ? &stun : &no_stun;
		probe_calls(A, escape);
		probe_calls(B, load_over_the_stun);
		probe_arm_row(&GAME->update, 2, 1, 0);
		ESCAPES(sched_loop_frame(LOOP, 5), "A");
		OK(sched_loop_recover(LOOP));
		OK(sched_loop_advance(LOOP, 500));
		FRAME(100, "B");
		EQ(sched_node_remaining(C), again ? 1000 : 400);
	}
}

TEST(the_stuns_of_an_array_may_take_turns_at_two_outside_owners)
{
	struct sched_node stuns[5] = { 0 };
	uint8_t record[512];
	long size;

	OK(sched_owner_after(OWNER, A, QUEUE, 1000));
	OK(sched_owner_after(RIVAL, B, QUEUE, 1000));
	for (int i = 0; i < 4; i++)
		OK(sched_owner_pause_for(i % 2 ? OWNER : RIVAL, &stuns[i], QUEUE, 10));
	OK(sched_owner_after(OWNER, &stuns[4], QUEUE, 1000));
	size = sched_array_save(stuns, 5, lone_node, record, sizeof(record), &places);
	for (int i = 0; i < 5; i++)
		YES(sched_node_cancel(&stuns[i]));
	GIVES(sched_array_load(stuns, 5, lone_node, NULL, record, sizeof(record), &places, 0),
	      size);
	YES(sched_node_paused(A));
	YES(sched_node_paused(B));
	YES(sched_node_paused(&stuns[4]));
	EQ(sched_queue_clear(QUEUE), 7);
}

static sched_time restless(struct sched_source *source)
{
	(void)source;
	return ++test_world.engine.now;
}

static struct sched_source restless_source = { restless };

static void tie_under_a_restless_source(void)
{
	world_reset();
	OK(sched_queue_set_source(QUEUE, &restless_source));
	for (int i = 0; i < 3; i++) {
		OK(sched_node_set_owner(NODE(i), OWNER));
		OK(sched_node_at(NODE(i), QUEUE, SECOND));
	}
	save_the_stun();
}

static void expect_the_tie(void)
{
	EQ(sched_node_end(A), sched_node_end(B));
	EQ(sched_node_end(A), sched_node_end(C));
	TICK(2 * SECOND, "ABC");
}

TEST(a_source_that_keeps_moving_breaks_no_tie_among_an_owners_nodes)
{
	tie_under_a_restless_source();
	load_node(F, no_stun);
	expect_the_tie();

	tie_under_a_restless_source();
	YES(sched_node_cancel(F));
	expect_the_tie();

	tie_under_a_restless_source();
	OK(sched_owner_pause(OWNER));
	YES(sched_node_cancel(F));
	OK(sched_owner_resume(OWNER));
	expect_the_tie();
}

/* The load ends the stun, which resumes A and B, and then stuns them again. */
static void load_with_one_reading(struct sched_queue *queue, struct sched_loop *loop)
{
	struct sched_node nodes[2] = { 0 };
	uint8_t record[256];
	sched_time before;
	long size;

	OK(sched_owner_pause_for(OWNER, &nodes[0], OTHER, SECOND));
	OK(sched_owner_after(OWNER, A, queue, 1000));
	OK(sched_owner_after(OWNER, B, OTHER, 1000));
	OK(sched_owner_after(OWNER, &nodes[1], loop ? queue : OTHER, 1000));
	size = sched_array_save(nodes, 2, lone_node, record, sizeof(record), &places);
	before = test_world.engine.now;
	EQ(sched_array_load(nodes, 2, lone_node, loop, record, sizeof(record), &places, 0), size);
	EQ(test_world.engine.now, before + 1);
	EQ(sched_node_remaining(A), 1000);
	EQ(sched_owner_cancel(OWNER), 4);
}

TEST(one_reading_serves_a_whole_load)
{
	OK(sched_queue_set_source(QUEUE, &restless_source));
	OK(sched_loop_set_source(LOOP, &restless_source));
	load_with_one_reading(&GAME->fixed, LOOP);
	load_with_one_reading(&GAME->fixed, NULL);
	load_with_one_reading(QUEUE, NULL);
}

TEST(a_listed_node_that_the_record_lacks_is_paused_like_any_other)
{
	static struct pair {
		struct sched_node extra, stun;
	} pair;
	static const struct sched_part was[] = { SCHED_PART(struct pair, stun, 1),
						 SCHED_PARTS_END };
	static const struct sched_part now[] = { SCHED_PART(struct pair, extra, 2),
						 SCHED_PART(struct pair, stun, 1),
						 SCHED_PARTS_END };
	uint8_t record[256];
	long size;

	follow_the_engine();
	OK(sched_owner_pause_for(OWNER, &pair.stun, OTHER, 10));
	size = sched_object_save_with(&pair, was, record, sizeof(record), &places);
	YES(sched_node_cancel(&pair.stun));
	OK(sched_owner_after(OWNER, &pair.extra, QUEUE, 1000));
	time_passes();
	GIVES(sched_object_load_with(&pair, now, NULL, record, sizeof(record), &places), size);
	YES(sched_node_paused(&pair.extra));
	EQ(sched_node_remaining(&pair.extra), 600);
	EQ(sched_owner_cancel(OWNER), 2);
}
