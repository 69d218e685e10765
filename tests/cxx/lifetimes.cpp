/* Things that move or die while others point at them. */
#include "harness.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

using std::make_unique;

template <typename... T>
constexpr bool move_only = ((std::is_nothrow_move_constructible_v<T> &&
			     std::is_nothrow_move_assignable_v<T> &&
			     !std::is_copy_constructible_v<T>)&&...);

static_assert(move_only<gs::loop, gs::queue, gs::clock, gs::owner, gs::timer>);

template <typename T> static void relocate(std::unique_ptr<T> &thing)
{
	thing = make_unique<T>(std::move(*thing));
}

namespace
{
/* Each on the heap, so that a checker sees any use of its old place. */
struct scene {
	explicit scene(bool pending)
	{
		timer->after(*clock, 50ms, [this] { runs++; });
		play(*loop, 1);
		if (pending)
			timer->after(*clock, 50ms);
	}
	template <typename Act> void apply(int which, Act act)
	{
		if (which == 0)
			act(loop);
		else if (which == 1)
			act(zone);
		else if (which == 2)
			act(clock);
		else if (which == 3)
			act(owner);
		else
			act(timer);
	}

	std::unique_ptr<gs::loop> loop = make_unique<gs::loop>();
	std::unique_ptr<gs::clock> zone = make_unique<gs::clock>(loop->game());
	std::unique_ptr<gs::clock> clock = make_unique<gs::clock>(*zone);
	std::unique_ptr<gs::owner> owner = make_unique<gs::owner>();
	std::unique_ptr<gs::timer> timer = make_unique<gs::timer>(*owner);
	gs::clock_ref ref = *clock;
	int runs = 0;
};
} // namespace

template <typename Body> static void in_every_order(Body body)
{
	std::array<int, 5> order{ 0, 1, 2, 3, 4 };

	do {
		body(order, false);
		body(order, true);
	} while (std::next_permutation(order.begin(), order.end()));
}

TEST(every_order_of_moves_keeps_the_ties)
{
	in_every_order([](const auto &order, bool pending) {
		scene all(pending);

		for (int which : order)
			all.apply(which, [](auto &thing) { relocate(thing); });
		if (!pending) {
			all.timer->then(100ms);
			CHECK(all.timer->duration() == 100ms);
		}
		CHECK(all.timer->end() == 150ms && all.owner->count() == 1);
		CHECK(all.ref.c() == all.clock->c());
		play(*all.loop, 1);
		CHECK(all.runs == 2 && !sched_loop_check(all.loop->c(), nullptr));
	});
}

TEST(every_order_of_deaths_is_safe)
{
	in_every_order([](const auto &order, bool pending) {
		scene all(pending);

		for (int which : order) {
			all.apply(which, [](auto &thing) { thing.reset(); });
			CHECK(!all.ref == !all.clock);
			if (!all.timer)
				continue;
			bool has_time = all.loop && all.zone && all.clock;

			CHECK(!all.timer->pending() && all.timer->remaining() == 0s &&
			      all.timer->end() > 0s);
			CHECK(has_time || !all.timer->then(1s).ok());
			CHECK(all.timer->after(all.ref, 1s).ok() == has_time);
			CHECK(!sched_node_owner(all.timer->c()) == !all.owner);
			if (!pending || !all.owner)
				all.timer->cancel();
		}
	});
}

TEST(then_refuses_alike_whether_or_not_its_clock_moved)
{
	for (bool moves : { false, true }) {
		scene all(true);
		auto refusal = [&] {
			if (moves)
				relocate(all.clock);
			return all.timer->then(1s).error();
		};

		all.timer->cancel();
		CHECK(refusal() == -ENOENT);
		all.timer->next_tick(*all.clock);
		play(*all.loop, 1);
		CHECK(refusal() == -ENOENT);
	}
}

TEST(assignment_ends_what_was_there)
{
	scene kept(true), lost(true);

	*lost.owner = std::move(*kept.owner);
	CHECK(!lost.timer->pending() && !sched_node_owner(lost.timer->c()));
	*lost.clock = std::move(*kept.clock);
	CHECK(!lost.ref && kept.ref.c() == lost.clock->c() && !kept.clock->attached());
	*lost.loop = std::move(*kept.loop);
	CHECK(!lost.zone->attached() && kept.loop->frame(1s).error() == -EINVAL);
	CHECK(!kept.loop->game() && kept.loop->timeout() == gs::never);
	std::swap(*lost.loop, *lost.loop);
	std::swap(*lost.timer, *kept.timer);
	std::swap(*lost.timer, *lost.timer);
	play(*lost.loop, 1);
	CHECK(kept.runs == 2 && lost.runs == 1);
	kept.clock->set_parent(lost.loop->real());
	CHECK(kept.clock->attached());
}

TEST(a_callback_moves_or_destroys_its_loop)
{
	for (bool by_run : { false, true }) {
		scene all(false);
		gs::timer later;

		all.timer->after(*all.clock, 0s, [&] { relocate(all.loop); });
		later.after(*all.clock, 0s, [&] { all.runs++; });
		CHECK(all.loop->frame(100ms).value() == 2 && all.runs == 2);
		all.timer->after(all.clock->fixed(), 0s, [&] { all.loop.reset(); });
		later.after(*all.clock, 0s);
		CHECK((by_run ? all.timer->run() : all.loop->frame(100ms)).value() == 1);
		CHECK(!all.loop && all.runs == 2 && !later.pending());
	}
}

TEST(nested_runs_outlast_their_loop_and_queue)
{
	auto loop = make_unique<gs::loop>();
	auto queue = make_unique<gs::queue>();
	gs::timer outer, middle, inner;

	outer.after(loop->real(), 1s, [&] { middle.run(); });
	middle.after(*queue, 1s, [&] { inner.run(); });
	inner.after(loop->game(), 1s, [&] {
		loop.reset();
		queue.reset();
	});
	CHECK(outer.run().value() == 1 && !loop && !queue && outer.run().value() == 0);
}

TEST(a_pending_queue_moves_and_dies_in_its_own_tick)
{
	auto queue = make_unique<gs::queue>(5s);
	gs::queue_ref ref = *queue;
	gs::timer first, second;

	first.after(*queue, 1s, [&] { queue.reset(); });
	second.after(ref, 1s, [] { CHECK(false); });
	relocate(queue);
	gs::queue spare;

	spare = std::move(*queue);
	CHECK(queue->tick(6s).error() == -EINVAL && queue->next() == gs::never);
	*queue = std::move(spare);
	CHECK(ref.now() == 5s && queue->tick(6s).value() == 1);
	CHECK(!ref && !second.pending() && first.then(1s).error() == -EINVAL);
}

TEST(timers_run_on_a_c_loop)
{
	auto host = make_unique<sched_loop>();

	sched_loop_init(host.get());
	gs::clock clock(gs::clock_ref(&host->game));
	gs::timer timer, other;

	timer.after(clock, 10ms);
	other.after(gs::queue_ref(&host->real.update), 10ms);
	CHECK(sched_loop_frame(host.get(), 10 * SCHED_MS) == 2);
	sched_loop_fini(host.get());
}

TEST(a_timer_comes_before_its_owner)
{
	struct backwards {
		gs::timer idle{ life }, armed{ life };
		gs::owner life;
	};
	gs::loop loop;
	std::vector<backwards> all;

	for (int i = 0; i < 5; i++)
		all.emplace_back().armed.after(loop.game(), 1s);
	all.erase(all.begin());
	for (backwards &each : all) {
		each.idle.after(loop.game(), 1s);
		CHECK(each.life.cancel() == 2);
	}
}

TEST(a_timer_that_is_armed_or_allocated_before_its_owner_is_built_is_cancelled_with_it)
{
	struct weapon {
		weapon(gs::owner &of, const gs::clock_ref &time) : swing(of)
		{
			swing.every(time, 100ms, [] { CHECK(false); });
			glow.set_owner(of);
			glow.after(time, 100ms, [] { CHECK(false); });
		}

		gs::timer swing, glow;
	};
	struct backwards {
		explicit backwards(const gs::clock_ref &time)
		    : club(life, time), spare(make_unique<weapon>(life, time)),
		      moved(weapon(other, time).swing), dropped(gs::timer(life).pending())
		{
		}

		weapon club;
		std::unique_ptr<weapon> spare;
		gs::timer moved;
		bool dropped;
		gs::owner life, other{ [](sched_owner *) { return true; } };
	};
	gs::loop loop;
	auto one = make_unique<backwards>(loop.game()), two = make_unique<backwards>(loop.game());

	CHECK(one->life.count() == 4 && one->other.count() == 1 && loop.count() == 10);
	relocate(one);
	CHECK(one->life.cancel() == 4 && one->other.cancel() == 1);
	const std::unique_ptr<weapon> kept = std::move(two->spare);

	two.reset();
	play(loop, 2);
	CHECK(!sched_node_owner(kept->swing.c()) && loop.count() == 0);
}

TEST(a_cooldown_stops_when_its_callback_destroys_or_moves_the_timer)
{
	enum { destroys, moves, assigns, destroys_the_clock, moves_the_clock, ways };

	for (int way = 0; way < ways; way++) {
		scene all(false);

		all.timer->after(*all.clock, 0s, [&] {
			all.runs++;
			if (way == assigns)
				*all.timer = gs::timer();
			else if (way == moves || way == moves_the_clock)
				all.apply(way == moves ? 4 : 2,
					  [](auto &thing) { relocate(thing); });
			else
				all.apply(way == destroys ? 4 : 2,
					  [](auto &thing) { thing.reset(); });
		});
		const gs::result fired = all.timer->cooldown(*all.clock, 1s);

		if (way == destroys_the_clock)
			CHECK(fired.error() == -EINVAL);
		else
			CHECK(fired.value() == (way == moves_the_clock));
		CHECK(all.runs == 2 && all.loop->count() == (way == moves_the_clock));
	}
}
