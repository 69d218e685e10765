/* What the model has found, cut down. */
#include "../harness.hpp"

#include <memory>
#include <string>

namespace mended
{
static gs::task_of<int> four()
{
	co_return 4;
}

static gs::task race(gs::event<> &signal, gs::task_of<int> &other, bool &went_on)
{
	co_await gs::when_any(signal, other);
	went_on = true;
}

TEST(detaching_a_cancelled_task_leaves_it_empty)
{
	gs::event<> signal;
	gs::owner life;
	bool went_on = false;
	auto wait = [](gs::event<> &on) -> gs::task { co_await on; };
	auto join = [](gs::task &other, bool &over) -> gs::task {
		co_await gs::when_all(other);
		over = true;
	};
	gs::task first = wait(signal);

	first.cancel();
	first.detach(life);
	CHECK(join(first, went_on).done() && went_on);
}

TEST(a_race_takes_a_task_of_that_has_its_value)
{
	gs::event<> signal;
	gs::task_of<int> full = four();
	bool went_on = false;

	CHECK(race(signal, full, went_on).done() && went_on);
}

struct signs {
	std::string &log;
	char name;

	~signs()
	{
		log += name;
	}
};

static gs::task follow(gs::task &other, std::string &log, char name)
{
	signs last{ log, name };

	co_await other;
}

static gs::task relay(gs::event<> &from, gs::event<> &to)
{
	co_await from;
	to.fire();
	co_await from;
}

/* The part cannot end at once, since it awaits a task that is running. */
TEST(a_part_that_a_cancelled_task_starts_ends_before_it)
{
	auto quit = [](gs::event<> &on, gs::task &self, gs::task &other, std::string &log,
		       bool in_race) -> gs::task {
		signs last{ log, 'w' };

		co_await on;
		self.cancel();
		if (in_race)
			co_await gs::when_any(on, follow(other, log, 'p'));
		else
			co_await follow(other, log, 'p');
		log += '!';
	};

	for (bool in_race : { false, true }) {
		gs::event<> first, second;
		std::string log;
		gs::task running = relay(first, second), whole;

		whole = quit(second, whole, running, log, in_race);
		first.fire();
		CHECK(log == "pw");
	}
}

TEST(a_loser_that_awaits_a_task_does_not_stop_it_awaiting_the_race)
{
	auto decide = [](gs::event<> &on, gs::event<> &win, gs::task &racing,
			 std::string &log) -> gs::task {
		co_await on;
		win.fire();
		co_await racing;
		log += 'd';
	};
	auto compete = [](gs::event<> &win, gs::task &other, std::string &log) -> gs::task {
		co_await gs::when_any(win, follow(other, log, 'l'));
		log += 'r';
	};
	gs::event<> start, win;
	std::string log;
	gs::task racing, decider = decide(start, win, racing, log);

	racing = compete(win, decider, log);
	start.fire();
	CHECK(log == "lrd");
}

TEST(an_owner_that_dies_inside_its_cancel_ends_its_other_tasks_there)
{
	struct destroys {
		std::unique_ptr<gs::owner> &life;
		std::string &log;

		~destroys()
		{
			gs::owner moved(std::move(*life));

			life.reset();
			moved = gs::owner();
			log += 'x';
		}
	};
	auto first = [](gs::event<> &on, std::unique_ptr<gs::owner> &life,
			std::string &log) -> gs::task {
		destroys last{ life, log };

		co_await on;
	};
	gs::event<> never;
	std::string log;
	gs::task idle = relay(never, never);
	auto life = std::make_unique<gs::owner>();

	first(never, life, log).detach(*life);
	follow(idle, log, 'a').detach(*life);
	follow(idle, log, 'b').detach(*life);
	life->cancel();
	CHECK(log == "abx");
}

TEST(a_wait_on_a_new_clock_does_not_count_from_the_old_one)
{
	auto restart = [](gs::clock &time, gs::clock_ref game) -> gs::task {
		gs::task over;

		co_await time.wait(1s);
		time = gs::clock(game);
		co_await gs::when_any(time.wait(1s), over);
		co_await time.wait(100ms);
	};
	gs::loop loop;
	gs::clock time(loop.game());
	gs::task task = restart(time, loop.game());

	play(loop, 10);
	CHECK(!task.done());
	play(loop, 1);
	CHECK(task.done());
}

#ifdef __cpp_exceptions
TEST(a_race_refuses_an_empty_task_of)
{
	gs::event<> signal;
	gs::owner life;
	gs::task_of<int> empty, detached = four();
	bool went_on = false;

	detached.detach(life);
	CHECK(thrown_by([&] { (void)race(signal, empty, went_on).done(); }) == -EINVAL);
	CHECK(thrown_by([&] { (void)race(signal, detached, went_on).done(); }) == -EINVAL);
	CHECK(!went_on);
}

/* The loser cannot end at once, since it awaits the task that is starting the race. */
TEST(a_first_wait_that_is_refused_throws_only_once_its_losers_have_ended)
{
	auto refused = [](gs::task &starter, std::string &log) -> gs::task {
		gs::task_of<int> empty;

		try {
			co_await gs::when_any(follow(starter, log, 'l'), empty);
		} catch (const gs::error &) {
			log += 'c';
		}
	};
	auto start = [](gs::event<> &on, gs::task &self, gs::task &made, std::string &log,
			auto make) -> gs::task {
		co_await on;
		made = make(self, log);
		log += 's';
	};
	gs::event<> signal;
	std::string log;
	gs::task starter, made;

	starter = start(signal, starter, made, log, refused);
	CHECK(thrown_by([&] { signal.fire(); }) == 0 && log == "slc" && made.done());
}
#endif
} // namespace mended
