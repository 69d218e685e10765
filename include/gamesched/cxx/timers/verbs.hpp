/* What every timer can do, whatever it calls.  See gamesched-timer(3). */
#ifndef GAMESCHED_CXX_VERBS_HPP
#define GAMESCHED_CXX_VERBS_HPP

#include <gamesched/cxx/timers/clock.hpp>
#include <gamesched/cxx/timers/owner.hpp>

namespace gamesched
{
class timer_base : protected detail::hook
{
public:
	sched_node *c() noexcept
	{
		return &node;
	}
	const sched_node *c() const noexcept
	{
		return &node;
	}

	result after(const timeline &where, any_duration delay) noexcept
	{
		return { "timer::after", arm_on(where, sched_node_after, delay.c()) };
	}
	result at(const timeline &where, any_duration time) noexcept
	{
		return { "timer::at", arm_on(where, sched_node_at, time.c()) };
	}
	result after_if_earlier(const timeline &where, any_duration delay) noexcept
	{
		return { "timer::after_if_earlier",
			 arm_on(where, sched_node_after_if_earlier, delay.c()) };
	}
	result after_if_later(const timeline &where, any_duration delay) noexcept
	{
		return { "timer::after_if_later",
			 arm_on(where, sched_node_after_if_later, delay.c()) };
	}
	result then(any_duration delay) noexcept
	{
		return { "timer::then", hook::then(delay.c()) };
	}
	result every(const timeline &where, any_duration interval) noexcept
	{
		return every(where, interval, interval);
	}
	result every(const timeline &where, any_duration first, any_duration interval) noexcept
	{
		return { "timer::every", arm_on(where, sched_node_every, first.c(), interval.c()) };
	}
	result every_n(const timeline &where, any_duration interval, std::int64_t runs) noexcept
	{
		return every_n(where, interval, interval, runs);
	}
	result every_n(const timeline &where, any_duration first, any_duration interval,
		       std::int64_t runs) noexcept
	{
		if (!fits(runs))
			return { "timer::every_n", -EINVAL };
		return { "timer::every_n", arm_on(where, sched_node_every_n, first.c(),
						  interval.c(), static_cast<std::uint32_t>(runs)) };
	}
	result after_ticks(const timeline &where, std::int64_t ticks) noexcept
	{
		return { "timer::after_ticks", arm_on(where, sched_node_after_ticks, ticks) };
	}
	result next_tick(const timeline &where) noexcept
	{
		return after_ticks(where, 1);
	}
	result each_tick(const timeline &where) noexcept
	{
		return { "timer::each_tick", arm_on(where, sched_node_each_tick) };
	}
	bool cancel() noexcept
	{
		return sched_node_cancel(&node);
	}

	result run()
	{
		/* An idle timer's last queue may be gone. */
		return { "timer::run", pending() ? detail::immediate_run(node).call() : 0 };
	}

	result wake() noexcept
	{
		return { "timer::wake", sched_node_wake(&node) };
	}
	result cooldown(const timeline &where, any_duration delay)
	{
		const int due = sched_node_cooldown_due_(&node, where.c_queue(), delay.c());

		if (due > 0)
			return { "timer::cooldown", run_and_cool(where, delay) };
		return { "timer::cooldown", due ? due : cool_if_idle(where, delay) };
	}

	result set_remaining(any_duration time) noexcept
	{
		return edit("timer::set_remaining", sched_node_set_remaining(&node, time.c()));
	}
	result set_duration(any_duration time) noexcept
	{
		return edit("timer::set_duration", sched_node_set_duration(&node, time.c()));
	}
	result set_period(any_duration time) noexcept
	{
		return edit("timer::set_period", sched_node_set_period(&node, time.c()));
	}
	result set_runs_left(std::int64_t runs) noexcept
	{
		return edit("timer::set_runs_left",
			    fits(runs) ? sched_node_set_runs_left(&node,
								  static_cast<std::uint32_t>(runs))
				       : -EINVAL);
	}
	result stretch(double factor) noexcept
	{
		return edit("timer::stretch", sched_node_stretch(&node, factor));
	}
	result set_queue(const timeline &where) noexcept
	{
		int code = sched_node_set_queue(&node, where.c_queue());

		if (!code)
			tie(detail::access::core(where));
		return edit("timer::set_queue", code);
	}
	void pause() noexcept
	{
		sched_node_pause(&node);
	}
	void resume() noexcept
	{
		sched_node_resume(&node);
	}

	void set_owner(owner &to) noexcept
	{
		bind_when_built(detail::access::core(to));
	}
	void set_owner(std::nullptr_t) noexcept
	{
		bind(nullptr);
	}
	result set_priority(int level) noexcept
	{
		return { "timer::set_priority", sched_node_set_priority(&node, level) };
	}
	result set_late_policy(sched_late_policy policy) noexcept
	{
		return { "timer::set_late_policy", sched_node_set_late_policy(&node, policy) };
	}
	result set_catch_up_cap(std::int64_t cap) noexcept
	{
		return { "timer::set_catch_up_cap",
			 fits(cap) ? sched_node_set_catch_up_cap(&node,
								 static_cast<std::uint32_t>(cap))
				   : -EINVAL };
	}
	void set_name(const char *text) noexcept
	{
		sched_node_set_name(&node, text);
	}

	bool pending() const noexcept
	{
		return sched_node_pending(&node);
	}
	bool paused() const noexcept
	{
		return sched_node_paused(&node);
	}
	flicks end() const noexcept
	{
		return flicks(sched_node_end(&node));
	}
	flicks remaining() const noexcept
	{
		return flicks(sched_node_remaining(&node));
	}
	flicks remaining_on(const clock_base &above) const
	{
		sched_time time = sched_node_remaining_on(&node, above.c());

		if (time == SCHED_BAD_TIME)
			detail::raise("timer::remaining_on", -EINVAL);
		return flicks(time);
	}
	flicks duration() const noexcept
	{
		return flicks(sched_node_duration(&node));
	}
	flicks elapsed() const noexcept
	{
		return flicks(sched_node_elapsed(&node));
	}
	double progress() const noexcept
	{
		return sched_node_progress(&node);
	}
	flicks period() const noexcept
	{
		return flicks(sched_node_period(&node));
	}
	flicks late() const noexcept
	{
		return flicks(sched_node_late(&node));
	}
	std::uint64_t missed() const noexcept
	{
		return sched_node_missed(&node);
	}
	std::uint32_t runs_left() const noexcept
	{
		return sched_node_runs_left(&node);
	}
	std::int64_t ticks_left() const noexcept
	{
		return sched_node_ticks_left(&node);
	}
	int priority() const noexcept
	{
		return sched_node_priority(&node);
	}
	const char *name() const noexcept
	{
		return sched_node_name(&node);
	}

protected:
	timer_base(sched_fn *on_due, const char *fn_name) noexcept : hook(on_due, fn_name)
	{
	}
	timer_base(timer_base &&) noexcept = default;
	timer_base &operator=(timer_base &&) noexcept = default;
	~timer_base() = default;

private:
	friend detail::access;

	detail::hook &core() noexcept
	{
		return *this;
	}
	template <typename... Call> int arm_on(const timeline &where, Call... call) noexcept
	{
		return arm(detail::access::core(where), call...);
	}
	int cool_if_idle(const timeline &where, any_duration delay) noexcept
	{
		if (pending())
			return 0;
		update_node();
		return arm_on(where, sched_node_cooldown, delay.c());
	}
	/* C does not run the callback, which may throw, or move or destroy the clock or *this. */
	GAMESCHED_NOINLINE_ int run_and_cool(const timeline &where, any_duration delay)
	{
		const queue_ref on(where);
		{
			detail::immediate_run due(node);
			const int code = due.call();

			if (code < 0 || !due.node)
				return code < 0 ? code : 0;
		}
		return cool_if_idle(on, delay);
	}
	static bool fits(std::int64_t count) noexcept
	{
		return count >= 0 && count <= UINT32_MAX;
	}
	/* A cooldown that happens to be over is no reason to throw. */
	static result edit(const char *call, int code) noexcept
	{
		if (code == -ENOENT)
			return { call, 0 };
		return { call, code ? code : 1 };
	}
};

inline result owner::pause_for(timer_base &stun, const timeline &where, any_duration delay) noexcept
{
	detail::hook &holder = detail::access::core(stun);
	const int code = holder.tie_if_armed(
		detail::access::core(where),
		sched_owner_pause_for(c(), &holder.node, where.c_queue(), delay.c()));

	if (!code)
		holder.enrol(&roster_);
	return { "owner::pause_for", code };
}
} // namespace gamesched

#endif
