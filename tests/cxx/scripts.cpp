/* C's scripts, in a member timer. */
#include "harness.hpp"

#include <memory>
#include <string>
#include <vector>

namespace
{
struct duellist {
	void fight()
	{
		SCHED_SCRIPT(script.c(), step) {
			for (shots = 0; shots < 2; shots++) {
				deeds += 's';
				SCHED_WAIT(1, 150 * SCHED_MS);
			}
			SCHED_WAIT_TICKS(2, 2);
			deeds += 't';
			SCHED_WAIT_UNTIL(3, std::pair<int, int>(health, 0).first < 50);
			deeds += 'u';
		}
	}

	gs::clock time;
	gs::owner life;
	gs::member_timer<&duellist::fight> script{ this, life };
	int step = 0, shots = 0, health = 100;
	std::string deeds;
};

constexpr gs::parts duellist_parts{ GAMESCHED_PART(duellist, time, 1),
				    GAMESCHED_PART(duellist, life, 2),
				    GAMESCHED_PART(duellist, script, 3) };

/* Gives the deeds, with a dot for the end of each frame. */
template <typename Disturb> std::string duel(Disturb disturb)
{
	gs::loop loop;
	auto fighter = std::make_unique<duellist>();

	fighter->time.set_parent(loop.game());
	fighter->script.after(fighter->time, 50ms);
	for (int frame = 1; frame <= 8; frame++) {
		disturb(loop, fighter);
		fighter->health = frame < 8 ? 100 : 0;
		play(loop, 1);
		fighter->deeds += '.';
	}
	CHECK(fighter->step == SCHED_SCRIPT_DONE && !fighter->script.pending());
	return fighter->deeds;
}

constexpr char whole_duel[] = "s.s....t..u.";
} // namespace

TEST(a_script_runs_in_a_member_timer)
{
	CHECK(duel([](gs::loop &, auto &) {}) == whole_duel);
}

TEST(a_script_waits_for_any_duration)
{
	gs::loop loop;
	int step = 0;
	gs::timer script([&step](gs::timer &self) {
		SCHED_SCRIPT(self.c(), step) {
			SCHED_WAIT(1, 100ms);
			SCHED_WAIT(2, 0.2s);
			SCHED_WAIT(3, gs::never);
		}
	});

	script.after(loop.game(), 100ms);
	play(loop, 1);
	CHECK(step == 1 && script.end() == 200ms);
	play(loop, 1);
	CHECK(step == 2 && script.end() == 400ms);
	play(loop, 2);
	CHECK(step == 3 && script.end() == gs::never);
}

TEST(a_script_moves_with_its_object_and_clock)
{
	CHECK(duel([](gs::loop &, auto &fighter) {
		      fighter = std::make_unique<duellist>(std::move(*fighter));
	      }) == whole_duel);
}

TEST(a_script_goes_on_in_a_loaded_object)
{
	CHECK(duel([](gs::loop &loop, auto &fighter) {
		      auto loaded = std::make_unique<duellist>();
		      char record[1024];

		      duellist_parts.save(*fighter, record, sizeof(record));
		      loaded->step = fighter->step;
		      loaded->shots = fighter->shots;
		      loaded->deeds = fighter->deeds;
		      fighter = std::move(loaded);
		      duellist_parts.load(*fighter, loop, record, sizeof(record));
	      }) == whole_duel);
}

TEST(the_timer_of_a_script_stays_safe_when_its_clock_has_died)
{
	for (int frames = 1; frames <= 7; frames++) {
		gs::loop loop;
		auto zone = std::make_unique<gs::clock>(loop.game());
		duellist fighter;

		fighter.script.after(*zone, 50ms);
		play(loop, frames);
		zone.reset();
		CHECK(fighter.step > 0 && !fighter.script.pending());
		CHECK(fighter.script.then(1s).error() == -EINVAL);
		fighter.health = 0;
		fighter.script.after(loop.game(), 0s);
		play(loop, 8);
		CHECK(fighter.step == SCHED_SCRIPT_DONE && fighter.deeds == "sstu");
	}
}

TEST(a_script_may_destroy_its_object)
{
	struct ember {
		void burn()
		{
			SCHED_SCRIPT(script.c(), step) {
				SCHED_WAIT_TICKS(1, 1);
				home->reset();
			}
		}

		gs::member_timer<&ember::burn> script{ this };
		std::unique_ptr<ember> *home = nullptr;
		int step = 0;
	};
	gs::loop loop;
	auto last = std::make_unique<ember>();

	last->home = &last;
	last->script.each_tick(loop.game());
	play(loop, 1);
	CHECK(last != nullptr);
	play(loop, 2);
	CHECK(last == nullptr);
}

namespace
{
struct warlock {
	void cast()
	{
		SCHED_SCRIPT(script.c(), cast_step) {
			deeds += 'w';
			SCHED_WAIT(1, 150 * SCHED_MS);
			deeds += 'c';
			if (is_fatal)
				life.cancel();
		}
	}
	void fight()
	{
		SCHED_SCRIPT(script.c(), step) {
			for (;;) {
				SCHED_CALL(1, cast_step, cast());
				SCHED_WAIT(2, 50 * SCHED_MS);
			}
		}
	}

	gs::owner life;
	gs::member_timer<&warlock::fight> script{ this, life };
	int step = 0, cast_step = 0;
	bool is_fatal = false;
	std::string deeds;
};
} // namespace

TEST(a_script_calls_another_which_can_stop_it)
{
	gs::loop loop;
	auto boss = std::make_unique<warlock>();

	boss->script.after(loop.game(), 50ms);
	for (int frame = 1; frame <= 8; frame++) {
		boss = std::make_unique<warlock>(std::move(*boss));
		boss->is_fatal = frame > 4;
		play(loop, 1);
		boss->deeds += '.';
	}
	CHECK(boss->deeds == "w.c.w.c.w.c..." && !boss->script.pending());
}
