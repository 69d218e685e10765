/* Conversions.  They round in integers, so that every platform gets the same flick. */
#include "base/base.h"

#include <limits.h>

/* A flick is 625/441 ns. */
enum { NS_PART = 625, FLICK_PART = 441 };

/* A fraction of a second to the nearest flick, exactly: three 32-bit digits hold all that count. */
static sched_time flicks_in(double fraction)
{
	uint64_t digits[3], sum = 0;

	for (int i = 0; i < 3; i++) {
		digits[i] = (uint32_t)(fraction * 0x1p32);
		fraction = fraction * 0x1p32 - (double)digits[i];
	}
	for (int i = 2; i >= 0; i--)
		sum = digits[i] * SCHED_SECOND + (sum >> 32);
	return (sched_time)((sum + (UINT64_C(1) << 31)) >> 32);
}

static sched_time from_positive_seconds(double seconds)
{
	const int64_t most = SCHED_NEVER / SCHED_SECOND;
	int64_t whole;

	if (seconds >= (double)(most + 1))
		return SCHED_NEVER;
	whole = (int64_t)seconds;
	return max_of(1, time_add(whole * SCHED_SECOND, flicks_in(seconds - (double)whole)));
}

sched_time sched_time_from_seconds(double seconds)
{
	if (is_nan(seconds))
		return SCHED_BAD_TIME;
	if (seconds > 0)
		return from_positive_seconds(seconds);
	return seconds < 0 ? -from_positive_seconds(-seconds) : 0;
}

/* Infinity and NaN, without the <math.h> that a freestanding compiler lacks. */
static double from_bits(uint64_t bits)
{
	union {
		uint64_t bits;
		double value;
	} number = { bits };

	return number.value;
}

double sched_time_to_seconds(sched_time t)
{
	if (t == SCHED_NEVER)
		return from_bits(UINT64_C(0x7ff0) << 48);
	if (t == SCHED_BAD_TIME)
		return from_bits(UINT64_C(0x7ff8) << 48);
	return (double)t / (double)SCHED_SECOND;
}

/* value * num / den to nearest.  The two extremes stand for never and bad in either unit. */
static int64_t convert(int64_t value, int64_t num, int64_t den)
{
	int64_t size, result;

	if (value == INT64_MAX || value == INT64_MIN)
		return value;
	size = max_of(value, -value);
	if (size / den > INT64_MAX / num)
		result = INT64_MAX;
	else
		result = time_add(size / den * num, (size % den * num + den / 2) / den);
	return value < 0 ? -result : result;
}

sched_time sched_time_from_ns(int64_t ns)
{
	return convert(ns, FLICK_PART, NS_PART);
}

int64_t sched_time_to_ns(sched_time t)
{
	return convert(t, NS_PART, FLICK_PART);
}

int sched_time_to_poll(sched_time wait)
{
	if (wait == SCHED_BAD_TIME)
		return -EINVAL;
	if (wait == SCHED_NEVER)
		return -1;
	return wait > 0 ? (int)min_of((wait - 1) / SCHED_MS + 1, INT_MAX) : 0;
}
