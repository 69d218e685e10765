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

/* (t * num + extra) / den through 96 bits, in 32-bit digits, for an extra under 2^33. */
struct quotient sched__long_mul_div(sched_time t, uint32_t num, uint64_t extra, uint32_t den);

/* The same.  Mostly the product is far below 2^63, and one division does. */
static HOT_INLINE struct quotient mul_div(sched_time t, uint32_t num, uint64_t extra, uint32_t den)
{
	uint64_t product = (uint64_t)t * num + extra;

	ASSERT(t >= 0 && !(extra >> 33));
	if (unlikely((((uint64_t)t >> 32) + 1) * num >> 30))
		return sched__long_mul_div(t, num, extra, den);
	return (struct quotient){ (sched_time)(product / den), (uint32_t)(product % den) };
}

/* The fraction that a number from 0 to 1024 stands for. */
struct ratio sched__ratio_of(double scale);

/* A number of 0 or more: the ratio, after so many steps of 1024 up or, below 0, down. */
struct factor {
	struct ratio ratio;
	int strides;
};

/* It takes steps only for a number above 1024 or under 1/2^20. */
struct factor sched__factor_of(double number);

enum rounding { DOWN, TO_NEAREST };

/* t * factor for a t of 0 or more.  Never stays never, and each step down rounds down. */
sched_time sched__time_times(sched_time t, struct factor factor, enum rounding rounding);

#endif
