/* The names of callbacks in dumps, traces and gdb, such as gamesched::timer<boss.cpp:42>. */
#ifndef GAMESCHED_CXX_NAME_HPP
#define GAMESCHED_CXX_NAME_HPP

#include <cstdio>
#include <gamesched/cxx/base/result.hpp>
#include <string_view>

#ifdef SCHED_GNU_
#define GAMESCHED_SIGNATURE_ __PRETTY_FUNCTION__
#else
#define GAMESCHED_SIGNATURE_ __FUNCSIG__
#endif

namespace gamesched::detail
{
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

template <typename T> const char *signature_with() noexcept
{
	return GAMESCHED_SIGNATURE_;
}

template <auto Value> const char *signature_with() noexcept
{
	return GAMESCHED_SIGNATURE_;
}

class callback_name
{
public:
	/* The argument is what differs between a signature and the sample, in which it is known. */
	GAMESCHED_NOINLINE_ callback_name(const char *kind, std::string_view signature,
					  std::string_view sample, std::string_view known,
					  call_site site) noexcept
	{
		std::size_t start = sample.rfind(known),
			    rest = sample.size() - start - known.size();
		std::string_view argument =
			signature.substr(start, signature.size() - start - rest);
		std::string_view file = site.file;

		/* GCC gives all the lambdas of a function one name. */
		if (site.line && argument.find("lambda") != argument.npos)
			write(kind, file.substr(file.find_last_of("/\\") + 1), site.line);
		else
			write(kind, argument, 0);
	}

	char text[96]; /* tables and gdb show this much */

private:
	/* What is too long loses its middle, since names differ most at the end. */
	void write(const char *kind, std::string_view head, unsigned line) noexcept
	{
		constexpr std::size_t head_size = 16, tail_size = 40;
		std::string_view tail = "";
		char number[12] = "";

		if (head.size() > head_size + tail_size + 3) {
			tail = head.substr(next_character(head, head.size() - tail_size));
			head = head.substr(0, next_character(head, head_size - 3));
		}
		if (line)
			std::snprintf(number, sizeof(number), ":%u", line);
		std::snprintf(text, sizeof(text), "%s<%.*s%s%.*s%s>", kind,
			      static_cast<int>(head.size()), head.data(), tail.empty() ? "" : "...",
			      static_cast<int>(tail.size()), tail.data(), number);
	}
	/* Moves on by at most 3 bytes, to where a character of UTF-8 starts. */
	static std::size_t next_character(std::string_view in, std::size_t at) noexcept
	{
		for (int step = 0; step < 3 && (in[at] & 0xc0) == 0x80; step++)
			at++;
		return at;
	}
};

/* A lambda is named after the first call that was given it.  Holder keeps kinds apart. */
template <typename Holder, typename F>
const char *name_of_callable(const char *kind, call_site site) noexcept
{
	static const callback_name name(kind, signature_with<F>(), signature_with<double>(),
					"double", site);

	return name.text;
}

template <auto Method> const char *name_of_method(const char *kind) noexcept
{
	static const callback_name name(kind, signature_with<Method>(), signature_with<true>(),
					"true", call_site("", 0));

	return name.text;
}
} // namespace gamesched::detail

#endif
