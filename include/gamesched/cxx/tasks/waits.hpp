/* How a running task begins each kind of wait. */
#ifndef GAMESCHED_CXX_WAITS_HPP
#define GAMESCHED_CXX_WAITS_HPP

#include <gamesched/cxx/tasks/task-state.hpp>
#include <gamesched/cxx/timers/timeline.hpp>

namespace gamesched::detail
{
/* A wait cannot begin.  Returns false, as wait_for() then must. */
GAMESCHED_NOINLINE_ inline bool refuse(std::exception_ptr &failure, int code) noexcept
{
	return !attempt(failure, [code]() -> bool { raise("task", code); });
}

class task_waits : public task_state
{
public:
	// NOLINTBEGIN(clang-analyzer-core.*): it never sees a promise constructed

	/* Each wait_for returns false if the task is to go straight on. */
	bool wait_for(const time_wait &what) noexcept
	{
		if (what.amount == SCHED_BAD_TIME)
			return refuse(failure_, -EINVAL);
		if (doomed)
			return true;
		sched_queue *on = move_to(what, false);

		return began(on_beat_ ? sched_node_wait_from_(&node, on, beat_, what.amount)
				      : sched_node_after(&node, on, what.amount));
	}
	bool wait_for(const tick_wait &what) noexcept
	{
		if (what.amount < 0)
			return refuse(failure_, -EINVAL);
		if (doomed || !what.amount)
			return doomed;
		return began(sched_node_after_ticks(&node, move_to(what, true), what.amount));
	}
	template <typename Test> bool wait_for(test_wait<Test> &what) noexcept
	{
		context_ = &what.test;
		callback_ = [](void *test, const void *) {
			return static_cast<bool>((*static_cast<Test *>(test))());
		};
		if (doomed || use_callback(nullptr) || doomed)
			return doomed && !failure_;
		return polls_ = began(sched_node_poll_(&node, move_to(what, true)));
	}
	bool wait_for(ring &event_waiters, bool) noexcept
	{
		begin_links({ &own_link, 1 }, 1);
		link_to_event(own_link, event_waiters);
		return true;
	}
	template <typename T> bool wait_for(const handle_with<T> &other, bool as_part) noexcept
	{
		if (!other.live && other.lacks_value()) {
			doomed |= other.was_cut_short;
			return doomed || refuse(failure_, -EINVAL);
		}
		if (!other.live || (doomed && !as_part))
			return doomed;
		const bool linked = link_to_task(own_link, *other.live, as_part);

		begin_links({ &own_link, 1 }, linked);
		return linked || doomed || refuse(failure_, -EDEADLK);
	}
	/* The value that ends the wait that has just begun is to be copied into an optional. */
	template <typename Optional> void receive_in(Optional &slot) noexcept
	{
		context_ = &slot;
		callback_ = [](void *to, const void *value) {
			using type = typename Optional::value_type;

			static_cast<Optional *>(to)->emplace(*static_cast<const type *>(value));
			return true;
		};
	}

	/* A doomed task makes its links too, so that its new parts end before it. */
	void begin_links(std::span<wait_link> all, std::size_t ends_needed) noexcept
	{
		links_ = all;
		ends_needed_ = static_cast<unsigned>(ends_needed);
		callback_ = nullptr;
		for (wait_link &link : links_)
			link.waiter = this;
	}
	void link_to_event(wait_link &link, ring &waiters) noexcept
	{
		set_link(link, wait_link::to_event);
		link.join(waiters);
	}
	/* Fails if this task would wait for itself. */
	bool link_to_task(wait_link &link, task_state &other, bool as_part) noexcept
	{
		auto &target = static_cast<task_waits &>(other);
		auto lasts = [](const wait_link &each) {
			return each.kind == wait_link::to_part || !each.waiter->doomed;
		};

		if (target.is_at_or_above(*this, lasts))
			return false;
		as_part = as_part && !std::exchange(target.is_part_, true);
		set_link(link, as_part ? wait_link::to_part : wait_link::to_named, &target);
		if (as_part && own_roster() && !sched_node_owner(&target.node))
			target.set_owner(own_roster());
		return true;
	}
	/* Makes this, which has no coroutine and serves an argument, a part of the waiter. */
	void link(task_waits &waiter, wait_link &own, const auto &) noexcept
	{
		state_ = waiting;
		host_ = waiter.host_;
		node.name = waiter.node.name;
		take_beat(waiter);
		waiter.link_to_task(own, *this, true);
	}
	using task_state::settle;

	void suspend(state meanwhile) noexcept
	{
		state_ = meanwhile;
		if (GAMESCHED_UNLIKELY_(!had_turn_))
			end_first_run();
	}
	/* Raises, inside the coroutine, whatever went wrong with its wait. */
	void end_wait()
	{
		if (GAMESCHED_UNLIKELY_(failure_))
			std::rethrow_exception(std::exchange(failure_, nullptr));
	}
	// NOLINTEND(clang-analyzer-core.*)

protected:
	template <bool, typename> friend struct group_awaiter;

	~task_waits() = default;

	/*
	 * A task keeps the time of the one that starts it.  These two are out of line, since a
	 * compiler may keep the address of a thread's variable across a co_await.
	 */
	GAMESCHED_NOINLINE_ void begin_first_run() noexcept
	{
		caller_ = std::exchange(running_task, this);
		auto *starter = static_cast<task_waits *>(caller_);

		if (starter && starter->on_beat_ && !starter->is_paused())
			take_beat(*starter);
	}
	GAMESCHED_NOINLINE_ void end_first_run() noexcept
	{
		running_task = caller_;
		if (handle)
			hand_over(); /* this compiler has made the task already */
	}
	/* Destroys a task that its first run has finished or doomed. */
	void hand_over() noexcept
	{
		if (state_ == finished || doomed)
			drive_after_run(false);
	}

private:
	sched_queue *move_to(const wait &what, bool counts_ticks) noexcept
	{
		sched_queue *on = what.where.queue;

		counts_ticks_ = counts_ticks;
		if (GAMESCHED_UNLIKELY_(on != last.queue)) {
			last = what.where;
			on_beat_ = false;
		}
		return on;
	}
	/* The arguments were good, so -EINVAL means that the clock has died. */
	bool began(int code) noexcept
	{
		if (!GAMESCHED_UNLIKELY_(code))
			return true;
		doomed = code == -EINVAL;
		return doomed || refuse(failure_, code);
	}
};
} // namespace gamesched::detail

#endif
