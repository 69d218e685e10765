/* The lists that an owner keeps. */
#ifndef GAMESCHED_CXX_ROSTER_HPP
#define GAMESCHED_CXX_ROSTER_HPP

#include <cstdint>
#include <gamesched/cxx/base/result.hpp>
#include <gamesched/cxx/base/ring.hpp>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#endif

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
	owned_task() = default;
	~owned_task() = default;
};

/* The C owner lists only pending nodes.  This lists all that are bound to it. */
struct roster {
	roster() noexcept
	{
		sched_owner_init(&c, nullptr);
	}
	roster(const roster &) = delete;
	roster &operator=(const roster &) = delete;
	~roster()
	{
		mark = 0;
	}

	/*
	 * May be asked of an owner that is a later member than its timer, and is still raw bytes.
	 * Those never hold the mark, since every owner wipes its own.  Valgrind and MemorySanitizer
	 * are told that the copy may be compared, and still watch the owner itself.
	 */
#ifdef __clang__
	__attribute__((no_sanitize("memory")))
#endif
	GAMESCHED_NOINLINE_ static bool
	constructed(roster *maybe) noexcept
	{
		std::uintptr_t found = maybe->mark; // NOLINT(clang-analyzer-core.uninitialized.*)

#ifdef VALGRIND_MAKE_MEM_DEFINED
		static_cast<void>(VALGRIND_MAKE_MEM_DEFINED(&found, sizeof(found)));
#endif
		return found == maybe->own_mark();
	}
	std::uintptr_t own_mark() const noexcept
	{
		return reinterpret_cast<std::uintptr_t>(this) ^ 0x9e3779b9U;
	}

	sched_owner c; /* first, where a list of parts looks for it */
	ring hooks, tasks;
	ring paused; /* tasks that were woken during a pause */
	volatile std::uintptr_t mark = own_mark();
};
} // namespace gamesched::detail

#endif
