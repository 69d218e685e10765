/*
 * Seeded random programs that move, destroy and throw, between frames and inside callbacks and
 * tasks.  A model says which timers are pending, on which clock and under which owner.
 */
#include "harness.hpp"

#include <memory>

namespace
{
constexpr int slots = 5, none = -1;

/* The model of a timer.  Its clock and owner are slots of the world. */
struct expected {
	int callback = 0, clock = none, owner = none;
	bool pending = false, repeats = false, has_run = false;
};

class world
{
public:
	explicit world(unsigned seed) : random_(seed)
	{
		for (int i = 0; i < slots; i++) {
			clocks_[i] = std::make_unique<gs::clock>(loop_->game());
			owners_[i] = std::make_unique<gs::owner>();
			timers_[i] = std::make_unique<gs::timer>();
			tasks_[i] = std::make_unique<gs::task>();
		}
	}

	void turn()
	{
#ifdef __cpp_exceptions
		try {
			throws += thrown_by([&] { pick(3) ? act() : frame(); }) == 1;
		} catch (const gs::failures &) {
			throws++;
		}
#else
		pick(3) ? act() : frame();
#endif
		depth_ = 0;
		verify();
	}

	static inline int living, runs, resumes, throws;

private:
	int pick(unsigned count)
	{
		random_ = random_ * 6364136223846793005U + 1442695040888963407U;
		return static_cast<int>((random_ >> 33) % count);
	}
	std::chrono::milliseconds delay()
	{
		return std::chrono::milliseconds(10 + pick(60));
	}
	void frame()
	{
		CHECK(loop_->frame(delay()).ok());
	}

	template <typename T> void shuffle(std::unique_ptr<T> &thing)
	{
		auto fresh = std::make_unique<T>(std::move(*thing));

		if (pick(2))
			*thing = std::move(*fresh);
		else
			thing = std::move(fresh);
	}
	/* The slot is filled again before the old one dies. */
	template <typename T> void replace(std::unique_ptr<T> &thing, T fresh)
	{
		if (pick(2))
			*thing = std::move(fresh);
		else
			thing = std::make_unique<T>(std::move(fresh));
	}

	void meddle()
	{
		depth_++;
		for (int count = depth_ < 4 ? pick(4) : 0; count; count--)
			act();
		depth_--;
#ifdef __cpp_exceptions
		if (!pick(10))
			throw 1;
#endif
	}
	void on_run(int callback)
	{
		int found = 0;

		for (expected &each : model_) {
			if (each.callback == callback && each.pending) {
				each.pending = each.repeats;
				each.has_run = true;
				found++;
			}
		}
		CHECK(found == 1);
		runs++;
		meddle();
	}
	void arm(int at, int on)
	{
		int id = ++callbacks_;
		bool repeats = pick(2);
		auto callback = [this, held = token(living), box = std::make_unique<int>(id), id] {
			on_run(id);
			CHECK(*box == id && held.living());
		};

		if (repeats)
			timers_[at]->every(clocks_[on]->fixed(), delay(), std::move(callback));
		else
			timers_[at]->after(*clocks_[on], delay(), std::move(callback));
		model_[at] = { id, on, model_[at].owner, true, repeats, false };
	} // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a moved capture
	void go_on(int at)
	{
		expected &model = model_[at];

		if (model.repeats)
			return;
		bool can = !model.pending && model.has_run && model.clock != none;

		CHECK(timers_[at]->then(delay()).ok() == can);
		if (can) {
			model.pending = true;
			model.has_run = false;
		}
	}
	void forget(int expected::*tie, int slot, bool for_good)
	{
		for (expected &each : model_) {
			if (each.*tie == slot) {
				each.pending = false;
				each.*tie = for_good ? none : slot;
			}
		}
	}
	void new_loop()
	{
		replace(loop_, gs::loop());
		for (int i = 0; i < slots; i++) {
			clocks_[i]->set_parent(loop_->game());
			forget(&expected::clock, i, false);
		}
	}

	gs::task script(gs::clock_ref time, int depth)
	{
		token held(living);

		for (int steps = 1 + pick(4); steps; steps--) {
			int kind = pick(5);

			if (kind == 0 && depth < 3)
				co_await script(time, depth + 1);
			else if (kind == 1)
				co_await time.next_step();
			else if (kind == 2)
				co_await time.until([this] { return !pick(3); });
			else
				co_await time.wait(delay());
			resumes++;
			meddle();
			CHECK(held.living());
		}
	}
	static gs::task follow(gs::task &other)
	{
		token held(living);

		co_await other;
	}
	void start(int at, int other)
	{
		gs::task task = pick(4) ? script(*clocks_[other], 0) : follow(*tasks_[other]);

		if (pick(2))
			task.set_owner(*owners_[pick(slots)]);
		if (pick(4))
			replace(tasks_[at], std::move(task));
		else
			task.detach(*owners_[other]);
	}

	void act()
	{
		int at = pick(slots), other = pick(slots);

		switch (pick(20)) {
		case 0:
			return shuffle(timers_[at]);
		case 1:
			return shuffle(clocks_[at]);
		case 2:
			return shuffle(owners_[at]);
		case 3:
			return shuffle(tasks_[at]);
		case 4:
			return pick(8) ? shuffle(loop_) : new_loop();
		case 5:
			model_[at] = {};
			return replace(timers_[at], gs::timer());
		case 6:
			forget(&expected::clock, at, true);
			return replace(clocks_[at], gs::clock(loop_->game()));
		case 7:
			forget(&expected::owner, at, true);
			return replace(owners_[at], gs::owner());
		case 8:
			forget(&expected::owner, at, false);
			return void(owners_[at]->cancel());
		case 9:
			model_[at].owner = other;
			return timers_[at]->set_owner(*owners_[other]);
		case 10:
			std::swap(model_[at], model_[other]);
			return std::swap(*timers_[at], *timers_[other]);
		case 11:
			return void(timers_[at]->run().value());
		case 12:
		case 13:
			return go_on(at);
		case 14:
		case 15:
			return start(at, other);
		default:
			return arm(at, other);
		}
	}

	void verify()
	{
		CHECK(!sched_loop_check(loop_->c(), nullptr));
		for (int i = 0; i < slots; i++) {
			const expected &model = model_[i];
			const sched_node *node = timers_[i]->c();

			CHECK(sched_node_pending(node) == model.pending);
			CHECK(sched_node_clock(node) ==
			      (model.pending ? clocks_[model.clock]->c() : nullptr));
			CHECK(sched_node_owner(node) ==
			      (model.owner == none ? nullptr : owners_[model.owner]->c()));
		}
	}

	std::uint64_t random_;
	int depth_ = 0, callbacks_ = 0;
	expected model_[slots];
	std::unique_ptr<gs::task> tasks_[slots];
	std::unique_ptr<gs::timer> timers_[slots];
	std::unique_ptr<gs::owner> owners_[slots];
	std::unique_ptr<gs::clock> clocks_[slots];
	std::unique_ptr<gs::loop> loop_ = std::make_unique<gs::loop>();
};
} // namespace

TEST(random_programs_match_the_model)
{
	const char *asked = std::getenv("SCHED_CXX_SEEDS");
	unsigned long seeds = asked ? std::strtoul(asked, nullptr, 10) : 40;

	for (unsigned seed = 0; seed < seeds; seed++) {
		if (asked)
			std::fprintf(stderr, "seed %u\n", seed);
		auto game = std::make_unique<world>(seed);

		for (int turn = 0; turn < 500; turn++)
			game->turn();
		game.reset();
		CHECK(world::living == 0);
	}
	CHECK(world::runs > 0 && world::resumes > 0);
#ifdef __cpp_exceptions
	CHECK(world::throws > 0);
#endif
}
