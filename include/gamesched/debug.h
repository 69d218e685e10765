/*
 * The debug aid, which -DSCHED_DEBUG turns on.  See SCHED_DEBUG(3).  It is compiled into the
 * program, because the library never prints or aborts and cannot know which checker is in use.
 */
#ifndef GAMESCHED_DEBUG_H
#define GAMESCHED_DEBUG_H

#include <gamesched/check.h>
#include <gamesched/checked.h>
#include <gamesched/dispatch.h>
#include <gamesched/owner.h>
#include <gamesched/script.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__SANITIZE_ADDRESS__)
#define SCHED_ASAN_
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SCHED_ASAN_
#endif
#endif

#if defined(SCHED_ASAN_)
#include <sanitizer/asan_interface.h>
#elif defined(__has_include)
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#define SCHED_VALGRIND_
#endif
#endif

/* Copies memory that may be freed or was never written, without a report from the checker. */
#ifdef SCHED_GNU_
__attribute__((no_sanitize_address, noinline, unused)) static void
#else
static inline void
#endif
sched_debug_peek_(void *copy, uintptr_t from, size_t size)
{
#ifdef SCHED_VALGRIND_
	VALGRIND_DISABLE_ERROR_REPORTING;
#endif
	for (size_t i = 0; i < size; i++)
		((char *)copy)[i] = ((const volatile char *)from)[i];
#ifdef SCHED_VALGRIND_
	VALGRIND_ENABLE_ERROR_REPORTING;
	(void)VALGRIND_MAKE_MEM_DEFINED(copy, size);
#endif
}

/* On freed memory the checker also prints where it was allocated and freed. */
static inline bool sched_debug_probe_(const void *start, size_t size)
{
#if defined(SCHED_ASAN_)
	void *bad = __asan_region_is_poisoned((void *)(uintptr_t)start, size);

	if (bad)
		__asan_describe_address(bad);
	return !bad;
#elif defined(SCHED_VALGRIND_)
	return !VALGRIND_CHECK_MEM_IS_ADDRESSABLE(start, size);
#else
	(void)start;
	(void)size;
	return true;
#endif
}

/* A name may have been freed with its node, and goes to a terminal. */
static inline void sched_debug_name_(const char *name, const char *then)
{
	unsigned char byte = 0;

	for (size_t i = 0; name && i < 80; i++) {
		sched_debug_peek_(&byte, (uintptr_t)name + i, 1);
		if (!byte)
			break;
		if (byte >= ' ' && byte <= '~')
			fputc(byte, stderr);
		else
			fprintf(stderr, "\\x%02x", byte);
	}
	fprintf(stderr, "%s%s", name ? "" : "-", then);
}

static inline void sched_debug_fail_(const char *call, const char *what,
				     const struct sched_node *node)
{
	struct sched_node copy;

	fprintf(stderr, "gamesched: %s: %s", call, what);
	if (node) {
		fprintf(stderr, ": node %p", (const void *)node);
		sched_debug_peek_(&copy, (uintptr_t)node, sizeof(copy));
		/* Any other tag means that the names were overwritten too. */
		if (!copy.link.address_tag || copy.link.address_tag == sched_tag_(node)) {
			fputs(" (", stderr);
			sched_debug_name_(copy.fn_name, ", ");
			sched_debug_name_(copy.name, ")");
		}
	}
	fputc('\n', stderr);
	abort();
}

static inline struct sched_node *sched_debug_idle_(const char *call, struct sched_node *node)
{
	uint32_t self = 0;

	if (node)
		sched_debug_peek_(&self, (uintptr_t)&node->link.address_tag, sizeof(self));
	if (self == sched_tag_(node))
		sched_debug_fail_(call, "a pending node would be overwritten", node);
	return node;
}

static inline int sched_debug_move_(struct sched_node *to, struct sched_node *from)
{
	return sched_node_move(to == from ? to : sched_debug_idle_("sched_node_move", to), from);
}

static inline struct sched_queue *sched_debug_queue_(const char *call, struct sched_queue *queue)
{
	struct sched_fault fault;

	if (queue && sched_queue_probe(queue, sched_debug_probe_, &fault))
		sched_debug_fail_(call, fault.what, fault.node);
	return queue;
}

static inline struct sched_loop *sched_debug_loop_(const char *call, struct sched_loop *loop)
{
	struct sched_fault fault;

	if (loop && sched_loop_probe(loop, sched_debug_probe_, &fault))
		sched_debug_fail_(call, fault.what, fault.node);
	return loop;
}

#if defined(__cplusplus)
#define SCHED_THREAD_LOCAL_ thread_local
#elif defined(__STDC_NO_THREADS__) && !defined(SCHED_GNU_)
#define SCHED_THREAD_LOCAL_
#else
#define SCHED_THREAD_LOCAL_ _Thread_local
#endif

/* A wrong unit is only likely, so the program goes on.  A call in a loop is reported once. */
static inline void sched_debug_warn_(const char *file, int line, double value, const char *advice)
{
	static SCHED_THREAD_LOCAL_ bool told[1024];

	if (told[line % 1024])
		return;
	told[line % 1024] = true;
	fputs("gamesched: ", stderr);
	for (; *file; file++)
		fputc(*file >= ' ' && *file <= '~' ? *file : '?', stderr);
	fprintf(stderr, ":%d: wrong unit? %g %s\n", line, value, advice);
}

static inline double sched_debug_seconds_(const char *file, int line, double seconds)
{
	if (seconds >= (double)SCHED_MS && seconds < (double)SCHED_NEVER)
		sched_debug_warn_(file, line, seconds,
				  "is taken as seconds; for flicks use sched_node_after()");
	return seconds;
}

static inline long sched_debug_tick_(struct sched_queue *queue, sched_time now)
{
	return sched_queue_tick(sched_debug_queue_("sched_queue_tick", queue), now);
}

static inline long sched_debug_frame_(struct sched_loop *loop, sched_time elapsed)
{
	return sched_loop_frame(sched_debug_loop_("sched_loop_frame", loop), elapsed);
}

#undef sched_queue_tick
#undef sched_loop_frame
#undef sched_schedule
#undef sched_schedule_fixed

#define sched_queue_tick(...) SCHED_CHECK_(XF, sched_debug_tick_, __VA_ARGS__)
#define sched_loop_frame(...) SCHED_CHECK_(XF, sched_debug_frame_, __VA_ARGS__)

/* Flicks that are in a double, such as 0.5 * SCHED_SECOND, get past the compiler. */
#define SCHED_WATCH_SECONDS_(...)                                                                  \
	SCHED_CHECK_(XXS, sched_debug_seconds_, __FILE__, __LINE__, __VA_ARGS__)
#define sched_schedule(l, n, ...) sched_schedule(l, n, SCHED_WATCH_SECONDS_(__VA_ARGS__))
#define sched_schedule_fixed(l, n, ...)                                                            \
	sched_schedule_fixed(l, n, SCHED_WATCH_SECONDS_(__VA_ARGS__))

#define sched_node_init_named(node, ...)                                                           \
	sched_node_init_named(sched_debug_idle_("sched_node_init", (node)), __VA_ARGS__)
#define sched_node_move(to, from) sched_debug_move_((to), (from))
#define sched_loop_run(loop, phase)                                                                \
	sched_loop_run(sched_debug_loop_("sched_loop_run", (loop)), (phase))
#define sched_loop_single_step(loop)                                                               \
	sched_loop_single_step(sched_debug_loop_("sched_loop_single_step", (loop)))

/* The C++ header's forms of those four. */
#define sched_dispatch_tick_(queue, ...)                                                           \
	sched_dispatch_tick_(sched_debug_queue_("sched_queue_tick", (queue)), __VA_ARGS__)
#define sched_dispatch_frame_(loop, ...)                                                           \
	sched_dispatch_frame_(sched_debug_loop_("sched_loop_frame", (loop)), __VA_ARGS__)
#define sched_dispatch_run_(loop, ...)                                                             \
	sched_dispatch_run_(sched_debug_loop_("sched_loop_run", (loop)), __VA_ARGS__)
#define sched_dispatch_single_step_(loop, ...)                                                     \
	sched_dispatch_single_step_(sched_debug_loop_("sched_loop_single_step", (loop)),           \
				    __VA_ARGS__)

#endif
