/* Exceptions that must wait their turn, since only one can leave through a call. */
#ifndef GAMESCHED_CXX_DEFERRED_HPP
#define GAMESCHED_CXX_DEFERRED_HPP

#include <exception>
#include <gamesched/cxx/base/result.hpp>
#include <utility>

/* Shared libraries that hide their symbols must still share a thread-local variable. */
#if defined(SCHED_GNU_) && !defined(_WIN32) && !defined(__CYGWIN__)
#define GAMESCHED_SHARED_ __attribute__((visibility("default")))
#else
#define GAMESCHED_SHARED_
#endif

namespace gamesched::detail
{
/* Throws the exception, if there is one, and leaves the pointer empty. */
inline void rethrow([[maybe_unused]] std::exception_ptr &failure)
{
#ifdef GAMESCHED_EXCEPTIONS_
	if (failure)
		std::rethrow_exception(std::exchange(failure, nullptr));
#endif
}

struct deferred_exception {
	std::exception_ptr failure;
	deferred_exception *next;
};

/* The newest in a circular list, so its next is the oldest. */
GAMESCHED_SHARED_ inline thread_local deferred_exception *newest_deferred = nullptr;

GAMESCHED_NOINLINE_ inline void defer(std::exception_ptr &failure) noexcept
{
	// NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): better to terminate than to lose it
	auto *added = new deferred_exception{ std::exchange(failure, nullptr), nullptr };

	added->next = newest_deferred ? std::exchange(newest_deferred->next, added) : added;
	newest_deferred = added;
}

GAMESCHED_NOINLINE_ inline void throw_oldest_deferred()
{
	deferred_exception *oldest = newest_deferred->next;
	std::exception_ptr failure = oldest->failure;

	newest_deferred->next = oldest->next;
	if (oldest == newest_deferred)
		newest_deferred = nullptr;
	delete oldest;
	rethrow(failure);
}

/* Every frame and tick ends with this. */
inline void throw_deferred()
{
#ifdef GAMESCHED_EXCEPTIONS_
	if (newest_deferred)
		throw_oldest_deferred();
#endif
}
} // namespace gamesched::detail

#endif
