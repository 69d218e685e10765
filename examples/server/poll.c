/* The server in a plain poll() loop.  Try: echo round 20 | poll */
#define _POSIX_C_SOURCE 200809L
#include "server.h"
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static sched_time now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * SCHED_SECOND + sched_time_from_ns(time.tv_nsec);
}

static bool read_input(struct server *server, struct pollfd *input)
{
	char bytes[256];
	ssize_t size = read(input->fd, bytes, sizeof(bytes));

	if (size < 0)
		return errno == EINTR || errno == EAGAIN;
	server_input(server, bytes, (size_t)size);
	if (size == 0) {
		server_input_ended(server);
		input->fd = -1; /* or poll() would report the end of input for ever */
	}
	return true;
}

int main(void)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	struct server server;

	server_init(&server, now());
	while (input.fd >= 0 || sched_loop_count(&server.loop) > 0) {
		int ready = poll(&input, 1, sched_time_to_poll(sched_loop_timeout(&server.loop)));

		if (ready < 0 && errno != EINTR) {
			perror("poll");
			return EXIT_FAILURE;
		}
		server.wakeups++;
		server_frame(&server, now());
		if (ready > 0 && !read_input(&server, &input)) {
			perror("standard input");
			return EXIT_FAILURE;
		}
	}
	return server_fini(&server) ? EXIT_SUCCESS : EXIT_FAILURE;
}
