/* Tasks under stress: pauses, deaths and failures at awkward moments, and edits through C. */
#include "harness.hpp"

#include <memory>
#include <string>
#include <vector>

/* Programs size their pools by the frames that they have, so these must not grow. */
static_assert(sizeof(void *) != 8 || sizeof(gs::task::promise_type) <= 384);
static_assert(sizeof(gs::task) <= sizeof(void *) + sizeof(std::exception_ptr));

namespace endings
{
/* A template argument is not converted from a pointer to a base's member. */
template <bool (gs::task::*)() const, void (gs::task::*)() noexcept,
	  void (gs::task::*)(gs::owner &), void (gs::task::*)(std::nullptr_t) noexcept,
	  void (gs::task::*)(gs::owner &), sched_node *(gs::task::*)() const noexcept>
constexpr bool are_own_members = true;
static_assert(are_own_members<&gs::task::done, &gs::task::cancel, &gs::task::set_owner,
			      &gs::task::set_owner, &gs::task::detach, &gs::task::c>);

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
		CHECK(arrived == (clock_dies != never));
		play(loop, 1);
		CHECK(arrived == 1);
	}
}

TEST(after_the_pause_such_a_waiter_is_done_if_the_clock_dies)
{
	gs::loop loop;
	gs::owner stunned;
	gs::clock time(loop.game());
	gs::task leader = nap(time, 100ms);
	int arrived = 0;
	gs::task waiter = follow(leader, arrived);

	waiter.set_owner(stunned);
	stunned.pause();
	play(loop, 1);
	stunned.resume();
	CHECK(!waiter.done());
	time.fini();
	CHECK(waiter.done() && !arrived);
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

#ifdef __cpp_exceptions
template <typename Awaited> static gs::task fail_on(Awaited &awaited, int number)
{
	co_await awaited;
	throw int(number);
}

TEST(a_failure_inside_resume_leaves_through_the_next_frame)
{
	gs::loop loop;
	gs::event<> bell;
	gs::owner life;

	fail_on(bell, 1).detach(life);
	life.pause();
	bell.fire();
	life.resume();
	CHECK(thrown_by([&] { play(loop, 1); }) == 1 && loop.frame(1s).ok());
}

TEST(every_failure_is_seen)
{
	gs::loop loop;
	gs::event<> bell;
	gs::owner life;
	gs::task leader = nap(loop.game(), 100ms);
	std::vector<int> seen;

	seen.reserve(6);
	for (int number = 1; number <= 3; number++)
		fail_on(leader, number).detach(life);
	for (int frame = 0; frame < 4; frame++)
		seen.push_back(thrown_by([&] { play(loop, 1); }));
	fail_on(bell, 4).detach(life);
	fail_on(bell, 5).detach(life);
	seen.push_back(thrown_by([&] { bell.fire(); }));
	seen.push_back(thrown_by([&] { gs::queue().tick(0s); }));
	CHECK(seen == std::vector{ 1, 2, 3, 0, 4, 5 } && loop.frame(1s).ok());
}
#endif
} // namespace endings
