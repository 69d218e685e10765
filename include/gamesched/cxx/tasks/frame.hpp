/* Where the frames of tasks live.  See gamesched-task(3). */
#ifndef GAMESCHED_CXX_FRAME_HPP
#define GAMESCHED_CXX_FRAME_HPP

#include <coroutine>
#include <cstdint>
#include <cstring>
#include <exception>
#include <gamesched/cxx/base/memory.hpp>
#include <type_traits>
#include <utility>

namespace gamesched::detail
{
/* Each release of GCC has its own way to treat a frame.  This is 1403 for 14.3. */
#if defined(__GNUC__) && !defined(__clang__)
inline constexpr int gcc_version = __GNUC__ * 100 + __GNUC_MINOR__;
#else
inline constexpr int gcc_version = 0;
#endif

/* Some compilers read a frame after they free it, if it has ended inside the call that made it. */
inline bool must_free_late() noexcept
{
#ifdef __clang__
	return std::uncaught_exceptions() > 0;
#else
	return gcc_version >= 1403 && gcc_version < 1503;
#endif
}

/* A compiler does not say how a frame must be aligned, so each gets enough for any vector type. */
inline constexpr std::size_t frame_alignment = 64;

/* A coroutine's handle, and the bounds of its frame. */
struct frame_handle {
	enum function { resume, destroy };

	void call(function which) const
	{
		/* An old GCC can put a variable ahead of a frame's functions: bug 106188. */
		if constexpr (gcc_version > 0 && gcc_version < 1300)
			static_cast<void (**)(void *)>(handle.address())[which](start);
		else
			which == resume ? handle.resume() : handle.destroy();
	}
	bool holds(const void *object) const noexcept
	{
		return std::uintptr_t(object) - std::uintptr_t(start) < size;
	}

	std::coroutine_handle<> handle;
	void *start;
	std::size_t size;
};

/* Carries the bounds from operator new to the promise, which the compiler does not tell. */
GAMESCHED_SHARED_ inline thread_local frame_handle newest_frame{};

/* The base of a promise, where the compiler looks for the frame's memory. */
class task_frame
{
public:
	/* Unless this is inlined, GCC takes a template for a mismatch with operator delete. */
	template <typename... Parameters>
#ifdef SCHED_GNU_
	[[gnu::always_inline]]
#endif
	static void *
	operator new(std::size_t size, Parameters &...parameters)
	{
		task_memory *memory = nullptr;
		[[maybe_unused]] auto consider = [&]<typename T>(T &parameter) {
			if constexpr (std::is_convertible_v<T *, task_memory *>)
				memory = memory ? memory : &parameter;
		};

		(consider(parameters), ...);
		return allocate(size, memory);
	}
	GAMESCHED_NOINLINE_ static void operator delete(void *frame, std::size_t size) noexcept
	{
		origin from;

		std::memcpy(&from, static_cast<char *>(frame) + size, sizeof(from));
		if (from.memory)
			from.memory->deallocate(from.block, size + overhead);
		else if (must_free_late())
			free_late(from.block);
		else
			::operator delete(from.block);
	}

protected:
	/* The move of a parameter may have made a newer frame.  This one then holds nothing. */
	GAMESCHED_NOINLINE_ static frame_handle with_bounds(std::coroutine_handle<> made) noexcept
	{
		if (!newest_frame.holds(made.address()))
			return { made, made.address(), 0 };
		return { made, newest_frame.start, newest_frame.size };
	}

private:
	/* It is written after the frame, since operator delete is not told. */
	struct origin {
		task_memory *memory;
		void *block;
	};

	static constexpr std::size_t overhead = frame_alignment - 1 + sizeof(origin);
	static inline thread_local void *last_block = nullptr;
	static inline thread_local bool thread_is_ending = false;

	/* Keeps a block until the next one comes, or the thread ends. */
	static void free_late(void *block) noexcept
	{
		struct keeper {
			~keeper()
			{
				thread_is_ending = true;
				::operator delete(last_block);
			}
		};

		if (thread_is_ending)
			return ::operator delete(block);
		static thread_local keeper until_the_end;

		::operator delete(std::exchange(last_block, block));
	}

	GAMESCHED_NOINLINE_ static void *allocate(std::size_t size, task_memory *memory)
	{
		origin from{ memory, memory ? memory->allocate(size + overhead)
					    : ::operator new(size + overhead) };

		if (!from.block)
			raise("task", -ENOMEM);
		char *frame = static_cast<char *>(from.block) +
			      (0 - std::uintptr_t(from.block)) % frame_alignment;

		std::memcpy(frame + size, &from, sizeof(from));
		newest_frame = { {}, frame, size };
		return frame;
	}
};
} // namespace gamesched::detail

#endif
