/* Times and results. */
#include "harness.hpp"

#include <algorithm>
#include <cmath>

using std::chrono::duration;

static_assert(gs::to_flicks(1500ms).count() == 1500 * SCHED_MS);
static_assert(gs::to_flicks(duration<int, std::ratio<1, 144>>(144)) == 1s);
static_assert(gs::to_flicks(24h * 365 * 400).count() == SCHED_SECOND * 3600 * 24 * 365 * 400);
static_assert(gs::to_flicks(24h * 365 * 500) == gs::never);
static_assert(gs::to_flicks(-24h * 365 * 500) == -gs::never);
static_assert(gs::to_flicks(std::chrono::nanoseconds::max()) == gs::never);
static_assert(gs::to_flicks(std::chrono::seconds::min()) == -gs::never);
static_assert(gs::to_flicks(duration<std::uint64_t>(UINT64_MAX - 1)) == gs::never);
static_assert(gs::to_flicks(duration<long, std::pico>(1)).count() == 1);
static_assert(!std::is_convertible_v<int, gs::any_duration>);
static_assert(!std::is_convertible_v<double, gs::any_duration>);

TEST(a_time_that_never_comes_stays_so)
{
	gs::loop loop;
	gs::timer timer;

	CHECK(!(loop.timeout() < 500us) && 500us < loop.timeout() && loop.timeout() >= 1ns);
	CHECK(loop.timeout() != 1ns && loop.timeout() > 24h && !(loop.timeout() <= 500us));
	timer.after(loop.game(), gs::never);
	gs::flicks left = timer.remaining();

	CHECK(left + 5s == gs::never && 5ns + left == gs::never && left + left == gs::never);
	CHECK(left - 5s == gs::never && 5s - left == -gs::never && -left - 5s == -gs::never);
	CHECK(2 * left == gs::never && left * -3 == -gs::never && left * 0 == 0s);
	CHECK((left += 5s) == gs::never && (left -= 5s) == gs::never && (left *= 2) == gs::never);
	timer.set_remaining(timer.remaining() + 5s);
	timer.set_remaining(timer.remaining() + 0.5s);
	CHECK(loop.frame(10s).value() == 0 && timer.pending());
	CHECK(std::chrono::steady_clock::now() + loop.timeout() ==
	      std::chrono::steady_clock::time_point::max());
}

TEST(times_do_not_wrap_after_a_year)
{
	constexpr auto year = 24h * 365;
	constexpr std::chrono::nanoseconds wait = 30s;
	gs::queue queue(year);
	gs::timer timer;

	CHECK(queue.now() + wait == year + 30s && wait - queue.now() == 30s - year);
	CHECK(queue.now() > wait && queue.now() == std::chrono::nanoseconds(year));
	timer.at(queue, queue.now() + wait);
	CHECK(timer.remaining() == 30s);
	CHECK(gs::to_flicks(year * 400) + year * 400 == gs::never);
	CHECK(queue.now() * 3 == year * 3 && queue.now() * 500 == gs::never);
	CHECK(gs::flicks(std::chrono::hours::max()) == gs::never);
	CHECK(timer.at(queue, gs::to_flicks(duration<double>(NAN)) * 2 + 1s).error() == -EINVAL);
#ifdef __cpp_impl_three_way_comparison
	CHECK((queue.now() <=> wait) == std::strong_ordering::greater);
#endif
}

TEST(a_date_does_not_wrap_in_any_unit)
{
	auto check = [](auto unit) {
		using date = std::chrono::time_point<std::chrono::system_clock, decltype(unit)>;
		const date today(24h * 365 * 57);
		const gs::flicks time = 1500ms;

		CHECK(today + time == today + 1500ms && time + today == today + 1500ms);
		CHECK(today - time == today - 1500ms);
		CHECK(today + gs::never > today + 24h * 365 * 200 && today - gs::never < date());
	};

	check(1ns);
	check(duration<std::int64_t, std::ratio<1, 10000000>>());
	check(1us);
	check(1s);
	check(1.0s);
}

TEST(flicks_are_still_a_duration)
{
	const gs::flicks time = 1500ms;

	CHECK(std::chrono::duration_cast<std::chrono::milliseconds>(time).count() == 1500);
	CHECK(duration<double>(time).count() == 1.5 && time / 500ms == 3 && time % 1s == 500ms);
	CHECK(time / 3 == 500ms && time * 0.5 == 750ms && time < 1.6s);
	CHECK(std::max(1s - time, gs::flicks::zero()) == 0s);
}

TEST(times_round_as_in_c)
{
	for (std::int64_t base : { INT64_C(0), INT64_MAX - 700, INT64_MIN + 701 })
		for (std::int64_t step = -700; step < 700; step++)
			CHECK(gs::to_flicks(std::chrono::nanoseconds(base + step)).count() ==
			      sched_time_from_ns(base + step));
	CHECK(gs::to_flicks(0.25s) == 250ms);
	CHECK(gs::to_flicks(duration<float, std::milli>(1.5F)) == 1500us);
	CHECK(gs::to_flicks(duration<double>(INFINITY)) == gs::never);
	CHECK(gs::to_seconds(1500ms) == 1.5);
}

TEST(bad_input_is_refused_and_changes_nothing)
{
	gs::loop loop;
	gs::timer timer;
	int ran = 0;

	timer.after(loop.game(), 1s, [&] { ran = 1; });
	CHECK(timer.after(loop.game(), duration<double>(NAN), [&] { ran = 2; }).error() == -EINVAL);
	CHECK(timer.every(loop.game(), 0s, [&] { ran = 3; }).error() == -EINVAL);
	CHECK(timer.every_n(loop.game(), 1s, -1).error() == -EINVAL);
	CHECK(timer.every_n(loop.game(), 1s, INT64_C(1) << 32 | 1).error() == -EINVAL);
	CHECK(timer.set_runs_left(-1).error() == -EINVAL);
	CHECK(timer.set_catch_up_cap(-1).error() == -EINVAL);
	CHECK(!timer.after(gs::clock_ref(), 1s).ok());
	CHECK(loop.frame(-1s).error() == -ERANGE);
	loop.game().set_scale(-1).ignore();
	play(loop, 10);
	CHECK(ran == 1);
}

TEST(alone_an_error_is_ignored)
{
	gs::loop loop;

	loop.game().set_scale(-1);
}

#ifdef __cpp_exceptions
TEST(an_error_that_nobody_looks_at_is_thrown)
{
	gs::loop loop;
	gs::timer timer;

	CHECK(thrown_by([&] { loop.game().set_scale(-1); }) == -EINVAL);
	CHECK(thrown_by([&] { loop.frame(-1s).value(); }) == -ERANGE);
	CHECK(thrown_by([&] { gs::clock orphan{ gs::clock_ref() }; }) == -EINVAL);
	CHECK(thrown_by([&] { gs::queue bad{ duration<double>(NAN) }; }) == -EINVAL);
	timer.after(loop.game(), 1s);
	CHECK(thrown_by([&] { timer.remaining_on(loop.real()); }) == -EINVAL);
	CHECK(thrown_by([&] {
		      gs::result kept = loop.frame(-1s);

		      throw 7;
	      }) == 7);
}
#endif
