/* Saving and restoring a whole game.  See gamesched-world(3). */
#ifndef GAMESCHED_CXX_WORLD_HPP
#define GAMESCHED_CXX_WORLD_HPP

#include <gamesched/cxx/saves/parts.hpp>

namespace gamesched
{
/* It keeps no copy of a range, but looks at it in each call, so the range may change in between. */
class world
{
public:
	class group
	{
	public:
		template <typename Class, std::size_t Count, typename Objects>
		group(std::uint32_t number, const parts<Class, Count> &list,
		      Objects &objects) noexcept
		    : number_(number), parts_(list.c_), objects_(&objects),
		      gather_([](const group &self, detail::pages &into) {
			      return into.gather<Class>(
				      self.parts_,
				      *static_cast<Objects *>(const_cast<void *>(self.objects_)));
		      })
		{
		}
		template <typename Class, std::size_t Count, typename Objects>
		group(std::uint32_t, const parts<Class, Count> &&,
		      Objects &) = delete; /* name it */

	private:
		friend world;

		std::uint32_t number_;
		const sched_part *parts_;
		const void *objects_;
		bool (*gather_)(const group &self, detail::pages &into);
	};

	template <typename Groups = std::initializer_list<group>>
	world(loop &of, const Groups &groups) noexcept : loop_(of)
	{
		for (const group &each : groups)
			groups_.add(each);
	}

	/* With a null buf it gives a length that is enough. */
	result save(void *buf, std::size_t size) const
	{
		return view(*this).read("world::save", buf, sched_world_save, buf, size);
	}
	result digest(std::uint64_t &hash) const
	{
		return view(*this).read("world::digest", true, sched_world_digest, &hash);
	}
	const sched_node *unlisted() const
	{
		return view(*this).culprit();
	}
	result restore(const void *buf, std::size_t size, unsigned flags = 0) const
	{
		detail::held_tasks held;
		const long code = replace_all(buf, size, flags, held);

		if (code >= 0)
			held.release();
		return { "world::restore", code };
	}

private:
	/*
	 * The world as C sees it during one call.  A callback that is not a timer's own is
	 * no part of that, since another run of the program would not have it.
	 */
	struct view {
		struct hidden_callback {
			sched_node *node;
			sched_fn *fn;
		};

		explicit view(const world &of) : failed(of.groups_.failed)
		{
			for (std::size_t i = 0; i < of.groups_.size; i++)
				ranges.add({});
			const group *each = of.groups_.begin();

			for (detail::pages &range : ranges) {
				failed |= !each->gather_(*each, range);
				groups.add(range.c(each++->number_));
				range.each_timer([this](detail::hook &member) {
					if (member.callback_came_later && member.node.fn)
						hidden.add({ &member.node, member.node.fn });
				});
			}
			failed |= ranges.failed || groups.failed || hidden.failed;
			for (const hidden_callback &later : hidden) {
				later.node->fn = nullptr;
				if (!fleeting && sched_node_pending(later.node))
					fleeting = later.node;
			}
			c.loop = of.loop_.game ? of.loop_.c : nullptr;
			c.groups = groups.begin();
			c.group_count = groups.size;
			c.flags = SCHED_OWN_CALLBACKS_;
		}
		~view()
		{
			for (const hidden_callback &each : hidden)
				each.node->fn = each.fn;
		}

		const sched_node *culprit() const noexcept
		{
			return fleeting || failed ? fleeting : sched_world_unlisted(&c);
		}
		/* Saves or digests.  The error names a timer that cannot be kept. */
		template <typename Read, typename... With>
		result read(const char *call, bool must_keep_all, Read from_c,
			    With... with) const noexcept
		{
			static thread_local char text[256]; /* a result may outlive its world */
			const long code = failed		      ? -ENOMEM
					  : must_keep_all && fleeting ? -ENXIO
								      : from_c(&c, with...);
			const sched_node *node = code == -ENXIO ? culprit() : nullptr;

			if (!node)
				return { call, code };
			std::snprintf(text, sizeof(text), "%s cannot keep %s%s%s", call,
				      node->fn_name ? node->fn_name : "a timer",
				      node->name ? " " : "", node->name ? node->name : "");
			return { text, code };
		}

		detail::list<detail::pages, 4> ranges;
		detail::list<sched_group, 4> groups;
		detail::list<hidden_callback, 32> hidden;
		const sched_node *fleeting = nullptr; /* one of those that is pending */
		sched_world c{};
		bool failed; /* to allocate */
	};

	long replace_all(const void *buf, std::size_t size, unsigned flags,
			 detail::held_tasks &held) const
	{
		const detail::dying_waits ending(loop_.game.c(), held);
		view now(*this);

		now.c.flags |= flags;
		const long code = now.failed ? -ENOMEM : sched_world_restore(&now.c, buf, size);

		if (code < 0)
			return code;
		for (const detail::pages &each : now.ranges)
			loop_.retie(each, {}, held);
		/* A wait that was saved had no such callback, so it must not get one. */
		for (view::hidden_callback &each : now.hidden)
			if (sched_node_pending(each.node))
				each.fn = nullptr;
		return code;
	}

	detail::roots loop_;
	detail::list<group, 4> groups_;
};
} // namespace gamesched

#endif
