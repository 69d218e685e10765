/* Saving and restoring a whole game.  See gamesched-world(3). */
#ifndef GAMESCHED_CXX_WORLD_HPP
#define GAMESCHED_CXX_WORLD_HPP

#include <cstdio>
#include <gamesched/cxx/saves/parts.hpp>
#include <vector>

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

	world(loop &of, std::vector<group> groups) noexcept
	    : game_(of.game()), real_(of.real()), groups_(std::move(groups))
	{
	}

	/* With a null buf it gives a length that is enough. */
	result save(void *buf, std::size_t size) const
	{
		const view now(*this);

		if (buf && now.fleeting)
			return refusal("world::save", now);
		const long code = now.error ? now.error : sched_world_save(&now.c, buf, size);

		return code == -ENXIO ? refusal("world::save", now) : result("world::save", code);
	}
	result digest(std::uint64_t &hash) const
	{
		const view now(*this);

		if (now.fleeting)
			return refusal("world::digest", now);
		const int code = now.error ? now.error : sched_world_digest(&now.c, &hash);

		return code == -ENXIO ? refusal("world::digest", now)
				      : result("world::digest", code);
	}
	const sched_node *unlisted() const
	{
		return view(*this).culprit();
	}
	result restore(const void *buf, std::size_t size, unsigned flags = 0) const
	{
		view now(*this);

		now.c.flags |= flags;
		const long code = now.error ? now.error : sched_world_restore(&now.c, buf, size);

		if (code < 0)
			return { "world::restore", code };
		for (const detail::pages &each : now.ranges)
			each.each_timer([this](detail::hook &member) {
				member.retie([&] { return line_of(member.node); });
			});
		/* A wait that was saved had no such callback, so it must not get one. */
		for (view::hidden_callback &each : now.hidden)
			if (sched_node_pending(each.node))
				each.fn = nullptr;
		return { "world::restore", code };
	}

private:
	/*
	 * The world as C sees it during one call.  A callback that a timer got after it was made is
	 * no part of that, since another run of the program would not have it.
	 */
	struct view {
		struct hidden_callback {
			sched_node *node;
			sched_fn *fn;
		};

		explicit view(const world &of) : ranges(of.groups_.size())
		{
			for (std::size_t i = 0; i < ranges.size(); i++) {
				const group &each = of.groups_[i];

				if (!each.gather_(each, ranges[i]))
					error = -ENOMEM;
				groups.push_back(ranges[i].c(each.number_));
				ranges[i].each_timer([this](detail::hook &member) {
					if (member.callback_came_later && member.node.fn)
						hidden.push_back({ &member.node, member.node.fn });
				});
			}
			for (const hidden_callback &each : hidden) {
				each.node->fn = nullptr;
				if (!fleeting && sched_node_pending(each.node))
					fleeting = each.node;
			}
			c.loop = of.game_ ? sched_container_of(of.game_.c(), sched_loop, game)
					  : nullptr;
			c.groups = groups.data();
			c.group_count = groups.size();
			c.flags = SCHED_OWN_CALLBACKS_;
		}
		view(const view &) = delete;
		view &operator=(const view &) = delete;
		~view()
		{
			for (const hidden_callback &each : hidden)
				each.node->fn = each.fn;
		}

		const sched_node *culprit() const noexcept
		{
			return fleeting ? fleeting : sched_world_unlisted(&c);
		}

		std::vector<detail::pages> ranges;
		std::vector<sched_group> groups;
		std::vector<hidden_callback> hidden;
		const sched_node *fleeting = nullptr; /* one of those that is pending */
		sched_world c{};
		int error = 0;
	};

	static result refusal(const char *call, const view &now) noexcept
	{
		static thread_local char text[256]; /* a result may outlive its world */
		const sched_node *node = now.culprit();

		if (!node)
			return { call, -ENXIO };
		std::snprintf(text, sizeof(text), "%s cannot keep %s%s%s", call,
			      node->fn_name ? node->fn_name : "a timer", node->name ? " " : "",
			      node->name ? node->name : "");
		return { text, -ENXIO };
	}
	/* Every clock of a world is a root or a part. */
	const timeline *line_of(const sched_node &node) const noexcept
	{
		sched_clock *on = detail::clock_of(node);

		if (on == game_.c() || on == real_.c())
			return on == game_.c() ? &game_ : &real_;
		return static_cast<clock *>(static_cast<void *>(on));
	}

	clock_ref game_, real_; /* these follow the loop when it moves */
	std::vector<group> groups_;
};
} // namespace gamesched

#endif
