/* From a caller's double to a fraction. */
#include "base/ratio.h"

struct quotient sched__long_mul_div(sched_time t, uint32_t num, uint64_t extra, uint32_t den)
{
	uint64_t low = ((uint64_t)t & UINT32_MAX) * num + extra;
	uint64_t high = ((uint64_t)t >> 32) * num + (low >> 32), top = high / den;

	if (top > INT32_MAX)
		return (struct quotient){ SCHED_NEVER, 0 };
	low = high % den << 32 | (low & UINT32_MAX);
	return (struct quotient){ (sched_time)(top << 32 | low / den), (uint32_t)(low % den) };
}

/*
 * The double nearest to 1/3 is not 1/3, and would drift.  Its continued fraction gives back the
 * ratio that the caller meant: the term after 1/3 is too large to fit.
 */
struct ratio sched__ratio_of(double scale)
{
	const uint64_t one = UINT64_C(1) << 53, scaled = (uint64_t)(scale * 0x1p53);
	uint64_t top = one, bottom = scaled % one;
	uint64_t num = scaled / one, den = 1, last_num = 1, last_den = 0;

	while (bottom && top / bottom <= TERM_LIMIT) {
		uint64_t term = top / bottom, rest = top % bottom;
		uint64_t next_num = term * num + last_num, next_den = term * den + last_den;

		if (next_num > TERM_LIMIT || next_den > TERM_LIMIT)
			break;
		last_num = num;
		last_den = den;
		num = next_num;
		den = next_den;
		top = bottom;
		bottom = rest;
	}
	if (!num && scale > 0) {
		num = 1;
		den = TERM_LIMIT;
	}
	return (struct ratio){ (uint32_t)num, (uint32_t)den };
}

/* A power of two, which a double gains or loses exactly.  Seven steps leave no time finite. */
enum { STRIDE = 1024, MOST_STRIDES = 7 };

struct factor sched__factor_of(double number)
{
	int strides = 0;

	for (; number > STRIDE && strides < MOST_STRIDES; strides++)
		number /= STRIDE;
	for (; number * STRIDE * STRIDE < 1 && strides > -MOST_STRIDES; strides--)
		number *= STRIDE;
	return (struct factor){ sched__ratio_of(number > STRIDE ? STRIDE : number), strides };
}

sched_time sched__time_times(sched_time t, struct factor factor, enum rounding rounding)
{
	struct ratio ratio = factor.ratio;

	for (; factor.strides > 0; factor.strides--)
		t = mul_div(t, STRIDE, 0, 1).whole;
	if (t == SCHED_NEVER)
		return t;
	for (; factor.strides < 0; factor.strides++)
		t /= STRIDE;
	return mul_div(t, ratio.num, rounding == DOWN ? 0 : ratio.den / 2, ratio.den).whole;
}
