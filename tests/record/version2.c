/* Version 2 of nodes, queues and loops: what it keeps, and its limits. */
#include "records.h"
#include "seal.h"

enum { VERSION = 3, FLAGS = 6, DEPTH = 8, END = 17, SPAN = 25, PRIORITY = 49, DEPTH_HIGH };
enum { TICKS = 2, PENDING = 32, FROZEN = 64, ASIDE = 128 };
enum { QUEUE_PASS = 38, UPDATE_PASS = 124, FIXED_PASS = 147, PASS_TIME = 170, STEPPING = 178 };
enum { CHAIN = 0, BROKEN = 2, SPENT = 3, FRONT_GAME = 7, FRONT_REAL = 15 };

/* The sample of version 1, with a priority of 3 or a chain limit of 5. */
static struct record sample(char kind)
{
	struct record old = record_sample(kind);
	struct record record = record_blank(kind, 2, kind == 'N' ? 55 : kind == 'Q' ? 65 : 183);

	memcpy(record.bytes + FLAGS, old.bytes + FLAGS, old.size - FLAGS - CHECKSUM);
	if (kind == 'N')
		return record_with(record, PRIORITY, 1, 3);
	if (kind == 'Q')
		return record_with(record, QUEUE_PASS + CHAIN, 2, 5);
	record = record_with(record_with(record, UPDATE_PASS + CHAIN, 2, 5), FIXED_PASS + CHAIN, 2,
			     5);
	return record_with(record, PASS_TIME, 8, 150);
}

TEST(a_priority_is_kept_and_version_1_clears_it)
{
	struct record plain = record_sample('N'),
		      urgent = record_with(sample('N'), PRIORITY, 1, -128);
	struct record idle = record_with(
		record_with(record_with(sample('N'), FLAGS, 1, 0), END, 8, 0), SPAN, 8, 0);

	OK(sched_node_set_priority(C, 127));
	GIVES(sched_node_load(C, OTHER, plain.bytes, plain.size), 53);
	GIVES(sched_node_load(D, OTHER, urgent.bytes, urgent.size), 55);
	GIVES(sched_node_load(A, NULL, idle.bytes, idle.size), 55);
	EQ(sched_node_priority(A), 3);
	EQ(sched_node_priority(C), 0);
	EQ(sched_node_priority(D), -128);
	RUNS(sched_queue_tick(OTHER, 30), "DC");
}

static void expect_chain_limit(struct record queue, struct record loop, size_t limit)
{
	GIVES(sched_queue_load(QUEUE, queue.bytes, queue.size), queue.size);
	GIVES(sched_loop_load(LOOP, loop.bytes, loop.size), loop.size);
	EQ(sched_queue_chain_limit(QUEUE), limit);
	EQ(sched_queue_chain_limit(&GAME->update), limit);
	EQ(sched_queue_chain_limit(&GAME->fixed), limit);
}

TEST(a_chain_limit_is_kept_and_version_1_resets_it)
{
	expect_chain_limit(sample('Q'), sample('L'), 5);
	expect_chain_limit(record_sample('Q'), record_sample('L'), 100);
}

TEST(outside_its_pass_a_node_that_was_set_aside_is_simply_due)
{
	struct record aside = record_with(sample('N'), FLAGS, 1, PENDING | ASIDE);

	GIVES(sched_node_load(A, QUEUE, aside.bytes, aside.size), aside.size);
	TICK(30, "A");
}

#define boundary(record, offset, size, good, bad)                                                  \
	(YES(record_is_possible(record_with(record, offset, size, good))),                         \
	 NO(record_is_possible(record_with(record, offset, size, bad))))

TEST(damage_truncation_and_a_size_of_the_other_version)
{
	static struct record_objects o;

	record_objects_init(&o);
	for (const char *kind = "NQL"; *kind; kind++) {
		struct record r = sample(*kind);

		for (size_t size = 0; size < r.size; size++)
			EQ(record_try(&o, *kind, r.bytes, size), -EMSGSIZE);
		for (size_t bit = 0; bit < 8 * r.size; bit++) {
			r.bytes[bit / 8] ^= 1 << bit % 8;
			EQ(record_try(&o, *kind, r.bytes, r.size), -EBADMSG);
			r.bytes[bit / 8] ^= 1 << bit % 8;
		}
		EQ(record_try(&o, *kind, record_with(r, VERSION, 1, 5).bytes, r.size), -ENOTSUP);
		NO(record_is_possible(record_with(r, VERSION, 1, 1)));
		NO(record_is_possible(record_with(record_sample(*kind), VERSION, 1, 2)));
	}
}

TEST(limits_on_a_node)
{
	struct record node = sample('N'), aside = record_with(node, FLAGS, 1, PENDING | ASIDE);

	boundary(record_with(node, DEPTH, 1, 255), DEPTH_HIGH, 1, 63, 64);
	YES(record_is_possible(record_with(record_with(node, PRIORITY, 1, 0), DEPTH, 1, 101)));
	YES(record_is_possible(record_with(aside, PRIORITY, 1, 0)));
	boundary(aside, DEPTH, 1, 0, 1);
	boundary(aside, DEPTH_HIGH, 1, 0, 1);
	boundary(node, FLAGS, 1, PENDING | TICKS, PENDING | TICKS | ASIDE);
	NO(record_is_possible(record_with(node, FLAGS, 1, PENDING | FROZEN | ASIDE)));
	boundary(record_with(record_with(node, END, 8, 0), SPAN, 8, 0), FLAGS, 1, 0, ASIDE);
}

static void expect_limits_on_a_pass(struct record record, size_t at)
{
	struct record broken = record_with(record, at + BROKEN, 1, 1);

	boundary(record, at + BROKEN, 1, 2, 3);
	boundary(record, at + SPENT, 4, 0, 1);
	boundary(record, at + FRONT_GAME, 8, 0, 1);
	boundary(record, at + FRONT_REAL, 8, 0, 1);
	YES(record_is_possible(record_with(broken, at + SPENT, 4, UINT32_MAX)));
	YES(record_is_possible(record_with(broken, at + FRONT_GAME, 8, INT64_MIN)));
	YES(record_is_possible(record_with(broken, at + FRONT_REAL, 8, INT64_MAX)));
}

TEST(limits_on_a_queue)
{
	boundary(sample('Q'), QUEUE_PASS + CHAIN, 2, 16384, 16385);
	expect_limits_on_a_pass(sample('Q'), QUEUE_PASS);
}

TEST(limits_on_a_loop)
{
	struct record loop = sample('L'), broken = record_with(loop, UPDATE_PASS + BROKEN, 1, 1);

	expect_limits_on_a_pass(loop, UPDATE_PASS);
	expect_limits_on_a_pass(loop, FIXED_PASS);
	boundary(record_with(loop, UPDATE_PASS + CHAIN, 2, 16384), FIXED_PASS + CHAIN, 2, 16384,
		 16383);
	NO(record_is_possible(record_with(record_with(loop, UPDATE_PASS + CHAIN, 2, 16385),
					  FIXED_PASS + CHAIN, 2, 16385)));
	boundary(broken, PASS_TIME, 8, 0, -1);
	boundary(broken, PASS_TIME, 8, 150, 151);
	boundary(loop, STEPPING, 1, 1, 2);
	boundary(broken, STEPPING, 1, 0, 1);
	boundary(broken, FIXED_PASS + BROKEN, 1, 0, 1);
}
