/*
 * The records of clocks and loops.  An anchor is stored as its age on the parent, and loading a
 * clock carries the anchors of its children along.  So clocks can be loaded in any order.
 */
#include "codec.h"
#include "loop.h"

static const struct kind clock_kind = { 'C', 67 };
static const struct kind loop_kind = { 'L', 128 };

static void put_rate(uint8_t **at, struct sched_rate_ rate, sched_time parent)
{
	put_time(at, time_between(rate.parent_at, parent));
	put_time(at, rate.local_at);
	put(at, rate.fraction, 4);
	put(at, rate.num, 4);
	put(at, rate.den, 4);
}

static bool take_rate(const uint8_t **at, struct sched_rate_ *rate, sched_time parent)
{
	sched_time age = take_time(at);

	rate->parent_at = parent - max_of(age, 0);
	rate->local_at = take_time(at);
	rate->fraction = (uint32_t)take(at, 4);
	rate->num = (uint32_t)take(at, 4);
	rate->den = (uint32_t)take(at, 4);
	return age >= 0 && rate->local_at >= 0 && rate->den && rate->den <= TERM_LIMIT &&
	       rate->num <= TERM_LIMIT && rate->num <= (uint64_t)rate->den * SCHED_SCALE_LIMIT;
}

/* The record holds the scale, from which the pause flag gives the rate in force. */
static void put_pace(uint8_t **at, const struct sched_pace_ *pace, sched_time parent)
{
	struct sched_rate_ rate = pace->rate;

	rate.num = pace->num;
	rate.den = pace->den;
	put(at, pace->paused, 1);
	put_rate(at, rate, parent);
}

static bool take_pace(const uint8_t **at, struct sched_pace_ *pace, sched_time parent)
{
	uint64_t paused = take(at, 1);
	bool possible = take_rate(at, &pace->rate, parent) && paused <= 1;

	pace->num = pace->rate.num;
	pace->den = pace->rate.den;
	pace->paused = paused;
	if (paused) {
		pace->rate.num = 0;
		pace->rate.den = 1;
	}
	return possible;
}

static sched_time seen_on(const struct sched_queue *queue)
{
	return sched__nest_time(queue, AT_SEEN);
}

/* Keeps the time of the clocks under one whose own time has just jumped. */
static void carry_children(const struct sched_clock *clock, sched_time was)
{
	sched_time now = seen_on(&clock->update);

	for (struct sched_clock *child = clock->children; child; child = child->next) {
		struct sched_pace_ *pace = &child->pace;

		pace->rate.parent_at = now - time_between(pace->rate.parent_at, was);
		pace->before.parent_at = now - time_between(pace->before.parent_at, was);
		sched__clock_refresh(child, sched__nest_ticks(&child->fixed));
	}
}

static int nested_error(const struct sched_clock *clock)
{
	return is_nested(clock) ? clock_error(clock) : -EINVAL;
}

int sched_clock_save(const struct sched_clock *clock, void *buf, size_t size)
{
	int err = nested_error(clock);
	sched_time parent;
	uint8_t *at;

	if (err || (err = sched__record_begin(clock_kind, buf, size, &at)))
		return err;
	parent = seen_on(clock->update.parent);
	put_pace(&at, &clock->pace, parent);
	put_rate(&at, clock->pace.before, parent);
	return sched__record_end(clock_kind, buf);
}

int sched_clock_load(struct sched_clock *clock, const void *buf, size_t size)
{
	int err = buf ? nested_error(clock) : -EINVAL;
	struct sched_pace_ pace = { 0 };
	sched_time parent, was;
	const uint8_t *at;
	int64_t steps;

	if (err)
		return err;
	err = loop_is_busy(clock->loop) ? -EBUSY : sched__record_open(clock_kind, buf, size, &at);
	if (err)
		return err;
	parent = seen_on(clock->update.parent);
	if (!take_pace(&at, &pace, parent) || !take_rate(&at, &pace.before, parent) ||
	    pace.before.parent_at > pace.rate.parent_at ||
	    pace.before.local_at > pace.rate.local_at)
		return -EDOM;
	if (clock->update.count || clock->fixed.count)
		return -ENOTEMPTY;
	was = seen_on(&clock->update);
	steps = sched__nest_ticks(&clock->fixed);
	clock->pace = pace;
	sched__clock_refresh(clock, steps);
	carry_children(clock, was);
	return clock_kind.size;
}

int sched_loop_save(const struct sched_loop *loop, void *buf, size_t size)
{
	uint8_t *at;
	int err = is_loop(loop) ? sched__record_begin(loop_kind, buf, size, &at) : -EINVAL;

	if (err)
		return err;
	put_time(&at, loop->real.update.now);
	put_time(&at, loop->game.update.seen);
	put_time(&at, loop->stepped);
	put_time(&at, loop->input);
	put_time(&at, loop->lost);
	put_time(&at, loop->step);
	put_time(&at, loop->cap);
	put_pace(&at, &loop->game.pace, loop->input);
	put(&at, loop->runner[SCHED_UPDATE].seq, 8);
	put(&at, loop->runner[SCHED_FIXED].seq, 8);
	put(&at, loop->runner[SCHED_UPDATE].limit, 8);
	put(&at, loop->runner[SCHED_UPDATE].budget, 8);
	put(&at, sched_loop_enabled(loop), 1);
	return sched__record_end(loop_kind, buf);
}

struct loop_fields {
	sched_time real, game, stepped, input, lost, step, cap;
	struct sched_pace_ pace;
	uint64_t seq[2], enabled;
	size_t limit, budget;
};

static bool take_loop(const uint8_t *at, struct loop_fields *f)
{
	f->real = take_time(&at);
	f->game = take_time(&at);
	f->stepped = take_time(&at);
	f->input = take_time(&at);
	f->lost = take_time(&at);
	f->step = take_time(&at);
	f->cap = take_time(&at);
	if (f->input < 0 || !take_pace(&at, &f->pace, f->input))
		return false;
	f->pace.before = f->pace.rate;
	f->seq[SCHED_UPDATE] = take(&at, 8);
	f->seq[SCHED_FIXED] = take(&at, 8);
	f->limit = take_size(&at);
	f->budget = take_size(&at);
	f->enabled = take(&at, 1);
	return f->real >= 0 && f->lost >= 0 && f->step >= SHORTEST_STEP && f->cap > 0 &&
	       f->stepped >= 0 && f->stepped <= f->game &&
	       f->game <= sched__pace_time(&f->pace, f->input) && f->enabled <= 1 &&
	       is_sound_seq(f->seq[SCHED_UPDATE] | f->seq[SCHED_FIXED]);
}

static void jump(struct sched_clock *root, sched_time now)
{
	sched_time was = root->update.seen;

	set_root_time(root, now);
	carry_children(root, was);
}

int sched_loop_load(struct sched_loop *loop, const void *buf, size_t size)
{
	struct loop_fields f = { 0 };
	const uint8_t *at;
	int err;

	if (!is_loop(loop) || !buf)
		return -EINVAL;
	err = loop_is_busy(loop) ? -EBUSY : sched__record_open(loop_kind, buf, size, &at);
	if (err)
		return err;
	if (!take_loop(at, &f))
		return -EDOM;
	if (sched_loop_count(loop))
		return -ENOTEMPTY;
	jump(&loop->real, f.real);
	jump(&loop->game, f.game);
	loop->game.pace = f.pace;
	loop->stepped = f.stepped;
	loop->input = f.input;
	loop->lost = f.lost;
	loop->step = f.step;
	loop->cap = f.cap;
	loop->runner[SCHED_UPDATE].seq = f.seq[SCHED_UPDATE];
	loop->runner[SCHED_FIXED].seq = f.seq[SCHED_FIXED];
	sched_loop_set_limit(loop, f.limit);
	sched_loop_set_budget(loop, f.budget);
	sched_loop_set_enabled(loop, f.enabled);
	return loop_kind.size;
}
