/* The server's game: rounds of fixed ticks, started by lines of input. */
#include "server.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void tick(struct sched_node *node)
{
	struct server *server = sched_container_of(node, struct server, tick);

	server->ticks++;
	if (--server->ticks_left > 0)
		return;
	sched_node_cancel(node); /* with no fixed node pending, steps wake nobody */
	sched_node_after(&server->result, &server->loop.game.update, 200 * SCHED_MS);
}

static void result(struct sched_node *node)
{
	struct server *server = sched_container_of(node, struct server, result);

	printf("round over, %ld ticks so far\n", server->ticks);
	fflush(stdout);
}

void server_init(struct server *server, sched_time now)
{
	*server = (struct server){ .last = now };
	sched_loop_init(&server->loop);
	sched_loop_set_step(&server->loop, SCHED_SECOND / 20);

	/* A long frame is a sleep here, not a stall: game time must not lose any of it. */
	sched_loop_set_frame_cap(&server->loop, SCHED_NEVER);
	sched_node_init(&server->tick, tick);
	sched_node_init(&server->result, result);
}

/* Call it after every sleep and before any input, so that new delays count from the present. */
void server_frame(struct server *server, sched_time now)
{
	sched_loop_frame(&server->loop, now - server->last);
	server->last = now;
}

static void obey(struct server *server, const char *line)
{
	char *end = NULL;
	long ticks = strncmp(line, "round ", 6) == 0 ? strtol(line + 6, &end, 10) : 0;

	if (ticks <= 0 || *end) {
		fprintf(stderr, "expected \"round N\", not \"%s\"\n", line);
		return;
	}
	server->ticks_left = ticks;
	sched_node_each_tick(&server->tick, &server->loop.game.fixed);
}

void server_input(struct server *server, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (bytes[i] == '\n') {
			server->line[server->length] = '\0';
			server->length = 0;
			obey(server, server->line);
		} else if (server->length < sizeof(server->line) - 1) {
			server->line[server->length++] = bytes[i];
		}
	}
}

void server_fini(struct server *server)
{
	printf("ticks: %ld\nwake-ups: %ld\n", server->ticks, server->wakeups);
	sched_loop_fini(&server->loop);
}
