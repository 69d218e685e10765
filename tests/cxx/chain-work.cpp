/* chain-work KIND LENGTH: for task-work.sh to count the instructions of counted(). */
#include <algorithm>
#include <cstdio>
#include <gamesched.hpp>
#include <string>
#include <vector>

namespace
{
using namespace std::chrono_literals;
using gamesched::task;

/* Each kind returns whether the tasks did what they should. */
class chain
{
public:
	explicit chain(std::size_t length) : tasks_(length)
	{
	}

	/* Each already has a waiter when it begins to await the one before. */
	bool awaited()
	{
		for (std::size_t i = 0; i < tasks_.size(); i++) {
			tasks_[i] = i ? follow_after_bell(tasks_[i - 1]) : hear_twice();
			follow(tasks_[i]).detach(life_);
		}
		bell_.fire();
		bell_.fire();
		return all_done();
	}
	/* The same from the other end, so that the long chain is above each new link. */
	bool awaiting()
	{
		for (std::size_t i = tasks_.size(); i--;)
			tasks_[i] = i ? follow_after_bell(tasks_[i - 1]) : hear_twice();
		bell_.fire();
		bell_.fire();
		return all_done();
	}
	bool done()
	{
		make_named_chain();
		return std::none_of(tasks_.begin(), tasks_.end(), is_done);
	}
	bool watcher()
	{
		task states = hand_over(), watching = watch(states), above = follow(watching);
		bool going = true;

		for (std::size_t i = 0; i < tasks_.size(); i++) {
			loop_.frame(10ms);
			going = going && !states.done() && sched_node_pending(states.c());
		}
		return going && !above.done();
	}
	bool from_top()
	{
		make_named_chain();
		for (std::size_t i = tasks_.size(); i--;) {
			loop_.frame(10ms);
			tasks_[i].cancel();
		}
		return all_done();
	}
	bool from_top_by_task()
	{
		make_named_chain();
		for (task canceller = cancel_from_top(); !canceller.done();)
			loop_.frame(10ms);
		return all_done();
	}
	bool when_done()
	{
		for (task &each : tasks_)
			each = each_frame();
		task boss = outlive();

		for (task &each : tasks_)
			each.cancel();
		loop_.frame(10ms);
		return boss.done();
	}

private:
	static bool is_done(const task &each)
	{
		return each.done();
	}
	bool all_done() const
	{
		return std::all_of(tasks_.begin(), tasks_.end(), is_done);
	}
	void make_named_chain()
	{
		for (std::size_t i = 0; i < tasks_.size(); i++)
			tasks_[i] = i ? follow(tasks_[i - 1]) : each_frame();
	}

	static task follow(task &other)
	{
		co_await other;
	}
	task follow_after_bell(task &other)
	{
		co_await bell_;
		co_await other;
	}
	task hear_twice()
	{
		co_await bell_;
		co_await bell_;
	}
	task each_frame()
	{
		for (;;)
			co_await loop_.game().next_frame();
	}
	task hand_over() // NOLINT(misc-no-recursion)
	{
		co_await loop_.game().next_frame();
		co_await hand_over();
	}
	task watch(task &other)
	{
		for (;;)
			co_await gamesched::when_any(other, loop_.game().next_frame());
	}
	task cancel_from_top()
	{
		for (std::size_t i = tasks_.size(); i--;) {
			co_await loop_.game().next_frame();
			tasks_[i].cancel();
		}
	}
	task outlive()
	{
		co_await gamesched::when_done(tasks_);
	}

	gamesched::loop loop_;
	gamesched::event<> bell_;
	gamesched::owner life_;
	std::vector<task> tasks_;
};

constexpr struct {
	const char *name;
	bool (chain::*play)();
} kinds[] = {
	{ "awaited", &chain::awaited },	    { "awaiting", &chain::awaiting },
	{ "done", &chain::done },	    { "watcher", &chain::watcher },
	{ "from-top", &chain::from_top },   { "from-top-by-task", &chain::from_top_by_task },
	{ "when-done", &chain::when_done },
};
} // namespace

extern "C" [[gnu::noinline]] bool counted(const std::string &kind, std::size_t length)
{
	for (auto [name, play] : kinds)
		if (kind == name)
			return (chain(length).*play)();
	return false;
}

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape): that fails the test too
{
	if (argc == 3)
		return !counted(argv[1], std::stoul(argv[2]));
	for (auto kind : kinds)
		std::puts(kind.name);
}
