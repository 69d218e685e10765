/* Writes a JSON dump or a Chrome trace, for json-check.py.  Each line of input is a name. */
#include <gamesched.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 400 };

static struct sched_loop loop = SCHED_LOOP_INIT(loop);
static struct actor {
	char name[1024];
	struct sched_clock clock;
	struct sched_owner owner;
	struct sched_node node;
} actors[MOST];

static sched_time read_wall(struct sched_source *source)
{
	static sched_time now;

	(void)source;
	return now += SCHED_MS / 8;
}

static void vanish(struct sched_node *node)
{
	memset(node, 0xff, sizeof(*node));
	free(node);
}

static void run_at_once(sched_fn *fn, const char *name)
{
	struct sched_node *node = malloc(sizeof(*node));

	sched_node_init_named(node, fn, name);
	sched_schedule(&loop, node, 0);
}

static void middle(struct sched_node *node)
{
	vanish(node);
	run_at_once(vanish, "inner");
}

static void outer(struct sched_node *node)
{
	(void)node;
	run_at_once(middle, "middle");
}

static void add_actors(void)
{
	for (struct actor *a = actors; a < actors + MOST && fgets(a->name, sizeof(a->name), stdin);
	     a++) {
		a->name[strcspn(a->name, "\n")] = '\0';
		sched_clock_init(&a->clock, &loop.game);
		sched_clock_set_name(&a->clock, a->name);
		sched_owner_set_name(&a->owner, a->name);
		sched_node_init_named(&a->node, NULL, a->name);
		sched_node_set_name(&a->node, a->name);
		sched_node_set_priority(&a->node, (int)(a - actors) % 256 - 128);
		sched_owner_after(&a->owner, &a->node, &a->clock.update, 1 + (a - actors));
	}
}

static int write_trace(void)
{
	struct sched_source wall = { read_wall };
	struct sched_node first = SCHED_NODE_INIT(outer);
	struct sched_chrome chrome;

	sched_chrome_begin(&chrome, &wall, sched_write_file, stdout);
	sched_loop_set_tracer(&loop, &chrome.tracer);
	add_actors();
	sched_node_each_tick(&first, &loop.real.fixed);
	sched_loop_single_step(&loop);
	sched_loop_fini(&loop);
	sched_loop_set_tracer(&loop, NULL);
	return sched_chrome_end(&chrome);
}

static void crash_in_the_tenth(struct sched_node *node)
{
	static int runs;

	(void)node;
	if (++runs == 10)
		abort();
}

static void write_until_a_crash(void)
{
	struct sched_source wall = { read_wall };
	struct sched_node node = SCHED_NODE_INIT(crash_in_the_tenth);
	struct sched_chrome chrome;

	sched_chrome_begin(&chrome, &wall, sched_write_file, stdout);
	sched_loop_set_tracer(&loop, &chrome.tracer);
	sched_node_each_tick(&node, &loop.game.fixed);
	sched_loop_frame(&loop, 200 * SCHED_MS);
	sched_loop_fini(&loop);
	sched_loop_set_tracer(&loop, NULL);
}

static int write_record(bool as_world)
{
	static const struct sched_part parts[] = { SCHED_PART(struct actor, clock, 1),
						   SCHED_PART(struct actor, owner, 2),
						   SCHED_PART(struct actor, node, 3),
						   SCHED_PARTS_END };
	static char record[1024];
	const struct sched_group group = {
		.number = 7, .parts = parts, .objects = actors, .count = 2
	};
	const struct sched_world world = { .loop = &loop, .groups = &group, .group_count = 1 };
	long size = as_world ? sched_world_save(&world, record, sizeof(record))
			     : sched_array_save(actors, 2, parts, record, sizeof(record), NULL);

	if (size < 0)
		return (int)size;
	return sched_record_dump(record, (size_t)size, SCHED_DUMP_JSON, sched_write_file, stdout);
}

int main(int argc, char **argv)
{
	if (argc == 2 && strcmp(argv[1], "trace") == 0)
		return write_trace() < 0;
	if (argc == 2 && strcmp(argv[1], "crash") == 0)
		write_until_a_crash();
	add_actors();
	if (argc == 2 && strcmp(argv[1], "record") == 0)
		return write_record(false) < 0;
	if (argc == 2 && strcmp(argv[1], "world") == 0)
		return write_record(true) < 0;
	return sched_loop_print(&loop, SCHED_DUMP_JSON, stdout) < 0;
}
