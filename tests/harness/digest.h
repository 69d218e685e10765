/* A hash of all that is pending, by which a test can see that two states are the same. */
#ifndef TESTS_DIGEST_H
#define TESTS_DIGEST_H

#include <gamesched.h>

uint64_t queue_digest(struct sched_queue *queue);
uint64_t clock_digest(struct sched_clock *clock);
uint64_t loop_digest(struct sched_loop *loop);

#endif
