/* Races, joins, events and values. */
#include "harness.hpp"

#include <memory>
#include <string>
#include <vector>

namespace races
{
/* Writes its mark when it is destroyed. */
struct last_words {
	~last_words()
	{
		log += mark;
	}

	std::string &log;
	char mark;
};

static gs::task act(gs::clock_ref time, gs::flicks length, std::string &log, char mark)
{
	last_words ended{ log, '~' };

	co_await time.wait(length);
	log += mark;
}

static char digit(std::size_t number)
{
	return static_cast<char>('0' + number);
}

static gs::task duel(gs::clock_ref time, std::string &log)
{
	std::size_t first =
		co_await gs::when_any(act(time, 550ms, log, 's'), act(time, 500ms, log, 'h'));

	log += digit(first);
}

TEST(only_the_winner_of_a_race_ends)
{
	gs::loop loop;
	std::string log;
	gs::task task = duel(loop.game(), log);

	play(loop, 2, 200ms);
	CHECK(log.empty() && !task.done());
	play(loop, 1, 200ms);
	CHECK(log == "h~~1" && task.done() && loop.count() == 0);
}

static gs::task listen(gs::event<int> &event, std::string &log, char mark)
{
	for (;;) {
		int value = co_await event;

		log += { mark, digit(static_cast<std::size_t>(value)) };
	}
}

static gs::task listen_briefly(gs::clock_ref time, gs::event<int> &event, std::string &log)
{
	std::size_t first = co_await gs::when_any(time.wait(1s), event);

	log += { 'r', digit(first) };
}

TEST(waiters_see_each_event_in_the_order_in_which_they_came)
{
	gs::loop loop;
	gs::event<int> event;
	std::string log;

	event.fire(1);
	gs::task a = listen(event, log, 'a');
	gs::task racer = listen_briefly(loop.game(), event, log);
	gs::task b = listen(event, log, 'b');
	long before = allocations;

	CHECK(!a.done() && !sched_node_pending(a.c()) && sched_node_pending(racer.c()));
	event.fire(7);
	gs::event<int> moved = std::move(event);

	b.cancel();
	CHECK(log == "a7r1b7" && allocations == before && loop.count() == 0);
	moved.fire(9); /* It then waits for the one that it was given, which is still there. */
	CHECK(log == "a7r1b7a9");
	event = {};
	CHECK(a.done() && !a.c());
}

TEST(a_paused_waiter_keeps_the_value)
{
	gs::event<int> event;
	gs::owner first;
	std::string log;
	gs::task task = listen(event, log, 'a');

	task.set_owner(first);
	first.pause();
	first.pause();
	event.fire(7);
	event.fire(9);
	gs::owner life = std::move(first);

	life.resume();
	CHECK(log.empty() && !task.done());
	life.resume();
	CHECK(log == "a7");
	life.pause();
	event.fire(3);
	task.set_owner(nullptr);
	CHECK(log == "a7a3");
}

TEST(an_event_does_not_resume_the_dead)
{
	gs::event<int> event;
	gs::owner life([](sched_owner *) { return false; });
	std::string log;
	gs::task task = listen(event, log, 'a');

	task.set_owner(life);
	event.fire(7);
	CHECK(log.empty() && task.done());
}

template <typename T> static gs::task_of<T> give(gs::clock_ref time, int frames, T value)
{
	co_await time.ticks(frames);
	co_return value;
}

static gs::task add_up(gs::clock_ref time, gs::task_of<std::string> &named, std::string &log)
{
	log += digit(co_await give(time, 1, std::size_t(4)));
	log += digit(co_await give(time, 0, std::size_t(5)));
	auto owning = give(time, 1, std::make_unique<char>('6'));
	auto six = co_await std::move(owning);

	log += *six;
	log += co_await named;
	log += co_await named;
}

TEST(a_task_gives_its_waiters_a_value)
{
	gs::loop loop;
	std::string a, b, text(40, 'x');
	auto named = give(loop.game(), 3, text);
	gs::task one = add_up(loop.game(), named, a), two = add_up(loop.game(), named, b);

	play(loop, 3);
	CHECK(a == "456" + text + text && b == a && one.done() && two.done());
	named = give(loop.game(), 1, text);
	named.cancel();
	one = add_up(loop.game(), named, a = "");
	play(loop, 2);
	CHECK(a == "456" && one.done() && !one.c());
}

static gs::task join(gs::task &a, gs::task &b, std::string &log)
{
	last_words ended{ log, '.' };

	co_await gs::when_all(a, b);
	log += 'j';
}

TEST(a_join_ends_its_waiter_whenever_a_task_is_cancelled)
{
	for (int cancel_at : { -1, 0, 2, 4 }) {
		gs::loop loop;
		std::string log, unread;
		gs::task a = act(loop.game(), 100ms, unread, 'a');
		gs::task b = act(loop.game(), 300ms, unread, 'b');

		if (cancel_at < 0)
			b.cancel();
		gs::task waiter = join(a, b, log);

		play(loop, cancel_at < 0 ? 0 : cancel_at);
		b.cancel();
		CHECK(log == (cancel_at == 4 ? "j." : ".") && waiter.done() && !waiter.c());
	}
}

static gs::task every_kind(gs::clock_ref time, gs::event<> &bell, const bool &flag,
			   std::string &log)
{
	for (;;) {
		std::size_t first = co_await gs::when_any(
			time.wait(450ms), bell, time.until([&] { return flag; }),
			gs::when_all(time.ticks(6), time.wait(1ms)));

		log += digit(first);
		if (first == 2)
			break;
	}
	log += digit(co_await gs::when_any(time.ticks(1), time.ticks(0), time.ticks(0)));
	log += digit(co_await gs::when_any(time.wait(1h), gs::when_all(time.ticks(2), bell)));
}

TEST(a_race_takes_every_kind_of_wait_and_allocates_nothing)
{
	gs::loop loop;
	gs::event<> bell;
	gs::owner life;
	std::string log;
	bool flag = false;
	gs::task task = every_kind(loop.game(), bell, flag, log);
	long before = allocations;

	task.set_owner(life);
	play(loop, 5);
	bell.fire();
	life.pause();
	play(loop, 20);
	life.resume();
	play(loop, 6, 10ms);
	CHECK(log == "013");
	flag = true; // NOLINT(clang-analyzer-deadcode.DeadStores): the task reads it
	play(loop, 3);
	CHECK(log == "01321" && !task.done());
	bell.fire();
	CHECK(log == "013211" && task.done() && loop.count() == 0 && allocations == before);
}

static gs::task ring_bell(gs::clock_ref time, gs::event<> &bell, std::string &log)
{
	[[maybe_unused]] last_words ended{ log, '~' };

	co_await time.next_frame();
	bell.fire();
	log += 'f';
	co_await time.next_frame();
	CHECK(false);
}

static gs::task hear_own_bell(gs::clock_ref time, std::string &log)
{
	gs::event<> bell;
	std::size_t first = co_await gs::when_any(ring_bell(time, bell, log), bell);

	log += digit(first);
}

TEST(a_loser_that_is_running_ends_before_the_waiter_goes_on)
{
	gs::loop loop;
	std::string log;
	gs::task task = hear_own_bell(loop.game(), log);

	play(loop, 1);
	CHECK(log == "f~1" && task.done());
}

static gs::task fade(gs::clock_ref time, int &draws)
{
	for (;;) {
		draws++;
		co_await time.next_frame();
	}
}

static gs::task cutscene(gs::clock_ref time, int &draws, std::string &log)
{
	for (char cue = 'a'; cue <= 'c'; cue++) {
		co_await gs::when_any(time.wait(2s), fade(time, draws));
		log += cue;
	}
}

TEST(a_skipped_cutscene_gives_every_cue_in_that_frame)
{
	gs::loop loop;
	gs::clock time(loop.game());
	std::string log;
	int draws = 0;
	gs::task task = cutscene(time, draws, log);

	play(loop, 5);
	CHECK(draws == 6 && sched_node_progress(task.c()) == 0.25);
	time.skip(6s);
	play(loop, 1);
	CHECK(log == "abc" && task.done());
}

static gs::task beat_through_races(gs::clock_ref time, gs::event<> &silent)
{
	std::string unread;

	for (int beat = 0; beat < 50; beat++) {
		co_await gs::when_any(silent, act(time, 70ms, unread, 'a'));
		co_await gs::when_all(time.wait(10ms), gs::when_any(time.wait(30ms), silent));
	}
}

TEST(waits_do_not_drift_through_races)
{
	gs::loop loop;
	gs::event<> silent;
	int frames = 0;

	for (gs::task task = beat_through_races(loop.game(), silent); !task.done(); frames++)
		loop.frame(33ms);
	CHECK(frames == 152); /* 5 s */
}

static gs::task pulse(gs::clock_ref time)
{
	co_await time.wait(40ms);
}

static gs::task pulses(gs::clock_ref time, int how)
{
	for (int beat = 0; beat < 100; beat++) {
		if (how == 0) {
			co_await pulse(time);
			continue;
		}
		gs::task named[] = { pulse(time), pulse(time) };

		if (how == 1)
			co_await named[0];
		else if (how == 2)
			co_await gs::when_any(named[0], named[1]);
		else if (how == 3)
			co_await gs::when_all(named[0], named[1]);
		else
			co_await gs::when_done(named);
	}
}

TEST(named_and_temporary_tasks_keep_the_same_time)
{
	for (int how = 0; how < 5; how++) {
		gs::loop loop;
		int frames = 0;

		for (gs::task task = pulses(loop.game(), how); !task.done(); frames++)
			loop.frame(gs::flicks(SCHED_SECOND / 60));
		CHECK(frames == 240);
	}
}

static gs::task fire_twice(gs::event<int> &event, std::string &log)
{
	event.fire(1);
	event.fire(2);
	log += '.';
	co_return;
}

TEST(a_task_that_fires_resumes_the_waiters_inside_that_call)
{
	gs::event<int> event;
	std::string log;
	gs::task listener = listen(event, log, 'a');

	CHECK(fire_twice(event, log).done() && log == "a1a2.");
}

static gs::task first_join(gs::task &other, int &living)
{
	token held(living);

	co_await gs::when_all(other);
	CHECK(false);
}

TEST(a_task_whose_first_wait_cannot_end_is_over_when_the_call_returns)
{
	gs::loop loop;
	gs::task cancelled = pulse(loop.game());
	int living = 0;

	cancelled.cancel();
	gs::task waiter = first_join(cancelled, living);

	CHECK(waiter.done() && living == 0 && first_join(waiter, living).done());
}

struct alignas(32) wide {
	wide() noexcept
	{
		volatile auto address = reinterpret_cast<std::uintptr_t>(this);

		CHECK(address % 32 == 0);
	}
	wide(const wide &) noexcept : wide()
	{
	}
};

static gs::task_of<wide> give_wide(gs::clock_ref time, gs::task_memory &)
{
	co_await time.next_frame();
	co_return wide();
}

static gs::task take_wide(gs::clock_ref time, gs::event<wide> &event, gs::task_memory &memory)
{
	co_await give_wide(time, memory);
	gs::task_of<wide> named = give_wide(time, memory);

	co_await named;
	co_await event;
}

TEST(values_are_aligned_in_every_frame)
{
	gs::loop loop;
	gs::task_pool<2048 + 16, 8> pool;
	gs::event<wide> event;
	std::vector<gs::task> tasks(4);

	for (gs::task &each : tasks)
		each = take_wide(loop.game(), event, pool);
	play(loop, 2);
	event.fire({});
	CHECK(pool.used() == 0);
}

static gs::task boss(std::vector<gs::task> &minions, std::string &log)
{
	co_await gs::when_done(minions);
	minions.clear();
	log += 'B';
}

TEST(when_done_waits_for_every_task_however_it_ends)
{
	gs::loop loop;
	gs::owner life;
	std::string log;
	std::vector<gs::task> minions(2);
	auto time = std::make_unique<gs::clock>(loop.game());

	CHECK(boss(minions, log).done() && log == "B");
	minions.resize(1);
	minions.push_back(act(*time, 1h, log, 'a'));
	minions.push_back(act(loop.game(), 1h, log, 'b'));
	minions.push_back(act(loop.game(), 1h, log, 'c'));
	minions.back().set_owner(life);
	minions.push_back(act(loop.game(), 200ms, log, 'd'));
	gs::task task = boss(minions, log);

	time.reset();
	life.cancel();
	minions.erase(minions.begin(), minions.begin() + 3);
	minions.shrink_to_fit();
	play(loop, 1);
	CHECK(log == "B~~~" && !task.done());
	play(loop, 1);
	CHECK(log == "B~~~d~B" && task.done() && loop.count() == 0);
}

TEST(when_done_does_not_go_on_inside_the_erasing_of_the_last_task)
{
	gs::loop loop;
	std::string log;
	std::vector<gs::task> minions;
	auto time = std::make_unique<gs::clock>(loop.game());

	minions.push_back(act(*time, 1h, log, 'a'));
	gs::task task = boss(minions, log);

	minions.clear();
	time.reset();
	CHECK(log == "~" && !task.done());
	play(loop, 1);
	CHECK(log == "~B" && task.done() && loop.count() == 0);
}

static gs::task lurk(gs::event<> &alarm, gs::clock_ref time, bool in_race, std::string &log)
{
	co_await alarm;
	if (in_race)
		co_await gs::when_any(act(time, 1h, log, 'a'), alarm);
	else
		co_await time.wait(1h);
}

TEST(when_done_finds_a_clock_that_its_last_task_came_to_later)
{
	for (bool in_race : { false, true }) {
		gs::loop loop;
		gs::event<> alarm;
		std::string log, unread;
		std::vector<gs::task> minions;

		minions.push_back(lurk(alarm, loop.game(), in_race, unread));
		gs::task task = boss(minions, log);

		alarm.fire();
		minions.clear();
		CHECK(log.empty());
		play(loop, 1);
		CHECK(log == "B" && loop.count() == 0);
	}
}

TEST(when_done_does_not_wait_for_a_task_that_c_has_left_done)
{
	gs::loop loop;
	std::string log;
	std::vector<gs::task> minions;

	minions.push_back(act(loop.game(), 1h, log, 'a'));
	sched_node_cancel(minions[0].c());
	CHECK(boss(minions, log).done() && log == "~B");
}

static gs::task enrage(gs::clock_ref time, gs::task_of<int> (&minions)[2], std::string &log)
{
	std::size_t first = co_await gs::when_any(gs::when_done(minions), time.wait(250ms));

	log += digit(first);
}

TEST(when_done_can_race_and_leaves_its_tasks_running)
{
	gs::loop loop;
	std::string log;
	gs::task_of<int> minions[] = { give(loop.game(), 1, 1), give(loop.game(), 4, 2) };
	gs::task task = enrage(loop.game(), minions, log);

	play(loop, 3);
	CHECK(log == "1" && loop.count() == 1);
	task = enrage(loop.game(), minions, log);
	play(loop, 1);
	CHECK(log == "10" && loop.count() == 0);
}

#ifdef __cpp_exceptions
static gs::task fail_after(gs::clock_ref time, int frames, int number)
{
	co_await time.ticks(frames);
	throw int(number);
}

static gs::task survive(gs::clock_ref time, gs::task &self, std::string &log)
{
	for (int attempt = 0; attempt < 5; attempt++) {
		gs::task_of<int> empty;

		try {
			if (attempt == 0)
				co_await gs::when_all(act(time, 1h, log, 'x'),
						      fail_after(time, 1, 1));
			else if (attempt == 1)
				co_await gs::when_any(fail_after(time, 1, 2),
						      fail_after(time, 2, 3));
			else if (attempt == 2)
				co_await gs::when_any(time.wait(1h), time.ticks(-1));
			else if (attempt == 3)
				co_await gs::when_any(time.wait(1h), self);
			else
				co_await empty;
		} catch (int number) {
			log += digit(static_cast<std::size_t>(number));
		} catch (const gs::error &error) {
			log += error.code().value() == EDEADLK ? 'd' : 'e';
		}
	}
}

TEST(a_failure_in_a_race_ends_the_rest)
{
	gs::loop loop;
	std::string log;
	gs::task task;

	task = survive(loop.game(), task, log);
	play(loop, 2);
	CHECK(log == "~12ede" && task.done() && loop.count() == 0 && loop.frame(1s).ok());
}
#endif
} // namespace races
