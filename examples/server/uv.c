/* The server inside libuv, where one uv timer stands for every node.  Try: echo round 20 | uv */
#define _POSIX_C_SOURCE 200809L
#include "server.h"
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

static struct server server;
static uv_timer_t timer;
static uv_prepare_t before_sleep;
static union uv_any_handle input; /* for a pipe or a terminal */
static uv_fs_t file_read;	  /* for a file, which cannot be polled */
static char bytes[256];
static bool input_ended;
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
		if (input_ended)
			uv_prepare_stop(handle); /* the last active handle: uv_run() returns */
		return;
	}
	uv_update_time(handle->loop);
	uv_timer_start(&timer, on_timer, (uint64_t)ms, 0);
}

/* Takes what a read gave: a number of bytes, UV_EOF or an error.  Says whether to read on. */
static bool take_input(ssize_t size)
{
	server_frame(&server, now());
	if (size >= 0) {
		server_input(&server, bytes, (size_t)size);
		return true;
	}
	if (size == UV_EOF) {
		server_input_ended(&server);
	} else {
		fprintf(stderr, "standard input: %s\n", uv_strerror((int)size));
		status = EXIT_FAILURE;
	}
	input_ended = true;
	return false;
}

static void on_alloc(uv_handle_t *handle, size_t wanted, uv_buf_t *buf)
{
	(void)handle;
	(void)wanted;
	*buf = uv_buf_init(bytes, sizeof(bytes));
}

static void on_stream_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buf)
{
	(void)buf;
	if (!take_input(size))
		uv_read_stop(stream);
}

static int read_file(uv_loop_t *loop);

static void on_file_read(uv_fs_t *request)
{
	ssize_t size = request->result;
	int error;

	uv_fs_req_cleanup(request);
	if (!take_input(size == 0 ? UV_EOF : size))
		return;
	error = read_file(request->loop);
	if (error)
		take_input(error);
}

static int read_file(uv_loop_t *loop)
{
	uv_buf_t buf = uv_buf_init(bytes, sizeof(bytes));

	return uv_fs_read(loop, &file_read, 0, &buf, 1, -1, on_file_read);
}

static int start_input(uv_loop_t *loop, uv_handle_type type)
{
	int error;

	switch (type) {
	case UV_FILE:
		return read_file(loop);
	case UV_TTY:
		error = uv_tty_init(loop, &input.tty, 0, 1);
		break;
	case UV_NAMED_PIPE:
		error = uv_pipe_init(loop, &input.pipe, 0);
		if (!error)
			error = uv_pipe_open(&input.pipe, 0);
		break;
	default:
		return UV_EINVAL;
	}
	return error ? error : uv_read_start(&input.stream, on_alloc, on_stream_read);
}

int main(void)
{
	uv_handle_type type = uv_guess_handle(0); /* before the loop can take a closed 0 */
	uv_loop_t *loop = uv_default_loop();
	int error = loop ? start_input(loop, type) : UV_ENOMEM;

	if (error) {
		fprintf(stderr, "standard input (a file, a pipe or a terminal): %s\n",
			uv_strerror(error));
		return EXIT_FAILURE;
	}
	server_init(&server, now());
	uv_timer_init(loop, &timer);
	uv_prepare_init(loop, &before_sleep);
	uv_prepare_start(&before_sleep, on_prepare);
	uv_run(loop, UV_RUN_DEFAULT);
	if (!server_fini(&server))
		status = EXIT_FAILURE;

	if (type != UV_FILE)
		uv_close(&input.handle, NULL);
	uv_close((uv_handle_t *)&timer, NULL);
	uv_close((uv_handle_t *)&before_sleep, NULL);
	uv_run(loop, UV_RUN_DEFAULT);
	return uv_loop_close(loop) ? EXIT_FAILURE : status;
}
