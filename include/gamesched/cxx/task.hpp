/* A coroutine that waits on clocks.  See gamesched-task(3). */
#ifndef GAMESCHED_CXX_TASK_HPP
#define GAMESCHED_CXX_TASK_HPP

#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)

#include <coroutine>
#include <gamesched/cxx/memory.hpp>
#include <gamesched/cxx/strand.hpp>

namespace gamesched
{
class [[nodiscard]] task
{
public:
	class promise_type;

	task() noexcept = default;
	task(task &&from) noexcept
	{
		take(from);
	}
	task &operator=(task &&from) noexcept
	{
		if (this != &from) {
			/* It dies last, since its destructors may do anything. */
			task old(std::move(*this));

			take(from);
		}
		return *this;
	}
	~task()
	{
		cancel();
	}

	bool done() const
	{
		detail::strand::rethrow(handle_.failure);
		return !handle_.live || handle_.live->done();
	}
	void cancel() noexcept
	{
		if (detail::strand *live = release())
			live->end();
	}
	void set_owner(owner &to)
	{
		detail::strand::rethrow(handle_.failure);
		if (handle_.live)
			handle_.live->set_owner(&detail::access::core(to));
	}
	void set_owner(std::nullptr_t) noexcept
	{
		if (handle_.live)
			handle_.live->set_owner(nullptr);
	}
	/* Leaves it to run until it returns, or the owner is cancelled. */
	void detach(owner &to)
	{
		set_owner(to);
		release();
	}
	sched_node *c() const noexcept
	{
		return handle_.live ? handle_.live->wait_node() : nullptr;
	}

private:
	explicit task(detail::strand *live) noexcept
	{
		hold(live);
	}

	void hold(detail::strand *live) noexcept
	{
		handle_.live = live;
		if (live)
			live->handle = &handle_;
	}
	detail::strand *release() noexcept
	{
		if (handle_.live)
			handle_.live->handle = nullptr;
		return std::exchange(handle_.live, nullptr);
	}
	void take(task &from) noexcept
	{
		handle_.failure = std::exchange(from.handle_.failure, nullptr);
		hold(from.release());
	}

	mutable detail::strand_handle handle_;
};

class task::promise_type : private detail::strand
{
	using coroutine = std::coroutine_handle<promise_type>;

	/* The wait has begun by the time that this exists. */
	class awaiter
	{
	public:
		awaiter(strand &of, bool waits) noexcept : strand_(of), waits_(waits)
		{
		}

		bool await_ready() const noexcept
		{
			return !waits_;
		}
		void await_suspend(std::coroutine_handle<>) const noexcept
		{
			strand_.suspend();
		}
		void await_resume() const
		{
			strand_.check();
		}

	private:
		strand &strand_;
		bool waits_;
	};

public:
	promise_type() noexcept
	    : strand([](void *frame) { coroutine::from_address(frame).resume(); },
		     [](void *frame) { coroutine::from_address(frame).destroy(); })
	{
	}

	/* Unless this is inlined, GCC takes a template for a mismatch with operator delete. */
	template <typename... Parameters>
#ifdef SCHED_GNU_
	__attribute__((always_inline))
#endif
	static void *
	operator new(std::size_t size, Parameters &...parameters)
	{
		task_memory *memory = nullptr;

		((memory = memory ? memory : detail::as_memory(parameters)), ...);
		return detail::new_frame(size, memory);
	}
	static void operator delete(void *frame, std::size_t size) noexcept
	{
		detail::delete_frame(frame, size);
	}

	task get_return_object() noexcept
	{
		frame_ = coroutine::from_promise(*this).address();
		return task(this);
	}
	std::suspend_never initial_suspend() const noexcept
	{
		return {};
	}
	std::suspend_never final_suspend() noexcept
	{
		finish();
		return {};
	}
	void return_void() const noexcept
	{
	}
	void unhandled_exception() noexcept
	{
		fail();
	}

	awaiter await_transform(const detail::time_wait &what) noexcept
	{
		return { *this, wait_for_time(what) };
	}
	awaiter await_transform(const detail::tick_wait &what)
	{
		return { *this, wait_for_ticks(what) };
	}
	template <typename Test> awaiter await_transform(detail::test_wait<Test> &what)
	{
		auto ask = [](void *test) {
			return static_cast<bool>((*static_cast<Test *>(test))());
		};

		return { *this, wait_for_ticks(what, ask, &what.test) };
	}
	/* A temporary lasts until the co_await is over. */
	template <typename Test> awaiter await_transform(detail::test_wait<Test> &&what)
	{
		return await_transform(what);
	}
	awaiter await_transform(task &other) noexcept
	{
		return { *this, wait_for_task(other.handle_, false) };
	}
	awaiter await_transform(task &&other) noexcept
	{
		return { *this, wait_for_task(other.handle_, true) };
	}
};
} // namespace gamesched

#endif
#endif
