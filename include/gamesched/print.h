/* The only part of the library that needs stdio.  See sched_loop_dump(3). */
#ifndef GAMESCHED_PRINT_H
#define GAMESCHED_PRINT_H

#include <gamesched/inspect.h>
#include <stdio.h>

SCHED_BEGIN_

/* A sched_write_fn whose context is a FILE *. */
SCHED_API_ int sched_write_file(void *file, const char *bytes, size_t size);
SCHED_API_ int sched_queue_print(struct sched_queue *queue, enum sched_format format, FILE *file);
SCHED_API_ int sched_loop_print(struct sched_loop *loop, enum sched_format format, FILE *file);

SCHED_END_

#endif
