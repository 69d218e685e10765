/*
 * A headless game server, apart from its event loop: poll.c and uv.c each supply one.
 *
 * A line "round N" on standard input plays a round of N ticks at 20 Hz, and the result follows
 * 200 ms later.  Between rounds nothing is pending, and the process sleeps.  It ends once the
 * input has ended and nothing is pending.
 */
#ifndef SERVER_H
#define SERVER_H

#include <gamesched.h>

struct server {
	struct sched_loop loop;
	sched_time last; /* the monotonic clock at the last frame */
	struct sched_node tick, result;
	long ticks_left, ticks;
	long wakeups; /* counted by the event loop */
	char line[64];
	size_t length;
};

void server_init(struct server *server, sched_time now);
void server_frame(struct server *server, sched_time now);
void server_input(struct server *server, const char *bytes, size_t size);
void server_fini(struct server *server);

#endif
