/* Saving and loading an object.  See gamesched-parts(3). */
#ifndef GAMESCHED_CXX_PARTS_HPP
#define GAMESCHED_CXX_PARTS_HPP

#include <gamesched/cxx/directory.hpp>
#include <gamesched/cxx/loop.hpp>
#include <gamesched/cxx/part.hpp>

namespace gamesched
{
template <typename Class, std::size_t Count> class parts
{
public:
	template <typename... More>
	constexpr parts(const detail::part<Class> &first, const More &...more) noexcept
	    : c_{ first.c, more.c..., SCHED_PARTS_END }, places_{ first.place, more.place... }
	{
		static_assert((std::is_same_v<More, detail::part<Class>> && ...),
			      "the parts in a list belong to one class");
	}

	/* With a null buf it gives the length. */
	result save(const Class &object, void *buf, std::size_t size,
		    directory outside = {}) const noexcept
	{
		/* This changes only a timer that was built before its owner and never armed. */
		each(object, SCHED_KIND_NODE,
		     [](void *at) { static_cast<detail::hook *>(at)->settle(); });
		return { "parts::save",
			 sched_object_save_with(&object, c_, buf, size, &outside.c_) };
	}
	result load(Class &object, loop &into, const void *buf, std::size_t size,
		    directory outside = {}) const noexcept
	{
		return load(object, into, buf, size, outside, [](dropped_part) {});
	}
	result load(Class &object, sched_loop *into, const void *buf, std::size_t size,
		    directory outside = {}) const noexcept
	{
		return load(object, into, buf, size, outside, [](dropped_part) {});
	}
	template <typename F>
	result load(Class &object, loop &into, const void *buf, std::size_t size, directory outside,
		    F &&dropped) const
	{
		return restore(object, into.c(), { { 0, into.game() }, { 0, into.real() } }, buf,
			       size, outside, dropped);
	}
	template <typename F>
	result load(Class &object, sched_loop *into, const void *buf, std::size_t size,
		    directory outside, F &&dropped) const
	{
		return restore(object, into, {}, buf, size, outside, dropped);
	}

private:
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

			self.thrown.attempt([&] { static_cast<void>((*self.tell)(part)); });
		}

		F *tell;
		detail::parcel thrown;
	};

	template <typename Visit>
	void each(const Class &object, sched_kind kind, Visit visit) const noexcept
	{
		auto start = reinterpret_cast<std::uintptr_t>(&object);

		for (const detail::extent &place : places_)
			for (std::size_t i = 0; place.kind == kind && i < place.count; i++)
				visit(reinterpret_cast<void *>(start + place.offset +
							       i * place.stride));
	}

	template <typename F>
	result restore(Class &object, sched_loop *into, directory roots, const void *buf,
		       std::size_t size, const directory &given, F &dropped) const
	{
		static_assert(
			std::is_invocable_v<F &, const dropped_part &>,
			"the last argument of a load is called with a gamesched::dropped_part");
		listener<F> outside(given, dropped);

		each(object, SCHED_KIND_NODE,
		     [](void *at) { static_cast<detail::hook *>(at)->settle(); });
		long code = sched_object_load_with(&object, c_, into, buf, size, &outside.c_);

		if (code < 0)
			return { "parts::load", code };
		each(object, SCHED_KIND_CLOCK, [](void *at) {
			auto *loaded = static_cast<clock *>(at);

			loaded->initialised = loaded->initialised || loaded->attached();
		});
		each(object, SCHED_KIND_NODE, [&](void *at) {
			retie(*static_cast<detail::hook *>(at), object, roots, outside);
		});
		outside.thrown.deliver();
		return { "parts::load", code };
	}

	/* The load has given the node another owner and queue, and its hook must learn of them. */
	void retie(detail::hook &loaded, Class &object, const directory &roots,
		   const directory &outside) const noexcept
	{
		sched_queue *on = sched_node_queue(&loaded.node);

		/* Whether the list or the directory gave it, an owner starts a roster. */
		loaded.bind(reinterpret_cast<detail::roster *>(sched_node_owner(&loaded.node)));
		loaded.ran = false;
		if (!sched_node_pending(&loaded.node))
			return;
		loaded.counts_ticks = sched_node_ticks_left(&loaded.node) > 0;
		if (on == loaded.last.queue)
			return;
		loaded.last.reset();
		if (const timeline *line = line_of(loaded.node, object, roots, outside))
			loaded.last = detail::access::core(*line);
		loaded.last.queue = on;
	}

	const timeline *line_of(const sched_node &node, Class &object, const directory &roots,
				const directory &outside) const noexcept
	{
		const sched_clock *on = sched_node_clock(&node);

		if (!on)
			return outside.line_of(sched_node_queue(&node));
		const timeline *found = roots.line_of(on);

		each(object, SCHED_KIND_CLOCK, [&](void *at) {
			if (at == on)
				found = static_cast<clock *>(at);
		});
		return found ? found : outside.line_of(on);
	}

	sched_part c_[Count + 1];
	detail::extent places_[Count];
};

template <typename Class, typename... More>
parts(const detail::part<Class> &, const More &...) -> parts<Class, 1 + sizeof...(More)>;
} // namespace gamesched

#endif
