/*
 * Private: what keeps seconds and flicks apart.  C would convert one to the other in silence, so
 * gamesched/checked.h puts each such argument through one of these.
 */
#ifndef GAMESCHED_UNITS_H
#define GAMESCHED_UNITS_H

#include <gamesched/private.h>

#ifdef __cplusplus
extern "C++" {
template <typename T> struct sched_number_ {
	enum { is_floating = false, is_time = false };
};
struct sched_floating_ {
	enum { is_floating = true, is_time = false };
};
template <typename T> struct sched_whole_ {
	enum { is_floating = false, is_time = sizeof(T) == sizeof(int64_t) };
};
/* clang-format off */
template <> struct sched_number_<float> : sched_floating_ {};
template <> struct sched_number_<double> : sched_floating_ {};
template <> struct sched_number_<long double> : sched_floating_ {};
template <> struct sched_number_<long> : sched_whole_<long> {};
template <> struct sched_number_<unsigned long> : sched_whole_<long> {};
template <> struct sched_number_<long long> : sched_whole_<long long> {};
template <> struct sched_number_<unsigned long long> : sched_whole_<long long> {};
template <typename T> struct sched_number_<volatile T> : sched_number_<T> {};
/* clang-format on */

struct sched_flicks_ {
	template <typename T> constexpr sched_flicks_(const T &time) : value(same(time))
	{
		static_assert(!sched_number_<T>::is_floating,
			      "this takes flicks: convert seconds with sched_time_from_seconds()");
	}
	static constexpr int64_t same(int64_t time)
	{
		return time;
	}
	constexpr operator int64_t() const
	{
		return value;
	}

	int64_t value;
};

struct sched_seconds_ {
	template <typename T> sched_seconds_(const T &seconds) : value(static_cast<double>(seconds))
	{
		static_assert(!sched_number_<T>::is_time,
			      "this takes seconds, as sched_time_from_seconds() does: "
			      "convert flicks with sched_time_to_seconds()");
	}
	operator double() const
	{
		return value;
	}

	double value;
};

template <typename T> struct sched_parameter_ {
	typedef T type;
};
template <> struct sched_parameter_<int64_t> {
	typedef sched_flicks_ type;
};
template <> struct sched_parameter_<double> {
	typedef sched_seconds_ type;
};

/* A function with those for its parameters.  A macro cannot tell C++ arguments apart by commas. */
template <typename Result, typename... Parameters> struct sched_checked_call_ {
	Result operator()(typename sched_parameter_<Parameters>::type... arguments) const
	{
		return function(arguments...);
	}

	Result (*function)(Parameters...);
};

template <typename Result, typename... Parameters>
inline sched_checked_call_<Result, Parameters...> sched_checked_(Result (*function)(Parameters...))
{
	return { function };
}
}

#define SCHED_FLICKS_(...) (sched_flicks_(__VA_ARGS__).value)
#else
/* A wrong unit becomes one of these, which fits no parameter.  The compiler's error names it. */
struct this_takes_flicks_so_use_sched_time_from_seconds_ {
	char unused;
};
struct this_takes_seconds_as_sched_time_from_seconds_does_so_use_sched_time_to_seconds_ {
	char unused;
};

/* clang-format off */
#define SCHED_NOT_FLICKS_ (struct this_takes_flicks_so_use_sched_time_from_seconds_){ 0 }
#define SCHED_NOT_SECONDS_ \
	(struct this_takes_seconds_as_sched_time_from_seconds_does_so_use_sched_time_to_seconds_){ 0 }
#define SCHED_FLICKS_(time)                                                                        \
	_Generic((time), float: SCHED_NOT_FLICKS_, double: SCHED_NOT_FLICKS_,                      \
		 long double: SCHED_NOT_FLICKS_, default: (time))
/* In two steps, since int64_t may or may not be long long. */
#define SCHED_SECONDS_(seconds)                                                                    \
	_Generic((seconds), int64_t: SCHED_NOT_SECONDS_, uint64_t: SCHED_NOT_SECONDS_,             \
		 default: _Generic((seconds), long long: SCHED_NOT_SECONDS_,                       \
				   unsigned long long: SCHED_NOT_SECONDS_, default: (seconds)))
/* clang-format on */
#endif

#endif
