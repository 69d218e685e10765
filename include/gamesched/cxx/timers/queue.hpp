/* A queue that stands alone.  See gamesched-queue(3). */
#ifndef GAMESCHED_CXX_QUEUE_HPP
#define GAMESCHED_CXX_QUEUE_HPP

#include <gamesched/cxx/timers/storage.hpp>
#include <gamesched/cxx/timers/timeline.hpp>

namespace gamesched
{
class queue : public queue_base
{
public:
	queue() : queue(flicks::zero())
	{
	}
	explicit queue(any_duration start)
	{
		if (start.c() == SCHED_BAD_TIME)
			detail::raise("queue", -EINVAL);
		core().reset(state_.get());
		sched_queue_init(c(), start.c());
		set_calendar(nullptr);
	}
	queue(queue &&from) noexcept : queue_base(from), state_(std::move(from.state_))
	{
		from.core().reset();
	}
	queue &operator=(queue &&from) noexcept
	{
		queue other(std::move(from)); /* it ends up with the old state, which dies last */

		state_.swap(other.state_);
		core() = std::exchange(other.core(), core());
		return *this;
	}
	~queue()
	{
		const detail::dying_waits ending(c());

		sched_queue_clear(c());
		core().expire();
	}

	result tick(any_duration time)
	{
		return { "queue::tick", state_.run(sched_dispatch_tick_, time.c()) };
	}

	result set_calendar(sched_calendar *calendar) noexcept
	{
		if (!calendar && state_.get())
			calendar = &state_.get()->own_calendar;
		return { "queue::set_calendar", sched_queue_set_calendar(c(), calendar) };
	}
	result set_budget(std::size_t runs) noexcept
	{
		return { "queue::set_budget", sched_queue_set_budget(c(), runs) };
	}
	result set_chain_limit(std::size_t runs) noexcept
	{
		return { "queue::set_chain_limit", sched_queue_set_chain_limit(c(), runs) };
	}
	result save(void *buf, std::size_t size) const noexcept
	{
		return { "queue::save", sched_queue_save(c(), buf, size) };
	}
	result load(const void *buf, std::size_t size) noexcept
	{
		return { "queue::load", sched_queue_load(c(), buf, size) };
	}

private:
	struct with_calendar : sched_queue {
		sched_calendar own_calendar;
	};

	detail::storage<with_calendar, sched_queue_recover> state_;
};
} // namespace gamesched

#endif
