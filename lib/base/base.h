/* Compiler hints and saturating arithmetic, for every layer. */
#ifndef SCHED_BASE_H
#define SCHED_BASE_H

#include <gamesched/time.h>

/* keep_loaded() forces a value into a register, so that its load is not put behind a branch. */
#if defined(SCHED_GNU_) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define likely(condition)   __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define prefetch(address)   __builtin_prefetch(address)
#define keep_loaded(value)  __asm__("" : "+r"(value))
#define HOT_INLINE	    inline __attribute__((always_inline))
#define OUT_OF_LINE	    __attribute__((noinline))
#define FLATTENED	    __attribute__((flatten))
#else
#define likely(condition)   (condition)
#define unlikely(condition) (condition)
#define prefetch(address)   ((void)(address))
#define keep_loaded(value)  ((void)(value))
#define HOT_INLINE	    inline
#define OUT_OF_LINE
#define FLATTENED
#endif

/*
 * States what a function needs of the library's other code.  A user's mistake gets an error.
 * The tests are built with -DSCHED_ASSERTIONS.  Without that, a condition is compiled but not run.
 */
#ifdef SCHED_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#define outer(pointer, type, member) ((type *)((uintptr_t)(pointer)-offsetof(type, member)))

/* Starts to bring valid memory into the cache.  A processor may drop a prefetch, but not a read. */
static HOT_INLINE void touch(const void *start, size_t size)
{
	const volatile char *bytes = start;

	for (size_t at = 0; at < size; at += 64)
		(void)bytes[at];
	(void)bytes[size - 1];
}

/* The place of the lowest bit that is set.  There must be one. */
static inline unsigned lowest_bit(uint64_t bits)
{
#ifdef SCHED_GNU_
	return (unsigned)__builtin_ctzll(bits);
#else
	unsigned place = 0;

	for (unsigned half = 32; half; half /= 2)
		if (!(bits >> place << (64 - half)))
			place += half;
	return place;
#endif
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

/* By its bits, since under -ffast-math a compiler takes every comparison to be of numbers. */
static inline bool is_nan(double value)
{
	volatile union {
		double value;
		uint64_t bits;
	} number = { value };

	return number.bits << 1 > UINT64_C(0x7ff) << 53;
}

/* t + wait, for a wait of 0 or more.  Waiting for ever ends never, even from a negative time. */
static inline sched_time time_add(sched_time t, sched_time wait)
{
	return unlikely(max_of(t, 0) >= SCHED_NEVER - wait) ? SCHED_NEVER : t + wait;
}

/* The same in fewer steps, where t is 0 or more as well. */
static HOT_INLINE sched_time add_lengths(sched_time t, sched_time wait)
{
	uint64_t sum = (uint64_t)t + (uint64_t)wait;

	ASSERT(t >= 0 && wait >= 0);
	return unlikely(sum > SCHED_NEVER) ? SCHED_NEVER : (sched_time)sum;
}

/* The wait from one time to another: 0 if that has passed. */
static inline sched_time time_between(sched_time from, sched_time to)
{
	uint64_t wait = (uint64_t)to - (uint64_t)from;

	if (unlikely(to < from))
		return 0;
	return unlikely(wait > SCHED_NEVER) ? SCHED_NEVER : (sched_time)wait;
}

/* The wait for an end, which does not shrink if the end is never. */
static inline sched_time time_left(sched_time now, sched_time end)
{
	return end == SCHED_NEVER ? SCHED_NEVER : time_between(now, end);
}

/* A time or a count of passes, shifted either way.  Never stays never, and nothing turns bad. */
static inline int64_t time_shift(int64_t t, int64_t by)
{
	if (by >= 0)
		return t > INT64_MAX - by ? INT64_MAX : t + by;
	return t == INT64_MAX ? t : max_of(t, -INT64_MAX - by) + by;
}

/* The same as time_left(), but below 0 for an end that has passed.  time_plus() undoes it. */
static inline int64_t time_until(int64_t now, int64_t end)
{
	return end == SCHED_NEVER ? end : time_shift(end, -now);
}

static inline int64_t time_plus(int64_t now, int64_t left)
{
	return left == SCHED_NEVER ? left : time_shift(left, now);
}

#endif
