/* Multiplying a time by a fraction, in integers, so that every platform gets the same flick. */
#ifndef SCHED_RATIO_H
#define SCHED_RATIO_H

#include "base/base.h"

enum { TERM_LIMIT = INT32_MAX }; /* of a numerator or a denominator */

struct ratio {
	uint32_t num, den;
};

struct quotient {
	sched_time whole; /* saturated */
	uint32_t rest;
};

/* (t * num + extra) / den through 96 bits, in 32-bit digits.  Division is slow: use the fewest. */
static inline struct quotient mul_div(sched_time t, uint32_t num, uint64_t extra, uint32_t den)
{
	uint64_t low = ((uint64_t)t & UINT32_MAX) * num + extra;
	uint64_t high = ((uint64_t)t >> 32) * num + (low >> 32);
	uint64_t top = 0;

	if (high > INT32_MAX) {
		top = high / den;
		high %= den;
		if (top > INT32_MAX)
			return (struct quotient){ SCHED_NEVER, 0 };
	}
	low = high << 32 | (low & UINT32_MAX);
	if (den == 1)
		return (struct quotient){ (sched_time)low, 0 };
	return (struct quotient){ (sched_time)(top << 32 | low / den), (uint32_t)(low % den) };
}

/* The fraction that a number from 0 to 1024 stands for. */
struct ratio sched__ratio_of(double scale);

/* t * factor to the nearest flick, for a t and a factor of 0 or more.  Never stays never. */
sched_time sched__time_times(sched_time t, double factor);

#endif
