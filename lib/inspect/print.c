/* The only file that uses stdio.  A program that calls nothing here links without it. */
#include <errno.h>
#include <gamesched/print.h>

static int write_buffered(void *file, const char *bytes, size_t size)
{
	if (!file || !bytes)
		return -EINVAL;
	return fwrite(bytes, 1, size, file) == size ? 0 : -EIO;
}

/* What is written is often the last thing before a crash, and a full disk shows only when flushed.
 */
static int flushed(int err, FILE *file)
{
	return !err && fflush(file) ? -EIO : err;
}

int sched_write_file(void *file, const char *bytes, size_t size)
{
	return flushed(write_buffered(file, bytes, size), file);
}

int sched_queue_print(struct sched_queue *queue, enum sched_format format, FILE *file)
{
	return flushed(sched_queue_dump(queue, format, write_buffered, file), file);
}

int sched_loop_print(struct sched_loop *loop, enum sched_format format, FILE *file)
{
	return flushed(sched_loop_dump(loop, format, write_buffered, file), file);
}
