/* The time of a loop or a standalone queue, in its own record or in a world's. */
#ifndef SCHED_RECORD_TIME_H
#define SCHED_RECORD_TIME_H

#include "record/body.h"

enum {
	QUEUE_TIME = WIDE,
	GAME_TIME = QUEUE_TIME | OF_LOOP,
	QUEUE_RECORD = QUEUE_TIME | OF_SETTINGS,
	LOOP_RECORD = GAME_TIME | OF_REAL | OF_SETTINGS | OF_LOOP_SETTINGS,
};

/* A world's starts with a byte that says whether it has a loop. */
static inline unsigned world_time_size(bool has_loop)
{
	return 1 + size_of_time_state(has_loop ? GAME_TIME : QUEUE_TIME);
}

/* A save must refuse a time that a restore would. */
int sched__world_time_error(const struct sched_world *world);
void sched__put_world_time(uint8_t **at, const struct sched_world *world);
uint64_t sched__weigh_world_time(const struct sched_world *world);

/*
 * These are given a time of zeros, and return the error.  The first moves body->first past the
 * time, and the second reads a record of any version whose letter is L or Q.
 */
int sched__read_world_time(struct body *body, struct time_state *time);
int sched__read_time(int letter, const void *buf, size_t size, struct time_state *time);

/* These give so many parts of a time to what has no nodes under them. */
void sched__restore_loop(struct sched_loop *loop, const struct time_state *time, unsigned parts);
/* Returns how far a source has moved the queue on from that time. */
uint64_t sched__restore_queue(struct sched_queue *queue, const struct time_state *time,
			      unsigned parts);

/*
 * By loading a loop or a queue, a program says that it is restoring that moment.  This is true of
 * the queue's root until the next pass.
 */
static inline const struct sched_queue *restored_root(const struct sched_queue *queue)
{
	const struct sched_loop *loop = is_in_loop(queue) ? clock_of(queue)->loop : NULL;

	if (loop)
		queue = queue_in(queue->is_real_time ? &loop->real : &loop->game, queue->phase);
	if (!queue->restored ||
	    (loop ? loop->game.update.ticks | loop->game.fixed.ticks : queue->ticks))
		return NULL;
	return queue;
}

/* A load counts from the present, unless it is one of several that restore one moment. */
static inline void read_source_for_load(const struct sched_queue *queue)
{
	if (!restored_root(queue))
		queue_time(queue);
}

/* What a root has room to keep of a count of armings.  It is never 0. */
static inline uint32_t mark_of_count(uint64_t count)
{
	return (uint32_t)(count % UINT32_MAX) + 1;
}

/*
 * Whether a record with that count of armings is of the moment that is being restored.  Of all the
 * counts with one mark, that can only be the last that the root has reached.
 */
static inline bool is_being_restored(const struct sched_queue *queue, uint64_t count)
{
	queue = restored_root(queue);
	return queue && queue->restored == mark_of_count(count) &&
	       armings_of(root_of(queue)) - count < UINT32_MAX;
}

#endif
