/*
 * A headless game server, apart from its event loop: poll.c and uv.c each supply one.
 *
 * A line "round N" on standard input plays a round of N ticks at 20 Hz, and the result follows
 * 200 ms later.  Rounds wait their turn.  With none left nothing is pending, and the process
 * sleeps.  It ends once the input has ended and nothing is pending.
 *
 * A wrong line gets a message, and the server carries on.  It fails only if it could not read.
 */
#ifndef SERVER_H
#define SERVER_H

#include "../text/text.h"
#include <gamesched.h>

#define MAX_ROUNDS 1024

struct server {
	struct sched_loop loop;
	sched_time last; /* the monotonic clock at the last frame */
	struct sched_node tick, result;
	long rounds[MAX_ROUNDS]; /* a ring of the ticks left in each; the first is in play */
	size_t first, count;
	long ticks;
	long wakeups; /* counted by the event loop */
	struct line line;
	bool unreadable;
};

void server_init(struct server *server, sched_time now);
void server_frame(struct server *server, sched_time now);
void server_input(struct server *server, const char *bytes, size_t size);
void server_input_ended(struct server *server);
bool server_fini(struct server *server);

#endif
