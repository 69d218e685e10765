/* Something that tasks wait for.  See gamesched-event(3). */
#ifndef GAMESCHED_CXX_EVENT_HPP
#define GAMESCHED_CXX_EVENT_HPP

#include <gamesched/cxx/tasks/task-state.hpp>
#include <memory>

namespace gamesched
{
namespace detail
{
class event_base
{
protected:
	event_base() noexcept = default;
	event_base(event_base &&from) noexcept
	{
		waiters_.replace(from.waiters_);
	}
	event_base &operator=(event_base &&from) noexcept
	{
		if (this != &from) {
			/* It dies last, since its waiters' destructors may do anything. */
			event_base old(std::move(*this));

			waiters_.replace(from.waiters_);
		}
		return *this;
	}
	~event_base()
	{
		while (!waiters_.alone()) {
			driver own;

			task_state::tell_all(waiters_, { outcome::cancelled }, own);
			own.run();
		}
	}

	/* A waiter may move or destroy *this. */
	void fire_with(const void *value)
	{
		driver own;

		task_state::tell_all(waiters_, { outcome::from_event, value }, own);
		own.run_and_throw();
	}

private:
	friend access;

	ring &core() noexcept
	{
		return waiters_;
	}

	ring waiters_;
};
} // namespace detail

template <typename T = void> class event : public detail::event_base
{
public:
	event() noexcept : event_base()
	{
	}
	void fire(const T &value)
	{
		fire_with(std::addressof(value));
	}
};

template <> class event<void> : public detail::event_base
{
public:
	event() noexcept : event_base()
	{
	}
	void fire()
	{
		fire_with(nullptr);
	}
};
} // namespace gamesched

#endif
