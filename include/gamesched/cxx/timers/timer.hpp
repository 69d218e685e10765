/* A timer that holds its callback.  See gamesched-timer(3). */
#ifndef GAMESCHED_CXX_TIMER_HPP
#define GAMESCHED_CXX_TIMER_HPP

#include <gamesched/cxx/base/callback.hpp>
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
		set_owner(of);
	}
	template <typename F, detail::if_callback<F> = 0>
	explicit basic_timer(F callback, site from = site()) noexcept : basic_timer()
	{
		set_callback(std::move(callback), from);
	}
	template <typename F, detail::if_callback<F> = 0>
	basic_timer(owner &of, F callback, site from = site()) noexcept : basic_timer(of)
	{
		set_callback(std::move(callback), from);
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

	/* A first callback that comes before the first arming is the timer's own for a world. */
	template <typename F, detail::if_callback<F> = 0>
	void set_callback(F callback, site from = site()) noexcept
	{
		install(callback, from, callback_came_later || is_tied || does_->fire);
	}
	void set_callback(std::nullptr_t) noexcept
	{
		callback_came_later = callback_came_later || does_->fire;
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

/* Each of those may also end with a callback, which the timer takes if the arming succeeds. */
#define GAMESCHED_ARMING_(verb, arguments, ...)                                                    \
	template <typename F, detail::if_callback<F> = 0>                                          \
	result verb(__VA_ARGS__, F callback, site from = site()) noexcept                          \
	{                                                                                          \
		return install_if(verb arguments, callback, from);                                 \
	}
	GAMESCHED_ARMING_(after, (on, delay), const timeline &on, any_duration delay)
	GAMESCHED_ARMING_(at, (on, time), const timeline &on, any_duration time)
	GAMESCHED_ARMING_(then, (delay), any_duration delay)
	GAMESCHED_ARMING_(every, (on, interval), const timeline &on, any_duration interval)
	GAMESCHED_ARMING_(every, (on, first, interval), const timeline &on, any_duration first,
			  any_duration interval)
	GAMESCHED_ARMING_(every_n, (on, interval, runs), const timeline &on, any_duration interval,
			  std::int64_t runs)
	GAMESCHED_ARMING_(every_n, (on, first, interval, runs), const timeline &on,
			  any_duration first, any_duration interval, std::int64_t runs)
	GAMESCHED_ARMING_(after_ticks, (on, ticks), const timeline &on, std::int64_t ticks)
	GAMESCHED_ARMING_(next_tick, (on), const timeline &on)
	GAMESCHED_ARMING_(each_tick, (on), const timeline &on)
#undef GAMESCHED_ARMING_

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
			detail::call_and_drop(callback);
		else
			detail::call_and_drop(callback, self);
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

	template <typename F> void install(F &callback, site from, bool later) noexcept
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
		callback_came_later = later;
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
	template <typename F> result install_if(result &&armed, F &callback, site from) noexcept
	{
		if (!armed.code_)
			install(callback, from, true);
		return std::move(armed);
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
