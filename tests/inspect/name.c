/* Names of callbacks, nodes, owners and clocks. */
#include "harness.h"

TEST(init_records_the_callback_as_it_was_written)
{
	struct sched_node node = SCHED_NODE_INIT(log_note);
	sched_fn *table[] = { log_note };

	EQ_STR(sched_node_fn_name(&node), "log_note");
	sched_node_init(&node, table[0]);
	EQ_STR(sched_node_fn_name(&node), "table[0]");
	sched_node_init(&node, NULL);
	EQ_STR(sched_node_fn_name(&node), "NULL");
	sched_node_init_named(&node, table[0], "script");
	EQ_STR(sched_node_fn_name(&node), "script");
	(sched_node_init)(&node, log_note);
	NO(sched_node_fn_name(&node));
}

TEST(names_are_kept_by_pointer_until_init)
{
	static const char name[] = "name";
	struct sched_loop loop = SCHED_LOOP_INIT(loop);
	struct sched_node node = SCHED_NODE_INIT(NULL);
	struct sched_owner owner = SCHED_OWNER_INIT(NULL);
	struct sched_clock clock;

	sched_clock_init(&clock, &loop.game);
	sched_node_set_name(&node, name);
	sched_owner_set_name(&owner, &name[1]);
	sched_clock_set_name(&clock, &name[2]);
	sched_owner_after(&owner, &node, &clock.update, 1);
	sched_clock_fini(&clock);
	EQ_PTR(sched_node_name(&node), name);
	EQ_PTR(sched_owner_name(&owner), &name[1]);
	EQ_PTR(sched_clock_name(&clock), &name[2]);
	sched_node_init(&node, NULL);
	sched_owner_init(&owner, NULL);
	sched_clock_init(&clock, &loop.game);
	NO(sched_node_name(&node));
	NO(sched_owner_name(&owner));
	NO(sched_clock_name(&clock));
}

TEST(the_roots_have_names)
{
	struct sched_loop loop;

	sched_loop_init(&loop);
	EQ_STR(sched_clock_name(&loop.game), "game");
	EQ_STR(sched_clock_name(&loop.real), "real");
}

TEST(null_has_no_name)
{
	sched_node_set_name(NULL, "a");
	sched_owner_set_name(NULL, "a");
	sched_clock_set_name(NULL, "a");
	NO(sched_node_name(NULL));
	NO(sched_node_fn_name(NULL));
	NO(sched_owner_name(NULL));
	NO(sched_clock_name(NULL));
}
