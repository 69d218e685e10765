/*
 * The demo's frame loop and its report.
 *
 *	battle			60 frames a second on the monotonic clock
 *	battle --virtual	the same frames without waiting; every run plays the same battle
 */
#define _POSIX_C_SOURCE 200809L
#include "battle.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define FRAME	   (SCHED_SECOND / 60)
#define MAX_FRAMES 1200 /* three times what the battle needs: reached only if a node leaks */

struct battle battle;

static sched_time frame_cost[MAX_FRAMES];
static int frames;
static long callbacks;

static sched_time monotonic(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SCHED_SECOND + sched_time_from_ns(now.tv_nsec);
}

/* Stands in for the wait for the display.  Returns the time since *last, and moves that on. */
static sched_time wait_for_frame(sched_time *last)
{
	sched_time before = *last, wait = before + FRAME - monotonic();

	if (wait > 0)
		nanosleep(&(struct timespec){ .tv_nsec = (long)sched_time_to_ns(wait) }, NULL);
	*last = monotonic();
	return *last - before;
}

static void show_progress(void)
{
	printf("%5.2f s  %-20s game %4.2f s  alive %5d  pending %5zu  callbacks %6ld\n",
	       sched_time_to_seconds(sched_clock_now(&battle.loop.real)), battle.scene,
	       sched_time_to_seconds(sched_clock_now(&battle.loop.game)), battle.alive,
	       sched_loop_count(&battle.loop), callbacks);
	fflush(stdout);
}

static void play(bool virtual_time)
{
	sched_time last = monotonic();

	while (sched_loop_count(&battle.loop) > 0 && frames < MAX_FRAMES) {
		sched_time elapsed = virtual_time ? FRAME : wait_for_frame(&last);
		sched_time start = monotonic();
		long ran = sched_loop_frame(&battle.loop, elapsed);

		if (ran < 0) {
			fprintf(stderr, "battle: frame refused: %s\n", strerror((int)-ran));
			return;
		}
		frame_cost[frames++] = monotonic() - start;
		callbacks += ran;
		if (frames % 30 == 15)
			show_progress();
	}
}

static int by_time(const void *left, const void *right)
{
	const sched_time *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

static void report(void)
{
	qsort(frame_cost, (size_t)frames, sizeof(frame_cost[0]), by_time);
	printf("\nactors: %d, of which %d fell to %ld hits from %ld shots\n", ACTORS,
	       ACTORS - battle.alive, battle.hits, battle.shots);
	printf("scenes: %d passed, %d failed\n", battle.scenes_passed, battle.scenes_failed);
	printf("callbacks run: %ld in %d frames\n", callbacks, frames);
	printf("scheduler time per frame, callbacks included: median %.3f ms, worst %.3f ms\n",
	       1000 * sched_time_to_seconds(frame_cost[frames / 2]),
	       1000 * sched_time_to_seconds(frame_cost[frames ? frames - 1 : 0]));
	printf("pending: %zu\n", sched_loop_count(&battle.loop));
}

int main(int argc, char **argv)
{
	bool virtual_time = argc == 2 && strcmp(argv[1], "--virtual") == 0;
	size_t leaked;

	if (argc > 1 && !virtual_time) {
		fputs("usage: battle [--virtual]\n", stderr);
		return 2;
	}
	sched_loop_init(&battle.loop);
	if (!army_muster()) {
		perror("battle");
		return EXIT_FAILURE;
	}
	director_start();
	play(virtual_time);
	report();

	leaked = sched_loop_count(&battle.loop);
	if (leaked)
		sched_loop_print(&battle.loop, SCHED_DUMP_SUMMARY, stderr);
	army_dismiss();
	return leaked || battle.scenes_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
