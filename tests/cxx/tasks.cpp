/* Coroutines. */
#include "harness.hpp"

#include <memory>
#include <string>

static gs::task sleeper(gs::clock_ref time, gs::flicks delay, int &living)
{
	token held(living);

	co_await time.wait(delay);
}

static gs::task each_kind(gs::clock_ref time, int &stage, const bool &go)
{
	co_await time.wait(100ms);
	stage++;
	co_await time.next_frame();
	stage++;
	co_await time.next_step();
	stage++;
	co_await time.fixed().ticks(2);
	stage++;
	co_await time.ticks(2);
	stage++;
	co_await time.until([&] { return go; });
	co_await time.until([&] { return go; });
	co_await time.ticks(0);
	stage++;
}

TEST(each_kind_of_wait_ends_on_time_and_holds_in_a_pause)
{
	gs::loop loop;
	gs::clock time(loop.game());
	std::string log;
	int stage = 0;
	bool go = false;

	loop.set_step(100ms);
	gs::task task = each_kind(time, stage, go);
	long before = allocations;

	for (int frame = 0; frame < 9; frame++) {
		int reached = stage;

		go = frame == 8; // NOLINT(clang-analyzer-deadcode.DeadStores): the task reads it
		time.pause();
		play(loop, 3);
		CHECK(stage == reached && !task.done());
		time.resume();
		play(loop, 1);
		log += static_cast<char>('0' + stage);
	}
	CHECK(log == "123345556" && task.done() && allocations == before);
}

static gs::task nested(gs::clock_ref time, int depth)
{
	if (depth)
		co_await nested(time, depth - 1);
	else
		co_await time.wait(30ms);
}

static gs::task metronome(gs::clock_ref time)
{
	for (int beat = 0; beat < 50; beat++) {
		co_await time.wait(70ms);
		co_await nested(time, beat % 3);
	}
}

TEST(waits_do_not_drift_through_tasks_scales_and_moves)
{
	gs::loop loop;
	auto time = std::make_unique<gs::clock>(loop.game());
	int frames = 0;

	time->set_scale(0.5);
	for (gs::task task = metronome(*time); !task.done(); frames++) {
		time = std::make_unique<gs::clock>(std::move(*time));
		loop.frame(33ms);
	}
	CHECK(frames == 304); /* 10 s */
}

static gs::task caller(gs::clock_ref time, int &living)
{
	token held(living);

	co_await sleeper(time, 1s, living);
	CHECK(living == 1);
}

TEST(a_task_ends_with_its_object_or_its_owner)
{
	gs::loop loop;
	auto life = std::make_unique<gs::owner>();
	int living = 0;
	gs::task task = caller(loop.game(), living);

	CHECK(living == 2 && sched_node_remaining(task.c()) == SCHED_SECOND);
	task = caller(loop.game(), living);
	task.set_owner(*life);
	life = std::make_unique<gs::owner>(std::move(*life));
	life->pause();
	play(loop, 20);
	CHECK(living == 2 && life->cancel() == 1 && living == 0 && task.done() && !task.c());
	life->resume();
	caller(loop.game(), living).detach(*life);
	play(loop, 10);
	CHECK(living == 0);
	caller(loop.game(), living).detach(*life);
	life.reset();
	CHECK(living == 0 && loop.count() == 0);
}

template <typename Act> static gs::task actor(gs::clock_ref time, const token &outer, Act &act)
{
	co_await time.wait(100ms);
	act();
	CHECK(outer.living() == 1);
	co_await time.until([] { return true; });
	CHECK(false);
}

template <typename Act> static gs::task director(gs::clock_ref time, int &living, Act &act)
{
	token held(living);

	co_await actor(time, held, act);
	CHECK(false);
}

TEST(a_task_ends_from_inside_at_its_next_wait)
{
	for (bool by_owner : { false, true }) {
		gs::loop loop;
		auto life = std::make_unique<gs::owner>();
		std::unique_ptr<gs::task> task;
		int living = 0;
		auto act = [&] { by_owner ? life.reset() : task.reset(); };

		task = std::make_unique<gs::task>(director(loop.game(), living, act));
		task->set_owner(*life);
		play(loop, 1);
		CHECK(living == 0 && loop.count() == 0 && (!task || task->done()));
	}
}

static gs::task watcher(gs::clock_ref time, gs::task &task, int &living)
{
	token held(living);

	co_await time.until([&] {
		if (time.now() > 0s)
			task.cancel();
		return time.now() > 0s;
	});
	CHECK(false);
}

TEST(a_condition_may_end_its_task)
{
	gs::loop loop;
	int living = 0;
	gs::task task;

	task = watcher(loop.game(), task, living);
	play(loop, 1);
	CHECK(living == 0 && loop.count() == 0);
}

static gs::task sharer(gs::clock_ref time, const std::shared_ptr<bool> &flag)
{
	auto raised = [flag] { return *flag; };

	co_await time.until(raised);
}

TEST(a_named_condition_may_own_things)
{
	gs::loop loop;
	auto flag = std::make_shared<bool>();
	gs::task task = sharer(loop.game(), flag);

	*flag = true;
	play(loop, 1);
	CHECK(task.done() && flag.use_count() == 1);
}

static gs::task follower(gs::task &leader, std::string &log, char mark)
{
	co_await leader;
	log += mark;
}

TEST(several_tasks_await_one)
{
	gs::loop loop;
	gs::owner stunned;
	std::string log;
	int living = 0;
	gs::task leader = sleeper(loop.game(), 100ms, living);
	gs::task a = follower(leader, log, 'a'), b = follower(leader, log, 'b');
	gs::task c = follower(leader, log, 'c'), moved = std::move(leader);

	b.set_owner(stunned);
	stunned.pause();
	play(loop, 2);
	CHECK(log == "ac" && !b.done());
	stunned.resume();
	CHECK(follower(moved, log, 'd').done() && log == "acbd");
	leader = sleeper(loop.game(), 100ms, living);
	a = follower(leader, log, 'x');
	leader.cancel();
	CHECK(a.done() && !a.c() && log == "acbd");
}

TEST(a_task_ends_once_its_clock_is_gone)
{
	auto loop = std::make_unique<gs::loop>();
	gs::clock_ref time = loop->game();
	int living = 0;
	gs::task task = caller(time, living);

	loop.reset();
	CHECK(task.done() && living == 0);
	task = caller(time, living);
	CHECK(task.done() && living == 0);
}

static gs::task pooled(gs::clock_ref time, gs::task_memory &memory, int depth)
{
	co_await time.next_frame();
	if (depth)
		co_await pooled(time, memory, depth - 1);
}

TEST(a_frame_may_come_from_the_caller)
{
	gs::loop loop;
	gs::task_pool<2048, 3> pool;
	long before = allocations;
	gs::task task = pooled(loop.game(), pool, 2);

	play(loop, 2);
	CHECK(pool.used() == 3);
	play(loop, 1);
	CHECK(task.done() && pool.used() == 0 && allocations == before);
	task = pooled(loop.game(), pool, 0);
}

TEST(alone_a_pool_dies_before_its_task)
{
	gs::loop loop;
	gs::task task;
	gs::task_pool<2048> pool;

	task = pooled(loop.game(), pool, 0);
}

/* With no local variable, GCC 12 puts the condition ahead of the frame's header. */
static gs::task branch_on_race(gs::clock_ref time, int &wins)
{
	if (co_await gs::when_any(time.wait(100ms), time.wait(1s)) == 0)
		wins++;
}

TEST(a_condition_may_hold_a_wait)
{
	gs::loop loop;
	int wins = 0;
	gs::task played = branch_on_race(loop.game(), wins);

	branch_on_race(loop.game(), wins).cancel();
	play(loop, 1);
	CHECK(wins == 1 && played.done() && loop.count() == 0);
}

#ifdef __cpp_exceptions
static gs::task thrower(gs::clock_ref time, int frames)
{
	co_await time.ticks(frames);
	throw int(frames + 1);
}

static gs::task catcher(gs::clock_ref time, std::string &log)
{
	auto fails = [calls = 0]() mutable { return calls++ ? throw 7 : false; };

	for (int attempt = 0; attempt < 4; attempt++) {
		try {
			if (attempt < 3)
				co_await thrower(time, attempt - 1);
			else
				co_await time.until(fails);
		} catch (int number) {
			log += static_cast<char>('0' + number);
		} catch (const gs::error &) {
			log += 'e';
		}
	}
	co_await thrower(time, 1);
}

TEST(an_exception_goes_to_the_waiter_and_then_through_frame)
{
	gs::loop loop;
	std::string log;
	gs::task task = catcher(loop.game(), log);

	play(loop, 2);
	CHECK(log == "e127" && thrown_by([&] { play(loop, 1); }) == 2 && task.done());
	CHECK(loop.frame(1s).ok());
	CHECK(thrown_by([&] { task = thrower(loop.game(), 0); }) == 1);
}

static gs::task narcissus(gs::clock_ref time, gs::task &self)
{
	co_await time.next_frame();
	co_await self;
}

TEST(a_wait_that_cannot_begin_throws)
{
	gs::loop loop;
	gs::task_pool<16> tiny;
	gs::task task;
	int living = 0;

	CHECK(thrown_by([&] { task = pooled(loop.game(), tiny, 0); }) == -ENOMEM);
	task = narcissus(loop.game(), task);
	CHECK(thrown_by([&] { play(loop, 1); }) == -EDEADLK);
	loop.set_enabled(false);
	CHECK(thrown_by([&] { task = sleeper(loop.game(), 1s, living); }) == -EPERM && !living);
}
#endif
