/* A game's calls, in C++.  An error is thrown, and ends the program. */
#include "calls-play.h"

#include <gamesched.hpp>
#include <memory>
#include <vector>

using gamesched::flicks;

namespace
{
struct actor {
	gamesched::owner owner;
	gamesched::timer stun;
};

struct state {
	gamesched::loop loop;
	std::vector<gamesched::clock> clocks =
		std::vector<gamesched::clock>(stage.timers / ACTOR_TIMERS);
	std::vector<actor> actors = std::vector<actor>(stage.timers / ACTOR_TIMERS);
	std::vector<gamesched::timer> timers = std::vector<gamesched::timer>(stage.timers);
	std::vector<gamesched::task> tasks;
};

std::unique_ptr<state> world;

const gamesched::timeline &game()
{
	return world->loop.game();
}

gamesched::task script(flicks first)
{
	co_await game().wait(first);
	for (;;) {
		stage.events++;
		co_await game().wait(flicks(draw_delay()));
		stage.events++;
		co_await game().wait(flicks(draw_delay()));
	}
}

void start(gamesched::timer &timer, const gamesched::timeline &where)
{
	flicks delay(draw_delay());
	auto count = [] { stage.events++; };

	switch (stage.call.scene) {
	case CHAINED:
		timer.after(where, delay, [](gamesched::timer &self) {
			stage.events++;
			self.then(flicks(draw_delay()));
		});
		break;
	case COUNTING:
		timer.after_ticks(where, delay.count() / FRAME, [](gamesched::timer &self) {
			stage.events++;
			self.after_ticks(game(), draw_frames());
		});
		break;
	case NEXT_FRAME:
		timer.next_tick(where, [](gamesched::timer &self) {
			stage.events++;
			self.next_tick(game());
		});
		break;
	case REPEATING:
		timer.every(where, delay, count);
		break;
	case SCRIPTED:
		world->tasks.push_back(script(delay));
		break;
	case EACH_FRAME:
		timer.each_tick(where, count);
		break;
	case DISTANT:
		timer.after(where, flicks(DISTANT_TIME) + delay, count);
		break;
	case UNARMED:
		break;
	default:
		timer.after(where, delay, [&where](gamesched::timer &self) {
			stage.events++;
			self.after(where, flicks(draw_delay()));
		});
	}
}

void open_scene()
{
	bool scaled = stage.call.scene == SCALED;

	world = std::make_unique<state>();
	world->loop.set_frame_cap(gamesched::never);
	for (uint32_t i = 0; scaled && i < stage.timers / ACTOR_TIMERS; i++) {
		world->clocks[i].set_parent(world->loop.game());
		world->clocks[i].set_scale(draw_scale());
	}
	for (uint32_t i = 0; i < stage.timers; i++) {
		if (stage.call.scene == OWNED)
			world->timers[i].set_owner(world->actors[i / ACTOR_TIMERS].owner);
		start(world->timers[i], scaled ? world->clocks[i / ACTOR_TIMERS] : game());
	}
}

void close_scene()
{
	world.reset();
}
} // namespace

INLINED void make_call(enum verb verb, uint32_t index)
{
	gamesched::timer &timer = world->timers[index];
	actor &its = world->actors[index / ACTOR_TIMERS];
	gamesched::clock &clock = world->clocks[index / ACTOR_TIMERS];

	switch (verb) {
	case AFTER:
	case OWNER_AFTER:
		timer.after(game(), flicks(draw_delay()));
		break;
	case AT:
		timer.at(game(), flicks(stage.frames * FRAME + draw_delay()));
		break;
	case IF_EARLIER:
		timer.after_if_earlier(game(), flicks(draw_delay()));
		break;
	case IF_LATER:
		timer.after_if_later(game(), flicks(draw_delay()));
		break;
	case EVERY:
		timer.every(game(), flicks(draw_delay()), flicks(SCHED_SECOND));
		break;
	case CANCEL:
		timer.cancel();
		timer.after(game(), flicks(draw_delay()));
		break;
	case COOLDOWN:
		stage.events += timer.cooldown(game(), flicks(COOLDOWN_TIME)).value();
		break;
	case PAUSE:
		timer.pause();
		timer.resume();
		break;
	case OWNER_PAUSE:
		its.owner.pause();
		its.owner.resume();
		break;
	case PAUSE_FOR:
		its.owner.pause_for(its.stun, game(), flicks(draw_delay()));
		its.stun.cancel();
		break;
	case WAKE:
		timer.wake();
		timer.after(game(), flicks(draw_delay()));
		break;
	case SET_REMAINING:
		timer.set_remaining(flicks(draw_delay()));
		break;
	case STRETCH:
		timer.stretch(1.25);
		timer.stretch(0.8);
		break;
	case SET_SCALE:
		clock.set_scale(draw_scale());
		break;
	case HOLD:
		clock.hold();
		clock.release();
		break;
	case REMAINING:
		stage.answers += static_cast<double>(timer.remaining().count());
		break;
	case PROGRESS:
		stage.answers += timer.progress();
		break;
	default:
		stage.answers += static_cast<double>(world->loop.timeout().count());
	}
}

static void run_frame()
{
	world->loop.frame(flicks(FRAME));
}

const struct way in_cxx = { "c++", open_scene, play, close_scene };
