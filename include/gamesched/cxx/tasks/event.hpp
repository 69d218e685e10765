/* Something that tasks wait for.  See gamesched-event(3). */
#ifndef GAMESCHED_CXX_EVENT_HPP
#define GAMESCHED_CXX_EVENT_HPP

#include <gamesched/cxx/timers/any-task.hpp>
#include <type_traits>

namespace gamesched
{
template <typename T = void> class event
{
	struct no_value;

public:
	event() noexcept = default;
	event(event &&from) noexcept
	{
		waiters_.replace(from.waiters_);
	}
	event &operator=(event &&from) noexcept
	{
		if (this != &from) {
			/* It dies last, since its waiters' destructors may do anything. */
			event old(std::move(*this));

			waiters_.replace(from.waiters_);
		}
		return *this;
	}
	~event() // NOLINT(bugprone-exception-escape): this news throws nothing
	{
		while (!waiters_.alone())
			detail::any_task::tell(waiters_, detail::news::event_died);
	}

	/* The cast does what std::addressof() does, and saves including <memory>. */
	void fire(const std::conditional_t<std::is_void_v<T>, no_value, T> &value)
	{
		detail::any_task::tell(waiters_, detail::news::event_fired,
				       &reinterpret_cast<const char &>(value));
	}
	template <typename U = T, std::enable_if_t<std::is_void_v<U>, int> = 0> void fire()
	{
		detail::any_task::tell(waiters_, detail::news::event_fired);
	}

private:
	friend detail::access;

	detail::ring &core() noexcept
	{
		return waiters_;
	}

	detail::ring waiters_;
};
} // namespace gamesched

#endif
