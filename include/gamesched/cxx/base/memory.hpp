/* Memory for tasks and for owner::after().  See gamesched-task(3). */
#ifndef GAMESCHED_CXX_MEMORY_HPP
#define GAMESCHED_CXX_MEMORY_HPP

#include <cstddef>
#include <gamesched/cxx/base/result.hpp>
#include <new>

namespace gamesched
{
/* A task that has a reference to one of these among its parameters takes its frame from it. */
class task_memory
{
public:
	/* Gives memory that is aligned as by operator new, or null. */
	virtual void *allocate(std::size_t size) = 0;
	virtual void deallocate(void *frame, std::size_t size) noexcept = 0;

protected:
	task_memory() = default;
	task_memory(const task_memory &) = default;
	task_memory &operator=(const task_memory &) = default;
	~task_memory() = default;
};

/* Room for Count frames of at most Size bytes each. */
template <std::size_t Size, std::size_t Count = 1> class task_pool final : public task_memory
{
public:
	task_pool() noexcept
	{
		for (slot &each : slots_) {
			each.next = free_;
			free_ = &each;
		}
	}
	task_pool(const task_pool &) = delete;
	task_pool &operator=(const task_pool &) = delete;
	~task_pool()
	{
		if (used_)
			detail::die("task_pool",
				    "it must outlive its tasks: declare it before them");
	}

	void *allocate(std::size_t size) noexcept override
	{
		slot *taken = free_;

		if (!taken || size > Size)
			return nullptr;
		free_ = taken->next;
		used_++;
		return taken;
	}
	/* Inlined on a guess, GCC would warn that a block from new is too small for a slot. */
	GAMESCHED_NOINLINE_ void deallocate(void *frame, std::size_t) noexcept override
	{
		free_ = ::new (frame) slot{ free_ };
		used_--;
	}
	std::size_t used() const noexcept
	{
		return used_;
	}

private:
	union slot {
		slot *next;
		alignas(__STDCPP_DEFAULT_NEW_ALIGNMENT__) unsigned char bytes[Size];
	};

	slot slots_[Count];
	slot *free_ = nullptr;
	std::size_t used_ = 0;
};
} // namespace gamesched

#endif
