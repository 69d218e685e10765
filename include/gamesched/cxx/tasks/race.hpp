/* Races and joins.  See gamesched-event(3). */
#ifndef GAMESCHED_CXX_RACE_HPP
#define GAMESCHED_CXX_RACE_HPP

#include <gamesched/cxx/tasks/event.hpp>
#include <gamesched/cxx/tasks/waits.hpp>
#include <tuple>

namespace gamesched
{
class task;
template <typename T> class task_of;

namespace detail
{
/* The arguments of a race or a join: temporaries are moved in, and the rest are references. */
template <bool IsRace, typename... Arguments> struct [[nodiscard]] group {
	static_assert(sizeof...(Arguments) >= 1 && sizeof...(Arguments) <= UINT8_MAX,
		      "when_any() and when_all() take from 1 to 255 arguments");

	explicit group(Arguments &&...all) : arguments(std::forward<Arguments>(all)...)
	{
	}

	std::tuple<Arguments...> arguments;
};

/*
 * A branch serves one argument.  link() runs none of the user's code, so all the links are there
 * before any start(), which may find its argument over and so decide the wait.
 */
template <typename Argument, typename Plain = std::decay_t<Argument>, typename = void>
struct branch {
	static_assert(!sizeof(Plain *), "when_any() and when_all() take tasks, events and waits");
};

template <typename Argument, typename T> struct branch<Argument, event<T>> {
	static_assert(std::is_same_v<Argument, event<T> &>,
		      "an event that is temporary or const cannot be awaited");

	void link(task_waits &waiter, wait_link &own, event_base &what) noexcept
	{
		waiter.link_to_event(own, access::core(what));
	}
	void start(event_base &, driver &) noexcept
	{
	}
};

template <typename Argument, typename Task>
struct branch<Argument, Task, std::enable_if_t<std::is_base_of_v<task_handle, Task>>> {
	void link(task_waits &waiter, wait_link &own, Task &what) noexcept
	{
		task_handle &handle = access::core(what);

		ended.failure = std::exchange(handle.failure, nullptr);
		if (handle.live())
			ended.refusal = waiter.link_to_task(own, *handle.live(),
							    !std::is_reference_v<Argument>);
		else if (handle.was_cut_short() && !ended.failure)
			ended.how = outcome::cancelled;
		else if (!ended.failure && lacks_value(what))
			ended.refusal = -EINVAL;
		if (own.kind == wait_link::closed)
			waiter.link_to_event(own, over);
	}
	void start(Task &, driver &by) noexcept
	{
		task_waits::end_links(over, ended, by);
	}

	static bool lacks_value(const task &) noexcept
	{
		return false;
	}
	template <typename T> static bool lacks_value(task_of<T> &what) noexcept
	{
		return !what.value_;
	}

	ring over; /* holds the link, if there is no task to hold it */
	outcome ended;
};

/* A task that makes one wait and returns, and so needs no coroutine. */
class frameless_task : public task_waits
{
protected:
	frameless_task() noexcept : task_waits(false)
	{
		state_ = waiting;
	}
	~frameless_task() = default;

private:
	void resume() noexcept final
	{
		state_ = finished;
	}
	void destroy() noexcept final
	{
	}
};

template <typename Argument, typename Wait>
struct branch<Argument, Wait, std::enable_if_t<std::is_base_of_v<wait, Wait>>> final
    : frameless_task {
	void link(task_waits &waiter, wait_link &own, const Wait &) noexcept
	{
		waiter.link_to_task(own, *this, true);
	}
	void start(Argument &what, driver &by) noexcept
	{
		if (doomed)
			return;
		run(by, [&] {
			if (wait_for(what))
				on_beat_ = false;
			else
				state_ = finished;
		});
	}
};

/* The links and branches of a group, for as long as it is awaited. */
template <typename Group> class group_wait;

template <bool IsRace, typename... Arguments> class group_wait<group<IsRace, Arguments...>>
{
	using group_type = group<IsRace, Arguments...>;
	using indices = std::index_sequence_for<Arguments...>;
	static constexpr std::uint8_t count = sizeof...(Arguments);

public:
	void link_all(task_waits &waiter, group_type &what) noexcept
	{
		waiter.begin_links(links_, count, IsRace ? 1 : count);
		link_each(waiter, what, indices());
	}
	void start_all(group_type &what, driver &by) noexcept
	{
		start_each(what, by, indices());
	}

private:
	template <std::size_t... Index>
	void link_each(task_waits &waiter, group_type &what, std::index_sequence<Index...>) noexcept
	{
		(std::get<Index>(branches_).link(waiter, links_[Index],
						 std::get<Index>(what.arguments)),
		 ...);
	}
	template <std::size_t... Index>
	void start_each(group_type &what, driver &by, std::index_sequence<Index...>) noexcept
	{
		((std::get<Index>(branches_).start(std::get<Index>(what.arguments), by), by.run()),
		 ...);
	}

	wait_link links_[count];
	std::tuple<branch<Arguments>...> branches_;
};

template <typename Argument, bool IsRace, typename... Inner>
struct branch<Argument, group<IsRace, Inner...>> final : frameless_task {
	void link(task_waits &waiter, wait_link &own, group<IsRace, Inner...> &what) noexcept
	{
		waiter.link_to_task(own, *this, true);
		inner.link_all(*this, what);
	}
	void start(group<IsRace, Inner...> &what, driver &by) noexcept
	{
		inner.start_all(what, by);
	}

	group_wait<group<IsRace, Inner...>> inner;
};
} // namespace detail

template <typename... Arguments> detail::group<true, Arguments...> when_any(Arguments &&...all)
{
	return detail::group<true, Arguments...>(std::forward<Arguments>(all)...);
}

template <typename... Arguments> detail::group<false, Arguments...> when_all(Arguments &&...all)
{
	return detail::group<false, Arguments...>(std::forward<Arguments>(all)...);
}
} // namespace gamesched

#endif
