/* How a callback is called, and its name in dumps, such as gamesched::timer<boss.cpp:42>. */
#ifndef GAMESCHED_CXX_CALLBACK_HPP
#define GAMESCHED_CXX_CALLBACK_HPP

#include <cstring>
#include <gamesched/cxx/base/result.hpp>
#include <type_traits>

namespace gamesched
{
class task;
template <typename T> class task_of;
} // namespace gamesched

namespace gamesched::detail
{
template <typename T> inline constexpr bool is_task_type = std::is_same_v<T, task>;
template <typename T> inline constexpr bool is_task_type<task_of<T>> = true;

/* Every callback is called through this. */
template <typename F, typename... Arguments> void call_and_drop(F &&callback, Arguments &...with)
{
	static_assert(!is_task_type<std::remove_cv_t<decltype(callback(with...))>>,
		      "a task that a callback returns would end at its first wait: "
		      "keep it in a variable, or detach it");
	static_cast<void>(callback(with...));
}

/* As a default argument, the place of the call. */
struct call_site {
	explicit call_site(const char *in = __builtin_FILE(),
			   unsigned at = __builtin_LINE()) noexcept
	    : file(in), line(at)
	{
	}

	const char *file;
	unsigned line;
};

template <auto Value> struct constant;

/* T as the compiler spells it, between a fixed head and a fixed tail. */
template <typename T> const char *spelling() noexcept
{
#ifdef SCHED_GNU_
	return __PRETTY_FUNCTION__;
#else
	return __FUNCSIG__;
#endif
}

struct callback_name {
	/* The sample is a spelling of the same form, which has `known' in the place of the name. */
	GAMESCHED_NOINLINE_ callback_name(const char *kind, const char *name, const char *sample,
					  const char *known, call_site site) noexcept
	{
		const char *start = name + (std::strstr(sample, known) - sample);
		const char *end =
			start + std::strlen(name) + std::strlen(known) - std::strlen(sample);
		char line[12] = "";

		/* GCC gives all the lambdas of a function one name. */
		if (site.line && std::strstr(name, "lambda")) {
			for (start = end = site.file; *end; end++)
				start = *end == '/' || *end == '\\' ? end + 1 : start;
			std::snprintf(line, sizeof(line), ":%u", site.line);
		}
		/* What is too long loses its middle, since names differ most at the end. */
		const char *cut = end - start > 59 ? next_character(start + 13) : end;
		const char *rest = cut < end ? next_character(end - 40) : end;

		std::snprintf(text, sizeof(text), "%s<%.*s%s%.*s%s>", kind,
			      static_cast<int>(cut - start), start, cut < end ? "..." : "",
			      static_cast<int>(end - rest), rest, line);
	}
	/* Moves on by at most 3 bytes, to where a character of UTF-8 starts. */
	static const char *next_character(const char *at) noexcept
	{
		for (int step = 0; step < 3 && (*at & 0xc0) == 0x80; step++)
			at++;
		return at;
	}

	char text[96]; /* tables and gdb show this much */
};

/* A lambda is named after the first call that was given it.  Holder keeps kinds apart. */
template <typename Holder, typename F>
const char *name_of_callable(const char *kind, call_site site) noexcept
{
	static const callback_name name(kind, spelling<F>(), spelling<double>(), "double", site);

	return name.text;
}

template <auto Method> const char *name_of_method(const char *kind) noexcept
{
	static const callback_name name(kind, spelling<constant<Method>>(),
					spelling<constant<true>>(), "true", call_site("", 0));

	return name.text;
}
} // namespace gamesched::detail

#endif
