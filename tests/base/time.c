/* Conversions to and from flicks. */
#include "harness.h"

#include <float.h>
#include <limits.h>
#include <math.h>

/* Every conversion treats a negative value as it treats the positive one. */
#define BOTH_SIGNS(convert, from, to) (EQ(convert(from), to), EQ(convert(-(from)), -(to)))

TEST(common_frame_rates_are_whole_flicks)
{
	static const int rates[] = { 1, 24, 25, 30, 50, 60, 64, 90, 120, 144, 240, 1000 };

	for (size_t i = 0; i < sizeof(rates) / sizeof(rates[0]); i++)
		EQ(sched_time_from_seconds(1.0 / rates[i]) * rates[i], 705600000);
	EQ(SCHED_MS * 1000, SCHED_SECOND);
}

TEST(seconds_round_to_nearest_with_halves_away_from_zero)
{
	BOTH_SIGNS(sched_time_from_seconds, 0.0, 0);
	BOTH_SIGNS(sched_time_from_seconds, 0x1p-10, 689063); /* 689062.5 flicks */
	BOTH_SIGNS(sched_time_from_seconds, 0x1.fffffffffffffp-11, 689062);
	BOTH_SIGNS(sched_time_from_seconds, 1.49 / SECOND, 1);
	BOTH_SIGNS(sched_time_from_seconds, 1.51 / SECOND, 2);
}

TEST(the_last_bit_of_a_small_value_decides_a_near_tie)
{
	BOTH_SIGNS(sched_time_from_seconds, 0x1.6d37e2ffcbed9p-27, 8);
	BOTH_SIGNS(sched_time_from_seconds, 0x1.6d37e2ffcbed8p-27, 7);
}

TEST(seconds_are_exact_at_every_exponent)
{
	for (int64_t top = 1; top < INT64_C(1) << 32; top = top * 3 + 2) {
		for (int shift = 1; shift < 62; shift++) {
			int64_t unit = INT64_C(1) << shift;
			int64_t want = (top * SECOND + unit / 2) / unit;

			BOTH_SIGNS(sched_time_from_seconds, (double)top / (double)unit,
				   want ? want : 1);
		}
	}
}

TEST(seconds_keep_every_bit_of_a_large_value)
{
	for (int64_t part = 0; part < 1 << 20; part += 4099)
		BOTH_SIGNS(sched_time_from_seconds, 8000000001.0 + (double)part / (1 << 20),
			   8000000001 * SECOND + ((part * SECOND + (1 << 19)) >> 20));
}

TEST(tiny_seconds_never_become_zero)
{
	BOTH_SIGNS(sched_time_from_seconds, 1e-10, 1);
	BOTH_SIGNS(sched_time_from_seconds, DBL_MIN, 1);
	BOTH_SIGNS(sched_time_from_seconds, 0x1p-1074, 1);
}

TEST(huge_seconds_saturate)
{
	/* Neighbouring doubles, on either side of the end of the range. */
	BOTH_SIGNS(sched_time_from_seconds, 13071672387.0 + 436591 * 0x1p-19, NEVER - 639);
	BOTH_SIGNS(sched_time_from_seconds, 13071672387.0 + 436592 * 0x1p-19, NEVER);
	BOTH_SIGNS(sched_time_from_seconds, 13071672388.0, NEVER);
	BOTH_SIGNS(sched_time_from_seconds, 0x1p35, NEVER);
	BOTH_SIGNS(sched_time_from_seconds, 0x1p64, NEVER);
	BOTH_SIGNS(sched_time_from_seconds, DBL_MAX, NEVER);
	BOTH_SIGNS(sched_time_from_seconds, INFINITY, NEVER);
}

TEST(nan_is_the_bad_time)
{
	EQ(sched_time_from_seconds(NAN), BAD);
	EQ(sched_time_from_seconds(-NAN), BAD);
	YES(isnan(sched_time_to_seconds(BAD)));
}

TEST(flicks_become_seconds)
{
	EQ_REAL(sched_time_to_seconds(0), 0);
	EQ_REAL(sched_time_to_seconds(1500 * MS), 1.5);
	EQ_REAL(sched_time_to_seconds(-250 * MS), -0.25);
	EQ_REAL(sched_time_to_seconds(NEVER), INFINITY);
	YES(isfinite(sched_time_to_seconds(NEVER - 1)));
	for (sched_time t = 1; t < INT64_C(1) << 50; t = t * 3 + 1)
		EQ(sched_time_from_seconds(sched_time_to_seconds(t)), t);
}

/* 441 flicks are 625 ns. */
TEST(nanoseconds_round_to_nearest)
{
	for (int64_t n = 0; n < 1300; n++) {
		BOTH_SIGNS(sched_time_from_ns, n, (n * 441 + 312) / 625);
		BOTH_SIGNS(sched_time_to_ns, n, (n * 625 + 220) / 441);
	}
	BOTH_SIGNS(sched_time_from_ns, 1000000000, SECOND);
	BOTH_SIGNS(sched_time_to_ns, SECOND, 1000000000);
}

TEST(nanoseconds_saturate)
{
	const sched_time last = INT64_MAX / 625 * 441 + 128;

	BOTH_SIGNS(sched_time_from_ns, INT64_MAX - 1, last);
	BOTH_SIGNS(sched_time_to_ns, last, INT64_MAX - 1);
	BOTH_SIGNS(sched_time_to_ns, last + 1, INT64_MAX);
	BOTH_SIGNS(sched_time_to_ns, last + 441, INT64_MAX);
	BOTH_SIGNS(sched_time_to_ns, NEVER - 1, INT64_MAX);
}

TEST(nanoseconds_keep_never_and_the_bad_time)
{
	EQ(sched_time_from_ns(INT64_MAX), NEVER);
	EQ(sched_time_from_ns(INT64_MIN), BAD);
	EQ(sched_time_to_ns(NEVER), INT64_MAX);
	EQ(sched_time_to_ns(BAD), INT64_MIN);
}

TEST(a_poll_timeout_rounds_up_and_clamps)
{
	static const sched_time rows[][2] = {
		{ BAD, -EINVAL },
		{ -NEVER, 0 },
		{ -2 * MS, 0 },
		{ -1, 0 },
		{ 0, 0 },
		{ 1, 1 },
		{ MS, 1 },
		{ MS + 1, 2 },
		{ (INT_MAX - 1) * MS, INT_MAX - 1 },
		{ (INT_MAX - 1) * MS + 1, INT_MAX },
		{ INT_MAX * MS, INT_MAX },
		{ INT_MAX * MS + 1, INT_MAX },
		{ NEVER - 1, INT_MAX },
		{ NEVER, -1 },
	};

	for (size_t i = 0; i < sizeof(rows) / sizeof(rows[0]); i++)
		EQ(sched_time_to_poll(rows[i][0]), rows[i][1]);
}
