/* Races and joins.  See gamesched-event(3). */
#ifndef GAMESCHED_CXX_RACE_HPP
#define GAMESCHED_CXX_RACE_HPP

#include <gamesched/cxx/tasks/event.hpp>
#include <gamesched/cxx/tasks/waits.hpp>
#include <tuple>

namespace gamesched
{
namespace detail
{
template <typename T, typename Base>
concept derives_from = std::is_base_of_v<Base, std::decay_t<T>>;

template <typename Argument> constexpr bool is_part = !std::is_reference_v<Argument>;

/* The arguments of a race or a join: temporaries are moved in, and the rest are references. */
template <bool IsRace, typename... Arguments> struct [[nodiscard]] group {
	static_assert(sizeof...(Arguments) >= 1 && sizeof...(Arguments) <= UINT8_MAX,
		      "when_any() and when_all() take from 1 to 255 arguments");
	using indices = std::index_sequence_for<Arguments...>;

	explicit group(Arguments &&...all) : arguments(std::forward<Arguments>(all)...)
	{
	}

	std::tuple<Arguments...> arguments;
};

/*
 * A branch serves one argument.  link() resumes and ends nothing, so all the links are there
 * before any start(), which may find its argument over and so decide the wait.
 */
template <typename Argument, typename Plain = std::decay_t<Argument>> struct branch {
	static_assert(!sizeof(Plain *), "when_any() and when_all() take tasks, events and waits");
};

template <typename Argument, typename T> struct branch<Argument, event<T>> {
	static_assert(std::is_same_v<Argument, event<T> &>,
		      "an event that is temporary or const cannot be awaited");

	void link(task_waits &waiter, wait_link &own, event<T> &what) noexcept
	{
		waiter.link_to_event(own, access::core(what));
	}
	void start(event<T> &, driver &) noexcept
	{
	}
};

template <typename Argument, derives_from<task_handle> Task> struct branch<Argument, Task> {
	void link(task_waits &waiter, wait_link &own, Task &what) noexcept
	{
		const auto &handle = access::core(what);

		if (handle.was_cut_short)
			ended.how = outcome::cancelled;
		else if (!handle.live && handle.lacks_value())
			refuse(ended.failure, -EINVAL);
		else if (handle.live && !waiter.link_to_task(own, *handle.live, is_part<Argument>))
			refuse(ended.failure, -EDEADLK);
		unused = own.kind == wait_link::closed ? &own : nullptr;
	}
	void start(Task &, driver &by) noexcept
	{
		if (unused)
			static_cast<task_waits *>(unused->waiter)->settle(*unused, ended, by);
	}

	wait_link *unused = nullptr; /* since the task is over, or cannot be awaited */
	outcome ended;
};

template <typename Argument, derives_from<wait> Wait>
struct branch<Argument, Wait> final : task_waits {
	void start(Argument &what, driver &by) noexcept
	{
		if (doomed)
			return;
		run([&] { state_ = wait_for(what) ? sleeping : finished; });
		after_run(by);
	}
};

/* The links and branches of a group, for as long as it is awaited. */
template <typename Group, typename Indices = typename Group::indices> struct group_wait;

template <bool IsRace, typename... All, std::size_t... N>
struct group_wait<group<IsRace, All...>, std::index_sequence<N...>> {
	void link_all(task_waits &waiter, std::tuple<All...> &arguments) noexcept
	{
		waiter.begin_links(links, IsRace ? 1 : sizeof...(All));
		(std::get<N>(branches).link(waiter, links[N], std::get<N>(arguments)), ...);
	}
	void start_all(std::tuple<All...> &arguments, driver &by) noexcept
	{
		((std::get<N>(branches).start(std::get<N>(arguments), by), by.run()), ...);
	}

	wait_link links[sizeof...(All)];
	std::tuple<branch<All>...> branches;
};

template <typename Argument, bool IsRace, typename... Inner>
struct branch<Argument, group<IsRace, Inner...>> final : task_waits {
	void link(task_waits &waiter, wait_link &own, group<IsRace, Inner...> &what) noexcept
	{
		task_waits::link(waiter, own, what);
		inner.link_all(*this, what.arguments);
	}
	void start(group<IsRace, Inner...> &what, driver &by) noexcept
	{
		inner.start_all(what.arguments, by);
	}

	group_wait<group<IsRace, Inner...>> inner;
};

template <typename Range> struct task_range {
	Range tasks;
};

/*
 * when_done().  A task is mostly cancelled by a container that is erasing it, which is no moment
 * to resume the waiter.  So the branch keeps its node pending, and such an end only wakes that.
 */
template <typename Argument, typename Range>
struct branch<Argument, task_range<Range>> final : task_waits {
	void link(task_waits &waiter, wait_link &own, task_range<Range> &what) noexcept
	{
		task_waits::link(waiter, own, what);
		attempt(failure_, [&] {
			std::vector<task_state *> live;

			for (const auto &each : what.tasks)
				if (!each.done())
					live.push_back(access::core(each).live);
			all_links = std::vector<wait_link>(live.size());
			begin_links(all_links, live.size());
			for (std::size_t i = 0; i < live.size(); i++)
				if (!link_to_task(all_links[i], *live[i], false))
					raise("when_done", -EDEADLK);
			return true;
		});
	}
	void start(task_range<Range> &, driver &by) noexcept
	{
		if (doomed || state_ != waiting)
			return;
		if (ends_needed_ && !failure_) {
			if (arm_on_root(last_queue(), SCHED_NEVER))
				arm_on_root(sched_node_queue(wait_node()), SCHED_NEVER);
			return;
		}
		for (wait_link &each : all_links)
			set_link(each, wait_link::closed);
		state_ = finished;
		after_run(by);
	}
	bool settle(wait_link &ended, const outcome &what, driver &by) noexcept override
	{
		if (what.how != outcome::cancelled)
			task_state::settle(ended, { what.how, nullptr, what.task }, by);
		else if (ends_needed_ == 1 && !doomed &&
			 (sched_node_wake(&node) > 0 || !arm_on_root(what.task->last_queue(), 0)))
			state_ = sleeping;
		else
			task_state::settle(ended, { outcome::from_event }, by);
		return false;
	}

	std::vector<wait_link> all_links;
};
} // namespace detail

template <typename... Arguments> auto when_any(Arguments &&...all)
{
	return detail::group<true, Arguments...>(std::forward<Arguments>(all)...);
}

template <typename... Arguments> auto when_all(Arguments &&...all)
{
	return detail::group<false, Arguments...>(std::forward<Arguments>(all)...);
}

template <typename Range> auto when_done(Range &&tasks)
{
	return when_all(detail::task_range<Range>{ std::forward<Range>(tasks) });
}
} // namespace gamesched

#endif
