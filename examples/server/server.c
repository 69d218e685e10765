/* The server's game: rounds of fixed ticks, started by lines of input. */
#include "server.h"
#include <stdio.h>

static void tick(struct sched_node *node)
{
	struct server *server = sched_container_of(node, struct server, tick);

	server->ticks++;
	if (--server->rounds[server->first] > 0)
		return;
	sched_node_cancel(node); /* with no fixed node pending, steps wake nobody */
	sched_node_after(&server->result, &server->loop.game.update, 200 * SCHED_MS);
}

static void result(struct sched_node *node)
{
	struct server *server = sched_container_of(node, struct server, result);

	printf("round over, %ld ticks so far\n", server->ticks);
	fflush(stdout);
	server->first = (server->first + 1) % MAX_ROUNDS;
	if (--server->count > 0)
		sched_node_each_tick(&server->tick, &server->loop.game.fixed);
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

static void add_round(struct server *server, long ticks)
{
	if (server->count == MAX_ROUNDS) {
		fprintf(stderr, "line %ld: refused, as %d rounds are waiting\n",
			server->line.number, MAX_ROUNDS);
		return;
	}
	server->rounds[(server->first + server->count) % MAX_ROUNDS] = ticks;
	if (server->count++ == 0)
		sched_node_each_tick(&server->tick, &server->loop.game.fixed);
}

static void obey(struct server *server)
{
	struct line *line = &server->line;
	long ticks;

	if (!line_readable(line))
		server->unreadable = true;
	else if (!line_take(line, "round"))
		line_refuse(line, "\"round N\"");
	else if (line_take_number(line, 1, &ticks) && line_finished(line))
		add_round(server, ticks);
}

void server_input(struct server *server, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (line_put(&server->line, (unsigned char)bytes[i]))
			obey(server);
}

void server_input_ended(struct server *server)
{
	if (line_put(&server->line, EOF))
		obey(server);
}

/* Says whether every line could be read. */
bool server_fini(struct server *server)
{
	printf("ticks: %ld\nwake-ups: %ld\n", server->ticks, server->wakeups);
	sched_loop_fini(&server->loop);
	return !server->unreadable;
}
