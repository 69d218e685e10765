// Boost.Asio's timer on a manual clock: a binary heap in an array.  Equal end times run in no set
// order.  It has no locks, a concrete executor, and a free list for its waits.
#define NDEBUG
#define BOOST_ASIO_DISABLE_THREADS
#include <boost/asio/basic_waitable_timer.hpp>
#include <boost/asio/io_context.hpp>
#include <chrono>
#include <memory>

namespace asio = boost::asio;

namespace
{
// A unit of the workload is passed off as a nanosecond.
struct manual_clock {
	using duration = std::chrono::nanoseconds;
	using rep = duration::rep;
	using period = duration::period;
	using time_point = std::chrono::time_point<manual_clock>;

	static time_point now();
};

using asio_timer = asio::basic_waitable_timer<manual_clock, asio::wait_traits<manual_clock>,
					      asio::io_context::executor_type>;

struct timer {
	union {
		asio_timer wait;
	};
	int64_t period;
};
} // namespace
#include "play.h"

namespace
{
std::unique_ptr<asio::io_context> context;

manual_clock::time_point manual_clock::now()
{
	return time_point(duration(run.now));
}

// Asio's own recycling holds one block, and works only inside a handler.
struct spare {
	spare *next;
} * spares;

// Only waits are allocated, so all blocks have one size.
template <typename T> struct recycler {
	using value_type = T;

	recycler() = default;
	template <typename Other> recycler(const recycler<Other> &)
	{
	}

	T *allocate(std::size_t count)
	{
		void *block = spares;

		if (!block)
			return static_cast<T *>(::operator new(count * sizeof(T)));
		spares = spares->next;
		return static_cast<T *>(block);
	}
	void deallocate(T *block, std::size_t)
	{
		spares = new (block) spare{ spares };
	}
};

void wait_until(timer *node, manual_clock::time_point end);

struct handler {
	using allocator_type = recycler<void>;

	allocator_type get_allocator() const
	{
		return {};
	}
	void operator()(const boost::system::error_code &cancelled) const
	{
		if (cancelled)
			return;
		if (node->period)
			wait_until(node,
				   node->wait.expiry() + manual_clock::duration(node->period));
		expired(node);
	}

	timer *node;
};

// Setting the end cancels a wait that is under way.
void wait_until(timer *node, manual_clock::time_point end)
{
	node->wait.expires_at(end);
	node->wait.async_wait(handler{ node });
}
} // namespace

static void queue_open()
{
	context = std::make_unique<asio::io_context>(BOOST_ASIO_CONCURRENCY_HINT_UNSAFE);
}

static void queue_close()
{
	for (uint32_t i = 0; i < run.plan.is.pending; i++)
		run.objects[i].node.wait.~asio_timer();
	context.reset();
	while (spare *block = spares) {
		spares = block->next;
		::operator delete(block);
	}
}

static void queue_tick(sched_time)
{
	context->poll();
}

// Asio has no call for this, and is excused.
static sched_time queue_next()
{
	return 0;
}

static void timer_init(timer *node)
{
	new (&node->wait) asio_timer(context->get_executor());
	node->period = 0;
}

static void timer_start(timer *node, sched_time delay)
{
	wait_until(node, manual_clock::now() + manual_clock::duration(delay));
}

static void timer_restart(timer *node, sched_time delay)
{
	timer_start(node, delay);
}

static void timer_repeat(timer *node, sched_time first, sched_time period)
{
	node->period = period;
	timer_start(node, first);
}

static void timer_stop(timer *node)
{
	node->wait.cancel();
}

const struct contender on_asio = { "asio", false, false, nullptr, open_run, play, close_run };
