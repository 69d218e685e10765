/*
 * A clock's time is worked out from one anchor whenever it is asked for, never summed frame by
 * frame.  So it cannot drift, and a clock that nobody asks costs nothing.
 *
 *     time = local_at + floor(fraction / 2^32 + (parent - parent_at) * num / den)
 *
 * While the clock is paused or held, num is 0.  A new rate, a skip or a new parent moves the anchor
 * to the present.  A skip then adds to local_at; on the game clock it does only that.
 *
 * A node falls due on the parent at the earliest time at which the clock reads at least its end.
 * For ends that had passed before the anchor, the clock remembers the one rate that was last in
 * force for any length of time.  Ends older than that count as due at its start.  A clock forgets
 * that rate when it is given a parent.
 */
#include "queue/pace.h"

/* The fraction of a flick at the anchor, in units of 1/den, with 32 bits below the point. */
static uint64_t head_start(const struct sched_rate_ *rate)
{
	return (uint64_t)rate->fraction * rate->den;
}

static HOT_INLINE struct quotient since_anchor(const struct sched_rate_ *rate, sched_time parent)
{
	return mul_div(time_between(rate->parent_at, parent), rate->num, head_start(rate) >> 32,
		       rate->den);
}

sched_time sched__pace_scaled_time(const struct sched_pace_ *pace, sched_time parent)
{
	return add_lengths(pace->rate.local_at, since_anchor(&pace->rate, parent).whole);
}

/* Solves since_anchor(t) >= end - local_at for the least t. */
static HOT_INLINE sched_time rate_due(const struct sched_rate_ *rate, sched_time end)
{
	uint64_t round_up;

	if (end <= rate->local_at)
		return rate->parent_at;
	if (!rate->num)
		return SCHED_NEVER;
	if (rate->num == rate->den)
		return time_add(rate->parent_at, end - rate->local_at);
	round_up = rate->den - (head_start(rate) >> 32) + rate->num - 1;
	return time_add(rate->parent_at,
			mul_div(end - rate->local_at - 1, rate->den, round_up, rate->num).whole);
}

sched_time sched__pace_due(const struct sched_pace_ *pace, sched_time end)
{
	if (end == SCHED_NEVER)
		return SCHED_NEVER;
	if (end > pace->rate.local_at)
		return rate_due(&pace->rate, end);
	/* A change of scale in a callback must not reorder the nodes that were due before it. */
	return min_of(rate_due(&pace->before, end), pace->rate.parent_at);
}

sched_time sched__pace_passed(const struct sched_pace_ *pace, sched_time t)
{
	if (t <= pace->rate.local_at &&
	    (t <= pace->before.local_at || rate_due(&pace->before, t) > pace->rate.parent_at))
		return SCHED_BAD_TIME;
	t = sched__pace_due(pace, t);
	return t == SCHED_NEVER ? SCHED_BAD_TIME : t;
}

struct sched_rate_ sched__pace_rebase(const struct sched_pace_ *pace, sched_time parent)
{
	struct sched_rate_ rate = pace->rate;
	struct quotient passed = since_anchor(&rate, parent);
	uint64_t left_over = (uint64_t)passed.rest << 32 | (head_start(&rate) & UINT32_MAX);

	rate.parent_at = parent;
	rate.local_at = time_add(rate.local_at, passed.whole);
	/* Rounded up, so that a third and two thirds make a whole. */
	left_over = (left_over + rate.den - 1) / rate.den;
	rate.fraction = left_over > UINT32_MAX ? UINT32_MAX : (uint32_t)left_over;
	if (rate.local_at == SCHED_NEVER)
		rate.fraction = 0;
	return rate;
}

void sched__pace_anchor(struct sched_pace_ *pace, sched_time parent)
{
	if (parent > pace->rate.parent_at)
		pace->before = pace->rate;
	pace->rate = sched__pace_rebase(pace, parent);
}

void sched__pace_apply(struct sched_pace_ *pace, sched_time parent)
{
	uint32_t num = is_stopped(pace) ? 0 : pace->num, den = is_stopped(pace) ? 1 : pace->den;

	if (num == pace->rate.num && den == pace->rate.den)
		return;
	sched__pace_anchor(pace, parent);
	pace->rate.num = num;
	pace->rate.den = den;
}
