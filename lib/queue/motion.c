/* Setting nodes aside when their clock stops, and bringing them back when it starts. */
#include "queue/motion.h"

#include "queue/pause.h"

/* Recursion ends at the depth limit, here and below. */
static void follow_parent(struct sched_clock *clock)
{
	struct sched_queue *queue = &clock->update;
	bool is_stepped = clock == &clock->loop->game && clock->loop->single;
	bool stands = (pace_stands(&clock->pace) && !is_stepped) ||
		      (queue->parent && queue->parent->motion == STANDING);
	enum motion motion = stands ? STANDING : MOVING;

	if (queue->motion == motion)
		return;
	queue->motion = (uint8_t)motion;
	sched__settle_order(&queue->order[stands ? TICKS : PAUSED], WITH_CLOCK);
	for (struct sched_clock *child = clock->children; child; child = child->next)
		if (child->update.motion != UNWATCHED)
			follow_parent(child);
}

void sched__watch(struct sched_queue *queue)
{
	/* A standalone queue has no clock, and fixed steps stop with theirs anyway. */
	if (stands_alone(queue) || queue->phase == SCHED_FIXED)
		return;
	if (queue->parent && queue->parent->motion == UNWATCHED)
		sched__watch(queue->parent);
	follow_parent(clock_of(queue));
}
