/*
 * Queues, sound and damaged, for gdb.sh to list when the program reaches stop().  With an argument
 * it prints the library's own dump of the paused game instead.
 */
#include <gamesched.h>
#include <stdlib.h>

static struct sched_loop loop = SCHED_LOOP_INIT(loop);
static struct sched_clock zone;
static struct sched_owner orc, nameless;
static struct sched_node node[10];

enum { EMPTY, FILED, PLANTED, UPROOTED, OVERWRITTEN, HEADLESS, STOLEN, WILD, CYCLE, QUEUES };

static struct sched_queue queue[QUEUES];
static struct sched_queue backlog[2];
static struct sched_node row[QUEUES][4];
static struct sched_loop tangled = SCHED_LOOP_INIT(tangled);
static struct sched_clock knot, noose;
struct sched_clock blank; /* not static, since only gdb uses it */
static struct sched_loop menu = SCHED_LOOP_INIT(menu);

static void stop(struct sched_node *running)
{
	(void)running;
}

static void spin(struct sched_node *self)
{
	sched_node_after(self, sched_node_queue(self), 0);
}

static void fill_loop(void)
{
	struct sched_queue *update = &loop.game.update;
	sched_fn *variable = stop;

	sched_clock_init(&zone, &loop.game);
	sched_clock_set_name(&zone, "zone");
	sched_clock_pause(&zone);
	sched_owner_set_name(&orc, "orc");
	sched_owner_pause(&nameless);
	sched_node_init(&node[0], spin);
	sched_node_init(&node[1], stop);
	sched_node_init(&node[2], variable);
	sched_node_init_named(&node[3], NULL, "script");
	sched_node_set_name(&node[2], "\"\\\033[2J\xff\xe6\x97\xa5");
	sched_node_set_name(&node[3],
			    "0123456789012345678901234567890123456789012345678901234567890123+");
	sched_node_set_name(&node[4], (const char *)8);
	sched_node_set_owner(&node[2], &orc);
	sched_node_after(&node[0], update, 0); /* is set aside by a cut when stop() runs */
	sched_node_after(&node[1], update, 1);
	sched_node_every(&node[2], update, 1500 * SCHED_MS, SCHED_SECOND / 4);
	sched_node_after(&node[3], &loop.real.fixed, SCHED_NEVER);
	sched_node_each_tick(&node[4], update);
	sched_node_after_ticks(&node[5], update, 5);
	sched_node_after(&node[6], update, 5);
	sched_node_pause(&node[6]);
	sched_owner_after(&nameless, &node[7], update, 9);
	sched_node_after(&node[8], &zone.update, SCHED_SECOND);
}

/* A crowd that comes and goes leaves the nodes in the tree, or in a calendar if there is one. */
static void fill_queue(int q)
{
	static const char *const names[] = { "a", "b", "c", "d" };
	static const int ends[] = { 0, 1, 1, 2 };
	static struct sched_calendar calendar;
	static struct sched_node crowd[100];

	sched_queue_init(&queue[q], -SCHED_SECOND);
	sched_queue_set_calendar(&queue[q], q == FILED ? &calendar : NULL);
	for (int i = 0; q <= UPROOTED && i < 100; i++)
		sched_node_after(&crowd[i], &queue[q], 9 * SCHED_SECOND);
	for (int i = 0; i < 4; i++) {
		sched_node_set_name(&row[q][i], names[i]);
		sched_node_after(&row[q][i], &queue[q], ends[i] * SCHED_SECOND);
	}
	for (int i = 0; i < 100; i++)
		sched_node_cancel(&crowd[i]);
}

static void fill_queues(void)
{
	for (int q = FILED; q < QUEUES; q++)
		fill_queue(q);
	if (!queue[FILED].calendar->taken || !queue[PLANTED].order[0].root)
		abort();
	sched_node_set_priority(&row[FILED][2], -1);
	sched_node_init(&row[UPROOTED][2], NULL);
	sched_node_init(&row[OVERWRITTEN][1], NULL);
	sched_node_init(&row[HEADLESS][0], NULL);
	row[STOLEN][3].queue = &queue[EMPTY];
	row[WILD][1].link.side[1] = (struct sched_link_ *)16;
	row[CYCLE][2].link.side[1] = &row[CYCLE][1].link;
}

/* Stops arming just as a crowded slot is split, so that most of its nodes are in a backlog. */
static void fill_backlog(int which)
{
	static struct sched_calendar calendar[2];
	static struct sched_node nodes[2][273];

	sched_queue_init(&backlog[which], 0);
	sched_queue_set_calendar(&backlog[which], &calendar[which]);
	for (int i = 0; i < 273; i++)
		sched_node_after(&nodes[which][i], &backlog[which],
				 i < 17 ? 60 * SCHED_SECOND * (i % 2)
					: 30 * SCHED_SECOND + SCHED_MS / 100 * (i * 37 % 256));
	if (calendar[which].unfinished != 2)
		abort();
	if (which) /* overwrites the first of the backlog */
		calendar[which].rung[1].backlog.side[1]->address_tag = 0;
}

static void fill_tangled(void)
{
	sched_clock_init(&knot, &tangled.game);
	knot.next = &knot;
	sched_clock_init(&noose, &tangled.real);
	sched_node_after(&node[9], &noose.update, SCHED_SECOND);
	noose.update.parent = &noose.update;
}

/* A paused game, whose own clock has no nodes. */
static void fill_menu(void)
{
	static struct sched_clock swamp, hero, statue;
	static struct sched_node nodes[8], counted, frozen, stun;
	static struct sched_owner stunned;
	static const char *const names[] = { "once", "every", "frames",	 "steps",
					     "held", "stone", "overdue", "blink" };

	for (int i = 0; i < 8; i++)
		sched_node_set_name(&nodes[i], names[i]);
	sched_loop_frame(&menu, 100 * SCHED_MS);
	sched_clock_init(&swamp, &menu.game);
	sched_clock_init(&hero, &swamp);
	sched_clock_init(&statue, &menu.real);
	sched_clock_set_name(&swamp, "swamp");
	sched_clock_set_name(&hero, "hero");
	sched_clock_set_name(&statue, "statue");
	sched_clock_set_scale(&swamp, 1.0 / 11);
	sched_clock_set_scale(&hero, 1000);
	sched_clock_set_scale(&statue, 0);
	sched_node_after(&nodes[0], &hero.update, 60 * SCHED_SECOND);
	sched_node_every(&nodes[1], &swamp.fixed, SCHED_SECOND, SCHED_SECOND);
	sched_node_each_tick(&nodes[2], &hero.update);
	sched_node_each_tick(&nodes[3], &hero.fixed);
	sched_node_after(&nodes[4], &swamp.update, SCHED_SECOND);
	sched_node_after(&nodes[5], &statue.update, SCHED_SECOND);
	sched_node_after(&nodes[7], &menu.real.update, SCHED_SECOND);
	sched_loop_frame(&menu, 100 * SCHED_MS);
	/* Leaves a part of a flick, which the hero's speed makes visible. */
	sched_clock_set_scale(&swamp, 1.0 / 13);
	sched_node_pause(&nodes[4]);
	sched_loop_frame(&menu, 100 * SCHED_MS);
	sched_node_after_ticks(&counted, &menu.game.update, 30);
	sched_owner_after(&stunned, &frozen, &menu.real.update, 2 * SCHED_SECOND);
	sched_owner_pause_for(&stunned, &stun, &menu.real.update, 3 * SCHED_SECOND);
	sched_clock_pause(&menu.game);
	sched_clock_hold(&menu.game);
	sched_clock_hold(&hero);
	sched_clock_hold(&hero);
	sched_loop_frame(&menu, 100 * SCHED_MS);
	sched_node_at(&nodes[6], &menu.real.update, SCHED_MS);
}

int main(int argc, char **argv)
{
	(void)argv;
	fill_menu();
	if (argc > 1)
		return sched_loop_print(&menu, SCHED_DUMP_TABLE, stdout) < 0;
	fill_queues();
	fill_backlog(0);
	fill_backlog(1);
	fill_tangled();
	fill_loop();
	return sched_loop_frame(&loop, 1) < 0;
}
