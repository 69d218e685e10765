/* The timer behind owner::after(), which frees itself.  See gamesched-owner(3). */
#ifndef GAMESCHED_CXX_OWNED_CALL_HPP
#define GAMESCHED_CXX_OWNED_CALL_HPP

#include <gamesched/cxx/base/memory.hpp>
#include <gamesched/cxx/base/name.hpp>
#include <gamesched/cxx/timers/hook.hpp>
#include <gamesched/cxx/timers/timeline.hpp>
#include <memory>

namespace gamesched::detail
{
template <typename F> class owned_call final : private owned_task, private hook
{
	static_assert(std::is_invocable_v<F &>, "the callback of owner::after() takes no argument");
	static_assert(alignof(F) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__,
		      "the callback of owner::after() is over-aligned");

public:
	static int start(roster &owner, const timeline &where, sched_time delay, F &callback,
			 task_memory *memory, call_site site)
	{
		if constexpr (std::is_pointer_v<F>) {
			if (!callback)
				return -EINVAL;
		}
		std::unique_ptr<void, free_room> room(memory ? memory->allocate(sizeof(owned_call))
							     : ::operator new(sizeof(owned_call)),
						      free_room{ memory });

		if (!room)
			return -ENOMEM;
		auto *self = ::new (room.get()) owned_call(callback, memory, site);

		static_cast<void>(room.release());
		self->bind(&owner);
		self->join(owner.tasks);
		int code = self->arm(access::core(where), [=](sched_node *own, sched_queue *on) {
			return sched_node_after(own, on, delay);
		});

		if (code)
			self->end();
		return code;
	}

private:
	struct free_room {
		void operator()(void *room) const noexcept
		{
			if (memory)
				memory->deallocate(room, sizeof(owned_call));
			else // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): from new
				::operator delete(room);
		}

		task_memory *memory;
	};

	struct end_call {
		void operator()(owned_call *self) const noexcept
		{
			self->end();
		}
	};

	owned_call(F &callback, task_memory *memory, call_site site)
	    : hook(due<call>, name_of_callable<owned_task, F>("gamesched::owner::after", site)),
	      free_{ memory }, callback_(std::move(callback))
	{
	}

	/* It leaves its owner's list first, so the callback may cancel or destroy the owner. */
	static void call(hook &of)
	{
		std::unique_ptr<owned_call, end_call> self(static_cast<owned_call *>(&of));

		self->leave();
		static_cast<void>(self->callback_());
	}
	void end() noexcept override
	{
		free_room free = free_;

		sched_node_cancel(&node);
		leave();
		this->~owned_call();
		free(this);
	}

	free_room free_;
	F callback_;
};
} // namespace gamesched::detail

#endif
