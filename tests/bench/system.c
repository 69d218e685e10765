/*
 * What the benchmark asks of the system, and what it keeps from it: the event loops read the
 * virtual clock and poll without a system call, because these definitions come before libc's.
 */
#define _GNU_SOURCE
#include "bench.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>

int64_t virtual_ns;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int clock_gettime(clockid_t clock, struct timespec *now)
{
	(void)clock;
	now->tv_sec = (time_t)(virtual_ns / 1000000000);
	now->tv_nsec = (long)(virtual_ns % 1000000000);
	return 0;
}

int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
	(void)zone;
	now->tv_sec = (time_t)(virtual_ns / 1000000000);
	now->tv_usec = (suseconds_t)(virtual_ns % 1000000000 / 1000);
	return 0;
}

/* With no timer in the kernel, Asio looks at its own timers in every poll. */
int timerfd_create(clockid_t clock, int flags)
{
	(void)clock;
	(void)flags;
	errno = ENOSYS;
	return -1;
}

/* Asio wakes its loop with this whenever a timer becomes the first. */
int epoll_ctl(int fd, int operation, int watched, struct epoll_event *event)
{
	(void)fd;
	(void)operation;
	(void)watched;
	(void)event;
	return 0;
}

int epoll_wait(int fd, struct epoll_event *events, int most, int timeout)
{
	(void)fd;
	(void)events;
	(void)most;
	(void)timeout;
	return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static double read_ns(clockid_t clock)
{
	static int (*real)(clockid_t, struct timespec *);
	struct timespec now;

	if (!real)
		*(void **)&real = dlsym(RTLD_NEXT, "clock_gettime");
	if (!real || real(clock, &now))
		die("a system clock cannot be read");
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double real_ns(void)
{
	return read_ns(CLOCK_MONOTONIC);
}

double cpu_ns(void)
{
	return read_ns(CLOCK_THREAD_CPUTIME_ID);
}

void die(const char *message)
{
	fprintf(stderr, "bench: %s\n", message);
	exit(EXIT_FAILURE);
}

/* Aligned to a cache line and already touched, the same for every contender. */
void *allocate(size_t count, size_t size)
{
	size_t bytes = (count * size / 64 + 1) * 64;
	void *memory = aligned_alloc(64, bytes);

	if (!memory)
		die("out of memory");
	return memset(memory, 0, bytes);
}

static int compare(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

double lower_quartile(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare);
	return values[count / 4];
}
