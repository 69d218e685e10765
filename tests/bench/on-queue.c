/* gamesched, as a queue with no calendar. */
#include "on-queue.h"

static void queue_open(void)
{
	sched_queue_init(&queue, 0);
}

const struct contender on_queue = { "queue", true, true, NULL, open_run, play, close_run };
