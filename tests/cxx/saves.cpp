/* Objects saved and loaded through their lists of parts. */
#include "harness.hpp"

#include <array>
#include <memory>
#include <vector>

namespace
{
struct entity {
	virtual int kind() const
	{
		return 1;
	}

	int casts = 0;
};

struct hero final : entity {
	void finish_cast()
	{
		casts++;
	}

	gs::clock time;
	gs::owner life;
	gs::member_timer<&hero::finish_cast> cast{ this };
	std::array<gs::timer, 2> cooldowns;
};

constexpr gs::parts hero_parts{ GAMESCHED_PART(hero, time, 1), GAMESCHED_PART(hero, life, 2),
				GAMESCHED_PART(hero, cast, 3), GAMESCHED_PART(hero, cooldowns, 4) };

struct c_hero {
	sched_node cooldowns[2], cast;
	sched_owner life;
	sched_clock time;
};

const sched_part c_parts[] = { SCHED_PART(c_hero, time, 1), SCHED_PART(c_hero, life, 2),
			       SCHED_PART(c_hero, cast, 3), SCHED_PART_ARRAY(c_hero, cooldowns, 4),
			       SCHED_PARTS_END };

std::vector<char> record_of(const hero &saved, const gs::directory &outside = {})
{
	std::vector<char> record(
		static_cast<std::size_t>(hero_parts.save(saved, nullptr, 0, outside).value()));

	hero_parts.save(saved, record.data(), record.size(), outside);
	return record;
}

std::vector<char> half_way_through_a_cast()
{
	gs::loop loop;
	hero saved;

	saved.time.set_parent(loop.game());
	saved.time.set_scale(2);
	saved.cast.set_owner(saved.life);
	saved.cooldowns[0].set_owner(saved.life);
	saved.cast.after(saved.time, 400ms);
	saved.cooldowns[1].after(loop.real(), 150ms);
	play(loop, 1);
	return record_of(saved);
}
} // namespace

TEST(a_loaded_object_goes_on_and_can_move)
{
	std::vector<char> record = half_way_through_a_cast();
	auto loop = std::make_unique<gs::loop>();
	auto loaded = std::make_unique<hero>();
	auto former = std::make_unique<gs::owner>();

	loaded->cast.set_owner(*former);
	hero_parts.load(*loaded, *loop, record.data(), record.size());
	former.reset();
	CHECK(loaded->cast.progress() == 0.5 && loaded->time.scale() == 2);
	play(*loop, 1);
	loaded = std::make_unique<hero>(std::move(*loaded));
	loaded->cast.then(1s);
	loaded->cooldowns[0].after(loaded->time, 1s);
	CHECK(loaded->casts == 1 && loaded->life.count() == 2);
	loop.reset();
	CHECK(loaded->cooldowns[1].then(1s).error() == -EINVAL);
}

TEST(c_loads_the_same_record)
{
	std::vector<char> record = half_way_through_a_cast();
	gs::loop loop;
	c_hero loaded{};

	CHECK(sched_object_load(&loaded, c_parts, loop.c(), record.data(), record.size()) ==
	      -ENXIO);
	sched_node_init(&loaded.cast, [](sched_node *) {});
	CHECK(sched_object_load(&loaded, c_parts, loop.c(), record.data(), record.size()) > 0);
	CHECK(sched_node_remaining(&loaded.cooldowns[1]) == 50 * SCHED_MS);
	CHECK(sched_node_owner(&loaded.cooldowns[0]) == &loaded.life);
	sched_object_fini(&loaded, c_parts);
}

TEST(a_damaged_record_changes_nothing)
{
	std::vector<char> record = half_way_through_a_cast();
	gs::loop loop;
	hero loaded;

	loaded.cast.after(loop.game(), 7s);
	record[40] ^= 1;
	CHECK(hero_parts.load(loaded, loop.c(), record.data(), record.size()).error() == -EBADMSG);
	CHECK(loaded.cast.remaining() == 7s && !loaded.time.attached());
}

TEST(the_loop_may_be_any_null_pointer)
{
	std::vector<char> record = half_way_through_a_cast();
	hero loaded;

	CHECK(hero_parts.load(loaded, nullptr, record.data(), record.size()).error() == -EINVAL);
	CHECK(hero_parts.load(loaded, {}, record.data(), record.size()).error() == -EINVAL);
}

TEST(a_directory_can_give_the_game_clock_of_a_loop_that_is_passed_as_in_c)
{
	auto loop = std::make_unique<gs::loop>();
	hero saved, loaded;

	saved.time.set_parent(loop->game());
	saved.cast.after(loop->game(), 10ms);
	std::vector<char> record = record_of(saved);

	hero_parts.load(loaded, loop->c(), record.data(), record.size(), { { 1, loop->game() } });
	loop->frame(20ms);
	loop.reset();
	CHECK(loaded.cast.then(1s).error() == -EINVAL);
}

TEST(things_outside_are_named_by_a_directory)
{
	gs::loop loop;
	auto zone = std::make_unique<gs::clock>(loop.game());
	auto squad = std::make_unique<gs::owner>();
	auto turns = std::make_unique<gs::queue>();
	std::vector<gs::landmark> world{ { 1, *zone }, { 1, *squad }, { 2, *turns } };
	hero saved, loaded;
	char buffer[4096];

	saved.time.set_parent(*zone);
	saved.cast.set_owner(*squad);
	saved.cast.after(zone->fixed(), 50ms);
	saved.cooldowns[0].after(*turns, 1s);
	CHECK(hero_parts.save(saved, buffer, sizeof(buffer)).error() == -ENXIO);
	std::vector<char> record = record_of(saved, world);

	CHECK(hero_parts.load(loaded, loop, record.data(), record.size(), { { 1, *zone } })
		      .error() == -ENXIO);
	hero_parts.load(loaded, loop, record.data(), record.size(), world);
	play(loop, 1);
	turns->tick(1s);
	zone = std::make_unique<gs::clock>(std::move(*zone));
	squad = std::make_unique<gs::owner>(std::move(*squad));
	turns.reset();
	loaded.cast.then(1s);
	CHECK(sched_node_queue(loaded.cast.c()) == zone->fixed().c() && squad->count() == 1);
	CHECK(loaded.cooldowns[0].then(1s).error() == -EINVAL);
	CHECK(hero_parts.save(saved, buffer, sizeof(buffer), { { 1, *zone }, { 1, *squad } }).ok());
}

TEST(a_loop_and_a_queue_save_their_time)
{
	gs::loop loop, whole, game;
	gs::queue queue(3s), other;
	char record[SCHED_RECORD_MAX];

	play(loop, 2);
	loop.save(record, sizeof(record));
	whole.load(record, sizeof(record));
	game.load_game(record, sizeof(record));
	CHECK(whole.real().now() == 200ms && game.game().now() == 200ms && game.real().now() == 0s);
	queue.save(record, sizeof(record));
	other.load(record, sizeof(record));
	CHECK(other.now() == 3s);
}

namespace
{
struct patched {
	gs::clock time;
	gs::owner life;
	gs::timer cast{ [] {} };
};

constexpr gs::parts patched_parts{ GAMESCHED_PART(patched, time, 1),
				   GAMESCHED_PART(patched, life, 2),
				   GAMESCHED_PART(patched, cast, 3) };
} // namespace

TEST(a_load_reports_what_it_dropped)
{
	std::vector<char> record = half_way_through_a_cast();
	std::vector<gs::dropped_part> lost;
	auto note = [&](gs::dropped_part part) { lost.push_back(part); };
	gs::loop loop;
	patched loaded;

	CHECK(patched_parts.load(loaded, loop, record.data(), 9, {}, note).error() == -EMSGSIZE);
	CHECK(lost.empty());
	patched_parts.load(loaded, loop, record.data(), record.size(), {}, note);
	patched_parts.load(loaded, loop.c(), record.data(), record.size(), {}, note);
	CHECK(lost.size() == 4 && loaded.cast.progress() == 0.5);
	for (std::size_t i = 0; i < lost.size(); i++)
		CHECK(lost[i].kind == SCHED_KIND_NODE && lost[i].number == 4 &&
		      lost[i].index == i % 2);
}

#ifdef __cpp_exceptions
TEST(a_load_is_whole_although_its_report_throws)
{
	std::vector<char> record = half_way_through_a_cast();
	gs::loop loop;
	auto loaded = std::make_unique<patched>();
	int calls = 0;

	CHECK(thrown_by([&] {
		      patched_parts.load(*loaded, loop, record.data(), record.size(), {},
					 [&](gs::dropped_part) { throw int(++calls); });
	      }) == 1);
	patched moved(std::move(*loaded));

	loaded.reset();
	play(loop, 2);
	moved.cast.then(1s);
	CHECK(calls == 1 && moved.life.cancel() == 1);
}
#endif

TEST(a_whole_game_is_restored_between_frames_with_its_zones_first)
{
	gs::loop loop;
	gs::clock zone(loop.game());
	gs::timer key;
	hero saved, loaded;
	std::vector<char> game;
	int in_callback = 0;

	saved.time.set_parent(zone);
	saved.cast.after(saved.time, 400ms);
	key.after(loop.game(), 100ms, [&] {
		game.resize(static_cast<std::size_t>(loop.save(nullptr, 0).value()));
		loop.save(game.data(), game.size());
		in_callback = loop.load_game(game.data(), game.size()).error();
	});
	play(loop, 1);
	CHECK(in_callback == -EBUSY);
	std::vector<char> record = record_of(saved, { { 1, zone } });
	auto load = [&] {
		return hero_parts.load(loaded, loop, record.data(), record.size(), { { 1, zone } });
	};

	play(loop, 9);
	loop.game().fini();
	loop.load_game(game.data(), game.size());
	CHECK(load().error() == -EINVAL);
	zone.set_parent(loop.game());
	CHECK(load().ok() && loaded.cast.remaining() == 300ms && loop.game().now() == 100ms);
}

TEST(every_save_gives_enough_room_for_a_null_buffer)
{
	char record[SCHED_RECORD_MAX];
	gs::loop loop;
	gs::queue queue;

	CHECK(loop.save(nullptr, 0).value() >= loop.save(record, sizeof(record)).value());
	CHECK(queue.save(nullptr, 0).value() >= queue.save(record, sizeof(record)).value());
	CHECK(loop.save(record, 1).error() == -ENOBUFS);
	gs::loop taker(std::move(loop));

	loop = std::move(taker);
	CHECK(taker.save(nullptr, 0).error() == -EINVAL); // NOLINT(*-use-after-move,*.Move)
}
