/* Clocks, and references that follow them.  See gamesched-clock(3). */
#ifndef GAMESCHED_CXX_CLOCK_HPP
#define GAMESCHED_CXX_CLOCK_HPP

#include <gamesched/cxx/timers/timeline.hpp>

namespace gamesched
{
/* What a clock and a reference to one can both do. */
class clock_base : public timeline
{
public:
	/* The Update queue is a clock's first member. */
	sched_clock *c() const noexcept
	{
		return reinterpret_cast<sched_clock *>(c_queue());
	}

	queue_ref update() const noexcept
	{
		return *this;
	}
	queue_ref fixed() const noexcept
	{
		queue_ref steps(*this);

		if (steps)
			detail::access::core(steps).queue = &c()->fixed;
		return steps;
	}
	detail::tick_wait next_frame() const noexcept
	{
		return next_tick();
	}
	detail::tick_wait next_step() const noexcept
	{
		return fixed().next_tick();
	}

	result set_scale(double factor) const noexcept
	{
		return { "clock::set_scale", sched_clock_set_scale(c(), factor) };
	}
	double scale() const noexcept
	{
		return sched_clock_scale(c());
	}
	double effective_scale() const noexcept
	{
		return sched_clock_effective_scale(c());
	}
	result pause() const noexcept
	{
		return { "clock::pause", sched_clock_pause(c()) };
	}
	result resume() const noexcept
	{
		return { "clock::resume", sched_clock_resume(c()) };
	}
	bool paused() const noexcept
	{
		return sched_clock_paused(c());
	}
	result hold() const noexcept
	{
		return { "clock::hold", sched_clock_hold(c()) };
	}
	result release() const noexcept
	{
		return { "clock::release", sched_clock_release(c()) };
	}
	uint32_t holds() const noexcept
	{
		return sched_clock_holds(c());
	}
	result skip(any_duration time) const noexcept
	{
		return { "clock::skip", sched_clock_skip(c(), time.c()) };
	}
	void fini() const noexcept
	{
		const detail::dying_waits ending(c());

		sched_clock_fini(c());
	}
	result remove() const noexcept
	{
		const detail::dying_waits ending(c());

		return { "clock::remove", sched_clock_remove(c()) };
	}
	void set_name(const char *text) const noexcept
	{
		sched_clock_set_name(c(), text);
	}
	const char *name() const noexcept
	{
		return sched_clock_name(c());
	}

protected:
	explicit clock_base(sched_clock *to = nullptr) noexcept
	    : timeline(to ? &to->update : nullptr)
	{
	}
	clock_base(const clock_base &) noexcept = default;
	clock_base &operator=(const clock_base &) noexcept = default;
	~clock_base() = default;
};

/* Follows a clock when it moves, and is empty once it has died.  A C clock is only pointed at. */
class clock_ref : public clock_base
{
public:
	clock_ref() noexcept = default;
	clock_ref(const clock_base &to) noexcept : clock_base(to)
	{
	}
	explicit clock_ref(sched_clock *to) noexcept : clock_base(to)
	{
	}
};

namespace detail
{
/* A base, so that the C clock is at the start of a clock, where a list of parts looks for it. */
struct clock_storage {
	sched_clock storage{};
};
} // namespace detail

class clock : private detail::clock_storage, public clock_base
{
public:
	clock() noexcept : clock_base(&storage)
	{
	}
	explicit clock(const clock_base &parent) : clock()
	{
		set_parent(parent).value();
	}
	/* A template, since a copy constructor would let the class that holds a clock be copied. */
	template <typename Parent, std::enable_if_t<std::is_same_v<Parent, clock>, int> = 0>
	explicit clock(Parent &parent) : clock(clock_ref(parent))
	{
	}
	clock(const clock &) = delete; /* to hang under a const clock, pass clock_ref(parent) */
	clock(clock &&from) noexcept : clock()
	{
		take(from);
	}
	clock &operator=(clock &&from) noexcept
	{
		if (this != &from) {
			const detail::dying_waits ending(&storage);

			end();
			take(from);
		}
		return *this;
	}
	~clock()
	{
		const detail::dying_waits ending(&storage);

		end();
	}

	result set_parent(const clock_base &parent) noexcept
	{
		/* Only C knows if it is initialised, after a load.  A move in place just checks. */
		if (!sched_clock_move(&storage, &storage))
			return { "clock::set_parent", sched_clock_set_parent(c(), parent.c()) };
		const char *text = name();
		int code = sched_clock_init(c(), parent.c());

		set_name(text);
		return { "clock::set_parent", code };
	}
	bool attached() const noexcept
	{
		return sched_clock_parent(c());
	}

private:
	void end() noexcept
	{
		sched_clock_fini(&storage);
		core().expire();
	}
	void take(clock &from) noexcept
	{
		if (sched_clock_move(&storage, &from.storage))
			storage = from.storage;
		core() = from.core();
		from.core().reset(&from.storage.update);
		core().follow(&storage, &from.storage);
	}
};
} // namespace gamesched

#endif
