/* Long chains of tasks.  matrix.sh runs these on a stack of 256 KB. */
#include "harness.hpp"

#include <optional>
#include <span>
#include <vector>

namespace chains
{
constexpr std::size_t length = 100000;

static gs::task relay(gs::event<std::size_t> &from, gs::event<std::size_t> &to, std::size_t &most)
{
	most = co_await from;
	to.fire(most + 1);
}

TEST(tasks_that_each_fire_the_next_ones_event_all_run)
{
	std::vector<gs::event<std::size_t>> events(length + 1);
	gs::owner life;
	std::size_t most = 0;

	for (std::size_t i = 0; i < length; i++)
		relay(events[i], events[i + 1], most).detach(life);
	events[0].fire(1);
	CHECK(most == length);
}

static gs::task unfreeze(gs::event<> &bell, gs::owner &next, std::size_t &woken)
{
	co_await bell;
	woken++;
	next.resume();
}

TEST(tasks_that_each_end_the_next_ones_pause_all_run)
{
	std::vector<gs::owner> owners(length + 1);
	gs::event<> bell;
	std::size_t woken = 0;

	for (std::size_t i = 0; i < length; i++) {
		unfreeze(bell, owners[i + 1], woken).detach(owners[i]);
		owners[i].pause();
	}
	bell.fire();
	owners[0].resume();
	CHECK(woken == length);
}

static gs::task listen(gs::event<> &bell)
{
	co_await bell;
}

static gs::task avenge(std::span<gs::task> fallen, gs::task &next)
{
	co_await gs::when_done(fallen);
	next.cancel();
}

TEST(tasks_that_each_cancel_what_the_next_outlives_all_run)
{
	gs::event<> silent;
	std::vector<gs::task> victims(length / 10);
	gs::owner life;

	for (gs::task &each : victims)
		each = listen(silent);
	for (std::size_t i = 1; i < victims.size(); i++)
		avenge({ &victims[i - 1], 1 }, victims[i]).detach(life);
	victims.front().cancel();
	CHECK(victims.back().done());
}

static gs::task hold_event(gs::event<> *&newest, int &living)
{
	token held(living);
	gs::event<> own;

	co_await *std::exchange(newest, &own);
}

static gs::task hold_clock(gs::clock_ref game, gs::clock_ref &newest, int &living)
{
	token held(living);
	gs::clock own(game);
	gs::clock_ref before = std::exchange(newest, own);

	co_await before.wait(1s);
}

TEST(tasks_that_each_hold_what_the_next_waits_on_all_end)
{
	gs::loop loop;
	gs::owner life;
	std::optional<gs::event<>> event(std::in_place);
	gs::clock clock(loop.game());
	gs::event<> *newest_event = &*event;
	gs::clock_ref newest_clock = clock;
	int living = 0;

	for (std::size_t i = 0; i < length / 10; i++) {
		hold_event(newest_event, living).detach(life);
		hold_clock(loop.game(), newest_clock, living).detach(life);
	}
	event.reset();
	CHECK(living == length / 10);
	clock.fini();
	CHECK(living == 0);
}

/* Each state must end while the one before still has its locals. */
struct depth {
	~depth()
	{
		CHECK(!before || before->number == number - 1);
		number = 0;
	}

	const depth *before;
	std::size_t number;
};

static gs::task state(gs::clock_ref time, gs::event<> &quit, const depth *before, int &living)
{
	token held(living);
	const depth own{ before, before ? before->number + 1 : 1 };

	co_await time.next_frame();
	if (own.number == length) {
		co_await quit;
		co_return;
	}
	gs::task next = state(time, quit, &own, living);

	if (own.number % 2)
		co_await next;
	else
		co_await gs::when_all(gs::when_any(next));
}

TEST(hand_overs_through_local_tasks_end_in_every_way)
{
	enum { returns, from_the_top, from_the_bottom };

	for (int way : { returns, from_the_top, from_the_bottom }) {
		gs::loop loop;
		gs::event<> quit;
		int living = 0;
		gs::task task = state(loop.game(), quit, nullptr, living);

		play(loop, length);
		CHECK(living == length && !task.done());
		if (way == returns)
			quit.fire();
		else if (way == from_the_top)
			task.cancel();
		else
			quit = {};
		CHECK(living == 0 && task.done());
	}
}
} // namespace chains
