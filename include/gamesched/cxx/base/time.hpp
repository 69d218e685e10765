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
class flicks;

namespace detail
{
using plain_flicks = std::chrono::duration<sched_time, std::ratio<1, SCHED_SECOND>>;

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
	using ratio = std::ratio_divide<Period, plain_flicks::period>;
	constexpr bool wide = sizeof(Rep) == sizeof(sched_time);

	if constexpr (std::is_same_v<decltype(time), plain_flicks>) {
		return time.count();
	} else if constexpr (std::is_integral_v<Rep> && sizeof(Rep) <= sizeof(sched_time) &&
			     ratio::num <= SCHED_NEVER / ratio::den) {
		auto count = static_cast<std::uint64_t>(time.count());

		if (wide && time.count() == (std::numeric_limits<Rep>::max)())
			return SCHED_NEVER;
		if (std::is_signed_v<Rep> && static_cast<std::int64_t>(count) < 0)
			return -scale<ratio::num, ratio::den>(0 - count);
		return scale<ratio::num, ratio::den>(count);
	} else {
		return sched_time_from_seconds(std::chrono::duration<double>(time).count());
	}
}

/* A time that never comes, or is bad, stays so.  Any other stops at the ends of the range. */
constexpr sched_time sum(sched_time a, sched_time b) noexcept
{
	if (a == SCHED_BAD_TIME || b == SCHED_BAD_TIME)
		return SCHED_BAD_TIME;
	if (a == SCHED_NEVER || b == SCHED_NEVER || (b > 0 && a > SCHED_NEVER - b))
		return SCHED_NEVER;
	if (a == -SCHED_NEVER || b == -SCHED_NEVER || (b < 0 && a < -SCHED_NEVER - b))
		return -SCHED_NEVER;
	return a + b;
}

constexpr sched_time product(sched_time time, sched_time factor) noexcept
{
	const sched_time most = factor ? SCHED_NEVER / factor * (factor < 0 ? -1 : 1) : SCHED_NEVER;

	if (time >= -most && time <= most)
		return time * factor;
	if (time == SCHED_BAD_TIME)
		return time;
	return (time < 0) == (factor < 0) ? SCHED_NEVER : -SCHED_NEVER;
}

template <typename N>
using if_whole = std::enable_if_t<std::is_integral_v<N> || std::is_enum_v<N>, int>;
template <typename Rep, typename Period>
using if_exact =
	std::enable_if_t<std::is_convertible_v<std::chrono::duration<Rep, Period>, plain_flicks>>;

/* Flicks, and a duration that counts in integers.  One that floats cannot overflow. */
template <typename A, typename B, typename = decltype(to_time(A()) - to_time(B()))>
using if_times = std::enable_if_t<std::is_same_v<A, flicks> || std::is_same_v<B, flicks>,
				  if_whole<std::common_type_t<typename A::rep, typename B::rep>>>;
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

/*
 * std::chrono would add or compare two times in a unit that divides both, which for nanoseconds
 * overflows after 242 days, and would wrap `never'.  These operators work in flicks, and saturate.
 */
class flicks : public detail::plain_flicks
{
public:
	flicks() = default;
	template <typename N, detail::if_whole<N> = 0>
	constexpr explicit flicks(N number) noexcept : duration(number)
	{
	}
	template <typename Rep, typename Period, typename = detail::if_exact<Rep, Period>>
	constexpr flicks(std::chrono::duration<Rep, Period> time) noexcept
	    : duration(detail::to_time(time))
	{
	}

	static constexpr flicks zero() noexcept
	{
		return flicks(0);
	}
	constexpr flicks operator-() const noexcept
	{
		return flicks(detail::product(count(), -1));
	}
	constexpr flicks &operator+=(any_duration time) noexcept
	{
		return *this = flicks(detail::sum(count(), time.c()));
	}
	constexpr flicks &operator-=(any_duration time) noexcept
	{
		return *this += -flicks(time.c());
	}
	template <typename N, detail::if_whole<N> = 0>
	constexpr flicks &operator*=(N factor) noexcept
	{
		return *this = flicks(detail::product(count(), static_cast<sched_time>(factor)));
	}
};

inline constexpr flicks never{ SCHED_NEVER };

/* clang-format off */
#define GAMESCHED_OPERATOR_(type, sign, value)                                                     \
	template <typename A, typename B, detail::if_times<A, B> = 0>                              \
	constexpr type operator sign(const A &a, const B &b) noexcept { return value; }
GAMESCHED_OPERATOR_(flicks, +, flicks(detail::to_time(a)) += b)
GAMESCHED_OPERATOR_(flicks, -, flicks(detail::to_time(a)) -= b)
GAMESCHED_OPERATOR_(bool, ==, detail::to_time(a) == detail::to_time(b))
GAMESCHED_OPERATOR_(bool, !=, detail::to_time(a) != detail::to_time(b))
GAMESCHED_OPERATOR_(bool, <, detail::to_time(a) < detail::to_time(b))
GAMESCHED_OPERATOR_(bool, >, detail::to_time(a) > detail::to_time(b))
GAMESCHED_OPERATOR_(bool, <=, detail::to_time(a) <= detail::to_time(b))
GAMESCHED_OPERATOR_(bool, >=, detail::to_time(a) >= detail::to_time(b))
#ifdef __cpp_impl_three_way_comparison
GAMESCHED_OPERATOR_(auto, <=>, detail::to_time(a) <=> detail::to_time(b))
#endif
#undef GAMESCHED_OPERATOR_
/* clang-format on */

template <typename N, detail::if_whole<N> = 0>
constexpr flicks operator*(const flicks &time, N factor) noexcept
{
	return flicks(time) *= factor;
}

template <typename N, detail::if_whole<N> = 0>
constexpr flicks operator*(N factor, const flicks &time) noexcept
{
	return time * factor;
}

/* As in steady_clock::now() + loop.timeout().  The result counts in nanoseconds. */
template <typename Clock, typename Unit, typename Nano = std::chrono::nanoseconds,
	  typename = std::enable_if_t<std::is_convertible_v<Unit, Nano>>>
auto operator+(std::chrono::time_point<Clock, Unit> start, const flicks &time) noexcept
{
	const sched_time since =
		detail::product(start.time_since_epoch().count(), Nano(Unit(1)).count());

	return std::chrono::time_point<Clock, Nano>(
		Nano(detail::sum(since, sched_time_to_ns(time.count()))));
}

template <typename Clock, typename Unit>
auto operator+(const flicks &time, std::chrono::time_point<Clock, Unit> start) noexcept
{
	return start + time;
}

template <typename Clock, typename Unit>
auto operator-(std::chrono::time_point<Clock, Unit> start, const flicks &time) noexcept
{
	return start + -time;
}

constexpr flicks to_flicks(any_duration time) noexcept
{
	return flicks(time.c());
}

inline double to_seconds(any_duration time) noexcept
{
	return sched_time_to_seconds(time.c());
}
} // namespace gamesched

/* Lets SCHED_WAIT() take a duration as well as a number of flicks.  See gamesched/checked.h. */
inline auto sched_checked_(void (*script_wait)(sched_script_ *, int, sched_time)) noexcept
{
	return [script_wait](sched_script_ *run, int number, const auto &delay) {
		if constexpr (std::is_convertible_v<decltype(delay), gamesched::any_duration>)
			script_wait(run, number, gamesched::any_duration(delay).c());
		else
			script_wait(run, number, SCHED_FLICKS_(delay));
	};
}

#endif
