/* Jumping a clock forward. */
#include "loop/loop.h"
#include "queue/walk.h"

/* A queue's time in the pass under way, before and after a jump. */
struct jump {
	sched_time from, to;
};

static int set_aside_if_jumped(struct sched_node *node, void *context)
{
	const struct jump *jump = context;

	if (place_of(node) == TIMED && node->link.end > jump->from && node->link.end <= jump->to)
		set_aside(node);
	return 0;
}

/* Otherwise a repeater that skips its own clock would keep one pass going for ever. */
static void set_aside_jumped(const struct sched_clock *clock, enum sched_phase phase,
			     sched_time from)
{
	struct sched_queue *queue = queue_in(clock, phase);
	struct jump jump = { from, min_of(sched__nest_time(queue, AT_PASS), SCHED_NEVER - 1) };

	sched__sweep(queue, set_aside_if_jumped, &jump);
	for (const struct sched_clock *child = clock->children; child; child = child->next)
		set_aside_jumped(child, phase, pace_time(&child->pace, from));
}

static void skip_nested(struct sched_clock *clock, sched_time time)
{
	sched__pace_anchor(&clock->pace, queue_time(clock->update.parent));
	clock->pace.rate.local_at = time_add(clock->pace.rate.local_at, time);
	sched__clock_refresh(clock, sched__nest_ticks(&clock->fixed));
}

void sched__loop_jump(struct sched_loop *loop, sched_time jump)
{
	count_idle_steps(loop);
	loop->game.pace.rate.local_at = time_add(loop->game.pace.rate.local_at, jump);
	loop->stepped = time_add(loop->stepped, jump);
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++) {
		struct sched_queue *queue = queue_in(&loop->game, phase);

		queue->now = time_add(queue->now, jump);
		queue->seen = time_add(queue->seen, jump);
		root_of(queue)->since = time_add(root_of(queue)->since, jump);
		loop->game_pass[phase] = time_add(loop->game_pass[phase], jump);
	}
}

int sched_clock_skip(struct sched_clock *clock, sched_time time)
{
	int err = time == SCHED_BAD_TIME ? -EINVAL : pace_error(clock);
	sched_time from;

	if (err || time <= 0)
		return err || !time ? err : -ERANGE;
	from = sched__nest_time(&clock->update, AT_PASS);
	if (is_nested(clock))
		skip_nested(clock, time);
	else
		sched__loop_jump(clock->loop, time);
	for (enum sched_phase phase = SCHED_UPDATE; phase <= SCHED_FIXED; phase++)
		if (clock->loop->runner[phase].state != RESTING)
			set_aside_jumped(clock, phase, from);
	return 0;
}
