/*
 * One scenario, which Scenario.cs and scenario.lua play too.  Each must print what this prints.
 *
 * Frames are uneven, and one is a stall of 3 s.  There are repeaters and scripts in game time and
 * wall time, scaled clocks, pauses, and a crowd whose timers tie, and are replaced and restarted.
 */
#include <gamesched.h>
#include <stdio.h>

enum { FRAMES = 400, ACTORS = 200 };

static struct sched_loop loop = SCHED_LOOP_INIT(loop);
static struct sched_clock fast, slow, menu;
static struct sched_clock *const clocks[] = { &loop.game, &fast, &slow };
static struct sched_node actors[ACTORS];
static int frame, sparks;
static int64_t die = 1;

struct script {
	struct sched_node node;
	const char *word;
	double wait;
	int waits, step, done;
};

static int draw(int sides)
{
	die = die * 16807 % 2147483647;
	return (int)(die % sides);
}

static sched_time ms(int count)
{
	return sched_time_from_seconds(count / 1000.0);
}

static void says_name(struct sched_node *node)
{
	printf("%d %s\n", frame, sched_node_name(node));
}

static void spark(struct sched_node *node)
{
	(void)node;
	sparks++;
}

/* It says its word after each wait, and waits for the next frame after the fifth. */
static void play_script(struct sched_node *node)
{
	struct script *script = sched_container_of(node, struct script, node);

	SCHED_SCRIPT(node, script->step) {
		while (script->done < script->waits) {
			SCHED_WAIT(1, sched_time_from_seconds(script->wait));
			printf("%d %s %d\n", frame, script->word, ++script->done);
			if (script->done == 5 && script->waits < 100)
				SCHED_WAIT_TICKS(2, 1);
		}
	}
}

static void start(struct script *script, struct sched_clock *clock)
{
	sched_node_init(&script->node, play_script);
	sched_node_after(&script->node, &clock->update, 0);
	sched_node_run(&script->node);
}

static void repeat(struct sched_node *node, const char *word, struct sched_clock *clock, int period,
		   uint32_t runs)
{
	sched_node_init(node, says_name);
	sched_node_set_name(node, word);
	sched_node_every_n(node, &clock->update, ms(period), ms(period), runs);
}

static void arm(int actor)
{
	sched_node_after(&actors[actor], &clocks[actor % 3]->update, ms(50 * (1 + draw(20))));
}

static void acts(struct sched_node *node)
{
	int actor = (int)(node - actors), other = draw(ACTORS);

	printf("%d actor %d\n", frame, actor);
	if (draw(2))
		arm(actor);
	if (!draw(4))
		sched_node_cancel(&actors[other]);
}

static void disturb(void)
{
	int actor = draw(ACTORS), how = draw(3);

	if (how == 0)
		printf("%d cancel %d\n", frame, sched_node_cancel(&actors[actor]));
	else if (how == 1 || sched_node_pending(&actors[actor]))
		arm(actor);
	else
		printf("%d ended %d\n", frame, draw(20));
}

static void direct(struct sched_node *doses)
{
	if (frame == 30)
		sched_node_every_n(doses, &loop.game.update, ms(100), ms(400),
				   sched_node_runs_left(doses));
	if (frame == 150 || frame == 200)
		sched_clock_pause(frame == 150 ? &loop.game : &fast);
	if (frame == 170 || frame == 230)
		sched_clock_resume(frame == 170 ? &loop.game : &fast);
	if (frame == 250)
		sched_clock_set_scale(&fast, 0.7);
}

int main(void)
{
	static const int lengths[] = { 16, 17, 33, 7, 17 };
	static struct script scripts[] = {
		{ .word = "walk", .wait = 0.02, .waits = 100 },
		{ .word = "buzz", .wait = 0.0005, .waits = 400 },
		{ .word = "cast", .wait = 0.11, .waits = 40 },
		{ .word = "fade", .wait = 0.11, .waits = 40 },
	};
	static struct sched_node beat, blink, never, doses, haste, sparkler;

	sched_clock_init(&fast, &loop.game);
	sched_clock_set_scale(&fast, 2);
	sched_clock_init(&slow, &fast);
	sched_clock_set_scale(&slow, 1.0 / 3);
	sched_clock_init(&menu, &loop.real);
	repeat(&beat, "beat", &loop.game, 10, SCHED_RUNS_UNLIMITED);
	repeat(&blink, "blink", &loop.real, 10, SCHED_RUNS_UNLIMITED);
	repeat(&never, "never", &loop.game, 10, 0);
	repeat(&doses, "dose", &loop.game, 400, 3);
	repeat(&haste, "haste", &fast, 1000, SCHED_RUNS_UNLIMITED);
	sched_node_init(&sparkler, spark);
	sched_node_every(&sparkler, &loop.game.update, SCHED_MS / 10, SCHED_MS / 10);
	start(&scripts[0], &loop.game);
	start(&scripts[1], &loop.game);
	start(&scripts[2], &slow);
	start(&scripts[3], &menu);
	for (int actor = 0; actor < ACTORS; actor++) {
		sched_node_init(&actors[actor], acts);
		arm(actor);
	}
	for (frame = 1; frame <= FRAMES; frame++) {
		direct(&doses);
		for (int i = 0; i < 5; i++)
			disturb();
		sched_loop_frame(&loop, ms(frame == 120 ? 3000 : lengths[frame % 5]));
		printf("%d sparks %d\n", frame, sparks);
	}
	return 0;
}
