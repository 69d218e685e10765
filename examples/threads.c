/*
 * Arming from another thread.  The library has no locks, so only the loop's thread touches the
 * loop and its nodes.  The others post requests to a mailbox, whose pipe wakes the loop.
 */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <gamesched.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct alarm {
	const char *name;
	struct sched_node node;
};

enum verb {
	ARM,
	CANCEL,	 /* the alarm may still ring before the request is read */
	DESTROY, /* the last request for an alarm: the loop's thread cancels it, and frees it */
	LEAVE	 /* the poster has finished */
};

struct request {
	struct request *next;
	enum verb verb;
	struct alarm *alarm;
	sched_time delay;
};

/* The pipe holds one byte while there are requests: no wake-up is lost, and no write blocks. */
static struct {
	pthread_mutex_t lock;
	struct request *first, **end;
	int pipe[2];
} mailbox = { .lock = PTHREAD_MUTEX_INITIALIZER, .end = &mailbox.first };

static void require(bool ok, const char *call)
{
	if (ok)
		return;
	fprintf(stderr, "threads: %s failed\n", call);
	exit(EXIT_FAILURE);
}

/* For any thread.  Requests are obeyed in the order in which they were posted. */
static void post(enum verb verb, struct alarm *alarm, sched_time delay)
{
	struct request *request = malloc(sizeof(*request));

	require(request != NULL, "malloc");
	*request = (struct request){ .verb = verb, .alarm = alarm, .delay = delay };
	pthread_mutex_lock(&mailbox.lock);
	if (!mailbox.first)
		require(write(mailbox.pipe[1], "", 1) == 1, "write");
	*mailbox.end = request;
	mailbox.end = &request->next;
	pthread_mutex_unlock(&mailbox.lock);
}

/* The loop's thread.  It holds no lock while callbacks run, so they may post too. */

static struct sched_loop loop = SCHED_LOOP_INIT(loop);
static int posters, cancelled;

static sched_time now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * SCHED_SECOND + sched_time_from_ns(time.tv_nsec);
}

/* Sleeps until a node is due or a request comes, and takes all the requests. */
static struct request *wait_for_requests(void)
{
	struct pollfd wake = { .fd = mailbox.pipe[0], .events = POLLIN };
	int ready = poll(&wake, 1, sched_time_to_poll(sched_loop_timeout(&loop)));
	struct request *requests;
	char byte;

	require(ready >= 0 || errno == EINTR, "poll");
	if (ready <= 0)
		return NULL;
	pthread_mutex_lock(&mailbox.lock);
	require(read(wake.fd, &byte, 1) == 1, "read");
	requests = mailbox.first;
	mailbox.first = NULL;
	mailbox.end = &mailbox.first;
	pthread_mutex_unlock(&mailbox.lock);
	return requests;
}

static void obey(const struct request *request)
{
	struct alarm *alarm = request->alarm;

	if (request->verb == ARM)
		sched_node_after(&alarm->node, &loop.game.update, request->delay);
	else if (request->verb == LEAVE)
		posters--;
	else
		cancelled += sched_node_cancel(&alarm->node);
	if (request->verb == DESTROY)
		free(alarm);
}

static void serve(sched_time last)
{
	while (posters > 0 || sched_loop_count(&loop) > 0) {
		struct request *request = wait_for_requests();
		sched_time present = now();

		/* The frame comes first, or new delays would count from before the sleep. */
		sched_loop_frame(&loop, present - last);
		last = present;
		for (struct request *next; request; request = next) {
			next = request->next;
			obey(request);
			free(request);
		}
	}
}

/* Two threads that use it */

static void ring(struct sched_node *node)
{
	printf("%s rings\n", sched_container_of(node, struct alarm, node)->name);
}

static struct alarm bell = { "the loop's bell", SCHED_NODE_INIT(ring) };
static struct alarm door = { "the network's door", SCHED_NODE_INIT(ring) };

static void *network(void *unused)
{
	post(ARM, &door, 3600 * SCHED_SECOND);
	post(CANCEL, &door, 0);
	nanosleep(&(struct timespec){ .tv_nsec = 200000000 }, NULL);
	post(ARM, &door, 200 * SCHED_MS); /* due at 400 ms at the earliest: after the bell */
	post(LEAVE, NULL, 0);
	return unused;
}

static void *loader(void *unused)
{
	for (int i = 0; i < 1000; i++) {
		struct alarm *watchdog = malloc(sizeof(*watchdog));

		require(watchdog != NULL, "malloc");
		watchdog->name = "the loader's watchdog";
		sched_node_init(&watchdog->node, ring); /* no other thread knows of it yet */
		post(ARM, watchdog, 3600 * SCHED_SECOND);
		post(DESTROY, watchdog, 0); /* and never free(): the node may be pending */
	}
	post(LEAVE, NULL, 0);
	return unused;
}

int main(void)
{
	sched_time start = now();
	pthread_t threads[2];

	require(pipe(mailbox.pipe) == 0, "pipe");
	sched_loop_set_frame_cap(&loop, SCHED_NEVER); /* a long frame is a sleep, not a stall */
	sched_node_after(&bell.node, &loop.game.update, 300 * SCHED_MS);
	posters = 2;
	require(pthread_create(&threads[0], NULL, network, NULL) == 0, "pthread_create");
	require(pthread_create(&threads[1], NULL, loader, NULL) == 0, "pthread_create");
	serve(start);
	pthread_join(threads[0], NULL);
	pthread_join(threads[1], NULL);
	printf("cancelled: %d\n", cancelled);
	sched_loop_fini(&loop);
	return EXIT_SUCCESS;
}
