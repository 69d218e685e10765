/* The same endless coroutines, as tasks and with the schedulers that one would write by hand. */
#ifndef TESTS_BENCH_TASK_RIVALS_HPP
#define TESTS_BENCH_TASK_RIVALS_HPP

#include <coroutine>
#include <gamesched.hpp>
#include <queue>
#include <vector>

namespace rivals
{
constexpr sched_time frame_time = SCHED_SECOND / 60;

/* From 1 ms to 1 s. */
inline sched_time draw_delay(std::uint32_t &state)
{
	state = state * 1664525 + 1013904223;
	return SCHED_MS + static_cast<sched_time>(std::uint64_t(state) * (999 * SCHED_MS) >> 32);
}

template <bool IsTimed> class tasks
{
public:
	explicit tasks(std::size_t count)
	{
		for (std::uint32_t seed = 0; seed < count; seed++)
			act(loop_.game(), seed * 2654435761U).detach(life_);
	}
	void frame()
	{
		loop_.frame(gamesched::flicks(frame_time));
	}

	long resumes = 0;

private:
	gamesched::task act(gamesched::clock_ref time, std::uint32_t seed)
	{
		for (;; resumes++) {
			if constexpr (IsTimed)
				co_await time.wait(gamesched::flicks(draw_delay(seed)));
			else
				co_await time.next_frame();
		}
	}

	gamesched::loop loop_;
	gamesched::owner life_;
};

/* A coroutine that cannot be cancelled, paused or awaited.  Its scheduler destroys it. */
struct bare {
	struct promise_type {
		bare get_return_object()
		{
			return {};
		}
		std::suspend_never initial_suspend()
		{
			return {};
		}
		std::suspend_never final_suspend() noexcept
		{
			return {};
		}
		void return_void()
		{
		}
		void unhandled_exception()
		{
			std::terminate();
		}
	};
};

/* Like a task's, its waits do not drift, and equal ones end in the order in which they began. */
class heap
{
public:
	explicit heap(std::size_t count)
	{
		for (std::uint32_t seed = 0; seed < count; seed++)
			act(seed * 2654435761U);
	}
	heap(const heap &) = delete;
	~heap()
	{
		for (; !waiting_.empty(); waiting_.pop())
			waiting_.top().handle.destroy();
	}
	void frame()
	{
		for (now_ += frame_time; waiting_.top().end <= now_;) {
			entry first = waiting_.top();

			waiting_.pop();
			due_ = first.end;
			first.handle.resume();
		}
	}

	long resumes = 0;

private:
	struct entry {
		bool operator<(const entry &other) const
		{
			return end != other.end ? end > other.end : order > other.order;
		}

		sched_time end;
		std::uint64_t order;
		std::coroutine_handle<> handle;
	};

	struct wait : std::suspend_always {
		void await_suspend(std::coroutine_handle<> handle) const
		{
			on.waiting_.push({ on.due_ + delay, on.armings_++, handle });
		}

		heap &on;
		sched_time delay;
	};

	bare act(std::uint32_t seed)
	{
		for (;; resumes++)
			co_await wait{ {}, *this, draw_delay(seed) };
	}

	std::priority_queue<entry> waiting_;
	sched_time now_ = 0, due_ = 0;
	std::uint64_t armings_ = 0;
};

class vector
{
public:
	explicit vector(std::size_t count)
	{
		while (count--)
			act();
	}
	vector(const vector &) = delete;
	~vector()
	{
		for (std::coroutine_handle<> each : waiting_)
			each.destroy();
	}
	void frame()
	{
		running_.swap(waiting_);
		for (std::coroutine_handle<> each : running_)
			each.resume();
		running_.clear();
	}

	long resumes = 0;

private:
	struct next_frame : std::suspend_always {
		void await_suspend(std::coroutine_handle<> handle) const
		{
			on.waiting_.push_back(handle);
		}

		vector &on;
	};

	bare act()
	{
		for (;; resumes++)
			co_await next_frame{ {}, *this };
	}

	std::vector<std::coroutine_handle<>> waiting_, running_;
};
} // namespace rivals

#endif
