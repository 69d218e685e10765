/* Rollback in C++: the world of rollback-nodes.c in vectors, saved as a gamesched::world. */
#pragma GCC diagnostic ignored "-Wdeprecated-enum-enum-conversion" /* the game is written in C */
#include "rollback-game.h"

#include <gamesched.hpp>
#include <memory>
#include <vector>

namespace
{
constexpr gamesched::flicks step_size(SCHED_SECOND / 60);

gamesched::timer timer_of(uint32_t character, uint32_t which)
{
	return gamesched::timer([character, which] {
		uint32_t steps = note_run(character, which);

		if (which == THINK)
			arm(character, THINK, steps);
	});
}

/* A world keeps only the callbacks that its timers were made with. */
struct actor {
	explicit actor(uint32_t i)
	    : timer{ timer_of(i, 0), timer_of(i, 1), timer_of(i, 2), timer_of(i, 3),
		     timer_of(i, 4), timer_of(i, 5), timer_of(i, 6) }
	{
		static_assert(TIMERS == 7);
	}

	gamesched::clock time;
	gamesched::timer timer[TIMERS];
};

struct shot {
	explicit shot(uint32_t i) : expire([i] { note_expiry(i); })
	{
	}

	gamesched::timer expire;
};

constexpr gamesched::parts actor_parts{
	GAMESCHED_PART(actor, time, 1),
	GAMESCHED_PART(actor, timer, 2),
};

constexpr gamesched::parts shot_parts{ GAMESCHED_PART(shot, expire, 1) };

struct state {
	gamesched::loop loop;
	std::vector<actor> characters;
	std::vector<shot> projectiles;
	gamesched::world saved{
		loop, { { 1, actor_parts, characters }, { 2, shot_parts, projectiles } }
	};
};

std::unique_ptr<state> world;

size_t length(const gamesched::result &result)
{
	if (!result.ok())
		die("a record or a digest was refused");
	return static_cast<size_t>(result.value());
}

size_t begin()
{
	world = std::make_unique<state>();
	for (uint32_t i = 0; i < match.characters; i++)
		world->characters.emplace_back(i);
	for (uint32_t i = 0; i < match.projectiles; i++)
		world->projectiles.emplace_back(i);
	return length(world->saved.save(nullptr, 0));
}

void end()
{
	world.reset();
}

size_t save(char *snapshot, size_t room)
{
	return length(world->saved.save(snapshot, room));
}

void restore(const char *snapshot, size_t size)
{
	length(world->saved.restore(snapshot, size));
}

uint64_t digest()
{
	uint64_t hash = 0;

	length(world->saved.digest(hash));
	return hash;
}

size_t pending()
{
	return world->loop.count();
}
} // namespace

static void run_timers()
{
	world->loop.frame(step_size);
}

static bool is_alive(uint32_t character)
{
	return world->characters[character].time.attached();
}

static void spawn(uint32_t character, uint32_t steps_to_heal)
{
	actor &c = world->characters[character];

	c.time = gamesched::clock(world->loop.game());
	c.timer[HEAL].every(c.time.fixed(), steps_to_heal * step_size,
			    int{ HEAL_STEPS } * step_size);
}

static void despawn(uint32_t character)
{
	world->characters[character].time.fini();
}

static void set_speed(uint32_t character, uint32_t quarters)
{
	const gamesched::clock &time = world->characters[character].time;

	if (time.holds())
		time.release();
	if (quarters)
		time.set_scale(static_cast<double>(quarters) / int{ FULL_SPEED });
	else
		time.hold();
}

static void arm(uint32_t character, uint32_t timer, uint32_t steps)
{
	actor &c = world->characters[character];

	c.timer[timer].after(c.time.fixed(), steps * step_size);
}

static void cancel(uint32_t character, uint32_t timer)
{
	world->characters[character].timer[timer].cancel();
}

static void shoot(uint32_t projectile, uint32_t steps)
{
	world->projectiles[projectile].expire.after(world->loop.game().fixed(), steps * step_size);
}

static void hit(uint32_t projectile)
{
	world->projectiles[projectile].expire.cancel();
}

const route by_cxx = { "c++", begin, play_step, save, restore, digest, pending, end };
