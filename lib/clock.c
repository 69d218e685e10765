/* Attaching clocks to each other, and detaching them. */
#include "clock.h"

_Static_assert(offsetof(struct sched_clock, pace) == 2 * sizeof(struct sched_queue),
	       "is_copied_queue() relies on it");

struct sched_clock *sched_clock_parent(const struct sched_clock *clock)
{
	return is_nested(clock) ? clock_of(clock->update.parent) : NULL;
}

struct sched_clock *sched_node_clock(const struct sched_node *node)
{
	return is_pending(node) ? clock_of(node->queue) : NULL;
}

sched_time sched_clock_now(const struct sched_clock *clock)
{
	return clock ? queue_time(&clock->update) : SCHED_BAD_TIME;
}

struct sched_clock *sched__clock_next(const struct sched_clock *clock,
				      const struct sched_clock *top)
{
	if (clock->children)
		return clock->children;
	while (clock != top && !clock->next)
		clock = sched_clock_parent(clock);
	return clock == top ? NULL : clock->next;
}

void sched__clock_refresh(struct sched_clock *clock, int64_t steps)
{
	sched__nest_set_ticks(&clock->fixed, steps);
	sched__nest_refresh(&clock->update, TIMED);
	sched__nest_refresh(&clock->fixed, TIMED);
	sched__nest_refresh(&clock->fixed, TICKS);
}

/* The pace must be anchored at the clock's present time. */
static void attach(struct sched_clock *clock, struct sched_clock *parent, int64_t steps)
{
	clock->pace.rate.parent_at = sched_clock_now(parent);
	clock->pace.before = clock->pace.rate;
	clock->prev = &parent->children;
	clock->next = parent->children;
	if (clock->next)
		clock->next->prev = &clock->next;
	parent->children = clock;
	clock->update.parent = &parent->update;
	clock->fixed.parent = &parent->fixed;
	sched__clock_refresh(clock, steps);
	sched__nest_refresh(&clock->update, TICKS);
}

/* Leaves the pace anchored at the clock's present time. */
static void leave_parent(struct sched_clock *clock)
{
	clock->pace.rate = sched__pace_rebase(&clock->pace, queue_time(clock->update.parent));
	sched__nest_withdraw(&clock->update);
	sched__nest_withdraw(&clock->fixed);
	*clock->prev = clock->next;
	if (clock->next)
		clock->next->prev = clock->prev;
}

void sched__clock_reset(struct sched_clock *clock, struct sched_loop *loop)
{
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		*queue_in(clock, phase) = (struct sched_queue){
			.runner = loop ? &loop->runner[phase] : NULL,
			.pace = &clock->pace,
			.seen = clock->pace.rate.local_at,
			.phase = (uint8_t)phase,
			.ready = loop,
		};
	}
	clock->loop = loop;
}

static int depth_of(const struct sched_clock *clock)
{
	int depth = 0;

	for (; is_nested(clock); clock = sched_clock_parent(clock))
		depth++;
	return depth;
}

/* Whether a clock and all under it stay within the limit at a given depth. */
static bool fits(const struct sched_clock *clock, int depth)
{
	for (const struct sched_clock *child = clock->children; child; child = child->next)
		if (!fits(child, depth + 1))
			return false;
	return depth <= SCHED_CLOCK_DEPTH;
}

static bool is_within(const struct sched_clock *inner, const struct sched_clock *top)
{
	while (inner && inner != top)
		inner = sched_clock_parent(inner);
	return inner;
}

int sched_clock_init(struct sched_clock *clock, struct sched_clock *parent)
{
	int err = clock ? clock_error(parent) : -EINVAL;

	if (err)
		return err;
	if (is_within(parent, clock) || depth_of(parent) == SCHED_CLOCK_DEPTH)
		return -ELOOP;
	if (clock == &parent->loop->game || clock == &parent->loop->real)
		return -EINVAL;
	clock->pace = (struct sched_pace_){ .rate = { .num = 1, .den = 1 }, .num = 1, .den = 1 };
	clock->children = NULL;
	clock->name = NULL;
	sched__clock_reset(clock, parent->loop);
	attach(clock, parent, 0);
	return 0;
}

int sched_clock_set_parent(struct sched_clock *clock, struct sched_clock *parent)
{
	int err = clock && clock->pace.den ? clock_error(parent) : -EINVAL;
	int64_t steps;

	if (!err && clock->loop)
		err = is_nested(clock) && clock->loop == parent->loop ? clock_error(clock)
								      : -EINVAL;
	if (err || sched_clock_parent(clock) == parent)
		return err;
	if (is_within(parent, clock) || !fits(clock, depth_of(parent) + 1))
		return -ELOOP;
	steps = sched__nest_ticks(&clock->fixed);
	if (clock->loop)
		leave_parent(clock);
	else
		sched__clock_reset(clock, parent->loop);
	attach(clock, parent, steps);
	return 0;
}

void sched_clock_fini(struct sched_clock *clock)
{
	if (clock_error(clock))
		return;
	while (clock->children)
		sched_clock_fini(clock->children);
	sched_queue_clear(&clock->fixed);
	sched_queue_clear(&clock->update);
	if (is_nested(clock)) {
		leave_parent(clock);
		sched__clock_reset(clock, NULL);
	}
}
