/* Beats, cooldowns, stuns and wakes give the same result at any frame rate. */
#include "harness.hpp"

#include <memory>
#include <vector>

namespace rates
{
constexpr int hertz[] = { 20, 30, 60, 144 };

gs::flicks frame_at(int rate)
{
	return gs::flicks(SCHED_SECOND / rate);
}

struct actor {
	explicit actor(gs::loop &loop) : time(loop.game())
	{
	}

	void act()
	{
		acts++;
	}

	gs::clock time;
	gs::owner life;
	gs::member_timer<&actor::act> action{ this, life };
	gs::timer stun;
	int acts = 0;
};
} // namespace rates

TEST(game_time_loses_no_beat_and_wall_time_skips)
{
	for (int rate : rates::hertz) {
		gs::loop loop;
		int beats = 0, polls = 0;
		gs::timer beat([&] { beats++; }), poll([&] { polls++; });

		beat.every(loop.game(), 10ms);
		poll.every(loop.real(), 1ms);
		play(loop, 10 * rate, rates::frame_at(rate));
		CHECK(beats == 1000 && polls == 10 * rate);
	}
}

TEST(zero_runs_are_none)
{
	gs::loop loop;
	int doses = 0;
	gs::timer poison([&] { doses++; });

	poison.every_n(loop.game(), 100ms, 3);
	play(loop, 2);
	CHECK(poison.set_runs_left(poison.runs_left() - 1).value() == 1 && !poison.pending());
	poison.every_n(loop.real(), 100ms, 0);
	play(loop, 5);
	CHECK(doses == 2 && poison.runs_left() == 0);
	poison.then(1s);
	CHECK(sched_node_clock(poison.c()) == loop.game().c() && poison.runs_left() == 1);
	poison.every(loop.game(), 1s);
	CHECK(poison.runs_left() == SCHED_RUNS_UNLIMITED);
	poison.set_runs_left(poison.runs_left());
	CHECK(poison.runs_left() == SCHED_RUNS_UNLIMITED);
}

TEST(a_stopped_clock_stops_a_count_of_ticks)
{
	gs::loop loop;
	gs::timer count;

	count.after_ticks(loop.game(), 30);
	loop.game().pause();
	play(loop, 40);
	CHECK(count.ticks_left() == 30);
}

TEST(then_counts_from_the_last_run_after_a_cancel_and_a_move)
{
	gs::loop loop;
	auto time = std::make_unique<gs::clock>(loop.game());
	gs::timer beat;

	beat.every(*time, 1s);
	play(loop, 32);
	beat.cancel();
	time = std::make_unique<gs::clock>(std::move(*time));
	beat.then(2s);
	CHECK(beat.end() == 5s);
}

TEST(a_cooldown_keeps_its_rate_although_its_clock_moves)
{
	for (int rate : rates::hertz) {
		gs::loop loop;
		auto time = std::make_unique<gs::clock>(loop.game());
		gs::timer ready;
		int shots = 0;
		auto fire = [&] {
			while (ready.cooldown(*time, 70ms).value())
				shots++;
		};

		for (int frame = 0; frame < 70 * rate; frame++) {
			fire();
			loop.frame(rates::frame_at(rate));
			time = std::make_unique<gs::clock>(std::move(*time));
		}
		CHECK(shots == 1000);
		play(loop, 50);
		fire();
		CHECK(shots == 1001 && ready.remaining() == 70ms);
		CHECK(ready.cooldown(*time, 0s).error() == -EINVAL);
		time.reset();
		CHECK(ready.then(1s).error() == -EINVAL);
	}
}

TEST(a_cooldown_that_is_due_runs_first)
{
	gs::loop loop;
	long runs = 0, shots = 0;
	gs::timer ready([&](gs::timer &self) {
		if (++runs == 2)
			self.after(loop.game(), 0s);
	});
	gs::timer trigger([&] { shots += ready.cooldown(loop.game(), 70ms).value(); });

	ready.after(loop.game(), 70ms);
	trigger.after(loop.game(), 10ms);
	play(loop, 1);
	CHECK(shots == 1 && runs == 1 && ready.end() == 140ms);
	trigger.after(loop.game(), 10ms);
	play(loop, 1);
	CHECK(shots == 1 && runs == 3);
}

#ifdef __cpp_exceptions
TEST(an_exception_leaves_through_a_cooldown)
{
	gs::loop loop;
	gs::timer ready([] { throw 7; });

	/* More than the depth that runs may reach, so a run that was left open would show. */
	for (int i = 0; i < 300; i++) {
		ready.after(loop.game(), 0s);
		CHECK(thrown_by([&] { ready.cooldown(loop.game(), 1s); }) == 7);
	}
	CHECK(ready.cooldown(loop.game(), 1s).value() == 1 && loop.frame(1ms).ok());
}
#endif

TEST(a_wake_waits_out_a_pause)
{
	gs::loop loop;
	rates::actor one(loop);

	CHECK(one.action.wake().value() == 0);
	one.action.after(one.time, gs::never);
	one.life.pause();
	CHECK(one.action.wake().value() == 1);
	play(loop, 3);
	CHECK(one.acts == 0);
	one.life.resume();
	play(loop, 1);
	CHECK(one.acts == 1);
}

TEST(a_stun_takes_as_long_at_any_rate_although_its_actor_moves)
{
	for (int rate : rates::hertz) {
		gs::loop loop;
		auto one = std::make_unique<rates::actor>(loop);

		one->action.every(one->time, 10ms);
		one->life.pause_for(one->stun, one->time, 1010ms);
		one->life.pause_for(one->stun, one->time, 500ms);
		for (int frame = 0; frame < 2 * rate; frame++) {
			loop.frame(rates::frame_at(rate));
			one = std::make_unique<rates::actor>(std::move(*one));
		}
		CHECK(one->acts == 99 && !one->life.paused());
	}
}

TEST(a_stun_ends_with_its_timer_or_its_owner)
{
	gs::loop loop;
	auto life = std::make_unique<gs::owner>();
	auto stun = std::make_unique<gs::timer>();

	CHECK(life->pause_for(*stun, gs::clock_ref(), 1s).error() == -EINVAL && !life->paused());
	life->pause_for(*stun, loop.game(), 1s);
	CHECK(life->paused() && life->cancel() == 1 && !life->paused());
	life->pause_for(*stun, loop.game(), 1s);
	stun = std::make_unique<gs::timer>();
	CHECK(!life->paused());
	life->pause_for(*stun, loop.game(), 1s);
	life.reset();
	CHECK(!stun->pending() && !sched_node_owner(stun->c()));
}

#ifdef __cpp_impl_coroutine
namespace rates
{
gs::task count_beats(gs::clock_ref time, int &beats)
{
	for (;; beats++)
		co_await time.wait(10ms);
}

gs::task take_hit(gs::event<int> &hit, gs::clock_ref time, int &taken)
{
	taken = co_await hit;
	co_await time.wait(1s);
	taken = -1;
}
} // namespace rates

TEST(a_task_makes_up_no_backlog_in_wall_time)
{
	gs::loop loop;
	int beats = 0;
	gs::task poll = rates::count_beats(loop.real(), beats);

	loop.frame(8h);
	CHECK(beats == 1);
	play(loop, 100, 7ms);
	CHECK(beats == 71);
}

TEST(a_stunned_task_loses_only_the_stun)
{
	for (int rate : rates::hertz) {
		gs::loop loop;
		rates::actor one(loop);

		rates::count_beats(one.time, one.acts).detach(one.life);
		one.life.pause_for(one.stun, one.time, 1010ms);
		play(loop, 2 * rate, rates::frame_at(rate));
		CHECK(one.acts == 99);
	}
}

TEST(a_task_that_an_event_wakes_in_a_stun_goes_on_when_that_ends)
{
	enum {
		runs_out,
		is_cancelled,
		loses_its_clock,
		is_paused,
		is_in_a_pause,
		follows_a_pause,
		ways
	};

	for (int way = 0; way < ways; way++) {
		gs::loop loop;
		rates::actor one(loop);
		gs::event<int> hit;
		int taken = 0;
		gs::task hurt = rates::take_hit(hit, loop.game(), taken);

		hurt.set_owner(one.life);
		if (way >= is_in_a_pause)
			one.life.pause();
		if (way != follows_a_pause)
			one.life.pause_for(one.stun, one.time, 300ms);
		if (way == is_paused)
			one.stun.pause();
		hit.fire(7);
		one.stun.resume();
		if (way == follows_a_pause)
			one.life.pause_for(one.stun, one.time, 300ms);
		one.life.resume();
		play(loop, 2);
		CHECK(taken == 0 && !hurt.done());
		if (way == is_cancelled)
			one.stun.cancel();
		if (way == loses_its_clock)
			one.time = gs::clock();
		play(loop, 1);
		CHECK(taken == 7 && sched_node_remaining(hurt.c()) == SCHED_SECOND);
		play(loop, 10);
		CHECK(taken == -1);
	}
}
#endif
