/* Dumps and traces tell timers apart, and digests do not. */
#include "harness.hpp"

#include <string>

namespace names
{
struct orc {
	void swing()
	{
	}
	void shout()
	{
	}

	gs::member_timer<&orc::swing> swings{ this };
	gs::member_timer<&orc::shout> shouts{ this };
};

struct bell {
	void operator()() const
	{
	}
};

static std::string of(const sched_node *node)
{
	return sched_node_fn_name(node);
}

static std::string at_line(const char *kind, int line)
{
	return std::string(kind) + "<names.cpp:" + std::to_string(line) + ">";
}

TEST(a_timer_is_named_after_its_callback)
{
	gs::loop loop;
	orc grunt;
	gs::timer one([] {}), two;

	CHECK(of(one.c()) == at_line("gamesched::timer", __LINE__ - 2));
	CHECK(of(two.c()) == "gamesched::timer");
	two.after(loop.game(), 1s, [] {});
	CHECK(of(two.c()) == at_line("gamesched::timer", __LINE__ - 1));
	two.set_callback(bell());
	one = std::move(two);
	CHECK(of(one.c()) == "gamesched::timer<names::bell>");
	one.set_callback(nullptr);
	CHECK(of(one.c()) == "gamesched::timer" && !one.name());
	CHECK(of(grunt.swings.c()) == "gamesched::member_timer<&names::orc::swing>");
	CHECK(of(grunt.shouts.c()) == "gamesched::member_timer<&names::orc::shout>");
}

static int append(void *text, const char *bytes, std::size_t size)
{
	static_cast<std::string *>(text)->append(bytes, size);
	return 0;
}

struct knight_of_the_most_ancient_and_most_noble_order {
	using self = knight_of_the_most_ancient_and_most_noble_order;

	void swing()
	{
	}
	void shout()
	{
	}

	gs::member_timer<&self::swing> swings{ this };
	gs::member_timer<&self::shout> shouts{ this };
};

TEST(a_table_tells_long_names_apart)
{
	gs::loop loop;
	knight_of_the_most_ancient_and_most_noble_order knight;
	std::string text;

	knight.swings.after(loop.game(), 1s);
	knight.shouts.after(loop.game(), 1s);
	sched_loop_dump(loop.c(), SCHED_DUMP_TABLE, append, &text);
	CHECK(text.find("noble_order::swing>") != text.npos);
	CHECK(text.find("noble_order::shout>") != text.npos);
}

TEST(a_long_name_is_cut_between_characters)
{
	auto times = [](int count) {
		std::string all;

		while (count--)
			all += "\xe9\xac\xbc";
		return all;
	};
	std::string file = "src/" + times(100) + ".cc";
	gs::timer timer([] {}, gs::detail::call_site(file.c_str(), 7));

	CHECK(of(timer.c()) == "gamesched::timer<" + times(5) + "..." + times(12) + ".cc:7>");
}

TEST(a_trace_shows_the_name_of_a_timer_or_else_of_its_callback)
{
	gs::loop loop;
	gs::owner life;
	gs::timer fuse;
	sched_source wall{ [](sched_source *) { return sched_time(); } };
	sched_chrome chrome;
	std::string text;

	fuse.set_name("fuse");
	fuse.after(loop.game(), 100ms, [] {});
	life.after(loop.game(), 100ms, [] {});
	std::string later = at_line("gamesched::owner::after", __LINE__ - 1);

	sched_chrome_begin(&chrome, &wall, append, &text);
	sched_loop_set_tracer(loop.c(), &chrome.tracer);
	play(loop, 1);
	CHECK(text.find("\"name\":\"fuse\"") != text.npos);
	CHECK(text.find("\"name\":\"" + later + '"') != text.npos);
}

#ifdef __cpp_impl_coroutine
static gs::task patrol(gs::clock_ref time)
{
	co_await time.wait(1s);
	co_await gs::when_any(time.wait(1s), time.wait(2s));
}

TEST(a_task_is_named_after_its_coroutine)
{
	gs::loop loop;
	gs::task task = patrol(loop.game());

	for (int wait = 0; wait < 2; wait++) {
		CHECK(sched_node_name(task.c()) == std::string("patrol"));
		play(loop, 10);
	}
}
#endif
} // namespace names
