/* A whole game, saved and restored in one call. */
#include "harness.hpp"

#include <cstring>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace worlds
{
using bytes = std::vector<char>;

struct zone {
	gs::clock time;
	gs::owner crowd;
};

struct orc {
	explicit orc(zone &in) : time(in.time)
	{
		swing.every(time, 70ms);
	}

	void hit()
	{
		hits++;
	}

	gs::clock time;
	gs::owner life;
	gs::member_timer<&orc::hit> swing{ this, life };
	gs::timer stun, ready;
	int hits = 0;
};

constexpr gs::parts zone_parts{ GAMESCHED_PART(zone, time, 1), GAMESCHED_PART(zone, crowd, 2) };
constexpr gs::parts orc_parts{ GAMESCHED_PART(orc, time, 1), GAMESCHED_PART(orc, life, 2),
			       GAMESCHED_PART(orc, swing, 3), GAMESCHED_PART(orc, stun, 4),
			       GAMESCHED_PART(orc, ready, 5) };

bytes saved(const gs::world &world)
{
	bytes record(static_cast<std::size_t>(world.save(nullptr, 0).value()));

	record.resize(static_cast<std::size_t>(world.save(record.data(), record.size()).value()));
	return record;
}

std::uint64_t digest(const gs::world &world)
{
	std::uint64_t hash = 0;

	world.digest(hash);
	return hash;
}

template <typename Orcs = std::vector<orc>> struct game {
	struct state {
		bytes record;
		std::vector<int> hits;
	};

	game()
	{
		cave.time.set_parent(loop.game());
	}
	state save() const
	{
		state now{ saved(world), {} };

		for (const orc &each : orcs)
			now.hits.push_back(each.hits);
		return now;
	}
	void restore(const state &then)
	{
		orcs.clear();
		for (int hits : then.hits)
			orcs.emplace_back(cave).hits = hits;
		world.restore(then.record.data(), then.record.size());
	}
	void step(unsigned input)
	{
		orcs.emplace_back(cave).time.set_scale(1 + input % 3);
		orc &one = *std::next(orcs.begin(), static_cast<long>(input * 5 % orcs.size()));

		if (input % 3 == 0)
			one.life.pause_for(one.stun, cave.time, 90ms);
		if (input % 5 == 0)
			one.swing.set_owner(cave.crowd);
		if (input % 4 == 3)
			orcs.erase(orcs.begin());
		for (orc &each : orcs)
			while (each.ready.cooldown(each.time, 45ms).value())
				each.hits += 100;
		loop.frame(20ms);
	}

	gs::loop loop;
	zone cave;
	Orcs orcs;
	gs::world world{ loop, { { 1, zone_parts, cave }, { 2, orc_parts, orcs } } };
};

template <typename Orcs> void rolls_back()
{
	game<Orcs> steady, guessing;

	for (unsigned frame = 0; frame < 60; frame++) {
		const auto before = guessing.save();

		for (unsigned guess = 0; guess < 5; guess++)
			guessing.step(frame + guess);
		CHECK(digest(guessing.world) != digest(steady.world));
		guessing.restore(before);
		guessing.step(frame * 7);
		steady.step(frame * 7);
		CHECK(digest(guessing.world) == digest(steady.world));
		CHECK(guessing.save().hits == steady.save().hits);
	}
	CHECK(steady.orcs.size() == 45 && steady.orcs.front().hits > 1000);
}

/* Both a save and a digest refuse, and the culprit has that name. */
void cannot_keep(const gs::world &world, const char *name)
{
	char room[8192];
	std::uint64_t hash = 0;

	CHECK(world.save(room, sizeof(room)).error() == -ENXIO);
	CHECK(world.digest(hash).error() == -ENXIO);
	const sched_node *culprit = world.unlisted();

	CHECK(culprit && std::strstr(culprit->name ? culprit->name : culprit->fn_name, name));
#ifdef __cpp_exceptions
	std::string message;

	try {
		world.save(room, sizeof(room));
	} catch (const gs::error &error) {
		message = error.what();
	}
	CHECK(message.find(name) != message.npos);
	CHECK(message.find(sched_strerror(-ENXIO)) != message.npos);
#endif
}

struct slot {
	gs::timer effect;
};

constexpr gs::parts slot_parts{ GAMESCHED_PART(slot, effect, 1) };
} // namespace worlds

TEST(a_world_that_rolls_back_stays_with_one_that_never_does)
{
	worlds::rolls_back<std::vector<worlds::orc>>();
	worlds::rolls_back<std::list<worlds::orc>>();
}

TEST(entities_that_make_their_clocks_are_restored_in_another_game)
{
	worlds::game first, second;

	first.cave.time.set_scale(0.5);
	for (unsigned frame = 0; frame < 20; frame++)
		first.step(frame);
	second.restore(first.save());
	for (unsigned frame = 0; frame < 20; frame++) {
		first.step(frame);
		second.step(frame);
	}
	CHECK(second.loop.game().now() == 800ms && second.cave.time.now() == 400ms);
	CHECK(first.save().hits == second.save().hits);
}

TEST(a_restored_idle_timer_knows_its_last_run_and_follows_its_clock)
{
	worlds::game first, second;
	worlds::orc &one = first.orcs.emplace_back(first.cave);

	one.ready.after(one.time.fixed(), 30ms);
	play(first.loop, 1);
	first.orcs.reserve(2);
	second.restore(first.save());
	second.orcs.reserve(2);
	worlds::orc &back = second.orcs[0];

	CHECK(back.stun.then(1s).error() == -ENOENT);
	back.ready.then(1s);
	CHECK(back.ready.end() == 1030ms &&
	      sched_node_queue(back.ready.c()) == back.time.fixed().c());
}

TEST(a_last_run_on_a_clock_that_has_died_is_forgotten)
{
	for (gs::timer worlds::orc::*member : { &worlds::orc::stun, &worlds::orc::ready }) {
		worlds::game first, second;
		worlds::orc &one = first.orcs.emplace_back(first.cave);
		auto spell = std::make_unique<gs::clock>(first.loop.game());

		(one.*member).after(*spell, 30ms);
		play(first.loop, 1);
		spell.reset();
		second.restore(first.save());
		CHECK(worlds::digest(first.world) == worlds::digest(second.world));
		CHECK((second.orcs[0].*member).then(1s).error() == -ENOENT);
		CHECK((one.*member).then(1s).error() == -EINVAL);
		CHECK((one.*member).cooldown(one.time, 1s).value() == 1);
		CHECK((one.*member).remaining() == 1s);
	}
}

TEST(a_world_finds_objects_through_pointers_and_skips_null_ones)
{
	worlds::game<> plain;
	gs::loop loop;
	std::optional<worlds::zone> cave(std::in_place);
	std::vector<std::unique_ptr<worlds::orc>> orcs(3);
	gs::world world(loop, { { 1, worlds::zone_parts, cave }, { 2, worlds::orc_parts, orcs } });

	for (int i = 0; i < 2; i++) {
		plain.orcs.emplace_back(plain.cave);
		play(plain.loop, 1);
	}
	const worlds::bytes record = worlds::saved(plain.world);

	cave->time.set_parent(loop.game());
	orcs[0] = std::make_unique<worlds::orc>(*cave);
	CHECK(world.restore(record.data(), record.size()).error() == -ERANGE);
	orcs[2] = std::make_unique<worlds::orc>(*cave);
	world.restore(record.data(), record.size());
	CHECK(orcs[0]->swing.remaining() == 10ms && orcs[2]->swing.remaining() == 40ms);
	CHECK(worlds::digest(world) == worlds::digest(plain.world));
}

TEST(a_world_names_what_it_cannot_keep)
{
	worlds::game game;
	worlds::orc &one = game.orcs.emplace_back(game.cave);
	gs::timer stray;

	one.life.after(one.time, 1s, [] {});
	worlds::cannot_keep(game.world, "gamesched::owner::after<worlds.cpp:");
	one.life.cancel();
	for (const gs::clock_ref &on : { game.loop.game(), game.loop.real() }) {
		one.ready.after(on, 1s, [] {});
		worlds::cannot_keep(game.world, "gamesched::timer<worlds.cpp:");
	}
	one.ready.cancel();
	stray.after(one.time, 1s);
	worlds::cannot_keep(game.world, "gamesched::timer");
	CHECK(game.world.unlisted() == stray.c());
	stray.after(game.loop.real(), 1s);
	CHECK(!game.world.unlisted());
	game.restore(game.save());
	CHECK(stray.remaining() == 1s);
}

#ifdef __cpp_impl_coroutine
static gs::task lurk(gs::clock_ref time)
{
	co_await time.wait(1s);
}

TEST(a_world_names_a_task_and_a_restore_ends_it)
{
	worlds::game game;
	const auto before = game.save();
	gs::task plan = lurk(game.cave.time);

	worlds::cannot_keep(game.world, "lurk");
	game.restore(before);
	CHECK(plan.done() && !game.world.unlisted());
}

template <typename Hear> static gs::task listen(gs::event<int> &to, Hear hear)
{
	for (;;)
		hear(co_await to);
}

/* It has never waited on a clock, so it has no node that could hear of the end of a pause. */
TEST(a_waiter_goes_on_when_a_restore_or_a_load_ends_its_pause)
{
	worlds::game game;
	gs::owner &life = game.cave.crowd;
	gs::event<int> hit;
	int heard = 0;
	char zone[512];
	auto load = [&] { worlds::zone_parts.load(game.cave, game.loop, zone, sizeof(zone)); };

	listen(hit, [&](int damage) { heard += damage; }).detach(life);
	const auto running = game.save();

	worlds::zone_parts.save(game.cave, zone, sizeof(zone));
	life.pause();
	const auto paused = game.save();

	hit.fire(1);
	game.restore(paused);
	CHECK(!game.world.restore(zone, sizeof(zone)).ok() && heard == 0);
	game.restore(running);
	CHECK(heard == 1);
	life.pause();
	hit.fire(10);
	load();
	CHECK(heard == 11);
	hit.fire(100);
	CHECK(heard == 111);
}

static gs::task listen_later(gs::clock_ref time, gs::event<> &to, std::string &log, char name)
{
	co_await time.wait(1ms);
	for (;;) {
		co_await to;
		log += name;
	}
}

TEST(a_restore_ends_no_waiter_that_is_held_and_keeps_their_order)
{
	for (int way = 0; way < 8; way++) {
		const bool by_stun = way & 1, is_listed = way & 2, is_refused = way & 4;
		worlds::game game;
		worlds::orc &one = game.orcs.emplace_back(game.cave);
		gs::owner menu, &life = is_listed ? one.life : menu;
		gs::timer stun;
		gs::event<> hit;
		std::string log;
		const worlds::bytes record = worlds::saved(game.world);

		listen_later(game.loop.real(), hit, log, 'a').detach(life);
		play(game.loop, 1);
		listen_later(one.time, hit, log, 'b').detach(life);
		play(game.loop, 1);
		by_stun ? life.pause_for(stun, one.time, 1s) : life.pause();
		hit.fire();
		CHECK(game.world.restore(record.data(), record.size() - is_refused).ok() !=
		      is_refused);
		if (is_refused || (!by_stun && !is_listed)) {
			CHECK(log.empty());
			stun.cancel();
			(void)life.resume().ok();
		}
		CHECK(log == "ab");
		hit.fire();
		CHECK(log == "abab");
	}
}

TEST(a_waiter_goes_on_when_a_load_turns_its_pause_into_a_stun)
{
	worlds::game game;
	worlds::orc &one = game.orcs.emplace_back(game.cave);
	gs::event<int> hit;
	int heard = 0;

	listen(hit, [&](int damage) { heard += damage; }).detach(one.life);
	one.life.pause_for(one.stun, one.time, 150ms);
	const worlds::bytes stunned = worlds::saved(game.world);

	one.stun.cancel();
	one.life.pause();
	hit.fire(1);
	game.world.restore(stunned.data(), stunned.size());
	play(game.loop, 1);
	CHECK(heard == 0);
	play(game.loop, 1);
	CHECK(heard == 1);
}

TEST(a_waiter_that_a_restore_resumes_finds_it_complete_and_may_end_the_others)
{
	worlds::game game;
	gs::event<int> hit;
	int heard = 0;
	auto massacre = [&](int) {
		CHECK(game.orcs[2].swing.pending() && !game.world.unlisted());
		game.orcs.clear();
		heard++;
	};

	for (int i = 0; i < 3; i++)
		listen(hit, massacre).detach(game.orcs.emplace_back(game.cave).life);
	const worlds::bytes record = worlds::saved(game.world);
	gs::task plan = lurk(game.cave.time);

	for (worlds::orc &each : game.orcs) {
		each.swing.cancel();
		each.life.pause();
	}
	hit.fire(1);
	game.world.restore(record.data(), record.size());
	CHECK(heard == 1 && plan.done());
}
#endif

TEST(a_restore_never_runs_the_wrong_callback)
{
	gs::loop loop;
	std::string log;
	auto fresh = [&] { return worlds::slot{ gs::timer([&] { log += "hurt"; }) }; };
	worlds::slot slot = fresh();
	const gs::world world(loop, { { 1, worlds::slot_parts, slot } });

	slot.effect.after(loop.game(), 100ms);
	const worlds::bytes record = worlds::saved(world);

	slot.effect.after(loop.game(), 100ms, [&] { log += "heal,"; });
	CHECK(world.restore(record.data(), record.size()).error() == -ENXIO);
	play(loop, 1);
	slot = fresh();
	world.restore(record.data(), record.size());
	play(loop, 1);
	CHECK(log == "heal,hurt");
}

TEST(a_first_callback_before_the_first_arming_is_the_timers_own)
{
	gs::loop loop;
	std::vector<worlds::slot> slots(1);
	const gs::world world(loop, { { 1, worlds::slot_parts, slots } });
	int runs = 0;
	auto count = [&] { runs++; };
	auto fresh = [&]() -> gs::timer & { return (slots[0] = {}).effect; };

	fresh().set_callback(count);
	slots[0].effect.after(loop.game(), 100ms);
	const worlds::bytes record = worlds::saved(world);
	auto restore = [&] { return world.restore(record.data(), record.size()).error(); };

	fresh();
	CHECK(restore() == -ENXIO);
	fresh().set_callback(count);
	slots.reserve(2);
	CHECK(!restore() && loop.frame(100ms).value() == 1 && runs == 1);

	/* A second one is not, nor one that follows a wait which may have been saved with none. */
	slots[0].effect.set_callback(count);
	CHECK(restore() == -ENXIO);
	fresh().set_callback([] {});
	slots[0].effect.set_callback(nullptr);
	slots[0].effect.set_callback(count);
	CHECK(restore() == -ENXIO);
	fresh().after(loop.game(), 100ms);
	slots[0].effect.set_callback(count);
	worlds::cannot_keep(world, "gamesched::timer<worlds.cpp:");
}

TEST(a_world_has_any_number_of_groups)
{
	gs::loop loop;
	std::vector<worlds::slot> slots(70);
	std::vector<gs::world::group> groups;
	int runs = 0;

	for (worlds::slot &each : slots) {
		groups.emplace_back(static_cast<std::uint32_t>(groups.size() + 1),
				    worlds::slot_parts, each);
		each.effect.after(loop.game(), 0s, [&] { runs++; });
	}
	const gs::world world(loop, groups);

	play(loop, 1);
	const worlds::bytes record = worlds::saved(world);

	out_of_memory = true;
	CHECK(world.restore(record.data(), record.size()).error() == -ENOMEM);
	CHECK(world.save(nullptr, 0).error() == -ENOMEM && !world.unlisted());
	out_of_memory = false;
	world.restore(record.data(), record.size());
	for (worlds::slot &each : slots)
		each.effect.then(0s);
	play(loop, 1);
	CHECK(runs == 140);
}

TEST(a_wait_that_had_no_callback_is_restored_with_none)
{
	gs::loop loop;
	worlds::slot slot;
	const gs::world world(loop, { { 1, worlds::slot_parts, slot } });
	int runs = 0;
	auto count = [&] { runs++; };

	slot.effect.after(loop.game(), 100ms);
	const worlds::bytes record = worlds::saved(world);
	const std::uint64_t hash = worlds::digest(world);

	slot.effect.after(loop.game(), 100ms, count);
	world.restore(record.data(), record.size());
	CHECK(worlds::digest(world) == hash);
	play(loop, 1);
	CHECK(runs == 0);
	slot.effect.after(loop.game(), 100ms, count);
	play(loop, 1);
	const worlds::bytes idle = worlds::saved(world);

	world.restore(idle.data(), idle.size());
	slot.effect.then(100ms);
	play(loop, 1);
	CHECK(runs == 2);
}

TEST(a_world_that_is_refused_changes_nothing)
{
	worlds::game game;

	game.step(1);
	worlds::bytes record = game.save().record;

	game.step(2);
	const std::uint64_t hash = worlds::digest(game.world);
	auto restore = [&] { return game.world.restore(record.data(), record.size()).error(); };

	CHECK(restore() == -ERANGE);
	record[40] ^= 1;
	CHECK(restore() == -EBADMSG && worlds::digest(game.world) == hash);
}

TEST(a_restore_can_keep_the_settings)
{
	gs::loop loop;
	worlds::slot slot;
	const gs::world world(loop, { { 1, worlds::slot_parts, slot } });
	const worlds::bytes record = worlds::saved(world);

	slot.effect.set_priority(3);
	world.restore(record.data(), record.size(), SCHED_LOAD_KEEP_SETTINGS);
	CHECK(slot.effect.priority() == 3);
	world.restore(record.data(), record.size());
	CHECK(slot.effect.priority() == 0);
}

TEST(a_world_follows_its_loop)
{
	worlds::game game;

	game.step(1);
	const auto before = game.save();
	auto moved = std::make_unique<gs::loop>(std::move(game.loop));

	play(*moved, 3);
	game.restore(before);
	CHECK(moved->game().now() == 20ms);
	moved.reset();
	CHECK(game.world.restore(before.record.data(), before.record.size()).error() == -EINVAL);
}
