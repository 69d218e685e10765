/*
 * The run-time half of mutants.py.  The environment picks one of two ways to run:
 *
 *	MUTANT=N MUTANT_MS=T	mutant N acts, and the program dies after T ms of processor time
 *	MUTANT_LOG=FILE		none acts, and each that is reached adds its number to FILE
 */
#define _XOPEN_SOURCE 700
#include "switch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>

unsigned char mutant_watched[1 << 16];
static const char *log_path;

int mutant_reached(int number)
{
	FILE *log;

	if (!log_path)
		return 1;
	mutant_watched[number] = 0;
	log = fopen(log_path, "a");
	if (!log || fprintf(log, "%d\n", number) < 0 || fclose(log))
		abort();
	return 0;
}

static void limit(int resource, rlim_t most)
{
	setrlimit(resource, &(struct rlimit){ most, most });
}

__attribute__((constructor(101))) static void choose(void)
{
	const char *number = getenv("MUTANT"), *allowed = getenv("MUTANT_MS");

	/* A mutant may crash, or allocate or write without end. */
	limit(RLIMIT_CORE, 0);
	limit(RLIMIT_AS, (rlim_t)2 << 30);
	limit(RLIMIT_FSIZE, (rlim_t)256 << 20);
	if (number && allowed) {
		long ms = strtol(allowed, NULL, 10);
		struct itimerval timer = { .it_value = { ms / 1000, ms % 1000 * 1000 } };

		mutant_watched[strtol(number, NULL, 10)] = 1;
		setitimer(ITIMER_PROF, &timer, NULL);
		return;
	}
	log_path = getenv("MUTANT_LOG");
	if (log_path)
		memset(mutant_watched, 1, sizeof(mutant_watched));
}

/* The linker's --wrap sends Check's calls here.  The first failure ends the run. */
void __wrap__ck_assert_failed(const char *file, int line, const char *what, ...);
void __wrap__ck_assert_failed(const char *file, int line, const char *what, ...)
{
	fprintf(stderr, "%s:%d: %s\n", file, line, what);
	_Exit(EXIT_FAILURE);
}

/* An assertion that holds need not cost a system call. */
void __wrap__mark_point(const char *file, int line);
void __wrap__mark_point(const char *file, int line)
{
	(void)file;
	(void)line;
}
