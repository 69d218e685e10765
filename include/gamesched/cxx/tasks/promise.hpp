/* What the compiler calls inside a task's coroutine. */
#ifndef GAMESCHED_CXX_PROMISE_HPP
#define GAMESCHED_CXX_PROMISE_HPP

#include <concepts>
#include <gamesched/cxx/tasks/race.hpp>

namespace gamesched
{
class task;
template <typename T> class task_of;

namespace detail
{
template <typename T, typename... Types>
concept one_of = (std::is_same_v<T, Types> || ...);

/* The wait has begun by the time that this exists. */
template <task_state::state Meanwhile = task_state::waiting> struct awaiter {
	bool await_ready() const noexcept
	{
		return !waits;
	}
	void await_suspend(std::coroutine_handle<>) const noexcept
	{
		waiter.suspend(Meanwhile);
	}
	void await_resume() const noexcept(Meanwhile == task_state::finished)
	{
		waiter.end_wait();
	}

	task_waits &waiter;
	bool waits;
};

/* The others are pointed at during the wait, so they begin it once they are in their place. */
template <typename T, typename Source> struct value_awaiter : awaiter<> {
	static_assert(alignof(T) <= frame_alignment, "a task's frame is aligned to only 64 bytes");
	static_assert(is_part<Source> || std::is_copy_constructible_v<T>,
		      "a named task gives a copy of its value: await std::move(task)");

	value_awaiter(task_waits &of, Source &&from) noexcept
	    : awaiter{ of, true }, source(std::forward<Source>(from))
	{
	}

	bool await_ready()
	{
		auto &core = access::core(source);

		waits = waiter.wait_for(core, is_part<Source>);
		if constexpr (!is_part<Source>) {
			if constexpr (std::is_same_v<Source, task_of<T> &>)
				if (core.value)
					copy.emplace(*core.value);
			waiter.receive_in(copy);
		}
		return !waits;
	}
	T await_resume()
	{
		waiter.end_wait();
		if constexpr (is_part<Source>)
			return std::move(*access::core(source).value);
		else
			return std::move(*copy);
	}

	Source source;
	std::optional<std::conditional_t<is_part<Source>, no_value, T>> copy;
};

template <bool IsRace, typename Group> struct group_awaiter : awaiter<> {
	group_awaiter(task_waits &of, Group &from) noexcept : awaiter{ of, true }, source(from)
	{
	}

	/* Out of line, or a compiler would find room in the frame for the driver. */
	GAMESCHED_NOINLINE_ bool await_ready() noexcept
	{
		driver own;

		branches.link_all(waiter, source.arguments);
		if (!waiter.doomed)
			branches.start_all(source.arguments, own);
		return !waiter.doomed && !waiter.ends_needed_ && !waiter.blocking_links_;
	}
	auto await_resume()
	{
		waiter.links_ = { &waiter.own_link, 1 };
		waiter.end_wait();
		return static_cast<std::conditional_t<IsRace, std::size_t, void>>(waiter.winner_);
	}

	Group &source;
	group_wait<Group> branches;
};

/* All of a promise but how it returns. */
template <typename Task> class promise : public task_frame, protected task_waits
{
	/*
	 * The compiler turns this into the task after the first run, which is the moment to end
	 * one that is over.  Clang 15, 16 and GCC 15.1 do so before it, and so set `handle'.
	 */
	struct new_task {
		GAMESCHED_NOINLINE_ operator Task() const
		{
			std::exception_ptr failure;
			Task object;

			if (of->state_ == finished) /* or else it is for a wait to throw */
				failure = std::exchange(of->failure_, nullptr);
			of->handle = &access::core(object);
			of->handle->live = of;
			of->hand_over();
			if (failure)
				std::rethrow_exception(failure);
			return object;
		}

		promise *of;
	};

public:
	new_task get_return_object() noexcept
	{
		using whole = typename Task::promise_type;
		auto &self = static_cast<whole &>(*this);

		frame_ = with_bounds(std::coroutine_handle<whole>::from_promise(self));
		return { this };
	}
	std::suspend_never initial_suspend(const char *function = __builtin_FUNCTION()) noexcept
	{
		node.name = function;
		begin_first_run();
		return {};
	}
	awaiter<finished> final_suspend() noexcept
	{
		return { *this, true };
	}
	/* If this throws in a first run, the frame is freed.  Not by a new GCC: see new_task. */
	void unhandled_exception()
	{
		failure_ = std::current_exception();
		if (had_turn_ || (gcc_version >= 1403 && !handle))
			return;
		leave_handle();
		end_first_run();
		std::rethrow_exception(failure_);
	}

	/* A temporary lasts until the co_await is over. */
	template <derives_from<wait> Wait> awaiter<sleeping> await_transform(Wait &&what) noexcept
	{
		return { *this, wait_for(what) };
	}
	template <typename... Unit>
	void await_transform(std::chrono::duration<Unit...>) = delete; /* write clock.wait(1s) */
	template <one_of<task, task &, event<> &> Other>
	awaiter<> await_transform(Other &&other) noexcept
	{
		return { *this, wait_for(access::core(other), is_part<Other>) };
	}
	template <typename U> auto await_transform(task_of<U> &other) noexcept
	{
		return value_awaiter<U, task_of<U> &>(*this, other);
	}
	template <typename U> auto await_transform(task_of<U> &&other) noexcept
	{
		return value_awaiter<U, task_of<U>>(*this, std::move(other));
	}
	template <std::destructible U> auto await_transform(event<U> &what) noexcept
	{
		return value_awaiter<U, event<U> &>(*this, what);
	}
	template <bool IsRace, typename... All> auto await_transform(group<IsRace, All...> &&what)
	{
		return group_awaiter<IsRace, group<IsRace, All...>>(*this, what);
	}
};
} // namespace detail
} // namespace gamesched

#endif
