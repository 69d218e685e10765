/* The timer behind owner::after(), which frees itself.  See gamesched-owner(3). */
#ifndef GAMESCHED_CXX_OWNED_CALL_HPP
#define GAMESCHED_CXX_OWNED_CALL_HPP

#include <gamesched/cxx/base/callback.hpp>
#include <gamesched/cxx/base/memory.hpp>
#include <gamesched/cxx/timers/timeline.hpp>

namespace gamesched::detail
{
template <typename F> class owned_call final : private any_call
{
	static_assert(std::is_invocable_v<F &>, "the callback of owner::after() takes no argument");
	static_assert(alignof(F) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__,
		      "the callback of owner::after() is over-aligned");

public:
	static result start(roster &owner, const timeline &where, any_duration delay, F &callback,
			    task_memory *memory, call_site site)
	{
		if constexpr (std::is_pointer_v<F>) {
			if (!callback)
				return { "owner::after", -EINVAL };
		}
		room taken{ memory, memory ? memory->allocate(sizeof(owned_call))
					   : ::operator new(sizeof(owned_call)) };

		if (!taken.bytes)
			return { "owner::after", -ENOMEM };
		auto *self = ::new (taken.bytes) owned_call(callback, memory, site);

		taken.bytes = nullptr;
		self->bind(&owner);
		self->join(owner.tasks);
		const int code = sched_node_after(&self->node, where.c_queue(), delay.c());

		if (code)
			self->end();
		return { "owner::after", code };
	}

private:
	/* Frees its bytes, even if the callback's move throws. */
	struct room {
		~room()
		{
			if (!memory) // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): from new
				::operator delete(bytes);
			else if (bytes)
				memory->deallocate(bytes, sizeof(owned_call));
		}

		task_memory *memory;
		void *bytes;
	};

	owned_call(F &callback, task_memory *memory, call_site site)
	    : any_call(due<call>, name_of_callable<any_call, F>(kind, site)), memory_(memory),
	      callback_(std::move(callback))
	{
	}

	/* It leaves its owner's list first, so the callback may cancel or destroy the owner. */
	static void call(hook &of)
	{
		auto &self = static_cast<owned_call &>(of);
		const at_exit ending{ [&self] { self.end(); } };

		self.leave();
		detail::call_and_drop(self.callback_);
	}
	void end() noexcept override
	{
		const room freed{ memory_, this };

		sched_node_cancel(&node);
		leave();
		this->~owned_call();
	}

	task_memory *memory_;
	F callback_;
};
} // namespace gamesched::detail

#endif
