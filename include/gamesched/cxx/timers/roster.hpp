/* The lists that an owner keeps. */
#ifndef GAMESCHED_CXX_ROSTER_HPP
#define GAMESCHED_CXX_ROSTER_HPP

#include <cstdint>
#include <gamesched/cxx/base/result.hpp>
#include <gamesched/cxx/base/ring.hpp>

namespace gamesched::detail
{
/* A task or an owner::after(), as its owner sees it. */
class owned_task : public ring
{
public:
	virtual void end() noexcept = 0;

	bool doomed = false;	/* it is about to be ended, and must not go on */
	bool dismissed = false; /* its list is that of an owner::cancel() under way */

protected:
	~owned_task() = default;
};

/* The C owner lists only pending nodes.  This lists all that are bound to it. */
struct roster {
	~roster()
	{
		mark = 0;
	}

	/*
	 * May be asked of an owner that is a later member than its timer, and is still raw bytes.
	 * Those never hold the mark, since every owner wipes its own.  To know without looking
	 * would take a locked table of all owners, and one that every shared library agrees on.
	 */
#ifdef __clang__
	__attribute__((no_sanitize("memory")))
#endif
	GAMESCHED_NOINLINE_ static bool
	is_built(roster *maybe) noexcept
	{
		return maybe->mark == maybe->own_mark(); // NOLINT(clang-analyzer-core.*)
	}
	std::uintptr_t own_mark() const noexcept
	{
		return reinterpret_cast<std::uintptr_t>(this) ^ 0x9e3779b9U;
	}

	sched_owner c{}; /* first, where a list of parts looks for it */
	ring hooks, tasks;
	ring paused; /* tasks that were woken during a pause */
	volatile std::uintptr_t mark = own_mark();
};
} // namespace gamesched::detail

#endif
