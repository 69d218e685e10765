/* Where a timer or a task waits.  See gamesched-queue(3). */
#ifndef GAMESCHED_CXX_TIMELINE_HPP
#define GAMESCHED_CXX_TIMELINE_HPP

#include <cstddef>
#include <gamesched/cxx/base/result.hpp>
#include <gamesched/cxx/base/ring.hpp>
#include <gamesched/cxx/base/time.hpp>
#include <gamesched/cxx/timers/any-task.hpp>
#include <type_traits>
#include <utility>

namespace gamesched
{
namespace detail
{
/* What a task can co_await.  They only describe a wait, so C++17 can declare them too. */
struct wait {
	wait(const tracker &on, sched_time length) noexcept : where(on), amount(length)
	{
	}

	tracker where;
	sched_time amount;
};

struct [[nodiscard]] time_wait : wait {
	using wait::wait;
};

struct [[nodiscard]] tick_wait : wait {
	using wait::wait;
};

template <typename Test> struct [[nodiscard]] test_wait : wait {
	template <typename From>
	test_wait(const tracker &on, From &&condition)
	    : wait(on, 1), test(std::forward<From>(condition))
	{
	}

	Test test;
};
} // namespace detail

/* The base of every clock and queue, and of references to them.  A clock is its Update queue. */
class timeline
{
public:
	explicit operator bool() const noexcept
	{
		return c_queue();
	}
	sched_queue *c_queue() const noexcept
	{
		return where_.queue;
	}

	flicks now() const noexcept
	{
		return flicks(*this ? sched_queue_now(c_queue()) : 0);
	}

	detail::time_wait wait(any_duration delay) const noexcept
	{
		return { where_, delay.c() };
	}
	detail::tick_wait ticks(std::int64_t count) const noexcept
	{
		return { where_, count };
	}
	detail::tick_wait next_tick() const noexcept
	{
		return ticks(1);
	}
	template <typename Test> detail::test_wait<std::decay_t<Test>> until(Test &&test) const
	{
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
		static_assert(std::is_trivially_destructible_v<Test>,
			      "this GCC destroys twice what a lambda captures inside a co_await: "
			      "capture by reference, or put the lambda in a variable first");
#endif
		return { where_, std::forward<Test>(test) };
	}

protected:
	explicit timeline(sched_queue *to = nullptr) noexcept : where_(to)
	{
	}
	timeline(const timeline &) noexcept = default;
	timeline &operator=(const timeline &) noexcept = default;
	~timeline() = default;

	detail::tracker &core() const noexcept
	{
		return where_;
	}

private:
	friend detail::access;

	mutable detail::tracker where_;
};

/* What a queue and a reference to one can both do. */
class queue_base : public timeline
{
public:
	sched_queue *c() const noexcept
	{
		return c_queue();
	}

	std::size_t count() const noexcept
	{
		return sched_queue_count(c());
	}
	flicks next() const noexcept
	{
		return *this ? flicks(sched_queue_next(c())) : never;
	}
	std::size_t clear() const noexcept
	{
		const detail::dying_waits ending(c());

		return sched_queue_clear(c());
	}
	result stop() const noexcept
	{
		return { "queue::stop", sched_queue_stop(c()) };
	}

protected:
	using timeline::timeline;
	queue_base() noexcept = default;
	explicit queue_base(const timeline &to) noexcept : timeline(to)
	{
	}
	queue_base(const queue_base &) noexcept = default;
	queue_base &operator=(const queue_base &) noexcept = default;
	~queue_base() = default;
};

/* Follows a queue when it moves, and is empty once it has died.  A C queue is only pointed at. */
class queue_ref : public queue_base
{
public:
	queue_ref() noexcept = default;
	queue_ref(const timeline &to) noexcept : queue_base(to)
	{
	}
	explicit queue_ref(sched_queue *to) noexcept : queue_base(to)
	{
	}
};
} // namespace gamesched

#endif
