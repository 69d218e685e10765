/*
 * libevent: a binary heap in an array, and a list for each "common timeout".  Equal end times run
 * in no set order.  A unit of the workload is passed off as a microsecond, so nothing is rounded.
 */
#define _POSIX_C_SOURCE 200809L
#include <event2/event.h>
#include <event2/event_struct.h>

typedef struct event timer;
#include "play.h"

static struct event_base *base;

/* A game would name the common timeout where it arms.  A hash table is the nearest to that. */
static struct common {
	sched_time delay;
	const struct timeval *timeout;
} commons[1024];

static struct common *common_for(sched_time delay)
{
	return &commons[(uint64_t)delay * UINT64_C(0x9e3779b97f4a7c15) >> 54];
}

static struct timeval in_timeval(sched_time delay)
{
	return (struct timeval){ (time_t)(delay / 1000000), (suseconds_t)(delay % 1000000) };
}

static void callback(evutil_socket_t fd, short events, void *node)
{
	(void)fd;
	(void)events;
	expired(node);
}

static void queue_open(void)
{
	struct event_config *config = event_config_new();

	virtual_ns = 0;
	event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV);
	base = event_base_new_with_config(config);
	event_config_free(config);
	if (!base || strcmp(event_get_version(), LIBEVENT_VERSION) != 0 ||
	    strcmp(event_base_get_method(base), "epoll") != 0)
		die("libevent has no epoll, or libev has taken its place");
	memset(commons, 0, sizeof(commons));
	for (int i = 0; run.plan.is.shape == FIXED && i < BANDS; i++) {
		sched_time delay = run.plan.delays[i].from;
		struct timeval plain = in_timeval(delay);

		*common_for(delay) =
			(struct common){ delay, event_base_init_common_timeout(base, &plain) };
	}
}

static void queue_close(void)
{
	event_base_free(base);
}

static void queue_tick(sched_time elapsed)
{
	(void)elapsed;
	virtual_ns = run.now * 1000;
	event_base_loop(base, EVLOOP_ONCE | EVLOOP_NONBLOCK);
}

/* libevent has no call for this, and is excused. */
static sched_time queue_next(void)
{
	return 0;
}

static void timer_init(timer *node)
{
	event_assign(node, base, -1, 0, callback, node);
}

static void timer_start(timer *node, sched_time delay)
{
	struct timeval plain = in_timeval(delay);
	bool is_common = run.plan.is.shape == FIXED && common_for(delay)->delay == delay;

	event_add(node, is_common ? common_for(delay)->timeout : &plain);
}

static void timer_restart(timer *node, sched_time delay)
{
	timer_start(node, delay);
}

static void timer_repeat(timer *node, sched_time first, sched_time period)
{
	(void)node;
	(void)first;
	(void)period;
	die("libevent plays no repeaters");
}

static void timer_stop(timer *node)
{
	event_del(node);
}

/* The first wait of a persistent event cannot differ from its period. */
static bool can_play(const struct workload *workload)
{
	return workload->repeat == BY_CALLBACK;
}

const struct contender on_libevent = {
	"libevent", false, false, can_play, open_run, play, close_run
};
