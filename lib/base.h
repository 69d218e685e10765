/* Compiler hints and saturating arithmetic, for every layer. */
#ifndef SCHED_BASE_H
#define SCHED_BASE_H

#include <errno.h>
#include <gamesched/time.h>

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define prefetch(address)   __builtin_prefetch(address)
#define keep_loaded(value)  __asm__("" : "+r"(value))
#define HOT_INLINE	    inline __attribute__((always_inline))
#define OUT_OF_LINE	    __attribute__((noinline))
#else
#define unlikely(condition) (condition)
#define prefetch(address)   ((void)(address))
#define keep_loaded(value)  ((void)(value))
#define HOT_INLINE	    inline
#define OUT_OF_LINE
#endif

#define outer(pointer, type, member) ((type *)((uintptr_t)(pointer)-offsetof(type, member)))

static HOT_INLINE void prefetch_bytes(const void *start, size_t size)
{
	for (size_t at = 0; at < size; at += 64)
		prefetch((const char *)start + at);
}

/* For the few places where a question must note something down, or hands back a part. */
static inline void *writable(const void *pointer)
{
	return (void *)(uintptr_t)pointer;
}

static inline int64_t min_of(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline int64_t max_of(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

/* t + wait, for a wait of 0 or more.  Waiting for ever ends never, even from a negative time. */
static inline sched_time time_add(sched_time t, sched_time wait)
{
	return unlikely(max_of(t, 0) >= SCHED_NEVER - wait) ? SCHED_NEVER : t + wait;
}

/* The wait from one time to another: 0 if that has passed. */
static inline sched_time time_between(sched_time from, sched_time to)
{
	uint64_t wait = (uint64_t)to - (uint64_t)from;

	if (to < from)
		return 0;
	return unlikely(wait > SCHED_NEVER) ? SCHED_NEVER : (sched_time)wait;
}

/* The wait for an end, which does not shrink if the end is never. */
static inline sched_time time_left(sched_time now, sched_time end)
{
	return end == SCHED_NEVER ? SCHED_NEVER : time_between(now, end);
}

/* A count of passes, shifted either way.  INT64_MAX stands for never, and stays. */
static inline int64_t ticks_shift(int64_t ticks, int64_t by)
{
	if (by >= 0)
		return ticks > INT64_MAX - by ? INT64_MAX : ticks + by;
	return ticks == INT64_MAX ? ticks : max_of(ticks, -INT64_MAX - by) + by;
}

#endif
