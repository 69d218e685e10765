/* A coroutine that waits on clocks.  See gamesched-task(3). */
#ifndef GAMESCHED_CXX_TASK_HPP
#define GAMESCHED_CXX_TASK_HPP

#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)

#include <gamesched/cxx/tasks/promise.hpp>
#include <gamesched/cxx/timers/owner.hpp>

namespace gamesched
{
class [[nodiscard]] task : private detail::task_handle
{
public:
	class promise_type;

	task() noexcept = default;
	task(task &&from) noexcept
	{
		take(from);
	}
	task &operator=(task &&from) noexcept
	{
		if (this != &from) {
			/* It dies last, since its destructors may do anything. */
			task old(std::move(*this));

			take(from);
		}
		return *this;
	}
	~task()
	{
		cancel();
	}

	bool done() const
	{
		detail::rethrow(failure);
		return !live() || !live()->can_go_on();
	}
	void cancel() noexcept
	{
		if (detail::task_state *state = release(true))
			state->end();
	}
	void set_owner(owner &to)
	{
		detail::rethrow(failure);
		if (live())
			live()->set_owner(&detail::access::core(to));
	}
	void set_owner(std::nullptr_t) noexcept
	{
		if (live())
			live()->set_owner(nullptr);
	}
	/* Leaves it to run until it returns, or the owner is cancelled. */
	void detach(owner &to)
	{
		detail::rethrow(failure);
		detail::task_state *state = release(false);

		point_at(nullptr); /* also if it had ended */
		if (state)
			state->set_owner(&detail::access::core(to));
	}
	sched_node *c() const noexcept
	{
		return live() ? live()->wait_node() : nullptr;
	}

private:
	friend detail::access;
	template <typename> friend class task_of;

	explicit task(detail::task_state *state) noexcept
	{
		attach(state);
	}

	detail::task_handle &core() noexcept
	{
		return *this;
	}
	void take(task &from) noexcept
	{
		failure = std::exchange(from.failure, nullptr);
		point_at(nullptr, from.was_cut_short());
		if (from.live())
			attach(from.live());
		from.point_at(nullptr);
	}
	void attach(detail::task_state *state) noexcept
	{
		point_at(state);
		state->set_handle(this);
	}
	detail::task_state *release(bool cut_short) noexcept
	{
		detail::task_state *state = live();

		if (state) {
			state->set_handle(nullptr);
			point_at(nullptr, cut_short);
		}
		return state;
	}
};

namespace detail
{
inline task_handle &handle_of(task &object) noexcept
{
	return access::core(object);
}
} // namespace detail

class task::promise_type final : public detail::promise_base<promise_type>
{
public:
	task get_return_object() noexcept
	{
		return task(this);
	}
	void return_void() const noexcept
	{
	}
};

template <typename T> class [[nodiscard]] task_of : private task
{
	static_assert(
		std::is_object_v<T> && !std::is_const_v<T>,
		"a task_of gives a plain value: for none use task, for a reference a pointer");

public:
	class promise_type;

	task_of() noexcept = default;
	task_of(task_of &&from) noexcept : task(std::move(from))
	{
		take_value(from);
	}
	task_of &operator=(task_of &&from) noexcept
	{
		if (this != &from) {
			task_of old(std::move(*this));

			take(from);
			take_value(from);
		}
		return *this;
	}
	~task_of()
	{
		cancel(); /* while value_ is there for a destructor to look at */
	}

	void detach(owner &to)
	{
		value_.reset();
		task::detach(to);
	}
	using task::c;
	using task::cancel;
	using task::done;
	using task::set_owner;

private:
	friend detail::access;
	friend detail::named_value_awaiter<T>;
	friend detail::part_value_awaiter<T>;
	template <typename, typename, typename> friend struct detail::branch;

	explicit task_of(detail::task_state *state) noexcept : task(state)
	{
	}
	using task::core;
	void take_value(task_of &from) noexcept
	{
		if (from.value_)
			value_.emplace(std::move(*from.value_));
		from.value_.reset();
	}

	std::optional<T> value_;
};

template <typename T>
class task_of<T>::promise_type final : public detail::promise_base<promise_type>
{
public:
	task_of get_return_object() noexcept
	{
		return task_of(this);
	}
	template <typename From = T, std::enable_if_t<std::is_convertible_v<From, T>, int> = 0>
	void return_value(From &&from)
	{
		value_.emplace(std::forward<From>(from));
	}

private:
	const void *value() const noexcept override
	{
		return value_ ? std::addressof(*value_) : nullptr;
	}
	void move_value_to(detail::task_handle &object) noexcept override
	{
		static_cast<task_of &>(object).value_.emplace(std::move(*value_));
	}

	std::optional<T> value_;
};
} // namespace gamesched

#endif
#endif
