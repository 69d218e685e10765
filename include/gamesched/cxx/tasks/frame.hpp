/* Where the frames of tasks live.  See gamesched-task(3). */
#ifndef GAMESCHED_CXX_FRAME_HPP
#define GAMESCHED_CXX_FRAME_HPP

#include <cstdint>
#include <cstring>
#include <gamesched/cxx/base/memory.hpp>
#include <type_traits>

namespace gamesched::detail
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
} // namespace gamesched::detail

#endif
