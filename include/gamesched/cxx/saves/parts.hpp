/* Saving, loading and digesting an object, or a range of them.  See gamesched-parts(3). */
#ifndef GAMESCHED_CXX_PARTS_HPP
#define GAMESCHED_CXX_PARTS_HPP

#include <gamesched/cxx/saves/directory.hpp>
#include <gamesched/cxx/saves/pages.hpp>
#include <gamesched/cxx/saves/part.hpp>
#include <gamesched/cxx/timers/loop.hpp>

namespace gamesched
{
namespace detail
{
template <typename From, typename To>
using if_converts = std::enable_if_t<std::is_convertible_v<From, To>, int>;

/* A loop of either language. */
struct any_loop {
	any_loop(sched_loop *plain = nullptr) noexcept : c(plain)
	{
	}
	template <typename T, if_converts<T, sched_loop *> = 0> any_loop(T &&plain) : c(plain)
	{
	}
	template <typename T, if_converts<T, loop &> = 0,
		  std::enable_if_t<!std::is_convertible_v<T, sched_loop *>, int> = 0>
	any_loop(T &&given) : wrapper(&static_cast<loop &>(given)), c(wrapper->c())
	{
	}

	const loop *wrapper = nullptr;
	sched_loop *c;
};

struct ignore_dropped {
	void operator()(dropped_part) const noexcept
	{
	}
};
} // namespace detail

class world;

/* In each call, objects is one object or a range of them. */
template <typename Class, std::size_t Count> class parts
{
public:
	template <typename... More>
	constexpr parts(const detail::part<Class> &first, const More &...more) noexcept
	    : c_{ first.c, more.c..., SCHED_PARTS_END }
	{
		static_assert((std::is_same_v<More, detail::part<Class>> && ...),
			      "the parts in a list belong to one class");
	}

	/* With a null buf it gives a length that is enough. */
	template <typename Objects>
	result save(Objects &&objects, void *buf, std::size_t size, directory outside = {}) const
	{
		detail::pages all;

		if (!all.gather<const Class>(c_, objects))
			return { "parts::save", -ENOMEM };
		const sched_group group = all.c();

		return { "parts::save", sched_group_save_(&group, buf, size, &outside.c_) };
	}
	template <typename Objects>
	result digest(Objects &&objects, std::uint64_t &hash, directory outside = {}) const
	{
		detail::pages all;

		if (!all.gather<const Class>(c_, objects))
			return { "parts::digest", -ENOMEM };
		const sched_group group = all.c();

		return { "parts::digest", sched_group_digest_(&group, &outside.c_, &hash) };
	}
	template <typename Objects, typename F = detail::ignore_dropped>
	result load(Objects &&objects, detail::any_loop into, const void *buf, std::size_t size,
		    directory outside = {}, unsigned flags = 0, F &&dropped = {}) const
	{
		static_assert(
			std::is_invocable_v<F &, const dropped_part &>,
			"the last argument of a load is called with a gamesched::dropped_part");
		listener<std::remove_reference_t<F>> told(outside, dropped);
		detail::pages all;

		if (!all.gather<Class>(c_, objects))
			return { "parts::load", -ENOMEM };
		long code = restore(all, into, buf, size, told, flags);

		detail::rethrow(told.thrown);
		return { "parts::load", code };
	}
	template <typename Objects, typename F,
		  std::enable_if_t<!std::is_convertible_v<F, unsigned>, int> = 0>
	result load(Objects &&objects, detail::any_loop into, const void *buf, std::size_t size,
		    directory outside, F &&dropped) const
	{
		return load(objects, into, buf, size, outside, 0, dropped);
	}

private:
	friend world;

	/* A directory that also hears of dropped parts. */
	template <typename F> struct listener : directory {
		listener(const directory &outside, F &callback) noexcept
		    : directory(outside), tell(&callback)
		{
			c_.dropped = hear;
		}

		static void hear(sched_directory *of, sched_kind kind, std::uint32_t number,
				 std::size_t index)
		{
			auto &self = static_cast<listener &>(*reinterpret_cast<directory *>(of));
			const dropped_part part{ kind, number, index };

#ifdef GAMESCHED_EXCEPTIONS_
			/* The load must finish, so an exception is carried around it. */
			try {
				if (!self.thrown)
					static_cast<void>((*self.tell)(part));
			} catch (...) {
				self.thrown = std::current_exception();
				if (!self.thrown) /* not of C++, such as a thread's cancellation */
					throw;
			}
#else
			static_cast<void>((*self.tell)(part));
#endif
		}

		F *tell;
		std::exception_ptr thrown;
	};

	long restore(detail::pages &all, detail::any_loop into, const void *buf, std::size_t size,
		     directory &outside, unsigned flags) const noexcept
	{
		const sched_group group = all.c();
		long code = sched_group_load_(&group, into.c, buf, size, &outside.c_, flags);

		if (code < 0)
			return code;
		all.each_object([&](std::uintptr_t object) {
			all.each_timer_of(object, [&](detail::hook &member) {
				member.retie([&] {
					return line_of(member.node, object, into, outside);
				});
			});
		});
		return code;
	}

	/* The C++ object for what a loaded node hangs on, or null if there is none. */
	const timeline *line_of(const sched_node &node, std::uintptr_t object,
				detail::any_loop into, directory &outside) const noexcept
	{
		sched_clock *on = detail::clock_of(node);

		if (!on)
			return outside.line_of(SCHED_KIND_QUEUE, node.queue);
		if (into.wrapper && on == &into.c->game)
			return &into.wrapper->game();
		if (into.wrapper && on == &into.c->real)
			return &into.wrapper->real();
		/* A miss in the directory is slow, so the node's own object is tried first. */
		const timeline *listed = static_cast<clock *>(static_cast<void *>(on));

		if (is_clock_part(reinterpret_cast<std::uintptr_t>(on) - object))
			return listed;
		if (const timeline *named = outside.line_of(SCHED_KIND_CLOCK, on))
			return named;
		return on->update.kind == SCHED_ROOT_ ? nullptr : listed;
	}
	bool is_clock_part(std::size_t offset) const noexcept
	{
		for (const sched_part &part : c_)
			if (part.kind == SCHED_KIND_CLOCK &&
			    offset - part.offset < part.count * part.stride)
				return true;
		return false;
	}

	sched_part c_[Count + 1];
};

template <typename Class, typename... More>
parts(const detail::part<Class> &, const More &...) -> parts<Class, 1 + sizeof...(More)>;
} // namespace gamesched

#endif
