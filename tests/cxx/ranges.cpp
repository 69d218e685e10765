/* Ranges of objects, saved, loaded and digested at once, and the directories that they use. */
#include "harness.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <vector>

namespace
{
using bytes = std::vector<char>;

struct unit {
	gs::clock time;
	gs::owner life;
	gs::timer skills[2];
};

constexpr gs::parts unit_parts{ GAMESCHED_PART(unit, time, 1), GAMESCHED_PART(unit, life, 2),
				GAMESCHED_PART(unit, skills, 3) };

struct c_unit {
	sched_node skills[2];
	sched_clock time;
	sched_owner life;
};

const sched_part c_unit_parts[] = { SCHED_PART(c_unit, time, 1), SCHED_PART(c_unit, life, 2),
				    SCHED_PART_ARRAY(c_unit, skills, 3), SCHED_PARTS_END };

struct spark {
	gs::timer fade;
};

constexpr gs::parts spark_parts{ GAMESCHED_PART(spark, fade, 1) };

template <typename Parts, typename Range>
bytes snapshot(const Parts &list, Range &&range, const gs::directory &outside = {})
{
	bytes record(static_cast<std::size_t>(list.save(range, nullptr, 0).value()));

	record.resize(static_cast<std::size_t>(
		list.save(range, record.data(), record.size(), outside).value()));
	return record;
}

template <typename Parts, typename Range>
std::uint64_t digest_of(const Parts &list, Range &&range, const gs::directory &outside = {})
{
	std::uint64_t hash = 0;

	list.digest(range, hash, outside);
	return hash;
}

/* As an entity system's view: it has no size, can go only forward, and cannot be const. */
struct view {
	struct iterator {
		unit &operator*() const
		{
			return **at;
		}
		void operator++()
		{
			at++;
		}
		bool operator!=(std::nullptr_t) const
		{
			return *at;
		}

		unit **at;
	};

	iterator begin()
	{
		return { order.data() };
	}
	std::nullptr_t end()
	{
		return nullptr;
	}

	std::vector<unit *> order; /* ends with null */
};

/* A view of a vector, with the object at place(i) in position i. */
template <typename Place> view view_of(std::vector<unit> &units, Place place)
{
	view all;

	for (std::size_t i = 0; i < units.size(); i++)
		all.order.push_back(&units[place(i)]);
	all.order.push_back(nullptr);
	return all;
}

constexpr std::size_t crowd = 200;

/* The unit whose clock and owner another's second skill has. */
std::size_t partner(std::size_t i)
{
	return (i * 37 + 11) % crowd;
}

sched_time length_of_skill(std::size_t i)
{
	return static_cast<sched_time>(i + 1) * SCHED_MS;
}

struct state_in_c {
	state_in_c()
	{
		std::vector<c_unit> units(crowd);
		gs::loop loop;

		for (c_unit &each : units) {
			sched_clock_init(&each.time, &loop.c()->game);
			sched_owner_init(&each.life, nullptr);
		}
		for (std::size_t i = 0; i < crowd; i++) {
			c_unit &own = units[i], &other = units[partner(i)];

			sched_node_set_owner(&own.skills[1], &other.life);
			sched_node_after(&own.skills[0], &own.time.update, length_of_skill(i));
			sched_node_after(&own.skills[1], &other.time.fixed, length_of_skill(i));
		}
		record.resize(static_cast<std::size_t>(sched_array_save(
			units.data(), crowd, c_unit_parts, record.data(), record.size(), nullptr)));
		CHECK(!sched_array_digest(units.data(), crowd, c_unit_parts, nullptr, &digest));
	}

	bytes record = bytes(100000);
	std::uint64_t digest = 0;
};

/* Builds that state in a range, and then loads it over another. */
template <typename Range> void acts_as_in_c(Range &&range)
{
	const state_in_c wanted;
	std::vector<unit *> units;
	gs::loop loop;

	for (unit &each : range) {
		each.time.set_parent(loop.game());
		units.push_back(&each);
	}
	for (std::size_t i = 0; i < crowd; i++) {
		unit &own = *units[i], &other = *units[partner(i)];

		own.skills[1].set_owner(other.life);
		own.skills[0].after(own.time, gs::flicks(length_of_skill(i)));
		own.skills[1].after(other.time.fixed(), gs::flicks(length_of_skill(i)));
	}
	CHECK(snapshot(unit_parts, range) == wanted.record);
	CHECK(digest_of(unit_parts, range) == wanted.digest);

	for (unit &each : range)
		each = unit();
	CHECK(digest_of(unit_parts, range) != wanted.digest);
	unit_parts.load(range, loop, wanted.record.data(), wanted.record.size());
	CHECK(digest_of(unit_parts, range) == wanted.digest);

	/* Each timer has learnt of its clock and owner, and so follows them once it is idle. */
	play(loop, 3);
	std::vector<unit> moved;

	moved.reserve(crowd);
	for (unit &each : range)
		moved.push_back(std::move(each));
	for (std::size_t i = 0; i < crowd; i++) {
		unit &own = moved[i], &other = moved[partner(i)];

		CHECK(!own.skills[1].pending());
		own.skills[0].then(1s);
		own.skills[1].then(1s);
		CHECK(sched_node_queue(own.skills[0].c()) == own.time.update().c());
		CHECK(sched_node_queue(own.skills[1].c()) == other.time.fixed().c());
		CHECK(other.life.count() == 1);
	}
}
} // namespace

TEST(every_kind_of_range_acts_as_an_array_in_c)
{
	struct larger : unit {
		int health = 0;
	};
	static unit plain[crowd];
	std::vector<unit> backward(crowd), paged(crowd), shuffled(crowd), wrapped(crowd);

	acts_as_in_c(plain);
	acts_as_in_c(std::vector<unit>(crowd));
	acts_as_in_c(std::deque<unit>(crowd));
	acts_as_in_c(std::list<unit>(crowd));
	acts_as_in_c(std::vector<larger>(crowd));
	acts_as_in_c(std::vector<std::reference_wrapper<unit>>(wrapped.begin(), wrapped.end()));
	acts_as_in_c(view_of(backward, [](std::size_t i) { return crowd - 1 - i; }));
	acts_as_in_c(view_of(paged, [](std::size_t i) { return i / 8 * 7 % 25 * 8 + i % 8; }));
	acts_as_in_c(view_of(shuffled, [](std::size_t i) { return i * 73 % crowd; }));
}

TEST(one_object_is_a_range_of_one)
{
	gs::loop loop;
	std::array<spark, 1> one;
	spark loaded;

	one[0].fade.after(loop.game(), 1s);
	bytes of_range = snapshot(spark_parts, one), of_object = snapshot(spark_parts, one[0]);

	spark_parts.load(std::ref(loaded), loop, of_range.data(), of_range.size());
	one[0].fade.cancel();
	spark_parts.load(one, loop.c(), of_object.data(), of_object.size());
	CHECK(loaded.fade.remaining() == 1s);
	CHECK(digest_of(spark_parts, std::as_const(one)) == digest_of(spark_parts, loaded));
}

TEST(a_load_leaves_alone_a_new_part_that_was_armed_through_c)
{
	struct later_spark {
		gs::timer ran, waits;
	};
	const gs::parts later_parts{ GAMESCHED_PART(later_spark, ran, 98),
				     GAMESCHED_PART(later_spark, waits, 99) };
	gs::loop loop;
	auto gone = std::make_unique<gs::clock>(loop.game());
	auto plain = std::make_unique<sched_clock>();
	spark old;
	later_spark now;
	const bytes record = snapshot(spark_parts, old);

	sched_clock_init(plain.get(), loop.game().c());
	sched_node_after(now.ran.c(), gone->c_queue(), 0);
	sched_node_after(now.waits.c(), &plain->update, SCHED_SECOND);
	play(loop, 1);
	gone.reset();
	later_parts.load(now, loop, record.data(), record.size());
	CHECK(now.waits.remaining() == 900ms && now.ran.then(1s).error() == -EINVAL);
	sched_clock_fini(plain.get());
}

TEST(a_load_ties_a_timer_that_c_has_armed_and_cancelled_on_the_same_clock)
{
	gs::loop loop;
	spark saved, loaded;

	saved.fade.after(loop.game(), 100ms);
	const bytes record = snapshot(spark_parts, saved);

	sched_node_after(loaded.fade.c(), loop.game().c_queue(), SCHED_SECOND);
	loaded.fade.cancel();
	spark_parts.load(loaded, loop, record.data(), record.size());
	play(loop, 1);
	CHECK(loaded.fade.then(1s).ok() && loaded.fade.end() == 1100ms);
}

TEST(a_range_may_be_empty)
{
	std::vector<unit> none;
	bytes record = snapshot(unit_parts, none);

	CHECK(unit_parts.load(none, nullptr, record.data(), record.size()).ok());
}

TEST(a_range_that_does_not_match_is_refused)
{
	gs::loop loop;
	std::vector<unit> units(3), fewer(2);

	units[1].skills[0].after(loop.game(), 1s);
	bytes record = snapshot(unit_parts, units);
	view twice = view_of(units, [](std::size_t i) { return i % 2; });

	units[1].skills[0].after(loop.game(), 7s);
	CHECK(unit_parts.load(fewer, loop, record.data(), record.size()).error() == -ERANGE);
	CHECK(unit_parts.load(twice, loop, record.data(), record.size()).error() == -EEXIST);
	CHECK(unit_parts.load(units, loop, record.data(), record.size(), {}, 2).error() == -EINVAL);
	CHECK(units[1].skills[0].remaining() == 7s && loop.count() == 1);
}

TEST(only_many_pages_need_memory)
{
	gs::loop loop;
	std::vector<unit> units(66);
	view pairs = view_of(units, [](std::size_t i) { return i / 2 * 5 % 33 * 2 + i % 2; });
	view reversed = view_of(units, [](std::size_t i) { return 65 - i; });
	bytes record = snapshot(unit_parts, pairs);
	std::uint64_t hash = 0;

	units[0].skills[0].after(loop.game(), 1s);
	out_of_memory = true;
	CHECK(unit_parts.save(pairs, record.data(), record.size()).error() == -ENOMEM);
	CHECK(unit_parts.load(pairs, loop, record.data(), record.size()).error() == -ENOMEM);
	CHECK(unit_parts.digest(pairs, hash).error() == -ENOMEM && !hash && loop.count() == 1);
	pairs.order[64] = nullptr;
	CHECK(unit_parts.digest(pairs, hash).ok() && unit_parts.digest(reversed, hash).ok());
	out_of_memory = false;
}

TEST(a_load_can_keep_the_settings)
{
	gs::loop loop;
	std::array<spark, 2> sparks;
	int dropped = 0;

	sparks[0].fade.after(loop.game(), 1s);
	bytes all = snapshot(spark_parts, sparks), one = snapshot(spark_parts, sparks[0]);

	sparks[0].fade.set_priority(-5);
	spark_parts.load(sparks, loop, all.data(), all.size(), {}, SCHED_LOAD_KEEP_SETTINGS);
	spark_parts.load(sparks[0], loop, one.data(), one.size(), {}, SCHED_LOAD_KEEP_SETTINGS,
			 [&](gs::dropped_part) { dropped++; });
	CHECK(sparks[0].fade.priority() == -5 && sparks[0].fade.pending() && !dropped);
	spark_parts.load(sparks, loop, all.data(), all.size(), {}, 0);
	CHECK(sparks[0].fade.priority() == 0);
}

TEST(a_timer_that_was_built_before_its_owner_is_saved_with_it)
{
	struct early {
		gs::timer cast{ life };
		gs::owner life;
	};
	constexpr gs::parts list{ GAMESCHED_PART(early, cast, 1), GAMESCHED_PART(early, life, 2) };
	std::deque<early> saved(5), digested(5), bound(5);

	for (early &each : bound)
		each.cast.set_owner(each.life);
	CHECK(snapshot(list, saved) == snapshot(list, bound));
	CHECK(digest_of(list, digested) == digest_of(list, bound));
}

TEST(a_clock_is_loaded_from_any_state_into_any_other)
{
	enum { unused, finished, attached, states };
	auto put_in = [](int state, unit &of, gs::loop &loop, double scale) {
		if (state == unused)
			return;
		of.time.set_parent(loop.game());
		of.time.set_scale(scale);
		of.skills[0].after(of.time, 1s);
		if (state == finished)
			of.time.fini();
	};

	for (int i = 0; i < states * states * 2; i++) {
		const int was = i % states, is = i / states % states;
		gs::loop loop;
		std::vector<unit> saved(1), loaded(1);
		const gs::clock_ref follower = loaded[0].time;

		put_in(was, saved[0], loop, 2);
		put_in(is, loaded[0], loop, 3);
		bytes record = snapshot(unit_parts, saved);

		unit_parts.load(loaded, loop, record.data(), record.size());
		CHECK(digest_of(unit_parts, loaded) == digest_of(unit_parts, saved));
		if (i >= states * states)
			loaded.reserve(2);
		unit &back = loaded[0];

		CHECK(back.time.attached() == (was == attached) && follower.c() == back.time.c());
		CHECK(back.skills[0].pending() == (was == attached));
		back.time.set_parent(loop.real());
		CHECK(back.time.scale() == (was == unused ? 1 : 2));
		back.skills[1].after(back.time, 150ms);
		play(loop, 1);
		CHECK(back.skills[1].pending() == (was == unused));
	}
}

TEST(holds_are_counted_and_saved)
{
	gs::loop loop;
	unit saved, loaded;

	saved.time.set_parent(loop.game());
	saved.skills[0].after(saved.time, 1s);
	saved.time.hold();
	gs::clock_ref(saved.time).hold();
	bytes record = snapshot(unit_parts, saved);

	unit_parts.load(loaded, loop, record.data(), record.size());
	CHECK(loaded.time.holds() == 2 && !loaded.time.paused());
	loaded.time.release();
	play(loop, 1);
	CHECK(loaded.time.holds() == 1 && loaded.skills[0].remaining() == 1s);
	CHECK(digest_of(unit_parts, loaded) != digest_of(unit_parts, saved));
	loaded.time.release();
	play(loop, 1);
	CHECK(loaded.skills[0].remaining() == 900ms && loaded.time.holds() == 0);
	CHECK(gs::clock_ref().hold().error() == -EINVAL && gs::clock_ref().holds() == 0);
}

TEST(a_landmark_of_the_wrong_kind_names_nothing)
{
	gs::loop loop;
	gs::clock zone(loop.game());
	spark saved, loaded;
	char room[256];

	for (const gs::queue_ref &on : { zone.update(), zone.fixed() }) {
		const std::vector<gs::landmark> wrong{ { 1, zone.update() }, { 2, zone.fixed() } };
		const std::vector<gs::landmark> both{ { 1, on }, { 2, zone } };
		std::uint64_t hash;

		saved.fade.after(on, 1s);
		CHECK(spark_parts.save(saved, room, sizeof(room), wrong).error() == -ENXIO);
		CHECK(spark_parts.digest(saved, hash, wrong).error() == -ENXIO);
		spark_parts.save(saved, room, sizeof(room), both);
		spark_parts.load(loaded, loop, room, sizeof(room), both);
		CHECK(sched_node_queue(loaded.fade.c()) == on.c());
	}
}

TEST(a_landmark_outlives_the_reference_that_it_was_made_from)
{
	gs::loop loop;
	auto zone = std::make_unique<gs::clock>(loop.game());
	auto turns = std::make_unique<gs::queue>();
	std::vector<gs::landmark> world;
	std::array<spark, 2> saved, loaded;

	world.emplace_back(1, *std::make_unique<gs::clock_ref>(*zone));
	world.emplace_back(1, *std::make_unique<gs::queue_ref>(*turns));
	saved[0].fade.after(*zone, 50ms);
	saved[1].fade.after(*turns, 50ms);
	bytes record = snapshot(spark_parts, saved, world);

	spark_parts.load(loaded, loop, record.data(), record.size(), world);
	play(loop, 1);
	turns->tick(1s);
	zone = std::make_unique<gs::clock>(std::move(*zone));
	turns.reset();
	loaded[0].fade.then(1s);
	CHECK(zone->update().count() == 1 && loaded[1].fade.then(1s).error() == -EINVAL);
}

TEST(a_directory_keeps_what_it_was_made_from)
{
	gs::loop loop;
	gs::clock zone(loop.game());
	std::vector<gs::owner> squads(40);
	std::vector<gs::landmark> list{ { 1, zone } };
	spark saved, loaded;

	for (gs::owner &each : squads)
		list.emplace_back(squads.size() + 2 - list.size(), each);
	gs::directory braces{ { 1, zone }, { 2, squads.back() } }, temporary = std::vector(list);
	gs::directory named(list), copied = named, assigned = named;

	assigned = braces;
	out_of_memory = true;
	const gs::directory too_long(list);
	std::uint64_t hash;

	out_of_memory = false;
	CHECK(spark_parts.digest(saved, hash, too_long).error() == -ENOMEM);
	list = {};
	saved.fade.set_owner(squads.back());
	saved.fade.after(zone, 1s);
	const bytes record = snapshot(spark_parts, saved, braces);

	for (const gs::directory *each : { &braces, &temporary, &named, &copied, &assigned }) {
		loaded = spark();
		spark_parts.load(loaded, loop, record.data(), record.size(), *each);
		CHECK(zone.update().count() == 2 && squads.back().count() == 2);
	}
}

TEST(references_survive_the_growth_of_a_vector)
{
	gs::loop loop;
	gs::clock zone(loop.game());
	std::vector<gs::clock_ref> refs;

	for (int i = 0; i < 50; i++)
		refs.emplace_back(); // NOLINT(performance-inefficient-vector-operation)
	for (gs::clock_ref &each : refs)
		each = zone;
	refs.reserve(1000);
	gs::clock moved(std::move(zone));

	for (const gs::clock_ref &each : refs)
		CHECK(each.c() == moved.c());
}

TEST(a_long_directory_may_change_between_calls)
{
	gs::loop loop;
	std::vector<gs::owner> squads(100);
	std::vector<gs::landmark> world;
	std::vector<bytes> records;
	spark one;
	/* The squads from first on are listed, under the numbers that they began with. */
	auto lists_from = [&](std::size_t first) {
		for (std::size_t i = 0; i < squads.size(); i++) {
			const bytes &record = records[i];
			bytes again(record.size());

			one.fade.set_owner(squads[i]);
			CHECK(spark_parts.save(one, again.data(), again.size(), world).error() ==
			      (i < first ? -ENXIO : 0));
			one.fade.set_owner(nullptr);
			CHECK(spark_parts.load(one, loop, record.data(), record.size(), world)
				      .error() == (i < first ? -ENXIO : 0));
			CHECK(i < first ||
			      (again == record && sched_node_owner(one.fade.c()) == squads[i].c()));
		}
	};

	for (std::size_t i = 0; i < squads.size(); i++) {
		world.emplace_back(i << 32, squads[i]);
		one.fade.set_owner(squads[i]);
		records.push_back(snapshot(spark_parts, one, { world.back() }));
		CHECK(snapshot(spark_parts, one, world) == records.back());
	}
	lists_from(0);
	std::reverse(world.begin(), world.end());
	lists_from(0);
	world.erase(world.end() - 10, world.end());
	lists_from(10);
	std::swap(world[5], world.back());
	lists_from(10);
	world.erase(world.begin() + 5);
	lists_from(11);
}

namespace
{
/* An entity system: an entity's clock is in one component, and its timer in another. */
struct body {
	gs::clock time;
};

struct brain {
	void think()
	{
		thoughts++;
		next.then(std::chrono::milliseconds(20 + thoughts % 7 * 15));
	}

	gs::member_timer<&brain::think> next{ this };
	int thoughts = 0;
};

constexpr gs::parts body_parts{ GAMESCHED_PART(body, time, 1) };
constexpr gs::parts brain_parts{ GAMESCHED_PART(brain, next, 1) };

static_assert(!std::is_trivially_copyable_v<gs::loop> && !std::is_trivially_copyable_v<gs::queue> &&
	      !std::is_trivially_copyable_v<gs::clock> &&
	      !std::is_trivially_copyable_v<gs::owner> &&
	      !std::is_trivially_copyable_v<gs::timer> && !std::is_trivially_copyable_v<brain>);

struct match {
	struct state {
		char loop[SCHED_RECORD_MAX];
		bytes bodies, brains;
		std::vector<int> thoughts;
	};

	std::vector<gs::landmark> clocks() const
	{
		std::vector<gs::landmark> list;

		for (const body &each : bodies)
			list.emplace_back(list.size(), each.time);
		return list;
	}
	void step(unsigned input)
	{
		gs::clock &time = bodies.emplace_back().time;

		time.set_parent(loop.game());
		time.set_scale(1 + input % 3);
		brains.emplace_back().next.after(time.fixed(), 30ms);
		if (input % 4 == 3) {
			bodies[input % bodies.size()] = std::move(bodies.back());
			brains[input % bodies.size()] = std::move(brains.back());
			bodies.pop_back();
			brains.pop_back();
		}
		loop.frame(20ms);
	}
	state save() const
	{
		state now{ {},
			   snapshot(body_parts, bodies),
			   snapshot(brain_parts, brains, clocks()),
			   {} };

		loop.save(now.loop, sizeof(now.loop));
		for (const brain &each : brains)
			now.thoughts.push_back(each.thoughts);
		return now;
	}
	void restore(const state &then)
	{
		loop.game().fini();
		loop.load_game(then.loop, sizeof(then.loop));
		bodies.resize(then.thoughts.size());
		brains.resize(then.thoughts.size());
		for (std::size_t i = 0; i < brains.size(); i++)
			brains[i].thoughts = then.thoughts[i];
		body_parts.load(bodies, loop, then.bodies.data(), then.bodies.size());
		brain_parts.load(brains, loop, then.brains.data(), then.brains.size(), clocks());
	}

	gs::loop loop;
	std::vector<body> bodies;
	std::deque<brain> brains;
};
} // namespace

TEST(a_game_that_rolls_back_stays_with_one_that_never_does)
{
	match steady, guessing;

	for (unsigned frame = 0; frame < 60; frame++) {
		const match::state before = guessing.save();

		for (unsigned guess = 0; guess < 5; guess++)
			guessing.step(frame + guess);
		guessing.restore(before);
		guessing.step(frame * 7);
		steady.step(frame * 7);
		const match::state a = steady.save(), b = guessing.save();

		CHECK(a.bodies == b.bodies && a.brains == b.brains && a.thoughts == b.thoughts);
	}
	const std::vector<int> thoughts = steady.save().thoughts;

	CHECK(thoughts.size() == 45 && *std::max_element(thoughts.begin(), thoughts.end()) > 10);
}
