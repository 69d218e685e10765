/* No exception of a task is lost, or leaves through a call that has nothing to do with it. */
#include "harness.hpp"

#include <memory>
#include <numeric>
#include <thread>
#include <vector>

#ifdef __cpp_exceptions
namespace failures
{
template <typename Call> static std::vector<int> all_thrown_by(Call call)
{
	std::vector<int> numbers;

	try {
		call();
	} catch (const gs::failures &several) {
		CHECK(several.all.size() > 1);
		for (const std::exception_ptr &each : several.all)
			numbers.push_back(thrown_by([&] { std::rethrow_exception(each); }));
	} catch (int number) {
		numbers.push_back(number);
	}
	return numbers;
}

template <typename Awaited> static gs::task fail_on(Awaited &awaited, int number)
{
	co_await awaited;
	throw int(number);
}

static gs::task nap(gs::clock_ref time)
{
	co_await time.wait(100ms);
}

TEST(a_thousand_failures_leave_through_one_fire)
{
	auto loop = std::make_unique<gs::loop>();
	gs::event<> bell;
	gs::owner life;
	std::vector<int> numbers(1000);

	std::iota(numbers.begin(), numbers.end(), 1);
	for (int number : numbers)
		fail_on(bell, number).detach(life);
	CHECK(all_thrown_by([&] { bell.fire(); }) == numbers);
	loop.reset();
	CHECK(gs::queue().tick(0s).value() == 0);
}

TEST(the_failures_of_a_tasks_waiters_leave_through_one_frame)
{
	gs::loop loop;
	gs::owner life;
	gs::task leader = nap(loop.game());

	for (int number : { 1, 2, 3 })
		fail_on(leader, number).detach(life);
	CHECK(all_thrown_by([&] { play(loop, 1); }) == std::vector{ 1, 2, 3 });
	CHECK(loop.frame(1s).ok());
}

TEST(a_failure_leaves_through_the_call_that_ends_a_pause)
{
	gs::loop loop;
	gs::event<> bell;
	gs::owner life;
	gs::task kept = fail_on(bell, 3);

	fail_on(bell, 1).detach(life);
	fail_on(bell, 2).detach(life);
	kept.set_owner(life);
	life.pause();
	bell.fire();
	CHECK(thrown_by([&] { kept.set_owner(nullptr); }) == 3);
	CHECK(all_thrown_by([&] { life.resume(); }) == std::vector{ 1, 2 });
	CHECK(!life.paused() && loop.frame(1s).ok());
}

template <typename Task>
static Task fail_early(gs::clock_ref time, int ticks, token, int &living, gs::task_memory &)
{
	token held(living);

	co_await time.ticks(ticks);
	throw 5;
}

template <typename Task> static Task fail_at_once(gs::clock_ref time)
{
	co_await time.ticks(0);
	throw 6;
}

template <typename Task> static Task fail_twice(gs::clock_ref time)
{
	int living = 0;
	token held(living);

	for (int tries = 0;; tries++) {
		try {
			co_await fail_at_once<Task>(time);
		} catch (int) {
			if (tries)
				throw;
		}
	}
}

template <typename Task> static void fails_through_its_call()
{
	gs::loop loop;
	gs::task_pool<2048> pool;
	int living = 0;
	Task kept;

	for (int ticks : { 0, -1 }) {
		int thrown = thrown_by([&] {
			kept = fail_early<Task>(loop.game(), ticks, token(living), living, pool);
		});

		CHECK(thrown == (ticks ? -EINVAL : 5) && living == 0 && pool.used() == 0);
	}
	/* A sanitizer watches only a frame on the heap. */
	CHECK(thrown_by([&] { kept = fail_at_once<Task>(loop.game()); }) == 6);
	CHECK(thrown_by([&] { kept = fail_twice<Task>(loop.game()); }) == 6);
	CHECK(kept.done() && loop.frame(1s).ok());
}

TEST(a_failure_before_the_first_wait_leaves_through_the_call)
{
	fails_through_its_call<gs::task>();
	fails_through_its_call<gs::task_of<int>>();
}

TEST(a_thread_that_ends_leaves_no_frame_behind)
{
	const long held = allocations - releases;

	std::thread(fails_through_its_call<gs::task>).join();
	CHECK(allocations - releases == held);
}

static gs::task concede(gs::event<> &start, gs::event<> &win)
{
	co_await start;
	win.fire();
	throw 3;
}

static gs::task compete(gs::event<> &start, gs::event<> &win, std::size_t &first)
{
	first = co_await gs::when_any(gs::when_all(gs::when_any(concede(start, win))), win);
}

TEST(the_failure_of_a_loser_leaves_through_the_call_that_resumed_it)
{
	gs::event<> start, win;
	std::size_t first = 0;
	gs::task task = compete(start, win, first);

	CHECK(thrown_by([&] { start.fire(); }) == 3 && first == 1 && task.done());
}

static gs::task outlive(std::vector<gs::task> &minions, int &stage)
{
	co_await gs::when_done(minions);
	stage++;
}

TEST(when_done_leaves_a_failure_to_the_call)
{
	gs::event<> bell;
	std::vector<gs::task> minions;
	int stage = 0;

	minions.push_back(fail_on(bell, 1));
	gs::task boss = outlive(minions, stage);

	CHECK(thrown_by([&] { bell.fire(); }) == 1 && stage == 1);
}

static gs::task outlive_self(gs::event<> &bell, std::vector<gs::task> &all)
{
	co_await bell;
	co_await gs::when_done(all);
}

TEST(when_done_refuses_a_range_with_its_waiter)
{
	gs::loop loop;
	gs::event<> bell;
	std::vector<gs::task> all;

	all.push_back(nap(loop.game()));
	all.push_back(outlive_self(bell, all));
	CHECK(thrown_by([&] { bell.fire(); }) == -EDEADLK && !all[0].done() && all[1].done());
}
} // namespace failures
#endif
