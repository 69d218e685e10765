/* Lending a calendar to a queue. */
#include "loop/clock.h"

/* Every order that may use one. */
static void refile_all(struct sched_queue *queue, struct sched_calendar *calendar)
{
	for (enum place lane = TIMED; lane <= TICKS; lane++) {
		sched__order_refile(&queue->order[lane], 0, calendar, queue->count);
		if (queue->runner)
			sched__order_refile(&queue->as.nest[lane].children, 0, calendar,
					    queue->runner->pending);
	}
	queue->calendar = calendar;
}

int sched_queue_set_calendar(struct sched_queue *queue, struct sched_calendar *calendar)
{
	int err = queue_error(queue);

	if (err || calendar == queue->calendar)
		return err;
	if (calendar)
		calendar_clear(calendar);
	else if (queue->kind == SCHED_ROOT_)
		calendar = &clock_of(queue)->loop->calendar;
	refile_all(queue, calendar);
	return 0;
}
