/* How a running task begins each kind of wait. */
#ifndef GAMESCHED_CXX_WAITS_HPP
#define GAMESCHED_CXX_WAITS_HPP

#include <gamesched/cxx/tasks/task-state.hpp>
#include <gamesched/cxx/timers/timeline.hpp>

namespace gamesched::detail
{
class task_waits : public task_state
{
public:
	// NOLINTBEGIN(clang-analyzer-core.uninitialized.*): it never sees a promise constructed

	/* Each wait_for returns false if the task is to go straight on. */
	bool wait_for(const time_wait &what) noexcept
	{
		if (what.amount == SCHED_BAD_TIME)
			return refuse(-EINVAL);
		if (doomed)
			return true;
		counts_ticks_ = false;
		if (on_beat_ && what.where.queue == last.queue)
			return began(arm_from(last, beat_, what.amount));
		return began(arm(what.where, [&](sched_node *own, sched_queue *on) {
			return sched_node_after(own, on, what.amount);
		}));
	}
	bool wait_for(const tick_wait &what) noexcept
	{
		if (what.amount < 0)
			return refuse(-EINVAL);
		return doomed || (what.amount && count_ticks(what));
	}
	// NOLINTNEXTLINE(bugprone-exception-escape): attempt() catches what the test throws
	template <typename Test> bool wait_for(test_wait<Test> &what) noexcept
	{
		auto ask = [](void *test, const void *) {
			return static_cast<bool>((*static_cast<Test *>(test))());
		};

		if (doomed || attempt([&] { return ask(&what.test, nullptr); }) || doomed)
			return doomed && !failure_;
		callback_ = { ask, &what.test };
		polls_ = true;
		return count_ticks(what);
	}
	bool wait_for_event(ring &waiters) noexcept
	{
		begin_links(&own_link_, 1, 1);
		link_to_event(own_link_, waiters);
		return true;
	}
	bool wait_for_task(task_handle &other, bool as_part) noexcept
	{
		failure_ = std::exchange(other.failure, nullptr);
		if (!other.live() || (doomed && !as_part))
			return doomed;
		begin_links(&own_link_, 1, 1);
		if (int code = link_to_task(own_link_, *other.live(), as_part))
			return doomed || refuse(code);
		return true;
	}
	/* The same for a task that has given no value yet. */
	bool wait_for_value(task_handle &other, bool as_part) noexcept
	{
		if (other.live() || other.failure)
			return wait_for_task(other, as_part);
		doomed = doomed || other.was_cut_short();
		return doomed || refuse(-EINVAL);
	}
	/* The value that ends the wait is to be copied into an optional. */
	template <typename Optional> void receive_in(Optional &slot) noexcept
	{
		using type = typename Optional::value_type;
		auto copy = [](void *to, const void *value) {
			static_cast<Optional *>(to)->emplace(*static_cast<const type *>(value));
			return true;
		};

		callback_ = { copy, &slot };
	}

	/*
	 * A race or a join calls this, makes each link, and then starts each.  A doomed task makes
	 * its links too, so that its new parts end before it.
	 */
	void begin_links(wait_link *all, std::uint8_t count, std::uint8_t ends_needed) noexcept
	{
		links_ = all;
		link_count_ = count;
		ends_needed_ = ends_needed;
		for (wait_link &link : links())
			link.waiter = this;
	}
	static void link_to_event(wait_link &link, ring &waiters) noexcept
	{
		link.kind = wait_link::to_event;
		link.join(waiters);
	}
	int link_to_task(wait_link &link, task_state &other, bool as_part) noexcept
	{
		auto &target = static_cast<task_waits &>(other);
		auto lasts = [](const wait_link &each) {
			return parts_only(each) || !waits_of(*each.waiter).doomed;
		};

		if (is_below(target, lasts))
			return -EDEADLK;
		as_part = as_part && !std::exchange(target.is_part_, true);
		link.kind = as_part ? wait_link::to_part : wait_link::to_named;
		link.target = &target;
		link.join(target.waiters_);
		if (as_part)
			adopt(target);
		return 0;
	}
	/* Ends the links in a list, whose target was over before the wait began. */
	static void end_links(ring &list, outcome &what, driver &by) noexcept
	{
		ring closing;

		if (!announce(list, closing, what, by) && what.failure)
			defer(what.failure);
		close(closing, by);
	}
	bool is_doomed() const noexcept
	{
		return doomed;
	}
	bool must_wait() const noexcept
	{
		return doomed || ends_needed_ || has_parts();
	}

	/* Out of line, since it may destroy the frame in which a compiler would put its locals. */
	GAMESCHED_NOINLINE_ void suspend() noexcept
	{
		state_ = waiting;
		on_beat_ = false;
		if (doomed && !had_turn_) /* no driver is there to do it */
			end();
	}
	/* Raises, inside the coroutine, whatever went wrong with its wait.  Gives a race's winner.
	 */
	std::size_t end_wait()
	{
		links_ = &own_link_;
		link_count_ = 1;
		ends_needed_ = 0;
		callback_ = {};
		polls_ = false;
		if (refusal_)
			raise("task", std::exchange(refusal_, 0));
		rethrow(failure_);
		return winner_;
	}
	// NOLINTEND(clang-analyzer-core.uninitialized.*)

protected:
	explicit task_waits(bool has_frame) noexcept : task_state(has_frame)
	{
	}
	~task_waits() = default;

private:
	bool refuse(int code) noexcept
	{
		refusal_ = code;
		return false;
	}
	/* The arguments were good, so -EINVAL means that the clock has gone: it waits for ever. */
	bool began(int code) noexcept
	{
		return !code || code == -EINVAL || refuse(code);
	}
	bool count_ticks(const wait &what) noexcept
	{
		int code = arm(what.where, [&](sched_node *own, sched_queue *on) {
			return polls_ ? sched_node_poll_(own, on)
				      : sched_node_after_ticks(own, on, what.amount);
		});

		counts_ticks_ = true;
		return began(code);
	}

	void adopt(task_waits &part) noexcept
	{
		auto is_new = [](const wait_link &link) {
			return parts_only(link) && !waits_of(*link.target).had_turn_;
		};

		if (own_roster() && !sched_node_owner(&part.node))
			part.set_owner(own_roster());
		if (!part.has_frame_) {
			part.node.name = node.name;
			part.last = last;
			part.beat_ = beat_;
			part.on_beat_ = on_beat_;
		} else if (on_beat_ && !part.had_turn_) {
			part.find(is_new, [this](graph_node &each) {
				return put_on_beat(waits_of(each)), false;
			});
		}
	}
	/* A part began its first wait before it knew of us, so it counted from now. */
	void put_on_beat(task_waits &part) noexcept
	{
		if (part.counts_ticks_ || part.last.queue != last.queue ||
		    !sched_node_pending(&part.node))
			return;
		sched_time length = sched_node_duration(&part.node);
		sched_time due_at = sched_node_end(&part.node);

		if (due_at != SCHED_NEVER && due_at - length > beat_)
			part.arm_from(last, beat_, length);
	}
	static task_waits &waits_of(graph_node &node) noexcept
	{
		return static_cast<task_waits &>(of(node));
	}
};
} // namespace gamesched::detail

#endif
