/* Attaching clocks to each other, and detaching them. */
#include "loop/clock.h"

#include "queue/motion.h"
#include "queue/walk.h"

struct sched_clock *sched_clock_parent(const struct sched_clock *clock)
{
	return parent_of(clock);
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
		clock = parent_of(clock);
	return clock == top ? NULL : clock->next;
}

void sched__clock_refresh(struct sched_clock *clock, int64_t steps)
{
	sched__nest_set_ticks(&clock->fixed, steps);
	sched__nest_refresh(&clock->update, TIMED);
	sched__nest_refresh(&clock->fixed, TIMED);
	sched__nest_refresh(&clock->fixed, TICKS);
	refresh_motion(clock);
}

/* Gives a queue a parent or none, and keeps its count of passes. */
static void set_parent_queue(struct sched_queue *queue, struct sched_queue *parent)
{
	int64_t ticks = sched__nest_ticks(queue);

	queue->parent = parent;
	sched__nest_set_ticks(queue, ticks);
	for (enum place lane = TIMED; lane <= TICKS && parent; lane++)
		if (nest_head(queue, lane))
			sched__nest_refresh(queue, lane);
}

static int gather(struct sched_node *node, void *newcomers)
{
	change_flags(node, QUEUE_FLAGS, flags_of_queue(node->queue));
	sched__take_out(node);
	sched__add_newcomer(newcomers, node);
	return 0;
}

/* Readies a clock that has no parent, with those under it, for the real or the game's root. */
static void set_root(struct sched_clock *top, bool is_real_time)
{
	struct sched_link_ *newcomers = NULL;

	if (top->update.is_real_time == is_real_time)
		return;
	FOR_EACH_CLOCK(clock, top) {
		clock->update.is_real_time = clock->fixed.is_real_time = is_real_time;
		if (clock != top)
			note_attached(clock);
		sched__sweep(&clock->update, gather, &newcomers);
		sched__sweep(&clock->fixed, gather, &newcomers);
	}
	sched__put_in_newcomers(newcomers);
}

void sched__clock_attach(struct sched_clock *clock, struct sched_clock *parent)
{
	set_root(clock, parent->update.is_real_time);
	clock->prev = &parent->children;
	clock->next = parent->children;
	if (clock->next)
		clock->next->prev = &clock->next;
	parent->children = clock;
	set_parent_queue(&clock->update, &parent->update);
	set_parent_queue(&clock->fixed, &parent->fixed);
	note_attached(clock);
	clock->update.runner->tags ^= clock->update.address_tag;
	refresh_motion(clock);
}

/* The pace must be anchored at the clock's present time. */
static void attach_now(struct sched_clock *clock, struct sched_clock *parent)
{
	clock->pace.rate.parent_at = sched_clock_now(parent);
	clock->pace.before = clock->pace.rate;
	sched__clock_attach(clock, parent);
}

void sched__clock_leave(struct sched_clock *clock, enum moment moment)
{
	clock->pace.rate =
		sched__pace_rebase(&clock->pace, sched__nest_time(clock->update.parent, moment));
	set_root_time(clock, clock->pace.rate.local_at);
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		sched__nest_withdraw(queue_in(clock, phase));
		set_parent_queue(queue_in(clock, phase), NULL);
	}
	clock->update.runner->tags ^= clock->update.address_tag;
	*clock->prev = clock->next;
	if (clock->next)
		clock->next->prev = clock->prev;
}

void sched__clock_reset(struct sched_clock *clock, struct sched_loop *loop)
{
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		struct sched_queue *queue = queue_in(clock, phase);

		*queue = (struct sched_queue){
			.seen = clock->pace.rate.local_at,
			.runner = loop ? &loop->runner[phase] : NULL,
			.kind = loop ? SCHED_NESTED_ : SCHED_DETACHED_,
			.phase = (uint8_t)phase,
			.address_tag = sched_tag_(queue),
		};
	}
	clock->loop = loop;
}

static int level_of(const struct sched_clock *clock)
{
	int depth = 0;

	for (; is_nested(clock); clock = parent_of(clock))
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
		inner = parent_of(inner);
	return inner;
}

int sched_clock_init(struct sched_clock *clock, struct sched_clock *parent)
{
	int err = clock ? clock_error(parent) : -EINVAL;

	if (err)
		return err;
	if (is_within(parent, clock) || level_of(parent) == SCHED_CLOCK_DEPTH)
		return -ELOOP;
	if (clock == &parent->loop->game || clock == &parent->loop->real)
		return -EINVAL;
	clock->pace = (struct sched_pace_){ .rate = { .num = 1, .den = 1 }, .num = 1, .den = 1 };
	clock->children = NULL;
	clock->name = NULL;
	sched__clock_reset(clock, parent->loop);
	attach_now(clock, parent);
	return 0;
}

int sched_clock_set_parent(struct sched_clock *clock, struct sched_clock *parent)
{
	int err = clock && clock->pace.den ? clock_error(parent) : -EINVAL;

	if (!err && clock->loop)
		err = is_nested(clock) && clock->loop == parent->loop ? clock_error(clock)
								      : -EINVAL;
	if (err || sched_clock_parent(clock) == parent)
		return err;
	if (is_within(parent, clock) || !fits(clock, level_of(parent) + 1))
		return -ELOOP;
	if (clock->loop)
		sched__clock_leave(clock, AT_LIVE);
	else
		sched__clock_reset(clock, parent->loop);
	attach_now(clock, parent);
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
		sched__clock_leave(clock, AT_LIVE);
		sched__clock_reset(clock, NULL);
	} else {
		clock->update.calendar = clock->fixed.calendar = &clock->loop->calendar;
		renew_root(root_of(&clock->update), 0);
		renew_root(root_of(&clock->fixed), 0);
		clock->update.restored = clock->fixed.restored = 0;
	}
}

int sched_clock_remove(struct sched_clock *clock)
{
	int err = clock && clock->update.kind == SCHED_DETACHED_ ? 0 : clock_error(clock);

	if (err || (clock->loop && !is_nested(clock)))
		return err ? err : -EINVAL;
	while (clock->children)
		sched_clock_set_parent(clock->children, parent_of(clock));
	sched_clock_fini(clock);
	return 0;
}
