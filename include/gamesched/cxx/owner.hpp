/* A group of timers and tasks.  See gamesched-owner(3). */
#ifndef GAMESCHED_CXX_OWNER_HPP
#define GAMESCHED_CXX_OWNER_HPP

#include <gamesched/cxx/hook.hpp>
#include <gamesched/cxx/time.hpp>

namespace gamesched
{
namespace detail
{
/* A task, as its owner sees it.  C++17 code can thus cancel tasks that C++20 code began. */
struct tenant {
	explicit tenant(void (*how)(tenant &) noexcept) noexcept : evict(how)
	{
	}

	ring_of<tenant> lease{ this };
	void (*evict)(tenant &) noexcept;
};
} // namespace detail

class owner
{
public:
	owner() noexcept = default;
	explicit owner(bool (*alive)(sched_owner *)) noexcept
	{
		sched_owner_init(c(), alive);
	}
	owner(owner &&from) noexcept
	{
		take(from);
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

		leaving.replace(roster_.tasks);
		while (detail::tenant *each = detail::ring_of<detail::tenant>::pop(leaving))
			each->evict(*each);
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
	result resume() noexcept
	{
		return { "owner::resume", sched_owner_resume(c()) };
	}
	bool paused() const noexcept
	{
		return sched_owner_paused(c());
	}
	result delay(any_duration time) noexcept
	{
		return { "owner::delay", sched_owner_delay(c(), time.c()) };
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
	void take(owner &from) noexcept
	{
		detail::ring &hooks = roster_.hooks;

		sched_owner_move(c(), from.c());
		hooks.replace(from.roster_.hooks);
		roster_.tasks.replace(from.roster_.tasks);
		for (detail::ring *each = hooks.next(); each != &hooks; each = each->next())
			sched_node_set_owner(&detail::hook::on_roster(each).node, c());
	}

	detail::roster roster_;
};
} // namespace gamesched

#endif
