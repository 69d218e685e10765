/* What the compiler calls inside a task's coroutine. */
#ifndef GAMESCHED_CXX_PROMISE_HPP
#define GAMESCHED_CXX_PROMISE_HPP

#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)

#include <coroutine>
#include <gamesched/cxx/base/memory.hpp>
#include <gamesched/cxx/tasks/race.hpp>
#include <optional>

namespace gamesched
{
namespace detail
{
/* The wait has begun by the time that this exists. */
class awaiter
{
public:
	awaiter(task_waits &of, bool waits) noexcept : task_(of), waits_(waits)
	{
	}

	bool await_ready() const noexcept
	{
		return !waits_;
	}
	void await_suspend(std::coroutine_handle<>) const noexcept
	{
		task_.suspend();
	}
	void await_resume() const
	{
		task_.end_wait();
	}

private:
	task_waits &task_;
	bool waits_;
};

/* The others are pointed at during the wait, so they begin it once they are in their place. */
template <typename Source> struct late_awaiter {
	late_awaiter(task_waits &of, Source from) noexcept
	    : waiter(of), source(std::forward<Source>(from))
	{
	}

	void await_suspend(std::coroutine_handle<>) const noexcept
	{
		waiter.suspend();
	}

	task_waits &waiter;
	Source source;
};

template <typename T> struct event_awaiter : late_awaiter<event_base &> {
	using late_awaiter::late_awaiter;

	bool await_ready() noexcept
	{
		waiter.receive_in(value);
		return !waiter.wait_for_event(access::core(source));
	}
	T await_resume()
	{
		waiter.end_wait();
		return std::move(*value);
	}

	std::optional<T> value;
};

template <typename T> struct named_value_awaiter : late_awaiter<task_of<T> &> {
	static_assert(std::is_copy_constructible_v<T>,
		      "a named task gives a copy of its value: await std::move(task)");
	using late_awaiter<task_of<T> &>::late_awaiter;

	bool await_ready()
	{
		if (const std::optional<T> &kept = this->source.value_)
			value.emplace(*kept);
		this->waiter.receive_in(value);
		return !(value ? this->waiter.must_wait()
			       : this->waiter.wait_for_value(this->source.core(), false));
	}
	T await_resume()
	{
		this->waiter.end_wait();
		return std::move(*value);
	}

	std::optional<T> value;
};

template <typename T> struct part_value_awaiter : late_awaiter<task_of<T>> {
	using late_awaiter<task_of<T>>::late_awaiter;

	bool await_ready() noexcept
	{
		return !(this->source.value_
				 ? this->waiter.must_wait()
				 : this->waiter.wait_for_value(this->source.core(), true));
	}
	T await_resume()
	{
		this->waiter.end_wait();
		return std::move(*this->source.value_);
	}
};

template <typename Group, typename Result> struct group_awaiter : late_awaiter<Group &> {
	using late_awaiter<Group &>::late_awaiter;

	/* Out of line, or a compiler would find room in the frame for the driver. */
	GAMESCHED_NOINLINE_ bool await_ready() noexcept
	{
		driver own;

		branches.link_all(this->waiter, this->source);
		if (!this->waiter.is_doomed())
			branches.start_all(this->source, own);
		return !this->waiter.must_wait();
	}
	Result await_resume()
	{
		return static_cast<Result>(this->waiter.end_wait());
	}

	group_wait<Group> branches;
};

inline task_handle &handle_of(task &object) noexcept;

/* All of a promise but how it returns. */
template <typename Promise> class promise_base : protected task_waits
{
	/* Before its first wait a task has neither driver nor waiter, so it just ends. */
	struct final_awaiter : std::suspend_always {
		bool await_ready() const noexcept
		{
			return ends_now;
		}

		bool ends_now;
	};

public:
	/* Unless this is inlined, GCC takes a template for a mismatch with operator delete. */
	template <typename... Parameters>
#ifdef SCHED_GNU_
	__attribute__((always_inline))
#endif
	static void *
	operator new(std::size_t size, Parameters &...parameters)
	{
		task_memory *memory = nullptr;

		((memory = memory ? memory : as_memory(parameters)), ...);
		return new_frame(size, memory);
	}
	static void operator delete(void *frame, std::size_t size) noexcept
	{
		delete_frame(frame, size);
	}

	std::suspend_never initial_suspend(const char *function = __builtin_FUNCTION()) noexcept
	{
		node.name = function;
		return {};
	}
	final_awaiter final_suspend() noexcept
	{
		state_ = finished;
		if (!had_turn_) {
			handle_->failure = failure_;
			leave_handle();
		}
		return { {}, !had_turn_ };
	}
	void unhandled_exception() noexcept
	{
		failure_ = std::current_exception();
	}

	awaiter await_transform(const time_wait &what) noexcept
	{
		return { *this, wait_for(what) };
	}
	awaiter await_transform(const tick_wait &what) noexcept
	{
		return { *this, wait_for(what) };
	}
	template <typename Test> awaiter await_transform(test_wait<Test> &what) noexcept
	{
		return { *this, wait_for(what) };
	}
	/* A temporary lasts until the co_await is over. */
	template <typename Test> awaiter await_transform(test_wait<Test> &&what) noexcept
	{
		return { *this, wait_for(what) };
	}
	template <typename Rep, typename Period>
	void await_transform(std::chrono::duration<Rep, Period>) =
		delete; /* write clock.wait(1s) */
	awaiter await_transform(task &other) noexcept
	{
		return { *this, wait_for_task(handle_of(other), false) };
	}
	awaiter await_transform(task &&other) noexcept
	{
		return { *this, wait_for_task(handle_of(other), true) };
	}
	template <typename T> named_value_awaiter<T> await_transform(task_of<T> &other) noexcept
	{
		return { *this, other };
	}
	template <typename T> part_value_awaiter<T> await_transform(task_of<T> &&other) noexcept
	{
		return { *this, std::move(other) };
	}
	awaiter await_transform(event<> &what) noexcept
	{
		return { *this, wait_for_event(access::core(what)) };
	}
	template <typename T> event_awaiter<T> await_transform(event<T> &what) noexcept
	{
		return { *this, what };
	}
	template <bool IsRace, typename... All> auto await_transform(group<IsRace, All...> &&what)
	{
		using gives = std::conditional_t<IsRace, std::size_t, void>;

		return group_awaiter<group<IsRace, All...>, gives>(*this, what);
	}

protected:
	promise_base() noexcept : task_waits(true)
	{
	}
	~promise_base() = default;

private:
	std::coroutine_handle<Promise> coroutine() noexcept
	{
		return std::coroutine_handle<Promise>::from_promise(static_cast<Promise &>(*this));
	}
	void resume() noexcept final
	{
		coroutine().resume();
	}
	void destroy() noexcept final
	{
		coroutine().destroy();
	}
};
} // namespace detail
} // namespace gamesched

#endif
#endif
