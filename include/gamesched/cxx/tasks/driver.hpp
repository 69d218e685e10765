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
class failures : public std::exception
{
public:
	explicit failures(std::vector<std::exception_ptr> all) noexcept : all_(std::move(all))
	{
	}

	const char *what() const noexcept override
	{
		return "gamesched::failures: several tasks threw in one call";
	}
	const std::vector<std::exception_ptr> &all() const noexcept
	{
		return all_;
	}

private:
	std::vector<std::exception_ptr> all_;
};

namespace detail
{
class driver;
class task_state;

/* The innermost of each on this thread's stack. */
GAMESCHED_SHARED_ inline thread_local driver *innermost_driver = nullptr;
GAMESCHED_SHARED_ inline thread_local task_state *running_task = nullptr;

GAMESCHED_LINKS_LOCALS_

/* It lives on the stack of the call that woke or ended the first of its tasks. */
class driver
{
public:
	driver() noexcept
	    : outer_(std::exchange(innermost_driver, this)), depth_(outer_ ? outer_->depth_ + 1 : 1)
	{
		urgent_end_.join(turns_);
	}
	/* A call that cannot throw leaves that to the call around it, or else terminates. */
	~driver() // NOLINT(bugprone-exception-escape)
	{
		innermost_driver = outer_;
		if (!outer_)
			throw_failures();
		for (const std::exception_ptr &each : failures_)
			outer_->add_failure(each);
	}

	/* Tasks that wake one another nest this deep.  The innermost driver serves the rest. */
	static bool at_depth_limit() noexcept
	{
		return innermost_driver && innermost_driver->depth_ >= 32;
	}
	/* The urgent turns that one turn gives come straight after it, and the others come last. */
	void add_turn(ring &turn, bool is_urgent) noexcept
	{
		turn.join(is_urgent ? urgent_end_ : turns_);
	}
	void add_failure(const std::exception_ptr &failure)
	{
		failures_.push_back(failure);
	}
	inline void run() noexcept;
	void throw_failures()
	{
		if (failures_.size() > 1)
			failures_.assign(1, std::make_exception_ptr(failures(failures_)));
		if (!failures_.empty())
			std::rethrow_exception(std::exchange(failures_, {}).front());
	}

private:
	driver *outer_;
	int depth_;
	ring turns_, urgent_end_; /* the second is a marker in the first */
	std::vector<std::exception_ptr> failures_;
};

GAMESCHED_LINKS_LOCALS_END_
} // namespace detail
} // namespace gamesched

#endif
