/* A group of timers and tasks.  See gamesched-owner(3). */
#ifndef GAMESCHED_CXX_OWNER_HPP
#define GAMESCHED_CXX_OWNER_HPP

#include <gamesched/cxx/timers/any-task.hpp>
#include <gamesched/cxx/timers/owned-call.hpp>

namespace gamesched
{
class timer_base;

class owner
{
public:
	owner() noexcept : owner(nullptr)
	{
	}
	explicit owner(bool (*alive)(sched_owner *)) noexcept
	{
		sched_owner_init(c(), alive);
		detail::hook::bind_early_ones(roster_);
	}
	owner(owner &&from) noexcept
	{
		take(from);
		detail::hook::bind_early_ones(roster_);
	}
	owner &operator=(owner &&from) noexcept
	{
		if (this != &from) {
			/* It dies last, since a task's destructors may do anything. */
			owner old(std::move(*this));

			take(from);
		}
		return *this;
	}
	~owner()
	{
		while (detail::ring *leaving = detail::ring_of<detail::ring>::pop(cancels_))
			end_all(*leaving);
		do
			cancel();
		while (!roster_.tasks.alone() || count());
		while (!roster_.hooks.alone())
			detail::hook::on_roster(roster_.hooks.next()).bind(nullptr);
	}

	sched_owner *c() noexcept
	{
		return &roster_.c;
	}
	const sched_owner *c() const noexcept
	{
		return &roster_.c;
	}

	std::size_t cancel() noexcept
	{
		std::size_t cancelled = sched_owner_cancel(c());
		detail::ring leaving; /* a task's destructors may move or destroy *this */
		detail::ring_of<detail::ring> under_way(&leaving);

		under_way.join(cancels_);
		leaving.replace(roster_.tasks);
		/* All are doomed first, so that one's destructor cannot resume another. */
		for (detail::ring *each = leaving.next(); each != &leaving; each = each->next()) {
			auto *task = static_cast<detail::owned_task *>(each);

			task->doomed = task->dismissed = true;
		}
		end_all(leaving);
		return cancelled;
	}
	std::size_t count() const noexcept
	{
		return sched_owner_count(c());
	}
	result pause() noexcept
	{
		return { "owner::pause", sched_owner_pause(c()) };
	}
	inline result pause_for(timer_base &stun, const timeline &where,
				any_duration delay) noexcept;
	result resume()
	{
		int code = sched_owner_resume(c());

		if (!c()->pauses)
			detail::any_task::tell(roster_.paused, detail::news::pause_ended);
		return { "owner::resume", code };
	}
	bool paused() const noexcept
	{
		return sched_owner_paused(c());
	}
	result delay(any_duration time) noexcept
	{
		return { "owner::delay", sched_owner_delay(c(), time.c()) };
	}
	template <typename F>
	result after(const timeline &where, any_duration delay, F callback,
		     detail::call_site site = detail::call_site())
	{
		return detail::owned_call<F>::start(roster_, where, delay, callback, nullptr, site);
	}
	template <typename F>
	result after(const timeline &where, any_duration delay, F callback, task_memory &memory,
		     detail::call_site site = detail::call_site())
	{
		return detail::owned_call<F>::start(roster_, where, delay, callback, &memory, site);
	}
	void set_name(const char *text) noexcept
	{
		sched_owner_set_name(c(), text);
	}
	const char *name() const noexcept
	{
		return sched_owner_name(c());
	}

private:
	friend detail::access;

	detail::roster &core() noexcept
	{
		return roster_;
	}
	static void end_all(detail::ring &leaving) noexcept
	{
		while (!leaving.alone()) {
			auto *each = static_cast<detail::owned_task *>(leaving.next());

			each->leave();
			each->end();
		}
	}
	void take(owner &from) noexcept
	{
		detail::ring &hooks = roster_.hooks;

		sched_owner_move(c(), from.c());
		hooks.replace(from.roster_.hooks);
		roster_.tasks.replace(from.roster_.tasks);
		roster_.paused.replace(from.roster_.paused);
		cancels_.replace(from.cancels_);
		for (detail::ring *each = hooks.next(); each != &hooks; each = each->next())
			sched_node_set_owner(&detail::hook::on_roster(each).node, c());
	}

	detail::roster roster_;
	/* The lists of the cancels under way.  If it dies inside one, it finishes that first. */
	detail::ring cancels_;
};
} // namespace gamesched

#endif
