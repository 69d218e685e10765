/* Errors that cannot pass unseen.  See gamesched-result(3). */
#ifndef GAMESCHED_CXX_RESULT_HPP
#define GAMESCHED_CXX_RESULT_HPP

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <gamesched.h>
#include <string>
#include <system_error>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define GAMESCHED_EXCEPTIONS_
#endif

#ifdef SCHED_GNU_
#define GAMESCHED_NOINLINE_	       __attribute__((noinline))
#define GAMESCHED_UNLIKELY_(condition) __builtin_expect(!!(condition), 0)
#else
#define GAMESCHED_NOINLINE_	       __declspec(noinline)
#define GAMESCHED_UNLIKELY_(condition) (condition)
#endif

/* Shared libraries that hide their symbols must still share a thread-local variable. */
#if defined(SCHED_GNU_) && !defined(_WIN32) && !defined(__CYGWIN__)
#define GAMESCHED_SHARED_ __attribute__((visibility("default")))
#else
#define GAMESCHED_SHARED_
#endif

namespace gamesched
{
class error : public std::system_error
{
public:
	using std::system_error::system_error;
};

namespace detail
{
[[noreturn]] inline void die(const char *call, const char *why) noexcept
{
	std::fprintf(stderr, "gamesched::%s: %s\n", call, why);
	std::abort();
}

[[noreturn]] GAMESCHED_NOINLINE_ inline void raise(const char *call, long code)
{
#ifdef GAMESCHED_EXCEPTIONS_
	throw error(static_cast<int>(-code), std::generic_category(),
		    std::string("gamesched::") + call + ": " + sched_strerror(code));
#else
	die(call, sched_strerror(code));
#endif
}

/* Makes a call when its scope ends, in whatever way. */
template <typename Call> struct at_exit {
	~at_exit()
	{
		call();
	}

	Call call;
};
template <typename Call> at_exit(Call) -> at_exit<Call>;
} // namespace detail

/* What a C call returned.  An error that nobody has looked at is raised by the destructor. */
class result
{
public:
	result(const char *call, long code) noexcept
	    : call_(call), code_(code), unwinding_(code < 0 ? std::uncaught_exceptions() : seen)
	{
	}
	result(result &&from) noexcept
	    : call_(from.call_), code_(from.code_), unwinding_(from.unwinding_)
	{
		from.unwinding_ = seen;
	}
	result &operator=(result &&) = delete;
	~result() noexcept(false) // NOLINT(bugprone-exception-escape): that is its purpose
	{
		if (unwinding_ != seen && unwinding_ == std::uncaught_exceptions())
			detail::raise(call_, code_);
	}

	[[nodiscard]] bool ok() const noexcept
	{
		return !error();
	}
	[[nodiscard]] int error() const noexcept
	{
		unwinding_ = seen;
		return code_ < 0 ? static_cast<int>(code_) : 0;
	}
	long value() const
	{
		if (error())
			detail::raise(call_, code_);
		return code_;
	}
	void ignore() const noexcept
	{
		unwinding_ = seen;
	}

private:
	template <std::size_t, std::size_t> friend class basic_timer;

	static constexpr int seen = -1;

	const char *call_;
	long code_;
	mutable int unwinding_; /* exceptions in flight at the error; one more takes its place */
};
} // namespace gamesched

#endif
