/* gamesched, as a queue with a calendar.  Also built as a module, against the shared library. */
#include "on-queue.h"

static void queue_open(void)
{
	static struct sched_calendar calendar;

	sched_queue_init(&queue, 0);
	if (sched_queue_set_calendar(&queue, &calendar))
		die("the calendar was refused");
}

const struct contender on_calendar = { "calendar", true, true, NULL, open_run, play, close_run };
