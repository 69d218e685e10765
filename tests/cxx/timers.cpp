/* What a timer can do, and what its callback may do to it. */
#include "harness.hpp"

#include <array>
#include <memory>
#include <string>
#include <vector>

TEST(each_way_of_arming_runs_when_it_should)
{
	gs::loop loop;
	gs::timer timers[10];
	std::string log;
	auto note = [&](char mark) { return [&log, mark] { log += mark; }; };

	loop.set_step(50ms);
	timers[0].after(loop.game(), 150ms, note('a'));
	timers[1].at(loop.real(), 300ms, note('b'));
	timers[2].every(loop.game(), 200ms, note('c'));
	timers[3].every(loop.game(), 0s, 400ms, note('d'));
	timers[4].every_n(loop.game(), 100ms, 2, note('e'));
	timers[5].every_n(loop.game(), 300ms, 50ms, 1, note('f'));
	timers[6].after_ticks(loop.game().fixed(), 5, note('g'));
	timers[7].next_tick(loop.game().update(), note('h'));
	timers[8].each_tick(loop.game(), note('|'));
	timers[9].after(loop.game(), 0s);
	play(loop, 4);
	CHECK(log == "h|de|acegb|f|dc");
}

TEST(a_wait_can_be_read_and_edited)
{
	gs::loop loop;
	gs::clock slow(loop.game());
	gs::timer timer;

	CHECK(timer.stretch(2).value() == 0 && timer.run().value() == 0);
	slow.set_scale(0.5);
	timer.every(loop.game(), 1s);
	play(loop, 2);
	CHECK(timer.elapsed() == 200ms && timer.remaining() == 800ms && timer.end() == 1s);
	CHECK(timer.stretch(2).value() == 1 && timer.period() == 2s && timer.progress() == 0.2);
	timer.set_duration(1s);
	timer.set_queue(slow);
	CHECK(timer.duration() == 1s && timer.remaining_on(loop.game()) == 1200ms);
	timer.set_late_policy(SCHED_LATE_SKIP);
	timer.set_period(10ms);
	timer.set_runs_left(3);
	timer.set_remaining(10ms);
	timer.set_priority(-3);
	timer.set_name("t");
	timer.pause();
	CHECK(timer.paused() && timer.priority() == -3 && *timer.name() == 't');
	timer.resume();
	play(loop, 1);
	CHECK(timer.late() == 40ms && timer.missed() == 4 && timer.runs_left() == 2);
	timer.set_late_policy(SCHED_LATE_CATCH_UP);
	timer.set_catch_up_cap(1);
	CHECK(loop.frame(100ms).value() == 1);
	CHECK(timer.after_if_later(slow, 1s).value() == 1);
	CHECK(timer.after_if_earlier(slow, 2s).value() == 0);
	timer.after_ticks(slow, 3);
	CHECK(timer.ticks_left() == 3 && timer.cancel() && !sched_node_pending(timer.c()));
}

TEST(a_callback_destroys_its_timer_and_keeps_its_captures)
{
	gs::loop loop;
	auto timer = std::make_unique<gs::timer>();
	int living = 0, seen = 0;

	timer->every(loop.game(), 100ms, [&, held = token(living), box = std::make_unique<int>(4)] {
		timer.reset();
		seen += *box + held.living();
	});
	play(loop, 3);
	CHECK(seen == 5 && living == 0 && loop.count() == 0);
}

TEST(a_callback_moves_its_timer_and_keeps_its_state)
{
	gs::loop loop;
	auto timer = std::make_unique<gs::timer>();
	std::string seen;

	timer->every(loop.game(), 100ms, [&, text = std::string()]() mutable {
		timer = std::make_unique<gs::timer>(std::move(*timer));
		seen = text += 'x';
	});
	play(loop, 20);
	CHECK(seen == std::string(20, 'x'));
}

TEST(a_callback_gives_its_timer_another)
{
	gs::loop loop;
	gs::timer timer;
	int living = 0, seen = 0;

	timer.after(loop.game(), 50ms, [&, held = token(living)](gs::timer &self) {
		self.then(150ms, [&] { seen += 10; });
		seen += held.living();
	});
	play(loop, 1);
	CHECK(seen == 1 && living == 0 && timer.end() == 200ms);
	play(loop, 1);
	timer.after(loop.game(), 0s);
	play(loop, 1);
	CHECK(seen == 21);
	timer.set_callback(nullptr);
	timer.after(loop.game(), 0s);
	play(loop, 1);
	timer.after(loop.game(), 0s, static_cast<void (*)()>(nullptr));
	CHECK(loop.frame(0s).value() == 1 && seen == 21);
}

TEST(a_callback_runs_its_own_timer)
{
	gs::loop loop;
	gs::timer timer;
	int seen = 0;

	timer.every(loop.game(), 1s, [&, depth = 0]() mutable {
		if (++depth < 3)
			timer.run();
		seen += depth;
	});
	CHECK(timer.run().value() == 1 && seen == 9);
}

TEST(a_tracer_sees_the_callback_inside_its_run)
{
	struct recorder : sched_tracer {
		std::string seen;
	} tracer{};
	gs::loop loop;
	gs::timer timer;

	tracer.event = [](sched_tracer *self, sched_event event, const sched_node *) {
		if (event == SCHED_EVENT_RUN || event == SCHED_EVENT_DONE)
			static_cast<recorder *>(self)->seen += event == SCHED_EVENT_RUN ? '(' : ')';
	};
	sched_loop_set_tracer(loop.c(), &tracer);
	timer.every(loop.game(), 1s, [&] { tracer.seen += 'x'; });
	timer.run();
	CHECK(tracer.seen == "(x)");
#ifdef __cpp_exceptions
	timer.set_callback([] { throw 7; });
	CHECK(thrown_by([&] { timer.run(); }) == 7 && tracer.seen == "(x)()");
#endif
}

TEST(endless_recursion_is_refused)
{
	gs::queue queue;
	gs::timer timer;
	int runs = 0, refusals = 0;

	timer.every(queue, 1s, [&] {
		runs++;
		refusals += timer.run().error() == -ELOOP;
	});
	CHECK(timer.run().value() == 1 && runs == 100 && refusals == 1);
	CHECK(timer.run().value() == 1 && runs == 200 && refusals == 2);
#ifdef __cpp_exceptions
	timer.set_callback([&] { timer.run(); });
	CHECK(thrown_by([&] { timer.run(); }) == -ELOOP);
	timer.set_callback([&] { runs++; });
	CHECK(timer.run().value() == 1 && runs == 201);
#endif
}

TEST(a_run_that_is_refused_keeps_the_callback)
{
	gs::loop loop;
	gs::timer timer;
	int runs = 0;

	timer.after(loop.game(), 1s, [&] { runs++; });
	loop.set_enabled(false);
	CHECK(timer.run().error() == -EPERM);
	loop.set_enabled(true);
	CHECK(timer.run().value() == 1 && runs == 1);
}

TEST(captures_may_own_their_timer)
{
	gs::loop loop;
	auto shared = std::make_shared<gs::timer>();
	std::weak_ptr<gs::timer> watch = shared;
	gs::timer &timer = *shared;

	timer.after(loop.game(), 1s, [self = std::move(shared)] {});
	timer.after(loop.game(), 1s, [] {});
	CHECK(watch.expired() && loop.count() == 0);
}

TEST(a_queue_has_a_calendar_of_its_own)
{
	auto queue = std::make_unique<gs::queue>();
	auto lent = std::make_unique<sched_calendar>();
	const sched_calendar *own = queue->c()->calendar;
	std::vector<gs::timer> timers(500);
	char record[SCHED_RECORD_MAX];

	queue->save(record, sizeof(record));
	queue->load(record, sizeof(record));
	CHECK(own && queue->c()->calendar == own);
	for (gs::timer &each : timers)
		each.after(*queue, 1ms * queue->count());
	queue->set_calendar(lent.get());
	CHECK(queue->c()->calendar == lent.get());
	queue->set_calendar(nullptr);
	lent.reset();
	queue = std::make_unique<gs::queue>(std::move(*queue));
	CHECK(queue->c()->calendar == own && queue->tick(1s).value() == 500);
}

TEST(a_larger_timer_holds_a_larger_callback)
{
	struct alignas(32) wide {
		unsigned char bytes[96];
	} data{ { 9 } };
	gs::queue queue;
	int seen = 0;
	gs::basic_timer<128, 32> timer([data, &seen] { seen = data.bytes[0]; });

	timer.after(queue, 1s);
	CHECK(queue.next() == 1s && queue.count() == 1 && queue.tick(1s).value() == 1 && seen == 9);
}

namespace
{
struct shape {
	virtual void hit()
	{
		hits += 100;
	}
	shape() = default;
	shape(shape &&) = default;
	shape &operator=(shape &&) = default;
	virtual ~shape() = default;

	int hits = 0;
};

struct named {
	std::string name = "orc";
};

struct orc : named, shape {
	void hit() override
	{
		hits++;
	}
	void grow()
	{
		name += '!';
	}

	gs::owner life;
	gs::member_timer<&orc::grow> growth{ this, life };
	gs::member_timer<&shape::hit, orc> blows[2]{ gs::member_timer<&shape::hit, orc>(this),
						     gs::member_timer<&shape::hit, orc>(this) };
};

struct chief : virtual named {
	void shout()
	{
		name += '?';
	}

	gs::member_timer<&chief::shout> voice{ this };
};
} // namespace

static_assert(std::is_nothrow_move_constructible_v<orc> && std::is_nothrow_move_assignable_v<orc>);

TEST(a_member_timer_finds_its_object_after_moves)
{
	gs::loop loop;
	std::vector<orc> orcs;
	chief first;

	for (int i = 0; i < 9; i++) {
		orcs.emplace_back().growth.every(loop.game(), 100ms);
		orcs.back().blows[1].every_n(loop.game(), 100ms, i + 1);
	}
	orcs.erase(orcs.begin());
	orcs[0].life.cancel();
	first.voice.after(loop.game(), 0s);
	chief second(std::move(first));

	play(loop, 3);
	CHECK(orcs[0].name == "orc" && orcs[0].hits == 2 && second.name == "orc?");
	CHECK(orcs[7].name == "orc!!!" && orcs[7].hits == 3);
}

TEST(alone_a_member_timer_is_outside_its_object)
{
	chief object;
	gs::member_timer<&chief::shout> stray(&object);
}

TEST(timers_clocks_and_owners_do_not_allocate)
{
	long before = allocations;
	gs::loop loop;
	gs::queue queue;
	int runs = 0;

	CHECK(allocations == before + 2);
	gs::clock clock(loop.game());
	gs::owner owner;
	gs::timer timer(owner), other;

	timer.every(clock, 10ms, [&runs, large = std::array<char, 40>()] { runs += 1 + large[0]; });
	other = std::move(timer);
	gs::clock moved_clock(std::move(clock));
	gs::owner moved_owner(std::move(owner));
	gs::loop moved_loop(std::move(loop));

	play(moved_loop, 5);
	CHECK(other.set_priority(999).error() == -EINVAL);
	CHECK(runs == 50 && moved_owner.cancel() == 1 && allocations == before + 2);
}

#ifdef __cpp_exceptions
TEST(an_exception_leaves_through_frame_and_loses_nothing)
{
	gs::loop loop;
	gs::timer thrower, other;
	int runs = 0;

	thrower.every(loop.game().fixed(), 100ms, [throws = 0]() mutable {
		if (++throws < 3)
			throw int(throws);
	});
	other.every(loop.game(), 100ms, [&] { runs++; });
	CHECK(thrown_by([&] { loop.frame(100ms); }) == 1 && runs == 0);
	CHECK(thrown_by([&] { loop.frame(100ms); }) == 2 && runs == 1);
	loop.frame(100ms);
	CHECK(runs == 3 && loop.game().now() == 300ms);
}

TEST(an_exception_from_run_can_be_caught_in_a_callback)
{
	gs::queue queue;
	gs::timer outer, inner, last;
	int caught = 0;

	inner.after(queue, 9s, [] { throw 5; });
	outer.after(queue, 1s, [&] {
		caught = thrown_by([&] { inner.run(); });
		CHECK(queue.tick(1s).error() == -EBUSY);
	});
	last.after(queue, 1s, [] { throw 6; });
	CHECK(thrown_by([&] { queue.tick(1s); }) == 6 && caught == 5 && !inner.pending());
	CHECK(queue.tick(2s).ok());
}
#endif
