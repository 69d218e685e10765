/* The server inside libuv, where one uv timer stands for every node.  Try: echo round 20 | uv */
#define _POSIX_C_SOURCE 200809L
#include "server.h"
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

static struct server server;
static uv_timer_t timer;
static uv_prepare_t before_sleep;
static union uv_any_handle input;
static int status = EXIT_SUCCESS;

static sched_time now(void)
{
	return sched_time_from_ns((int64_t)uv_hrtime());
}

static void on_timer(uv_timer_t *handle)
{
	(void)handle;
	server_frame(&server, now());
}

/* Any libuv callback may have armed a node, so the timer is set in one place: before the sleep. */
static void on_prepare(uv_prepare_t *handle)
{
	int ms = sched_time_to_poll(sched_loop_timeout(&server.loop));

	server.wakeups++;
	if (ms < 0) {
		uv_timer_stop(&timer);
		if (!uv_is_active(&input.handle))
			uv_prepare_stop(handle); /* the last active handle: uv_run() returns */
		return;
	}
	uv_update_time(handle->loop);
	uv_timer_start(&timer, on_timer, (uint64_t)ms, 0);
}

static void on_alloc(uv_handle_t *handle, size_t wanted, uv_buf_t *buf)
{
	static char bytes[256];

	(void)handle;
	(void)wanted;
	*buf = uv_buf_init(bytes, sizeof(bytes));
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buf)
{
	server_frame(&server, now());
	if (size >= 0) {
		server_input(&server, buf->base, (size_t)size);
		return;
	}
	uv_read_stop(stream);
	if (size != UV_EOF) {
		fprintf(stderr, "standard input: %s\n", uv_strerror((int)size));
		status = EXIT_FAILURE;
	}
}

static int open_input(uv_loop_t *loop)
{
	int error;

	switch (uv_guess_handle(0)) {
	case UV_TTY:
		return uv_tty_init(loop, &input.tty, 0, 1);
	case UV_NAMED_PIPE:
		error = uv_pipe_init(loop, &input.pipe, 0);
		return error ? error : uv_pipe_open(&input.pipe, 0);
	default:
		return UV_ENOTSUP;
	}
}

int main(void)
{
	uv_loop_t *loop = uv_default_loop();
	int error = loop ? open_input(loop) : UV_ENOMEM;

	if (!error)
		error = uv_read_start(&input.stream, on_alloc, on_read);
	if (error) {
		fprintf(stderr, "standard input (a pipe or a terminal): %s\n", uv_strerror(error));
		return EXIT_FAILURE;
	}
	server_init(&server, now());
	uv_timer_init(loop, &timer);
	uv_prepare_init(loop, &before_sleep);
	uv_prepare_start(&before_sleep, on_prepare);
	uv_run(loop, UV_RUN_DEFAULT);
	server_fini(&server);

	uv_close(&input.handle, NULL);
	uv_close((uv_handle_t *)&timer, NULL);
	uv_close((uv_handle_t *)&before_sleep, NULL);
	uv_run(loop, UV_RUN_DEFAULT);
	return uv_loop_close(loop) ? EXIT_FAILURE : status;
}
