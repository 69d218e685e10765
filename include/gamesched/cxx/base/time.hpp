/* From std::chrono to flicks.  See gamesched-flicks(3). */
#ifndef GAMESCHED_CXX_TIME_HPP
#define GAMESCHED_CXX_TIME_HPP

#include <chrono>
#include <cstdint>
#include <gamesched.h>
#include <limits>
#include <ratio>
#include <type_traits>

namespace gamesched
{
using flicks = std::chrono::duration<sched_time, std::ratio<1, SCHED_SECOND>>;

inline constexpr flicks never{ SCHED_NEVER };

namespace detail
{
/* count * Num / Den, rounded and saturated as in sched_time(3).  Num * Den must fit. */
template <std::uint64_t Num, std::uint64_t Den>
constexpr sched_time scale(std::uint64_t count) noexcept
{
	constexpr std::uint64_t most = SCHED_NEVER;

	if (count / Den > most / Num)
		return SCHED_NEVER;
	std::uint64_t sum = count / Den * Num + (count % Den * Num + Den / 2) / Den;

	if (sum > most)
		return SCHED_NEVER;
	return Den > 1 && count && !sum ? 1 : static_cast<sched_time>(sum);
}

template <typename Rep, typename Period>
constexpr sched_time to_time(std::chrono::duration<Rep, Period> time) noexcept
{
	using ratio = std::ratio_divide<Period, flicks::period>;
	constexpr bool wide = sizeof(Rep) == sizeof(sched_time);

	if constexpr (std::is_same_v<decltype(time), flicks>) {
		return time.count();
	} else if constexpr (std::is_integral_v<Rep> && sizeof(Rep) <= sizeof(sched_time) &&
			     ratio::num <= SCHED_NEVER / ratio::den) {
		auto count = static_cast<std::uint64_t>(time.count());

		if (wide && time.count() == (std::numeric_limits<Rep>::max)())
			return SCHED_NEVER;
		if (time < time.zero())
			return -scale<ratio::num, ratio::den>(0 - count);
		return scale<ratio::num, ratio::den>(count);
	} else {
		return sched_time_from_seconds(std::chrono::duration<double>(time).count());
	}
}
} // namespace detail

/* The type of every parameter that is a time: any duration converts to it, and no number does. */
class any_duration
{
public:
	template <typename Rep, typename Period>
	constexpr any_duration(std::chrono::duration<Rep, Period> time) noexcept
	    : time_(detail::to_time(time))
	{
	}
	template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
	any_duration(Number) = delete; /* write 2s, or flicks(sched_time_from_seconds(2)) */

	constexpr sched_time c() const noexcept
	{
		return time_;
	}

private:
	sched_time time_;
};

constexpr flicks to_flicks(any_duration time) noexcept
{
	return flicks(time.c());
}

inline double to_seconds(any_duration time) noexcept
{
	return sched_time_to_seconds(time.c());
}
} // namespace gamesched

#endif
