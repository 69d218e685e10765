/* A coroutine that waits on clocks.  See gamesched-task(3). */
#ifndef GAMESCHED_CXX_TASK_HPP
#define GAMESCHED_CXX_TASK_HPP

#include <gamesched/cxx/tasks/promise.hpp>
#include <gamesched/cxx/timers/owner.hpp>

namespace gamesched
{
namespace detail
{
/* All of a task or a task_of. */
template <typename T> class task_base : private handle_with<T>
{
public:
	task_base() noexcept = default;
	task_base(task_base &&from) noexcept
	{
		take(from);
	}
	task_base &operator=(task_base &&from) noexcept
	{
		if (this != &from) {
			/* It dies last, since its destructors may do anything. */
			task_base old(std::move(*this));

			take(from);
		}
		return *this;
	}
	~task_base()
	{
		cancel();
	}

	bool done() const noexcept
	{
		return !this->live || this->live->is_over();
	}
	void cancel() noexcept
	{
		if (task_state *state = this->live) {
			release();
			this->was_cut_short = true;
			state->end();
		}
	}
	void set_owner(owner &to)
	{
		if (this->live)
			this->live->set_owner(&access::core(to));
	}
	void set_owner(std::nullptr_t)
	{
		if (this->live)
			this->live->set_owner(nullptr);
	}
	/* Leaves it to run until it returns, or the owner is cancelled. */
	void detach(owner &to)
	{
		if (task_state *state = release())
			state->set_owner(&access::core(to));
	}
	sched_node *c() const noexcept
	{
		return this->live ? this->live->wait_node() : nullptr;
	}

private:
	friend access;

	handle_with<T> &core() const noexcept
	{
		return const_cast<task_base &>(*this);
	}
	void take(task_base &from) noexcept
	{
		if (from.value)
			this->value.emplace(std::move(*from.value));
		this->was_cut_short = from.was_cut_short;
		this->live = from.release();
		if (this->live)
			this->live->handle = this;
	}
	/* Leaves the object empty. */
	task_state *release() noexcept
	{
		if (this->live)
			this->live->handle = nullptr;
		this->value.reset();
		this->was_cut_short = false;
		return std::exchange(this->live, nullptr);
	}
};
} // namespace detail

class [[nodiscard]] task : public detail::task_base<detail::no_value>
{
public:
	struct promise_type final : detail::promise<task> {
		void return_void() const noexcept
		{
		}
	};
};

template <typename T> class [[nodiscard]] task_of : public detail::task_base<T>
{
public:
	struct promise_type final : detail::promise<task_of> {
		template <std::convertible_to<T> From = T> void return_value(From &&from)
		{
			this->value_ = std::addressof(result.emplace(std::forward<From>(from)));
			this->move_value_ = detail::handle_with<T>::take_value;
		}

		std::optional<T> result;
	};
};
} // namespace gamesched

/* Only here can one tell that a task_memory is a copy, which would die before the frame. */
template <gamesched::detail::derives_from<gamesched::detail::task_handle> Task, typename... All>
struct std::coroutine_traits<Task, All...> {
	static_assert(((is_lvalue_reference_v<All> ||
			!is_convertible_v<decay_t<All> *, gamesched::task_memory *>)&&...),
		      "a task_memory must outlive its task: take it by reference");

	using promise_type = typename Task::promise_type;
};

#endif
