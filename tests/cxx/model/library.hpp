/* Runs a program on the library. */
#ifndef TESTS_CXX_MODEL_LIBRARY_HPP
#define TESTS_CXX_MODEL_LIBRARY_HPP

#include "program.hpp"

#include <gamesched.hpp>
#include <memory>

namespace gs = gamesched;

class library : gs::task_memory
{
public:
	library(const program &code, size_t compared) : code_(code), compared_(compared)
	{
		for (auto &each : clocks_)
			(void)each->set_parent(loop_.game());
		for (const step &each : code.outside)
			outside(each);
		closing_ = true;
		for (const step &each : code.ending)
			outside(each);
	}

	std::vector<entry> log;
	/* The frames and calls of after() that hold memory, now and after each outside step. */
	int blocks = 0;
	std::vector<int> blocks_after;

private:
	/* Each object has a block to itself, so that the sanitizer sees a use of its old place. */
	template <typename T> struct box : std::unique_ptr<T> {
		box() : std::unique_ptr<T>(new T)
		{
		}
		void move()
		{
			this->reset(new T(std::move(**this)));
		}
		void replace(T &&fresh, int by_assignment)
		{
			std::unique_ptr<T> old(this->release());

			this->reset(new T(std::move(fresh)));
			if (by_assignment)
				*old = T();
		}
	};

	struct local {
		library &world;
		int id;
		const step &last;

		~local()
		{
			world.call("destroyed", id, last);
		}
	};

	void *allocate(size_t size) override
	{
		blocks++;
		return operator new(size);
	}
	void deallocate(void *frame, size_t) noexcept override
	{
		static void *last;

		blocks--;
		operator delete(gs::detail::must_free_late() ? std::exchange(last, frame) : frame);
	}

	static std::chrono::milliseconds units(int count)
	{
		return std::chrono::milliseconds(10 * count);
	}
	void note(std::string_view what, int who, int value = 0)
	{
		auto now = [&](int i) { return int(clocks_[i]->now() / units(1)); };

		log.push_back({ what, who, value, { now(0), now(1) } });
	}
	static int number_of(const std::exception_ptr &failure) // NOLINT(misc-no-recursion)
	{
		try {
			std::rethrow_exception(failure);
		} catch (const gs::failures &several) {
			std::vector<int> all;

			for (const std::exception_ptr &each : several.all)
				all.push_back(number_of(each));
			return number_of_failures(all);
		} catch (const gs::error &error) {
			return -error.code().value();
		} catch (int thrower) {
			return thrower;
		}
	}
	/* Notes the exception that is being handled. */
	void caught(int who)
	{
		note("caught", who, number_of(std::current_exception()));
	}
	bool attempt(const step &it, int who)
	{
		try {
			act(it, who);
			return true;
		} catch (...) {
			caught(who);
			return false;
		}
	}
	void call(std::string_view what, int who, const step &it)
	{
		note(what, who);
		if (!closing_ && it.what != op::nothing)
			attempt(it, who);
	}
	void outside(step it)
	{
		outermost_ = it.what;
		/* Finish a broken frame. */
		while (!attempt(it, 0) && it.what == op::frame)
			it.count = 0;
		note("step", 0);
		blocks_after.push_back(blocks);
	}

	template <typename Task = gs::task> Task start(const operands &it)
	{
		int id = ++started_;

		return interpret<Task>(*this, id, code_.of(id, it.script));
	}
	template <typename Task> void act_on(box<Task> &slot, const step &it, int who)
	{
		switch (it.what) {
		case op::start:
			return slot.replace(start<Task>(it), it.flag);
		case op::drop:
			return slot.replace(Task(), it.flag);
		case op::bind:
			return it.count ? slot->set_owner(*owners_[it.owner])
					: slot->set_owner(nullptr);
		case op::detach:
			return slot->detach(*owners_[it.owner]);
		case op::cancel:
			return slot->cancel();
		case op::ask:
			return note("done", who, slot->done());
		default:
			return slot.move();
		}
	}
	void act(const step &it, int who)
	{
		auto &owner = owners_[it.owner < 0 ? 0 : it.owner];

		note("does", who, int(it.what));
		switch (it.what) {
		case op::raise:
			throw int(who);
		case op::spawn: {
			gs::task fresh = start(it);

			return fresh.detach(*owner);
		}
		case op::fire:
			return events_[it.event]->fire(++fired_);
		case op::move_event:
			return events_[it.event].move();
		case op::kill_event:
			return events_[it.event].replace({}, it.flag);
		case op::flip:
			flags_[it.flag] ^= true;
			return;
		case op::pause:
			return void(owner->pause());
		case op::resume:
			return void(owner->resume());
		case op::cancel_owner:
			return void(owner->cancel());
		case op::kill_owner:
			return owner.replace(gs::owner(), it.flag);
		case op::move_owner:
			return owner.move();
		case op::after:
			return void(owner->after(
				*clocks_[it.clock], units(it.count + 1),
				[this, &it = code_.tasks[it.script].last] {
					call("called", 0, it);
				},
				*this));
		case op::move_clock:
			return clocks_[it.clock].move();
		case op::kill_clock:
			return clocks_[it.clock].replace(gs::clock(loop_.game()), it.flag);
		case op::stop_clock:
			return void(clocks_[it.clock]->pause());
		case op::start_clock:
			return void(clocks_[it.clock]->resume());
		case op::frame:
			return void(loop_.frame(units(it.count)));
		default:
			if (it.slot < plain_slots)
				return act_on(tasks_[it.slot], it, who);
			return act_on(values_[it.slot - plain_slots], it, who);
		}
	}

	struct flag_is_set {
		const bool *flag;

		bool operator()() const
		{
			return *flag;
		}
	};
	auto w(const operands &it)
	{
		return clocks_[it.clock]->wait(units(it.count + 1));
	}
	auto k(const operands &it)
	{
		return clocks_[it.clock]->ticks(it.count);
	}
	auto u(const operands &it)
	{
		return clocks_[it.clock]->until(flag_is_set{ &flags_[it.flag] });
	}
	auto &e(const operands &it)
	{
		return *events_[it.event];
	}
	auto &n(const operands &it)
	{
		return *tasks_[it.plain_slot()];
	}
	auto &v(const operands &it)
	{
		return *values_[it.value_slot() - plain_slots];
	}

	/* After an open point a task may go on inside a cancel(), where a throw would terminate. */
	bool may_throw() const
	{
		return log.size() <= compared_ || outermost_ == op::fire;
	}
	template <typename Task> Task interpret(gs::task_memory &, int id, const script &code)
	{
		local guard{ *this, id, code.last };

		note("started", id);
		for (const step &it : code.steps) {
			try {
				if (it.what != op::await) {
					act(it, id);
					continue;
				}

				const auto &a = it.leaves;
				gs::task t[2];
				gs::task_of<int> p;
				size_t leaf = 0, parts = 0, index = 0;
				int value = 0;

				for (char kind : shapes[it.shape]) {
					if (kind == 't' || kind == 'l')
						t[parts++] = start(a[leaf]);
					if (kind == 'p')
						p = start<gs::task_of<int>>(a[leaf]);
					leaf += kind >= 'a';
				}
				note("awaits", id, it.shape);
				// clang-format off
				switch (it.shape) {
				case 0: co_await w(a[0]); break;
				case 1: co_await k(a[0]); break;
				case 2: co_await u(a[0]); break;
				case 3: value = co_await e(a[0]); break;
				case 4: co_await std::move(t[0]); break;
				case 5: co_await n(a[0]); break;
				case 6: value = co_await std::move(p); break;
				case 7: value = co_await v(a[0]); break;
				case 8: index = co_await gs::when_any(std::move(t[0]), e(a[1])); break;
				case 9: index = co_await gs::when_any(w(a[0]), e(a[1]), n(a[2])); break;
				case 10:
					index = co_await gs::when_any(std::move(t[0]), std::move(t[1]),
								  v(a[2]));
					break;
				case 11:
					co_await gs::when_all(std::move(t[0]), std::move(p), k(a[2]));
					break;
				case 12: co_await gs::when_all(n(a[0]), e(a[1]), w(a[2])); break;
				case 13:
					index = co_await gs::when_any(gs::when_any(std::move(t[0]), e(a[1])),
								  gs::when_all(w(a[2]), u(a[3])),
								  std::move(p));
					break;
				case 15: co_await t[0]; break;
				case 16: index = co_await gs::when_any(t[0], e(a[1])); break;
				default:
					co_await gs::when_all(gs::when_any(e(a[0]), k(a[1]), std::move(t[0])),
							  gs::when_any(n(a[3]), std::move(t[1])));
				}
				// clang-format on
				note("resumed", id, value + int(index));
			} catch (...) {
				if ((!it.catches || it.what == op::raise) && may_throw())
					throw;
				caught(id);
			}
		}
		if constexpr (std::is_same_v<Task, gs::task>)
			co_return;
		else
			co_return 1000 + id;
	}

	const program &code_;
	size_t compared_; /* lines of the log */
	op outermost_ = op::nothing;
	int started_ = 0, fired_ = 0;
	bool closing_ = false, flags_[flags] = {};
	gs::loop loop_;
	box<gs::clock> clocks_[clocks];
	box<gs::event<int>> events_[events];
	box<gs::owner> owners_[owners];
	box<gs::task> tasks_[plain_slots];
	box<gs::task_of<int>> values_[slots - plain_slots];
};

#endif
