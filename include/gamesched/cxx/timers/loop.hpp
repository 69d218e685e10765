/* The game loop.  See gamesched-loop(3). */
#ifndef GAMESCHED_CXX_LOOP_HPP
#define GAMESCHED_CXX_LOOP_HPP

#include <gamesched/cxx/timers/clock.hpp>
#include <gamesched/cxx/timers/storage.hpp>

namespace gamesched
{
class loop
{
public:
	loop() : game_(&c()->game), real_(&c()->real)
	{
		sched_loop_init(c());
	}
	loop(loop &&from) noexcept
	    : state_(std::move(from.state_)), game_(std::exchange(from.game_, {})),
	      real_(std::exchange(from.real_, {}))
	{
	}
	loop &operator=(loop &&from) noexcept
	{
		loop other(std::move(from)); /* it ends up with the old state, which dies last */

		state_.swap(other.state_);
		game_ = std::exchange(other.game_, game_);
		real_ = std::exchange(other.real_, real_);
		return *this;
	}
	~loop()
	{
		const detail::dying_waits ending(game_.c(), real_.c());

		sched_loop_fini(c());
		detail::access::core(game_).expire();
		detail::access::core(real_).expire();
	}

	sched_loop *c() const noexcept
	{
		return state_.get();
	}
	const clock_ref &game() const noexcept
	{
		return game_;
	}
	const clock_ref &real() const noexcept
	{
		return real_;
	}

	result frame(any_duration elapsed)
	{
		return { "loop::frame", state_.run(sched_dispatch_frame_, elapsed.c()) };
	}
	result run(sched_phase phase)
	{
		return { "loop::run", state_.run(sched_dispatch_run_, phase) };
	}
	result single_step()
	{
		return { "loop::single_step", state_.run(sched_dispatch_single_step_) };
	}
	result advance(any_duration elapsed) noexcept
	{
		return { "loop::advance", sched_loop_advance(c(), elapsed.c()) };
	}
	bool step_due() const noexcept
	{
		return sched_loop_step_due(c());
	}
	double alpha() const noexcept
	{
		return sched_loop_alpha(c());
	}
	flicks lost() const noexcept
	{
		return flicks(sched_loop_lost(c()));
	}
	flicks timeout() const noexcept
	{
		return c() ? flicks(sched_loop_timeout(c())) : never;
	}
	std::size_t count() const noexcept
	{
		return sched_loop_count(c());
	}

	result set_step(any_duration step) noexcept
	{
		return { "loop::set_step", sched_loop_set_step(c(), step.c()) };
	}
	flicks step_size() const noexcept
	{
		return flicks(sched_loop_step_size(c()));
	}
	result set_frame_cap(any_duration cap) noexcept
	{
		return { "loop::set_frame_cap", sched_loop_set_frame_cap(c(), cap.c()) };
	}
	flicks frame_cap() const noexcept
	{
		return flicks(sched_loop_frame_cap(c()));
	}
	void set_enabled(bool on) noexcept
	{
		sched_loop_set_enabled(c(), on);
	}
	bool enabled() const noexcept
	{
		return sched_loop_enabled(c());
	}
	result set_limit(std::size_t pending) noexcept
	{
		return { "loop::set_limit", sched_loop_set_limit(c(), pending) };
	}
	result set_budget(std::size_t runs) noexcept
	{
		return { "loop::set_budget", sched_loop_set_budget(c(), runs) };
	}
	result set_chain_limit(std::size_t runs) noexcept
	{
		return { "loop::set_chain_limit", sched_loop_set_chain_limit(c(), runs) };
	}

	result save(void *buf, std::size_t size) const noexcept
	{
		return { "loop::save", sched_loop_save(c(), buf, size) };
	}
	result load(const void *buf, std::size_t size) noexcept
	{
		return { "loop::load", sched_loop_load(c(), buf, size) };
	}
	result load_game(const void *buf, std::size_t size) noexcept
	{
		return { "loop::load_game", sched_loop_load_game(c(), buf, size) };
	}

private:
	detail::storage<sched_loop, sched_loop_recover> state_;
	clock_ref game_, real_;
};
} // namespace gamesched

#endif
