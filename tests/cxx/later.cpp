/* owner::after(), which needs only C++17. */
#include "harness.hpp"

#include <memory>
#include <string>

TEST(a_later_call_runs_once_in_order_and_frees_itself)
{
	gs::loop loop;
	gs::owner life;
	gs::timer timer;
	std::string log;
	int living = 0;
	long before = allocations;

	life.after(loop.game(), 300ms, [&log, held = token(living)] { log += 'a'; });
	timer.after(loop.game(), 300ms, [&] { log += 'b'; });
	life.after(loop.game(), 200ms,
		   [&] { life.after(loop.game(), 100ms, [&] { log += 'c'; }); });
	CHECK(living == 1 && life.count() == 2 && allocations == before + 2);
	life.pause();
	life.resume();
	play(loop, 2);
	CHECK(log.empty());
	play(loop, 5);
	CHECK(log == "abc" && living == 0 && life.count() == 0);
}

TEST(a_later_call_follows_its_owner)
{
	gs::loop loop;
	gs::task_pool<320, 2> pool;
	auto life = std::make_unique<gs::owner>();
	auto time = std::make_unique<gs::clock>(loop.game());
	int runs = 0;
	auto count = [&] { runs++; };
	long before = allocations;

	life->after(*time, 100ms, count, pool);
	life->after(*time, 1s, count, pool);
	CHECK(life->after(*time, 1s, count, pool).error() == -ENOMEM && allocations == before);
	life = std::make_unique<gs::owner>(std::move(*life));
	life->pause();
	play(loop, 20);
	life->resume();
	play(loop, 1);
	CHECK(runs == 1 && pool.used() == 1 && life->cancel() == 1 && pool.used() == 0);
	CHECK(life->after(gs::clock_ref(), 1s, count, pool).error() == -EINVAL && pool.used() == 0);
	life->after(*time, 1s, count, pool);
	time.reset();
	play(loop, 20);
	life.reset();
	CHECK(runs == 1 && pool.used() == 0);
}

TEST(a_later_call_is_freed_when_its_clock_or_queue_ends)
{
	gs::owner life;
	auto loop = std::make_unique<gs::loop>();
	gs::clock zone(loop->game()), hero(zone), pet(hero);
	gs::queue queue;
	int living = 0;

	for (const gs::queue_ref &on : { zone.update(), hero.fixed(), pet.update(),
					 gs::queue_ref(queue), loop->real().update() })
		life.after(on, 1s, [held = token(living)] {});
	zone.remove();
	CHECK(living == 4 && life.count() == 4);
	hero = gs::clock();
	CHECK(living == 2);
	queue.clear();
	CHECK(living == 1);
	loop.reset();
	CHECK(living == 0);
}

TEST(a_later_call_that_ends_with_its_clock_may_hold_its_owner)
{
	gs::loop loop;
	auto life = std::make_shared<gs::owner>();
	int living = 0;

	life->after(loop.game(), 1s, [held = token(living)] {});
	life->after(loop.game(), 2s, [life, held = token(living)] {});
	life.reset();
	loop.game().fini();
	CHECK(living == 0);
}

TEST(a_later_call_may_destroy_its_owner)
{
	gs::loop loop;
	auto life = std::make_shared<gs::owner>();
	int living = 0, seen = 0;

	life->after(loop.game(), 100ms, [&, held = token(living)] {
		life.reset();
		seen = held.living();
	});
	life->after(loop.game(), 100ms, [held = token(living)] { CHECK(false); });
	play(loop, 1);
	CHECK(seen == 1 && living == 0);

	/* Only its own call keeps this one alive. */
	life = std::make_shared<gs::owner>();
	life->after(loop.game(), 100ms, [life, held = token(living)] {});
	life.reset();
	play(loop, 1);
	CHECK(living == 0 && loop.count() == 0);
}

#ifdef __cpp_exceptions
TEST(a_later_call_that_throws_is_freed)
{
	gs::loop loop;
	gs::owner life;
	int living = 0;

	life.after(loop.game(), 100ms, [held = token(living)] { throw 3; });
	CHECK(thrown_by([&] { play(loop, 1); }) == 3 && living == 0);
}
#endif
