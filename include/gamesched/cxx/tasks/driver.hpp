/* The loop that gives tasks their turns, and gathers what they throw. */
#ifndef GAMESCHED_CXX_DRIVER_HPP
#define GAMESCHED_CXX_DRIVER_HPP

#include <exception>
#include <gamesched/cxx/base/result.hpp>
#include <gamesched/cxx/base/ring.hpp>
#include <utility>
#include <vector>

namespace gamesched
{
/* The exceptions of several tasks, in the order in which they were thrown. */
struct failures : std::exception {
	const char *what() const noexcept override
	{
		return "gamesched::failures: several tasks threw in one call";
	}

	std::vector<std::exception_ptr> all;
};

namespace detail
{
struct driver;
class task_state;

/* The innermost of each on this thread's stack. */
GAMESCHED_SHARED_ inline thread_local driver *innermost_driver = nullptr;
GAMESCHED_SHARED_ inline thread_local task_state *running_task = nullptr;

GAMESCHED_LINKS_LOCALS_

/* It lives on the stack of the call that woke or ended the first of its tasks. */
struct driver {
	driver() noexcept : outer(std::exchange(innermost_driver, this))
	{
		urgent_end.join(turns);
	}
	/* A call that cannot throw leaves that to the call around it, or else terminates. */
	~driver() // NOLINT(bugprone-exception-escape)
	{
		innermost_driver = outer;
		if (!outer)
			throw_failures();
		for (const std::exception_ptr &each : thrown.all)
			outer->thrown.all.push_back(each);
	}

	inline void run() noexcept;
	void throw_failures()
	{
		if (thrown.all.size() > 1)
			thrown.all.assign(1, std::make_exception_ptr(thrown));
		if (!thrown.all.empty())
			std::rethrow_exception(std::exchange(thrown.all, {}).front());
	}

	static constexpr int most_depth = 32; /* deeper drivers only end tasks */
	driver *outer;
	int depth = outer ? outer->depth + 1 : 1;
	ring turns;
	ring &resumes = depth > most_depth ? outer->resumes : turns;
	ring urgent_end; /* a marker in turns: what goes before it comes straight after this turn */
	failures thrown;
};

GAMESCHED_LINKS_LOCALS_END_
} // namespace detail
} // namespace gamesched

#endif
