/* Lending a calendar to a queue. */
#include "loop/loop.h"

/* Every order that may use one. */
static void refile_all(struct sched_queue *queue, struct sched_calendar *calendar)
{
	for (enum place lane = TIMED; lane <= TICKS; lane++) {
		sched__order_refile(&queue->order[lane], 0, calendar, queue->count);
		if (is_in_loop(queue))
			sched__order_refile(&queue->as.nest[lane].children, 0, calendar,
					    queue->runner->pending);
	}
	queue->calendar = calendar;
}

/* A calendar is raw storage, so only its users can tell that it is in use. */
static bool serves_its_loop(const struct sched_queue *queue, const struct sched_calendar *calendar)
{
	struct sched_clock *own = clock_of(queue), *clock;

	if (!own)
		return false;
	for (clock = &own->loop->real; clock; clock = sched__loop_next_clock(own->loop, clock))
		if (clock->update.calendar == calendar || clock->fixed.calendar == calendar)
			break;
	return clock;
}

int sched_queue_set_calendar(struct sched_queue *queue, struct sched_calendar *calendar)
{
	int err = queue_error(queue);

	if (err || calendar == queue->calendar)
		return err;
	if (calendar && !serves_its_loop(queue, calendar))
		calendar_clear(calendar);
	else if (!calendar && queue->kind == SCHED_ROOT_)
		calendar = &clock_of(queue)->loop->calendar;
	refile_all(queue, calendar);
	return 0;
}
