/* Where the frames of tasks live.  See gamesched-task(3). */
#ifndef GAMESCHED_CXX_MEMORY_HPP
#define GAMESCHED_CXX_MEMORY_HPP

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <gamesched/cxx/base/result.hpp>
#include <new>
#include <type_traits>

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

namespace detail
{
template <typename T> task_memory *as_memory(T &parameter) noexcept
{
	if constexpr (std::is_convertible_v<T *, task_memory *>)
		return &parameter;
	else
		return nullptr;
}

/* A compiler does not say how a frame must be aligned, so each gets enough for any vector type. */
inline constexpr std::size_t frame_alignment = 64;

/* Where a frame came from is written after it, since operator delete is not told. */
struct frame_origin {
	task_memory *memory;
	char *block;
};

inline constexpr std::size_t frame_overhead = frame_alignment - 1 + sizeof(frame_origin);

struct frame_bounds {
	std::uintptr_t start, end;
};

/* Carries the bounds from operator new to the promise, which the compiler does not tell. */
GAMESCHED_SHARED_ inline thread_local frame_bounds newest_frame{};

/* The move of a parameter may have made another frame since, and then the bounds are zeros. */
GAMESCHED_NOINLINE_ inline frame_bounds frame_around(const void *promise) noexcept
{
	auto at = reinterpret_cast<std::uintptr_t>(promise);

	return newest_frame.start < at && at < newest_frame.end ? newest_frame : frame_bounds{};
}

GAMESCHED_NOINLINE_ inline void *new_frame(std::size_t size, task_memory *memory)
{
	std::size_t whole = size + frame_overhead;
	frame_origin origin{ memory, static_cast<char *>(memory ? memory->allocate(whole)
								: ::operator new(whole)) };

	if (!origin.block)
		raise("task", -ENOMEM);
	char *frame = origin.block +
		      (0 - reinterpret_cast<std::uintptr_t>(origin.block)) % frame_alignment;

	std::memcpy(frame + size, &origin, sizeof(origin));
	newest_frame.start = reinterpret_cast<std::uintptr_t>(frame);
	newest_frame.end = newest_frame.start + size;
	return frame;
}

GAMESCHED_NOINLINE_ inline void delete_frame(void *frame, std::size_t size) noexcept
{
	frame_origin origin;

	std::memcpy(&origin, static_cast<char *>(frame) + size, sizeof(origin));
	if (origin.memory)
		origin.memory->deallocate(origin.block, size + frame_overhead);
	else
		::operator delete(origin.block);
}

/* The base of a promise, where the compiler looks for the frame's memory. */
struct task_frame {
	/* Unless this is inlined, GCC takes a template for a mismatch with operator delete. */
	template <typename... Parameters>
#ifdef SCHED_GNU_
	__attribute__((always_inline))
#endif
	static void *
	operator new(std::size_t size, Parameters &...parameters)
	{
		task_memory *memory = nullptr;

		((memory = memory ? memory : as_memory(parameters)), ...);
		return new_frame(size, memory);
	}
	static void operator delete(void *frame, std::size_t size) noexcept
	{
		delete_frame(frame, size);
	}
};
} // namespace detail
} // namespace gamesched

#endif
