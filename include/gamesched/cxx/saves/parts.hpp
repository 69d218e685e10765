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
/* What a load goes into: a loop of either language, or none. */
struct roots {
	roots(sched_loop *plain = nullptr) noexcept : c(plain)
	{
	}
	roots(loop &given) noexcept : c(given.c()), game(given.game()), real(given.real())
	{
	}

	void retie(const pages &loaded, const directory &outside, held_tasks &held) const noexcept
	{
		loaded.each_timer([&](hook &timer) {
			timer.retie([&] { return line_of(timer.node, outside); });
		});
		loaded.each_owner([&](roster &owner) { held.add(owner); });
	}
	/* The C++ object for the queue of a loaded node, or null if there is none. */
	const timeline *line_of(const sched_node &node, const directory &outside) const noexcept
	{
		sched_queue *queue = node.queue;

		if (queue->kind == SCHED_ALONE_)
			return outside.line_of(SCHED_KIND_QUEUE, queue);
		sched_clock *on = sched_node_phase(&node) == SCHED_FIXED
					  ? sched_container_of(queue, sched_clock, fixed)
					  : sched_container_of(queue, sched_clock, update);

		if (on == game.c() || on == real.c())
			return on == game.c() ? &game : &real;
		if (const timeline *named = outside.line_of(SCHED_KIND_CLOCK, on))
			return named;
		/* Any other clock but a root is a part. */
		return queue->kind == SCHED_ROOT_ ? nullptr
						  : static_cast<clock *>(static_cast<void *>(on));
	}

	sched_loop *c;
	clock_ref game, real; /* empty for a loop of C, and once one of C++ has died */
};
} // namespace detail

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
	result save(Objects &&objects, void *buf, std::size_t size,
		    const directory &outside = {}) const
	{
		detail::c_directory names(outside);
		detail::pages all;

		if (!all.gather<const Class>(c_, objects) || names.failed)
			return { "parts::save", -ENOMEM };
		const sched_group group = all.c();

		return { "parts::save", sched_group_save_(&group, buf, size, &names) };
	}
	template <typename Objects>
	result digest(Objects &&objects, std::uint64_t &hash, const directory &outside = {}) const
	{
		detail::c_directory names(outside);
		detail::pages all;

		if (!all.gather<const Class>(c_, objects) || names.failed)
			return { "parts::digest", -ENOMEM };
		const sched_group group = all.c();

		return { "parts::digest", sched_group_digest_(&group, &names, &hash) };
	}
	template <typename Objects, typename F,
		  std::enable_if_t<!std::is_convertible_v<F, unsigned>, int> = 0>
	result load(Objects &&objects, const detail::roots &into, const void *buf, std::size_t size,
		    const directory &outside, F &&dropped) const
	{
		return load(objects, into, buf, size, outside, 0, dropped);
	}
	template <typename Objects, typename F = void (*)(dropped_part)>
	result load(
		Objects &&objects, const detail::roots &into, const void *buf, std::size_t size,
		const directory &outside = {}, unsigned flags = 0,
		F &&dropped = [](dropped_part) {}) const
	{
		static_assert(
			std::is_invocable_v<F &, const dropped_part &>,
			"the last argument of a load is called with a gamesched::dropped_part");
		listener<std::remove_reference_t<F>> names(outside, dropped);
		detail::pages all;

		if (!all.gather<Class>(c_, objects) || names.failed)
			return { "parts::load", -ENOMEM };
		const sched_group group = all.c();
		const long code = sched_group_load_(&group, into.c, buf, size, &names, flags);
		detail::held_tasks held;

		if (code >= 0)
			into.retie(all, outside, held);
		held.release();
		if (names.thrown)
			std::rethrow_exception(names.thrown);
		return { "parts::load", code };
	}

private:
	friend class world;

	/* A directory that also hears of dropped parts. */
	template <typename F> struct listener : detail::c_directory {
		listener(const directory &outside, F &callback) noexcept
		    : c_directory(outside), tell(callback)
		{
			dropped = hear;
		}

		static void hear(sched_directory *from, sched_kind kind, std::uint32_t number,
				 std::size_t index)
		{
			auto &self = *static_cast<listener *>(from);
			const dropped_part part{ kind, number, index };

#ifdef GAMESCHED_EXCEPTIONS_
			/* The load must finish, so an exception is carried around it. */
			try {
				if (!self.thrown)
					detail::call_and_drop(self.tell, part);
			} catch (...) {
				self.thrown = std::current_exception();
				if (!self.thrown) /* not of C++, such as a thread's cancellation */
					throw;
			}
#else
			detail::call_and_drop(self.tell, part);
#endif
		}

		F &tell;
		std::exception_ptr thrown;
	};

	sched_part c_[Count + 1];
};

template <typename Class, typename... More>
parts(const detail::part<Class> &, const More &...) -> parts<Class, 1 + sizeof...(More)>;
} // namespace gamesched

#endif
