/* A timer that holds its callback.  See gamesched-timer(3). */
#ifndef GAMESCHED_CXX_TIMER_HPP
#define GAMESCHED_CXX_TIMER_HPP

#include <gamesched/cxx/base/name.hpp>
#include <gamesched/cxx/timers/verbs.hpp>
#include <new>
#include <type_traits>

namespace gamesched
{
namespace detail
{
/* Keeps a time, a number or an owner from being taken for a callback. */
template <typename F, typename Plain = std::decay_t<F>>
using if_callback = std::enable_if_t<
	!std::is_convertible_v<Plain, any_duration> && !std::is_arithmetic_v<Plain> &&
		!std::is_base_of_v<timer_base, Plain> && !std::is_base_of_v<owner, Plain>,
	int>;

template <typename F> void destroy(void *callable) noexcept
{
	std::launder(static_cast<F *>(callable))->~F();
}

template <typename F> void relocate(void *to, void *from) noexcept
{
	::new (to) F(std::move(*std::launder(static_cast<F *>(from))));
	detail::destroy<F>(from);
}

/* How to call, move and destroy a callable whose type has been forgotten. */
struct behaviour {
	sched_fn *fire;
	void (*relocate)(void *to, void *from) noexcept; /* null if there is no callable */
	void (*destroy)(void *callable) noexcept;	 /* null if there is nothing to do */
};
} // namespace detail

/*
 * A callable is lent to the stack while it runs, so its captures stay where they are whatever
 * becomes of the timer.  Afterwards it goes back to wherever the timer is, if that still wants it.
 */
template <std::size_t Size, std::size_t Align = alignof(sched_node)>
class basic_timer : public timer_base
{
	using site = detail::call_site;

public:
	basic_timer() noexcept : timer_base(empty.fire, kind)
	{
	}
	explicit basic_timer(owner &of) noexcept : basic_timer()
	{
		bind_when_built(&detail::access::core(of));
	}
	template <typename F, detail::if_callback<F> = 0>
	explicit basic_timer(F callback, site from = site()) noexcept : basic_timer()
	{
		install(callback, from);
		callback_came_later = false;
	}
	template <typename F, detail::if_callback<F> = 0>
	basic_timer(owner &of, F callback, site from = site()) noexcept : basic_timer(of)
	{
		install(callback, from);
		callback_came_later = false;
	}
	basic_timer(basic_timer &&from) noexcept : timer_base(static_cast<timer_base &&>(from))
	{
		take_callback(from);
	}
	basic_timer &operator=(basic_timer &&from) noexcept
	{
		if (this != &from) {
			discarded old(*this);

			timer_base::operator=(static_cast<timer_base &&>(from));
			take_callback(from);
		}
		return *this;
	}
	~basic_timer()
	{
		cancel();
		discarded old(*this);
	}

	template <typename F, detail::if_callback<F> = 0>
	void set_callback(F callback, site from = site()) noexcept
	{
		install(callback, from);
	}
	void set_callback(std::nullptr_t) noexcept
	{
		discarded old(*this);
	}

	using timer_base::after;
	using timer_base::after_ticks;
	using timer_base::at;
	using timer_base::each_tick;
	using timer_base::every;
	using timer_base::every_n;
	using timer_base::next_tick;
	using timer_base::then;

	template <typename F, detail::if_callback<F> = 0>
	result after(const timeline &where, any_duration delay, F callback,
		     site from = site()) noexcept
	{
		return armed("timer::after", arm_after(where, delay), callback, from);
	}
	template <typename F, detail::if_callback<F> = 0>
	result at(const timeline &where, any_duration time, F callback, site from = site()) noexcept
	{
		return armed("timer::at", arm_at(where, time), callback, from);
	}
	template <typename F, detail::if_callback<F> = 0>
	result then(any_duration delay, F callback, site from = site()) noexcept
	{
		return armed("timer::then", hook::then(delay.c()), callback, from);
	}
	template <typename F, detail::if_callback<F> = 0>
	result every(const timeline &where, any_duration interval, F callback,
		     site from = site()) noexcept
	{
		return armed("timer::every", arm_every(where, interval, interval), callback, from);
	}
	template <typename F, detail::if_callback<F> = 0>
	result every(const timeline &where, any_duration first, any_duration interval, F callback,
		     site from = site()) noexcept
	{
		return armed("timer::every", arm_every(where, first, interval), callback, from);
	}
	template <typename F, detail::if_callback<F> = 0>
	result every_n(const timeline &where, any_duration interval, std::int64_t runs, F callback,
		       site from = site()) noexcept
	{
		return armed("timer::every_n", arm_every_n(where, interval, interval, runs),
			     callback, from);
	}
	template <typename F, detail::if_callback<F> = 0>
	result every_n(const timeline &where, any_duration first, any_duration interval,
		       std::int64_t runs, F callback, site from = site()) noexcept
	{
		return armed("timer::every_n", arm_every_n(where, first, interval, runs), callback,
			     from);
	}
	template <typename F, detail::if_callback<F> = 0>
	result after_ticks(const timeline &where, std::int64_t ticks, F callback,
			   site from = site()) noexcept
	{
		return armed("timer::after_ticks", arm_after_ticks(where, ticks), callback, from);
	}
	template <typename F, detail::if_callback<F> = 0>
	result next_tick(const timeline &where, F callback, site from = site()) noexcept
	{
		return armed("timer::next_tick", arm_after_ticks(where, 1), callback, from);
	}
	template <typename F, detail::if_callback<F> = 0>
	result each_tick(const timeline &where, F callback, site from = site()) noexcept
	{
		return armed("timer::each_tick", arm_each_tick(where), callback, from);
	}

private:
	static constexpr const char *kind = "gamesched::timer";
	static constexpr detail::behaviour empty{ nullptr, nullptr, nullptr };

	struct loan {
		basic_timer *home; /* null once the timer has died, or taken another callback */
	};

	GAMESCHED_LINKS_LOCALS_

	template <typename F> struct borrowed : loan {
		explicit borrowed(basic_timer &from) noexcept
		    : loan{ &from },
		      callback(std::move(*std::launder(reinterpret_cast<F *>(from.room_))))
		{
			detail::destroy<F>(from.room_);
			from.loan_ = this;
			from.does_++; /* to calls<F>[1] */
		}
		borrowed(const borrowed &) = delete;
		borrowed &operator=(const borrowed &) = delete;
		~borrowed()
		{
			if (!this->home)
				return;
			::new (static_cast<void *>(this->home->room_)) F(std::move(callback));
			this->home->does_--;
		}

		F callback;
	};

	GAMESCHED_LINKS_LOCALS_END_

	/* Takes a timer's callback away, to destroy it later: its captures may own the timer. */
	struct discarded {
		explicit discarded(basic_timer &from) noexcept
		{
			if (from.is_lent()) {
				from.loan_->home = nullptr;
			} else if (from.does_->destroy) {
				from.does_->relocate(room, from.room_);
				destroy = from.does_->destroy;
			}
			from.set_behaviour(empty, kind);
		}
		discarded(const discarded &) = delete;
		discarded &operator=(const discarded &) = delete;
		~discarded()
		{
			if (destroy)
				destroy(room);
		}

		void (*destroy)(void *) noexcept = nullptr;
		alignas(Align) unsigned char room[Size];
	};

	template <typename F> static void invoke(F &callback, basic_timer &self)
	{
		if constexpr (std::is_invocable_v<F &>)
			static_cast<void>(callback());
		else
			static_cast<void>(callback(self));
	}
	template <typename F> static void call(hook &of)
	{
		auto &self = static_cast<basic_timer &>(of);

		if (GAMESCHED_UNLIKELY_(!self.does_->relocate)) /* it has run its own timer */
			return invoke(static_cast<borrowed<F> *>(self.loan_)->callback, self);
		borrowed<F> running(self);

		invoke(running.callback, self);
	}

	/* The first holds while the callable is at home, and the second while it is lent. */
	template <typename F>
	static constexpr detail::behaviour calls[2] = {
		{ due<call<F>>, detail::relocate<F>,
		  std::is_trivially_destructible_v<F> ? nullptr : detail::destroy<F> },
		{ due<call<F>>, nullptr, detail::destroy<F> },
	};

	void set_behaviour(const detail::behaviour &to, const char *fn_name) noexcept
	{
		does_ = &to;
		node.fn = to.fire;
		node.fn_name = fn_name;
	}
	bool is_lent() const noexcept
	{
		return does_->destroy && !does_->relocate;
	}

	template <typename F> void install(F &callback, site from) noexcept
	{
		static_assert(std::is_invocable_v<F &> || std::is_invocable_v<F &, basic_timer &>,
			      "a callback takes no argument, or a reference to its timer; "
			      "for a member function use gamesched::member_timer");
		static_assert(sizeof(F) <= Size,
			      "the callback is too large for this timer: capture less, capture a "
			      "pointer to the rest, or use gamesched::basic_timer<BYTES>");
		static_assert(
			alignof(F) <= Align,
			"the callback is over-aligned: use gamesched::basic_timer<BYTES, ALIGN>");
		static_assert(std::is_nothrow_move_constructible_v<F>,
			      "the callback's move may throw: if it captures a const object, "
			      "write [name = name] to drop the const");
		if constexpr (std::is_pointer_v<F>) {
			if (!callback)
				return set_callback(nullptr);
		}
		callback_came_later = true;
		/* A world's restore may have switched the old one off. */
		if (!std::is_trivially_destructible_v<F> ||
		    GAMESCHED_UNLIKELY_(does_ != calls<F> || !node.fn))
			return displace(std::move(callback), from);
		::new (static_cast<void *>(room_)) F(std::move(callback));
	}
	template <typename F> GAMESCHED_NOINLINE_ void displace(F callback, site from) noexcept
	{
		discarded old(*this);

		::new (static_cast<void *>(room_)) F(std::move(callback));
		set_behaviour(calls<F>[0], detail::name_of_callable<timer_base, F>(kind, from));
	}
	template <typename F>
	result armed(const char *name_of_call, int code, F &callback, site from) noexcept
	{
		if (!code)
			install(callback, from);
		return { name_of_call, code };
	}
	void take_callback(basic_timer &from) noexcept
	{
		does_ = from.does_;
		from.set_behaviour(empty, kind);
		if (is_lent()) {
			loan_ = from.loan_;
			loan_->home = this;
		} else if (does_->relocate) {
			does_->relocate(room_, from.room_);
		}
	}

	const detail::behaviour *does_ = &empty;
	union {
		alignas(Align) unsigned char room_[Size];
		loan *loan_; /* while the callable is lent */
	};
};

using timer = basic_timer<48>;
} // namespace gamesched

#endif
