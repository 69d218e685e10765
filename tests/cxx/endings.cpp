/* Tasks under stress: pauses, deaths and failures at awkward moments, and edits through C. */
#include "harness.hpp"

#include <memory>
#include <string>
#include <vector>

namespace endings
{
static gs::task nap(gs::clock_ref time, gs::flicks length)
{
	co_await time.wait(length);
}

static gs::task nap_on_own_clock(gs::clock_ref parent)
{
	gs::clock own(parent);

	co_await own.wait(100ms);
}

static gs::task follow(gs::task &leader, int &arrived)
{
	co_await leader;
	arrived++;
}

TEST(a_stunned_waiter_goes_on_when_the_pause_ends)
{
	enum { never, in_the_pause, with_the_task };

	for (int clock_dies : { never, in_the_pause, with_the_task }) {
		gs::loop loop;
		gs::owner stunned;
		auto time = std::make_unique<gs::clock>(loop.game());
		gs::task leader =
			clock_dies == with_the_task ? nap_on_own_clock(*time) : nap(*time, 100ms);
		int arrived = 0;
		gs::task waiter = follow(leader, arrived);

		waiter.set_owner(stunned);
		stunned.pause();
		play(loop, 2);
		if (clock_dies == in_the_pause)
			time.reset();
		play(loop, 2);
		CHECK(leader.done() && !waiter.done() && !arrived);
		stunned.resume();
		CHECK(arrived == 1);
	}
}

TEST(a_waiter_goes_on_also_when_c_ends_the_pause)
{
	for (bool by_stun : { false, true }) {
		gs::loop loop;
		gs::owner life;
		gs::timer stun;
		gs::task leader = nap(loop.game(), 100ms);
		int arrived = 0;
		gs::task waiter = follow(leader, arrived);

		waiter.set_owner(life);
		by_stun ? life.pause_for(stun, loop.real(), 400ms) : life.pause();
		play(loop, 3);
		sched_owner_resume(life.c());
		CHECK(!arrived && !waiter.done());
		play(loop, 1);
		CHECK(arrived == 1 && loop.count() == 0);
	}
}

template <typename Act> struct at_exit {
	~at_exit()
	{
		act();
	}

	Act &act;
};

template <typename Act> static gs::task with_last_act(gs::clock_ref time, Act &act)
{
	at_exit<Act> guard{ act };

	co_await time.wait(1s);
}

TEST(a_destructor_may_await_the_task_that_is_ending)
{
	gs::loop loop;
	gs::owner life;
	gs::task first, second;
	int arrived = 0;
	auto act = [&] { second = follow(first, arrived); };

	first = with_last_act(loop.game(), act);
	first.set_owner(life);
	life.cancel();
	CHECK(second.done() && !second.c() && arrived == 1);
}

static gs::task hear(gs::event<> &bell, int &heard)
{
	co_await bell;
	heard++;
}

TEST(a_cancelled_owner_resumes_none_of_its_tasks)
{
	gs::loop loop;
	gs::event<> bell;
	gs::owner life, other;
	int heard = 0, overheard = 0;
	auto act = [&] { bell.fire(); };

	with_last_act(loop.game(), act).detach(life);
	hear(bell, heard).detach(life);
	hear(bell, overheard).detach(other);
	life.cancel();
	CHECK(heard == 0 && overheard == 1);
}

static gs::task chase(gs::clock_ref time, int &living, bool in_races);

static gs::task patrol(gs::clock_ref time, int &living, bool in_races)
{
	token held(living);

	co_await time.next_frame();
	if (in_races)
		co_await gs::when_any(chase(time, living, true), time.wait(gs::never));
	else
		co_await chase(time, living, false);
}

static gs::task chase(gs::clock_ref time, int &living, bool in_races)
{
	token held(living);

	co_await time.next_frame();
	co_await patrol(time, living, in_races);
}

/* matrix.sh runs this on a small stack, and task-work.sh shows that it is linear. */
TEST(states_that_hand_over_end_without_recursion)
{
	for (bool in_races : { false, true }) {
		gs::loop loop;
		gs::owner life;
		int living = 0;
		gs::task task = patrol(loop.game(), living, in_races);

		task.set_owner(life);
		while (living < 30000) {
			play(loop, 1);
			CHECK(!task.done() && sched_node_ticks_left(task.c()) == 1);
		}
		if (in_races)
			life.cancel();
		else
			task.cancel();
		CHECK(living == 0 && loop.count() == 0);
	}
}

static gs::task count_frames(gs::clock_ref time, int frames)
{
	co_await time.ticks(frames);
}

TEST(counting_frames_shows_progress_and_runs_nothing)
{
	gs::loop loop;
	gs::task task = count_frames(loop.game(), 100);

	for (int frame = 0; frame < 50; frame++)
		CHECK(loop.frame(10ms).value() == 0);
	loop.game().pause();
	for (int frame = 0; frame < 200; frame++)
		CHECK(loop.frame(10ms).value() == 0 && sched_node_progress(task.c()) == 0.5);
	loop.game().resume();
	play(loop, 49);
	CHECK(!task.done());
	play(loop, 1);
	CHECK(task.done());
}

TEST(a_single_step_counts_as_a_frame_of_a_stopped_game)
{
	gs::loop loop;
	gs::clock zone(loop.game()), frozen(loop.game());
	gs::task task = count_frames(zone, 3), still = count_frames(frozen, 1);

	frozen.pause();
	loop.game().pause();
	loop.single_step();
	play(loop, 5);
	CHECK(sched_node_ticks_left(task.c()) == 2);
	sched_loop_single_step(loop.c());
	play(loop, 5);
	CHECK(sched_node_ticks_left(task.c()) == 1);
	loop.single_step();
	CHECK(task.done() && !still.done());
}

static gs::task nap_twice(gs::clock_ref time, int &naps)
{
	co_await time.wait(1s);
	naps++;
	co_await time.wait(1s);
	naps++;
}

TEST(a_wait_after_one_that_c_has_moved_counts_from_now)
{
	gs::loop loop;
	int naps = 0;

	play(loop, 50);
	gs::clock young(loop.game());
	gs::task task = nap_twice(loop.game(), naps);

	CHECK(sched_node_set_queue(task.c(), young.c_queue()) == 0);
	play(loop, 10);
	CHECK(naps == 1 && sched_node_remaining(task.c()) == SCHED_SECOND);
}

TEST(c_can_wake_a_task_under_a_paused_owner)
{
	gs::loop loop;
	gs::owner life;
	int naps = 0;
	gs::task task = nap_twice(loop.game(), naps);

	task.set_owner(life);
	life.pause();
	CHECK(sched_node_run(task.c()) == 1 && naps == 1);
	play(loop, 20);
	CHECK(naps == 1 && sched_node_remaining(task.c()) == SCHED_SECOND);
}

static gs::task nap_inside(gs::clock_ref time, int &living)
{
	token held(living);

	co_await nap(time, 1s);
}

static gs::task nap_or_hear(gs::clock_ref time, gs::event<> &bell, int &living)
{
	token held(living);

	co_await gs::when_any(nap(time, 1s), bell);
}

TEST(a_task_is_done_if_c_cancels_its_only_wait)
{
	gs::loop loop;
	gs::event<> bell;
	int living = 0;
	gs::task alone = nap_inside(loop.game(), living);
	gs::task racing = nap_or_hear(loop.game(), bell, living);

	CHECK(sched_node_cancel(alone.c()) && sched_node_cancel(racing.c()));
	CHECK(alone.done() && !racing.done() && living == 2);
	bell.fire();
	alone.cancel();
	CHECK(living == 0);
}

static gs::task wait_on(gs::clock_ref time, int kind, gs::event<> &bell, gs::task_memory &)
{
	if (kind == 0)
		co_await time.wait(1h);
	else if (kind == 1)
		co_await time.fixed().ticks(1000);
	else if (kind == 2)
		co_await time.until([] { return false; });
	else
		co_await gs::when_any(bell, nap(time, 1h));
	CHECK(false);
}

TEST(a_task_ends_with_its_clock_however_that_dies)
{
	enum { destroyed, assigned, finished, removed, cleared, with_parent, with_loop, ways };

	for (int way = 0; way < ways; way++) {
		gs::task_pool<4096, 4> pool;
		gs::event<> bell;
		gs::owner life;
		gs::loop loop;
		auto zone = std::make_unique<gs::clock>(loop.game());
		auto time = std::make_unique<gs::clock>(*zone);

		for (int kind = 0; kind < 4; kind++)
			wait_on(*time, kind, bell, pool).detach(life);
		if (way % 2)
			life.pause();
		play(loop, 1);
		CHECK(pool.used() == 4);
		switch (way) {
		case destroyed:
			time.reset();
			break;
		case assigned:
			*time = gs::clock(*zone);
			break;
		case finished:
			time->fini();
			break;
		case removed:
			time->remove();
			break;
		case cleared:
			CHECK(time->update().clear() == 3 && pool.used() == 1);
			time->fixed().clear();
			break;
		case with_parent:
			zone.reset();
			break;
		default:
			loop = gs::loop();
		}
		CHECK(pool.used() == 0);
	}
}

TEST(only_the_tasks_on_a_dying_clock_end)
{
	gs::loop loop;
	int living = 0;
	auto zone = std::make_unique<gs::clock>(loop.game());
	gs::clock inner(*zone);
	gs::task moved = nap_inside(*zone, living), below = nap_inside(inner, living);

	CHECK(sched_node_set_queue(moved.c(), loop.game().c_queue()) == 0);
	zone->remove();
	zone.reset();
	CHECK(living == 2 && !moved.done() && !below.done());
}

TEST(a_task_ends_with_its_queue_or_a_restore)
{
	gs::loop loop;
	gs::world world(loop, {});
	unsigned char record[SCHED_RECORD_MAX];
	auto size = static_cast<std::size_t>(world.save(record, sizeof(record)).value());
	auto queue = std::make_unique<gs::queue>();
	auto tick = [](gs::queue_ref on) -> gs::task { co_await on.next_tick(); };
	int living = 0;
	gs::task alone = tick(*queue);
	gs::task in_game = nap_inside(loop.game(), living), menu = nap_inside(loop.real(), living);

	queue.reset();
	CHECK(!alone.c() && !world.restore(record, size - 1).ok() && living == 2);
	world.restore(record, size);
	CHECK(living == 1 && in_game.done() && !menu.done());
}

static gs::task tick_then_hear(gs::queue_ref on, gs::event<> &bell, int &heard)
{
	co_await on.next_tick();
	co_await bell;
	heard++;
}

TEST(a_paused_waiter_outlives_the_queue_of_an_earlier_wait)
{
	auto intro = std::make_unique<gs::queue>();
	gs::event<> bell;
	gs::owner life;
	int heard = 0;

	tick_then_hear(*intro, bell, heard).detach(life);
	intro->tick(1s);
	life.pause();
	bell.fire();
	intro->clear();
	intro.reset();
	CHECK(heard == 0);
	life.resume();
	CHECK(heard == 1);
}

struct level {
	gs::loop loop;
	gs::clock time{ loop.game() };
	gs::event<> bell;
	gs::owner life;
	gs::task kept;
};

static gs::task quit(std::unique_ptr<level> &all, int kind, int &living)
{
	token held(living);
	gs::clock_ref time = all->time;

	if (kind == 0)
		co_await time.wait(100ms);
	else if (kind == 1)
		co_await all->bell;
	else if (kind == 2)
		co_await gs::when_any(gs::when_all(nap(time, 100ms), all->bell), time.wait(1h));
	else
		co_await time.until([&] { return time.now() > 0s && (all.reset(), false); });
	all.reset();
	co_await gs::when_any(time.wait(1s), nap(time, 1s));
	CHECK(false);
}

TEST(a_task_may_destroy_its_loop_clock_event_and_owner_at_once)
{
	for (int kind = 0; kind < 4; kind++) {
		for (bool is_paused : { false, true }) {
			auto all = std::make_unique<level>();
			int living = 0;

			all->kept = quit(all, kind, living);
			all->kept.set_owner(all->life);
			quit(all, kind, living).detach(all->life);
			if (is_paused)
				all->life.pause();
			all->bell.fire();
			if (is_paused)
				all->life.resume();
			if (all)
				all->loop.frame(100ms);
			CHECK(!all && living == 0);
		}
	}
}

TEST(detached_tasks_on_the_clocks_of_dying_enemies_do_not_fill_a_pool)
{
	gs::loop loop;
	gs::task_pool<4096, 3> pool;
	gs::event<> bell;
	gs::owner level;
	std::vector<gs::clock> enemies;

	for (int born = 0; born < 100; born++) {
		wait_on(enemies.emplace_back(loop.game()), born % 4, bell, pool).detach(level);
		if (enemies.size() == 3)
			enemies.erase(enemies.begin() + born % 3);
		CHECK(pool.used() == enemies.size());
	}
}
} // namespace endings
