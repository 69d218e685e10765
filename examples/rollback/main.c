/*
 * Rollback and save files change nothing: every callback is compared with a straight run's.
 *
 *	rollback FILE		plays 5,000 frames with rollbacks, saves to FILE, and starts:
 *	rollback --resume FILE	which loads FILE and plays the other 5,000
 */
#define _POSIX_C_SOURCE 200809L
#include "../text/text.h"
#include "world.h"
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define FRAMES	     10000
#define MAX_ROLLBACK 8
#define MAX_CALLS    (4 * FRAMES)

extern char **environ;

static struct call straight[MAX_CALLS];
static uint32_t straight_calls;
static uint64_t straight_digest;

static _Noreturn void fail(const char *what, const char *why)
{
	fputs("rollback: ", stderr);
	print_escaped(stderr, what);
	fprintf(stderr, ": %s\n", why);
	exit(EXIT_FAILURE);
}

static void remember(const struct call *call)
{
	if (straight_calls == MAX_CALLS)
		fail("straight run", "too many callbacks");
	straight[straight_calls++] = *call;
}

static void compare(const struct call *call)
{
	const struct call *expected;

	if (world.calls >= straight_calls)
		fail("desync", "more callbacks than in the straight run");
	expected = &straight[world.calls];
	if (call->frame != expected->frame || call->fighter != expected->fighter ||
	    call->timer != expected->timer || call->time != expected->time)
		fail("desync", "a callback differs from the straight run's");
}

static uint32_t true_input(void)
{
	return scramble(~world.frame);
}

static void play_straight(void)
{
	world_init();
	world_start();
	while (world.frame < FRAMES)
		world_frame(true_input(), remember);
	straight_digest = sched_loop_digest(&world.loop);
}

/* As in a network game: run ahead on guessed input, then go back and play what really came. */
static void play_with_rollbacks(uint32_t last)
{
	static struct world snapshot; /* only bytes: its pointers lead into `world` */
	uint32_t first = world.frame, calls = world.calls, rollbacks = 0;

	while (world.frame < last) {
		uint32_t confirmed = world.frame + 1 + scramble(world.frame) % MAX_ROLLBACK;

		if (confirmed > last)
			confirmed = last;
		snapshot = world;
		while (world.frame < confirmed)
			world_frame(scramble(true_input()), NULL);

		world = snapshot; /* the whole rollback: same bytes, same address */
		rollbacks++;
		while (world.frame < confirmed)
			world_frame(true_input(), compare);
	}
	printf("frames %lu to %lu: %lu rollbacks, %lu callbacks as in the straight run\n",
	       (unsigned long)first, (unsigned long)last, (unsigned long)rollbacks,
	       (unsigned long)(world.calls - calls));
}

static int first_half(char *program, char *path)
{
	char option[] = "--resume";
	char *argv[] = { program, option, path, NULL };
	int error, status;
	pid_t child;

	world_init();
	world_start();
	play_with_rollbacks(FRAMES / 2);
	error = world_save(path);
	if (error)
		fail(path, strerror(-error));
	printf("saved %zu pending nodes\n", sched_loop_count(&world.loop));

	fflush(stdout);
	error = posix_spawnp(&child, program, NULL, NULL, argv, environ);
	if (error)
		fail(program, strerror(error));
	return waitpid(child, &status, 0) == child && status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int second_half(const char *path)
{
	int error = world_load(path);

	if (error)
		fail(path, strerror(-error));
	printf("loaded %zu pending nodes in a new process\n", sched_loop_count(&world.loop));
	play_with_rollbacks(FRAMES);
	if (world.calls != straight_calls || sched_loop_digest(&world.loop) != straight_digest)
		fail("desync", "the final state differs from the straight run's");
	printf("all %lu callbacks and the final digest match\n", (unsigned long)world.calls);
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	bool resume = argc == 3 && strcmp(argv[1], "--resume") == 0;

	if (!resume && (argc != 2 || argv[1][0] == '-')) {
		fputs("usage: rollback [--resume] FILE\n", stderr);
		return 2;
	}
	play_straight();
	return resume ? second_half(argv[2]) : first_half(argv[0], argv[1]);
}
