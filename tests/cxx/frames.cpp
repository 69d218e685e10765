/* The same seeded game is played through the C calls and through C++, and must log the same. */
#include "harness.hpp"

#include <map>
#include <vector>

namespace frames
{
class game : sched_tracer
{
public:
	game(unsigned seed, bool cxx) : sched_tracer{}, state_(seed), cxx_(cxx)
	{
		event = [](sched_tracer *self, sched_event what, const sched_node *) {
			static_cast<game *>(self)->log.push_back(what);
		};
		if (seed % 2) {
			sched_loop_set_tracer(loop_.c(), this);
			sched_queue_set_tracer(queue_.c(), this);
		}
		loop_.set_budget(seed % 3 ? 0 : 4);
		loop_.set_chain_limit(5);
		queue_.set_chain_limit(5);
		slow_.set_scale(0.5);
		for (long i = 0; i < count; i++)
			timers_[i].set_callback([this, i] { due(i); });
	}

	void play()
	{
		for (int turn = 0; turn < 150; turn++) {
			arm();
			call();
			log_timers();
			log.push_back(loop_.lost().count());
			log.push_back(loop_.timeout().count());
			log.push_back(queue_.now().count());
		}
		CHECK(!sched_loop_check(loop_.c(), nullptr));
	}

	std::vector<std::int64_t> log;
	std::map<long, int> results;

	static constexpr long thrown = -1000;

private:
	static constexpr long count = 8;

	void log_timers()
	{
		for (const gs::timer &each : timers_)
			log.push_back(each.pending() ? each.remaining().count() : -1);
	}
	long draw(long below)
	{
		state_ = state_ * 6364136223846793005U + 1442695040888963407U;
		return static_cast<long>(state_ >> 33) % below;
	}
	void arm()
	{
		const gs::queue_ref places[] = {
			queue_,	      loop_.game(),	    loop_.game().fixed(),
			loop_.real(), loop_.real().fixed(), slow_,
			slow_.fixed()
		};
		const gs::queue_ref &where = places[draw(7)];
		gs::timer &timer = timers_[draw(count)];
		auto delay = draw(3) ? draw(200) * 1ms : 0ms;

		if (draw(3))
			timer.after(where, delay).ignore();
		else if (draw(3))
			timer.every(where, delay + 9ms).ignore();
		else
			timer.each_tick(where).ignore();
	}
	void due(long index)
	{
		log.push_back(100 + index);
		log.push_back(loop_.game().now().count());
		log.push_back(loop_.real().now().count());
		log.push_back(timers_[index].late().count());
		if (draw(3) == 0)
			arm();
		if (draw(40) == 0)
			gs::queue_ref(sched_node_queue(timers_[index].c())).stop().ignore();
		if (draw(60) == 0) {
			sched_loop_recover(loop_.c());
			sched_queue_recover(queue_.c());
		}
		if (draw(10) == 0 && depth_ < 3)
			call();
#ifdef __cpp_exceptions
		if (draw(8) == 0 && may_throw_)
			throw 1;
#endif
	}

	static long code(const gs::result &result)
	{
		return result.ok() ? result.value() : result.error();
	}
	long attempt(long which)
	{
		gs::flicks time = draw(8) ? gs::to_flicks((draw(40) - 1) * 1ms) : 300ms;
		gs::flicks later = queue_.now() + time;
		sched_phase phase = draw(2) ? SCHED_FIXED : SCHED_UPDATE;
		gs::timer &timer = timers_[draw(count)];
		unsigned char record[SCHED_RECORD_MAX];
		sched_node *taken = nullptr;

		switch (which) {
		case 0:
			return cxx_ ? code(queue_.tick(later))
				    : sched_queue_tick(queue_.c(), later.count());
		case 1:
			return sched_queue_take(queue_.c(), later.count(), &taken);
		case 2:
			return sched_loop_take(loop_.c(), phase, &taken);
		case 3:
			return cxx_ ? code(loop_.run(phase)) : sched_loop_run(loop_.c(), phase);
		case 4:
			return cxx_ ? code(loop_.single_step()) : sched_loop_single_step(loop_.c());
		case 5:
			may_throw_ = false; /* C would need to recover, and C++ does not */
			if (!timer.pending())
				return code(loop_.advance(time));
			return cxx_ ? code(timer.run()) : sched_node_run(timer.c());
		case 6:
			return code(loop_.load(
				record, static_cast<std::size_t>(
						loop_.save(record, sizeof(record)).value())));
		default:
			return cxx_ ? code(loop_.frame(time))
				    : sched_loop_frame(loop_.c(), time.count());
		}
	}
	void call()
	{
		long which = draw(14), result = thrown;
		bool outer = std::exchange(may_throw_, true);

		depth_++;
#ifdef __cpp_exceptions
		if (thrown_by([&] { result = attempt(which); }) && !cxx_)
			which ? sched_loop_recover(loop_.c()) : sched_queue_recover(queue_.c());
#else
		result = attempt(which);
#endif
		depth_--;
		may_throw_ = outer;
		log.push_back(result);
		results[result]++;
	}

	std::uint64_t state_;
	bool cxx_, may_throw_ = true;
	int depth_ = 0;
	gs::loop loop_;
	gs::queue queue_;
	gs::clock slow_{ loop_.game() };
	gs::timer timers_[count];
};
} // namespace frames

TEST(a_cxx_frame_does_what_a_c_frame_does)
{
	std::map<long, int> seen;

	for (unsigned seed = 0; seed < 100; seed++) {
		frames::game in_c(seed, false), in_cxx(seed, true);

		in_c.play();
		in_cxx.play();
		if (in_c.log != in_cxx.log)
			std::fprintf(stderr, "seed %u\n", seed);
		CHECK(in_c.log == in_cxx.log);
		for (auto [result, times] : in_c.results)
			seen[result] += times;
	}
	CHECK(seen[0] > 50 && seen[5] > 50 && seen[-EBUSY] > 50 && seen[-ERANGE] > 50);
#ifdef __cpp_exceptions
	CHECK(seen[frames::game::thrown] > 500);
#endif
}
